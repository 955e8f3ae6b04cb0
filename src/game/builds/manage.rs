//! The screen for renaming, copying, restoring or deleting one build, and the question before one is destroyed.

use bevy::prelude::*;

use crate::files::{BuildOperation, Entry, shown};
use crate::game::input::Action;
use crate::game::saving::FileTask;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::keyboard::keyboard;
use crate::game::ui::naming::submitted_name;
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Manage), spawn)
        .add_systems(OnEnter(Screen::Purge), ask_before_purging)
        .add_systems(Update, submitted_name.pipe(rename).run_if(in_state(Screen::Manage)).in_set(Step::Act));
}

/// The build that the management screen acts on.
#[derive(Resource)]
pub(super) struct Managed {
    pub entry: Entry,
    pub name: String,
}

fn spawn(mut commands: Commands, managed: Res<Managed>) {
    let Managed { entry, name } = &*managed;
    let does = |label, operation| {
        (button(label, Look::Plain), sends(FileTask::Manage(entry.path.clone(), operation)), opens(Screen::Builds))
    };
    let restore = (
        Node { display: if entry.has_backup { Display::Flex } else { Display::None }, ..column(4.0) },
        children![
            does("Restore from backup", BuildOperation::Restore(format!("{name} (backup)"))),
            note("The version before the last save becomes a build of its own."),
        ],
    );
    let contents = children![
        title(shortened(name, 60)),
        note(shown(&entry.path).to_string()),
        (
            row(9.0),
            children![
                field(name),
                (default::<Node>(), children![(button("Rename", Look::Primary), sends(Action::Confirm))])
            ]
        ),
        keyboard(),
        does("Duplicate", BuildOperation::Duplicate(format!("{name} copy"))),
        restore,
        does("Delete", BuildOperation::Delete),
        note("A deleted build can be brought back from the end of the list."),
        back("Back", Look::Plain),
    ];
    commands.spawn(modal(Screen::Manage, 480.0, contents));
}

fn ask_before_purging(mut commands: Commands, managed: Res<Managed>) {
    let purges = sends(FileTask::Manage(managed.entry.path.clone(), BuildOperation::Purge));
    let contents = children![
        title(format!("Delete “{}” for good?", shortened(&managed.name, 60))),
        text("Its backup and its unsaved work go too. This cannot be undone.", 16.0, INK),
        (
            row(9.0),
            children![
                back("Keep it", Look::Primary),
                (button("Delete for good", Look::Plain), purges, opens(Screen::Builds))
            ]
        ),
    ];
    commands.spawn(modal(Screen::Purge, 420.0, contents));
}

fn rename(In(name): In<Option<String>>, mut commands: Commands, managed: Res<Managed>) {
    if let Some(name) = name {
        commands.write_message(FileTask::Manage(managed.entry.path.clone(), BuildOperation::Rename(name)));
        commands.set_state(Screen::Builds);
    }
}
