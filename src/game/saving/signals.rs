//! Ends the game in good order when the system asks it to: at logout, when its terminal closes, and on Ctrl+C.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::prelude::*;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::FileQueue;

/// How long the game has to end by itself, which takes a frame. A hidden window may never get one.
const WAIT_FOR_A_FRAME: Duration = Duration::from_secs(2);

/// Treats a signal like any other exit. If no frame comes, a thread writes the last autosave and ends the process.
pub(crate) fn quit_on_signals(app: &mut App) {
    // A failure is only logged, because the journal keeps the work without any handler.
    let Ok(mut signals) = Signals::new([SIGTERM, SIGHUP, SIGINT]).inspect_err(|error| warn!("{error}")) else { return };
    let (closer, exit) = (app.world().resource::<FileQueue>().closer(), Arc::new(OnceLock::new()));
    let asked_exit = exit.clone();
    std::thread::spawn(move || {
        let is_interrupted = signals.forever().next() == Some(SIGINT);
        asked_exit.get_or_init(|| if is_interrupted { AppExit::error() } else { AppExit::Success });
        std::thread::sleep(WAIT_FOR_A_FRAME);
        let is_closed = closer.close();
        // This skips the graphics driver's own clean-up, which is not safe while other threads are inside the driver.
        signal_hook::low_level::exit(i32::from(is_interrupted || !is_closed));
    });
    app.add_systems(First, move |mut exits: MessageWriter<AppExit>| {
        exits.write_batch(exit.get().cloned());
    });
}
