//! Finds what is where in a build.

use std::collections::BTreeSet;

use glam::IVec3;

use super::{Block, Build, Layer, LayerName, Parcel, Rows, bit_run, set_bits};
use crate::catalog::{Kind, KindId};
use crate::space::{Cell, CellBox, ParcelPos, Side, covering_boxes};

impl Build {
    /// The block that occupies a cell. Inside a house, that is the house itself unless another block is there.
    #[inline]
    pub fn block_at(&self, cell: Cell) -> Option<Block> {
        self.objects.at(cell).or_else(|| self.house_at(cell))
    }

    /// The house that a cell is in.
    #[inline]
    pub fn house_at(&self, cell: Cell) -> Option<Block> {
        if self.has_houses() { self.houses.at(cell) } else { None }
    }

    /// The block other than a house that occupies a cell.
    #[inline]
    pub(crate) fn object_at(&self, cell: Cell) -> Option<Block> {
        self.objects.at(cell)
    }

    /// The block in a cell as it is seen from outside, where a house hides its contents.
    #[inline]
    pub(crate) fn outermost_at(&self, cell: Cell) -> Option<Block> {
        self.house_at(cell).or_else(|| self.objects.at(cell))
    }

    /// The flat thing that lies at the bottom of a cell, whether or not a block hides it.
    pub fn flat_at(&self, cell: Cell) -> Option<Block> {
        self.flats.at(cell)
    }

    /// What is in a cell of the layer that holds blocks of this kind.
    pub(crate) fn alike_at(&self, kind: &Kind, cell: Cell) -> Option<Block> {
        self.layer(LayerName::of(kind)).at(cell)
    }

    /// The blocks in a region with which a block of this kind may not share a cell. They are those of its own layer,
    /// and besides that land and nature are never inside a house.
    pub(super) fn clashes(&self, kind: &Kind, region: CellBox) -> impl Iterator<Item = Block> {
        let houses = kind.is_landscape().then(|| self.houses_in(region));
        let objects = kind.house().map(|_| self.objects.within(region));
        let landscape = objects.into_iter().flatten().filter(|block| self.catalog[block.kind].is_landscape());
        self.layer(LayerName::of(kind)).within(region).chain(houses.into_iter().flatten()).chain(landscape)
    }

    /// The blocks that must be gone before this one can be in the build.
    pub(crate) fn in_the_way_of(&self, block: Block) -> impl Iterator<Item = Block> {
        self.clashes(&self.catalog[block.kind], block.room(&self.catalog))
    }

    /// Whether the cells are all inside the build, and no block occupies any.
    pub fn is_free(&self, cells: CellBox) -> bool {
        self.cells().encloses(cells) && self.is_vacant(cells)
    }

    /// Whether a block's place is inside the build and not taken, and no wall or floor of a house goes through it.
    pub(crate) fn has_room_for(&self, block: Block) -> bool {
        self.cells().encloses(block.room(&self.catalog))
            && self.in_the_way_of(block).next().is_none()
            && self.check_walls(block).is_ok()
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
            self.in_the_way_of(block).collect()
        } else {
            Vec::new()
        }
    }

    /// The smallest box that holds every occupied cell.
    pub fn extent(&self) -> Option<CellBox> {
        self.objects.extent().into_iter().chain(self.houses.extent()).reduce(CellBox::union)
    }

    /// The smallest box that holds every block and flat thing.
    pub(crate) fn reach(&self) -> Option<CellBox> {
        self.extent().into_iter().chain(self.flats.extent()).reduce(CellBox::union)
    }

    /// Whether no block reaches into the cells, which may lie outside the build.
    pub(crate) fn is_vacant(&self, cells: CellBox) -> bool {
        self.objects.is_vacant(cells) && !self.has_houses_in(cells)
    }

    pub(crate) fn has_objects_in(&self, cells: CellBox) -> bool {
        !self.objects.is_vacant(cells)
    }

    #[inline]
    pub(crate) fn has_houses_in(&self, cells: CellBox) -> bool {
        self.has_houses() && !self.houses.is_vacant(cells)
    }

    /// Every block and then every flat thing, in an order that depends only on where they are.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        // Each layer gives its blocks in this order, so merging them keeps it.
        let rank = |block: &Block| [block.at.parcel().0, block.at.0].map(|at| [at.y, at.z, at.x]);
        let (mut houses, mut objects) =
            (self.houses_in(self.cells()).peekable(), self.objects_in(self.cells()).peekable());
        let merged = std::iter::from_fn(move || {
            houses
                .next_if(|house| objects.peek().is_none_or(|next| rank(house) <= rank(next)))
                .or_else(|| objects.next())
        });
        merged.chain(self.flats_in(self.cells()))
    }

    /// Every block and flat thing of some kinds. Parcels that have none of those kinds are not searched.
    pub(crate) fn blocks_of(&self, is_wanted: fn(&Kind) -> bool) -> impl Iterator<Item = Block> {
        let is_wanted = move |block: &Block| is_wanted(&self.catalog[block.kind]);
        self.layers().into_iter().flat_map(move |layer| {
            let has_any = move |parcel: &Parcel| parcel.patterns().any(|pattern| is_wanted(&pattern.block));
            let parcels = layer.parcels().filter(move |(_, parcel)| has_any(parcel));
            parcels.flat_map(move |(pos, _)| {
                layer.within(pos.cells()).filter(move |block| block.at.parcel() == pos && is_wanted(block))
            })
        })
    }

    /// Each block that occupies a cell of a region, once.
    pub fn blocks_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.houses_in(region).chain(self.objects.within(region))
    }

    /// Each house that occupies a cell of a region, once.
    pub(crate) fn houses_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.has_houses().then(|| self.houses.within(region)).into_iter().flatten()
    }

    /// Each block other than a house that occupies a cell of a region, once.
    pub(crate) fn objects_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.objects.within(region)
    }

    /// The parts of a region that objects' and houses' parcels have. See [`Layer::pieces_of`].
    fn pieces_of(&self, region: CellBox) -> impl Iterator<Item = (ParcelPos, &Parcel, CellBox)> {
        self.objects.pieces_of(region).chain(self.houses.pieces_of(region))
    }

    /// Each block that occupies a cell of a region and is neither solid nor land, once.
    pub(crate) fn models_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.objects.among(region, Parcel::models)
    }

    /// For each column of a region, by Z and then X, the height just above its highest land or solid block there. That
    /// is 0 if it has none.
    pub(crate) fn firm_heights(&self, region: CellBox) -> Vec<i32> {
        let mut heights = vec![0; (region.size.x * region.size.z) as usize];
        for (pos, parcel, piece) in self.pieces_of(region) {
            let offset = pos.origin().0 - region.min.0;
            for z in piece.min.0.z..piece.end().z {
                let mut unfound = bit_run(piece.min.0.x, piece.size.x);
                for y in (piece.min.0.y..piece.end().y).rev() {
                    let found = parcel.firm(y as usize, z as usize) & unfound;
                    unfound &= !found;
                    for x in set_bits(found) {
                        let height = &mut heights[((z + offset.z) * region.size.x + x + offset.x) as usize];
                        *height = (pos.origin().0.y + y + 1).max(*height);
                    }
                }
            }
        }
        heights
    }

    /// How many of a region's cells a block occupies.
    pub(crate) fn count_occupied(&self, region: CellBox) -> u64 {
        let count = |layer: &Layer, region| -> u64 {
            layer.pieces_of(region).map(|(_, parcel, piece)| parcel.count_occupied(piece)).sum()
        };
        let rooms = self.houses_in(region).filter_map(|house| house.cells(&self.catalog).intersection(region));
        count(&self.objects, region) + rooms.map(|room| room.volume() - count(&self.objects, room)).sum::<u64>()
    }

    /// Each house and solid block that occupies a cell of a region, once.
    pub(crate) fn solids_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.houses_in(region).chain(self.objects.among(region, |parcel, y, z| parcel.opaque[y][z]))
    }

    /// The cells of a region that are land, or part of a house or a solid block. One that is both comes twice.
    pub(crate) fn firm_cells_in(&self, region: CellBox) -> impl Iterator<Item = Cell> {
        let pieces = self.pieces_of(region);
        pieces.flat_map(|(pos, parcel, piece)| {
            parcel.cells_in(piece, Parcel::firm).map(move |local| pos.origin() + local)
        })
    }

    /// Boxes that cover every cell in which this build has another block, flat thing or pond than `older` has. Each is
    /// within one lot, and those of one layer of a parcel come together. There is no answer if the builds' sizes, seas, cutaways or
    /// kinds do not match.
    ///
    /// Only the parcels that the builds do not share are looked at, so this is quick for a build and its edited clone.
    pub(crate) fn differences_from(&self, older: &Self) -> Option<Vec<CellBox>> {
        let frame = |build: &Self| (build.size(), build.sea, build.cutaway);
        (frame(self) == frame(older) && self.catalog.extends(&older.catalog)).then(|| {
            let ponds = self.ponds.differences_from(&older.ponds).map(|cell| CellBox::new(cell, IVec3::ONE));
            let layers = self.layers().into_iter().zip(older.layers());
            let blocks = layers.flat_map(|(own, old)| own.differences_from(old));
            blocks.chain(covering_boxes(ponds)).collect()
        })
    }

    /// Each flat thing that lies in a region.
    pub fn flats_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.has_flats().then(|| self.flats.within(region)).into_iter().flatten()
    }

    /// Each block that shares a face with one side of a box, whether or not a house's wall is between them.
    #[inline]
    pub(crate) fn beside(&self, cells: CellBox, side: Side) -> impl Iterator<Item = Block> {
        let layer = cells.beside(side);
        let objects = layer
            .cells()
            .filter_map(move |cell| self.objects.at(cell).filter(|block| block.at.0.max(layer.min.0) == cell.0));
        let is_outside = move |block: &Block| block.cells(&self.catalog).intersection(cells).is_none();
        objects.chain(self.houses_in(layer)).filter(move |block| !self.has_houses() || is_outside(block))
    }

    /// Each block that shares a face with a box.
    pub(crate) fn touching(&self, cells: CellBox) -> impl Iterator<Item = Block> {
        Side::ALL.into_iter().flat_map(move |side| self.beside(cells, side))
    }

    /// The parcels that hold any part of a block.
    pub fn parcels(&self) -> impl Iterator<Item = ParcelPos> {
        let positions = self.objects.positions(|index| self.layers().iter().any(|layer| layer.has_strip(index)));
        positions.filter(|&pos| self.layers().iter().any(|layer| layer.parcel(pos).is_some()))
    }

    /// A parcel's blocks, without its houses and flat things.
    pub(crate) fn parcel(&self, pos: ParcelPos) -> Option<&Parcel> {
        self.objects.parcel(pos)
    }

    /// Whether exactly this block is in the build.
    pub(crate) fn holds(&self, block: Block) -> bool {
        self.catalog.get(block.kind).and_then(|kind| self.alike_at(kind, block.at)) == Some(block)
    }

    /// The block as it is in the build, where edits nearby may have anchored, cracked or detailed it.
    pub(crate) fn find(&self, block: Block) -> Option<Block> {
        self.alike_at(self.catalog.get(block.kind)?, block.at).filter(|found| found.pristine() == block.pristine())
    }

    /// Whether a cell is part of a house, a solid block or the ground.
    pub(crate) fn is_opaque(&self, cell: Cell) -> bool {
        self.is_filled(cell) || (self.has_houses() && self.houses.is_opaque(cell))
    }

    /// Whether a cell is part of a solid block or the ground. A house is hollow, and does not fill its cells.
    pub(crate) fn is_filled(&self, cell: Cell) -> bool {
        cell.0.y < 0 || self.objects.is_opaque(cell)
    }

    pub(crate) fn is_land(&self, cell: Cell) -> bool {
        let at = cell.local().as_usizevec3();
        self.parcel(cell.parcel()).is_some_and(|parcel| parcel.land[at.y][at.z] >> at.x & 1 == 1)
    }

    /// Sets a bit for each cell of a region that is underground, or is in the mask that `mask` takes from its parcel.
    /// There is a bit for each X, in a row for each Y and then each Z. The region may be up to 64 cells wide.
    pub(crate) fn read_rows(&self, region: CellBox, mask: fn(&Parcel) -> &Rows, rows: &mut [u64]) {
        self.read_rows_of(LayerName::Objects, region, mask, rows);
        if self.has_houses() {
            self.read_rows_of(LayerName::Houses, region, mask, rows);
        }
    }

    /// Does what [`Self::read_rows`] does, for one layer.
    pub(crate) fn read_rows_of(&self, layer: LayerName, region: CellBox, mask: fn(&Parcel) -> &Rows, rows: &mut [u64]) {
        let underground = ((-region.min.0.y).clamp(0, region.size.y) * region.size.z) as usize;
        rows[..underground].fill(u64::MAX >> (64 - region.size.x));
        region.for_each_piece(|pos, piece| {
            let Some(parcel) = self.layer(layer).parcel(pos) else { return };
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
        self.layers().into_iter().flat_map(Layer::patterns).map(|pattern| pattern.block.kind).collect()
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
