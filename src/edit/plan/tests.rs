use std::collections::HashSet;

use glam::Vec3;
use proptest::prelude::*;

use super::*;
use crate::catalog::Colour;
use crate::edit::{Editor, Mirror};
use crate::rules::land::Landscape;
use crate::rules::{REACH, body, pick};
use crate::space::{Bounds, Ray};
use crate::testing::{any_build, assert_valid, block, build_of, cell_in, roomy, seeded};

fn after(build: &Build, plan: &Plan) -> Build {
    let mut editor = Editor::new(build.clone());
    editor.apply(plan.edit(build.catalog()).unwrap()).unwrap();
    editor.into_build()
}

fn sight(eye: [f32; 3], at: [f32; 3]) -> Ray {
    Ray::new(eye.into(), Vec3::from(at) - Vec3::from(eye))
}

fn all(build: &Build) -> Vec<Block> {
    build.blocks().collect()
}

/// A room of 5 × 4 m whose south wall ends at z = 8 m.
fn cottage(wall: &str) -> Build {
    let (build, first) = (roomy(), block(wall, [8, 0, 8]));
    let size = first.room(build.catalog()).size;
    after(&build, &shapes::room(&build, first, Cell::new(18 - size.x, 0, 16 - size.z), (5 + size.y / 2) / size.y))
}

/// Whether every ray from a point meets something before it leaves the build.
fn is_enclosed(build: &Build, point: Vec3) -> bool {
    let directions = places_in(IVec3::splat(13)).map(|step| step.as_vec3() - Vec3::new(6.01, 5.97, 6.03));
    directions
        .into_iter()
        .all(|direction| pick(build, Ray::new(point, direction), REACH).is_some_and(|hit| hit.distance < 12.0))
}

#[test]
fn a_room_with_a_roof_is_closed_all_round_whatever_its_walls_and_its_ridge() {
    for (wall, is_turned) in [("voxel", false), ("voxel", true), ("brick", false), ("thin-wall", true), ("bar", false)]
    {
        let build = cottage(wall);
        assert!(!is_enclosed(&build, Vec3::new(6.5, 1.5, 6.0)));
        let base = roof::over_the_walls_of(&build, build.block_at(Cell::new(12, 1, 15)).unwrap());
        assert_eq!((base.min.0.x, base.size), (8, IVec3::new(10, 1, 8)), "{wall}");
        let roofed = after(&build, &roof::gabled(&build, base, block("tiles", [0; 3]), is_turned));
        assert!(is_enclosed(&roofed, Vec3::new(6.5, 1.5, 6.0)), "{wall}");
        assert!(body::fits(&roofed, Vec3::new(6.5, 0.5, 6.0)));
    }
}

#[test]
fn a_roof_is_one_smooth_slope_and_its_gables_are_like_the_walls() {
    let build = cottage("brick");
    let base = roof::over_the_walls_of(&build, build.block_at(Cell::new(12, 1, 15)).unwrap());
    let roofed = after(&build, &roof::gabled(&build, base, block("tiles", [0; 3]), false));
    for z in (0..24).map(|tenths| 3.55 + tenths as f32 / 10.0) {
        let height = 20.0 - pick(&roofed, Ray::new(Vec3::new(4.2, 20.0, z), Vec3::NEG_Y), REACH).unwrap().distance;
        assert!((height - (z - 0.5)).abs() < 0.01, "{height} at {z}");
    }
    let gable = roofed.block_at(base.min + IVec3::new(0, 1, 3)).unwrap();
    assert_eq!((roofed.catalog()[gable.kind].name(), gable.colour), ("small-brick", Colour::WHITE));
}

#[test]
fn a_room_on_a_hill_is_dug_in_and_stands_on_the_land() {
    let build = Landscape::Island.generate(IVec3::new(3, 1, 3), 2).unwrap();
    let at = crate::rules::ground::surface(&build, Cell::new(30, 31, 30));
    let plan = shapes::room(&build, block("voxel", at.0.into()), at + IVec3::new(14, 0, 14), 5);
    let built = after(&build, &plan);
    assert!(!plan.removed.is_empty() && built.is_vacant(CellBox::new(at + IVec3::ONE, IVec3::new(13, 5, 13))));
    let mut edge = (0..15).flat_map(|step| [IVec3::X, IVec3::Z].map(|axis| at + axis * step));
    assert!(edge.all(|Cell(top)| (0..top.y).all(|y| built.block_at(Cell(top.with_y(y))).is_some())));
}

#[test]
fn a_stamp_with_land_of_its_own_goes_into_a_hill_and_its_rooms_stay_empty() {
    let mut hill = build_of([block("oak", [12, 12, 12])]);
    hill.add_run(block("rock", [0; 3]), IVec3::new(32, 12, 32)).unwrap();
    let walls = cottage("voxel");
    let base = roof::over_the_walls_of(&walls, walls.block_at(Cell::new(12, 1, 15)).unwrap());
    let hut = after(&walls, &roof::gabled(&walls, base, block("tiles", [0; 3]), false));
    let stamp = Group::new([block("earth", [7, 0, 7])].into_iter().chain(hut.blocks()), hut.catalog()).unwrap();
    let stamp = stamp.moved_to(stamp.cells().min + IVec3::Y * 4);
    let built = after(&hill, &site::set_into_the_land(&hill, &stamp).unwrap());
    assert!(
        built.is_vacant(CellBox::new(Cell::new(9, 5, 9), IVec3::new(8, 5, 6))) && built.is_land(Cell::new(12, 3, 12))
    );
    assert_eq!(built.blocks().filter(|block| block.kind == crate::testing::kind("oak")).count(), 0);
    assert_eq!(site::set_into_the_land(&hill, &stamp.moved_to(Cell::new(40, 0, 40))), None);
}

#[test]
fn a_door_cuts_through_any_wall_at_its_foot_facing_out_and_the_wall_comes_back() {
    for wall in ["voxel", "brick", "thin-wall", "bar"] {
        let build = cottage(wall);
        let plan = opening::inserted(&build, block("door", [0; 3]), sight([5.0, 1.2, 12.0], [6.5, 1.9, 7.9]), REACH);
        let mut editor = Editor::new(after(&build, &plan.expect(wall)));
        let door = editor.build().blocks().find(|block| block.kind == crate::testing::kind("door")).unwrap();
        assert_eq!((door.at, door.orientation.side(Side::South)), (Cell::new(12, 1, 15), Side::South), "{wall}");
        editor.apply(Edit::Use(door)).unwrap();
        assert!([7.2, 7.7, 8.2].iter().all(|&z| body::fits(editor.build(), Vec3::new(6.5, 0.5, z))), "{wall}");
        let closing = opening::taken_out(editor.build(), editor.build().block_at(door.at).unwrap()).unwrap();
        assert_eq!(all(&after(editor.build(), &closing)), all(&build), "{wall}");
    }
}

#[test]
fn a_door_that_is_aimed_through_a_hole_goes_into_the_hole_and_not_onto_the_far_wall() {
    let build = cottage("voxel");
    let holed = build.without(build.blocks_in(CellBox::new(Cell::new(12, 1, 15), IVec3::new(2, 4, 1))));
    let plan =
        opening::inserted(&holed, block("door", [0; 3]), sight([6.4, 1.2, 12.0], [6.5, 1.9, 4.0]), REACH).unwrap();
    assert_eq!((plan.removed.len(), plan.added[0].at), (0, Cell::new(12, 1, 15)));
}

#[test]
fn a_window_goes_in_right_beside_a_door_and_either_can_be_taken_out_again() {
    for wall in ["voxel", "cube"] {
        let (build, aimed) = (cottage(wall), |x| sight([x, 1.2, 12.0], [x, 2.0, 7.9]));
        let door = opening::inserted(&build, block("door", [0; 3]), aimed(6.5), REACH).unwrap();
        let with_a_door = after(&build, &door);
        let window = opening::inserted(&with_a_door, block("window", [0; 3]), aimed(7.5), REACH).unwrap();
        assert_eq!(window.added[0].at, Cell::new(14, 3, 15), "{wall}");
        let without = |build: Build, plan: &Plan| after(&build, &opening::taken_out(&build, plan.added[0]).unwrap());
        for order in [[&door, &window], [&window, &door]] {
            assert_eq!(all(&order.into_iter().fold(after(&with_a_door, &window), without)), all(&build), "{wall}");
        }
    }
}

#[test]
fn only_an_opening_cuts_and_only_into_a_wall() {
    let aimed = |build: &Build, kind| {
        opening::inserted(build, block(kind, [0; 3]), sight([6.5, 1.2, 12.0], [6.5, 0.8, 7.9]), REACH).is_some()
    };
    let mut mass = roomy();
    mass.add_run(block("voxel", [8, 0, 8]), IVec3::splat(8)).unwrap();
    let lone = build_of([block("cube", [12, 0, 14])]);
    assert_eq!([aimed(&cottage("voxel"), "gate"), aimed(&cottage("voxel"), "cube")], [true, false]);
    assert_eq!([aimed(&mass, "door"), aimed(&lone, "door")], [false; 2]);
    assert_eq!(opening::taken_out(&build_of([block("door", [4, 0, 4])]), block("door", [4, 0, 4])), None);
}

#[test]
fn a_window_that_is_moved_closes_its_old_hole_and_the_mirror_cuts_both_sides() {
    let (build, window) = (cottage("voxel"), block("window", [0; 3]));
    let at = |build: &Build, x| opening::inserted(build, window, sight([x, 1.2, 12.0], [x, 1.5, 7.9]), REACH).unwrap();
    let first = at(&build, 5.5);
    let (cut, old) = (after(&build, &first), first.added[0]);
    let moved = after(&cut, &opening::moved(&cut, old, at(&cut.without([old]), 7.5)));
    assert_eq!(all(&moved), all(&after(&build, &at(&build, 7.5))));

    let both = Mirror::east_west(26).doubled(first.edit(build.catalog()).unwrap(), &build);
    assert!(matches!(both, Edit::Exchange(old, new) if (old.blocks().len(), new.blocks().len()) == (8, 2)));
}

#[test]
fn a_tower_with_a_dome_on_it_is_closed_and_round() {
    for (kind, diameter) in [("voxel", 11), ("voxel", 12), ("cube", 12)] {
        let (build, first) = (roomy(), block(kind, [10, 0, 20]));
        let (to, height) = (Cell::new(10 + diameter, 0, 20), first.room(build.catalog()).size.y);
        let tower = after(&build, &shapes::tower(&build, first, to, 4 / height));
        let domed = after(&tower, &shapes::dome(&tower, first.shifted(IVec3::Y * 4), to, 0));
        let bounds = domed.extent().unwrap().bounds();
        assert!(is_enclosed(&domed, bounds.centre().with_y(1.0)) && bounds.size().x == bounds.size().z, "{kind}");
        assert!(domed.is_vacant(CellBox::covering(Bounds::new(bounds.min, bounds.min + 0.5))), "it has no corners");
    }
}

#[test]
fn an_arch_is_one_piece_that_the_player_walks_under() {
    let build = roomy();
    let arch = after(&build, &shapes::arch(&build, block("voxel", [10, 0, 10]), Cell::new(11, 0, 18), 2));
    assert_eq!(arch.extent(), Some(CellBox::new(Cell::new(10, 0, 10), IVec3::new(2, 7, 9))));
    let connected = crate::edit::selection::connected(&arch, arch.blocks().next().unwrap()).unwrap().unwrap();
    assert!(connected.blocks().len() as u64 == arch.count() && body::fits(&arch, Vec3::new(5.5, 0.0, 7.25)));
}

#[test]
fn a_face_is_pulled_out_up_to_an_obstacle_and_pushed_back_in() {
    let mut build = build_of([block("cube", [4, 0, 9])]);
    build.add_run(block("voxel", [4, 0, 4]), IVec3::new(4, 2, 2)).unwrap();
    let face = face::Face::of(&build, build.block_at(Cell::new(7, 1, 5)).unwrap(), Side::South).unwrap();
    assert_eq!((face.blocks.len(), face.moved(&build, 5).added.len()), (8, 4 * 5 + 4 * 3));
    assert_eq!(all(&after(&build, &face.moved(&build, -9))), [block("cube", [4, 0, 9])]);

    let mut plain = roomy();
    plain.add_run(block("voxel", [0; 3]), IVec3::new(64, 1, 64)).unwrap();
    assert!(face::Face::of(&plain, block("voxel", [0; 3]), Side::Up).is_some());
}

#[test]
fn copies_go_in_a_row_to_the_aimed_cell_and_skip_what_is_in_the_way() {
    let build = build_of([block("cube", [4, 0, 4]), block("voxel", [10, 0, 4])]);
    let group = Group::of(block("cube", [4, 0, 4]), build.catalog());
    let corners =
        |to, gap| Vec::from_iter(repeat::copies(&build, &group, to, gap).iter().map(|copy| copy.cells().min.0.x));
    assert_eq!([corners(Cell::new(13, 0, 6), 0), corners(Cell::new(13, 0, 6), 1)], [vec![6, 8, 12], vec![7, 13]]);
}

#[test]
fn a_mix_has_every_ingredient_and_keeps_the_shape_that_it_is_brushed_on() {
    let red = Block { colour: Colour::hex(0xff0000), ..block("small-stone", [0; 3]) };
    let (mix, cells) =
        ([block("brick", [0; 3]), block("voxel", [0; 3]), red], CellBox::new(Cell::new(2, 0, 2), IVec3::splat(8)));
    let sorts = |build: &Build| HashSet::<_>::from_iter(build.blocks().map(|block| (block.kind, block.colour))).len();
    let filled = after(&roomy(), &mix::filled(&roomy(), &mix, cells));
    assert_eq!((sorts(&filled), filled.count_occupied(cells)), (3, 512));

    let wall = cottage("cube");
    let brushed = after(&wall, &mix::brushed(&wall, &mix, wall.blocks()));
    assert_eq!((sorts(&brushed), brushed.count_occupied(wall.cells())), (3, wall.count_occupied(wall.cells())));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_opening_that_is_taken_out_leaves_the_wall_as_it_was(
        wall in prop::sample::select(&["voxel", "cube", "thin-wall"][..]),
        kind in prop::sample::select(&["door", "window", "pane", "shutter", "window-wall"][..]),
        (angle, rise) in (0.0..std::f32::consts::TAU, 0.6..2.4_f32),
    ) {
        let (build, eye) = (cottage(wall), Vec3::new(6.5, 1.7, 6.0));
        let sight = Ray::new(eye, Vec3::new(2.0 * angle.cos(), rise - 1.7, 2.0 * angle.sin()));
        if let Some(plan) = opening::inserted(&build, block(kind, [0; 3]), sight, REACH) {
            let cut = after(&build, &plan);
            prop_assert_eq!(all(&after(&cut, &opening::taken_out(&cut, plan.added[0]).unwrap())), all(&build));
        }
    }

    #[test]
    fn a_curve_is_unbroken_from_end_to_end(via in cell_in(20..44), to in cell_in(20..44)) {
        let (build, to) = (roomy(), Cell(to.0.with_y(0)));
        let wall = after(&build, &shapes::curve(&build, block("voxel", [32, 0, 32]), via, to, 2));
        let connected = crate::edit::selection::connected(&wall, block("voxel", [32, 0, 32])).unwrap().unwrap();
        prop_assert!(connected.blocks().len() as u64 == wall.count() && wall.block_at(to + IVec3::Y).is_some());
    }

    #[test]
    fn any_plan_in_any_build_can_be_carried_out(
        build in any_build(),
        kind in prop::sample::select(&["voxel", "cube", "plank", "fence", "earth", "slab"][..]),
        (from, to, layers) in (cell_in(22..40), cell_in(22..40), -2..6_i32),
    ) {
        let first = block(kind, from.0.with_y(layers.max(0)).into());
        let base = CellBox::new(first.at, (to.0 - from.0).abs().with_y(0) + 1);
        for plan in [
            shapes::room(&build, first, to, layers),
            shapes::tower(&build, first, to, layers),
            shapes::dome(&build, first, to, layers),
            shapes::arch(&build, first, to, layers),
            shapes::curve(&build, first, Cell::new(30, 0, 25), to, layers),
            roof::gabled(&build, base, block("thatch", [0; 3]), layers > 2),
            mix::filled(&build, &[first, block("voxel", [0; 3])], base.grown(1)),
        ] {
            let mut built = build.without(plan.removed.iter().copied());
            for &block in &plan.added {
                built = built.without(built.displaced_by(block));
                prop_assert_eq!(built.add_run(block, IVec3::ONE), Ok(()));
            }
        }
    }
}

#[test]
fn a_large_rug_lies_on_the_highest_thing_under_it_and_falls_when_that_goes() {
    let mut editor = Editor::new(build_of([block("cube", [33, 0, 31])]));
    editor.apply(Edit::Place(block("large-rug", [31, 9, 31]))).unwrap();
    assert_eq!(editor.build().flat_at(Cell::new(33, 2, 32)), Some(block("large-rug", [31, 2, 31])));
    assert!(editor.apply(Edit::Place(block("coin", [33, 2, 32]))).is_err());
    editor.apply(Edit::Remove(block("cube", [33, 0, 31]))).unwrap();
    assert_eq!(all(editor.build()), [block("large-rug", [31, 0, 31])]);
    assert_valid(editor.build());
}
