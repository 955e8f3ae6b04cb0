//! The screen for setting the open build's sea level.

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use crate::edit::Edit;
use crate::game::screen::Screen;
use crate::game::session::{Answered, CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::session::Command;
use crate::space::CELL;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::SeaLevel), spawn);
    app.add_systems(Update, show_the_level.run_if(in_state(Screen::SeaLevel)).in_set(Step::Show));
}

/// The text that shows the level.
#[derive(Component, Default)]
struct Gauge {
    /// Whether the level has been changed since the screen opened. All the levels that are tried are one undo step.
    has_made_a_step: bool,
}

/// A button that changes the level.
fn sets(label: &'static str, level: fn(u16) -> u16) -> impl Bundle {
    let send =
        move |_: On<Activate>, build: Res<CurrentBuild>, gauge: Single<&Gauge>, mut link: ResMut<SessionLink>| {
            let edit = Edit::Sea(level(build.sea()));
            link.send(if gauge.has_made_a_step { Edit::Continued(Box::new(edit)) } else { edit });
        };
    (button(label, Look::Plain), observe(send))
}

fn spawn(mut commands: Commands) {
    let contents = children![
        title("Sea level"),
        note("The sea fills everything below its level, out to the horizon."),
        (Gauge::default(), bold("", 20.0, INK)),
        sets("Higher", |level| level + 1),
        sets("Lower", |level| level.saturating_sub(1)),
        sets("No sea", |_| 0),
        (button("Done", Look::Primary), opens(Screen::Scene)),
    ];
    commands.spawn(aside(Screen::SeaLevel, 280.0, contents));
}

fn show_the_level(
    build: Res<CurrentBuild>,
    mut answers: MessageReader<Answered>,
    gauge: Single<(&mut Gauge, &mut Text)>,
) {
    let (mut gauge, mut text) = gauge.into_inner();
    gauge.has_made_a_step |= answers.read().any(|answer| {
        matches!((&answer.command, &answer.outcome), (Command::Edit(Edit::Sea(_)), Ok(change)) if !change.is_empty())
    });
    text.set_if_neq(Text(match build.sea() {
        0 => "There is no sea".to_owned(),
        level => format!("{} m", f32::from(level) * CELL),
    }));
}
