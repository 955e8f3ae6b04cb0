//! All that a host decides about its guests. It has no sockets: it takes [`Input`]s, and leaves what is to be sent in
//! its outbox.

mod admission;
mod commands;
mod requests;
mod seat;
mod talk;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub(crate) use commands::HostCommand;
use seat::Seat;

use super::keys::HostKeys;
use super::limits::{self, Allowance, PRESENCE_INTERVAL};
use super::party::PartyEnd;
use super::protocol::{PresenceRecord, ToGuest, ToHost, decode, encode};
use super::{Farewell, News, Player, PlayerId, Role, Talk};
use crate::autosave::NameAndPose;
use crate::build::Build;
use crate::edit::Change;
use crate::session::wire::{KindLimits, OrdersRecord};
use crate::session::{Event, RecordedSession, Session};
use crate::space::Cell;

/// Names one connection. A guest who comes back has another.
pub(super) type ConnectionId = u64;

pub(super) enum Input {
    /// A stranger has connected, and this is their first message.
    Greeted(ConnectionId, Vec<u8>),
    Received(ConnectionId, Vec<u8>),
    /// The connection has ended, with a farewell if the host's own side has ended it.
    Closed(ConnectionId, Option<Farewell>),
    /// The host's own player has something to tell.
    Talk(Talk),
    Command(HostCommand),
    /// Some time has passed.
    Tick,
}

pub(super) enum Output {
    Message(Arc<[u8]>),
    /// The [parts](super::protocol::parts) of a build. They take a while to make, so the session's thread leaves that to
    /// another.
    Build {
        build: Box<Build>,
        near: Cell,
    },
    Close(Farewell),
}

/// Gives the time since any fixed moment.
pub(super) type Clock = Box<dyn Fn() -> Duration + Send>;

/// A build's keys, which the hub shares with whoever makes the invites.
#[derive(Clone, Default)]
pub(super) struct SharedKeys(pub Arc<Mutex<HostKeys>>);

impl SharedKeys {
    pub(super) fn lock(&self) -> MutexGuard<'_, HostKeys> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Hub {
    keys: SharedKeys,
    clock: Clock,
    name_and_pose: NameAndPose,
    party: PartyEnd,
    /// The host's own player, and every guest that has a seat.
    players: BTreeMap<PlayerId, Player>,
    seats: BTreeMap<PlayerId, Seat>,
    connections: BTreeMap<ConnectionId, PlayerId>,
    last_player: PlayerId,
    joins: Allowance,
    kinds_left: KindLimits,
    /// The presences that the guests have not been sent yet.
    moved: BTreeMap<PlayerId, PresenceRecord>,
    presences_due: Duration,
    orders_sent: OrdersRecord,
    last_tick: Duration,
    pub outbox: Vec<(ConnectionId, Output)>,
    /// The changes that the host's own player has not asked for, and has not been told of.
    pub changes: Vec<Change>,
}

impl Hub {
    pub(super) fn new(
        host_name: String,
        keys: SharedKeys,
        name_and_pose: NameAndPose,
        party: PartyEnd,
        clock: Clock,
    ) -> Self {
        let host = Player { id: PlayerId::HOST, name: host_name, role: Role::Build, presence: None, is_here: true };
        let (seats, connections, moved, presences_due, orders_sent, outbox, changes) = Default::default();
        let hub = Self {
            last_tick: clock(),
            players: [(host.id, host)].into(),
            last_player: PlayerId::HOST,
            joins: Allowance::new(limits::JOINS),
            kinds_left: limits::GUESTS_KINDS,
            keys,
            clock,
            name_and_pose,
            party,
            seats,
            connections,
            moved,
            presences_due,
            orders_sent,
            outbox,
            changes,
        };
        hub.show_players_to_the_host();
        hub
    }

    pub(super) fn handle(&mut self, session: &mut RecordedSession, input: Input) {
        match input {
            Input::Greeted(connection, hello) => {
                if let Err(farewell) = self.admit(session, connection, &hello) {
                    self.outbox.push((connection, Output::Close(farewell)));
                }
            }
            Input::Received(connection, bytes) => {
                if let Some(&guest) = self.connections.get(&connection)
                    && let Err(farewell) = self.receive(session, guest, &bytes)
                {
                    self.disconnect(session, guest, Some(farewell));
                }
            }
            Input::Closed(connection, farewell) => {
                if let Some(&guest) = self.connections.get(&connection) {
                    self.disconnect(session, guest, farewell);
                }
            }
            Input::Talk(talk) => self.talk(session, PlayerId::HOST, talk),
            Input::Command(command) => self.obey(session, command),
            Input::Tick => self.tick(session),
        }
        self.send_orders(session);
    }

    /// Passes on a change that the host's own player has made.
    pub(super) fn hear(&mut self, session: &Session, change: &Change) {
        self.send_change(session, PlayerId::HOST, change, None);
        self.send_orders(session);
    }

    /// Sends every guest away, and takes them out of the session.
    pub(super) fn close(&mut self, session: &mut RecordedSession) {
        let connections = std::mem::take(&mut self.connections).into_keys();
        self.outbox.extend(connections.map(|connection| (connection, Output::Close(Farewell::HostLeft))));
        std::mem::take(&mut self.seats).into_values().for_each(|seat| session.authors_mut().leave(seat.author));
        let owner = session.owner();
        session.authors_mut().step_away(owner);
    }

    fn receive(&mut self, session: &mut RecordedSession, guest: PlayerId, bytes: &[u8]) -> Result<(), Farewell> {
        let now = (self.clock)();
        self.seat(guest).allowances.take_message(bytes.len(), now)?;
        let talk = match decode(bytes).ok_or(Farewell::Nonsense)? {
            ToHost::Request { id, origin, command } => {
                return self.answer(session, guest, id, origin.into(), command, now);
            }
            ToHost::Show(record) => Talk::Show(record.read(session.build()).ok_or(Farewell::Nonsense)?),
            ToHost::Say(text) => Talk::Say(text),
            ToHost::Point(at) => Talk::Point(super::protocol::point(at).ok_or(Farewell::Nonsense)?),
            ToHost::Rename(name) => Talk::Rename(name),
        };
        if !matches!(talk, Talk::Show(_)) {
            self.seat(guest).allowances.take_remark(now)?;
        }
        self.talk(session, guest, talk);
        Ok(())
    }

    /// Lets knights walk, and sends the players' places if that is due.
    fn tick(&mut self, session: &mut RecordedSession) {
        let now = (self.clock)();
        let events = session.tick(now.saturating_sub(std::mem::replace(&mut self.last_tick, now)));
        for event in events {
            let (Event::KnightStepped { author, .. } | Event::KnightGaveUp { author, .. }) = event;
            let by = self.seats.iter().find(|(_, seat)| seat.author == author).map_or(PlayerId::HOST, |(&id, _)| id);
            match event {
                Event::KnightStepped { change, .. } => {
                    self.send_change(session, by, &change, None);
                    self.changes.push(change);
                }
                Event::KnightGaveUp { .. } if by == PlayerId::HOST => {
                    self.remark("A knight's way is blocked, so it has stopped".into())
                }
                Event::KnightGaveUp { .. } => self.send(by, &ToGuest::KnightGaveUp),
            }
        }
        if now >= self.presences_due && !self.moved.is_empty() {
            self.presences_due = now + PRESENCE_INTERVAL * 9 / 10;
            let moved = std::mem::take(&mut self.moved).into_iter().collect();
            self.send_to_all(&ToGuest::Presences(moved), None);
            self.show_players_to_the_host();
        }
    }

    fn seat(&mut self, guest: PlayerId) -> &mut Seat {
        self.seats.get_mut(&guest).expect("a guest that is connected has a seat")
    }

    fn player(&mut self, id: PlayerId) -> &mut Player {
        self.players.get_mut(&id).expect("the host and every seat have a player")
    }

    fn send(&mut self, guest: PlayerId, message: &ToGuest) {
        let connection = self.seat(guest).connection;
        self.outbox.extend(connection.map(|connection| (connection, Output::Message(encode(message).into()))));
    }

    fn send_to_all(&mut self, message: &ToGuest, except: Option<PlayerId>) {
        let bytes: Arc<[u8]> = encode(message).into();
        let others = self.connections.iter().filter(|(_, guest)| Some(**guest) != except);
        self.outbox.extend(others.map(|(&connection, _)| (connection, Output::Message(bytes.clone()))));
    }

    /// Sends a change to every guest but one, and gives the bytes that this one needs for it.
    fn send_change(
        &mut self,
        session: &Session,
        by: PlayerId,
        change: &Change,
        except: Option<PlayerId>,
    ) -> Option<Vec<u8>> {
        if self.connections.is_empty() || (change.is_nothing() && change.effects() == &Default::default()) {
            return None;
        }
        let bytes = change.to_bytes(session.build());
        if bytes.len() > limits::MAX_CHANGE {
            Vec::from_iter(self.connections.values().copied())
                .into_iter()
                .for_each(|guest| self.send_build(session, guest));
            return None;
        }
        if !change.is_nothing() {
            self.send_to_all(&ToGuest::Changed { by, change: bytes.clone() }, except);
        }
        Some(bytes)
    }

    fn send_orders(&mut self, session: &Session) {
        let orders = OrdersRecord::of(session);
        if orders != self.orders_sent {
            self.send_to_all(&ToGuest::Orders(orders.clone()), None);
            self.orders_sent = orders;
        }
    }

    fn send_players(&mut self) {
        let here = self.players.values().filter(|player| player.is_here);
        let here = here.map(|player| (player.id, player.name.clone(), player.role)).collect();
        self.send_to_all(&ToGuest::Players(here), None);
        self.show_players_to_the_host();
    }

    fn show_players_to_the_host(&self) {
        self.party.set_players(PlayerId::HOST, self.players.values().cloned().collect());
    }

    fn remark(&self, sentence: String) {
        self.party.tell(News::Remark(sentence));
    }
}
