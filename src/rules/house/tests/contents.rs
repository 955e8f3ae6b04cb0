//! Blocks inside houses.

use glam::{IVec3, Vec3};

use super::house;
use crate::build::{Block, Build, Group};
use crate::edit::{Edit, Editor, Layout, Shape, selection};
use crate::files::{Document, Packs};
use crate::light::Light;
use crate::rules::carry::{Search, turned_to_the_wall};
use crate::rules::{knight, pick};
use crate::space::{Cell, Orientation, Ray, Side};
use crate::testing::{assert_valid, block, editor_of, placed};

/// Two houses from cell (4, 0, 4) eastwards, with a door in the south of the first and windows in the north.
const PAIR: &str = r##"
    (kind: "house", at: (4, 0, 4), colour: "#ffffff", details: ["", "blank", "window", "door", "tiles"]),
    (kind: "house", at: (8, 0, 4), colour: "#ffffff", details: ["blank", "", "window", "blank", "tiles"]),"##;

fn pair_with(gravity: bool, entries: &str) -> Editor {
    editor_of(gravity, &format!("{PAIR}{entries}"))
}

fn furniture(build: &Build) -> Vec<String> {
    placed(build).into_iter().filter(|words| !words.contains("house")).collect()
}

#[test]
fn a_block_fits_in_a_room_or_across_two_but_not_through_a_wall_a_floor_or_a_partition() {
    let mut editor = pair_with(false, r##"(kind: "house", at: (4, 4, 4), colour: "#ffffff")"##);
    let mut fits = |edit: Edit| editor.apply(edit).is_ok() && editor.undo().is_some();
    for (at, expected) in
        [([4, 0, 4], true), ([7, 0, 5], true), ([3, 0, 5], false), ([5, 3, 5], false), ([9, 3, 5], false)]
    {
        assert_eq!(fits(Edit::Place(block("cube", at))), expected, "{at:?}");
    }
    assert!(!fits(Edit::Place(block("house", [6, 0, 4]))) && !fits(Edit::Place(block("earth", [5, 0, 5]))));
    assert!(!fits(Edit::Batch(vec![
        Edit::Partition(house([1, 0, 1]), Side::East, true),
        Edit::Place(block("cube", [7, 0, 5]))
    ])));
    assert!(!fits(Edit::Batch(vec![Edit::Place(block("cube", [19, 0, 5])), Edit::Place(house([5, 0, 1]))])));
    assert!(fits(Edit::Batch(vec![Edit::Place(block("cube", [20, 0, 5])), Edit::Place(house([5, 0, 1]))])));
}

#[test]
fn things_stand_on_floors_and_hang_on_walls_and_fall_when_their_house_goes() {
    let mut editor = pair_with(true, r##"(kind: "house", at: (4, 4, 4), colour: "#ffffff")"##);
    for (name, at) in [("stool", [5, 6, 5]), ("portrait", [4, 6, 6]), ("rug", [6, 7, 6]), ("lantern", [6, 7, 5])] {
        editor.apply(Edit::Place(block(name, at))).unwrap();
    }
    let furnished = ["stool 5 4 5", "portrait 4 6 6 fixed", "lantern 6 7 5 fixed", "rug 6 4 6"];
    assert_eq!(furniture(editor.build()), furnished);
    assert_valid(editor.build());

    editor.apply(Edit::Remove(house([1, 1, 1]))).unwrap();
    assert_eq!(furniture(editor.build()), ["stool 5 4 5", "lantern 6 4 5", "portrait 4 4 6", "rug 6 4 6"]);
    editor.undo().unwrap();
    editor.apply(Edit::Remove(house([1, 0, 1]))).unwrap();
    assert_eq!(furniture(editor.build())[0], "stool 5 0 5", "a house that falls takes its contents down with it");
    assert_valid(editor.build());
}

#[test]
fn a_picture_falls_when_a_new_house_takes_its_wall_away() {
    let mut editor = pair_with(true, r##"(kind: "portrait", at: (11, 2, 5), fixed: true)"##);
    editor.apply(Edit::Place(house([3, 0, 1]))).unwrap();
    assert_eq!(furniture(editor.build()), ["portrait 11 0 5"]);
}

#[test]
fn moving_turning_copying_and_restyling_a_house_keep_its_contents() {
    let mut editor = editor_of(
        true,
        r##"(kind: "house", at: (4, 0, 4), colour: "#ffffff"), (kind: "chair", at: (4, 0, 4)), (kind: "rug", at: (6, 0, 5))"##,
    );
    let turned = Block { orientation: Orientation::new(Side::Up, 2), ..house([3, 0, 3]) };
    editor.apply(Edit::Move(house([1, 0, 1]), turned)).unwrap();
    assert_eq!(furniture(editor.build()), ["chair 15 0 15", "rug 13 0 14"]);

    let whole = selection::connected(editor.build(), turned).unwrap().unwrap();
    editor.apply(Edit::PlaceGroup(whole.moved_to(Cell::new(20, 0, 12)))).unwrap();
    editor.apply(Edit::Replace(whole, block("keep", [0; 3]))).unwrap();
    assert_eq!(
        placed(editor.build()),
        ["keep 12 0 12", "house 20 0 12", "chair 15 0 15", "chair 23 0 15", "rug 13 0 14", "rug 21 0 14"]
    );
    assert_valid(editor.build());
}

#[test]
fn a_line_that_is_laid_out_of_doors_leaves_rooms_empty() {
    let mut editor = pair_with(false, "");
    editor.apply(Edit::Lay(Layout::new(Shape::Line, block("voxel", [2, 0, 5]), Cell::new(13, 0, 5)))).unwrap();
    assert_eq!(furniture(editor.build()), ["voxel 2 0 5", "voxel 3 0 5", "voxel 12 0 5", "voxel 13 0 5"]);
}

#[test]
fn the_aim_stops_at_a_far_door_goes_through_a_near_one_and_hangs_a_picture_on_the_wall_inside() {
    let build = pair_with(false, "").into_build();
    let northwards = |z: f32| Ray::new(Vec3::new(3.0, 0.5, z), Vec3::NEG_Z);
    let reached = |z: f32| z - pick(&build, northwards(z), 30.0).unwrap().distance;
    assert!((reached(9.0) - 4.0).abs() < 0.01 && (reached(5.0) - 2.03).abs() < 0.01);

    let (picture, westwards) =
        (Group::of(block("picture", [0; 3]), build.catalog()), Ray::new(Vec3::new(4.5, 1.0, 3.0), Vec3::NEG_X));
    let turned = turned_to_the_wall(&build, &picture, westwards, 30.0).unwrap();
    assert_eq!(turned.first().orientation.side(Side::South), Side::East);
    assert_eq!(Search::for_group(&build, &turned).ray_mode(westwards), Ok(Cell::new(4, 1, 5)));
}

#[test]
fn a_cutaway_lets_the_aim_down_onto_the_chosen_floor() {
    let build =
        pair_with(false, r##"(kind: "house", at: (8, 4, 4), colour: "#ffffff"), (kind: "cube", at: (9, 4, 5))"##)
            .into_build();
    let landing =
        |build: &Build| 9.0 - pick(build, Ray::new(Vec3::new(5.0, 9.0, 3.0), Vec3::NEG_Y), 30.0).unwrap().distance;
    assert_eq!([None, Some(0), Some(4)].map(|floor| build.floor_above(floor)), [Some(0), Some(4), None]);
    assert_eq!(
        [&build, &build.cut_at(4), &build.cut_at(0)].map(|build| (100.0 * landing(build)).round()),
        [496.0, 300.0, 2.0]
    );
}

#[test]
fn daylight_comes_in_at_windows_and_a_lamp_lights_its_room_and_shines_out_but_not_through_a_partition() {
    let mut editor = pair_with(false, "");
    let mut light = Light::of(editor.build());
    let at = |light: &Light, x, z| light.at(Cell::new(x, 2, z)).unwrap();
    let (by_the_window, far_corner, outside) = (at(&light, 9, 4), at(&light, 11, 7), at(&light, 9, 2));
    assert!(by_the_window.sky > far_corner.sky && far_corner.sky > 0.2 && by_the_window.sky < 1.0);

    let next_door = at(&light, 7, 5);
    editor.apply(Edit::Place(block("lantern", [9, 0, 5]))).unwrap();
    let changed = light.update(editor.build());
    assert!(at(&light, 7, 5).lamps.x > next_door.lamps.x + 0.1 && at(&light, 9, 2).lamps.x > outside.lamps.x + 0.1);
    assert!(changed.iter().any(|cells| cells.contains(Cell::new(4, 2, 7))));
    editor.apply(Edit::Partition(house([1, 0, 1]), Side::East, true)).unwrap();
    light.update(editor.build());
    assert_eq!(at(&light, 7, 5).lamps, next_door.lamps);
}

#[test]
fn a_knight_opens_a_gate_goes_in_at_the_front_door_and_climbs_the_stairs() {
    let fence = r##"(kind: "fence", at: (0, 0, 12), repeat: (5, 1, 1)), (kind: "gate", at: (5, 0, 12)), (kind: "fence", at: (7, 0, 12), repeat: (25, 1, 1)),"##;
    let mut editor = pair_with(
        true,
        &format!(r##"{fence} (kind: "house", at: (8, 4, 4), colour: "#ffffff"), (kind: "knight", at: (9, 0, 16))"##),
    );
    let legs = |build: &Build| build.blocks().find(|block| build.catalog()[block.kind].climbs().is_some()).unwrap();
    let goal = Cell::new(9, 4, 5);
    let way = knight::route(editor.build(), legs(editor.build()), goal).unwrap();
    assert!(
        way.windows(2).any(|pair| pair[0].0.z == 8 && pair[1].0.z == 7 && (5..7).contains(&pair[1].0.x)),
        "{way:?}"
    );
    for cell in way {
        editor.apply(Edit::Step(legs(editor.build()), cell)).unwrap();
    }
    let gate = editor.build().block_at(Cell::new(5, 0, 12)).unwrap();
    assert_eq!(
        (legs(editor.build()).at, editor.build().catalog()[gate.kind].state_name(gate.state)),
        (goal, Some("open"))
    );
    assert_valid(editor.build());
    let through_the_wall = editor.apply(Edit::Step(legs(editor.build()), goal - IVec3::X * 2));
    assert!(through_the_wall.unwrap_err().to_string().contains("cannot step"));
}

#[test]
fn a_furnished_house_is_written_as_version_2_and_an_empty_one_as_version_1() {
    let version = |entries| {
        Document::new(pair_with(false, entries).into_build())
            .to_ron()
            .unwrap()
            .lines()
            .nth(1)
            .unwrap()
            .trim()
            .to_owned()
    };
    assert_eq!([version(""), version(r##"(kind: "voxel", at: (5, 0, 5))"##)], ["version: 1,", "version: 2,"]);
    let overlapping = format!(r##"(version: 2, blocks: [{PAIR} (kind: "keep", at: (6, 0, 6))])"##);
    assert!(
        Document::from_ron(&overlapping, &Packs::default()).unwrap_err().to_string().contains("the house at (4, 0, 4)")
    );
}
