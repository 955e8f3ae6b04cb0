//! The first steps. Each is ticked off when the player does it, in whatever order.

use bevy::prelude::*;

use super::Step;
use super::hand::Hand;
use super::input::{Action, Controls};
use super::preferences::Preferences;
use super::screen::{Screen, Vantage};
use super::yard::Changed;

/// How many blocks to put down in all.
pub(super) const BLOCKS: usize = 4;
const WALK_SECONDS: f32 = 0.4;
/// How long the last words stay.
const FAREWELL_SECONDS: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    let is_on = |preferences: Res<Preferences>| preferences.0.guide;
    app.init_resource::<Guide>().add_message::<Learnt>();
    app.add_systems(Update, (switch, watch.run_if(is_on), finish).chain().in_set(Step::Settle));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lesson {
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
    pub(super) const ALL: [Self; 8] =
        [Self::Walk, Self::Take, Self::Place, Self::Orbit, Self::Build, Self::Colour, Self::Undo, Self::Photo];
}

#[derive(Message)]
pub(super) struct Learnt;

#[derive(Resource, Default)]
pub(super) struct Guide {
    learnt: [bool; Lesson::ALL.len()],
    pub built: usize,
    walked: f32,
    /// For how much longer the last words show.
    farewell: f32,
}

impl Guide {
    pub(super) fn is_shown(&self, preferences: &Preferences) -> bool {
        preferences.0.guide || self.farewell > 0.0
    }

    /// The first that is not done.
    pub(super) fn lesson(&self) -> Option<Lesson> {
        Lesson::ALL.into_iter().find(|&lesson| !self.learnt[lesson as usize])
    }
}

fn switch(mut actions: MessageReader<Action>, mut preferences: ResMut<Preferences>, mut guide: ResMut<Guide>) {
    if actions.read().any(|action| *action == Action::Guide) {
        preferences.0.guide = !guide.is_shown(&preferences);
        *guide = Guide::default();
    }
}

fn watch(
    (mut actions, mut changes): (MessageReader<Action>, MessageReader<Changed>),
    (time, controls, hand): (Res<Time>, Res<Controls>, Res<Hand>),
    (screen, vantage): (Res<State<Screen>>, Res<Vantage>),
    (mut guide, mut learnt): (ResMut<Guide>, MessageWriter<Learnt>),
) {
    let has_undone = actions.read().any(|action| *action == Action::Undo);
    let adds = |changed: &&Changed| matches!(changed, Changed::Blocks(change) if change.added().count() > change.removed().count());
    guide.built += changes.read().filter(adds).count() * usize::from(!has_undone);
    if controls.movement() != Vec3::ZERO {
        guide.walked += time.delta_secs();
    }
    let before = guide.lesson();
    for lesson in Lesson::ALL {
        guide.learnt[lesson as usize] |= match lesson {
            // Whoever has begun to build need not be told to walk.
            Lesson::Walk => guide.walked > WALK_SECONDS || guide.built > 0 || *vantage == Vantage::Orbit,
            Lesson::Place => guide.built > 0,
            Lesson::Take => hand.held.is_some(),
            Lesson::Build => guide.built >= BLOCKS,
            Lesson::Colour => hand.paint().is_some(),
            Lesson::Undo => has_undone,
            Lesson::Orbit => *vantage == Vantage::Orbit,
            Lesson::Photo => *screen == Screen::Photo,
        };
    }
    if guide.lesson() != before {
        debug!("the guide is at {:?}", guide.lesson());
        learnt.write(Learnt);
    }
}

fn finish(
    (time, screen): (Res<Time>, Res<State<Screen>>),
    mut guide: ResMut<Guide>,
    mut preferences: ResMut<Preferences>,
) {
    if guide.lesson().is_none() && preferences.0.guide {
        (preferences.0.guide, guide.farewell) = (false, FAREWELL_SECONDS);
    } else if *screen == Screen::Scene {
        guide.farewell -= time.delta_secs();
    }
}
