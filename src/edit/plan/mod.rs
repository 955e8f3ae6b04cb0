//! Works out what a tool's gesture adds and removes. Each function here only looks at the build, and gives a [`Plan`].

pub(crate) mod face;
pub(crate) mod mix;
pub(crate) mod opening;
pub(crate) mod repeat;
pub(crate) mod roof;
pub(crate) mod shapes;
pub(crate) mod site;
#[cfg(test)]
mod tests;

use glam::IVec3;

use super::Edit;
use super::layout::belongs_with;
use crate::build::{Block, Build, Group};
use crate::catalog::Catalog;
use crate::space::{Cell, CellBox, Orientation, Side};

/// No gesture reaches further than this many cells along an axis, so that its plan can be made within a frame.
pub(crate) const LONGEST: i32 = 96;

/// Some blocks of a build to take away, and new ones for which there is then room.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    pub removed: Vec<Block>,
    pub added: Vec<Block>,
    /// Whether some of the shape was left out because it lies outside the build.
    pub is_cut_off: bool,
}

impl Plan {
    fn exchanging(removed: Vec<Block>, added: Vec<Block>) -> Self {
        Self { removed, added, is_cut_off: false }
    }

    /// Adds those of some blocks that there is room for, on the same side of any house's walls as `first`.
    fn adding(build: &Build, first: Block, mut added: Vec<Block>) -> Self {
        let is_outside = |block: &Block| block.at.0.y >= 0 && !build.cells().encloses(block.room(build.catalog()));
        let is_cut_off = added.iter().any(is_outside);
        added.retain(|&block| belongs_with(build, first, block));
        Self { removed: Vec::new(), added, is_cut_off }
    }

    /// The edit that carries it out, unless it does nothing.
    pub(crate) fn edit(&self, catalog: &Catalog) -> Option<Edit> {
        match [&self.removed, &self.added].map(|blocks| Group::new(blocks.iter().copied(), catalog)) {
            [Some(old), Some(new)] => Some(Edit::Exchange(old, new)),
            [old, new] => old.map(Edit::RemoveGroup).or(new.map(Edit::PlaceGroup)),
        }
    }

    /// The box around what it adds, or else around what it removes.
    pub(crate) fn cells(&self, catalog: &Catalog) -> Option<CellBox> {
        let around = |blocks: &[Block]| blocks.iter().map(|block| block.room(catalog)).reduce(CellBox::union);
        around(&self.added).or_else(|| around(&self.removed))
    }
}

/// The orientation with this top, whose own north is towards `back`.
fn oriented(up: Side, back: Side) -> Orientation {
    (0..4).map(|turns| Orientation::new(up, turns)).find(|own| own.side(Side::North) == back).unwrap_or_default()
}

/// Every place in a box of this size that begins at the origin.
fn places_in(size: IVec3) -> impl Iterator<Item = IVec3> {
    CellBox::new(Cell::default(), size).cells().map(|place| place.0)
}

/// The blocks like this one that fill a box, if they do so exactly.
fn tiled(block: Block, cells: CellBox, catalog: &Catalog) -> Option<impl Iterator<Item = Block> + use<>> {
    let size = block.room(catalog).size;
    let blocks = places_in(cells.size / size).map(move |place| block.moved_to(cells.min + place * size));
    (cells.size % size == IVec3::ZERO).then_some(blocks)
}
