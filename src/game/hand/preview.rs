//! Shows the carried block, the ghost that it left, and the outlines around what a click would do.

use bevy::prelude::*;

use super::aim::whole_of;
use super::{Aim, Hand, Held, Landing, Laying, Mode, Source, Target, Tool};
use crate::build::{Block, Group};
use crate::catalog::Colour;
use crate::game::Step;
use crate::game::preferences::Preferences;
use crate::game::scene::{CHOSEN, Finish, GLASS, Outlines, Painter, REFUSED, Staging};
use crate::game::yard::Symmetry;

use crate::game::viewpoint::{Orbit, Viewpoint};
use crate::game::workshop::Purpose;
use crate::game::yard::Yard;
use crate::rules::stack::Fate;
use crate::rules::weld::piece;
use crate::rules::{joins, pick};
use crate::space::{Bounds, CELL, Cell, Ray, Side, Sides};

/// How quickly the carried block glides to its place.
const GLIDE: f32 = 28.0;
const RED: Colour = Colour::hex(0xf0453a);
const ANCHORED: Color = Color::srgb(0.2, 0.9, 1.0);
/// More blocks than this take too long to draw again for a change of colour.
const LARGE: usize = 5000;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, ((dress, carry).chain(), outline_aim, outline_landing).in_set(Step::Show));
}

/// A stand-in for some blocks, with all that decides its mesh.
#[derive(Component, Clone, PartialEq)]
pub(in crate::game) struct StandIn {
    pub group: Group,
    pub joins: Sides,
    pub finish: Finish,
    /// Whether it is what is in the hand, rather than its ghost.
    pub carried: bool,
    is_refused: bool,
}

fn stand_ins(held: &Held, landing: &Landing, yard: &Yard, orbiting: bool) -> Vec<StandIn> {
    // Above every build, a block has no neighbours. Several blocks look the same anywhere.
    let alone = held.group.moved_to(Cell::new(0, 1 << 16, 0));
    let stand_in = |group: &Group, finish, carried| {
        let joins = group.single().map_or(Sides::empty(), |block| joins(yard.standing(), block));
        StandIn { group: group.clone(), joins, finish, carried, is_refused: false }
    };
    // From afar, or where houses merge, a solid preview could not be told from what is already built.
    let is_next_house = held.source == Source::Refilled
        && held.group.single().is_some_and(|block| yard.build().catalog()[block.kind].house.is_some());
    let finish = if orbiting || is_next_house { Finish::Ghost } else { Finish::Plain };
    let is_large = held.group.blocks().len() > LARGE;
    let carried = match landing {
        Landing::At(group, _) if group.single().is_some() => stand_in(group, finish, true),
        Landing::Refused { .. } if !is_large => StandIn { is_refused: true, ..stand_in(&alone, Finish::Ghost, true) },
        _ => stand_in(&alone, finish, true),
    };
    let ghost = match &held.source {
        Source::Build(group) if !is_large && yard.fallen().is_none_or(|fallen| fallen.motions.is_empty()) => {
            Some(stand_in(group, Finish::Ghost, false))
        }
        _ => None,
    };
    [carried].into_iter().chain(ghost).collect()
}

fn dress(
    mut painter: Painter,
    (hand, orbit): (Res<Hand>, Res<Orbit>),
    landing: Res<Landing>,
    (yard, laying, staging): (Res<Yard>, Res<Laying>, Option<Res<Staging>>),
    shown: Query<(Entity, &StandIn, &Transform)>,
) {
    let wanted = hand
        .carried()
        .filter(|_| !laying.0 && staging.is_none())
        .map(|held| stand_ins(held, &landing, &yard, orbit.is_on()))
        .unwrap_or_default();
    for (entity, ..) in shown.iter().filter(|(_, stand_in, _)| !wanted.contains(stand_in)) {
        painter.commands.entity(entity).despawn();
    }
    for stand_in in wanted.into_iter().filter(|stand_in| shown.iter().all(|(_, old, _)| old != stand_in)) {
        let transform = match (shown.iter().find(|(_, old, _)| old.carried), hand.moving()) {
            (Some((.., carried)), _) if stand_in.carried => *carried,
            (_, None) => Transform::from_scale(Vec3::splat(UNPLACED)),
            // A ghost is a little smaller, so that its faces do not fight the carried block's.
            (_, Some(lift)) => Transform::from_translation(lift.blocks.cells().bounds().centre())
                .with_scale(Vec3::splat(if stand_in.carried { 1.0 } else { 0.99 })),
        };
        let reddened = stand_in.is_refused.then(|| stand_in.group.restyled(|block| Block { colour: RED, ..block }));
        painter
            .group(yard.standing(), reddened.as_ref().unwrap_or(&stand_in.group), stand_in.finish)
            .insert((stand_in, transform));
    }
}

/// The scale of a new block that has yet to be given a place.
const UNPLACED: f32 = 0.01;

fn carry(
    (time, preferences): (Res<Time>, Res<Preferences>),
    (viewpoint, orbit): (Res<Viewpoint>, Res<Orbit>),
    (aim, landing): (Res<Aim>, Res<Landing>),
    mut stand_ins: Query<(&StandIn, &mut Transform)>,
) {
    let Some((stand_in, mut transform)) = stand_ins.iter_mut().find(|(stand_in, _)| stand_in.carried) else { return };
    let (eye, size) = (viewpoint.eye, stand_in.group.cells().bounds().size());
    let (centre, scale) = match (&*landing, aim.target) {
        (Landing::At(group, _), _) => (group.cells().bounds().centre(), 1.0),
        (Landing::Refused { centre, .. }, _) => (*centre, 1.0),
        (_, Target::Workshop(fixture)) if fixture.purpose == Purpose::Bin => {
            let scale = (0.8 / size.max_element()).min(1.0);
            (fixture.bounds.centre().with_y(0.2 + scale * size.y / 2.0), scale)
        }
        _ if orbit.is_on() => (transform.translation, 2.0 * UNPLACED),
        // Small and to one side, so that it does not hide the workshop.
        _ => (eye.position + eye.rotation * Vec3::new(0.62, -0.3, -1.0), 0.2 / size.max_element()),
    };
    if preferences.0.reduced_motion {
        (transform.translation, transform.scale) = (centre, Vec3::splat(scale));
    } else if transform.scale.x < 3.0 * UNPLACED {
        transform.translation = centre;
    }
    transform.translation.smooth_nudge(&centre, GLIDE, time.delta_secs());
    transform.scale.smooth_nudge(&Vec3::splat(scale), GLIDE, time.delta_secs());
}

fn outline_aim(mut outlines: Outlines, aim: Res<Aim>, hand: Res<Hand>, yard: Res<Yard>) {
    match aim.target {
        Target::Block(block) => {
            let colour = Color::srgba(0.16, 0.12, 0.1, if hand.carried().is_some() { 0.3 } else { 0.6 });
            let whole = match hand.tool() {
                Tool::Hand if hand.held.is_none() => whole_of(yard.standing(), block),
                Tool::Weld => piece(yard.standing(), block),
                _ => vec![block],
            };
            outlines.blocks(yard.standing(), whole, colour);
        }
        Target::Workshop(fixture) => outlines.around(fixture.bounds, Color::WHITE),
        Target::Nothing => {}
    }
}

fn outline_landing(
    mut outlines: Outlines,
    landing: Res<Landing>,
    hand: Res<Hand>,
    (yard, symmetry): (Res<Yard>, Res<Symmetry>),
) {
    let (Some(held), build) = (hand.carried(), yard.standing()) else { return };
    let size = held.group.cells().bounds().size();
    let (group, fate) = match &*landing {
        Landing::Nowhere => return,
        Landing::Refused { centre, .. } => {
            let bounds = Bounds::around(*centre, size);
            return Side::ALL.into_iter().for_each(|side| outlines.brace(bounds.face(side), REFUSED));
        }
        Landing::At(group, fate) => (group, *fate),
    };
    let bounds = group.single().map_or(group.cells().bounds(), |block| Outlines::bounds_of(build, block));
    outlines.around(bounds, if fate == Fate::Anchor { ANCHORED } else { Color::WHITE });
    symmetry.0.inspect(|mirror| outlines.through_walls(mirror.image_of(group.cells()).bounds(), GLASS));
    if hand.mode == Mode::Carry {
        outlines.through_walls(bounds, Color::WHITE.with_alpha(0.55));
    }
    match fate {
        Fate::Anchor => {
            let held_sides = Side::ALL.into_iter().filter(|&side| !build.is_vacant(group.cells().beside(side)));
            held_sides.for_each(|side| outlines.brace(bounds.face(side), ANCHORED));
        }
        Fate::Drop(cells) => {
            let landed = bounds.shifted(Vec3::NEG_Y * CELL * cells as f32);
            outlines.around(landed, CHOSEN);
            outlines.arrow(bounds.centre().with_y(bounds.min.y), landed.centre(), CHOSEN);
        }
        // A plumb line and a footprint tell how far away a floating block is.
        Fate::Rest => {
            let under = bounds.centre().with_y(bounds.min.y + 0.01);
            let drop = pick(build, Ray::new(under, Vec3::NEG_Y), under.y + 1.0).map_or(0.0, |hit| hit.distance);
            if drop > CELL / 2.0 {
                outlines.plumb(under, drop, size.xz(), Color::WHITE.with_alpha(0.8));
            }
        }
    }
}
