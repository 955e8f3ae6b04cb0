//! Keeps something that is derived from the build up to date, on another thread.

use std::time::Duration;

use crate::task::Task;

/// Owns a `State` that is brought up to date with one `Input` after another. Inputs that are outdated before their turn
/// comes are skipped.
pub(crate) struct Follower<State, Input, Output> {
    /// There is none before the first input, nor while the other thread has it.
    state: Option<State>,
    running: Option<Task<(State, Output)>>,
    next: Option<Input>,
}

impl<State, Input, Output> Default for Follower<State, Input, Output> {
    fn default() -> Self {
        Self { state: None, running: None, next: None }
    }
}

impl<State: Send + 'static, Input: Send + 'static, Output: Send + 'static> Follower<State, Input, Output> {
    pub(crate) fn follow(&mut self, input: Input) {
        self.next = Some(input);
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.running.is_some() || self.next.is_some()
    }

    /// Starts `update` on the next input if the other thread is idle, and gives an output if one is ready. It waits only
    /// for work that it has just started.
    pub(crate) fn poll(
        &mut self,
        wait: Duration,
        update: fn(Option<State>, Input) -> (State, Output),
    ) -> Option<Output> {
        let wait = if self.running.is_some() {
            Duration::ZERO
        } else {
            let (input, state) = (self.next.take()?, self.state.take());
            self.running = Some(Task::spawn(move |_| update(state, input)));
            wait
        };
        let (state, output) = self.running.as_ref()?.wait(wait)?;
        (self.state, self.running) = (Some(state), None);
        Some(output)
    }
}
