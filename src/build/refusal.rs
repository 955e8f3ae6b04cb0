//! Why a build did not change.

use super::{MAX_BLOCKS, MAX_PARCELS};
use crate::catalog::CatalogFull;

/// A reason that a player can read. Each text names a block, as in "the cube at (4, 0, 0)".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The first block would share a cell with the second.
    #[error("{0} would overlap {1}")]
    Overlap(String, String),
    /// The block would reach below the ground.
    #[error("{0} would be underground")]
    Underground(String),
    /// The block would reach outside the build's parcels.
    #[error("{0} would reach outside the build")]
    Outside(String),
    /// The block is tipped over, and its kind only turns.
    #[error("{0} can only stand upright")]
    NotUpright(String),
    /// The block to change is not in the build.
    #[error("that block is no longer there")]
    NoSuchBlock,
    /// The block's kind or state is not in the build's catalog, or a newer version has replaced it.
    #[error("this build has no such kind of block")]
    NoSuchKind,
    /// The block has no states to go through.
    #[error("{0} does nothing when used")]
    NotUsable(String),
    /// A kind cannot be added to a build that was opened without it and has placeholders for it.
    #[error("the placeholders for {0:?} are in the way; save this build and open it again")]
    Placeholders(String),
    /// Its surroundings leave the house no choice.
    #[error("{0} has no room for other details")]
    NoOtherDetails(String),
    /// The build would have too many blocks.
    #[error("that is more than the limit of {} million blocks", MAX_BLOCKS / 1_000_000)]
    TooManyBlocks,
    /// The catalog would have too many kinds.
    #[error("{}", CatalogFull)]
    TooManyKinds,
    /// The build would have no parcels, or too many.
    #[error("a build must have 1 to {MAX_PARCELS} parcels on each axis")]
    Size,
}

impl From<CatalogFull> for Refusal {
    fn from(_: CatalogFull) -> Self {
        Self::TooManyKinds
    }
}
