//! Tells a journal that a running game is writing from one that a crash has left behind.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// The right to write or recover one journal. The system releases it when its process ends, however that ends.
///
/// It is held on an empty file beside the journal, because the journal itself is replaced when it is rewritten.
pub(super) struct JournalLock {
    file: File,
    path: PathBuf,
}

impl JournalLock {
    /// Fails with [`io::ErrorKind::WouldBlock`] if the lock is held, by this process or another.
    pub(super) fn take(journal: &Path) -> io::Result<Self> {
        let path = journal.with_extension("lock");
        path.parent().map(fs::create_dir_all).transpose()?;
        let file = File::create(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // On a file system without locks, a second window takes the first's journal for a crashed game's. The first
            // then has only its autosave, until its journal is next rewritten.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { file, path }),
        }
    }
}

impl Drop for JournalLock {
    fn drop(&mut self) {
        // Failures are ignored, because the lock ends when its file is closed, and the file holds nothing.
        _ = fs::remove_file(&self.path);
        _ = self.file.unlock();
    }
}
