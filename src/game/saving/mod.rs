//! Saving, and leaving one build for another without losing work. The work itself is done by [`worker`].

mod dialogs;
mod exit;
mod queue;
#[cfg(unix)]
mod signals;
mod visited;
mod worker;

use std::collections::VecDeque;
use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
pub(crate) use exit::Quit;
pub(crate) use queue::{FileQueue, start};
#[cfg(unix)]
pub(crate) use signals::quit_on_signals;
use worker::{Job, Parting};

use crate::autosave::{SavedFile, SharedBuild, SharedPose};
use crate::build::Group;
use crate::files::{BuildOperation, Document, Export, Plot, Sample};
use crate::game::hotbar::Hotbar;
use crate::game::input::Action;
use crate::game::packs::InstalledPacks;
use crate::game::player::{Body, OfPlayer};
use crate::game::screen::Screen;
use crate::game::session::{CurrentBuild, SessionLink};
use crate::game::step::Step;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FileTask>().init_resource::<Leaving>().init_resource::<DeferredTasks>();
    app.add_plugins((dialogs::plugin, exit::plugin));
    // The list of builds shows what is on disk, so opening it brings the autosave up to date.
    app.add_systems(OnEnter(Screen::Builds), |mut queue: ResMut<FileQueue>| queue.push(Job::Autosave));
    // A finished load replaces the build, so reports are taken in before any system reads the build.
    app.add_systems(PreUpdate, |world: &mut World| _ = queue::receive(world));
    app.add_systems(
        Update,
        (share_pose, save_on_key, open_dropped_file, defer_tasks, queue_tasks).chain().in_set(Step::Show),
    );
}

/// The file that the open build belongs to, as the thread for files last reported it.
#[derive(Resource, Deref)]
pub(crate) struct BuildFile(SavedFile);

impl BuildFile {
    pub(crate) fn has_unsaved_work(&self, build: &CurrentBuild) -> bool {
        self.saved != Some(build.revision())
    }
}

/// The means to let friends into the open build, unless it is a host's.
#[derive(Resource)]
pub(crate) struct BuildToShare(pub Option<SharedBuild>);

/// Where the threads that write the open build's files find the player's view, hotbar and mirror.
#[derive(Resource)]
struct PoseToSave(SharedPose);

/// Something that the player wants done with files.
#[derive(Message, Clone, Debug, PartialEq)]
pub(crate) enum FileTask {
    Save,
    SaveAs(String),
    Export(Export),
    KeepStamp(String, Group),
    TakeStamp(PathBuf),
    Manage(PathBuf, BuildOperation),
    /// Opens another build. If there is unsaved work, the player is asked about it first.
    LeaveFor(Destination),
    /// The player's answer to the question about unsaved work that `LeaveFor` asks.
    Leave {
        save: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Destination {
    File(PathBuf),
    New(Sample),
    /// A build that has nothing but its landscape.
    Generated(Plot),
    /// The most recent build that still exists, with the list of builds in front of it.
    Last,
    /// The build that the player had open before they visited a host.
    Home,
}

/// Where the player is going, while they are asked about unsaved work.
#[derive(Resource, Default)]
struct Leaving(Option<Destination>);

fn share_pose(body: OfPlayer<&Body>, hotbar: OfPlayer<Ref<Hotbar>>, link: Res<SessionLink>, shared: Res<PoseToSave>) {
    shared.0.update(|pose| {
        (pose.view, pose.mirror) = (Some(body.saved_view()), link.mirror);
        if hotbar.is_changed() {
            pose.hotbar = hotbar.to_save();
        }
    });
}

fn save_on_key(mut actions: MessageReader<Action>, mut tasks: MessageWriter<FileTask>) {
    tasks.write_batch(actions.read().filter(|action| **action == Action::Save).map(|_| FileTask::Save));
}

fn open_dropped_file(
    mut drops: MessageReader<FileDragAndDrop>,
    screen: Res<State<Screen>>,
    mut tasks: MessageWriter<FileTask>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            let path = path_buf.clone();
            tasks.write(if *screen == Screen::Stamps {
                FileTask::TakeStamp(path)
            } else {
                FileTask::LeaveFor(Destination::File(path))
            });
        }
    }
}

/// The tasks that have been asked for, and have not become jobs yet.
#[derive(Resource, Default)]
struct DeferredTasks(VecDeque<FileTask>);

fn defer_tasks(mut tasks: MessageReader<FileTask>, mut deferred: ResMut<DeferredTasks>) {
    deferred.0.extend(tasks.read().cloned());
}

/// The open build, and what opening another needs.
#[derive(SystemParam)]
struct OpenBuild<'w> {
    build: Res<'w, CurrentBuild>,
    file: Res<'w, BuildFile>,
    link: Res<'w, SessionLink>,
    packs: Res<'w, InstalledPacks>,
}

/// Turns the player's file tasks into jobs on the queue.
fn queue_tasks(
    OpenBuild { build, file, link, packs }: OpenBuild,
    mut queue: ResMut<FileQueue>,
    mut leaving: ResMut<Leaving>,
    mut screen: ResMut<NextState<Screen>>,
    mut deferred: ResMut<DeferredTasks>,
) {
    // Whether to ask about unsaved work is known only once the session has answered every edit. Other tasks need not
    // wait here, because their jobs wait for the session themselves.
    let is_ready = |task: &mut FileTask| !matches!(task, FileTask::LeaveFor(_)) || link.cancellable().is_none();
    let leave = |parting, destination| Job::Leave { parting, destination, packs: packs.0.clone() };
    while let Some(task) = deferred.0.pop_front_if(is_ready) {
        let job = match task {
            _ if queue.is_loading() => continue,
            FileTask::Save => Job::Save,
            FileTask::SaveAs(name) => Job::SaveAs(name),
            FileTask::Export(format) => Job::Export(format),
            FileTask::KeepStamp(name, blocks) => {
                Job::KeepStamp(Box::new(Document { name, ..Document::new(build.of_only(&blocks)) }))
            }
            FileTask::TakeStamp(path) => {
                screen.as_mut().set_if_neq(Screen::Scene);
                Job::TakeStamp(path, packs.0.clone())
            }
            FileTask::Manage(path, BuildOperation::Delete) if path == file.path => {
                queue.push(Job::Manage(path, BuildOperation::Delete));
                leave(Parting::Deleted, Destination::Last)
            }
            FileTask::Manage(path, operation) => Job::Manage(path, operation),
            FileTask::LeaveFor(destination) if file.has_unsaved_work(&build) => {
                leaving.0 = Some(destination);
                screen.as_mut().set_if_neq(Screen::Unsaved);
                continue;
            }
            FileTask::LeaveFor(destination) => leave(Parting::Discard, destination),
            FileTask::Leave { save } => {
                let Some(destination) = leaving.0.take() else { continue };
                leave(if save { Parting::Save } else { Parting::Discard }, destination)
            }
        };
        queue.push(job);
        if queue.is_loading() {
            screen.as_mut().set_if_neq(Screen::Loading);
        }
    }
}
