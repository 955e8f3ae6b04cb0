//! The folders that hold a player's builds, packs, settings and other files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use directories::{ProjectDirs, UserDirs};

use super::disk::Stamp;

/// The player's folders. Clones share one record of the files that have been seen.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    data: PathBuf,
    config: PathBuf,
    pictures: PathBuf,
    /// The fingerprint of each build and autosave from when this process last read or wrote it. A different fingerprint
    /// on disk means that something else has changed the file.
    pub(super) seen: Arc<Mutex<HashMap<PathBuf, Stamp>>>,
}

impl Home {
    /// Finds the player's folders. They are under `BLOCKYARD_HOME` if that is set, or else in the platform's usual
    /// places, or else under `.blockyard` in the current directory.
    pub(crate) fn locate() -> Self {
        if let Some(root) = std::env::var_os("BLOCKYARD_HOME").filter(|root| !root.is_empty()) {
            return Self::at(root.as_ref());
        }
        let Some(usual) = ProjectDirs::from("", "", "Blockyard") else { return Self::at(".blockyard".as_ref()) };
        let pictures = UserDirs::new().and_then(|user| Some(user.picture_dir()?.join("Blockyard")));
        Self {
            seen: Arc::default(),
            data: usual.data_dir().to_owned(),
            config: usual.config_dir().to_owned(),
            pictures: pictures.unwrap_or_else(|| usual.data_dir().join("pictures")),
        }
    }

    /// A home that keeps everything under `root`.
    pub(crate) fn at(root: &Path) -> Self {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        Self { seen: Arc::default(), pictures: root.join("pictures"), config: root.clone(), data: root }
    }

    pub(crate) fn builds(&self) -> PathBuf {
        self.data.join("builds")
    }

    pub(crate) fn packs(&self) -> PathBuf {
        self.data.join("packs")
    }

    pub(crate) fn stamps(&self) -> PathBuf {
        self.data.join("stamps")
    }

    pub(crate) fn exports(&self) -> PathBuf {
        self.data.join("exports")
    }

    pub(crate) fn pictures(&self) -> &Path {
        &self.pictures
    }

    pub(super) fn autosaves(&self) -> PathBuf {
        self.data.join("autosave")
    }

    pub(crate) fn journals(&self) -> PathBuf {
        self.data.join("journals")
    }

    /// The keys of the builds that the player hosts, and the player's own.
    pub(crate) fn keys(&self) -> PathBuf {
        self.data.join("keys")
    }

    pub(super) fn trash(&self) -> PathBuf {
        self.data.join("deleted")
    }

    pub(super) fn thumbnails(&self) -> PathBuf {
        self.data.join("thumbnails")
    }

    pub(super) fn lock_file(&self) -> PathBuf {
        self.data.join(".lock")
    }

    pub(super) fn recent_file(&self) -> PathBuf {
        self.data.join("recent.ron")
    }

    pub(super) fn settings_file(&self) -> PathBuf {
        self.config.join("settings.ron")
    }
}
