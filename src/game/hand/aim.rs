//! What the crosshair is on.

use bevy::prelude::*;

use crate::build::Block;
use crate::game::player::Player;
use crate::game::workshop::{Fixture, Workshop};
use crate::game::yard::Yard;
use crate::rules::{Hit, REACH, pick};

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::game) struct Aim {
    pub target: Target,
    /// Where the line of sight ends.
    pub point: Vec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::game) enum Target {
    /// The ground, or the sky.
    #[default]
    Nothing,
    Block(Block),
    Workshop(Fixture),
}

pub(super) fn take_aim(player: Res<Player>, yard: Res<Yard>, workshop: Res<Workshop>, mut aim: ResMut<Aim>) {
    let sight = player.eye().sight();
    let Hit { block, distance } = pick(yard.standing(), sight, REACH).unwrap_or(Hit { block: None, distance: REACH });
    let (target, distance) = match workshop.pick(sight, distance) {
        Some((fixture, nearer)) => (Target::Workshop(fixture), nearer),
        None => (block.map_or(Target::Nothing, Target::Block), distance),
    };
    aim.set_if_neq(Aim { target, point: sight.at(distance) });
}
