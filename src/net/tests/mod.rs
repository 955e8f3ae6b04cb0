//! A host and its guests on a simulated network, with a simulated clock. No test here opens a socket.

mod company;
mod fuzz;
mod invites;
#[path = "../../../tests/support/network.rs"]
pub(crate) mod network;
mod simulation;
#[cfg(target_os = "linux")]
pub(crate) mod sockets;
mod trust;

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::follower::Follower;
use super::hub::{ConnectionId, Hub, Input, Output, SharedKeys};
use super::protocol::{self, Hello, Release, ToHost, decode, encode};
use super::*;
use crate::build::{Block, Build, Refusal};
use crate::edit::{Change, Edit, Past};
use crate::files::{Document, Packs, Pose};
use crate::session::{
    AuthorId, Cause, Command, LogEntry, Progress, RecordedSession, Recorder, Replay, RequestId, Session,
};
use crate::space::Cell;
use crate::testing::{Dice, block, placed};

const STEP: Duration = Duration::from_millis(10);

/// The entries that the real journal would hold.
#[derive(Clone, Default)]
struct Journal(Arc<Mutex<Vec<LogEntry>>>);

impl Recorder for Journal {
    fn record(&mut self, session: &Session, _: AuthorId, changes: &[(Cause, &Change)]) {
        self.0
            .lock()
            .unwrap()
            .extend(changes.iter().map(|&(cause, change)| LogEntry::of(cause, change, session.build())));
    }

    fn tidy(&mut self, _: &Session, _: AuthorId) {}
}

struct Host {
    session: RecordedSession,
    hub: Hub,
    party: Party,
    journal: Journal,
}

/// What is on its way in one direction, each with the time at which it arrives.
type InFlight<T> = VecDeque<(Duration, T)>;

struct Connection {
    id: ConnectionId,
    has_greeted: bool,
    to_host: InFlight<Vec<u8>>,
    to_guest: InFlight<Result<Vec<u8>, Farewell>>,
}

struct Bot {
    follower: Follower,
    hello: Hello,
    connection: Option<Connection>,
    /// All the bytes that the host has ever sent it.
    bytes_received: usize,
}

struct Network {
    host: Host,
    bots: Vec<Bot>,
    keys: SharedKeys,
    now: Arc<Mutex<Duration>>,
    dice: Dice,
    /// A message takes up to this many steps.
    most_delay: usize,
    connections_made: ConnectionId,
    /// Each request that a session has been given, by its bot and its id.
    carried_out: BTreeSet<(usize, u64)>,
}

impl Host {
    fn start(build: Build, keys: &SharedKeys, now: &Arc<Mutex<Duration>>) -> Self {
        let journal = Journal(Arc::new(Mutex::new(LogEntry::all_for(&build, &Past::default()).collect())));
        let ((session, owner), (party, party_end), now) =
            (Session::resume(build, &Past::default()), Party::new(drop), now.clone());
        let clock = Box::new(move || *now.lock().unwrap());
        let hub = Hub::new(
            "Host".to_owned(),
            keys.clone(),
            Arc::new(|| ("Yard".to_owned(), Pose::default())),
            party_end,
            clock,
        );
        Self { session: RecordedSession::new(session, owner, journal.clone()), hub, party, journal }
    }

    fn file(&self) -> String {
        let orders = self.session.orders().collect();
        Document { name: "Yard".to_owned(), orders, ..Document::new(self.session.build().clone()) }.to_ron().unwrap()
    }

    /// The build that a crash would leave, by way of the autosave that recovery writes.
    fn recovered(&self) -> Build {
        let mut replay = Replay::default();
        self.journal.0.lock().unwrap().iter().for_each(|entry| replay.apply(entry).unwrap());
        let text = Document::new(replay.finish().unwrap().0).to_ron().unwrap();
        Document::from_ron(&text, &Packs::default()).unwrap().build
    }

    fn requests_so_far(&self) -> u64 {
        self.session.authors().map(|(author, _)| self.session.next_request(author, Command::Undo).id.0).sum()
    }
}

impl Network {
    fn hosting(build: Build) -> Self {
        let (keys, now) = Default::default();
        let (bots, connections_made, carried_out) = Default::default();
        Self {
            host: Host::start(build, &keys, &now),
            bots,
            keys,
            now,
            dice: Dice(1),
            most_delay: 0,
            connections_made,
            carried_out,
        }
    }

    /// A build with these entries, and two guests who may build in it.
    fn with_two_guests(entries: &str) -> (Self, usize, usize) {
        let mut network = Self::hosting(crate::testing::editor_of(false, entries).into_build());
        let (ann, ben) = (network.join("Ann", Role::Build), network.join("Ben", Role::Build));
        (network, ann, ben)
    }

    fn now(&self) -> Duration {
        *self.now.lock().unwrap()
    }

    fn build(&self) -> &Build {
        self.host.session.build()
    }

    /// A new guest's greeting. Guests with one name have one identity.
    fn hello(&self, name: &str, role: Role) -> Hello {
        let (token, identity) = (self.keys.lock().token(role), blake3::hash(name.as_bytes()).into());
        Hello { release: Release::this(), token, identity, visit: self.bots.len() as u64, name: name.to_owned() }
    }

    fn join(&mut self, name: &str, role: Role) -> usize {
        self.join_with(self.hello(name, role))
    }

    fn join_with(&mut self, hello: Hello) -> usize {
        self.bots.push(Bot { follower: Follower::new(), hello, connection: None, bytes_received: 0 });
        self.connect(self.bots.len() - 1);
        self.settle();
        self.bots.len() - 1
    }

    fn connect(&mut self, bot: usize) {
        self.connections_made += 1;
        let to_host = [(self.now(), encode(&self.bots[bot].hello))].into();
        self.bots[bot].connection =
            Some(Connection { id: self.connections_made, has_greeted: false, to_host, to_guest: VecDeque::new() });
    }

    /// Ends a bot's connection, and loses what was on its way. The host may not find out.
    fn cut(&mut self, bot: usize, is_noticed: bool) {
        let Some(connection) = self.bots[bot].connection.take() else { return };
        self.bots[bot].follower.disconnect(JoinError::Lost);
        if is_noticed {
            self.tell_the_host(Input::Closed(connection.id, None));
        }
    }

    fn crash_and_restart_the_host(&mut self) {
        (0..self.bots.len()).for_each(|bot| self.cut(bot, false));
        self.host = Host::start(self.host.recovered(), &self.keys, &self.now);
    }

    fn arrival_time(&mut self) -> Duration {
        self.now() + STEP * self.dice.below(self.most_delay + 1) as u32
    }

    fn tell_the_host(&mut self, input: Input) {
        self.host.hub.handle(&mut self.host.session, input);
        self.send_the_hosts_output();
    }

    fn send_the_hosts_output(&mut self) {
        self.host.hub.changes.clear();
        for (id, output) in std::mem::take(&mut self.host.hub.outbox) {
            let (time, mut connections) =
                (self.arrival_time(), self.bots.iter_mut().flat_map(|bot| &mut bot.connection));
            let Some(Connection { to_guest, .. }) = connections.find(|connection| connection.id == id) else {
                continue;
            };
            match output {
                Output::Message(bytes) => to_guest.push_back((time, Ok(bytes.to_vec()))),
                Output::Build { build, near } => {
                    to_guest.extend(protocol::parts(&build, near).into_iter().map(|part| (time, Ok(part))))
                }
                Output::Close(farewell) => to_guest.push_back((time, Err(farewell))),
            }
        }
    }

    /// Gives the host all that has reached it from one bot.
    fn deliver_to_the_host(&mut self, bot: usize) {
        let now = self.now();
        while let Some(connection) = &mut self.bots[bot].connection
            && let Some((_, bytes)) = connection.to_host.pop_front_if(|(time, _)| *time <= now)
        {
            let (has_greeted, id) = (std::mem::replace(&mut connection.has_greeted, true), connection.id);
            let (before, message) = (self.host.requests_so_far(), decode(&bytes));
            self.tell_the_host(if has_greeted { Input::Received(id, bytes) } else { Input::Greeted(id, bytes) });
            if let Some(ToHost::Request { id, .. }) = message.filter(|_| self.host.requests_so_far() > before) {
                assert!(self.carried_out.insert((bot, id)), "request {id} of bot {bot} was carried out twice");
            }
        }
    }

    fn deliver_to(&mut self, bot: usize) {
        let (now, Bot { follower, connection, bytes_received, .. }) = (self.now(), &mut self.bots[bot]);
        while let Some((_, message)) =
            connection.as_mut().and_then(|own| own.to_guest.pop_front_if(|(time, _)| *time <= now))
        {
            match message {
                Ok(bytes) => {
                    *bytes_received += bytes.len();
                    follower.receive(&bytes).unwrap();
                }
                Err(farewell) => {
                    *connection = None;
                    follower.disconnect(JoinError::Farewell(farewell));
                }
            }
        }
    }

    /// Sends bytes as if a bot had.
    fn send_raw(&mut self, bot: usize, bytes: Vec<u8>) {
        let time = self.arrival_time();
        self.bots[bot].connection.iter_mut().for_each(|connection| connection.to_host.push_back((time, bytes.clone())));
    }

    fn send_from(&mut self, bot: usize) {
        let now = self.now();
        self.bots[bot].follower.outgoing(now).into_iter().for_each(|bytes| self.send_raw(bot, bytes));
    }

    fn step(&mut self) {
        *self.now.lock().unwrap() += STEP;
        self.tell_the_host(Input::Tick);
        for bot in 0..self.bots.len() {
            self.send_from(bot);
            self.deliver_to_the_host(bot);
            self.deliver_to(bot);
        }
    }

    /// Runs until nothing is on its way.
    fn settle(&mut self) {
        let is_busy = |bot: &Bot| {
            bot.follower.has_unsent()
                || bot.connection.as_ref().is_some_and(|own| own.to_host.len() + own.to_guest.len() > 0)
        };
        self.step();
        for _ in 0..100_000 {
            if !self.bots.iter().any(is_busy) {
                return;
            }
            self.step();
        }
        panic!("the network never came to rest");
    }

    fn pass(&mut self, time: Duration) {
        (0..time.as_millis() / STEP.as_millis()).for_each(|_| self.step());
    }

    fn send(&mut self, bot: usize, command: impl Into<Command>) -> RequestId {
        let follower = &mut self.bots[bot].follower;
        follower.request(&command.into(), follower.origin())
    }

    fn answer(&self, bot: usize, request: RequestId) -> Option<Result<Change, Refusal>> {
        self.bots[bot].follower.events.iter().find_map(|event| match event {
            Event::Answered { id, outcome } if *id == request => Some(outcome.clone()),
            _ => None,
        })
    }

    fn ask(&mut self, bot: usize, command: impl Into<Command>) -> Result<Change, Refusal> {
        let request = self.send(bot, command);
        self.settle();
        self.answer(bot, request).expect("every request is answered")
    }

    fn ask_as_the_host(&mut self, command: impl Into<Command>) -> Result<Change, Refusal> {
        let Host { session, hub, .. } = &mut self.host;
        let request = session.next_request(session.owner(), command.into());
        let outcome = session.submit(request, &Progress::default()).outcome;
        outcome.iter().for_each(|change| hub.hear(session, change));
        self.send_the_hosts_output();
        outcome
    }

    fn command(&mut self, command: HostCommand) {
        self.tell_the_host(Input::Command(command));
        self.settle();
    }

    fn talk(&mut self, bot: usize, talk: Talk) {
        let now = self.now();
        self.bots[bot].follower.talk(talk, now).unwrap();
        self.pass(Duration::from_millis(250));
    }

    fn id(&self, bot: usize) -> PlayerId {
        self.bots[bot].follower.me().unwrap()
    }

    /// The latest reason for which the host has closed a bot's connection.
    fn farewell(&self, bot: usize) -> Option<Farewell> {
        self.bots[bot].follower.events.iter().rev().find_map(|event| match event {
            Event::Disconnected(JoinError::Farewell(farewell)) => Some(*farewell),
            _ => None,
        })
    }

    fn at(&self, cell: [i32; 3]) -> Block {
        self.build().block_at(Cell(cell.into())).unwrap()
    }

    /// Checks that every bot that is connected would save just what the host would.
    fn assert_all_agree(&mut self) {
        self.settle();
        let file = self.host.file();
        for (index, bot) in self.bots.iter().enumerate().filter(|(_, bot)| bot.connection.is_some()) {
            assert_eq!(bot.follower.document().to_ron().unwrap(), file, "bot {index}");
        }
    }
}

fn cube(x: i32) -> Edit {
    Edit::Place(block("cube", [x, 0, 0]))
}
