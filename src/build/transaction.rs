//! Changes that are checked one by one, and kept all or not at all.

use std::sync::Arc;

use glam::IVec3;

use super::{Block, Build, Refusal};
use crate::catalog::house::Details;
use crate::catalog::{Kind, KindId};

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
}

impl Op {
    pub(crate) fn block(self) -> Option<Block> {
        match self {
            Self::Add(block) | Self::Remove(block) | Self::Detail(block, _) => Some(block),
            Self::Rename { .. } => None,
        }
    }

    pub(crate) fn inverse(self) -> Self {
        match self {
            Self::Add(block) => Self::Remove(block),
            Self::Remove(block) => Self::Add(block),
            Self::Detail(house, details) => Self::Detail(Block { details, ..house }, house.details),
            Self::Rename { from, to } => Self::Rename { from: to, to: from },
        }
    }
}

/// A change in progress. Dropping it without [`commit`](Self::commit) rolls it back.
pub(crate) struct Transaction<'a> {
    build: &'a mut Build,
    done: Vec<Op>,
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(build: &'a mut Build) -> Self {
        Self { build, done: Vec::new() }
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

    /// `house` must be exactly as it is in the build.
    pub(crate) fn detail(&mut self, house: Block, details: Details) {
        self.run(Op::Detail(house, details));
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

    /// Keeps the changes, and gives them in order.
    pub(crate) fn commit(mut self) -> Vec<Op> {
        std::mem::take(&mut self.done)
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
