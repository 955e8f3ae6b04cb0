//! Keeps a copy of the build, with something done to it, up to date from another thread.

use std::time::Duration;

use super::Unfinished;
use crate::edit::Change;
use crate::task::Task;

/// Work on something that is no longer wanted is left to finish if it is younger than this. Otherwise a preview
/// that takes two frames would never appear while the mouse is moving.
const WORTH_FINISHING: Duration = Duration::from_millis(250);

/// What the other thread makes. It has a change unless the work was refused.
pub(super) trait Derived: Send + 'static {
    /// How the copy differs from the build that it was made from.
    fn change(&self) -> Option<&Change>;
}

/// The output for the latest input. While a new one is being made, the one before it stays.
pub(super) struct Background<Input, Output> {
    running: Option<Job<Input, (Task<Output>, Unfinished)>>,
    finished: Option<Job<Input, Output>>,
}

struct Job<Input, Work> {
    input: Input,
    work: Work,
    /// The changes to the real build since the copy was taken.
    missed: Vec<Change>,
}

impl<Input, Output> Default for Background<Input, Output> {
    fn default() -> Self {
        Self { running: None, finished: None }
    }
}

/// What has happened in one frame.
pub(super) struct Frame {
    pub changes: Vec<Change>,
    pub duration: Duration,
    /// How long to wait for work that starts now.
    pub wait: Duration,
}

impl<Input: Clone + PartialEq, Output: Derived> Background<Input, Output> {
    pub(super) fn output(&self) -> Option<&Output> {
        self.finished.as_ref().map(|job| &job.work)
    }

    /// The input of the output that there is now.
    pub(super) fn input(&self) -> Option<&Input> {
        self.finished.as_ref().map(|job| &job.input)
    }

    pub(super) fn unfinished(&self) -> Option<&Unfinished> {
        self.running.as_ref().map(|job| &job.work.1)
    }

    /// Works towards the output for `wanted`. If the output is replaced or dropped, this gives the changes that
    /// cover all that looks different for that.
    pub(super) fn update(
        &mut self,
        wanted: Option<Input>,
        frame: Frame,
        start: impl FnOnce(Input) -> Task<Output>,
    ) -> Vec<Change> {
        let missed = self.running.iter_mut().map(|job| &mut job.missed);
        for missed in missed.chain(self.finished.iter_mut().map(|job| &mut job.missed)) {
            missed.extend(frame.changes.iter().cloned());
        }
        // A copy with another size or other kinds cannot stand in for the real build, even for a frame.
        let is_unfit = frame.changes.iter().any(|change| change.shift().is_some() || !change.new_kinds().is_empty());
        let mut differences = Vec::new();
        if wanted.is_none() || is_unfit {
            self.running = None;
            differences.extend(self.finished.take().iter().flat_map(Job::differences));
        }
        let Some(wanted) = wanted else { return differences };
        if self.finished.as_ref().is_some_and(|job| job.input == wanted && job.missed.is_empty()) {
            self.running = None;
            return differences;
        }

        self.running.take_if(|job| {
            job.work.1.age += frame.duration;
            job.input != wanted && job.work.1.age > WORTH_FINISHING
        });
        let wait = if self.running.is_none() { frame.wait } else { Duration::ZERO };
        let running = self.running.get_or_insert_with(|| {
            let task = start(wanted.clone());
            let unfinished = Unfinished { progress: task.progress().clone(), age: Duration::ZERO };
            Job { input: wanted, work: (task, unfinished), missed: Vec::new() }
        });
        if let Some(output) = running.work.0.wait(wait)
            && let Some(Job { input, missed, .. }) = self.running.take()
        {
            let old = self.finished.replace(Job { input, work: output, missed });
            differences.extend(old.iter().chain(&self.finished).flat_map(Job::differences));
        }
        differences
    }
}

impl<Input, Output: Derived> Job<Input, Output> {
    /// The changes that cover all that differs between this copy and the real build.
    fn differences(&self) -> impl Iterator<Item = Change> {
        self.work.change().into_iter().chain(&self.missed).cloned()
    }
}
