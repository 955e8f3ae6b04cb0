//! What a guest hears.

use glam::Vec3;

use super::{JoinError, PlayerId};
use crate::build::Refusal;
use crate::edit::Change;
use crate::session::RequestId;

/// Something that has happened in a hosted session.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// One of this guest's requests has its one answer.
    Answered {
        /// What [`Guest::send`](super::Guest::send) gave.
        id: RequestId,
        /// What it changed, or why it changed nothing. The change is empty if the build has
        /// [arrived](Self::Arrived) again with it already made.
        outcome: Result<Change, Refusal>,
    },
    /// Another player, or a knight, has changed the build.
    Changed {
        /// Who made the change, or gave the knight its orders.
        by: PlayerId,
        /// What changed.
        change: Change,
    },
    /// A player has said something. A guest hears its own words too.
    Said {
        /// Who said it.
        by: PlayerId,
        /// One line of plain text.
        text: String,
    },
    /// A player has put up their marker.
    Pointed {
        /// Whose marker it is.
        by: PlayerId,
        /// Where it is, in metres.
        at: Vec3,
    },
    /// Somebody has come, has gone, or has another name or role.
    PlayersChanged,
    /// A knight that this guest sent has found no way, and has stopped.
    KnightGaveUp,
    /// The host has taken back what this guest did. The change came just before this.
    TakenBack,
    /// The connection has ended. The build stays as it was last seen, and unless the cause
    /// [is final](JoinError::is_final) the guest keeps trying to come back.
    Disconnected(JoinError),
    /// The whole build has arrived again, in place of the one before: on coming back, or after a very large change.
    /// Look its kinds up again, because a host that has restarted may number them differently.
    Arrived,
}
