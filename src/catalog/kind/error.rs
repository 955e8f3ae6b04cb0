//! What can be wrong with a kind as it was written.

use super::MAX_CELLS;
use crate::catalog::schema::Triple;

#[derive(Debug, thiserror::Error)]
pub(in crate::catalog) enum KindError {
    #[error("a name must have 1 to 64 characters")]
    Name,
    #[error("`size` must be 1 to {MAX_CELLS} cells on each axis, except that a flat thing's height is 0")]
    Size,
    #[error(
        "the box from {from:?} to {to:?} must have `from` below `to` on each axis, and lie within (0, 0, 0) to {limit:?}"
    )]
    Box { from: Triple, to: Triple, limit: Triple },
    #[error("it has more than the limit of {1} {0}")]
    TooMany(&'static str, usize),
    #[error("a kind with a `shape` cannot also have boxes or joins")]
    ShapeAndBoxes,
    #[error(
        "`arm` and `cases` are turned to every side, so the kind must be as wide as it is deep; use `sides` instead"
    )]
    NotSquare,
    #[error("`joins` needs an `arm` or `sides`")]
    NoArms,
    #[error("a case names a side that does not join")]
    CaseSide,
    #[error("with no joins it would be invisible; give it `boxes`")]
    Invisible,
    #[error("two states are both called {0:?}")]
    StateTwice(String),
    #[error("no sprite has a clip called {0:?}")]
    NoSuchClip(String),
    #[error("a house must be one opaque box of 4 × 4 × 4 cells, with no joins, states or sprites")]
    NotAHouse,
    #[error("`{0}` {1}")]
    Attribute(&'static str, &'static str),
    #[error("the part {0:?} must be an earlier kind in this pack, made of boxes alone and one cell wide and deep")]
    Part(String),
    #[error("detail {0:?}: {1}")]
    Detail(String, String),
    #[error("picture {0:?}: {1}")]
    Picture(String, String),
    #[error("sprite {0:?}: {1}")]
    Sprite(String, String),
}

impl KindError {
    /// A piece of text that should appear on the faulty line of the pack, and is used to find that line's number.
    pub(in crate::catalog) fn clue(&self) -> Option<String> {
        match self {
            Self::Size => Some("size:".to_owned()),
            Self::Box { to, .. } => Some(format!("to: {to:?}")),
            Self::StateTwice(name)
            | Self::NoSuchClip(name)
            | Self::Part(name)
            | Self::Detail(name, _)
            | Self::Picture(name, _)
            | Self::Sprite(name, _) => Some(format!("{name:?}")),
            Self::Attribute(field, _) => Some(format!("{field}:")),
            Self::NotSquare | Self::NoArms => Some("joins:".to_owned()),
            Self::CaseSide => Some("cases:".to_owned()),
            _ => None,
        }
    }
}
