//! What each edit of blocks does itself. The consequences that every edit has are added in `perform`.

use rustc_hash::FxHashMap;

use crate::build::{Block, Build, Group, MAX_AT_ONCE, Objection, Refusal, Transaction};
use crate::catalog::{Colour, Hook};
use crate::rules::stack::{self, Hanging};
use crate::rules::{harm, house, knight, water, weld};
use crate::space::Side;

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
            transaction.build().displaced_by(part).into_iter().try_for_each(|old| transaction.remove(old))?;
            transaction.add(part)?;
            added.push(part);
        }
    }
    check_walls(transaction.build(), &added)?;
    knight::anchor_ceiling(transaction, &added);
    stack::settle(transaction, Hanging::Anchors)
}

/// This comes after all the blocks have been added, because a bed may lie across two houses that come with it.
fn check_walls(build: &Build, added: &[Block]) -> Result<(), Refusal> {
    added.iter().filter(|_| build.has_houses()).try_for_each(|&block| build.check_walls(block))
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

/// Replaces `from` with `to`. What `from` held up falls before `to` is put down, as the player saw it do while
/// carrying. Nothing falls if `to` occupies exactly the same cells.
pub(super) fn carry(transaction: &mut Transaction, from: &Group, to: &Group) -> Result<(), Refusal> {
    if from == to {
        return from.blocks().try_for_each(|block| found(transaction.build(), block).map(drop));
    }
    remove(transaction, from.blocks())?;
    if from.coincides_with(to) {
        return to.blocks().try_for_each(|block| transaction.add(block));
    }
    stack::settle(transaction, Hanging::Falls)?;
    place(transaction, to)
}

/// Moves a block, and the rest of its piece and a house's contents, as if they were one.
pub(super) fn carry_piece(transaction: &mut Transaction, from: Block, to: Block) -> Result<(), Refusal> {
    let (build, catalog) = (transaction.build(), transaction.build().catalog());
    let old = found(build, from)?;
    catalog.get(to.kind).ok_or(Refusal::NoSuchKind)?;
    if from == to {
        return Ok(());
    }
    let whole = build.with_contents(weld::piece(build, old));
    let Some(piece) = Group::new(whole, catalog).filter(|piece| piece.single().is_none()) else {
        return carry(transaction, &Group::of(old, catalog), &Group::of(Block { weld: None, ..to }, catalog));
    };
    let turned = piece.transformed(from.orientation.inverse().then(to.orientation), catalog)?;
    let moved = turned.moved_to(turned.cells().min + (to.at.0.saturating_sub(turned.first().at.0)));
    let blocks = [Block { weld: old.weld, ..to }].into_iter().chain(moved.blocks().skip(1));
    let moved = Group::new(blocks, catalog).unwrap_or_else(|| moved.clone());
    carry(transaction, &piece, &moved)
}

pub(super) fn paint(transaction: &mut Transaction, group: &Group, colour: Option<Colour>) -> Result<(), Refusal> {
    for block in group.blocks() {
        let block = found(transaction.build(), block)?;
        let kind = &transaction.build().catalog()[block.kind];
        // A placeholder's entry is saved as it was read.
        if kind.foreign().is_none() {
            transaction.replace(block, Block { colour: colour.unwrap_or(kind.colour()), ..block });
        }
    }
    Ok(())
}

pub(super) fn replace(transaction: &mut Transaction, group: &Group, new: Block) -> Result<(), Refusal> {
    let before = transaction.build().clone();
    let (catalog, kind) = (before.catalog(), before.catalog().get(new.kind).ok_or(Refusal::NoSuchKind)?);
    kind.house().map(|_| before.kind_of(new)).transpose()?;
    let mut blocks = group.blocks().map(|block| found(&before, block)).collect::<Result<Vec<_>, _>>()?;
    blocks.retain(|block| catalog[block.kind].is_flat() == kind.is_flat());
    // A house that changes its style keeps its contents, even if they were chosen with it.
    blocks.retain(|&block| kind.house().is_none() || !before.is_indoors(block));
    blocks.sort_unstable_by_key(|block| (block.at.0.y, block.at.0.z, block.at.0.x));
    blocks.iter().try_for_each(|&block| transaction.remove(block))?;

    let (start, mut others) = (transaction.ops().len(), Vec::new());
    for &old in &blocks {
        // The new block takes the old one's orientation, so that a roof keeps its slope and a door its facing.
        // A kind that looks the same from every side has no orientation worth keeping.
        let keeps_turn =
            !catalog[old.kind].is_featureless() && (!kind.is_upright() || old.orientation.up() == Side::Up);
        let orientation = if keeps_turn && !kind.is_featureless() { old.orientation } else { new.orientation };
        let same =
            Block { at: old.at, orientation, fixed: old.fixed, weld: old.weld.filter(|_| kind.is_weldable()), ..new };
        if catalog[old.kind].house().is_some() && kind.house().is_some() {
            transaction.add(house::restyled(catalog, old, same))?
        } else if same.room(catalog) == old.room(catalog) && kind.parts().is_empty() {
            transaction.add(same)?
        } else {
            others.push(old)
        }
    }
    let is_taken = |cell| if kind.is_flat() { before.flat_at(cell) } else { before.block_at(cell) }.is_some();
    for block in others.iter().flat_map(|old| old.room(catalog).cells()).map(|cell| new.moved_to(cell)) {
        let was_taken = || block.room(catalog).cells().all(is_taken);
        if transaction.build().has_room_for(block) && was_taken() {
            before.parts_of(block)?.into_iter().try_for_each(|part| transaction.add(part))?;
        }
        if transaction.ops().len() - start > MAX_AT_ONCE {
            return Err(Refusal::TooManyAtOnce);
        }
    }
    if transaction.ops().len() == start {
        return Err(Refusal::NoRoom);
    }
    weld::mend(transaction, if kind.is_weldable() { &others } else { &blocks })?;
    stack::settle(transaction, Hanging::Anchors)
}

pub(super) fn use_block(transaction: &mut Transaction, block: Block) -> Result<(), Refusal> {
    let block = found(transaction.build(), block)?;
    let catalog = transaction.build().catalog();
    let kind = &catalog[block.kind];
    if kind.house().is_some() {
        let has_changed = house::reroll(transaction, block);
        return has_changed
            .then_some(())
            .ok_or_else(|| Objection::NoOtherDetails.to(block, transaction.build().catalog()));
    }
    if kind.blast().is_some() {
        return harm::shatter(transaction, block);
    }
    match kind.used(block.state) {
        Some((state, _)) if water::would_douse(transaction.build(), Block { state, ..block }).is_some() => {
            return Err(Refusal::UnderWater);
        }
        Some((state, _)) => transaction.replace(block, Block { state, ..block }),
        None if kind.hook(Hook::Use).is_some() => {}
        None => return Err(Objection::NotUsable.to(block, catalog)),
    }
    Ok(())
}

pub(super) fn set_gravity(transaction: &mut Transaction, on: bool) -> Result<(), Refusal> {
    if on == transaction.build().gravity() {
        return Ok(());
    }
    transaction.switch_gravity();
    if on { stack::settle_all(transaction, Hanging::Anchors) } else { Ok(()) }
}
