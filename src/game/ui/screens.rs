//! The keys that lead from one screen to another.

use bevy::prelude::*;

use crate::game::Step;
use crate::game::input::Action;
use crate::game::screen::Screen;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, switch.in_set(Step::Act));
}

fn switch(mut actions: MessageReader<Action>, screen: Res<State<Screen>>, mut next: ResMut<NextState<Screen>>) {
    for action in actions.read() {
        let wanted = match (action, *screen.get()) {
            (_, Screen::Loading) => continue,
            (Action::Escape, screen) => screen.back(),
            (Action::Palette, Screen::Palette)
            | (Action::Tools, Screen::Tools)
            | (Action::Browser, Screen::Browser)
            | (Action::Help, Screen::Help)
            | (Action::Photo, Screen::Photo) => Screen::Scene,
            (Action::Browser, Screen::Scene) => Screen::Browser,
            (Action::Palette, Screen::Scene | Screen::Selection) => Screen::Palette,
            (Action::Tools, Screen::Scene) => Screen::Tools,
            (Action::Photo, _) => Screen::Photo,
            (Action::Help, _) => Screen::Help,
            (Action::Open, _) => Screen::Builds,
            (Action::SaveAs, _) => Screen::SaveAs,
            _ => continue,
        };
        next.as_mut().set_if_neq(wanted);
    }
}
