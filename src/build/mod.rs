//! A build: a box of parcels, and the blocks in them.
//!
//! Programs change a build through [`crate::edit`], which checks every change and can undo it.

mod block;
mod parcel;
mod refusal;
#[cfg(test)]
mod tests;
mod transaction;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use block::Block;
pub(crate) use block::Frame;
use glam::IVec3;
pub(crate) use parcel::{Parcel, Pattern, Rows, bit_run, set_bits};
pub use refusal::Refusal;
pub(crate) use transaction::{Op, Transaction};

use crate::catalog::{Catalog, KindId};
use crate::space::{Cell, CellBox, PARCEL, ParcelPos, Side};

const MAX_PARCELS: i32 = 16;
pub(crate) const MAX_BLOCKS: u64 = 20_000_000;

/// Blocks that never overlap, with the kinds that they may be.
///
/// A clone shares its parcels until either changes them, so a snapshot for another thread is cheap.
#[derive(Clone, Debug)]
pub struct Build {
    catalog: Arc<Catalog>,
    size: IVec3,
    parcels: Vec<Option<Arc<Parcel>>>,
    count: u64,
    pub(crate) gravity: bool,
    /// Where the houses' details start from.
    pub(crate) seed: u64,
}

/// One empty parcel, with the built-in kinds.
impl Default for Build {
    fn default() -> Self {
        Self::empty(IVec3::ONE, Catalog::built_in())
    }
}

impl Build {
    /// An empty build of `size` parcels, each axis from 1 to 16.
    pub fn new(size: IVec3, catalog: Catalog) -> Result<Self, Refusal> {
        let allowed = size.min_element() >= 1 && size.max_element() <= MAX_PARCELS;
        allowed.then(|| Self::empty(size, catalog)).ok_or(Refusal::Size)
    }

    fn empty(size: IVec3, catalog: Catalog) -> Self {
        let parcels = vec![None; size.element_product() as usize];
        Self { catalog: Arc::new(catalog), size, parcels, count: 0, gravity: false, seed: 0 }
    }

    /// The kinds that blocks here may be.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(crate) fn catalog_mut(&mut self) -> &mut Catalog {
        Arc::make_mut(&mut self.catalog)
    }

    /// The size in parcels.
    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// All the cells in which blocks may be.
    pub fn cells(&self) -> CellBox {
        CellBox::new(Cell::default(), self.size * PARCEL)
    }

    /// The number of blocks.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The block that occupies a cell.
    pub fn block_at(&self, cell: Cell) -> Option<Block> {
        Some(self.parcel(cell.parcel())?.pattern_at(cell.local())?.block_over(cell))
    }

    /// Whether the cells are all inside the build, and all empty.
    pub fn is_free(&self, cells: CellBox) -> bool {
        self.cells().encloses(cells) && self.is_vacant(cells)
    }

    /// Whether no block reaches into the cells, which may lie outside the build.
    pub(crate) fn is_vacant(&self, cells: CellBox) -> bool {
        cells.pieces().all(|(pos, piece)| self.parcel(pos).is_none_or(|parcel| parcel.is_free(piece)))
    }

    /// Every block, in an order that depends only on where the blocks are.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks_in(self.cells())
    }

    /// Each block that reaches into a region, once.
    pub fn blocks_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        let pieces = region.intersection(self.cells()).into_iter().flat_map(CellBox::pieces);
        pieces.filter_map(|(pos, piece)| Some((pos, self.parcel(pos)?, piece))).flat_map(move |(pos, parcel, piece)| {
            parcel.occupied_in(piece).filter_map(move |local| {
                let cell = pos.origin() + local;
                let block = parcel.pattern(parcel.place(local)).block_over(cell);
                (block.at.0.max(region.min.0) == cell.0).then_some(block)
            })
        })
    }

    /// The parcels that hold any part of a block.
    pub fn parcels(&self) -> impl Iterator<Item = ParcelPos> {
        self.cells().parcels().filter(|&pos| self.parcel(pos).is_some())
    }

    pub(crate) fn parcel(&self, pos: ParcelPos) -> Option<&Parcel> {
        self.parcels[self.slot(pos)?].as_deref()
    }

    fn slot(&self, ParcelPos(at): ParcelPos) -> Option<usize> {
        let inside = at.min_element() >= 0 && at.cmplt(self.size).all();
        inside.then(|| ((at.y * self.size.z + at.z) * self.size.x + at.x) as usize)
    }

    /// Whether exactly this block is in the build.
    pub(crate) fn holds(&self, block: Block) -> bool {
        self.block_at(block.at) == Some(block)
    }

    /// The block as it is in the build, where an edit nearby may have changed a house's details.
    pub(crate) fn find(&self, block: Block) -> Option<Block> {
        self.block_at(block.at).filter(|found| found.undetailed() == block.undetailed())
    }

    /// Whether a cell is part of a solid block, or of the ground.
    pub(crate) fn is_opaque(&self, cell: Cell) -> bool {
        let at = cell.local().as_usizevec3();
        cell.0.y < 0 || self.parcel(cell.parcel()).is_some_and(|parcel| parcel.opaque[at.y][at.z] >> at.x & 1 == 1)
    }

    pub(crate) fn kinds_in_use(&self) -> BTreeSet<KindId> {
        self.parcels.iter().flatten().flat_map(|parcel| parcel.patterns()).map(|pattern| pattern.block.kind).collect()
    }

    /// A snapshot without one block.
    pub(crate) fn without(&self, block: Block) -> Self {
        let mut build = self.clone();
        if let Some(block) = self.find(block) {
            build.replay(Op::Remove(block));
        }
        build
    }

    /// Adds `repeat` equal blocks side by side, or none of them. Each count must be positive.
    pub(crate) fn add_run(&mut self, block: Block, repeat: IVec3) -> Result<(), Refusal> {
        let region = self.check(block, repeat)?;
        self.fill(region, block);
        self.count += repeat.as_u64vec3().element_product();
        Ok(())
    }

    /// The cells that a run would fill, if it may be added.
    fn check(&self, block: Block, repeat: IVec3) -> Result<CellBox, Refusal> {
        let catalog = self.catalog();
        if !catalog.is_current(block.kind) || !catalog[block.kind].has_state(block.state) {
            return Err(Refusal::NoSuchKind);
        }
        if catalog[block.kind].is_upright() && block.orientation.up() != Side::Up {
            return Err(Refusal::NotUpright(block.describe(catalog)));
        }
        if block.at.0.y < 0 {
            return Err(Refusal::Underground(block.describe(catalog)));
        }
        let size = block.cells(catalog).size;
        let region = CellBox::new(block.at, size.saturating_mul(repeat));
        if !self.cells().encloses(region) {
            return Err(Refusal::Outside(block.describe(catalog)));
        }
        if self.count + repeat.as_u64vec3().element_product() > MAX_BLOCKS {
            return Err(Refusal::TooManyBlocks);
        }
        if !self.is_free(region)
            && let Some(old) = self.blocks_in(region).next()
        {
            let new = Pattern::of(block, size).block_over(Cell(old.at.0.max(block.at.0)));
            return Err(Refusal::Overlap(new.describe(catalog), old.describe(catalog)));
        }
        Ok(region)
    }

    /// Does again what was once checked.
    pub(crate) fn replay(&mut self, op: Op) {
        match op {
            Op::Add(block) => {
                self.fill(block.cells(&self.catalog), block);
                self.count += 1;
            }
            Op::Remove(block) => self.remove_run(block, IVec3::ONE),
            Op::Detail(house, details) => {
                self.replay(Op::Remove(house));
                self.replay(Op::Add(Block { details, ..house }));
            }
            Op::Rename { to, .. } => self.catalog_mut().name(to),
        }
    }

    fn fill(&mut self, region: CellBox, block: Block) {
        let pattern = Pattern::of(block, block.cells(&self.catalog).size);
        let opaque = self.catalog[block.kind].solid().is_some();
        for (pos, piece) in region.pieces() {
            if let Some(slot) = self.slot(pos) {
                Arc::make_mut(self.parcels[slot].get_or_insert_default()).fill(piece, pattern, opaque);
            }
        }
    }

    /// Removes `repeat` equal blocks that lie side by side. They must all be there.
    pub(crate) fn remove_run(&mut self, block: Block, repeat: IVec3) {
        self.count -= repeat.as_u64vec3().element_product();
        for (pos, piece) in CellBox::new(block.at, block.cells(&self.catalog).size * repeat).pieces() {
            if let Some(slot) = self.slot(pos) {
                self.parcels[slot].take_if(|parcel| {
                    Arc::make_mut(parcel).clear(piece);
                    parcel.is_empty()
                });
            }
        }
    }
}
