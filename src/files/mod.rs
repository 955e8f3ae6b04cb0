//! Builds and packs on disk. `docs/files.md` describes the format and the folders.

mod access;
pub(crate) mod disk;
mod error;
mod format;
#[cfg(test)]
mod fuzz;
mod glb;
mod home;
mod minecraft;
mod packs;
mod pose;
mod settings;
mod store;
mod vox;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

pub(crate) use access::Access;
pub(crate) use disk::{has_extension, shown, unused_path, write_atomically, write_png};
pub use error::FileError;
pub(crate) use home::Home;
pub(crate) use minecraft::Figures as MinecraftFigures;
pub use packs::Packs;
pub(crate) use pose::{Pose, SavedView, ViewEntry};
pub(crate) use settings::{Graphics, NumericSetting, Settings, load_small};
pub(crate) use store::{BuildOperation, Entry, KnownVersions, Opened, Plot, Preview, SAMPLES, Sample, file_stem};

use crate::build::{Block, Build, MAX_FILE_BYTES, Refusal};
use crate::catalog::Catalog;
use crate::rules::knight::Order;
use crate::space::Cell;
use crate::text;

/// All that a build's file holds.
///
/// ```
/// use blockyard::files::{Document, Export, Packs};
///
/// let text = r#"(version: 1, blocks: [(kind: "house", at: (0, 0, 0), repeat: (2, 1, 1))])"#;
/// let document = Document::from_ron(text, &Packs::default())?;
/// assert_eq!(document.build.count(), 2);
///
/// let folder = tempfile::tempdir()?;
/// document.export(Export::Glb, &folder.path().join("terrace.glb"))?;
///
/// let error = Document::from_ron("(version: 1,\nblocs: [])", &Packs::default()).unwrap_err();
/// assert_eq!(error.line(), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Document {
    /// The blocks.
    pub build: Build,
    /// What the player calls it. This is only ever text, and may be empty.
    pub name: String,
    /// The legs of each knight that has orders, with those orders. A session is given them as
    /// [`Command::Order`](crate::session::Command::Order)s.
    pub orders: Vec<(Block, Order)>,
    pub(crate) pose: Pose,
    /// How many blocks gravity moved as the file was read.
    pub(crate) fallen: usize,
    /// The file's ponds that could not be filled, and why.
    pub(crate) dry_ponds: Vec<(Cell, Refusal)>,
    /// What was approximated or left out as another program's file was read.
    pub(crate) import_remark: Option<String>,
    /// What the file held, if it was one of Minecraft's.
    pub(crate) minecraft: Option<MinecraftFigures>,
}

/// A format in which other programs take a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// MagicaVoxel's: the occupied cells.
    Vox,
    /// Binary glTF: the build as it looks.
    Glb,
    /// Version 3 of Sponge's schematic, for Minecraft: a block for each metre.
    Schem,
}

impl Export {
    /// The extension of its files, in lower case.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Vox => "vox",
            Self::Glb => "glb",
            Self::Schem => "schem",
        }
    }

    /// The format that a file's name asks for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        [Self::Vox, Self::Glb, Self::Schem].into_iter().find(|format| has_extension(path, format.extension()))
    }
}

/// Whether a file's name says that it is another program's, which opens as a new build.
fn is_imported(path: &Path) -> bool {
    minecraft::EXTENSIONS.iter().chain(&["vox"]).any(|extension| has_extension(path, extension))
}

impl Document {
    /// A document with no name.
    pub fn new(build: Build) -> Self {
        Self { build, ..Self::default() }
    }

    /// Reads a build's text. `packs` supplies kinds that are neither embedded nor built in.
    pub fn from_ron(text: &str, packs: &Packs) -> Result<Self, FileError> {
        Ok(format::read(text, packs)?)
    }

    /// The build's text. The same build always gives the same text.
    pub fn to_ron(&self) -> Result<String, FileError> {
        Ok(format::write(self)?)
    }

    /// Reads a build's file, or another program's if its name ends in `.vox`, `.schem`, `.litematic`, `.nbt` or
    /// `.schematic`.
    pub fn load(path: &Path, packs: &Packs) -> Result<Self, FileError> {
        if is_imported(path) {
            return Self::import(path, packs).map_err(|cause| FileError::because(path, cause));
        }
        let bytes = disk::read(path, MAX_FILE_BYTES)?;
        minecraft::refuse_if_minecrafts(&bytes).map_err(|cause| FileError::because(path, cause))?;
        text::decode(&bytes).and_then(|text| format::read(&text, packs)).map_err(|fault| FileError::at(path, fault))
    }

    fn import(path: &Path, packs: &Packs) -> Result<Self, Box<dyn Error>> {
        let read = |limit| disk::read_plainly(path, limit).map_err(|error| format!("cannot read it: {error}"));
        let mut document = match has_extension(path, "vox") {
            true => Self::new(vox::read(&read(vox::MAX_BYTES)?, Catalog::built_in())?),
            false => minecraft::read(&read(minecraft::MAX_BYTES)?, packs)?,
        };
        let (build, in_use) = (&document.build, document.build.kinds_in_use());
        let mut installed = packs.kinds();
        installed.retain(|kind| build.catalog().find(kind.name()).is_none_or(|id| !in_use.contains(&id)));
        for kind in installed {
            document.build.catalog_mut().define(kind)?;
        }
        Ok(Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), ..document })
    }

    /// Writes the build for another program, whole or not at all, and says what the format could not hold.
    pub fn export(&self, format: Export, path: &Path) -> Result<Vec<String>, FileError> {
        let made = match format {
            Export::Vox => vox::write(&self.build),
            Export::Glb => glb::write(&self.build, &self.name).map(|bytes| (bytes, Vec::new())),
            Export::Schem => minecraft::write(&self.build, &self.name),
        };
        let (bytes, remarks) = made.map_err(|error| FileError::because(path, format!("cannot write it: {error}")))?;
        write_atomically(path, &bytes).map(|()| remarks)
    }

    /// Writes a build's file, whole or not at all, and keeps what it replaces as `.bak`.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        self.save_with_access(path, Access::Usual)
    }

    /// Writes a build's file, unless something is there already.
    pub(crate) fn save_as_new(&self, path: &Path) -> Result<(), FileError> {
        disk::write_new(path, format::write(self).map_err(|fault| FileError::at(path, fault))?.as_bytes())
    }

    fn save_with_access(&self, path: &Path, access: Access) -> Result<(), FileError> {
        let text = format::write(self).map_err(|fault| FileError::at(path, fault))?;
        disk::write_with_backup(path, text.as_bytes(), access)
    }

    /// What the player should know of a build that did load: the kinds that it lacks, what fell, the ponds that
    /// could not be filled, and what was lost from another program's file.
    pub fn warnings(&self) -> Vec<String> {
        let fallen = (self.fallen > 0)
            .then(|| format!("gravity is on, and moved {} to rest", text::counted(self.fallen, "block")));
        let dry = self.dry_ponds.iter().map(|(cell, refusal)| format!("the pond at {cell} is dry, because {refusal}"));
        self.missing_kinds().chain(fallen).chain(dry).chain(self.import_remark.clone()).collect()
    }

    pub(crate) fn missing_kinds(&self) -> impl Iterator<Item = String> {
        let foreign = self.build.kinds_in_use().into_iter().filter_map(|id| self.build.catalog()[id].foreign());
        let names: BTreeSet<_> = foreign.map(|foreign| &foreign.name).collect();
        names.into_iter().map(|name| {
            format!(
                "no kind called {name:?} is installed, or it does not fit here, or its pictures are too large for this \
                 build; its blocks are kept as placeholders"
            )
        })
    }
}
