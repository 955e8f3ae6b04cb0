//! Derives a build's path from its name, and the paths of its autosave and thumbnail from that path.

use std::path::{Path, PathBuf};

use crate::files::{Home, disk};

/// The names under which a deleted build's folder keeps the build's file, its backup, its autosave and its history.
pub(super) const DELETED_FILE_NAMES: [&str; 4] = ["build.ron", "build.ron.bak", "unsaved.ron", "unsaved.history"];

impl Home {
    /// The path in the builds folder for a build with this name, whether or not another build already has that path.
    pub(crate) fn path_for(&self, name: &str) -> PathBuf {
        real_path(&self.builds()).join(file_stem(name) + ".ron")
    }

    /// An unused path in the builds folder for a build with this name. A number is added to the name if necessary.
    pub(crate) fn new_path(&self, name: &str) -> PathBuf {
        disk::unused_path(&real_path(&self.builds()), &file_stem(name), "ron", |path| self.is_taken(path))
    }

    pub(super) fn thumbnail_of(&self, path: &Path) -> PathBuf {
        self.thumbnails().join(unique_stem(path) + ".png")
    }

    /// Whether a path belongs to a build, which may so far exist only as an autosave.
    pub(super) fn is_taken(&self, path: &Path) -> bool {
        path.exists() || self.autosave_of(path).exists()
    }

    pub(super) fn autosave_of(&self, path: &Path) -> PathBuf {
        self.autosaves().join(unique_stem(path) + ".ron")
    }

    /// Where the keys are kept with which a build is hosted.
    pub(crate) fn keys_of(&self, path: &Path) -> PathBuf {
        self.keys().join(unique_stem(&real_path(path)) + ".ron")
    }

    /// Where the undo history of a build's autosave is kept while the build is not open.
    pub(crate) fn history_of(&self, path: &Path) -> PathBuf {
        self.journals().join(unique_stem(path) + ".history")
    }
}

/// A file's stem followed by a hash of its whole path, so that files of the same name in different folders get
/// different stems.
fn unique_stem(path: &Path) -> String {
    // The hash is FNV-1a, written out here because the result must stay the same from one release to the next.
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let hash =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{}-{hash:016x}", file_stem(&path.file_stem().unwrap_or_default().to_string_lossy()))
}

/// The canonical form of a path, which need not exist yet. The part of the path that exists is canonicalised, and the
/// rest is appended unchanged.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let via_ancestor = |known: &Path| {
        Some(known.canonicalize().ok()?.components().chain(path.strip_prefix(known).ok()?.components()).collect())
    };
    path.ancestors().find_map(via_ancestor).unwrap_or_else(|| path.clone())
}

/// Makes a file stem from any text. The stem is safe on every platform and cannot lead to another folder.
pub(crate) fn file_stem(name: &str) -> String {
    let safe = name.chars().map(|c| if c.is_alphanumeric() || "-_'(),&+!".contains(c) { c } else { ' ' });
    let stem = safe.take(48).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
    // Windows reserves names such as CON and COM1 for devices.
    let device = stem.trim_end_matches(|c: char| c.is_ascii_digit()).to_uppercase();
    match &*device {
        _ if stem.is_empty() => "Build".to_owned(),
        "CON" | "PRN" | "AUX" | "NUL" | "COM" | "LPT" => stem + " build",
        _ => stem,
    }
}
