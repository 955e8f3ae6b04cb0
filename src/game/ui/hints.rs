//! A line above the hotbar that says what a click or a key would do right now.

use bevy::prelude::*;

use super::widgets::*;
use crate::build::{Block, Build};
use crate::catalog::Catalog;
use crate::game::Step;
use crate::game::hand::{Aim, Hand, Held, Landing, Mode, Source, Target};
use crate::game::input::Controls;
use crate::game::screen::Screen;
use crate::game::tools::{Advice, Advising, Hint, Tool};
use crate::game::viewpoint::Orbit;
use crate::game::workshop::{PALETTE, Purpose};
use crate::game::yard::Yard;
use crate::rules::knight::legs_of;
use crate::rules::stack::Fate;
use crate::space::CELL;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, show.after(Advising).in_set(Step::Show));
}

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

fn for_workshop(purpose: Purpose, hand: &Hand, build: &Build) -> Hint {
    let meaning = match purpose {
        Purpose::Pile(kind) => format!("take: {}", build.catalog()[kind].name()),
        Purpose::Paint(paint) => match PALETTE.iter().find(|(_, colour)| Some(*colour) == paint) {
            Some((name, _)) => format!("paint new blocks {}", name.to_lowercase()),
            None => "give each kind its own colour".to_owned(),
        },
        Purpose::Mode(Mode::Ray) => "Ray Mode: a block goes to what you aim at".to_owned(),
        Purpose::Mode(Mode::Carry) => "Carry Mode: a block floats in front of you".to_owned(),
        Purpose::Gravity if build.gravity() => "turn gravity off: blocks stay where they are put".to_owned(),
        Purpose::Gravity => "turn gravity on: blocks fall unless something holds them".to_owned(),
        Purpose::Bin if hand.held.is_none() => return Hint::remark("put a block down here to delete it"),
        Purpose::Bin => "delete this".to_owned(),
    };
    Hint::key("Click", meaning)
}

fn for_block(block: Block, build: &Build) -> Vec<Hint> {
    let kind = &build.catalog()[block.kind];
    let name = match (kind.name(), build.gravity() && block.fixed) {
        (name, _) if kind.foreign().is_some() => format!("unknown kind “{name}”"),
        _ if legs_of(build, block).is_some() => "knight".to_owned(),
        (name, _) if block.weld.is_some() => format!("{name}, welded"),
        (name, true) => format!("{name}, anchored"),
        (name, false) => name.to_owned(),
    };
    vec![
        Hint::remark(name),
        Hint::key("Click", "pick up"),
        Hint::key("Right click", "remove"),
        Hint::key("Middle click", "copy"),
    ]
}

fn for_held(held: &Held, mode: Mode, landing: &Landing, orbiting: bool, catalog: &Catalog) -> Vec<Hint> {
    let (name, is_adding) = (held.name(catalog), orbiting && held.source == Source::Refilled);
    let mut hints = vec![match landing {
        Landing::Refused { reason, .. } => Hint::remark(reason),
        Landing::Nowhere if orbiting => Hint::remark("point inside the white line"),
        Landing::At(_, Fate::Anchor) => Hint::key("Click", format!("anchor the {name}")),
        Landing::At(_, Fate::Drop(cells)) => Hint::key("Click", format!("drop the {name} {} m", *cells as f32 * CELL)),
        _ if is_adding => Hint::key("Click", format!("add: {name}")),
        _ => Hint::key("Click", format!("put down the {name}")),
    }];
    if is_adding && held.group.single().is_some() {
        let keys = [("Right click", "remove"), ("G", "colour"), ("Middle drag", "orbit"), ("Wheel", "zoom")];
        hints.extend(keys.map(|(key, meaning)| Hint::key(key, meaning)));
        return hints;
    }
    hints.push(Hint::key("R", "turn"));
    hints.extend((!catalog[held.group.first().kind].is_upright()).then(|| Hint::key("T", "tip")));
    hints.extend(held.group.single().is_none().then(|| Hint::key("M", "mirror")));
    hints.extend((mode == Mode::Carry && !orbiting).then(|| Hint::key("Wheel", "distance")));
    hints.push(if matches!(held.source, Source::Build(_)) {
        Hint::key("Right click", "put back")
    } else {
        Hint::key("Q", "put away")
    });
    hints
}

fn hints(hand: &Hand, aim: &Aim, landing: &Landing, advice: &Advice, orbiting: bool, build: &Build) -> Vec<Hint> {
    let mut hints = match (aim.target, &hand.held, hand.tool()) {
        (Target::Workshop(fixture), ..) => vec![for_workshop(fixture.purpose, hand, build)],
        (.., Tool::Orders) => return advice.0.clone(),
        (Target::Nothing, None, Tool::Hand) => vec![Hint::remark("click a block on the shelves, or press 1 to 9")],
        (Target::Block(block), None, Tool::Hand) => for_block(block, build),
        (_, Some(held), Tool::Hand) => for_held(held, hand.mode, landing, orbiting, build.catalog()),
        _ => return advice.0.iter().cloned().chain([Hint::key("Q", "put away")]).collect(),
    };
    let verb = aim.usable.and_then(|block| build.catalog()[block.kind].verb(block.state));
    hints.extend(verb.or(aim.knight.map(|_| "give orders")).map(|verb| Hint::key("E", verb)));
    hints
}

fn show(
    mut commands: Commands,
    (hand, aim, landing, yard): (Res<Hand>, Res<Aim>, Res<Landing>, Res<Yard>),
    (screen, controls, orbit, advice): (Res<State<Screen>>, Res<Controls>, Res<Orbit>, Res<Advice>),
    line: Single<(Entity, &mut Hints, &mut Visibility)>,
) {
    let (entity, mut shown, mut visibility) = line.into_inner();
    visibility.set_if_neq(if *screen == Screen::Scene && controls.engaged {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    if shown.set_if_neq(Hints(hints(&hand, &aim, &landing, &advice, orbit.is_on(), yard.build()))) {
        commands.entity(entity).despawn_children().with_children(|line| {
            for (index, Hint(key, meaning)) in shown.0.iter().enumerate() {
                let mut hint =
                    line.spawn(Node { margin: UiRect::left(px(if index == 0 { 0 } else { 8 })), ..row(5.0) });
                if let Some(key) = key {
                    hint.with_child(key_cap(key));
                }
                hint.with_child(text(shortened(meaning, 90), 14.0, PAPER));
            }
        });
    }
}
