//! A copy of a session's build that is kept equal by being fed the session's changes.

use super::wire;
use crate::build::{Build, Refusal};
use crate::edit::Change;

/// A build that follows a session, in this process or another. It runs no rules and no scripts.
///
/// It must be given every change since its snapshot, in order. Everything in the bytes is checked, so bytes that
/// are damaged or do not fit give an error and change nothing.
#[derive(Clone, Debug)]
pub struct Replica {
    build: Build,
}

/// Why a snapshot or a change could not be taken in.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplicaError {
    /// The bytes are in a version of the format that this release does not know.
    #[error("this is version {0} of the format, and this Blockyard reads up to version {known}", known = wire::VERSION)]
    Version(u8),
    /// The bytes are cut short, or are not a snapshot or a change.
    #[error("the data is damaged: {0}")]
    Damaged(String),
    /// The bytes mention a kind that neither they nor the replica define.
    #[error("it mentions a kind that this build does not have")]
    UnknownKind,
    /// The replica is not as the change expects to find it. It has missed a change, or been given one twice.
    #[error("it does not fit this build: {0}")]
    DoesNotFit(#[from] Refusal),
}

impl Replica {
    /// Makes the build from what [`Session::snapshot`](super::Session::snapshot) gave.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self, ReplicaError> {
        wire::decode_snapshot(bytes).map(Self::new)
    }

    /// Follows a session from a build that has the same blocks, such as one that was read from the same file.
    /// Its catalog may have more kinds than the session's, or have them in another order.
    pub fn new(build: Build) -> Self {
        Self { build }
    }

    /// The build as it is now.
    pub fn build(&self) -> &Build {
        &self.build
    }

    /// Stops following, and gives the build back.
    pub fn into_build(self) -> Build {
        self.build
    }

    /// Applies what [`Change::to_bytes`] gave, and gives the change in terms of this replica's own kinds.
    pub fn apply(&mut self, bytes: &[u8]) -> Result<Change, ReplicaError> {
        wire::apply_change(&mut self.build, bytes)
    }
}

impl Change {
    /// The change as bytes for a [`Replica`], given the build that it was made to.
    ///
    /// A built-in kind goes by its name and any other by a hash of its definition, never by its [`KindId`]. A kind
    /// that the change added is included whole.
    ///
    /// [`KindId`]: crate::catalog::KindId
    pub fn to_bytes(&self, build: &Build) -> Vec<u8> {
        wire::encode_change(self, self.effects(), build)
    }
}
