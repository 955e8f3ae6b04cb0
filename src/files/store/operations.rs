//! Keeping the list of builds in order. No operation replaces or destroys anything.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::names::{DELETED_FILE_NAMES, real_path};
use super::recent::Recent;
use crate::files::{FileError, Home, disk, format};
use crate::text;

/// In a deleted build's folder, it says where the file was.
const ORIGIN: &str = "origin.txt";

/// Something to do with a build, which is named by its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BuildOperation {
    Rename(String),
    /// Copies it, as it would open, under this name.
    Duplicate(String),
    /// Makes its backup a build of its own, under this name.
    Restore(String),
    Delete,
    /// The path is that of a deleted build's folder.
    Undelete,
}

impl Home {
    /// Does a operation, and gives the path of the build that comes of it.
    pub(crate) fn manage(&self, path: &Path, operation: &BuildOperation) -> Result<PathBuf, FileError> {
        let [file, backup, autosave] = self.files_of(path);
        if matches!(operation, BuildOperation::Rename(_) | BuildOperation::Delete | BuildOperation::Undelete) {
            fs::remove_file(self.thumbnail_of(path)).ok();
        }
        match operation {
            BuildOperation::Rename(name) => self.rename(path, name),
            BuildOperation::Duplicate(name) => self.copy_as(if autosave.exists() { &autosave } else { &file }, name),
            BuildOperation::Restore(name) => self.copy_as(&backup, name),
            BuildOperation::Delete => self.delete(path),
            BuildOperation::Undelete => self.undelete(path),
        }
    }

    fn files_of(&self, path: &Path) -> [PathBuf; 3] {
        [path.to_owned(), path.with_added_extension("bak"), self.autosave_of(path)]
    }

    fn copy_as(&self, source: &Path, name: &str) -> Result<PathBuf, FileError> {
        let copy = self.new_path(name);
        disk::write_atomically(&copy, renamed(source, name)?.as_bytes()).map(|()| copy)
    }

    /// A file in the builds folder follows its name. Any other stays where it is.
    fn rename(&self, from: &Path, name: &str) -> Result<PathBuf, FileError> {
        let stays = from.parent() != Some(&real_path(&self.builds())) || self.path_for(name) == from;
        let to = if stays { from.to_owned() } else { self.new_path(name) };
        let [file, _, autosave] = self.files_of(from);
        for path in [file, autosave].iter().filter(|path| path.exists()) {
            let (was_known, modified) = (!self.has_changed_externally(path), disk::modified(path));
            disk::write_atomically(path, renamed(path, name)?.as_bytes())?;
            // Their times say whether the unsaved work began from this file.
            modified
                .inspect(|&time| _ = File::options().write(true).open(path).and_then(|file| file.set_modified(time)));
            self.note(path, disk::stamp(path).filter(|_| was_known));
        }
        if !stays {
            self.shift(&self.files_of(from), &self.files_of(&to))?;
            Recent::load(self).unwrap_or_default().moved(from, &to).save(self)?;
        }
        Ok(to)
    }

    fn delete(&self, path: &Path) -> Result<PathBuf, FileError> {
        let stem = super::file_stem(&path.file_stem().unwrap_or_default().to_string_lossy());
        let folder = disk::unused_path(&self.trash(), &stem, "deleted", Path::exists);
        disk::write_atomically(&folder.join(ORIGIN), path.to_string_lossy().as_bytes())?;
        let moved = self.shift(&self.files_of(path), &DELETED_FILE_NAMES.map(|name| folder.join(name)));
        moved.inspect_err(|_| clear_away(&folder))?;
        // Or a new build of the same name would get its viewpoint.
        Recent::load(self).unwrap_or_default().without(path).save(self).ok();
        Ok(folder)
    }

    /// Goes back to where it was, or to the builds folder if that place is gone or taken.
    fn undelete(&self, folder: &Path) -> Result<PathBuf, FileError> {
        let origin = PathBuf::from(&*String::from_utf8_lossy(&disk::read(&folder.join(ORIGIN), 1 << 20)?));
        let is_free = origin.parent().is_some_and(Path::is_dir) && !self.is_taken(&origin);
        let to =
            if is_free { origin } else { self.new_path(&origin.file_stem().unwrap_or_default().to_string_lossy()) };
        self.shift(&DELETED_FILE_NAMES.map(|name| folder.join(name)), &self.files_of(&to))?;
        clear_away(folder);
        // One that was never saved is listed only as a recent build.
        Recent::load(self).unwrap_or_default().listing(&to).save(self).map(|()| to)
    }

    /// Moves those of a build's files that exist: all of them, or none.
    fn shift(&self, from: &[PathBuf; 3], to: &[PathBuf; 3]) -> Result<(), FileError> {
        let moves: Vec<_> = from.iter().zip(to).filter(|(from, _)| from.exists()).collect();
        for (done, &(from, to)) in moves.iter().enumerate() {
            let was_known = !self.has_changed_externally(from);
            if let Err(error) = move_file(from, to) {
                moves[..done].iter().for_each(|(from, to)| _ = move_file(to, from));
                return Err(FileError::because(from, format!("cannot move it: {error}")));
            }
            self.note(to, disk::stamp(to).filter(|_| was_known));
        }
        Ok(())
    }
}

pub(super) fn renamed(path: &Path, name: &str) -> Result<String, FileError> {
    let bytes = disk::read(path, format::MAX_BYTES)?;
    text::decode(&bytes).and_then(|text| format::renamed(&text, name)).map_err(|fault| FileError::at(path, fault))
}

/// Keeps the file's time, even from one file system to another.
fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map(fs::create_dir_all).transpose()?;
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let copy_and_remove = || {
                let mut copy = File::create(to)?;
                io::copy(&mut File::open(from)?, &mut copy)?;
                copy.set_modified(fs::metadata(from)?.modified()?)?;
                copy.sync_all().and_then(|()| fs::remove_file(from))
            };
            copy_and_remove().inspect_err(|_| _ = fs::remove_file(to))
        }
        outcome => outcome,
    }
}

/// Removes a deleted build's folder, unless any of the build is still in it.
fn clear_away(folder: &Path) {
    if !DELETED_FILE_NAMES.iter().any(|name| folder.join(name).exists()) {
        fs::remove_file(folder.join(ORIGIN)).and_then(|()| fs::remove_dir(folder)).ok();
    }
}
