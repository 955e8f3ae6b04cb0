//! All that a guest does with its host's messages. It has no sockets and no clock: it is given each message and the
//! time, and says what to send. It checks everything, as if it were reading a file.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use glam::IVec3;

use super::limits::{self, Allowance, MAX_BUILD_BYTES, MAX_CHAT, MAX_GUESTS, MAX_IN_FLIGHT, MAX_NAME, MAX_TO_HOST};
use super::protocol::{self, PresenceRecord, ToGuest, ToHost, Welcome, decode, encode};
use super::{Event, JoinError, Player, PlayerId, Talk};
use crate::build::{Block, Build, Refusal};
use crate::edit::Change;
use crate::files::{Document, Pose};
use crate::session::wire::{Assembly, CommandRecord, OrdersRecord, RefusalRecord};
use crate::session::{Command, Order, Replica, RequestId};
use crate::text::printable;

enum Stage {
    /// There is no connection, or the host has not let the guest in on it yet.
    Outside,
    Arriving(Box<Arriving>),
    Following,
}

struct Arriving {
    welcome: Welcome,
    assembly: Assembly,
    /// The compressed bytes so far of the piece that is arriving.
    piece: Vec<u8>,
    unpacked_bytes: usize,
    received_bytes: u64,
    bytes_to_come: u64,
}

/// A request that has no answer yet.
struct Pending {
    id: RequestId,
    message: Vec<u8>,
    /// Whether it has been sent on the present connection.
    is_sent: bool,
}

pub(super) struct Follower {
    stage: Stage,
    /// The build as it was last seen whole. It is empty until it has first arrived.
    replica: Replica,
    /// What came with that build.
    welcome: Option<Welcome>,
    origin: IVec3,
    orders: OrdersRecord,
    players: BTreeMap<PlayerId, Player>,
    pending: VecDeque<Pending>,
    next_id: RequestId,
    presence: Option<PresenceRecord>,
    /// When the presence may next be sent, and whether the host lacks it.
    presence_due: (Duration, bool),
    remarks: Vec<Vec<u8>>,
    allowances: Allowances,
    pub events: VecDeque<Event>,
}

/// A guest keeps within the host's limits by itself, so that no honest guest is dropped.
struct Allowances {
    requests: Allowance,
    bytes: Allowance,
    remarks: Allowance,
}

impl Follower {
    pub(super) fn new() -> Self {
        let [requests, bytes, remarks] =
            [limits::REQUESTS, limits::BYTES, limits::REMARKS].map(|rate| Allowance::new(rate.with_room_to_spare()));
        Self {
            stage: Stage::Outside,
            replica: Replica::new(Build::default()),
            welcome: None,
            origin: IVec3::ZERO,
            orders: OrdersRecord::default(),
            players: BTreeMap::new(),
            pending: VecDeque::new(),
            next_id: RequestId::default(),
            presence: None,
            presence_due: (Duration::ZERO, false),
            remarks: Vec::new(),
            allowances: Allowances { requests, bytes, remarks },
            events: VecDeque::new(),
        }
    }

    pub(super) fn build(&self) -> &Build {
        self.replica.build()
    }

    /// How far the blocks have shifted since the host's session began.
    pub(super) fn origin(&self) -> IVec3 {
        self.origin
    }

    /// The guest's own id, once the build has arrived.
    pub(super) fn me(&self) -> Option<PlayerId> {
        self.welcome.as_ref().map(|welcome| welcome.you)
    }

    pub(super) fn players(&self) -> &BTreeMap<PlayerId, Player> {
        &self.players
    }

    pub(super) fn is_following(&self) -> bool {
        matches!(self.stage, Stage::Following)
    }

    /// While the build is arriving, the fraction of it that has.
    pub(super) fn progress(&self) -> Option<f32> {
        let Stage::Arriving(arriving) = &self.stage else { return None };
        Some(
            arriving.received_bytes as f32
                / arriving.received_bytes.saturating_add(arriving.bytes_to_come).max(1) as f32,
        )
    }

    /// While the build is arriving, the nearest part of it.
    pub(super) fn document_so_far(&self) -> Option<Document> {
        let Stage::Arriving(arriving) = &self.stage else { return None };
        let (name, pose) = (arriving.welcome.name.clone(), arriving.welcome.pose());
        Some(Document { name, pose, ..Document::new(arriving.assembly.so_far()?.clone()) })
    }

    /// The build as the host would save it.
    pub(super) fn document(&self) -> Document {
        let (name, pose) =
            self.welcome.as_ref().map_or((String::new(), Pose::default()), |own| (own.name.clone(), own.pose()));
        Document { name, pose, orders: self.orders(), ..Document::new(self.build().clone()) }
    }

    pub(super) fn orders(&self) -> Vec<(Block, Order)> {
        self.orders.read(self.build())
    }

    /// Queues a request that was made when the blocks had shifted by `origin`. Its answer comes as an event.
    pub(super) fn request(&mut self, command: &Command, origin: IVec3) -> RequestId {
        let id = self.take_id();
        let record = CommandRecord::of(command, self.build());
        match record.map(|command| encode(&ToHost::Request { id: id.0, origin: origin.into(), command })) {
            Ok(message) if message.len() <= MAX_TO_HOST => {
                self.pending.push_back(Pending { id, message, is_sent: false })
            }
            Ok(_) => self.events.push_back(Event::Answered { id, outcome: Err(Refusal::TooMuchForAGuest) }),
            Err(refusal) => self.events.push_back(Event::Answered { id, outcome: Err(refusal) }),
        }
        id
    }

    /// Gives an id to a request that is not to be sent, and answers it.
    pub(super) fn refuse(&mut self, refusal: Refusal) -> RequestId {
        let id = self.take_id();
        self.events.push_back(Event::Answered { id, outcome: Err(refusal) });
        id
    }

    fn take_id(&mut self) -> RequestId {
        let next = self.next_id.next();
        std::mem::replace(&mut self.next_id, next)
    }

    pub(super) fn talk(&mut self, talk: Talk, now: Duration) -> Result<(), Refusal> {
        let message = match talk {
            Talk::Show(presence) => {
                let record = Some(PresenceRecord::of(&presence, self.build()));
                self.presence_due.1 |= record != self.presence;
                self.presence = record;
                return Ok(());
            }
            _ if !self.is_following() => return Err(Refusal::NotConnected),
            _ if !self.allowances.remarks.take(1.0, now) => return Err(Refusal::TooFast),
            Talk::Say(text) => ToHost::Say(printable(&text, MAX_CHAT)),
            Talk::Point(at) => ToHost::Point(protocol::point_record(at)),
            Talk::Rename(name) => ToHost::Rename(printable(&name, MAX_NAME)),
        };
        self.remarks.push(encode(&message));
        Ok(())
    }

    /// Whether something is waiting for its time to be sent.
    pub(super) fn has_unsent(&self) -> bool {
        self.is_following() && (self.presence_due.1 || self.pending.back().is_some_and(|last| !last.is_sent))
    }

    /// The messages to send now.
    pub(super) fn outgoing(&mut self, now: Duration) -> Vec<Vec<u8>> {
        if !self.is_following() {
            return Vec::new();
        }
        let (mut messages, Allowances { requests, bytes, .. }) = (Vec::new(), &mut self.allowances);
        for pending in self.pending.iter_mut().take(MAX_IN_FLIGHT).filter(|pending| !pending.is_sent) {
            if !(requests.has(1.0, now) && bytes.take(pending.message.len() as f64, now)) {
                break;
            }
            requests.charge(1.0);
            pending.is_sent = true;
            messages.push(pending.message.clone());
        }
        if self.presence_due.1 && now >= self.presence_due.0 {
            self.presence_due = (now + limits::PRESENCE_INTERVAL, false);
            messages.extend(self.presence.clone().map(|presence| encode(&ToHost::Show(presence))));
        }
        messages.append(&mut self.remarks);
        messages
    }

    pub(super) fn disconnect(&mut self, cause: JoinError) {
        self.stage = Stage::Outside;
        self.players.clear();
        self.pending.iter_mut().for_each(|pending| pending.is_sent = false);
        if cause.is_final() {
            self.give_up_pending();
        }
        self.events.push_back(Event::Disconnected(cause));
    }

    fn give_up_pending(&mut self) {
        let unanswered = |Pending { id, .. }| Event::Answered { id, outcome: Err(Refusal::Unanswered) };
        self.events.extend(self.pending.drain(..).map(unanswered));
    }

    /// Takes in a message. After an error the connection is of no more use, and the build is as it was.
    pub(super) fn receive(&mut self, bytes: &[u8]) -> Result<(), JoinError> {
        match decode(bytes).ok_or_else(|| JoinError::damaged("a message cannot be read"))? {
            ToGuest::Welcome(welcome) => {
                let (assembly, piece, unpacked_bytes, received_bytes, bytes_to_come) = Default::default();
                let arriving = Arriving { welcome, assembly, piece, unpacked_bytes, received_bytes, bytes_to_come };
                self.stage = Stage::Arriving(Box::new(arriving));
            }
            ToGuest::Part { bytes, ends_its_piece, bytes_to_come } => {
                self.take_part(bytes, ends_its_piece, bytes_to_come)?
            }
            _ if !self.is_following() => return Err(JoinError::damaged("a message came before the build")),
            ToGuest::Changed { by, change } => {
                let change = self.apply(&change)?;
                self.events.push_back(Event::Changed { by, change });
            }
            ToGuest::Answered { id, outcome } => self.take_answer(RequestId(id), outcome)?,
            ToGuest::Players(here) => {
                let mut before = std::mem::take(&mut self.players);
                for (id, name, role) in here.into_iter().take(MAX_GUESTS + 1) {
                    // The host may have put a number after the name.
                    let (name, presence) =
                        (printable(&name, MAX_NAME + 4), before.remove(&id).and_then(|old| old.presence));
                    self.players.insert(id, Player { id, name, role, presence, is_here: true });
                }
                self.events.push_back(Event::PlayersChanged);
            }
            ToGuest::Presences(moved) => {
                for (id, record) in moved {
                    self.players.entry(id).and_modify(|player| player.presence = record.read(self.replica.build()));
                }
            }
            ToGuest::Said { by, text } => self.events.push_back(Event::Said { by, text: printable(&text, MAX_CHAT) }),
            ToGuest::Pointed { by, at } => self.events.extend(protocol::point(at).map(|at| Event::Pointed { by, at })),
            ToGuest::Orders(orders) => self.orders = orders,
            ToGuest::KnightGaveUp => self.events.push_back(Event::KnightGaveUp),
            ToGuest::TakenBack => self.events.push_back(Event::TakenBack),
        }
        Ok(())
    }

    fn apply(&mut self, bytes: &[u8]) -> Result<Change, JoinError> {
        let change = self.replica.apply(bytes).map_err(JoinError::damaged)?;
        self.origin = self.origin.wrapping_add(change.shift().unwrap_or_default());
        Ok(change)
    }

    fn take_answer(&mut self, id: RequestId, outcome: Result<Option<Vec<u8>>, RefusalRecord>) -> Result<(), JoinError> {
        if self.pending.front().is_none_or(|oldest| oldest.id != id) {
            return Err(JoinError::damaged("it answered a request that was not due"));
        }
        let outcome = match outcome {
            Ok(Some(bytes)) => Ok(self.apply(&bytes)?),
            Ok(None) => Ok(Change::default()),
            Err(refusal) => Err(refusal.read(self.build())),
        };
        self.pending.pop_front();
        self.events.push_back(Event::Answered { id, outcome });
        Ok(())
    }

    fn take_part(&mut self, bytes: Vec<u8>, ends_its_piece: bool, bytes_to_come: u64) -> Result<(), JoinError> {
        let Stage::Arriving(arriving) = &mut self.stage else {
            return Err(JoinError::damaged("a part of a build came unannounced"));
        };
        let too_large = || JoinError::damaged("the build is damaged, or larger than the limit of 1 GiB");
        (arriving.received_bytes, arriving.bytes_to_come) =
            (arriving.received_bytes + bytes.len() as u64, bytes_to_come);
        if arriving.received_bytes.saturating_add(bytes_to_come) > MAX_BUILD_BYTES as u64 {
            return Err(too_large());
        }
        arriving.piece.extend(bytes);
        if !ends_its_piece {
            return Ok(());
        }
        let piece = std::mem::take(&mut arriving.piece);
        let piece = protocol::unpacked(&piece, MAX_BUILD_BYTES - arriving.unpacked_bytes).ok_or_else(too_large)?;
        arriving.unpacked_bytes += piece.len();
        if let Some(build) = arriving.assembly.add(&piece).map_err(JoinError::damaged)?
            && let Stage::Arriving(arriving) = std::mem::replace(&mut self.stage, Stage::Following)
        {
            self.arrive(build, arriving.welcome);
        }
        Ok(())
    }

    fn arrive(&mut self, build: Build, mut welcome: Welcome) {
        // A host that has restarted cannot tell which requests it has carried out, so none is sent to it a second time.
        if self.welcome.as_ref().is_some_and(|old| old.stay != welcome.stay) {
            self.give_up_pending();
        }
        (self.replica, self.origin, self.orders) =
            (Replica::new(build), welcome.origin.into(), std::mem::take(&mut welcome.orders));
        (self.welcome, self.presence_due.1) = (Some(welcome), self.presence.is_some());
        self.events.push_back(Event::Arrived);
    }
}
