//! From the window's events to actions and movement.
//!
//! Events are taken in the order in which they came, up to the first that is an action. The rest
//! wait for the next frame, so every click sees the result of the one before however slow the frames.

mod bindings;

use std::collections::VecDeque;

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::MouseScrollUnit;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowEvent};
pub(super) use bindings::Action;

use super::Step;
use super::screen::Screen;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>().init_resource::<Controls>();
    app.add_systems(Update, (listen, hold_cursor).chain().in_set(Step::Listen));
    app.add_systems(OnExit(Screen::Scene), |mut controls: ResMut<Controls>| controls.stop());
}

/// What the player's hands are doing in this frame.
#[derive(Resource, Default)]
pub(super) struct Controls {
    /// How far the mouse moved.
    pub look: Vec2,
    /// Notches of the wheel, away from the player.
    pub wheel: f32,
    /// Whether the player has clicked into the window, and not left it since.
    pub engaged: bool,
    down: HashSet<KeyCode>,
    waiting: VecDeque<WindowEvent>,
}

impl Controls {
    /// Right, up and back, each from −1 to 1.
    pub(super) fn movement(&self) -> Vec3 {
        bindings::MOVES.iter().filter(|(key, _)| self.down.contains(key)).map(|(_, direction)| direction).sum()
    }

    pub(super) fn is_running(&self) -> bool {
        self.any_down(&bindings::SHIFT)
    }

    fn any_down(&self, keys: &[KeyCode]) -> bool {
        keys.iter().any(|key| self.down.contains(key))
    }

    fn stop(&mut self) {
        self.down.retain(|&key| !moves(key));
    }

    fn take(&mut self, event: WindowEvent, in_scene: bool) -> Option<Action> {
        let steering = in_scene && self.engaged;
        match event {
            WindowEvent::KeyboardInput(key) => return self.key(&key, in_scene),
            WindowEvent::MouseButtonInput(click) if click.state.is_pressed() => {
                self.engaged = true;
                return bindings::button(click.button).filter(|_| steering);
            }
            WindowEvent::MouseMotion(motion) if steering => self.look += motion.delta,
            WindowEvent::MouseWheel(wheel) if steering => {
                self.wheel += if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / 40.0 };
            }
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                self.engaged = false;
                self.down.clear();
            }
            _ => {}
        }
        None
    }

    fn key(&mut self, key: &KeyboardInput, in_scene: bool) -> Option<Action> {
        if !key.state.is_pressed() {
            self.down.remove(&key.key_code);
            return None;
        }
        let (command, desktop) = (self.any_down(&bindings::COMMAND), self.any_down(&bindings::DESKTOP));
        if !moves(key.key_code) || (in_scene && !command && !desktop && !key.repeat) {
            self.down.insert(key.key_code);
        }
        let action = match (command, desktop) {
            (true, _) => bindings::shortcut(key.key_code, &key.logical_key, self.any_down(&bindings::SHIFT)),
            (false, false) => bindings::plain(key.key_code),
            (false, true) => None,
        };
        action.filter(|action| (in_scene || !action.needs_the_scene()) && (!key.repeat || action.repeats()))
    }
}

fn moves(key: KeyCode) -> bool {
    bindings::MOVES.iter().any(|(bound, _)| *bound == key)
}

fn listen(
    mut events: MessageReader<WindowEvent>,
    mut controls: ResMut<Controls>,
    mut actions: MessageWriter<Action>,
    screen: Res<State<Screen>>,
) {
    (controls.look, controls.wheel) = (Vec2::ZERO, 0.0);
    controls.waiting.extend(events.read().cloned());
    while let Some(event) = controls.waiting.pop_front() {
        if let Some(action) = controls.take(event, *screen == Screen::Scene) {
            actions.write(action);
            break;
        }
    }
}

fn hold_cursor(
    controls: Res<Controls>,
    screen: Res<State<Screen>>,
    window: Single<(&mut Window, &mut CursorOptions)>,
    mut held: Local<bool>,
) {
    let (mut window, mut cursor) = window.into_inner();
    let wanted = controls.engaged && *screen == Screen::Scene;
    if std::mem::replace(&mut *held, wanted) == wanted {
        return;
    }
    cursor.visible = !wanted;
    cursor.grab_mode = if wanted { CursorGrabMode::Locked } else { CursorGrabMode::None };
    // While it was hidden the cursor drifted to some edge, far from the screen that now needs it.
    if !wanted && controls.engaged {
        let middle = window.size() / 2.0;
        window.set_cursor_position(Some(middle));
    }
}
