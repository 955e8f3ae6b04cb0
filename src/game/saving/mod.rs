//! Saving, autosaving, and leaving one build for another without losing work.

mod exit;
mod jobs;

use std::path::PathBuf;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
pub(super) use exit::{Quit, quit_on_signals};
pub(super) use jobs::Disk;
use jobs::Job;

use super::hand::Hotbar;
use super::input::Action;
use super::player::Player;
use super::screen::Screen;
use super::yard::{Entered, Yard};
use super::{Folders, Step};
use crate::build::Group;
use crate::edit::Revision;
use crate::files::{Chore, Document, Export, Pose, Sample};

/// The longest that a change waits to be autosaved.
const AUTOSAVE_AFTER: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Errand>().init_resource::<Disk>().init_resource::<Autosave>().init_resource::<Leaving>();
    app.add_plugins(exit::plugin);
    // The list shows what is on disk.
    app.add_systems(OnEnter(Screen::Builds), |mut autosave: ResMut<Autosave>| autosave.due = Some(Duration::ZERO));
    // A finished load replaces the build, so it is taken in before anything looks at that.
    app.add_systems(PreUpdate, jobs::advance);
    app.add_systems(
        Update,
        (note_arrival, save_on_key, open_dropped_file, run_errands, autosave).chain().in_set(Step::Show),
    );
}

/// Something that the player wants done with files.
#[derive(Message, Clone, Debug, PartialEq)]
pub(super) enum Errand {
    Save,
    SaveAs(String),
    Export(Export),
    KeepStamp(String, Group),
    TakeStamp(PathBuf),
    Tidy(PathBuf, Chore),
    /// Asks first if there is unsaved work.
    LeaveFor(Destination),
    /// The answer to that.
    Leave {
        save: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Destination {
    File(PathBuf),
    New(Sample),
    /// Of this many parcels.
    Empty(IVec3),
    /// The last build that is still there.
    Last,
}

/// Where the player is going, while they are asked about unsaved work.
#[derive(Resource, Default)]
struct Leaving(Option<Destination>);

#[derive(Resource, Default)]
struct Autosave {
    /// The point in history that was last autosaved, or that needed no autosave.
    covers: Option<Revision>,
    due: Option<Duration>,
}

/// All that goes into a file.
#[derive(SystemParam)]
struct Work<'w> {
    yard: Res<'w, Yard>,
    player: Res<'w, Player>,
    hotbar: Res<'w, Hotbar>,
}

impl Work<'_> {
    fn pose(&self) -> Pose {
        Pose { view: Some(self.player.view()), hotbar: self.hotbar.to_save() }
    }

    fn document(&self) -> Document {
        Document { build: self.yard.build().clone(), name: self.yard.name.clone(), pose: self.pose(), fallen: 0 }
    }

    fn save(&self, name: String, path: PathBuf) -> Job {
        Job::Save {
            document: Document { name, ..self.document() },
            from: self.yard.path.clone(),
            to: path,
            revision: self.yard.revision(),
        }
    }

    fn save_in_place(&self) -> Job {
        self.save(self.yard.name.clone(), self.yard.path.clone())
    }

    fn autosave(&self) -> Job {
        let path = self.yard.path.clone();
        if self.yard.has_unsaved_work() { Job::Autosave(self.document(), path) } else { Job::Discard(path) }
    }

    fn remember(&self) -> Job {
        Job::Remember(self.yard.path.clone(), self.pose())
    }
}

fn note_arrival(
    mut entered: MessageReader<Entered>,
    work: Work,
    mut disk: ResMut<Disk>,
    mut autosave: ResMut<Autosave>,
) {
    if entered.read().filter(|entered| entered.shift().is_none()).count() > 0 {
        *autosave = Autosave { covers: Some(work.yard.revision()), due: None };
        disk.push(work.remember());
    }
}

fn save_on_key(mut actions: MessageReader<Action>, mut errands: MessageWriter<Errand>) {
    errands.write_batch(actions.read().filter(|action| **action == Action::Save).map(|_| Errand::Save));
}

fn open_dropped_file(
    mut drops: MessageReader<FileDragAndDrop>,
    screen: Res<State<Screen>>,
    mut errands: MessageWriter<Errand>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            let path = path_buf.clone();
            errands.write(if *screen == Screen::Stamps {
                Errand::TakeStamp(path)
            } else {
                Errand::LeaveFor(Destination::File(path))
            });
        }
    }
}

fn run_errands(
    mut errands: MessageReader<Errand>,
    (work, folders): (Work, Res<Folders>),
    (mut disk, mut leaving): (ResMut<Disk>, ResMut<Leaving>),
    mut screen: ResMut<NextState<Screen>>,
) {
    for errand in errands.read() {
        let (last_job, destination) = match errand.clone() {
            _ if disk.is_loading() => continue,
            Errand::Save => (work.save_in_place(), None),
            Errand::SaveAs(name) => {
                let is_own = folders.path_for(&name) == work.yard.path;
                let path = if is_own { work.yard.path.clone() } else { folders.new_path(&name) };
                (work.save(name, path), None)
            }
            Errand::Export(format) => (Job::Export(work.document(), format), None),
            Errand::KeepStamp(name, blocks) => {
                (Job::KeepStamp(Document { name, ..Document::new(work.yard.build().of_only(&blocks)) }), None)
            }
            Errand::TakeStamp(path) => {
                screen.as_mut().set_if_neq(Screen::Scene);
                (Job::TakeStamp(path), None)
            }
            Errand::Tidy(path, chore) => {
                let is_open = path == work.yard.path;
                if is_open {
                    disk.push(work.autosave());
                }
                let destination = (is_open && chore == Chore::Delete).then_some(Destination::Last);
                (Job::Tidy(path, chore), destination)
            }
            Errand::LeaveFor(destination) if work.yard.has_unsaved_work() => {
                leaving.0 = Some(destination);
                screen.as_mut().set_if_neq(Screen::Unsaved);
                continue;
            }
            Errand::LeaveFor(destination) => (Job::Discard(work.yard.path.clone()), Some(destination)),
            Errand::Leave { .. } if leaving.0.is_none() => continue,
            Errand::Leave { save: true } => (work.save_in_place(), leaving.0.take()),
            Errand::Leave { save: false } => (Job::Discard(work.yard.path.clone()), leaving.0.take()),
        };
        disk.push(last_job);
        if let Some(destination) = destination {
            if destination != Destination::Last {
                disk.push(work.remember());
            }
            disk.push(Job::Load(destination));
            screen.as_mut().set_if_neq(Screen::Loading);
        }
    }
}

fn autosave(time: Res<Time<Real>>, work: Work, mut disk: ResMut<Disk>, mut autosave: ResMut<Autosave>) {
    if autosave.covers == Some(work.yard.revision()) {
        autosave.due = None;
        return;
    }
    // Waiting for other jobs keeps the autosave from going to a path that one of them changes.
    if *autosave.due.get_or_insert(time.elapsed() + AUTOSAVE_AFTER) <= time.elapsed() && disk.is_idle() {
        *autosave = Autosave { covers: Some(work.yard.revision()), due: None };
        disk.push(work.autosave());
        disk.push(work.remember());
    }
}
