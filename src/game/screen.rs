//! What is in front of the scene. It is a state, so only one thing can be in front at a time.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>();
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Screen {
    /// Only the HUD is in front, and the keys and the mouse belong to the player.
    #[default]
    Scene,
    /// Not even the HUD is in front, and the keys and the mouse belong to a free camera.
    Photo,
    Menu,
    New,
    Builds,
    /// Renames, copies, restores or deletes one build from the list.
    Manage,
    /// Asks whether a deleted build is to be destroyed.
    Purge,
    /// Looks through folders for a file to open.
    Open,
    SaveAs,
    /// Asks what to do with unsaved work.
    Unsaved,
    /// Another build is being read, and this one must not change any more.
    Loading,
    Settings,
    Help,
    Bindings,
    Browser,
    Palette,
    Tools,
    Stamps,
    Export,
    Grow,
    TimeOfDay,
    SeaLevel,
    Invite,
    /// Asks for an invite to join with.
    Join,
    /// Waits for a host's build. The player's own stays open meanwhile.
    Joining,
    Players,
    PlayerName,
    Chat,
    /// A tool's own panel, by a name that the tool chooses. The hotbar and the palette work while it is open.
    ToolPanel(&'static str),
    /// A tool's own dialog, likewise, with no hotbar.
    ToolDialog(&'static str),
}

impl Screen {
    pub(crate) fn has_hotbar(self) -> bool {
        matches!(self, Self::Scene | Self::Browser | Self::Palette | Self::ToolPanel(_))
    }
}
