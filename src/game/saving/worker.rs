//! The thread that works on the player's files. It does one job at a time, in order, and between jobs it keeps the
//! autosave up to date. It needs no frames, so it goes on while the window is hidden.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::Destination;
use super::visited::Visited;
use crate::autosave::{Autosaver, SavedFile, SharedBuild, SharedPose, Trouble, UPKEEP_INTERVAL, recover_journals};
use crate::files::{BuildOperation, Document, Export, FileError, Home, Opened, Packs, Pose, shown};
use crate::game::notice::{Notice, capitalised};
use crate::session::StartedSession;
use crate::text::counted;

pub(super) enum Job {
    Save,
    SaveAs(String),
    Autosave,
    /// Leaves the open build for another. If that one does not open, this one stays.
    Leave {
        parting: Parting,
        destination: Destination,
        packs: Packs,
    },
    /// Puts the open build away with its unsaved work, and shows a host's in its place.
    Visit {
        session: Box<StartedSession>,
        name: String,
        pose: Pose,
    },
    Export(Export),
    KeepStamp(Box<Document>),
    TakeStamp(PathBuf, Packs),
    Manage(PathBuf, BuildOperation),
    /// Makes the open build's files ready for the game to end, and then replies whether they are.
    Close(Sender<bool>),
}

/// What becomes of the unsaved work in a build that is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parting {
    Save,
    Discard,
    /// The build has just been deleted, and its unsaved work has gone to the trash with it.
    Deleted,
}

/// Something for the game to take in.
pub(super) enum Report {
    Tell(Notice),
    /// The open build has been saved or renamed.
    File(SavedFile),
    Loaded(Box<Loaded>),
    Stamp(Box<Document>),
    /// The oldest job that was not finished now is. [`Job::Close`] has its own reply instead.
    Finished(Result<(), Notice>),
}

/// A build whose session has started.
pub(super) struct Loaded {
    pub session: StartedSession,
    pub file: SavedFile,
    pub pose: SharedPose,
    /// A host's build cannot be shared again.
    pub shared: Option<SharedBuild>,
    pub notices: Vec<Notice>,
}

/// Makes a function that turns an error into a problem notice that starts with `what`.
fn problem(what: &str) -> impl FnOnce(FileError) -> Notice {
    move |error| Notice::problem(format!("{what}. {error}"))
}

impl Job {
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Leave { .. } | Self::Visit { .. } | Self::TakeStamp(..) => "Opening",
            Self::Export(_) => "Exporting",
            _ => "Saving",
        }
    }
}

pub(super) struct Worker {
    home: Home,
    open_build: OpenBuild,
    reports: Sender<Report>,
}

enum OpenBuild {
    Own(Autosaver),
    Visited(Visited),
}

impl OpenBuild {
    /// Nothing is autosaved or remembered of a host's build.
    fn own(&mut self) -> Option<&mut Autosaver> {
        if let Self::Own(own) = self { Some(own) } else { None }
    }

    fn document(&self) -> Result<Document, FileError> {
        match self {
            Self::Own(own) => Ok(own.document()?.0),
            Self::Visited(visited) => visited.document(),
        }
    }
}

impl Worker {
    /// Starts a session on the first build, and then the thread. The thread ends when no more jobs can be sent.
    pub(super) fn spawn(home: Home, first: Opened, jobs: Receiver<Job>, reports: Sender<Report>) -> Loaded {
        let (open_build, loaded) = start(&home, first);
        std::thread::spawn(move || {
            open_build.remember();
            Self { home, open_build: OpenBuild::Own(open_build), reports }.work(&jobs);
        });
        loaded
    }

    fn work(mut self, jobs: &Receiver<Job>) {
        loop {
            match jobs.recv_timeout(UPKEEP_INTERVAL) {
                Ok(job) => self.run(job),
                Err(RecvTimeoutError::Timeout) => self.upkeep(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn report(&self, report: Report) {
        // Sending fails only when the game has ended, and then there is nobody to tell.
        _ = self.reports.send(report);
    }

    fn tell(&self, notice: Notice) {
        self.report(Report::Tell(notice));
    }

    fn upkeep(&mut self) {
        match self.open_build.own().and_then(|own| own.upkeep(Instant::now())) {
            Some(Trouble::Journal(error)) => self.tell(problem("Your latest edits are not safe from a crash")(error)),
            Some(Trouble::Autosave(error)) => self.tell(problem("Not autosaved")(error)),
            Some(Trouble::OtherVersion(remark)) => self.tell(Notice::problem(remark)),
            None => {}
        }
    }

    fn run(&mut self, job: Job) {
        let outcome = match job {
            Job::Save => self.save(None),
            Job::SaveAs(name) => self.save(Some(name)),
            Job::Visit { session, name, pose } => {
                self.visit(*session, name, pose);
                Ok(())
            }
            Job::Autosave => self.autosave(),
            Job::Leave { parting, destination, packs } => self.leave(parting, destination, &packs),
            Job::Export(format) => self.export(format).map_err(problem("Not exported")),
            Job::KeepStamp(stamp) => self.keep_stamp(&stamp).map_err(problem("Not kept")),
            Job::TakeStamp(path, packs) => Document::load(&path, &packs)
                .map(|stamp| self.report(Report::Stamp(Box::new(stamp))))
                .map_err(problem("Not opened")),
            Job::Manage(path, operation) => self.manage(&path, operation).map_err(problem("Nothing was changed")),
            Job::Close(reply) => return self.close(&reply),
        };
        self.report(Report::Finished(outcome));
    }

    fn tell_remark(&self, remark: Option<String>) {
        remark.into_iter().for_each(|remark| self.tell(Notice::problem(remark)));
    }

    /// Saves the build under another name, or with `None` in its own file.
    fn save(&mut self, new_name: Option<String>) -> Result<(), Notice> {
        let own = match &mut self.open_build {
            OpenBuild::Own(own) => own,
            OpenBuild::Visited(visited) => {
                let path = visited.save_a_copy(&self.home, new_name).map_err(problem("Not saved"))?;
                let file = path.file_name().unwrap_or_default().display();
                self.tell(Notice::relief(format!("Saved a copy among your builds, as {file}")));
                return Ok(());
            }
        };
        let SavedFile { mut name, mut path, .. } = own.file();
        if let Some(new_name) = new_name {
            path = if self.home.path_for(&new_name) == path { path } else { self.home.new_path(&new_name) };
            name = new_name;
        }
        let own_name =
            if path.file_stem() == Some(name.as_ref()) { String::new() } else { format!("“{name}” as ") };
        let news = format!("Saved {own_name}{}", path.file_name().unwrap_or_default().display());
        let (remark, file) = (own.save(name, path).map_err(problem("Not saved"))?, own.file());
        self.tell_remark(remark);
        self.tell(Notice::relief(news));
        self.report(Report::File(file));
        Ok(())
    }

    fn autosave(&mut self) -> Result<(), Notice> {
        let remark = self.open_build.own().map_or(Ok(None), Autosaver::autosave_if_behind);
        remark.map(|remark| self.tell_remark(remark)).map_err(problem("Not autosaved"))
    }

    fn close_files(&mut self) -> Result<(), FileError> {
        self.open_build.own().map_or(Ok(None), Autosaver::close).map(|remark| self.tell_remark(remark))
    }

    fn visit(&mut self, session: StartedSession, name: String, pose: Pose) {
        // If this fails the journal stays, and the work is recovered from that when the build is next opened.
        self.close_files().map_err(problem("Not autosaved")).err().into_iter().for_each(|notice| self.tell(notice));
        let visited = Visited::new(&session, name, pose);
        let loaded = Loaded { session, file: visited.file(), pose: visited.pose(), shared: None, notices: Vec::new() };
        self.open_build = OpenBuild::Visited(visited);
        self.report(Report::Loaded(Box::new(loaded)));
    }

    fn close(&mut self, reply: &Sender<bool>) {
        let outcome = self.close_files().map_err(problem("Not autosaved"));
        let is_closed = outcome.is_ok();
        outcome.err().into_iter().for_each(|notice| self.tell(notice));
        // Sending fails only if whoever asked has stopped waiting.
        _ = reply.send(is_closed);
    }

    fn leave(&mut self, parting: Parting, destination: Destination, packs: &Packs) -> Result<(), Notice> {
        match (parting, self.open_build.own()) {
            (_, None) => {}
            (Parting::Save, _) => self.save(None)?,
            (Parting::Discard, Some(own)) => {
                own.discard();
                own.remember();
            }
            // If the deletion failed because the autosave did, leaving would lose the work.
            (Parting::Deleted, _) => self.close_files().map_err(problem("Not autosaved"))?,
        }
        let warnings =
            self.open_build.own().map_or_else(|| recover_journals(&self.home), |own| own.recover_other_journals());
        warnings.into_iter().for_each(|warning| self.tell(Notice::problem(warning)));
        let opened = match destination {
            Destination::File(path) => self.home.open(&path, packs),
            Destination::New(sample) => self.home.start(sample, packs),
            Destination::Generated(plot) => self.home.start_on(plot, packs),
            Destination::Last | Destination::Home => self.home.open_last(packs),
        };
        let (next, loaded) = start(&self.home, opened.map_err(problem("Not opened"))?);
        if let OpenBuild::Own(old) = std::mem::replace(&mut self.open_build, OpenBuild::Own(next)) {
            old.abandon();
        }
        self.report(Report::Loaded(Box::new(loaded)));
        self.open_build.own().into_iter().for_each(|own| own.remember());
        Ok(())
    }

    fn export(&self, format: Export) -> Result<(), FileError> {
        let (path, mut remarks) = self.home.export(&self.open_build.document()?, format)?;
        remarks.insert(0, format!("Exported {}", shown(&path)));
        self.tell(Notice::remark(remarks.join("; ")));
        Ok(())
    }

    fn keep_stamp(&self, stamp: &Document) -> Result<(), FileError> {
        self.home.keep_stamp(stamp)?;
        self.tell(Notice::news(format!("Kept the stamp “{}”. It is among the tools, in every build.", stamp.name)));
        Ok(())
    }

    fn manage(&mut self, path: &Path, operation: BuildOperation) -> Result<(), FileError> {
        // An operation knows only of files, so the open build's unsaved work and its history are put in theirs.
        if self.open_build.own().is_some_and(|own| own.file().path == path) {
            self.close_files()?;
        }
        let outcome = self.home.manage(path, &operation);
        if outcome.is_err() || operation != BuildOperation::Delete {
            self.open_build.own().into_iter().for_each(Autosaver::reopen);
        }
        let outcome = outcome?;
        let notice = match operation {
            BuildOperation::Rename(name) => {
                if let Some(own) = self.open_build.own() {
                    own.follow_rename(path, &outcome, &name);
                    let file = own.file();
                    self.report(Report::File(file));
                }
                Notice::news(format!("Renamed to “{name}”"))
            }
            BuildOperation::Duplicate(name) | BuildOperation::Restore(name) => Notice::news(format!("Made “{name}”")),
            BuildOperation::Delete => {
                Notice::remark("Deleted. It can be brought back from the end of the list of builds.")
            }
            BuildOperation::Undelete => Notice::news("The build is back"),
            BuildOperation::Purge => Notice::news("It is gone for good"),
        };
        self.tell(notice);
        Ok(())
    }
}

fn start(home: &Home, mut opened: Opened) -> (Autosaver, Loaded) {
    let (autosaver, session) = Autosaver::start(home, &mut opened);
    let mut notices: Vec<_> = opened.warnings.into_iter().map(Notice::problem).collect();
    notices.extend(opened.document.import_remark.as_deref().map(capitalised).map(Notice::remark));
    if opened.document.fallen > 0 {
        let fallen = counted(opened.document.fallen, "block");
        notices.push(Notice::news(format!("Gravity is on in this build, and {fallen} came to rest")));
    }
    if opened.recovered {
        notices.push(Notice::news("Your unsaved work is back"));
    }
    let loaded =
        Loaded { session, file: autosaver.file(), pose: autosaver.pose(), shared: Some(autosaver.shared()), notices };
    (autosaver, loaded)
}
