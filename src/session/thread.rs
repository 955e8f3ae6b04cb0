//! A session on a thread of its own, so that no edit or script holds up whoever is waiting for its answers.
//!
//! The player's end is the same whether the session is in this process or a host's: it sends jobs, and receives updates.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::{Answer, AuthorId, Event, Order, Progress, RecordedSession, Recorder, Request, Session};
use crate::build::{Block, Build};
use crate::edit::{Change, Past, Revision};
use crate::space::CellBox;

pub(crate) enum Job {
    Request(Request),
    Tick { elapsed: Duration, body: Option<CellBox> },
}

pub(crate) enum Message {
    Job(Job, Progress),
    /// Asks for the session's state, which is sent back through this channel and gives no update.
    Read(Sender<SessionState>),
    /// Lets others into the session, or with `None` sends them away.
    SetCompany(Option<Box<dyn Company>>),
    /// Says that the company has something to do.
    Wake,
}

/// The authors of a session other than its owner. It lives on the session's thread, and keeps the session's time.
pub(crate) trait Company: Send {
    /// Hears of a change that the owner has made.
    fn hear(&mut self, session: &Session, change: &Change);

    /// Does the next thing that there is to do, and gives the changes that this has made.
    fn attend(&mut self, session: &mut RecordedSession) -> Vec<Change>;

    /// Takes its authors out of the session.
    fn leave(&mut self, session: &mut RecordedSession);
}

/// A session as one of its authors first finds it.
pub(crate) struct StartedSession {
    pub thread: SessionThread,
    pub author: AuthorId,
    pub state: SessionState,
}

impl StartedSession {
    /// Starts a session that has one author. `make_recorder` is given the revision at which it starts.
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

    /// A session that is elsewhere, and the end at which its jobs arrive to be passed on.
    pub(crate) fn remote(state: SessionState) -> (Self, RemoteEnd) {
        let (thread, end) = SessionThread::with_its_other_end();
        (Self { thread, author: AuthorId::FIRST, state }, end)
    }
}

/// What can be read of a session from another thread.
#[derive(Clone, Debug)]
pub(crate) struct SessionState {
    /// This shares its parcels with the session's own build until the session changes them.
    pub build: Build,
    pub revision: Revision,
    pub orders: Vec<(Block, Order)>,
    /// When the player should next send a tick. There is none while time is kept by others.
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

/// What came of one request or one tick, or what other authors have done.
pub(crate) struct Update {
    /// Only a request has an answer.
    pub answer: Option<Answer>,
    pub events: Vec<Event>,
    /// Changes that the player did not ask for. They come before the answer's.
    pub by_others: Vec<Change>,
    pub ends_a_job: bool,
    pub state: SessionState,
}

impl Update {
    pub(crate) fn by_others(by_others: Vec<Change>, state: SessionState) -> Self {
        Self { answer: None, events: Vec::new(), by_others, ends_a_job: false, state }
    }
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

/// The other ends of a [`SessionThread`]'s channels.
pub(crate) struct RemoteEnd {
    pub messages: Receiver<Message>,
    pub updates: Sender<Update>,
}

impl SessionThread {
    fn with_its_other_end() -> (Self, RemoteEnd) {
        let (messages, incoming) = crossbeam_channel::unbounded();
        let (outgoing, updates) = crossbeam_channel::unbounded();
        (Self { messages, updates, unfinished: VecDeque::new() }, RemoteEnd { messages: incoming, updates: outgoing })
    }

    pub(super) fn spawn(session: Session, owner: AuthorId, recorder: impl Recorder) -> Self {
        let (thread, RemoteEnd { messages, updates }) = Self::with_its_other_end();
        let session = RecordedSession::new(session, owner, recorder);
        std::thread::spawn(move || Runner { session, company: None, untold: Vec::new(), updates }.run(messages));
        thread
    }

    pub(crate) fn reader(&self) -> SessionReader {
        SessionReader(self.messages.clone())
    }

    /// Sends a request, and gives the means to watch it and to cancel it.
    pub(crate) fn submit(&mut self, request: Request) -> Progress {
        self.send(Job::Request(request))
    }

    /// Says where the player stands, and lets time pass.
    pub(crate) fn tick(&mut self, elapsed: Duration, body: Option<CellBox>) {
        self.send(Job::Tick { elapsed, body });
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

    /// The next update, if one is ready by the deadline. It does not wait unless a job is unfinished.
    pub(crate) fn receive(&mut self, deadline: Instant) -> Result<Option<Update>, Stopped> {
        match self.updates.recv_deadline(if self.is_idle() { Instant::now() } else { deadline }) {
            Ok(update) => {
                self.unfinished.pop_front_if(|_| update.ends_a_job);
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

/// Reaches a session from a thread other than the one that sends its requests.
#[derive(Clone)]
pub(crate) struct SessionReader(Sender<Message>);

impl SessionReader {
    /// Waits for every request that has been sent so far, and gives the state that they leave.
    pub(crate) fn state(&self) -> Result<SessionState, Stopped> {
        let (reply, state) = crossbeam_channel::bounded(1);
        self.read_into(reply);
        state.recv().map_err(|_| Stopped)
    }

    /// Has the state sent to a channel, which is closed instead if the thread has stopped.
    pub(crate) fn read_into(&self, reply: Sender<SessionState>) {
        _ = self.0.send(Message::Read(reply));
    }

    /// Lets a company into the session in place of any other, or with `None` only sends that away.
    pub(crate) fn set_company(&self, company: Option<Box<dyn Company>>) {
        // Sending fails only if the thread has stopped, which its owner is told.
        _ = self.0.send(Message::SetCompany(company));
    }

    /// Has the session's company [attend](Company::attend) once.
    pub(crate) fn wake_company(&self) {
        // Sending fails only if the thread has stopped, which its owner is told.
        _ = self.0.send(Message::Wake);
    }
}

/// What the session's thread owns.
struct Runner {
    session: RecordedSession,
    company: Option<Box<dyn Company>>,
    /// The company's changes that the owner has not been sent. They wait while an update is unread, because each update
    /// keeps a state of the build, and a hidden window reads none.
    untold: Vec<Change>,
    updates: Sender<Update>,
}

impl Runner {
    fn run(mut self, messages: Receiver<Message>) {
        self.session.tidy();
        for message in messages {
            match message {
                Message::Job(job, progress) => self.do_job(job, &progress),
                Message::Read(reply) => {
                    self.session.tidy();
                    // Sending fails only if whoever asked has gone, and then nobody wants the reply.
                    _ = reply.send(self.state());
                }
                Message::SetCompany(company) => {
                    if let Some(mut old) = std::mem::replace(&mut self.company, company) {
                        old.leave(&mut self.session);
                    }
                    self.tell_what_others_did();
                }
                Message::Wake => {
                    self.untold.extend(self.company.iter_mut().flat_map(|company| company.attend(&mut self.session)));
                    if !self.untold.is_empty() && self.updates.is_empty() {
                        self.tell_what_others_did();
                    }
                }
            }
            self.session.tidy();
        }
    }

    fn state(&self) -> SessionState {
        let state = SessionState::of(&self.session);
        SessionState { time_to_next_step: state.time_to_next_step.filter(|_| self.company.is_none()), ..state }
    }

    fn send(&self, update: Update) {
        // Sending fails only if the owner has gone, and then nobody wants the update.
        _ = self.updates.send(update);
    }

    fn tell_what_others_did(&mut self) {
        let changes = std::mem::take(&mut self.untold);
        self.send(Update::by_others(changes, self.state()));
    }

    fn do_job(&mut self, job: Job, progress: &Progress) {
        let (mut answer, mut events) = (None, Vec::new());
        match job {
            Job::Request(request) => {
                let answer = answer.insert(self.session.submit(request, progress));
                if let (Some(company), Ok(change)) = (&mut self.company, &answer.outcome) {
                    company.hear(&self.session, change);
                }
            }
            Job::Tick { .. } if self.company.is_some() => {}
            Job::Tick { elapsed, body } => {
                let owner = self.session.owner();
                self.session.authors_mut().set_body(owner, body);
                events = self.session.tick(elapsed);
            }
        }
        let by_others = std::mem::take(&mut self.untold);
        self.send(Update { answer, events, by_others, ends_a_job: true, state: self.state() });
    }
}
