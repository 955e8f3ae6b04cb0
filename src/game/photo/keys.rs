//! Hides the HUD in photo mode, and says for a while what the keys do there.

use bevy::prelude::*;
use bevy::render::view::screenshot::Screenshot;

use super::screenshot::Capturing;
use crate::game::input::{Action, Bindings, Controls, Cue};
use crate::game::scene::PhotoSetup;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

/// How long the key hints stay on screen after the last action.
const HINT_SECONDS: f32 = 7.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Photo), spawn);
    let hide = hide_hud.run_if(in_state(Screen::Photo).or_eager(state_changed::<Screen>));
    app.add_systems(Update, (show_keys, hide).after(Capturing).in_set(Step::Show));
}

#[derive(Component)]
struct KeyHints(Timer);

fn spawn(mut commands: Commands) {
    let (node, pickable) = centred();
    let strip = Node { justify_content: JustifyContent::End, padding: UiRect::all(px(14)), ..node };
    let keys = (KeyHints(Timer::from_seconds(HINT_SECONDS, TimerMode::Once)), chips());
    commands.spawn((InPhotoMode, strip, pickable, DespawnOnExit(Screen::Photo), children![keys]));
}

fn show_keys(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    time: Res<Time>,
    bindings: Res<Bindings>,
    controls: Res<Controls>,
    setup: If<Res<PhotoSetup>>,
    keys: Single<(Entity, &mut KeyHints, &mut Visibility)>,
) {
    let (entity, mut keys, mut visibility) = keys.into_inner();
    if actions.read().count() > 0 || controls.wheel != 0.0 {
        keys.0.reset();
    }
    visibility.set_if_neq(shown_if(!keys.0.tick(time.delta()).is_finished()));
    if setup.is_changed() || bindings.is_changed() {
        let state = |is_on| if is_on { "on" } else { "off" };
        let hints = [
            (Action::Click.into(), "take the picture".to_owned()),
            (Cue::Wheel, format!("time: {}", setup.hour)),
            (Cue::Walk, "fly".to_owned()),
            (Action::Jump.into(), "rise".to_owned()),
            (Action::Sink.into(), "sink".to_owned()),
            (Action::Lens.into(), "lens".to_owned()),
            (Action::Workshop.into(), format!("workshop: {}", state(setup.has_workshop))),
            (Action::Quality.into(), format!("best quality: {}", state(setup.is_best))),
            (Action::Escape.into(), "back".to_owned()),
        ];
        commands.entity(entity).despawn_children().with_children(|line| {
            for (cue, meaning) in hints {
                line.spawn(chip(hint(&bindings.name(cue), meaning, 14.0, PAPER)));
            }
        });
    }
}

type HudRoot = (Without<ChildOf>, Without<PartOfTheScene>);

fn hide_hud(
    screen: Res<State<Screen>>,
    shots: Query<(), With<Screenshot>>,
    mut roots: Query<(&mut Node, Has<InPhotoMode>), HudRoot>,
) {
    for (node, is_kept) in &mut roots {
        display_if(node, *screen != Screen::Photo || (is_kept && shots.is_empty()));
    }
}
