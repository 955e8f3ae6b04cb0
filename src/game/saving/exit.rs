//! Leaving the game. Unsaved work is autosaved first, so the player is not asked about it.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::window::{ExitSystems, WindowCloseRequested};

use super::{FileQueue, queue, queue_tasks};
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

/// Finishes the edits and file jobs that are under way on an exit that cannot be refused, such as Ctrl+C in the
/// terminal. If that fails, dropping the [`FileQueue`] tries again and logs it.
fn keep_work(world: &mut World) {
    secure_work(world);
}

/// Finishes every edit and file job and autosaves the build, and says whether all of that succeeded.
fn secure_work(world: &mut World) -> bool {
    session::finish(world);
    let has_queued_tasks = world.run_system_once(queue_tasks).is_ok();
    let is_closed = world.resource::<FileQueue>().closer().close();
    let have_saves_succeeded = queue::receive(world);
    let link = world.resource::<SessionLink>();
    has_queued_tasks && is_closed && have_saves_succeeded && (link.is_idle() || link.is_remote())
}
