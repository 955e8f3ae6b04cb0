//! The keys that lead from one screen to another.

use bevy::prelude::*;

use crate::game::input::Action;
use crate::game::screen::Screen;
use crate::game::step::Step;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ScreenHistory>()
        .add_systems(Update, (record_history.run_if(state_changed::<Screen>), switch).chain().in_set(Step::Act));
}

/// The screens that led to the current screen, followed by the current screen. Esc goes back along this list.
#[derive(Resource, Default)]
struct ScreenHistory(Vec<Screen>);

fn record_history(screen: Res<State<Screen>>, mut history: ResMut<ScreenHistory>) {
    // The scene, photo mode and loading clear the history. Esc never returns to the question about unsaved work.
    let is_fresh_start = matches!(screen.get(), Screen::Scene | Screen::Photo | Screen::Loading);
    let kept = if is_fresh_start { 0 } else { history.0.iter().take_while(|&earlier| earlier != screen.get()).count() };
    history.0.truncate(kept);
    history.0.retain(|&earlier| earlier != Screen::Unsaved);
    history.0.extend((!is_fresh_start).then_some(*screen.get()));
}

fn switch(
    mut actions: MessageReader<Action>,
    screen: Res<State<Screen>>,
    history: Res<ScreenHistory>,
    mut next: ResMut<NextState<Screen>>,
) {
    for action in actions.read() {
        let wanted = match (action, *screen.get()) {
            (_, Screen::Loading) => continue,
            (Action::Escape, Screen::Scene) => Screen::Menu,
            (Action::Escape, _) => history.0.iter().rev().nth(1).copied().unwrap_or_default(),
            (Action::Palette, Screen::Palette)
            | (Action::Tools, Screen::Tools)
            | (Action::Browser, Screen::Browser)
            | (Action::Help, Screen::Help)
            | (Action::Photo, Screen::Photo) => Screen::Scene,
            (Action::Browser, Screen::Scene) => Screen::Browser,
            (Action::Palette, Screen::Scene | Screen::ToolPanel(_)) => Screen::Palette,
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
