//! A program's connection to a host.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use glam::Vec3;

use super::follower::Follower;
use super::keys::random_number;
use super::protocol::{Hello, Release, encode};
use super::transport::{Dialer, Signal};
use super::{Event, Invite, JoinError, Player, PlayerId, Presence, Profile, Talk};
use crate::build::{Build, Refusal};
use crate::edit::Change;
use crate::files::Document;
use crate::session::{Command, RequestId};

/// How long joining waits for the host's next message, and [`Guest::ask`] for its answer.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);
/// How soon a message that a limit has held back is looked at again.
const RETRY_UNSENT: Duration = Duration::from_millis(5);
/// How many events are kept for a program that asks and never reads them. Past this the oldest are dropped.
const MAX_UNREAD: usize = 1 << 16;

/// A player in somebody else's session, with a copy of the build that follows the host's.
///
/// The copy moves on only within [`next_event`](Self::next_event) and [`ask`](Self::ask), so call one of them every
/// few seconds. If the connection is lost, the guest comes back by itself with its history, and no request is carried
/// out twice. It keeps to the host's limits on rates by holding requests back. Dropping it leaves the session.
pub struct Guest {
    pub(super) follower: Follower,
    pub(super) dialer: Dialer,
    started: Instant,
    /// Why the guest has given up, if it has.
    pub(super) end: Option<JoinError>,
}

impl Guest {
    /// Connects to a host under a name, and waits until the whole build has arrived.
    pub fn join(invite: &Invite, name: &str) -> Result<Self, JoinError> {
        Self::join_as(invite, &Profile::default().named(name))
    }

    /// Joins as a player whom the host may know from before.
    pub(crate) fn join_as(invite: &Invite, profile: &Profile) -> Result<Self, JoinError> {
        let mut guest = Self::connecting(invite, profile);
        // The list of players comes straight after the build.
        while guest.follower.players().is_empty() {
            let signal = guest.dialer.signals.recv_timeout(PATIENCE).map_err(|_| JoinError::Lost)?;
            guest.take(signal);
            if let Some(Event::Disconnected(cause)) = guest.follower.events.pop_back() {
                return Err(cause);
            }
        }
        guest.follower.events.clear();
        Ok(guest)
    }

    /// A guest that has only begun to connect.
    pub(super) fn connecting(invite: &Invite, profile: &Profile) -> Self {
        let (identity, name) = (profile.identity_for(invite.host).0, profile.name().to_owned());
        let hello = Hello { release: Release::this(), token: invite.token, identity, visit: random_number(), name };
        Self {
            follower: Follower::new(),
            dialer: Dialer::start(invite.clone(), encode(&hello)),
            started: Instant::now(),
            end: None,
        }
    }

    /// The build as it was last heard of.
    pub fn build(&self) -> &Build {
        self.follower.build()
    }

    /// The build with its name and its knights' orders, to save a copy of.
    pub fn document(&self) -> Document {
        self.follower.document()
    }

    /// This guest's own id.
    pub fn me(&self) -> PlayerId {
        self.follower.me().expect("a guest that has joined has been welcomed")
    }

    /// All who are here, the host and this guest included. There are none while there is no connection.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.follower.players().values()
    }

    /// Sends a request without waiting. It gets one [`Event::Answered`] with this id.
    pub fn send(&mut self, command: impl Into<Command>) -> RequestId {
        let id = match self.end {
            Some(_) => self.follower.refuse(Refusal::NotConnected),
            None => self.follower.request(&command.into(), self.follower.origin()),
        };
        self.flush();
        id
    }

    /// Sends a request, and waits up to a minute for its answer. Other events are kept for [`next_event`](Self::next_event).
    pub fn ask(&mut self, command: impl Into<Command>) -> Result<Change, Refusal> {
        let (mut looked_at, deadline) = (self.follower.events.len(), Instant::now() + PATIENCE);
        let asked = self.send(command);
        loop {
            let events: &mut VecDeque<_> = &mut self.follower.events;
            let found =
                events.range(looked_at..).position(|event| matches!(event, Event::Answered { id, .. } if *id == asked));
            if let Some(Event::Answered { outcome, .. }) = found.and_then(|index| events.remove(looked_at + index)) {
                return outcome;
            }
            events.drain(..events.len().saturating_sub(MAX_UNREAD));
            looked_at = events.len();
            if !self.advance(deadline) {
                return Err(Refusal::Unanswered);
            }
        }
    }

    /// The next thing that happens, if anything does within the timeout.
    pub fn next_event(&mut self, timeout: Duration) -> Option<Event> {
        let deadline = Instant::now() + timeout.min(Duration::from_secs(u32::MAX.into()));
        while self.follower.events.is_empty() && self.advance(deadline) {}
        self.follower.events.pop_front()
    }

    /// Says something to everybody. It is cut to one line of 240 characters.
    pub fn say(&mut self, text: &str) -> Result<(), Refusal> {
        self.talk(Talk::Say(text.to_owned()))
    }

    /// Puts this guest's marker up at a place, in metres.
    pub fn point(&mut self, at: Vec3) -> Result<(), Refusal> {
        self.talk(Talk::Point(at))
    }

    /// Gives this guest a figure, or moves it.
    pub fn show(&mut self, presence: Presence) {
        self.talk(Talk::Show(presence)).expect("a presence is kept until it can be sent");
    }

    pub(super) fn talk(&mut self, talk: Talk) -> Result<(), Refusal> {
        self.follower.talk(talk, self.started.elapsed()).map(|()| self.flush())
    }

    /// Sends whatever is due.
    pub(super) fn flush(&mut self) {
        self.follower.outgoing(self.started.elapsed()).into_iter().for_each(|message| self.dialer.send(message));
    }

    /// When [`flush`](Self::flush) should next be called, if that is before `deadline`.
    pub(super) fn next_flush(&self, deadline: Instant) -> Instant {
        if self.follower.has_unsent() { deadline.min(Instant::now() + RETRY_UNSENT) } else { deadline }
    }

    /// Waits for one signal or flush, and says whether it is worth waiting any more.
    fn advance(&mut self, deadline: Instant) -> bool {
        let may_go_on = match self.dialer.signals.recv_deadline(self.next_flush(deadline)) {
            Ok(signal) => {
                self.take(signal);
                !self.follower.events.is_empty() || Instant::now() < deadline
            }
            Err(RecvTimeoutError::Timeout) => Instant::now() < deadline,
            Err(RecvTimeoutError::Disconnected) => {
                // Nothing will ever come, but a caller's loop must not spin.
                std::thread::sleep(deadline.saturating_duration_since(Instant::now()).min(Duration::from_secs(1)));
                false
            }
        };
        self.flush();
        may_go_on
    }

    pub(super) fn take(&mut self, signal: Signal) {
        let outcome = match signal {
            _ if self.end.is_some() => Ok(()),
            Signal::Connected(line) => {
                self.dialer.line = Some(line);
                Ok(())
            }
            Signal::Received(message) => self.follower.receive(&message.bytes),
            Signal::Closed(cause) => Err(cause),
        };
        if let Err(cause) = outcome {
            if cause.is_final() {
                self.dialer.hang_up();
                self.end = Some(cause.clone());
            }
            self.follower.disconnect(cause);
        }
    }
}
