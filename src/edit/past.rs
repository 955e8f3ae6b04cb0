//! An author's undo history as plain changes, which can be stored and given to a new session.

use rustc_hash::FxHashMap;

use super::Change;
use crate::build::{Block, Build, Effects, Op};
use crate::catalog::KindId;

/// The steps of a history, for a build that has had only that author.
#[derive(Clone, Debug, Default)]
pub(crate) struct Past {
    /// Each step as it is done, the oldest first.
    pub steps: Vec<Change>,
    /// How many of the last steps are undone, and can be redone.
    pub undone: usize,
}

impl Past {
    /// The build as it was before the oldest step, given the build as it is now. It keeps all its kinds.
    pub(crate) fn rewound(&self, mut build: Build) -> Build {
        let done = self.steps[..self.steps.len() - self.undone].iter().flat_map(Change::ops);
        done.rev().for_each(|op| build.replay(op.inverse()));
        build
    }

    /// Makes this history of the build `from` fit the build `onto`, if the two have the same blocks and settings.
    /// Their catalogs may differ, and `onto` gains the kinds that the steps need.
    pub(crate) fn transferred(&self, from: &Build, onto: &mut Build) -> Option<Self> {
        let mut kinds = from.kinds_in_use();
        kinds.extend(self.steps.iter().flat_map(Change::ops).flat_map(|op| op.kinds()));
        let (theirs, mut copy) = (from.catalog(), onto.clone());
        let mut counterparts = FxHashMap::default();
        for id in theirs.with_script_kinds(kinds) {
            let (kind, catalog) = (theirs.shared(id), copy.catalog_mut());
            // A build must not have both a kind and placeholders for it, so neither may come back beside the other.
            let is_installed_since = kind.foreign().is_some() && catalog.find(kind.name()).is_some();
            if is_installed_since && theirs.find(kind.name()).is_none() {
                return None;
            }
            let is_named = theirs.find(kind.name()) == Some(id);
            counterparts.insert(id, if is_named { catalog.define(kind) } else { catalog.add(kind) }.ok()?);
        }

        let kind = |id: KindId| counterparts[&id];
        let block = |block: Block| Block { kind: kind(block.kind), ..block };
        if !from.has_the_settings_of(onto) || !from.blocks().map(block).eq(onto.blocks()) {
            return None;
        }
        let op = |&op: &Op| match op {
            Op::Add(own) => Op::Add(block(own)),
            Op::Remove(own) => Op::Remove(block(own)),
            Op::Detail(house, details, cause) => Op::Detail(block(house), details, cause),
            Op::Rename { from, to } => Op::Rename { from: kind(from), to: kind(to) },
            Op::Gravity(_) | Op::Hour { .. } | Op::Resize(..) | Op::Sea { .. } | Op::Pond { .. } => op,
        };
        copy.last_weld = copy.last_weld.max(from.last_weld);
        *onto = copy;
        let steps = self.steps.iter().map(|step| Change::new(step.ops().iter().map(op).collect(), Effects::default()));
        Some(Self { steps: steps.collect(), undone: self.undone })
    }
}
