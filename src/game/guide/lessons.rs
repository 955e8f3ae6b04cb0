//! What the guide teaches, in the order in which it does unless something is needed sooner.

use crate::game::input::{Action, Cue, Device};

/// The settings hold the names of those that have been done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::EnumCount, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Lesson {
    Walk,
    Take,
    Place,
    Enter,
    Furnish,
    Turn,
    Move,
    Remove,
    Undo,
    Orbit,
    Grow,
    Colour,
    Tool,
    Fly,
    Carry,
    Photo,
}

/// A card's heading, and its lines as pairs of a cue and a meaning.
pub(super) type Words = (&'static str, Vec<(Cue, &'static str)>);

/// The words of the card that follows the last lesson.
pub(super) fn farewell() -> Words {
    let lines = [(Action::Help, "all the controls"), (Action::Escape, "samples, saving, and inviting a friend")];
    ("The island is yours", lines.map(|(action, meaning)| (action.into(), meaning)).into())
}

impl Lesson {
    pub(super) fn words(self, device: Device) -> Words {
        use Action::*;
        let press = |action: Action, meaning: &'static str| (Cue::Press(action), meaning);
        match self {
            Self::Walk => ("Welcome to Blockyard", vec![(Cue::Walk, "walk"), (Cue::Look, "look around")]),
            Self::Take if device == Device::Gamepad => {
                ("Take a house", vec![(Cue::Slots, "go along the bar to the house")])
            }
            Self::Take => ("Take a house", vec![press(Slot(4), "takes one from the bar")]),
            Self::Place => ("Put the house down", vec![press(Click, "on the grass ahead")]),
            Self::Enter => {
                ("Go inside", vec![press(EmptyHand, "puts the next house away"), (Cue::Walk, "walk in at the door")])
            }
            Self::Furnish => (
                "Furnish it",
                vec![press(Browser, "has every block. Take a chair or a bed"), press(Click, "on the floor")],
            ),
            Self::Turn => ("Turn it", vec![press(Turn, "turns what you hold. The arrow shows its front")]),
            Self::Move => (
                "Move something",
                vec![press(EmptyHand, "empties your hand"), press(Click, "picks a block up, and puts it down again")],
            ),
            Self::Remove => ("Remove something", vec![press(Remove, "removes what you aim at")]),
            Self::Undo => ("Change your mind", vec![press(Undo, "undoes anything"), press(Redo, "does it again")]),
            Self::Orbit => ("See it from above", vec![press(Orbit, "switches between this view and one from above")]),
            Self::Grow => (
                "Make it bigger",
                vec![
                    press(Browser, "has houses in five styles. Take one"),
                    press(Click, "on its side or its roof. Houses that touch grow together"),
                ],
            ),
            Self::Colour => ("Choose a colour", vec![press(Palette, "for what you build next")]),
            Self::Tool => {
                ("Use a tool", vec![press(Tools, "has rooms, roofs, towers, land, woods and paths. Try one")])
            }
            Self::Fly => (
                "Fly",
                vec![press(Fly, "flies, or walks again. It works on foot"), press(Jump, "rises"), press(Sink, "sinks")],
            ),
            Self::Carry => (
                "Build in the air",
                vec![
                    press(SwitchMode, "is Carry Mode, on foot: a block floats in front of you"),
                    (Cue::Wheel, "sets how far"),
                ],
            ),
            Self::Photo => ("Show it off", vec![press(Photo, "photo mode, from dawn to night")]),
        }
    }
}
