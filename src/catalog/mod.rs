//! Kinds of block, and the packs that define them.
//!
//! Every kind is data, ours included: `assets/pack` is read by the code that reads a player's pack.

mod aseprite;
mod boxes;
mod built_in;
mod colour;
mod embedded;
mod file_size;
mod form;
pub(crate) mod house;
mod key;
mod kind;
mod minecraft;
mod nature;
mod pack;
mod picture;
mod roof;
mod round;
mod schema;
mod spiral;
mod sprite;
mod state;

use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::{Arc, LazyLock};

pub(crate) use boxes::{cuboid, side_uv};
pub use colour::{Colour, ColourError};
pub(crate) use embedded::EmbeddedPack;
use file_size::{TextSize, Totals};
pub(crate) use form::{Corner, Face, Form, Joins, Paint, Solid};
use key::Digest;
pub(crate) use key::{KindKey, PACKS_OF_PIXELS, PackedKinds};
pub(crate) use kind::Foreign;
pub use kind::Kind;
pub(crate) use kind::Role;
pub(crate) use minecraft::{MinecraftRules, Placement, ShapeRule};
pub(crate) use nature::REACH as NATURE_REACH;
pub(crate) use pack::Pack;
pub(crate) use picture::MAX_PIXELS;
pub use picture::{Opacity, Picture};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use schema::{Blast, Filter, Hook, Material, Nature, Soil};
pub(crate) use sprite::{Clip, Sprite};
pub use state::State;
#[cfg(test)]
pub(crate) use tests::pictures::ASEPRITE_EXAMPLE;

use crate::text::folded;

/// Names a kind within one [`Catalog`]. Files name kinds by string instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(u16);

impl KindId {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// The catalog has no room for another kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are more than 65,536 kinds of block")]
pub(crate) struct CatalogFull;

/// The kinds that a build can use.
///
/// Kinds are only ever added, so an id stays good for as long as history may mention it. Updating
/// a kind adds the new version and points the name at it. No two entries are defined alike.
#[derive(Clone, Debug)]
pub struct Catalog {
    entries: Vec<Entry>,
    names: FxHashMap<String, KindId>,
    digests: FxHashMap<Digest, KindId>,
    textures: Vec<Arc<Picture>>,
    /// How each of the `textures` is enlarged.
    filters: Vec<Filter>,
    /// The index in `textures` of each picture, by its hash and its filter.
    texture_indices: FxHashMap<(blake3::Hash, Filter), u32>,
    /// The names that placeholders stand for, in the form in which names are compared.
    placeholder_names: FxHashSet<String>,
    totals: Totals,
}

#[derive(Clone, Debug)]
struct Entry {
    kind: Arc<Kind>,
    /// Where each of the kind's own textures is among the catalog's.
    textures: Vec<u32>,
    /// Whether this is the version of the kind that its name stands for.
    is_named: bool,
    digest: Option<Digest>,
    text_size: TextSize,
}

static BUILT_IN: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog {
        entries: Vec::new(),
        names: FxHashMap::default(),
        digests: FxHashMap::default(),
        textures: vec![Arc::new(Picture::white())],
        filters: vec![Filter::Smooth],
        texture_indices: FxHashMap::default(),
        placeholder_names: FxHashSet::default(),
        totals: Totals::default(),
    };
    for kind in Pack::built_in().kinds {
        let id = catalog.push(kind, None).expect("the built-in pack is small");
        catalog.name(id);
    }
    catalog
});

/// Catalogs are equal when they have the same kinds in the same order, and the same versions have the names.
impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        let identity = |entry: &Entry| (entry.digest, entry.is_named);
        self.entries.iter().map(identity).eq(other.entries.iter().map(identity))
    }
}

impl Catalog {
    /// The kinds that come with the game.
    pub fn built_in() -> Self {
        BUILT_IN.clone()
    }

    /// The kind with this name, in any letter case.
    pub fn find(&self, name: &str) -> Option<KindId> {
        self.names.get(name).or_else(|| self.names.get(&folded(name))).copied()
    }

    /// Every kind that has a name, in the order of definition.
    pub fn kinds(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        (0..=u16::MAX)
            .zip(&self.entries)
            .filter(|(_, entry)| entry.is_named)
            .map(|(id, entry)| (KindId(id), &*entry.kind))
    }

    /// These kinds, together with every kind from their packs where a pack has a script. A script may place any
    /// kind of its own pack, so those must travel with it.
    pub(crate) fn with_script_kinds(&self, mut kinds: BTreeSet<KindId>) -> BTreeSet<KindId> {
        let pack = |id: KindId| self[id].script.as_ref().filter(|_| self[id].is_custom()).map(|script| &script.pack);
        let packs: BTreeSet<_> = kinds.iter().copied().filter_map(pack).collect();
        kinds.extend(self.kinds().map(|(id, _)| id).filter(|&id| pack(id).is_some_and(|own| packs.contains(own))));
        kinds
    }

    /// The kind with this id. Unlike indexing, this does not panic on an id from a larger catalog.
    pub fn get(&self, id: KindId) -> Option<&Kind> {
        self.entries.get(id.index()).map(|entry| &*entry.kind)
    }

    /// The kind with this id, to add to another catalog.
    pub(crate) fn shared(&self, id: KindId) -> Arc<Kind> {
        self.entries[id.index()].kind.clone()
    }

    /// Whether new blocks may be of this kind: it is in this catalog, and no other version has its name.
    pub(crate) fn is_current(&self, id: KindId) -> bool {
        self.entries.get(id.index()).is_some_and(|entry| entry.is_named || entry.kind.foreign().is_some())
    }

    /// Whether placeholders have stood for a kind of this name. They take one cell, so a build that
    /// had both them and the real kind might not fit together when it is next opened.
    pub(crate) fn has_placeholders_for(&self, name: &str) -> bool {
        self.placeholder_names.contains(name)
    }

    pub(crate) fn has_placeholders(&self) -> bool {
        !self.placeholder_names.is_empty()
    }

    /// How many entries there are, counting older versions and placeholders.
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether every id of `older` names the same kind in this catalog.
    pub(crate) fn extends(&self, older: &Self) -> bool {
        let is_same = |(own, old): (&Entry, &Entry)| own.digest == old.digest;
        std::ptr::eq(self, older) || (self.len() >= older.len() && self.entries.iter().zip(&older.entries).all(is_same))
    }

    /// The entries from this index on.
    pub(crate) fn entries_from(&self, first: usize) -> Vec<(KindId, Arc<Kind>)> {
        (0..=u16::MAX).zip(&self.entries).skip(first).map(|(id, entry)| (KindId(id), entry.kind.clone())).collect()
    }

    /// The key by which another catalog finds this kind.
    pub(crate) fn key(&self, id: KindId) -> KindKey {
        let entry = &self.entries[id.index()];
        entry.digest.map_or_else(|| KindKey::BuiltIn(entry.kind.name().to_owned()), KindKey::Defined)
    }

    pub(crate) fn find_by_key(&self, key: &KindKey) -> Option<KindId> {
        match key {
            // Every catalog begins with the built-in kinds, so they have the same ids in all.
            KindKey::BuiltIn(name) => BUILT_IN.find(name),
            KindKey::Defined(digest) => self.digests.get(digest).copied(),
        }
    }

    /// Adds a kind without giving it its name. If the catalog already has that very kind, this gives its id.
    pub(crate) fn add(&mut self, kind: Arc<Kind>) -> Result<KindId, CatalogFull> {
        let digest = Digest::of(&kind);
        let known = digest.map_or_else(|| BUILT_IN.find(kind.name()), |digest| self.digests.get(&digest).copied());
        known.map_or_else(|| self.push(kind, digest), Ok)
    }

    fn push(&mut self, kind: Arc<Kind>, digest: Option<Digest>) -> Result<KindId, CatalogFull> {
        let id = KindId(u16::try_from(self.entries.len()).map_err(|_| CatalogFull)?);
        let textures = kind.textures.iter().map(|(picture, filter)| self.intern(picture, *filter)).collect();
        let text_size = TextSize::of(&kind);
        self.totals.add(&kind, text_size);
        self.placeholder_names.extend(kind.foreign().map(|foreign| folded(&foreign.name)));
        self.entries.push(Entry { kind, textures, is_named: false, digest, text_size });
        self.digests.extend(digest.map(|digest| (digest, id)));
        Ok(id)
    }

    /// Makes `id` the kind that its name stands for.
    pub(crate) fn name(&mut self, id: KindId) {
        if let Some(old) = self.names.insert(self[id].name().to_owned(), id) {
            self.entries[old.index()].is_named = false;
        }
        self.entries[id.index()].is_named = true;
    }

    /// Takes a name away from the kind that has it, so that it stands for nothing.
    pub(crate) fn free_name(&mut self, name: &str) {
        if let Some(id) = self.names.remove(name) {
            self.entries[id.index()].is_named = false;
        }
    }

    /// Adds a kind under its name, in place of any that had it.
    pub(crate) fn define(&mut self, kind: Arc<Kind>) -> Result<KindId, CatalogFull> {
        let id = self.add(kind)?;
        self.name(id);
        Ok(id)
    }

    fn intern(&mut self, picture: &Arc<Picture>, filter: Filter) -> u32 {
        *self.texture_indices.entry((picture.hash, filter)).or_insert_with(|| {
            self.filters.push(filter);
            self.textures.push(picture.clone());
            self.textures.len() as u32 - 1
        })
    }

    /// Every texture that the kinds use. A mesh names one by its index here, and the first is plain white.
    pub fn textures(&self) -> &[Arc<Picture>] {
        &self.textures
    }

    /// How each of the [`textures`](Self::textures) is enlarged.
    pub(crate) fn filters(&self) -> &[Filter] {
        &self.filters
    }

    /// The place among [`textures`](Self::textures) of the texture that a kind paints with.
    pub(crate) fn texture(&self, kind: KindId, paint: Paint) -> u32 {
        paint.texture.map_or(0, |own| self.entries[kind.index()].textures[usize::from(own)])
    }
}

impl Index<KindId> for Catalog {
    type Output = Kind;

    fn index(&self, id: KindId) -> &Kind {
        &self.entries[id.index()].kind
    }
}

#[cfg(test)]
mod tests {
    pub(super) mod pictures;

    use super::*;

    #[test]
    fn built_in_kinds_keep_their_promised_sizes() {
        let catalog = Catalog::built_in();
        let promised = [
            ("voxel", [1, 1, 1]),
            ("bar", [2, 1, 1]),
            ("cube", [2, 2, 2]),
            ("cylinder", [2, 2, 2]),
            ("cone", [2, 2, 2]),
            ("plank", [5, 1, 1]),
            ("slab", [4, 1, 4]),
            ("fence", [1, 2, 1]),
            ("pipe", [1, 1, 1]),
            ("fire", [2, 2, 2]),
            ("house", [4, 4, 4]),
        ];
        for (name, size) in promised {
            assert_eq!(catalog[catalog.find(name).unwrap()].size().to_array(), size, "{name}");
        }
    }

    #[test]
    fn every_face_of_every_built_in_kind_is_wound_outwards() {
        for (_, kind) in Catalog::built_in().kinds() {
            for face in &kind.showcase().0 {
                let [a, b, c] = [0, 1, 2].map(|i| face.corners[i].position);
                assert!((b - a).cross(c - a).dot(face.corners[0].normal) > 0.0, "{}", kind.name());
            }
        }
    }
}
