//! What the edits of blocks do, short of the consequences that every edit has.

use rustc_hash::FxHashMap;

use crate::build::{Block, Build, Group, MAX_AT_ONCE, Refusal, Transaction};
use crate::rules::stack::{self, Hanging};
use crate::rules::{harm, house, knight, weld};

/// The block as it is in the build.
pub(super) fn found(build: &Build, block: Block) -> Result<Block, Refusal> {
    build.find(block).ok_or(Refusal::NoSuchBlock)
}

/// Puts blocks down, to rest, anchor or drop.
pub(super) fn put_down(
    transaction: &mut Transaction,
    blocks: impl ExactSizeIterator<Item = Block>,
) -> Result<(), Refusal> {
    if blocks.len() > MAX_AT_ONCE {
        return Err(Refusal::TooManyAtOnce);
    }
    let (mut added, gravity) = (Vec::with_capacity(blocks.len()), transaction.build().gravity());
    for block in blocks {
        for part in transaction.build().parts_of(Block { fixed: block.fixed && !gravity, ..block })? {
            transaction.add(part)?;
            added.push(part);
        }
    }
    knight::duck(transaction, &added);
    stack::settle(transaction, Hanging::Anchors)
}

/// Puts copies down. Their pieces get numbers of their own.
pub(super) fn place(transaction: &mut Transaction, group: &Group) -> Result<(), Refusal> {
    let mut numbers = FxHashMap::default();
    let mut renumbered = |weld| *numbers.entry(weld).or_insert_with(|| transaction.new_weld());
    let copies: Vec<_> = group.blocks().map(|block| Block { weld: block.weld.map(&mut renumbered), ..block }).collect();
    put_down(transaction, copies.into_iter())
}

pub(super) fn remove(
    transaction: &mut Transaction,
    mut blocks: impl ExactSizeIterator<Item = Block> + Clone,
) -> Result<(), Refusal> {
    if blocks.len() > MAX_AT_ONCE {
        return Err(Refusal::TooManyAtOnce);
    }
    let welded: Vec<_> = blocks.clone().filter(|block| block.weld.is_some()).collect();
    blocks.try_for_each(|block| transaction.remove(block))?;
    weld::mend(transaction, &welded)
}

/// What is above blocks comes down while they are carried, unless they go back exactly where they were.
pub(super) fn carry(transaction: &mut Transaction, from: &Group, to: &Group) -> Result<(), Refusal> {
    if from == to {
        return from.blocks().try_for_each(|block| found(transaction.build(), block).map(drop));
    }
    remove(transaction, from.blocks())?;
    if from.coincides_with(to) {
        return to.blocks().try_for_each(|block| transaction.add(block));
    }
    stack::settle(transaction, Hanging::Falls)?;
    put_down(transaction, to.blocks())
}

/// Moves a block, and the rest of its piece as if they were one.
pub(super) fn carry_piece(transaction: &mut Transaction, from: Block, to: Block) -> Result<(), Refusal> {
    let (build, catalog) = (transaction.build(), transaction.build().catalog());
    let old = found(build, from)?;
    catalog.get(to.kind).ok_or(Refusal::NoSuchKind)?;
    if from == to {
        return Ok(());
    }
    let Some(piece) = Group::new(weld::piece(build, old), catalog).filter(|_| old.weld.is_some()) else {
        return carry(transaction, &Group::of(old, catalog), &Group::of(Block { weld: None, ..to }, catalog));
    };
    let turned = piece.transformed(from.orientation.inverse().then(to.orientation), catalog)?;
    let moved = turned.moved_to(turned.cells().min + (to.at.0.saturating_sub(turned.first().at.0)));
    let blocks = [Block { weld: old.weld, ..to }].into_iter().chain(moved.blocks().skip(1));
    let moved = Group::new(blocks, catalog).unwrap_or_else(|| moved.clone());
    carry(transaction, &piece, &moved)
}

pub(super) fn use_block(transaction: &mut Transaction, block: Block) -> Result<(), Refusal> {
    let block = found(transaction.build(), block)?;
    let catalog = transaction.build().catalog();
    let (kind, name) = (&catalog[block.kind], block.describe(catalog));
    if kind.house.is_some() {
        return house::reroll(transaction, block).then_some(()).ok_or(Refusal::NoOtherDetails(name));
    }
    if kind.blast().is_some() {
        return harm::shatter(transaction, block);
    }
    let (state, _) = kind.used(block.state).ok_or(Refusal::NotUsable(name))?;
    transaction.replace(block, Block { state, ..block });
    Ok(())
}

pub(super) fn set_gravity(transaction: &mut Transaction, on: bool) -> Result<(), Refusal> {
    if on == transaction.build().gravity() {
        return Ok(());
    }
    transaction.switch_gravity();
    if on { stack::settle_all(transaction, Hanging::Anchors) } else { Ok(()) }
}
