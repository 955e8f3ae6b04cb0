//! Reads and writes MagicaVoxel's files. Their world is right-handed with Z up, so a file's (x, y, z) is the game's (x,
//! z, −y).
//!
//! The `dot_vox` crate writes the files. It is not used to read them, because it silently skips a damaged chunk, and it
//! identifies a node by its position in the file rather than by its number.

mod chunks;
mod palette;
mod placement;
mod read;
mod scene;
#[cfg(test)]
mod tests;
mod write;

pub(super) use read::read;
pub(super) use write::write;

use crate::build::{MAX_BLOCKS, Refusal};

/// The most voxels in all the instances of a scene. Instances may overlap, so this is more than a build can hold.
const MAX_VOXELS: u64 = 2 * MAX_BLOCKS;
/// The most nodes that a walk of the scene graph may visit. It also limits the number of models and nodes in a file,
/// and the length of any list in a chunk.
const MAX_VISITS: usize = 1_000_000;
/// How deeply the scene graph may nest.
const MAX_DEPTH: usize = 512;
/// The size limit of a file that is read.
pub(super) const MAX_BYTES: u64 = 256 << 20;

/// What the voxels of one palette index are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Material {
    #[default]
    Plain,
    Glass,
    Lamp,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum VoxError {
    #[error("this is not a MagicaVoxel file")]
    NotVox,
    #[error("this is a Slab6 file, which shares its extension with MagicaVoxel's; convert it in a voxel editor first")]
    Slab6,
    #[error("its models are compressed for Teardown; save them again from MagicaVoxel")]
    Teardown,
    #[error("the file is cut short")]
    Truncated,
    #[error("a {0} chunk is damaged")]
    Damaged(String),
    #[error("its scene names {0} {1}, which is not in the file")]
    Missing(&'static str, u32),
    #[error("its scene is a cycle: node {0} contains itself")]
    Cycle(u32),
    #[error("its scene is too intricate: the limits are {} instances, nested {} deep", MAX_VISITS, MAX_DEPTH)]
    TooIntricate,
    #[error("it has more than the limit of {} million voxels", MAX_BLOCKS / 1_000_000)]
    TooMany,
    #[error("it is {length} cells {measure}, and the limit is {limit}")]
    TooLarge { length: i64, measure: &'static str, limit: i32 },
    #[error("{}", Refusal::TooSpreadOut)]
    TooSpreadOut,
}
