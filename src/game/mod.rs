//! The game: a folder or a file for each feature, each with its own plugin. [`step::Step`] is the order of a frame.
//!
//! The game never changes the build itself. It sends a request to the session and shows the answer:
//!
//! ```text
//! input → Action → request → session → journal → Answered, BuildChanged → meshes, colliders, sounds, notices
//! ```
//!
//! Each module below uses only those declared before it.

// What every feature shares.
mod step;

mod screen;

mod notice;

mod folders;

mod preferences;

mod session;

mod player;

mod input;

mod ui;

mod hints;

// The player in the scene.
mod movement;

mod camera;

mod scene;

mod hand;

mod packs;

mod hotbar;

mod colours;

mod workshop;

mod saving;

mod tools;

mod clock;

mod townsfolk;

// Everything around the building.
mod undo;

mod progress;

mod builds;

mod settings;

mod guide;

mod menu;

mod photo;

mod hud;

#[cfg(feature = "together")]
mod together;

mod sound;

mod window;

// Ways to start it.
mod engine;

mod still;

#[cfg(feature = "bench")]
pub(crate) mod bench;

#[cfg(test)]
mod tests;

use std::path::Path;

use bevy::prelude::*;
pub(crate) use engine::EngineError;
pub(crate) use still::{Shot, Standpoint, render};

use crate::autosave::recover_journals;
use crate::files::{FileError, Home, Opened, Packs, Settings};

/// All that is read from disk before a window opens.
pub(crate) struct Start {
    home: Home,
    packs: Packs,
    settings: Settings,
    opened: Opened,
    #[cfg(feature = "together")]
    together: together::Start,
}

impl Start {
    /// Reads `file`, or the last build if there is none.
    pub(crate) fn new(home: Home, file: Option<&Path>) -> Result<Self, FileError> {
        let mut packs = Packs::default();
        let faults = packs.refresh(&home.packs());
        let recovery_warnings = recover_journals(&home);
        let mut opened = file.map_or_else(|| home.open_last(&packs), |file| home.open(file, &packs))?;
        opened.warnings.extend(faults.iter().map(ToString::to_string).chain(recovery_warnings));
        let settings = Settings::load(&home)
            .map_err(|warning| opened.warnings.push(format!("Your settings are the usual ones again. {warning}")))
            .unwrap_or_default();
        Ok(Self {
            #[cfg(feature = "together")]
            together: together::Start::new(&home, &mut opened.warnings),
            home,
            packs,
            settings,
            opened,
        })
    }

    /// Offers a relay of the player's own on the screen for inviting.
    #[cfg(feature = "together")]
    pub(crate) fn offering(mut self, relay: Option<crate::net::Relay>) -> Self {
        self.together.relay = relay;
        self
    }

    /// Waits until a host has let the player in. The game then goes on to its build.
    #[cfg(feature = "together")]
    pub(crate) fn joining(
        mut self,
        invite: &crate::net::Invite,
        name: Option<&str>,
    ) -> Result<Self, crate::net::JoinError> {
        self.together.join(&self.home, invite, name).map(|()| self)
    }

    /// Adds the game to an app that has the engine's plugins.
    fn add_to(self, app: &mut App) {
        app.add_plugins((
            (step::plugin, screen::plugin, notice::plugin, preferences::plugin, session::plugin),
            (input::plugin, ui::plugin, hints::plugin),
            (movement::plugin, camera::plugin, scene::plugin, hand::plugin, packs::plugin, hotbar::plugin),
            (colours::plugin, workshop::plugin, saving::plugin, tools::plugin, clock::plugin, townsfolk::plugin),
            (progress::plugin, builds::plugin, settings::plugin, guide::plugin, menu::plugin, photo::plugin),
            (undo::plugin, hud::plugin, sound::plugin, window::plugin),
        ));
        #[cfg(feature = "together")]
        self.together.add_to(app);
        app.insert_resource(folders::Folders(self.home.clone()));
        app.insert_resource(packs::InstalledPacks(self.packs));
        app.insert_resource(preferences::Preferences(self.settings));
        app.world_mut().spawn(player::LocalPlayer);
        saving::start(app.world_mut(), self.home, self.opened);
        engine::run_systems_in_turn(app);
    }
}

/// Opens the window, and plays until it closes.
pub(crate) fn play(start: Start) -> Result<(), EngineError> {
    let mut app = engine::start(engine::plugins())?;
    app.add_plugins(sound::speaker);
    start.add_to(&mut app);
    #[cfg(unix)]
    app.add_plugins(saving::quit_on_signals);
    app.run().is_success().then_some(()).ok_or(EngineError::Stopped)
}

/// The game for tests and benchmarks, which send it events and run its frames themselves.
#[cfg(any(test, feature = "bench"))]
pub(crate) fn without_a_screen(start: Start) -> App {
    let mut app = App::new();
    app.add_plugins(engine::without_devices());
    start.add_to(&mut app);
    app.finish();
    app.cleanup();
    app
}
