use std::collections::HashSet;

use glam::IVec3;

use super::*;
use crate::catalog::Colour;
use crate::rules::{joins, weld};
use crate::space::{CellBox, Orientation};
use crate::testing::{editor_of, placed};

fn everything(build: &Build) -> Group {
    Group::new(build.blocks(), build.catalog()).unwrap()
}

fn lay(editor: &mut Editor, shape: Shape, kind: &str, from: [i32; 3], to: [i32; 3]) -> Result<usize, Refusal> {
    editor.apply(Edit::Lay(Layout::new(shape, block(kind, from), Cell(to.into())))).map(|change| change.added().count())
}

#[test]
fn a_line_a_wall_and_a_box_are_laid_around_what_is_there_in_one_step() {
    let mut editor = editor_of(false, r#"(kind: "voxel", at: (5, 0, 0))"#);
    assert_eq!(
        lay(&mut editor, Shape::Line, "cube", [8, 0, 0], [1, 0, 0]),
        Ok(4),
        "the nearest whole number, but for one"
    );
    assert_eq!(lay(&mut editor, Shape::Wall, "voxel", [0, 0, 4], [3, 2, 5]), Ok(5 * 3), "a bend has no gap");
    assert_eq!(lay(&mut editor, Shape::Box, "bar", [0, 0, 9], [4, 1, 10]), Ok(3 * 2 * 2));
    assert_eq!(lay(&mut editor, Shape::Box, "voxel", [0, 0, 9], [1, 1, 9]), Err(Refusal::NoRoom));
    editor.undo();
    assert_eq!(editor.build().count(), 1 + 4 + 15);

    let mut huge = Editor::new(Build::new(IVec3::splat(16), crate::catalog::Catalog::built_in()).unwrap());
    assert_eq!(lay(&mut huge, Shape::Box, "voxel", [0; 3], [i32::MAX; 3]), Err(Refusal::TooManyAtOnce));
}

#[test]
fn with_gravity_a_line_that_reaches_out_is_anchored() {
    let mut editor = editor_of(true, r#"(kind: "log", at: (0, 0, 0))"#);
    lay(&mut editor, Shape::Line, "voxel", [0, 2, 0], [2, 2, 0]).unwrap();
    assert_eq!(placed(editor.build())[1..], ["voxel 0 2 0", "voxel 1 2 0 fixed", "voxel 2 2 0 fixed"]);
}

#[test]
fn a_selection_takes_pieces_whole_with_the_flat_things_on_them() {
    let entries = r#"(kind: "voxel", at: (0, 0, 0), repeat: (3, 1, 1), weld: 1), (kind: "coin", at: (0, 1, 0)), (kind: "coin", at: (3, 1, 0)),
        (kind: "voxel", at: (3, 0, 0)), (kind: "voxel", at: (4, 0, 1))"#;
    let editor = editor_of(false, entries);
    let count = |selected: Result<Option<Group>, Refusal>| selected.unwrap().map_or(0, |group| group.blocks().len());
    assert_eq!(count(selection::in_box(editor.build(), CellBox::new(Cell::default(), IVec3::ONE))), 4);
    assert_eq!(count(selection::in_box(editor.build(), CellBox::new(Cell::new(9, 0, 9), IVec3::ONE))), 0);
    assert_eq!(count(selection::connected(editor.build(), blocks(&editor)[3])), 6, "an edge does not connect");
}

#[test]
fn replacing_goes_one_for_one_or_else_fills_the_same_cells() {
    let mut editor = editor_of(
        false,
        r#"(kind: "wedge", at: (0, 0, 0), turns: 1), (kind: "voxel", at: (4, 0, 0), repeat: (3, 2, 2))"#,
    );
    let all = everything(editor.build());
    editor.apply(Edit::Replace(all.clone(), block("roof", [0; 3]))).unwrap();
    assert_eq!(
        (placed(editor.build()), blocks(&editor)[0].orientation.turns()),
        (vec!["roof 0 0 0".into(), "roof 4 0 0".into()], 1)
    );
    editor.undo();
    assert_eq!(editor.apply(Edit::Replace(all.clone(), block("house", [0; 3]))), Err(Refusal::NoRoom));
    editor.apply(Edit::Replace(all, block("voxel", [0; 3]))).unwrap();
    assert_eq!(editor.build().count(), 8 + 12);
}

#[test]
fn painting_changes_only_colours() {
    let mut editor = editor_of(true, r#"(kind: "house", at: (0, 0, 0)), (kind: "voxel", at: (4, 3, 0), fixed: true)"#);
    let expected: Vec<_> =
        blocks(&editor).into_iter().map(|block| Block { colour: Colour::hex(0x123456), ..block }).collect();
    editor.apply(Edit::Paint(everything(editor.build()), Some(Colour::hex(0x123456)))).unwrap();
    assert_eq!(blocks(&editor), expected);
}

#[test]
fn a_copy_of_a_piece_is_another_piece_and_keeps_its_anchors() {
    let mut editor = editor_of(
        true,
        r#"(kind: "log", at: (0, 0, 0), weld: 1), (kind: "voxel", at: (0, 2, 0), weld: 1), (kind: "voxel", at: (0, 2, 1), fixed: true)"#,
    );
    editor.apply(Edit::PlaceGroup(everything(editor.build()).moved_to(Cell::new(1, 0, 0)))).unwrap();
    assert_eq!(weld::piece(editor.build(), blocks(&editor)[0]).len(), 2);
    assert_eq!(placed(editor.build())[4..], ["voxel 0 2 1 fixed", "voxel 1 2 1 fixed"]);
}

#[test]
fn a_mirror_exchanges_the_ends_of_an_awning() {
    let houses = |west, east| {
        let house =
            |x, south| format!(r#"(kind: "house", at: ({x}, 0, 0), details: ["", "", "", "{south}", "tiles"])"#);
        editor_of(false, &format!("{}, {}", house(0, west), house(4, east)))
    };
    let editor = houses("awning-left", "awning-right");
    let image =
        everything(editor.build()).transformed(Orientation::mirror(Side::East), editor.build().catalog()).unwrap();
    let mirrored = editor.build().of_only(&image);
    house::assert_rules_hold(&mirrored);
    assert!(
        mirrored
            .blocks()
            .zip(blocks(&editor))
            .all(|(image, own)| image.details.0[3] == own.details.0[3] && own.details.0[3] != 0)
    );
}

#[test]
fn a_mirror_repeats_an_edit_where_the_other_side_allows() {
    let (mut editor, mirror) = (editor_of(false, r#"(kind: "voxel", at: (14, 0, 5))"#), Mirror::east_west(20));
    let mut apply = |edit: Edit| {
        editor.apply(mirror.doubled(edit, editor.build())).unwrap();
        placed(editor.build())
    };
    assert_eq!(apply(Edit::Place(block("cube", [9, 0, 0]))).len(), 2, "on the plane it is its own image");
    assert_eq!(apply(Edit::Place(block("voxel", [5, 0, 5]))).len(), 3, "the image's place is taken");
    assert_eq!(apply(Edit::Place(block("plank", [1, 0, 9])))[3..], ["plank 1 0 9", "plank 14 0 9"]);
    assert_eq!(apply(Edit::Remove(block("voxel", [5, 0, 5]))), ["cube 9 0 0", "plank 1 0 9", "plank 14 0 9"]);
    let plank = Group::of(block("plank", [1, 0, 9]), roomy().catalog());
    assert_eq!(
        apply(Edit::MoveGroup(plank.clone(), plank.moved_to(Cell::new(2, 0, 7))))[1..],
        ["plank 2 0 7", "plank 13 0 7"]
    );
}

#[test]
fn another_builds_blocks_bring_their_kinds_unless_one_has_another_size_here() {
    let mut stamp = Editor::new(roomy());
    update(&mut stamp, 2).unwrap();
    stamp.apply(Edit::Place(crate_at(&stamp, 0))).unwrap();
    let mut editor = Editor::new(roomy());
    let group = editor.adopt(stamp.build()).unwrap().unwrap();
    editor.apply(Edit::PlaceGroup(group)).unwrap();
    assert_eq!(placed(editor.build()), ["coffer 0 0 0"]);
    update(&mut editor, 3).unwrap();
    assert_eq!(editor.adopt(stamp.build()), Err(Refusal::OtherSize("coffer".into())));
}

#[test]
fn a_build_grows_to_its_limit_and_not_downwards() {
    let mut editor = Editor::new(Build::default());
    assert_eq!(std::iter::from_fn(|| editor.apply(Edit::Grow(Side::West)).ok()).count(), 63);
    assert_eq!(editor.apply(Edit::Grow(Side::Down)), Err(Refusal::Size));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn four_turns_or_two_mirrors_are_the_identity(build in prop_oneof![any_build(), any_town()]) {
        prop_assume!(build.count() > 0);
        let (group, turn) = (everything(&build), Orientation::UPRIGHT.turned(Side::Up));
        for (by, times) in [(turn, 4), (Orientation::mirror(Side::East), 2), (Orientation::mirror(Side::North), 2)] {
            prop_assert_eq!(&(0..times).fold(group.clone(), |so_far, _| so_far.transformed(by, build.catalog()).unwrap()), &group);
        }
    }

    #[test]
    fn a_turned_or_mirrored_group_joins_and_collides_as_the_original_does(build in any_build(), turns in 0..4_u8, mirrored: bool) {
        prop_assume!(build.count() > 0);
        let turn = Orientation::new(Side::Up, turns);
        let (by, group) = (if mirrored { turn.mirrored() } else { turn }, everything(&build).moved_to(Cell::default()));
        let image = group.transformed(by, build.catalog()).unwrap();
        let [before, after] = [&group, &image].map(|group| build.of_only(group));
        // Each box of a block's model, in 64ths of a metre from the group's centre.
        let boxes = |build: &Build, group: &Group, block: Block, by: Orientation| -> HashSet<_> {
            let frame = block.frame(build.catalog());
            let points = crate::rules::form_of(build, block).solids.iter().flat_map(|solid| match solid {
                crate::catalog::Solid::Box(own) => vec![own.centre()],
                crate::catalog::Solid::Hull { points, .. } => points.to_vec(),
            });
            points.map(|own| (by.apply(frame.to_world(own) - group.cells().bounds().centre()) * 64.0 + 0.123).floor().as_ivec3()).collect()
        };
        for (own, other) in group.blocks().zip(image.blocks()) {
            prop_assert_eq!(by.sides(joins(&before, own)), joins(&after, other));
            prop_assert_eq!(boxes(&before, &group, own, by), boxes(&after, &image, other, Orientation::UPRIGHT));
        }
    }

    #[test]
    fn growing_on_any_side_keeps_every_block_and_can_be_undone(build in any_build(), side in prop::sample::select(&Side::ALL[..5])) {
        let mut editor = Editor::new(build);
        let (before, shift) = (blocks(&editor), (-side.step()).max(IVec3::ZERO) * 32);
        editor.apply(Edit::Grow(side)).unwrap();
        prop_assert_eq!(editor.build().size(), IVec3::splat(2) + side.step().abs());
        prop_assert_eq!(blocks(&editor), before.iter().map(|block| block.moved_to(block.at + shift)).collect::<Vec<_>>());
        if let Some(&last) = blocks(&editor).last() {
            editor.apply(Edit::Remove(last)).unwrap();
            editor.undo();
        }
        editor.undo();
        prop_assert_eq!((blocks(&editor), editor.build().size()), (before, IVec3::splat(2)));
    }
}
