//! Reads files within a limit on size, and writes them so that a failure never destroys the old file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Access, FileError};

/// Reads a regular file of at most `limit` bytes. Pipes and devices are refused, because reading one could hang the
/// game.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    read_plainly(path, limit).map_err(|error| FileError::because(path, format!("cannot read it: {error}")))
}

/// Reads a regular file of at most `limit` bytes like [`read`], but returns a bare I/O error without the path.
pub(super) fn read_plainly(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let size = require_regular(fs::metadata(path)?)?.len();
    if size > limit {
        let limit = if limit >= 1 << 30 { format!("{} GiB", limit >> 30) } else { format!("{} MiB", limit >> 20) };
        return Err(io::Error::other(format!("it is larger than the limit of {limit}")));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns the metadata if it belongs to a regular file, and an error otherwise.
fn require_regular(metadata: fs::Metadata) -> io::Result<fs::Metadata> {
    match metadata.file_type() {
        kind if kind.is_file() => Ok(metadata),
        kind if kind.is_dir() => Err(io::Error::other("it is a folder")),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// A path as the player should see it. On Windows that is without the `\\?\` that a canonical path begins with.
///
/// The path itself keeps that prefix, because autosaves are named after it.
#[expect(clippy::disallowed_methods, reason = "this is the one place that displays a path")]
pub(crate) fn shown(path: &Path) -> std::path::Display<'_> {
    dunce::simplified(path).display()
}

/// Whether a path has this extension, ignoring ASCII case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A fingerprint of a file, which is compared with a later fingerprint to tell whether the file has changed.
/// Journals hold these, so the fields are part of their format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    /// This is never before 1970, because serde cannot write an earlier time.
    pub modified: Option<SystemTime>,
    pub bytes: u64,
    /// Two saves may have the same time and size, but each save makes a new file with its own inode. This is always
    /// zero on platforms other than Unix.
    inode: u64,
}

/// A file's current fingerprint, or `None` if its metadata cannot be read.
pub(super) fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    let modified = metadata.modified().ok().map(|time| time.max(SystemTime::UNIX_EPOCH));
    Some(Stamp { modified, bytes: metadata.len(), inode })
}

/// When a file was last changed, or `None` if that cannot be read.
pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

/// Writes a file atomically, by writing a temporary file, syncing it and renaming it. Missing folders are made.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_with_access(path, bytes, Access::Usual)
}

/// Writes a file atomically like [`write_atomically`], and decides who may read it.
pub(crate) fn write_with_access(path: &Path, bytes: &[u8], access: Access) -> Result<(), FileError> {
    write(path, bytes, access, false)
}

/// Writes a file atomically like [`write_atomically`], and keeps the old contents beside it with `.bak` added to the
/// name. `access` is for a new file. One that exists keeps its own permissions.
pub(super) fn write_with_backup(path: &Path, bytes: &[u8], access: Access) -> Result<(), FileError> {
    write(path, bytes, if path.exists() { Access::Usual } else { access }, true)
}

/// Writes a file atomically like [`write_atomically`], unless something has that name already.
pub(super) fn write_new(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    // The name is claimed first, so that of two programs that write at once, one is refused.
    let claim = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(path).map(drop));
    claim.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => FileError::because(path, "it exists already, and is left as it is"),
        _ => FileError::because(path, format!("cannot write it: {error}")),
    })?;
    // If the empty file cannot be removed either, the failure to write is still the one to report.
    write_atomically(path, bytes).inspect_err(|_| _ = fs::remove_file(path))
}

fn write(path: &Path, bytes: &[u8], access: Access, backup: bool) -> Result<(), FileError> {
    let attempt = || {
        let (target, exists) = target_of(path)?;
        let mut file = access.create(&target)?;
        file.write_all(bytes)?;
        // The backup is skipped if the contents are unchanged, so that saving twice does not lose the last different
        // version. An old file that is longer than `bytes`, or that cannot be read, counts as different.
        if backup && exists && read_plainly(&target, bytes.len() as u64).ok().as_deref() != Some(bytes) {
            back_up(&target).map_err(|error| io::Error::other(format!("its .bak failed: {error}")))?;
        }
        file.commit()
    };
    attempt().map_err(|error: io::Error| FileError::because(path, format!("cannot write it: {error}")))
}

/// The file that a write to `path` replaces, and whether that file exists. Symbolic links are followed, missing folders
/// are made, and a read-only file is refused.
fn target_of(path: &Path) -> io::Result<(PathBuf, bool)> {
    match fs::metadata(path) {
        Ok(metadata) if require_regular(metadata.clone())?.permissions().readonly() => {
            Err(io::Error::other("it is read-only"))
        }
        Ok(_) => Ok((path.canonicalize()?, true)),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            path.parent().map(fs::create_dir_all).transpose()?;
            Ok((path.to_owned(), false))
        }
        Err(error) => Err(error),
    }
}

/// Copies a file atomically to the same name with `.bak` added.
fn back_up(path: &Path) -> io::Result<()> {
    let name = path.with_added_extension("bak");
    // The backup need not exist yet, but anything other than a regular file in its place is refused now. Otherwise the
    // final rename could fail and leave the temporary file behind.
    fs::metadata(&name).ok().map(require_regular).transpose()?;
    let mut backup = Access::Like(path).create(&name)?;
    io::copy(&mut File::open(path)?, &mut backup)?;
    backup.commit()
}

/// The first of `stem.extension`, `stem 2.extension`, `stem 3.extension` and so on in a folder for which `is_taken` is
/// false.
pub(crate) fn unused_path(folder: &Path, stem: &str, extension: &str, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let mut path = folder.join(format!("{stem}.{extension}"));
    for number in 2_u64.. {
        if !is_taken(&path) {
            break;
        }
        path = folder.join(format!("{stem} {number}.{extension}"));
    }
    path
}

/// Writes rows of red, green and blue as a PNG.
pub(crate) fn write_png(path: &Path, width: u32, height: u32, pixels: &[u8]) -> Result<(), FileError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let encoded = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    encoded.map_err(|error| FileError::because(path, error)).and_then(|()| write_atomically(path, &bytes))
}

/// Renames an unusable file to end in `.damaged`, so that it is not overwritten. Returns a message for the player that
/// gives `error` and says what became of the file.
pub(crate) fn set_aside(path: &Path, error: &FileError) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let aside = unused_path(path.parent().unwrap_or(path), &name, "damaged", Path::exists);
    match fs::rename(path, &aside) {
        Ok(()) => format!("{error}. It was set aside as {}", aside.file_name().unwrap_or_default().display()),
        Err(failure) => format!("{error}. It could not be set aside: {failure}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_and_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/yard.ron");
        (folder, path)
    }

    #[test]
    fn one_backup_holds_the_last_different_version() {
        let (_folder, path) = folder_and_file();
        for text in ["one", "two", "three", "three"] {
            write_with_backup(&path, text.as_bytes(), Access::Usual).unwrap();
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), "three");
        assert_eq!(fs::read_to_string(path.with_extension("ron.bak")).unwrap(), "two");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 2);
    }

    #[test]
    fn a_failed_write_says_why_and_leaves_the_old_file_whole() {
        let (_folder, path) = folder_and_file();
        write_atomically(&path, b"old").unwrap();
        fs::create_dir(path.with_extension("ron.bak")).unwrap();
        assert!(write_with_backup(&path, b"new", Access::Usual).unwrap_err().to_string().contains(".bak failed"));

        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(write_atomically(&path, b"new").unwrap_err().to_string().ends_with("it is read-only"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 2, "no temporary file is left");
    }

    #[cfg(unix)]
    #[test]
    fn saving_through_a_link_keeps_the_link() {
        let (folder, path) = folder_and_file();
        let link = folder.path().join("link.ron");
        write_atomically(&path, b"old").unwrap();
        std::os::unix::fs::symlink(&path, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert_eq!((link.is_symlink(), fs::read(&path).unwrap()), (true, b"new".to_vec()));
    }

    #[test]
    fn a_file_past_the_limit_is_refused_unread() {
        let (_folder, path) = folder_and_file();
        write_atomically(&path, b"").unwrap();
        File::options().write(true).open(&path).unwrap().set_len((2 << 20) + 1).unwrap();
        assert!(read(&path, 2 << 20).unwrap_err().to_string().ends_with("limit of 2 MiB"));
    }
}
