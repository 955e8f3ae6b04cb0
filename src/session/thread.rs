//! A session on a thread of its own, so that no edit or script holds up whoever is waiting for its answers.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::{Answer, AuthorId, Event, Progress, Request, Session};
use crate::build::{Block, Build};
use crate::edit::Revision;
use crate::space::CellBox;

enum Job {
    Request(Request),
    Tick { elapsed: Duration, author: AuthorId, body: Option<CellBox> },
}

/// What can be read of a session from another thread.
#[derive(Clone, Debug)]
pub(crate) struct SessionState {
    /// This shares its parcels with the session's own build until the session changes them.
    pub build: Build,
    pub revision: Revision,
    pub walking_knights: Vec<Block>,
    pub time_to_next_step: Option<Duration>,
}

impl SessionState {
    pub(crate) fn of(session: &Session) -> Self {
        Self {
            build: session.build().clone(),
            revision: session.revision(),
            walking_knights: session.walking_knights().collect(),
            time_to_next_step: session.time_to_next_step(),
        }
    }
}

/// What came of one request or one tick.
pub(crate) struct Update {
    /// A tick has no answer.
    pub answer: Option<Answer>,
    pub events: Vec<Event>,
    pub state: SessionState,
}

/// The session's thread has panicked, and will answer nothing more.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the session has stopped because of a fault in the game")]
pub(crate) struct Stopped;

/// Requests and ticks are carried out in the order in which they were sent, and each gives one update.
/// Dropping this cancels those that are left, and ends the thread.
pub(crate) struct SessionThread {
    jobs: Sender<(Job, Progress)>,
    updates: Receiver<Update>,
    /// The progress of each job whose update has not been received yet, the oldest first.
    unfinished: VecDeque<Progress>,
}

impl SessionThread {
    pub(crate) fn spawn(mut session: Session) -> Self {
        let (jobs, incoming) = crossbeam_channel::unbounded();
        let (outgoing, updates) = crossbeam_channel::unbounded();
        std::thread::spawn(move || {
            incoming.iter().try_for_each(|(job, progress)| outgoing.send(run(&mut session, job, &progress)).ok())
        });
        Self { jobs, updates, unfinished: VecDeque::new() }
    }

    /// Sends a request, and gives the means to watch it and to cancel it.
    pub(crate) fn submit(&mut self, request: Request) -> Progress {
        self.send(Job::Request(request))
    }

    /// Says where an author stands, and lets time pass.
    pub(crate) fn tick(&mut self, elapsed: Duration, author: AuthorId, body: Option<CellBox>) {
        self.send(Job::Tick { elapsed, author, body });
    }

    fn send(&mut self, job: Job) -> Progress {
        let progress = Progress::default();
        self.unfinished.push_back(progress.clone());
        // Sending fails only if the thread has stopped, which `receive` reports.
        _ = self.jobs.send((job, progress.clone()));
        progress
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.unfinished.is_empty()
    }

    /// The next update, if one is ready by the deadline. It does not wait if none is to come.
    pub(crate) fn receive(&mut self, deadline: Instant) -> Result<Option<Update>, Stopped> {
        if self.is_idle() {
            return Ok(None);
        }
        match self.updates.recv_deadline(deadline) {
            Ok(update) => {
                self.unfinished.pop_front();
                Ok(Some(update))
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Stopped),
        }
    }
}

impl Drop for SessionThread {
    fn drop(&mut self) {
        self.unfinished.iter().for_each(Progress::cancel);
    }
}

fn run(session: &mut Session, job: Job, progress: &Progress) -> Update {
    let (answer, events) = match job {
        Job::Request(request) => (Some(session.submit_watched(request, progress)), Vec::new()),
        Job::Tick { elapsed, author, body } => {
            session.set_body(author, body);
            (None, session.tick(elapsed))
        }
    };
    // A change keeps its footprint, so working that out here spares the thread that draws.
    if let Some(Answer { outcome: Ok(change), .. }) = &answer {
        change.footprint(session.build());
    }
    Update { answer, events, state: SessionState::of(session) }
}
