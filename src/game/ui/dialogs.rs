//! The screens for naming, exporting and leaving a build.

use bevy::prelude::*;

use super::keyboard::keyboard;
use super::widgets::*;
use crate::files::Export;
use crate::game::input::Action;
use crate::game::saving::Errand;
use crate::game::screen::Screen;
use crate::game::selection::Selection;
use crate::game::yard::Yard;
use crate::game::{Folders, Notice, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::SaveAs), ask_name).add_systems(OnEnter(Screen::NameStamp), ask_name);
    app.add_systems(OnEnter(Screen::Export), export).add_systems(OnEnter(Screen::Unsaved), unsaved);
    app.add_systems(OnEnter(Screen::Loading), loading);
    app.add_systems(Update, submitted.pipe(take_name).in_set(Step::Act));
}

fn ask_name(mut commands: Commands, (yard, folders, screen): (Res<Yard>, Res<Folders>, Res<State<Screen>>)) {
    let (heading, name, folder) = match screen.get() {
        Screen::NameStamp => ("Keep as a stamp", "Stamp", folders.stamps()),
        _ => ("Save as", &*yard.name, folders.builds()),
    };
    let contents = children![
        title(heading),
        field(name),
        keyboard(),
        note(format!("It goes in {}, and never replaces another.", folder.display())),
        (row(9.0), children![(button("Save", Look::Primary), sends(Action::Confirm)), cancel()]),
    ];
    commands.spawn(modal(*screen.get(), 460.0, contents));
}

fn take_name(
    In(name): In<Option<String>>,
    (screen, selection): (Res<State<Screen>>, Res<Selection>),
    (mut errands, mut notices): (MessageWriter<Errand>, MessageWriter<Notice>),
    mut next: ResMut<NextState<Screen>>,
) {
    let Some(name) = name.filter(|_| matches!(screen.get(), Screen::SaveAs | Screen::NameStamp)) else { return };
    match (screen.get(), selection.0.as_ref().and_then(|selected| selected.blocks.clone())) {
        _ if name.is_empty() => {
            notices.write(Notice::refusal("type a name first"));
            return;
        }
        (Screen::SaveAs, _) => _ = errands.write(Errand::SaveAs(name)),
        (_, Some(blocks)) => _ = errands.write(Errand::KeepStamp(name, blocks)),
        (_, None) => _ = notices.write(Notice::refusal("there are no blocks in the selection")),
    }
    next.set(Screen::Scene);
}

fn export(mut commands: Commands, folders: Res<Folders>) {
    let exports = |label, format| (button(label, Look::Primary), sends(Errand::Export(format)), opens(Screen::Scene));
    let contents = children![
        title("Export"),
        exports("glTF (.glb)", Export::Glb),
        note("The build as it looks, for Blender, game engines and the web."),
        exports("MagicaVoxel (.vox)", Export::Vox),
        note("One voxel for each occupied cell, in up to 255 colours."),
        note(format!("It goes in {}, and never replaces another file.", folders.exports().display())),
        cancel(),
    ];
    commands.spawn(modal(Screen::Export, 480.0, contents));
}

fn unsaved(mut commands: Commands, yard: Res<Yard>) {
    let answers = children![
        (button("Save", Look::Primary), sends(Errand::Leave { save: true })),
        (button("Discard", Look::Plain), sends(Errand::Leave { save: false })),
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
    commands.spawn((centred(), DespawnOnExit(Screen::Loading), children![card(170.0, children![title("Opening…")])]));
}
