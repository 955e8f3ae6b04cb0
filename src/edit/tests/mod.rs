mod bulk;

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::mesh::{SectionMesh, sections};
use crate::space::Cell;
use crate::testing::{any_block, any_build, any_town, block, build_of, custom, roomy, seeded};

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
    editor.apply(Edit::UpdateKinds(vec![custom(&format!("(name: \"crate\", size: ({width}, 1, 1))"))]))
}

fn crate_at(editor: &Editor, x: i32) -> Block {
    Block { kind: editor.build().catalog().find("crate").unwrap(), ..block("voxel", [x, 0, 0]) }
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
        bytes.push(editor.history.bytes());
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

/// A choice of edit, which block it is done to, and a new block.
type Step = (u8, Index, Block);

fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((0..8_u8, any::<Index>(), prop_oneof![any_block(), crate::testing::any_house()]), 0..most)
}

fn take(editor: &mut Editor, (choice, which, new): Step) -> Option<Change> {
    let all = blocks(editor);
    let old = if all.is_empty() { new } else { *which.get(&all) };
    match choice {
        0 => editor.undo(),
        1 => editor.redo(),
        2 => editor.apply(Edit::Remove(old)).ok(),
        3 => editor.apply(Edit::Move(old, old.moved_to(new.at))).ok(),
        4 => editor.apply(Edit::Use(old)).ok(),
        _ => editor.apply(Edit::Place(new)).ok(),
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
            let boxes: Vec<_> = editor.build().blocks().map(|block| block.cells(editor.build().catalog())).collect();
            prop_assert_eq!(boxes.len() as u64, editor.build().count());
            for (index, cells) in boxes.iter().enumerate() {
                prop_assert!(boxes[..index].iter().all(|other| other.intersection(*cells).is_none()));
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
