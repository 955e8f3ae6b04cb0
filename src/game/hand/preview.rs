//! Shows the carried block, the ghost that it left, and the outlines around what a click would do.

use bevy::prelude::*;

use super::{Aim, Hand, Held, Landing, Mode, Source, Target};
use crate::build::Block;
use crate::catalog::Colour;
use crate::game::Step;
use crate::game::scene::{Finish, Outlines, Painter};
use crate::game::viewpoint::{Orbit, Viewpoint};
use crate::game::workshop::Purpose;
use crate::game::yard::Yard;
use crate::rules::{joins, pick};
use crate::space::{Bounds, CELL, Cell, Ray, Sides};

/// How quickly the carried block glides to its place.
const GLIDE: f32 = 28.0;
const REFUSED: Colour = Colour::hex(0xf0453a);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, ((dress, carry).chain(), outline_aim, outline_landing).in_set(Step::Show));
}

/// A stand-in for a block, with all that decides its mesh.
#[derive(Component, Clone, Copy, PartialEq)]
pub(in crate::game) struct StandIn {
    pub block: Block,
    pub joins: Sides,
    pub finish: Finish,
    /// Whether it is the block in the hand, rather than its ghost.
    pub carried: bool,
}

fn stand_ins(held: Held, landing: Landing, yard: &Yard, orbiting: bool) -> impl Iterator<Item = StandIn> {
    // Above every build, a block has no neighbours.
    let alone = held.block.moved_to(Cell::new(0, 1 << 16, 0));
    let stand_in = |block, finish, carried| StandIn { block, joins: joins(yard.standing(), block), finish, carried };
    let carried = match landing {
        // From afar, a solid preview could not be told from what is already built.
        Landing::At(block) => stand_in(block, if orbiting { Finish::Ghost } else { Finish::Plain }, true),
        Landing::Refused { .. } => stand_in(Block { colour: REFUSED, ..alone }, Finish::Ghost, true),
        Landing::Nowhere => stand_in(alone, Finish::Plain, true),
    };
    let ghost = if let Source::Build(block) = held.source { Some(stand_in(block, Finish::Ghost, false)) } else { None };
    [carried].into_iter().chain(ghost)
}

fn dress(
    mut painter: Painter,
    (hand, orbit): (Res<Hand>, Res<Orbit>),
    landing: Res<Landing>,
    yard: Res<Yard>,
    shown: Query<(Entity, &StandIn, &Transform)>,
) {
    let wanted: Vec<_> =
        hand.held.into_iter().flat_map(|held| stand_ins(held, *landing, &yard, orbit.is_on())).collect();
    for (entity, ..) in shown.iter().filter(|(_, stand_in, _)| !wanted.contains(stand_in)) {
        painter.commands.entity(entity).despawn();
    }
    let catalog = yard.build().catalog();
    for stand_in in wanted.into_iter().filter(|stand_in| shown.iter().all(|(_, old, _)| old != stand_in)) {
        let home = Transform::from_translation(stand_in.block.frame(catalog).centre);
        let transform = match (shown.iter().find(|(_, old, _)| old.carried), hand.moving()) {
            (Some((.., carried)), _) if stand_in.carried => *carried,
            (None, None) => Transform::from_scale(Vec3::splat(UNPLACED)),
            // A ghost is a little smaller, so that its faces do not fight the carried block's.
            _ => home.with_scale(Vec3::splat(if stand_in.carried { 1.0 } else { 0.99 })),
        };
        painter.block(yard.standing(), stand_in.block, stand_in.finish).insert((stand_in, transform));
    }
}

/// The scale of a new block that has yet to be given a place.
const UNPLACED: f32 = 0.01;

fn carry(
    (time, yard): (Res<Time>, Res<Yard>),
    (viewpoint, orbit): (Res<Viewpoint>, Res<Orbit>),
    (aim, landing): (Res<Aim>, Res<Landing>),
    mut stand_ins: Query<(&StandIn, &mut Transform)>,
) {
    let Some((stand_in, mut transform)) = stand_ins.iter_mut().find(|(stand_in, _)| stand_in.carried) else { return };
    let (catalog, eye) = (yard.build().catalog(), viewpoint.eye);
    let size = stand_in.block.cells(catalog).bounds().size();
    let (centre, scale) = match (*landing, aim.target) {
        (Landing::At(block), _) => (block.frame(catalog).centre, 1.0),
        (Landing::Refused { centre, .. }, _) => (centre, 1.0),
        (_, Target::Workshop(fixture)) if fixture.purpose == Purpose::Bin => {
            let scale = (0.8 / size.max_element()).min(1.0);
            (fixture.bounds.centre().with_y(0.2 + scale * size.y / 2.0), scale)
        }
        _ if orbit.is_on() => (transform.translation, 2.0 * UNPLACED),
        // Small and to one side, so that it does not hide the workshop.
        _ => (eye.position + eye.rotation * Vec3::new(0.62, -0.3, -1.0), 0.2 / size.max_element()),
    };
    if transform.scale.x < 3.0 * UNPLACED {
        transform.translation = centre;
    }
    transform.translation.smooth_nudge(&centre, GLIDE, time.delta_secs());
    transform.scale.smooth_nudge(&Vec3::splat(scale), GLIDE, time.delta_secs());
}

fn outline_aim(mut outlines: Outlines, aim: Res<Aim>, hand: Res<Hand>, yard: Res<Yard>) {
    match aim.target {
        Target::Block(block) => {
            let colour = Color::srgba(0.16, 0.12, 0.1, if hand.held.is_some() { 0.3 } else { 0.6 });
            outlines.around(block.cells(yard.build().catalog()).bounds(), colour);
        }
        Target::Workshop(fixture) => outlines.around(fixture.bounds, Color::WHITE),
        Target::Nothing => {}
    }
}

fn outline_landing(mut outlines: Outlines, landing: Res<Landing>, hand: Res<Hand>, yard: Res<Yard>) {
    let (Some(held), build) = (hand.held, yard.standing()) else { return };
    let size = held.block.cells(build.catalog()).bounds().size();
    match *landing {
        Landing::Nowhere => {}
        Landing::Refused { centre, .. } => {
            outlines.through_walls(Bounds::around(centre, size), Color::srgb(0.9, 0.15, 0.1))
        }
        Landing::At(block) => {
            let bounds = block.cells(build.catalog()).bounds();
            outlines.around(bounds, Color::WHITE);
            if hand.mode == Mode::Carry {
                outlines.through_walls(bounds, Color::WHITE.with_alpha(0.55));
            }
            // A plumb line and a footprint tell how far away a floating block is.
            let under = bounds.centre().with_y(bounds.min.y + 0.01);
            let drop = pick(build, Ray::new(under, Vec3::NEG_Y), under.y + 1.0).map_or(0.0, |hit| hit.distance);
            if drop > CELL / 2.0 {
                outlines.plumb(under, drop, size.xz(), Color::WHITE.with_alpha(0.8));
            }
        }
    }
}
