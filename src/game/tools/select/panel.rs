//! The panel of what can be done with the selection. The scene previews each command while its button is pointed at.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bevy::prelude::*;

use super::commands::{Materials, NOTHING, SelectionCommand};
use super::{Selected, Selection};
use crate::catalog::KindId;
use crate::game::folders::Folders;
use crate::game::hand::Hand;
use crate::game::input::{Action, Bindings, Cue};
use crate::game::notice::{Notice, capitalised};
use crate::game::player::{LocalPlayer, OfPlayer};
use crate::game::saving::FileTask;
use crate::game::screen::Screen;
use crate::game::session::{CurrentBuild, EditPreview};
use crate::game::step::Step;
use crate::game::tools::dimensions;
use crate::game::ui::naming::{name_dialog, submitted_name};
use crate::game::ui::widgets::*;
use crate::text::counted;

pub(super) const PANEL: Screen = Screen::ToolPanel("selection");
const NAME_STAMP: Screen = Screen::ToolDialog("name a stamp");

/// This many of the selection's commonest kinds get a button that replaces them alone.
const REPLACEABLE_KINDS: usize = 3;

pub(super) fn plugin(app: &mut App) {
    let is_outdated = state_changed::<Screen>.or_eager(any_match_filter::<(Changed<Hand>, With<LocalPlayer>)>);
    let spawn = spawn.run_if(is_outdated.and_then(in_state(PANEL)));
    app.add_systems(Update, (spawn, preview_pointed_command).chain().in_set(Step::Advise));
    app.add_systems(OnEnter(NAME_STAMP), ask_for_a_name);
    app.add_systems(Update, submitted_name.pipe(keep_stamp).run_if(in_state(NAME_STAMP)).in_set(Step::Act));
}

#[derive(Component)]
struct Panel;

/// The text that says what the pointed command would change.
#[derive(Component)]
struct Forecast;

/// The selection's commonest kinds apart from `material`. There are none if it is all of one kind.
fn replaceable_kinds(selected: &Selected, material: Option<KindId>) -> Vec<KindId> {
    let mut counts = BTreeMap::<_, usize>::new();
    for block in selected.blocks.iter().flat_map(|group| group.blocks()) {
        *counts.entry(block.kind).or_default() += 1;
    }
    let mut kinds: Vec<_> = counts.keys().copied().filter(|&kind| counts.len() > 1 && Some(kind) != material).collect();
    kinds.sort_by_key(|kind| Reverse(counts[kind]));
    kinds.truncate(REPLACEABLE_KINDS);
    kinds
}

/// The buttons name the block in the hand, so the panel is made again when that changes.
fn spawn(
    mut commands: Commands,
    selection: OfPlayer<&Selection>,
    hand: OfPlayer<&Hand>,
    materials: OfPlayer<Materials>,
    build: Res<CurrentBuild>,
    old: Query<Entity, With<Panel>>,
) {
    use SelectionCommand::*;
    old.iter().for_each(|panel| commands.entity(panel).despawn());
    let Some(selected) = &selection.0 else { return };
    let does = |label: String, command| (button(label, Look::Plain), command, sends(command), opens(Screen::Scene));
    let name_of = |kind: KindId| shortened(&build.catalog()[kind].name_in_words(), 14);
    let held_kind = hand.material().map(|block| block.kind);
    let material = held_kind.map_or("…".to_owned(), name_of);

    let replace_one = |kind| does(format!("Replace {} with {material}", name_of(kind)), Replace(Some(kind)));
    let replace_ones: Vec<_> = replaceable_kinds(selected, held_kind).into_iter().map(replace_one).collect();
    let replace_all = does(format!("Replace all with {material}"), Replace(None));
    let with_the_mix = (!materials.mix.0.is_empty()).then(|| does("Fill with the mix".into(), FillWithTheMix));
    let fills =
        Children::spawn((Spawn(does(format!("Fill with {material}"), Fill)), SpawnIter(with_the_mix.into_iter())));
    let contents = children![
        title(counted(selected.count(), "block")),
        note(dimensions(selected.cells)),
        (row(9.0), children![does("Move".into(), Move), does("Delete".into(), Delete)]),
        (row(9.0), children![does("Copy".into(), Copy), does("Cut".into(), Cut)]),
        (row(9.0), children![does("Repeat".into(), Repeat), does("Roof it".into(), Roof)]),
        does(hand.paint().map_or("Paint in their own colours".into(), |colour| format!("Paint {colour}")), Paint),
        (column(9.0), fills),
        (column(9.0), Children::spawn((Spawn(replace_all), SpawnIter(replace_ones.into_iter())))),
        (button("Keep as a stamp…", Look::Plain), opens(NAME_STAMP)),
        (Forecast, note(""), Node { height: px(40), ..default() }),
    ];
    commands.spawn((Panel, aside(PANEL, 340.0, contents)));
}

fn preview_pointed_command(
    player: OfPlayer<(&Selection, &Hand, Materials)>,
    build: Res<CurrentBuild>,
    bindings: Res<Bindings>,
    buttons: Query<(&SelectionCommand, &Pointed)>,
    mut forecast: Single<&mut Text, With<Forecast>>,
    mut preview: ResMut<EditPreview>,
) {
    let (selection, hand, materials) = &*player;
    let Some(selected) = &selection.0 else { return };
    let command = buttons.iter().find(|(_, pointed)| **pointed != Pointed::Not).map(|(&command, _)| command);
    // Even making the edit for a very large selection would take too long to do in every frame.
    let command = command.filter(|_| EditPreview::can_show(selected.cells.volume()));
    let words = match command.map(|command| command.edit(selected, hand, materials, &build)) {
        None | Some(Ok(None)) => {
            let (slots, palette) = (bindings.name(Cue::Slots), bindings.name(Action::Palette));
            format!("{slots} chooses the block, and {palette} the colour.")
        }
        Some(Err(reason)) => reason,
        Some(Ok(Some(edit))) => {
            preview.show(edit, selected.cells.volume());
            match preview.verdict() {
                Some(Ok(count)) => format!("this changes {}", counted(count, "block")),
                Some(Err(refusal)) => refusal.to_string(),
                None => String::new(),
            }
        }
    };
    forecast.set_if_neq(Text(capitalised(&words)));
}

fn ask_for_a_name(mut commands: Commands, folders: Res<Folders>) {
    commands.spawn(name_dialog(NAME_STAMP, "Keep as a stamp", "Stamp", &folders.stamps()));
}

fn keep_stamp(In(name): In<Option<String>>, selection: OfPlayer<&Selection>, mut commands: Commands) {
    let Some(name) = name else { return };
    match selection.0.as_ref().and_then(|selected| selected.blocks.clone()) {
        Some(blocks) => commands.write_message(FileTask::KeepStamp(name, blocks)),
        None => commands.write_message(Notice::refusal(NOTHING)),
    };
    commands.set_state(Screen::Scene);
}
