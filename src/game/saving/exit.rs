//! Leaving the game. Unsaved work is autosaved first, so the player is not asked about it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::window::{ExitSystems, WindowCloseRequested};

use super::{FileQueue, Saveable, jobs, queue_tasks};
use crate::edit::Revision;
use crate::game::notice::Notice;
use crate::game::session::{self, CurrentBuild, SessionLink};

pub(super) fn plugin(app: &mut App) {
    let is_quitting = on_message::<Quit>.or_eager(on_message::<WindowCloseRequested>);
    app.add_message::<Quit>();
    app.add_systems(
        Last,
        (keep_work.run_if(on_message::<AppExit>), quit.run_if(is_quitting)).chain().after(ExitSystems),
    );
}

/// The player wants to leave.
#[derive(Message, Clone)]
pub(crate) struct Quit;

/// Treats a request from the system, as at logout, like any other exit.
pub(crate) fn quit_on_signals(app: &mut App) {
    let asked = Arc::new(AtomicBool::new(false));
    for signal in [
        signal_hook::consts::SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ] {
        // A failure is only logged, because the game still runs without the handler.
        _ = signal_hook::flag::register(signal, asked.clone()).inspect_err(|error| warn!("{error}"));
    }
    app.add_systems(First, move |mut exits: MessageWriter<AppExit>| {
        if asked.load(Ordering::Relaxed) {
            exits.write(AppExit::Success);
        }
    });
}

/// Exits once the work is autosaved. If that fails, the player is warned and the game stays open, unless they have
/// already been warned about the same revision.
fn quit(world: &mut World, mut warned_at: Local<Option<Revision>>) {
    let is_safe = secure_work(world);
    let revision = Some(world.resource::<CurrentBuild>().revision());
    if is_safe || std::mem::replace(&mut *warned_at, revision) == revision {
        world.write_message(AppExit::Success);
    } else {
        world.write_message(Notice::problem("Your work is not safe yet. Save it, or quit again to leave without it."));
    }
}

/// Autosaves on an exit that cannot be refused, such as Ctrl+C in the terminal.
fn keep_work(world: &mut World) {
    if !secure_work(world) {
        error!("the last changes could not be autosaved");
    }
}

/// Finishes all work on files and autosaves the build, and says whether that succeeded.
fn secure_work(world: &mut World) -> bool {
    session::finish(world);
    let has_queued_tasks = world.run_system_once(queue_tasks).is_ok();
    // A save that is under way decides whether an autosave is needed, and for which path.
    jobs::finish_all(world);
    let queue_jobs = |work: Saveable, mut queue: ResMut<FileQueue>| {
        [work.autosave(), work.remember()].into_iter().for_each(|job| queue.push(job))
    };
    let is_autosaved = world.run_system_once(queue_jobs).is_ok() && jobs::finish_all(world);
    has_queued_tasks && is_autosaved && world.resource::<SessionLink>().is_idle()
}
