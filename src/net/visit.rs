//! The game's visit to a host: a guest on a thread of its own, which looks to the game like a session of its own.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, never, select};
use glam::IVec3;

use super::guest::PATIENCE;
use super::party::PartyEnd;
use super::{Event, Guest, Invite, JoinError, News, Party, Player, PlayerId, Profile, Role, Talk};
use crate::build::Refusal;
use crate::edit::{Change, Revision};
use crate::files::{Document, Pose};
use crate::session::{Answer, Job, Message, RemoteEnd, Request, RequestId, SessionState, StartedSession, Update};

/// If the build takes longer than this to arrive, the nearest part of it is shown meanwhile.
const SHOW_THE_NEAREST_AFTER: Duration = Duration::from_millis(500);
/// How often the list of players, and changes that the game has not been sent, are looked at.
const UPKEEP_INTERVAL: Duration = Duration::from_millis(25);
const TIME_TO_SAY_GOODBYE: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum VisitStatus {
    Connecting,
    /// This fraction of the build has arrived.
    Arriving(f32),
    Here,
    /// The connection is lost, and the guest is trying to come back.
    Away(JoinError),
    Over(JoinError),
}

/// A build for the game to show in place of any other. It arrives again after a loss of the connection.
pub(crate) struct Arrival {
    pub session: StartedSession,
    pub name: String,
    pub pose: Pose,
}

/// Dropping this leaves the host.
pub(crate) struct Visit {
    pub party: Party,
    pub arrivals: Receiver<Arrival>,
    status: Arc<Mutex<VisitStatus>>,
    /// `None` ends the thread.
    talk: Sender<Option<Talk>>,
    /// This is disconnected once the thread has ended.
    is_running: Receiver<()>,
}

fn locked(status: &Mutex<VisitStatus>) -> MutexGuard<'_, VisitStatus> {
    status.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Visit {
    pub(crate) fn start(invite: &Invite, profile: &Profile) -> Self {
        let ((talk, talks), (arrive, arrivals)) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let sender = talk.clone();
        // Sending fails only once the visit is over.
        let (party, party_end) = Party::new(move |talk| _ = sender.send(Some(talk)));
        let status = Arc::new(Mutex::new(VisitStatus::Connecting));
        let visitor = Visitor {
            guest: Guest::connecting(invite, profile),
            party: party_end,
            status: status.clone(),
            arrive,
            game: None,
            known_players: None,
            arriving_since: None,
        };
        let (running, is_running) = crossbeam_channel::bounded(0);
        std::thread::spawn(move || {
            visitor.run(&talks);
            drop(running);
        });
        Self { party, arrivals, status, talk, is_running }
    }

    pub(crate) fn status(&self) -> VisitStatus {
        locked(&self.status).clone()
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        // Sending fails only if the thread has panicked, which it has reported itself.
        _ = self.talk.send(None);
        // Waiting lets the host hear of the leaving even if the program is ending. A host that is gone is not waited for.
        _ = self.is_running.recv_timeout(TIME_TO_SAY_GOODBYE);
    }
}

/// What the visit's thread owns.
struct Visitor {
    guest: Guest,
    party: PartyEnd,
    status: Arc<Mutex<VisitStatus>>,
    arrive: Sender<Arrival>,
    game: Option<GameEnd>,
    /// The players when they were last compared, to tell who has come or gone.
    known_players: Option<BTreeMap<PlayerId, Player>>,
    arriving_since: Option<Instant>,
}

/// The other end of the session that the game has been given last.
struct GameEnd {
    channels: RemoteEnd,
    /// How far the blocks had shifted when the build arrived. The game measures from there.
    origin: IVec3,
    /// The game's request for each of the guest's that has no answer yet.
    requests: BTreeMap<RequestId, Request>,
    /// The changes that wait while an update is unread, as they do in a session of the player's own.
    untold: Vec<Change>,
    /// The build as the game has been told of it.
    state: SessionState,
}

impl GameEnd {
    /// Refuses all that the game asks from now on. It holds the session for a moment longer, until it has opened another.
    fn keep_answering(self) {
        let Self { channels, state, requests, .. } = self;
        let refuse = move |request: Request, state: &SessionState| {
            // Sending fails only once the game has let go of the session.
            _ = channels.updates.send(answering(&request, Err(Refusal::Unanswered), Vec::new(), state.clone()));
        };
        std::thread::spawn(move || {
            requests.into_values().for_each(|request| refuse(request, &state));
            for message in channels.messages {
                match message {
                    Message::Job(Job::Request(request), _) => refuse(request, &state),
                    // Sending fails only if whoever asked has gone.
                    Message::Read(reply) => _ = reply.send(state.clone()),
                    _ => {}
                }
            }
        });
    }
}

fn state_of(document: Document) -> SessionState {
    SessionState {
        build: document.build,
        revision: Revision::default(),
        orders: document.orders,
        time_to_next_step: None,
    }
}

impl Visitor {
    fn run(mut self, talks: &Receiver<Option<Talk>>) {
        let (mut last_heard, mut upkeep_due) = (Instant::now(), Instant::now());
        loop {
            let messages = self.game.as_ref().map_or_else(never, |game| game.channels.messages.clone());
            let signals = if self.guest.end.is_some() { never() } else { self.guest.dialer.signals.clone() };
            select! {
                recv(talks) -> talk => match talk {
                    Ok(Some(talk)) => self.talk(talk),
                    Ok(None) | Err(_) => return self.game.into_iter().for_each(GameEnd::keep_answering),
                },
                recv(messages) -> message => match message {
                    Ok(message) => self.hear_the_game(message),
                    Err(_) => self.game = None,
                },
                recv(signals) -> signal => match signal {
                    Ok(signal) => {
                        last_heard = Instant::now();
                        self.guest.take(signal);
                    }
                    Err(_) => self.give_up(JoinError::Lost),
                },
                default(self.guest.next_flush(upkeep_due).saturating_duration_since(Instant::now())) => {}
            }
            while let Some(event) = self.guest.follower.events.pop_front() {
                self.pass_on(event);
            }
            self.guest.flush();
            if Instant::now() >= upkeep_due {
                upkeep_due = Instant::now() + UPKEEP_INTERVAL;
                if self.guest.follower.me().is_none() && self.guest.end.is_none() && last_heard.elapsed() > PATIENCE {
                    self.give_up(JoinError::Lost);
                }
                self.upkeep();
            }
        }
    }

    fn give_up(&mut self, cause: JoinError) {
        self.guest.dialer.hang_up();
        self.guest.end = Some(cause.clone());
        *locked(&self.status) = VisitStatus::Over(cause);
    }

    fn talk(&mut self, talk: Talk) {
        if let Err(refusal) = self.guest.talk(talk) {
            self.party.tell(News::Problem(format!("Not sent: {refusal}")));
        }
    }

    fn hear_the_game(&mut self, message: Message) {
        let Some(game) = &mut self.game else { return };
        match message {
            Message::Job(Job::Request(request), _) => {
                let follower = &mut self.guest.follower;
                let id = match follower.is_following() {
                    true => {
                        follower.request(&request.command, game.origin.wrapping_add(request.origin.unwrap_or_default()))
                    }
                    false => follower.refuse(Refusal::NotConnected),
                };
                game.requests.insert(id, request);
            }
            // Sending fails only if whoever asked has gone.
            Message::Read(reply) if game.untold.is_empty() => _ = reply.send(game.state.clone()),
            Message::Read(reply) => _ = reply.send(state_of(self.guest.follower.document())),
            // The game sends no ticks, because its state never says that one is due. Nor can a guest host.
            Message::Job(Job::Tick { .. }, _) | Message::SetCompany(_) | Message::Wake => {}
        }
    }

    fn pass_on(&mut self, event: Event) {
        match event {
            Event::Answered { id, outcome } => match self.game.as_mut().and_then(|game| game.requests.remove(&id)) {
                Some(request) => self.answer(&request, outcome),
                // The game has been given another session since it asked.
                None => outcome.into_iter().for_each(|change| self.note(change)),
            },
            Event::Changed { change, .. } => self.note(change),
            Event::Said { by, text } => {
                let name = self.guest.follower.players().get(&by).map_or("Somebody", |player| &player.name).to_owned();
                self.party.tell(News::Said { by, name, text });
            }
            Event::Pointed { by, at } => self.party.tell(News::Pointed { by, at }),
            Event::PlayersChanged => self.remark_on_players(),
            Event::KnightGaveUp => {
                self.party.tell(News::Remark("A knight's way is blocked, so it has stopped".to_owned()))
            }
            Event::TakenBack => self.party.tell(News::Remark("The host has taken back what you did".to_owned())),
            // A guest that has never been in has nothing to come back to.
            Event::Disconnected(cause) if cause.is_final() || self.guest.follower.me().is_none() => self.give_up(cause),
            Event::Disconnected(cause) => {
                self.known_players = None;
                // Failing to come back says less than why the guest had to.
                let mut status = locked(&self.status);
                if !matches!(*status, VisitStatus::Away(_)) {
                    *status = VisitStatus::Away(cause);
                }
            }
            Event::Arrived => {
                self.show(self.guest.follower.document());
                *locked(&self.status) = VisitStatus::Here;
            }
        }
    }

    /// Gives the game a new session with this build.
    fn show(&mut self, document: Document) {
        let (name, pose, state) = (document.name.clone(), document.pose.clone(), state_of(document));
        let (session, channels) = StartedSession::remote(state.clone());
        let game = GameEnd {
            channels,
            origin: self.guest.follower.origin(),
            requests: BTreeMap::new(),
            untold: Vec::new(),
            state,
        };
        if let Some(old) = self.game.replace(game) {
            old.keep_answering();
        }
        // Sending fails only once the visit has been dropped.
        _ = self.arrive.send(Arrival { session, name, pose });
    }

    fn note(&mut self, change: Change) {
        if let Some(game) = &mut self.game {
            change.footprint(self.guest.follower.build());
            game.untold.push(change);
            self.tell_what_others_did();
        }
    }

    fn tell_what_others_did(&mut self) {
        let follower = &self.guest.follower;
        let Some(game) = self.game.as_mut().filter(|game| game.channels.updates.is_empty()) else { return };
        if !game.untold.is_empty() || (follower.is_following() && follower.orders() != game.state.orders) {
            game.state = state_of(follower.document());
            // Sending fails only if the game has opened another build.
            _ = game.channels.updates.send(Update::by_others(std::mem::take(&mut game.untold), game.state.clone()));
        }
    }

    fn answer(&mut self, request: &Request, outcome: Result<Change, Refusal>) {
        let Some(game) = &mut self.game else { return };
        // A refusal leaves the game's state alone, because it may come when the guest has another build than the game.
        let mut by_others = Vec::new();
        if let Ok(change) = &outcome {
            (game.state, by_others) = (state_of(self.guest.follower.document()), std::mem::take(&mut game.untold));
            change.footprint(&game.state.build);
        }
        // Sending fails only if the game has opened another build.
        _ = game.channels.updates.send(answering(request, outcome, by_others, game.state.clone()));
    }

    fn upkeep(&mut self) {
        self.tell_what_others_did();
        let follower = &self.guest.follower;
        if let Some(me) = follower.me() {
            self.party.set_players(me, follower.players().values().cloned().collect());
        }
        let Some(fraction) = follower.progress().filter(|_| self.guest.end.is_none()) else { return };
        *locked(&self.status) = VisitStatus::Arriving(fraction);
        let is_slow = self.arriving_since.get_or_insert_with(Instant::now).elapsed() > SHOW_THE_NEAREST_AFTER;
        if is_slow
            && self.game.is_none()
            && let Some(nearest) = follower.document_so_far()
        {
            self.show(nearest);
        }
    }

    fn remark_on_players(&mut self) {
        let (now, me) = (self.guest.follower.players(), self.guest.follower.me());
        let Some(before) = self.known_players.replace(now.clone()) else { return };
        let gone = before.values().filter(|old| !now.contains_key(&old.id)).map(|old| format!("{} has left", old.name));
        let others = now.values().filter_map(|new| match before.get(&new.id) {
            None => Some(format!("{} has joined", new.name)),
            Some(old) if old.name != new.name => Some(format!("{} is now called {}", old.name, new.name)),
            Some(old) if old.role == new.role || Some(new.id) != me => None,
            Some(_) if new.role == Role::Build => Some("The host lets you build".to_owned()),
            Some(_) => Some("The host lets you only look".to_owned()),
        });
        gone.chain(others).for_each(|sentence| self.party.tell(News::Remark(sentence)));
    }
}

fn answering(
    request: &Request,
    outcome: Result<Change, Refusal>,
    by_others: Vec<Change>,
    state: SessionState,
) -> Update {
    let answer = Some(Answer { author: request.author, id: request.id, outcome });
    Update { answer, events: Vec::new(), by_others, ends_a_job: true, state }
}
