//! A line above the hotbar that says what a click or a key would do right now.

use bevy::prelude::*;

use super::widgets::*;
use crate::catalog::Catalog;
use crate::game::Step;
use crate::game::hand::{Aim, Hand, Landing, Mode, Source, Target};
use crate::game::input::Controls;
use crate::game::notice::capitalised;
use crate::game::screen::Screen;
use crate::game::viewpoint::Orbit;
use crate::game::workshop::{PALETTE, Purpose};
use crate::game::yard::Yard;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, show.in_set(Step::Show));
}

/// A key, or none for a plain remark, and its meaning.
type Hint = (Option<&'static str>, String);

#[derive(Component, Default, PartialEq)]
struct Hints(Vec<Hint>);

fn spawn(mut commands: Commands) {
    let (node, pickable) = centred();
    let strip = Node { justify_content: JustifyContent::End, padding: UiRect::bottom(px(84)), ..node };
    commands.spawn((
        strip,
        pickable,
        children![(Hints::default(), Visibility::Hidden, padded(row(6.0), 10.0, 5.0), BackgroundColor(SMOKE))],
    ));
}

fn key(name: &'static str, meaning: impl Into<String>) -> Hint {
    (Some(name), meaning.into())
}

fn for_workshop(purpose: Purpose, hand: &Hand, catalog: &Catalog) -> Hint {
    let meaning = match purpose {
        Purpose::Pile(kind) => format!("take: {}", catalog[kind].name()),
        Purpose::Paint(paint) => match PALETTE.iter().find(|(_, colour)| Some(*colour) == paint) {
            Some((name, _)) => format!("paint new blocks {}", name.to_lowercase()),
            None => "give each kind its own colour".to_owned(),
        },
        Purpose::Mode(Mode::Ray) => "Ray Mode: a block goes to what you aim at".to_owned(),
        Purpose::Mode(Mode::Carry) => "Carry Mode: a block floats in front of you".to_owned(),
        Purpose::Bin if hand.held.is_none() => return (None, "Put a block down here to delete it".to_owned()),
        Purpose::Bin => "delete this block".to_owned(),
    };
    key("Click", meaning)
}

fn hints(
    hand: &Hand,
    Aim { target, usable, .. }: Aim,
    landing: Landing,
    orbiting: bool,
    catalog: &Catalog,
) -> Vec<Hint> {
    let mut hints = Vec::new();
    match (target, hand.held) {
        (Target::Workshop(fixture), _) => hints.push(for_workshop(fixture.purpose, hand, catalog)),
        (Target::Nothing, None) => hints.push((None, "Click a block on the shelves, or press 1 to 9".to_owned())),
        (Target::Block(block), None) => {
            let kind = &catalog[block.kind];
            let name = shortened(kind.name(), 32);
            hints.push((
                None,
                if kind.foreign().is_some() { format!("Unknown kind “{name}”") } else { capitalised(&name) },
            ));
            hints.extend([key("Click", "pick up"), key("Right click", "remove"), key("Middle click", "copy")]);
        }
        (_, Some(held)) if orbiting && held.source == Source::Refilled => {
            hints.push(match landing {
                Landing::At(_) => key("Click", format!("add: {}", shortened(catalog[held.block.kind].name(), 32))),
                Landing::Refused { reason, .. } => (None, capitalised(&reason.to_string())),
                Landing::Nowhere => (None, "Point inside the white line".to_owned()),
            });
            hints.extend([
                key("Right click", "remove"),
                key("G", "colour"),
                key("Middle drag", "orbit"),
                key("Wheel", "zoom"),
            ]);
        }
        (_, Some(held)) => {
            hints.push(match landing {
                Landing::Refused { reason, .. } => (None, capitalised(&reason.to_string())),
                _ => key("Click", format!("put down the {}", shortened(catalog[held.block.kind].name(), 32))),
            });
            hints.push(key("R", "turn"));
            hints.extend((!catalog[held.block.kind].is_upright()).then(|| key("T", "tip")));
            hints.extend((hand.mode == Mode::Carry).then(|| key("Wheel", "distance")));
            hints.push(if matches!(held.source, Source::Build(_)) {
                key("Right click", "put back")
            } else {
                key("Q", "put away")
            });
        }
    }
    if let Some(block) = usable {
        hints.extend(catalog[block.kind].verb(block.state).map(|verb| key("E", shortened(verb, 32))));
    }
    hints
}

fn show(
    mut commands: Commands,
    (hand, aim, landing, yard): (Res<Hand>, Res<Aim>, Res<Landing>, Res<Yard>),
    (screen, controls, orbit): (Res<State<Screen>>, Res<Controls>, Res<Orbit>),
    line: Single<(Entity, &mut Hints, &mut Visibility)>,
) {
    let (entity, mut shown, mut visibility) = line.into_inner();
    visibility.set_if_neq(if *screen == Screen::Scene && controls.engaged {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    if shown.set_if_neq(Hints(hints(&hand, *aim, *landing, orbit.is_on(), yard.build().catalog()))) {
        commands.entity(entity).despawn_children().with_children(|line| {
            for (index, (key, meaning)) in shown.0.iter().enumerate() {
                let mut hint =
                    line.spawn(Node { margin: UiRect::left(px(if index == 0 { 0 } else { 8 })), ..row(5.0) });
                if let Some(key) = key {
                    hint.with_child(key_cap(key));
                }
                hint.with_child(text(meaning.clone(), 14.0, PAPER));
            }
        });
    }
}
