//! A key, a shortcut or a button, as the settings file spells it and as a hint names it.

use std::fmt;
use std::str::FromStr;

use bevy::input::keyboard::Key;
use bevy::prelude::*;

use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Device {
    /// The keyboard and the mouse.
    #[default]
    Keyboard,
    Gamepad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// A key, identified by its position so that it is in the same place under every layout.
    Key(KeyCode),
    /// A letter, stored as a capital, that is pressed with Ctrl, or with Cmd on macOS.
    Shortcut {
        letter: char,
        shift: bool,
    },
    Mouse(MouseButton),
    /// A notch of the mouse wheel.
    Wheel {
        is_up: bool,
    },
    /// A gamepad's button, alone or with the input for `Action::PadShift` held. The file spells that `LB+` whatever it is.
    Pad {
        button: GamepadButton,
        shift: bool,
    },
}

impl Input {
    /// The shortcut for a key press. It is identified by the typed character, or by the key's position if the layout's
    /// letters are not Latin.
    pub(super) fn shortcut(key: KeyCode, character: &Key, shift: bool) -> Option<Self> {
        let letter = match character {
            Key::Character(text) if text.is_ascii() => text.chars().next()?.to_ascii_uppercase(),
            _ => format!("{key:?}").strip_prefix("Key")?.chars().next()?,
        };
        Some(Self::Shortcut { letter, shift })
    }

    pub(crate) fn device(self) -> Device {
        if matches!(self, Self::Pad { .. }) { Device::Gamepad } else { Device::Keyboard }
    }

    /// What players call this input, on an American keyboard or an Xbox pad. It leaves out a gamepad's shift.
    pub(super) fn name(self) -> String {
        match self {
            Self::Key(key) => key_name(key),
            Self::Shortcut { .. } if cfg!(target_os = "macos") => self.to_string().replace("Ctrl", "Cmd"),
            Self::Shortcut { .. } => self.to_string(),
            Self::Mouse(MouseButton::Left) => "Click".to_owned(),
            Self::Mouse(MouseButton::Other(number)) => format!("Mouse {number}"),
            Self::Mouse(button) => format!("{button:?} click"),
            Self::Wheel { is_up } => format!("Wheel {}", if is_up { "up" } else { "down" }),
            Self::Pad { button, .. } => pad_name(button),
        }
    }
}

fn key_name(key: KeyCode) -> String {
    use KeyCode::*;
    const SIGNS: [(KeyCode, &str); 16] = [
        (Escape, "Esc"),
        (ShiftLeft, "Shift"),
        (ShiftRight, "Right Shift"),
        (ControlLeft, "Ctrl"),
        (ControlRight, "Right Ctrl"),
        (AltLeft, "Alt"),
        (Equal, "="),
        (Minus, "-"),
        (BracketLeft, "["),
        (BracketRight, "]"),
        (Comma, ","),
        (Period, "."),
        (Slash, "/"),
        (Backslash, "\\"),
        (Semicolon, ";"),
        (Quote, "'"),
    ];
    let spelt = || {
        let code = format!("{key:?}");
        let short = ["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix));
        short.map_or_else(|| code.replace("Numpad", "Num "), str::to_owned)
    };
    SIGNS.iter().find(|(own, _)| *own == key).map_or_else(spelt, |(_, name)| (*name).to_owned())
}

fn pad_name(button: GamepadButton) -> String {
    use GamepadButton::*;
    const NAMES: [(GamepadButton, &str); 11] = [
        (South, "A"),
        (East, "B"),
        (West, "X"),
        (North, "Y"),
        (LeftTrigger, "LB"),
        (RightTrigger, "RB"),
        (LeftTrigger2, "LT"),
        (RightTrigger2, "RT"),
        (LeftThumb, "L3"),
        (RightThumb, "R3"),
        (Select, "Back"),
    ];
    let spelt = || format!("{button:?}").replace("DPad", "");
    NAMES.iter().find(|(own, _)| *own == button).map_or_else(spelt, |(_, name)| (*name).to_owned())
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Key(key) => write!(f, "{key:?}"),
            Self::Shortcut { letter, shift } => write!(f, "Ctrl+{}{letter}", if shift { "Shift+" } else { "" }),
            Self::Mouse(button) => write!(f, "Mouse{button:?}"),
            Self::Wheel { is_up } => f.write_str(if is_up { "WheelUp" } else { "WheelDown" }),
            Self::Pad { button, shift } => write!(f, "Pad{}{button:?}", if shift { "LB+" } else { "" }),
        }
    }
}

impl FromStr for Input {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        fn shifted<'a>(rest: &'a str, modifier: &str) -> (&'a str, bool) {
            rest.strip_prefix(modifier).map_or((rest, false), |rest| (rest, true))
        }
        let input = if let Some((letter, shift)) = name.strip_prefix("Ctrl+").map(|rest| shifted(rest, "Shift+")) {
            letter.to_ascii_uppercase().parse().ok().map(|letter| Self::Shortcut { letter, shift })
        } else if let Some((button, shift)) = name.strip_prefix("Pad").map(|rest| shifted(rest, "LB+")) {
            text::parse(button).ok().map(|button| Self::Pad { button, shift })
        } else if let "WheelUp" | "WheelDown" = name {
            Some(Self::Wheel { is_up: name == "WheelUp" })
        } else if let Some(button) = name.strip_prefix("Mouse") {
            text::parse(button).ok().map(Self::Mouse)
        } else {
            text::parse(name).ok().map(Self::Key)
        };
        input.ok_or_else(|| format!("there is no key or button called {name:?}"))
    }
}
