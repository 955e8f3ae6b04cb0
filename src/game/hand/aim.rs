//! What the crosshair or the cursor is on.

use bevy::prelude::*;

use crate::build::Block;
use crate::game::viewpoint::Viewpoint;
use crate::game::workshop::{Fixture, Workshop};
use crate::game::yard::Yard;
use crate::rules::{Hit, pick, pick_usable};

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::game) struct Aim {
    pub target: Target,
    /// Where the line of sight ends.
    pub point: Vec3,
    /// What E would go to, which may be an open door that the player looks through.
    pub usable: Option<Block>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::game) enum Target {
    /// The ground, or the sky.
    #[default]
    Nothing,
    Block(Block),
    Workshop(Fixture),
}

pub(super) fn take_aim(viewpoint: Res<Viewpoint>, yard: Res<Yard>, workshop: Res<Workshop>, mut aim: ResMut<Aim>) {
    let Viewpoint { sight, reach, .. } = *viewpoint;
    let Hit { block, distance } = pick(yard.standing(), sight, reach).unwrap_or(Hit { block: None, distance: reach });
    let (target, distance) = match workshop.pick(sight, distance) {
        Some((fixture, nearer)) => (Target::Workshop(fixture), nearer),
        None => (block.map_or(Target::Nothing, Target::Block), distance),
    };
    aim.set_if_neq(Aim {
        target,
        point: sight.at(distance),
        usable: pick_usable(yard.standing(), sight, distance).or(block),
    });
}
