//! What is in front of the scene. Only one thing can be, so no two can undo each other.

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>().init_resource::<Vantage>();
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Screen {
    /// Nothing: the keys and the mouse belong to the player.
    #[default]
    Scene,
    /// Nothing, not even the HUD: they belong to a free camera.
    Photo,
    Menu,
    New,
    Builds,
    /// Renames, copies, restores or deletes one of those.
    Manage,
    /// Looks through folders.
    Open,
    SaveAs,
    /// Asks what to do with unsaved work.
    Unsaved,
    /// Another build is on its way, and this one must not change any more.
    Loading,
    Settings,
    Help,
    Bindings,
    Browser,
    Palette,
    Tools,
    /// What to do with the selection.
    Selection,
    NameStamp,
    Stamps,
    Export,
    Grow,
}

/// Where the player builds from.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Vantage {
    #[default]
    OnFoot,
    Orbit,
}

impl Screen {
    pub(super) fn has_hotbar(self) -> bool {
        matches!(self, Self::Scene | Self::Browser | Self::Palette | Self::Selection)
    }
}
