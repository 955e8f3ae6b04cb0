//! The game's side of the thread for files: it sends jobs, and takes in what comes of them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use crossbeam_channel::{Receiver, Sender};

use super::worker::{Job, Loaded, Parting, Report, Worker};
use super::{BuildFile, BuildToShare, Destination, PoseToSave};
use crate::files::{Home, Opened, Pose};
use crate::game::hand::TakeStamp;
use crate::game::notice::{Notice, capitalised};
use crate::game::screen::Screen;
use crate::game::session;
use crate::session::StartedSession;

/// How long the end of the game waits for the disk. Whatever is not done by then is recovered from the journal.
const WAIT_TO_CLOSE: Duration = Duration::from_secs(60);

/// The file jobs that have been sent and are not finished.
#[derive(Resource)]
pub(crate) struct FileQueue {
    closer: Closer,
    reports: Receiver<Report>,
    /// The oldest first, which is the one that is running.
    unfinished: VecDeque<Unfinished>,
    running_since: Instant,
    jobs_done: u64,
}

struct Unfinished {
    label: &'static str,
    is_save: bool,
    /// For a job that opens another build, the screen to show when it ends.
    next_screen: Option<Screen>,
}

/// Makes the open build's files ready for the game to end, from any thread.
#[derive(Clone)]
pub(super) struct Closer(Sender<Job>);

impl Closer {
    /// Waits for every earlier job and edit, and then for the last autosave. Says whether that was written.
    pub(super) fn close(&self) -> bool {
        let (reply, is_closed) = crossbeam_channel::bounded(1);
        self.0.send(Job::Close(reply)).is_ok() && is_closed.recv_timeout(WAIT_TO_CLOSE) == Ok(true)
    }
}

/// Some ends of the game run no more systems: Cmd+Q on macOS, a lost GPU, and a panic. They all drop the world.
impl Drop for FileQueue {
    fn drop(&mut self) {
        if !self.closer.close() {
            error!("the last changes could not be autosaved, and will be recovered from the journal if it has them");
        }
    }
}

impl FileQueue {
    pub(super) fn push(&mut self, job: Job) {
        let next_screen = match &job {
            Job::Leave { destination: Destination::Last, .. } => Some(Screen::Builds),
            Job::Leave { .. } | Job::Visit { .. } => Some(Screen::Scene),
            _ => None,
        };
        let is_save = matches!(job, Job::Save | Job::SaveAs(_) | Job::Leave { parting: Parting::Save, .. });
        if self.is_idle() {
            self.running_since = Instant::now();
        }
        self.unfinished.push_back(Unfinished { label: job.label(), is_save, next_screen });
        // Sending fails only if the thread has panicked, which `receive` reports.
        _ = self.closer.0.send(job);
    }

    /// Puts the open build away with its unsaved work, and then shows a host's.
    pub(crate) fn visit(&mut self, session: StartedSession, name: String, pose: Pose) {
        self.push(Job::Visit { session: Box::new(session), name, pose });
    }

    pub(super) fn closer(&self) -> Closer {
        self.closer.clone()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.unfinished.is_empty()
    }

    pub(crate) fn jobs_done(&self) -> u64 {
        self.jobs_done
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.unfinished.iter().any(|job| job.next_screen.is_some())
    }

    /// The label of the running job, and how long that job has been running.
    pub(crate) fn progress(&self) -> Option<(&'static str, Duration)> {
        self.unfinished.front().map(|job| (job.label, self.running_since.elapsed()))
    }
}

/// Starts the thread for files, with the first build of the game.
pub(crate) fn start(world: &mut World, home: Home, first: Opened) {
    let ((jobs, incoming), (outgoing, reports)) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
    let loaded = Worker::spawn(home, first, incoming, outgoing);
    let (unfinished, running_since) = (VecDeque::new(), Instant::now());
    world.insert_resource(FileQueue { closer: Closer(jobs), reports, unfinished, running_since, jobs_done: 0 });
    open(world, loaded);
}

/// Makes a build the current build.
fn open(world: &mut World, Loaded { session, file, pose, shared, notices }: Loaded) {
    session::start(world, session, pose.get());
    world.insert_resource(BuildFile(file));
    world.insert_resource(PoseToSave(pose));
    world.insert_resource(BuildToShare(shared));
    world.write_message_batch(notices);
}

/// Takes in all that the thread has reported, and says whether every save that finished has succeeded.
pub(super) fn receive(world: &mut World) -> bool {
    let mut have_all_succeeded = true;
    loop {
        match world.resource::<FileQueue>().reports.try_recv() {
            Ok(Report::Tell(notice)) => drop(world.write_message(notice)),
            Ok(Report::File(file)) => world.insert_resource(BuildFile(file)),
            Ok(Report::Loaded(loaded)) => open(world, *loaded),
            Ok(Report::Stamp(stamp)) => {
                world.write_message_batch(stamp.missing_kinds().map(Notice::problem));
                world.write_message_batch(stamp.import_remark.as_deref().map(capitalised).map(Notice::remark));
                world.write_message(TakeStamp(stamp.build));
            }
            Ok(Report::Finished(outcome)) => {
                let is_save = world.resource::<FileQueue>().unfinished.front().is_some_and(|job| job.is_save);
                have_all_succeeded &= outcome.is_ok() || !is_save;
                world.write_message_batch(outcome.err());
                finish_oldest(world);
            }
            Err(error) => {
                // Without the thread nothing could be saved. The journal has all the work for the next start.
                if error.is_disconnected() {
                    error!("saving has stopped because of a fault in the game");
                    world.write_message(AppExit::error());
                }
                return have_all_succeeded;
            }
        }
    }
}

fn finish_oldest(world: &mut World) {
    let mut queue = world.resource_mut::<FileQueue>();
    (queue.jobs_done, queue.running_since) = (queue.jobs_done + 1, Instant::now());
    if let Some(screen) = queue.unfinished.pop_front().and_then(|job| job.next_screen) {
        world.resource_mut::<NextState<Screen>>().set(screen);
    }
}
