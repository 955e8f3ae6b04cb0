//! Notices when another program has changed a file, so that those changes are never simply overwritten.

use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::operations::renamed;
use crate::build::MAX_FILE_BYTES;
use crate::files::{Access, FileError, Home, disk, shown};

/// The start of an autosave's first line.
const BASIS: &str = "// Began from the file of time ";

/// An autosave's first line. It records the modification time of the build's file when the unsaved work began from that
/// file.
fn basis(modified: Option<SystemTime>) -> String {
    let since = modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    format!("{BASIS}{}\n", since.unwrap_or_default().as_nanos())
}

/// Whether a build's file has changed since the work in its autosave began. If the autosave does not record what it
/// began from, the file has diverged if it is newer than the autosave.
pub(super) fn has_diverged(path: &Path, autosave: &Path) -> bool {
    let Some(modified) = disk::modified(path) else { return false };
    let mut first = String::new();
    // A read error is ignored, because it leaves `first` without a basis, and the two files' times are compared
    // instead.
    File::open(autosave).and_then(|file| BufReader::new(file.take(100)).read_line(&mut first)).ok();
    if first.starts_with(BASIS) { first != basis(Some(modified)) } else { Some(modified) > disk::modified(autosave) }
}

/// Which versions of a build's file and of its autosave a process has last read or written. A journal holds this, so
/// that whoever recovers it can tell the changes of other programs from those of the process that crashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct KnownVersions {
    file: Option<disk::Stamp>,
    autosave: Option<disk::Stamp>,
}

impl KnownVersions {
    pub(crate) fn without_autosave(self) -> Self {
        Self { autosave: None, ..self }
    }
}

impl Home {
    pub(crate) fn known_versions(&self, path: &Path) -> KnownVersions {
        let (autosave, seen) = (self.autosave_of(path), self.seen.lock().unwrap_or_else(PoisonError::into_inner));
        KnownVersions { file: seen.get(path).copied(), autosave: seen.get(&autosave).copied() }
    }

    /// The same folders, as they are seen by a process that knows only these versions of the build at `path`.
    pub(crate) fn knowing(&self, path: &Path, versions: KnownVersions) -> Self {
        let mut home = self.clone();
        home.seen = Arc::default();
        home.note(path, versions.file);
        home.note(&self.autosave_of(path), versions.autosave);
        home
    }

    /// Calls `write` to replace the file at `path`, which is the file or the autosave of the build at `build`.
    ///
    /// If a text editor or another copy of the game has changed the file, that version is first saved as a separate
    /// build, and a message for the player is returned.
    pub(super) fn replace(
        &self,
        path: &Path,
        build: &Path,
        name: &str,
        write: impl FnOnce() -> Result<(), FileError>,
    ) -> Result<Option<String>, FileError> {
        let (_lock, mut remark) = (self.acquire_lock(), None);
        if self.has_changed_externally(path) {
            let name = format!("{name} (other version)");
            let copy = self.new_path(&name);
            let bytes = renamed(path, &name).map(String::into_bytes).or_else(|_| disk::read(path, MAX_FILE_BYTES))?;
            disk::write_with_access(&copy, &bytes, Access::Like(build))?;
            self.note(path, disk::stamp(path));
            remark = Some(format!("Something else had changed this build. That version is now {}", shown(&copy)));
        }
        write()?;
        self.note(path, disk::stamp(path));
        Ok(remark)
    }

    /// Takes the lock that keeps other copies of the game from writing between this copy's check of a file and its
    /// write. Dropping the returned file releases the lock.
    ///
    /// Returns `None` if the lock is still held after ten seconds or cannot be taken at all, so that a stuck process or
    /// a file system without locks does not prevent saving.
    fn acquire_lock(&self) -> Option<File> {
        let lock = File::create(self.lock_file()).ok()?;
        for _ in 0..500 {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
                outcome => return outcome.ok().map(|()| lock),
            }
        }
        None
    }

    /// The first line for an autosave of this build.
    pub(super) fn basis_of(&self, path: &Path) -> String {
        basis(self.seen.lock().unwrap_or_else(PoisonError::into_inner).get(path).and_then(|stamp| stamp.modified))
    }

    /// Records `stamp` as the fingerprint that a file had when this process last read or wrote it.
    pub(super) fn note(&self, path: &Path, stamp: Option<disk::Stamp>) {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).extend(stamp.map(|stamp| (path.to_owned(), stamp)));
    }

    /// Whether there is a file at `path` that this process has never seen, or that has changed since this process last
    /// read or wrote it.
    pub(super) fn has_changed_externally(&self, path: &Path) -> bool {
        path.is_file()
            && self.seen.lock().unwrap_or_else(PoisonError::into_inner).get(path) != disk::stamp(path).as_ref()
    }
}
