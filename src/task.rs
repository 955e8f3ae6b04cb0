//! Work that runs on a thread of its own, and that can be watched and cancelled from another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

/// Shows how far an edit has come, and cancels it. Every clone refers to the same edit.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    is_cancelled: AtomicBool,
    blocks: AtomicUsize,
    hooks_done: AtomicUsize,
    /// This is zero while no hooks are running.
    hooks_in_all: AtomicUsize,
    limit: Option<Limit>,
}

/// Work cancels itself once it has made more changes than these, or has passed the deadline.
#[derive(Debug)]
struct Limit {
    changes: usize,
    deadline: Instant,
}

/// What an edit is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// It is changing blocks, or working out what falls. The total is not known beforehand.
    Blocks {
        /// How many blocks it has added or removed so far.
        done: usize,
    },
    /// It is running the hooks of scripted kinds.
    Hooks {
        /// How many hooks have finished.
        done: usize,
        /// How many hooks the edit calls for.
        total: usize,
    },
}

impl Progress {
    /// For an edit that is to be cancelled if it adds and removes more blocks than `changes`, or takes longer than `time`.
    pub(crate) fn limited_to(changes: usize, time: Duration) -> Self {
        Self(Arc::new(Counters {
            limit: Some(Limit { changes, deadline: Instant::now() + time }),
            ..Default::default()
        }))
    }

    /// Asks the edit to stop. Unless it has already finished, it is refused and changes nothing.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether the edit has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        let is_passed =
            |limit: &Limit| self.0.blocks.load(Ordering::Relaxed) > limit.changes || Instant::now() > limit.deadline;
        if self.0.limit.as_ref().is_some_and(is_passed) {
            self.cancel();
        }
        self.0.is_cancelled.load(Ordering::Relaxed)
    }

    /// What the edit is busy with at this moment.
    pub fn activity(&self) -> Activity {
        match self.0.hooks_in_all.load(Ordering::Relaxed) {
            0 => Activity::Blocks { done: self.0.blocks.load(Ordering::Relaxed) },
            total => Activity::Hooks { done: self.0.hooks_done.load(Ordering::Relaxed), total },
        }
    }

    pub(crate) fn report(&self, activity: Activity) {
        match activity {
            Activity::Blocks { done } => {
                self.0.blocks.store(done, Ordering::Relaxed);
                self.0.hooks_in_all.store(0, Ordering::Relaxed);
            }
            Activity::Hooks { done, total } => {
                self.0.hooks_done.store(done, Ordering::Relaxed);
                self.0.hooks_in_all.store(total, Ordering::Relaxed);
            }
        }
    }
}

/// A result that another thread is working out. Dropping the task cancels the work.
///
/// Each task has its own thread, because it may wait for a script for seconds. In a shared pool it
/// would hold up meshing and saving meanwhile.
pub(crate) struct Task<T> {
    result: Receiver<T>,
    progress: Progress,
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn spawn(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let (sender, result) = crossbeam_channel::bounded(1);
        let progress = Progress::default();
        let shared = progress.clone();
        // Sending fails only when the task has been dropped, and then nobody wants the result.
        std::thread::spawn(move || _ = sender.send(work(&shared)));
        Self { result, progress }
    }

    /// The result, if it is ready now or within `timeout`.
    pub(crate) fn wait(&self, timeout: Duration) -> Option<T> {
        self.result.recv_timeout(timeout).ok()
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
