//! The card that says what the guide's next step is.

use bevy::prelude::*;
use strum::{EnumCount, IntoEnumIterator};

use super::{Guide, Lesson, lessons};
use crate::game::input::{Action, Bindings};
use crate::game::preferences::Preferences;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::ToastMargin;
use crate::game::ui::widgets::*;

const LEFT: f32 = 12.0;
const WIDTH: f32 = 290.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, show.in_set(Step::Show));
}

/// The guide's card. It stores the lesson that it shows, and how many had been done.
#[derive(Component, PartialEq)]
struct Card(Option<Lesson>, usize);

fn spawn(mut commands: Commands) {
    let corner = Node {
        position_type: PositionType::Absolute,
        left: px(LEFT),
        top: px(48),
        width: px(WIDTH),
        ..padded(column(6.0), 14.0, 10.0)
    };
    commands.spawn((Card(None, 0), corner, BackgroundColor(PAPER), Pickable::IGNORE, Visibility::Hidden));
}

fn show(
    mut commands: Commands,
    guide: Res<Guide>,
    preferences: Res<Preferences>,
    bindings: Res<Bindings>,
    screen: Res<State<Screen>>,
    card: Single<(Entity, &mut Card, &mut Visibility)>,
    mut margin: ResMut<ToastMargin>,
) {
    let (entity, mut card, mut visibility) = card.into_inner();
    let is_shown = guide.is_shown(&preferences) && *screen == Screen::Scene;
    visibility.set_if_neq(shown_if(is_shown));
    margin.set_if_neq(ToastMargin(if is_shown { 2.0 * LEFT + WIDTH } else { 0.0 }));
    let done = Lesson::iter().filter(|lesson| lesson.is_done(&preferences.0)).count();
    if card.set_if_neq(Card(guide.lesson(&preferences.0), done)) || bindings.is_changed() {
        let (heading, lines) = card.0.map_or_else(lessons::farewell, |lesson| lesson.words(bindings.device));
        let progress = card.0.map(|_| format!("{done} of {} done  ·  ", Lesson::COUNT));
        commands.entity(entity).despawn_children().with_children(|card| {
            card.spawn(bold(heading, 18.0, INK));
            for (cue, meaning) in lines {
                card.spawn(hint(&bindings.name(cue), meaning, 15.0, INK));
            }
            card.spawn(text(
                format!("{}{} hides this", progress.unwrap_or_default(), bindings.name(Action::Guide)),
                13.0,
                FAINT,
            ));
        });
    }
}
