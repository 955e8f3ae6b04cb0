//! Steps that can be undone and redone, bounded by memory.

use std::collections::VecDeque;

use super::Change;
use crate::catalog::KindId;

const BUDGET: usize = 256 << 20;

/// A point in one editor's history. The default is where it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision(u64);

#[derive(Debug)]
pub(super) struct History {
    /// Each step, and the revision that it leads to.
    steps: VecDeque<(Change, Revision)>,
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

fn bytes_of(change: &Change) -> usize {
    size_of_val(change.ops()) + size_of::<(Change, Revision, [usize; 2])>()
}

impl History {
    fn within(budget: usize) -> Self {
        Self { steps: VecDeque::new(), done: 0, oldest: Revision(0), newest: Revision(0), bytes: 0, budget }
    }

    pub(super) fn revision(&self) -> Revision {
        self.done.checked_sub(1).map_or(self.oldest, |last| self.steps[last].1)
    }

    /// Adds a step in place of any that could be redone. The newest is kept whatever its size.
    pub(super) fn push(&mut self, change: Change) {
        self.bytes += bytes_of(&change);
        self.bytes -= self.steps.drain(self.done..).map(|(undone, _)| bytes_of(&undone)).sum::<usize>();
        self.newest.0 += 1;
        self.steps.push_back((change, self.newest));
        while self.bytes > self.budget
            && self.steps.len() > 1
            && let Some((forgotten, revision)) = self.steps.pop_front()
        {
            self.bytes -= bytes_of(&forgotten);
            self.oldest = revision;
        }
        self.done = self.steps.len();
    }

    pub(super) fn undo(&mut self) -> Option<Change> {
        self.done = self.done.checked_sub(1)?;
        Some(self.steps[self.done].0.clone())
    }

    pub(super) fn redo(&mut self) -> Option<Change> {
        let (change, _) = self.steps.get(self.done)?;
        self.done += 1;
        Some(change.clone())
    }

    /// The kind of every block in any step.
    pub(super) fn kinds(&self) -> impl Iterator<Item = KindId> {
        self.steps.iter().flat_map(|(change, _)| change.ops()).filter_map(|op| Some(op.block()?.kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Op;
    use crate::testing::block;

    #[test]
    fn past_its_budget_history_forgets_the_oldest_steps() {
        let step = |x| Change::new(vec![Op::Add(block("voxel", [x, 0, 0]))]);
        let mut history = History::within(3 * bytes_of(&step(0)));
        (0..5).for_each(|x| history.push(step(x)));
        assert_eq!(std::iter::from_fn(|| history.undo()).collect::<Vec<_>>(), [step(4), step(3), step(2)]);
        assert_ne!(history.revision(), Revision::default(), "the start is out of reach");
    }
}
