//! The card that says what the guide's next step is.

use bevy::prelude::*;

use super::{BLOCKS, Guide, Lesson};
use crate::game::input::{Action, Bindings, Cue, Device};
use crate::game::preferences::Preferences;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, show.in_set(Step::Show));
}

/// The guide's card. It stores the lesson and the count of placed blocks that it currently shows.
#[derive(Component, PartialEq)]
struct Card(Option<Lesson>, usize);

fn spawn(mut commands: Commands) {
    let corner = Node {
        position_type: PositionType::Absolute,
        left: px(12),
        top: px(48),
        width: px(290),
        ..padded(column(6.0), 14.0, 10.0)
    };
    commands.spawn((Card(None, 0), corner, BackgroundColor(PAPER), Pickable::IGNORE, Visibility::Hidden));
}

/// The card's heading for a lesson, and its hints as pairs of a cue and a meaning.
fn words(lesson: Option<Lesson>, built: usize, device: Device) -> (String, Vec<(Cue, &'static str)>) {
    use Action::*;
    let (heading, lines): (_, &[_]) = match lesson {
        Some(Lesson::Walk) => ("Welcome to your yard", &[(Cue::Walk, "walk"), (Cue::Look, "look around")]),
        Some(Lesson::Take) if device == Device::Gamepad => {
            ("Take a house", &[(Cue::Slots, "go along the bar to the house")])
        }
        Some(Lesson::Take) => (
            "Take a house",
            &[(Cue::Press(Slot(4)), "from the bar, or"), (Cue::Press(Click), "any block on the shelves")],
        ),
        Some(Lesson::Place) => ("Put it down", &[(Cue::Press(Click), "on the grass, a little way off")]),
        Some(Lesson::Build) => {
            let line = (Click.into(), "on its side or its roof. Houses that touch grow together.");
            return (format!("Add {} more", BLOCKS - built), vec![line]);
        }
        Some(Lesson::Colour) => ("Choose a colour", &[(Cue::Press(Palette), "for what you build next")]),
        Some(Lesson::Undo) => {
            ("Change your mind", &[(Cue::Press(Remove), "removes a block"), (Cue::Press(Undo), "undoes anything")])
        }
        Some(Lesson::Orbit) => {
            ("See it from above", &[(Cue::Press(Orbit), "switches between this view and one from above")])
        }
        Some(Lesson::Photo) => ("Show it off", &[(Cue::Press(Photo), "photo mode, from dawn to night")]),
        None => (
            "The yard is yours",
            &[
                (Cue::Press(Browser), "every block"),
                (Cue::Press(Tools), "walls, a brush, gravity"),
                (Cue::Press(Escape), "samples, saving, settings"),
            ],
        ),
    };
    (heading.to_owned(), lines.to_vec())
}

fn show(
    mut commands: Commands,
    guide: Res<Guide>,
    preferences: Res<Preferences>,
    bindings: Res<Bindings>,
    screen: Res<State<Screen>>,
    card: Single<(Entity, &mut Card, &mut Visibility)>,
) {
    let (entity, mut card, mut visibility) = card.into_inner();
    visibility.set_if_neq(shown_if(guide.is_shown(&preferences) && *screen == Screen::Scene));
    if card.set_if_neq(Card(guide.lesson(), guide.built.min(BLOCKS))) || bindings.is_changed() {
        let (heading, lines) = words(card.0, card.1, bindings.device);
        let progress = card.0.map(|lesson| format!("Step {} of {}  ·  ", lesson as usize + 1, Lesson::ALL.len()));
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
