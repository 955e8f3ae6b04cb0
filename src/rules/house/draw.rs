//! Sends the polygons of a house's outside to a mesher, in metres from the house's centre. The house need not be in the
//! build yet.
//!
//! From afar a house is a closed shell with its doors and windows laid on it. From close by those are cut through, and
//! its [room](super::room) is drawn too.

use glam::Vec3;

use super::shape::{Shape, jetty};
use super::site::Site;
use super::{Foundation, cells, style};
use crate::build::{Block, Build};
use crate::catalog::house::{
    Boundary, Detail, Layer, Opening, Polygon, Room, Sink, Stairway, clipped, draw_faces, facing_axes, pierced,
};
use crate::catalog::{Corner, Face, cuboid};
use crate::space::{Bounds, Side};

/// The height, from a house's centre, down to which its outer walls are cut in a cutaway.
const STUB: f32 = -0.68;

/// Draws a house as it is seen from afar.
pub(crate) fn draw(build: &Build, house: Block, sink: &mut Sink) {
    draw_without_details(build, house, sink);
    for (detail, facing, offset) in shown_details(build, house) {
        detail.draw(facing, &mut |layer, corners, paint| {
            let moved =
                corners.iter().map(|&(own, ambient)| (Corner { position: own.position + offset, ..own }, ambient));
            sink(layer, &moved.collect::<Polygon>(), paint);
        });
    }
}

/// Draws a house's shell, trim and foundation.
pub(crate) fn draw_without_details(build: &Build, house: Block, sink: &mut Sink) {
    let Some(style) = style(build, house).filter(|_| !build.is_cut_away(house)) else { return };
    let is_cut_open = build.is_cut_open(house);
    let sink: &mut Sink = &mut |layer, corners, paint| match is_cut_open {
        true => clipped(corners, Vec3::NEG_Y, -STUB).into_iter().for_each(|low| sink(layer, &low, paint)),
        false => sink(layer, corners, paint),
    };
    Shape::of(build, house.at, style).wings().for_each(|wing| wing.draw(style, sink));
    Foundation::pieces_of(build, house).into_iter().for_each(|piece| piece.draw(sink));
}

/// Draws what [`draw_without_details`] does, with holes for the room's windows, doors and hatch.
pub(crate) fn draw_pierced(build: &Build, house: Block, room: &Room, sink: &mut Sink) {
    let hatch = room.way_up.filter(|_| build.house_beside(house, Side::Up).is_none());
    draw_without_details(build, house, &mut |layer, corners, paint| {
        let lies_beyond = |side: Side| corners.iter().all(|(corner, _)| corner.position.dot(side.normal()) > 0.99);
        let parts = match room.boundaries().find(|&(side, _)| lies_beyond(side)) {
            Some((side, Boundary::Wall(detail, _))) if !detail.panes.is_empty() || detail.door.is_some() => {
                pierced(corners, detail.panes.iter().copied().chain(detail.door), [facing_axes(side).x_axis, Vec3::Y])
            }
            _ if let Some(hatch) = hatch.filter(|_| layer == Layer::Shell && lies_beyond(Side::Up)) => {
                pierced(corners, [hatch.well()], hatch.directions())
            }
            _ => return sink(layer, corners, paint),
        };
        parts.iter().for_each(|part| sink(layer, part, paint));
    });
}

/// The details that can be seen on a block, each with the way that it faces and the offset that a jetty gives it. A
/// block that is not a house has none.
pub(crate) fn shown_details(build: &Build, house: Block) -> impl Iterator<Item = (&Detail, Side, Vec3)> {
    style(build, house).into_iter().flat_map(move |style| {
        Site::all_of(house.at).filter_map(move |site| {
            let (detail, facing) = site.shown(build, house, style)?;
            let forward = if site.side == Side::Up { 0.0 } else { jetty(build, house.at, style, facing) };
            Some((detail, facing, facing.normal() * forward))
        })
    })
}

/// A door's leaf or a hatch's lid. It is never in anybody's way, and swings open when somebody comes near.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    pub house: Block,
    /// The middle of the opening that it shuts, in the world.
    pub middle: Vec3,
    /// A point on the line that it turns about, in the world.
    pub hinge: Vec3,
    /// The direction of that line, with the angle by which it opens as its length.
    pub swing: Vec3,
    /// Its model when it is shut, in metres from the hinge.
    pub faces: Vec<Face>,
}

/// A leaf's model follows from its house and its place.
impl PartialEq for Leaf {
    fn eq(&self, other: &Self) -> bool {
        (self.house, self.middle, self.hinge) == (other.house, other.middle, other.hinge)
    }
}

/// The leaves of a room's doors, and the lid of its hatch.
pub(crate) fn leaves(build: &Build, house: Block, room: &Room) -> Vec<Leaf> {
    let centre = cells(house.at).bounds().centre();
    // `hinge`, `middle` and `swing` are written for the south side, as the faces are.
    let leaf = |own: &[Face], side: Side, forward: f32, [hinge, middle, swing]: [Vec3; 3]| {
        let (axes, mut faces) = (facing_axes(side), Vec::new());
        draw_faces(own, side, &mut |_, corners, paint| {
            let corners =
                corners.iter().map(|(own, _)| Corner { position: own.position - axes * hinge, ..*own }).collect();
            faces.push(Face { corners, paint, flush: None });
        });
        let placed = |point: Vec3| centre + axes * (point + Vec3::Z * forward);
        Leaf { house, middle: placed(middle), hinge: placed(hinge), swing: axes * swing, faces }
    };
    let doors = room.boundaries().filter_map(|(side, boundary)| match boundary {
        Boundary::Wall(detail @ Detail { door: Some(door), .. }, jetty) => {
            Some(leaf(&detail.leaf, side, jetty, [door.min.extend(1.0), door.centre().extend(1.0), Vec3::Y * 1.6]))
        }
        _ => None,
    });
    let lid = room.way_up.filter(|_| build.house_beside(house, Side::Up).is_none()).map(|hatch: Stairway| {
        let Opening { min, max } = hatch.well();
        let lid = Bounds::new(Vec3::new(min.x, 1.0, min.y), Vec3::new(max.x, 1.035, max.y));
        let faces = Side::ALL.map(|side| cuboid(lid, side, lid, room.style.rooms.floor));
        leaf(&faces, hatch.side(), 0.0, [lid.max, lid.centre(), Vec3::X * 1.5])
    });
    doors.chain(lid).collect()
}
