//! The screens for choosing a file, either to open it or to hold it as a stamp.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::text::EditableText;

use super::thumbnails::Subject;
use crate::files::{Entry, has_extension, shown};
use crate::game::folders::Folders;
use crate::game::notice::Notice;
use crate::game::saving::{Destination, FileTask};
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ListFolder>()
        .add_systems(OnEnter(Screen::Open), spawn)
        .add_systems(OnEnter(Screen::Stamps), spawn);
    app.add_systems(Update, (submitted.pipe(follow_typed_path), list).chain().in_set(Step::Act));
}

/// Asks for a folder to be listed. `None` stands for the folder that the screen starts in.
#[derive(Message, Clone)]
struct ListFolder(Option<PathBuf>);

#[derive(Component)]
struct List;

/// What choosing the file at `path` does on this screen.
fn task(screen: Screen, path: PathBuf) -> FileTask {
    if screen == Screen::Stamps { FileTask::TakeStamp(path) } else { FileTask::LeaveFor(Destination::File(path)) }
}

/// Under Wayland, winit does not tell of files that are dropped. It uses Wayland if one of these variables is set.
fn takes_dropped_files() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || !["WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

fn spawn(mut commands: Commands, screen: Res<State<Screen>>, mut listings: MessageWriter<ListFolder>) {
    let (heading, what) = match screen.get() {
        Screen::Stamps => {
            ("Take a stamp", "To make one, use the Select tool. Any build, .vox or Minecraft schematic serves too.")
        }
        _ => ("Open a file", "It can be a .ron, a MagicaVoxel .vox or a Minecraft schematic."),
    };
    let how = if takes_dropped_files() { "drop the file on the window" } else { "paste its path" };
    let advice = format!("{what} You can also {how}.");
    let contents = children![
        title(heading),
        (List, scrolling(column(6.0), 340.0)),
        (row(9.0), children![note("File or folder"), long_field("")]),
        note(advice),
        cancel(),
    ];
    commands.spawn(modal(*screen.get(), 600.0, contents));
    listings.write(ListFolder(None));
}

/// Chooses the file, or lists the folder, whose path the player has typed.
fn follow_typed_path(
    In(typed): In<Option<String>>,
    screen: Res<State<Screen>>,
    _: Single<&List>,
    mut field: Single<&mut EditableText>,
    mut tasks: MessageWriter<FileTask>,
    mut listings: MessageWriter<ListFolder>,
) {
    let Some(typed) = typed else { return };
    // File managers put quotes around a path that they copy.
    let path = Path::new(typed.trim_matches(['"', '\'']));
    let path =
        path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.to_owned(), |(rest, home)| home.join(rest));
    if typed.is_empty() || path.is_file() {
        tasks.write_batch((!typed.is_empty()).then(|| task(*screen.get(), path)));
    } else {
        listings.write(ListFolder(Some(path)));
        field.clear();
    }
}

fn line(name: String, heading: String, detail: String) -> impl Bundle {
    let node = Node { flex_shrink: 0.0, ..padded(column(0.0), 12.0, 9.0) };
    (Name::new(name), Look::Plain, node, children![text(heading, 17.0, INK), text(detail, 12.0, FAINT)])
}

fn list(
    mut commands: Commands,
    mut listings: MessageReader<ListFolder>,
    screen: Res<State<Screen>>,
    folders: Res<Folders>,
    list: Single<(Entity, &mut ScrollPosition), With<List>>,
    mut notices: MessageWriter<Notice>,
) {
    let (Some(ListFolder(folder)), (list, mut scroll)) = (listings.read().last(), list.into_inner()) else { return };
    let entries = match (folder, screen.get()) {
        (None, Screen::Stamps) => folders.list_folder(&folders.stamps()).unwrap_or_default(),
        (None, _) => folders.list_folder(&folders.builds()).unwrap_or_default(),
        (Some(folder), _) => match folders.list_folder(folder) {
            Ok(entries) => entries,
            Err(error) => {
                notices.write(Notice::refusal(format!("cannot open {}: {error}", shown(folder))));
                return;
            }
        },
    };
    *scroll = ScrollPosition::default();
    commands.entity(list).despawn_children().with_children(|list| {
        if entries.is_empty() {
            list.spawn(note("There is nothing here yet."));
        }
        for Entry { path, is_folder, has_unsaved_work, modified, .. } in entries {
            let name = if has_extension(&path, "ron") { path.file_stem() } else { path.file_name() };
            let name = name.unwrap_or_default().to_string_lossy().into_owned();
            let mark = if is_folder {
                "/"
            } else if has_unsaved_work {
                " (unsaved work)"
            } else {
                ""
            };
            let heading = format!("{}{mark}", shortened(&name, 48));
            let mut entry = list.spawn(line(name, heading, shown(path.parent().unwrap_or(&path)).to_string()));
            if !is_folder {
                let node = Node {
                    position_type: PositionType::Absolute,
                    right: px(8),
                    top: px(0),
                    height: percent(100),
                    ..default()
                };
                let picture = ImageNode::new(bevy::image::TRANSPARENT_IMAGE_HANDLE);
                entry.with_child((Subject::File(path.clone(), modified), picture, node, Pickable::IGNORE));
            }
            match is_folder {
                true => entry.insert(sends(ListFolder(Some(path)))),
                false => entry.insert(sends(task(*screen.get(), path))),
            };
        }
        let (label, onwards) = match folder {
            Some(folder) => {
                ("Up a folder", std::path::absolute(folder).ok().and_then(|folder| Some(folder.parent()?.to_owned())))
            }
            None => ("Look elsewhere…", std::env::home_dir()),
        };
        if let Some(onwards) = onwards {
            list.spawn((
                line(label.to_owned(), label.to_owned(), shown(&onwards).to_string()),
                sends(ListFolder(Some(onwards))),
            ));
        }
    });
}
