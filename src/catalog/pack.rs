//! Packs: a list of kinds and their pictures, from the game, a folder or a build.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use ron::value::RawValue;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::kind::{KindError, Origin, Pictures, compile, with_parts};
use super::picture::PixelBudget;
use super::schema::{BoxSpec, HouseSpec, KindSpec, PackFile, VERSION};
use super::{Colour, Kind, Picture};
use crate::text::{self, Fault};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/pack");

const MAX_KINDS: usize = 4096;

/// Reads one of a pack's files by name, or says why not.
type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Kinds that were defined together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pack {
    pub kinds: Vec<Arc<Kind>>,
}

/// What is wrong with the kind at an index. See [`KindError::clue`].
#[derive(Debug)]
struct Flaw {
    index: usize,
    clue: Option<String>,
    cause: String,
}

impl Pack {
    pub(super) fn built_in() -> Self {
        Self::parse_from(built_in_text(), &Origin::BuiltIn, &mut no_files).expect("the built-in pack is valid")
    }

    /// Reads a pack's text. `read` supplies the pictures that it names.
    pub(crate) fn parse(text: &str, read: ReadFile) -> Result<Self, Fault> {
        Self::parse_from(text, &Origin::Pack, read)
    }

    fn parse_from(text: &str, origin: &Origin, read: ReadFile) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        #[serde(rename = "Pack")]
        struct Spans<'a> {
            #[serde(borrow)]
            kinds: Vec<&'a RawValue>,
        }

        let file: PackFile = text::parse_versioned(text, VERSION, |file: &PackFile| file.version)?;
        Self::compile(&file.kinds, origin, read, &mut PixelBudget::default()).map_err(|Flaw { index, clue, cause }| {
            let spans = text::parse::<Spans>(text).ok();
            let start = spans.and_then(|spans| text::line_of(text, spans.kinds.get(index)?));
            Fault::new(start.zip(clue).and_then(|(start, clue)| text::line_with(text, start, &clue)).or(start), cause)
        })
    }

    fn compile(specs: &[KindSpec], origin: &Origin, read: ReadFile, budget: &mut PixelBudget) -> Result<Self, Flaw> {
        if specs.len() > MAX_KINDS {
            return Err(Flaw {
                index: MAX_KINDS,
                clue: None,
                cause: KindError::TooMany("kinds", MAX_KINDS).to_string(),
            });
        }
        let mut shelf = Shelf { read, budget, decoded: BTreeMap::new() };
        let mut names = FxHashSet::default();
        let mut kinds = Vec::new();
        for (index, spec) in specs.iter().enumerate() {
            let fault = |clue, cause: String| Flaw { index, clue, cause: format!("kind {:?}: {cause}", spec.name) };
            let kind = with_parts(spec, &specs[..index])
                .and_then(|spec| compile(&spec, origin.clone(), &mut shelf))
                .map_err(|error| fault(error.clue(), error.to_string()))?;
            if !names.insert(kind.name().to_owned()) {
                return Err(fault(None, "the pack already has a kind with this name".to_owned()));
            }
            kinds.push(Arc::new(kind));
        }
        Ok(Self { kinds })
    }
}

fn built_in_text() -> &'static str {
    BUILT_IN.get_file("pack.ron").and_then(|file| file.contents_utf8()).unwrap_or_default()
}

/// The game's own house, on which every other builds.
pub(super) fn usual_house() -> &'static HouseSpec {
    static HOUSE: LazyLock<HouseSpec> = LazyLock::new(|| {
        let file: PackFile = text::parse(built_in_text()).expect("the built-in pack is valid");
        file.kinds.into_iter().find_map(|kind| kind.house).unwrap_or_default()
    });
    &HOUSE
}

fn no_files(_: &str) -> Result<Vec<u8>, String> {
    Err("there is no such file".to_owned())
}

/// The kind that every placeholder is a copy of.
pub(super) fn placeholder() -> &'static Kind {
    static PLACEHOLDER: LazyLock<Arc<Kind>> = LazyLock::new(|| {
        let marked = BoxSpec { to: (16, 16, 16), colour: Some(Colour::hex(0xff7ad9)), ..BoxSpec::default() };
        let spec = KindSpec {
            name: "unknown".into(),
            texture: Some("unknown".into()),
            boxes: vec![marked],
            ..KindSpec::default()
        };
        let pack = Pack::compile(&[spec], &Origin::BuiltIn, &mut no_files, &mut PixelBudget::default());
        pack.expect("the placeholder is valid").kinds.remove(0)
    });
    &PLACEHOLDER
}

/// A pack's pictures, each decoded once. A name without `.png` is one of the game's own.
struct Shelf<'a, 'b> {
    read: ReadFile<'a>,
    budget: &'b mut PixelBudget,
    decoded: BTreeMap<String, Arc<Picture>>,
}

impl Pictures for Shelf<'_, '_> {
    fn get(&mut self, name: &str) -> Result<(Arc<Picture>, bool), String> {
        if !name.to_lowercase().ends_with(".png") {
            return built_in_picture(name).map(|picture| (picture, false));
        }
        if !self.decoded.contains_key(name) {
            let picture = Picture::decode((self.read)(name)?, self.budget).map_err(|error| error.to_string())?;
            self.decoded.insert(name.to_owned(), Arc::new(picture));
        }
        Ok((self.decoded[name].clone(), true))
    }
}

fn built_in_picture(name: &str) -> Result<Arc<Picture>, String> {
    static PICTURES: LazyLock<BTreeMap<&str, Arc<Picture>>> = LazyLock::new(|| {
        let pictures = BUILT_IN.files().filter_map(|file| {
            let name = file.path().to_str()?.strip_suffix(".png")?;
            let picture = Picture::decode(file.contents().to_vec(), &mut PixelBudget::default());
            Some((name, Arc::new(picture.expect("the built-in pictures are valid"))))
        });
        pictures.collect()
    });
    PICTURES.get(&*name.to_lowercase()).cloned().ok_or_else(|| {
        let known: Vec<_> = PICTURES.keys().copied().collect();
        format!("a file's name must end in .png, and the built-in pictures are {}", known.join(", "))
    })
}

/// Custom kinds and their pictures, as a build's file holds them.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename = "Pack", deny_unknown_fields)]
pub(crate) struct EmbeddedPack {
    kinds: Vec<KindSpec>,
    /// PNG files in base64, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pictures: BTreeMap<String, String>,
}

impl EmbeddedPack {
    /// Packs kinds up. They share a pack unless they mean different pictures by one name.
    ///
    /// Fails where [`open`](Self::open) would, so that no build is saved that cannot be opened.
    pub(crate) fn gather(kinds: &[&Kind]) -> Result<Vec<Self>, String> {
        let mut budget = PixelBudget::default();
        let mut packs: Vec<Self> = Vec::new();
        for kind in kinds {
            let encoded =
                kind.pictures.iter().map(|(name, picture)| (name.clone(), BASE64_STANDARD.encode(&picture.png)));
            let pictures: Vec<_> = encoded.collect();
            let agrees = |pack: &Self| {
                pack.kinds.len() < MAX_KINDS
                    && pictures.iter().all(|(name, png)| pack.pictures.get(name).is_none_or(|known| known == png))
            };
            let index = packs.iter().position(agrees).unwrap_or_else(|| {
                packs.push(Self::default());
                packs.len() - 1
            });
            for (_, picture) in kind.pictures.iter().filter(|(name, _)| !packs[index].pictures.contains_key(*name)) {
                budget.spend(picture.width, picture.height).map_err(|error| error.to_string())?;
            }
            packs[index].kinds.push(kind.spec.clone());
            packs[index].pictures.extend(pictures);
        }
        Ok(packs)
    }

    /// The kinds in all of a build's packs.
    pub(crate) fn open(packs: &[Self]) -> Result<Vec<Arc<Kind>>, String> {
        let mut budget = PixelBudget::default();
        let mut kinds = Vec::new();
        for pack in packs {
            let mut read = |name: &str| {
                let encoded = pack.pictures.get(name).ok_or("the build does not hold it")?;
                BASE64_STANDARD.decode(encoded).map_err(|error| format!("it is not base64 ({error})"))
            };
            let opened = Pack::compile(&pack.kinds, &Origin::Pack, &mut read, &mut budget);
            kinds.extend(opened.map_err(|Flaw { cause, .. }| format!("embedded {cause}"))?.kinds);
        }
        Ok(kinds)
    }
}
