//! What an edit did, and which sections look different for it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::build::{Block, Build, Op};
use crate::rules::house;
use crate::space::{CellBox, LotPos, Section};

/// The result of an edit, an undo or a redo.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change(Arc<[Op]>);

impl Change {
    pub(super) fn new(ops: Vec<Op>) -> Self {
        Self(ops.into())
    }

    pub(super) fn ops(&self) -> &[Op] {
        &self.0
    }

    pub(super) fn inverse(&self) -> Self {
        Self(self.0.iter().rev().map(|op| op.inverse()).collect())
    }

    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The blocks that were added.
    pub fn added(&self) -> impl Iterator<Item = Block> {
        self.0.iter().filter_map(|op| if let Op::Add(block) = op { Some(*block) } else { None })
    }

    /// The blocks that were removed.
    pub fn removed(&self) -> impl Iterator<Item = Block> {
        self.0.iter().filter_map(|op| if let Op::Remove(block) = op { Some(*block) } else { None })
    }

    /// The sections whose meshes may have changed, given the build after the change.
    pub fn dirty_sections(&self, build: &Build) -> impl Iterator<Item = Section> + use<> {
        let mut dirty = FxHashSet::default();
        for op in self.ops() {
            match *op {
                Op::Add(block) | Op::Remove(block) => dirty.extend(sections_showing(build, block)),
                Op::Detail(house, _) => _ = dirty.insert(Section::Houses(LotPos::of(house.at))),
                Op::Rename { .. } => {}
            }
        }
        dirty.into_iter()
    }
}

/// The sections whose look depends on whether a block is there, some perhaps twice.
pub(crate) fn sections_showing(build: &Build, block: Block) -> impl Iterator<Item = Section> {
    let cells = block.cells(build.catalog());
    let houses = house::shaped_by(build, cells).chain(build.catalog()[block.kind].house.as_ref().map(|_| block));
    let parcels = touched(build, cells).flat_map(CellBox::parcels);
    parcels.map(Section::Blocks).chain(houses.map(|house| Section::Houses(LotPos::of(house.at))))
}

/// The cells whose look or collision depends on what is in a region.
pub(crate) fn regions_showing(build: &Build, region: CellBox) -> impl Iterator<Item = CellBox> {
    let roofs = house::shaped_by(build, region).map(|house| house::above(house.at)).chain([house::above(region.min)]);
    touched(build, region).chain(roofs)
}

/// Neighbours lose faces, gain shade and change their joins, and a model changes as a whole.
fn touched(build: &Build, region: CellBox) -> impl Iterator<Item = CellBox> {
    let around = region.grown(1);
    let models = build.blocks_in(around).filter(|block| build.catalog()[block.kind].solid().is_none());
    models.map(|block| block.cells(build.catalog())).chain(around.intersection(build.cells()))
}
