//! Which key or button does what.

use bevy::input::keyboard::Key;
use bevy::prelude::*;

use super::Audience;

/// One thing that the player asked for.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::game) enum Action {
    /// Pick up, put down, or press.
    Click,
    /// Remove, or put back.
    Remove,
    /// Hold more of what is aimed at.
    Sample,
    Use,
    /// A hotbar slot, from 0.
    Slot(usize),
    EmptyHand,
    Turn,
    Tip,
    Mirror,
    Copy,
    Cut,
    Paste,
    Delete,
    SwitchMode,
    Jump,
    Fly,
    Orbit,
    /// To the orbit's previous stop (−1) or its next (1).
    Stop(i8),
    Undo,
    Redo,
    Save,
    SaveAs,
    Open,
    Browser,
    Palette,
    Tools,
    Escape,
    Confirm,
    Help,
    Screenshot,
    Statistics,
}

impl Action {
    pub(super) fn is_for(self, audience: Audience) -> bool {
        use Action::*;
        match self {
            Jump | Fly | SwitchMode => audience == Audience::Player,
            Stop(_) => audience == Audience::Orbit,
            Copy | Cut | Paste | Delete | Undo | Redo => audience != Audience::Screen,
            Click | Remove | Sample | Use | EmptyHand | Turn | Tip | Mirror | Orbit => audience != Audience::Screen,
            _ => true,
        }
    }

    /// Whether holding the key does it again and again.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Undo | Self::Redo)
    }
}

/// The keys that move the player, and in which direction: right, up and back.
pub(super) const MOVES: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::Space, Vec3::Y),
    (KeyCode::KeyC, Vec3::NEG_Y),
];
pub(super) const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];
pub(super) const COMMAND: [KeyCode; 2] = if cfg!(target_os = "macos") {
    [KeyCode::SuperLeft, KeyCode::SuperRight]
} else {
    [KeyCode::ControlLeft, KeyCode::ControlRight]
};
/// With one of these down, a key is meant for the desktop, as in Alt+Tab.
pub(super) const DESKTOP: [KeyCode; 3] = [KeyCode::AltLeft, KeyCode::SuperLeft, KeyCode::SuperRight];

pub(super) fn button(button: MouseButton) -> Option<Action> {
    match button {
        MouseButton::Left => Some(Action::Click),
        MouseButton::Right => Some(Action::Remove),
        MouseButton::Middle => Some(Action::Sample),
        _ => None,
    }
}

/// Plain keys go by position, so that they lie alike under every layout.
pub(super) fn plain(key: KeyCode) -> Option<Action> {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    Some(match key {
        KeyE => Action::Use,
        KeyQ => Action::EmptyHand,
        KeyR => Action::Turn,
        KeyT => Action::Tip,
        KeyM => Action::Mirror,
        Delete | Backspace => Action::Delete,
        Tab => Action::SwitchMode,
        Space => Action::Jump,
        KeyF => Action::Fly,
        KeyV => Action::Orbit,
        KeyA => Action::Stop(-1),
        KeyD => Action::Stop(1),
        KeyB => Action::Browser,
        KeyX => Action::Tools,
        KeyG => Action::Palette,
        Escape => Action::Escape,
        Enter | NumpadEnter => Action::Confirm,
        F1 => Action::Help,
        F2 => Action::Screenshot,
        F3 => Action::Statistics,
        _ => Action::Slot(digits.iter().position(|&digit| digit == key)?),
    })
}

/// Shortcuts go by character, and by position where the layout's letters are not Latin.
pub(super) fn shortcut(key: KeyCode, character: &Key, shift: bool) -> Option<Action> {
    let letter = match (character, key) {
        (Key::Character(text), _) if text.is_ascii() => text.chars().next()?.to_ascii_lowercase(),
        (_, KeyCode::KeyZ) => 'z',
        (_, KeyCode::KeyY) => 'y',
        (_, KeyCode::KeyS) => 's',
        (_, KeyCode::KeyO) => 'o',
        (_, KeyCode::KeyC) => 'c',
        (_, KeyCode::KeyX) => 'x',
        (_, KeyCode::KeyV) => 'v',
        _ => return None,
    };
    match (letter, shift) {
        ('z', false) => Some(Action::Undo),
        ('z', true) | ('y', _) => Some(Action::Redo),
        ('s', false) => Some(Action::Save),
        ('s', true) => Some(Action::SaveAs),
        ('o', _) => Some(Action::Open),
        ('c', _) => Some(Action::Copy),
        ('x', _) => Some(Action::Cut),
        ('v', _) => Some(Action::Paste),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undo_follows_the_letter_on_azerty_and_the_place_on_cyrillic() {
        let pressed = |key, text: &str| shortcut(key, &Key::Character(text.into()), false);
        assert_eq!((pressed(KeyCode::KeyW, "z"), pressed(KeyCode::KeyZ, "w")), (Some(Action::Undo), None));
        assert_eq!(pressed(KeyCode::KeyZ, "я"), Some(Action::Undo));
    }
}
