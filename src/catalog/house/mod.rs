//! What a house looks like: its style, its details, the pieces of its shell, and its room.
//!
//! Lengths are metres from the house's centre, so its walls are at ±1. Which piece and which detail
//! goes where is for `rules::house` to say.

mod ceiling;
mod opening;
mod pen;
mod pieces;
mod room;
mod stairs;

pub(crate) use ceiling::Ceiling;
use glam::{Mat3, Vec3};
pub(crate) use opening::{Opening, Polygon, clipped, pierced};
pub(crate) use pen::{Layer, PaintedBox, Sink};
pub(crate) use pieces::{Foot, RoofHeight, Top, Turn, Wing};
pub(super) use room::LEAST_DOORWAY;
pub(crate) use room::{Boundary, Decor, Room};
pub(crate) use stairs::Stairway;

pub(crate) use super::schema::{Eaves, Spot};
use super::{Corner, Face, Paint};
use crate::solver::Relation;
use crate::space::{Bounds, CellBox, Orientation, Side};
use crate::text::folded;

/// The edge of a house, in cells.
pub(crate) const SIZE: i32 = 4;
/// How many cells above a house its roof may take.
pub(crate) const ROOF_CELLS: i32 = 3;
/// How many a spire takes.
pub(crate) const SPIRE_CELLS: i32 = 5;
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
    /// The height of the ridge over a single row of houses. A style that has flat roofs has none.
    pub ridge: Option<RoofHeight>,
    pub eaves: Eaves,
    /// Whether a lone tower has a spire.
    pub has_spires: bool,
    /// Whether upper storeys stand forward of the ground floor.
    pub has_jetties: bool,
    /// The trim on half of every outside wall, in a wing's frame.
    pub frame: Vec<PaintedBox>,
    /// What stands along half of a terrace's edge in place of a railing, in a wing's frame.
    pub parapet: Vec<PaintedBox>,
    pub rooms: Decor,
    pub details: Vec<Detail>,
    /// Which detail may be on the next wall to the right of another.
    pub in_line: Relation,
    /// Which details may touch each other in any other way.
    pub near: Relation,
}

/// Something on a house's wall or roof, such as a window, a door or a chimney. Its model faces south.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    pub name: String,
    /// Where it may be. The plain detail has `None`: it fits anywhere, and beside any detail that does not run on.
    pub on: Option<Spot>,
    pub weight: f32,
    /// Whether it is one of the game's own, which a style has unless it is bare.
    pub is_inherited: bool,
    /// The sockets by which it continues on the next wall, as seen from outside. An empty one means that it ends.
    pub left: String,
    pub right: String,
    pub groups: Vec<String>,
    /// The groups that may not be next to it.
    pub apart: Vec<String>,
    /// The model as it is seen from afar, with its door shut and its panes opaque.
    pub faces: Vec<Face>,
    /// The model as it is seen from close by, in three parts: its glass, its door's leaf, and all the rest.
    pub glass: Vec<Face>,
    pub leaf: Vec<Face>,
    pub surround: Vec<Face>,
    pub door: Option<Opening>,
    pub panes: Vec<Opening>,
    /// Each of these holds some panes that only glazing bars divide.
    pub windows: Vec<Opening>,
    /// What the player bumps into.
    pub solids: Vec<Bounds>,
    /// The cells that must be empty, measured from the house's minimum corner.
    pub takes: Option<CellBox>,
    /// The cells that must not be opaque, measured likewise.
    pub shows_in: Option<CellBox>,
}

impl Detail {
    pub(super) fn plain() -> Self {
        Self { weight: 1e-6, ..Self::default() }
    }

    /// Whether it has a door with something outside to step onto.
    pub(crate) fn is_entrance(&self) -> bool {
        self.door.is_some() && self.on == Some(Spot::Doorstep)
    }

    /// Whether it can be on a wall by itself, with no other detail to continue it.
    pub(crate) fn stands_alone(&self) -> bool {
        self.left.is_empty() && self.right.is_empty()
    }

    /// The top of its model, if it is a chimney.
    pub(crate) fn flue(&self) -> Option<Vec3> {
        let highest = self.solids.iter().max_by(|a, b| a.max.y.total_cmp(&b.max.y));
        highest.filter(|_| self.groups.iter().any(|group| group == "chimney")).map(|top| top.centre().with_y(top.max.y))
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
        draw_faces(&self.faces, facing, sink);
    }
}

/// Sends some of a detail's faces to `sink`, turned to face one way.
pub(crate) fn draw_faces(faces: &[Face], facing: Side, sink: &mut Sink) {
    let axes = facing_axes(facing);
    for face in faces {
        let turned = face.corners.iter().map(|own| {
            // Shaded where it meets the wall, which makes it stand out in any light.
            let light = if own.position.z == 1.0 { 70 } else { u8::MAX };
            (Corner { position: axes * own.position, normal: axes * own.normal, ..*own }, light)
        });
        sink(Layer::Detail, &turned.collect::<smallvec::SmallVec<[_; 4]>>(), face.paint);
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

    /// Why each detail that the solver can never choose is of no use.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        // The sockets that a run of details can come to from its left end, or with the ends exchanged, from its right.
        let reached = |ends: fn(&Detail) -> [&str; 2]| {
            let mut sockets = std::collections::BTreeSet::from([""]);
            for _ in &self.details {
                let next: Vec<_> = self.details.iter().map(ends).filter(|[from, _]| sockets.contains(from)).collect();
                sockets.extend(next.into_iter().map(|[_, to]| to));
            }
            sockets
        };
        let from_the_left = reached(|detail| [&detail.left, &detail.right]);
        let from_the_right = reached(|detail| [&detail.right, &detail.left]);
        self.details.iter().filter(|detail| !detail.is_inherited).filter_map(move |detail| {
            let cause = if !from_the_left.contains(&*detail.left) {
                format!("no row of details begins that leads to its `left`, {:?}", detail.left)
            } else if !from_the_right.contains(&*detail.right) {
                format!("no row of details ends that follows from its `right`, {:?}", detail.right)
            } else if matches!(detail.on, Some(Spot::Roof | Spot::Eave)) && self.ridge.is_none() && !self.has_spires {
                "it is for a pitched roof, and the style's `ridge` is 0".to_owned()
            } else {
                return None;
            };
            Some(format!("the detail {:?} can never be chosen, because {cause}", detail.name))
        })
    }

    /// A house on its own with the first of each sort of detail, centred, and its size.
    pub(crate) fn showcase(&self) -> (Vec<Face>, Vec3) {
        let mut faces = Vec::new();
        let mut sink = |_, corners: &[(Corner, u8)], paint| {
            let lowered =
                corners.iter().map(|(corner, _)| Corner { position: corner.position - Vec3::Y * 0.6, ..*corner });
            faces.push(Face { corners: lowered.collect(), paint, flush: None });
        };
        wings().for_each(|(out, along)| Wing::alone(out, along, self).draw(self, &mut sink));
        for (spot, facing) in [
            (Spot::Doorstep, Side::South),
            (Spot::Wall, Side::East),
            (Spot::Wall, Side::West),
            (if self.ridge.is_some() { Spot::Roof } else { Spot::Terrace }, Side::South),
        ] {
            let first = self.details.iter().find(|detail| detail.on == Some(spot) && !detail.faces.is_empty());
            first.inspect(|detail| detail.draw(facing, &mut sink));
        }
        (faces, Vec3::new(2.2, 3.2, 2.2))
    }
}
