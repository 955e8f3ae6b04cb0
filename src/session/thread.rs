//! A session on a thread of its own, so that no edit or script holds up whoever is waiting for its answers.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::{Answer, AuthorId, Cause, Command, Event, Order, Progress, Request, Session};
use crate::build::{Block, Build};
use crate::edit::{Change, Past, Revision};
use crate::space::CellBox;

enum Job {
    Request(Request),
    Tick { elapsed: Duration, author: AuthorId, body: Option<CellBox> },
}

enum Message {
    Job(Job, Progress),
    /// Asks for the session's state, which is sent back through this channel and gives no update.
    Read(Sender<SessionState>),
}

/// Keeps a record of a session that has one author. It is called on the session's thread.
pub(crate) trait Recorder: Send + 'static {
    /// Hears of the changes that one request or tick has made, before anyone else does.
    fn record(&mut self, session: &Session, author: AuthorId, changes: &[(Cause, &Change)]);

    /// Does any work that an answer need not wait for. It is called at the start, after each update is sent, and
    /// before a reader is given the state.
    fn tidy(&mut self, session: &Session, author: AuthorId);
}

/// The recorder for a session that is not to be kept.
impl Recorder for () {
    fn record(&mut self, _: &Session, _: AuthorId, _: &[(Cause, &Change)]) {}

    fn tidy(&mut self, _: &Session, _: AuthorId) {}
}

/// A session with one author that has just started on its thread.
pub(crate) struct SoloSession {
    pub thread: SessionThread,
    pub author: AuthorId,
    pub state: SessionState,
}

impl SoloSession {
    /// `make_recorder` is given the revision at which the session starts.
    pub(crate) fn start<R: Recorder>(
        build: Build,
        past: &Past,
        orders: &[(Block, Order)],
        make_recorder: impl FnOnce(Revision) -> R,
    ) -> Self {
        let (mut session, author) = Session::resume(build, past);
        for &(legs, order) in orders {
            // A knight that cannot be given its order any more stands still, which loses nothing else.
            _ = session.knights.order(session.timeline.build(), author, legs, order);
        }
        let state = SessionState::of(&session);
        Self { thread: SessionThread::spawn(session, author, make_recorder(state.revision)), author, state }
    }
}

/// What can be read of a session from another thread.
#[derive(Clone, Debug)]
pub(crate) struct SessionState {
    /// This shares its parcels with the session's own build until the session changes them.
    pub build: Build,
    pub revision: Revision,
    pub orders: Vec<(Block, Order)>,
    pub time_to_next_step: Option<Duration>,
}

impl SessionState {
    fn of(session: &Session) -> Self {
        Self {
            build: session.build().clone(),
            revision: session.revision(),
            orders: session.orders().collect(),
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
/// Dropping this cancels those that are left. The thread ends once its [readers](SessionReader) have been dropped too.
pub(crate) struct SessionThread {
    messages: Sender<Message>,
    updates: Receiver<Update>,
    /// The progress of each job whose update has not been received yet, the oldest first.
    unfinished: VecDeque<Progress>,
}

impl SessionThread {
    pub(super) fn spawn(mut session: Session, author: AuthorId, mut recorder: impl Recorder) -> Self {
        let (messages, incoming) = crossbeam_channel::unbounded();
        let (outgoing, updates) = crossbeam_channel::unbounded();
        std::thread::spawn(move || {
            recorder.tidy(&session, author);
            for message in incoming {
                // Sending fails only if whoever asked has gone, and then nobody wants the reply.
                match message {
                    Message::Job(job, progress) => {
                        _ = outgoing.send(run(&mut session, author, job, &progress, &mut recorder));
                        recorder.tidy(&session, author);
                    }
                    Message::Read(reply) => {
                        recorder.tidy(&session, author);
                        _ = reply.send(SessionState::of(&session));
                    }
                }
            }
        });
        Self { messages, updates, unfinished: VecDeque::new() }
    }

    pub(crate) fn reader(&self) -> SessionReader {
        SessionReader(self.messages.clone())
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
        _ = self.messages.send(Message::Job(job, progress.clone()));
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

/// Reads a session from a thread other than the one that sends its requests.
pub(crate) struct SessionReader(Sender<Message>);

impl SessionReader {
    /// Waits for every request that has been sent so far, and gives the state that they leave.
    pub(crate) fn state(&self) -> Result<SessionState, Stopped> {
        let (reply, state) = crossbeam_channel::bounded(1);
        self.0.send(Message::Read(reply)).map_err(|_| Stopped)?;
        state.recv().map_err(|_| Stopped)
    }
}

fn run(session: &mut Session, author: AuthorId, job: Job, progress: &Progress, recorder: &mut impl Recorder) -> Update {
    let (answer, events) = match job {
        Job::Request(request) => {
            let cause = match request.command {
                Command::Undo => Cause::Undo,
                Command::Redo => Cause::Redo,
                Command::Edit(ref edit) if edit.joins_the_latest_step() => Cause::Continuation,
                Command::Edit(_) | Command::Order(..) => Cause::Edit,
            };
            let answer = session.submit_watched(request, progress);
            if let Ok(change) = &answer.outcome {
                // An undo of a step that came to nothing still moves through the history.
                if matches!(cause, Cause::Undo | Cause::Redo) || !change.is_empty() || !change.new_kinds().is_empty() {
                    recorder.record(session, author, &[(cause, change)]);
                }
                // A change keeps its footprint, so working that out here spares the thread that draws.
                change.footprint(session.build());
            }
            (Some(answer), Vec::new())
        }
        Job::Tick { elapsed, author, body } => {
            session.set_body(author, body);
            let events = session.tick(elapsed);
            let steps = events.iter().filter_map(|event| match event {
                Event::KnightStepped { change, .. } => Some((Cause::Continuation, change)),
                Event::KnightGaveUp { .. } => None,
            });
            recorder.record(session, author, &steps.collect::<Vec<_>>());
            (None, events)
        }
    };
    Update { answer, events, state: SessionState::of(session) }
}
