//! The parts in which a build is meshed.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Cell, CellBox, ParcelPos};

/// The edge of a lot, in cells.
const LOT: i32 = 8;

/// A lot's place, counted in lots. A house has far more triangles than its cells suggest, so
/// houses are meshed in these cubes of 4 m rather than by the parcel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LotPos(pub IVec3);

impl LotPos {
    /// The lot that a cell is in.
    pub fn of(cell: Cell) -> Self {
        Self(cell.0 >> LOT.ilog2())
    }

    /// All the lot's cells.
    pub fn cells(self) -> CellBox {
        CellBox::new(Cell(self.0 * LOT), IVec3::splat(LOT))
    }
}

/// Returns a short list of boxes that together cover all of `boxes`.
///
/// The first 64 boxes are kept as they are. The rest are merged into one bounding box for each lot, by the lot of their
/// minimum corners.
pub(crate) fn covering_boxes(mut boxes: impl Iterator<Item = CellBox>) -> Vec<CellBox> {
    const MAX_UNMERGED: usize = 64;
    let mut covering: Vec<_> = boxes.by_ref().take(MAX_UNMERGED).collect();
    let mut index_of_lot = FxHashMap::default();
    for cells in boxes {
        let index = *index_of_lot.entry(LotPos::of(cells.min)).or_insert_with(|| {
            covering.push(cells);
            covering.len() - 1
        });
        covering[index] = covering[index].union(cells);
    }
    covering
}

/// A part of a build that is meshed as a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Section {
    /// All of a parcel's blocks except its houses and its land.
    Blocks(ParcelPos),
    /// The houses whose minimum corners are in a lot.
    Houses(LotPos),
    /// A parcel's land and water.
    Land(ParcelPos),
}

impl Section {
    /// The cells in which the section's blocks begin.
    pub(crate) fn cells(self) -> CellBox {
        match self {
            Self::Blocks(parcel) | Self::Land(parcel) => parcel.cells(),
            Self::Houses(lot) => lot.cells(),
        }
    }

    /// The cell whose minimum corner is the origin of the section's mesh.
    pub fn origin(self) -> Cell {
        self.cells().min
    }
}
