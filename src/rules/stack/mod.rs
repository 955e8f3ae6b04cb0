//! Stacks: how the blocks of a column lie on each other, and which blocks fall after an edit.
//!
//! A block is *held* if it is land or on the ground, lies on a held block, is welded to one, or is `fixed`
//! and touches one. What is not held falls, all at once, and sticks to nothing on the way.

mod cushion;
mod fall;
mod flat;
mod load;
mod support;
#[cfg(test)]
mod tests;

pub(crate) use flat::{TALLEST_FIGURE, dip, sag};
use glam::IVec3;
pub(crate) use load::Load;

use crate::build::{Block, Build, Group, Op, Refusal, Transaction};
use crate::catalog::house::SIZE;
use crate::rules::land::path;
use crate::rules::{ground, house, walking};
use crate::space::{Cell, CellBox, Side, covering_boxes};

/// Blocks that lie one on another in a column, and the room above them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stack {
    /// The height at which the stack begins: the ground, or the underside of a block that is fixed in place.
    pub base: i32,
    /// The total height of the stack's blocks, in cells.
    pub height: i32,
    /// The number of free cells below the next stack or the top of the build.
    pub room: i32,
    /// The stack's blocks from the bottom up, including flat things.
    pub blocks: Vec<Block>,
}

/// The stacks of a column, from the ground up. A column outside the build has none.
///
/// A block counts as fixed in place if it is anchored, or if it has nothing directly beneath it in this column, like
/// the middle of a plank across a gap. What is inside a house is not listed.
pub fn stacks(build: &Build, x: i32, z: i32) -> Vec<Stack> {
    let column = CellBox::new(Cell::new(x, 0, z), IVec3::new(1, build.cells().size.y, 1));
    if !build.cells().encloses(column) {
        return Vec::new();
    }
    let mut contents: Vec<_> = build.flats_in(column).chain(build.blocks_in(column)).collect();
    contents.retain(|&block| !build.is_indoors(block));
    contents.sort_by_key(|block| block.at.0.y);

    let begin = |base| Stack { base, height: 0, room: column.size.y - base, blocks: Vec::new() };
    let (mut stacks, mut last) = (Vec::new(), begin(0));
    for block in contents {
        let (bottom, height) = (block.at.0.y, block.cells(build.catalog()).size.y);
        if height > 0 && bottom > 0 && (block.fixed || bottom > last.base + last.height) {
            last.room = bottom - last.base - last.height;
            stacks.push(std::mem::replace(&mut last, begin(bottom)));
        }
        (last.height, last.room) = (last.height + height, last.room - height);
        last.blocks.push(block);
    }
    stacks.push(last);
    stacks
}

/// What becomes of something that is put down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Settling {
    /// The blocks stay where they are put.
    Rest,
    /// The blocks have nothing beneath them, and stick to a block that they touch.
    Anchor,
    /// The blocks fall by this many cells.
    Drop(i32),
}

/// What would become of a group if it were put down where it is, in a build that has settled.
pub(crate) fn settling(build: &Build, group: &Group) -> Settling {
    let is_flat = group.single().is_some_and(|block| build.catalog()[block.kind].is_flat());
    let boxes = || group.shape().iter().map(|cells| cells.shifted(group.cells().min.0));
    let touches = |side| boxes().any(|cells| is_touched(build, cells, side));
    let is_borne = |block: Block| ground::holds(build, block) || path::is_bridge(build, block);
    let is_on_the_ground = ground::is_under(build, group.cells().min) || group.single().is_some_and(is_borne);
    if !(build.gravity() || is_flat) || is_on_the_ground || touches(Side::Down) {
        Settling::Rest
    } else if !is_flat && Side::ALL.into_iter().any(touches) {
        Settling::Anchor
    } else {
        let gaps = boxes().flat_map(underside).map(|cell| cell.0.y - build.floor_under(cell));
        Settling::Drop(gaps.min().unwrap_or(0))
    }
}

/// Whether anything would bear on one side of a block in these cells.
pub(crate) fn is_touched(build: &Build, cells: CellBox, side: Side) -> bool {
    if build.has_houses_in(cells) {
        cells.beside(side).cells().any(|cell| build.facing(cell - side.step(), side).is_some())
    } else {
        !build.is_vacant(cells.beside(side))
    }
}

/// A box's lowest cells.
fn underside(cells: CellBox) -> impl Iterator<Item = Cell> {
    CellBox::new(cells.min, cells.size.with_y(1)).cells()
}

/// What happens to a block that nothing holds, but that touches a held one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hanging {
    Falls,
    /// The block becomes anchored, as a block that has just been put down does.
    Anchors,
}

/// Applies gravity to the changes that a transaction has made since it was last settled. Flat things fall even when the
/// build's gravity is off.
pub(crate) fn settle(transaction: &mut Transaction, hanging: Hanging) -> Result<(), Refusal> {
    let since = transaction.settled;
    fall_after_changes(transaction, hanging)?;
    let cushions = cushion::under(transaction.build(), &transaction.ops()[since..]);
    cushion::spring(transaction, cushions)
}

/// Lets gravity act on the whole build.
pub(crate) fn settle_all(transaction: &mut Transaction, hanging: Hanging) -> Result<(), Refusal> {
    let build = transaction.build();
    let (flats, loose) = (flat::all_in_the_air(build)?, support::loose(build, support::overhanging(build))?);
    let_go(transaction, loose, flats, hanging)?;
    let cushions = cushion::lowest(transaction.build());
    cushion::spring(transaction, cushions)
}

/// Lets fall the bridges, houses and figures that stood over the water which the operations from `start` on have taken away.
pub(crate) fn follow_water(transaction: &mut Transaction, start: usize) -> Result<(), Refusal> {
    let (build, ops) = (transaction.build(), &transaction.ops()[start..]);
    // A block that is put in the sea takes its water away too.
    let takes_water = |op: &&Op| match op {
        Op::Add(_) => build.sea() > 0 && build.has_flats(),
        _ => matches!(op, Op::Pond { is_full: false, .. } | Op::Sea { .. }),
    };
    let regions = covering_boxes(ops.iter().filter(takes_water).filter_map(|op| op.cells(build)));
    let flats = regions.iter().flat_map(|region| build.flats_in(region.grown(1)));
    let bridges = flats.filter(|flat| build.catalog()[flat.kind].is_path()).collect();
    let houses = regions.iter().filter(|_| build.gravity()).flat_map(|&region| house::shaped_by(build, region));
    let near = regions.iter().filter(|_| build.gravity()).flat_map(|region| build.models_in(region.grown(SIZE + 2)));
    let loose = support::loose(build, houses.chain(near.filter(|block| build.catalog()[block.kind].is_figure())))?;
    let since = transaction.ops().len();
    let_go(transaction, loose, bridges, Hanging::Falls)?;
    cushion::spring(transaction, cushion::under(transaction.build(), &transaction.ops()[since..]))
}

fn fall_after_changes(transaction: &mut Transaction, hanging: Hanging) -> Result<(), Refusal> {
    let (build, ops) = (transaction.build(), &transaction.ops()[transaction.settled..]);
    let added = ops.iter().filter_map(|op| if let Op::Add(block) = *op { Some(block) } else { None });
    let removed = ops.iter().filter_map(|op| if let Op::Remove(block) = *op { Some(block) } else { None });
    let is_flat = |block: &Block| build.catalog()[block.kind].is_flat();
    let bridges = removed.clone();
    let (added, removed) = (added.filter(|&block| build.holds(block)), removed.filter(|block| !is_flat(block)));

    let (mut loose, mut flats) = (Vec::new(), Vec::new());
    if build.has_flats() {
        flats.extend(added.clone().filter(is_flat).chain(removed.clone().flat_map(|block| flat::on(build, block))));
    }
    if build.gravity() {
        // A house that comes or goes also changes which of its neighbours' sides are walls.
        let houses = added.clone().chain(removed.clone()).filter(|block| build.catalog()[block.kind].house().is_some());
        let by_walls = houses.flat_map(|house| build.objects_in(house.cells(build.catalog()).grown(1)));
        let on_decks = bridges.flat_map(|block| walking::figures_on_the_deck_of(build, block));
        let leaning = removed.flat_map(|block| support::leaning_on(build, block)).chain(by_walls).chain(on_decks);
        loose = support::loose(build, added.filter(|block| !is_flat(block)).chain(leaning))?;
    }
    let_go(transaction, loose, flats, hanging)
}

/// Drops the `loose` blocks and whatever lies on them, and also any of `flats` that have no surface beneath them.
fn let_go(
    transaction: &mut Transaction,
    mut loose: Vec<Block>,
    mut flats: Vec<Block>,
    hanging: Hanging,
) -> Result<(), Refusal> {
    transaction.settled = transaction.ops().len();
    if loose.is_empty() && flats.is_empty() {
        return Ok(());
    }
    if hanging == Hanging::Anchors {
        for block in support::anchor(transaction.build(), &mut loose) {
            transaction.replace(block, Block { fixed: true, ..block });
        }
    }
    let build = transaction.build();
    let falls = fall::Falls::of(build, loose);
    flats.extend(falls.blocks().flat_map(|block| flat::on(build, block)));
    let landings = flat::landings(build, flats, &falls);
    transaction.shift(&falls.into_moves());
    flat::land(transaction, landings)?;
    transaction.settled = transaction.ops().len();
    Ok(())
}
