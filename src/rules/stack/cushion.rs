//! Cushions: elastic blocks, which lose height under a weight and regain it when they can.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::{Hanging, Load, fall_after_changes};
use crate::build::{Block, Build, MAX_PIECE, Op, Refusal, Transaction};
use crate::rules::weld::welded_neighbours;
use crate::space::{Cell, CellBox, Side, covering_boxes};

/// The most rounds of adjustment in one call of [`spring`]. A cushion regains one cell in a round, and no kind is more
/// cells high than this.
const MAX_ROUNDS: usize = 32;
/// The most blocks that one call of [`spring`] weighs. Past this limit cushions stay as they are, because a small file
/// of a million stacked cushions would otherwise take hours.
const MAX_WEIGHED: usize = 1_000_000;
/// How many cells away a block can affect a cushion. A block need not touch the cushion, because the cushion may rise
/// to meet it.
const GAP: i32 = 2;
/// A weight is multiplied by this number before it is shared among a block's columns. Every number from 1 to 16 divides
/// it, so the shares of the usual sizes add up exactly.
const PARTS: u64 = 720_720;

fn is_elastic(build: &Build, block: Block) -> bool {
    build.catalog()[block.kind].elasticity() > 0
}

/// Every cushion in the build, or if there are more than [`spring`] weighs, those in the lowest layers of cells.
pub(super) fn lowest(build: &Build) -> Vec<Block> {
    let (mut cushions, size) = (Vec::new(), build.cells().size);
    for y in (0..size.y).filter(|_| build.has_elastic_blocks()) {
        let layer = build.blocks_in(CellBox::new(Cell::new(0, y, 0), size.with_y(1)));
        cushions.extend(layer.filter(|&block| block.at.0.y == y && is_elastic(build, block)));
        if cushions.len() >= MAX_WEIGHED {
            break;
        }
    }
    cushions
}

/// The cushions whose load or headroom may have been changed by `ops`.
pub(super) fn under(build: &Build, ops: &[Op]) -> Vec<Block> {
    if !build.has_elastic_blocks() {
        return Vec::new();
    }
    let catalog = build.catalog();
    let changed = covering_boxes(ops.iter().filter_map(|op| op.block()).map(|block| block.room(catalog)));
    let mut seen = FxHashSet::default();
    let near = changed.into_iter().flat_map(|cells| build.blocks_in(cells.grown(GAP)));
    let mut blocks: Vec<_> = near.filter(|block| seen.insert(*block)).collect();

    // The search follows weight downwards and along welds. It can stop after `MAX_PIECE` more blocks, because no load
    // is larger than that.
    for next in 0..blocks.len() + MAX_PIECE {
        let Some(&block) = blocks.get(next) else { break };
        let cells = block.cells(catalog);
        let beneath = build.blocks_in(CellBox::new(cells.min - IVec3::Y * GAP, cells.size.with_y(GAP)));
        blocks.extend(beneath.chain(welded_neighbours(build, block)).filter(|other| seen.insert(*other)));
    }
    blocks.retain(|&block| is_elastic(build, block));
    blocks
}

/// How many cells a cushion would be pressed down if it first rose by `rise` cells.
///
/// The weight is that of the stacks directly on the cushion, or `load_weight` if that is more. With gravity off, the
/// answer is zero.
fn compression(build: &Build, cushion: Block, rise: i32, load_weight: u64) -> u8 {
    let catalog = build.catalog();
    let column = |mut cell: Cell| {
        let (mut weight, mut slack) = (0, rise);
        loop {
            let is_own_ceiling =
                build.house_at(cell - IVec3::Y).is_some() && build.wall_beside(cell, Side::Down).is_some();
            if is_own_ceiling && build.is_indoors(cushion) {
                return weight;
            }
            match if build.is_indoors(cushion) { build.object_at(cell) } else { build.outermost_at(cell) } {
                Some(block) if !block.fixed && !catalog[block.kind].is_land() => {
                    let size = block.cells(catalog).size;
                    weight += (u64::from(catalog[block.kind].weight()) * PARTS).div_ceil((size.x * size.z) as u64);
                    cell.0.y = block.at.0.y + size.y;
                }
                None if slack > 0 => (cell.0.y, slack) = (cell.0.y + 1, slack - 1),
                _ => return weight,
            }
        }
    };
    let stacks = cushion.cells(catalog).beside(Side::Up).cells().map(column).fold(0, u64::saturating_add) / PARTS;
    let (weight, kind) = (stacks.max(load_weight), &catalog[cushion.kind]);
    if build.gravity() { (weight / u64::from(kind.firmness())).min(kind.elasticity().into()) as u8 } else { 0 }
}

/// Adjusts the height of each cushion to its load, and then does the same for any cushions that this disturbs.
pub(super) fn spring(transaction: &mut Transaction, mut cushions: Vec<Block>) -> Result<(), Refusal> {
    let mut weighed = 0;
    for _ in 0..MAX_ROUNDS {
        if cushions.is_empty() {
            break;
        }
        let since = transaction.ops().len();
        cushions.sort_unstable_by_key(|block| [block.at.0.y, block.at.0.z, block.at.0.x]);
        cushions.dedup();
        for cushion in cushions {
            if weighed < MAX_WEIGHED {
                weighed += adjust(transaction, cushion);
            }
        }
        if transaction.ops().len() == since {
            break;
        }
        fall_after_changes(transaction, Hanging::Falls)?;
        if weighed >= MAX_WEIGHED {
            break;
        }
        cushions = under(transaction.build(), &transaction.ops()[since..]);
    }
    Ok(())
}

/// Presses one cushion down as far as its load demands, or raises the cushion and its load by one cell if it can rise.
/// Returns how many blocks were weighed.
fn adjust(transaction: &mut Transaction, cushion: Block) -> usize {
    let build = transaction.build();
    if !build.holds(cushion) {
        return 0;
    }
    // A load that is too large to gather presses the cushion all the way down.
    let borne = Load::borne_by(build, cushion);
    let (weight, mut weighed) = borne.map_or((u64::MAX, MAX_PIECE), |load| (load.weight(build), load.blocks().len()));
    let squashed = compression(build, cushion, 0, weight);
    if squashed > cushion.squashed {
        transaction.replace(cushion, Block { squashed, ..cushion });
    } else if cushion.squashed > 0 {
        let (load, can_rise) = load_on_rising(build, cushion);
        weighed = weighed.max(load.blocks().len());
        if can_rise {
            let raised: Vec<_> =
                load.blocks()[1..].iter().map(|&block| (block, block.moved_to(block.at + IVec3::Y))).collect();
            transaction.shift(&raised);
            transaction.replace(cushion, Block { squashed: cushion.squashed - 1, ..cushion });
        }
    }
    weighed
}

/// What a squashed cushion would lift if it rose by one cell, and whether it can. If it cannot, the load may be only
/// the part that was enough to show that.
fn load_on_rising(build: &Build, cushion: Block) -> (Load, bool) {
    // With gravity off, a cushion lifts nothing but flat things.
    let weight_that_holds_it_down = u64::from(cushion.squashed) * u64::from(build.catalog()[cushion.kind].firmness());
    let can_lift = |weight: u64| build.gravity() && weight < weight_that_holds_it_down;
    match Load::lifted_by(build, cushion, can_lift) {
        Ok(load) => {
            let is_light = compression(build, cushion, 1, load.weight(build)) < cushion.squashed;
            let can_rise = is_light && load.fits(build, IVec3::Y);
            (load, can_rise)
        }
        Err(part) => (part, false),
    }
}
