use proptest::prelude::*;

use super::*;
use crate::build::Leftover;
use crate::edit::{Edit, Editor};
use crate::rules::land::Earthworks;
use crate::session::{Command, Session};
use crate::space::Side;
use crate::testing::{assert_valid, block, cell_in, editor_of, seeded};

/// A block of earth, four cells high, with a hollow of 6 × 6 cells that is three deep.
const BASIN: &str = r#"(kind: "earth", at: (4, 0, 4), repeat: (10, 1, 10)),
    (kind: "earth", at: (4, 1, 4), repeat: (10, 3, 2)), (kind: "earth", at: (4, 1, 12), repeat: (10, 3, 2)),
    (kind: "earth", at: (4, 1, 6), repeat: (2, 3, 6)), (kind: "earth", at: (12, 1, 6), repeat: (2, 3, 6)),"#;

/// The basin with two cells of water in it.
fn pond() -> Editor {
    let mut editor = editor_of(false, BASIN);
    editor.apply(Edit::FillPond(Cell::new(8, 2, 8))).unwrap();
    editor
}

fn dig(cells: &[[i32; 3]]) -> Edit {
    Edit::Sculpt(Earthworks::new(cells.iter().map(|&at| Cell(at.into())).collect(), Vec::new()))
}

#[test]
fn the_sea_fills_every_cell_below_its_level_that_no_block_has() {
    let mut editor = editor_of(false, r#"(kind: "house", at: (0, 0, 0)), (kind: "fence", at: (9, 0, 9))"#);
    editor.apply(Edit::Sea(3)).unwrap();
    let build = editor.build();
    assert_eq!((volume(build), cells(build).count()), (3 * 32 * 32 - 3 * 16 - 2, 3 * 32 * 32 - 3 * 16 - 2));
    let wet = [[1, 1, 1], [9, 0, 9], [-90, 2, 500], [20, 3, 20]].map(|at| is_wet(build, Cell(at.into())));
    assert_eq!(wet, [false, true, true, false]);
    assert_eq!(editor.apply(Edit::Sea(33)), Err(Refusal::SeaTooHigh(32)));
    editor.undo();
    assert_eq!(volume(editor.build()), 0);
}

#[test]
fn a_bucket_fills_a_hollow_up_to_the_aimed_cell_and_can_deepen_and_drain_it() {
    let mut editor = pond();
    assert_eq!(volume(editor.build()), 72);
    editor.apply(Edit::FillPond(Cell::new(6, 3, 6))).unwrap();
    assert_eq!((volume(editor.build()), ponds(editor.build())), (108, vec![Cell::new(6, 3, 6)]));
    editor.apply(Edit::DrainPond(Cell::new(9, 1, 9))).unwrap();
    assert_eq!(volume(editor.build()), 0);
    assert_eq!(editor.apply(Edit::DrainPond(Cell::new(9, 1, 9))), Err(Refusal::NoPond(Cell::new(9, 1, 9))));
    for cell in [[4, 1, 4], [-1, 0, 0], [i32::MAX; 3]].map(|at| Cell(at.into())) {
        assert_eq!(editor.apply(Edit::FillPond(cell)), Err(Refusal::NoHollow(cell)));
    }
}

#[test]
fn a_bucket_that_would_spill_names_the_gap() {
    let mut editor = editor_of(false, BASIN);
    editor.apply(dig(&[[12, 3, 9], [13, 3, 9]])).unwrap();
    let refusal = editor.apply(Edit::FillPond(Cell::new(7, 3, 7))).unwrap_err();
    assert!(matches!(refusal, Refusal::Spills(Cell(IVec3 { x: 12 | 13, y: 3, z: 9 }))), "{refusal}");
    editor.apply(Edit::FillPond(Cell::new(7, 2, 7))).unwrap();
}

#[test]
fn a_pond_spreads_into_its_bank_and_drains_when_that_is_opened_and_undo_brings_it_back() {
    let mut editor = pond();
    editor.apply(dig(&[[12, 2, 9]])).unwrap();
    assert_eq!(volume(editor.build()), 73);
    editor.apply(dig(&[[13, 2, 9]])).unwrap();
    assert!(!editor.build().has_ponds());
    editor.undo();
    assert_eq!(volume(editor.build()), 73);
}

#[test]
fn blocks_displace_a_pond_and_a_wall_divides_it_but_a_fence_does_not() {
    for (name, pond_count) in [("wall", 2), ("fence", 1)] {
        let mut editor = pond();
        editor.apply(Edit::Batch((6..12).map(|z| Edit::Place(block(name, [8, 1, z]))).collect())).unwrap();
        assert_eq!((volume(editor.build()), ponds(editor.build()).len()), (60, pond_count));
        editor.apply(Edit::Remove(block(name, [8, 1, 8]))).unwrap();
        assert_eq!((volume(editor.build()), ponds(editor.build()).len()), (62, 1));
    }
}

#[test]
fn a_pond_moves_with_the_blocks_when_the_build_grows_and_goes_when_the_sea_reaches_it() {
    let mut editor = pond();
    editor.apply(Edit::Grow(Side::West)).unwrap();
    assert_eq!(ponds(editor.build()), [Cell::new(38, 2, 6)]);
    editor.apply(Edit::Sea(2)).unwrap();
    assert!(!editor.build().has_ponds());
}

#[test]
fn fires_go_out_under_water_and_cannot_be_lit_there() {
    let mut editor = editor_of(false, r#"(kind: "fire", at: (4, 0, 4)), (kind: "torch", at: (9, 0, 9))"#);
    let states = |editor: &Editor| editor.build().blocks().map(|block| block.state.index()).collect::<Vec<_>>();
    editor.apply(Edit::Sea(1)).unwrap();
    assert_eq!(states(&editor), [1, 0], "the torch's flame is above the water");
    let fire = editor.build().block_at(Cell::new(4, 0, 4)).unwrap();
    assert_eq!(editor.apply(Edit::Use(fire)), Err(Refusal::UnderWater));
    editor.undo();
    assert_eq!(states(&editor), [0, 0]);

    let mut editor = pond();
    editor.apply(Edit::Place(block("torch", [8, 1, 8]))).unwrap();
    assert_eq!(editor.build().block_at(Cell::new(8, 1, 8)).unwrap().state.index(), 1);
}

#[test]
fn in_company_an_undo_brings_back_a_pond_and_leaves_a_sea_that_another_has_set() {
    let mut session = Session::new(pond().into_build());
    let (first, second) = (session.join("first"), session.join("second"));
    session.ask(first, Edit::Sea(1)).unwrap();
    session.ask(first, dig(&[[12, 2, 9], [13, 2, 9]])).unwrap();
    session.ask(second, Edit::Sea(0)).unwrap();
    session.ask(first, Command::Undo).unwrap();
    assert_eq!(volume(session.build()), 72);
    assert_eq!(session.ask(first, Command::Undo).unwrap().leftovers(), [Leftover::Sea]);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn ponds_never_hang_in_the_air(gravity: bool, steps in prop::collection::vec((cell_in(0..8), 0..8_u8), 1..30)) {
        let mut editor = pond();
        editor.apply(Edit::Gravity(gravity)).unwrap();
        for (Cell(at), sort) in steps {
            let cell = Cell::new(5 + at.x, at.y / 2, 5 + at.z);
            // Many of these are refused, which must leave the ponds sound too.
            _ = match sort {
                0 | 1 => editor.apply(dig(&[cell.0.into()])).ok(),
                2 => editor.apply(Edit::Place(block("cube", cell.0.into()))).ok(),
                3 => editor.apply(Edit::Place(block("earth", cell.0.into()))).ok(),
                4 => editor.build().block_at(cell).and_then(|block| editor.apply(Edit::Remove(block)).ok()),
                5 => editor.undo(),
                _ => editor.apply(Edit::FillPond(cell)).ok(),
            };
            let build = editor.build();
            for cell in build.pond_cells_in(build.cells()) {
                for next in Side::ALL.into_iter().filter(|&side| side != Side::Up).map(|side| cell + side.step()) {
                    prop_assert!(build.is_pond(next) || !can_flow_into(build, next), "{cell} leaks into {next}");
                }
            }
        }
        assert_valid(editor.build());
    }
}
