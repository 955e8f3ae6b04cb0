//! Notices when something else has changed a file, so that its version is never simply replaced.

use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::PoisonError;
use std::time::{Duration, SystemTime};

use super::chores::renamed;
use crate::files::{FileError, Home, disk, format};

const BASIS: &str = "// Began from the file of time ";

/// An autosave's first line, which says what version of its build's file the work began from.
fn basis(modified: Option<SystemTime>) -> String {
    let since = modified.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    format!("{BASIS}{}\n", since.unwrap_or_default().as_nanos())
}

/// Whether a build's file is another than the one that the work in its autosave began from.
pub(super) fn has_diverged(path: &Path, autosave: &Path) -> bool {
    let Some(modified) = disk::modified(path) else { return false };
    let mut first = String::new();
    File::open(autosave).and_then(|file| BufReader::new(file.take(100)).read_line(&mut first)).ok();
    if first.starts_with(BASIS) { first != basis(Some(modified)) } else { Some(modified) > disk::modified(autosave) }
}

impl Home {
    /// Writes a file. What an editor or another window has put there meanwhile becomes a build of its own.
    pub(super) fn replace(
        &self,
        path: &Path,
        name: &str,
        write: impl FnOnce() -> Result<(), FileError>,
    ) -> Result<Option<String>, FileError> {
        let (_turn, mut remark) = (self.wait_for_turn(), None);
        if self.is_foreign(path) {
            let name = format!("{name} (other version)");
            let copy = self.new_path(&name);
            let bytes =
                renamed(path, &name).map(String::into_bytes).or_else(|_| disk::read(path, format::MAX_BYTES))?;
            disk::write_whole(&copy, &bytes)?;
            self.note(path, disk::stamp(path));
            remark = Some(format!("Something else had changed this build. That version is now {}", copy.display()));
        }
        write()?;
        self.note(path, disk::stamp(path));
        Ok(remark)
    }

    /// Keeps other copies of the game from writing between this one's look and its write. One that
    /// is stuck, or a file system without locks, does not keep it from saving.
    fn wait_for_turn(&self) -> Option<File> {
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

    pub(super) fn note(&self, path: &Path, stamp: Option<disk::Stamp>) {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).extend(stamp.map(|stamp| (path.to_owned(), stamp)));
    }

    /// Whether there is a file here that is not as this game last saw it.
    pub(super) fn is_foreign(&self, path: &Path) -> bool {
        path.is_file()
            && self.seen.lock().unwrap_or_else(PoisonError::into_inner).get(path) != disk::stamp(path).as_ref()
    }
}
