//! The screen for setting the open build's time of day.

use bevy::prelude::*;

use crate::build::Hour;
use crate::edit::Edit;
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

const CHOICES: [(&str, f32); 7] = [
    ("Dawn", 6.0),
    ("Morning", 8.5),
    ("Noon", 12.0),
    ("Afternoon", 15.0),
    ("Evening", 18.0),
    ("Dusk", 19.5),
    ("Night", 22.0),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::TimeOfDay), spawn);
    app.add_systems(Update, mark_the_chosen.run_if(in_state(Screen::TimeOfDay)).in_set(Step::Show));
}

/// A button that sets this hour.
#[derive(Component)]
struct Sets(Hour);

fn spawn(mut commands: Commands) {
    let choices = CHOICES.into_iter().filter_map(|(name, hours)| {
        let hour = Hour::new(hours)?;
        Some((
            named_button(name.to_owned(), format!("{name}, {hour}"), Look::Plain),
            Sets(hour),
            requests(Edit::Hour(hour)),
        ))
    });
    let contents = children![
        title("Time of day"),
        note("It is saved with the build. Windows light up at dusk."),
        (column(6.0), Children::spawn(SpawnIter(choices))),
        (button("Done", Look::Primary), opens(Screen::Scene)),
    ];
    commands.spawn(aside(Screen::TimeOfDay, 280.0, contents));
}

fn mark_the_chosen(build: Res<CurrentBuild>, mut buttons: Query<(&Sets, &mut Look)>) {
    for (&Sets(hour), mut look) in &mut buttons {
        look.set_if_neq(Look::chosen_if(hour == build.hour()));
    }
}
