//! Work on files, done off the main thread, one job at a time and in order.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};

use super::{Autosave, BuildFile, Destination};
use crate::edit::Revision;
use crate::files::{BuildOperation, Document, Export, FileError, Home, Opened, Packs, Pose};
use crate::game::folders::Folders;
use crate::game::hand::TakeStamp;
use crate::game::notice::Notice;
use crate::game::packs::InstalledPacks;
use crate::game::screen::Screen;

pub(super) enum Job {
    /// Saves the build at `to`, and discards the autosave of its previous path `from`. The two are usually the same.
    Save {
        document: Document,
        from: PathBuf,
        to: PathBuf,
        revision: Revision,
    },
    Autosave(Document, PathBuf),
    /// Drops a build's autosave.
    Discard(PathBuf),
    /// Records the build as the most recent, with the player's pose.
    Remember(PathBuf, Pose),
    Load(Destination),
    Export(Document, Export),
    KeepStamp(Document),
    TakeStamp(PathBuf),
    Manage(PathBuf, BuildOperation),
}

/// The result of a job that did not fail in a way that puts the open build at risk.
enum Done {
    Saved { name: String, path: PathBuf, revision: Revision, remark: Option<String> },
    Loaded(Box<Opened>),
    Stamp(Box<Document>),
    Renamed { from: PathBuf, to: PathBuf, name: String },
    Told(Notice),
    Other { remark: Option<String> },
}

/// What failed, in the player's words, and why.
struct Failed(&'static str, FileError);

/// Makes a function that turns an error into a problem notice that starts with `what`.
fn problem_notice(what: &str) -> impl FnOnce(FileError) -> Notice {
    move |error| Notice::problem(format!("{what}. {error}"))
}

impl Job {
    fn label(&self) -> &'static str {
        match self {
            Self::Load(_) | Self::TakeStamp(_) => "Opening",
            Self::Export(..) => "Exporting",
            _ => "Saving",
        }
    }

    fn run(self, home: &Home, packs: &Packs) -> Result<Done, Failed> {
        match self {
            Self::Save { document, from, to, revision } => {
                let remark = home.save(&document, &to).map_err(|error| Failed("Not saved", error))?;
                home.discard_autosave(&from);
                // A failure is ignored, because the build is saved and the next autosave or the exit tries again and
                // logs it.
                home.remember(&to, &document.pose).ok();
                return Ok(Done::Saved { name: document.name, path: to, revision, remark });
            }
            Self::Autosave(document, path) => {
                let remark = home.autosave(&document, &path).map_err(|error| Failed("Not autosaved", error))?;
                return Ok(Done::Other { remark });
            }
            Self::Discard(path) => home.discard_autosave(&path),
            // A failure is only logged, because it loses nothing but the player's pose and the order of recent builds.
            Self::Remember(path, pose) => _ = home.remember(&path, &pose).inspect_err(|error| warn!("{error}")),
            // An export, a stamp or an operation that fails does not endanger the open build. Its error therefore
            // becomes a notice instead of `Failed`, which would cancel a pending load.
            Self::Export(document, format) => {
                let told = |(path, remarks): (PathBuf, Vec<String>)| {
                    Notice::remark(
                        [format!("Exported {}", path.display())]
                            .into_iter()
                            .chain(remarks)
                            .collect::<Vec<_>>()
                            .join("; "),
                    )
                };
                return Ok(Done::Told(
                    home.export(&document, format).map_or_else(problem_notice("Not exported"), told),
                ));
            }
            Self::KeepStamp(stamp) => {
                let told = |_| {
                    Notice::news(format!("Kept the stamp “{}”. It is among the tools, in every build.", stamp.name))
                };
                return Ok(Done::Told(home.keep_stamp(&stamp).map_or_else(problem_notice("Not kept"), told)));
            }
            Self::TakeStamp(path) => {
                let stamp = Document::load(&path, packs).map_err(problem_notice("Not opened"));
                return Ok(stamp.map_or_else(Done::Told, |stamp| Done::Stamp(Box::new(stamp))));
            }
            Self::Manage(from, operation) => {
                return Ok(match (home.manage(&from, &operation), operation) {
                    (Err(error), _) => Done::Told(problem_notice("Nothing was changed")(error)),
                    (Ok(to), BuildOperation::Rename(name)) => Done::Renamed { from, to, name },
                    (Ok(_), BuildOperation::Duplicate(name) | BuildOperation::Restore(name)) => {
                        Done::Told(Notice::news(format!("Made “{name}”")))
                    }
                    (Ok(_), BuildOperation::Delete) => Done::Told(Notice::remark(
                        "Deleted. It can be brought back from the end of the list of builds.",
                    )),
                    (Ok(_), BuildOperation::Undelete) => Done::Told(Notice::news("The build is back")),
                });
            }
            Self::Load(destination) => {
                let opened = match destination {
                    Destination::File(path) => home.open(&path, packs),
                    Destination::New(sample) => home.start(sample, packs),
                    Destination::Empty(parcels) => home.start_empty(parcels, packs),
                    Destination::Last => home.open_last(packs),
                };
                return opened
                    .map(|opened| Done::Loaded(Box::new(opened)))
                    .map_err(|error| Failed("Not opened", error));
            }
        }
        Ok(Done::Other { remark: None })
    }
}

/// The file jobs that are waiting, and the job that is running.
#[derive(Resource, Default)]
pub(crate) struct FileQueue {
    waiting: VecDeque<Job>,
    running: Option<Running>,
    /// Whether a load is waiting or running.
    loading: bool,
    /// The screen to show when the load ends.
    after_loading: Screen,
    jobs_done: u64,
}

struct Running {
    task: Task<Result<Done, Failed>>,
    label: &'static str,
    since: Instant,
}

impl FileQueue {
    pub(super) fn push(&mut self, job: Job) {
        if let Job::Load(destination) = &job {
            (self.loading, self.after_loading) =
                (true, if *destination == Destination::Last { Screen::Builds } else { Screen::Scene });
        }
        self.waiting.push_back(job);
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    pub(crate) fn jobs_done(&self) -> u64 {
        self.jobs_done
    }

    pub(super) fn is_loading(&self) -> bool {
        self.loading
    }

    /// The label of the running job, and how long that job has been running.
    pub(crate) fn progress(&self) -> Option<(&'static str, Duration)> {
        self.running.as_ref().map(|running| (running.label, running.since.elapsed()))
    }
}

/// Applies the result of a finished job, and starts the next job.
pub(super) fn advance(world: &mut World) {
    let mut queue = world.resource_mut::<FileQueue>();
    if let Some(outcome) = queue.running.as_mut().and_then(|running| check_ready(&mut running.task)) {
        queue.running = None;
        queue.jobs_done += 1;
        apply_outcome(world, outcome);
    }
    let mut queue = world.resource_mut::<FileQueue>();
    if queue.running.is_none()
        && let Some(job) = queue.waiting.pop_front()
    {
        let (home, packs) = (world.resource::<Folders>().0.clone(), world.resource::<InstalledPacks>().0.clone());
        let (label, since) = (job.label(), Instant::now());
        let task = AsyncComputeTaskPool::get().spawn(async move { job.run(&home, &packs) });
        world.resource_mut::<FileQueue>().running = Some(Running { task, label, since });
    }
}

/// Finishes every job except loads, and returns whether they all succeeded.
pub(super) fn finish_all(world: &mut World) -> bool {
    let home = world.resource::<Folders>().0.clone();
    let mut queue = world.resource_mut::<FileQueue>();
    let running = queue.running.take().map(|running| block_on(running.task));
    let waiting = std::mem::take(&mut queue.waiting).into_iter().filter(|job| !matches!(job, Job::Load(_)));
    let outcomes = running.into_iter().chain(waiting.map(|job| job.run(&home, &Packs::default())));
    let outcomes: Vec<_> = outcomes.filter(|outcome| !matches!(outcome, Ok(Done::Loaded(_)))).collect();
    let succeeded = outcomes.iter().all(Result::is_ok);
    outcomes.into_iter().for_each(|outcome| apply_outcome(world, outcome));
    stop_loading(world);
    succeeded
}

/// Applies a job's result to the world, and tells the player about it.
fn apply_outcome(world: &mut World, outcome: Result<Done, Failed>) {
    match outcome {
        Ok(Done::Other { remark }) => {
            world.write_message_batch(remark.map(Notice::problem));
        }
        Ok(Done::Told(notice)) => {
            world.write_message(notice);
        }
        Ok(Done::Renamed { from, to, name }) => {
            world.write_message(Notice::news(format!("Renamed to “{name}”")));
            let mut file = world.resource_mut::<BuildFile>();
            if file.path == from {
                (file.name, file.path) = (name, to);
            }
        }
        Ok(Done::Stamp(stamp)) => {
            world.write_message_batch(stamp.missing_kinds().map(Notice::problem));
            world.write_message(TakeStamp(stamp.build));
        }
        Ok(Done::Saved { name, path, revision, remark }) => {
            world.write_message_batch(remark.map(Notice::problem));
            let own_name =
                if path.file_stem() == Some(name.as_ref()) { String::new() } else { format!("“{name}” as ") };
            world.write_message(Notice::relief(format!(
                "Saved {own_name}{}",
                path.file_name().unwrap_or_default().display()
            )));
            let mut file = world.resource_mut::<BuildFile>();
            (file.name, file.path, file.saved) = (name, path, Some(revision));
            world.resource_mut::<Autosave>().covers = Some(revision);
        }
        Ok(Done::Loaded(opened)) => {
            super::open(world, *opened);
            stop_loading(world);
        }
        Err(Failed(what, error)) => {
            world.write_message(problem_notice(what)(error));
            // The current build stays open, and its autosave may have been discarded, so a new autosave is needed.
            let due = world.resource::<FileQueue>().loading.then_some(Duration::ZERO);
            world.insert_resource(Autosave { covers: None, due });
            stop_loading(world);
        }
    }
}

/// Cancels any waiting load, and leaves the loading screen.
fn stop_loading(world: &mut World) {
    if world.resource::<FileQueue>().loading {
        let mut queue = world.resource_mut::<FileQueue>();
        queue.waiting.retain(|job| !matches!(job, Job::Load(_)));
        queue.loading = false;
        let screen = queue.after_loading;
        world.resource_mut::<NextState<Screen>>().set(screen);
    }
}
