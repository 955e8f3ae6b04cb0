//! Finds the blocks that move together with a block because it carries them.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flat;
use crate::build::{Block, Build, MAX_PIECE, Refusal};
use crate::rules::{ground, weld};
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
            .contacts(block, side)
            .any(|other| is_structure(other) && (block.weld.is_none() || other.weld != block.weld))
    };
    !build.gravity()
        && is_structure(block)
        && [Side::East, Side::South].into_iter().any(|side| is_held(side) && is_held(side.opposite()))
}

fn is_movable(build: &Build, block: Block) -> bool {
    let kind = &build.catalog()[block.kind];
    let is_furnished = || kind.house().is_some() && build.has_objects_in(block.cells(build.catalog()));
    !block.fixed && kind.foreign().is_none() && !kind.is_land() && !is_furnished()
}

/// Why a piece that rests on a load does not move with it.
#[derive(Clone, Copy)]
enum Hindrance {
    /// A block of the piece is anchored, is on the ground, or is held between others.
    Permanent,
    /// The piece also rests on this block, which may yet turn out to be part of the load.
    RestsOn(Block),
}

impl Load {
    /// The bearer and the blocks that rest on nothing else. These move with the bearer when it walks away.
    pub(crate) fn borne_by(build: &Build, bearer: Block) -> Result<Self, Refusal> {
        let (mut load, mut next) = (Self::of_piece(build, bearer), 0);
        let mut hindrances = FxHashMap::default();
        while let Some(&block) = load.blocks.get(next) {
            if load.blocks.len() > MAX_PIECE {
                return Err(Refusal::PieceTooLarge);
            }
            for above in build.contacts(block, Side::Up) {
                if !load.has(above) {
                    load.add_piece_if_borne(build, above, &mut hindrances);
                }
            }
            next += 1;
        }
        Ok(load.with_flats(build))
    }

    /// Adds the piece that `start` is part of, unless something hinders it.
    ///
    /// The walk through the piece stops at the first hindrance, which is remembered for each block that the walk has
    /// seen. So a deck on many supports costs each of them only the distance to the next, and not the whole deck.
    fn add_piece_if_borne(&mut self, build: &Build, start: Block, hindrances: &mut FxHashMap<Block, Hindrance>) {
        let mut piece = Vec::new();
        let hindrance = weld::walk(build, start).take(MAX_PIECE + 1).find_map(|block| {
            piece.push(block);
            let known = hindrances.get(&block).copied();
            let known = known.filter(|known| !matches!(known, Hindrance::RestsOn(under) if self.has(*under)));
            known.or_else(|| self.hindrance_at(build, block))
        });
        match hindrance {
            Some(hindrance) => hindrances.extend(piece.iter().map(|&block| (block, hindrance))),
            None => self.add(piece),
        }
    }

    fn hindrance_at(&self, build: &Build, block: Block) -> Option<Hindrance> {
        if !is_movable(build, block) || ground::holds(build, block) || is_lintel(build, block) {
            return Some(Hindrance::Permanent);
        }
        let is_own = |under: &Block| self.has(*under) || (under.weld.is_some() && under.weld == block.weld);
        build.contacts(block, Side::Down).find(|under| !is_own(under)).map(Hindrance::RestsOn)
    }

    /// The bearer and the blocks that rest on it even in part. These move with the bearer when it rises.
    ///
    /// The error is the part that was gathered before a block turned up that cannot be moved, or with which `can_lift`
    /// refuses the weight. Flat things are not weighed.
    pub(super) fn lifted_by(build: &Build, bearer: Block, can_lift: impl Fn(u64) -> bool) -> Result<Self, Self> {
        let (mut load, mut next) = (Self::of_piece(build, bearer), 0);
        let mut weight = load.weight(build);
        if load.blocks.len() > 1 && !can_lift(weight) {
            return Err(load);
        }
        while let Some(&block) = load.blocks.get(next) {
            for above in build.contacts(block, Side::Up) {
                for part in (!load.has(above)).then(|| weld::walk(build, above)).into_iter().flatten() {
                    weight += u64::from(build.catalog()[part.kind].weight());
                    if !is_movable(build, part) || !can_lift(weight) || load.blocks.len() >= MAX_PIECE {
                        return Err(load);
                    }
                    load.add(vec![part]);
                }
            }
            next += 1;
        }
        Ok(load.with_flats(build))
    }

    fn of_piece(build: &Build, bearer: Block) -> Self {
        let blocks = weld::piece(build, bearer);
        Self { members: blocks.iter().copied().collect(), blocks }
    }

    /// Adds the flat things that lie on the load.
    fn with_flats(mut self, build: &Build) -> Self {
        self.add(self.blocks.iter().flat_map(|&block| flat::on(build, block)).collect());
        self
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
                true => build.flats_in(room).all(|other| self.has(other)),
                false => {
                    let mut met = build.blocks_in(room).filter(|&other| !self.has(other));
                    let is_an_object = build.catalog()[block.kind].house().is_none();
                    let may_be_indoors = is_an_object && !build.catalog()[block.kind].is_landscape();
                    met.all(|other| {
                        build.house_at(other.at) == Some(other) && may_be_indoors && build.is_in_one_room(room)
                    })
                }
            };
            build.cells().encloses(room) && is_clear()
        })
    }
}
