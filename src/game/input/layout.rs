//! Follows a keyboard layout that moves the modifiers and Esc, as when Caps Lock is set to be Ctrl.

use bevy::input::keyboard::{Key, KeyboardInput, NativeKeyCode};
use bevy::prelude::*;

/// The key that a press stands for. That is the key in its position, unless the layout has made it into a modifier or
/// Esc, or has made one of those into something else.
pub(super) fn meant_key(press: &KeyboardInput) -> KeyCode {
    use KeyCode::*;
    match (&press.logical_key, press.key_code) {
        (Key::Control, own @ ControlRight)
        | (Key::Shift, own @ ShiftRight)
        | (Key::Alt | Key::AltGraph, own @ AltRight)
        | (Key::Super, own @ SuperRight) => own,
        (Key::Control, _) => ControlLeft,
        (Key::Shift, _) => ShiftLeft,
        (Key::Alt, _) => AltLeft,
        (Key::Super, _) => SuperLeft,
        (Key::Escape, _) => Escape,
        (Key::CapsLock, _) => CapsLock,
        (Key::Compose | Key::AltGraph, ControlLeft | ControlRight | AltLeft | SuperLeft | SuperRight) => {
            Unidentified(NativeKeyCode::Unidentified)
        }
        (_, own) => own,
    }
}
