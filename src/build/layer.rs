//! A box of parcels. A build has one for its blocks, and one for its flat things.

use std::sync::Arc;

use glam::IVec3;

use super::parcel::Row;
use super::{Block, Parcel, Pattern};
use crate::space::{Cell, CellBox, PARCEL, ParcelPos};

#[derive(Clone, Debug)]
pub(super) struct Layer {
    /// In parcels.
    pub size: IVec3,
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

    fn slot(&self, ParcelPos(at): ParcelPos) -> Option<usize> {
        let inside = at.min_element() >= 0 && at.cmplt(self.size).all();
        inside.then(|| ((at.y * self.size.z + at.z) * self.size.x + at.x) as usize)
    }

    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.parcels.iter().flatten().flat_map(|parcel| parcel.patterns())
    }

    pub(super) fn extent(&self) -> Option<CellBox> {
        let own = self.cells().parcels().filter_map(|pos| Some(self.parcel(pos)?.extent()?.shifted(pos.origin().0)));
        own.reduce(CellBox::union)
    }

    /// Takes another size, and moves every parcel by some cells.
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

    #[inline]
    pub(super) fn at(&self, cell: Cell) -> Option<Block> {
        Some(self.parcel(cell.parcel())?.pattern_at(cell.local())?.block_over(cell))
    }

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

    /// The same, for those in the occupied cells whose bits `row` gives for a Y and a Z.
    pub(super) fn among(&self, region: CellBox, row: impl Row) -> impl Iterator<Item = Block> {
        let pieces = region.intersection(self.cells()).into_iter().flat_map(CellBox::pieces);
        pieces.filter_map(|(pos, piece)| Some((pos, self.parcel(pos)?, piece))).flat_map(move |(pos, parcel, piece)| {
            parcel.cells_in(piece, row).filter_map(move |local| {
                let cell = pos.origin() + local;
                let block = parcel.pattern(parcel.place(local)).block_over(cell);
                (block.at.0.max(region.min.0) == cell.0).then_some(block)
            })
        })
    }

    /// The height just above the first occupied cell under this one, or else that of the ground.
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

    pub(super) fn fill(&mut self, region: CellBox, pattern: Pattern, opaque: bool) {
        region.for_each_piece(|pos, piece| {
            if let Some(slot) = self.slot(pos) {
                Arc::make_mut(self.parcels[slot].get_or_insert_default()).fill(piece, pattern, opaque);
            }
        });
    }

    /// Empties cells that all have one pattern.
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
