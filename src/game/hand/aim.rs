//! What the crosshair or the cursor is on.

use bevy::prelude::*;

use crate::build::{Block, Build};
use crate::game::viewpoint::Viewpoint;
use crate::game::workshop::{Fixture, Workshop};
use crate::game::yard::Yard;
use crate::rules::knight::{Knight, legs_of};
use crate::rules::weld::piece;
use crate::rules::{Hit, pick, pick_usable};
use crate::space::Cell;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::game) struct Aim {
    pub target: Target,
    /// Where the line of sight ends.
    pub point: Vec3,
    /// What E would go to, which may be an open door that the player looks through.
    pub usable: Option<Block>,
    /// The legs of the knight that the target is part of.
    pub knight: Option<Block>,
    /// The free cell before or above what the line of sight ends on, if that is in the build.
    pub air: Option<Cell>,
}

impl Aim {
    pub(in crate::game) fn block(&self) -> Option<Block> {
        if let Target::Block(block) = self.target { Some(block) } else { None }
    }
}

/// What a hand takes with a block: its knight and that knight's load, or else its piece.
pub(super) fn whole_of(build: &Build, block: Block) -> Vec<Block> {
    let knight = legs_of(build, block).and_then(|legs| Knight::on(build, legs).ok());
    knight
        .map(|knight| knight.blocks().to_vec())
        .filter(|load| load.contains(&block))
        .unwrap_or_else(|| piece(build, block))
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
    let (build, block) = (yard.standing(), block.filter(|_| matches!(target, Target::Block(_))));
    let knight = block.and_then(|block| legs_of(build, block));
    // The line of sight may end deep within the cells of a model.
    let before = Cell::containing(sight.at(distance - 0.01));
    let air =
        build.block_at(before).map_or(before, |model| Cell(before.0.with_y(model.cells(build.catalog()).end().y)));
    aim.set_if_neq(Aim {
        target,
        point: sight.at(distance),
        usable: pick_usable(build, sight, distance).or(block).filter(|_| knight.is_none()),
        knight,
        air: Some(air).filter(|&air| distance < reach && build.cells().contains(air)),
    });
}
