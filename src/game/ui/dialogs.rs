//! The screens for starting, opening and naming builds.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::text::EditableText;
use bevy::ui_widgets::{Activate, observe};

use super::widgets::*;
use crate::files::{Listed, SAMPLES};
use crate::game::input::Action;
use crate::game::saving::{Destination, Errand};
use crate::game::screen::Screen;
use crate::game::yard::Yard;
use crate::game::{Folders, Notice, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::New), new).add_systems(OnEnter(Screen::Open), open);
    app.add_systems(OnEnter(Screen::SaveAs), save_as).add_systems(OnEnter(Screen::Unsaved), unsaved);
    app.add_systems(OnEnter(Screen::Loading), loading);
    app.add_systems(Update, confirm_name.in_set(Step::Act));
}

fn cancel() -> impl Bundle {
    (button("Cancel", WELL), opens(Screen::Scene))
}

fn new(mut commands: Commands) {
    let samples = SAMPLES
        .into_iter()
        .rev()
        .map(|sample| (button(sample.name, GOLD), sends(Errand::LeaveFor(Destination::New(sample)))));
    commands.spawn(modal(
        Screen::New,
        340.0,
        Children::spawn((Spawn(title("New build")), SpawnIter(samples), Spawn(cancel()))),
    ));
}

fn listed(Listed { path, has_unsaved_work }: Listed) -> impl Bundle {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let folder = path.parent().unwrap_or(&path).display().to_string();
    let heading = format!("{}{}", shortened(&name, 48), if has_unsaved_work { " (unsaved work)" } else { "" });
    let lines = children![text(heading, 17.0, INK), text(folder, 12.0, FAINT)];
    let node = Node { flex_shrink: 0.0, ..padded(column(0.0), 12.0, 5.0) };
    (Name::new(name), Resting(WELL), node, sends(Errand::LeaveFor(Destination::File(path))), lines)
}

fn open(mut commands: Commands, folders: Res<Folders>) {
    let builds = folders.list();
    let lead = if builds.is_empty() { "You have no saved builds yet. " } else { "" };
    let contents = children![
        title("Open a build"),
        (scrolling(column(6.0), 385.0), Children::spawn(SpawnIter(builds.into_iter().map(listed)))),
        note(format!("{lead}To open a file from anywhere else, drop it on the window.")),
        cancel(),
    ];
    commands.spawn(modal(Screen::Open, 560.0, contents));
}

#[derive(Component)]
struct NameField;

fn save_as(mut commands: Commands, yard: Res<Yard>, folders: Res<Folders>) {
    let save = (button("Save", GOLD), observe(|_: On<Activate>, mut naming: Naming| naming.save()));
    let contents = children![
        title("Save as"),
        (NameField, field(&shortened(&yard.name, 79))),
        note(format!("It goes in {}, and never replaces another build.", folders.builds().display())),
        (row(9.0), children![save, cancel()]),
    ];
    commands.spawn(modal(Screen::SaveAs, 460.0, contents));
}

#[derive(SystemParam)]
struct Naming<'w, 's> {
    fields: Query<'w, 's, &'static EditableText, With<NameField>>,
    errands: MessageWriter<'w, Errand>,
    notices: MessageWriter<'w, Notice>,
    screen: ResMut<'w, NextState<Screen>>,
}

impl Naming<'_, '_> {
    fn save(&mut self) {
        let Ok(field) = self.fields.single() else { return };
        match field.value().to_string().trim() {
            "" => _ = self.notices.write(Notice::refusal("type a name first")),
            name => {
                self.errands.write(Errand::SaveAs(name.to_owned()));
                self.screen.set(Screen::Scene);
            }
        }
    }
}

/// Waits until the field has taken in every letter that was typed before Enter.
fn confirm_name(mut actions: MessageReader<Action>, mut naming: Naming, mut confirmed: Local<bool>) {
    if std::mem::replace(&mut *confirmed, actions.read().any(|action| *action == Action::Confirm)) {
        naming.save();
    }
}

fn unsaved(mut commands: Commands, yard: Res<Yard>) {
    let answers = children![
        (button("Save", GOLD), sends(Errand::Leave { save: true })),
        (button("Discard", WELL), sends(Errand::Leave { save: false })),
        cancel(),
    ];
    let question = format!("“{}” has changes that are not saved.", shortened(&yard.name, 60));
    commands.spawn(modal(
        Screen::Unsaved,
        440.0,
        children![title("Save your work first?"), text(question, 16.0, INK), (row(9.0), answers)],
    ));
}

fn loading(mut commands: Commands) {
    commands.spawn((centred(), DespawnOnExit(Screen::Loading), children![(card(170.0), children![title("Opening…")])]));
}
