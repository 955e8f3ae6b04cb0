//! The screens for naming, exporting and leaving a build.

use bevy::prelude::*;

use super::{BuildFile, FileTask};
use crate::files::{Export, shown};
use crate::game::folders::Folders;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::game::ui::naming::{name_dialog, submitted_name};
use crate::game::ui::widgets::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::SaveAs), ask_name);
    app.add_systems(OnEnter(Screen::Export), export).add_systems(OnEnter(Screen::Unsaved), unsaved);
    app.add_systems(OnEnter(Screen::Loading), loading);
    app.add_systems(Update, submitted_name.pipe(save_as).run_if(in_state(Screen::SaveAs)).in_set(Step::Act));
}

fn ask_name(mut commands: Commands, file: Res<BuildFile>, folders: Res<Folders>) {
    commands.spawn(name_dialog(Screen::SaveAs, "Save as", &file.name, &folders.builds()));
}

fn save_as(In(name): In<Option<String>>, mut commands: Commands) {
    if let Some(name) = name {
        commands.write_message(FileTask::SaveAs(name));
        commands.set_state(Screen::Scene);
    }
}

fn export(mut commands: Commands, folders: Res<Folders>) {
    let exports = |label, format| (button(label, Look::Primary), sends(FileTask::Export(format)), opens(Screen::Scene));
    let contents = children![
        title("Export"),
        exports("glTF (.glb)", Export::Glb),
        note("The build as it looks, for Blender, game engines and the web."),
        exports("MagicaVoxel (.vox)", Export::Vox),
        note("One voxel for each occupied cell, in up to 255 colours."),
        exports("Minecraft (.schem)", Export::Schem),
        note("One block for each metre, to paste with WorldEdit."),
        note(format!("It goes in {}, and never replaces another file.", shown(&folders.exports()))),
        cancel(),
    ];
    commands.spawn(modal(Screen::Export, 480.0, contents));
}

fn unsaved(mut commands: Commands, file: Res<BuildFile>) {
    let answers = children![
        (button("Save", Look::Primary), sends(FileTask::Leave { save: true })),
        (button("Discard", Look::Plain), sends(FileTask::Leave { save: false })),
        cancel(),
    ];
    let question = format!("“{}” has changes that are not saved.", shortened(&file.name, 60));
    commands.spawn(modal(
        Screen::Unsaved,
        440.0,
        children![title("Save your work first?"), text(question, 16.0, INK), (row(9.0), answers)],
    ));
}

fn loading(mut commands: Commands) {
    commands.spawn((centred(), DespawnOnExit(Screen::Loading), children![card(170.0, children![title("Opening…")])]));
}
