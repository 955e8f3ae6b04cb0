//! Why a build did not change.

use std::fmt;

use super::{Block, MAX_AT_ONCE, MAX_BLOCKS, MAX_FILE_BYTES, MAX_PARCELS, MAX_PARCELS_IN_USE, MAX_PIECE, MAX_POND};
use crate::catalog::{Catalog, CatalogFull};
use crate::script::ScriptError;
use crate::space::Cell;

/// Why a request changed nothing. It prints as a reason that a player can read.
///
/// A [session](crate::session) answers with [`Block`](Self::Block), [`Hook`](Self::Hook) and
/// [`TooManyHooks`](Self::TooManyHooks), which hold values that a program can act on.
/// [`Editor::apply`](crate::edit::Editor::apply) gives the same refusals [in words](Self::into_words), as the
/// variants whose texts name a block, such as "the cube at (4, 0, 0)".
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
    /// The block is tipped over, and its kind can only be turned.
    #[error("{0} can only stand upright")]
    NotUpright(String),
    /// The block to change is not in the build.
    #[error("that block is no longer there")]
    NoSuchBlock,
    /// The build's catalog lacks the block's kind, state or details, or has a newer version of the kind.
    #[error("this build has no such kind of block")]
    NoSuchKind,
    /// The block has no states to go through.
    #[error("{0} does nothing when used")]
    NotUsable(String),
    /// A kind cannot be added to a build that was opened without it and has placeholders for it.
    #[error("the placeholders for {0:?} are in the way; save this build and open it again")]
    Placeholders(String),
    /// The house's surroundings allow no details but those that it has.
    #[error("{0} has no room for other details")]
    NoOtherDetails(String),
    /// A flat thing would fall onto another, and there is no bare surface near for it to slide to.
    #[error("{0} would have nowhere to fall")]
    NowhereToFall(String),
    /// Flat things, cushions, land and placeholders cannot be welded.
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
    /// None of the blocks to be laid has a free place.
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
    #[error("a build must have 1 to {} parcels along X and Z, and 1 to {} parcels along Y", MAX_PARCELS.x, MAX_PARCELS.y)]
    Size,
    /// A rule objects to one block.
    #[error("{}", .0.in_words())]
    Block(Box<BlockRefusal>),
    /// A hook failed or broke a limit.
    #[error("{0}")]
    Hook(Box<ScriptError>),
    /// One edit would call more hooks than this limit.
    #[error("that would run more than the limit of {0} hooks at once")]
    TooManyHooks(usize),
    /// The request was [cancelled](crate::session::Progress::cancel) before it finished.
    #[error("it was cancelled")]
    Cancelled,
    /// The author's history has no step to take back.
    #[error("nothing to undo")]
    NothingToUndo,
    /// The author has undone nothing since their last edit.
    #[error("nothing to redo")]
    NothingToRedo,
    /// The request's author has not joined the session, or has left it.
    #[error("that author is not in this session")]
    NoSuchAuthor,
    /// The request's id is not greater than that of the author's previous request.
    #[error("that request has already been answered")]
    AlreadyAnswered,
    /// The request names cells as they were before the build grew or shrank in the west or the north.
    #[error("the yard has changed its size since, so try that again")]
    Shifted,
    /// With the pictures of the kind that has this name, the build would have more pixels than its file can hold.
    #[error("with {0:?}, this build's pictures would have more pixels than the limit of four at 4096 × 4096")]
    TooManyPixels(String),
    /// The build's file could become too large to open.
    #[error("the build's file could become larger than the limit of {} GiB", MAX_FILE_BYTES >> 30)]
    FileTooLarge,
    /// The sea would be above the build, which is this many cells high.
    #[error("the sea cannot be higher than the build, which is {0} cells high")]
    SeaTooHigh(i32),
    /// The cell that a pond was to be filled from is taken, is in the sea, or is outside the build.
    #[error("a pond cannot be at {0}, which is taken, in the sea or outside the build")]
    NoHollow(Cell),
    /// A pond would run out through this cell.
    #[error("the water would spill at {0}")]
    Spills(Cell),
    /// A pond would have too many cells.
    #[error("that is more than the limit of {} thousand cells in one pond", MAX_POND / 1000)]
    PondTooLarge,
    /// The cell that a pond was to be drained from is in none.
    #[error("there is no pond at {0}")]
    NoPond(Cell),
    /// A fire that is under water was to be lit.
    #[error("nothing burns under water")]
    UnderWater,
    /// Earthworks were to add blocks of the kind with this name.
    #[error("a {0} is not land")]
    NotLand(String),
    /// Only the outside walls of a house can be pinned.
    #[error("that is not an outside wall of a house")]
    NotAWall,
    /// No door of the house's style suits the wall.
    #[error("a door needs level ground or a terrace in front of it, or open air for a balcony")]
    NoPlaceForADoor,
    /// No window of the house's style suits the wall.
    #[error("something is in the way of a window there")]
    NoPlaceForAWindow,
    /// A partition goes only between two houses that are side by side.
    #[error("a partition goes between two houses that are side by side")]
    NoRoomBeyond,
    /// The build's blocks would be in too many different parcels.
    #[error("that would put blocks in more than the limit of {MAX_PARCELS_IN_USE} parcels")]
    TooSpreadOut,
    /// Land was asked for on a build that is wider than this many parcels.
    #[error("land is made only for a build of up to {0} parcels each way")]
    LandTooWide(i32),
    /// The edit would move, change or remove a block that another author has lifted.
    #[error("somebody else is carrying that")]
    Lifted,
    /// The guest's role does not allow edits.
    #[error("you are here only to look, unless the host lets you build")]
    OnlyLooking,
    /// A guest asked to install or update kinds, or sent a script.
    #[error("only the host can install scripts and new versions of kinds")]
    OnlyTheHost,
    /// A guest's edit is too large, takes too long or brings too many kinds.
    #[error("that is more than a guest may do at once, so do it in parts")]
    TooMuchForAGuest,
    /// The guest has said too much, or kept the host busy for too long, in the last few seconds.
    #[error("that is too much in a short time, so wait a moment")]
    TooFast,
    /// The guest has no connection to the host, or the build has not all arrived. Nothing was sent.
    #[error("you are not connected to the host at the moment")]
    NotConnected,
    /// No answer came, and none will. The request was carried out once or not at all, and the build shows which.
    #[error("the host did not answer that, so it may not have been done")]
    Unanswered,
    /// A host gave this reason, for which there is no variant that can be sent.
    #[error("{0}")]
    ByTheHost(String),
}

/// A block, and the rule that objects to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockRefusal {
    /// The block that the edit was about, where the edit would have put it.
    pub subject: NamedBlock,
    /// What is wrong.
    pub objection: Objection,
}

/// What a rule has against a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objection {
    /// It would share a cell with this other block.
    Overlaps(NamedBlock),
    /// It would reach below the ground.
    Underground,
    /// It would reach outside the build's parcels.
    Outside,
    /// It is tipped over, and its kind can only be turned.
    NotUpright,
    /// It has no states to go through.
    NotUsable,
    /// It is a house whose surroundings allow no details but those that it has.
    NoOtherDetails,
    /// It is a flat thing that would fall onto another, with no bare surface near to slide to.
    NowhereToFall,
    /// It is a flat thing, a cushion, land or a placeholder, and those cannot be welded.
    NotWeldable,
    /// Its piece shares no face with the piece of this other block.
    DoesNotTouch(NamedBlock),
    /// It is not part of a welded piece.
    NotWelded,
    /// The hammer cannot harm it.
    TooTough,
    /// It has no legs, or the step is too far, too steep or too cramped.
    CannotStep,
}

/// A block together with its kind's name, so that it can be printed without a catalog.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedBlock {
    /// The block.
    pub block: Block,
    /// The name of its kind.
    pub kind_name: String,
}

impl NamedBlock {
    pub(crate) fn new(block: Block, catalog: &Catalog) -> Self {
        Self { block, kind_name: catalog[block.kind].name().to_owned() }
    }
}

impl fmt::Display for NamedBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} at {}", self.kind_name, self.block.at)
    }
}

impl Objection {
    /// The refusal that this objection to a block makes.
    pub(crate) fn to(self, block: Block, catalog: &Catalog) -> Refusal {
        Refusal::Block(Box::new(BlockRefusal { subject: NamedBlock::new(block, catalog), objection: self }))
    }
}

impl BlockRefusal {
    fn in_words(&self) -> Refusal {
        let subject = self.subject.to_string();
        match &self.objection {
            Objection::Overlaps(other) => Refusal::Overlap(subject, other.to_string()),
            Objection::Underground => Refusal::Underground(subject),
            Objection::Outside => Refusal::Outside(subject),
            Objection::NotUpright => Refusal::NotUpright(subject),
            Objection::NotUsable => Refusal::NotUsable(subject),
            Objection::NoOtherDetails => Refusal::NoOtherDetails(subject),
            Objection::NowhereToFall => Refusal::NowhereToFall(subject),
            Objection::NotWeldable => Refusal::NotWeldable(subject),
            Objection::DoesNotTouch(other) => Refusal::NotTouching(subject, other.to_string()),
            Objection::NotWelded => Refusal::NotWelded(subject),
            Objection::TooTough => Refusal::TooTough(subject),
            Objection::CannotStep => Refusal::NoStep(subject),
        }
    }
}

impl Refusal {
    /// The same refusal as a variant that holds text in place of blocks and script errors. It prints the same.
    pub fn into_words(self) -> Self {
        match self {
            Self::Block(refusal) => refusal.in_words(),
            Self::Hook(_) | Self::TooManyHooks(_) => Self::Script(self.to_string()),
            other => other,
        }
    }
}

impl From<CatalogFull> for Refusal {
    fn from(_: CatalogFull) -> Self {
        Self::TooManyKinds
    }
}

impl From<ScriptError> for Refusal {
    fn from(error: ScriptError) -> Self {
        Self::Hook(Box::new(error))
    }
}
