//! A session whose changes are all recorded before anybody hears of them.

use std::time::Duration;

use super::{Answer, AuthorId, Cause, Command, Event, Progress, Request, Session};
use crate::edit::Change;

/// Keeps a record of a session as one history, which is its owner's. It is called on the session's thread.
pub(crate) trait Recorder: Send + 'static {
    /// Hears of the changes that one request or tick has made, before anyone else does.
    fn record(&mut self, session: &Session, owner: AuthorId, changes: &[(Cause, &Change)]);

    /// Does any work that an answer need not wait for. It is called at the start, after each update is sent, and
    /// before a reader is given the state.
    fn tidy(&mut self, session: &Session, owner: AuthorId);
}

/// The recorder for a session that is not to be kept.
impl Recorder for () {
    fn record(&mut self, _: &Session, _: AuthorId, _: &[(Cause, &Change)]) {}

    fn tidy(&mut self, _: &Session, _: AuthorId) {}
}

pub(crate) struct RecordedSession {
    session: Session,
    /// The author whose build it is.
    owner: AuthorId,
    recorder: Box<dyn Recorder>,
}

impl std::ops::Deref for RecordedSession {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl RecordedSession {
    pub(crate) fn new(session: Session, owner: AuthorId, recorder: impl Recorder) -> Self {
        Self { session, owner, recorder: Box::new(recorder) }
    }

    pub(crate) fn owner(&self) -> AuthorId {
        self.owner
    }

    /// The session, for adding and removing authors and saying where they are. A change to the build that is made
    /// through this would not be recorded.
    pub(crate) fn authors_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    pub(crate) fn submit(&mut self, request: Request, progress: &Progress) -> Answer {
        let cause = match request.command {
            Command::Edit(ref edit) if edit.joins_the_latest_step() => Cause::Continuation,
            // In company an undo is recorded as the edit that it came to, because the record has only one history.
            _ if self.session.timeline.has_had_company() => Cause::Edit,
            Command::Undo => Cause::Undo,
            Command::Redo => Cause::Redo,
            Command::Edit(_) | Command::Order(..) | Command::Lift(_) => Cause::Edit,
        };
        let answer = self.session.submit_watched(request, progress);
        if let Ok(change) = &answer.outcome {
            self.record(cause, change);
        }
        answer
    }

    /// Takes back all that some authors have done, as one step of the owner's.
    pub(crate) fn take_back_all(&mut self, authors: &[AuthorId]) -> Change {
        let change = self.session.take_back_all(authors, self.owner);
        self.record(Cause::Edit, &change);
        change
    }

    fn record(&mut self, cause: Cause, change: &Change) {
        // An undo of a step that came to nothing still moves through the history.
        if matches!(cause, Cause::Undo | Cause::Redo) || !change.is_nothing() {
            self.recorder.record(&self.session, self.owner, &[(cause, change)]);
        }
        // A change keeps its footprint, so working that out here spares the thread that draws.
        change.footprint(self.session.build());
    }

    pub(crate) fn tick(&mut self, elapsed: Duration) -> Vec<Event> {
        let events = self.session.tick(elapsed);
        let steps = events.iter().filter_map(|event| match event {
            Event::KnightStepped { change, .. } => Some((Cause::Continuation, change)),
            Event::KnightGaveUp { .. } => None,
        });
        self.recorder.record(&self.session, self.owner, &steps.collect::<Vec<_>>());
        events
    }

    pub(super) fn tidy(&mut self) {
        self.recorder.tidy(&self.session, self.owner);
    }
}
