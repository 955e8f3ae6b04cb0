//! Welded pieces. A piece is the blocks that have one number and hang together by their faces.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::build::{Block, Build, MAX_PIECE, NamedBlock, Objection, Place, Refusal, Transaction, Weld};

/// The blocks of a block's piece, starting with itself. A block that is not welded is a piece alone.
pub fn piece(build: &Build, block: Block) -> Vec<Block> {
    if block.weld.is_some() { walk(build, block).take(MAX_PIECE + 1).collect() } else { vec![block] }
}

/// The blocks of a block's piece, the nearest first. Each is looked for only when it is needed.
pub(crate) fn walk(build: &Build, start: Block) -> impl Iterator<Item = Block> {
    let (mut seen, mut queue) = (FxHashSet::default(), VecDeque::new());
    std::iter::successors(Some(start), move |&last| {
        queue.extend(welded_neighbours(build, last).filter(|other| *other != start && seen.insert(*other)));
        queue.pop_front()
    })
}

/// The blocks of both pieces, if they may be welded into one.
pub(crate) fn joinable(build: &Build, first: Block, second: Block) -> Result<Vec<Block>, Refusal> {
    let catalog = build.catalog();
    let is_unfit = |block: &Block| !catalog[block.kind].is_weldable() || catalog[block.kind].foreign().is_some();
    if let Some(unfit) = [first, second].into_iter().find(is_unfit) {
        return Err(Objection::NotWeldable.to(unfit, catalog));
    }
    let mut blocks = piece(build, first);
    let own: FxHashSet<_> = blocks.iter().copied().collect();
    if !own.contains(&second) {
        let others = piece(build, second);
        if !others.iter().flat_map(|block| build.touching(block.cells(catalog))).any(|block| own.contains(&block)) {
            return Err(Objection::DoesNotTouch(NamedBlock::new(first, catalog)).to(second, catalog));
        }
        blocks.extend(others);
    }
    if blocks.len() > MAX_PIECE { Err(Refusal::PieceTooLarge) } else { Ok(blocks) }
}

pub(crate) fn join(transaction: &mut Transaction, first: Block, second: Block) -> Result<(), Refusal> {
    let blocks = joinable(transaction.build(), first, second)?;
    if blocks.len() > 1 {
        let weld = first.weld.unwrap_or_else(|| transaction.new_weld());
        number(transaction, &blocks, Some(weld));
    }
    Ok(())
}

pub(crate) fn take_apart(transaction: &mut Transaction, block: Block) -> Result<(), Refusal> {
    block.weld.ok_or_else(|| Objection::NotWelded.to(block, transaction.build().catalog()))?;
    number(transaction, &piece(transaction.build(), block), None);
    Ok(())
}

fn number(transaction: &mut Transaction, blocks: &[Block], weld: Option<Weld>) {
    blocks.iter().for_each(|&block| transaction.replace(block, Block { weld, ..block }));
}

/// Gives each piece among these blocks a number of its own, so that no two fuse when they meet.
pub(crate) fn tell_apart(transaction: &mut Transaction, blocks: Vec<Block>) -> Result<(), Refusal> {
    let (mut seen, mut numbers) = (FxHashSet::default(), FxHashSet::default());
    for block in blocks {
        if block.weld.is_none() || seen.contains(&Place::of(block, transaction.build().catalog())) {
            continue;
        }
        let piece = piece(transaction.build(), block);
        if piece.len() > MAX_PIECE {
            return Err(Refusal::PieceTooLarge);
        }
        seen.extend(piece.iter().map(|&block| Place::of(block, transaction.build().catalog())));
        // A placeholder's entry is saved as it was read.
        let is_known = piece.iter().all(|block| transaction.build().catalog()[block.kind].foreign().is_none());
        if is_known && (piece.len() == 1 || !numbers.insert(block.weld)) {
            let weld = (piece.len() > 1).then(|| transaction.new_weld());
            number(transaction, &piece, weld);
        }
    }
    Ok(())
}

/// Renumbers what is left of the pieces that have lost these blocks, since each may have come apart.
pub(crate) fn mend(transaction: &mut Transaction, lost: &[Block]) -> Result<(), Refusal> {
    let stumps = lost.iter().flat_map(|&block| welded_neighbours(transaction.build(), block));
    tell_apart(transaction, stumps.collect())
}

/// Renumbers every piece that a transaction has changed. An edit may name a block as it was before somebody welded it,
/// or copy only a part of a piece, so only the transaction knows for sure which pieces those are.
pub(crate) fn follow(transaction: &mut Transaction) -> Result<(), Refusal> {
    let build = transaction.build();
    let changed = transaction.ops().iter().filter_map(|op| op.block()).filter(|block| block.weld.is_some());
    let left = changed.flat_map(|block| welded_neighbours(build, block).chain(build.holds(block).then_some(block)));
    tell_apart(transaction, left.collect())
}

/// The blocks that touch a block and have its number. The block itself need not be in the build any more.
pub(crate) fn welded_neighbours(build: &Build, block: Block) -> impl Iterator<Item = Block> {
    let touching = block.weld.into_iter().flat_map(move |_| build.touching(block.cells(build.catalog())));
    touching.filter(move |other| other.weld == block.weld)
}
