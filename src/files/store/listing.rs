//! Lists the files that the player can choose from when they look for a build, a model or a stamp.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::names::real_path;
use super::recent::Recent;
use crate::files::{Home, disk};

/// The most entries that are listed from one folder. Any others are left out.
const MAX_ENTRIES: usize = 400;

/// A file or folder in a listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub path: PathBuf,
    pub is_folder: bool,
    pub has_unsaved_work: bool,
    pub has_backup: bool,
    /// When the file or its autosave was last changed, whichever is later.
    pub modified: Option<SystemTime>,
}

impl Home {
    fn entry(&self, path: PathBuf) -> Entry {
        let (autosaved, has_backup) =
            (disk::modified(&self.autosave_of(&path)), path.with_added_extension("bak").is_file());
        let modified = disk::modified(&path).max(autosaved);
        Entry { is_folder: path.is_dir(), has_unsaved_work: autosaved.is_some(), has_backup, modified, path }
    }

    /// The recent builds and the builds in the builds folder, most recently changed first.
    pub(crate) fn list(&self) -> Vec<Entry> {
        // If the list of recent builds or the builds folder cannot be read, the other is still listed.
        let recent = Recent::load(self).unwrap_or_default();
        let mut entries: Vec<_> =
            recent.paths().filter(|path| self.is_taken(path)).map(|path| self.entry(path.to_owned())).collect();
        let mut others = self.list_folder(&self.builds()).unwrap_or_default();
        others.retain(|entry| !entry.is_folder && !entries.contains(entry));
        entries.extend(others);
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.modified));
        entries
    }

    /// The folder of each deleted build, most recently changed first.
    pub(crate) fn list_deleted(&self) -> Vec<Entry> {
        let mut entries = self.list_folder(&self.trash()).unwrap_or_default();
        entries.retain(|entry| entry.is_folder);
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.modified));
        entries
    }

    /// A folder's builds and models, followed by its subfolders, each sorted by name. Hidden files are left out.
    pub(crate) fn list_folder(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let visible = fs::read_dir(real_path(folder))?
            .flatten()
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let is_wanted = |path: &PathBuf| {
            path.is_dir() || ((disk::has_extension(path, "ron") || crate::files::is_imported(path)) && path.is_file())
        };
        let mut entries: Vec<_> = visible
            .map(|entry| entry.path())
            .filter(is_wanted)
            .take(MAX_ENTRIES)
            .map(|path| self.entry(path))
            .collect();
        entries.sort_by_cached_key(|entry| (entry.is_folder, entry.path.to_string_lossy().to_lowercase()));
        Ok(entries)
    }
}
