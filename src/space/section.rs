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

/// Few boxes that cover all of these: themselves if they are few, or else one for each lot.
pub(crate) fn gathered(mut boxes: impl Iterator<Item = CellBox>) -> Vec<CellBox> {
    const FEW: usize = 64;
    let mut covering: Vec<_> = boxes.by_ref().take(FEW).collect();
    let mut places = FxHashMap::default();
    for cells in boxes {
        let place = *places.entry(LotPos::of(cells.min)).or_insert_with(|| {
            covering.push(cells);
            covering.len() - 1
        });
        covering[place] = covering[place].union(cells);
    }
    covering
}

/// What is meshed as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Section {
    /// A parcel's blocks, but for its houses.
    Blocks(ParcelPos),
    /// The houses whose minimum corners are in a lot.
    Houses(LotPos),
}

impl Section {
    /// The cell from whose corner the section's mesh is measured.
    pub fn origin(self) -> Cell {
        match self {
            Self::Blocks(parcel) => parcel.origin(),
            Self::Houses(lot) => lot.cells().min,
        }
    }
}
