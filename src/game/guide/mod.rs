//! The guide for new players. Each lesson is completed when the player does it, in any order.

mod card;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::game::hand::Hand;
use crate::game::input::{Action, Controls};
use crate::game::player::{OfPlayer, View};
use crate::game::preferences::Preferences;
use crate::game::screen::Screen;
use crate::game::session::Answered;
use crate::game::step::Step;
use crate::session::Command;

/// How many blocks the player must put down to complete the building lesson.
pub(crate) const BLOCKS: usize = 4;
/// How long the player must walk to complete the walking lesson.
const WALK_SECONDS: f32 = 0.4;
/// How long the closing card is shown after the last lesson.
const FAREWELL_SECONDS: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    let is_on = |preferences: Res<Preferences>| preferences.0.guide;
    app.add_plugins(card::plugin).init_resource::<Guide>().add_message::<LessonCompleted>();
    app.add_systems(Update, (switch, watch.run_if(is_on), finish).chain().in_set(Step::Settle));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lesson {
    Walk,
    Take,
    Place,
    Orbit,
    Build,
    Colour,
    Undo,
    Photo,
}

impl Lesson {
    pub(crate) const ALL: [Self; 8] =
        [Self::Walk, Self::Take, Self::Place, Self::Orbit, Self::Build, Self::Colour, Self::Undo, Self::Photo];
}

#[derive(Message)]
pub(crate) struct LessonCompleted;

#[derive(Resource, Default)]
pub(crate) struct Guide {
    learnt: [bool; Lesson::ALL.len()],
    pub built: usize,
    /// How many seconds the player has walked for.
    walked: f32,
    /// How many more seconds the closing card is shown for.
    farewell: f32,
}

impl Guide {
    pub(crate) fn is_shown(&self, preferences: &Preferences) -> bool {
        preferences.0.guide || self.farewell > 0.0
    }

    /// The first lesson that is not completed yet.
    pub(crate) fn lesson(&self) -> Option<Lesson> {
        Lesson::ALL.into_iter().find(|&lesson| !self.learnt[lesson as usize])
    }
}

fn switch(mut actions: MessageReader<Action>, mut preferences: ResMut<Preferences>, mut guide: ResMut<Guide>) {
    if actions.read().any(|action| *action == Action::Guide) {
        preferences.0.guide = !guide.is_shown(&preferences);
        *guide = Guide::default();
    }
}

/// The messages and state that show what the player is doing.
#[derive(SystemParam)]
struct PlayerActivity<'w, 's> {
    actions: MessageReader<'w, 's, Action>,
    answers: MessageReader<'w, 's, Answered>,
    controls: Res<'w, Controls>,
    screen: Res<'w, State<Screen>>,
    hand: OfPlayer<'w, 's, &'static Hand>,
    view: OfPlayer<'w, 's, &'static View>,
}

fn watch(
    activity: PlayerActivity,
    time: Res<Time>,
    mut guide: ResMut<Guide>,
    mut learnt: MessageWriter<LessonCompleted>,
) {
    let PlayerActivity { mut actions, mut answers, controls, screen, hand, view } = activity;
    let has_undone = actions.read().any(|action| *action == Action::Undo);
    let changes = answers.read().filter(|answer| answer.command != Command::Undo).flat_map(|answer| &answer.outcome);
    guide.built += changes.filter(|change| change.added().count() > change.removed().count()).count();
    if controls.movement() != Vec3::ZERO {
        guide.walked += time.delta_secs();
    }
    let before = guide.lesson();
    for lesson in Lesson::ALL {
        guide.learnt[lesson as usize] |= match lesson {
            // A player who has begun to build does not need to be told how to walk.
            Lesson::Walk => guide.walked > WALK_SECONDS || guide.built > 0 || view.is_orbiting(),
            Lesson::Place => guide.built > 0,
            Lesson::Take => hand.held.is_some(),
            Lesson::Build => guide.built >= BLOCKS,
            Lesson::Colour => hand.paint().is_some(),
            Lesson::Undo => has_undone,
            Lesson::Orbit => view.is_orbiting(),
            Lesson::Photo => *screen == Screen::Photo,
        };
    }
    if guide.lesson() != before {
        debug!("the guide is at {:?}", guide.lesson());
        learnt.write(LessonCompleted);
    }
}

fn finish(time: Res<Time>, screen: Res<State<Screen>>, mut guide: ResMut<Guide>, mut preferences: ResMut<Preferences>) {
    if guide.lesson().is_none() && preferences.0.guide {
        (preferences.0.guide, guide.farewell) = (false, FAREWELL_SECONDS);
    } else if *screen == Screen::Scene {
        guide.farewell -= time.delta_secs();
    }
}
