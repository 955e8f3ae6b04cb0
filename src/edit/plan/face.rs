//! Pulls a face of something out, or pushes it in.

use rustc_hash::FxHashSet;

use super::Plan;
use crate::build::{Block, Build};
use crate::edit::layout::{belongs_with, beside};
use crate::space::{CellBox, Side};

/// The most blocks in a face.
pub(crate) const MAX_BLOCKS: usize = 4096;
/// The most layers that one gesture adds or removes.
pub(crate) const MAX_LAYERS: i32 = 32;

/// Blocks of one kind that lie side by side, and are all open on the same side in one plane.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    pub blocks: Vec<Block>,
    pub side: Side,
}

impl Face {
    /// The face that one side of a block is part of, unless that has too many blocks.
    pub(crate) fn of(build: &Build, start: Block, side: Side) -> Option<Self> {
        let catalog = build.catalog();
        let plane = |block: Block| block.room(catalog).beside(side).min.0[side.axis()];
        let is_in_it = |block: &Block| {
            let is_covered = || build.blocks_in(block.room(catalog).beside(side)).any(|other| other.kind == start.kind);
            block.kind == start.kind
                && plane(*block) == plane(start)
                && build.is_indoors(*block) == build.is_indoors(start)
                && !is_covered()
        };
        let (mut blocks, mut seen, mut followed) = (vec![start], FxHashSet::from_iter([start]), 0);
        while let Some(&block) = blocks.get(followed).filter(|_| blocks.len() <= MAX_BLOCKS) {
            let around = Side::ALL.into_iter().filter(|other| other.axis() != side.axis());
            let neighbours = around.flat_map(|other| build.blocks_in(block.room(catalog).beside(other)));
            blocks.extend(neighbours.filter(|next| is_in_it(next) && seen.insert(*next)));
            followed += 1;
        }
        (blocks.len() <= MAX_BLOCKS).then_some(Self { blocks, side })
    }

    /// The layer of cells just outside it.
    pub(crate) fn cells(&self, build: &Build) -> Option<CellBox> {
        self.blocks.iter().map(|block| block.room(build.catalog()).beside(self.side)).reduce(CellBox::union)
    }

    /// Adds some layers to it, or with a negative number takes them away. Each block's row stops at anything else.
    pub(crate) fn moved(&self, build: &Build, layers: i32) -> Plan {
        let (layers, mut plan) = (layers.clamp(-MAX_LAYERS, MAX_LAYERS), Plan::default());
        let mut seen = FxHashSet::default();
        for &block in &self.blocks {
            let at = |layer: i32| beside(build, block.pristine(), self.side.step() * layer);
            plan.added.extend((1..=layers).map(at).take_while(|&new| belongs_with(build, block, new)));
            let behind = (0..-layers).map(|depth| build.alike_at(&build.catalog()[block.kind], at(-depth).at));
            let alike = behind.map_while(|old| old.filter(|old| old.kind == block.kind));
            plan.removed.extend(alike.filter(|&old| seen.insert(old)));
        }
        plan
    }
}
