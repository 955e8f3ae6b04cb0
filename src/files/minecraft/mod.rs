//! Reads Minecraft's schematics, and writes Sponge's. `docs/minecraft.md` describes what becomes of their blocks.
//!
//! ```text
//! bytes → nbt → a format's reader → Grid of block states → mapping and placement → Build
//! ```
//!
//! Minecraft's axes are the game's. Its block is a metre, which is two cells, so a *position* here is in metres.

mod counterpart;
mod formats;
mod grid;
mod import;
mod legacy;
mod mapping;
mod nbt;
mod placement;
mod state;
#[cfg(test)]
pub(super) mod tests;
mod water;
mod write;

pub(crate) use import::Figures;
pub(super) use import::read;
pub(super) use nbt::refuse_if_minecrafts;
pub(super) use write::write;

use crate::build::Refusal;

/// The extensions of the files that are read. People rename them, so the format is told from what is inside.
pub(super) const EXTENSIONS: [&str; 4] = ["schem", "litematic", "nbt", "schematic"];
/// The size limit of a file, and of what it unpacks to.
pub(super) const MAX_BYTES: u64 = 256 << 20;
/// How deeply tags may nest. This is Minecraft's own limit.
const MAX_DEPTH: usize = 512;
/// The most different block states in a file.
const MAX_STATES: usize = 65_000;
/// The cells along each edge of a Minecraft block.
const METRE: i32 = 2;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum SchematicError {
    #[error("this is not a schematic of Minecraft's Java Edition")]
    NotNbt,
    #[error("it is from Minecraft's Bedrock Edition, and only the Java Edition's schematics can be read")]
    Bedrock,
    #[error("it is compressed, as Minecraft's schematics are; if it is one, end its name with .schem")]
    Misnamed,
    #[error("it is Minecraft's data, but not a Sponge or MCEdit schematic, a litematic or a structure")]
    OtherData,
    #[error("it is version {0} of Sponge's format, and versions 1 to 3 can be read")]
    NewerSponge(i32),
    #[error("the file is cut short")]
    Truncated,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it unpacks to more than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLargeUnpacked,
    #[error("its tags are nested more deeply than the limit of {MAX_DEPTH}")]
    TooDeep,
    #[error("its palettes have more than the limit of {MAX_STATES} block states")]
    TooManyStates,
    #[error("its regions have more than the limit of {} million positions", MAX_BYTES / 1_000_000)]
    TooManyPositions,
    #[error("it is {} × {} × {} blocks, and the limit is {} × {} × {}", size[0], size[1], size[2], limit[0], limit[1], limit[2])]
    TooLarge { size: [i32; 3], limit: [i32; 3] },
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl SchematicError {
    fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(printable(&cause.to_string()))
    }
}

/// A text from a file as it may be put in a message: short, and with no control characters.
fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(100).collect()
}
