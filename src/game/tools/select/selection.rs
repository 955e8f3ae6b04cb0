//! What is selected.

use bevy::prelude::*;

use crate::build::{Block, Build, Group, Refusal};
use crate::edit::{Change, selection};
use crate::game::session::{BuildChanged, CurrentBuild};
use crate::space::CellBox;

#[derive(Component, Default)]
pub(super) struct Selection(pub Option<Selected>);

pub(super) struct Selected {
    pub cells: CellBox,
    /// A box may have no blocks in it, and can still be filled.
    pub blocks: Option<Group>,
    extent: Extent,
}

/// What a selection goes on meaning as the build changes.
#[derive(Clone, Copy)]
enum Extent {
    /// All that is in its box, whatever comes to be there.
    Box,
    /// Whatever is at the places of the blocks that were chosen.
    Places,
}

impl Selected {
    pub(super) fn in_box(build: &Build, cells: CellBox) -> Result<Self, Refusal> {
        Ok(Self { cells, blocks: selection::in_box(build, cells)?, extent: Extent::Box })
    }

    pub(super) fn connected(build: &Build, block: Block) -> Result<Self, Refusal> {
        selection::connected(build, block)?.map(Self::of_places).ok_or(Refusal::NoSuchBlock)
    }

    fn of_places(blocks: Group) -> Self {
        Self { cells: blocks.cells(), blocks: Some(blocks), extent: Extent::Places }
    }

    pub(super) fn count(&self) -> usize {
        self.blocks.as_ref().map_or(0, |group| group.blocks().len())
    }

    fn is_touched_by(&self, change: &Change, build: &Build) -> bool {
        let near = self.blocks.as_ref().map_or(self.cells, |group| group.cells().union(self.cells)).grown(1);
        let mut blocks = change.ops().iter().filter_map(|op| op.block());
        blocks.any(|block| block.room(build.catalog()).intersection(near).is_some())
    }

    /// The selection as the build is now. It is dropped if nothing is left, or if it has grown past the limit.
    fn refreshed(&self, build: &Build) -> Option<Self> {
        let catalog = build.catalog();
        let now = |old: Block| build.alike_at(&catalog[old.kind], old.at).filter(|now| now.at == old.at);
        match self.extent {
            Extent::Box => Self::in_box(build, self.cells).ok(),
            Extent::Places => Group::new(self.blocks.as_ref()?.blocks().filter_map(now), catalog).map(Self::of_places),
        }
    }
}

pub(super) fn follow_changes(
    mut changes: MessageReader<BuildChanged>,
    build: Res<CurrentBuild>,
    mut selections: Query<&mut Selection>,
) {
    let changes: Vec<_> = changes.read().collect();
    for mut selection in &mut selections {
        if let Some(selected) = &selection.0
            && changes.iter().any(|changed| selected.is_touched_by(&changed.0, &build))
        {
            selection.0 = selected.refreshed(&build);
        }
    }
}
