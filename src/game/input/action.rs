//! Every action that the player can ask for, and the default inputs for each.

use bevy::prelude::*;

/// One thing that the player asked for.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    Forward,
    Back,
    Left,
    Right,
    Sink,
    Run,
    Jump,
    Fly,
    /// Pick up, put down, or press.
    Click,
    /// Remove, or put back.
    Remove,
    /// Holds a copy of the block that is aimed at. In the orbit view, the same input also drags the camera.
    Sample,
    Use,
    /// A hotbar slot, from 0.
    Slot(usize),
    /// Moves to the hotbar's previous slot (−1) or next slot (1).
    Cycle(i8),
    /// A notch of the wheel, for players who have no wheel.
    Notch(i8),
    EmptyHand,
    Turn,
    Tip,
    Mirror,
    Copy,
    Cut,
    Paste,
    Delete,
    SwitchMode,
    Orbit,
    /// Moves to the orbit view's previous stop (−1) or next stop (1).
    Stop(i8),
    /// Cuts the houses open at the next storey, or after the highest closes them again.
    Cutaway,
    Undo,
    Redo,
    Save,
    SaveAs,
    Open,
    Browser,
    Palette,
    Tools,
    /// Takes up the tool that has this name.
    Tool(&'static str),
    Escape,
    Help,
    Guide,
    FullScreen,
    Screenshot,
    Statistics,
    Chat,
    /// Puts up the player's marker, for the others to see.
    Point,
    Players,
    Photo,
    Lens,
    Workshop,
    Quality,
    /// While this is held, a gamepad's other buttons have their second meanings.
    PadShift,
    /// Moves to another of a screen's buttons. `Navigate` and `Choose` keep their usual inputs beside any that are bound,
    /// so that no binding can lock the player out of the menus.
    Navigate(IVec2),
    /// Presses the button that `Navigate` has marked. If no button is marked, this action becomes `Confirm`.
    Choose,
    /// Submits the text that has been typed.
    Confirm,
    /// Cancels slow work. No input is bound to it: [`Escape`](Self::Escape) becomes this while there is such work.
    CancelWork,
}

impl Action {
    /// Whether the action applies for as long as its input is held, instead of being sent as a message.
    pub(super) fn is_continuous(self) -> bool {
        matches!(self, Self::Forward | Self::Back | Self::Left | Self::Right | Self::Sink | Self::Run | Self::PadShift)
    }

    /// Whether the action repeats while its input is held.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Notch(_) | Self::Navigate(_))
    }
}

bitflags::bitflags! {
    /// The context that receives input. A [`BindableAction`] has the set of all the contexts in which it applies.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct InputContext: u8 {
        const PLAYER = 1;
        const ORBIT = 2;
        const PHOTO = 4;
        const SCREEN = 8;
    }
}

/// An action that can be bound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BindableAction {
    pub action: Action,
    /// The action's name in the settings file, which must never change.
    pub id: &'static str,
    pub label: &'static str,
    pub(super) context: InputContext,
    /// The action's default inputs, separated by spaces and spelt as in the settings file.
    pub(super) usual: &'static str,
}

const fn command(
    action: Action,
    id: &'static str,
    label: &'static str,
    context: InputContext,
    usual: &'static str,
) -> BindableAction {
    BindableAction { action, id, label, context, usual }
}

/// The action that takes up a tool.
const fn tool(name: &'static str, id: &'static str, usual: &'static str) -> BindableAction {
    command(Action::Tool(name), id, name, BUILDING, usual)
}

const WALKING: InputContext = InputContext::PLAYER;
const MOVING: InputContext = InputContext::PLAYER.union(InputContext::PHOTO);
const BUILDING: InputContext = InputContext::PLAYER.union(InputContext::ORBIT);
const IN_SCENE: InputContext = BUILDING.union(InputContext::PHOTO);
const CHOOSING: InputContext = BUILDING.union(InputContext::SCREEN);
const ANYWHERE: InputContext = InputContext::all();

/// Every bindable action, grouped under the headings of the bindings screen.
#[rustfmt::skip]
pub(crate) const SECTIONS: [(&str, &[BindableAction]); 8] = [
    ("Move", &[
        command(Action::Forward, "forward", "Forward", MOVING, "KeyW"),
        command(Action::Back, "back", "Back", MOVING, "KeyS"),
        command(Action::Left, "left", "Left", MOVING, "KeyA"),
        command(Action::Right, "right", "Right", MOVING, "KeyD"),
        command(Action::Jump, "jump", "Jump, climb, rise", MOVING, "Space PadSouth"),
        command(Action::Sink, "sink", "Sink", MOVING, "KeyC PadRightThumb"),
        command(Action::Run, "run", "Run, pan", IN_SCENE, "ShiftLeft ShiftRight PadLeftThumb"),
        command(Action::Fly, "fly", "Fly or walk", WALKING, "KeyF PadLB+South"),
        command(Action::Orbit, "orbit", "Orbit view", BUILDING, "KeyV PadLB+West"),
        command(Action::Stop(-1), "previous_stop", "Orbit left", InputContext::ORBIT, "KeyA PadLB+RightThumb"),
        command(Action::Stop(1), "next_stop", "Orbit right", InputContext::ORBIT, "KeyD PadRightThumb"),
        command(Action::Cutaway, "cutaway", "Look inside houses", InputContext::ORBIT, "KeyC PadSouth"),
    ]),
    ("Build", &[
        command(Action::Click, "click", "Pick up, put down", IN_SCENE, "MouseLeft PadRightTrigger2"),
        command(Action::Remove, "remove", "Remove, put back", BUILDING, "MouseRight PadLeftTrigger2"),
        command(Action::Sample, "sample", "Copy a block", BUILDING, "MouseMiddle PadLB+RightTrigger2"),
        command(Action::Use, "use", "Use", BUILDING, "KeyE PadWest"),
        command(Action::EmptyHand, "empty_hand", "Put away", BUILDING, "KeyQ PadEast"),
        command(Action::Turn, "turn", "Turn", BUILDING, "KeyR PadDPadRight"),
        command(Action::Tip, "tip", "Tip over", BUILDING, "KeyT PadLB+DPadRight"),
        command(Action::Mirror, "mirror", "Mirror", BUILDING, "KeyM PadLB+DPadUp"),
        command(Action::SwitchMode, "mode", "Ray or Carry Mode", WALKING, "Tab PadLB+East"),
        command(Action::Notch(1), "wheel_up", "Wheel up", IN_SCENE, "Equal PadDPadUp"),
        command(Action::Notch(-1), "wheel_down", "Wheel down", IN_SCENE, "Minus PadDPadDown"),
        command(Action::Undo, "undo", "Undo", BUILDING, "Ctrl+Z PadDPadLeft"),
        command(Action::Redo, "redo", "Redo", BUILDING, "Ctrl+Y Ctrl+Shift+Z PadLB+DPadLeft"),
        command(Action::Copy, "copy", "Copy the selection", BUILDING, "Ctrl+C"),
        command(Action::Cut, "cut", "Cut the selection", BUILDING, "Ctrl+X"),
        command(Action::Paste, "paste", "Paste", BUILDING, "Ctrl+V PadLB+DPadDown"),
        command(Action::Delete, "delete", "Delete the selection", BUILDING, "Delete Backspace"),
    ]),
    ("Choose", &[
        command(Action::Browser, "browser", "All blocks", CHOOSING, "KeyB PadNorth"),
        command(Action::Palette, "palette", "Colours", CHOOSING, "KeyG PadLB+North"),
        command(Action::Tools, "tools", "Tools", CHOOSING, "KeyX PadSelect"),
        command(Action::Cycle(1), "next_slot", "Next slot", CHOOSING, "BracketRight PadRightTrigger"),
        command(Action::Cycle(-1), "previous_slot", "Previous slot", CHOOSING, "BracketLeft PadLB+RightTrigger"),
        command(Action::Slot(0), "slot_1", "Slot 1", CHOOSING, "Digit1"),
        command(Action::Slot(1), "slot_2", "Slot 2", CHOOSING, "Digit2"),
        command(Action::Slot(2), "slot_3", "Slot 3", CHOOSING, "Digit3"),
        command(Action::Slot(3), "slot_4", "Slot 4", CHOOSING, "Digit4"),
        command(Action::Slot(4), "slot_5", "Slot 5", CHOOSING, "Digit5"),
        command(Action::Slot(5), "slot_6", "Slot 6", CHOOSING, "Digit6"),
        command(Action::Slot(6), "slot_7", "Slot 7", CHOOSING, "Digit7"),
        command(Action::Slot(7), "slot_8", "Slot 8", CHOOSING, "Digit8"),
        command(Action::Slot(8), "slot_9", "Slot 9", CHOOSING, "Digit9"),
    ]),
    ("Tools", &[
        tool("Line", "line_tool", "Ctrl+L"),
        tool("Wall", "wall_tool", "Ctrl+W"),
        tool("Box", "box_tool", "Ctrl+B"),
        tool("Curve", "curve_tool", "Ctrl+U"),
        tool("Room", "room_tool", "Ctrl+R"),
        tool("Roof", "roof_tool", "Ctrl+F"),
        tool("Doors", "doors_tool", "Ctrl+Shift+D"),
        tool("Tower", "tower_tool", "Ctrl+T"),
        tool("Dome", "dome_tool", "Ctrl+D"),
        tool("Arch", "arch_tool", "Ctrl+Shift+A"),
        tool("Land", "land_tool", "Ctrl+G"),
        tool("Plants", "plants_tool", "Ctrl+N"),
        tool("Path", "path_tool", "Ctrl+P"),
        tool("Bucket", "bucket_tool", "Ctrl+K"),
        tool("Select", "select_tool", "Ctrl+A"),
        tool("Pull", "pull_tool", "Ctrl+E"),
        tool("Mirror", "mirror_tool", "Ctrl+Shift+M"),
        tool("Brush", "brush_tool", "Ctrl+I"),
        tool("Mix", "mix_tool", "Ctrl+J"),
        tool("Weld", "weld_tool", "Ctrl+Shift+W"),
        tool("Hammer", "hammer_tool", "Ctrl+Shift+K"),
    ]),
    ("Photo", &[
        command(Action::Photo, "photo", "Photo mode", IN_SCENE, "KeyP PadLB+Select"),
        command(Action::Screenshot, "picture", "Take a picture", ANYWHERE, "F2"),
        command(Action::Lens, "lens", "Change the lens", InputContext::PHOTO, "KeyR PadWest"),
        command(Action::Workshop, "workshop", "Show the workshop", InputContext::PHOTO, "KeyT PadNorth"),
        command(Action::Quality, "quality", "Best quality", InputContext::PHOTO, "Tab PadRightTrigger"),
    ]),
    ("Together", &[
        command(Action::Chat, "chat", "Chat", BUILDING, "Enter"),
        command(Action::Point, "point", "Point", BUILDING, "KeyN PadLB+LeftTrigger2"),
        command(Action::Players, "players", "Who is here", BUILDING, "KeyL"),
    ]),
    ("Game", &[
        command(Action::Escape, "menu", "Menu", ANYWHERE, "Escape PadStart"),
        command(Action::Save, "save", "Save", ANYWHERE, "Ctrl+S PadLB+Start"),
        command(Action::SaveAs, "save_as", "Save as", ANYWHERE, "Ctrl+Shift+S"),
        command(Action::Open, "open", "Builds", ANYWHERE, "Ctrl+O"),
        command(Action::Help, "help", "Controls", ANYWHERE, "F1"),
        command(Action::Guide, "guide", "Show the guide", BUILDING, "KeyH PadLB+LeftThumb"),
        command(Action::Statistics, "statistics", "Statistics", ANYWHERE, "F3"),
        command(Action::FullScreen, "full_screen", "Full screen", ANYWHERE, "F11"),
        command(Action::PadShift, "pad_shift", "Hold for a second use", ANYWHERE, "PadLeftTrigger"),
    ]),
    ("In menus, besides the arrows, Enter, the D-pad and A", &[
        command(Action::Navigate(IVec2::NEG_Y), "menu_up", "Go up", InputContext::SCREEN, ""),
        command(Action::Navigate(IVec2::Y), "menu_down", "Go down", InputContext::SCREEN, ""),
        command(Action::Navigate(IVec2::NEG_X), "menu_left", "Go left", InputContext::SCREEN, ""),
        command(Action::Navigate(IVec2::X), "menu_right", "Go right", InputContext::SCREEN, ""),
        command(Action::Choose, "menu_choose", "Press the marked button", InputContext::SCREEN, ""),
    ]),
];

pub(crate) fn commands() -> impl Iterator<Item = &'static BindableAction> + Clone {
    SECTIONS.into_iter().flat_map(|(_, commands)| commands)
}
