//! Who may read the files that the game makes. No copy of a build may be less private than the build.
//!
//! This is about Unix's permissions. On Windows a file gets those of its folder, and the game's own folders are
//! private to the user.

use std::io;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Who may read a file that is written.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Access<'a> {
    /// Whoever could read the file that it replaces, or else whoever can usually read the player's new files.
    Usual,
    /// Only the player.
    Private,
    /// Whoever can read this other file. If there is no such file, that is as [`Usual`](Self::Usual).
    Like(#[cfg_attr(not(unix), expect(dead_code))] &'a Path),
}

impl Access<'_> {
    /// Begins the file that will replace `path`. It has its permissions before anything is written to it.
    #[cfg(unix)]
    pub(super) fn create(self, path: &Path) -> io::Result<AtomicWriteFile> {
        use std::fs::{self, Permissions};
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

        use atomic_write_file::unix::OpenOptionsExt as _;

        const OWNER: u32 = 0o600;
        const GROUP: u32 = 0o070;

        let private = || AtomicWriteFile::options().preserve_mode(false).mode(OWNER).open(path);
        match self {
            Self::Private => private(),
            Self::Like(original) if let Ok(original) = fs::metadata(original) => {
                let file = private()?;
                // What the original allows its group must not be allowed to another group.
                let has_same_group = fchown(file.as_file(), None, Some(original.gid())).is_ok();
                let mode = original.mode() & 0o666 & if has_same_group { !0 } else { !GROUP };
                // A failure is ignored, because the file then stays private, or its file system has no permissions.
                _ = file.set_permissions(Permissions::from_mode(mode | OWNER));
                Ok(file)
            }
            Self::Usual | Self::Like(_) => AtomicWriteFile::open(path),
        }
    }

    /// Begins the file that will replace `path`.
    #[cfg(not(unix))]
    pub(super) fn create(self, path: &Path) -> io::Result<AtomicWriteFile> {
        AtomicWriteFile::open(path)
    }
}
