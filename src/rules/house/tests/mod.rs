mod choices;
mod contents;
mod rooms;

use std::collections::HashMap;

use glam::Vec3;
use proptest::prelude::*;

use super::shape::Shape;
use super::site::Site;
use super::*;
use crate::catalog::house::{Foot, Layer, Spot, Top, WALLS};
use crate::edit::{Edit, Editor};
use crate::files::{Document, Packs};
use crate::rules::{joins, pick};
use crate::space::{Bounds, Ray};
use crate::space::{Side, Sides};
use crate::testing::{STYLES, any_town, block, build_of, custom, detailed, roomy, seeded};

fn house([x, y, z]: [i32; 3]) -> Block {
    block("house", [4 * x, 4 * y, 4 * z])
}

fn town(places: impl IntoIterator<Item = [i32; 3]>) -> Build {
    detailed(build_of(places.into_iter().map(house)))
}

fn polygons(build: &Build, wanted: impl Fn(Layer) -> bool) -> Vec<(Block, Vec<Vec3>)> {
    let mut polygons = Vec::new();
    for house in within(build, build.cells()) {
        let centre = cells(house.at).bounds().centre();
        draw(build, house, &mut |layer, corners, _| {
            polygons.extend(
                wanted(layer).then(|| (house, corners.iter().map(|(corner, _)| corner.position + centre).collect())),
            );
        });
    }
    polygons
}

/// Every edge is shared by polygons that run along it in opposite ways, but for those on the
/// ground, and every polygon has open air before it and the inside behind it.
fn assert_closed(build: &Build) {
    let mut shell: Vec<_> =
        polygons(build, |layer| layer == Layer::Shell).into_iter().map(|(_, points)| points).collect();
    let faces = shell.len();
    // The floors that the ground makes needless, as the wings would have them.
    for house in within(build, build.cells()).filter(|house| house.at.0.y == 0) {
        let centre = cells(house.at).bounds().centre().with_y(0.0);
        let ring = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)]
            .map(|(x, z)| centre + IVec3::new(x, 0, z).as_vec3());
        shell.extend(ring.windows(2).map(|pair| vec![centre, pair[0], pair[1]]));
    }

    let mut edges = HashMap::<_, i32>::new();
    for points in &shell {
        let snapped: Vec<_> = points.iter().map(|point| (point * 100.0).round().as_ivec3().to_array()).collect();
        for (&from, &to) in snapped.iter().zip(snapped.iter().cycle().skip(1)) {
            *edges.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
        }
    }
    edges.retain(|_, balance| *balance != 0);
    assert!(edges.is_empty(), "open edges: {edges:?}");

    // How many times the shell winds around a point, by the solid angles of its triangles.
    let winding = |point: Vec3| {
        let triangles =
            shell.iter().flat_map(|points| points[1..].windows(2).map(|pair| [points[0], pair[0], pair[1]]));
        let angles = triangles.map(|corners| {
            let [a, b, c] = corners.map(|corner| (corner - point).normalize());
            2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        });
        (angles.sum::<f32>() / (4.0 * std::f32::consts::PI)).round() as i32
    };
    for points in &shell[..faces] {
        let (middle, normal) = (
            points.iter().sum::<Vec3>() / points.len() as f32,
            (points[1] - points[0]).cross(points[2] - points[0]).normalize(),
        );
        assert_eq!([0.01, -0.01].map(|offset| winding(middle + normal * offset)), [0, 1], "an inner face at {middle}");
    }
}

#[test]
fn all_64_configurations_are_closed_in_the_air_and_on_the_ground() {
    for mask in (0..64).map(Sides::from_bits_retain) {
        for middle in [IVec3::new(8, 3, 7), IVec3::new(8, i32::from(mask.has(Side::Down)), 7)] {
            let build = town(mask.each().map(|side| (middle + side.step()).into()).chain([middle.into()]));
            assert_eq!(joins(&build, house(middle.into())), mask);
            assert_closed(&build);
        }
    }
}

fn shape_of(build: &Build, place: [i32; 3]) -> Shape<'_> {
    Shape::of(build, house(place).at, style(build, house(place)).unwrap())
}

fn wings_of(build: &Build, place: [i32; 3]) -> Vec<(Top, Foot)> {
    shape_of(build, place).wings().map(|wing| (wing.top, wing.foot)).collect()
}

#[test]
fn an_l_shaped_roof_has_a_hip_two_ridges_and_a_valley() {
    let tops: Vec<_> =
        wings_of(&town([[1, 0, 1], [2, 0, 1], [1, 0, 2]]), [1, 0, 1]).into_iter().map(|(top, _)| top).collect();
    let count = |levels| tops.iter().filter(|&&top| top == Top::Roof(levels)).count();
    assert_eq!((count([96, 0, 0]), count([96, 96, 0])), (4, 4));

    let crests = |build: &Build| {
        shape_of(build, [1, 0, 1])
            .wings()
            .fold([0; 3], |all, wing| [0, 1, 2].map(|i| all[i] + u8::from(wing.crests[i])))
    };
    assert_eq!(crests(&town([[1, 0, 1], [2, 0, 1], [1, 0, 2]])), [0, 2, 4]);
    assert_eq!(crests(&town([[0, 0, 1], [1, 0, 1], [2, 0, 1]])), [0, 0, 4], "a straight slope has no hip");
}

#[test]
fn a_block_on_top_turns_the_roof_into_a_terrace_with_railings_around_it() {
    let build = build_of([house([1, 0, 1]), block("voxel", [5, 4, 5])]);
    assert!(wings_of(&build, [1, 0, 1]).iter().all(|(top, _)| *top == Top::Terrace { railed: true }));
}

#[test]
fn an_overhang_has_an_arch_between_two_walls_brackets_from_one_and_posts_under_none() {
    let has = |places: &[[i32; 3]], foot| {
        wings_of(&town(places.iter().copied().chain([[2, 1, 1]])), [2, 1, 1]).iter().any(|wing| wing.1 == foot)
    };
    assert!(has(&[[1, 0, 1], [1, 1, 1], [3, 0, 1], [3, 1, 1]], Foot::Arch { runs_on: false }));
    assert!(has(&[[1, 0, 1], [1, 1, 1]], Foot::Bracket));
    assert!(has(&[], Foot::Post(4)));
}

#[test]
fn a_post_stands_on_a_terrace_and_never_goes_through_a_roof() {
    let has_posts = |build: &Build| wings_of(build, [2, 2, 1]).iter().any(|wing| matches!(wing.1, Foot::Post(_)));
    assert!(!has_posts(&build_of([house([2, 0, 1]), house([2, 2, 1])])));
    assert!(has_posts(&build_of([block("adobe-house", [8, 0, 4]), house([2, 2, 1])])));
}

#[test]
fn each_style_has_a_roof_of_its_own_and_only_a_lone_tower_has_a_spire() {
    let height = |name: &str, places: &[[i32; 3]]| {
        let build = build_of(places.iter().map(|&at| block(name, at)));
        peak(&build, block(name, places[0]))
            .map(|peak| (100.0 * (peak.y - places[0][1] as f32 / 2.0 - 2.0)).round() as i32)
    };
    assert_eq!(STYLES.map(|name| height(name, &[[4, 0, 4]])), [Some(96), Some(112), Some(143), None, None]);
    assert_eq!(height("keep", &[[4, 4, 4], [4, 0, 4]]), Some(240));
    assert_eq!(height("keep", &[[4, 4, 4], [4, 0, 4], [8, 4, 4]]), None);
}

#[test]
fn a_detail_that_can_never_be_chosen_is_warned_of() {
    let warnings = |details: &str| {
        let text = format!(r#"(version: 1, kinds: [(name: "hut", house: (ridge: 0, details: [{details}]))])"#);
        crate::catalog::Pack::parse("mine", &text, &mut |_| Err(String::new())).unwrap().messages
    };
    assert_eq!(warnings(r#"(name: "a", on: Wall, right: "x"), (name: "b", on: Wall, left: "x")"#), [""; 0]);
    let [endless, pitched] = &warnings(r#"(name: "a", on: Wall, right: "x"), (name: "b", on: Eave)"#)[..] else {
        panic!()
    };
    assert_eq!(
        endless,
        r#"kind "hut": the detail "a" can never be chosen, because no row of details ends that follows from its `right`, "x""#
    );
    assert!(pitched.contains("\"b\"") && pitched.contains("`ridge` is 0"), "{pitched}");
}

#[test]
fn houses_off_the_lattice_join_only_where_their_faces_line_up() {
    let [a, b, askew] = [[1, 0, 2], [5, 0, 2], [1, 0, 6]].map(|at| block("house", at));
    let build = build_of([a, b, askew.moved_to(askew.at - IVec3::X)]);
    assert_eq!((joins(&build, a), joins(&build, b)), (Sides::EAST, Sides::WEST));
}

#[test]
fn a_roof_can_be_aimed_at_and_is_in_the_players_way() {
    let build = build_of([house([1, 0, 1])]);
    assert_eq!(
        pick(&build, Ray::new(Vec3::new(3.0, 2.5, 9.0), Vec3::NEG_Z), 30.0).unwrap().block.unwrap().at,
        house([1, 0, 1]).at
    );
    assert!(
        !crate::rules::body::fits(&build, Vec3::new(3.0, 2.0, 3.0))
            && crate::rules::body::fits(&build, Vec3::new(3.0, 3.0, 3.0))
    );
}

/// Checks the pack's rules as they are written, without the solver's tables or its sites.
pub(crate) fn assert_rules_hold(build: &Build) {
    for house in within(build, build.cells()) {
        let details = &style(build, house).unwrap().details;
        let detail = |step: IVec3, side: Side| {
            let other = starting_at(build, house.at + step * SIZE).filter(|other| other.kind == house.kind);
            &details[usize::from(other.map_or(0, |other| other.details.0[side as usize]))]
        };
        // A pinned detail stays whatever its surroundings are, and even beside another that is pinned.
        for out in WALLS.into_iter().filter(|_| house.pinned.is_empty()) {
            let (own, right) = (detail(IVec3::ZERO, out), out.turned_about(Side::Up));
            let name = format!("{:?} on the {out:?} of {}", own.name, house.at);
            assert!(own.leads_to(detail(right.step(), out)) && detail(-right.step(), out).leads_to(own), "{name}");
            assert!(
                own.tolerates(detail(IVec3::Y, out))
                    && own.tolerates(detail(out.step() + right.step(), right.opposite())),
                "{name}"
            );
            assert!(own.tolerates(detail(IVec3::ZERO, right)), "{name}");
            assert!(detail(IVec3::ZERO, Side::Up).tolerates(detail(out.step(), Side::Up)), "the top of {}", house.at);
            let floor = cells(house.at - IVec3::Y)
                .beside(out)
                .cells()
                .filter(|cell| cell.0.y < house.at.0.y && crate::rules::ground::is_firm(build, *cell))
                .count();
            assert!(
                own.on != Some(Spot::Doorstep) || floor >= 2 || Foundation::of(build, house.at).is_some(),
                "{name} has nothing to step onto"
            );
            assert!(own.on != Some(Spot::Upstairs) || floor == 0, "{name}");
        }
        for site in Site::all_of(house.at).filter(|site| !house.pinned.has(site.side)) {
            assert!(
                site.surroundings(build, style(build, house).unwrap())
                    .allow(build, &details[usize::from(site.choice(house))]),
                "{site:?}"
            );
        }
    }
}

fn street(editor: &mut Editor, kind: &str, length: i32) {
    let kind = editor.build().catalog().find(kind).unwrap();
    for (x, y) in (0..length).flat_map(|x| [(x, 0), (x, 1)]) {
        editor.apply(Edit::Place(Block { kind, ..house([x, y, 2]) })).unwrap();
    }
}

fn names(build: &Build) -> Vec<&str> {
    let own =
        |house: Block| house.details.0.map(|detail| &*style(build, house).unwrap().details[usize::from(detail)].name);
    within(build, build.cells()).flat_map(own).collect()
}

#[test]
fn a_street_built_house_by_house_gets_doors_and_balconies_that_run_on() {
    let mut editor = Editor::new(roomy());
    street(&mut editor, "house", 16);
    for wanted in ["door", "balcony-left", "awning-left", "chimney", "dormer"] {
        assert!(names(editor.build()).contains(&wanted), "no {wanted} among {:?}", names(editor.build()));
    }
}

#[test]
fn a_tower_has_high_windows_over_the_roofs_around_it() {
    let build = town([[1, 0, 1], [1, 1, 1], [0, 0, 1], [2, 0, 1], [1, 0, 0], [1, 0, 2]]);
    let tower = starting_at(&build, house([1, 1, 1]).at).unwrap();
    let spot = |wall: Side| style(&build, tower).unwrap().details[usize::from(tower.details.0[wall as usize])].on;
    assert_eq!(WALLS.map(spot), [Some(Spot::OverRoof); 4]);
}

#[test]
fn an_edit_leaves_the_far_side_alone_and_a_reroll_can_be_undone() {
    let mut editor = Editor::new(roomy());
    street(&mut editor, "house", 16);
    let far = |editor: &Editor| editor.build().blocks().filter(|block| block.at.0.x >= 16).collect::<Vec<_>>();
    let (before, all) = (far(&editor), editor.build().blocks().collect::<Vec<_>>());
    for _ in 0..5 {
        let old = editor.build().block_at(house([0, 1, 2]).at);
        editor.apply(Edit::Use(house([0, 1, 2]))).unwrap();
        assert_ne!(editor.build().block_at(house([0, 1, 2]).at), old);
    }
    editor.apply(Edit::Remove(house([1, 1, 2]))).unwrap();
    assert_eq!(far(&editor), before);
    (0..6).for_each(|_| _ = editor.undo());
    assert_eq!(editor.build().blocks().collect::<Vec<_>>(), all);
}

#[test]
fn a_typed_town_gets_its_details_from_the_seed() {
    let load = |seed| {
        let text = format!("(version: 1, seed: {seed}, blocks: [(kind: \"house\", at: (0, 0, 0), repeat: (6, 2, 2))])");
        Document::from_ron(&text, &Packs::default()).unwrap().build
    };
    assert_rules_hold(&load(1));
    assert_eq!(names(&load(1)), names(&load(1)));
    assert_ne!(names(&load(1)), names(&load(2)));
}

#[test]
fn a_new_window_is_pack_data_and_rules_that_cannot_hold_end_in_plain_walls() {
    let detail = |name: &str, ends: &str| {
        format!("(name: {name:?}, on: Wall, weight: 50, {ends} boxes: [(from: (8, 8, 0), to: (20, 20, 2))])")
    };
    let style = |name: &str, details: &[String]| {
        custom(&format!("(name: {name:?}, house: (bare: true, details: [{}]))", details.join(",")))
    };
    let mut editor = Editor::new(roomy());
    editor
        .apply(Edit::UpdateKinds(vec![style(
            "hut",
            &[detail("hatch", ""), detail("endless", "left: \"a\", right: \"a\",")],
        )]))
        .unwrap();
    street(&mut editor, "hut", 4);
    assert!(names(editor.build()).contains(&"hatch") && !names(editor.build()).contains(&"endless"));

    // A run that has no middle or other end, once one house of a pair has gone.
    let pair = [detail("start", "right: \"a\","), detail("end", "left: \"a\",")];
    editor.apply(Edit::UpdateKinds(vec![style("hut", &pair)])).unwrap();
    assert!(names(editor.build()).contains(&"start"));
    for at in [0, 8].map(|x| Cell::new(x, 0, 8)) {
        editor.apply(Edit::Remove(editor.build().block_at(at).unwrap())).unwrap();
        assert_rules_hold(editor.build());
    }
    assert_eq!(editor.build().block_at(Cell::new(4, 0, 8)).unwrap().details.0[2..4], [0, 0]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_shape_in_any_styles_is_closed(
        places in prop::collection::hash_set((6..10, prop_oneof![0..1, 0..3], 6..10), 1..30), terraces in any::<u32>(), styles: u64,
    ) {
        let style = |x: i32, y: i32, z: i32| STYLES[(styles >> (12 * y + 4 * (x - 6) + z - 6) & 7) as usize % STYLES.len()];
        let mut build = detailed(build_of(places.iter().map(|&(x, y, z)| block(style(x, y, z), [4 * x, 4 * y, 4 * z]))));
        for &(x, y, z) in places.iter().filter(|(x, _, z)| terraces >> (4 * (x - 6) + z - 6) & 0x1_0001 == 0) {
            build.add_run(block("flowers", [4 * x + 1, 4 * y + 4, 4 * z + 1]), IVec3::ONE).ok();
        }
        assert_closed(&build);
    }

    #[test]
    fn trim_and_details_reach_only_into_empty_cells(build in any_town()) {
        assert_rules_hold(&build);
        for (house, points) in polygons(&build, |_| true) {
            // What is as thin as paint may lie against anything.
            let bounds = points.iter().fold(Bounds::new(points[0], points[0]), |all, &point| Bounds::new(all.min.min(point), all.max.max(point)));
            let middle = points.iter().sum::<Vec3>() / points.len() as f32;
            for point in points.iter().map(|point| point.lerp(middle, 0.05)).chain([middle]) {
                let is_inside = |block: &Block| block.cells(build.catalog()).bounds().grown(-0.033).overlaps(Bounds::new(point, point));
                let inside = build.outermost_at(Cell::containing(point)).filter(|block| is_inside(block) && !build.is_indoors(*block));
                prop_assert!(inside.is_none(), "{:?} of the house at {} is in {inside:?}", bounds, house.at);
            }
        }
    }
}
