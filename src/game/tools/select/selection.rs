//! What is selected.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::build::{Block, Build, Group, MAX_AT_ONCE, Refusal};
use crate::edit::{Change, selection};
use crate::game::session::{BuildChanged, CurrentBuild};
use crate::space::{Cell, CellBox};

#[derive(Component, Default)]
pub(super) struct Selection(pub Option<Selected>);

#[derive(Clone)]
pub(super) struct Selected {
    pub cells: CellBox,
    /// A box may have no blocks in it, and can still be filled.
    pub blocks: Option<Group>,
    extent: Extent,
    /// The boxes that it was made from, in order.
    parts: Vec<(CellBox, Combination)>,
}

/// What a new choice does to the selection that there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Combination {
    Add,
    TakeAway,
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
        Ok(Self {
            cells,
            blocks: selection::in_box(build, cells)?,
            extent: Extent::Box,
            parts: vec![(cells, Combination::Add)],
        })
    }

    pub(super) fn connected(build: &Build, block: Block) -> Result<Self, Refusal> {
        selection::connected(build, block)?.map(Self::of_places).ok_or(Refusal::NoSuchBlock)
    }

    pub(super) fn of_places(blocks: Group) -> Self {
        let cells = blocks.cells();
        Self { cells, blocks: Some(blocks), extent: Extent::Places, parts: vec![(cells, Combination::Add)] }
    }

    fn each_block(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().flat_map(|group| group.blocks())
    }

    /// This selection with another added to it or taken from it.
    pub(super) fn combined(&self, other: &Self, combination: Combination, build: &Build) -> Result<Self, Refusal> {
        let theirs: HashSet<_> = other.each_block().collect();
        let mut blocks: Vec<_> = self.each_block().filter(|block| !theirs.contains(block)).collect();
        let is_adding = combination == Combination::Add;
        blocks.extend(other.each_block().filter(|_| is_adding));
        if blocks.len() > MAX_AT_ONCE {
            return Err(Refusal::TooManyAtOnce);
        }
        Ok(Self {
            cells: if is_adding { self.cells.union(other.cells) } else { self.cells },
            blocks: Group::new(blocks, build.catalog()),
            extent: Extent::Places,
            parts: self.parts.iter().copied().chain([(other.cells, combination)]).collect(),
        })
    }

    /// The boxes that it was made from, if there are several.
    pub(super) fn parts(&self) -> &[(CellBox, Combination)] {
        if self.parts.len() > 1 { &self.parts } else { &[] }
    }

    /// Whether all of some cells are in the space that has been selected.
    pub(super) fn covers(&self, cells: CellBox) -> bool {
        let latest = |cell: Cell| self.parts.iter().rfind(|(part, _)| part.contains(cell)).map(|&(_, how)| how);
        cells.cells().all(|cell| latest(cell) == Some(Combination::Add))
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
            Extent::Places => {
                let blocks = Group::new(self.each_block().filter_map(now), catalog);
                (blocks.is_some() || !self.parts().is_empty()).then(|| Self { blocks, ..self.clone() })
            }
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
