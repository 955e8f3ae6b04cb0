//! Saving, autosaving, and leaving one build for another without losing work.

mod dialogs;
mod exit;
mod jobs;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
pub(crate) use exit::{Quit, quit_on_signals};
pub(crate) use jobs::FileQueue;
use jobs::Job;

use crate::build::{Build, Group};
use crate::edit::Revision;
use crate::files::{BuildOperation, Document, Export, Opened, Pose, Sample};
use crate::game::folders::Folders;
use crate::game::hotbar::Hotbar;
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::{Body, OfPlayer};
use crate::game::screen::Screen;
use crate::game::session::{self, BuildOpened, CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::text::counted;

/// The longest that a change waits to be autosaved.
const AUTOSAVE_AFTER: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<FileTask>().init_resource::<FileQueue>().init_resource::<Autosave>().init_resource::<Leaving>();
    app.init_resource::<DeferredTasks>().add_plugins((dialogs::plugin, exit::plugin));
    // The list of builds shows what is on disk, so opening it makes an autosave due at once.
    app.add_systems(OnEnter(Screen::Builds), |mut autosave: ResMut<Autosave>| autosave.due = Some(Duration::ZERO));
    // A finished load replaces the build, so jobs are applied before any system reads the build.
    app.add_systems(PreUpdate, jobs::advance);
    app.add_systems(
        Update,
        (remember_opened_build, save_on_key, open_dropped_file, defer_tasks, queue_tasks, autosave)
            .chain()
            .in_set(Step::Show),
    );
}

/// The file that the open build belongs to. It need not exist yet.
#[derive(Resource)]
pub(crate) struct BuildFile {
    pub name: String,
    pub path: PathBuf,
    /// The revision that the file holds, or `None` if the build was recovered from an autosave.
    saved: Option<Revision>,
}

impl BuildFile {
    pub(crate) fn has_unsaved_work(&self, build: &CurrentBuild) -> bool {
        self.saved != Some(build.revision())
    }
}

/// Makes an [`Opened`] build the current build, and shows its warnings to the player.
pub(super) fn open(world: &mut World, Opened { document, path, recovered, warnings }: Opened) {
    session::start(world, document.build, document.pose);
    let saved = (!recovered).then(|| world.resource::<CurrentBuild>().revision());
    world.insert_resource(BuildFile { name: document.name, path, saved });
    world.write_message_batch(warnings.into_iter().map(Notice::problem));
    if document.fallen > 0 {
        let fallen = counted(document.fallen, "block");
        world.write_message(Notice::news(format!("Gravity is on in this build, and {fallen} came to rest")));
    }
    if recovered {
        world.write_message(Notice::news("Your unsaved work is back"));
    }
}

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
    /// An empty build of this many parcels.
    Empty(IVec3),
    /// The most recent build that still exists.
    Last,
}

/// Where the player is going, while they are asked about unsaved work.
#[derive(Resource, Default)]
struct Leaving(Option<Destination>);

#[derive(Resource, Default)]
struct Autosave {
    /// The point in history that was last autosaved, or that needed no autosave.
    covers: Option<Revision>,
    /// When the next autosave should start, as time elapsed since the game began.
    due: Option<Duration>,
}

/// Everything that is written to a build's file.
#[derive(SystemParam)]
struct Saveable<'w, 's> {
    build: Res<'w, CurrentBuild>,
    file: Res<'w, BuildFile>,
    link: Res<'w, SessionLink>,
    body: OfPlayer<'w, 's, &'static Body>,
    hotbar: OfPlayer<'w, 's, &'static Hotbar>,
}

impl Saveable<'_, '_> {
    fn has_unsaved_work(&self) -> bool {
        self.file.has_unsaved_work(&self.build)
    }

    fn pose(&self) -> Pose {
        Pose { view: Some(self.body.saved_view()), hotbar: self.hotbar.to_save() }
    }

    fn document(&self) -> Document {
        Document { build: Build::clone(&self.build), name: self.file.name.clone(), pose: self.pose(), fallen: 0 }
    }

    fn save(&self, name: String, path: PathBuf) -> Job {
        Job::Save {
            document: Document { name, ..self.document() },
            from: self.file.path.clone(),
            to: path,
            revision: self.build.revision(),
        }
    }

    fn save_in_place(&self) -> Job {
        self.save(self.file.name.clone(), self.file.path.clone())
    }

    fn autosave(&self) -> Job {
        let path = self.file.path.clone();
        if self.has_unsaved_work() { Job::Autosave(self.document(), path) } else { Job::Discard(path) }
    }

    fn remember(&self) -> Job {
        Job::Remember(self.file.path.clone(), self.pose())
    }
}

/// Resets the autosave when a build has been opened, and records that build as the most recent.
fn remember_opened_build(
    mut opened: MessageReader<BuildOpened>,
    saveable: Saveable,
    mut queue: ResMut<FileQueue>,
    mut autosave: ResMut<Autosave>,
) {
    if opened.read().count() > 0 {
        *autosave = Autosave { covers: Some(saveable.build.revision()), due: None };
        queue.push(saveable.remember());
    }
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

/// Turns the player's file tasks into jobs on the queue.
fn queue_tasks(
    saveable: Saveable,
    folders: Res<Folders>,
    mut queue: ResMut<FileQueue>,
    mut leaving: ResMut<Leaving>,
    mut screen: ResMut<NextState<Screen>>,
    mut deferred: ResMut<DeferredTasks>,
) {
    // An edit made before the task belongs in the file, so tasks wait until the session has answered every edit.
    while let Some(task) = deferred.0.pop_front_if(|_| saveable.link.unfinished().is_none()) {
        let (last_job, destination) = match task {
            _ if queue.is_loading() => continue,
            FileTask::Save => (saveable.save_in_place(), None),
            FileTask::SaveAs(name) => {
                let is_own = folders.path_for(&name) == saveable.file.path;
                let path = if is_own { saveable.file.path.clone() } else { folders.new_path(&name) };
                (saveable.save(name, path), None)
            }
            FileTask::Export(format) => (Job::Export(saveable.document(), format), None),
            FileTask::KeepStamp(name, blocks) => {
                (Job::KeepStamp(Document { name, ..Document::new(saveable.build.of_only(&blocks)) }), None)
            }
            FileTask::TakeStamp(path) => {
                screen.as_mut().set_if_neq(Screen::Scene);
                (Job::TakeStamp(path), None)
            }
            FileTask::Manage(path, operation) => {
                let is_open = path == saveable.file.path;
                if is_open {
                    queue.push(saveable.autosave());
                }
                let destination = (is_open && operation == BuildOperation::Delete).then_some(Destination::Last);
                (Job::Manage(path, operation), destination)
            }
            FileTask::LeaveFor(destination) if saveable.has_unsaved_work() => {
                leaving.0 = Some(destination);
                screen.as_mut().set_if_neq(Screen::Unsaved);
                continue;
            }
            FileTask::LeaveFor(destination) => (Job::Discard(saveable.file.path.clone()), Some(destination)),
            FileTask::Leave { .. } if leaving.0.is_none() => continue,
            FileTask::Leave { save: true } => (saveable.save_in_place(), leaving.0.take()),
            FileTask::Leave { save: false } => (Job::Discard(saveable.file.path.clone()), leaving.0.take()),
        };
        queue.push(last_job);
        if let Some(destination) = destination {
            if destination != Destination::Last {
                queue.push(saveable.remember());
            }
            queue.push(Job::Load(destination));
            screen.as_mut().set_if_neq(Screen::Loading);
        }
    }
}

fn autosave(time: Res<Time<Real>>, saveable: Saveable, mut queue: ResMut<FileQueue>, mut autosave: ResMut<Autosave>) {
    if autosave.covers == Some(saveable.build.revision()) {
        autosave.due = None;
        return;
    }
    // The autosave waits for other jobs, because they may change the build's path.
    if *autosave.due.get_or_insert(time.elapsed() + AUTOSAVE_AFTER) <= time.elapsed() && queue.is_idle() {
        *autosave = Autosave { covers: Some(saveable.build.revision()), due: None };
        queue.push(saveable.autosave());
        queue.push(saveable.remember());
    }
}
