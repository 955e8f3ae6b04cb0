//! From the window's and the gamepad's events to actions and movement.
//!
//! Events are taken in the order in which they came, up to the first that is an action. The rest
//! wait for the next frame, so every click sees the result of the one before however slow the frames.

mod action;
mod bindings;
mod button;
mod controls;
mod pad;

use std::collections::VecDeque;

use action::Audience;
pub(super) use action::{Action, Command, SECTIONS, commands};
use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowEvent};
pub(super) use bindings::{Bindings, Cue};
pub(super) use button::{Device, Input};
use controls::Event;
#[cfg(test)]
pub(super) use controls::SENSITIVITY;
pub(super) use controls::{Capture, Controls, Takes};

use super::preferences::Preferences;
use super::screen::{Screen, Vantage};
use super::{Notice, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>().init_resource::<Controls>().init_resource::<Bindings>().init_resource::<Waiting>();
    let rebind = rebind.run_if(resource_changed::<Preferences>);
    let systems = (rebind, address, gather, pad::gather, listen, pad::steer, adjust, hold_cursor);
    app.add_systems(Update, systems.chain().in_set(Step::Listen));
}

#[derive(Resource, Default)]
struct Waiting(VecDeque<Event>);

fn rebind(preferences: Res<Preferences>, mut bindings: ResMut<Bindings>, mut notices: MessageWriter<Notice>) {
    let faults = bindings.read(&preferences.0).into_iter().filter(|_| preferences.is_added());
    notices
        .write_batch(faults.map(|fault| Notice::problem(format!("A binding in your settings is left out: {fault}"))));
}

/// Finds out whom this frame's input is for.
fn address(
    (screen, vantage): (Res<State<Screen>>, Res<Vantage>),
    (buttons, field): (Query<&Hovered>, Option<Single<&Takes>>),
    (mut controls, bindings): (ResMut<Controls>, Res<Bindings>),
) {
    let audience = match (screen.get(), *vantage) {
        (Screen::Scene, Vantage::OnFoot) => Audience::PLAYER,
        (Screen::Scene, Vantage::Orbit) => Audience::ORBIT,
        (Screen::Photo, _) => Audience::PHOTO,
        _ => Audience::SCREEN,
    };
    if std::mem::replace(&mut controls.audience, audience) != audience {
        controls.let_go();
        // The orbit view has no cursor to take, so its first click already counts.
        controls.engaged |= audience.intersects(Audience::ORBIT | Audience::PHOTO);
    }
    (controls.look, controls.drag, controls.wheel) = (Vec2::ZERO, Vec2::ZERO, 0.0);
    controls.over_button = bindings.device == Device::Keyboard && buttons.iter().any(Hovered::get);
    controls.field = field.map(|takes| **takes);
}

fn gather(
    mut events: MessageReader<WindowEvent>,
    (mut controls, mut bindings, mut waiting): (ResMut<Controls>, ResMut<Bindings>, ResMut<Waiting>),
    mut before: Local<Audience>,
) {
    // The UI sees clicks first, so one that has just closed a screen is spent.
    let was_on_screen = std::mem::replace(&mut *before, controls.audience) == Audience::SCREEN;
    for event in events.read() {
        if matches!(
            event,
            WindowEvent::KeyboardInput(_) | WindowEvent::MouseButtonInput(_) | WindowEvent::MouseMotion(_)
        ) {
            bindings.reborrow().map_unchanged(|bindings| &mut bindings.device).set_if_neq(Device::Keyboard);
        }
        if let (WindowEvent::KeyboardInput(press), None) = (event, controls.field)
            && let Some(legends) = bindings.news_in(press)
        {
            bindings.learn(legends);
        }
        match event {
            WindowEvent::MouseButtonInput(_) if was_on_screen && controls.capture == Capture::Off => {
                controls.engaged = true
            }
            _ => waiting.0.push_back(Event::Window(event.clone())),
        }
    }
}

fn listen(
    (time, bindings): (Res<Time>, Res<Bindings>),
    (mut controls, mut waiting): (ResMut<Controls>, ResMut<Waiting>),
    mut actions: MessageWriter<Action>,
) {
    let first = std::iter::from_fn(|| waiting.0.pop_front()).find_map(|event| controls.take(event, &bindings));
    match first.or_else(|| controls.repeat(time.delta())) {
        Some(Action::Notch(notches)) => controls.wheel += f32::from(notches),
        action => _ = actions.write_batch(action),
    }
    let is_lent = std::mem::take(&mut controls.is_wheel_lent);
    controls.lent_wheel = if is_lent { std::mem::take(&mut controls.wheel) } else { 0.0 };
}

fn adjust(preferences: Res<Preferences>, mut controls: ResMut<Controls>) {
    let settings = &preferences.0;
    controls.look *= Vec2::new(1.0, if settings.invert { -1.0 } else { 1.0 }) * f32::from(settings.sensitivity) / 100.0;
}

fn hold_cursor(
    (mut controls, bindings): (ResMut<Controls>, Res<Bindings>),
    window: Single<(&mut Window, &mut CursorOptions)>,
    mut held: Local<bool>,
) {
    let (mut window, mut cursor) = window.into_inner();
    let wanted = controls.is_steering();
    let is_shown = !wanted && (bindings.device == Device::Keyboard || !controls.engaged);
    cursor.reborrow().map_unchanged(|cursor| &mut cursor.visible).set_if_neq(is_shown);
    if std::mem::replace(&mut *held, wanted) == wanted {
        return;
    }
    cursor.grab_mode = if wanted { CursorGrabMode::Locked } else { CursorGrabMode::None };
    // While it was hidden the cursor drifted to some edge, far from what now needs it.
    if !wanted && controls.engaged {
        controls.cursor = Some(window.size() / 2.0);
        window.set_cursor_position(controls.cursor);
    }
}
