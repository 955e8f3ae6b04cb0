//! The hints for the bare hand, and those that hold with any tool.

use bevy::prelude::*;

use super::{ActiveTool, Aim, BARE_HAND, Hand, Held, Landing, Source, Target};
use crate::build::{Block, Build};
use crate::catalog::Catalog;
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Cue};
use crate::game::player::{Body, OfPlayer, View};
use crate::game::scene::Outlines;
use crate::game::screen::Screen;
use crate::game::session::CurrentBuild;
use crate::rules::carry::Mode;
use crate::rules::house;
use crate::rules::knight::legs_of;
use crate::rules::stack::Settling;
use crate::space::CELL;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        ((advise, explain_ladders).chain(), show_the_edge.run_if(in_state(Screen::Scene))).in_set(HintSource::Hand),
    );
}

fn for_block(block: Block, build: &Build) -> Vec<Hint> {
    let kind = &build.catalog()[block.kind];
    let name = match (kind.name_in_words(), build.gravity() && block.fixed) {
        _ if kind.foreign().is_some() => format!("unknown kind “{}”", kind.name()),
        _ if legs_of(build, block).is_some() => "knight".to_owned(),
        (name, _) if block.weld.is_some() => format!("{name}, welded"),
        (name, true) => format!("{name}, anchored"),
        (name, false) => name,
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
        Landing::At(_, Settling::Anchor) => Hint::key(Action::Click, format!("anchor the {name}")),
        Landing::At(_, Settling::Drop(cells)) => {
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
    // Only the first blocks of a large group are looked at. If a later one is upright, tipping gives the reason.
    let can_tip = !held.group.blocks().take(4096).any(|block| catalog[block.kind].is_upright());
    hints.push(Hint::key(Action::Turn, "turn"));
    hints.extend(can_tip.then(|| Hint::key(Action::Tip, "tip")));
    hints.extend(held.group.single().is_none().then(|| Hint::key(Action::Mirror, "mirror")));
    hints.extend((mode == Mode::Carry && !orbiting).then(|| Hint::key(Cue::Wheel, "distance")));
    hints.push(if held.source.is_build() {
        Hint::key(Action::Remove, "put back")
    } else {
        Hint::key(Action::EmptyHand, "put away")
    });
    hints
}

fn advise(
    hand: OfPlayer<&Hand>,
    tool: OfPlayer<&ActiveTool>,
    aim: OfPlayer<&Aim>,
    landing: OfPlayer<&Landing>,
    view: OfPlayer<&View>,
    build: Res<CurrentBuild>,
    mut hints: ResMut<Hints>,
) {
    let catalog = build.catalog();
    match (aim.target, &hand.held) {
        (Target::Fixture(_), _) => {}
        // A tool that is not on the wheel is put away by its own actions.
        _ if tool.0 != BARE_HAND => return hints.extend(tool.icon.map(|_| Hint::key(Action::EmptyHand, "put away"))),
        (_, Some(Held { awaiting: Some(_), .. })) => return,
        (_, Some(held)) => hints.extend(for_held(held, hand.mode, &landing, view.is_orbiting(), catalog)),
        (Target::Block(block), None) if !aim.is_at_a_room => hints.extend(for_block(block, &build)),
        (Target::Nothing, None) if let Some(near) = aim.usable => {
            hints.push(Hint::remark(catalog[near.kind].name_in_words()))
        }
        (Target::Nothing | Target::Block(_), None) => {
            hints.extend([Hint::key(Cue::Slots, "take a block"), Hint::key(Action::Browser, "all blocks")]);
        }
    }
    let verb = aim.usable.and_then(|block| catalog[block.kind].verb(block.state));
    hints.extend(verb.or(aim.knight.map(|_| "give orders")).map(|verb| Hint::key(Action::Use, verb)));
}

fn explain_ladders(player: OfPlayer<(&Body, &View)>, build: Res<CurrentBuild>, mut hints: ResMut<Hints>) {
    let (body, view) = *player;
    if let Some(top) = house::ladder_at(&build, body.feet).filter(|_| !view.is_orbiting() && !body.flying) {
        hints.push(if body.feet.y < top.y {
            Hint::key(Action::Jump, "climb")
        } else {
            Hint::key(Action::Sink, "climb down")
        });
    }
}

/// The sea shows no edge until the player tries to build beyond it.
fn show_the_edge(player: OfPlayer<(&Hand, &ActiveTool, &Aim, &View)>, build: Res<CurrentBuild>, mut lines: Outlines) {
    let (hand, tool, aim, view) = *player;
    let is_outside = |point: Vec3| build.cells().bounds().distance_to(point.with_y(0.0)) > 0.0;
    let is_building = hand.held.is_some() || tool.0 != BARE_HAND;
    if build.sea() > 0 && is_building && aim.surface.map_or(view.is_orbiting(), is_outside) {
        lines.edge_on_the_sea(&build);
    }
}
