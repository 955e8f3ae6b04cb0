//! Copies of a selection in a row.

use glam::IVec3;

use crate::build::{Build, Group};
use crate::space::{Cell, Side};

/// The most copies in a row, and the most blocks in them all.
const MAX_COPIES: i32 = 64;
const MAX_BLOCKS: usize = 100_000;

/// The copies of some blocks along the axis on which a cell is furthest from them, up to that cell, with `gap` cells
/// between each and the next. A copy for which there is no room is left out.
pub(crate) fn copies(build: &Build, group: &Group, towards: Cell, gap: i32) -> Vec<Group> {
    let cells = group.cells();
    let beyond: IVec3 = towards.0 - towards.0.clamp(cells.min.0, cells.end() - 1);
    let side = if beyond == IVec3::ZERO { Side::Up } else { Side::facing(beyond.as_vec3()) };
    let stride = cells.size[side.axis()] + gap.max(0);
    let most = MAX_COPIES.min((MAX_BLOCKS / group.blocks().len()).max(1) as i32);
    let count = ((beyond[side.axis()].abs() + stride - 1) / stride).clamp(1, most);
    let fits = |copy: &Group| copy.blocks().take(MAX_BLOCKS).all(|block| build.can_make_room_for(block));
    (1..=count).map(|copy| group.moved_to(cells.min + side.step() * stride * copy)).filter(fits).collect()
}
