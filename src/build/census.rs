//! How many blocks of each sort a build has.

use super::{Block, Build};
use crate::catalog::{Hook, Kind};

/// Counts the blocks, so that the rules for a sort of block can be skipped when there are none of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    all: i64,
    flat: i64,
    houses: i64,
    elastic: i64,
    /// The blocks that have a hook for changes beside them.
    listening: i64,
    /// The blocks that are anchored or welded.
    clinging: i64,
    /// See [`Build::has_landscape`].
    pub has_had_landscape: bool,
}

impl Census {
    pub(super) fn add(&mut self, block: Block, kind: &Kind, count: i64) {
        self.clinging += count * i64::from(block.fixed || block.weld.is_some());
        self.all += count;
        self.has_had_landscape |= kind.is_landscape();
        self.flat += count * i64::from(kind.is_flat());
        self.houses += count * i64::from(kind.house().is_some());
        self.listening += count * i64::from(kind.hook(Hook::Neighbour).is_some());
        self.elastic += count * i64::from(kind.elasticity() > 0);
    }
}

impl Build {
    /// The number of blocks, flat things included.
    pub fn count(&self) -> u64 {
        self.census.all as u64
    }

    pub(crate) fn has_flats(&self) -> bool {
        self.census.flat > 0
    }

    /// Whether the build may have land, nature or water. This stays true when the last of them has gone, so that what
    /// was drawn around it is still drawn again.
    pub(crate) fn has_landscape(&self) -> bool {
        self.census.has_had_landscape
    }

    pub(crate) fn has_houses(&self) -> bool {
        self.census.houses > 0
    }

    pub(crate) fn has_listeners(&self) -> bool {
        self.census.listening > 0
    }

    /// Whether any block is anchored or welded, and so can be held by a block that is not under it.
    pub(crate) fn has_clinging_blocks(&self) -> bool {
        self.census.clinging > 0
    }

    pub(crate) fn has_elastic_blocks(&self) -> bool {
        self.census.elastic > 0
    }
}
