use std::collections::{HashMap, VecDeque};

use proptest::prelude::*;

use super::*;
use crate::rules::knight::{Knight, route};
use crate::testing::{kind, seeded};

fn legs(editor: &Editor) -> Block {
    editor.build().blocks().find(|block| block.kind == kind("knight-legs")).unwrap()
}

fn step(editor: &mut Editor, to: [i32; 3]) -> bool {
    editor.apply(Edit::Step(legs(editor), Cell(to.into()))).is_ok()
}

#[test]
fn a_knight_is_three_blocks_and_four_cells_and_takes_along_all_that_is_on_it() {
    for gravity in [false, true] {
        let entries = r#"(kind: "coin", at: (1, 0, 1)), (kind: "knight", at: (1, 0, 1), repeat: (1, 2, 1)), (kind: "amulet", at: (1, 8, 1)),
            (kind: "cube", at: (1, 8, 1))"#;
        let mut editor = editor_of(gravity, entries);
        assert!(step(&mut editor, [2, 0, 1]));
        let expected = ["knight-legs 2 0 1", "knight-body 2 2 1", "knight-head 2 3 1", "knight-legs 2 4 1"];
        assert_eq!(placed(editor.build())[..4], expected);
        assert_eq!(placed(editor.build())[6..], ["cube 2 8 1", "coin 1 0 1", "amulet 2 8 1"]);
    }
}

#[test]
fn a_step_goes_to_a_neighbouring_stack_within_the_climbing_value() {
    let entries = r#"(kind: "knight", at: (1, 0, 1)), (kind: "voxel", at: (2, 0, 1), repeat: (1, 3, 1)), (kind: "log", at: (1, 0, 2)),
        (kind: "fence", at: (0, 0, 1))"#;
    let mut editor = editor_of(true, entries);
    for refused in [[2, 3, 1], [0, 2, 1], [2, 0, 2], [1, 1, 0], [1, 0, 1], [i32::MAX; 3]] {
        assert!(!step(&mut editor, refused), "{refused:?}");
    }
    assert!(step(&mut editor, [1, 2, 2]));
}

#[test]
fn in_a_roofed_column_split_five_and_three_a_knight_passes_below_and_above_only_without_the_roof() {
    // The column is x = 5, z = 1. A tower to its north holds the bridge and the roof.
    let column_of_eight = r#"(kind: "voxel", at: (5, 0, 0), repeat: (1, 9, 1)),
        (kind: "voxel", at: (5, 5, 1), fixed: true), (kind: "voxel", at: (5, 8, 1), fixed: true)"#;
    let towers =
        r#"(kind: "voxel", at: (4, 0, 1), repeat: (1, 6, 1)), (kind: "voxel", at: (6, 0, 1), repeat: (1, 6, 1))"#;
    for gravity in [false, true] {
        let passes = |knight: &str, way: [[i32; 3]; 2], roofed: bool| {
            let mut editor = editor_of(gravity, &format!("{column_of_eight}, {knight}"));
            assert_eq!(column(&editor, 5, 1)[..2], [[0, 0, 5], [5, 1, 2]]);
            if !roofed {
                remove(&mut editor, [5, 8, 1]);
            }
            way.into_iter().all(|cell| step(&mut editor, cell))
        };
        let below = |roofed| passes(r#"(kind: "knight", at: (4, 0, 1))"#, [[5, 0, 1], [6, 0, 1]], roofed);
        let above =
            |roofed| passes(&format!(r#"{towers}, (kind: "knight", at: (4, 6, 1))"#), [[5, 6, 1], [6, 6, 1]], roofed);
        assert_eq!([below(true), above(true), below(false), above(false)], [true, false, true, true]);
    }
}

#[test]
fn a_knight_does_not_carry_off_the_lintel_that_it_passes_under() {
    for (gravity, lintel) in
        [(false, r#"(kind: "voxel", at: (2, 4, 1))"#), (true, r#"(kind: "bar", at: (2, 4, 0), turns: 1)"#)]
    {
        let post = r#"(kind: "log", at: (2, 0, 0), repeat: (1, 2, 1))"#;
        let mut editor = editor_of(gravity, &format!(r#"(kind: "knight", at: (1, 0, 1)), {post}, {lintel}"#));
        assert!(step(&mut editor, [2, 0, 1]) && step(&mut editor, [3, 0, 1]));
        assert_eq!(column(&editor, 2, 1), [[0, 0, 4], [4, 1, 27]]);
    }
}

#[test]
fn with_gravity_off_a_knight_leaves_the_arch_that_it_starts_under_and_keeps_its_own_head() {
    let mut editor =
        editor_of(false, r#"(kind: "knight", at: (2, 0, 1)), (kind: "voxel", at: (0, 4, 1), repeat: (5, 1, 1))"#);
    remove(&mut editor, [2, 2, 1]);
    place(&mut editor, "knight-body", [2, 2, 1]);
    assert!(step(&mut editor, [2, 0, 2]));
    assert_eq!((column(&editor, 2, 1), column(&editor, 2, 2)), (vec![[0, 0, 4], [4, 1, 27]], vec![[0, 4, 28]]));
}

#[test]
fn no_route_counts_on_a_cushion_keeping_its_height() {
    let editor = editor_of(
        true,
        r#"(kind: "knight", at: (0, 0, 0)), (kind: "cushion", at: (3, 0, 0)), (kind: "cube", at: (5, 0, 0), repeat: (1, 2, 1))"#,
    );
    assert!(route(editor.build(), legs(&editor), Cell::new(4, 2, 0)).is_some());
    assert_eq!(route(editor.build(), legs(&editor), Cell::new(5, 4, 0)), None);
}

#[test]
fn a_knight_on_a_house_stands_on_a_terrace_and_not_in_a_roof() {
    let editor = editor_of(true, r#"(kind: "house", at: (4, 0, 4)), (kind: "knight", at: (6, 9, 6))"#);
    assert!(crate::rules::body::fits(editor.build(), glam::Vec3::new(2.55, 2.0, 3.0)));
}

#[test]
fn a_knight_passing_a_house_leaves_its_details_alone() {
    let house = r#"(kind: "house", at: (4, 0, 4), details: ["", "", "", "door", "tiles"])"#;
    let mut editor = editor_of(false, &format!(r#"{house}, (kind: "knight", at: (3, 0, 8))"#));
    let before = at_cell(&editor, [4, 0, 4]);
    assert!((4..9).all(|x| step(&mut editor, [x, 0, 8])));
    assert_eq!(at_cell(&editor, [4, 0, 4]).details.0[3], before.details.0[3]);
}

#[test]
fn a_figure_is_drawn_down_on_the_paving_that_it_stands_on() {
    let editor = editor_of(
        true,
        r#"(kind: "paving", at: (0, 0, 0)), (kind: "knight", at: (0, 1, 0)), (kind: "coin", at: (1, 1, 1))"#,
    );
    let sags: Vec<_> = editor.build().blocks().map(|block| (sag(editor.build(), block) * 32.0).round()).collect();
    assert_eq!(sags, [0.0, 14.0, 14.0, 14.0, 14.0]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_route_is_as_short_as_a_plain_search_finds_and_can_be_walked(heights in prop::collection::vec(0..5, 63), goal in 0..63_usize) {
        let place = |index: usize| [(index as i32 + 1) % 8, (index as i32 + 1) / 8];
        let pillar = |(index, &height): (usize, &i32)| {
            let [x, z] = place(index);
            if height == 0 { String::new() } else { format!(r#"(kind: "voxel", at: ({x}, 0, {z}), repeat: (1, {height}, 1)),"#) }
        };
        let pillars: String = heights.iter().enumerate().map(pillar).collect();
        let mut editor = editor_of(true, &format!(r#"{pillars} (kind: "knight", at: (0, 0, 0))"#));
        let goal = Cell::new(place(goal)[0], heights[goal], place(goal)[1]);

        let knight = Knight::on(editor.build(), legs(&editor)).unwrap();
        let (mut lengths, mut queue) = (HashMap::from([(Cell::default(), 0)]), VecDeque::from([Cell::default()]));
        while let Some(from) = queue.pop_front() {
            for cell in knight.steps(from).filter(|cell| !lengths.contains_key(cell)).collect::<Vec<_>>() {
                lengths.insert(cell, lengths[&from] + 1);
                queue.push_back(cell);
            }
        }
        let way = route(editor.build(), legs(&editor), goal);
        prop_assert_eq!(way.as_ref().map(Vec::len), lengths.get(&goal).copied());
        if let Some(way) = way {
            prop_assert!(way.into_iter().all(|cell| step(&mut editor, cell.0.into())) && legs(&editor).at == goal);
        }
    }
}
