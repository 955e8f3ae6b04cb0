//! Land: blocks of one cell that are drawn and walked as slopes, and all that answers those slopes.

mod generate;
pub(crate) mod path;
pub(crate) mod scatter;
mod sculpt;
mod surface;
#[cfg(test)]
pub(crate) mod tests;

pub use generate::Landscape;
use glam::IVec3;
pub use sculpt::{Earthworks, Sculpting, Stroke};
pub(crate) use surface::{LandMesh, LandPoint, LandShape, triangles_of};

use super::{ground, water};
use crate::build::{Block, Build};
use crate::catalog::{KindId, Soil};
use crate::space::{Cell, CellBox, Side};

/// How many cells away a block can still change the shape of the land, or how something lies on it.
pub(crate) const INFLUENCE: i32 = 5;

/// The first of the build's kinds of land that is made of this soil.
pub(crate) fn kind_of(build: &Build, soil: Soil) -> Option<KindId> {
    build.catalog().kinds().find(|(_, kind)| kind.soil() == Some(soil)).map(|(id, _)| id)
}

/// Whether a block takes the shape of the land that it stands on. Under any other block, the land is level.
pub(crate) fn is_followed_by(build: &Build, block: Block) -> bool {
    let kind = &build.catalog()[block.kind];
    build.has_landscape()
        && kind.can_follow_land()
        && ground::is_under(build, block.at)
        && (kind.is_flat() || kind.is_figure() || kind.nature().is_some() || is_bare(build, block))
}

/// Whether nothing is stacked on a block, which would be left in the air if the block moved with the land.
fn is_bare(build: &Build, block: Block) -> bool {
    build.is_vacant(block.cells(build.catalog()).beside(Side::Up))
}

/// The block moved up or down onto the ground. A path stays on top of water.
pub(crate) fn set_down(build: &Build, block: Block) -> Block {
    let on_the_ground = ground::surface(build, block.at);
    block.moved_to(if build.catalog()[block.kind].is_path() {
        water::above(build, on_the_ground)
    } else {
        on_the_ground
    })
}

/// How many metres the ground is above the floor of a cell that lies on it, at each corner of that floor. The index is
/// 1 for the east, plus 2 for the south.
pub(crate) fn heights_in(build: &Build, cell: Cell) -> [f32; 4] {
    let shape = LandShape::around(build, CellBox::new(cell - IVec3::Y, IVec3::ONE));
    let corners = [IVec3::ZERO, IVec3::X, IVec3::Z, IVec3::X + IVec3::Z];
    corners.map(|step| shape.point(cell + step).position.y - cell.corner().y)
}

/// The mean of a cell's [`heights_in`].
pub(crate) fn height_in(build: &Build, cell: Cell) -> f32 {
    heights_in(build, cell).into_iter().sum::<f32>() / 4.0
}

/// The cell beside a cell of land in which a block rests against it: above it if that is open, and otherwise on the
/// open side that best faces someone who looks along `sight`.
pub(crate) fn open_side(build: &Build, land: Cell, sight: glam::Vec3) -> Side {
    let open = Side::ALL.into_iter().filter(|side| !ground::is_firm(build, land + side.step()));
    let score = |side: &Side| if *side == Side::Up { 2.0 } else { -side.normal().dot(sight) };
    open.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(Side::Up)
}
