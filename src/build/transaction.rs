//! Changes that are checked one by one, and kept all or not at all.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Block, Build, MAX_PARCELS, Refusal, Weld};
use crate::catalog::house::Details;
use crate::catalog::{Kind, KindId};
use crate::space::{Cell, PARCEL, Side};

/// The smallest change to a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add(Block),
    Remove(Block),
    /// The house gets other details.
    Detail(Block, Details),
    /// A kind's name passes from one version of it to another.
    Rename {
        from: KindId,
        to: KindId,
    },
    /// Gravity is switched to this from the opposite.
    Gravity(bool),
    /// The build gains a layer of parcels on a side, or loses an empty one.
    Resize(Side, i32),
}

impl Op {
    pub(crate) fn block(self) -> Option<Block> {
        match self {
            Self::Add(block) | Self::Remove(block) | Self::Detail(block, _) => Some(block),
            Self::Rename { .. } | Self::Gravity(_) | Self::Resize(..) => None,
        }
    }

    /// For a change of size, how far every block moves.
    pub(crate) fn shift(self) -> Option<IVec3> {
        let Self::Resize(side, layers) = self else { return None };
        Some((-side.step()).max(IVec3::ZERO) * layers * PARCEL)
    }

    pub(crate) fn inverse(self) -> Self {
        match self {
            Self::Add(block) => Self::Remove(block),
            Self::Remove(block) => Self::Add(block),
            Self::Detail(house, details) => Self::Detail(Block { details, ..house }, house.details),
            Self::Rename { from, to } => Self::Rename { from: to, to: from },
            Self::Resize(side, layers) => Self::Resize(side, -layers),
            Self::Gravity(on) => Self::Gravity(!on),
        }
    }
}

/// A block that fell, rose or walked to where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    pub block: Block,
    pub from: Cell,
}

/// How a change came about, for the screen to act out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    pub motions: Vec<Motion>,
    pub broken: Vec<Block>,
    /// The bombs that went off.
    pub blasts: Vec<Block>,
    /// What hooks had to say.
    pub messages: Vec<String>,
    /// Why the hooks were left out of a removal.
    pub fault: Option<String>,
}

/// A change in progress. Dropping it without [`commit`](Self::commit) rolls it back.
pub(crate) struct Transaction<'a> {
    build: &'a mut Build,
    done: Vec<Op>,
    /// How many of those gravity has had its say on.
    pub settled: usize,
    pub effects: Effects,
    /// The place of the motion that ends with each kind in each cell, for all before the latest shift.
    arrivals: FxHashMap<(KindId, Cell), usize>,
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(build: &'a mut Build) -> Self {
        Self { build, done: Vec::new(), settled: 0, effects: Effects::default(), arrivals: FxHashMap::default() }
    }

    /// The build with everything done so far.
    pub(crate) fn build(&self) -> &Build {
        self.build
    }

    pub(crate) fn add(&mut self, block: Block) -> Result<(), Refusal> {
        self.build.add_run(block, IVec3::ONE)?;
        self.done.push(Op::Add(block));
        Ok(())
    }

    pub(crate) fn remove(&mut self, block: Block) -> Result<(), Refusal> {
        self.run(Op::Remove(self.build.find(block).ok_or(Refusal::NoSuchBlock)?));
        Ok(())
    }

    /// Puts a block in the place of one that is exactly as it is in the build. Nothing is checked.
    pub(crate) fn replace(&mut self, old: Block, new: Block) {
        if old != new {
            self.run(Op::Remove(old));
            self.run(Op::Add(new));
        }
    }

    /// Moves blocks all at once, each from exactly as it is to a place that is known to be free.
    pub(crate) fn shift(&mut self, moves: &[(Block, Block)]) {
        self.done.reserve(2 * moves.len());
        moves.iter().for_each(|&(old, _)| self.run(Op::Remove(old)));
        moves.iter().for_each(|&(_, new)| self.run(Op::Add(new)));

        // A block that has moved before still has one motion, from where it first was.
        let motions = &mut self.effects.motions;
        let known = self.arrivals.len();
        self.arrivals
            .extend((known..motions.len()).map(|place| ((motions[place].block.kind, motions[place].block.at), place)));
        let earlier: Vec<_> = moves.iter().map(|(old, _)| self.arrivals.remove(&(old.kind, old.at))).collect();
        for (&(old, block), earlier) in moves.iter().zip(earlier) {
            match earlier {
                Some(place) => {
                    motions[place].block = block;
                    self.arrivals.insert((block.kind, block.at), place);
                }
                None => motions.push(Motion { block, from: old.at }),
            }
        }
    }

    /// `house` must be exactly as it is in the build.
    pub(crate) fn detail(&mut self, house: Block, details: Details) {
        self.run(Op::Detail(house, details));
    }

    pub(crate) fn switch_gravity(&mut self) {
        self.run(Op::Gravity(!self.build.gravity));
    }

    pub(crate) fn grow(&mut self, side: Side) -> Result<(), Refusal> {
        if side == Side::Down || self.build.size()[side.axis()] == MAX_PARCELS {
            return Err(Refusal::Size);
        }
        self.run(Op::Resize(side, 1));
        Ok(())
    }

    pub(crate) fn new_weld(&mut self) -> Weld {
        self.build.new_weld()
    }

    /// Everything done so far, in order.
    pub(crate) fn ops(&self) -> &[Op] {
        &self.done
    }

    /// Gives the name of `old` to a new version of the kind. Its blocks are the caller's to replace.
    pub(crate) fn supersede(&mut self, old: KindId, new: Arc<Kind>) -> Result<KindId, Refusal> {
        let to = self.build.catalog_mut().add(new)?;
        self.run(Op::Rename { from: old, to });
        Ok(to)
    }

    /// Forgets the blocks that were added only to be removed again, such as one that was dropped.
    pub(crate) fn condense(&mut self) {
        let first_add = self.done.iter().position(|op| matches!(op, Op::Add(_))).unwrap_or(self.done.len());
        if self.done[first_add..].iter().any(|op| matches!(op, Op::Remove(_))) {
            let (mut added, mut is_kept) = (FxHashMap::default(), vec![true; self.done.len()]);
            for (index, op) in self.done.iter().enumerate() {
                match op {
                    Op::Add(block) => _ = added.insert(block, index),
                    Op::Remove(block) => {
                        _ = added.remove(block).map(|add| (is_kept[add], is_kept[index]) = (false, false))
                    }
                    _ => {}
                }
            }
            let mut is_kept = is_kept.into_iter();
            self.done.retain(|_| is_kept.next() == Some(true));
        }
        self.settled = self.done.len();
    }

    /// Keeps the changes, and gives them in order.
    pub(crate) fn commit(mut self) -> (Vec<Op>, Effects) {
        // Since it moved, a house may have got other details, and a cushion another height.
        if self.build.has_houses() || self.build.has_elastic_blocks() {
            for motion in &mut self.effects.motions {
                motion.block = self.build.find(motion.block).unwrap_or(motion.block);
            }
        }
        (std::mem::take(&mut self.done), std::mem::take(&mut self.effects))
    }

    fn run(&mut self, op: Op) {
        self.build.replay(op);
        self.done.push(op);
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        while let Some(op) = self.done.pop() {
            self.build.replay(op.inverse());
        }
    }
}
