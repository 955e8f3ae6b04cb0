//! Sitting down on a chair or a bench. Only the eye moves to the seat, so the player stands up where they were.

use bevy::prelude::*;

use super::{ActiveTool, Aim};
use crate::build::{Block, Build};
use crate::game::hints::{Hint, HintSource, Hints};
use crate::game::input::{Action, Controls};
use crate::game::player::{Body, OfPlayer, Seat, View};
use crate::game::session::StandingBuild;
use crate::game::step::Step;
use crate::rules::drawn_frame;
use crate::space::Side;

/// A seat must be within this many metres of the eye.
const ARMS_LENGTH: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (sit_or_stand.in_set(Step::Act), advise.after(HintSource::Hand).in_set(Step::Advise)));
}

/// The seat that using the aimed block would put the player on.
fn aimed_seat((aim, tool, view): (&Aim, &ActiveTool, &View), body: &Body, build: &Build) -> Option<Seat> {
    let is_a_seat = |block: &Block| build.catalog()[block.kind].is_for_sitting() && block.orientation.up() == Side::Up;
    let block = aim.usable.filter(is_a_seat).filter(|_| !view.is_orbiting() && !tool.actions.contains(&Action::Use))?;
    let seats = build.catalog()[block.kind].seats().map(|seat| drawn_frame(build, block).to_world(seat));
    let top = seats.min_by(|a, b| a.distance(aim.point).total_cmp(&b.distance(aim.point)))?;
    Some(Seat { block, top }).filter(|&seat| top.distance(body.eye().position) < ARMS_LENGTH && body.seat != Some(seat))
}

fn sit_or_stand(
    mut actions: MessageReader<Action>,
    controls: Res<Controls>,
    build: StandingBuild,
    player: OfPlayer<(&Aim, &ActiveTool, &View)>,
    mut body: OfPlayer<&mut Body>,
) {
    let (.., view) = *player;
    let actions: Vec<_> = actions.read().copied().collect();
    let has_left = |seat: &Seat| {
        actions.contains(&Action::Jump)
            || controls.movement() != Vec3::ZERO
            || view.is_orbiting()
            || build.find(seat.block).is_none()
    };
    if body.seat.as_ref().is_some_and(has_left) {
        body.sit(None);
    }
    if actions.contains(&Action::Use)
        && let Some(seat) = aimed_seat(*player, &body, &build)
    {
        body.sit(Some(seat));
        let facing = seat.block.orientation.side(Side::South).normal();
        body.turn_to(f32::atan2(-facing.x, -facing.z), 0.0);
    }
}

fn advise(
    build: StandingBuild,
    player: OfPlayer<(&Aim, &ActiveTool, &View)>,
    body: OfPlayer<&Body>,
    mut hints: ResMut<Hints>,
) {
    hints.extend(aimed_seat(*player, &body, &build).map(|_| Hint::key(Action::Use, "sit")));
    hints.extend(body.seat.map(|_| Hint::key(Action::Jump, "stand up")));
}
