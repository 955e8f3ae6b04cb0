//! A build in use: its authors, a history for each, and the time in which knights walk.
//!
//! An author sends a [`Request`], and gets exactly one [`Answer`]: a change, or a refusal. Playing alone is a
//! session with one author. A [`Replica`] follows a session from its snapshot and its changes.
//!
//! ```
//! use blockyard::build::{Block, Build, Leftover};
//! use blockyard::catalog::Colour;
//! use blockyard::edit::Edit;
//! use blockyard::session::{Command, Replica, Session};
//! use blockyard::space::Cell;
//!
//! let mut session = Session::new(Build::default());
//! let (ann, ben) = (session.join("Ann"), session.join("Ben"));
//! let mut replica = Replica::from_snapshot(&session.snapshot())?;
//!
//! let cube = session.build().catalog().find("cube").ok_or("no such kind")?;
//! let [left, right] = [0, 4].map(|x| Block::new(cube, Cell::new(x, 0, 0), Colour::WHITE));
//! let both = Edit::Batch(vec![Edit::Place(left), Edit::Place(right)]);
//!
//! for (author, command) in [(ann, both.into()), (ben, Edit::Strike(right).into()), (ann, Command::Undo)] {
//!     let change = session.ask(author, command)?;
//!     replica.apply(&change.to_bytes(session.build()))?;
//!     if let [leftover] = change.leftovers() {
//!         assert_eq!(*leftover, Leftover::Block(right), "Ann's undo leaves the cube that Ben has cracked");
//!     }
//! }
//! assert_eq!(session.build().count(), 1);
//! assert!(replica.build() == session.build());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod knights;
mod lifts;
mod log;
mod recorded;
mod replica;
mod request;
#[cfg(test)]
mod tests;
mod thread;
pub(crate) mod wire;

use std::collections::BTreeMap;
use std::time::Duration;

pub use knights::PACE;
use knights::{Knights, Move};
use lifts::Lifts;
pub(crate) use log::{Cause, LogEntry, Replay};
pub(crate) use recorded::{RecordedSession, Recorder};
pub use replica::{Replica, ReplicaError};
pub use request::{Answer, AuthorId, Command, Event, Request, RequestId};
pub(crate) use thread::{
    Company, Job, Message, RemoteEnd, SessionReader, SessionState, SessionThread, StartedSession, Stopped, Update,
};

use crate::build::{Block, Build, Refusal};
use crate::edit::{Change, Direction, Edit, Past, Revision, Timeline};
pub use crate::rules::knight::Order;
use crate::space::CellBox;
pub use crate::task::{Activity, Progress};

/// A build with its authors. Each author undoes their own work, and never another's later work.
#[derive(Debug)]
pub struct Session {
    timeline: Timeline,
    authors: BTreeMap<AuthorId, Author>,
    knights: Knights,
    lifts: Lifts,
}

#[derive(Debug)]
struct Author {
    name: String,
    latest_request: Option<RequestId>,
    /// The cells in which the author stands, and which knights keep out of.
    body: Option<CellBox>,
}

impl Session {
    /// Starts a session that has no authors yet.
    pub fn new(build: Build) -> Self {
        Self {
            timeline: Timeline::new(build),
            authors: BTreeMap::new(),
            knights: Knights::default(),
            lifts: Lifts::default(),
        }
    }

    /// Starts a session with one author, whose history has led to this build.
    pub(crate) fn resume(build: Build, past: &Past) -> (Self, AuthorId) {
        let (timeline, history) = Timeline::resumed(build, past);
        let author = Author { name: "Player".to_owned(), latest_request: None, body: None };
        (
            Self {
                timeline,
                authors: [(AuthorId(history), author)].into(),
                knights: Knights::default(),
                lifts: Lifts::default(),
            },
            AuthorId(history),
        )
    }

    /// An author's history. It is empty once they have had company, because their steps alone no longer lead to the build.
    pub(crate) fn past(&self, author: AuthorId) -> Past {
        if self.timeline.has_had_company() { Past::default() } else { self.timeline.past(author.0) }
    }

    /// How far the blocks have shifted since the session began. See [`Request::measured_from`].
    pub(crate) fn origin(&self) -> glam::IVec3 {
        self.timeline.origin()
    }

    /// How many of an author's oldest steps have been forgotten so far.
    pub(crate) fn forgotten_steps(&self, author: AuthorId) -> u64 {
        self.timeline.forgotten_steps(author.0)
    }

    /// The build as it is now.
    pub fn build(&self) -> &Build {
        self.timeline.build()
    }

    /// Ends the session, and gives the build back.
    pub fn into_build(self) -> Build {
        self.timeline.into_build()
    }

    /// Names the build's present state. Undoing all that was done since a state gives its revision again, as long
    /// as the authors undo in the reverse of the order in which they edited.
    pub fn revision(&self) -> Revision {
        self.timeline.revision()
    }

    /// Adds an author with an empty history. The name is only ever text, and need not be unique.
    pub fn join(&mut self, name: impl Into<String>) -> AuthorId {
        let id = AuthorId(self.timeline.add_history());
        self.authors.insert(id, Author { name: name.into(), latest_request: None, body: None });
        id
    }

    /// Removes an author and their history, and halts their knights. Their work stays.
    pub fn leave(&mut self, author: AuthorId) {
        if self.authors.remove(&author).is_some() {
            self.timeline.clear_history(author.0);
            self.knights.halt_those_of(author);
            self.lifts.let_go(author);
        }
    }

    /// Lets go of any blocks that an author has lifted, and forgets where they stand. Their history stays.
    pub(crate) fn step_away(&mut self, author: AuthorId) {
        self.lifts.let_go(author);
        self.set_body(author, None);
    }

    /// The authors and their names, in the order in which they joined.
    pub fn authors(&self) -> impl Iterator<Item = (AuthorId, &str)> {
        self.authors.iter().map(|(&id, author)| (id, &*author.name))
    }

    /// Says which cells an author stands in, so that knights walk round them.
    pub fn set_body(&mut self, author: AuthorId, body: Option<CellBox>) {
        if let Some(author) = self.authors.get_mut(&author) {
            author.body = body;
        }
    }

    /// Submits a command under the author's next id, and gives the outcome.
    pub fn ask(&mut self, author: AuthorId, command: impl Into<Command>) -> Result<Change, Refusal> {
        self.submit(self.next_request(author, command.into())).outcome
    }

    /// A request under the author's next id.
    pub(crate) fn next_request(&self, author: AuthorId, command: Command) -> Request {
        let latest = self.authors.get(&author).and_then(|author| author.latest_request);
        Request::new(author, latest.map_or(RequestId(0), RequestId::next), command)
    }

    /// Carries out a request, or refuses it.
    pub fn submit(&mut self, request: Request) -> Answer {
        self.submit_watched(request, &Progress::default())
    }

    /// Like [`submit`](Self::submit), while another thread can watch or cancel the request through `progress`.
    pub fn submit_watched(&mut self, request: Request, progress: &Progress) -> Answer {
        let Request { author, id, command, origin } = request;
        let is_out_of_place = command.names_cells() && origin.is_some_and(|origin| origin != self.timeline.origin());
        let outcome = self.admit(author, id).and_then(|()| {
            if is_out_of_place { Err(Refusal::Shifted) } else { self.carry_out(author, command, progress) }
        });
        if let Ok(change) = &outcome {
            self.follow(change);
        }
        Answer { author, id, outcome }
    }

    /// Undoes all that some authors have done and nobody has changed since, as one step that `by` can undo.
    pub(crate) fn take_back_all(&mut self, authors: &[AuthorId], by: AuthorId) -> Change {
        authors.iter().for_each(|&author| self.knights.halt_those_of(author));
        let change = self.timeline.take_back_all(&Vec::from_iter(authors.iter().map(|author| author.0)), by.0);
        self.follow(&change);
        change
    }

    fn follow(&mut self, change: &Change) {
        self.knights.follow(change, self.timeline.build());
        self.lifts.follow(change);
    }

    fn apply(&mut self, author: AuthorId, edit: Edit, progress: Option<&Progress>) -> Result<Change, Refusal> {
        self.timeline.apply(author.0, edit, progress, &|block| self.lifts.is_lifted_by_another(author, block))
    }

    /// Makes sure that no request is carried out twice, even if it is sent twice.
    fn admit(&mut self, author: AuthorId, id: RequestId) -> Result<(), Refusal> {
        let author = self.authors.get_mut(&author).ok_or(Refusal::NoSuchAuthor)?;
        if author.latest_request >= Some(id) {
            return Err(Refusal::AlreadyAnswered);
        }
        author.latest_request = Some(id);
        Ok(())
    }

    fn carry_out(&mut self, author: AuthorId, command: Command, progress: &Progress) -> Result<Change, Refusal> {
        if progress.is_cancelled() {
            return Err(Refusal::Cancelled);
        }
        match command {
            Command::Edit(edit) => self.apply(author, edit, Some(progress)),
            Command::Undo => {
                // A knight's next step would be new work, which ends what can be redone.
                self.knights.halt_those_of(author);
                self.timeline.take_back(author.0, Direction::Undo, Some(progress))
            }
            Command::Redo => self.timeline.take_back(author.0, Direction::Redo, Some(progress)),
            Command::Order(legs, order) => {
                self.knights.order(self.timeline.build(), author, legs, order).map(|()| Change::default())
            }
            Command::Lift(blocks) => {
                self.lifts.lift(author, blocks.as_ref(), self.timeline.build()).map(|()| Change::default())
            }
        }
    }

    /// Lets time pass. Each knight with orders takes at most one step, which joins the latest undo step of the
    /// author who gave the order. A replica must be fed these changes too.
    pub fn tick(&mut self, elapsed: Duration) -> Vec<Event> {
        let bodies: Vec<_> = self.authors.values().filter_map(|author| author.body).collect();
        let mut events = Vec::new();
        for planned in self.knights.plan(elapsed, self.timeline.build(), &bodies) {
            match planned {
                Move::Step { author, legs, to } => {
                    // A step is refused if another knight has just got there. This one plans again at its next turn.
                    if let Ok(change) = self.apply(author, Edit::Step(legs, to), None) {
                        self.follow(&change);
                        events.push(Event::KnightStepped { author, change });
                    }
                }
                Move::GiveUp { author, legs } => events.push(Event::KnightGaveUp { author, legs }),
            }
        }
        events
    }

    /// How much time must pass before a [tick](Self::tick) does anything. There is none while no knight has orders.
    pub fn time_to_next_step(&self) -> Option<Duration> {
        self.knights.time_to_next_turn()
    }

    /// The legs of each knight that has orders.
    pub fn walking_knights(&self) -> impl Iterator<Item = Block> {
        self.orders().map(|(legs, _)| legs)
    }

    /// The legs of each knight that has orders, with those orders. See [`Document::orders`].
    ///
    /// [`Document::orders`]: crate::files::Document::orders
    pub fn orders(&self) -> impl Iterator<Item = (Block, Order)> {
        self.knights.orders()
    }

    /// The build as bytes from which a [`Replica`] makes an exact copy, with every kind and picture.
    pub fn snapshot(&self) -> Vec<u8> {
        wire::encode_snapshot(self.build())
    }
}
