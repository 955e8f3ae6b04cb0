//! What the hand needs to know of a tool. The tools themselves are in `game::tools`.

use bevy::prelude::*;

use crate::catalog::Kind;
use crate::edit::plan::shapes::is_a_material;
use crate::game::input::Action;

/// Describes a tool. Each tool's folder has one of these as a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tool {
    /// No two tools may have the same name.
    pub name: &'static str,
    /// What the tool wheel says that it is for.
    pub purpose: &'static str,
    /// The model that its picture is drawn from, written as a kind in a pack is. A tool without one is not on
    /// the wheel.
    pub icon: Option<&'static str>,
    pub group: ToolGroup,
    pub held_block: HeldBlockUse,
    /// The actions that go to the tool as a [`ToolAction`], and not to the hand.
    pub actions: &'static [Action],
}

/// A part of the tool wheel. They are in its order, clockwise from the top, and none has more than four tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::Display)]
pub(crate) enum ToolGroup {
    Lay,
    Houses,
    Round,
    Ground,
    Finish,
    Arrange,
}

/// What a tool does with the block in the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeldBlockUse {
    /// The block is shown where it would land, if there is one.
    Carried,
    /// The tool needs a block, and starts its work where that would land.
    CarriedMaterial,
    /// The tool needs a block to work with, but does not show it.
    HiddenMaterial,
    /// The block is hidden, and choosing another puts the tool away.
    Unused,
}

/// What a player has when they have taken up no other tool.
pub(crate) const BARE_HAND: Tool = Tool {
    name: "Hand",
    purpose: "Pick blocks up and put them down",
    icon: Some(include_str!("icon.ron")),
    group: ToolGroup::Arrange,
    held_block: HeldBlockUse::Carried,
    actions: &[],
};

impl PartialEq for Tool {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Tool {
    /// Whether what is in the hand is shown, and has a landing.
    pub(crate) fn carries(self) -> bool {
        matches!(self.held_block, HeldBlockUse::Carried | HeldBlockUse::CarriedMaterial)
    }

    /// Whether it can work with a kind. Nobody wants a room or a tower that is made of doors, so taking one of those
    /// means that they are done with the tool.
    pub(crate) fn suits(self, kind: &Kind) -> bool {
        let is_a_fitting = kind.is_upright() && kind.has_a_front();
        !matches!(self.group, ToolGroup::Houses | ToolGroup::Round) || (is_a_material(kind) && !is_a_fitting)
    }

    pub(crate) fn needs_material(self) -> bool {
        matches!(self.held_block, HeldBlockUse::CarriedMaterial | HeldBlockUse::HiddenMaterial)
    }
}

/// The tool that a player has taken up. Change it through [`PlayerHand`](super::PlayerHand).
#[derive(Component, Clone, Copy, Deref)]
pub(crate) struct ActiveTool(pub Tool);

impl Default for ActiveTool {
    fn default() -> Self {
        Self(BARE_HAND)
    }
}

/// The local player has done one of a tool's [actions](Tool::actions) with it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(crate) struct ToolAction {
    pub tool: Tool,
    pub action: Action,
}
