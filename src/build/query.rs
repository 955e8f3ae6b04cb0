//! Finds what is where in a build.

use std::collections::BTreeSet;

use glam::IVec3;

use super::{Block, Build, Layer, Parcel, Rows, bit_run, set_bits};
use crate::catalog::{Kind, KindId};
use crate::space::{Cell, CellBox, ParcelPos, Side, covering_boxes};

impl Build {
    /// The block that occupies a cell.
    pub fn block_at(&self, cell: Cell) -> Option<Block> {
        self.blocks.at(cell)
    }

    /// The flat thing that lies at the bottom of a cell, whether or not a block hides it.
    pub fn flat_at(&self, cell: Cell) -> Option<Block> {
        self.flats.at(cell)
    }

    /// What a block of this kind would find in a cell: a flat thing if it is flat, or else a block.
    pub(crate) fn alike_at(&self, kind: &Kind, cell: Cell) -> Option<Block> {
        self.layer(kind).at(cell)
    }

    /// What a block of this kind would overlap in a region: the flat things if it is flat, or else the blocks.
    pub(crate) fn alike_in(&self, kind: &Kind, region: CellBox) -> impl Iterator<Item = Block> {
        self.layer(kind).within(region)
    }

    pub(super) fn layer(&self, kind: &Kind) -> &Layer {
        if kind.is_flat() { &self.flats } else { &self.blocks }
    }

    /// Whether the cells are all inside the build, and no block occupies any.
    pub fn is_free(&self, cells: CellBox) -> bool {
        self.cells().encloses(cells) && self.is_vacant(cells)
    }

    /// Whether a block's place is inside the build and not taken.
    pub(crate) fn has_room_for(&self, block: Block) -> bool {
        let room = block.room(&self.catalog);
        self.cells().encloses(room) && self.layer(&self.catalog[block.kind]).is_vacant(room)
    }

    /// Whether a block could be put down, once any land and nature in its place had given way to it.
    pub(crate) fn can_make_room_for(&self, block: Block) -> bool {
        let (kind, room) = (&self.catalog[block.kind], block.room(&self.catalog));
        self.has_room_for(block)
            || (!kind.is_flat() && !kind.is_landscape() && self.cells().encloses(room) && self.is_unbuilt(room))
    }

    /// Whether the cells hold nothing but land and nature.
    pub(crate) fn is_unbuilt(&self, cells: CellBox) -> bool {
        self.blocks_in(cells).all(|block| self.catalog[block.kind].is_landscape())
    }

    /// The land and nature that give way when a block is put down.
    pub(crate) fn displaced_by(&self, block: Block) -> Vec<Block> {
        if self.has_landscape() && self.kind_of(block).is_ok() && self.can_make_room_for(block) {
            self.alike_in(&self.catalog[block.kind], block.room(&self.catalog)).collect()
        } else {
            Vec::new()
        }
    }

    /// The smallest box that holds every occupied cell.
    pub fn extent(&self) -> Option<CellBox> {
        self.blocks.extent()
    }

    /// The smallest box that holds every block and flat thing.
    pub(crate) fn reach(&self) -> Option<CellBox> {
        self.blocks.extent().into_iter().chain(self.flats.extent()).reduce(CellBox::union)
    }

    /// Whether no block reaches into the cells, which may lie outside the build.
    pub(crate) fn is_vacant(&self, cells: CellBox) -> bool {
        self.blocks.is_vacant(cells)
    }

    /// Every block and then every flat thing, in an order that depends only on where they are.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks_in(self.cells()).chain(self.flats_in(self.cells()))
    }

    /// Every block and flat thing of some kinds. Parcels that have none of those kinds are not searched.
    pub(crate) fn blocks_of(&self, is_wanted: fn(&Kind) -> bool) -> impl Iterator<Item = Block> {
        let is_wanted = move |block: &Block| is_wanted(&self.catalog[block.kind]);
        [&self.blocks, &self.flats].into_iter().flat_map(move |layer| {
            let has_any = move |parcel: &Parcel| parcel.patterns().any(|pattern| is_wanted(&pattern.block));
            let parcels = self.cells().parcels().filter(move |&pos| layer.parcel(pos).is_some_and(has_any));
            parcels.flat_map(move |pos| {
                layer.within(pos.cells()).filter(move |block| block.at.parcel() == pos && is_wanted(block))
            })
        })
    }

    /// Each block that occupies a cell of a region, once.
    pub fn blocks_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.blocks.within(region)
    }

    /// Each block that occupies a cell of a region and is neither solid nor land, once.
    pub(crate) fn models_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.blocks.among(region, Parcel::models)
    }

    /// For each column of a region, by Z and then X, the height just above its highest land or solid block there. That
    /// is 0 if it has none.
    pub(crate) fn firm_heights(&self, region: CellBox) -> Vec<i32> {
        let mut heights = vec![0; (region.size.x * region.size.z) as usize];
        // Lower parcels come first, so higher ones overwrite them.
        for (pos, parcel, piece) in self.blocks.pieces_of(region) {
            let offset = pos.origin().0 - region.min.0;
            for z in piece.min.0.z..piece.end().z {
                let mut unfound = bit_run(piece.min.0.x, piece.size.x);
                for y in (piece.min.0.y..piece.end().y).rev() {
                    let found = parcel.firm(y as usize, z as usize) & unfound;
                    unfound &= !found;
                    for x in set_bits(found) {
                        heights[((z + offset.z) * region.size.x + x + offset.x) as usize] = pos.origin().0.y + y + 1;
                    }
                }
            }
        }
        heights
    }

    /// How many of a region's cells a block occupies.
    pub(crate) fn count_occupied(&self, region: CellBox) -> u64 {
        self.blocks.pieces_of(region).map(|(_, parcel, piece)| parcel.count_occupied(piece)).sum()
    }

    /// Each solid block that occupies a cell of a region, once.
    pub(crate) fn solids_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.blocks.among(region, |parcel, y, z| parcel.opaque[y][z])
    }

    /// The cells of a region that are land or part of a solid block.
    pub(crate) fn firm_cells_in(&self, region: CellBox) -> impl Iterator<Item = Cell> {
        let pieces = self.blocks.pieces_of(region);
        pieces.flat_map(|(pos, parcel, piece)| {
            parcel.cells_in(piece, Parcel::firm).map(move |local| pos.origin() + local)
        })
    }

    /// Boxes that cover every cell in which this build has another block, flat thing or pond than `older` has. Each is
    /// within one lot, and those of one parcel come together. There is no answer if the builds' sizes, seas or kinds do
    /// not match.
    ///
    /// Only the parcels that the builds do not share are looked at, so this is quick for a build and its edited clone.
    pub(crate) fn differences_from(&self, older: &Self) -> Option<Vec<CellBox>> {
        ((self.size(), self.sea) == (older.size(), older.sea) && self.catalog.extends(&older.catalog)).then(|| {
            let ponds = self.ponds.differences_from(&older.ponds).map(|cell| CellBox::new(cell, IVec3::ONE));
            let blocks = self.blocks.differences_from(&older.blocks).chain(self.flats.differences_from(&older.flats));
            blocks.chain(covering_boxes(ponds)).collect()
        })
    }

    /// Each flat thing that lies in a region.
    pub fn flats_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.has_flats().then(|| self.flats.within(region)).into_iter().flatten()
    }

    /// Each block that shares a face with one side of a box.
    #[inline]
    pub(crate) fn beside(&self, cells: CellBox, side: Side) -> impl Iterator<Item = Block> {
        let layer = cells.beside(side);
        layer.cells().filter_map(move |cell| self.block_at(cell).filter(|block| block.at.0.max(layer.min.0) == cell.0))
    }

    /// Each block that shares a face with a box.
    pub(crate) fn touching(&self, cells: CellBox) -> impl Iterator<Item = Block> {
        Side::ALL.into_iter().flat_map(move |side| self.beside(cells, side))
    }

    /// The height just above the first occupied cell under this one, or else that of the ground.
    pub(crate) fn floor_under(&self, cell: Cell) -> i32 {
        self.blocks.floor_under(cell)
    }

    /// The parcels that hold any part of a block.
    pub fn parcels(&self) -> impl Iterator<Item = ParcelPos> {
        self.cells().parcels().filter(|&pos| self.parcel(pos).or(self.flats.parcel(pos)).is_some())
    }

    /// A parcel's blocks, without its flat things.
    pub(crate) fn parcel(&self, pos: ParcelPos) -> Option<&Parcel> {
        self.blocks.parcel(pos)
    }

    /// Whether exactly this block is in the build.
    pub(crate) fn holds(&self, block: Block) -> bool {
        self.catalog.get(block.kind).and_then(|kind| self.alike_at(kind, block.at)) == Some(block)
    }

    /// The block as it is in the build, where edits nearby may have anchored, cracked or detailed it.
    pub(crate) fn find(&self, block: Block) -> Option<Block> {
        self.alike_at(self.catalog.get(block.kind)?, block.at).filter(|found| found.pristine() == block.pristine())
    }

    /// Whether a cell is part of a solid block, or of the ground.
    pub(crate) fn is_opaque(&self, cell: Cell) -> bool {
        let at = cell.local().as_usizevec3();
        cell.0.y < 0 || self.parcel(cell.parcel()).is_some_and(|parcel| parcel.opaque[at.y][at.z] >> at.x & 1 == 1)
    }

    pub(crate) fn is_land(&self, cell: Cell) -> bool {
        let at = cell.local().as_usizevec3();
        self.parcel(cell.parcel()).is_some_and(|parcel| parcel.land[at.y][at.z] >> at.x & 1 == 1)
    }

    /// Sets a bit for each cell of a region that is underground, or is in the mask that `mask` takes from its parcel.
    /// There is a bit for each X, in a row for each Y and then each Z. The region may be up to 64 cells wide.
    pub(crate) fn read_rows(&self, region: CellBox, mask: fn(&Parcel) -> &Rows, rows: &mut [u64]) {
        let underground = ((-region.min.0.y).clamp(0, region.size.y) * region.size.z) as usize;
        rows[..underground].fill(u64::MAX >> (64 - region.size.x));
        region.for_each_piece(|pos, piece| {
            let Some(parcel) = self.parcel(pos) else { return };
            let (offset, run) = (pos.origin().0 - region.min.0, bit_run(piece.min.0.x, piece.size.x));
            for y in piece.min.0.y..piece.end().y {
                for z in piece.min.0.z..piece.end().z {
                    let bits = u64::from((mask(parcel)[y as usize][z as usize] & run) >> piece.min.0.x);
                    rows[((y + offset.y) * region.size.z + z + offset.z) as usize] |=
                        bits << (piece.min.0.x + offset.x);
                }
            }
        });
    }

    pub(crate) fn kinds_in_use(&self) -> BTreeSet<KindId> {
        self.blocks.patterns().chain(self.flats.patterns()).map(|pattern| pattern.block.kind).collect()
    }

    /// Every block once, with equal neighbours gathered into boxes: along X, then Z, then Y. Each item is a
    /// box's first block, and how many blocks the box has on each axis.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Block, IVec3)> {
        let mut left = self.clone();
        self.blocks().filter_map(move |block| {
            if !left.holds(block) {
                return None;
            }
            let (size, mut repeat) = (block.room(&self.catalog).size, IVec3::ONE);
            // A placeholder stands for an entry of a file, which may be a run already.
            if self.catalog[block.kind].foreign().is_none() {
                for side in [Side::East, Side::South, Side::Up] {
                    let is_there = |step: Cell| left.holds(block.shifted(step.0 * size));
                    while CellBox::new(Cell::default(), repeat).beside(side).cells().all(is_there) {
                        repeat += side.step();
                    }
                }
            }
            left.remove_run(block, repeat);
            Some((block, repeat))
        })
    }
}
