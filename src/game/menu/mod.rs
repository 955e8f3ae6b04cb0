//! The menu that Esc opens.

mod help;

use bevy::prelude::*;

use crate::game::guide::Guide;
use crate::game::input::Action;
use crate::game::preferences::Preferences;
use crate::game::saving::{BuildFile, FileTask, Quit};
use crate::game::screen::Screen;
use crate::game::session::SessionLink;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(help::plugin).add_systems(OnEnter(Screen::Menu), spawn);
}

/// Marks the row of the menu that building together puts its buttons in.
#[derive(Component)]
pub(crate) struct TogetherRow;

fn halves() -> Node {
    Node { display: Display::Grid, grid_template_columns: RepeatedGridTrack::flex(2, 1.0), ..row(9.0) }
}

fn pair(left: impl Bundle, right: impl Bundle) -> impl Bundle {
    (halves(), children![left, right])
}

fn spawn(
    mut commands: Commands,
    link: Res<SessionLink>,
    file: Res<BuildFile>,
    preferences: Res<Preferences>,
    guide: Res<Guide>,
) {
    let leads_to = |label: &'static str, screen| (button(label, Look::Plain), opens(screen));
    let guide = button(if guide.is_shown(&preferences) { "Hide the guide" } else { "Show the guide" }, Look::Plain);
    let (save, footnote) = match link.is_remote() {
        true => ("Save a copy", "The host keeps this build. Yours is as you left it."),
        false => ("Save", "Unsaved work is kept when you quit, and comes back next time."),
    };
    let contents = children![
        title(shortened(&file.name, 60)),
        (button("Resume", Look::Primary), opens(Screen::Scene)),
        pair(leads_to("New…", Screen::New), leads_to("Builds…", Screen::Builds)),
        pair((button(save, Look::Plain), sends(FileTask::Save)), leads_to("Save as…", Screen::SaveAs)),
        pair(leads_to("Export…", Screen::Export), leads_to("Photo mode", Screen::Photo)),
        pair(leads_to("Grow the yard…", Screen::Grow), leads_to("Time of day…", Screen::TimeOfDay)),
        leads_to("Sea level…", Screen::SeaLevel),
        (TogetherRow, halves()),
        pair(leads_to("Settings…", Screen::Settings), leads_to("Controls", Screen::Help)),
        pair((guide, sends(Action::Guide), opens(Screen::Scene)), (button("Quit", Look::Plain), sends(Quit))),
        note(footnote),
    ];
    commands.spawn(modal(Screen::Menu, 380.0, contents));
}
