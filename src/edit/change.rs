//! What an edit did, and which parcels look different for it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::build::{Block, Build, Op};
use crate::space::{CellBox, ParcelPos};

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

    /// The parcels whose meshes may have changed, given the build after the change.
    pub fn dirty_parcels(&self, build: &Build) -> impl Iterator<Item = ParcelPos> + use<> {
        let regions = self.added().chain(self.removed()).map(|block| block.cells(build.catalog()));
        regions.flat_map(|region| parcels_showing(build, region)).collect::<FxHashSet<_>>().into_iter()
    }
}

/// The parcels whose look depends on what is in a region, some perhaps twice.
pub(crate) fn parcels_showing(build: &Build, region: CellBox) -> impl Iterator<Item = ParcelPos> {
    regions_showing(build, region).flat_map(CellBox::parcels)
}

/// The cells whose look or collision depends on what is in a region.
///
/// Neighbours lose faces, gain shade and change their joins, and a model changes as a whole.
pub(crate) fn regions_showing(build: &Build, region: CellBox) -> impl Iterator<Item = CellBox> {
    let around = region.grown(1);
    let models = build.blocks_in(around).filter(|block| build.catalog()[block.kind].solid().is_none());
    models.map(|block| block.cells(build.catalog())).chain(around.intersection(build.cells()))
}
