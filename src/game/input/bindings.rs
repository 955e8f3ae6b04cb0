//! Which input does what, and what to call it in a hint.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::action::{Action, BindableAction, InputContext, commands};
use super::button::{Device, Input};
use crate::files::Settings;

#[derive(Resource, Clone, Debug, PartialEq)]
pub(crate) struct Bindings {
    inputs: HashMap<Action, Vec<Input>>,
    /// The device that was used last. Hints name the buttons of this device.
    pub device: Device,
    pub(super) are_sticks_swapped: bool,
    /// The letter that each key has been seen to type. There is no portable way to ask for the keyboard layout.
    legends: HashMap<KeyCode, char>,
}

/// What a hint asks the player to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    Press(Action),
    Drag,
    LetGo,
    Walk,
    Look,
    Slots,
    Wheel,
    /// Turning the orbit view freely.
    Swing,
}

impl From<Action> for Cue {
    fn from(action: Action) -> Self {
        Self::Press(action)
    }
}

/// The default inputs of an action.
fn usual(command: &BindableAction) -> Vec<Input> {
    command.usual.split_whitespace().map(|name| name.parse().expect("the usual inputs are valid")).collect()
}

impl Default for Bindings {
    fn default() -> Self {
        let inputs = commands().map(|command| (command.action, usual(command))).collect();
        Self { inputs, device: Device::Keyboard, are_sticks_swapped: false, legends: HashMap::new() }
    }
}

impl Bindings {
    /// Loads the player's bindings from the settings, and returns an error message for each that cannot be used. An
    /// action with such a binding keeps its default inputs.
    pub(super) fn read(&mut self, settings: &Settings) -> Vec<String> {
        (self.inputs, self.are_sticks_swapped) = (Self::default().inputs, settings.swap_sticks);
        let bind = |(id, names): (&String, &Vec<String>)| {
            let command =
                commands().find(|command| command.id == id).ok_or(format!("there is no action called {id:?}"))?;
            self.inputs.insert(command.action, names.iter().map(|name| name.parse()).collect::<Result<_, _>>()?);
            Ok(())
        };
        settings.bindings.iter().map(bind).filter_map(Result::err).collect()
    }

    /// Records in the settings that `command` has this input, in place of its other inputs on the same device.
    pub(crate) fn rebind(&self, command: &BindableAction, input: Input, settings: &mut Settings) {
        let mut inputs = self.inputs[&command.action].clone();
        inputs.retain(|old| old.device() != input.device());
        inputs.insert(if input.device() == Device::Keyboard { 0 } else { inputs.len() }, input);
        settings.bindings.insert(command.id.to_owned(), inputs.iter().map(Input::to_string).collect());
        settings.bindings.retain(|id, _| id != command.id || inputs != usual(command));
    }

    /// Records in the settings that `command` has no input on a device.
    pub(crate) fn unbind(&self, command: &BindableAction, device: Device, settings: &mut Settings) {
        let others = self.inputs[&command.action].iter().filter(|input| input.device() != device);
        settings.bindings.insert(command.id.to_owned(), others.map(Input::to_string).collect());
    }

    /// Whether any action has this input, in any context.
    pub(super) fn is_bound(&self, input: Input) -> bool {
        self.using(input, InputContext::all()).next().is_some()
    }

    /// The actions that are bound to `input` and apply to `context`.
    fn using(&self, input: Input, context: InputContext) -> impl Iterator<Item = &'static BindableAction> {
        commands()
            .filter(move |command| command.context.intersects(context) && self.inputs[&command.action].contains(&input))
    }

    /// The action that an input triggers. If two actions share the input, the player's own binding wins over a default.
    pub(super) fn action(&self, input: Input, context: InputContext) -> Option<Action> {
        self.using(input, context).min_by_key(|command| usual(command).contains(&input)).map(|command| command.action)
    }

    fn on(&self, action: Action, device: Device) -> impl Iterator<Item = Input> {
        self.inputs.get(&action).into_iter().flatten().copied().filter(move |input| input.device() == device)
    }

    /// Another action that shares an input with `command` on this device, and applies in the same context.
    pub(crate) fn conflict(&self, command: &BindableAction, device: Device) -> Option<&'static BindableAction> {
        let sharing = self.on(command.action, device).flat_map(|input| self.using(input, command.context));
        sharing.into_iter().find(|other| other.action != command.action)
    }

    /// The names of all of an action's inputs on a device, including inputs that it has lost in a conflict.
    pub(crate) fn names(&self, action: Action, device: Device) -> impl Iterator<Item = String> {
        self.on(action, device).map(|input| self.printed(input))
    }

    /// An input's name, using the letter on the player's own keyboard where that is known.
    fn printed(&self, input: Input) -> String {
        match input {
            Input::Key(key) if let Some(legend) = self.legends.get(&key) => legend.to_string(),
            Input::Pad { shift: true, .. } => format!("{}+{}", self.pad_shift_name(), input.name()),
            _ => input.name(),
        }
    }

    /// The name of what is held to give a gamepad's buttons their second meanings.
    pub(crate) fn pad_shift_name(&self) -> String {
        let inputs = [Device::Gamepad, Device::Keyboard].into_iter().flat_map(|own| self.on(Action::PadShift, own));
        let mut working = inputs.filter(|&input| self.action(input, InputContext::all()) == Some(Action::PadShift));
        working.next().map_or_else(|| "No button".to_owned(), Input::name)
    }

    /// The first input that really triggers an action, which excludes inputs lost in a conflict.
    fn working(&self, action: Action) -> Option<Input> {
        let context = commands().find(|command| command.action == action)?.context;
        let mut inputs = [self.device, Device::Keyboard].into_iter().flat_map(|device| self.on(action, device));
        inputs.find(|&input| self.using(input, context).count() == 1 || self.action(input, context) == Some(action))
    }

    /// The names of the sticks for walking and for looking.
    pub(crate) fn sticks(&self) -> [&'static str; 2] {
        if self.are_sticks_swapped { ["Right stick", "Left stick"] } else { ["Left stick", "Right stick"] }
    }

    /// The name of the input for a cue, such as "Right click" or "LT".
    pub(crate) fn name(&self, cue: impl Into<Cue>) -> String {
        let all = |actions: &[Action], between| {
            actions.iter().map(|&action| self.name(action)).collect::<Vec<_>>().join(between)
        };
        let is_mouse = || self.name(Action::Click) == "Click";
        match (cue.into(), self.device) {
            (Cue::Press(action), _) => {
                self.working(action).map_or_else(|| "No key".to_owned(), |input| self.printed(input))
            }
            (Cue::Drag, _) if is_mouse() => "Drag or click".to_owned(),
            (Cue::LetGo, _) if is_mouse() => "Let go or click".to_owned(),
            (Cue::Drag | Cue::LetGo, _) => self.name(Action::Click),
            (Cue::Walk, Device::Keyboard) => all(&[Action::Forward, Action::Left, Action::Back, Action::Right], " "),
            (Cue::Walk, Device::Gamepad) => self.sticks()[0].to_owned(),
            (Cue::Look, Device::Keyboard) => "Mouse".to_owned(),
            (Cue::Look | Cue::Swing, Device::Gamepad) => self.sticks()[1].to_owned(),
            (Cue::Swing, Device::Keyboard) => format!("{} drag", self.name(Action::Sample).trim_end_matches(" click")),
            (Cue::Slots, Device::Keyboard) => all(&[Action::Slot(0), Action::Slot(8)], " to "),
            (Cue::Slots, Device::Gamepad) => self.name(Action::Cycle(1)),
            (Cue::Wheel, Device::Keyboard) => "Wheel".to_owned(),
            (Cue::Wheel, Device::Gamepad) => all(&[Action::Notch(1), Action::Notch(-1)], ", "),
        }
    }

    /// The letters of keys that a key press reveals, or `None` if it reveals nothing new about the keyboard layout.
    pub(super) fn news_in(&self, press: &KeyboardInput) -> Option<Vec<(KeyCode, char)>> {
        const AZERTY: [(KeyCode, char); 4] =
            [(KeyCode::KeyW, 'Z'), (KeyCode::KeyA, 'Q'), (KeyCode::KeyQ, 'A'), (KeyCode::KeyZ, 'W')];
        let Key::Character(text) = &press.logical_key else { return None };
        // Keyboards for other scripts have the Latin letters printed on them too.
        let letter = text.parse().ok().filter(char::is_ascii_alphabetic)?.to_ascii_uppercase();
        let seen = (press.key_code, letter);
        (self.legends.get(&press.key_code) != Some(&letter))
            .then(|| if AZERTY.contains(&seen) { AZERTY.to_vec() } else { vec![seen] })
    }

    /// Records the letters that [`Self::news_in`] found.
    pub(super) fn learn(&mut self, legends: Vec<(KeyCode, char)>) {
        self.legends.extend(legends);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_inputs_are_spelt_as_they_are_saved_and_none_conflict() {
        let bindings = Bindings::default();
        for command in commands() {
            assert_eq!(usual(command).iter().map(Input::to_string).collect::<Vec<_>>().join(" "), command.usual);
            for device in [Device::Keyboard, Device::Gamepad] {
                assert_eq!(bindings.conflict(command, device).map(|other| other.id), None, "{}", command.id);
            }
            assert_eq!(commands().filter(|other| other.id == command.id || other.action == command.action).count(), 1);
        }
    }

    #[test]
    fn settings_with_lessons_swapped_sticks_and_a_bound_wheel_load_whole() {
        let settings: Settings = crate::text::parse(include_str!("../../../tests/frozen/v2/settings.ron")).unwrap();
        let mut bindings = Bindings::default();
        assert_eq!((bindings.read(&settings), settings.lessons.len()), (vec![], 2));
        let actions = [Action::Cycle(1), Action::Tool("Room"), Action::Run];
        assert_eq!(actions.map(|action| bindings.name(action)), ["Wheel down", "No key", "Ctrl"]);
        assert_eq!(bindings.sticks(), ["Right stick", "Left stick"]);
    }

    #[test]
    fn version_1_bindings_are_understood_and_a_bad_one_is_named() {
        let mut settings: Settings =
            crate::text::parse(include_str!("../../../tests/frozen/v1/settings-full.ron")).unwrap();
        let mut bindings = Bindings::default();
        assert_eq!(bindings.read(&settings), [""; 0]);
        assert_eq!([Cue::Walk, Action::Use.into()].map(|cue| bindings.name(cue)), ["Up A S D", "Back click"]);

        settings.bindings.extend([("fly".into(), vec!["Kay".into()]), ("swim".into(), vec![])]);
        assert_eq!(
            bindings.read(&settings),
            ["there is no key or button called \"Kay\"", "there is no action called \"swim\""]
        );
        assert_eq!(bindings.name(Action::Fly), "F");
    }
}
