//! The guide for new players. A lesson is done when the player does it, in any order, and stays done from run to run.

mod activity;
mod card;
mod lessons;

use activity::Activity;
use bevy::prelude::*;
use lessons::Lesson;
use strum::IntoEnumIterator;

use crate::files::Settings;
use crate::game::input::Action;
use crate::game::preferences::Preferences;
use crate::game::screen::Screen;
use crate::game::step::Step;

/// How long a lesson stays ahead of its turn once it is no longer needed.
const NEEDED_SECONDS: f32 = 6.0;
/// How long the closing card is shown after the last lesson.
const FAREWELL_SECONDS: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    let is_on = |preferences: Res<Preferences>| preferences.0.guide;
    app.add_plugins(card::plugin).init_resource::<Guide>().add_message::<LessonCompleted>();
    app.add_systems(Update, (switch, watch.run_if(is_on), finish).chain().in_set(Step::Advise));
}

#[derive(Message)]
pub(crate) struct LessonCompleted;

#[derive(Resource, Default)]
pub(crate) struct Guide {
    /// The lesson that is shown ahead of its turn, and for how many more seconds.
    needed: Option<(Lesson, f32)>,
    /// How many more seconds the closing card is shown for.
    farewell: f32,
}

impl Lesson {
    fn name(self) -> &'static str {
        self.into()
    }

    fn is_done(self, settings: &Settings) -> bool {
        settings.lessons.contains(self.name())
    }
}

impl Guide {
    pub(crate) fn is_shown(&self, preferences: &Preferences) -> bool {
        preferences.0.guide || self.farewell > 0.0
    }

    /// The lesson on the card: one that is needed now, or else the first that has not been done.
    fn lesson(&self, settings: &Settings) -> Option<Lesson> {
        let mut lessons = self.needed.map(|(lesson, _)| lesson).into_iter().chain(Lesson::iter());
        lessons.find(|lesson| settings.guide && !lesson.is_done(settings))
    }
}

fn switch(mut actions: MessageReader<Action>, mut preferences: ResMut<Preferences>, mut guide: ResMut<Guide>) {
    if actions.read().any(|action| *action == Action::Guide) {
        preferences.0.guide = !guide.is_shown(&preferences);
        *guide = Guide::default();
    }
}

fn watch(
    mut activity: Activity,
    time: Res<Time>,
    mut guide: ResMut<Guide>,
    mut preferences: ResMut<Preferences>,
    mut completions: MessageWriter<LessonCompleted>,
) {
    let shown = guide.lesson(&preferences.0);
    for lesson in activity.done() {
        // The settings are saved whenever they are touched.
        if !lesson.is_done(&preferences.0) {
            preferences.0.lessons.insert(lesson.name().to_owned());
        }
    }
    // A player who has put the first house away cannot put it down, and is told again how to take one.
    if guide.lesson(&preferences.0) == Some(Lesson::Place) && !activity.holds_a_house() {
        preferences.0.lessons.remove(Lesson::Take.name());
    }
    let settings = &preferences.0;
    // Nothing interrupts the way to the first house's door.
    let needed = activity.needed().find(|lesson| Lesson::Enter.is_done(settings) && !lesson.is_done(settings));
    let lingering = guide.needed.map(|(lesson, seconds)| (lesson, seconds - time.delta_secs()));
    guide.needed = needed.map(|lesson| (lesson, NEEDED_SECONDS)).or(lingering.filter(|&(_, seconds)| seconds > 0.0));
    if shown.is_some_and(|lesson| lesson.is_done(settings)) {
        debug!("the guide is at {:?}", guide.lesson(settings));
        completions.write(LessonCompleted);
    }
}

/// After the last lesson the guide is switched off, and would begin again if it were asked for.
fn finish(time: Res<Time>, screen: Res<State<Screen>>, mut guide: ResMut<Guide>, mut preferences: ResMut<Preferences>) {
    if preferences.0.guide && guide.lesson(&preferences.0).is_none() {
        (preferences.0.guide, guide.farewell) = (false, FAREWELL_SECONDS);
        preferences.0.lessons.clear();
    } else if *screen == Screen::Scene {
        guide.farewell -= time.delta_secs();
    }
}
