use std::collections::HashSet;
use std::rc::Rc;

use glam::{IVec3, Mat4, Quat, UVec2, Vec3};
use proptest::prelude::*;

use super::coverage::Coverage;
use super::*;
use crate::build::Build;
use crate::catalog::Catalog;
use crate::light::Light;
use crate::mesh::packed::Vertex;
use crate::mesh::{FreeVertex, GridVertex, LevelOfDetail, Load, PackedSection, QuadStyle, sections};
use crate::rules::carry::Eye;
use crate::space::{ParcelPos, Section};
use crate::testing::{any_build, any_town, block, detailed, point_in, roomy, seeded};

const TO_SUN: Vec3 = Vec3::new(-0.6, 0.48, 0.64);

/// Stands for the renderer's copy of some vertices.
type Vertices = Rc<Vec<u8>>;

fn store_of(build: &Build, light: Option<&Light>) -> MeshStore<Vertices> {
    let mut store = MeshStore::default();
    for section in sections(build) {
        // The lots of one column have their rooms, so that both sorts of house are drawn together.
        let has_rooms = matches!(section, Section::Houses(lot) if (lot.0.x, lot.0.z) == (4, 3));
        let detail = if has_rooms || !matches!(section, Section::Houses(_)) {
            LevelOfDetail::Full
        } else {
            LevelOfDetail::Coarse
        };
        store.insert(section, PackedSection::of(build, section, light.map(Light::grid), detail), Rc::new);
    }
    store
}

fn looking(from: impl Into<Vec3>, at: impl Into<Vec3>) -> View {
    let (position, at) = (from.into(), at.into());
    let rotation = Quat::look_at_rh(position, at, Vec3::Y).inverse();
    View { eye: Eye { position, rotation }, fov: 1.1, size: UVec2::new(1280, 720) }
}

fn build_of_runs(runs: &[(&str, [i32; 3], [i32; 3])]) -> Build {
    let mut build = roomy();
    runs.iter().for_each(|&(name, at, repeat)| build.add_run(block(name, at), repeat.into()).unwrap());
    detailed(build)
}

/// The corners of each quad that a list draws in one of some styles.
fn drawn(list: &DrawList<Vertices>, is_wanted: impl Fn(Shading) -> bool) -> Vec<[Vec3; 4]> {
    fn corners<V: Vertex>(bytes: &[u8], quad: u32) -> [Vec3; 4] {
        let size = size_of::<[V; 4]>();
        bytemuck::pod_read_unaligned::<[V; 4]>(&bytes[quad as usize * size..][..size]).map(|own| own.position())
    }
    let mut quads = Vec::new();
    for draw in list.draws.iter().filter(|draw| is_wanted(draw.shading)) {
        let read = if draw.shading.style.is_on_the_grid() { corners::<GridVertex> } else { corners::<FreeVertex> };
        for offset in draw.instances.clone().map(|index| Vec3::from(list.instances[index as usize].offset)) {
            quads.extend(draw.quads.clone().map(|quad| read(&draw.buffer, quad).map(|corner| corner + offset)));
        }
    }
    quads
}

fn solid(shading: Shading) -> bool {
    shading.style.is_solid()
}

fn seen(build: &Build, view: View) -> Vec<[Vec3; 4]> {
    drawn(&store_of(build, None).visible(build, &view, TO_SUN), solid)
}

/// Every solid quad of a build, with nothing skipped.
fn everything(store: &MeshStore<Vertices>) -> Vec<[Vec3; 4]> {
    let from_a_corner = |to_sun| drawn(&store.shadow_casters(Mat4::ZERO, 0.0, to_sun), solid);
    [Vec3::ONE, Vec3::NEG_ONE].into_iter().flat_map(from_a_corner).collect()
}

/// How far a ray goes before it meets the front of a quad.
fn first_hit(quads: &[[Vec3; 4]], origin: Vec3, direction: Vec3) -> f32 {
    let hit = |[a, b, c]: [Vec3; 3]| {
        let normal = (b - a).cross(c - a);
        let distance = (a - origin).dot(normal) / direction.dot(normal);
        let is_inside =
            |(from, to): (Vec3, Vec3)| (to - from).cross(origin + direction * distance - from).dot(normal) >= 0.0;
        let is_hit =
            direction.dot(normal) < 0.0 && distance > 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_inside);
        is_hit.then_some(distance)
    };
    quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).filter_map(hit).fold(f32::MAX, f32::min)
}

#[test]
fn only_the_sides_that_face_the_eye_are_drawn_and_nothing_behind_the_eye() {
    let build = build_of_runs(&[("voxel", [8, 8, 8], [4, 4, 4])]);
    let count = |from: [f32; 3], at: [f32; 3]| seen(&build, looking(from, at)).len();
    assert_eq!([[5.0, 5.0, 12.0], [12.0, 5.0, 12.0], [12.0, 9.0, 12.0]].map(|from| count(from, [5.0; 3])), [1, 2, 3]);
    assert_eq!(count([5.0, 5.0, 12.0], [5.0, 5.0, 20.0]), 0);
}

#[test]
fn a_wall_hides_what_is_behind_it_unless_it_has_a_hole_or_the_camera_is_inside_it() {
    let behind = [("voxel", [16, 4, 4], [1; 3]), ("fence", [17, 4, 4], [1; 3]), ("house", [12, 0, 0], [1; 3])];
    let mut build = build_of_runs(&[&behind[..], &[("voxel", [0, 0, 60], [32, 20, 1])]].concat());
    let count_behind = |build: &Build, z: f32| {
        seen(build, looking([8.25, 2.25, z], [8.25, 2.25, 0.0])).iter().filter(|quad| quad[0].z < 10.0).count()
    };
    assert_eq!([35.0, 31.5].map(|z| count_behind(&build, z)), [0, 0]);
    assert!(count_behind(&build, 30.25) > 10);
    build.remove_run(block("voxel", [16, 4, 60]), IVec3::ONE);
    assert!((1..count_behind(&build, 30.25)).contains(&count_behind(&build, 45.0)));
}

#[test]
fn only_sides_that_face_the_sun_under_some_sky_look_for_its_shadows() {
    let mut build = build_of_runs(&[("voxel", [0; 3], [12, 12, 12])]);
    build.remove_run(block("voxel", [1; 3]), IVec3::splat(10));
    let store = store_of(&build, Some(&Light::of(&build)));
    let sunlit_and_all = |from: [f32; 3], at: [f32; 3]| {
        let list = store.visible(&build, &looking(from, at), TO_SUN);
        (drawn(&list, |shading| solid(shading) && !shading.is_sunless).len(), drawn(&list, solid).len())
    };
    assert!(matches!(sunlit_and_all([-9.0, 14.0, 14.0], [3.0; 3]), (sunlit @ 3.., _) if sunlit < 20));
    assert!(matches!(sunlit_and_all([20.0, 3.0, -14.0], [3.0; 3]), (0, 2..)));
    assert!(matches!(sunlit_and_all([3.0; 3], [6.0, 0.0, 0.0]), (0, 3..)), "inside the closed room");
}

#[test]
fn a_house_loses_its_thin_trim_by_degrees_with_distance_and_never_its_walls_or_roof() {
    let build = build_of_runs(&[("house", [8, 0, 8], [1; 3])]);
    let (centre, towards_the_eye) = (Vec3::new(5.0, 1.0, 5.0), Vec3::new(0.6, 0.48, 0.64));
    let at = |distance: f32| seen(&build, looking(centre + towards_the_eye * distance, centre));
    let counts = [30.0, 35.0, 45.0, 60.0, 100.0, 200.0].map(|distance| at(distance).len());
    assert!(
        counts[0] == counts[1] && counts.is_sorted_by(|a, b| a >= b) && 4 * counts[5] < 3 * counts[0],
        "{counts:?}"
    );
    let far = at(5000.0);
    for offset in (-8..=8).flat_map(|x| (-8..=8).map(move |y| Vec3::new(x as f32, y as f32, 0.3) / 9.0)) {
        assert!(first_hit(&far, centre + offset + towards_the_eye * 20.0, -towards_the_eye) < 20.0, "{offset}");
    }
}

#[test]
fn sections_share_the_meshes_of_their_details_until_the_last_of_them_is_removed() {
    let build = build_of_runs(&[("house", [0; 3], [16, 4, 1])]);
    let mut store = store_of(&build, None);
    let list = store.visible(&build, &looking([16.0, 4.0, 28.0], [16.0, 4.0, 0.0]), TO_SUN);
    let repeated = list.draws.iter().filter(|draw| draw.instances.start > 0);
    let (meshes, most): (HashSet<_>, _) = (
        repeated.clone().map(|draw| Rc::as_ptr(&draw.buffer)).collect(),
        repeated.map(|draw| draw.instances.len()).max(),
    );
    assert!(meshes.len() < 40 && most > Some(6), "{} meshes, the commonest {most:?} times", meshes.len());

    let buffers: Vec<_> = list.draws.into_iter().map(|draw| Rc::downgrade(&draw.buffer)).collect();
    sections(&build).into_iter().for_each(|section| store.remove(section));
    assert!(buffers.iter().all(|buffer| buffer.strong_count() == 0));
}

#[test]
fn a_railing_against_the_sky_is_drawn_at_any_distance() {
    let build = build_of_runs(&[("house", [8, 0, 8], [1; 3]), ("voxel", [9, 4, 9], [1; 3])]);
    let on_top = |distance: f32| {
        let quads = seen(&build, looking(Vec3::new(0.6, 0.48, 0.64) * distance, [5.0, 2.0, 5.0]));
        quads.iter().filter(|quad| quad.iter().any(|corner| corner.y > 2.1)).count()
    };
    assert!(on_top(40.0) > 50 && on_top(400.0) == on_top(40.0), "{} and {}", on_top(40.0), on_top(400.0));
}

#[test]
fn each_group_of_glass_is_a_draw_of_its_own_and_goes_from_back_to_front() {
    let panes = [0, 4, 12].map(|z| ("glass", [4, 4, z], [1; 3]));
    let build = build_of_runs(&[&panes[..], &[("cube", [8, 4, 8], [1; 3])]].concat());
    for (eye, expected) in [(30.0, [vec![1.0, 3.0], vec![7.0]]), (-30.0, [vec![2.0, 0.0], vec![6.0]])] {
        let list = store_of(&build, None).visible(&build, &looking([2.5, 2.5, eye], [2.5; 3]), TO_SUN);
        let mut glass: Vec<_> = list.draws.iter().filter(|draw| draw.shading.style == QuadStyle::Translucent).collect();
        glass.sort_by(|a, b| a.middle.z.total_cmp(&b.middle.z));
        let depths = |draw: &Draw<Vertices>| {
            let alone = DrawList { draws: vec![draw.clone()], ..DrawList::default() };
            drawn(&alone, |_| true).iter().map(|quad| quad[0].z).collect::<Vec<_>>()
        };
        assert_eq!(glass.into_iter().map(depths).collect::<Vec<_>>(), expected);
        assert!(list.draws.iter().all(|draw| Shading::all().any(|shading| shading == draw.shading)));
    }
}

#[test]
fn a_shadow_map_gets_the_sunny_sides_of_what_is_in_it_and_no_glass() {
    let build =
        build_of_runs(&[("cube", [4, 4, 4], [1; 3]), ("glass", [8, 4, 4], [1; 3]), ("cube", [60, 4, 60], [1; 3])]);
    let map =
        Mat4::orthographic_rh(-3.0, 3.0, -3.0, 3.0, 0.0, 1.0) * Mat4::look_to_rh(Vec3::splat(2.5), -TO_SUN, Vec3::Y);
    let casters = drawn(&store_of(&build, None).shadow_casters(map, 0.01, TO_SUN), |_| true);
    assert!(
        casters.len() == 3 && casters.iter().all(|&[a, b, c, _]| (b - a).cross(c - a).dot(TO_SUN) > 0.0 && a.x <= 3.0)
    );
}

/// A row of 16 parcels from west to east, each of which has a load of 10 quads.
struct Row {
    queue: MeshQueue,
    budget: Budget,
    /// How many meshes have been made.
    meshed: usize,
}

impl Row {
    fn with_room_for(ample: usize, most: usize) -> Self {
        let [ample, most] = [ample, most].map(|parcels| Load { quads: 10 * parcels - 1, sprites: 0 });
        let mut row = Self { queue: MeshQueue::default(), budget: Budget { ample, most }, meshed: 0 };
        (0..16).for_each(|x| row.queue.request(Self::section(x)));
        row
    }

    fn section(x: i32) -> Section {
        Section::Blocks(ParcelPos(IVec3::X * x))
    }

    /// Meshes what the queue asks for until it asks for nothing, and returns the parcels that are then held.
    fn settle(&mut self, view: View) -> Vec<i32> {
        loop {
            self.queue.review(&view, self.budget);
            let Some((section, detail)) = self.queue.take_most_needed(&view, 1).pop() else { break };
            self.queue.hold(section, detail, Load { quads: 10, sprites: 0 }, &view);
            self.meshed += 1;
        }
        let held: Vec<_> = (0..16).filter(|&x| self.queue.held_of(Self::section(x)).is_some()).collect();
        assert_eq!(self.queue.held().quads, 10 * held.len());
        held
    }
}

/// A view along the row from `x`, in a window that is large enough to show all of it in full.
fn along_the_row(x: f32, east: f32) -> View {
    View { size: UVec2::new(3840, 2160), ..looking([x, 8.0, 8.0], [x + east, 8.0, 8.0]) }
}

#[test]
fn what_is_in_view_is_meshed_before_what_is_far_behind_and_the_nearest_first() {
    let order = Row::with_room_for(99, 99).queue.take_most_needed(&along_the_row(100.0, 1.0), 16);
    let order: Vec<_> = order.into_iter().map(|(section, _)| section.origin().parcel().0.x).collect();
    assert_eq!(order, [6, 5, 7, 4, 8, 3, 9, 2, 10, 11, 12, 13, 14, 15, 1, 0]);
}

#[test]
fn past_the_ample_budget_only_what_the_view_needs_is_kept_and_the_rest_comes_back_on_turning() {
    let mut row = Row::with_room_for(4, 99);
    assert_eq!(row.settle(along_the_row(125.0, 1.0)), Vec::from_iter(4..16));
    assert_eq!(row.settle(along_the_row(125.0, -1.0)), Vec::from_iter(0..12));
    assert_eq!(row.settle(along_the_row(125.0, 1.0)), Vec::from_iter(4..16));
    assert!(!row.queue.is_short());

    let mut row = Row::with_room_for(99, 99);
    assert_eq!([1.0, -1.0].map(|east| row.settle(along_the_row(125.0, east)).len()), [16; 2]);
    assert_eq!(row.meshed, 16, "a small build is kept whole");
}

#[test]
fn past_the_most_the_furthest_are_left_out_and_a_step_to_and_fro_meshes_nothing() {
    let mut row = Row::with_room_for(2, 3);
    assert_eq!((row.settle(along_the_row(8.0, 1.0)), row.queue.is_short()), (vec![0, 1, 2], true));
    assert_eq!(row.settle(along_the_row(126.0, 1.0)), [6, 7, 8]);
    let meshed = row.meshed;
    for x in [125.0, 129.9, 125.0, 129.9] {
        row.settle(along_the_row(x, 1.0));
    }
    row.queue.request(Row::section(0));
    assert_eq!((row.meshed, row.queue.waiting().len()), (meshed, 0), "nor does an edit to one that is left out");
}

#[test]
fn far_parcels_are_coarse_until_the_eye_comes_near_or_zooms_in() {
    let (mut queue, section) = (MeshQueue::default(), Row::section(15));
    queue.request(section);
    let mut remeshed_for = |x: f32, fov: f32| {
        let view = View { fov, ..looking([x, 8.0, 8.0], [300.0, 8.0, 8.0]) };
        queue.review(&view, Budget::default());
        queue.take(section, &view).inspect(|&detail| queue.hold(section, detail, Load::default(), &view))
    };
    let (full, coarse) = (Some(LevelOfDetail::Full), Some(LevelOfDetail::Coarse));
    let steps = [(0.0, 1.1), (45.0, 1.1), (70.0, 1.1), (45.0, 1.1), (0.0, 1.1), (0.0, 0.5)];
    assert_eq!(steps.map(|(x, fov)| remeshed_for(x, fov)), [coarse, None, full, None, coarse, full]);

    let near = looking([230.0, 8.0, 8.0], [300.0, 8.0, 8.0]);
    queue.hold(section, LevelOfDetail::Coarse, Load::default(), &near);
    assert_eq!(queue.take(section, &near), full, "the eye came near while the coarse mesh was being made");
}

#[test]
fn an_eye_that_is_absurdly_far_away_or_a_picture_of_one_row_is_no_trouble() {
    let mut build = Build::new(IVec3::splat(16), Catalog::built_in()).unwrap();
    build.add_run(block("voxel", [0; 3]), IVec3::ONE).unwrap();
    build.add_run(block("voxel", [511; 3]), IVec3::ONE).unwrap();
    assert_eq!(seen(&build, looking([3e6, 4e6, 5e6], [0.0; 3])).len(), 6);
    for size in [UVec2::new(8192, 1), UVec2::new(1, 8192), UVec2::ONE] {
        assert!(seen(&build, View { size, ..looking([0.25, 0.25, 3.0], [0.25; 3]) }).len() == 1, "{size}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_line_of_sight_meets_what_it_would_if_nothing_were_skipped(
        build in prop_oneof![any_build(), any_town()],
        (from, at) in (point_in(8.0..26.0), point_in(13.0..19.0)),
        pixels in prop::collection::vec((200..440_u32, 80..280_u32), 60),
    ) {
        // Towns are on the ground, and the other builds are where eight parcels meet.
        let lowered = Vec3::Y * if build.extent().is_some_and(|cells| cells.min.0.y < 12) { 8.0 } else { 0.0 };
        let (view, store) = (looking(from - lowered, at - 1.5 * lowered), store_of(&build, None));
        let (chosen, all) = (drawn(&store.visible(&build, &view, TO_SUN), solid), everything(&store));
        for pixel in pixels {
            let direction = Coverage::new(&view).line_of_sight(pixel.into());
            let [ours, truth] = [&chosen, &all].map(|quads| first_hit(quads, view.eye.position, direction));
            prop_assert!(ours == truth || truth < 2.0 * View::NEAR, "{ours} is not {truth} at {pixel:?}");
        }
    }
}
