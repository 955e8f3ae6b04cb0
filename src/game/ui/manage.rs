//! The screen for renaming, copying, restoring or deleting one build.

use bevy::prelude::*;

use super::keyboard::keyboard;
use super::widgets::*;
use crate::files::{Chore, Entry};
use crate::game::input::Action;
use crate::game::saving::Errand;
use crate::game::screen::Screen;
use crate::game::{Notice, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Manage), spawn).add_systems(Update, submitted.pipe(rename).in_set(Step::Act));
}

#[derive(Resource)]
pub(super) struct Managed {
    pub entry: Entry,
    pub name: String,
}

fn spawn(mut commands: Commands, managed: Res<Managed>) {
    let Managed { entry, name } = &*managed;
    let does = |label, chore| {
        (button(label, Look::Plain), sends(Errand::Tidy(entry.path.clone(), chore)), opens(Screen::Builds))
    };
    let restore = (
        Node { display: if entry.has_backup { Display::Flex } else { Display::None }, ..column(4.0) },
        children![
            does("Restore from backup", Chore::Restore(format!("{name} (backup)"))),
            note("The version before the last save becomes a build of its own."),
        ],
    );
    let contents = children![
        title(shortened(name, 60)),
        note(entry.path.display().to_string()),
        (
            row(9.0),
            children![
                field(name),
                (default::<Node>(), children![(button("Rename", Look::Primary), sends(Action::Confirm))])
            ]
        ),
        keyboard(),
        does("Duplicate", Chore::Duplicate(format!("{name} copy"))),
        restore,
        does("Delete", Chore::Delete),
        note("A deleted build can be brought back from the end of the list."),
        back("Back", Look::Plain),
    ];
    commands.spawn(modal(Screen::Manage, 480.0, contents));
}

fn rename(
    In(name): In<Option<String>>,
    mut commands: Commands,
    screen: Res<State<Screen>>,
    managed: Option<Res<Managed>>,
) {
    match name.zip(managed).filter(|_| *screen == Screen::Manage) {
        Some((name, _)) if name.is_empty() => _ = commands.write_message(Notice::refusal("type a name first")),
        Some((name, managed)) => {
            commands.write_message(Errand::Tidy(managed.entry.path.clone(), Chore::Rename(name)));
            commands.set_state(Screen::Builds);
        }
        None => {}
    }
}
