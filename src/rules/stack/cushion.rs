//! Elastic blocks, which lose height under a weight and regain it when they can.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Hanging, Load, fall_after_changes, underside};
use crate::build::{Block, Build, Op, Refusal, Transaction};
use crate::space::{Cell, Side};

/// A cushion regains one cell in a round, and no kind is higher than this.
const ROUNDS: usize = 32;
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
    let mut tops = FxHashMap::default();
    for cells in ops.iter().filter_map(|op| op.block()).map(|block| block.room(build.catalog())) {
        // A wide block beneath may have been all that kept a cushion in another column down.
        let beneath = build.beside(cells, Side::Down).map(|block| block.cells(build.catalog()));
        for Cell(column) in beneath.chain([cells]).flat_map(underside) {
            let top = tops.entry((column.x, column.z)).or_insert(0);
            *top = cells.end().y.max(*top);
        }
    }
    let downwards = |((x, z), top)| {
        let next = move |y| build.block_at(Cell::new(x, build.floor_under(Cell::new(x, y, z)) - 1, z));
        std::iter::successors(next(top), move |block| next(block.at.0.y))
    };
    tops.into_iter().flat_map(downwards).filter(|&block| is_elastic(build, block)).collect()
}

/// How many cells the stacks on a cushion would press it down, if it first rose by `rise`.
fn pressed(build: &Build, cushion: Block, rise: i32) -> u8 {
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
    let columns = cushion.cells(catalog).beside(Side::Up).cells().filter(|_| build.gravity());
    let (weight, kind) = (columns.map(column).fold(0, u64::saturating_add), &catalog[cushion.kind]);
    (weight / PARTS / u64::from(kind.firmness())).min(kind.elasticity().into()) as u8
}

/// Brings cushions into balance with their loads, and then any that this disturbs.
pub(super) fn spring(transaction: &mut Transaction, mut cushions: Vec<Block>) -> Result<(), Refusal> {
    for _ in 0..ROUNDS {
        let since = transaction.ops().len();
        cushions.sort_unstable_by_key(|block| [block.at.0.y, block.at.0.z, block.at.0.x]);
        cushions.dedup();
        cushions.into_iter().for_each(|cushion| adjust(transaction, cushion));
        if transaction.ops().len() == since {
            break;
        }
        fall_after_changes(transaction, Hanging::Falls)?;
        cushions = under(transaction.build(), &transaction.ops()[since..]);
    }
    Ok(())
}

fn adjust(transaction: &mut Transaction, cushion: Block) {
    let build = transaction.build();
    if !build.holds(cushion) {
        return;
    }
    let squashed = pressed(build, cushion, 0);
    if squashed > cushion.squashed {
        transaction.replace(cushion, Block { squashed, ..cushion });
    } else if pressed(build, cushion, 1) < cushion.squashed
        && let Ok(load) = Load::lifted_by(build, cushion)
        && load.fits(build, IVec3::Y)
        && (build.gravity() || load.blocks()[1..].iter().all(|block| build.catalog()[block.kind].is_flat()))
    {
        let raised: Vec<_> =
            load.blocks()[1..].iter().map(|&block| (block, block.moved_to(block.at + IVec3::Y))).collect();
        transaction.shift(&raised);
        transaction.replace(cushion, Block { squashed: cushion.squashed - 1, ..cushion });
    }
}
