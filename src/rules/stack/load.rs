//! Finds the blocks that move together with a block because it carries them.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::flat;
use crate::build::{Block, Build, MAX_PIECE, Refusal};
use crate::rules::weld;
use crate::space::Side;

/// A block, called the *bearer*, together with everything that is welded to it or that it carries.
#[derive(Clone, Debug)]
pub(crate) struct Load {
    /// Every block of the load, starting with the bearer.
    blocks: Vec<Block>,
    /// The same blocks as `blocks`, for fast look-up.
    members: FxHashSet<Block>,
}

/// Whether a block counts as held between two other blocks on opposite sides, and so is not carried by what is under
/// it. This test applies only with gravity off, when nothing else tells such a block from a load.
fn is_lintel(build: &Build, block: Block) -> bool {
    let is_structure = |block: Block| !build.catalog()[block.kind].is_figure();
    let is_held = |side| {
        build
            .beside(block.cells(build.catalog()), side)
            .any(|other| is_structure(other) && (block.weld.is_none() || other.weld != block.weld))
    };
    !build.gravity()
        && is_structure(block)
        && [Side::East, Side::South].into_iter().any(|side| is_held(side) && is_held(side.opposite()))
}

impl Load {
    /// The bearer and the blocks that rest on nothing else. These move with the bearer when it walks away.
    pub(crate) fn borne_by(build: &Build, bearer: Block) -> Result<Self, Refusal> {
        Self::gather(build, bearer, |load, piece| {
            let beneath = |&block: &Block| build.beside(block.cells(build.catalog()), Side::Down);
            let is_own =
                |under: Block| load.members.contains(&under) || (under.weld.is_some() && under.weld == piece[0].weld);
            piece.iter().all(|&block| block.at.0.y > 0 && !is_lintel(build, block))
                && piece.iter().flat_map(beneath).all(is_own)
        })
    }

    /// The bearer and the blocks that rest on it even in part. These move with the bearer when it rises.
    pub(super) fn lifted_by(build: &Build, bearer: Block) -> Result<Self, Refusal> {
        Self::gather(build, bearer, |_, _| true)
    }

    /// Collects a load from the bearer upwards, one welded piece at a time, and then adds the flat things that lie on
    /// it. `comes_along` decides whether a piece that rests on the load so far joins the load.
    fn gather(build: &Build, bearer: Block, comes_along: impl Fn(&Self, &[Block]) -> bool) -> Result<Self, Refusal> {
        let catalog = build.catalog();
        let mut load = Self { blocks: Vec::new(), members: FxHashSet::default() };
        load.add(weld::piece(build, bearer));
        let mut next = 0;
        while let Some(&block) = load.blocks.get(next) {
            if load.blocks.len() > MAX_PIECE {
                return Err(Refusal::PieceTooLarge);
            }
            for above in build.beside(block.cells(catalog), Side::Up) {
                let is_movable = |block: &Block| !block.fixed && catalog[block.kind].foreign().is_none();
                if !load.members.contains(&above)
                    && let piece = weld::piece(build, above)
                    && piece.iter().all(is_movable)
                    && comes_along(&load, &piece)
                {
                    load.add(piece);
                }
            }
            next += 1;
        }
        load.add(load.blocks.iter().flat_map(|&block| flat::on(build, block)).collect());
        Ok(load)
    }

    fn add(&mut self, blocks: Vec<Block>) {
        self.members.extend(&blocks);
        self.blocks.extend(blocks);
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The total weight of the load without the bearer.
    pub(super) fn weight(&self, build: &Build) -> u64 {
        self.blocks[1..].iter().map(|block| u64::from(build.catalog()[block.kind].weight())).sum()
    }

    pub(crate) fn has(&self, block: Block) -> bool {
        self.members.contains(&block)
    }

    /// Whether there is room for the whole load to move by `offset` cells.
    pub(crate) fn fits(&self, build: &Build, offset: IVec3) -> bool {
        self.blocks.iter().all(|&block| {
            let room = block.room(build.catalog()).shifted(offset);
            let is_clear = || match build.catalog()[block.kind].is_flat() {
                true => build.flat_at(room.min).is_none_or(|other| self.has(other)),
                false => room.cells().all(|cell| build.block_at(cell).is_none_or(|other| self.has(other))),
            };
            build.cells().encloses(room) && is_clear()
        })
    }
}
