//! Who is let in, and what becomes of a guest's seat when they go.

use glam::Vec3;

use super::{ConnectionId, Hub, Output, Seat};
use crate::files::ViewEntry;
use crate::net::keys::{Identity, Secret};
use crate::net::limits::{MAX_GUESTS, MAX_SEATS};
use crate::net::protocol::{Hello, PresenceRecord, Release, ToGuest, VERSION, Welcome, decode};
use crate::net::{Farewell, Player, PlayerId, Role};
use crate::session::wire::OrdersRecord;
use crate::session::{RecordedSession, Session};
use crate::space::Cell;

impl Hub {
    /// Nothing is sent on a connection before this has succeeded.
    pub(super) fn admit(
        &mut self,
        session: &mut RecordedSession,
        connection: ConnectionId,
        hello: &[u8],
    ) -> Result<(), Farewell> {
        if decode::<Release>(hello).ok_or(Farewell::Nonsense)? != Release::this() {
            return Err(Farewell::OtherVersion(VERSION));
        }
        let Hello { token, identity, visit, name, .. } = decode(hello).ok_or(Farewell::Nonsense)?;
        let identity = Secret(identity);
        let keys = self.keys.lock();
        let (invited_to, given_role) = (keys.role_for(token), keys.roles.get(&identity).copied());
        if keys.banned.contains_key(&identity) {
            return Err(Farewell::Banned);
        }
        drop(keys);
        // A guest whose connection was lost comes back even if the invite has been withdrawn meanwhile.
        let returning = self.seats_of(identity).find(|guest| self.seats[guest].visit == Some(visit));
        let role = returning.map(|guest| self.players[&guest].role).or(invited_to).ok_or(Farewell::Withdrawn)?;
        let old_connection = returning.and_then(|guest| self.seat(guest).connection);
        if (old_connection.is_none() && self.connections.len() >= MAX_GUESTS) || !self.joins.take(1.0, (self.clock)()) {
            return Err(Farewell::Full);
        }
        if let Some(old) = old_connection {
            self.connections.remove(&old);
            self.outbox.push((old, Output::Close(Farewell::TooSlow)));
        }

        let guest = returning.unwrap_or_else(|| self.seat_for_a_new_visit(session, identity));
        let name = if returning.is_some() { self.players[&guest].name.clone() } else { name };
        let (name, role) = (self.unused_name(guest, &name), given_role.unwrap_or(role));
        if old_connection.is_none() {
            self.remark(format!("{name} has joined{}", if role == Role::Look { ", to look" } else { "" }));
        }
        self.players.insert(guest, Player { id: guest, name, role, presence: None, is_here: true });
        self.connections.insert(connection, guest);
        let seat = self.seat(guest);
        (seat.visit, seat.connection) = (Some(visit), Some(connection));
        session.authors_mut().step_away(seat.author);

        self.send_build(session, guest);
        self.send_players();
        let presence =
            |player: &Player| Some((player.id, PresenceRecord::of(player.presence.as_ref()?, session.build())));
        self.send(guest, &ToGuest::Presences(self.players.values().filter_map(presence).collect()));
        Ok(())
    }

    pub(super) fn seats_of(&self, identity: Identity) -> impl Iterator<Item = PlayerId> {
        self.seats.iter().filter(move |(_, seat)| seat.identity == identity).map(|(&guest, _)| guest)
    }

    /// A guest who has been here before gets their seat and history again, unless another of their windows is in it.
    fn seat_for_a_new_visit(&mut self, session: &mut RecordedSession, identity: Identity) -> PlayerId {
        if let Some(guest) = self.seats_of(identity).filter(|guest| self.seats[guest].connection.is_none()).last() {
            self.seat(guest).forget_answers();
            return guest;
        }
        if self.seats.len() >= MAX_SEATS {
            let absent = self.seats.iter().filter(|(_, seat)| seat.connection.is_none());
            let (&forgotten, seat) =
                absent.min_by_key(|(_, seat)| seat.has_edited).expect("there are more seats than guests");
            session.authors_mut().leave(seat.author);
            self.seats.remove(&forgotten);
            self.players.remove(&forgotten);
        }
        self.last_player.0 += 1;
        self.seats.insert(self.last_player, Seat::new(identity, session.authors_mut().join("Guest")));
        self.last_player
    }

    /// Sends a guest the whole build, with what is around them first.
    pub(super) fn send_build(&mut self, session: &Session, guest: PlayerId) {
        let (name, pose) = (self.name_and_pose)();
        let feet =
            self.players[&guest].presence.as_ref().map(|presence| presence.feet).or(pose.view.map(|view| view.feet));
        let welcome = Welcome {
            stay: self.seat(guest).stay,
            you: guest,
            origin: session.origin().into(),
            name,
            view: pose.view.map(ViewEntry::from),
            hotbar: pose.hotbar,
            orders: OrdersRecord::of(session),
        };
        self.send(guest, &ToGuest::Welcome(welcome));
        let near = Cell::containing(feet.unwrap_or_default().clamp(Vec3::ZERO, session.build().cells().bounds().max));
        let (connection, build) = (self.seat(guest).connection, Box::new(session.build().clone()));
        self.outbox.extend(connection.map(|connection| (connection, Output::Build { build, near })));
    }

    /// Ends a guest's connection, if they have one. What they have lifted is free again, and their history stays.
    pub(super) fn disconnect(&mut self, session: &mut RecordedSession, guest: PlayerId, farewell: Option<Farewell>) {
        let seat = self.seat(guest);
        seat.visit = seat.visit.filter(|_| !farewell.is_some_and(Farewell::is_final));
        let Some(connection) = seat.connection.take() else { return };
        session.authors_mut().step_away(seat.author);
        self.connections.remove(&connection);
        self.outbox.extend(farewell.map(|farewell| (connection, Output::Close(farewell))));
        self.moved.remove(&guest);
        let player = self.player(guest);
        (player.is_here, player.presence) = (false, None);
        let what = match farewell {
            Some(Farewell::Removed) => "has been removed",
            Some(Farewell::Banned) => "has been banned",
            Some(Farewell::TooSlow) => "was dropped for not keeping up",
            Some(Farewell::Flooded) => "was dropped for sending too much",
            Some(Farewell::Nonsense) => "was dropped for sending nonsense",
            _ => "has left",
        };
        let sentence = format!("{} {what}", player.name);
        self.remark(sentence);
        self.send_players();
    }
}
