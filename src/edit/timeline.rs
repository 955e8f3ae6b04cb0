//! A build with a history for each of its authors. An editor has one author, and a session any number.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::claims::{Claim, Claims, Handovers, Subject};
use super::difference::Difference;
use super::history::{History, Step};
use super::perform::{Context, perform};
use super::take_back::{Ownership, is_same_work, take_back};
use super::{Change, Edit, Past, Revision};
use crate::build::{Block, Build, Refusal};
use crate::task::Progress;

/// Names one author's history within a [`Timeline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct HistoryId(usize);

impl HistoryId {
    pub(crate) const FIRST: Self = Self(0);
}

/// Which end of a history a step is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

impl Direction {
    fn opposite(self) -> Self {
        match self {
            Self::Undo => Self::Redo,
            Self::Redo => Self::Undo,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Timeline {
    build: Build,
    histories: Vec<History>,
    revision: Revision,
    /// The highest revision so far. A new state gets the next, so no revision ever names two states.
    newest: Revision,
    /// How far every block has shifted since the start, as the build grew in the west and the north.
    origin: IVec3,
    /// There are none until there is a second history.
    claims: Option<Claims>,
}

impl Timeline {
    pub(crate) fn new(build: Build) -> Self {
        let (revision, newest) = Default::default();
        Self { build, histories: Vec::new(), revision, newest, origin: IVec3::ZERO, claims: None }
    }

    pub(crate) fn build(&self) -> &Build {
        &self.build
    }

    pub(crate) fn into_build(self) -> Build {
        self.build
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn origin(&self) -> IVec3 {
        self.origin
    }

    /// Whether there has ever been more than one history.
    pub(crate) fn has_had_company(&self) -> bool {
        self.histories.len() > 1
    }

    pub(crate) fn add_history(&mut self) -> HistoryId {
        self.histories.push(History::default());
        if self.histories.len() > 1 {
            self.claims.get_or_insert_default();
        }
        HistoryId(self.histories.len() - 1)
    }

    /// Adds a history that forgets nothing, for replaying steps of which any may be undone.
    pub(crate) fn add_unbounded_history(&mut self) -> HistoryId {
        let id = self.add_history();
        self.histories[id.0] = History::within(usize::MAX);
        id
    }

    /// A timeline with one history, whose steps have led to this build.
    pub(crate) fn resumed(build: Build, past: &Past) -> (Self, HistoryId) {
        let mut timeline = Self::new(past.rewound(build));
        let id = timeline.add_unbounded_history();
        for step in &past.steps {
            step.ops().iter().for_each(|&op| timeline.build.replay(op));
            timeline.keep_step(id, step, false);
        }
        for _ in 0..past.undone {
            timeline.take_back(id, Direction::Undo, None).expect("there is a step for each that was undone");
        }
        timeline.histories[id.0].restore_budget();
        (timeline, id)
    }

    /// How many steps a history has forgotten so far, to stay within its budget.
    pub(crate) fn forgotten_steps(&self, id: HistoryId) -> u64 {
        self.histories[id.0].forgotten
    }

    pub(crate) fn forget_oldest(&mut self, id: HistoryId, steps: u64) {
        (0..steps).take_while(|_| self.histories[id.0].forget_oldest()).count();
    }

    pub(crate) fn past(&self, id: HistoryId) -> Past {
        self.histories[id.0].past()
    }

    /// Frees a history's steps. The work that they did stays.
    pub(crate) fn clear_history(&mut self, id: HistoryId) {
        self.histories[id.0] = History::default();
    }

    #[cfg(test)]
    pub(super) fn history_bytes(&self) -> usize {
        self.histories.iter().map(History::bytes).sum()
    }

    /// Applies an edit as a step of one history. An edit that changes nothing takes no step.
    /// It is refused if it would disturb a block that `is_lifted`.
    pub(crate) fn apply(
        &mut self,
        id: HistoryId,
        edit: Edit,
        progress: Option<&Progress>,
        is_lifted: &dyn Fn(Block) -> bool,
    ) -> Result<Change, Refusal> {
        let joins_the_latest_step = edit.joins_the_latest_step();
        let remembered_kinds = || self.histories.iter().flat_map(History::kinds).collect();
        let change =
            perform(&mut self.build, edit, Context { progress, remembered_kinds: &remembered_kinds, is_lifted })?;
        if !change.is_empty() {
            self.keep_step(id, &change, joins_the_latest_step);
        }
        Ok(change)
    }

    /// Makes a change that needs no rules, because they were applied when it was first made, as a step of one history.
    pub(crate) fn replay<E>(
        &mut self,
        id: HistoryId,
        joins_the_latest_step: bool,
        make_change: impl FnOnce(&mut Build) -> Result<Change, E>,
    ) -> Result<(), E> {
        let change = make_change(&mut self.build)?;
        // Adding kinds takes no step. Any other empty change is the step of a knight that ended where it began.
        if !change.is_empty() || change.new_kinds().is_empty() {
            self.keep_step(id, &change, joins_the_latest_step);
        }
        Ok(())
    }

    /// Adds a change that has just been made to a history.
    fn keep_step(&mut self, id: HistoryId, change: &Change, joins_the_latest_step: bool) {
        let subjects = self.subjects_of(change);
        let mut step = if joins_the_latest_step && change.ops().iter().all(|op| op.can_join_a_step()) {
            self.fold_into_latest(id, change, &subjects)
        } else {
            self.advance(change.without_new_kinds())
        };
        if let Some(claims) = &mut self.claims {
            let handovers = step.handovers.get_or_insert_default();
            subjects.into_iter().for_each(|subject| claims.hand_over(subject, Claim(self.revision.0), handovers));
        }
        self.histories[id.0].forget_undone();
        self.histories[id.0].push(Direction::Undo, step);
    }

    /// What a change that has just been made must claim. That is nothing while there is only one history.
    fn subjects_of(&self, change: &Change) -> Vec<Subject> {
        if self.claims.is_none() {
            return Vec::new();
        }
        let difference = Difference::of(change.ops().iter().copied(), self.build.catalog());
        Subject::all_of(&difference, self.origin).collect()
    }

    /// Moves on to a new revision for a change that has just been made, and gives the step that leads there.
    fn advance(&mut self, change: Change) -> Step {
        let (before, origin_before) = (self.revision, self.origin);
        self.newest.0 += 1;
        self.revision = self.newest;
        self.origin += change.shift().unwrap_or_default();
        Step::new(change, [before, self.revision], [origin_before, self.origin])
    }

    /// Takes the latest step out of a history, and adds a later change to it. It starts a new step if there is
    /// none, or if another author has changed what the two steps have in common.
    fn fold_into_latest(&mut self, id: HistoryId, change: &Change, subjects: &[Subject]) -> Step {
        let fresh = self.advance(Change::default());
        let is_still_own = |handovers: &Handovers, claims: &Claims| {
            subjects.iter().all(|subject| handovers.get(subject).is_none_or(|own| own.after == claims.get(*subject)))
        };
        let can_join = |latest: &Step| match (&self.claims, &latest.handovers) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(claims), Some(handovers)) => latest.origins[1] == self.origin && is_still_own(handovers, claims),
        };
        let history = &mut self.histories[id.0];
        let mut step = match history.pop(Direction::Undo) {
            Some(mut latest) if can_join(&latest) => {
                latest.before = latest.before.filter(|_| Some(latest.after) == fresh.before);
                latest.after = fresh.after;
                latest
            }
            Some(latest) => {
                history.push(Direction::Undo, latest);
                fresh
            }
            None => fresh,
        };
        step.fold(change);
        step
    }

    /// Undoes or redoes one step of a history.
    ///
    /// If the build is just as the step left it, the step is reversed exactly. That is always so with one author.
    /// Otherwise it is checked against what others have done since, and the opposite step is made from what
    /// could really be taken back.
    pub(crate) fn take_back(
        &mut self,
        id: HistoryId,
        direction: Direction,
        progress: Option<&Progress>,
    ) -> Result<Change, Refusal> {
        let mut step = self.histories[id.0].pop(direction).ok_or(match direction {
            Direction::Undo => Refusal::NothingToUndo,
            Direction::Redo => Refusal::NothingToRedo,
        })?;
        if let Some(revision_before) = step.before.filter(|_| step.after == self.revision) {
            let change = step.reverse(revision_before);
            change.ops().iter().for_each(|&op| self.build.replay(op));
            (self.revision, self.origin) = (step.after, step.origins[1]);
            if let Some((claims, handovers)) = self.claims.as_mut().zip(step.handovers.as_mut()) {
                claims.hand_back(handovers);
            }
            self.histories[id.0].push(direction.opposite(), step);
            return Ok(change);
        }
        match self.take_back_checked(&step, progress) {
            Ok((change, opposite)) => {
                opposite.into_iter().for_each(|opposite| self.histories[id.0].push(direction.opposite(), opposite));
                Ok(change)
            }
            Err(refusal) => {
                self.histories[id.0].push(direction, step);
                Err(refusal)
            }
        }
    }

    /// Undoes every step of some histories, which are left empty, as one new step of the history `by`.
    pub(crate) fn take_back_all(&mut self, histories: &[HistoryId], by: HistoryId) -> Change {
        let (before, mut changes) = ((self.revision, self.origin), Vec::new());
        // The latest step goes first, whichever history it is in.
        while let Some(&id) = histories.iter().max_by_key(|id| self.histories[id.0].latest().map(|step| step.after.0))
            && let Ok(change) = self.take_back(id, Direction::Undo, None)
        {
            changes.push(change);
        }
        histories.iter().for_each(|id| self.histories[id.0].forget_undone());
        let change = Change::merged(&changes, &self.build);
        if !change.is_empty() {
            (self.revision, self.origin) = before;
            self.keep_step(by, &change, false);
        }
        change
    }

    /// Gives what was taken back, and the step that would do it again unless that was nothing.
    fn take_back_checked(
        &mut self,
        step: &Step,
        progress: Option<&Progress>,
    ) -> Result<(Change, Option<Step>), Refusal> {
        let mut done = Difference::of(step.whole_change().ops().iter().copied(), self.build.catalog());
        done.places.retain(|place| !place.is_derived);
        done.places.iter_mut().for_each(|place| *place = place.shifted(-step.origins[0]));
        done.ponds.iter_mut().for_each(|(cell, _)| *cell = *cell - step.origins[0]);
        let (handovers, origin) = (step.handovers.as_deref(), self.origin);
        let ownership = Ownership { claims: self.claims.get_or_insert_default(), handovers };
        let change = take_back(&mut self.build, &done, origin, ownership, progress)?;
        if change.is_empty() {
            return Ok((change, None));
        }

        // What is again as it was before the step goes back to its earlier claim. What fell is new work.
        let subjects = self.subjects_of(&change);
        let mut opposite = self.advance(change.clone());
        let wanted: FxHashMap<_, _> = done.places.iter().map(|place| (place.place, place.before)).collect();
        let claims = self.claims.get_or_insert_default();
        for subject in subjects {
            let is_restored = match subject {
                Subject::Place(place) => wanted.get(&place).is_some_and(|wanted| {
                    let found = place.shifted(self.origin).occupant(&self.build);
                    is_same_work(found, wanted.map(|block| block.shifted(self.origin)))
                }),
                Subject::Edge(_) | Subject::Gravity | Subject::Hour | Subject::Sea => true,
            };
            let earlier = handovers.and_then(|handovers| handovers.get(&subject)).copied().unwrap_or_default().before;
            let claim = if is_restored { earlier } else { Claim(self.revision.0) };
            claims.hand_over(subject, claim, opposite.handovers.get_or_insert_default());
        }
        Ok((change, Some(opposite)))
    }
}
