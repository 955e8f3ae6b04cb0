//! Why a build did not change.

use super::{MAX_AT_ONCE, MAX_BLOCKS, MAX_PARCELS, MAX_PIECE};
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
    /// A flat thing would fall onto another, and there is no bare surface near for it to slide to.
    #[error("{0} would have nowhere to fall")]
    NowhereToFall(String),
    /// Flat things, cushions and placeholders cannot be welded.
    #[error("{0} cannot be welded")]
    NotWeldable(String),
    /// The two pieces share no face.
    #[error("{0} does not touch {1}")]
    NotTouching(String, String),
    /// The block is not part of a welded piece.
    #[error("{0} is not welded to anything")]
    NotWelded(String),
    /// A welded piece, or a knight's load, would have too many blocks.
    #[error("that is more than the limit of {MAX_PIECE} blocks in one piece")]
    PieceTooLarge,
    /// The hammer cannot harm the block.
    #[error("{0} is too tough for the hammer")]
    TooTough(String),
    /// The block has no legs, or the step is too far, too steep or too cramped.
    #[error("{0} cannot step there")]
    NoStep(String),
    /// Not one of the blocks to be laid has a free place.
    #[error("there is no room for a single block of that size")]
    NoRoom,
    /// Blocks from another build are of a kind that has another size in this one.
    #[error("this build's {0} has another size")]
    OtherSize(String),
    /// A hook failed or broke a limit. The text names the pack, the line and the cause.
    #[error("{0}")]
    Script(String),
    /// One edit would change too many blocks.
    #[error("that would change more than the limit of {} million blocks at once", MAX_AT_ONCE / 1_000_000)]
    TooManyAtOnce,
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
