use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::build::Weld;
use crate::catalog::{Catalog, KindId};
use crate::rules::knight::Knight;
use crate::rules::weld::piece;
use crate::testing::seeded;

/// The slow, obvious settler: it compares every pair, and lowers what is loose one cell at a time.
fn slowly_settled(mut blocks: Vec<Block>, catalog: &Catalog) -> HashSet<Block> {
    let touches = |a: Block, side, b: Block| a.cells(catalog).beside(side).intersection(b.cells(catalog)).is_some();
    let holds = |b: Block, a: Block| {
        let clings = a.fixed || (a.weld.is_some() && a.weld == b.weld);
        touches(a, Side::Down, b) || (clings && Side::ALL.into_iter().any(|side| touches(a, side, b)))
    };
    let mut held = Vec::new();
    while !blocks.is_empty() {
        match blocks.iter().position(|&a| a.at.0.y == 0 || held.iter().any(|&b| holds(b, a))) {
            Some(place) => held.push(blocks.swap_remove(place)),
            None => {
                blocks.iter_mut().for_each(|block| *block = Block { at: block.at - IVec3::Y, fixed: false, ..*block })
            }
        }
    }
    held.into_iter().collect()
}

/// The slow, obvious load: it goes through every piece of the build until no more rest only on the load.
fn slowly_borne(build: &Build, bearer: Block) -> HashSet<Block> {
    let mut load = HashSet::from_iter(piece(build, bearer));
    let is_borne = |load: &HashSet<Block>, piece: &Vec<Block>| {
        let beneath = piece.iter().flat_map(|block| build.beside(block.cells(build.catalog()), Side::Down));
        let supports: Vec<_> = beneath.filter(|under| !piece.contains(under)).collect();
        let can_move = piece.iter().all(|block| !block.fixed && block.at.0.y > 0 && !load.contains(block));
        can_move && !supports.is_empty() && supports.iter().all(|under| load.contains(under))
    };
    while let Some(borne) = build.blocks().map(|block| piece(build, block)).find(|piece| is_borne(&load, piece)) {
        load.extend(borne);
    }
    load
}

fn solid_blocks(build: &Build) -> HashSet<Block> {
    build.blocks_in(build.cells()).collect()
}

fn census(build: &Build) -> Vec<KindId> {
    let mut kinds: Vec<_> = build.blocks().map(|block| block.kind).collect();
    kinds.sort();
    kinds
}

fn assert_settled(build: &Build) {
    let (catalog, blocks) = (build.catalog(), Vec::from_iter(solid_blocks(build)));
    assert_eq!(build.blocks().count() as u64, build.count());
    let cells: HashSet<_> = blocks.iter().flat_map(|block| block.cells(catalog).cells()).collect();
    assert_eq!(
        cells.len() as u64,
        blocks.iter().map(|block| block.cells(catalog).volume()).sum::<u64>(),
        "nothing overlaps"
    );
    assert_eq!(slowly_settled(blocks, catalog), solid_blocks(build), "nothing floats");
    for flat in build.flats_in(build.cells()).filter(|flat| flat.at.0.y > 0) {
        assert_eq!(build.block_at(flat.at - IVec3::Y).map(|under| under.cells(catalog).end().y), Some(flat.at.0.y));
    }
    let mut again = build.clone();
    let mut transaction = Transaction::new(&mut again);
    settle_all(&mut transaction, Hanging::Falls).unwrap();
    assert_eq!(transaction.ops(), [], "settling again changes nothing");
}

/// In a crowded corner, so that most blocks touch.
fn any_of(kinds: &'static [&str]) -> impl Strategy<Value = Block> {
    (prop::sample::select(kinds), [0..6, 0..9, 0..3], any::<bool>())
        .prop_map(|(name, at, fixed)| Block { fixed, ..block(name, at) })
}

const RIGID: &[&str] = &["voxel", "voxel", "voxel", "bar", "log", "plank", "cube", "fence"];
const ALL: &[&str] =
    &["voxel", "voxel", "bar", "log", "plank", "cube", "stone", "cushion", "amulet", "coin", "knight", "bomb"];

fn gravity_on(blocks: Vec<Block>) -> Editor {
    let mut editor = editor_of(false, "");
    blocks.into_iter().for_each(|block| _ = editor.apply(Edit::Place(block)));
    editor.apply(Edit::Gravity(true)).unwrap();
    editor
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_file_settles_as_the_slow_settler_has_it(blocks in prop::collection::vec((any_of(RIGID), 0..4_u32), 0..60)) {
        let mut build = Build::default();
        blocks.into_iter().for_each(|(block, weld)| _ = build.add_run(Block { weld: Weld::new(weld), ..block }, IVec3::ONE));
        let all: Vec<_> = build.blocks().collect();
        let mut transaction = Transaction::new(&mut build);
        crate::rules::weld::tell_apart(&mut transaction, all).unwrap();
        let expected = slowly_settled(transaction.build().blocks().collect(), transaction.build().catalog());
        let searched = support::loose(transaction.build(), support::overhanging(transaction.build())).unwrap();
        let flooded = support::all_loose(transaction.build()).unwrap();
        prop_assert_eq!(HashSet::<Block>::from_iter(flooded), HashSet::from_iter(searched));
        settle_all(&mut transaction, Hanging::Falls).unwrap();
        prop_assert_eq!(solid_blocks(transaction.build()), expected);
    }

    #[test]
    fn a_load_is_what_rests_on_nothing_else(blocks in prop::collection::vec((any_of(RIGID), any::<bool>()), 1..60)) {
        let mut editor = gravity_on(blocks.iter().map(|&(block, _)| block).collect());
        for (block, (_, is_welded)) in editor.build().blocks().collect::<Vec<_>>().into_iter().zip(blocks) {
            let neighbour = editor.build().touching(block.cells(editor.build().catalog())).last().filter(|_| is_welded);
            editor.apply(Edit::Weld(block, neighbour.unwrap_or(block))).unwrap();
        }
        let build = editor.build();
        for bearer in build.blocks() {
            let found: HashSet<_> = Load::borne_by(build, bearer).unwrap().blocks().iter().copied().collect();
            prop_assert_eq!(found, slowly_borne(build, bearer));
        }
    }

    #[test]
    fn any_removal_settles_as_the_slow_settler_has_it(blocks in prop::collection::vec(any_of(RIGID), 1..60), picks: [Index; 12]) {
        let mut editor = gravity_on(blocks);
        for pair in picks.chunks(2) {
            let all: Vec<_> = editor.build().blocks().collect();
            let Some([a, b]) = (!all.is_empty()).then(|| [*pair[0].get(&all), *pair[1].get(&all)]) else { break };
            let neighbour = editor.build().touching(a.cells(editor.build().catalog())).last();
            editor.apply(Edit::Weld(a, neighbour.unwrap_or(a))).unwrap();
            let rest = editor.build().without(piece(editor.build(), editor.build().find(b).unwrap()));
            editor.apply(Edit::Remove(b)).unwrap();
            prop_assert_eq!(solid_blocks(editor.build()), slowly_settled(rest.blocks().collect(), rest.catalog()));
        }
    }

    #[test]
    fn what_the_carried_block_foretells_is_what_happens(blocks in prop::collection::vec(any_of(RIGID), 0..20), new in any_of(RIGID)) {
        let mut editor = gravity_on(blocks);
        let expected = match settling(editor.build(), &Group::of(new, editor.build().catalog())) {
            Settling::Rest => Block { fixed: false, ..new },
            Settling::Anchor => Block { fixed: true, ..new },
            Settling::Drop(cells) => Block { fixed: false, at: new.at - IVec3::Y * cells, ..new },
        };
        if let Ok(change) = editor.apply(Edit::Place(new)) {
            prop_assert_eq!(change.ops(), [Op::Add(expected)]);
        }
    }

    #[test]
    fn after_any_edits_nothing_floats_overlaps_appears_or_vanishes_and_undo_is_exact(
        blocks in prop::collection::vec(any_of(ALL), 0..40),
        steps in prop::collection::vec((0..12, any::<Index>(), any_of(ALL)), 0..30),
    ) {
        let mut editor = gravity_on(blocks);
        assert_settled(editor.build());
        for (choice, which, new) in steps {
            let (build, all) = (editor.build().clone(), editor.build().blocks().collect::<Vec<_>>());
            let old = if all.is_empty() { new } else { *which.get(&all) };
            let legs = all.iter().find_map(|&block| Some((block, Knight::on(&build, block).ok()?.steps(block.at).last()?)));
            let edit = match (choice, legs) {
                (0 | 1, _) => Edit::Remove(old),
                (2 | 3, _) => Edit::Move(old, old.moved_to(new.at)),
                (4, _) => Edit::Weld(old, build.touching(old.room(build.catalog())).last().unwrap_or(old)),
                (5, _) => Edit::Unweld(old),
                (6, _) => Edit::Strike(old),
                (7 | 8, Some((legs, to))) => Edit::Step(legs, to),
                _ => Edit::Place(new),
            };
            let Ok(change) = editor.apply(edit.clone()) else {
                prop_assert_eq!(editor.build().blocks().collect::<Vec<_>>(), all);
                continue;
            };
            assert_settled(editor.build());

            let (mut before, mut after) = (census(&build), census(editor.build()));
            after.extend(change.effects().broken.iter().map(|block| block.kind));
            match edit {
                Edit::Remove(old) => after.extend(piece(&build, old).iter().map(|block| block.kind)),
                Edit::Place(new) => before.extend(build.parts_of(new).unwrap().iter().map(|block| block.kind)),
                _ => {}
            }
            before.sort();
            after.sort();
            prop_assert_eq!(before, after);
            prop_assert!(change.effects().motions.iter().all(|motion| editor.build().holds(motion.block)));

            if !change.is_empty() && !matches!(edit, Edit::Step(..)) {
                editor.undo();
                prop_assert_eq!(editor.build().blocks().collect::<Vec<_>>(), all);
                editor.redo();
            }
        }
        while editor.undo().is_some() {}
        prop_assert_eq!(editor.build().count(), 0);
    }
}
