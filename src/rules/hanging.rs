//! Where a block's model is drawn, which may be a little away from the middle of its cells.

use glam::{IVec3, Vec3};

use super::stack::sag;
use super::{form_of, ground};
use crate::build::{Block, Build, Frame};
use crate::catalog::Role;
use crate::space::{CELL, Cell, Ray, Side};

/// How far from its cells a block is drawn, in metres: down onto a slope, or back against a wall.
pub(crate) fn drawn_offset(build: &Build, block: Block) -> Vec3 {
    let back = block.orientation.side(Side::North).normal();
    back * gap_behind(build, block).unwrap_or(0.0) - Vec3::Y * sag(build, block)
}

/// Where a block's model is drawn.
pub(crate) fn drawn_frame(build: &Build, block: Block) -> Frame {
    let mut frame = block.frame(build.catalog());
    frame.centre += drawn_offset(build, block);
    frame
}

/// For a block that hangs on a wall, the metres between its model and that wall's. A torch's model is in the middle of
/// its cell, and so is a thin wall's.
fn gap_behind(build: &Build, block: Block) -> Option<f32> {
    let catalog = build.catalog();
    if !catalog[block.kind].has_role(Role::Hanging) {
        return None;
    }
    let (back, depth) = (block.orientation.side(Side::North), catalog[block.kind].size().z as f32 * CELL / 2.0);
    // The ray is a little off the middle, where two of the wall's blocks may meet.
    let from = block.frame(catalog).centre + Vec3::splat(0.01) * (Vec3::ONE - back.normal().abs());
    let wall = build.facing(Cell::containing(from + back.normal() * (depth - 0.01)), back)?;
    let to_the_wall = if catalog[wall.kind].solid().is_some() {
        depth
    } else {
        let frame = wall.frame(catalog);
        let ray = Ray::new(frame.to_own(from), frame.direction_to_own(back.normal()));
        let is_built = !catalog[wall.kind].is_landscape() && !catalog[wall.kind].has_role(Role::Hanging);
        let hits = form_of(build, wall).solids.iter().filter_map(|solid| solid.hit(ray));
        hits.min_by(f32::total_cmp).filter(|&distance| is_built && distance < depth + CELL / 2.0)?
    };
    let corners = form_of(build, block).faces.iter().flat_map(|face| &face.corners);
    let to_its_back = corners.map(|corner| -corner.position.z).max_by(f32::total_cmp)?;
    let is_standing = ground::is_firm(build, block.at - IVec3::Y) || build.facing(block.at, Side::Down).is_some();
    let stands_free = is_standing && to_its_back < depth - 0.01;
    (!stands_free).then_some(to_the_wall - to_its_back)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{block, build_of};

    /// How many sixteenths of a cell a block is drawn to the north, with a wall of some kind there.
    fn lean(wall: &str, hung: Block) -> f32 {
        let walls = (3..7).flat_map(|x| [0, 4].map(|y| block(wall, [x, y, 3])));
        let rows =
            walls.flat_map(|own| (0..if wall == "voxel" { 4 } else { 1 }).map(move |y| own.shifted(IVec3::Y * y)));
        (-drawn_offset(&build_of(rows.chain([hung])), hung).z * 32.0).round()
    }

    #[test]
    fn what_hangs_touches_a_solid_wall_and_a_thin_one() {
        let [torch, picture] = ["torch", "picture"].map(|kind| block(kind, [4, 1, 4]));
        assert_eq!([lean("voxel", torch), lean("thin-wall", torch)], [5.0, 11.0]);
        assert_eq!([lean("voxel", picture), lean("thin-wall", picture)], [0.0, 6.0]);
    }

    #[test]
    fn a_torch_on_the_ground_or_away_from_walls_and_a_chair_stay_where_they_are() {
        let blocks = [block("torch", [4, 0, 4]), block("torch", [4, 1, 5]), block("chair", [4, 1, 4])];
        assert_eq!(blocks.map(|block| lean("thin-wall", block)), [0.0; 3]);
    }
}
