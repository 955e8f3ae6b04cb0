//! A session as a list of entries, from which its build and an undo history can be made again. With one author that is
//! their history. In company it has everybody's changes, in the order in which they were made.

use serde::{Deserialize, Serialize};

use super::{ReplicaError, wire};
use crate::build::{Build, Effects};
use crate::edit::{Change, Direction, HistoryId, Past, Timeline};

/// One thing that happened. Journals hold these, so a new variant must go at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum LogEntry {
    /// The build at the start. This is the first entry, and only the first.
    Snapshot(Vec<u8>),
    /// A change that is an undo step of its own.
    Edit(Vec<u8>),
    /// A change that joins the latest undo step.
    Continuation(Vec<u8>),
    Undo,
    Redo,
    /// The history forgot this many of its oldest steps.
    Forget(u64),
}

/// How a change came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Edit,
    Continuation,
    Undo,
    Redo,
}

impl LogEntry {
    /// The entry for a change that has just been made to a build.
    pub(crate) fn of(cause: Cause, change: &Change, build: &Build) -> Self {
        // Effects are left out, because nobody watches a log being replayed.
        let bytes = || wire::encode_change(change, &Effects::default(), build);
        match cause {
            Cause::Edit => Self::Edit(bytes()),
            Cause::Continuation => Self::Continuation(bytes()),
            Cause::Undo => Self::Undo,
            Cause::Redo => Self::Redo,
        }
    }

    /// The fewest entries that give this build with this history.
    pub(crate) fn all_for(build: &Build, past: &Past) -> impl Iterator<Item = Self> {
        let snapshot = Self::Snapshot(wire::encode_snapshot(&past.rewound(build.clone())));
        let steps = past.steps.iter().map(|step| Self::of(Cause::Edit, step, build));
        [snapshot].into_iter().chain(steps).chain(std::iter::repeat_n(Self::Undo, past.undone))
    }
}

/// Makes a build and its history from a log. Every change is checked, and no rule or script runs.
#[derive(Default)]
pub(crate) struct Replay(Option<(Timeline, HistoryId)>);

impl Replay {
    /// Applies the next entry, or leaves everything as it was.
    pub(crate) fn apply(&mut self, entry: &LogEntry) -> Result<(), ReplicaError> {
        match (&mut self.0, entry) {
            (None, LogEntry::Snapshot(bytes)) => {
                let mut timeline = Timeline::new(wire::decode_snapshot(bytes)?);
                let id = timeline.add_unbounded_history();
                self.0 = Some((timeline, id));
            }
            (Some((timeline, id)), LogEntry::Edit(bytes) | LogEntry::Continuation(bytes)) => {
                let is_continuation = matches!(entry, LogEntry::Continuation(_));
                timeline.replay(*id, is_continuation, |build| wire::apply_change(build, bytes))?;
            }
            (Some((timeline, id)), LogEntry::Undo) => drop(timeline.take_back(*id, Direction::Undo, None)?),
            (Some((timeline, id)), LogEntry::Redo) => drop(timeline.take_back(*id, Direction::Redo, None)?),
            (Some((timeline, id)), &LogEntry::Forget(steps)) => timeline.forget_oldest(*id, steps),
            (None, _) | (Some(_), LogEntry::Snapshot(_)) => {
                return Err(ReplicaError::Damaged("it does not begin with exactly one snapshot".to_owned()));
            }
        }
        Ok(())
    }

    /// The build and its history so far. There are none until the snapshot has been applied.
    pub(crate) fn finish(self) -> Option<(Build, Past)> {
        self.0.map(|(timeline, id)| {
            let past = timeline.past(id);
            (timeline.into_build(), past)
        })
    }
}
