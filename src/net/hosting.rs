//! Hosts a session: joins a hub on the session's thread to the network and to the host's own player.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};

use super::hub::{ConnectionId, Hub, Input, SharedKeys};
use super::keys::HostKeys;
use super::party::PartyEnd;
use super::player::clean_name;
use super::transport::{Line, Permit};
use super::{HostCommand, Invite, ListenError, Listener, News, Party, Reach, Role};
use crate::autosave::SharedBuild;
use crate::edit::Change;
use crate::files::{FileError, Home};
use crate::session::{Company, RecordedSession, Session, SessionReader};

/// Something for the hub, with what the transport needs kept until the hub has had it.
pub(super) struct Delivery {
    pub input: Input,
    /// The way back to a stranger who has just greeted.
    pub line: Option<(ConnectionId, Line)>,
    pub permit: Option<Permit>,
}

/// Takes deliveries to the hub from any thread.
#[derive(Clone)]
pub(super) struct Inbox {
    deliveries: Sender<Delivery>,
    session: SessionReader,
}

impl Inbox {
    pub(super) fn deliver(&self, delivery: Delivery) {
        // Sending fails only once hosting has stopped.
        _ = self.deliveries.send(delivery);
        self.session.wake_company();
    }

    pub(super) fn send(&self, input: Input) {
        self.deliver(Delivery { input, line: None, permit: None });
    }
}

/// A session that is open to guests. They can connect once it has a [`Listener`]. Dropping it sends them all away.
pub(crate) struct Hosting {
    pub party: Party,
    party_end: PartyEnd,
    inbox: Inbox,
    keys: SharedKeys,
}

impl Hosting {
    /// `path` is the file that the build's keys belong to. This opens no socket.
    pub(crate) fn start(home: &Home, path: &Path, hosted: SharedBuild, host_name: &str) -> Result<Self, String> {
        let keys = SharedKeys(Arc::new(Mutex::new(HostKeys::load(home, path)?)));
        let (deliveries, delivered) = crossbeam_channel::unbounded();
        let inbox = Inbox { deliveries, session: hosted.session };
        let own = inbox.clone();
        let (party, party_end) = Party::new(move |talk| own.send(Input::Talk(talk)));
        let started = Instant::now();
        let hub = Hub::new(
            clean_name(host_name),
            keys.clone(),
            hosted.name_and_pose,
            party_end.clone(),
            Box::new(move || started.elapsed()),
        );
        inbox.session.set_company(Some(Box::new(Guests { hub, delivered, lines: BTreeMap::new() })));
        Ok(Self { party, party_end, inbox, keys })
    }

    /// The work of opening a socket for guests. It can take seconds, so it is given to be run on any thread.
    pub(crate) fn listen(&self, reach: Reach) -> impl FnOnce() -> Result<Listener, ListenError> + Send + use<> {
        let (inbox, keys, party) = (self.inbox.clone(), self.keys.clone(), self.party_end.clone());
        move || {
            let before = keys.lock().clone();
            let keeps_its_port = before.port != 0 && reach.bind.is_none_or(|address| address.port() == 0);
            let listener = Listener::start(before.secret_key(), reach, before.port, inbox)?;
            // The invites that have been sent name the usual port, so it stays the usual one for the next time.
            if keeps_its_port && listener.port() != before.port {
                party.tell(News::Problem(format!(
                    "This build's port, {}, is taken, perhaps because it is hosted already. Earlier invites do not \
                     lead here, and a new one lasts only until you stop hosting",
                    before.port
                )));
                return Ok(listener);
            }
            let mut keys = keys.lock();
            keys.port = listener.port();
            keys.save()?;
            Ok(listener)
        }
    }

    pub(crate) fn invite(&self, listener: &Listener, role: Role) -> Invite {
        listener.invite_with(self.keys.lock().token(role))
    }

    /// Makes the invites so far useless to anybody who is not here yet.
    pub(crate) fn withdraw(&self) -> Result<(), FileError> {
        let mut keys = self.keys.lock();
        keys.withdrawals += 1;
        keys.save()
    }

    pub(crate) fn bans(&self) -> usize {
        self.keys.lock().banned.len()
    }

    /// The outcome comes as [news](Party::news).
    pub(crate) fn command(&self, command: HostCommand) {
        self.inbox.send(Input::Command(command));
    }
}

impl Drop for Hosting {
    fn drop(&mut self) {
        self.inbox.session.set_company(None);
    }
}

/// The hub as the session's thread sees it.
struct Guests {
    hub: Hub,
    delivered: Receiver<Delivery>,
    lines: BTreeMap<ConnectionId, Line>,
}

impl Guests {
    fn empty_the_outbox(&mut self) {
        for (connection, output) in self.hub.outbox.drain(..) {
            if let Some(line) = self.lines.get(&connection) {
                line.send(output);
            }
        }
    }
}

impl Company for Guests {
    fn hear(&mut self, session: &Session, change: &Change) {
        self.hub.hear(session, change);
        self.empty_the_outbox();
    }

    fn attend(&mut self, session: &mut RecordedSession) -> Vec<Change> {
        if let Ok(Delivery { input, line, permit: _permit }) = self.delivered.try_recv() {
            self.lines.extend(line);
            if let Input::Closed(connection, _) = &input {
                self.lines.remove(connection);
            }
            self.hub.handle(session, input);
            self.empty_the_outbox();
        }
        std::mem::take(&mut self.hub.changes)
    }

    fn leave(&mut self, session: &mut RecordedSession) {
        self.hub.close(session);
        self.empty_the_outbox();
    }
}
