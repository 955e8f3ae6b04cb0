//! The space that the player's body takes up, and where it fits.

use glam::{IVec3, Vec3};

use super::land::LandMesh;
use super::{form_of, ground, house};
use crate::build::{Block, Build};
use crate::space::{Bounds, CELL, Cell, CellBox, Side};

/// The size of the player's box, in metres. The player is the size of the townsfolk, for whom a house's doors and
/// windows are made.
pub(crate) const SIZE: Vec3 = Vec3::new(0.5, 1.3, 0.5);
pub(crate) const EYE_HEIGHT: f32 = 1.2;
/// The heights by which the player tries to step up, in turn. The highest would bump their head on a door's lintel.
pub(crate) const STEP_HEIGHTS: [f32; 3] = [0.17, 0.3, CELL + 0.03];
/// How many metres the body may reach into a block and still count as only touching the block.
const TOUCH_TOLERANCE: f32 = 0.04;
/// Every place within this many cells is tried in a search for a free place. Further out, only the six straight
/// directions are tried.
const SEARCH_RADIUS: i32 = 8;

/// The player's box when the middle of its underside is at `feet`.
pub(crate) fn standing_at(feet: Vec3) -> Bounds {
    Bounds::around(feet + Vec3::Y * SIZE.y / 2.0, SIZE)
}

/// Whether a player at `feet` is above the ground and clear of the shapes of all blocks and houses.
pub(crate) fn fits(build: &Build, feet: Vec3) -> bool {
    let body = standing_at(feet).grown(-TOUCH_TOLERANCE);
    let cells = CellBox::covering(body);
    // The corners of the land's surface are closer together than the body is wide.
    let is_in_the_land = ground::contains(build, Cell::containing(body.centre()))
        || LandMesh::of(build, cells.grown(1)).points.iter().any(|point| body.distance_to(point.position) == 0.0);
    body.min.y >= 0.0
        && !is_in_the_land
        && !meets_an_object(build, body)
        && !house::solids_in(build, cells).any(|solid| solid.overlaps(body))
}

/// Whether a box reaches into the shape of any block that stops a player, other than land and houses.
pub(crate) fn meets_an_object(build: &Build, bounds: Bounds) -> bool {
    build.objects_in(CellBox::covering(bounds)).any(|block| {
        let (kind, own) = (&build.catalog()[block.kind], || block.frame(build.catalog()).box_to_own(bounds));
        !kind.is_passable() && !kind.is_land() && form_of(build, block).solids.iter().any(|solid| solid.overlaps(own()))
    })
}

/// Whether the player is at a ladder, or anything else that can be climbed, or in an open trapdoor on top of one.
pub(crate) fn can_climb(build: &Build, feet: Vec3) -> bool {
    let catalog = build.catalog();
    let is_climbable = |block: Block| catalog[block.kind].is_climbable();
    let continues_a_ladder = |block: Block| {
        catalog[block.kind].state("open") == Some(block.state)
            && build.blocks_in(block.cells(catalog).shifted(IVec3::NEG_Y)).any(is_climbable)
    };
    let reach = CellBox::covering(standing_at(feet).grown(0.05));
    build.blocks_in(reach).any(|block| is_climbable(block) || continues_a_ladder(block))
}

/// Where to stand to see somebody who is at `feet` and faces `yaw`: a little behind them and to one side if there is
/// room, and otherwise as near as there is.
pub(crate) fn place_beside(build: &Build, feet: Vec3, yaw: f32) -> Vec3 {
    let offsets = [(1.2, 2.2), (-1.2, 2.2), (0.0, 1.2), (1.0, 0.0), (-1.0, 0.0), (0.0, -1.2)];
    let places = offsets.map(|(right, back)| feet + glam::Quat::from_rotation_y(yaw) * Vec3::new(right, 0.0, back));
    let floor = |point: Vec3| build.floor_under(crate::space::Cell::containing(point + Vec3::Y * 0.3));
    let is_clear =
        |place: &Vec3| (1..=4).all(|step| fits(build, feet.lerp(*place, step as f32 / 4.0) + Vec3::Y * 0.05));
    places.into_iter().find(|place| is_clear(place) && floor(*place) >= floor(feet) - 1).unwrap_or(feet)
}

/// Returns `feet` if the player fits there, or else the nearest place found where the player does fit.
pub(crate) fn nearest_free(build: &Build, feet: Vec3) -> Vec3 {
    if fits(build, feet) {
        return feet;
    }
    // Land that rises under the player carries them up.
    let mut lifted = (1..=20).map(|step| feet + Vec3::Y * 0.05 * step as f32);
    if build.has_landscape()
        && let Some(place) = lifted.find(|&place| fits(build, place))
    {
        return place;
    }
    // Blocks end on the borders between cells, so only those heights are tried.
    let start = feet.with_y(Cell::snap(feet).corner().y.max(0.0));
    let moved = |cells: IVec3| start + cells.as_vec3() * CELL;
    let mut nearby: Vec<_> =
        CellBox::new(Cell::default(), IVec3::ONE).grown(SEARCH_RADIUS).cells().map(|cell| moved(cell.0)).collect();
    nearby.sort_by(|a, b| a.distance_squared(feet).total_cmp(&b.distance_squared(feet)));
    // This endless search always finds a place, because the upward direction eventually leaves the build.
    let far = (SEARCH_RADIUS..).flat_map(|cells| Side::ALL.map(|side| moved(side.step() * cells)));
    nearby.into_iter().chain(far).find(|&place| fits(build, place)).unwrap_or(feet)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_build, block, build_of, point_in, roomy, seeded};

    #[test]
    fn an_open_door_lets_the_player_through_and_a_shut_one_does_not() {
        let mut door = block("door", [4, 0, 4]);
        let doorway = Vec3::new(2.5, 0.0, 2.25);
        assert!(!fits(&build_of([door]), doorway));
        door.state = roomy().catalog()[door.kind].state("open").unwrap();
        assert!(fits(&build_of([door]), doorway));
    }

    #[test]
    fn a_player_in_a_slab_is_lifted_onto_it() {
        let feet = Vec3::new(3.0, 0.0, 3.0);
        assert_eq!(nearest_free(&build_of([block("slab", [4, 0, 4])]), feet), feet.with_y(0.5));
    }

    #[test]
    fn a_player_deep_in_a_mountain_comes_out_of_its_nearest_side() {
        let mut build = roomy();
        build.add_run(block("voxel", [0; 3]), IVec3::splat(64)).unwrap();
        assert_eq!(nearest_free(&build, Vec3::new(10.0, 5.0, 16.0)), Vec3::new(-0.5, 5.0, 16.0));
    }

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn the_nearest_free_place_is_free(build in any_build(), feet in point_in(14.0..18.0)) {
            prop_assert!(fits(&build, nearest_free(&build, feet)));
        }
    }
}
