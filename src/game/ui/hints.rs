//! A line above the hotbar that says what a click or a key would do right now.

use bevy::prelude::*;

use super::widgets::*;
use crate::build::{Block, Build};
use crate::catalog::Catalog;
use crate::game::Step;
use crate::game::hand::{Aim, Hand, Held, Landing, Source, Target, Tool};
use crate::game::input::Cue;
use crate::game::input::{Action, Bindings, Controls};
use crate::game::screen::Screen;
use crate::game::tools::{Advice, Advising, Hint};
use crate::game::viewpoint::Orbit;
use crate::game::workshop::{PALETTE, Purpose};
use crate::game::yard::Yard;
use crate::rules::carry::Mode;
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
    commands.spawn((strip, pickable, children![(Hints::default(), Visibility::Hidden, chips())]));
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
    Hint::key(Action::Click, meaning)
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
        Hint::key(Action::Click, "pick up"),
        Hint::key(Action::Remove, "remove"),
        Hint::key(Action::Sample, "copy"),
    ]
}

fn for_held(held: &Held, mode: Mode, landing: &Landing, orbiting: bool, catalog: &Catalog) -> Vec<Hint> {
    let (name, is_adding) = (held.name(catalog), orbiting && held.source == Source::Refilled);
    let mut hints = vec![match landing {
        Landing::Refused { reason, .. } => Hint::remark(reason),
        Landing::Nowhere if orbiting => Hint::remark("point inside the white line"),
        Landing::At(_, Fate::Anchor) => Hint::key(Action::Click, format!("anchor the {name}")),
        Landing::At(_, Fate::Drop(cells)) => {
            Hint::key(Action::Click, format!("drop the {name} {} m", *cells as f32 * CELL))
        }
        _ if is_adding => Hint::key(Action::Click, format!("add: {name}")),
        _ => Hint::key(Action::Click, format!("put down the {name}")),
    }];
    if is_adding && held.group.single().is_some() {
        let keys = [
            (Action::Remove.into(), "remove"),
            (Action::Palette.into(), "colour"),
            (Cue::Swing, "orbit"),
            (Cue::Wheel, "zoom"),
        ];
        hints.extend(keys.map(|(key, meaning)| Hint::key(key, meaning)));
        return hints;
    }
    // One that is upright may be missed among very many, and then a try says why not.
    let can_tip = !held.group.blocks().take(4096).any(|block| catalog[block.kind].is_upright());
    hints.push(Hint::key(Action::Turn, "turn"));
    hints.extend(can_tip.then(|| Hint::key(Action::Tip, "tip")));
    hints.extend(held.group.single().is_none().then(|| Hint::key(Action::Mirror, "mirror")));
    hints.extend((mode == Mode::Carry && !orbiting).then(|| Hint::key(Cue::Wheel, "distance")));
    hints.push(if matches!(held.source, Source::Build(_)) {
        Hint::key(Action::Remove, "put back")
    } else {
        Hint::key(Action::EmptyHand, "put away")
    });
    hints
}

fn hints(hand: &Hand, aim: &Aim, landing: &Landing, advice: &Advice, orbiting: bool, build: &Build) -> Vec<Hint> {
    let mut hints = match (aim.target, &hand.held, hand.tool()) {
        (Target::Workshop(fixture), ..) => vec![for_workshop(fixture.purpose, hand, build)],
        (.., Tool::Orders) => return advice.0.clone(),
        (Target::Nothing, None, Tool::Hand) if let Some(near) = aim.usable => {
            vec![Hint::remark(build.catalog()[near.kind].name())]
        }
        (Target::Nothing, None, Tool::Hand) => {
            vec![Hint::key(Cue::Slots, "take a block"), Hint::key(Action::Browser, "all blocks")]
        }
        (Target::Block(block), None, Tool::Hand) => for_block(block, build),
        (_, Some(held), Tool::Hand) => for_held(held, hand.mode, landing, orbiting, build.catalog()),
        _ => return advice.0.iter().cloned().chain([Hint::key(Action::EmptyHand, "put away")]).collect(),
    };
    let verb = aim.usable.and_then(|block| build.catalog()[block.kind].verb(block.state));
    hints.extend(verb.or(aim.knight.map(|_| "give orders")).map(|verb| Hint::key(Action::Use, verb)));
    hints
}

fn show(
    mut commands: Commands,
    (hand, aim, landing, yard): (Res<Hand>, Res<Aim>, Res<Landing>, Res<Yard>),
    (screen, controls, orbit, advice): (Res<State<Screen>>, Res<Controls>, Res<Orbit>, Res<Advice>),
    bindings: Res<Bindings>,
    line: Single<(Entity, &mut Hints, &mut Visibility)>,
) {
    let (entity, mut shown, mut visibility) = line.into_inner();
    visibility.set_if_neq(shown_if(*screen == Screen::Scene && controls.engaged));
    if shown.set_if_neq(Hints(hints(&hand, &aim, &landing, &advice, orbit.is_on(), yard.build())))
        || bindings.is_changed()
    {
        commands.entity(entity).despawn_children().with_children(|line| {
            for Hint(cue, meaning) in &shown.0 {
                match cue {
                    Some(cue) => line.spawn(chip(hint(&bindings.name(*cue), shortened(meaning, 90), 14.0, PAPER))),
                    None => line.spawn(chip(text(shortened(meaning, 90), 14.0, PAPER))),
                };
            }
        });
    }
}
