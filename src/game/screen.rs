//! What is in front of the scene. Only one thing can be, so no two can undo each other.

use bevy::prelude::*;

use super::Step;
use super::input::Action;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>().add_systems(Update, switch.in_set(Step::Act));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Screen {
    /// Nothing: the keys and the mouse belong to the player.
    #[default]
    Scene,
    Menu,
    New,
    Open,
    SaveAs,
    /// Asks what to do with unsaved work.
    Unsaved,
    /// Another build is on its way, and this one must not change any more.
    Loading,
    Browser,
    Palette,
    Tools,
    /// What to do with the selection.
    Selection,
    NameStamp,
    Stamps,
    Export,
    Grow,
}

fn switch(mut actions: MessageReader<Action>, screen: Res<State<Screen>>, mut next: ResMut<NextState<Screen>>) {
    for action in actions.read() {
        let wanted = match (action, screen.get()) {
            (_, Screen::Loading) => continue,
            (Action::Escape, Screen::Scene) => Screen::Menu,
            (Action::Escape, _) | (Action::Palette, Screen::Palette) | (Action::Tools, Screen::Tools) => Screen::Scene,
            (Action::Browser, Screen::Scene) => Screen::Browser,
            (Action::Palette, Screen::Scene | Screen::Selection) => Screen::Palette,
            (Action::Tools, Screen::Scene) => Screen::Tools,
            (Action::Open, _) => Screen::Open,
            (Action::SaveAs, _) => Screen::SaveAs,
            _ => continue,
        };
        next.as_mut().set_if_neq(wanted);
    }
}
