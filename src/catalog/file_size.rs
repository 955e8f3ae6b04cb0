//! How much of a build's file a kind takes, so that an edit can be checked against the file's limits without writing
//! the file.
//!
//! Every number of bytes here is an upper bound. A property test in `files::format` holds them against the real text.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::embedded::PackPlan;
use super::{Catalog, Kind, KindId, Picture};
use crate::script::Script;
use crate::text;

/// The fields that every entry has, at their longest and without the kind's name.
const PLAIN_ENTRY: &str = "        (kind: , at: (511, 511, 511), colour: \"#rrggbb\"),\n";
/// The fields that a placeholder keeps from its entry, without the names of its state and details.
const PLACEHOLDER_FIELDS: &str = ", squashed: 255, repeat: (2147483647, 2147483647, 2147483647)";
/// The brackets and field names around one embedded pack's kinds, pictures and script.
const PACK_FRAME: u64 = 256;
/// The most spaces by which the file indents a line, beyond what a value written by itself has.
const INDENT: u64 = 24;

/// The bytes that one kind needs, or that is enough for any kind of a catalog.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TextSize {
    /// The line of a block that has none of the optional fields which any block can have.
    pub entry: u64,
    /// The kind's own fields in an embedded pack.
    pub definition: u64,
}

impl TextSize {
    pub(super) fn of(kind: &Kind) -> Self {
        let foreign = kind.foreign();
        let states = kind.states().map(|(_, name)| name).chain(foreign.and_then(|foreign| foreign.state.as_deref()));
        let state = states.map(|name| ", state: ".len() as u64 + quoted(name)).max().unwrap_or(0);

        let longest_detail = kind.house().and_then(|style| style.details.iter().map(|own| quoted(&own.name)).max());
        let kept_details = foreign.and_then(|foreign| foreign.details.as_deref());
        let kept_details = kept_details.map(|names| names.iter().map(|name| quoted(name) + 2).sum());
        let details = longest_detail.map(|bytes| 5 * (bytes + 2)).or(kept_details);
        let details = details.map_or(0, |bytes| ", details: []".len() as u64 + bytes);

        let fields = PLAIN_ENTRY.len() + foreign.map_or(0, |_| PLACEHOLDER_FIELDS.len());
        let definition = kind.is_custom().then(|| text::write(&kind.spec, 2).expect("a kind's fields are plain data"));
        Self {
            entry: fields as u64 + quoted(kind.name()) + state + details,
            definition: definition.map_or(0, |text| text.len() as u64 + INDENT * text.lines().count() as u64),
        }
    }
}

/// The length of a text as the file writes it, with its quotation marks and escapes.
fn quoted(text: &str) -> u64 {
    ron::to_string(text).expect("any text can be written").len() as u64
}

fn picture_bytes(name: &str, picture: &Picture) -> u64 {
    INDENT + quoted(name) + 4 * picture.png.len().div_ceil(3) as u64 + 8
}

fn script_bytes(script: &Script) -> u64 {
    *script.file_bytes.get_or_init(|| script.texts().map(|text| INDENT + quoted(text) + 8).sum())
}

/// Totals over a whole catalog. They tell at once that a build is far from a limit, as nearly every build is.
#[derive(Clone, Debug, Default)]
pub(super) struct Totals {
    longest_entry: u64,
    /// The bytes that it would take to embed every kind in a pack of its own.
    packs: u64,
    pixels: u64,
    pictures: FxHashSet<blake3::Hash>,
}

impl Totals {
    pub(super) fn add(&mut self, kind: &Kind, size: TextSize) {
        self.longest_entry = self.longest_entry.max(size.entry);
        if kind.is_custom() {
            self.packs += PACK_FRAME + size.definition + kind.script.as_deref().map_or(0, script_bytes);
            for (name, picture) in &kind.pictures {
                self.packs += picture_bytes(name, picture);
                self.pixels += if self.pictures.insert(picture.hash) { picture.pixel_count() } else { 0 };
            }
        }
    }
}

impl Catalog {
    /// The kinds that a file embeds if its blocks have these kinds, in the file's order.
    pub(crate) fn kinds_to_embed(&self, in_use: BTreeSet<KindId>) -> Vec<KindId> {
        let mut custom: Vec<_> =
            self.with_script_kinds(in_use).into_iter().filter(|&id| self[id].is_custom()).collect();
        custom.sort_by_key(|&id| self[id].name());
        custom
    }

    /// The first of these kinds with which their pictures together have more than `max_pixels`.
    pub(crate) fn first_past_pixels(&self, kinds: impl IntoIterator<Item = KindId>, max_pixels: u64) -> Option<KindId> {
        self.past_pixels(kinds, max_pixels).next()
    }

    /// Takes these kinds in order, and gives each one whose pictures do not fit in `max_pixels` beside those of the
    /// earlier kinds that did.
    pub(crate) fn past_pixels(
        &self,
        kinds: impl IntoIterator<Item = KindId>,
        max_pixels: u64,
    ) -> impl Iterator<Item = KindId> {
        let (mut counted, mut pixels) = (FxHashSet::default(), 0);
        kinds.into_iter().filter(move |&id| {
            let pictures =
                self[id].pictures.values().filter(|picture| self[id].is_custom() && !counted.contains(&picture.hash));
            let new: FxHashMap<_, _> = pictures.map(|picture| (picture.hash, picture.pixel_count())).collect();
            let total = pixels + new.values().sum::<u64>();
            if total <= max_pixels {
                pixels = total;
                counted.extend(new.into_keys());
            }
            total > max_pixels
        })
    }

    /// The bytes of the packs that embed these kinds, which must be in the file's order.
    pub(crate) fn bytes_to_embed(&self, kinds: &[KindId]) -> u64 {
        let plans = PackPlan::for_kinds(&kinds.iter().map(|&id| &self[id]).collect::<Vec<_>>());
        let shared = |plan: &PackPlan| {
            let pictures = plan.pictures.iter().map(|(name, picture)| picture_bytes(name, picture));
            PACK_FRAME + pictures.sum::<u64>() + plan.script.map_or(0, script_bytes)
        };
        let definitions = kinds.iter().map(|id| self.entries[id.index()].text_size.definition);
        plans.iter().map(shared).chain(definitions).sum()
    }

    /// The bytes of the line for a block of this kind, without the optional fields that any block can have.
    pub(crate) fn entry_bytes(&self, id: KindId) -> u64 {
        self.entries[id.index()].text_size.entry
    }

    /// The greatest [`entry_bytes`](Self::entry_bytes) of any kind.
    pub(crate) fn longest_entry_bytes(&self) -> u64 {
        self.totals.longest_entry
    }

    /// No less than [`bytes_to_embed`](Self::bytes_to_embed) gives for any choice of kinds.
    pub(crate) fn most_bytes_to_embed(&self) -> u64 {
        self.totals.packs
    }

    /// The pixels in the pictures of all the custom kinds.
    pub(crate) fn custom_pixels(&self) -> u64 {
        self.totals.pixels
    }
}
