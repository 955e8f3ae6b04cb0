//! The people and programs in a hosted session, as they see each other.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::MAX_NAME;
use crate::build::Block;
use crate::space::CellBox;
use crate::text::printable;

/// Names a player for as long as the host keeps hosting. A guest who comes back has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

impl PlayerId {
    /// The host's own.
    pub const HOST: Self = Self(0);
}

/// What a player may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// Make any edit.
    Build,
    /// Walk about, talk and point.
    Look,
}

/// Somebody in a hosted session.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// What events know them by.
    pub id: PlayerId,
    /// One short line of plain text, which no other player here has.
    pub name: String,
    /// What they may do.
    pub role: Role,
    /// Where they are. A player who has never said, such as `blockyard serve`, has no figure.
    pub presence: Option<Presence>,
    /// Only a host knows of players who are not here.
    pub(crate) is_here: bool,
}

/// Where a player is, and what the others see them doing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Presence {
    /// Where they stand, in metres.
    pub feet: Vec3,
    /// Which way they face, in radians to the left of north.
    pub yaw: f32,
    /// Whether they are sitting, with `feet` on the seat.
    pub is_sitting: bool,
    /// What their cursor is on, while they look at the build from above.
    pub cursor: Option<Vec3>,
    /// The block in their hand, or the first of several.
    pub carried: Option<Block>,
    /// What their next click would add. The others see the first 128 of these blocks.
    pub preview: Vec<Block>,
    /// The box around what their next click would change.
    pub outline: Option<CellBox>,
    /// The box around the blocks that they have lifted.
    pub lifted: Option<CellBox>,
}

impl Presence {
    /// A player who stands somewhere, and does nothing.
    pub fn standing_at(feet: Vec3, yaw: f32) -> Self {
        Self { feet, yaw, ..Self::default() }
    }
}

/// A name as it is shown.
pub(super) fn clean_name(name: &str) -> String {
    let name = printable(name, MAX_NAME).split_whitespace().collect::<Vec<_>>().join(" ");
    if name.is_empty() { "Builder".to_owned() } else { name }
}
