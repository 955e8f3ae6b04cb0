//! The list of builds: the player's own, the samples, and those that were deleted.

use std::path::Path;
use std::time::SystemTime;

use bevy::ecs::relationship::RelatedSpawnerCommands;
use bevy::prelude::*;
use bevy::ui_widgets::{Activate, observe};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::manage::Managed;
use super::thumbnails::{Caption, Subject, Thumbnails, framed_picture};
use crate::files::{BuildOperation, Entry, SAMPLES};
use crate::game::folders::Folders;
use crate::game::saving::{BuildFile, Destination, FileQueue, FileTask};
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::widgets::*;

const TILE: f32 = 172.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Builds), spawn).add_systems(Update, list.in_set(Step::Show));
}

/// The scrolling list. It stores the builds and the deleted builds that it shows, or `None` before it is filled.
#[derive(Component, Default, PartialEq)]
struct List(Option<[Vec<Entry>; 2]>);

fn spawn(mut commands: Commands) {
    let buttons = children![
        (button("New…", Look::Plain), opens(Screen::New)),
        (button("Other files…", Look::Plain), opens(Screen::Open)),
        back("Close", Look::Plain),
    ];
    let contents = children![title("Builds"), (List::default(), scrolling(column(8.0), 520.0)), (row(9.0), buttons)];
    commands.spawn(modal(Screen::Builds, 4.0 * TILE + 89.0, contents));
}

/// A time in words, such as "Today, 14:05" or "3 Mar 2026".
fn date(time: SystemTime, now: &ZonedDateTime) -> Option<String> {
    let then = Timestamp::try_from(time).ok()?.to_zoned_datetime(now.time_zone().clone());
    let format = match then.date() {
        day if day == now.date() => "Today, %H:%M",
        day if Some(day) == now.date().yesterday().ok() => "Yesterday, %H:%M",
        _ => "%-d %b %Y",
    };
    Some(then.strftime(format).to_string())
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn tile(label: String, name: &str, detail: String, subject: Subject, look: Look) -> impl Bundle + use<> {
    let picture = framed_picture(subject.clone(), TILE - 12.0);
    let caption = (subject, Caption(36), bold(shortened(name, 36), 15.0, INK));
    let node = Node {
        width: px(TILE),
        flex_grow: 1.0,
        border_radius: BorderRadius::all(px(10)),
        ..padded(column(1.0), 6.0, 6.0)
    };
    (Name::new(label), look, node, children![picture, caption, text(detail, 12.0, FAINT)])
}

fn section(
    list: &mut RelatedSpawnerCommands<ChildOf>,
    heading: &str,
    fill: impl FnOnce(&mut RelatedSpawnerCommands<ChildOf>),
) {
    list.spawn((note(heading), Node { flex_shrink: 0.0, ..default() }));
    list.spawn(Node { flex_shrink: 0.0, align_items: AlignItems::Stretch, ..wrapping(8.0) }).with_children(fill);
}

/// Adds the tile of one of the player's builds, with the button that leads to its management screen.
fn own_tile(grid: &mut RelatedSpawnerCommands<ChildOf>, entry: Entry, date: String, is_open: bool) {
    let (name, subject) = (stem(&entry.path), Subject::File(entry.path.clone(), entry.modified));
    let marks = [(is_open, "  ·  open"), (entry.has_unsaved_work && !is_open, "  ·  unsaved")];
    let detail = marks.into_iter().filter(|(applies, _)| *applies).fold(date, |detail, (_, mark)| detail + mark);
    let mut cell = grid.spawn(column(3.0));
    let tile = tile(name.clone(), &name, detail, subject.clone(), Look::chosen_if(is_open));
    match is_open {
        true => cell.with_child((tile, opens(Screen::Scene))),
        false => cell.with_child((tile, sends(FileTask::LeaveFor(Destination::File(entry.path.clone()))))),
    };
    let button = small_button(format!("{name}: more"), "Rename, copy, delete…");
    let manages = observe(move |_: On<Activate>, mut commands: Commands, thumbnails: Res<Thumbnails>| {
        commands.insert_resource(Managed {
            name: thumbnails.name(&subject).unwrap_or(&name).to_owned(),
            entry: entry.clone(),
        });
        commands.set_state(Screen::Manage);
    });
    cell.with_child((button, manages));
}

/// A button that goes under a tile.
fn small_button(name: String, label: &'static str) -> impl Bundle {
    let node = Node { justify_content: JustifyContent::Center, ..padded(default(), 10.0, 3.0) };
    (Name::new(name), Look::Plain, node, children![text(label, 13.0, INK)])
}

/// Fills the list when it is new, and reads the folders again whenever a file job has finished.
fn list(
    mut commands: Commands,
    folders: Res<Folders>,
    file: Res<BuildFile>,
    queue: Res<FileQueue>,
    list: Single<(Entity, &mut List)>,
    mut thumbnails: ResMut<Thumbnails>,
    mut jobs_seen: Local<u64>,
) {
    let (entity, mut shown) = list.into_inner();
    if std::mem::replace(&mut *jobs_seen, queue.jobs_done()) != queue.jobs_done() {
        thumbnails.forget_files();
    } else if shown.0.is_some() {
        return;
    }
    let [own, deleted] = [folders.list(), folders.list_deleted()];
    if !shown.set_if_neq(List(Some([own.clone(), deleted.clone()]))) {
        return;
    }
    let now = Timestamp::now().to_zoned_datetime(TimeZone::try_system().unwrap_or(TimeZone::UTC));
    let dated = |entry: &Entry| entry.modified.and_then(|time| date(time, &now)).unwrap_or_default();
    commands.entity(entity).despawn_children().with_children(|list| {
        section(list, if own.is_empty() { "Whatever you build will be listed here." } else { "Yours" }, |grid| {
            own.iter().for_each(|entry| own_tile(grid, entry.clone(), dated(entry), entry.path == file.path));
        });
        section(list, "Samples", |grid| {
            for (index, sample) in SAMPLES.into_iter().enumerate() {
                let tile = tile(
                    format!("Sample: {}", sample.name),
                    sample.name,
                    "Start from a copy".to_owned(),
                    Subject::Sample(index),
                    Look::Plain,
                );
                grid.spawn(column(0.0)).with_child((tile, sends(FileTask::LeaveFor(Destination::New(sample)))));
            }
        });
        if !deleted.is_empty() {
            section(list, "Deleted: choose one to bring it back", |grid| {
                for entry in deleted {
                    let (name, subject) = (stem(&entry.path), Subject::File(entry.path.clone(), entry.modified));
                    let tile = tile(format!("Bring back {name}"), &name, dated(&entry), subject, Look::Plain);
                    let undeletes = sends(FileTask::Manage(entry.path.clone(), BuildOperation::Undelete));
                    let label = format!("{name}: delete for good");
                    let purges = observe(move |_: On<Activate>, mut commands: Commands| {
                        commands.insert_resource(Managed { name: name.clone(), entry: entry.clone() });
                        commands.set_state(Screen::Purge);
                    });
                    let button = (small_button(label, "Delete for good…"), purges);
                    grid.spawn(column(3.0)).with_child((tile, undeletes)).with_child(button);
                }
            });
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_in_the_players_own_time_zone() {
        let zone = TimeZone::fixed(jiff::tz::offset(9));
        let at = |text: &str| text.parse::<Timestamp>().unwrap();
        let now = at("2026-03-05T16:00Z").to_zoned_datetime(zone);
        let dates = ["2026-03-05T15:30Z", "2026-03-05T14:30Z", "2025-12-31T20:00Z"]
            .map(|then| date(SystemTime::UNIX_EPOCH + at(then).as_duration().unsigned_abs(), &now).unwrap());
        assert_eq!(dates, ["Today, 00:30", "Yesterday, 23:30", "1 Jan 2026"]);
    }
}
