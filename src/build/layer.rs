//! A box of parcels. A build has one layer for its houses, one for its flat things, and one for all other blocks.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::parcel::{Row, Substance};
use super::{Block, Build, Parcel, Pattern};
use crate::catalog::{Catalog, Kind};
use crate::space::{Cell, CellBox, LotPos, PARCEL, ParcelPos};

/// Which layer holds a block. The blocks of one layer never share a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LayerName {
    /// An *object* is a block that is neither a house nor flat.
    Objects,
    Houses,
    Flats,
}

impl LayerName {
    #[inline]
    pub(crate) fn of(kind: &Kind) -> Self {
        match kind.house() {
            Some(_) => Self::Houses,
            None if kind.is_flat() => Self::Flats,
            None => Self::Objects,
        }
    }
}

/// Where a block is: its layer, and the cell of its minimum corner. No two blocks of a build have the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub cell: Cell,
    pub layer: LayerName,
}

impl Place {
    #[inline]
    pub(crate) fn of(block: Block, catalog: &Catalog) -> Self {
        Self { cell: block.at, layer: LayerName::of(&catalog[block.kind]) }
    }

    pub(crate) fn shifted(self, by: IVec3) -> Self {
        Self { cell: self.cell + by, ..self }
    }

    /// The block whose minimum corner is here.
    pub(crate) fn occupant(self, build: &Build) -> Option<Block> {
        build.layer(self.layer).at(self.cell).filter(|block| block.at == self.cell)
    }
}

/// A grid of parcels. A clone shares each parcel with the original until either of them changes that parcel.
#[derive(Clone, Debug)]
pub(super) struct Layer {
    /// The layer's size, in parcels.
    pub size: IVec3,
    /// The parcels, ordered by Y, then Z, then X. An empty parcel is `None`.
    parcels: Vec<Option<Arc<Parcel>>>,
}

impl Layer {
    pub(super) fn new(size: IVec3) -> Self {
        Self { size, parcels: vec![None; size.element_product() as usize] }
    }

    pub(super) fn cells(&self) -> CellBox {
        CellBox::new(Cell::default(), self.size * PARCEL)
    }

    pub(super) fn parcel(&self, pos: ParcelPos) -> Option<&Parcel> {
        self.parcels[self.slot(pos)?].as_deref()
    }

    /// The index in `parcels` of a position, or `None` if the position is outside the layer.
    fn slot(&self, ParcelPos(at): ParcelPos) -> Option<usize> {
        let inside = at.min_element() >= 0 && at.cmplt(self.size).all();
        inside.then(|| ((at.y * self.size.z + at.z) * self.size.x + at.x) as usize)
    }

    /// The patterns in use. A pattern is repeated for each parcel that uses it.
    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.parcels.iter().flatten().flat_map(|parcel| parcel.patterns())
    }

    /// Each parcel's patterns, with the number of its cells that use them.
    pub(super) fn pattern_uses(&self) -> impl Iterator<Item = &(Pattern, u16)> {
        self.parcels.iter().flatten().flat_map(|parcel| parcel.pattern_uses())
    }

    /// The smallest box that holds every occupied cell, or `None` if the layer is empty.
    pub(super) fn extent(&self) -> Option<CellBox> {
        let own = self.cells().parcels().filter_map(|pos| Some(self.parcel(pos)?.extent()?.shifted(pos.origin().0)));
        own.reduce(CellBox::union)
    }

    /// For each lot, the smallest box that holds the cells that differ from those of another layer of the same size.
    pub(super) fn differences_from(&self, other: &Self) -> impl Iterator<Item = CellBox> {
        let pairs = self.cells().parcels().zip(self.parcels.iter().zip(&other.parcels));
        let unshared =
            pairs.filter(|(_, (own, theirs))| own.as_ref().map(Arc::as_ptr) != theirs.as_ref().map(Arc::as_ptr));
        unshared.flat_map(|(pos, (own, theirs))| {
            let mut lots = FxHashMap::<LotPos, CellBox>::default();
            for local in Parcel::differing_cells(own.as_deref(), theirs.as_deref()) {
                let cell = CellBox::new(pos.origin() + local, IVec3::ONE);
                lots.entry(LotPos::of(cell.min)).and_modify(|cells| *cells = cells.union(cell)).or_insert(cell);
            }
            lots.into_values()
        })
    }

    /// Changes the layer's size to `size` parcels and moves its contents by `shift` cells, which must be a whole number
    /// of parcels. Parcels that end up outside the layer are dropped.
    pub(super) fn resize(&mut self, size: IVec3, shift: IVec3) {
        let old = std::mem::replace(self, Self::new(size));
        for (pos, parcel) in old.cells().parcels().zip(old.parcels) {
            if let Some((slot, mut parcel)) = self.slot((pos.origin() + shift).parcel()).zip(parcel) {
                if parcel.patterns().any(|pattern| shift % pattern.size != IVec3::ZERO) {
                    Arc::make_mut(&mut parcel).rephase(shift);
                }
                self.parcels[slot] = Some(parcel);
            }
        }
    }

    /// The block that covers a cell.
    #[inline]
    pub(super) fn at(&self, cell: Cell) -> Option<Block> {
        Some(self.parcel(cell.parcel())?.pattern_at(cell.local())?.block_over(cell))
    }

    #[inline]
    pub(super) fn is_opaque(&self, cell: Cell) -> bool {
        let at = cell.local().as_usizevec3();
        self.parcel(cell.parcel()).is_some_and(|parcel| parcel.opaque[at.y][at.z] >> at.x & 1 == 1)
    }

    /// Whether none of the cells is occupied. Cells outside the layer count as vacant.
    pub(super) fn is_vacant(&self, cells: CellBox) -> bool {
        let mut is_vacant = true;
        cells.for_each_piece(|pos, piece| {
            is_vacant = is_vacant && self.parcel(pos).is_none_or(|parcel| parcel.is_free(piece))
        });
        is_vacant
    }

    /// Each block that reaches into a region, once.
    pub(super) fn within(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.among(region, |parcel, y, z| parcel.occupied[y][z])
    }

    /// Each block that reaches into a region, once, but only from the cells that `row` selects.
    ///
    /// `row` gives a bitmask for each row of a parcel. It must select only occupied cells, and either all of a block's
    /// cells or none.
    pub(super) fn among(&self, region: CellBox, row: impl Row) -> impl Iterator<Item = Block> {
        self.pieces_of(region).flat_map(move |(pos, parcel, piece)| parcel.blocks_in(piece, row, pos.origin(), region))
    }

    /// Each parcel that is not empty and meets a region, with its part of the region in its own coordinates.
    pub(super) fn pieces_of(&self, region: CellBox) -> impl Iterator<Item = (ParcelPos, &Parcel, CellBox)> {
        let pieces = region.intersection(self.cells()).into_iter().flat_map(CellBox::pieces);
        pieces.filter_map(|(pos, piece)| Some((pos, self.parcel(pos)?, piece)))
    }

    /// The height just above the highest occupied cell under `cell`, or 0 if there is nothing above the ground.
    pub(super) fn floor_under(&self, cell: Cell) -> i32 {
        let mut next = cell - IVec3::Y;
        while next.0.y >= 0 {
            let bottom = next.parcel().origin().0.y;
            if let Some(y) = self.parcel(next.parcel()).and_then(|parcel| parcel.highest(next.local())) {
                return bottom + y + 1;
            }
            next.0.y = bottom - 1;
        }
        0
    }

    /// Fills a region with a pattern. The cells must be free.
    pub(super) fn fill(&mut self, region: CellBox, pattern: Pattern, substance: Substance) {
        region.for_each_piece(|pos, piece| {
            if let Some(slot) = self.slot(pos) {
                Arc::make_mut(self.parcels[slot].get_or_insert_default()).fill(piece, pattern, substance);
            }
        });
    }

    /// Empties a region, whose cells must all have the same pattern.
    pub(super) fn clear(&mut self, region: CellBox) {
        region.for_each_piece(|pos, piece| {
            if let Some(slot) = self.slot(pos) {
                self.parcels[slot].take_if(|parcel| {
                    let parcel = Arc::make_mut(parcel);
                    parcel.clear(piece);
                    parcel.is_empty()
                });
            }
        });
    }
}
