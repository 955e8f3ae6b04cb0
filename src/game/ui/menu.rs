//! The menu that Esc opens.

use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};

use super::widgets::*;
use crate::files::Graphics;
use crate::game::input::Action;
use crate::game::saving::{Errand, Quit};
use crate::game::scene::{Preferences, Preset};
use crate::game::screen::Screen;
use crate::game::yard::Yard;
use crate::game::{Folders, Notice, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Menu), spawn).add_systems(Update, light_preset.in_set(Step::Show));
}

#[derive(Component)]
struct Chooses(Graphics);

fn spawn(mut commands: Commands, yard: Res<Yard>) {
    let preset = |label, graphics| (button(label, WELL), Chooses(graphics), observe(choose_preset));
    let contents = children![
        title(shortened(&yard.name, 60)),
        note(yard.path.display().to_string()),
        (button("Back to building", GOLD), opens(Screen::Scene)),
        (
            row(9.0),
            children![(button("Save", WELL), sends(Errand::Save)), (button("Save as…", WELL), opens(Screen::SaveAs))]
        ),
        (row(9.0), children![(button("New…", WELL), opens(Screen::New)), (button("Open…", WELL), opens(Screen::Open))]),
        (
            row(9.0),
            children![
                (button("Export…", WELL), opens(Screen::Export)),
                (button("Grow the yard…", WELL), opens(Screen::Grow))
            ]
        ),
        (button("Controls", WELL), sends(Action::Help)),
        (
            row(9.0),
            children![text("Graphics", 17.0, INK), preset("Low", Graphics::Low), preset("High", Graphics::High)]
        ),
        (button("Quit", WELL), sends(Quit)),
        note("Unsaved work is kept when you quit, and comes back next time."),
    ];
    commands.spawn(modal(Screen::Menu, 360.0, contents));
}

fn choose_preset(
    activate: On<Activate>,
    buttons: Query<&Chooses>,
    (mut preferences, folders): (ResMut<Preferences>, Res<Folders>),
    mut notices: MessageWriter<Notice>,
) {
    preferences.0.graphics = buttons.get(activate.entity).ok().map(|chooses| chooses.0);
    notices.write_batch(preferences.0.save(&folders).err().map(Notice::problem));
}

fn light_preset(preset: Res<Preset>, mut buttons: Query<(&Chooses, &mut Resting)>) {
    for (chooses, mut resting) in &mut buttons {
        resting.set_if_neq(Resting(if chooses.0 == preset.0 { GOLD } else { WELL }));
    }
}
