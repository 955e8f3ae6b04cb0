//! Front doors, pins and partitions.

use glam::IVec3;

use super::house;
use crate::build::{Block, Build, Group, Refusal};
use crate::catalog::house::WALLS;
use crate::edit::{Edit, Editor, Pin};
use crate::files::{Document, Packs};
use crate::rules::house::{has_doorway, pinned_as};
use crate::session::{Replica, Session};
use crate::space::{Orientation, Side};
use crate::testing::{STYLES, block, roomy};

fn with_houses(places: &[[i32; 3]]) -> Editor {
    let mut editor = Editor::new(roomy());
    places.iter().for_each(|&place| drop(editor.apply(Edit::Place(house(place))).unwrap()));
    editor
}

fn now(build: &Build, old: Block) -> Block {
    build.house_at(old.at).unwrap()
}

#[test]
fn every_new_house_has_a_door_wherever_it_is_and_however_often_its_details_change() {
    let mut editor = Editor::new(roomy());
    for (index, style) in STYLES.into_iter().cycle().take(49).enumerate() {
        let new = block(style, (IVec3::new(index as i32 % 7, 0, index as i32 / 7) * 8 + IVec3::new(4, 0, 4)).into());
        for edit in [Edit::Place(new), Edit::Use(new), Edit::Use(new)] {
            editor.apply(edit).unwrap();
            assert!(
                WALLS.into_iter().any(|side| has_doorway(editor.build(), now(editor.build(), new), side)),
                "{new:?}"
            );
        }
    }
}

#[test]
fn the_solver_keeps_to_pins_through_new_neighbours_and_rerolls_until_they_are_taken_out() {
    let (mut editor, own) = (with_houses(&[[2, 0, 2]]), house([2, 0, 2]));
    let pins = [(Side::North, Pin::Door), (Side::South, Pin::Blank), (Side::East, Pin::Window)];
    pins.into_iter().for_each(|(side, pin)| drop(editor.apply(Edit::Pin(own, side, Some(pin))).unwrap()));
    let pinned = |editor: &Editor| pins.map(|(side, _)| now(editor.build(), own).details.0[side as usize]);
    let before = pinned(&editor);
    let others = [[1, 0, 2], [3, 0, 2], [2, 1, 2]].map(house);
    for edit in others.map(Edit::Place).into_iter().chain([Edit::Remove(others[1]), Edit::Use(others[0])]) {
        editor.apply(edit).unwrap();
        assert_eq!(pinned(&editor), before);
    }
    assert!(pins.into_iter().all(|(side, pin)| pinned_as(editor.build(), now(editor.build(), own), side) == Some(pin)));

    editor.apply(Edit::Pin(own, Side::East, Some(Pin::Window))).unwrap();
    assert_ne!(pinned(&editor), before, "pinning again gives another window");
    editor.apply(Edit::Pin(own, Side::South, None)).unwrap();
    assert_ne!(pinned(&editor)[1], before[1], "the solver fills the blank wall");
}

#[test]
fn a_change_of_details_alone_is_in_the_footprint_that_colliders_follow() {
    let mut editor = with_houses(&[[2, 0, 2]]);
    let change = editor.apply(Edit::Use(house([2, 0, 2]))).unwrap();
    assert!(change.footprint(editor.build()).boxes.iter().any(|cells| cells.contains(house([2, 0, 2]).at)));
}

#[test]
fn a_pin_or_a_partition_that_makes_no_sense_is_refused() {
    let (mut editor, own) = (with_houses(&[[2, 0, 2], [3, 0, 2]]), house([2, 0, 2]));
    let cube = block("cube", [9, 0, 12]);
    editor.apply(Edit::Place(cube)).unwrap();
    let refusals = [
        (Edit::Pin(own, Side::East, Some(Pin::Window)), Refusal::NotAWall),
        (Edit::Pin(own, Side::Down, Some(Pin::Blank)), Refusal::NotAWall),
        (Edit::Pin(cube, Side::East, None), Refusal::NotAWall),
        (Edit::Pin(own, Side::South, Some(Pin::Door)), Refusal::NoPlaceForADoor),
        (Edit::Partition(own, Side::West, true), Refusal::NoRoomBeyond),
        (Edit::Partition(cube, Side::North, true), Refusal::NoRoomBeyond),
    ];
    refusals.into_iter().for_each(|(edit, refusal)| assert_eq!(editor.apply(edit), Err(refusal)));
}

#[test]
fn a_partition_is_not_put_through_furniture() {
    let (mut editor, west) = (with_houses(&[[2, 0, 2], [3, 0, 2]]), house([2, 0, 2]));
    let cupboard = block("cupboard", [11, 0, 8]);
    editor.apply(Edit::Place(cupboard)).unwrap();
    assert!(editor.apply(Edit::Partition(west, Side::East, true)).unwrap_err().to_string().contains("cupboard"));
    editor.apply(Edit::Remove(cupboard)).unwrap();
    editor.apply(Edit::Partition(west, Side::East, true)).unwrap();
}

#[test]
fn pins_and_partitions_survive_a_file_a_replica_a_turn_and_a_new_style() {
    let (mut editor, own) = (with_houses(&[[2, 0, 2], [3, 0, 2]]), house([2, 0, 2]));
    editor
        .apply(Edit::Batch(vec![Edit::Pin(own, Side::North, Some(Pin::Door)), Edit::Partition(own, Side::East, true)]))
        .unwrap();
    let build = editor.build().clone();
    let text = Document::new(build.clone()).to_ron().unwrap();
    assert!(text.contains("version: 2") && text.contains("pinned: [North], partitions: [East]"), "{text}");
    assert!(Document::from_ron(&text, &Packs::default()).unwrap().build == build);
    assert!(*Replica::from_snapshot(&Session::new(build.clone()).snapshot()).unwrap().build() == build);

    let alone = Group::of(now(&build, own), build.catalog());
    let turned = alone.transformed(Orientation::new(Side::Up, 2), build.catalog()).unwrap().first();
    assert_eq!((pinned_as(&build, turned, Side::South), turned.partitions), (Some(Pin::Door), Side::West.into()));
    editor.apply(Edit::Replace(alone, block("keep", [0; 3]))).unwrap();
    let keep = now(editor.build(), own);
    assert_eq!((pinned_as(editor.build(), keep, Side::North), keep.partitions), (Some(Pin::Door), Side::East.into()));
}
