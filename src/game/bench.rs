//! The game's part of what `benches/` measures.

use std::path::Path;

use bevy::prelude::*;

use super::scene::Sections;
use super::session::CurrentBuild;
use super::townsfolk::Town;
use super::{Start, without_a_screen};
use crate::files::{FileError, Home};

/// The whole game on a file, with no window and no renderer.
pub fn game(home: &Path, file: &Path) -> Result<App, FileError> {
    Start::new(Home::at(home), Some(file)).map(without_a_screen)
}

/// How many blocks the game's build has, once it is all meshed.
pub fn blocks_drawn(app: &App) -> Option<u64> {
    let world = app.world();
    (world.resource::<Sections>().pending() == 0).then(|| world.resource::<CurrentBuild>().count())
}

/// How many of the townsfolk are out of doors, once their routes are planned.
pub fn townsfolk_about(app: &App) -> Option<usize> {
    let town = app.world().resource::<Town>();
    (!town.is_planning()).then(|| town.life.people().count())
}
