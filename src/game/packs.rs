//! Watches the packs folder, and brings the kinds that were edited there into the open build.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use crate::build::Build;
use crate::catalog::Kind;
use crate::edit::Edit;
use crate::files::{FileError, Packs};
use crate::game::folders::Folders;
use crate::game::notice::Notice;
use crate::game::screen::Screen;
use crate::game::session::{BuildOpened, CurrentBuild, SessionLink};
use crate::game::step::Step;

/// How often the packs folder is polled. Checking a few files' times is cheap, and works on every file system and with
/// every editor.
const INTERVAL: Duration = Duration::from_millis(500);

pub(crate) fn plugin(app: &mut App) {
    // The folder is made so that players can find it. A failure is ignored, since then there are simply no packs.
    app.add_systems(Startup, |folders: Res<Folders>| _ = std::fs::create_dir_all(folders.packs()));
    app.add_systems(
        Update,
        (mention_updates, show_messages.run_if(resource_changed::<InstalledPacks>)).in_set(Step::Show),
    );
    app.add_systems(Update, watch.run_if(not(in_state(Screen::Loading))).in_set(Step::Act));
}

#[derive(Resource)]
pub(crate) struct InstalledPacks(pub Packs);

impl InstalledPacks {
    /// The installed kinds that differ from the build's kinds of the same names. A guest cannot replace the host's
    /// kinds, so for a guest these are only the kinds that the build lacks.
    pub(crate) fn updates_for(&self, build: &Build) -> Vec<Arc<Kind>> {
        let catalog = build.catalog();
        let differs = |kind: &Arc<Kind>| {
            catalog.find(kind.name()).is_none_or(|id| catalog[id] != **kind && !build.is_a_guests_copy)
        };
        self.0.kinds().into_iter().filter(differs).collect()
    }
}

/// Tells the player when a newly opened build has its own version of a kind that is also in their packs.
fn mention_updates(
    mut opened: MessageReader<BuildOpened>,
    build: Res<CurrentBuild>,
    installed: Res<InstalledPacks>,
    mut notices: MessageWriter<Notice>,
) {
    let catalog = build.catalog();
    if opened.read().count() > 0
        && let Some(kind) = installed.updates_for(&build).iter().find(|kind| catalog.find(kind.name()).is_some())
    {
        notices.write(Notice::news(format!(
            "This build keeps its own {}. The block browser offers the one in your packs.",
            kind.name()
        )));
    }
}

/// Shows what the packs' scripts printed as they were read.
fn show_messages(mut installed: ResMut<InstalledPacks>, mut notices: MessageWriter<Notice>) {
    notices.write_batch(installed.bypass_change_detection().0.take_messages().into_iter().map(Notice::remark));
}

/// When the last check of the packs folder ended, and the check that is running.
#[derive(Default)]
struct Watch {
    last: Duration,
    task: Option<Task<(Packs, Vec<FileError>)>>,
}

fn watch(
    time: Res<Time<Real>>,
    folders: Res<Folders>,
    build: Res<CurrentBuild>,
    mut installed: ResMut<InstalledPacks>,
    mut link: ResMut<SessionLink>,
    mut notices: MessageWriter<Notice>,
    mut watch: Local<Watch>,
) {
    if watch.task.is_none() && time.elapsed() >= watch.last + INTERVAL {
        let (mut packs, folder) = (installed.0.clone(), folders.packs());
        // These are shown from the resource, and must not come back with the copy.
        packs.take_messages();
        watch.task = Some(IoTaskPool::get().spawn(async move {
            let faults = packs.refresh(&folder);
            (packs, faults)
        }));
    }
    let Some((packs, faults)) = watch.task.as_mut().and_then(check_ready) else { return };
    *watch = Watch { last: time.elapsed(), task: None };
    notices.write_batch(faults.iter().map(|fault| Notice::problem(format!("{fault}. Your blocks stay as they were."))));

    // Only kinds that were just edited are updated. The build keeps its own version of every other kind.
    let before = std::mem::replace(&mut installed.0, packs).kinds();
    let catalog = build.catalog();
    let mut edited = installed.updates_for(&build);
    edited.retain(|kind| !before.contains(kind));
    // Only a host installs kinds. A guest can bring theirs along from the block browser.
    if !edited.is_empty() && !link.is_remote() {
        let listed = edited.iter().filter(|kind| kind.is_listed() || edited.iter().all(|kind| !kind.is_listed()));
        let names: Vec<_> = listed.map(|kind| kind.name()).collect();
        notices.write(Notice::relief(format!("Read from your packs: {}", names.join(", "))));
        for edit in Edit::installing(edited, catalog) {
            link.send(edit);
        }
    }
}
