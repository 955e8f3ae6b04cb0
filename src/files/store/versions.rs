//! Notices when something else has changed a file, so that its version is never simply replaced.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::PoisonError;
use std::time::Duration;

use crate::files::{FileError, Home, disk, format};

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
            let copy = self.new_path(&format!("{name} (other version)"));
            disk::write_whole(&copy, &disk::read(path, format::MAX_BYTES)?)?;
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

    pub(super) fn note(&self, path: &Path, stamp: Option<disk::Stamp>) {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).extend(stamp.map(|stamp| (path.to_owned(), stamp)));
    }

    /// Whether there is a file here that is not as this game last saw it.
    pub(super) fn is_foreign(&self, path: &Path) -> bool {
        path.is_file()
            && self.seen.lock().unwrap_or_else(PoisonError::into_inner).get(path) != disk::stamp(path).as_ref()
    }
}
