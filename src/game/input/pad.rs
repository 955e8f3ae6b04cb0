//! Gamepads. All that are connected act as one.

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{GamepadButtonStateChangedEvent, GamepadConnectionEvent};
use bevy::prelude::*;

use super::action::InputContext;
use super::controls::Event;
use super::{Bindings, Controls, Device, EventQueue};
use crate::game::notice::Notice;

/// A stick that leans less than this counts as being at rest.
const DEAD_ZONE: f32 = 0.18;
/// How fast a fully tilted stick turns the eye, in radians a second.
const TURN_SPEED: Vec2 = Vec2::new(2.8, 1.9);
/// How fast a fully tilted stick moves the orbit view's cursor or camera, in window heights a second.
const CURSOR_SPEED: f32 = 0.7;

#[derive(SystemParam)]
pub(super) struct Gamepads<'w, 's> {
    pads: Query<'w, 's, &'static Gamepad>,
    presses: MessageReader<'w, 's, GamepadButtonStateChangedEvent>,
    connections: MessageReader<'w, 's, GamepadConnectionEvent>,
}

pub(super) fn gather(
    Gamepads { pads, mut presses, mut connections }: Gamepads,
    mut controls: ResMut<Controls>,
    mut bindings: ResMut<Bindings>,
    mut queue: ResMut<EventQueue>,
    mut notices: MessageWriter<Notice>,
    mut leaning: Local<Option<GamepadButton>>,
) {
    for connection in connections.read() {
        notices.write(Notice::news(if connection.connected() { "Gamepad connected" } else { "Gamepad disconnected" }));
        controls.let_go_of_pad();
        bindings.device = Device::Keyboard;
    }
    // Gamepad events arrive even without the window's focus, when they may be meant for another game.
    if controls.is_away() {
        controls.sticks = default();
        return presses.clear();
    }
    let tilt = |stick: Vec2| {
        Vec2::new(stick.x, -stick.y).normalize_or_zero()
            * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
    };
    controls.sticks = [Gamepad::left_stick, Gamepad::right_stick].map(|stick| tilt(pads.iter().map(stick).sum()));
    if bindings.are_sticks_swapped {
        controls.sticks.reverse();
    }
    if !presses.is_empty() || controls.sticks != [Vec2::ZERO; 2] {
        controls.engaged = true;
        bindings.map_unchanged(|bindings| &mut bindings.device).set_if_neq(Device::Gamepad);
    }
    queue.0.extend(presses.read().map(|press| Event::Pad(press.button, press.state.is_pressed())));

    // In a menu the left stick is a second D-pad.
    let is_navigating = controls.context == InputContext::SCREEN && controls.capture == default();
    let now = Some(controls.sticks[0]).filter(|stick| is_navigating && stick.length() > 0.5).map(|stick| match stick {
        Vec2 { x, y } if x.abs() > y.abs() => [GamepadButton::DPadLeft, GamepadButton::DPadRight][usize::from(x > 0.0)],
        Vec2 { y, .. } => [GamepadButton::DPadUp, GamepadButton::DPadDown][usize::from(y > 0.0)],
    });
    if *leaning != now {
        queue.0.extend(
            leaning
                .map(|button| Event::Pad(button, false))
                .into_iter()
                .chain(now.map(|button| Event::Pad(button, true))),
        );
        *leaning = now;
    }
}

pub(super) fn steer(time: Res<Time>, bindings: Res<Bindings>, window: Single<&Window>, mut controls: ResMut<Controls>) {
    // The tilt is squared, to allow fine aim near the middle.
    let [left, right] = controls.sticks.map(|stick| stick * stick.length() * time.delta_secs());
    if controls.is_steering() {
        controls.look += right * TURN_SPEED;
    } else if controls.context == InputContext::ORBIT && bindings.device == Device::Gamepad {
        let cursor = controls.cursor.unwrap_or(window.size() / 2.0) + left * CURSOR_SPEED * window.height();
        controls.cursor = Some(cursor.clamp(Vec2::ZERO, window.size()));
        controls.drag -= right * CURSOR_SPEED * window.height();
    }
}
