//! What a house looks like: its style, its details, and the pieces of its shell.
//!
//! Lengths are metres from the house's centre, so its walls are at ±1. Which piece and which detail
//! goes where is for `rules::house` to say.

mod pieces;

use glam::{Mat3, Vec3};
pub(crate) use pieces::{Foot, Layer, Sink, Top, Turn, Wing};

pub(crate) use super::schema::Spot;
use super::{Corner, Face, Paint};
use crate::solver::Relation;
use crate::space::{CellBox, Orientation, Side};
use crate::text::folded;

/// The edge of a house, in cells.
pub(crate) const SIZE: i32 = 4;
/// How many cells above a house its roof may take.
pub(crate) const ROOF_CELLS: i32 = 3;
/// The sides that have walls.
pub(crate) const WALLS: [Side; 4] = [Side::East, Side::West, Side::North, Side::South];

/// A house's detail on each wall and on top, in the order of [`Side::ALL`]. Each is an index into its
/// style's details, where index 0 is the plain detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Details(pub [u8; 5]);

#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub wall: Paint,
    pub roof: Paint,
    pub trim: Paint,
    pub stone: Paint,
    pub details: Vec<Detail>,
    /// Which detail may be on the next wall to the right of another.
    pub in_line: Relation,
    /// Which details may touch each other in any other way.
    pub near: Relation,
}

/// Something on a house's wall or roof, such as a window, a door or a chimney. Its model faces south.
#[derive(Clone, Debug)]
pub(crate) struct Detail {
    pub name: String,
    /// Where it may be. The plain detail has `None`: it fits anywhere, and beside any detail that does not run on.
    pub on: Option<Spot>,
    pub weight: f32,
    /// The sockets by which it continues on the next wall, as seen from outside. An empty one means that it ends.
    pub left: String,
    pub right: String,
    pub groups: Vec<String>,
    /// The groups that may not be next to it.
    pub apart: Vec<String>,
    pub faces: Vec<Face>,
    /// The cells that must be empty, measured from the house's minimum corner.
    pub takes: Option<CellBox>,
    /// The cells that must not be opaque, measured likewise.
    pub shows_in: Option<CellBox>,
}

impl Detail {
    pub(super) fn plain() -> Self {
        let (name, left, right, groups, apart, faces) = Default::default();
        Self { name, on: None, weight: 1e-6, left, right, groups, apart, faces, takes: None, shows_in: None }
    }

    /// Whether it may touch `other` without running on into it.
    pub(crate) fn tolerates(&self, other: &Self) -> bool {
        let shuns = |a: &Self, b: &Self| a.apart.iter().any(|group| b.groups.contains(group));
        !shuns(self, other) && !shuns(other, self)
    }

    /// Whether `other` may be on the next wall to the right.
    pub(crate) fn leads_to(&self, other: &Self) -> bool {
        self.right == other.left && (!self.right.is_empty() || self.tolerates(other))
    }

    pub(crate) fn draw(&self, facing: Side, sink: &mut Sink) {
        let axes = facing_axes(facing);
        for face in &self.faces {
            let turned = face.corners.iter().map(|own| {
                // Shaded where it meets the wall, which makes it stand out in any light.
                let light = if own.position.z == 1.0 { 70 } else { u8::MAX };
                (Corner { position: axes * own.position, normal: axes * own.normal, ..*own }, light)
            });
            sink(Layer::Detail, &turned.collect::<smallvec::SmallVec<[_; 4]>>(), face.paint);
        }
    }
}

/// Turns what faces south to face another way.
pub(crate) fn facing_axes(facing: Side) -> Mat3 {
    Mat3::from_cols(facing.turned_about(Side::Up).normal(), Vec3::Y, facing.normal())
}

/// Each wall's two halves, as the way out and the way along it to its corner.
pub(crate) fn wings() -> impl Iterator<Item = (Side, Side)> {
    WALLS.into_iter().flat_map(|out| [Side::Up, Side::Down].map(|pivot| (out, out.turned_about(pivot))))
}

impl Style {
    /// The index of the detail with this name.
    pub(crate) fn find(&self, name: &str) -> Option<u8> {
        let name = folded(name);
        self.details.iter().position(|detail| detail.name == name).map(|place| place as u8)
    }

    /// Whether each of these details is one of this style's.
    pub(crate) fn has(&self, details: Details) -> bool {
        details.0.iter().all(|&index| usize::from(index) < self.details.len())
    }

    /// A house's details after it is turned or mirrored. The house must still be upright.
    pub(crate) fn transformed(&self, details: Details, by: Orientation) -> Details {
        let mut moved = details;
        for wall in WALLS {
            moved.0[by.side(wall) as usize] = details.0[wall as usize];
        }
        if by.is_mirrored() && self.has(moved) {
            Details(moved.0.map(|detail| self.counterpart(detail)))
        } else {
            moved
        }
    }

    /// A detail's mirror image: the detail with its left and right sockets exchanged, or itself if there is none.
    fn counterpart(&self, place: u8) -> u8 {
        let own = &self.details[usize::from(place)];
        let running = |left, right| {
            let places = (0..=u8::MAX).zip(&self.details);
            places.filter(move |(_, other)| (other.on, &other.left, &other.right) == (own.on, left, right))
        };
        let mut pairs = running(&own.left, &own.right).zip(running(&own.right, &own.left));
        pairs.find(|((alike, _), _)| *alike == place).map_or(place, |(_, (opposite, _))| opposite)
    }

    /// A house on its own with the first of each sort of detail, centred, and its size.
    pub(crate) fn showcase(&self) -> (Vec<Face>, Vec3) {
        let mut faces = Vec::new();
        let mut sink = |_, corners: &[(Corner, u8)], paint| {
            let lowered =
                corners.iter().map(|(corner, _)| Corner { position: corner.position - Vec3::Y * 0.6, ..*corner });
            faces.push(Face { corners: lowered.collect(), paint, flush: None });
        };
        wings().for_each(|(out, along)| Wing::alone(out, along).draw(self, &mut sink));
        for (spot, facing) in [
            (Spot::Doorstep, Side::South),
            (Spot::Wall, Side::East),
            (Spot::Wall, Side::West),
            (Spot::Roof, Side::South),
        ] {
            self.details.iter().find(|detail| detail.on == Some(spot)).inspect(|detail| detail.draw(facing, &mut sink));
        }
        (faces, Vec3::new(2.2, 3.2, 2.2))
    }
}
