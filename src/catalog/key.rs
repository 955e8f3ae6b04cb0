//! Names for kinds that mean the same in every catalog, and kinds packed up to travel between catalogs.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::kind::{Origin, Pictures, compile};
use super::picture::{MAX_PIXELS, PictureDecoder};
use super::{Foreign, Kind, Picture, built_in};
use crate::script::Script;
use crate::text;

/// A catalog can hold several packs, and older versions of them, so it may have this many packs' worth of pixels.
pub(crate) const PACKS_OF_PIXELS: u64 = 8;

/// Identifies one version of a kind. Unlike a [`KindId`](super::KindId), it does not depend on what else is installed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum KindKey {
    BuiltIn(String),
    Defined(Digest),
}

/// A hash of all that defines a kind: its fields, its pictures and its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Digest([u8; 16]);

impl Digest {
    /// A built-in kind has no digest. It goes by its name, so that a later release can improve its look.
    pub(super) fn of(kind: &Kind) -> Option<Self> {
        let mut hasher = blake3::Hasher::new();
        match &kind.origin {
            Origin::BuiltIn => return None,
            Origin::Unknown(foreign) => hasher.update(as_text(foreign).as_bytes()),
            Origin::Pack => hasher.update(as_text(&kind.spec).as_bytes()),
        };
        for hash in kind.pictures.values().map(|picture| picture.hash).chain(kind.script.as_deref().map(Script::hash)) {
            hasher.update(hash.as_bytes());
        }
        let mut digest = [0; 16];
        hasher.finalize_xof().fill(&mut digest);
        Some(Self(digest))
    }
}

/// A kind's fields are written as RON, because that leaves out defaults. A field that a later release adds
/// then changes neither a digest nor the layout of a message.
fn as_text(fields: &impl Serialize) -> String {
    text::write(fields, 0).expect("a kind's fields are plain data")
}

/// Kinds that are not built in, with each of their pictures and scripts once.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct PackedKinds {
    kinds: Vec<PackedKind>,
    pngs: Vec<Vec<u8>>,
    scripts: Vec<Script>,
}

#[derive(Debug, Serialize, Deserialize)]
enum PackedKind {
    /// The numbers are indices into the lists of pictures and scripts.
    Custom {
        spec: String,
        pictures: Vec<(String, usize)>,
        script: Option<usize>,
    },
    Placeholder(Foreign),
}

impl PackedKinds {
    /// Packs the kinds in order, leaving out any that are built in.
    pub(crate) fn pack<'a>(kinds: impl Iterator<Item = &'a Kind>) -> Self {
        let mut packed = Self::default();
        let (mut png_indices, mut script_indices) = (FxHashMap::default(), FxHashMap::default());
        for kind in kinds {
            if let Some(foreign) = kind.foreign() {
                packed.kinds.push(PackedKind::Placeholder(foreign.clone()));
            } else if kind.is_custom() {
                let pictures = kind.pictures.iter().map(|(name, picture)| {
                    let index = png_indices.entry(picture.hash).or_insert_with(|| push(&mut packed.pngs, &picture.png));
                    (name.clone(), *index)
                });
                let script = kind.script.as_deref().map(|script| {
                    *script_indices.entry(script.hash()).or_insert_with(|| push(&mut packed.scripts, script))
                });
                let custom = PackedKind::Custom { spec: as_text(&kind.spec), pictures: pictures.collect(), script };
                packed.kinds.push(custom);
            }
        }
        packed
    }

    /// Makes the kinds again, with the checks that a pack's kinds get.
    pub(crate) fn unpack(self) -> Result<Vec<Arc<Kind>>, String> {
        self.unpack_within(PACKS_OF_PIXELS * MAX_PIXELS)
    }

    pub(crate) fn count(&self) -> usize {
        self.kinds.len()
    }

    /// Like [`unpack`](Self::unpack), with another limit on the pixels of all the pictures.
    pub(crate) fn unpack_within(self, max_pixels: u64) -> Result<Vec<Arc<Kind>>, String> {
        let mut decoder = PictureDecoder::within(max_pixels);
        let decoded = self.pngs.into_iter().map(|png| decoder.decode(png));
        let decoded = decoded.collect::<Result<Vec<_>, _>>().map_err(|error| format!("a picture: {error}"))?;
        let scripts: Vec<_> = self.scripts.into_iter().map(Arc::new).collect();
        let unpack = |packed: PackedKind| match packed {
            PackedKind::Placeholder(foreign) => Ok(Arc::new(Kind::placeholder(foreign))),
            PackedKind::Custom { spec, pictures, script } => {
                let spec = text::parse(&spec).map_err(|fault| fault.cause)?;
                let mut source = PackedPictures { names: &pictures, decoded: &decoded };
                let mut kind = compile(&spec, Origin::Pack, &mut source).map_err(|error| error.to_string())?;
                kind.script =
                    script.map(|index| scripts.get(index).cloned().ok_or("a script is missing")).transpose()?;
                Ok(Arc::new(kind))
            }
        };
        self.kinds.into_iter().map(unpack).collect()
    }
}

/// Appends a copy of an item, and gives its index.
fn push<T: Clone>(list: &mut Vec<T>, item: &T) -> usize {
    list.push(item.clone());
    list.len() - 1
}

struct PackedPictures<'a> {
    names: &'a [(String, usize)],
    decoded: &'a [Arc<Picture>],
}

impl Pictures for PackedPictures<'_> {
    fn get(&mut self, name: &str) -> Result<(Arc<Picture>, bool), String> {
        match self.names.iter().find(|(own, _)| own == name) {
            Some(&(_, index)) => Ok((self.decoded.get(index).ok_or("it is missing")?.clone(), true)),
            None => Ok((built_in::picture(name)?, false)),
        }
    }
}
