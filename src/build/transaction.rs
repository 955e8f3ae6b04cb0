//! Operations that are checked one by one, and kept all together or not at all.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Block, Build, DetailCause, Effects, Hour, Motion, NewKinds, Op, Place, Refusal, Weld};
use crate::catalog::house::Details;
use crate::catalog::{Catalog, Kind, KindId};
use crate::space::{Cell, Side};
use crate::task::{Activity, Progress};

/// Progress is reported, and cancelling is noticed, once in this many operations.
const OPS_BETWEEN_REPORTS: usize = 1024;

/// A change in progress. Dropping it without [`commit`](Self::commit) leaves the build exactly as it was.
pub(crate) struct Transaction<'a> {
    build: &'a mut Build,
    ops: Vec<Op>,
    /// How many of the operations gravity has already acted on.
    pub settled: usize,
    pub effects: Effects,
    /// For each block that moved before the latest shift, by its kind and cell, the index of its motion.
    arrivals: FxHashMap<(KindId, Cell), usize>,
    /// The kinds that were given their names by [`define`](Self::define).
    named: Vec<KindId>,
    /// The catalog as it was, once a kind has been added or named. No operation would take that back.
    original_catalog: Option<Arc<Catalog>>,
    original_last_weld: u32,
    progress: Option<&'a Progress>,
}

/// All that a finished transaction did.
pub(crate) struct Committed {
    pub ops: Vec<Op>,
    pub effects: Effects,
    pub new_kinds: NewKinds,
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(build: &'a mut Build) -> Self {
        Self::watched(build, None)
    }

    /// A transaction that reports to `progress`, and that can be cancelled through it.
    pub(crate) fn watched(build: &'a mut Build, progress: Option<&'a Progress>) -> Self {
        Self {
            original_last_weld: build.last_weld,
            build,
            ops: Vec::new(),
            settled: 0,
            effects: Effects::default(),
            arrivals: FxHashMap::default(),
            named: Vec::new(),
            original_catalog: None,
            progress,
        }
    }

    /// The build with everything done so far.
    pub(crate) fn build(&self) -> &Build {
        self.build
    }

    /// Everything done so far, in order.
    pub(crate) fn ops(&self) -> &[Op] {
        &self.ops
    }

    pub(crate) fn progress(&self) -> Option<&'a Progress> {
        self.progress
    }

    /// Reports how far the transaction has come, and refuses to go on if it has been cancelled.
    pub(crate) fn checkpoint(&self) -> Result<(), Refusal> {
        let Some(progress) = self.progress else { return Ok(()) };
        progress.report(Activity::Blocks { done: self.ops.len() });
        if progress.is_cancelled() { Err(Refusal::Cancelled) } else { Ok(()) }
    }

    fn checkpoint_now_and_then(&self) -> Result<(), Refusal> {
        if self.ops.len().is_multiple_of(OPS_BETWEEN_REPORTS) { self.checkpoint() } else { Ok(()) }
    }

    pub(crate) fn add(&mut self, block: Block) -> Result<(), Refusal> {
        self.build.add_run(block, IVec3::ONE)?;
        self.ops.push(Op::Add(block));
        self.checkpoint_now_and_then()
    }

    pub(crate) fn remove(&mut self, block: Block) -> Result<(), Refusal> {
        self.run(Op::Remove(self.build.find(block).ok_or(Refusal::NoSuchBlock)?));
        self.checkpoint_now_and_then()
    }

    /// Puts `new` in the place of `old`, which must be exactly as it is in the build. Nothing is checked.
    pub(crate) fn replace(&mut self, old: Block, new: Block) {
        if old != new {
            self.run(Op::Remove(old));
            self.run(Op::Add(new));
        }
    }

    /// Moves blocks all at once. Each must be exactly as it is in the build, and its new place must be free.
    pub(crate) fn shift(&mut self, moves: &[(Block, Block)]) {
        self.ops.reserve(2 * moves.len());
        moves.iter().for_each(|&(old, _)| self.run(Op::Remove(old)));
        moves.iter().for_each(|&(_, new)| self.run(Op::Add(new)));

        // A block that has moved before keeps its one motion, which starts where the block first was.
        let motions = &mut self.effects.motions;
        let known = self.arrivals.len();
        self.arrivals
            .extend((known..motions.len()).map(|index| ((motions[index].block.kind, motions[index].block.at), index)));
        let earlier: Vec<_> = moves.iter().map(|(old, _)| self.arrivals.remove(&(old.kind, old.at))).collect();
        for (&(old, block), earlier) in moves.iter().zip(earlier) {
            match earlier {
                Some(index) => {
                    motions[index].block = block;
                    self.arrivals.insert((block.kind, block.at), index);
                }
                None => motions.push(Motion { block, from: old.at }),
            }
        }
    }

    /// Gives a house other details. The house must be exactly as it is in the build.
    pub(crate) fn detail(&mut self, house: Block, details: Details, cause: DetailCause) {
        self.run(Op::Detail(house, details, cause));
    }

    pub(crate) fn switch_gravity(&mut self) {
        self.run(Op::Gravity(!self.build.gravity));
    }

    pub(crate) fn set_hour(&mut self, to: Hour) {
        if to != self.build.hour {
            self.run(Op::Hour { from: self.build.hour, to });
        }
    }

    pub(crate) fn set_sea(&mut self, to: u16) -> Result<(), Refusal> {
        if to == self.build.sea { Ok(()) } else { self.replay_checked(Op::Sea { from: self.build.sea, to }) }
    }

    /// Makes a cell of the build part of a pond, or drains it. Nothing is done if it is so already.
    pub(crate) fn set_pond(&mut self, cell: Cell, is_full: bool) {
        if self.build.is_pond(cell) != is_full {
            self.run(Op::Pond { cell, is_full });
        }
    }

    /// Adds layers of parcels on a side, or with a negative number removes empty ones.
    pub(crate) fn resize(&mut self, side: Side, layers: i32) -> Result<(), Refusal> {
        self.build.check_resize(side, layers)?;
        self.run(Op::Resize(side, layers));
        Ok(())
    }

    pub(crate) fn new_weld(&mut self) -> Weld {
        self.build.new_weld()
    }

    /// Adds a kind to the catalog without giving it its name.
    pub(crate) fn add_kind(&mut self, kind: Arc<Kind>) -> Result<KindId, Refusal> {
        self.original_catalog.get_or_insert_with(|| self.build.catalog.clone());
        Ok(self.build.catalog_mut().add(kind)?)
    }

    /// Adds a kind under its name, which takes no undo step. Neither a block nor history may use that name.
    pub(crate) fn define(&mut self, kind: Arc<Kind>) -> Result<(), Refusal> {
        let id = self.add_kind(kind)?;
        self.name(id);
        Ok(())
    }

    /// Gives a kind of the catalog its name, which takes no undo step.
    pub(crate) fn name(&mut self, id: KindId) {
        self.original_catalog.get_or_insert_with(|| self.build.catalog.clone());
        self.build.catalog_mut().name(id);
        self.named.push(id);
    }

    /// Passes a name from one version of a kind to another. The caller must replace the blocks of `from`.
    pub(crate) fn rename(&mut self, from: KindId, to: KindId) {
        self.run(Op::Rename { from, to });
    }

    /// Does an operation that was made elsewhere, if the build is as the operation expects to find it.
    pub(crate) fn replay_checked(&mut self, op: Op) -> Result<(), Refusal> {
        self.build.check_op(op)?;
        self.run(op);
        Ok(())
    }

    /// Forgets the blocks that were added only to be removed again, such as one that was dropped.
    pub(crate) fn condense(&mut self) {
        let first_add = self.ops.iter().position(|op| matches!(op, Op::Add(_))).unwrap_or(self.ops.len());
        if self.ops[first_add..].iter().any(|op| matches!(op, Op::Remove(_))) {
            let mut added_at = FxHashMap::default();
            let mut is_kept = vec![true; self.ops.len()];
            for (index, op) in self.ops.iter().enumerate() {
                if let Op::Add(block) = op {
                    added_at.insert(block, index);
                } else if let Op::Remove(block) = op
                    && let Some(add) = added_at.remove(block)
                {
                    (is_kept[add], is_kept[index]) = (false, false);
                }
            }
            let mut is_kept = is_kept.into_iter();
            self.ops.retain(|_| is_kept.next() == Some(true));
        }
        self.settled = self.ops.len();
    }

    /// Checks that what has been done leaves a build that can be saved and opened again. Taking blocks away is always
    /// allowed. `remembered_kinds` gives the kinds that an undo or a redo could bring back.
    pub(crate) fn check_file_limits(&self, remembered_kinds: &dyn Fn() -> BTreeSet<KindId>) -> Result<(), Refusal> {
        if self.build.is_far_from_file_limits() {
            return Ok(());
        }
        let added = self.ops.iter().filter(|op| matches!(op, Op::Add(_) | Op::Rename { .. })).flat_map(|op| op.kinds());
        let mut newest = BTreeSet::new();
        newest.extend(added.chain(self.named.iter().copied()));
        if newest.is_empty() {
            return Ok(());
        }
        // A file embeds the whole pack of any scripted block. So a kind that joins such a pack with no undo step must
        // also fit beside the blocks that an undo brings back.
        let joins_a_script = self.named.iter().any(|&id| self.build.catalog[id].script.is_some());
        self.build.check_file_limits(if joins_a_script { remembered_kinds() } else { BTreeSet::new() }, &newest)
    }

    /// Keeps all that was done.
    pub(crate) fn commit(mut self) -> Committed {
        // Since it moved, a house may have got other details, a cushion another height, and a flame wet.
        if self.build.has_houses() || self.build.has_elastic_blocks() || self.build.has_water() {
            for motion in &mut self.effects.motions {
                let now = Place::of(motion.block, self.build.catalog()).occupant(self.build);
                motion.block = now.filter(|now| now.kind == motion.block.kind).unwrap_or(motion.block);
            }
        }
        let added = self.original_catalog.take().map(|original| self.build.catalog.entries_from(original.len()));
        let new_kinds = NewKinds { added: added.unwrap_or_default(), named: std::mem::take(&mut self.named) };
        self.original_last_weld = self.build.last_weld;
        Committed { ops: std::mem::take(&mut self.ops), effects: std::mem::take(&mut self.effects), new_kinds }
    }

    fn run(&mut self, op: Op) {
        self.build.replay(op);
        self.ops.push(op);
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        while let Some(op) = self.ops.pop() {
            self.build.replay(op.inverse());
        }
        if let Some(catalog) = self.original_catalog.take() {
            self.build.catalog = catalog;
        }
        self.build.last_weld = self.original_last_weld;
    }
}
