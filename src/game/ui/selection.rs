//! What can be done with the selection. The scene shows each deed while its button is pointed at.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::widgets::*;
use crate::game::Step;
use crate::game::foresight::{Foreseeing, Foresight};
use crate::game::hand::Hand;
use crate::game::input::{Action, Bindings, Cue};
use crate::game::notice::capitalised;
use crate::game::screen::Screen;
use crate::game::selection::{Deed, Selected, Selection};
use crate::game::tools::{can_be_shown, dimensions};
use crate::game::yard::Yard;
use crate::text::counted;

/// Of the selection's commonest kinds, this many can be replaced alone.
const KINDS: usize = 3;

pub(super) fn plugin(app: &mut App) {
    let is_outdated = state_changed::<Screen>.or_eager(resource_changed::<Hand>);
    app.add_systems(
        Update,
        (spawn.run_if(is_outdated.and_then(in_state(Screen::Selection))), foretell)
            .chain()
            .before(Foreseeing)
            .in_set(Step::Show),
    );
}

#[derive(Component)]
struct Forecast;

#[derive(Component)]
struct Panel;

/// Its buttons name the block in the hand, so it is made again when that changes.
fn spawn(
    mut commands: Commands,
    (selection, hand, yard): (Res<Selection>, Res<Hand>, Res<Yard>),
    old: Query<Entity, With<Panel>>,
) {
    old.iter().for_each(|panel| commands.entity(panel).despawn());
    let (Some(selected), catalog) = (&selection.0, yard.build().catalog()) else { return };
    let does = |label: String, deed: Deed| (button(label, Look::Plain), deed, sends(deed), opens(Screen::Scene));
    let material = hand.material().map_or("…".to_owned(), |block| shortened(catalog[block.kind].name(), 14));

    let mut counts = BTreeMap::<_, usize>::new();
    selected
        .blocks
        .iter()
        .flat_map(|group| group.blocks())
        .for_each(|block| *counts.entry(block.kind).or_default() += 1);
    let mut kinds: Vec<_> = counts
        .keys()
        .copied()
        .filter(|&kind| counts.len() > 1 && hand.material().is_none_or(|held| held.kind != kind))
        .collect();
    kinds.sort_by_key(|kind| std::cmp::Reverse(counts[kind]));
    let replaces = |kind| {
        does(format!("Replace {} with {material}", shortened(catalog[kind].name(), 14)), Deed::Replace(Some(kind)))
    };
    let replacements: Vec<_> = kinds.into_iter().take(KINDS).map(replaces).collect();

    let contents = children![
        title(counted(selected.count(), "block")),
        note(dimensions(selected.cells)),
        (row(9.0), children![does("Move".into(), Deed::Move), does("Delete".into(), Deed::Delete)]),
        (row(9.0), children![does("Copy".into(), Deed::Copy), does("Cut".into(), Deed::Cut)]),
        does(hand.paint().map_or("Paint in their own colours".into(), |colour| format!("Paint {colour}")), Deed::Paint),
        does(format!("Fill with {material}"), Deed::Fill),
        (
            column(9.0),
            Children::spawn((
                Spawn(does(format!("Replace all with {material}"), Deed::Replace(None))),
                SpawnIter(replacements.into_iter())
            ))
        ),
        (button("Keep as a stamp…", Look::Plain), opens(Screen::NameStamp)),
        (Forecast, note(""), Node { height: px(40), ..default() }),
    ];
    commands.spawn((Panel, aside(Screen::Selection, 340.0, contents)));
}

fn foretell(
    (selection, hand, yard, bindings): (Res<Selection>, Res<Hand>, Res<Yard>, Res<Bindings>),
    buttons: Query<(&Deed, &Pointed)>,
    (mut forecast, mut foresight): (Single<&mut Text, With<Forecast>>, ResMut<Foresight>),
) {
    let deed = buttons.iter().find(|(_, pointed)| **pointed != Pointed::Not).map(|(&deed, _)| deed);
    let is_small = |selected: &&Selected| can_be_shown(selected.cells, &hand, yard.build());
    let edit = selection
        .0
        .as_ref()
        .filter(is_small)
        .zip(deed)
        .map(|(selected, deed)| selected.edit(deed, &hand, yard.build()));
    let words = match edit {
        None | Some(Ok(None)) => format!(
            "{} chooses the block, and {} the colour.",
            bindings.name(Cue::Slots),
            bindings.name(Action::Palette)
        ),
        Some(Err(reason)) => reason,
        Some(Ok(Some(edit))) => {
            foresight.show(edit);
            let verdict = foresight
                .verdict()
                .map(|verdict| verdict.map(|count| format!("this changes {}", counted(count, "block"))));
            verdict.map(|verdict| verdict.unwrap_or_else(ToString::to_string)).unwrap_or_default()
        }
    };
    forecast.set_if_neq(Text(capitalised(&words)));
}
