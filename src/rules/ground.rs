//! The ground: all that is under the build, and the land in it. Every rule that asks where the ground is asks here.

use glam::IVec3;

use super::{house, walking};
use crate::build::{Block, Build};
use crate::space::{Cell, CellBox};

/// Whether a cell is land, or is under the build.
pub(crate) fn contains(build: &Build, cell: Cell) -> bool {
    cell.0.y < 0 || build.is_land(cell)
}

/// Whether a cell is ground or part of a solid block, either of which is a floor to build on.
pub(crate) fn is_firm(build: &Build, cell: Cell) -> bool {
    build.is_opaque(cell) || build.is_land(cell)
}

/// Whether a cell is ground or part of a solid block other than a house, and so hides a flat thing that lies there.
pub(crate) fn is_filled(build: &Build, cell: Cell) -> bool {
    build.is_filled(cell) || build.is_land(cell)
}

/// Whether the ground is directly under a cell.
pub(crate) fn is_under(build: &Build, cell: Cell) -> bool {
    contains(build, cell - IVec3::Y)
}

/// Whether a block can never fall: it is land, it stands on the ground, it is a house whose quay does, or it is a
/// figure on a quay or a bridge.
pub(crate) fn holds(build: &Build, block: Block) -> bool {
    let kind = &build.catalog()[block.kind];
    let footprint = || CellBox::new(block.at, block.room(build.catalog()).size.with_y(1));
    kind.is_land()
        || is_under(build, block.at)
        || (build.has_landscape() && footprint().cells().any(|cell| is_under(build, cell)))
        || (kind.house().is_some() && house::stands_in_water(build, block.at))
        || (kind.is_figure() && walking::has_deck(build, block.at))
}

/// The cell on top of the ground in the column of `near`: above it if it is in the ground, and otherwise at or below
/// it. So a search that starts in a cave finds the cave's floor. Blocks other than land are ignored.
pub(crate) fn surface(build: &Build, near: Cell) -> Cell {
    let mut cell = Cell(near.0.with_y(near.0.y.clamp(0, build.cells().size.y)));
    while contains(build, cell) {
        cell.0.y += 1;
    }
    while !is_under(build, cell) {
        cell.0.y -= 1;
    }
    cell
}
