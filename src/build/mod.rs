//! A build: a box of parcels, and the blocks in them.
//!
//! Programs change a build through [`crate::edit`], which checks every change and can undo it.

mod block;
mod census;
mod check;
mod file_limits;
mod group;
mod hour;
mod indoors;
mod layer;
mod op;
mod parcel;
mod query;
mod refusal;
#[cfg(test)]
mod tests;
mod transaction;
mod water;

use std::sync::Arc;

pub use block::Block;
pub(crate) use block::{Frame, Weld};
use census::Census;
pub(crate) use file_limits::{FileLimits, MAX_FILE_BYTES};
use glam::IVec3;
pub use group::Group;
pub use hour::Hour;
use layer::Layer;
pub(crate) use layer::{LayerName, Place};
pub use op::Leftover;
pub(crate) use op::{DetailCause, Effects, Motion, NewKinds, Op};
use parcel::Substance;
pub(crate) use parcel::{Parcel, Pattern, Rows, bit_run, set_bits};
pub use refusal::{BlockRefusal, NamedBlock, Objection, Refusal};
use smallvec::{SmallVec, smallvec};
pub(crate) use transaction::{Committed, Transaction};
use water::Ponds;

use crate::catalog::Catalog;
pub use crate::script::ScriptError;
use crate::space::{Cell, CellBox};

pub(crate) const MAX_PARCELS: IVec3 = IVec3::new(64, 16, 64);
/// The most parcels that may hold blocks. Each takes memory however few it holds.
pub(crate) const MAX_PARCELS_IN_USE: usize = 4096;
pub(crate) const MAX_BLOCKS: u64 = 20_000_000;
/// The most blocks that one edit may handle. It keeps an undo step within history's budget.
pub(crate) const MAX_AT_ONCE: usize = 2_000_000;
/// The most blocks in a welded piece, or in a knight's load.
pub(crate) const MAX_PIECE: usize = 4096;
/// The most cells in one pond. Opening a cell beside a pond looks at all of it.
pub(crate) const MAX_POND: usize = 500_000;

/// Blocks, with the kinds that they may be. No two share a cell, except that a block may be inside a house.
///
/// A clone shares its parcels until either changes them, so a snapshot for another thread is cheap.
#[derive(Clone, Debug)]
pub struct Build {
    catalog: Arc<Catalog>,
    objects: Layer,
    houses: Layer,
    flats: Layer,
    sea: u16,
    ponds: Ponds,
    census: Census,
    /// The number of the latest welded piece. Only a typed file can give a piece a higher one.
    pub(crate) last_weld: u32,
    pub(crate) gravity: bool,
    pub(crate) hour: Hour,
    /// The random choices of houses' details and of hooks are made from this.
    pub(crate) seed: u64,
    pub(crate) file_limits: FileLimits,
    /// In a copy that is only looked at, the height of the floor above which houses are cut away.
    pub(crate) cutaway: Option<i32>,
    /// Whether this is a guest's copy of a hosted build. No hook runs on it, even for a preview.
    pub(crate) is_a_guests_copy: bool,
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
        self.has_the_settings_of(other)
            && (self.last_weld, self.count()) == (other.last_weld, other.count())
            && self.catalog == other.catalog
            && self.blocks().eq(other.blocks())
    }
}

impl Build {
    /// An empty build of `size` parcels, up to 64 along X and Z and 16 along Y.
    pub fn new(size: IVec3, catalog: Catalog) -> Result<Self, Refusal> {
        let allowed = size.min_element() >= 1 && size.cmple(MAX_PARCELS).all();
        allowed.then(|| Self::empty(size, Arc::new(catalog))).ok_or(Refusal::Size)
    }

    fn empty(size: IVec3, catalog: Arc<Catalog>) -> Self {
        let [objects, houses, flats] = std::array::repeat(Layer::new(size));
        let (ponds, census, hour, file_limits, cutaway) = Default::default();
        let (sea, last_weld, gravity, seed) = (0, 0, false, 0);
        Self {
            catalog,
            objects,
            houses,
            flats,
            sea,
            ponds,
            census,
            last_weld,
            gravity,
            hour,
            seed,
            file_limits,
            cutaway,
            is_a_guests_copy: false,
        }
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
        self.objects.size
    }

    /// All the cells in which blocks may be.
    pub fn cells(&self) -> CellBox {
        self.objects.cells()
    }

    /// Whether blocks fall.
    pub fn gravity(&self) -> bool {
        self.gravity
    }

    /// The time of day by which the build is lit.
    pub fn hour(&self) -> Hour {
        self.hour
    }

    /// Whether two builds have the same size, gravity, time of day, seed and water.
    pub(crate) fn has_the_settings_of(&self, other: &Self) -> bool {
        let settings = |build: &Self| (build.size(), build.gravity, build.hour, build.seed, build.sea);
        settings(self) == settings(other) && self.ponds == other.ponds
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
                let layers = [&mut self.objects, &mut self.houses, &mut self.flats];
                layers.into_iter().for_each(|layer| layer.resize(size, shift));
                self.ponds.shift(shift);
            }
            Op::Gravity(on) => self.gravity = on,
            Op::Hour { to, .. } => self.hour = to,
            Op::Sea { to, .. } => (self.sea, self.census.has_had_landscape) = (to, true),
            Op::Pond { cell, is_full } => {
                self.ponds.set(cell, is_full);
                self.census.has_had_landscape = true;
            }
        }
    }

    fn fill(&mut self, block: Block, repeat: IVec3) {
        let (kind, size) = (&self.catalog[block.kind], block.room(&self.catalog).size);
        self.census.add(block, kind, repeat.element_product().into());
        let (layer, substance) = (LayerName::of(kind), Substance::of(kind));
        self.layer_mut(layer).fill(CellBox::new(block.at, size * repeat), Pattern::of(block, size), substance);
    }

    /// Removes `repeat` equal blocks that lie side by side. They must all be there.
    pub(crate) fn remove_run(&mut self, block: Block, repeat: IVec3) {
        let (kind, size) = (&self.catalog[block.kind], block.room(&self.catalog).size);
        self.census.add(block, kind, (-repeat.element_product()).into());
        self.layer_mut(LayerName::of(kind)).clear(CellBox::new(block.at, size * repeat));
    }

    #[inline]
    fn layer(&self, name: LayerName) -> &Layer {
        match name {
            LayerName::Objects => &self.objects,
            LayerName::Houses => &self.houses,
            LayerName::Flats => &self.flats,
        }
    }

    fn layer_mut(&mut self, name: LayerName) -> &mut Layer {
        match name {
            LayerName::Objects => &mut self.objects,
            LayerName::Houses => &mut self.houses,
            LayerName::Flats => &mut self.flats,
        }
    }

    fn layers(&self) -> [&Layer; 3] {
        [&self.objects, &self.houses, &self.flats]
    }
}
