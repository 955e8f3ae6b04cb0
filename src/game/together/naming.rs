//! The name by which the other players know this one.

use bevy::prelude::*;

use super::{Company, OwnProfile};
use crate::game::folders::Folders;
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::keyboard::keyboard;
use crate::game::ui::naming::submitted_name;
use crate::game::ui::widgets::*;
use crate::net::{MAX_NAME, Talk};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::PlayerName), spawn);
    app.add_systems(Update, submitted_name.pipe(rename).run_if(in_state(Screen::PlayerName)).in_set(Step::Act));
}

/// A button that shows the player's name, and leads to changing it.
pub(super) fn name_button(profile: &OwnProfile) -> impl Bundle + use<> {
    let label = format!("Your name: {}", shortened(profile.0.name(), 16));
    (named_button("Your name".to_owned(), label, Look::Plain), opens(Screen::PlayerName))
}

fn spawn(mut commands: Commands, profile: Res<OwnProfile>) {
    let contents = children![
        title("What should friends call you?"),
        field_for(MAX_NAME, |_| true, profile.0.name()),
        keyboard(),
        (row(9.0), children![(button("Done", Look::Primary), sends(Action::Confirm)), cancel()]),
    ];
    commands.spawn(modal(Screen::PlayerName, 460.0, contents));
}

fn rename(
    In(name): In<Option<String>>,
    folders: Res<Folders>,
    company: Res<Company>,
    mut profile: ResMut<OwnProfile>,
    mut commands: Commands,
) {
    let Some(name) = name else { return };
    profile.0 = profile.0.clone().named(&name);
    if let Err(error) = profile.0.save(&folders) {
        commands.write_message(Notice::problem(format!("Your name is not kept for next time. {error}")));
    }
    company.party().into_iter().for_each(|party| party.talk(Talk::Rename(name.clone())));
    // This goes back to whichever screen led here.
    commands.write_message(Action::Escape);
}
