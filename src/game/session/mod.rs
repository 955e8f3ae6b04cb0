//! The game's side of the session: it sends requests, and turns what comes back into messages.
//!
//! The session runs on a thread of its own, or at a host. The game has only a copy of its latest state, [`CurrentBuild`].

mod background;
mod lift;
mod link;
mod preview;
mod report;
mod transient;

use std::time::{Duration, Instant};

use bevy::ecs::system::{RunSystemOnce, SystemParam};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
pub(crate) use lift::{Lift, LiftChanged, LiftedBuild, Lifting, StandingBuild};
pub(crate) use link::SessionLink;
pub(crate) use preview::{EditPreview, PreviewChanged};
pub(crate) use transient::Transient;

use crate::build::{Block, Build, Effects, Motion, Refusal};
use crate::edit::{Change, Revision};
use crate::files::Pose;
use crate::game::notice::Notice;
use crate::game::step::Step;
use crate::session::{Command, Event, Progress, RequestId, SessionState, StartedSession, Update as SessionUpdate};

/// How long quitting waits for the edits that are under way. The limits on edits and scripts keep each far shorter.
const WAIT_AT_EXIT: Duration = Duration::from_secs(60);
/// A guest waits only this long, because the host may be gone.
const WAIT_FOR_A_HOST_AT_EXIT: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<BuildOpened>().add_message::<BuildResized>().add_message::<BuildChanged>();
    app.add_message::<Answered>().add_message::<PlayEffects>().init_resource::<WaitInFrame>();
    app.add_plugins((lift::plugin, preview::plugin, transient::plugin));
    app.add_systems(Update, (receive_in_frame, report::tell_the_player).chain().in_set(Step::Edit));
}

/// The build as the session last reported it.
#[derive(Resource)]
pub(crate) struct CurrentBuild(SessionState);

impl std::ops::Deref for CurrentBuild {
    type Target = Build;

    fn deref(&self) -> &Build {
        &self.0.build
    }
}

impl CurrentBuild {
    pub(crate) fn revision(&self) -> Revision {
        self.0.revision
    }

    /// Whether these are the legs of a knight that has orders.
    pub(crate) fn is_walking(&self, legs: Block) -> bool {
        self.walking_knights().any(|walking| walking == legs)
    }

    /// The legs of each knight that has orders.
    pub(crate) fn walking_knights(&self) -> impl Iterator<Item = Block> {
        self.0.orders.iter().map(|&(legs, _)| legs)
    }

    pub(crate) fn time_to_next_step(&self) -> Option<Duration> {
        self.0.time_to_next_step
    }
}

/// How long a frame waits for work that it has just handed to another thread.
///
/// A small edit is done well within this, and so appears in the frame of its click. A slow one costs that frame
/// this much, and later frames nothing.
#[derive(Resource, Clone, Copy)]
pub(crate) struct WaitInFrame(pub Duration);

impl Default for WaitInFrame {
    fn default() -> Self {
        Self(Duration::from_millis(5))
    }
}

/// A request or a preview that another thread has not finished yet.
#[derive(Clone, Debug)]
pub(crate) struct Unfinished {
    pub progress: Progress,
    pub age: Duration,
}

/// Another build is open. It comes with how the player left it.
#[derive(Message, Clone, Debug)]
pub(crate) struct BuildOpened(pub Pose);

/// The build has another size, and every block has moved by this many cells.
#[derive(Message, Clone, Copy, Debug)]
pub(crate) struct BuildResized(pub IVec3);

/// The build has changed, whether by the player's request, by another player's or by a knight's step.
#[derive(Message, Clone, Debug)]
pub(crate) struct BuildChanged(pub Change);

/// The session has answered one of the player's requests.
#[derive(Message, Clone, Debug)]
pub(crate) struct Answered {
    pub id: RequestId,
    /// What the player asked for, before any mirror doubled it.
    pub command: Command,
    pub outcome: Result<Change, Refusal>,
}

/// Falls, steps and breakages for the scene and the sound to act out.
#[derive(Message, Clone, Debug)]
pub(crate) struct PlayEffects {
    change: Change,
    /// These were seen to fall when a block was carried off, and must not fall again as it is put down.
    already_fallen: HashSet<Block>,
}

impl PlayEffects {
    pub(crate) fn effects(&self) -> &Effects {
        self.change.effects()
    }

    pub(crate) fn motions(&self) -> impl Iterator<Item = Motion> + Clone {
        self.effects().motions.iter().copied().filter(|motion| !self.already_fallen.contains(&motion.block))
    }
}

/// Tells a system when everything that it has made from the build is out of date.
#[derive(SystemParam)]
pub(crate) struct BuildResets<'w, 's> {
    opened: MessageReader<'w, 's, BuildOpened>,
    resized: MessageReader<'w, 's, BuildResized>,
}

impl BuildResets<'_, '_> {
    /// Whether another build has been opened, or this one resized, since the system last asked.
    pub(crate) fn any(&mut self) -> bool {
        self.opened.read().count() + self.resized.read().count() > 0
    }
}

/// Joins the game to a session, in place of any other.
pub(crate) fn start(world: &mut World, StartedSession { thread, author, state }: StartedSession, pose: Pose) {
    debug!("blocks at the start: {}", state.build.count());
    let mut link = SessionLink::new(thread, author, state.build.is_a_guests_copy);
    link.mirror = pose.mirror;
    world.insert_resource(link);
    world.insert_resource(CurrentBuild(state));
    world.insert_resource(LiftedBuild::default());
    world.insert_resource(EditPreview::default());
    world.write_message(BuildOpened(pose));
    transient::despawn_all(world);
}

/// The messages that say what the session has done.
#[derive(SystemParam)]
struct SessionNews<'w> {
    answers: MessageWriter<'w, Answered>,
    changes: MessageWriter<'w, BuildChanged>,
    resizes: MessageWriter<'w, BuildResized>,
    effects: MessageWriter<'w, PlayEffects>,
    notices: MessageWriter<'w, Notice>,
    exits: MessageWriter<'w, AppExit>,
}

impl SessionNews<'_> {
    fn announce(&mut self, change: &Change, lifted: &LiftedBuild) {
        self.changes.write(BuildChanged(change.clone()));
        self.resizes.write_batch(change.shift().map(BuildResized));
        let already_fallen = lifted.falls().iter().map(|motion| motion.block).collect();
        self.effects.write(PlayEffects { change: change.clone(), already_fallen });
    }
}

/// Waits for the session to answer all that it has been asked, so that an edit made just before quitting is kept.
pub(crate) fn finish(world: &mut World) {
    let wait =
        |lifted: Res<LiftedBuild>, link: ResMut<SessionLink>, current: ResMut<CurrentBuild>, news: SessionNews| {
            let patience = if link.is_remote() { WAIT_FOR_A_HOST_AT_EXIT } else { WAIT_AT_EXIT };
            receive(Instant::now() + patience, &lifted, link, current, news);
        };
    world.run_system_once(wait).expect("a session has been started");
}

fn receive_in_frame(
    time: Res<Time<Real>>,
    wait: Res<WaitInFrame>,
    lifted: Res<LiftedBuild>,
    mut link: ResMut<SessionLink>,
    current: ResMut<CurrentBuild>,
    news: SessionNews,
) {
    let wait = if link.begin_receiving(time.delta()) { wait.0 } else { Duration::ZERO };
    receive(Instant::now() + wait, &lifted, link, current, news);
}

/// Takes in all that the session finishes by the deadline.
fn receive(
    deadline: Instant,
    lifted: &LiftedBuild,
    mut link: ResMut<SessionLink>,
    mut current: ResMut<CurrentBuild>,
    mut news: SessionNews,
) {
    loop {
        let (SessionUpdate { events, by_others, state, .. }, answered) = match link.receive(deadline) {
            Ok(Some(received)) => received,
            Ok(None) => return,
            // The journal has every change that was answered, and the next start recovers it.
            Err(stopped) => {
                error!("{stopped}");
                news.exits.write(AppExit::error());
                return;
            }
        };
        let mut changes = by_others;
        changes.extend(answered.iter().filter_map(|answered| answered.outcome.clone().ok()));
        for event in events {
            match event {
                Event::KnightStepped { change, .. } => changes.push(change),
                Event::KnightGaveUp { .. } => {
                    news.notices.write(Notice::refusal("a knight's way is blocked, so it has stopped"));
                }
            }
        }
        // A refusal, an order or a quiet tick leaves the build as it was, and must not count as a change of it.
        current.bypass_change_detection().0 = state;
        for change in changes.iter().filter(|change| !change.is_nothing()) {
            current.set_changed();
            debug!("blocks after a change: {}", current.count());
            link.follow(change);
            news.announce(change, lifted);
        }
        news.answers.write_batch(answered);
    }
}
