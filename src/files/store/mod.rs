//! The player's builds: opening, saving, and the autosaves that keep unsaved work.
//!
//! Every open build has a path, even before it is first saved. Only a save writes there. Unsaved
//! work goes to an autosave of its own, which the next opening of that path picks up.

mod listing;
mod names;
mod operations;
mod preview;
mod recent;
#[cfg(test)]
mod tests;
mod versions;

use std::fs;
use std::path::{Path, PathBuf};

use glam::{IVec3, Vec3};
pub(crate) use listing::Entry;
pub(crate) use names::file_stem;
use names::real_path;
pub(crate) use operations::BuildOperation;
pub(crate) use preview::Preview;
use recent::Recent;
pub(crate) use versions::KnownVersions;

use super::{Access, Document, Export, FileError, Home, Packs, Pose, SavedView, disk, shown};
use crate::build::Refusal;
use crate::rules::land::Landscape;

/// A build that comes with the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sample {
    pub name: &'static str,
    text: &'static str,
}

impl Sample {
    /// A copy of the build, with no name.
    fn document(self, packs: &Packs) -> Result<Document, FileError> {
        Ok(Document { name: String::new(), ..Document::from_ron(self.text, packs)? })
    }
}

/// The builds that come with the game. A new player starts in the first of them.
pub(crate) const SAMPLES: [Sample; 8] = [
    Sample { name: "Little island", text: include_str!("../../../assets/builds/island.ron") },
    Sample { name: "Starter yard", text: include_str!("../../../assets/builds/starter.ron") },
    Sample { name: "Harbour", text: include_str!("../../../assets/builds/harbour.ron") },
    Sample { name: "Market street", text: include_str!("../../../assets/builds/street.ron") },
    Sample { name: "Cottage", text: include_str!("../../../assets/builds/cottage.ron") },
    Sample { name: "Village", text: include_str!("../../../assets/builds/village.ron") },
    Sample { name: "Garden", text: include_str!("../../../assets/builds/garden.ron") },
    Sample { name: "Castle", text: include_str!("../../../assets/builds/castle.ron") },
];

/// All that a new build is generated from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Plot {
    pub landscape: Landscape,
    pub parcels: IVec3,
    pub seed: u64,
}

impl Plot {
    /// The new build, with no name. The player starts on dry land if there is any.
    pub(crate) fn document(self) -> Result<Document, Refusal> {
        let mut document = Document::new(self.landscape.generate(self.parcels, self.seed)?);
        let looking_inland = |feet| SavedView { feet, yaw: -135.0, pitch: -4.0, flying: false };
        document.pose.view = Landscape::arrival(&document.build).map(looking_inland);
        Ok(document)
    }
}

const EMPTY: &str = "(version: 1, blocks: [])";

/// A build, ready to be played.
#[derive(Debug)]
pub(crate) struct Opened {
    pub document: Document,
    pub path: PathBuf,
    /// Whether the document came from an autosave, and so differs from its file.
    pub recovered: bool,
    /// Whether there was an autosave that could not be read.
    pub had_damaged_autosave: bool,
    /// What the player should be told.
    pub warnings: Vec<String>,
}

impl Opened {
    fn new(document: Document, path: PathBuf) -> Self {
        Self { document, path, recovered: false, had_damaged_autosave: false, warnings: Vec::new() }
    }
}

impl Home {
    /// Opens a build with its unsaved work. A `.ron` that does not exist starts empty.
    pub(crate) fn open(&self, path: &Path, packs: &Packs) -> Result<Opened, FileError> {
        if super::is_imported(path) {
            return self.import(path, packs);
        }
        let path = real_path(path);
        let is_new = disk::has_extension(&path, "ron") && !path.try_exists().unwrap_or(true);
        let stamp = disk::stamp(&path);
        let error = match if is_new { Document::from_ron(EMPTY, packs) } else { Document::load(&path, packs) } {
            Ok(document) => {
                self.note(&path, stamp);
                return Ok(self.resume(document, path, packs));
            }
            Err(error) if path.with_added_extension("bak").is_file() => {
                error.hinting("the version before it is in its .bak")
            }
            Err(error) => error,
        };
        // A broken file must not hide the work that was done since it was saved.
        let autosave = self.autosave_of(&path);
        self.note(&autosave, disk::stamp(&autosave));
        let document = Document::load(&autosave, packs).map_err(|_| error.clone())?;
        let warnings = [error.to_string()].into_iter().chain(document.missing_kinds()).collect();
        Ok(Opened { recovered: true, warnings, ..Opened::new(document, path) })
    }

    /// Opens the last build, or failing that the first sample.
    pub(crate) fn open_last(&self, packs: &Packs) -> Result<Opened, FileError> {
        let (recent, mut warnings) = match Recent::load(self) {
            Ok(recent) => (recent, Vec::new()),
            Err(warning) => (Recent::default(), vec![warning]),
        };
        let last = recent.paths().find(|path| self.is_taken(path)).map(|path| self.open(path, packs));
        let mut opened = match last.transpose() {
            Ok(Some(opened)) => opened,
            failed => {
                warnings.extend(failed.err().map(|error| format!("Your last build did not open. {error}")));
                // A player who has only walked about in it goes on from where they were.
                self.resume(SAMPLES[0].document(packs)?, self.new_path(SAMPLES[0].name), packs)
            }
        };
        opened.warnings.extend(warnings);
        Ok(opened)
    }

    /// Begins a new build as a copy of a sample.
    pub(crate) fn start(&self, sample: Sample, packs: &Packs) -> Result<Opened, FileError> {
        Ok(self.begin(sample.document(packs)?, self.new_path(sample.name), packs))
    }

    /// Begins a new build that has nothing but its landscape.
    pub(crate) fn start_on(&self, plot: Plot, packs: &Packs) -> Result<Opened, FileError> {
        let path = self.new_path(if plot.landscape == Landscape::Lawn { "Empty yard" } else { plot.landscape.name() });
        // Reading its text gives the build the installed kinds, by the same rules as for any other.
        let text = plot.document().map_err(|refusal| FileError::because(&path, refusal))?.to_ron()?;
        Ok(self.begin(Document::from_ron(&text, packs)?, path, packs))
    }

    /// Begins a new build as a copy of another program's model, so that saving never overwrites it. The player starts in
    /// front of the model.
    fn import(&self, path: &Path, packs: &Packs) -> Result<Opened, FileError> {
        let mut document = Document::load(path, packs)?;
        document.pose.view = document.build.extent().map(|cells| {
            let size = cells.bounds().size();
            let back = (size.x.max(size.y) * 0.8).clamp(5.0, (size.max_element() / 2.0).max(18.0));
            let feet = Vec3::new(size.x / 2.0, 0.0, size.z + back);
            SavedView {
                feet,
                yaw: 0.0,
                pitch: (size.y / 2.0 - crate::rules::body::EYE_HEIGHT).atan2(back + size.z / 2.0).to_degrees(),
                flying: false,
            }
        });
        let path = self.new_path(&document.name);
        Ok(Opened::new(document, path))
    }

    /// Finishes opening a new build. It starts from its own view, even if one that was never saved had its path before.
    fn begin(&self, document: Document, path: PathBuf, packs: &Packs) -> Opened {
        let pose = document.pose.clone();
        let mut opened = self.resume(document, path, packs);
        opened.document.pose = pose;
        opened
    }

    /// Finishes opening a document: restores its autosave or the player's last pose, and names it if it has no name.
    fn resume(&self, document: Document, path: PathBuf, packs: &Packs) -> Opened {
        let mut opened = Opened::new(document, path);
        self.recover(&mut opened, packs);
        if let Some(pose) =
            Recent::load(self).ok().and_then(|recent| recent.pose(&opened.path)).filter(|_| !opened.recovered)
        {
            opened.document.pose = pose;
        }
        if opened.document.name.trim().is_empty() {
            opened.document.name = opened.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        }
        opened.warnings.extend(opened.document.missing_kinds());
        opened
    }

    /// Replaces the opened document with its autosave, if there is an autosave and it is safe to use.
    fn recover(&self, opened: &mut Opened, packs: &Packs) {
        let autosave = self.autosave_of(&opened.path);
        if !autosave.exists() {
            return;
        }
        self.note(&autosave, disk::stamp(&autosave));
        match Document::load(&autosave, packs) {
            Err(error) => {
                opened.had_damaged_autosave = true;
                opened.warnings.push(format!("The autosave is damaged. {}", disk::set_aside(&autosave, &error)));
            }
            // Another program has changed the file since the autosave began, so both versions are kept.
            Ok(work) if versions::has_diverged(&opened.path, &autosave) => {
                opened.warnings.push(match self.save_recovered_copy(work, &opened.path) {
                    Ok(copy) => {
                        self.discard_autosave(&opened.path);
                        format!("Something else has changed this build. Your unsaved work is now in {}", shown(&copy))
                    }
                    Err(error) => disk::set_aside(&autosave, &error),
                });
            }
            Ok(work) => (opened.document, opened.recovered) = (work, true),
        }
    }

    /// Saves the unsaved work of the build at `path` as a build of its own, and returns the path of that.
    pub(crate) fn save_recovered_copy(&self, work: Document, path: &Path) -> Result<PathBuf, FileError> {
        let name = format!("{} (recovered)", work.name);
        let copy = self.new_path(&name);
        Document { name, ..work }.save_with_access(&copy, Access::Like(path)).map(|()| copy)
    }

    #[cfg(test)]
    pub(crate) fn save(&self, document: &Document, path: &Path) -> Result<Option<String>, FileError> {
        self.save_as(document, path, path)
    }

    /// Saves the build that was at `from` at `to`, which is usually the same, and discards its autosave. The result may
    /// hold a remark to show to the player.
    pub(crate) fn save_as(&self, document: &Document, from: &Path, to: &Path) -> Result<Option<String>, FileError> {
        let remark = self.replace(to, to, &document.name, || document.save_with_access(to, Access::Like(from)))?;
        [from, to].into_iter().for_each(|path| self.discard_autosave(path));
        Ok(remark)
    }

    pub(crate) fn autosave(&self, document: &Document, path: &Path) -> Result<Option<String>, FileError> {
        let autosave = self.autosave_of(path);
        let text = self.basis_of(path) + &document.to_ron()?;
        let write = || disk::write_with_access(&autosave, text.as_bytes(), Access::Private);
        self.replace(&autosave, path, &document.name, write)
    }

    pub(crate) fn discard_autosave(&self, path: &Path) {
        let autosave = self.autosave_of(path);
        if !self.has_changed_externally(&autosave) {
            // A failure is ignored, because usually there is no autosave. An autosave that stays behind is based on an
            // older file, so it is later recovered as a copy.
            // A history that stays behind is not used with any other work.
            [autosave, self.history_of(path)].into_iter().for_each(|file| _ = fs::remove_file(file));
        }
    }

    /// Records `path` as the most recent build, with the player's pose. The build's own file is not touched.
    pub(crate) fn remember(&self, path: &Path, pose: &Pose) -> Result<(), FileError> {
        Recent::load(self).unwrap_or_default().with(path, pose).save(self)
    }

    /// Writes a build to the exports folder under an unused name. Returns the path, and any remarks for the player.
    pub(crate) fn export(&self, document: &Document, format: Export) -> Result<(PathBuf, Vec<String>), FileError> {
        let path = disk::unused_path(&self.exports(), &file_stem(&document.name), format.extension(), Path::exists);
        document.export(format, &path).map(|remarks| (path, remarks))
    }

    /// Writes a build to the stamps folder under an unused name, and returns the path.
    pub(crate) fn keep_stamp(&self, stamp: &Document) -> Result<PathBuf, FileError> {
        let path = disk::unused_path(&self.stamps(), &file_stem(&stamp.name), "ron", Path::exists);
        stamp.save(&path).map(|()| path)
    }
}
