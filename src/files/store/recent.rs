//! The list of recently opened builds, with the view and hotbar that the player left each build with.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::files::format::MirrorEntry;
use crate::files::settings::{load_small, save_small};
use crate::files::{FileError, Home, Pose, ViewEntry, disk};

const VERSION: u32 = 1;
const MAX_VISITS: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Recent {
    version: u32,
    /// One visit for each build, newest first.
    visits: Vec<Visit>,
}

/// How the player left one build.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Visit {
    path: PathBuf,
    /// The file's modification time when the visit was recorded. If the file has changed since, the pose saved in the
    /// file is used instead of this visit's.
    modified: Option<SystemTime>,
    view: Option<ViewEntry>,
    hotbar: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mirror: Option<MirrorEntry>,
}

impl Default for Recent {
    fn default() -> Self {
        Self { version: VERSION, visits: Vec::new() }
    }
}

impl Recent {
    pub(super) fn load(home: &Home) -> Result<Self, String> {
        load_small(&home.recent_file(), |text| {
            crate::text::parse_versioned(text, VERSION, |recent: &Self| recent.version)
        })
    }

    pub(super) fn save(&self, home: &Home) -> Result<(), FileError> {
        save_small(&home.recent_file(), self)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.visits.iter().map(|visit| &*visit.path)
    }

    /// The pose that the player left a build with, unless the build's file has changed since.
    pub(super) fn pose(&self, path: &Path) -> Option<Pose> {
        let visit = self.visits.iter().find(|visit| visit.path == path && visit.modified == modified(path))?;
        Some(Pose {
            view: visit.view.and_then(ViewEntry::checked),
            hotbar: visit.hotbar.clone(),
            mirror: visit.mirror.map(Into::into),
        })
    }

    pub(super) fn without(mut self, path: &Path) -> Self {
        self.visits.retain(|visit| visit.path != path);
        self
    }

    /// Updates the list for a build whose file has moved from `from` to `to`.
    pub(super) fn moved(mut self, from: &Path, to: &Path) -> Self {
        self.visits.iter_mut().filter(|visit| visit.path == from).for_each(|visit| visit.path = to.to_owned());
        self
    }

    /// Adds a build to the old end of the list if it is not listed yet, so that it does not become the most recent
    /// build.
    pub(super) fn listing(mut self, path: &Path) -> Self {
        if self.paths().all(|known| known != path) {
            self.visits.push(Visit {
                path: path.to_owned(),
                modified: Some(SystemTime::UNIX_EPOCH),
                view: None,
                hotbar: Vec::new(),
                mirror: None,
            });
        }
        self
    }

    /// Records a visit to a build, which makes it the most recent build.
    pub(super) fn with(mut self, path: &Path, pose: &Pose) -> Self {
        let visit = Visit {
            path: path.to_owned(),
            modified: modified(path),
            view: pose.view.map(Into::into),
            hotbar: pose.hotbar.clone(),
            mirror: pose.mirror.map(Into::into),
        };
        self = self.without(path);
        self.visits.insert(0, visit);
        // RON cannot hold a path that is not Unicode.
        self.visits.retain(|visit| visit.path.to_str().is_some());
        self.visits.truncate(MAX_VISITS);
        self
    }
}

/// A file's modification time, raised to 1970 if it is earlier, because serde cannot write an earlier time.
fn modified(path: &Path) -> Option<SystemTime> {
    disk::modified(path).map(|time| time.max(SystemTime::UNIX_EPOCH))
}
