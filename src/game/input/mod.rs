//! From the window's events to actions and movement.
//!
//! Events are taken in the order in which they came, up to the first that is an action. The rest
//! wait for the next frame, so every click sees the result of the one before however slow the frames.

mod bindings;

use std::collections::VecDeque;

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit};
use bevy::picking::hover::Hovered;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowEvent};
pub(super) use bindings::Action;

use super::Step;
use super::screen::Screen;
use super::viewpoint::Orbit;

/// A middle button that is let go within this many pixels was a click, and not a drag.
const STILL: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>().init_resource::<Controls>();
    app.add_systems(Update, (listen, hold_cursor).chain().in_set(Step::Listen));
}

/// Whom the keys and the mouse are for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Audience {
    #[default]
    Player,
    Orbit,
    Screen,
}

/// What the player's hands are doing in this frame.
#[derive(Resource, Default)]
pub(super) struct Controls {
    /// How far the mouse moved, while it steers the player.
    pub look: Vec2,
    /// How far the cursor was dragged in the orbit view, in pixels.
    pub drag: Vec2,
    /// Notches of the wheel, away from the player.
    pub wheel: f32,
    /// Whether the player has clicked into the window, and not left it since.
    pub engaged: bool,
    /// The wheel's notches instead, if a tool borrowed it in the last frame.
    lent_wheel: f32,
    is_wheel_lent: bool,
    is_pressing: bool,
    audience: Audience,
    cursor: Option<Vec2>,
    over_button: bool,
    /// How far the cursor has gone since the middle button went down.
    dragged: Option<f32>,
    down: HashSet<KeyCode>,
    waiting: VecDeque<WindowEvent>,
}

impl Controls {
    /// Right, up and back, each from −1 to 1.
    pub(super) fn movement(&self) -> Vec3 {
        bindings::MOVES.iter().filter(|(key, _)| self.down.contains(key)).map(|(_, direction)| direction).sum()
    }

    /// Whether the left button is still down after its click.
    pub(super) fn is_pressing(&self) -> bool {
        self.is_pressing
    }

    /// The wheel's notches. For as long as a tool asks in every frame, nothing else gets them.
    pub(super) fn borrow_wheel(&mut self) -> f32 {
        self.is_wheel_lent = true;
        self.lent_wheel
    }

    pub(super) fn is_running(&self) -> bool {
        self.any_down(&bindings::SHIFT)
    }

    /// Where the cursor points into the scene, in the orbit view.
    pub(super) fn pointer(&self) -> Option<Vec2> {
        self.cursor.filter(|_| {
            self.audience == Audience::Orbit && !self.over_button && self.dragged.is_none_or(|far| far < STILL)
        })
    }

    fn any_down(&self, keys: &[KeyCode]) -> bool {
        keys.iter().any(|key| self.down.contains(key))
    }

    fn take(&mut self, event: WindowEvent) -> Option<Action> {
        match event {
            WindowEvent::KeyboardInput(key) => return self.key(&key),
            WindowEvent::MouseButtonInput(click) => return self.click(click),
            WindowEvent::MouseMotion(motion) if self.engaged && self.audience == Audience::Player => {
                self.look += motion.delta
            }
            WindowEvent::MouseWheel(wheel) if self.engaged && self.audience != Audience::Screen => {
                self.wheel += if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / 40.0 };
            }
            WindowEvent::CursorMoved(moved) => {
                let step = self.cursor.replace(moved.position).map_or(Vec2::ZERO, |before| moved.position - before);
                if let Some(far) = &mut self.dragged {
                    *far += step.length();
                    self.drag += if *far < STILL { Vec2::ZERO } else { step };
                }
            }
            WindowEvent::CursorLeft(_) => self.cursor = None,
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                (self.engaged, self.is_pressing, self.dragged) = (false, false, None);
                self.down.clear();
            }
            _ => {}
        }
        None
    }

    fn click(&mut self, click: MouseButtonInput) -> Option<Action> {
        if click.button == MouseButton::Left {
            self.is_pressing = click.state.is_pressed();
        }
        let is_drag_button = self.audience == Audience::Orbit && click.button == MouseButton::Middle;
        if !click.state.is_pressed() {
            return self
                .dragged
                .take_if(|_| is_drag_button)
                .filter(|&far| far < STILL)
                .and_then(|_| bindings::button(click.button));
        }
        if !std::mem::replace(&mut self.engaged, true) {
            return None;
        }
        if is_drag_button {
            self.dragged = Some(0.0);
            return None;
        }
        bindings::button(click.button).filter(|_| self.audience == Audience::Player || self.pointer().is_some())
    }

    fn key(&mut self, key: &KeyboardInput) -> Option<Action> {
        if !key.state.is_pressed() {
            self.down.remove(&key.key_code);
            return None;
        }
        let (command, desktop) = (self.any_down(&bindings::COMMAND), self.any_down(&bindings::DESKTOP));
        if !moves(key.key_code) || (self.audience == Audience::Player && !command && !desktop && !key.repeat) {
            self.down.insert(key.key_code);
        }
        let action = match (command, desktop) {
            (true, _) => bindings::shortcut(key.key_code, &key.logical_key, self.any_down(&bindings::SHIFT)),
            (false, false) => bindings::plain(key.key_code),
            (false, true) => None,
        };
        action.filter(|action| action.is_for(self.audience) && (!key.repeat || action.repeats()))
    }
}

fn moves(key: KeyCode) -> bool {
    bindings::MOVES.iter().any(|(bound, _)| *bound == key)
}

fn listen(
    mut events: MessageReader<WindowEvent>,
    mut controls: ResMut<Controls>,
    mut actions: MessageWriter<Action>,
    (screen, orbit, buttons): (Res<State<Screen>>, Res<Orbit>, Query<&Hovered>),
) {
    let audience = match screen.get() {
        Screen::Scene if orbit.is_on() => Audience::Orbit,
        Screen::Scene => Audience::Player,
        _ => Audience::Screen,
    };
    let before = std::mem::replace(&mut controls.audience, audience);
    if before != audience {
        controls.down.retain(|&key| !moves(key));
        (controls.dragged, controls.is_pressing) = (None, false);
        // The orbit view has no cursor to take, so its first click already counts.
        controls.engaged |= audience == Audience::Orbit;
    }
    (controls.look, controls.drag, controls.wheel) = (Vec2::ZERO, Vec2::ZERO, 0.0);
    controls.over_button = buttons.iter().any(Hovered::get);

    // The UI sees clicks first, so one that has just closed a screen is spent.
    for event in events.read() {
        match event {
            WindowEvent::MouseButtonInput(_) if before == Audience::Screen => controls.engaged = true,
            _ => controls.waiting.push_back(event.clone()),
        }
    }
    while let Some(event) = controls.waiting.pop_front() {
        if let Some(action) = controls.take(event) {
            actions.write(action);
            break;
        }
    }
    let is_lent = std::mem::take(&mut controls.is_wheel_lent);
    controls.lent_wheel = if is_lent { std::mem::take(&mut controls.wheel) } else { 0.0 };
}

fn hold_cursor(
    mut controls: ResMut<Controls>,
    window: Single<(&mut Window, &mut CursorOptions)>,
    mut held: Local<bool>,
) {
    let (mut window, mut cursor) = window.into_inner();
    let wanted = controls.engaged && controls.audience == Audience::Player;
    if std::mem::replace(&mut *held, wanted) == wanted {
        return;
    }
    cursor.visible = !wanted;
    cursor.grab_mode = if wanted { CursorGrabMode::Locked } else { CursorGrabMode::None };
    // While it was hidden the cursor drifted to some edge, far from what now needs it.
    if !wanted && controls.engaged {
        controls.cursor = Some(window.size() / 2.0);
        window.set_cursor_position(controls.cursor);
    }
}
