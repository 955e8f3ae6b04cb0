//! Rooms, towers, domes, arches and curved walls, made of one kind of block.
//!
//! Each begins with the block `first` and reaches to the block whose minimum corner is nearest to a cell.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashSet;

use super::{LONGEST, Plan, places_in};
use crate::build::{Block, Build};
use crate::catalog::{Kind, Role};
use crate::edit::layout::{add_plinth, beside, follow_the_land, follows_the_land};
use crate::space::{Cell, CellBox, Line, Orientation, Side};

/// Whether shapes can be made of a kind.
pub(crate) fn is_a_material(kind: &Kind) -> bool {
    kind.house().is_none() && kind.parts().is_empty() && !kind.is_flat()
}

/// How many of its own lengths it is from a block to a cell, on the level.
fn lengths_to(build: &Build, first: Block, to: Cell) -> IVec3 {
    let apart = (to.0 - first.at.0).clamp(IVec3::splat(-LONGEST), IVec3::splat(LONGEST)).with_y(0);
    (apart.as_vec3() / first.room(build.catalog()).size.as_vec3()).round().as_ivec3()
}

/// A number of layers of a block that is at least one, and not past the limit.
fn limited(build: &Build, block: Block, layers: i32) -> i32 {
    layers.clamp(1, LONGEST / block.room(build.catalog()).size.y)
}

/// Four walls on a floor. Land and plants inside it are cleared.
pub(crate) fn room(build: &Build, first: Block, to: Cell, layers: i32) -> Plan {
    let catalog = build.catalog();
    let turned = Block { orientation: first.orientation.then(Orientation::new(Side::Up, 1)), ..first };
    let [along_x, along_z] = match first.room(catalog).size {
        size if size.x == size.z => [first, first],
        size if size.x > size.z => [first, turned],
        _ => [turned, first],
    };
    let IVec3 { x: length, y: height, z: thickness } = along_x.room(catalog).size;
    let (apart, layers) =
        ((to.0 - first.at.0).clamp(IVec3::splat(-LONGEST), IVec3::splat(LONGEST)), limited(build, first, layers));
    let own = first.room(catalog).size;
    let count = |cells: i32, least: i32| ((cells + length / 2) / length).max(least);
    // The walls to the north and the south have the corners.
    let across = count(apart.x.abs() + own.x, 2 * thickness / length + 1);
    let down = count(apart.z.abs() + own.z - 2 * thickness, 1);
    let size = IVec3::new(across * length, 1, down * length + 2 * thickness);
    let floor =
        CellBox::new(first.at + IVec3::select(apart.cmplt(IVec3::ZERO), own - size, IVec3::ZERO).with_y(0), size);

    let boards = catalog.kinds().find(|(_, kind)| kind.has_role(Role::Flooring));
    let boards = boards.map(|(id, kind)| Block::new(id, floor.min, kind.colour()));
    let mut blocks: Vec<_> = boards.iter().flat_map(|boards| floor.cells().map(|cell| boards.moved_to(cell))).collect();
    add_plinth(build, &mut blocks);
    let inner = floor.grown(-1);
    let is_hidden = |Cell(at): Cell| {
        at.y < floor.min.0.y
            && (inner.min.0.x..inner.end().x).contains(&at.x)
            && (inner.min.0.z..inner.end().z).contains(&at.z)
    };
    blocks.retain(|block| !is_hidden(block.at));
    for y in (0..layers).map(|layer| 1 + layer * height) {
        let long_sides = (0..across).flat_map(|x| [0, size.z - thickness].map(|z| (along_x, x * length, z)));
        let short_sides = (0..down).flat_map(|z| [0, size.x - thickness].map(|x| (along_z, x, thickness + z * length)));
        blocks.extend(long_sides.chain(short_sides).map(|(wall, x, z)| wall.moved_to(floor.min + IVec3::new(x, y, z))));
    }
    let inside = CellBox::new(floor.min, size.with_y(1 + layers * height));
    let removed = build.objects_in(inside).filter(|block| catalog[block.kind].is_landscape()).collect();
    Plan { removed, ..Plan::adding(build, first, blocks) }
}

/// Whether a place in a box of blocks is on the skin of the round body that fills the box. The body is round along
/// the axes that `is_round` has as 1, and along Y it is the upper half of such a body.
fn is_on_the_skin(place: IVec3, count: IVec3, is_round: Vec3) -> bool {
    let radius = (count.as_vec3() / 2.0).with_y(count.y as f32);
    let from_the_centre = (place.as_vec3() + 0.5 - radius.with_y(0.0)).abs();
    let is_inside = |offset: Vec3| (offset / radius * is_round).length_squared() <= 1.0;
    // Counting the diagonal neighbour makes the blocks of the skin meet face to face, so that it has no chinks.
    is_inside(from_the_centre) && !is_inside(from_the_centre + 1.0)
}

/// The first block, and the number of blocks each way, of the square around a circle with this diameter.
fn circle(build: &Build, first: Block, to: Cell) -> (Block, IVec3) {
    let (size, lengths) = (first.room(build.catalog()).size.as_vec3(), lengths_to(build, first, to).as_vec3());
    let diameter = (lengths * size).length().min(LONGEST as f32);
    let count = ((Vec3::splat(diameter) / size).round() + 1.0).max(Vec3::splat(3.0));
    (beside(build, first, ((lengths + 1.0 - count) / 2.0).round().as_ivec3().with_y(0)), count.as_ivec3())
}

fn standing(build: &Build, first: Block, corner: Block, places: impl Iterator<Item = IVec3>) -> Plan {
    let mut blocks = places.map(|place| beside(build, corner, place)).collect();
    add_plinth(build, &mut blocks);
    Plan::adding(build, first, blocks)
}

/// A round wall, of which `first` and `to` are the ends of a diameter.
pub(crate) fn tower(build: &Build, first: Block, to: Cell, layers: i32) -> Plan {
    let (corner, count) = circle(build, first, to);
    let ring = places_in(count.with_y(1)).filter(|&place| is_on_the_skin(place, count, Vec3::new(1.0, 0.0, 1.0)));
    let layers = limited(build, first, layers);
    standing(build, first, corner, ring.flat_map(|place| (0..layers).map(move |y| place.with_y(y))))
}

/// A hollow half of a sphere on such a circle, stretched upwards by some layers.
pub(crate) fn dome(build: &Build, first: Block, to: Cell, extra_layers: i32) -> Plan {
    let ((corner, count), size) = (circle(build, first, to), first.room(build.catalog()).size);
    let count = count.with_y(limited(build, first, (count.x * size.x + size.y) / (2 * size.y) + extra_layers));
    standing(build, first, corner, places_in(count).filter(|&place| is_on_the_skin(place, count, Vec3::ONE)))
}

/// A round arch on legs of some layers. It spans the longer side of the rectangle, and is as deep as the shorter.
pub(crate) fn arch(build: &Build, first: Block, to: Cell, legs: i32) -> Plan {
    let (lengths, size) = (lengths_to(build, first, to), first.room(build.catalog()).size);
    let span = if (lengths * size).x.abs() >= (lengths * size).z.abs() { 0 } else { 2 };
    let mut count = lengths.abs() + 1;
    count[span] = count[span].max(3);
    count.y = limited(build, first, (count[span] * size[span] + size.y) / (2 * size.y));
    let legs = limited(build, first, legs + 1) - 1;
    let is_in_it =
        |place: &IVec3| is_on_the_skin(place.with_y((place.y - legs).max(0)), count, Vec3::AXES[span] + Vec3::Y);
    let corner = beside(build, first, lengths.min(IVec3::ZERO));
    standing(build, first, corner, places_in(count + IVec3::Y * legs).filter(is_in_it))
}

/// A wall, a fence or a path that bends through `via` on its way to `to`.
pub(crate) fn curve(build: &Build, first: Block, via: Cell, to: Cell, layers: i32) -> Plan {
    let [via, end] = [via, to].map(|cell| lengths_to(build, first, cell).as_vec3());
    let control = 2.0 * via - end / 2.0;
    // Straight pieces of about three blocks keep the steps of the curve even.
    let pieces = ((via.length() + via.distance(end)) / 3.0).ceil().max(2.0) as i32;
    let point = |piece: i32| {
        let t = piece as f32 / pieces as f32;
        Cell((2.0 * t * (1.0 - t) * control + t * t * end).round().as_ivec3())
    };
    let mut seen = FxHashSet::default();
    let row = (0..pieces).flat_map(|piece| Line::new(point(piece), point(piece + 1)).face_to_face());
    let row = row.filter(|&place| seen.insert(place)).map(|place| place.0);
    if follows_the_land(build, first) || build.catalog()[first.kind].is_flat() {
        let mut blocks: Vec<_> = row.map(|place| beside(build, first, place)).collect();
        if follows_the_land(build, first) {
            follow_the_land(build, &mut blocks);
        }
        return Plan::adding(build, first, blocks);
    }
    let layers = limited(build, first, layers);
    standing(build, first, first, row.flat_map(|place| (0..layers).map(move |y| place.with_y(y))))
}
