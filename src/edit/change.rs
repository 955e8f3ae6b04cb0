//! What an edit did, and which sections look different for it.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::build::{Block, Build, Effects, Op, Transaction};
use crate::rules::house;
use crate::rules::stack::TALLEST_FIGURE;
use crate::space::{CellBox, LotPos, Section, Side, gathered};

/// The result of an edit, an undo or a redo.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change(Arc<(Vec<Op>, Effects)>);

impl Change {
    pub(super) fn new(mut ops: Vec<Op>, effects: Effects) -> Self {
        ops.shrink_to_fit();
        Self(Arc::new((ops, effects)))
    }

    pub(super) fn of(transaction: Transaction) -> Self {
        let (ops, effects) = transaction.commit();
        Self::new(ops, effects)
    }

    pub(crate) fn ops(&self) -> &[Op] {
        &self.0.0
    }

    pub(crate) fn effects(&self) -> &Effects {
        &self.0.1
    }

    pub(super) fn inverse(&self) -> Self {
        Self::new(self.ops().iter().rev().map(|op| op.inverse()).collect(), Effects::default())
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.ops().is_empty()
    }

    /// The blocks that were added.
    pub fn added(&self) -> impl Iterator<Item = Block> {
        self.ops().iter().filter_map(|op| if let Op::Add(block) = op { Some(*block) } else { None })
    }

    /// The blocks that were removed.
    pub fn removed(&self) -> impl Iterator<Item = Block> {
        self.ops().iter().filter_map(|op| if let Op::Remove(block) = op { Some(*block) } else { None })
    }

    /// What the edit's hooks had to tell the player.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.effects().messages.iter().map(String::as_str)
    }

    /// The sections whose meshes may have changed, given the build after the change.
    pub fn dirty_sections(&self, build: &Build) -> impl Iterator<Item = Section> + use<> {
        let redetailed =
            self.ops().iter().filter_map(|op| if let Op::Detail(house, _) = op { Some(house) } else { None });
        let mut dirty = sections_showing(build, self.added().chain(self.removed()));
        dirty.extend(redetailed.map(|house| Section::Houses(LotPos::of(house.at))));
        dirty.into_iter()
    }
}

/// The sections whose look depends on whether these blocks are there.
pub(crate) fn sections_showing(build: &Build, blocks: impl Iterator<Item = Block>) -> FxHashSet<Section> {
    let (catalog, lot) = (build.catalog(), |house: Block| Section::Houses(LotPos::of(house.at)));
    let mut dirty = FxHashSet::default();
    let blocks = blocks.inspect(|&block| dirty.extend(catalog[block.kind].house.as_ref().map(|_| lot(block))));
    for cells in gathered(blocks.map(|block| block.room(catalog))) {
        dirty.extend(touched(build, cells).flat_map(CellBox::parcels).map(Section::Blocks));
        dirty.extend(house::shaped_by(build, cells).map(lot));
    }
    dirty
}

/// The cells whose look or collision depends on what is in a region.
pub(crate) fn regions_showing(build: &Build, region: CellBox) -> impl Iterator<Item = CellBox> {
    let own_roof = CellBox::new(region.min, region.size + IVec3::Y * house::above(region.min).size.y);
    let roofs = house::shaped_by(build, region).map(|house| house::above(house.at)).chain([own_roof]);
    touched(build, region).chain(roofs)
}

/// Neighbours lose faces, gain shade and change their joins. A model changes as a whole, and what
/// stands on it may sink into it.
fn touched(build: &Build, region: CellBox) -> impl Iterator<Item = CellBox> {
    let (catalog, around) = (build.catalog(), region.grown(1));
    let models = build.models_in(around).map(move |block| {
        let cells = block.cells(catalog);
        let standing = std::iter::successors(Some(cells), |under| {
            let above = build.beside(*under, Side::Up).filter(|above| catalog[above.kind].is_figure());
            above.map(|above| above.cells(catalog)).reduce(CellBox::union)
        });
        let whole = standing.take(TALLEST_FIGURE as usize + 1).fold(cells, CellBox::union);
        whole.union(whole.beside(Side::Up))
    });
    models.chain([around]).filter_map(|cells| cells.intersection(build.cells()))
}
