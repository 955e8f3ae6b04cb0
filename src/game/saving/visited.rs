//! A host's build, as the thread for files sees it. Nothing of it is written unless the player saves a copy.

use std::path::{Path, PathBuf};

use crate::autosave::{SavedFile, SharedPose};
use crate::edit::Revision;
use crate::files::{Document, FileError, Home, Pose};
use crate::session::{SessionReader, StartedSession};

pub(super) struct Visited {
    session: SessionReader,
    name: String,
    pose: SharedPose,
    /// The name and the path of the latest copy. Saving again brings that one up to date.
    copy: Option<(String, PathBuf)>,
}

impl Visited {
    pub(super) fn new(session: &StartedSession, name: String, arrival: Pose) -> Self {
        let pose = SharedPose::default();
        pose.update(|pose| *pose = arrival);
        Self { session: session.thread.reader(), name, pose, copy: None }
    }

    /// It has no path, and never any unsaved work, because keeping it is the host's business.
    pub(super) fn file(&self) -> SavedFile {
        SavedFile { name: self.name.clone(), path: PathBuf::new(), saved: Some(Revision::default()) }
    }

    pub(super) fn pose(&self) -> SharedPose {
        self.pose.clone()
    }

    pub(super) fn document(&self) -> Result<Document, FileError> {
        let state =
            self.session.state().map_err(|stopped| FileError::because(Path::new("the host's build"), stopped))?;
        Ok(Document {
            name: self.name.clone(),
            pose: self.pose.get(),
            orders: state.orders,
            ..Document::new(state.build)
        })
    }

    /// Saves a copy in the builds folder, and gives its path. No build that the player has is ever replaced.
    pub(super) fn save_a_copy(&mut self, home: &Home, new_name: Option<String>) -> Result<PathBuf, FileError> {
        let unused = |name: String| (name.clone(), home.new_path(&name));
        let (name, path) = new_name.map(unused).or(self.copy.clone()).unwrap_or_else(|| unused(self.name.clone()));
        Document { name: name.clone(), ..self.document()? }.save(&path)?;
        self.copy = Some((name, path.clone()));
        Ok(path)
    }
}
