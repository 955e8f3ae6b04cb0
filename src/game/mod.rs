//! The game: one plugin for each feature, and the order in which they run in a frame.
//!
//! Data flows one way: input → [`input::Action`] → [`yard::Request`] → [`yard::Changed`] → meshes,
//! colliders, sprites and autosave.

#[cfg(feature = "bench")]
pub(crate) mod bench;
mod engine;
mod foresight;
mod guide;
mod hand;
mod input;
mod knights;
mod notice;
mod packs;
mod photo;
mod player;
mod preferences;
mod saving;
mod scene;
mod screen;
mod selection;
mod sound;
mod still;

#[cfg(test)]
mod tests;
mod tools;
mod ui;
mod viewpoint;
mod window;
mod workshop;
mod yard;

use std::path::Path;

use bevy::prelude::*;
pub(crate) use engine::EngineError;
use notice::Notice;

pub(crate) use still::{Shot, render};

use crate::files::{FileError, Home, Opened, Packs, Settings};

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// The window's events become at most one action.
    Listen,
    /// The player looks and walks.
    Move,
    /// What the crosshair is on, and where a carried block would land.
    Aim,
    /// The action becomes a change of hand or screen, or a request for an edit.
    Act,
    /// The build changes.
    Edit,
    /// The player, the hand and the aim catch up with the build.
    Settle,
    /// The scene and the UI catch up with everything.
    Show,
}

/// Within [`Step::Act`]: after this the hand has had the frame's action, or has passed it on to a tool.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Acting;

fn order_steps(app: &mut App) {
    use Step::*;
    app.configure_sets(Update, (Listen, Move, Aim, Act, Edit, Settle, Show).chain());
}

/// Where the player's files are.
#[derive(Resource, Deref)]
struct Folders(Home);

/// All that is read from disk before a window opens.
pub(crate) struct Start {
    home: Home,
    packs: Packs,
    settings: Settings,
    opened: Opened,
}

impl Start {
    /// Reads `file`, or with none the last build.
    pub(crate) fn new(home: Home, file: Option<&Path>) -> Result<Self, FileError> {
        let mut packs = Packs::default();
        let faults = packs.refresh(&home.packs());
        let mut opened = file.map_or_else(|| home.open_last(&packs), |file| home.open(file, &packs))?;
        opened.warnings.extend(faults.iter().map(ToString::to_string));
        let settings = Settings::load(&home)
            .map_err(|warning| opened.warnings.push(format!("Your settings are the usual ones again. {warning}")))
            .unwrap_or_default();
        Ok(Self { home, packs, settings, opened })
    }

    /// Adds the game to an app that has the engine's plugins.
    fn add_to(self, app: &mut App) {
        order_steps(app);
        app.add_plugins((
            screen::plugin,
            preferences::plugin,
            notice::plugin,
            input::plugin,
            yard::plugin,
            player::plugin,
            viewpoint::plugin,
            workshop::plugin,
        ));
        app.add_plugins((hand::plugin, tools::plugin, selection::plugin, foresight::plugin, knights::plugin));
        app.add_plugins((saving::plugin, packs::plugin, scene::plugin, photo::plugin, guide::plugin));
        app.add_plugins((ui::plugin, sound::plugin, window::plugin));
        app.insert_resource(Folders(self.home));
        app.insert_resource(packs::Installed(self.packs));
        app.insert_resource(preferences::Preferences(self.settings));
        yard::enter(app.world_mut(), self.opened);
        engine::run_systems_in_turn(app);
    }
}

/// Opens the window, and plays until it closes.
pub(crate) fn play(start: Start) -> Result<(), EngineError> {
    let mut app = engine::start(engine::plugins())?;
    app.add_plugins((saving::quit_on_signals, sound::speaker));
    start.add_to(&mut app);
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
