//! Keeps the open build's unsaved work on disk, so that a crash costs nothing. `docs/files.md` describes the files.
//!
//! Each change is appended to a *journal* before it is answered, at a cost that follows the change. Now and then the
//! build is written whole as an *autosave*, which is an ordinary build file. When a build is closed with unsaved work,
//! its journal is kept beside the autosave as its undo *history*. A journal that a crash has left behind is turned into
//! those same two files at the next start.
//!
//! Nothing here needs the game's frames, which stop while its window is hidden.

mod format;
mod journal;
mod lock;
mod recovery;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use journal::SharedJournal;
pub(crate) use recovery::recover_journals;

use crate::edit::Revision;
use crate::files::{Document, FileError, Home, Opened, Pose};
use crate::session::{SessionReader, StartedSession};

/// How often [`Autosaver::upkeep`] should be called. A power cut costs the edits of at most about this long.
pub(crate) const UPKEEP_INTERVAL: Duration = Duration::from_secs(1);
/// How long a change waits to be folded into the autosave, unless the build is large.
const AUTOSAVE_AFTER: Duration = Duration::from_secs(10);
/// A large build waits this many times as long as its last autosave took.
const REST_FACTOR: u32 = 30;

/// The file that an open build belongs to. It need not exist yet.
#[derive(Clone, Debug)]
pub(crate) struct SavedFile {
    pub name: String,
    pub path: PathBuf,
    /// The revision that the file holds, or `None` if the build was recovered from an autosave.
    pub saved: Option<Revision>,
}

/// The player's latest pose. The game sets it, and the threads that write files read it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedPose(Arc<Mutex<Pose>>);

impl SharedPose {
    pub(crate) fn update(&self, change: impl FnOnce(&mut Pose)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub(crate) fn get(&self) -> Pose {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Gives a build's name and the player's pose as they are at that moment, on any thread.
pub(crate) type NameAndPose = Arc<dyn Fn() -> (String, Pose) + Send + Sync>;

/// What is needed of an open build to let others into it.
#[derive(Clone)]
pub(crate) struct SharedBuild {
    pub session: SessionReader,
    pub name_and_pose: NameAndPose,
}

/// Why the work on disk may be behind the work in the game, or what else the player should know of an autosave.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Trouble {
    Journal(FileError),
    Autosave(FileError),
    /// Another program had changed the autosave, and this says where that version is now.
    OtherVersion(String),
}

/// Writes all the files of one open build. Its methods wait for the session and the disk, so it belongs on a thread
/// other than the main one.
pub(crate) struct Autosaver {
    home: Home,
    session: SessionReader,
    journal: SharedJournal,
    pose: SharedPose,
    /// The revision that was last autosaved, or that needed no autosave.
    covered: Option<Revision>,
    /// When the next autosave is to be written, if there is anything new for it.
    due: Option<Instant>,
    wait: Duration,
}

impl Autosaver {
    /// Starts a session on a build, with any undo history that its unsaved work has, and begins its journal.
    pub(crate) fn start(home: &Home, opened: &mut Opened) -> (Self, StartedSession) {
        if opened.had_damaged_autosave {
            recovery::rescue_from_history(home, opened);
        }
        let past = recovery::history_for(home, opened);
        let Opened { document, path, recovered, .. } = opened;
        let pose = SharedPose(Arc::new(Mutex::new(document.pose.clone())));
        let mut journal = None;
        let session = StartedSession::start(std::mem::take(&mut document.build), &past, &document.orders, |revision| {
            let subject =
                SavedFile { name: document.name.clone(), path: path.clone(), saved: (!*recovered).then_some(revision) };
            journal.insert(SharedJournal::new(home.clone(), subject, pose.clone(), revision)).clone()
        });
        let autosaver = Self {
            home: home.clone(),
            session: session.thread.reader(),
            journal: journal.expect("a session makes its recorder as it starts"),
            pose,
            covered: Some(session.state.revision),
            due: None,
            wait: AUTOSAVE_AFTER,
        };
        (autosaver, session)
    }

    pub(crate) fn file(&self) -> SavedFile {
        self.journal.lock().subject.clone()
    }

    pub(crate) fn pose(&self) -> SharedPose {
        self.pose.clone()
    }

    pub(crate) fn shared(&self) -> SharedBuild {
        let (journal, pose) = (self.journal.clone(), self.pose.clone());
        let name_and_pose = Arc::new(move || (journal.lock().subject.name.clone(), pose.get()));
        SharedBuild { session: self.session.clone(), name_and_pose }
    }

    /// The build once every request so far has been answered, and its revision.
    pub(crate) fn document(&self) -> Result<(Document, Revision), FileError> {
        let file = self.file();
        let state = self.session.state().map_err(|stopped| FileError::because(&file.path, stopped))?;
        Ok((
            Document { name: file.name, pose: self.pose.get(), orders: state.orders, ..Document::new(state.build) },
            state.revision,
        ))
    }

    /// Saves the build under a name and at a path, which it then keeps. The result may hold a remark for the player.
    pub(crate) fn save(&mut self, name: String, path: PathBuf) -> Result<Option<String>, FileError> {
        let (document, revision) = self.document()?;
        let document = Document { name: name.clone(), ..document };
        let remark = self.home.save_as(&document, &self.file().path, &path)?;
        self.covered = Some(revision);
        let mut journal = self.journal.lock();
        journal.subject = SavedFile { name, path, saved: Some(revision) };
        journal.relabel();
        drop(journal);
        self.reopen();
        self.remember();
        Ok(remark)
    }

    /// Follows a build that has been renamed, if it is this one.
    pub(crate) fn follow_rename(&mut self, from: &Path, to: &Path, name: &str) {
        let mut journal = self.journal.lock();
        if journal.subject.path == from {
            (journal.subject.name, journal.subject.path) = (name.to_owned(), to.to_owned());
            journal.relabel();
        }
    }

    /// Brings the autosave up to date now, or removes it if there is no unsaved work. The result may hold a remark for
    /// the player.
    pub(crate) fn autosave(&mut self) -> Result<Option<String>, FileError> {
        self.due = None;
        let ((document, revision), SavedFile { path, saved, .. }) = (self.document()?, self.file());
        let began = Instant::now();
        let remark = if saved == Some(revision) {
            self.home.discard_autosave(&path);
            None
        } else {
            self.journal.lock().set_autosaving(true);
            let outcome = self.home.autosave(&document, &path);
            self.journal.lock().set_autosaving(false);
            outcome?
        };
        (self.covered, self.wait) = (Some(revision), AUTOSAVE_AFTER.max(began.elapsed() * REST_FACTOR));
        self.journal.lock().relabel();
        self.reopen();
        self.remember();
        Ok(remark)
    }

    /// Like [`autosave`](Self::autosave), except that it does nothing if the autosave has all the work already.
    pub(crate) fn autosave_if_behind(&mut self) -> Result<Option<String>, FileError> {
        if self.covered == Some(self.document()?.1) { Ok(None) } else { self.autosave() }
    }

    /// Records the build as the most recent, with the player's pose.
    pub(crate) fn remember(&self) {
        // A failure is ignored, because it loses nothing but the player's pose and the order of recent builds.
        _ = self.home.remember(&self.file().path, &self.pose.get());
    }

    /// Syncs the journal, and writes the autosave if that is due by `now`.
    pub(crate) fn upkeep(&mut self, now: Instant) -> Option<Trouble> {
        self.journal.sync();
        let mut journal = self.journal.lock();
        if journal.has_unsaved_work()
            && let Some(error) = journal.take_failure()
        {
            return Some(Trouble::Journal(error));
        }
        let is_covered = self.covered == Some(journal.revision);
        drop(journal);
        self.due = (!is_covered).then(|| self.due.unwrap_or(now + self.wait));
        self.due.filter(|&due| due <= now)?;
        self.autosave().map_or_else(|error| Some(Trouble::Autosave(error)), |remark| remark.map(Trouble::OtherVersion))
    }

    /// Leaves the build's files as the next opening should find them: an autosave and its history if there is unsaved
    /// work, and no journal. If the build changes after this, a new journal begins.
    ///
    /// If this fails, the journal stays, and is recovered at the next start. The result may hold a remark for the player.
    pub(crate) fn close(&mut self) -> Result<Option<String>, FileError> {
        let is_closed = self.journal.lock().is_closed();
        let remark = if is_closed { None } else { self.autosave()? };
        let mut journal = self.journal.lock();
        match (self.covered == Some(journal.revision), journal.has_unsaved_work()) {
            // The build has changed since the autosave began, so only the journal has everything.
            (false, _) => {}
            (true, true) => journal.close_as_history(),
            (true, false) => journal.remove(),
        }
        Ok(remark)
    }

    /// Writes the journal afresh if it has failed, or if it was [closed](Self::close) and the build stays open.
    pub(crate) fn reopen(&mut self) {
        let needs_writing = self.journal.lock().reopen();
        if needs_writing {
            // The session's thread writes it before it replies. If that thread has stopped, the game is ending.
            _ = self.session.state();
        }
    }

    /// Like [`recover_journals`], for any other window that has crashed since this one started.
    pub(crate) fn recover_other_journals(&self) -> Vec<String> {
        let own = self.journal.lock().path.clone();
        recovery::recover_all_but(&self.home, Some(&own))
    }

    /// Removes the autosave, because the player is leaving the build without its unsaved work. The journal still has
    /// that work, and if the build stays open after all, the autosave is written again.
    pub(crate) fn discard(&mut self) {
        self.home.discard_autosave(&self.file().path);
        (self.covered, self.due) = (None, Some(Instant::now()));
    }

    /// Removes the journal of a build that the player has left for another.
    pub(crate) fn abandon(self) {
        self.journal.lock().abandon();
    }
}
