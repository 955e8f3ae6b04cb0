//! What authors send to a session, and what comes back.

use glam::IVec3;

use super::Order;
use crate::build::{Block, Group, Refusal};
use crate::edit::{Change, Edit, HistoryId};

/// Names an author within one session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AuthorId(pub(super) HistoryId);

impl AuthorId {
    /// The id of any session's first author.
    pub(super) const FIRST: Self = Self(HistoryId::FIRST);
}

/// Names a request among those of its author. Each must be greater than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u64);

impl RequestId {
    /// The id that comes after this one.
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// Something that an author wants done.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Changes the build, as one undo step.
    Edit(Edit),
    /// Takes back the parts of the author's latest step that are still as they left them, and halts their knights.
    /// The change lists any [leftovers](Change::leftovers). A step of which nothing can be taken back is dropped.
    Undo,
    /// Takes back the author's latest undo, in the same way.
    Redo,
    /// Gives the knight with these legs an order, in place of any that it had. The change is empty.
    Order(Block, Order),
    /// Says which blocks the author is carrying, in place of any before. Other authors' edits that would disturb them
    /// are refused until they have been moved, or the author lifts `None`. The change is empty.
    Lift(Option<Group>),
}

impl Command {
    /// Whether the command's meaning depends on where the blocks are.
    pub(crate) fn names_cells(&self) -> bool {
        let mut edit = match self {
            Self::Undo | Self::Redo | Self::Lift(None) => return false,
            Self::Order(..) | Self::Lift(Some(_)) => return true,
            Self::Edit(edit) => edit,
        };
        while let Edit::Mirrored(_, inner) | Edit::Continued(inner) = edit {
            edit = inner;
        }
        !matches!(
            edit,
            Edit::Grow(_) | Edit::Gravity(_) | Edit::Hour(_) | Edit::Sea(_) | Edit::UpdateKinds(_) | Edit::AddKinds(_)
        )
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

/// A command, with who sent it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Who sent it.
    pub author: AuthorId,
    /// What its answer will be known by.
    pub id: RequestId,
    /// What is to be done.
    pub command: Command,
    pub(crate) origin: Option<IVec3>,
}

impl Request {
    /// A request from its parts.
    pub fn new(author: AuthorId, id: RequestId, command: Command) -> Self {
        Self { author, id, command, origin: None }
    }

    /// Says how far the blocks had shifted when the request was made: the sum of the [shifts](Change::shift) that
    /// its author had seen. If they have shifted again, the request is refused rather than done in the wrong place.
    pub fn measured_from(self, origin: IVec3) -> Self {
        Self { origin: Some(origin), ..self }
    }
}

/// The one reply to a request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The request's author.
    pub author: AuthorId,
    /// The request's id.
    pub id: RequestId,
    /// What the request changed, or why it changed nothing.
    pub outcome: Result<Change, Refusal>,
}

/// Something that happened as time passed, without a request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A knight took a step.
    KnightStepped {
        /// Who gave the knight its orders.
        author: AuthorId,
        /// What the step changed.
        change: Change,
    },
    /// A knight found no way to its goal, and has stopped.
    KnightGaveUp {
        /// Who gave the knight its orders.
        author: AuthorId,
        /// The knight's legs.
        legs: Block,
    },
}
