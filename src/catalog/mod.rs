//! Kinds of block, and the packs that define them.
//!
//! Every kind is data, ours included: `assets/pack` is read by the code that reads a player's pack.

mod boxes;
mod built_in;
mod colour;
mod embedded;
mod form;
pub(crate) mod house;
mod kind;
mod pack;
mod picture;
mod round;
mod schema;
mod sprite;
mod state;

use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::{Arc, LazyLock};

pub(crate) use boxes::{cuboid, side_uv};
pub use colour::{Colour, ColourError};
pub(crate) use embedded::EmbeddedPack;
pub(crate) use form::{Corner, Face, Form, Paint, Solid};
pub(crate) use kind::Foreign;
pub use kind::Kind;
pub(crate) use pack::Pack;
pub(crate) use picture::{Opacity, Picture};
use rustc_hash::FxHashMap;
pub(crate) use schema::{Blast, Hook, Material};
pub(crate) use sprite::{Clip, Sprite};
pub use state::State;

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
/// a kind adds the new version and points the name at it.
#[derive(Clone, Debug)]
pub struct Catalog {
    entries: Vec<Entry>,
    names: FxHashMap<String, KindId>,
    textures: Vec<Arc<Picture>>,
}

#[derive(Clone, Debug)]
struct Entry {
    kind: Arc<Kind>,
    /// Where each of the kind's own textures is among the catalog's.
    textures: Vec<u32>,
    /// Whether its name stands for it.
    is_named: bool,
}

impl Catalog {
    /// The kinds that come with the game.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Catalog> = LazyLock::new(|| {
            let mut catalog = Catalog {
                entries: Vec::new(),
                names: FxHashMap::default(),
                textures: vec![Arc::new(Picture::white())],
            };
            for kind in Pack::built_in().kinds {
                catalog.define(kind).expect("the built-in pack is small");
            }
            catalog
        });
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

    /// These kinds, and all others from the packs of those that have a script, which may place any of them.
    pub(crate) fn with_kin(&self, mut kinds: BTreeSet<KindId>) -> BTreeSet<KindId> {
        let pack = |id: KindId| self[id].script.as_ref().filter(|_| self[id].is_custom()).map(|script| &script.pack);
        let packs: BTreeSet<_> = kinds.iter().copied().filter_map(pack).collect();
        kinds.extend(self.kinds().map(|(id, _)| id).filter(|&id| pack(id).is_some_and(|own| packs.contains(own))));
        kinds
    }

    /// The kind with this id, unless the id is from a larger catalog.
    pub(crate) fn get(&self, id: KindId) -> Option<&Kind> {
        self.entries.get(id.index()).map(|entry| &*entry.kind)
    }

    /// Whether new blocks may be of this kind: it is ours, and no newer version has its name.
    pub(crate) fn is_current(&self, id: KindId) -> bool {
        self.entries.get(id.index()).is_some_and(|entry| entry.is_named || entry.kind.foreign().is_some())
    }

    /// Whether placeholders have stood for a kind of this name. They take one cell, so a build that
    /// had both them and the real kind might not fit together when it is next opened.
    pub(crate) fn has_placeholders_for(&self, name: &str) -> bool {
        self.entries.iter().filter_map(|entry| entry.kind.foreign()).any(|foreign| folded(&foreign.name) == name)
    }

    pub(crate) fn make_sure_of_room(&self, kinds: usize) -> Result<(), CatalogFull> {
        (self.entries.len() + kinds <= 1 << u16::BITS).then_some(()).ok_or(CatalogFull)
    }

    /// Adds a kind without giving it its name.
    pub(crate) fn add(&mut self, kind: Arc<Kind>) -> Result<KindId, CatalogFull> {
        let id = u16::try_from(self.entries.len()).map_err(|_| CatalogFull)?;
        let textures = kind.textures.iter().map(|picture| self.intern(picture)).collect();
        self.entries.push(Entry { kind, textures, is_named: false });
        Ok(KindId(id))
    }

    /// Makes `id` the kind that its name stands for.
    pub(crate) fn name(&mut self, id: KindId) {
        if let Some(old) = self.names.insert(self[id].name().to_owned(), id) {
            self.entries[old.index()].is_named = false;
        }
        self.entries[id.index()].is_named = true;
    }

    /// Adds a kind under its name, in place of any that had it.
    pub(crate) fn define(&mut self, kind: Arc<Kind>) -> Result<KindId, CatalogFull> {
        let id = self.add(kind)?;
        self.name(id);
        Ok(id)
    }

    fn intern(&mut self, picture: &Arc<Picture>) -> u32 {
        let known = self.textures.iter().position(|texture| texture == picture);
        known.unwrap_or_else(|| {
            self.textures.push(picture.clone());
            self.textures.len() - 1
        }) as u32
    }

    /// Every texture that the kinds use. The first is plain white.
    pub(crate) fn textures(&self) -> &[Arc<Picture>] {
        &self.textures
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
