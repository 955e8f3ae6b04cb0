//! The blocks that a brush has been drawn over.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::build::{Block, Build};
use crate::game::hand::Aim;
use crate::space::{CELL, Cell, CellBox};

/// Each size's name, and its radius in cells.
pub(super) const SIZES: [(&str, i32); 3] = [("one block", 0), ("medium", 2), ("large", 5)];
/// If the aim jumps further than this in one frame, it has gone to another surface, and the gap is not painted.
const LONGEST_SWEEP: f32 = 8.0 * CELL;

#[derive(Component, Default)]
pub(super) struct Stroke {
    pub is_down: bool,
    /// What the stroke has touched, in order. Before a stroke, it is what is under the brush.
    pub touched: Vec<Block>,
    already_touched: HashSet<Block>,
    last_point: Option<Vec3>,
}

impl Stroke {
    fn touch(&mut self, blocks: impl Iterator<Item = Block>) {
        self.touched.extend(blocks.filter(|&block| self.already_touched.insert(block)));
    }

    /// Touches what is aimed at. During a quick stroke it also touches what lies on the way from the last frame.
    pub(super) fn sweep(&mut self, aim: &Aim, radius: i32, build: &Build) {
        let from = std::mem::replace(&mut self.last_point, aim.block().map(|_| aim.point)).filter(|_| self.is_down);
        let Some(aimed) = aim.block() else { return };
        self.touch([aimed].into_iter());
        let from = from.filter(|from| from.distance(aim.point) < LONGEST_SWEEP).unwrap_or(aim.point);
        let steps = (from.distance(aim.point) / CELL * 2.0).ceil();
        for point in (0..=steps as u32).map(|step| aim.point.lerp(from, step as f32 / steps.max(1.0))) {
            let is_under = |block: &Block| {
                let bounds = block.cells(build.catalog()).bounds();
                point.distance(point.clamp(bounds.min, bounds.max)) < radius as f32 * CELL + 0.001
            };
            let around = CellBox::new(Cell::containing(point), IVec3::ONE).grown(radius + 1);
            if radius > 0 || point != aim.point {
                // The brush does not reach through a house's walls.
                let is_on_this_side = |block: &Block| build.is_indoors(*block) == build.is_indoors(aimed);
                self.touch(
                    build.blocks_in(around).chain(build.flats_in(around)).filter(is_under).filter(is_on_this_side),
                );
            }
        }
    }
}
