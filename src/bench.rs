//! What `benches/` measures beyond the library. None of it is promised to stay.

use crate::build::Build;
#[cfg(feature = "game")]
use crate::edit::Change;
use crate::space::ParcelPos;

pub fn count_quads(build: &Build, parcel: ParcelPos) -> usize {
    crate::mesh::count_quads(build, parcel)
}

/// The whole game on a file, with no window and no renderer.
#[cfg(feature = "game")]
pub fn game(home: &std::path::Path, file: &std::path::Path) -> Result<bevy::app::App, crate::files::FileError> {
    crate::game::Start::new(crate::files::Home::at(home), Some(file)).map(crate::game::without_a_screen)
}

/// How many blocks the game's build has, once it is all meshed.
#[cfg(feature = "game")]
pub fn blocks_drawn(app: &bevy::app::App) -> Option<u64> {
    crate::game::blocks_drawn(app.world())
}

/// Makes the colliders that a change outdates, as the game does, and counts them.
#[cfg(feature = "game")]
pub fn colliders(build: &Build, change: &Change) -> usize {
    crate::game::colliders_after(build, change)
}
