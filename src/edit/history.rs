//! Steps that can be undone and redone, bounded by memory.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Change;
use crate::build::{Block, Op};
use crate::catalog::KindId;

const BUDGET: usize = 256 << 20;

/// A point in one editor's history. The default is where it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision(u64);

#[derive(Debug)]
pub(super) struct History {
    steps: VecDeque<Step>,
    /// How many of the steps are in effect. The rest can be redone.
    done: usize,
    /// The revision before the oldest step.
    oldest: Revision,
    newest: Revision,
    bytes: usize,
    budget: usize,
}

impl Default for History {
    fn default() -> Self {
        Self::within(BUDGET)
    }
}

#[derive(Debug)]
struct Step {
    change: Change,
    /// What knights have done since. Only its outcome is kept, however long they walk.
    gone: FxHashSet<Block>,
    come: FxHashSet<Block>,
    /// Where the step leads.
    revision: Revision,
}

impl Step {
    fn bytes(&self) -> usize {
        let (effects, strolled) = (self.change.effects(), self.gone.len() + self.come.len());
        size_of::<Self>()
            + size_of_val(self.change.ops())
            + size_of_val(&*effects.motions)
            + (effects.broken.len() + strolled) * size_of::<Block>()
    }

    fn fold(&mut self, op: Op) {
        match op {
            Op::Add(block) => _ = self.gone.remove(&block) || self.come.insert(block),
            Op::Remove(block) => _ = self.come.remove(&block) || self.gone.insert(block),
            Op::Detail(house, details) => {
                self.fold(Op::Remove(house));
                self.fold(Op::Add(Block { details, ..house }));
            }
            Op::Rename { .. } | Op::Gravity(_) | Op::Resize(..) => {}
        }
    }

    fn whole(&self) -> Change {
        if self.gone.is_empty() && self.come.is_empty() {
            return self.change.clone();
        }
        let stroll = self.gone.iter().copied().map(Op::Remove).chain(self.come.iter().copied().map(Op::Add));
        Change::new(self.change.ops().iter().copied().chain(stroll).collect(), self.change.effects().clone())
    }
}

impl History {
    fn within(budget: usize) -> Self {
        Self { steps: VecDeque::new(), done: 0, oldest: Revision(0), newest: Revision(0), bytes: 0, budget }
    }

    pub(super) fn revision(&self) -> Revision {
        self.done.checked_sub(1).map_or(self.oldest, |last| self.steps[last].revision)
    }

    /// Adds a step in place of any that could be redone.
    pub(super) fn push(&mut self, change: Change) {
        self.forget_undone();
        let (gone, come, revision) = Default::default();
        self.keep(Step { change, gone, come, revision });
    }

    /// Makes a change of blocks part of the latest step, or the first step if there is none.
    pub(super) fn fold(&mut self, change: &Change) {
        if self.done == 0 {
            self.push(Change::default());
        }
        self.forget_undone();
        if let Some(mut latest) = self.steps.pop_back() {
            self.bytes -= latest.bytes();
            change.ops().iter().for_each(|&op| latest.fold(op));
            self.keep(latest);
        }
    }

    fn forget_undone(&mut self) {
        self.bytes -= self.steps.drain(self.done..).map(|undone| undone.bytes()).sum::<usize>();
    }

    /// The newest step is kept whatever its size.
    fn keep(&mut self, step: Step) {
        self.bytes += step.bytes();
        self.newest.0 += 1;
        self.steps.push_back(Step { revision: self.newest, ..step });
        while self.bytes > self.budget
            && self.steps.len() > 1
            && let Some(forgotten) = self.steps.pop_front()
        {
            self.bytes -= forgotten.bytes();
            self.oldest = forgotten.revision;
        }
        self.done = self.steps.len();
    }

    pub(super) fn undo(&mut self) -> Option<Change> {
        self.done = self.done.checked_sub(1)?;
        Some(self.steps[self.done].whole())
    }

    pub(super) fn redo(&mut self) -> Option<Change> {
        let change = self.steps.get(self.done)?.whole();
        self.done += 1;
        Some(change)
    }

    #[cfg(test)]
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// The kind of every block in any step.
    pub(super) fn kinds(&self) -> impl Iterator<Item = KindId> {
        let changed = self.steps.iter().flat_map(|step| step.change.ops()).filter_map(|op| op.block());
        changed.chain(self.steps.iter().flat_map(|step| &step.gone).copied()).map(|block| block.kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::block;

    #[test]
    fn past_its_budget_history_forgets_the_oldest_steps() {
        let step = |x| Change::new(vec![Op::Add(block("voxel", [x, 0, 0]))], Default::default());
        let mut one = History::default();
        one.push(step(0));
        let mut history = History::within(3 * one.bytes);
        (0..5).for_each(|x| history.push(step(x)));
        assert_eq!(std::iter::from_fn(|| history.undo()).collect::<Vec<_>>(), [step(4), step(3), step(2)]);
        assert_ne!(history.revision(), Revision::default(), "the start is out of reach");
    }
}
