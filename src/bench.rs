//! What `benches/` measures beyond the library. None of it is promised to stay.

use crate::build::Build;
#[cfg(feature = "game")]
pub use crate::game::bench::{blocks_drawn, game};
use crate::space::ParcelPos;

pub fn count_quads(build: &Build, parcel: ParcelPos) -> usize {
    crate::mesh::count_quads(build, parcel)
}
