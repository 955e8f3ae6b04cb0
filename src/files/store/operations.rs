//! Renaming, copying, restoring and deleting builds. Only purging a deleted build destroys anything.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::names::{DELETED_FILE_NAMES, real_path};
use super::recent::Recent;
use crate::build::MAX_FILE_BYTES;
use crate::files::{Access, FileError, Home, disk, format};
use crate::text;

/// The file in a deleted build's folder that records the build's original path.
const ORIGIN: &str = "origin.txt";

/// An operation on a build. The build's path is passed separately, to [`Home::manage`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BuildOperation {
    Rename(String),
    /// Copies the build, including its unsaved work, under this name.
    Duplicate(String),
    /// Copies the build's backup to a new build with this name.
    Restore(String),
    /// Moves the build's files to a folder in the trash.
    Delete,
    /// Brings a deleted build back. The path that goes with this operation is the build's folder in the trash.
    Undelete,
    /// Destroys a deleted build. Its path is the build's folder in the trash too.
    Purge,
}

impl Home {
    /// Carries out an operation on the build at `path`, and returns the path of the resulting build.
    pub(crate) fn manage(&self, path: &Path, operation: &BuildOperation) -> Result<PathBuf, FileError> {
        let [file, backup, autosave, _] = self.files_of(path);
        if !matches!(operation, BuildOperation::Duplicate(_) | BuildOperation::Restore(_)) {
            // A failure is ignored, because the thumbnail is only a cache and may not exist.
            fs::remove_file(self.thumbnail_of(path)).ok();
        }
        match operation {
            BuildOperation::Rename(name) => self.rename(path, name),
            BuildOperation::Duplicate(name) => {
                self.copy_as(if autosave.exists() { &autosave } else { &file }, path, name)
            }
            BuildOperation::Restore(name) => self.copy_as(&backup, path, name),
            BuildOperation::Delete => self.delete(path),
            BuildOperation::Undelete => self.undelete(path),
            BuildOperation::Purge => purge(path).map(|()| path.to_owned()),
        }
    }

    /// The paths of a build's file, its backup, its autosave and its history.
    fn files_of(&self, path: &Path) -> [PathBuf; 4] {
        [path.to_owned(), path.with_added_extension("bak"), self.autosave_of(path), self.history_of(path)]
    }

    /// Makes a new build from `source`, which is one of the files of the build at `original`.
    fn copy_as(&self, source: &Path, original: &Path, name: &str) -> Result<PathBuf, FileError> {
        let copy = self.new_path(name);
        disk::write_with_access(&copy, renamed(source, name)?.as_bytes(), Access::Like(original)).map(|()| copy)
    }

    /// Changes the name inside a build. A file in the builds folder is also renamed to match, and a file elsewhere
    /// keeps its path.
    fn rename(&self, from: &Path, name: &str) -> Result<PathBuf, FileError> {
        let stays = from.parent() != Some(&real_path(&self.builds())) || self.path_for(name) == from;
        let to = if stays { from.to_owned() } else { self.new_path(name) };
        let [file, _, autosave, _] = self.files_of(from);
        for path in [file, autosave].iter().filter(|path| path.exists()) {
            let (was_known, modified) = (!self.has_changed_externally(path), disk::modified(path));
            disk::write_atomically(path, renamed(path, name)?.as_bytes())?;
            // The modification times show whether the autosave is based on this file, so they are restored. A failure
            // is ignored, because the rename has succeeded and at worst the autosave is recovered as a copy.
            modified
                .inspect(|&time| _ = File::options().write(true).open(path).and_then(|file| file.set_modified(time)));
            self.note(path, disk::stamp(path).filter(|_| was_known));
        }
        if !stays {
            self.move_files(&self.files_of(from), &self.files_of(&to))?;
            Recent::load(self).unwrap_or_default().moved(from, &to).save(self)?;
        }
        Ok(to)
    }

    fn delete(&self, path: &Path) -> Result<PathBuf, FileError> {
        let stem = super::file_stem(&path.file_stem().unwrap_or_default().to_string_lossy());
        let folder = disk::unused_path(&self.trash(), &stem, "deleted", Path::exists);
        disk::write_atomically(&folder.join(ORIGIN), path.to_string_lossy().as_bytes())?;
        let moved = self.move_files(&self.files_of(path), &DELETED_FILE_NAMES.map(|name| folder.join(name)));
        moved.inspect_err(|_| remove_trash_folder(&folder))?;
        // The build is forgotten so that a new build of the same name does not inherit its viewpoint. A failure is
        // ignored, because the deletion itself has succeeded.
        Recent::load(self).unwrap_or_default().without(path).save(self).ok();
        Ok(folder)
    }

    /// Moves a deleted build back to its original path, or to the builds folder if that path is gone or taken.
    fn undelete(&self, folder: &Path) -> Result<PathBuf, FileError> {
        let origin = PathBuf::from(&*String::from_utf8_lossy(&disk::read(&folder.join(ORIGIN), 1 << 20)?));
        let is_free = origin.parent().is_some_and(Path::is_dir) && !self.is_taken(&origin);
        let to =
            if is_free { origin } else { self.new_path(&origin.file_stem().unwrap_or_default().to_string_lossy()) };
        self.move_files(&DELETED_FILE_NAMES.map(|name| folder.join(name)), &self.files_of(&to))?;
        remove_trash_folder(folder);
        // A build that was never saved has no file, so it is listed only if it is among the recent builds.
        Recent::load(self).unwrap_or_default().listing(&to).save(self).map(|()| to)
    }

    /// Moves those of a build's files that exist. If one move fails, the earlier moves are undone.
    fn move_files(&self, from: &[PathBuf; 4], to: &[PathBuf; 4]) -> Result<(), FileError> {
        let moves: Vec<_> = from.iter().zip(to).filter(|(from, _)| from.exists()).collect();
        for (done, &(from, to)) in moves.iter().enumerate() {
            let was_known = !self.has_changed_externally(from);
            if let Err(error) = move_file(from, to) {
                // A failure to move a file back is ignored, because nothing more can be done and the first error is
                // reported.
                moves[..done].iter().for_each(|(from, to)| _ = move_file(to, from));
                return Err(FileError::because(from, format!("cannot move it: {error}")));
            }
            self.note(to, disk::stamp(to).filter(|_| was_known));
        }
        Ok(())
    }
}

/// The text of the build file at `path`, with the build's name changed to `name`.
pub(super) fn renamed(path: &Path, name: &str) -> Result<String, FileError> {
    let bytes = disk::read(path, MAX_FILE_BYTES)?;
    text::decode(&bytes).and_then(|text| format::renamed(&text, name)).map_err(|fault| FileError::at(path, fault))
}

/// Moves a file and keeps its modification time and its permissions, even from one file system to another.
fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map(fs::create_dir_all).transpose()?;
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let copy_and_remove = || {
                let mut copy = Access::Like(from).create(to)?;
                io::copy(&mut File::open(from)?, &mut copy)?;
                copy.set_modified(fs::metadata(from)?.modified()?)?;
                copy.commit().and_then(|()| fs::remove_file(from))
            };
            // A failure to remove the partial copy is ignored, because the original is intact and the first error
            // matters more.
            copy_and_remove().inspect_err(|_| _ = fs::remove_file(to))
        }
        outcome => outcome,
    }
}

/// Destroys the files that the game put in a deleted build's folder. Any others stay, and so then does the folder.
fn purge(folder: &Path) -> Result<(), FileError> {
    for path in DELETED_FILE_NAMES.map(|name| folder.join(name)).iter().filter(|path| path.exists()) {
        fs::remove_file(path).map_err(|error| FileError::because(path, format!("cannot remove it: {error}")))?;
    }
    remove_trash_folder(folder);
    Ok(())
}

/// Removes a deleted build's folder, unless any of the build's files are still in it.
fn remove_trash_folder(folder: &Path) {
    if !DELETED_FILE_NAMES.iter().any(|name| folder.join(name).exists()) {
        // A failure is ignored, because the folder that stays behind holds no build.
        fs::remove_file(folder.join(ORIGIN)).and_then(|()| fs::remove_dir(folder)).ok();
    }
}
