//! Notices when something else has changed a file, so that its version is never simply replaced.

use std::path::Path;
use std::sync::PoisonError;

use crate::files::{FileError, Home, disk, format};

impl Home {
    /// Writes a file. What an editor or another window has put there meanwhile becomes a build of its own.
    pub(super) fn replace(
        &self,
        path: &Path,
        name: &str,
        write: impl FnOnce() -> Result<(), FileError>,
    ) -> Result<Option<String>, FileError> {
        let mut remark = None;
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

    pub(super) fn note(&self, path: &Path, stamp: Option<disk::Stamp>) {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).extend(stamp.map(|stamp| (path.to_owned(), stamp)));
    }

    /// Whether there is a file here that is not as this game last saw it.
    pub(super) fn is_foreign(&self, path: &Path) -> bool {
        path.is_file()
            && self.seen.lock().unwrap_or_else(PoisonError::into_inner).get(path) != disk::stamp(path).as_ref()
    }
}
