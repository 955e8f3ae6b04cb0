//! The state of the keyboard, the mouse and the gamepad, and how each event changes that state.

use std::time::Duration;

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::MouseScrollUnit;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::action::{Action, InputContext};
use super::bindings::Bindings;
use super::button::{Device, Input};
use super::layout::meant_key;
use super::pointer::PointerSort;

/// Radians for each step of the mouse.
pub(crate) const SENSITIVITY: f32 = 0.0022;
/// A mouse motion of this many steps or more is ignored, because it comes from the cursor being warped or grabbed.
const WARP_DISTANCE: f32 = 600.0;
/// A middle button that is released within this many pixels of where it was pressed counts as a click, not a drag.
const DRAG_THRESHOLD: f32 = 4.0;
/// How long a gamepad's button is held before it repeats, and then between repeats.
const REPEAT: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(130)];

const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];
const CONTROL: [KeyCode; 2] = [KeyCode::ControlLeft, KeyCode::ControlRight];
const SUPER: [KeyCode; 2] = [KeyCode::SuperLeft, KeyCode::SuperRight];
const COMMAND: [KeyCode; 2] = if cfg!(target_os = "macos") { SUPER } else { CONTROL };
/// While any of these keys is down, other keys are meant for the desktop, as in Alt+Tab.
const DESKTOP: [KeyCode; 3] = [KeyCode::AltLeft, SUPER[0], SUPER[1]];

pub(super) enum Event {
    Window(WindowEvent),
    /// A gamepad button, and whether it is now down.
    Pad(GamepadButton, bool),
}

impl Event {
    pub(super) fn is_press(&self) -> bool {
        match self {
            Self::Window(WindowEvent::KeyboardInput(key)) => key.state.is_pressed(),
            Self::Window(WindowEvent::MouseButtonInput(click)) => click.state.is_pressed(),
            Self::Window(_) => false,
            Self::Pad(_, is_down) => *is_down,
        }
    }
}

/// Which characters the screen's text field accepts. A key that types such a character triggers no action.
#[derive(Component, Clone, Copy)]
pub(crate) struct AcceptedCharacters(pub fn(char) -> bool);

/// The progress of choosing a new binding. While a binding is being chosen, inputs trigger no actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Capture {
    #[default]
    Off,
    Awaiting(Device),
    Heard(Input),
}

#[derive(Resource, Default)]
pub(crate) struct Controls {
    /// How far the eye turns in this frame, in radians to the right and down.
    pub look: Vec2,
    /// How far the orbit view is dragged, in pixels.
    pub drag: Vec2,
    /// How many notches the wheel turned in this frame. Away from the player is positive.
    pub wheel: f32,
    /// The gamepad's sticks for walking and for looking. Right and down are positive.
    pub sticks: [Vec2; 2],
    /// Whether the player has clicked into the window or taken up a gamepad, and not left since.
    pub engaged: bool,
    pub capture: Capture,
    /// The wheel's notches go here instead of to `wheel` if a tool borrowed the wheel in the last frame.
    pub(super) lent_wheel: f32,
    pub(super) is_wheel_lent: bool,
    pub(super) is_unfocused: bool,
    pub(super) context: InputContext,
    pub(super) cursor: Option<Vec2>,
    pub(super) pointer_sort: PointerSort,
    pub(super) over_button: bool,
    pub(super) field: Option<AcceptedCharacters>,
    /// How far the cursor has gone since the middle button went down.
    dragged: Option<f32>,
    /// Each key that is down, by its position, with the key that the layout made of it when it was pressed.
    keys: HashMap<KeyCode, KeyCode>,
    /// The gamepad's button that is held as its shift. Unlike a held action, this lasts from one screen to the next.
    pad_shift: Option<GamepadButton>,
    /// The action that each held key or button triggered when it was pressed.
    held: HashMap<Input, Action>,
    until_repeat: Duration,
    /// The part of a notch that a wheel which is bound to an action has turned since it last triggered that.
    part_of_a_notch: f32,
}

impl Controls {
    fn is_held(&self, action: Action) -> bool {
        self.held.values().any(|&held| held == action)
    }

    /// The movement that the player asks for. The axes are right, up and back, and each runs from −1 to 1.
    pub(crate) fn movement(&self) -> Vec3 {
        let axis = |less, more| f32::from(self.is_held(more)) - f32::from(self.is_held(less));
        let stick = if self.context.intersects(InputContext::PLAYER | InputContext::PHOTO) {
            self.sticks[0]
        } else {
            Vec2::ZERO
        };
        let across = (Vec2::new(axis(Action::Left, Action::Right), axis(Action::Forward, Action::Back)) + stick)
            .clamp_length_max(1.0);
        Vec3::new(across.x, axis(Action::Sink, Action::Jump), across.y)
    }

    /// Whether the input for [`Action::Click`] is still held.
    pub(crate) fn is_pressing(&self) -> bool {
        self.is_held(Action::Click)
    }

    pub(crate) fn is_running(&self) -> bool {
        self.is_held(Action::Run)
    }

    pub(crate) fn is_pad_shifted(&self) -> bool {
        self.pad_shift.is_some() || self.is_held(Action::PadShift)
    }

    /// Whether the player has turned to another window.
    pub(crate) fn is_away(&self) -> bool {
        self.is_unfocused && !self.engaged
    }

    /// Returns the wheel's notches. While a tool calls this in every frame, nothing else receives them.
    pub(crate) fn borrow_wheel(&mut self) -> f32 {
        self.is_wheel_lent = true;
        self.lent_wheel
    }

    /// Where the cursor points into the scene, in the orbit view.
    pub(crate) fn pointer(&self) -> Option<Vec2> {
        self.cursor.filter(|_| {
            self.context == InputContext::ORBIT
                && !self.over_button
                && self.dragged.is_none_or(|far| far < DRAG_THRESHOLD)
        })
    }

    /// Whether the mouse turns the eye, rather than move a cursor.
    pub(super) fn is_steering(&self) -> bool {
        self.engaged && self.context.intersects(InputContext::PLAYER | InputContext::PHOTO)
    }

    /// Ends any drag, and treats every held action as released.
    pub(super) fn let_go(&mut self) {
        self.dragged = None;
        self.held.clear();
    }

    pub(super) fn let_go_of_pad(&mut self) {
        self.pad_shift = None;
        self.held.retain(|input, _| input.device() != Device::Gamepad);
    }

    fn any_down(&self, keys: &[KeyCode]) -> bool {
        self.keys.values().any(|key| keys.contains(key))
    }

    /// Whether one of some modifiers is down. One that the player has bound to an action is no modifier any more.
    fn is_modified_by(&self, keys: &[KeyCode], bindings: &Bindings) -> bool {
        self.keys.values().any(|key| keys.contains(key) && !bindings.is_bound(Input::Key(*key)))
    }

    /// Repeats the action of a held gamepad button when it is due. A keyboard sends its own repeats.
    pub(super) fn repeat(&mut self, passed: Duration) -> Option<Action> {
        let (_, &action) =
            self.held.iter().find(|(input, action)| input.device() == Device::Gamepad && action.repeats())?;
        self.until_repeat = self.until_repeat.saturating_sub(passed);
        self.until_repeat.is_zero().then(|| {
            self.until_repeat = REPEAT[1];
            action
        })
    }

    /// Updates the state with an event, and returns the action that the event triggers, if any.
    pub(super) fn take(&mut self, event: Event, bindings: &Bindings) -> Option<Action> {
        let event = match event {
            Event::Pad(button, is_down) => return self.pad(button, is_down, bindings),
            Event::Window(event) => event,
        };
        match event {
            WindowEvent::KeyboardInput(key) => return self.key(&key, bindings),
            WindowEvent::MouseButtonInput(click) => {
                return self.click(Input::Mouse(click.button), click.state.is_pressed(), bindings);
            }
            WindowEvent::MouseMotion(motion) if self.pointer_sort == PointerSort::Relative => self.turn(motion.delta),
            WindowEvent::MouseWheel(wheel) if wheel.y != 0.0 => {
                return self
                    .scroll(if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / 40.0 }, bindings);
            }
            WindowEvent::CursorMoved(moved) => {
                let step = self.cursor.replace(moved.position).map_or(Vec2::ZERO, |before| moved.position - before);
                if self.pointer_sort == PointerSort::Absolute {
                    self.turn(step);
                }
                if let Some(far) = &mut self.dragged {
                    *far += step.length();
                    self.drag += if *far < DRAG_THRESHOLD { Vec2::ZERO } else { step };
                }
            }
            WindowEvent::CursorLeft(_) => self.cursor = None,
            WindowEvent::WindowFocused(focus) => {
                self.is_unfocused = !focus.focused;
                if self.is_unfocused {
                    (self.engaged, self.pad_shift) = (false, None);
                    self.keys.clear();
                    self.let_go();
                }
            }
            _ => {}
        }
        None
    }

    fn turn(&mut self, motion: Vec2) {
        if self.is_steering() && motion.length() < WARP_DISTANCE {
            self.look += motion * SENSITIVITY;
        }
    }

    /// The wheel sets distances and heights unless it is bound to something else. A tool that borrows it always gets it.
    fn scroll(&mut self, notches: f32, bindings: &Bindings) -> Option<Action> {
        let input = Input::Wheel { is_up: notches > 0.0 };
        if self.is_captured(input, false) || !self.engaged || self.context == InputContext::SCREEN {
            return None;
        }
        let Some(action) = bindings.action(input, self.context).filter(|_| !self.is_wheel_lent) else {
            self.wheel += notches;
            return None;
        };
        self.part_of_a_notch += notches.abs();
        let is_whole = self.part_of_a_notch >= 1.0;
        self.part_of_a_notch = self.part_of_a_notch.fract();
        Some(action).filter(|action| is_whole && !action.is_continuous())
    }

    fn press(&mut self, source: Input, action: Action) -> Option<Action> {
        self.held.insert(source, action);
        self.until_repeat = REPEAT[0];
        if action == Action::Sample && self.context == InputContext::ORBIT {
            self.dragged = Some(0.0);
            return None;
        }
        Some(action).filter(|action| !action.is_continuous())
    }

    fn release(&mut self, source: Input) -> Option<Action> {
        let action = self.held.remove(&source).filter(|&action| action == Action::Sample)?;
        self.dragged.take().filter(|&far| far < DRAG_THRESHOLD).map(|_| action)
    }

    /// Offers an input to the binding that is being chosen, if there is such a binding. Returns whether that consumed
    /// the input.
    fn is_captured(&mut self, input: Input, cancels: bool) -> bool {
        let Capture::Awaiting(device) = self.capture else { return false };
        if cancels {
            self.capture = Capture::Off;
        } else if input.device() == device {
            self.capture = Capture::Heard(input);
        }
        true
    }

    fn click(&mut self, input: Input, is_down: bool, bindings: &Bindings) -> Option<Action> {
        if !is_down {
            return self.release(input);
        }
        if self.is_captured(input, self.capture == Capture::Awaiting(Device::Gamepad))
            || !std::mem::replace(&mut self.engaged, true)
        {
            return None;
        }
        let is_on_scene = |action: &Action| self.is_steering() || self.pointer().is_some() || *action == Action::Sample;
        self.press(input, bindings.action(input, self.context).filter(is_on_scene)?)
    }

    fn key(&mut self, key: &KeyboardInput, bindings: &Bindings) -> Option<Action> {
        let code = self.keys.get(&key.key_code).copied().unwrap_or_else(|| meant_key(key));
        let (source, command) = (Input::Key(code), self.is_modified_by(&COMMAND, bindings));
        let is_modifier = SHIFT.contains(&code) || CONTROL.contains(&code) || code == KeyCode::AltLeft;
        if !key.state.is_pressed() {
            // Only now is it clear that a modifier was not the start of a shortcut.
            if self.keys.remove(&key.key_code).is_some() && is_modifier {
                self.is_captured(source, false);
            }
            return self.release(source);
        }
        self.keys.insert(key.key_code, code);
        let is_for_the_desktop = !command && self.is_modified_by(&DESKTOP, bindings);
        if matches!(code, KeyCode::Unidentified(_)) || is_for_the_desktop {
            return None;
        }
        let input = if command { Input::shortcut(code, &key.logical_key, self.any_down(&SHIFT))? } else { source };
        if self.capture != Capture::Off {
            if !is_modifier && !key.repeat {
                self.is_captured(input, code == KeyCode::Escape);
            }
            return None;
        }
        let is_typed = |AcceptedCharacters(takes)| {
            key.text.iter().flat_map(|text| text.chars()).any(|c| !c.is_control() && takes(c))
        };
        let action = match (input, self.context) {
            (Input::Key(KeyCode::Escape), _) => Action::Escape,
            (Input::Key(_), InputContext::SCREEN) if self.field.is_some_and(is_typed) => return None,
            (_, InputContext::SCREEN) if let Some(action) = menu_action(input) => action,
            _ => bindings.action(input, self.context)?,
        };
        if key.repeat { Some(action).filter(|action| action.repeats()) } else { self.press(source, action) }
    }

    fn pad(&mut self, button: GamepadButton, is_down: bool, bindings: &Bindings) -> Option<Action> {
        let source = Input::Pad { button, shift: false };
        if !is_down {
            // Only now is it clear that the shift was not the start of a combination.
            if self.pad_shift.take_if(|held| *held == button).is_some() {
                self.is_captured(source, false);
            }
            return self.release(source);
        }
        let is_for_the_menu =
            self.context == InputContext::SCREEN && self.capture == Capture::Off && menu_action(source).is_some();
        if bindings.action(source, self.context) == Some(Action::PadShift) && !is_for_the_menu {
            self.pad_shift = Some(button);
            return None;
        }
        let input = Input::Pad { button, shift: self.is_pad_shifted() };
        if self.is_captured(input, self.capture == Capture::Awaiting(Device::Keyboard)) {
            return None;
        }
        let action = menu_action(input)
            .filter(|_| self.context == InputContext::SCREEN)
            .or_else(|| bindings.action(input, self.context));
        self.press(source, action.or((button == GamepadButton::Start).then_some(Action::Escape))?)
    }
}

/// The fixed meaning that an input has in menus, whatever the bindings say.
fn menu_action(input: Input) -> Option<Action> {
    let pad = if let Input::Pad { button, shift: false } = input { Some(button) } else { None };
    Some(match (input, pad) {
        (Input::Key(KeyCode::ArrowUp), _) | (_, Some(GamepadButton::DPadUp)) => Action::Navigate(IVec2::NEG_Y),
        (Input::Key(KeyCode::ArrowDown), _) | (_, Some(GamepadButton::DPadDown)) => Action::Navigate(IVec2::Y),
        (Input::Key(KeyCode::ArrowLeft), _) | (_, Some(GamepadButton::DPadLeft)) => Action::Navigate(IVec2::NEG_X),
        (Input::Key(KeyCode::ArrowRight), _) | (_, Some(GamepadButton::DPadRight)) => Action::Navigate(IVec2::X),
        (Input::Key(KeyCode::Enter | KeyCode::NumpadEnter), _) | (_, Some(GamepadButton::South)) => Action::Choose,
        (_, Some(GamepadButton::East)) => Action::Escape,
        _ => return None,
    })
}
