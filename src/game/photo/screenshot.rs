//! F2, or a click in photo mode, saves the window as a PNG in the pictures folder.

use std::error::Error;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use crate::files::{file_stem, shown, unused_path, write_png};
use crate::game::folders::Folders;
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::saving::BuildFile;
use crate::game::screen::Screen;
use crate::game::step::Step;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<PictureTaken>().add_systems(Update, (capture.in_set(Capturing), report).in_set(Step::Show));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Capturing;

/// A picture is being taken.
#[derive(Message)]
pub(crate) struct PictureTaken;

/// A picture that is being written to this path. Bevy's own saving is not used, because it only logs a failure.
#[derive(Component)]
struct Writing(PathBuf, Task<Notice>);

fn capture(mut commands: Commands, mut actions: MessageReader<Action>, screen: Res<State<Screen>>) {
    if actions
        .read()
        .any(|action| *action == Action::Screenshot || (*action == Action::Click && *screen == Screen::Photo))
    {
        commands.write_message(PictureTaken);
        commands.spawn(Screenshot::primary_window()).observe(begin_writing);
    }
}

fn begin_writing(
    captured: On<ScreenshotCaptured>,
    mut commands: Commands,
    file: Res<BuildFile>,
    folders: Res<Folders>,
    others: Query<&Writing>,
) {
    let is_taken = |path: &Path| path.exists() || others.iter().any(|other| other.0 == path);
    let path = unused_path(folders.pictures(), &file_stem(&file.name), "png", is_taken);
    let (image, target) = (captured.image.clone(), path.clone());
    let task = AsyncComputeTaskPool::get().spawn(async move {
        match write(image, &target) {
            Ok(()) => Notice::remark(format!("Picture saved as {}", shown(&target))),
            Err(error) => Notice::problem(format!("No picture was saved. {error}")),
        }
    });
    commands.spawn(Writing(path, task));
}

fn write(image: Image, path: &Path) -> Result<(), Box<dyn Error>> {
    let pixels = image.try_into_dynamic()?.to_rgb8();
    Ok(write_png(path, pixels.width(), pixels.height(), &pixels)?)
}

fn report(mut commands: Commands, mut writing: Query<(Entity, &mut Writing)>, mut notices: MessageWriter<Notice>) {
    for (entity, mut writing) in &mut writing {
        if let Some(notice) = check_ready(&mut writing.1) {
            notices.write(notice);
            commands.entity(entity).despawn();
        }
    }
}
