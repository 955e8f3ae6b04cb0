//! A block with all that it carries.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::flat;
use crate::build::{Block, Build, MAX_PIECE, Refusal};
use crate::rules::weld;
use crate::space::Side;

#[derive(Clone, Debug)]
pub(crate) struct Load {
    /// The bearer first.
    blocks: Vec<Block>,
    members: FxHashSet<Block>,
}

/// Whether a block is held between two others. With gravity off, nothing else tells it from a load.
fn is_lintel(build: &Build, block: Block) -> bool {
    let is_built = |block: Block| !build.catalog()[block.kind].is_figure();
    let is_held = |side| {
        build
            .beside(block.cells(build.catalog()), side)
            .any(|other| is_built(other) && (block.weld.is_none() || other.weld != block.weld))
    };
    !build.gravity()
        && is_built(block)
        && [Side::East, Side::South].into_iter().any(|side| is_held(side) && is_held(side.opposite()))
}

impl Load {
    /// The bearer and what rests on it alone, which goes along when it walks away.
    pub(crate) fn borne_by(build: &Build, bearer: Block) -> Result<Self, Refusal> {
        Self::gather(build, bearer, |load, piece| {
            let beneath = |&block: &Block| build.beside(block.cells(build.catalog()), Side::Down);
            let is_own =
                |under: Block| load.members.contains(&under) || (under.weld.is_some() && under.weld == piece[0].weld);
            piece.iter().all(|&block| block.at.0.y > 0 && !is_lintel(build, block))
                && piece.iter().flat_map(beneath).all(is_own)
        })
    }

    /// The bearer and all that rests on it at all, which goes along when it rises.
    pub(super) fn lifted_by(build: &Build, bearer: Block) -> Result<Self, Refusal> {
        Self::gather(build, bearer, |_, _| true)
    }

    fn gather(build: &Build, bearer: Block, comes_along: impl Fn(&Self, &[Block]) -> bool) -> Result<Self, Refusal> {
        let catalog = build.catalog();
        let mut load = Self { blocks: Vec::new(), members: FxHashSet::default() };
        load.take(weld::piece(build, bearer));
        let mut followed = 0;
        while let Some(&block) = load.blocks.get(followed) {
            if load.blocks.len() > MAX_PIECE {
                return Err(Refusal::PieceTooLarge);
            }
            for above in build.beside(block.cells(catalog), Side::Up) {
                let is_loose = |block: &Block| !block.fixed && catalog[block.kind].foreign().is_none();
                if !load.members.contains(&above)
                    && let piece = weld::piece(build, above)
                    && piece.iter().all(is_loose)
                    && comes_along(&load, &piece)
                {
                    load.take(piece);
                }
            }
            followed += 1;
        }
        load.take(load.blocks.iter().flat_map(|&block| flat::on(build, block)).collect());
        Ok(load)
    }

    fn take(&mut self, blocks: Vec<Block>) {
        self.members.extend(&blocks);
        self.blocks.extend(blocks);
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// What all of it weighs but the bearer.
    pub(super) fn weight(&self, build: &Build) -> u64 {
        self.blocks[1..].iter().map(|block| u64::from(build.catalog()[block.kind].weight())).sum()
    }

    pub(crate) fn has(&self, block: Block) -> bool {
        self.members.contains(&block)
    }

    /// Whether there is room for all of it that far from where it is.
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
