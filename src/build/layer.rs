//! A box of parcels. A build has one layer for its houses, one for its flat things, and one for all other blocks.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::parcel::{Row, Substance};
use super::{Block, Build, MAX_PARCELS_IN_USE, Parcel, Pattern};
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
    /// The strips of parcels along X, ordered by Y and then Z. An empty strip or parcel is `None`, so empty space costs
    /// next to nothing to keep, to clone or to compare.
    strips: Vec<Option<Strip>>,
    /// How many parcels are not empty.
    in_use: usize,
}

type Strip = Arc<[Option<Arc<Parcel>>]>;

impl Layer {
    pub(super) fn new(size: IVec3) -> Self {
        Self { size, strips: vec![None; (size.y * size.z) as usize], in_use: 0 }
    }

    pub(super) fn cells(&self) -> CellBox {
        CellBox::new(Cell::default(), self.size * PARCEL)
    }

    #[inline]
    pub(super) fn parcel(&self, pos: ParcelPos) -> Option<&Parcel> {
        self.strips[self.strip_of(pos)?].as_ref()?.get(pos.0.x as usize)?.as_deref()
    }

    /// The index in `strips` of a position, or `None` if the position is outside the layer.
    #[inline]
    fn strip_of(&self, ParcelPos(at): ParcelPos) -> Option<usize> {
        at.as_uvec3().cmplt(self.size.as_uvec3()).all().then(|| (at.y * self.size.z + at.z) as usize)
    }

    /// Changes what is at a position, unless that is outside the layer.
    #[inline]
    fn change(&mut self, pos: ParcelPos, change: impl FnOnce(&mut Option<Arc<Parcel>>)) {
        let Some(index) = self.strip_of(pos) else { return };
        let strip = self.strips[index].get_or_insert_with(|| vec![None; self.size.x as usize].into());
        let parcel = &mut Arc::make_mut(strip)[pos.0.x as usize];
        self.in_use -= usize::from(parcel.is_some());
        change(parcel);
        self.in_use += usize::from(parcel.is_some());
        if parcel.is_none() {
            self.strips[index].take_if(|strip| strip.iter().all(Option::is_none));
        }
    }

    /// The positions of the strips for whose indices `is_wanted` holds, in order.
    pub(super) fn positions(&self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = ParcelPos> {
        let (size, wanted) = (self.size, (0..self.strips.len()).filter(move |&index| is_wanted(index)));
        let strip =
            move |index: i32| (0..size.x).map(move |x| ParcelPos(IVec3::new(x, index / size.z, index % size.z)));
        wanted.flat_map(move |index| strip(index as i32))
    }

    pub(super) fn has_strip(&self, index: usize) -> bool {
        self.strips[index].is_some()
    }

    /// The parcels that are not empty, in order.
    pub(super) fn parcels(&self) -> impl Iterator<Item = (ParcelPos, &Parcel)> {
        self.positions(|index| self.has_strip(index)).filter_map(|pos| Some((pos, self.parcel(pos)?)))
    }

    /// Whether the parcels in use would stay within their limit if a region were filled.
    #[inline]
    pub(super) fn can_spread_into(&self, region: CellBox) -> bool {
        let empty = || region.parcels().filter(|&pos| self.parcel(pos).is_none()).count();
        self.size.element_product() as usize <= MAX_PARCELS_IN_USE || self.in_use + empty() <= MAX_PARCELS_IN_USE
    }

    /// The patterns in use. A pattern is repeated for each parcel that uses it.
    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.parcels().flat_map(|(_, parcel)| parcel.patterns())
    }

    /// Each parcel's patterns, with the number of its cells that use them.
    pub(super) fn pattern_uses(&self) -> impl Iterator<Item = &(Pattern, u16)> {
        self.parcels().flat_map(|(_, parcel)| parcel.pattern_uses())
    }

    /// The smallest box that holds every occupied cell, or `None` if the layer is empty.
    pub(super) fn extent(&self) -> Option<CellBox> {
        self.parcels().filter_map(|(pos, parcel)| Some(parcel.extent()?.shifted(pos.origin().0))).reduce(CellBox::union)
    }

    /// For each lot, the smallest box that holds the cells that differ from those of another layer of the same size.
    pub(super) fn differences_from(&self, other: &Self) -> impl Iterator<Item = CellBox> {
        let address = |layer: &Self, index: usize| layer.strips[index].as_ref().map(|strip| strip.as_ptr());
        let strips = self.positions(move |index| address(self, index) != address(other, index));
        let pairs = strips.map(|pos| (pos, self.parcel(pos), other.parcel(pos)));
        let unshared = pairs.filter(|(_, own, theirs)| own.map(std::ptr::from_ref) != theirs.map(std::ptr::from_ref));
        unshared.flat_map(|(pos, own, theirs)| {
            let mut lots = FxHashMap::<LotPos, CellBox>::default();
            for local in Parcel::differing_cells(own, theirs) {
                let cell = CellBox::new(pos.origin() + local, IVec3::ONE);
                lots.entry(LotPos::of(cell.min)).and_modify(|cells| *cells = cells.union(cell)).or_insert(cell);
            }
            lots.into_values()
        })
    }

    /// Changes the layer's size to `size` parcels and moves its contents by `shift` cells, which must be a whole number
    /// of parcels. Parcels that end up outside the layer are dropped.
    pub(super) fn resize(&mut self, size: IVec3, shift: IVec3) {
        let mut old = std::mem::replace(self, Self::new(size));
        for pos in Vec::from_iter(old.parcels().map(|(pos, _)| pos)) {
            let mut moved = None;
            old.change(pos, |parcel| moved = parcel.take());
            if let Some(parcel) = &mut moved
                && parcel.patterns().any(|pattern| shift % pattern.size != IVec3::ZERO)
            {
                Arc::make_mut(parcel).rephase(shift);
            }
            self.change((pos.origin() + shift).parcel(), |parcel| *parcel = moved);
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
            self.change(pos, |parcel| Arc::make_mut(parcel.get_or_insert_default()).fill(piece, pattern, substance));
        });
    }

    /// Empties a region, whose cells must all have the same pattern.
    pub(super) fn clear(&mut self, region: CellBox) {
        region.for_each_piece(|pos, piece| {
            self.change(pos, |parcel| {
                parcel.take_if(|parcel| {
                    let parcel = Arc::make_mut(parcel);
                    parcel.clear(piece);
                    parcel.is_empty()
                });
            });
        });
    }
}
