//! The file format of a build. Its types are separate from those that the game runs on, so that either set can change
//! without the other.

mod read;
#[cfg(test)]
mod tests;
mod write;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

pub(super) use read::read;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
pub(super) use write::{renamed, write};

use super::ViewEntry;
use crate::build::{MAX_BLOCKS, Refusal, Weld};
use crate::catalog::{Colour, EmbeddedPack};
use crate::edit::Mirror;
use crate::space::{Side, Sides};

/// The newest version. A build is written in the oldest version that has all the fields that it uses.
const VERSION: u32 = 2;

type Triple = (i32, i32, i32);

/// A build as its file describes it.
#[derive(Deserialize)]
#[serde(rename = "Build", deny_unknown_fields)]
struct BuildFile<'a> {
    version: u32,
    #[serde(default)]
    name: String,
    parcels: Option<Triple>,
    #[serde(default)]
    gravity: bool,
    hour: Option<f32>,
    #[serde(default)]
    sea: u16,
    #[serde(default)]
    ponds: Vec<PondEntry>,
    #[serde(default)]
    orders: Vec<OrderEntry>,
    #[serde(default)]
    seed: u64,
    view: Option<ViewEntry>,
    #[serde(default)]
    hotbar: Vec<String>,
    mirror: Option<MirrorEntry>,
    /// The names of newer built-in kinds that mean those kinds, even if the player has installed others of those names.
    #[serde(default)]
    built_in: Vec<String>,
    #[serde(borrow, deserialize_with = "within_the_limit")]
    blocks: Vec<Entry<'a>>,
    #[serde(default)]
    packs: Vec<EmbeddedPack>,
}

/// A pond, which fills the hollow that a cell is in up to the top of that cell.
#[derive(Deserialize)]
#[serde(rename = "Pond", deny_unknown_fields)]
struct PondEntry {
    #[serde(deserialize_with = "cell")]
    at: Triple,
}

/// The orders of the knight whose legs are in a cell. Without a goal it wanders.
#[derive(Deserialize)]
#[serde(rename = "Order", deny_unknown_fields)]
struct OrderEntry {
    knight: Triple,
    goal: Option<Triple>,
}

/// One entry in the file's list of blocks: a single block, or a box of equal blocks if it has `repeat`.
#[derive(Deserialize)]
#[serde(rename = "Block", deny_unknown_fields)]
struct Entry<'a> {
    #[serde(borrow)]
    kind: Cow<'a, str>,
    #[serde(deserialize_with = "cell")]
    at: Triple,
    up: Option<Up>,
    #[serde(default)]
    turns: u8,
    #[serde(default)]
    mirrored: bool,
    #[serde(alias = "color")]
    colour: Option<Colour>,
    repeat: Option<Triple>,
    state: Option<Box<str>>,
    details: Option<Box<[String]>>,
    #[serde(default, deserialize_with = "walls")]
    pinned: Sides,
    #[serde(default, deserialize_with = "walls")]
    partitions: Sides,
    #[serde(default)]
    fixed: bool,
    weld: Option<Weld>,
    #[serde(default)]
    cracks: u8,
    #[serde(default)]
    squashed: u8,
    /// Whether the entry is of some pack's kind, although a built-in kind has since taken that name.
    #[serde(default)]
    unknown: bool,
}

/// Reads an `at`. People often take it for metres, so a mistake in it is told what it is measured in.
fn cell<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Triple, D::Error> {
    Triple::deserialize(deserializer).map_err(|cause| {
        D::Error::custom(format_args!("`at` is in whole cells of half a metre, as in `at: (15, 0, 2)`: {cause}"))
    })
}

/// Reads a list of a house's walls.
fn walls<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Sides, D::Error> {
    /// The variants must stay in the order of [`Side::ALL`].
    #[derive(Deserialize)]
    enum Wall {
        East,
        West,
        North,
        South,
    }

    Ok(Vec::<Wall>::deserialize(deserializer)?.into_iter().map(|wall| Side::ALL[wall as usize]).collect())
}

/// The direction in which a block's top faces, as the file names it. The variants must stay in the order of
/// [`Side::ALL`].
#[derive(Clone, Copy, Debug, Deserialize)]
enum Up {
    PosX,
    NegX,
    NegZ,
    PosZ,
    PosY,
    NegY,
}

impl From<Up> for Side {
    fn from(up: Up) -> Self {
        Self::ALL[up as usize]
    }
}

impl From<Side> for Up {
    fn from(side: Side) -> Self {
        [Self::PosX, Self::NegX, Self::NegZ, Self::PosZ, Self::PosY, Self::NegY][side as usize]
    }
}

/// The mirror's plane: the axis that it cuts, and how many cells along that it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename = "Mirror", deny_unknown_fields)]
pub(super) struct MirrorEntry {
    axis: LevelAxis,
    at: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum LevelAxis {
    X,
    Z,
}

impl From<MirrorEntry> for Mirror {
    fn from(MirrorEntry { axis, at }: MirrorEntry) -> Self {
        // The conversion saturates, so a plane that is far outside any build stays within what can be added to.
        let halves = i32::from((2.0 * at).round() as i16);
        match axis {
            LevelAxis::X => Self::east_west(halves),
            LevelAxis::Z => Self::north_south(halves),
        }
    }
}

impl From<Mirror> for MirrorEntry {
    fn from(mirror: Mirror) -> Self {
        let (axis, at) = mirror.place();
        Self { axis: if axis == 0 { LevelAxis::X } else { LevelAxis::Z }, at }
    }
}

/// Deserialises the list of entries, and fails as soon as there are more entries than a build may have blocks.
fn within_the_limit<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of blocks")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut entries = Vec::new();
            while let Some(entry) = list.next_element()? {
                if entries.len() as u64 == MAX_BLOCKS {
                    return Err(A::Error::custom(Refusal::TooManyBlocks));
                }
                entries.push(entry);
            }
            Ok(entries)
        }
    }

    deserializer.deserialize_seq(List(PhantomData))
}
