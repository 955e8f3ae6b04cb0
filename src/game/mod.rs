//! The game: one plugin for each feature, and the order in which they run in a frame.
//!
//! Data flows one way: input → [`input::Action`] → [`yard::Request`] → [`yard::Changed`] → meshes,
//! colliders, sprites and autosave.

mod foresight;
mod hand;
mod input;
mod knights;
mod notice;
mod packs;
mod player;
mod saving;
mod scene;
mod screen;
mod selection;
mod still;
mod symmetry;
#[cfg(test)]
mod tests;
mod tools;
mod ui;
mod viewpoint;
mod workshop;
mod yard;

use std::path::Path;

use bevy::app::PluginGroupBuilder;
use bevy::audio::AudioPlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use notice::Notice;
pub(crate) use still::render;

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
        let settings = Settings::load(&home).map_err(|warning| opened.warnings.push(warning)).unwrap_or_default();
        Ok(Self { home, packs, settings, opened })
    }

    /// Adds the game to an app that has the engine's plugins.
    fn add_to(self, app: &mut App) {
        order_steps(app);
        app.add_plugins((
            screen::plugin,
            notice::plugin,
            input::plugin,
            yard::plugin,
            player::plugin,
            viewpoint::plugin,
            workshop::plugin,
        ));
        app.add_plugins((
            hand::plugin,
            tools::plugin,
            selection::plugin,
            symmetry::plugin,
            foresight::plugin,
            knights::plugin,
        ));
        app.add_plugins((saving::plugin, packs::plugin, scene::plugin, ui::plugin));
        app.insert_resource(Folders(self.home));
        app.insert_resource(packs::Installed(self.packs));
        app.insert_resource(scene::Preferences(self.settings));
        yard::enter(app.world_mut(), self.opened);
        run_systems_in_turn(app);
    }
}

/// The engine's plugins, without those for which the game has no use.
fn engine() -> PluginGroupBuilder {
    let window = Window { title: "Blockyard".to_owned(), name: Some("blockyard".to_owned()), ..default() };
    // Closing waits for the last autosave: see `saving::exit`.
    let windows = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    let log = LogPlugin { level: Level::WARN, ..default() };
    DefaultPlugins.set(windows).set(log).disable::<AudioPlugin>().disable::<GilrsPlugin>()
}

/// Opens the window, and plays until it closes.
pub(crate) fn play(start: Start) -> AppExit {
    let mut app = App::new();
    app.add_plugins(engine());
    app.add_plugins(saving::quit_on_signals);
    start.add_to(&mut app);
    app.run()
}

/// The systems here are so short that handing them between threads costs more than it saves, and
/// takes cores from meshing and from a software renderer.
fn run_systems_in_turn(app: &mut App) {
    for part in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in part.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}
