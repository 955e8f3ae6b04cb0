//! Elastic blocks, which lose height under a weight and regain it when they can.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::{Hanging, Load, fall_after_changes};
use crate::build::{Block, Build, MAX_PIECE, Op, Refusal, Transaction};
use crate::space::{Cell, CellBox, Side, gathered};

/// A cushion regains one cell in a round, and no kind is higher than this.
const ROUNDS: usize = 32;
/// How many blocks are weighed in one go. Past that, cushions stay as they are, or a small file of
/// a million stacked ones would take hours.
const MAX_WEIGHED: usize = 1_000_000;
/// A block matters to a cushion from this far, since it would touch once that rose.
const GAP: i32 = 2;
/// Weights are shared among columns in whole parts of this many, so that sums are exact.
const PARTS: u64 = 720_720;

fn is_elastic(build: &Build, block: Block) -> bool {
    build.catalog()[block.kind].elasticity() > 0
}

pub(super) fn all(build: &Build) -> Vec<Block> {
    let blocks = build.has_elastic_blocks().then(|| build.blocks());
    blocks.into_iter().flatten().filter(|&block| is_elastic(build, block)).collect()
}

/// The cushions whose load or whose room these changes may have changed.
pub(super) fn under(build: &Build, ops: &[Op]) -> Vec<Block> {
    if !build.has_elastic_blocks() {
        return Vec::new();
    }
    let catalog = build.catalog();
    let changed = gathered(ops.iter().filter_map(|op| op.block()).map(|block| block.room(catalog)));
    let mut seen = FxHashSet::default();
    let near = changed.into_iter().flat_map(|cells| build.blocks_in(cells.grown(GAP)));
    let mut blocks: Vec<_> = near.filter(|block| seen.insert(block.at)).collect();

    // Weight goes down and along welds. No load is larger than a piece may be.
    for followed in 0..blocks.len() + MAX_PIECE {
        let Some(&block) = blocks.get(followed) else { break };
        let cells = block.cells(catalog);
        let beneath = build.blocks_in(CellBox::new(cells.min - IVec3::Y * GAP, cells.size.with_y(GAP)));
        let welded =
            block.weld.into_iter().flat_map(|_| build.touching(cells)).filter(|other| other.weld == block.weld);
        blocks.extend(beneath.chain(welded).filter(|other| seen.insert(other.at)));
    }
    blocks.retain(|&block| is_elastic(build, block));
    blocks
}

/// How many cells a cushion would be pressed down by the stacks on it, if it first rose by `rise`, or
/// by a load if that is heavier. A load that is too large to count is heavy enough.
fn pressed(build: &Build, cushion: Block, rise: i32, load: &Result<Load, Refusal>) -> u8 {
    let catalog = build.catalog();
    let column = |mut cell: Cell| {
        let (mut weight, mut slack) = (0, rise);
        loop {
            match build.block_at(cell) {
                Some(block) if !block.fixed => {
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
    let (weight, kind) =
        (stacks.max(load.as_ref().map_or(u64::MAX, |load| load.weight(build))), &catalog[cushion.kind]);
    if build.gravity() { (weight / u64::from(kind.firmness())).min(kind.elasticity().into()) as u8 } else { 0 }
}

/// Brings cushions into balance with their loads, and then any that this disturbs.
pub(super) fn spring(transaction: &mut Transaction, mut cushions: Vec<Block>) -> Result<(), Refusal> {
    let mut weighed = 0;
    for _ in 0..ROUNDS {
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
        cushions = under(transaction.build(), &transaction.ops()[since..]);
    }
    Ok(())
}

/// Gives how many blocks it had to weigh.
fn adjust(transaction: &mut Transaction, cushion: Block) -> usize {
    let build = transaction.build();
    if !build.holds(cushion) {
        return 0;
    }
    let borne = Load::borne_by(build, cushion);
    let squashed = pressed(build, cushion, 0, &borne);
    if squashed > cushion.squashed {
        transaction.replace(cushion, Block { squashed, ..cushion });
    } else if cushion.squashed > 0
        && let load = Load::lifted_by(build, cushion)
        && pressed(build, cushion, 1, &load) < cushion.squashed
        && let Ok(load) = load
        && load.fits(build, IVec3::Y)
        && (build.gravity() || load.blocks()[1..].iter().all(|block| build.catalog()[block.kind].is_flat()))
    {
        let raised: Vec<_> =
            load.blocks()[1..].iter().map(|&block| (block, block.moved_to(block.at + IVec3::Y))).collect();
        transaction.shift(&raised);
        transaction.replace(cushion, Block { squashed: cushion.squashed - 1, ..cushion });
    }
    borne.map_or(MAX_PIECE, |load| load.blocks().len())
}
