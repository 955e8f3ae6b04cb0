//! Keeps a build within the limits of its file, so that whatever an edit makes can be saved and opened again.

use std::collections::BTreeSet;

use super::{Block, Build, Layer, Refusal};
use crate::catalog::{KindId, MAX_PIXELS, PACKS_OF_PIXELS};
use crate::space::Side;

/// The size limit of a build's file.
pub(crate) const MAX_FILE_BYTES: u64 = 2 << 30;
/// The part of a file that is kept free for its name, its view, its hotbar and its settings.
const HEADER_BYTES: u64 = 1 << 20;

/// A field's text at its longest, and whether a block's line has the field.
type OptionalField = (&'static str, fn(&Block) -> bool);

/// The optional fields that any block can have in its line of the file.
const OPTIONAL_FIELDS: [OptionalField; 9] = [
    (", pinned: [East, West, North, South]", |block| !block.pinned.is_empty()),
    (", partitions: [East, West, North, South]", |block| !block.partitions.is_empty()),
    (", up: PosX", |block| block.orientation.up() != Side::Up),
    (", turns: 3", |block| block.orientation.turns() > 0),
    (", mirrored: true", |block| block.orientation.is_mirrored()),
    (", weld: 4294967295", |block| block.weld.is_some()),
    (", cracks: 255", |block| block.cracks > 0),
    (", squashed: 255", |block| block.squashed > 0),
    (", fixed: true", |block| block.fixed),
];

/// What a build's file can hold. Only tests change these.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FileLimits {
    /// The most pixels in the embedded pictures.
    pub pixels: u64,
    /// The most bytes in the lists of blocks and of packs.
    pub bytes: u64,
}

impl Default for FileLimits {
    fn default() -> Self {
        Self { pixels: MAX_PIXELS, bytes: MAX_FILE_BYTES - HEADER_BYTES }
    }
}

impl Build {
    /// Whether the file would be within its limits whichever of the catalog's kinds the blocks had. This takes no
    /// time, and is true of all but the largest builds and packs.
    pub(crate) fn is_far_from_file_limits(&self) -> bool {
        let optional: usize = OPTIONAL_FIELDS.iter().map(|(text, _)| text.len()).sum();
        let longest_entry = self.catalog.longest_entry_bytes() + optional as u64;
        self.catalog.custom_pixels() <= self.file_limits.pixels
            && self.count() * longest_entry + self.catalog.most_bytes_to_embed() <= self.file_limits.bytes
    }

    /// Whether a snapshot could be read again. It holds the pictures of every kind, used or not.
    pub(crate) fn fits_in_a_snapshot(&self) -> bool {
        self.catalog.custom_pixels() <= PACKS_OF_PIXELS * self.file_limits.pixels
    }

    /// Checks that the build could be saved and opened again, even if it also had blocks of the `extra` kinds.
    ///
    /// Pictures are counted with those of the `newest` kinds last, so that a refusal names one of those. Bytes are
    /// counted as if every block had a line of its own, which it may come to have when its neighbours change.
    pub(crate) fn check_file_limits(&self, extra: BTreeSet<KindId>, newest: &BTreeSet<KindId>) -> Result<(), Refusal> {
        let catalog = self.catalog();
        let embedded = catalog.kinds_to_embed(self.kinds_in_use().into_iter().chain(extra).collect());
        let (new, old): (Vec<_>, Vec<_>) = embedded.iter().copied().partition(|id| newest.contains(id));
        if let Some(id) = catalog.first_past_pixels(old.into_iter().chain(new), self.file_limits.pixels) {
            return Err(Refusal::TooManyPixels(catalog[id].name().to_owned()));
        }

        let line = |block: &Block| {
            let optional = OPTIONAL_FIELDS.iter().filter(|(_, is_written)| is_written(block));
            catalog.entry_bytes(block.kind) + optional.map(|(text, _)| text.len() as u64).sum::<u64>()
        };
        let mut bytes = catalog.bytes_to_embed(&embedded) as f64;
        for (pattern, cells) in self.layers().into_iter().flat_map(Layer::pattern_uses) {
            // A block may lie in several parcels, so each of its cells counts for a share of its line.
            bytes += line(&pattern.block) as f64 * f64::from(*cells) / f64::from(pattern.size.element_product());
        }
        if bytes > self.file_limits.bytes as f64 { Err(Refusal::FileTooLarge) } else { Ok(()) }
    }
}
