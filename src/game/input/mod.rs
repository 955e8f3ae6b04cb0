//! Turns the events of the window and the gamepad into actions and movement.
//!
//! Events are handled in order, up to the first that triggers an action. The rest wait for the next frame, so that
//! every click sees the result of the previous click, however slow the frames are.

mod action;
mod bindings;
mod button;
mod controls;
mod layout;
mod pad;
mod pointer;

use std::collections::VecDeque;
use std::time::Duration;

use action::InputContext;
pub(crate) use action::{Action, BindableAction, SECTIONS, commands};
use bevy::picking::PickingSettings;
use bevy::picking::hover::Hovered;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowEvent};
pub(crate) use bindings::{Bindings, Cue};
pub(crate) use button::{Device, Input};
use controls::Event;
#[cfg(test)]
pub(crate) use controls::SENSITIVITY;
pub(crate) use controls::{AcceptedCharacters, Capture, Controls};
use pointer::{PointerSort, turning_at_edge};

use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, View};
use crate::game::preferences::Preferences;
use crate::game::screen::Screen;
use crate::game::session::SessionLink;
use crate::game::step::Step;

/// Presses wait in the queue for up to this long while the session works on a request, so that they see its result.
const WAIT_FOR_AN_ANSWER: Duration = Duration::from_millis(150);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>().init_resource::<Controls>().init_resource::<Bindings>().init_resource::<EventQueue>();
    app.init_resource::<PickingSettings>();
    let rebind = rebind.run_if(resource_changed::<Preferences>);
    let (gather, steer) = ((tell_pointers_apart, gather, pad::gather).chain(), (pad::steer, turn_at_edges).chain());
    let systems = (rebind, find_input_context, gather, listen, steer, apply_look_settings, grab_cursor);
    app.add_systems(Update, systems.chain().in_set(Step::Listen));
}

/// The events that have not been taken yet, the oldest first.
#[derive(Resource, Default)]
struct EventQueue(VecDeque<Event>);

fn rebind(preferences: Res<Preferences>, mut bindings: ResMut<Bindings>, mut notices: MessageWriter<Notice>) {
    let faults = bindings.read(&preferences.0).into_iter().filter(|_| preferences.is_added());
    notices
        .write_batch(faults.map(|fault| Notice::problem(format!("A binding in your settings is left out: {fault}"))));
}

/// Decides which context receives this frame's input, and clears the last frame's motion.
fn find_input_context(
    screen: Res<State<Screen>>,
    view: OfPlayer<&View>,
    buttons: Query<&Hovered>,
    field: Option<Single<&AcceptedCharacters>>,
    mut controls: ResMut<Controls>,
    bindings: Res<Bindings>,
) {
    let context = match (screen.get(), *view) {
        (Screen::Scene, View::OnFoot) => InputContext::PLAYER,
        (Screen::Scene, View::Orbit(_)) => InputContext::ORBIT,
        (Screen::Photo, _) => InputContext::PHOTO,
        _ => InputContext::SCREEN,
    };
    if std::mem::replace(&mut controls.context, context) != context {
        controls.let_go();
        // On foot the first click only grabs the cursor. These views need no such click.
        controls.engaged |= context.intersects(InputContext::ORBIT | InputContext::PHOTO);
    }
    (controls.look, controls.drag, controls.wheel) = (Vec2::ZERO, Vec2::ZERO, 0.0);
    controls.over_button = bindings.device == Device::Keyboard && buttons.iter().any(Hovered::get);
    controls.field = field.map(|takes| **takes);
}

fn tell_pointers_apart(
    mut events: MessageReader<WindowEvent>,
    window: Single<&Window>,
    mut controls: ResMut<Controls>,
) {
    let events: Vec<_> = events.read().collect();
    if let Some(sort) = PointerSort::shown_by(&events, controls.cursor, window.size()) {
        controls.pointer_sort = sort;
    }
}

fn turn_at_edges(time: Res<Time>, window: Single<&Window>, bindings: Res<Bindings>, mut controls: ResMut<Controls>) {
    let is_in_use = controls.pointer_sort == PointerSort::Absolute && bindings.device == Device::Keyboard;
    if let Some(cursor) = controls.cursor.filter(|_| is_in_use && controls.is_steering()) {
        controls.look.x += turning_at_edge(cursor.x, window.width()) * time.delta_secs();
    }
}

/// Adds the window's events to the queue, and learns the device and the keyboard layout from them.
fn gather(
    mut events: MessageReader<WindowEvent>,
    mut controls: ResMut<Controls>,
    mut bindings: ResMut<Bindings>,
    mut queue: ResMut<EventQueue>,
    mut before: Local<InputContext>,
) {
    // The UI sees a click before the scene does. A click that has just closed a screen must not reach the scene too.
    let was_on_screen = std::mem::replace(&mut *before, controls.context) == InputContext::SCREEN;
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
            _ => queue.0.push_back(Event::Window(event.clone())),
        }
    }
}

/// Handles queued events up to the first that triggers an action, and sends that action.
fn listen(
    time: Res<Time>,
    bindings: Res<Bindings>,
    mut controls: ResMut<Controls>,
    mut queue: ResMut<EventQueue>,
    link: Res<SessionLink>,
    mut actions: MessageWriter<Action>,
) {
    let is_answer_due = link.unfinished().is_some_and(|request| request.age < WAIT_FOR_AN_ANSWER);
    let next_event = || queue.0.pop_front_if(|event| !(is_answer_due && event.is_press()));
    let first = std::iter::from_fn(next_event).find_map(|event| controls.take(event, &bindings));
    match first.or_else(|| controls.repeat(time.delta())) {
        Some(Action::Notch(notches)) => controls.wheel += f32::from(notches),
        action => {
            actions.write_batch(action);
        }
    }
    let is_lent = std::mem::take(&mut controls.is_wheel_lent);
    controls.lent_wheel = if is_lent { std::mem::take(&mut controls.wheel) } else { 0.0 };
}

fn apply_look_settings(preferences: Res<Preferences>, mut controls: ResMut<Controls>) {
    let settings = &preferences.0;
    controls.look *= Vec2::new(1.0, if settings.invert { -1.0 } else { 1.0 }) * f32::from(settings.sensitivity) / 100.0;
}

fn grab_cursor(
    mut controls: ResMut<Controls>,
    bindings: Res<Bindings>,
    window: Single<(&mut Window, &mut CursorOptions)>,
    mut picking: ResMut<PickingSettings>,
    mut grab: Local<CursorGrabMode>,
) {
    let (mut window, mut cursor) = window.into_inner();
    let wanted = controls.is_steering();
    // A cursor that steers the view is hidden, and must not press whatever button it has drifted over.
    picking.is_input_enabled = !wanted;
    let is_shown = !wanted && (bindings.device == Device::Keyboard || !controls.engaged);
    cursor.reborrow().map_unchanged(|cursor| &mut cursor.visible).set_if_neq(is_shown);
    let mode = match (wanted, controls.pointer_sort) {
        (false, _) => CursorGrabMode::None,
        (true, PointerSort::Relative) => CursorGrabMode::Locked,
        // An absolute pointer turns the view through its cursor, which must be able to move.
        (true, PointerSort::Absolute) => CursorGrabMode::Confined,
    };
    if std::mem::replace(&mut *grab, mode) == mode {
        return;
    }
    cursor.grab_mode = mode;
    // The hidden cursor may have drifted to an edge of the window, so it is moved back to the middle.
    if !wanted && controls.engaged && controls.pointer_sort == PointerSort::Relative {
        controls.cursor = Some(window.size() / 2.0);
        window.set_cursor_position(controls.cursor);
    }
}
