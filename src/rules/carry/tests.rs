use glam::Quat;
use proptest::prelude::*;

use super::*;
use crate::rules::body::standing_at;
use crate::space::Orientation;
use crate::testing::{any_build, block, build_of, cell_in, point_in, roomy, seeded};

const CUBE: IVec3 = IVec3::splat(2);

fn search(build: &Build, size: IVec3, eye: Vec3) -> Search<'_> {
    Search::new(build, size).avoiding(standing_at(eye - Vec3::Y * 1.6))
}

fn aim(build: &Build, size: IVec3, eye: [f32; 3], at: [f32; 3]) -> Result<[i32; 3], NoPlace> {
    let eye = Vec3::from(eye);
    search(build, size, eye).ray_mode(Ray::new(eye, Vec3::from(at) - eye)).map(|cell| cell.0.into())
}

/// A wall across the whole build, one cell thick, at `z`.
fn walled(z: i32) -> Build {
    let mut build = roomy();
    build.add_run(block("voxel", [0, 0, z]), IVec3::new(64, 64, 1)).unwrap();
    build
}

#[test]
fn a_large_block_is_centred_on_the_crosshair() {
    assert_eq!(aim(&roomy(), IVec3::new(4, 1, 4), [8.0, 1.6, 12.0], [8.0, 0.0, 7.0]), Ok([14, 0, 12]));
    assert_eq!(aim(&roomy(), IVec3::new(5, 1, 1), [8.0, 1.6, 12.0], [8.25, 0.0, 7.25]), Ok([14, 0, 14]));
}

#[test]
fn a_shallow_look_at_the_floor_reaches_the_spot() {
    assert_eq!(aim(&roomy(), CUBE, [8.0, 1.6, 30.0], [8.0, 0.0, 3.0]), Ok([15, 0, 5]));
}

#[test]
fn ray_mode_works_where_the_block_does_not_fit_at_the_camera() {
    let slab = IVec3::new(4, 1, 4);
    assert_eq!(aim(&walled(20), slab, [8.0, 1.6, 10.85], [12.0, 0.0, 13.0]), Ok([22, 0, 24]), "beside a wall");
    assert_eq!(aim(&roomy(), slab, [-5.0, 1.6, 8.0], [4.0, 0.0, 8.0]), Ok([6, 0, 14]), "from outside");

    let mut roofed = roomy();
    roofed.add_run(block("voxel", [0, 4, 0]), IVec3::new(64, 1, 64)).unwrap();
    assert_eq!(aim(&roofed, IVec3::splat(4), [8.0, 1.6, 12.0], [8.0, 0.0, 7.0]), Ok([14, 0, 12]), "under a ceiling");
}

#[test]
fn ray_mode_does_not_slip_through_a_diagonal_wall() {
    let build = build_of((0..40).flat_map(|x| (0..8).map(move |y| block("voxel", [x, y, 39 - x]))));
    for step in 0..40 {
        let eye = 4.0 + step as f32 * 0.05;
        let [x, _, z] = aim(&build, IVec3::ONE, [eye, 1.6, 4.0], [eye + 12.0, 1.0, 16.0]).unwrap();
        assert_eq!(x + z, 38, "right against the near side");
    }
}

#[test]
fn ray_mode_stops_at_a_window_that_is_too_small_and_passes_one_that_is_not() {
    let build = walled(20).without([block("voxel", [16, 3, 20])]);
    let through = |size| aim(&build, size, [8.25, 1.75, 14.0], [8.25, 1.75, 0.0]).unwrap()[2];
    assert_eq!((through(CUBE), through(IVec3::ONE)), (21, 0));
}

#[test]
fn ray_mode_passes_over_a_low_thing_that_the_block_would_only_brush() {
    let build = build_of([block("plank", [14, 0, 14])]);
    assert_eq!(aim(&build, CUBE, [8.0, 1.6, 14.0], [8.0, 0.0, 3.0]), Ok([15, 0, 5]));
}

#[test]
fn a_block_lines_up_with_an_equal_one_and_slides_into_a_corner() {
    let build = build_of([block("cube", [10, 0, 10])]);
    assert_eq!(aim(&build, CUBE, [5.5, 1.6, 9.0], [5.15, 1.0, 5.8]), Ok([10, 2, 10]));
    assert_eq!(aim(&walled(20), CUBE, [8.0, 1.6, 14.0], [8.0, 0.0, 10.6]), Ok([15, 0, 21]));
}

#[test]
fn the_ground_beside_a_post_gives_the_next_cell() {
    let build = build_of([block("fence", [10, 0, 10])]);
    assert_eq!(aim(&build, IVec3::new(1, 2, 1), [5.45, 1.6, 8.0], [5.45, 0.0, 5.25]), Ok([11, 0, 10]));
}

#[test]
fn what_hangs_turns_its_back_to_any_wall_that_is_aimed_at() {
    let thin = build_of((4..12).map(|z| block("thin-wall", [8, 0, z])));
    let back = |build: &Build, kind, eye: [f32; 3], at: [f32; 3]| {
        let (held, sight) = (Group::of(block(kind, [0; 3]), build.catalog()), Vec3::from(at) - Vec3::from(eye));
        let turned = turned_to_the_wall(build, &held, Ray::new(eye.into(), sight), REACH);
        turned.map(|group| group.first().orientation.side(crate::space::Side::North).step())
    };
    for kind in ["ladder", "torch", "picture", "wall-shelf"] {
        assert_eq!(back(&walled(20), kind, [8.1, 1.2, 6.0], [8.1, 1.1, 10.0]), Some(IVec3::Z), "{kind}");
        assert_eq!(back(&thin, kind, [5.0, 1.2, 8.0], [4.3, 1.0, 3.2]), Some(IVec3::NEG_X), "{kind}, at a slant");
    }
    assert_eq!(back(&walled(20), "wedge", [8.1, 1.2, 6.0], [8.1, 1.1, 10.0]), None);
    assert_eq!(back(&walled(20), "torch", [8.0, 1.2, 6.0], [8.0, 0.0, 8.0]), None);
}

#[test]
fn with_no_place_the_reason_is_given() {
    assert_eq!(aim(&roomy(), CUBE, [-2.0, 1.6, 8.0], [-9.0, 0.0, 8.0]), Err(NoPlace::Outside));
    assert_eq!(aim(&roomy(), CUBE, [8.0, 1.6, 8.0], [8.0, 0.0, 8.01]), Err(NoPlace::Body));
    let mut full = roomy();
    full.add_run(block("voxel", [0; 3]), IVec3::splat(64)).unwrap();
    assert_eq!(aim(&full, CUBE, [-2.0, 1.6, 8.0], [4.0, 1.0, 8.0]), Err(NoPlace::NoRoom));
}

#[test]
fn carry_mode_goes_beyond_a_wall_and_backs_out_of_one() {
    let (build, eye) = (walled(20), Vec3::new(8.0, 1.5, 14.0));
    let carried_to = |z| search(&build, CUBE, eye).carry_mode(eye.with_z(z), eye);
    assert_eq!(carried_to(7.0), Ok(Cell::new(15, 2, 13)));
    assert_eq!(carried_to(10.1), Ok(Cell::new(15, 2, 21)));
}

#[test]
fn the_grabbed_point_stays_under_the_crosshair() {
    let eye = Eye { position: Vec3::new(1.0, 2.0, 3.0), rotation: Quat::from_rotation_y(0.7) };
    let (point, handle) = (eye.sight().at(5.0), Vec3::new(0.4, 0.5, -0.2));
    let grip = Grip::take(eye, point, handle);
    assert!(grip.centre(eye, Orientation::UPRIGHT).abs_diff_eq(point - handle, 1e-5), "it does not jump");

    let later = Eye { position: Vec3::new(-4.0, 1.0, 0.0), rotation: Quat::from_rotation_x(-0.4) };
    for orientation in Orientation::all() {
        let held = grip.centre(later, orientation) + orientation.apply(handle);
        assert!(held.abs_diff_eq(later.sight().at(5.0), 1e-5));
    }
}

#[test]
fn a_tremble_on_the_border_of_two_cells_does_not_move_the_block() {
    let (build, mut steady) = (roomy(), Steady::default());
    let mut place = |x: f32| {
        let eye = Eye { position: Vec3::new(x, 1.6, 8.0), rotation: Quat::from_rotation_x(-0.5) };
        Search::new(&build, IVec3::ONE).ray_mode(steady.follow(eye, eye.sight().at(3.0)).sight()).unwrap().0.x
    };
    assert_eq!([7.99, 8.01, 7.98, 8.02, 8.2, 7.8].map(&mut place), [15, 15, 15, 15, 16, 15]);
}

/// Whether a block would be free, asked one cell at a time.
fn plainly_free(build: &Build, at: Cell, size: IVec3) -> bool {
    CellBox::new(at, size).cells().all(|cell| build.cells().contains(cell) && build.block_at(cell).is_none())
}

fn plainly_fits(build: &Build, at: Cell, size: IVec3, eye: Vec3) -> bool {
    let body = standing_at(eye - Vec3::Y * 1.6).grown(-0.03);
    plainly_free(build, at, size) && !CellBox::new(at, size).bounds().overlaps(body)
}

/// An eye near the blocks of [`any_build`], and a point among them.
fn eye_and_target() -> impl Strategy<Value = (Vec3, Vec3)> {
    (point_in(-6.0..6.0), point_in(-2.5..2.5), any::<bool>()).prop_map(|(eye, target, high)| {
        let middle = Vec3::new(16.0, if high { 16.0 } else { 0.5 }, 16.0);
        ((middle + eye).max(Vec3::splat(1.6)), middle + target)
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn carry_mode_agrees_with_a_plain_search(
        build in any_build(), Cell(size) in cell_in(1..5), (eye, centre) in eye_and_target(),
    ) {
        let corner = |centre: Vec3| Cell((centre / CELL - size.as_vec3() / 2.0 + 0.5).floor().as_ivec3());
        let expected = Line::new(corner(centre), corner(eye)).find(|&at| plainly_fits(&build, at, size, eye));
        prop_assert_eq!(search(&build, size, eye).carry_mode(centre, eye).ok(), expected);
    }

    #[test]
    fn ray_mode_agrees_with_a_plain_search(
        build in crate::testing::any_build_on_the_lawn(), Cell(size) in cell_in(1..5), (eye, target) in eye_and_target(),
    ) {
        let (search, sight) = (search(&build, size, eye), Ray::new(eye, target - eye));
        let line = search.line_of_sight(sight).unwrap();
        let steps: Vec<_> = line.clone().collect();
        let is_obstacle = |at: Cell| {
            let around = CellBox::new(at, IVec3::ONE).grown(2).cells();
            !around
                .filter(|aside| aside.0[line.main_axis()] == at.0[line.main_axis()])
                .filter(|aside| (2 * (aside.0 - at.0).abs()).cmple(size + 1).all())
                .any(|aside| plainly_free(&build, aside, size))
        };
        let start = steps.iter().position(|&at| plainly_free(&build, at, size)).unwrap_or(steps.len());
        let stop = (start..steps.len()).find(|&step| is_obstacle(steps[step])).unwrap_or(steps.len());
        let expected = steps[start..stop].iter().rfind(|&&at| plainly_fits(&build, at, size, eye));
        prop_assert_eq!(search.ray_mode(sight).ok(), expected.copied());
    }

    #[test]
    fn on_open_ground_the_block_covers_the_aimed_spot(
        Cell(size) in cell_in(1..7), eye in point_in(1.6..8.0), spot in point_in(12.0..20.0),
    ) {
        let spot = spot.with_y(0.0);
        let at = search(&roomy(), size, eye).ray_mode(Ray::new(eye, spot - eye)).unwrap();
        prop_assert_eq!(at.0.y, 0);
        prop_assert!(CellBox::new(at, size).bounds().centre().with_y(0.0).abs_diff_eq(spot, CELL / 2.0 + 0.001));
    }
}
