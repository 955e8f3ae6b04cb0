//! How much a script may do. Steps are counted, so a script that is too slow is so on every machine.
//! The clock only catches one whose few steps are each enormous.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::{Script, ScriptError};

pub(super) const MAX_MEMORY: usize = 32 << 20;
/// Of calls and turns of loops, in one hook or in the top level.
const MAX_STEPS: u64 = 2_000_000;
/// A whole edit has that many, and this many more for each of its hooks.
const STEPS_A_HOOK: u64 = 2_000;
const PATIENCE: Duration = Duration::from_secs(2);
const PATIENCE_A_HOOK: Duration = Duration::from_micros(300);
/// For the parser and the pattern matcher, which recurse as deep as their own limits.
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

/// Does work that runs some number of hooks, and gives up on it if it takes too long. `suspect` is
/// blamed if the work cannot even say where it is.
pub(crate) fn watched<T: Send + 'static>(
    suspect: &Script,
    hooks: u32,
    work: impl FnOnce(Rc<Meter>) -> Result<T, ScriptError> + Send + 'static,
) -> Result<T, ScriptError> {
    let ((sender, result), alarm) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
    let (limit, is_overdue) = (MAX_STEPS + STEPS_A_HOOK * u64::from(hooks), alarm.clone());
    let run = move || {
        _ = sender.send(work(Rc::new(Meter { steps: Cell::new(0), call_limit: Cell::new(0), limit, is_overdue })))
    };
    std::thread::Builder::new()
        .name("script".to_owned())
        .stack_size(STACK)
        .spawn(run)
        .map_err(|error| suspect.error(None, error))?;

    let outcome = result.recv_timeout(PATIENCE + PATIENCE_A_HOOK * hooks).or_else(|_| {
        alarm.store(true, Ordering::Relaxed);
        result.recv_timeout(PATIENCE / 10)
    });
    outcome.unwrap_or_else(|_| Err(suspect.error(None, TOO_SLOW)))
}
