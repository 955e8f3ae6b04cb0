mod bulk;

use proptest::prelude::*;

use super::*;
use crate::build::{Build, Refusal};
use crate::mesh::{SectionMesh, sections};
use crate::rules::house;
use crate::space::Orientation;
use crate::testing::{Dice, any_build, any_edit, any_town, block, build_of, custom, roomy, seeded};

fn blocks(editor: &Editor) -> Vec<Block> {
    editor.build().blocks().collect()
}

#[test]
fn a_move_may_overlap_its_own_old_place_and_is_one_step() {
    let (from, to) = (block("cube", [4, 0, 4]), block("cube", [5, 0, 4]));
    let mut editor = Editor::new(build_of([from]));
    editor.apply(Edit::Move(from, to)).unwrap();
    assert_eq!(blocks(&editor), [to]);
    assert!(editor.apply(Edit::Move(to, to)).unwrap().is_empty());
    editor.undo();
    assert_eq!((blocks(&editor), editor.revision()), (vec![from], Revision::default()));
}

#[test]
fn a_new_edit_after_an_undo_is_a_new_revision_and_ends_redo() {
    let mut editor = Editor::new(roomy());
    editor.apply(Edit::Place(block("cube", [0; 3]))).unwrap();
    let saved = editor.revision();
    editor.undo();
    editor.apply(Edit::Place(block("bar", [0; 3]))).unwrap();
    assert_ne!(editor.revision(), saved);
    assert_eq!(editor.redo(), None);
}

#[test]
fn using_a_door_opens_it_and_using_a_cube_is_refused() {
    let (door, cube) = (block("door", [0; 3]), block("cube", [8, 0, 0]));
    let mut editor = Editor::new(build_of([door, cube]));
    let opened = editor.apply(Edit::Use(door)).unwrap().added().next().unwrap();
    assert_eq!(editor.build().catalog()[door.kind].state_name(opened.state), Some("open"));
    assert!(matches!(editor.apply(Edit::Use(cube)), Err(Refusal::NotUsable(_))));
    assert!(editor.build().holds(cube));
}

fn update(editor: &mut Editor, width: i32) -> Result<Change, Refusal> {
    editor.apply(Edit::UpdateKinds(vec![custom(&format!("(name: \"coffer\", size: ({width}, 1, 1))"))]))
}

fn crate_at(editor: &Editor, x: i32) -> Block {
    Block { kind: editor.build().catalog().find("coffer").unwrap(), ..block("voxel", [x, 0, 0]) }
}

#[test]
fn updating_a_kind_is_checked_and_can_be_undone() {
    let mut editor = Editor::new(build_of([block("voxel", [2, 0, 0])]));
    assert!(update(&mut editor, 1).unwrap().is_empty(), "an unused kind takes no step");
    let small = crate_at(&editor, 0);
    editor.apply(Edit::Place(small)).unwrap();

    assert!(matches!(update(&mut editor, 3), Err(Refusal::Overlap(..))));
    assert_eq!((crate_at(&editor, 0), editor.build().holds(small)), (small, true));

    update(&mut editor, 2).unwrap();
    assert_eq!(editor.build().block_at(Cell::new(1, 0, 0)), Some(crate_at(&editor, 0)));
    assert_eq!(editor.apply(Edit::Place(small.moved_to(Cell::new(9, 0, 0)))), Err(Refusal::NoSuchKind));
    editor.undo();
    assert_eq!((crate_at(&editor, 0), editor.build().holds(small)), (small, true));
}

#[test]
fn undo_never_brings_back_a_block_of_an_outdated_kind() {
    let mut editor = Editor::new(roomy());
    update(&mut editor, 1).unwrap();
    editor.apply(Edit::Place(crate_at(&editor, 0))).unwrap();
    editor.apply(Edit::Remove(crate_at(&editor, 0))).unwrap();
    update(&mut editor, 2).unwrap();
    while editor.undo().is_some() {
        assert!(editor.build().blocks().all(|block| editor.build().catalog().is_current(block.kind)));
    }
}

#[test]
fn knights_steps_fold_into_the_latest_step_and_a_long_stroll_costs_no_more_than_a_short_one() {
    let mut editor = crate::testing::editor_of(false, r#"(kind: "knight", at: (0, 0, 0))"#);
    let start = blocks(&editor);
    editor.apply(Edit::Place(block("cube", [9, 0, 9]))).unwrap();
    let (placed, mut bytes) = (editor.revision(), Vec::new());
    for x in 1..30 {
        editor.apply(Edit::Step(blocks(&editor)[0], Cell::new(x, 0, 0))).unwrap();
        bytes.push(editor.timeline.history_bytes());
    }
    assert!(bytes.iter().all(|&later| later == bytes[0]) && editor.revision() != placed);
    let end = blocks(&editor);
    editor.undo();
    assert_eq!((blocks(&editor), editor.undo()), (start.clone(), None));
    editor.redo();
    assert_eq!(blocks(&editor), end);

    editor.undo();
    editor.apply(Edit::Step(start[0], Cell::new(1, 0, 0))).unwrap();
    editor.undo();
    assert_eq!(blocks(&editor), start, "with nothing to fold into, a stroll is a step of its own");
}

#[test]
fn a_batch_is_one_step_and_is_refused_whole() {
    let mut editor = Editor::new(Build::default());
    let (first, second) = (block("cube", [0; 3]), block("cube", [4, 0, 0]));
    let clash = Edit::Batch(vec![Edit::Place(first), Edit::Grow(Side::East), Edit::Place(first)]);
    assert!(matches!(editor.apply(clash), Err(Refusal::Overlap(..))) && *editor.build() == Build::default());

    let edits = vec![Edit::Place(first), Edit::Move(first, second), Edit::Grow(Side::West)];
    let change = editor.apply(Edit::Batch(edits)).unwrap();
    let shifted = second.moved_to(Cell::new(36, 0, 0));
    assert_eq!((change.added().collect::<Vec<_>>(), change.removed().count()), (vec![shifted], 0));
    assert_eq!((change.shift().map(|shift| shift.x), blocks(&editor)), (Some(32), vec![shifted]));
    editor.undo();
    assert!(editor.undo().is_none() && editor.into_build() == Build::default());
}

#[test]
fn a_refused_edit_leaves_neither_a_kind_nor_a_used_weld_number_behind() {
    let entries = r#"(kind: "voxel", at: (0, 0, 0), repeat: (2, 1, 1), weld: 1)"#;
    let mut editor = crate::testing::editor_of(false, entries);
    update(&mut editor, 1).unwrap();
    editor.apply(Edit::Place(crate_at(&editor, 31))).unwrap();
    let before = editor.build().clone();
    let piece = selection::connected(&before, blocks(&editor)[0]).unwrap().unwrap();
    let kinds = vec![custom(r#"(name: "urn")"#), custom(r#"(name: "coffer", size: (2, 1, 1))"#)];
    for edit in [Edit::PlaceGroup(piece), Edit::UpdateKinds(kinds.clone()), Edit::AddKinds(kinds)] {
        assert!(editor.apply(edit.clone()).is_err() && *editor.build() == before, "{edit:?}");
    }
}

#[test]
fn a_piece_comes_apart_where_a_block_is_replaced_by_one_that_cannot_hold_it_together() {
    let welded_row = || {
        let mut editor = Editor::new(roomy());
        editor.apply(Edit::AddKinds(vec![custom(r#"(name: "link", size: (2, 2, 2))"#)])).unwrap();
        let link = Block { kind: editor.build().catalog().find("link").unwrap(), ..block("cube", [2, 0, 0]) };
        for block in [block("cube", [0, 0, 0]), link, block("cube", [4, 0, 0])] {
            editor.apply(Edit::Place(block)).unwrap();
        }
        for second in [1, 2] {
            editor.apply(Edit::Weld(blocks(&editor)[0], blocks(&editor)[second])).unwrap();
        }
        editor
    };
    let middle = Group::of(blocks(&welded_row())[1], welded_row().build().catalog());
    for (edit, welds) in [
        (Edit::Replace(middle.clone(), block("cube", [0; 3])), [true, true, true]),
        (Edit::Replace(middle, block("cushion", [0; 3])), [false, false, false]),
        (Edit::UpdateKinds(vec![custom(r#"(name: "link", size: (1, 2, 2))"#)]), [true, true, false]),
    ] {
        let mut editor = welded_row();
        editor.apply(edit.clone()).unwrap();
        assert_eq!(blocks(&editor).iter().map(|block| block.weld.is_some()).collect::<Vec<_>>(), welds, "{edit:?}");
    }
}

#[test]
fn a_house_whose_details_its_kind_does_not_have_is_refused_by_every_edit() {
    let mut editor = Editor::new(roomy());
    editor.apply(Edit::AddKinds(vec![custom(r#"(name: "hut", house: (bare: true))"#)])).unwrap();
    let house = editor.apply(Edit::Place(block("house", [0; 3]))).map(|_| blocks(&editor)[0]).unwrap();
    let catalog = editor.build().catalog().clone();
    let hut = Block { kind: catalog.find("hut").unwrap(), ..house.moved_to(Cell::new(8, 0, 8)) };
    let mirrored = Group::of(hut, &catalog).transformed(Orientation::mirror(Side::East), &catalog).unwrap();
    let edits = [
        Edit::Place(hut),
        Edit::Move(house, hut),
        Edit::PlaceGroup(mirrored),
        Edit::Lay(Layout::new(Shape::Line, hut, hut.at)),
        Edit::Replace(Group::of(house, &catalog), hut),
        Edit::Mirrored(Mirror::east_west(64), Box::new(Edit::Place(hut))),
    ];
    for edit in edits {
        assert_eq!(editor.apply(edit.clone()), Err(Refusal::NoSuchKind), "{edit:?}");
    }
}

/// Each number seeds one random edit, undo or redo.
fn steps(most: usize) -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(any::<u64>(), 0..most)
}

fn take(editor: &mut Editor, seed: u64) -> Option<Change> {
    let mut dice = Dice(seed);
    match dice.below(8) {
        0 => editor.undo(),
        1 => editor.redo(),
        _ => editor.apply(any_edit(&mut dice, editor.build())).ok(),
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_edits_leave_no_overlap_and_undoing_them_restores_the_start(build in any_build(), steps in steps(60)) {
        let mut editor = Editor::new(build);
        let start = blocks(&editor);
        for step in steps {
            let before = blocks(&editor);
            if take(&mut editor, step).is_none() {
                prop_assert_eq!(blocks(&editor), before, "a refusal changes nothing");
            }
            let (all, catalog) = (blocks(&editor), editor.build().catalog());
            prop_assert_eq!(all.len() as u64, editor.build().count());
            let is_a_house = |block: &Block| catalog[block.kind].house().is_some();
            for (index, block) in all.iter().enumerate() {
                let mut alike = all[..index].iter().filter(|other| is_a_house(other) == is_a_house(block));
                prop_assert!(alike.all(|other| other.cells(catalog).intersection(block.cells(catalog)).is_none()));
            }
        }
        let end = blocks(&editor);
        let undone = std::iter::from_fn(|| editor.undo()).count();
        prop_assert_eq!(blocks(&editor), start);
        (0..undone).for_each(|_| drop(editor.redo()));
        prop_assert_eq!(blocks(&editor), end);
    }

    #[test]
    fn only_dirty_sections_look_different(build in prop_oneof![any_build(), any_town()], steps in steps(8)) {
        let mut editor = Editor::new(build);
        for step in steps {
            let before = editor.build().clone();
            let dirty: Vec<_> = take(&mut editor, step).unwrap_or_default().dirty_sections(editor.build()).collect();
            for section in sections(&before).into_iter().chain(sections(editor.build())).filter(|section| !dirty.contains(section)) {
                prop_assert!(SectionMesh::of(&before, section) == SectionMesh::of(editor.build(), section), "{section:?} changed");
            }
        }
    }

    #[test]
    fn every_rule_of_a_houses_details_holds_after_any_edits(build in any_town(), steps in steps(30)) {
        let mut editor = Editor::new(build);
        let start = blocks(&editor);
        for step in steps {
            take(&mut editor, step);
            house::assert_rules_hold(editor.build());
        }
        while editor.undo().is_some() {}
        prop_assert_eq!(blocks(&editor), start);
    }
}
