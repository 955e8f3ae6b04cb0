//! Packs: a list of kinds and their pictures, from the game, a folder or a build.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use ron::value::RawValue;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::kind::{KindError, Origin, Pictures, compile, with_parts};
use super::picture::PictureDecoder;
use super::schema::{BoxSpec, KindSpec, PackFile, VERSION};
use super::{Colour, Foreign, Kind, MinecraftRules, Picture, aseprite, built_in};
use crate::script::Script;
use crate::text::{self, Fault};

pub(super) const MAX_KINDS: usize = 4096;

/// Reads one of a pack's files by name, or says why not.
type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Kinds that were defined together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pack {
    pub kinds: Vec<Arc<Kind>>,
    pub minecraft: MinecraftRules,
    /// What the top level of its script printed, and warnings about its kinds.
    pub messages: Vec<String>,
}

/// An error in the kind at `index` of a pack's list. `clue` helps to find the line: see [`KindError::clue`].
#[derive(Debug)]
pub(super) struct InvalidKind {
    index: usize,
    clue: Option<String>,
    pub cause: String,
}

impl Pack {
    pub(super) fn built_in() -> Self {
        let mut read = |name: &str| {
            built_in::FILES.get_file(name).map_or_else(|| no_files(name), |file| Ok(file.contents().to_vec()))
        };
        let mut parse = |file: &str| {
            Self::parse_from("built-in", built_in::text(file), &Origin::BuiltIn, &mut read)
                .expect("the built-in pack is valid")
                .kinds
        };
        let mut kinds = parse(built_in::FIRST_FILE);
        // The fields that these kinds have gained since the first release change nothing in a file.
        kinds.iter_mut().map(Arc::make_mut).for_each(|kind| kind.needs_version_2 = kind.is_implied_by_version_2());
        for mut kind in built_in::LATER_FILES.into_iter().flat_map(parse) {
            Arc::make_mut(&mut kind).needs_version_2 = true;
            kinds.push(kind);
        }
        Self { kinds, ..Self::default() }
    }

    /// Reads the text of the pack with this name. `read` supplies the pictures and the script that it names.
    pub(crate) fn parse(name: &str, text: &str, read: ReadFile) -> Result<Self, Fault> {
        Self::parse_from(name, text, &Origin::Pack, read)
    }

    fn parse_from(name: &str, text: &str, origin: &Origin, read: ReadFile) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        #[serde(rename = "Pack")]
        struct Spans<'a> {
            #[serde(borrow)]
            kinds: Vec<&'a RawValue>,
        }

        let PackFile { mut kinds, script, minecraft, .. } =
            text::parse_versioned(text, VERSION, |file: &PackFile| file.version)?;
        let script = script
            .map(|file| {
                read_script(name, &file, read).map_err(|cause| Fault::new(text::line_with(text, 1, "script:"), cause))
            })
            .transpose()?;
        let definitions =
            script.as_ref().map(Script::definitions).transpose().map_err(|error| Fault::new(None, error))?;
        let (defined, functions, messages) =
            definitions.map(|found| (found.kinds, found.functions, found.messages)).unwrap_or_default();
        let (written, lines): (_, Vec<_>) = (kinds.len(), defined.iter().map(|&(_, line)| line).collect());
        kinds.extend(defined.into_iter().map(|(kind, _)| kind));

        let compiled = check_hooks(&kinds, |name| functions.contains(name))
            .and_then(|()| read_aseprite_sheets(&mut kinds, read))
            .and_then(|()| Self::compile(&kinds, origin, script.as_ref(), read, &mut PictureDecoder::default()));
        compiled.map(|pack| Self { messages: [messages, pack.messages].concat(), minecraft, ..pack }).map_err(
            |InvalidKind { index, clue, cause }| {
                if let Some((script, place)) = script.zip(index.checked_sub(written)) {
                    return Fault::new(None, script.error(lines[place], cause));
                }
                let spans = text::parse::<Spans>(text).ok();
                let start = spans.and_then(|spans| text::line_of(text, spans.kinds.get(index)?));
                Fault::new(
                    start.zip(clue).and_then(|(start, clue)| text::line_with(text, start, &clue)).or(start),
                    cause,
                )
            },
        )
    }

    pub(super) fn compile(
        specs: &[KindSpec],
        origin: &Origin,
        script: Option<&Arc<Script>>,
        read: ReadFile,
        decoder: &mut PictureDecoder,
    ) -> Result<Self, InvalidKind> {
        if specs.len() > MAX_KINDS {
            return Err(InvalidKind {
                index: MAX_KINDS,
                clue: None,
                cause: KindError::TooMany("kinds", MAX_KINDS).to_string(),
            });
        }
        let mut pictures = PictureCache { read, decoder, decoded: BTreeMap::new() };
        let mut names = FxHashSet::default();
        let mut kinds = Vec::new();
        for (index, spec) in specs.iter().enumerate() {
            let compiled =
                with_parts(spec, &specs[..index]).and_then(|spec| compile(&spec, origin.clone(), &mut pictures));
            let mut kind = compiled.map_err(|error| InvalidKind::of(index, spec, error.clue(), error))?;
            if !names.insert(kind.name().to_owned()) {
                return Err(InvalidKind::of(index, spec, None, "the pack already has a kind with this name"));
            }
            kind.script = script.cloned();
            kinds.push(Arc::new(kind));
        }
        Ok(Self { messages: kinds.iter().flat_map(|kind| kind.warnings()).collect(), kinds, ..Self::default() })
    }
}

impl InvalidKind {
    fn of(index: usize, spec: &KindSpec, clue: Option<String>, cause: impl std::fmt::Display) -> Self {
        Self { index, clue, cause: format!("kind {:?}: {cause}", spec.name) }
    }
}

fn read_script(pack: &str, file: &str, read: ReadFile) -> Result<Arc<Script>, String> {
    let source = read(file)
        .and_then(|bytes| text::decode(&bytes).map(|source| source.into_owned()).map_err(|fault| fault.to_string()));
    source.map(|source| Arc::new(Script::new(pack, file, &source))).map_err(|cause| format!("script {file:?}: {cause}"))
}

/// Fills in each sprite whose `sheet` is one of Aseprite's JSON files.
fn read_aseprite_sheets(specs: &mut [KindSpec], read: ReadFile) -> Result<(), InvalidKind> {
    for (index, spec) in specs.iter_mut().enumerate().take(MAX_KINDS) {
        let mut sprites = spec.sprites.iter_mut().filter(|sprite| sprite.sheet.to_ascii_lowercase().ends_with(".json"));
        let filled = sprites.try_for_each(|sprite| {
            let name = sprite.sheet.clone();
            read(&name)
                .and_then(|json| aseprite::fill_in(sprite, &json))
                .map_err(|cause| KindError::Sprite(name, cause))
        });
        filled.map_err(|error| InvalidKind::of(index, spec, error.clue(), error))?;
    }
    Ok(())
}

/// Checks that every hook names a script function for which `exists` is true.
pub(super) fn check_hooks(specs: &[KindSpec], exists: impl Fn(&str) -> bool) -> Result<(), InvalidKind> {
    specs.iter().enumerate().try_for_each(|(index, spec)| {
        let missing = spec.hooks().into_iter().flatten().find(|name| !exists(name));
        missing.map_or(Ok(()), |name| {
            Err(InvalidKind::of(
                index,
                spec,
                Some(format!("{name:?}")),
                format!("the pack's script has no function called {name:?}"),
            ))
        })
    })
}

fn no_files(_: &str) -> Result<Vec<u8>, String> {
    Err("there is no such file".to_owned())
}

impl Kind {
    /// The placeholder for an unknown kind: one cell with a conspicuous texture.
    pub(crate) fn placeholder(foreign: Foreign) -> Self {
        placeholder().clone().standing_for(foreign)
    }
}

fn placeholder() -> &'static Kind {
    static PLACEHOLDER: LazyLock<Arc<Kind>> = LazyLock::new(|| {
        let marked = BoxSpec { to: (16, 16, 16), colour: Some(Colour::hex(0xff7ad9)), ..BoxSpec::default() };
        let spec = KindSpec {
            name: "unknown".into(),
            texture: Some("unknown".into()),
            boxes: vec![marked],
            ..KindSpec::default()
        };
        let pack = Pack::compile(&[spec], &Origin::BuiltIn, None, &mut no_files, &mut PictureDecoder::default());
        pack.expect("the placeholder is valid").kinds.remove(0)
    });
    &PLACEHOLDER
}

/// Loads a pack's pictures, and decodes each only once. A name without `.png` refers to a built-in picture.
struct PictureCache<'a, 'b> {
    read: ReadFile<'a>,
    decoder: &'b mut PictureDecoder,
    decoded: BTreeMap<String, Arc<Picture>>,
}

impl Pictures for PictureCache<'_, '_> {
    fn get(&mut self, name: &str) -> Result<(Arc<Picture>, bool), String> {
        if !name.to_lowercase().ends_with(".png") {
            return built_in::picture(name).map(|picture| (picture, false));
        }
        if !self.decoded.contains_key(name) {
            let picture = self.decoder.decode((self.read)(name)?).map_err(|error| error.to_string())?;
            self.decoded.insert(name.to_owned(), picture);
        }
        Ok((self.decoded[name].clone(), true))
    }
}
