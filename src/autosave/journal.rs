//! Writes each change of the open build to its journal, before the change is answered.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::format::{HEADER, Label, Record};
use super::lock::JournalLock;
use super::{SavedFile, SharedPose};
use crate::edit::{Change, Revision};
use crate::files::{Access, FileError, Home, disk};
use crate::session::wire::OrdersRecord;
use crate::session::{AuthorId, Cause, LogEntry, Recorder, Session};

pub(super) const EXTENSION: &str = "journal";
/// A journal is rewritten without the steps that history has forgotten once it has doubled, and has grown by at least
/// this many bytes. So in the long run, rewriting costs no more than appending has.
const MIN_GROWTH: u64 = if cfg!(test) { 16 << 10 } else { 4 << 20 };

/// A journal that the session's thread appends to, and that the thread for files syncs, labels and closes.
#[derive(Clone)]
pub(super) struct SharedJournal(Arc<Mutex<Journal>>);

pub(super) struct Journal {
    home: Home,
    pub path: PathBuf,
    state: State,
    /// This is held for as long as the file exists, even if writing it has failed.
    lock: Option<JournalLock>,
    /// How many steps the session's history had forgotten at the latest record.
    forgotten_steps: u64,
    pose: SharedPose,
    orders: OrdersRecord,
    /// Whether an autosave is being written. See [`set_autosaving`](Self::set_autosaving).
    is_autosaving: bool,
    /// The file that the build belongs to. Call [`relabel`](Self::relabel) after changing it.
    pub subject: SavedFile,
    /// The session's latest revision, which the journal holds unless it has failed.
    pub revision: Revision,
}

enum State {
    /// The file is to be written whole, as soon as the session's thread gets to it.
    Due,
    Open(Box<OpenFile>),
    /// The file has been put away, and is written again only if the build changes after all.
    Closed,
    /// The player has left the build, so nothing more is written.
    Abandoned,
    /// A write has failed, so nothing more is appended. The error is here until it has been reported.
    Failed(Option<FileError>),
}

struct OpenFile {
    file: Arc<File>,
    label: Label,
    bytes: u64,
    rewrite_past: u64,
    is_synced: bool,
}

impl SharedJournal {
    pub(super) fn new(home: Home, subject: SavedFile, pose: SharedPose, revision: Revision) -> Self {
        // The time comes first in the name, so that journals are recovered in the order in which they began.
        static JOURNALS: AtomicU64 = AtomicU64::new(0);
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let name =
            format!("{time:015}-{}-{}.{EXTENSION}", std::process::id(), JOURNALS.fetch_add(1, Ordering::Relaxed));
        let path = home.journals().join(name);
        Self(Arc::new(Mutex::new(Journal {
            home,
            path,
            state: State::Due,
            lock: None,
            forgotten_steps: 0,
            pose,
            orders: OrdersRecord::default(),
            is_autosaving: false,
            subject,
            revision,
        })))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Journal> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the system put on the disk what has been appended, so that it outlasts a power cut as well as a crash.
    pub(super) fn sync(&self) {
        self.lock().note_the_mirror();
        let unsynced = match &mut self.lock().state {
            State::Open(open) if !open.is_synced => {
                open.is_synced = true;
                open.file.clone()
            }
            _ => return,
        };
        // The journal is not locked meanwhile, so that no answer waits for the disk.
        if let Err(error) = unsynced.sync_data() {
            self.lock().fail(error);
        }
    }
}

impl Recorder for SharedJournal {
    fn record(&mut self, session: &Session, author: AuthorId, changes: &[(Cause, &Change)]) {
        if changes.is_empty() {
            return;
        }
        let mut entries: Vec<_> =
            changes.iter().map(|&(cause, change)| LogEntry::of(cause, change, session.build())).collect();
        let mut journal = self.lock();
        (journal.revision, journal.orders) = (session.revision(), OrdersRecord::of(session));
        let forgotten = session.forgotten_steps(author);
        let newly_forgotten = forgotten - std::mem::replace(&mut journal.forgotten_steps, forgotten);
        entries.extend((newly_forgotten > 0).then_some(LogEntry::Forget(newly_forgotten)));
        match journal.state {
            State::Open(_) => journal.append(entries),
            State::Due | State::Closed => journal.rewrite(session, author),
            State::Abandoned | State::Failed(_) => {}
        }
    }

    fn tidy(&mut self, session: &Session, author: AuthorId) {
        let mut journal = self.lock();
        // An order is no change to the build, so nothing else would record it.
        let orders = OrdersRecord::of(session);
        if orders != journal.orders {
            journal.orders = orders;
            journal.relabel();
        }
        match &journal.state {
            State::Due => journal.rewrite(session, author),
            // A long journal is better than none, so it stays if a shorter one could not be read.
            State::Open(open) if open.bytes > open.rewrite_past && session.build().fits_in_a_snapshot() => {
                journal.rewrite(session, author)
            }
            _ => {}
        }
    }
}

impl Journal {
    pub(super) fn has_unsaved_work(&self) -> bool {
        self.subject.saved != Some(self.revision)
    }

    fn label(&self) -> Label {
        let versions = self.home.known_versions(&self.subject.path);
        Label::new(
            &self.subject,
            self.pose.get(),
            self.orders.clone(),
            self.has_unsaved_work() || self.is_autosaving,
            versions,
        )
    }

    /// Notes a change to the build's path, name or files, or to the mirror or the knights' orders.
    pub(super) fn relabel(&mut self) {
        self.append(Vec::new());
    }

    /// While an autosave is being written, the label claims unsaved work even if all of it has just been undone. After a
    /// crash that autosave would look like another program's, and would otherwise be opened in place of the journal.
    pub(super) fn set_autosaving(&mut self, is_autosaving: bool) {
        self.is_autosaving = is_autosaving;
        self.relabel();
    }

    /// The mirror is put up without the session. The rest of the pose changes all the time, and waits for an edit.
    fn note_the_mirror(&mut self) {
        if matches!(&self.state, State::Open(open) if open.label.pose().mirror != self.pose.get().mirror) {
            self.relabel();
        }
    }

    fn append(&mut self, entries: Vec<LogEntry>) {
        let label = self.label();
        let State::Open(open) = &mut self.state else { return };
        let record = Record { label: (label != open.label).then(|| label.clone()), entries };
        if record.label.is_none() && record.entries.is_empty() {
            return;
        }
        let mut bytes = Vec::new();
        record.append_to(&mut bytes);
        (open.label, open.bytes, open.is_synced) = (label, open.bytes + bytes.len() as u64, false);
        if let Err(error) = (&*open.file).write_all(&bytes) {
            self.fail(error);
        }
    }

    pub(super) fn fail(&mut self, error: io::Error) {
        self.state = State::Failed(Some(self.error(error)));
    }

    fn error(&self, error: io::Error) -> FileError {
        FileError::because(&self.path, format!("cannot write it: {error}"))
    }

    /// Replaces the file, atomically, with the shortest journal that gives the session's build and history.
    fn rewrite(&mut self, session: &Session, author: AuthorId) {
        self.state = match self.write_whole(session, author) {
            Ok(open) => State::Open(Box::new(open)),
            Err(error) => State::Failed(Some(error)),
        };
    }

    fn write_whole(&mut self, session: &Session, author: AuthorId) -> Result<OpenFile, FileError> {
        if !session.build().fits_in_a_snapshot() {
            return Err(FileError::because(&self.path, "the installed packs have too many large pictures for it"));
        }
        if self.lock.is_none() {
            self.lock = Some(JournalLock::take(&self.path).map_err(|error| self.error(error))?);
        }
        let (label, mut bytes) = (self.label(), HEADER.to_vec());
        let entries = LogEntry::all_for(session.build(), &session.past(author)).collect();
        Record { label: Some(label.clone()), entries }.append_to(&mut bytes);
        disk::write_with_access(&self.path, &bytes, Access::Private)?;
        let file = Arc::new(File::options().append(true).open(&self.path).map_err(|error| self.error(error))?);
        let bytes = bytes.len() as u64;
        Ok(OpenFile { file, label, bytes, rewrite_past: bytes + bytes.max(MIN_GROWTH), is_synced: true })
    }

    /// The error that stopped the journal, unless it has been taken before.
    pub(super) fn take_failure(&mut self) -> Option<FileError> {
        if let State::Failed(error) = &mut self.state { error.take() } else { None }
    }

    /// Has a journal that has failed or been closed written again, and says whether it was such a one.
    pub(super) fn reopen(&mut self) -> bool {
        let needs_writing = matches!(self.state, State::Failed(_) | State::Closed);
        if needs_writing {
            self.state = State::Due;
        }
        needs_writing
    }

    pub(super) fn is_closed(&self) -> bool {
        matches!(self.state, State::Closed)
    }

    /// Puts the journal away as the history of the build's autosave, which must hold the journal's revision.
    pub(super) fn close_as_history(&mut self) {
        // A failure is ignored, because a journal that stays behind is recovered at the next start.
        match self.state {
            State::Open(_) => _ = fs::rename(&self.path, self.home.history_of(&self.subject.path)),
            _ => _ = fs::remove_file(&self.path),
        }
        (self.state, self.lock) = (State::Closed, None);
    }

    /// Removes the journal, whose work has been saved.
    pub(super) fn remove(&mut self) {
        // A failure is ignored, because a journal that stays behind is dealt with at the next start.
        _ = fs::remove_file(&self.path);
        (self.state, self.lock) = (State::Closed, None);
    }

    /// Lets go of the file and leaves it as it is, as the end of the process would.
    #[cfg(test)]
    pub(super) fn crash(&mut self) {
        (self.state, self.lock) = (State::Abandoned, None);
    }

    /// Removes the journal for good.
    pub(super) fn abandon(&mut self) {
        self.remove();
        self.state = State::Abandoned;
    }
}
