mod figures;
mod properties;

use super::*;
use crate::edit::{Edit, Editor};
use crate::testing::{block, editor_of, placed, settled};

fn remove(editor: &mut Editor, at: [i32; 3]) {
    editor.apply(Edit::Remove(at_cell(editor, at))).unwrap();
}

fn place(editor: &mut Editor, kind: &str, at: [i32; 3]) {
    editor.apply(Edit::Place(block(kind, at))).unwrap();
}

fn at_cell(editor: &Editor, at: [i32; 3]) -> Block {
    editor.build().block_at(Cell(at.into())).unwrap()
}

/// The base, the height and the room of each stack.
fn column(editor: &Editor, x: i32, z: i32) -> Vec<[i32; 3]> {
    stacks(editor.build(), x, z).iter().map(|stack| [stack.base, stack.height, stack.room]).collect()
}

/// Towers four high at x = 0 and x = 4, with a bridge between their tops.
const BRIDGE: &str = r#"(kind: "voxel", at: (0, 0, 0), repeat: (1, 4, 1)), (kind: "voxel", at: (4, 0, 0), repeat: (1, 4, 1)),
    (kind: "voxel", at: (1, 3, 0), repeat: (3, 1, 1), fixed: true)"#;

#[test]
fn with_gravity_off_blocks_stay_where_they_are_put() {
    let mut editor = editor_of(false, r#"(kind: "voxel", at: (0, 0, 0), repeat: (1, 2, 1))"#);
    place(&mut editor, "cube", [4, 9, 4]);
    remove(&mut editor, [0, 0, 0]);
    assert_eq!(placed(editor.build()), ["voxel 0 1 0", "cube 4 9 4"]);
    assert_eq!(column(&editor, 4, 4), [[0, 0, 9], [9, 2, 21]]);
}

#[test]
fn a_loose_block_drops_onto_the_stack_below_and_its_change_says_only_where_it_ended() {
    let mut editor = editor_of(true, r#"(kind: "cube", at: (4, 0, 4))"#);
    let change = editor.apply(Edit::Place(block("voxel", [5, 9, 5]))).unwrap();
    assert_eq!((change.added().collect::<Vec<_>>(), change.removed().count()), (vec![block("voxel", [5, 2, 5])], 0));
    assert_eq!((column(&editor, 5, 5), column(&editor, 32, 0)), (vec![[0, 3, 29]], vec![]));
    assert!(editor.apply(Edit::Place(block("voxel", [5, 1, 5]))).is_err(), "nothing goes in the middle");
}

#[test]
fn taking_one_from_the_middle_brings_those_above_down_in_order() {
    let tower = r#"(kind: "voxel", at: (0, 0, 0)), (kind: "cube", at: (0, 1, 0)), (kind: "log", at: (0, 3, 0)), (kind: "bar", at: (0, 5, 0))"#;
    let mut editor = editor_of(true, tower);
    remove(&mut editor, [0, 1, 0]);
    assert_eq!(placed(editor.build()), ["voxel 0 0 0", "log 0 1 0", "bar 0 3 0"]);
}

#[test]
fn a_block_put_against_a_side_or_an_underside_is_anchored_and_splits_its_stack() {
    let mut editor = editor_of(true, r#"(kind: "voxel", at: (0, 0, 0), repeat: (1, 6, 1))"#);
    for at in [[1, 5, 0], [2, 5, 0], [2, 4, 0]] {
        assert_eq!(
            settling(editor.build(), &Group::of(block("voxel", at), editor.build().catalog())),
            Settling::Anchor
        );
        place(&mut editor, "voxel", at);
        assert!(at_cell(&editor, at).fixed);
    }
    place(&mut editor, "voxel", [1, 9, 0]);
    assert!(!at_cell(&editor, [1, 6, 0]).fixed, "it lies on the bridge");
    assert_eq!(column(&editor, 1, 0), [[0, 0, 5], [5, 2, 25]]);
}

#[test]
fn a_bridge_outlives_one_tower_and_merges_with_the_stacks_below_when_the_other_goes() {
    let mut editor =
        editor_of(true, &format!(r#"{BRIDGE}, (kind: "log", at: (2, 4, 0)), (kind: "voxel", at: (2, 0, 0))"#));
    remove(&mut editor, [0, 0, 0]);
    assert_eq!(column(&editor, 2, 0), [[0, 1, 2], [3, 3, 26]]);
    let before = placed(editor.build());
    remove(&mut editor, [4, 3, 0]);
    assert_eq!(column(&editor, 2, 0), [[0, 4, 28]]);
    assert!(editor.build().blocks().all(|block| !block.fixed));
    assert_eq!(column(&editor, 1, 0), [[0, 1, 31]], "it fell past the tower without sticking to it");
    editor.undo();
    assert_eq!(placed(editor.build()), before);
}

#[test]
fn a_ring_cannot_hold_itself_up() {
    let ring = r#"(kind: "voxel", at: (1, 5, 0), repeat: (3, 1, 1), fixed: true), (kind: "voxel", at: (1, 5, 2), repeat: (3, 1, 1), fixed: true),
        (kind: "voxel", at: (1, 5, 1), fixed: true), (kind: "voxel", at: (3, 5, 1), fixed: true)"#;
    let mut editor = editor_of(true, &format!(r#"{ring}, (kind: "voxel", at: (0, 0, 0), repeat: (1, 6, 1))"#));
    assert_eq!(editor.build().blocks().filter(|block| block.fixed).count(), 8);
    remove(&mut editor, [0, 5, 0]);
    assert_eq!(editor.build().blocks().filter(|block| block.at.0.y == 0).count(), 9);
}

#[test]
fn turning_gravity_on_anchors_what_hangs_together_with_the_ground_in_one_step() {
    let entries = r#"(kind: "voxel", at: (0, 0, 0), repeat: (1, 4, 1)), (kind: "voxel", at: (1, 2, 0), repeat: (1, 2, 1)),
        (kind: "voxel", at: (8, 5, 0), fixed: true)"#;
    let mut editor = editor_of(false, entries);
    let before = placed(editor.build());
    editor.apply(Edit::Gravity(true)).unwrap();
    assert_eq!(
        placed(editor.build())[..5],
        ["voxel 0 0 0", "voxel 8 0 0", "voxel 0 1 0", "voxel 0 2 0", "voxel 1 2 0 fixed"]
    );
    assert_eq!(placed(editor.build())[6], "voxel 1 3 0", "it lies on the anchored one");
    editor.undo();
    assert_eq!((placed(editor.build()), editor.build().gravity()), (before, false));
}

#[test]
fn a_file_is_settled_by_its_own_flags_and_says_so_only_if_anything_moved() {
    assert_eq!(settled(BRIDGE).warnings(), [""; 0]);
    let document = settled(&format!(r#"{BRIDGE}, (kind: "voxel", at: (5, 3, 0)), (kind: "windmill", at: (9, 9, 9))"#));
    assert!(placed(&document.build).contains(&"voxel 5 0 0".to_owned()), "it was not flagged, so it does not stick");
    assert!(placed(&document.build).contains(&"windmill 9 9 9".to_owned()), "a placeholder does not fall");
    assert_eq!(document.warnings()[1], "gravity is on, and moved 1 block to rest");
}

#[test]
fn a_plank_stops_when_any_part_rests_and_its_other_parts_are_fixed_in_place() {
    let mut editor = editor_of(true, r#"(kind: "log", at: (4, 0, 0))"#);
    let plank = block("plank", [0, 9, 0]);
    assert_eq!(settling(editor.build(), &Group::of(plank, editor.build().catalog())), Settling::Drop(7));
    editor.apply(Edit::Place(plank)).unwrap();
    assert_eq!(placed(editor.build()), ["log 4 0 0", "plank 0 2 0"]);
    assert_eq!((column(&editor, 4, 0), column(&editor, 2, 0)), (vec![[0, 3, 29]], vec![[0, 0, 2], [2, 1, 29]]));
}

#[test]
fn a_welded_piece_falls_turns_and_goes_as_one_and_can_be_taken_apart() {
    let mut editor = editor_of(
        true,
        r#"(kind: "log", at: (0, 0, 0), repeat: (1, 3, 1)), (kind: "voxel", at: (1, 5, 0), fixed: true)"#,
    );
    let far = editor.apply(Edit::Weld(at_cell(&editor, [0, 0, 0]), at_cell(&editor, [1, 5, 0])));
    assert!(matches!(far, Err(Refusal::NotTouching(..))));
    editor.apply(Edit::Weld(at_cell(&editor, [0, 4, 0]), at_cell(&editor, [1, 5, 0]))).unwrap();
    remove(&mut editor, [0, 0, 0]);
    assert_eq!(placed(editor.build()), ["log 0 0 0", "log 0 2 0", "voxel 1 3 0"]);

    let log = at_cell(&editor, [0, 2, 0]);
    editor
        .apply(Edit::Move(
            log,
            Block { orientation: log.orientation.turned(Side::Up), ..log.moved_to(Cell::new(9, 5, 9)) },
        ))
        .unwrap();
    assert_eq!(placed(editor.build()), ["log 0 0 0", "log 9 0 9", "voxel 9 1 8"]);
    editor.apply(Edit::Unweld(at_cell(&editor, [9, 0, 9]))).unwrap();
    assert_eq!(placed(editor.build()), ["log 0 0 0", "voxel 9 0 8", "log 9 0 9"]);
    editor.undo();
    remove(&mut editor, [9, 1, 8]);
    assert_eq!(placed(editor.build()), ["log 0 0 0"]);
}

#[test]
fn no_edit_leaves_a_weld_on_a_block_that_is_alone() {
    let editor =
        || editor_of(false, r#"(kind: "voxel", at: (0, 0, 0), weld: 1), (kind: "oak", at: (1, 0, 0), weld: 1)"#);
    let (start, welded) = (editor(), at_cell(&editor(), [0, 0, 0]));
    let only = |block| Group::of(block, start.build().catalog());
    // This is how a guest names the block if it has been welded since they chose it.
    let outdated = Block { weld: None, ..welded };
    for (edit, welds_left) in [
        (Edit::RemoveGroup(only(outdated)), 0),
        (Edit::MoveGroup(only(welded), only(welded.moved_to(Cell::new(9, 0, 9)))), 0),
        (Edit::PlaceGroup(only(welded.moved_to(Cell::new(9, 0, 9)))), 2),
        (Edit::Place(block("voxel", [1, 0, 0])), 0),
    ] {
        let mut editor = editor();
        editor.apply(edit.clone()).unwrap();
        assert_eq!(editor.build().blocks().filter(|block| block.weld.is_some()).count(), welds_left, "{edit:?}");
        editor.undo();
        assert!(editor.build().blocks().eq(start.build().blocks()));
    }
}

#[test]
fn pieces_that_are_hooked_into_each_other_fall_together() {
    let hook = |x, y, spine, weld| {
        format!(
            r#"(kind: "voxel", at: ({spine}, {y}, 0), repeat: (1, 3, 1), weld: {weld}), (kind: "voxel", at: ({x}, {y}, 0), weld: {weld}),
            (kind: "voxel", at: ({x}, {}, 0), weld: {weld})"#,
            y + 2
        )
    };
    let build = settled(&format!("{}, {}", hook(1, 10, 0, 1), hook(1, 11, 2, 2))).build;
    assert_eq!(stacks(&build, 1, 0)[0].height, 4);
}

#[test]
fn a_flat_thing_takes_no_cell_and_is_there_again_when_the_block_on_it_goes() {
    for gravity in [false, true] {
        let mut editor = editor_of(gravity, r#"(kind: "voxel", at: (3, 0, 3))"#);
        place(&mut editor, "amulet", [3, 7, 3]);
        place(&mut editor, "log", [3, 1, 3]);
        assert_eq!(placed(editor.build()), ["voxel 3 0 3", "log 3 1 3", "amulet 3 1 3"]);
        let kinds: Vec<_> = stacks(editor.build(), 3, 3)[0].blocks.iter().map(|block| block.kind).collect();
        assert_eq!(
            (kinds, column(&editor, 3, 3)),
            (["voxel", "amulet", "log"].map(crate::testing::kind).into(), vec![[0, 3, 29]])
        );
        assert!(
            matches!(editor.apply(Edit::Place(block("coin", [3, 1, 3]))), Err(Refusal::Overlap(..))),
            "one to a cell"
        );
        remove(&mut editor, [3, 1, 3]);
        remove(&mut editor, [3, 0, 3]);
        assert_eq!(placed(editor.build()), ["amulet 3 0 3"]);
    }
}

#[test]
fn a_flat_thing_that_lands_on_another_slides_aside_or_else_nothing_happens() {
    let stack = r#"(kind: "voxel", at: (3, 0, 3)), (kind: "amulet", at: (3, 1, 3))"#;
    let mut editor = editor_of(true, &format!(r#"{stack}, (kind: "coin", at: (3, 0, 3))"#));
    remove(&mut editor, [3, 0, 3]);
    assert_eq!(placed(editor.build()), ["coin 3 0 3", "amulet 4 0 3"]);

    let mut editor = editor_of(true, &format!(r#"{stack}, (kind: "rug", at: (0, 0, 0), repeat: (32, 1, 32))"#));
    assert!(matches!(editor.apply(Edit::Remove(at_cell(&editor, [3, 0, 3]))), Err(Refusal::NowhereToFall(_))));
    assert_eq!(editor.build().count(), 1026);
}

#[test]
fn a_cushion_loses_height_under_enough_weight_and_recovers_when_there_is_room() {
    let mut editor = editor_of(true, r#"(kind: "cushion", at: (0, 0, 0)), (kind: "cube", at: (0, 2, 0))"#);
    assert_eq!(column(&editor, 0, 0), [[0, 4, 28]]);
    place(&mut editor, "stone", [0, 4, 0]);
    assert_eq!(placed(editor.build()), ["cushion 0 0 0", "cube 0 1 0", "stone 0 3 0"]);
    remove(&mut editor, [0, 3, 0]);
    assert_eq!(placed(editor.build()), ["cushion 0 0 0", "cube 0 2 0"], "it lifts what is light");

    let roof = r#"(kind: "log", at: (2, 0, 0), repeat: (1, 2, 1)), (kind: "bar", at: (0, 3, 0), fixed: true)"#;
    let mut editor = editor_of(
        true,
        &format!(r#"(kind: "cushion", at: (0, 0, 0), squashed: 1), (kind: "cube", at: (0, 1, 0)), {roof}"#),
    );
    assert_eq!(at_cell(&editor, [0, 0, 0]).squashed, 1, "there is no room");
    remove(&mut editor, [0, 3, 0]);
    assert_eq!(at_cell(&editor, [0, 0, 0]).squashed, 0);
}

#[test]
fn a_cushion_feels_what_reaches_it_through_a_wide_block() {
    let mut editor = editor_of(
        true,
        r#"(kind: "cushion", at: (0, 0, 0)), (kind: "plank", at: (0, 2, 0)), (kind: "voxel", at: (4, 3, 0))"#,
    );
    place(&mut editor, "stone", [4, 4, 0]);
    assert_eq!(at_cell(&editor, [0, 0, 0]).squashed, 1);
    remove(&mut editor, [4, 3, 0]);
    assert_eq!(at_cell(&editor, [0, 0, 0]).squashed, 0);
}

#[test]
fn a_load_across_two_cushions_presses_both_down() {
    let mut editor = editor_of(true, r#"(kind: "cushion", at: (0, 0, 0), repeat: (2, 1, 1))"#);
    place(&mut editor, "stone", [1, 9, 0]);
    assert_eq!(placed(editor.build())[2], "stone 1 1 0");
}

#[test]
fn the_hammer_cracks_and_breaks_wood_but_cannot_harm_stone() {
    let mut editor = editor_of(true, r#"(kind: "boards", at: (0, 0, 0)), (kind: "stone", at: (0, 2, 0))"#);
    assert!(matches!(editor.apply(Edit::Strike(at_cell(&editor, [0, 2, 0]))), Err(Refusal::TooTough(_))));
    for cracks in 0..3 {
        assert_eq!(at_cell(&editor, [0, 0, 0]).cracks, cracks);
        editor.apply(Edit::Strike(at_cell(&editor, [0, 0, 0]))).unwrap();
    }
    assert_eq!(placed(editor.build()), ["stone 0 0 0"]);
}

#[test]
fn a_bomb_breaks_wood_and_stone_sets_off_the_next_and_is_undone_in_one_step() {
    let entries = r#"(kind: "bomb", at: (10, 0, 10)), (kind: "boards", at: (8, 0, 10)), (kind: "metal", at: (10, 0, 8)),
        (kind: "stone", at: (12, 0, 10), repeat: (1, 4, 1)), (kind: "bomb", at: (10, 0, 14)), (kind: "voxel", at: (10, 0, 19))"#;
    let mut editor = editor_of(true, entries);
    let before: Vec<_> = editor.build().blocks().collect();
    let change = editor.apply(Edit::Use(at_cell(&editor, [10, 0, 10]))).unwrap();
    assert_eq!(placed(editor.build()), ["metal 10 0 8", "stone 12 0 10"], "the top stone came down");
    assert_eq!(change.effects().blasts.len(), 2);
    editor.undo();
    assert_eq!(editor.build().blocks().collect::<Vec<_>>(), before);
}

#[test]
fn the_halves_of_a_broken_piece_do_not_fuse_when_they_meet() {
    let mut editor = editor_of(true, r#"(kind: "voxel", at: (0, 0, 0), repeat: (1, 5, 1), weld: 7)"#);
    (0..3).for_each(|_| _ = editor.apply(Edit::Strike(at_cell(&editor, [0, 2, 0]))).unwrap());
    assert_eq!(column(&editor, 0, 0), [[0, 4, 28]]);
    assert_eq!(crate::rules::weld::piece(editor.build(), at_cell(&editor, [0, 0, 0])).len(), 2);
}

#[test]
fn a_search_for_support_goes_no_further_than_the_nearest_tower() {
    let floor = r#"(kind: "voxel", at: (0, 4, 0), repeat: (32, 1, 32), fixed: true), (kind: "log", at: (3, 0, 0), repeat: (1, 2, 1))"#;
    let build = settled(floor).build;
    let mut survey = support::SupportSearch::of(&build);
    survey.judge(build.block_at(Cell::new(0, 4, 0)).unwrap()).unwrap();
    assert!(survey.blocks_seen() <= 20, "{} of 1,026 blocks", survey.blocks_seen());
}

#[test]
fn a_slab_of_more_blocks_than_an_edit_may_change_is_held_by_a_pillar_at_any_corner() {
    let text = r#"(version: 1, parcels: (16, 1, 16), blocks: [(kind: "voxel", at: (0, 0, 0)),
        (kind: "voxel", at: (499, 0, 499)), (kind: "voxel", at: (0, 1, 0), repeat: (500, 9, 500), fixed: true)])"#;
    let mut editor = Editor::new(crate::files::Document::from_ron(text, &Default::default()).unwrap().build);
    editor.apply(Edit::Gravity(true)).unwrap();
    let [near, far] = [0, 499].map(|corner| editor.build().block_at(Cell::new(corner, 0, corner)).unwrap());
    assert_eq!(editor.apply(Edit::Remove(near)).unwrap().ops().len(), 1);
    assert_eq!(editor.apply(Edit::Remove(far)), Err(Refusal::TooManyAtOnce));
}
