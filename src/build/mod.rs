//! A build: a box of parcels, and the blocks in them.
//!
//! Programs change a build through [`crate::edit`], which checks every change and can undo it.

mod block;
mod check;
mod file_limits;
mod group;
mod hour;
mod layer;
mod op;
mod parcel;
mod refusal;
#[cfg(test)]
mod tests;
mod transaction;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use block::Block;
pub(crate) use block::{Frame, Weld};
pub(crate) use file_limits::{FileLimits, MAX_FILE_BYTES};
use glam::IVec3;
pub use group::Group;
pub use hour::Hour;
use layer::Layer;
pub use op::Leftover;
pub(crate) use op::{DetailCause, Effects, Motion, NewKinds, Op};
pub(crate) use parcel::{Parcel, Pattern, Rows, bit_run, set_bits};
pub use refusal::{BlockRefusal, NamedBlock, Objection, Refusal};
use smallvec::{SmallVec, smallvec};
pub(crate) use transaction::{Committed, Transaction};

use crate::catalog::{Catalog, Hook, Kind, KindId};
pub use crate::script::ScriptError;
use crate::space::{Cell, CellBox, ParcelPos, Side};

pub(crate) const MAX_PARCELS: i32 = 16;
pub(crate) const MAX_BLOCKS: u64 = 20_000_000;
/// The most blocks that one edit may handle. It keeps an undo step within history's budget.
pub(crate) const MAX_AT_ONCE: usize = 2_000_000;
/// The most blocks in a welded piece, or in a knight's load.
pub(crate) const MAX_PIECE: usize = 4096;

/// Blocks that never overlap, with the kinds that they may be.
///
/// A clone shares its parcels until either changes them, so a snapshot for another thread is cheap.
#[derive(Clone, Debug)]
pub struct Build {
    catalog: Arc<Catalog>,
    blocks: Layer,
    flats: Layer,
    census: Census,
    /// The number of the latest welded piece. Only a typed file can give a piece a higher one.
    pub(crate) last_weld: u32,
    pub(crate) gravity: bool,
    pub(crate) hour: Hour,
    /// The random choices of houses' details and of hooks are made from this.
    pub(crate) seed: u64,
    pub(crate) file_limits: FileLimits,
}

/// Counts the blocks, so that the rules for a sort of block can be skipped when there are none of it.
#[derive(Clone, Copy, Debug, Default)]
struct Census {
    all: i64,
    flat: i64,
    houses: i64,
    elastic: i64,
    /// The blocks that have a hook for changes beside them.
    listening: i64,
    /// The blocks that are anchored or welded.
    clinging: i64,
}

impl Census {
    fn add(&mut self, block: Block, kind: &Kind, count: i64) {
        self.clinging += count * i64::from(block.fixed || block.weld.is_some());
        self.all += count;
        self.flat += count * i64::from(kind.is_flat());
        self.houses += count * i64::from(kind.house().is_some());
        self.listening += count * i64::from(kind.hook(Hook::Neighbour).is_some());
        self.elastic += count * i64::from(kind.elasticity() > 0);
    }
}

/// One empty parcel, with the built-in kinds.
impl Default for Build {
    fn default() -> Self {
        Self::empty(IVec3::ONE, Arc::new(Catalog::built_in()))
    }
}

/// Builds are equal when their size, settings, blocks and catalogs are. Comparing them looks at every block.
impl PartialEq for Build {
    fn eq(&self, other: &Self) -> bool {
        let settings =
            |build: &Self| (build.size(), build.gravity, build.hour, build.seed, build.last_weld, build.count());
        settings(self) == settings(other) && self.catalog == other.catalog && self.blocks().eq(other.blocks())
    }
}

impl Build {
    /// An empty build of `size` parcels, each axis from 1 to 16.
    pub fn new(size: IVec3, catalog: Catalog) -> Result<Self, Refusal> {
        let allowed = size.min_element() >= 1 && size.max_element() <= MAX_PARCELS;
        allowed.then(|| Self::empty(size, Arc::new(catalog))).ok_or(Refusal::Size)
    }

    fn empty(size: IVec3, catalog: Arc<Catalog>) -> Self {
        let (blocks, flats) = (Layer::new(size), Layer::new(size));
        let (census, hour, file_limits) = Default::default();
        Self { catalog, blocks, flats, census, last_weld: 0, gravity: false, hour, seed: 0, file_limits }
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
        self.blocks.size
    }

    /// All the cells in which blocks may be.
    pub fn cells(&self) -> CellBox {
        self.blocks.cells()
    }

    /// The number of blocks, flat things included.
    pub fn count(&self) -> u64 {
        self.census.all as u64
    }

    /// Whether blocks fall.
    pub fn gravity(&self) -> bool {
        self.gravity
    }

    /// The time of day by which the build is lit.
    pub fn hour(&self) -> Hour {
        self.hour
    }

    pub(crate) fn has_flats(&self) -> bool {
        self.census.flat > 0
    }

    pub(crate) fn has_houses(&self) -> bool {
        self.census.houses > 0
    }

    pub(crate) fn has_listeners(&self) -> bool {
        self.census.listening > 0
    }

    /// Whether any block is anchored or welded, and so can be held by a block that is not under it.
    pub(crate) fn has_clinging_blocks(&self) -> bool {
        self.census.clinging > 0
    }

    pub(crate) fn has_elastic_blocks(&self) -> bool {
        self.census.elastic > 0
    }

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

    fn layer(&self, kind: &Kind) -> &Layer {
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

    /// Each block that occupies a cell of a region, once.
    pub fn blocks_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.blocks.within(region)
    }

    /// Each block that occupies a cell of a region and is not solid, once.
    pub(crate) fn models_in(&self, region: CellBox) -> impl Iterator<Item = Block> {
        self.blocks.among(region, |parcel, y, z| parcel.occupied[y][z] & !parcel.opaque[y][z])
    }

    /// The cells of a region that are part of a solid block.
    pub(crate) fn solid_cells_in(&self, region: CellBox) -> impl Iterator<Item = Cell> {
        let pieces = region.pieces().filter_map(|(pos, piece)| Some((pos, self.parcel(pos)?, piece)));
        pieces.flat_map(|(pos, parcel, piece)| {
            parcel
                .cells_in(piece, |parcel: &Parcel, y: usize, z: usize| parcel.opaque[y][z])
                .map(move |local| pos.origin() + local)
        })
    }

    /// Boxes that cover every cell in which this build has another block or flat thing than `older` has. Each is within
    /// one lot, and those of one parcel come together. There is no answer if the builds' sizes or kinds do not match.
    ///
    /// Only the parcels that the builds do not share are looked at, so this is quick for a build and its edited clone.
    pub(crate) fn differences_from(&self, older: &Self) -> Option<Vec<CellBox>> {
        (self.size() == older.size() && self.catalog.extends(&older.catalog)).then(|| {
            self.blocks.differences_from(&older.blocks).chain(self.flats.differences_from(&older.flats)).collect()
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

    pub(crate) fn kinds_in_use(&self) -> BTreeSet<KindId> {
        self.blocks.patterns().chain(self.flats.patterns()).map(|pattern| pattern.block.kind).collect()
    }

    /// A copy of the build without these blocks. Any that the build does not hold are ignored.
    pub(crate) fn without(&self, blocks: impl IntoIterator<Item = Block>) -> Self {
        let mut build = self.clone();
        for block in blocks {
            if let Some(block) = build.find(block) {
                build.replay(Op::Remove(block));
            }
        }
        build
    }

    /// A build with the same size and kinds, and no blocks.
    pub(crate) fn emptied(&self) -> Self {
        Self::empty(self.size(), self.catalog.clone())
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

    /// A build of just these blocks, with the group's minimum corner at cell (0, 0, 0).
    pub(crate) fn of_only(&self, group: &Group) -> Self {
        let mut build = Self::empty(Cell(group.size() - 1).parcel().0 + 1, self.catalog.clone());
        group.moved_to(Cell::default()).blocks().for_each(|block| build.replay(Op::Add(block)));
        build
    }

    /// A number for a new piece.
    pub(crate) fn new_weld(&mut self) -> Weld {
        let weld = Weld::MIN.saturating_add(self.last_weld);
        self.last_weld = weld.get();
        weld
    }

    /// The blocks that putting down `whole` adds: its kind's parts, stacked, or the block itself if it has none.
    pub(crate) fn parts_of(&self, whole: Block) -> Result<SmallVec<[Block; 1]>, Refusal> {
        let names = self.catalog.get(whole.kind).ok_or(Refusal::NoSuchKind)?.parts();
        if names.is_empty() {
            return Ok(smallvec![whole]);
        }
        let mut at = whole.at;
        let part = |name: &String| {
            let kind = self.catalog.find(name).ok_or(Refusal::NoSuchKind)?;
            let part = Block { orientation: whole.orientation, ..Block::new(kind, at, whole.colour) };
            at.0.y = at.0.y.saturating_add(self.catalog[kind].size().y);
            Ok(Block { fixed: whole.fixed && part.at == whole.at, ..part })
        };
        names.iter().map(part).collect()
    }

    /// Adds `repeat` equal blocks side by side, or none of them. Each count must be positive.
    pub(crate) fn add_run(&mut self, block: Block, repeat: IVec3) -> Result<(), Refusal> {
        self.check(block, repeat)?;
        self.fill(block, repeat);
        let number = block.weld.map(Weld::get).filter(|&number| number < u32::MAX / 2);
        self.last_weld = self.last_weld.max(number.unwrap_or(0));
        Ok(())
    }

    /// Does an operation without checking it. The caller knows that the build is as the operation expects.
    pub(crate) fn replay(&mut self, op: Op) {
        match op {
            Op::Add(block) => self.fill(block, IVec3::ONE),
            Op::Remove(block) => self.remove_run(block, IVec3::ONE),
            Op::Detail(house, details, _) => {
                self.replay(Op::Remove(house));
                self.replay(Op::Add(Block { details, ..house }));
            }
            Op::Rename { to, .. } => self.catalog_mut().name(to),
            Op::Resize(side, layers) => {
                let (size, shift) = (self.size() + side.step().abs() * layers, op.shift().unwrap_or_default());
                [&mut self.blocks, &mut self.flats].into_iter().for_each(|layer| layer.resize(size, shift));
            }
            Op::Gravity(on) => self.gravity = on,
            Op::Hour { to, .. } => self.hour = to,
        }
    }

    fn fill(&mut self, block: Block, repeat: IVec3) {
        let (kind, size) = (&self.catalog[block.kind], block.room(&self.catalog).size);
        self.census.add(block, kind, repeat.element_product().into());
        let layer = if kind.is_flat() { &mut self.flats } else { &mut self.blocks };
        layer.fill(CellBox::new(block.at, size * repeat), Pattern::of(block, size), kind.solid().is_some());
    }

    /// Removes `repeat` equal blocks that lie side by side. They must all be there.
    pub(crate) fn remove_run(&mut self, block: Block, repeat: IVec3) {
        let (kind, size) = (&self.catalog[block.kind], block.room(&self.catalog).size);
        self.census.add(block, kind, (-repeat.element_product()).into());
        let layer = if kind.is_flat() { &mut self.flats } else { &mut self.blocks };
        layer.clear(CellBox::new(block.at, size * repeat));
    }
}
