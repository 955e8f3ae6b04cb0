//! One author's steps that can be undone and redone, bounded by memory.

use std::collections::VecDeque;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::claims::{Handover, Handovers, Subject};
use super::{Change, Direction, Past};
use crate::build::{Block, Op};
use crate::catalog::KindId;

/// How many bytes one author's history may take.
const BUDGET: usize = 256 << 20;

/// Names a state of one editor's or session's build. The default is the state in which it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision(pub(super) u64);

/// Something that an author did and can take back. An undo is a step too, and taking it back is a redo.
#[derive(Debug)]
pub(super) struct Step {
    change: Change,
    /// Whether the step is the inverse of `change`. Keeping the original lets a redo act out its falls again.
    is_reversed: bool,
    /// What the author's knights and the rest of their stroke have done since, which is taken back with the step.
    stroll: Option<Box<Stroll>>,
    /// The revision before the step. There is none if another author's work came between the step and its stroll.
    pub before: Option<Revision>,
    pub after: Revision,
    /// How far the build's blocks had shifted since the start, before the step and after it.
    pub origins: [IVec3; 2],
    /// There are none for a step that was made while the build had only one author.
    pub handovers: Option<Box<Handovers>>,
}

/// The blocks that later edits have changed. It does not grow however long a knight walks or a brush is held.
#[derive(Debug, Default)]
struct Stroll {
    removed: FxHashSet<Block>,
    added: FxHashSet<Block>,
}

impl Stroll {
    fn add(&mut self, block: Block) {
        if !self.removed.remove(&block) {
            self.added.insert(block);
        }
    }

    fn remove(&mut self, block: Block) {
        if !self.added.remove(&block) {
            self.removed.insert(block);
        }
    }
}

impl Step {
    pub(super) fn new(change: Change, [before, after]: [Revision; 2], origins: [IVec3; 2]) -> Self {
        Self { change, is_reversed: false, stroll: None, before: Some(before), after, origins, handovers: None }
    }

    fn bytes(&self) -> usize {
        let effects = self.change.effects();
        let strolled = self.stroll.as_ref().map_or(0, |stroll| stroll.removed.len() + stroll.added.len());
        size_of::<Self>()
            + size_of_val(self.change.ops())
            + size_of_val(&*effects.motions)
            + (effects.broken.len() + strolled) * size_of::<Block>()
            + self.handovers.as_ref().map_or(0, |handovers| handovers.len() * size_of::<(Subject, Handover)>())
    }

    /// Makes a later change part of this step. All its operations must be [able to join](Op::can_join_a_step).
    pub(super) fn fold(&mut self, change: &Change) {
        if std::mem::take(&mut self.is_reversed) {
            self.change = self.change.inverse();
        }
        if change.ops().iter().any(|op| op.block().is_none()) {
            self.end_stroll();
            self.change = Change::new([self.change.ops(), change.ops()].concat(), self.change.effects().clone());
            return;
        }
        let stroll = self.stroll.get_or_insert_default();
        for &op in change.ops() {
            match op {
                Op::Add(block) => stroll.add(block),
                Op::Remove(block) => stroll.remove(block),
                Op::Detail(house, details, _) => {
                    stroll.remove(house);
                    stroll.add(Block { details, ..house });
                }
                _ => {}
            }
        }
    }

    /// Appends the stroll to the change.
    fn end_stroll(&mut self) {
        if self.stroll.is_some() {
            (self.change, self.stroll) = (self.change_with_stroll(), None);
        }
    }

    fn change_with_stroll(&self) -> Change {
        let Some(stroll) = &self.stroll else { return self.change.clone() };
        let (removed, added) = (stroll.removed.iter().copied(), stroll.added.iter().copied());
        let ops = self.change.ops().iter().copied().chain(removed.map(Op::Remove)).chain(added.map(Op::Add));
        Change::new(ops.collect(), self.change.effects().clone())
    }

    /// All that the step did.
    pub(super) fn whole_change(&self) -> Change {
        if self.is_reversed { self.change.inverse() } else { self.change_with_stroll() }
    }

    /// The change that takes the step back.
    fn opposite_change(&self) -> Change {
        if self.is_reversed { self.change.clone() } else { self.change_with_stroll().inverse() }
    }

    /// Turns the step into the one that takes it back exactly, and gives the change that does so.
    pub(super) fn reverse(&mut self, revision_before: Revision) -> Change {
        self.end_stroll();
        (self.before, self.after) = (Some(self.after), revision_before);
        self.origins.reverse();
        self.is_reversed = !self.is_reversed;
        self.whole_change()
    }
}

#[derive(Debug)]
pub(super) struct History {
    /// The steps that can be undone, the latest last.
    done: VecDeque<Step>,
    /// The undos that can be taken back, the latest last.
    undone: Vec<Step>,
    bytes: usize,
    budget: usize,
    /// How many of the oldest steps have been forgotten.
    pub forgotten: u64,
}

impl Default for History {
    fn default() -> Self {
        Self::within(BUDGET)
    }
}

impl History {
    pub(super) fn within(budget: usize) -> Self {
        Self { done: VecDeque::new(), undone: Vec::new(), bytes: 0, budget, forgotten: 0 }
    }

    /// Goes back to the usual budget, which applies from the next step on.
    pub(super) fn restore_budget(&mut self) {
        self.budget = BUDGET;
    }

    /// The step that an undo would take back.
    pub(super) fn latest(&self) -> Option<&Step> {
        self.done.back()
    }

    /// Takes out the step that an undo or a redo would take back.
    pub(super) fn pop(&mut self, direction: Direction) -> Option<Step> {
        let step = match direction {
            Direction::Undo => self.done.pop_back(),
            Direction::Redo => self.undone.pop(),
        }?;
        self.bytes -= step.bytes();
        Some(step)
    }

    /// Keeps a step for an undo or for a redo to take back. Past the budget the oldest steps are forgotten, but
    /// the latest is kept whatever its size.
    pub(super) fn push(&mut self, direction: Direction, step: Step) {
        self.bytes += step.bytes();
        match direction {
            Direction::Undo => self.done.push_back(step),
            Direction::Redo => self.undone.push(step),
        }
        while self.bytes > self.budget && self.done.len() > 1 {
            self.forget_oldest();
        }
    }

    /// Forgets the oldest step that can be undone, and says whether there was one.
    pub(super) fn forget_oldest(&mut self) -> bool {
        let Some(oldest) = self.done.pop_front() else { return false };
        (self.bytes, self.forgotten) = (self.bytes - oldest.bytes(), self.forgotten + 1);
        true
    }

    pub(super) fn past(&self) -> Past {
        let (done, undone) = (self.done.iter(), self.undone.iter().rev());
        let steps = done.map(Step::whole_change).chain(undone.map(Step::opposite_change));
        Past { steps: steps.collect(), undone: self.undone.len() }
    }

    pub(super) fn forget_undone(&mut self) {
        self.bytes -= self.undone.drain(..).map(|step| step.bytes()).sum::<usize>();
    }

    #[cfg(test)]
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Every kind that any step mentions, some more than once.
    pub(super) fn kinds(&self) -> impl Iterator<Item = KindId> {
        self.done.iter().chain(&self.undone).flat_map(|step| {
            let strolled = step.stroll.iter().flat_map(|stroll| &stroll.removed).map(|block| block.kind);
            step.change.ops().iter().flat_map(|op| op.kinds()).chain(strolled)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::block;

    #[test]
    fn past_its_budget_history_forgets_the_oldest_steps() {
        let change = |x| Change::new(vec![Op::Add(block("voxel", [x, 0, 0]))], Default::default());
        let step = |x| Step::new(change(x), Default::default(), Default::default());
        let mut history = History::within(3 * step(0).bytes());
        (0..5).for_each(|x| history.push(Direction::Undo, step(x)));
        let kept: Vec<_> = std::iter::from_fn(|| history.pop(Direction::Undo)).map(|step| step.change).collect();
        assert_eq!(kept, [change(4), change(3), change(2)]);
    }
}
