//! How much a script may do.
//!
//! Steps are counted, so a script that is too slow is too slow on every machine. The time limit is only
//! for a script that takes few steps, each of them enormous.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::{Script, ScriptError};
use crate::task::Progress;

pub(super) const MAX_MEMORY: usize = 32 << 20;
/// The most calls and turns of loops in one hook, or in a script's top level.
const MAX_STEPS: u64 = 2_000_000;
/// A whole edit may take [`MAX_STEPS`], and this many more for each of its hooks.
const STEPS_A_HOOK: u64 = 2_000;
const TIME_LIMIT: Duration = Duration::from_secs(2);
const TIME_A_HOOK: Duration = Duration::from_micros(300);
/// How often the waiting thread looks whether the edit has been cancelled.
const CANCEL_INTERVAL: Duration = Duration::from_millis(20);
/// The script's thread needs a large stack, because Luau's parser and pattern matcher recurse deeply.
const STACK: usize = 16 << 20;
const TOO_SLOW: &str = "it ran too long: past the limit on time";

/// Counts the steps of all the scripts in one edit.
pub(crate) struct Meter {
    steps: Cell<u64>,
    /// The counts at which the present call, and the whole edit, must end.
    call_limit: Cell<u64>,
    limit: u64,
    is_overdue: Arc<AtomicBool>,
}

impl Meter {
    pub(super) fn start_call(&self) {
        self.call_limit.set(self.limit.min(self.steps.get() + MAX_STEPS));
    }

    pub(super) fn spend(&self, steps: u64) -> mlua::Result<()> {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() > self.call_limit.get() {
            return Err(mlua::Error::runtime("it ran too long: past the limit on steps. Is a loop endless?"));
        }
        if self.is_overdue.load(Ordering::Relaxed) { Err(mlua::Error::runtime(TOO_SLOW)) } else { Ok(()) }
    }
}

/// Runs work with some number of hooks on a thread of its own, and gives up on it if it takes too long or is
/// cancelled. The error names `suspect` when the work is too stuck to say which script it is in.
pub(crate) fn watched<T: Send + 'static>(
    suspect: &Script,
    hooks: u32,
    progress: Option<&Progress>,
    work: impl FnOnce(Rc<Meter>) -> Result<T, ScriptError> + Send + 'static,
) -> Result<T, ScriptError> {
    let (sender, result) = mpsc::channel();
    let alarm = Arc::new(AtomicBool::new(false));
    let (limit, is_overdue) = (MAX_STEPS + STEPS_A_HOOK * u64::from(hooks), alarm.clone());
    let run = move || {
        let meter = Meter { steps: Cell::new(0), call_limit: Cell::new(0), limit, is_overdue };
        // Sending fails only when the waiting thread has given up, and then nobody wants the result.
        _ = sender.send(work(Rc::new(meter)));
    };
    std::thread::Builder::new()
        .name("script".to_owned())
        .stack_size(STACK)
        .spawn(run)
        .map_err(|error| suspect.error(None, error))?;

    let deadline = Instant::now() + TIME_LIMIT + TIME_A_HOOK * hooks;
    while Instant::now() < deadline && !progress.is_some_and(Progress::is_cancelled) {
        match result.recv_timeout(CANCEL_INTERVAL) {
            Ok(outcome) => return outcome,
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    // The script stops at its next step, and then its own error tells the line that it was on.
    alarm.store(true, Ordering::Relaxed);
    result.recv_timeout(TIME_LIMIT / 10).unwrap_or_else(|_| Err(suspect.error(None, TOO_SLOW)))
}
