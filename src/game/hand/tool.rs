//! The tools that the hand can take up. `game::tools` makes them work.

use bevy::prelude::*;

use crate::edit::Shape;
use crate::game::input::Action;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::game) enum Tool {
    #[default]
    Hand,
    Lay(Shape),
    Brush,
    Select,
    Mirror,
    Weld,
    Hammer,
    /// Tells a knight where to go. It is taken up by using a knight, and is not on the wheel.
    Orders,
}

impl Tool {
    /// Clockwise from the top.
    pub(in crate::game) const WHEEL: [Self; 9] = [
        Self::Hand,
        Self::Lay(Shape::Line),
        Self::Lay(Shape::Wall),
        Self::Lay(Shape::Box),
        Self::Brush,
        Self::Select,
        Self::Mirror,
        Self::Weld,
        Self::Hammer,
    ];

    /// Its name, and what it is for.
    pub(in crate::game) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Hand => ("Hand", "Pick blocks up and put them down"),
            Self::Lay(Shape::Line) => ("Line", "Drag to lay a line of blocks"),
            Self::Lay(Shape::Wall) => ("Wall", "Drag to raise a wall"),
            Self::Lay(Shape::Box) => ("Box", "Drag to lay a floor or a solid box"),
            Self::Brush => ("Brush", "Paint blocks that are already there"),
            Self::Select => ("Select", "Move, copy, fill, paint or delete many blocks"),
            Self::Mirror => ("Mirror", "Build on both sides at once"),
            Self::Weld => ("Weld", "Join blocks that touch into one piece"),
            Self::Hammer => ("Hammer", "Crack and break wood and glass"),
            Self::Orders => ("Orders", "Send a knight somewhere"),
        }
    }

    /// Whether what is in the hand is shown, and finds a place.
    pub(in crate::game) fn carries(self) -> bool {
        matches!(self, Self::Hand | Self::Lay(_))
    }

    /// Whether it works with a kind of block, so that choosing one does not put it away.
    pub(in crate::game) fn needs_material(self) -> bool {
        matches!(self, Self::Lay(_) | Self::Select)
    }
}

/// An action that is meant for a tool.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::game) struct Wielded(pub Tool, pub Action);

/// Whether a line, a wall or a box is being dragged out, which is shown in place of the held block.
#[derive(Resource, Default, PartialEq)]
pub(in crate::game) struct Laying(pub bool);
