//! The snapshot that hooks work on. It checks each change as the player's are checked, and notes it.

use std::error::Error;

use glam::IVec3;

use crate::build::{Block, Build, Op};
use crate::catalog::Catalog;
use crate::script::{Description, MAX_MESSAGES, World};
use crate::space::{Cell, CellBox};

/// The most calls of `change_block` in one edit, before the allowance for each of its hooks is added.
const MAX_CHANGES: usize = 10_000;
const CHANGES_A_HOOK: usize = 16;

pub(super) struct Stage {
    build: Build,
    ops: Vec<Op>,
    messages: Vec<String>,
    changes: usize,
    limit: usize,
}

pub(super) fn describe(block: Block, catalog: &Catalog) -> Description {
    let kind = &catalog[block.kind];
    Description {
        kind: kind.name().to_owned(),
        rgb: Some(block.colour.0),
        colour: None,
        orientation: block.orientation,
        state: kind.state_name(block.state).map(str::to_owned),
        cells: Some(block.cells(catalog)),
    }
}

impl Stage {
    pub(super) fn new(build: Build, hooks: usize) -> Self {
        Self { build, ops: Vec::new(), messages: Vec::new(), changes: 0, limit: MAX_CHANGES + CHANGES_A_HOOK * hooks }
    }

    pub(super) fn build(&self) -> &Build {
        &self.build
    }

    pub(super) fn outcome(&mut self) -> (Vec<Op>, Vec<String>) {
        (std::mem::take(&mut self.ops), std::mem::take(&mut self.messages))
    }

    fn found(&self, cell: Cell) -> Option<Block> {
        self.build.block_at(cell).or_else(|| self.build.flat_at(cell))
    }

    fn block(&self, at: Cell, wanted: Description) -> Result<Block, Box<dyn Error>> {
        let id = self
            .build
            .catalog()
            .find(&wanted.kind)
            .ok_or_else(|| format!("there is no kind called {:?}", wanted.kind))?;
        let kind = &self.build.catalog()[id];
        let state = wanted
            .state
            .map(|name| kind.state(&name).ok_or_else(|| format!("a {} has no state called {name:?}", kind.name())));
        let colour = wanted.colour.map_or(Ok(kind.colour()), |colour| colour.parse())?;
        Ok(Block {
            orientation: wanted.orientation,
            state: state.transpose()?.unwrap_or_default(),
            ..Block::new(id, at, colour)
        })
    }

    fn try_change(&mut self, cell: Cell, wanted: Option<Description>) -> Result<(), Box<dyn Error>> {
        self.changes += 1;
        if self.changes > self.limit {
            return Err(format!("it changed more than the limit of {} blocks", self.limit).into());
        }
        let (catalog, mut new) = (self.build.catalog(), wanted.map(|wanted| self.block(cell, wanted)).transpose()?);
        let old = new.map_or(self.found(cell), |new| {
            if catalog[new.kind].is_flat() { self.build.flat_at(cell) } else { self.build.block_at(cell) }
        });

        // A new block in exactly the old one's cells counts as the old one changed, so it keeps its anchor and weld.
        if let (Some(old), Some(new)) = (old, &mut new) {
            let squashed = old.squashed.min(catalog[new.kind].elasticity());
            if (Block { squashed, ..*new }).room(catalog) == old.room(catalog) {
                let weld = old.weld.filter(|_| catalog[new.kind].is_weldable());
                let Block { details, pinned, partitions, .. } = if new.kind == old.kind { old } else { *new };
                *new =
                    Block { fixed: old.fixed, cracks: old.cracks, weld, squashed, details, pinned, partitions, ..*new };
            }
        }
        if old == new {
            return Ok(());
        }
        if let Some(old) = old {
            self.build.replay(Op::Remove(old));
            self.ops.push(Op::Remove(old));
        }
        for part in new.map(|new| self.build.parts_of(new)).transpose()?.into_iter().flatten() {
            self.build.check(part, IVec3::ONE).and_then(|()| self.build.check_walls(part))?;
            self.build.add_run(part, IVec3::ONE)?;
            self.ops.push(Op::Add(part));
        }
        Ok(())
    }
}

impl World for Stage {
    fn get(&self, cell: Cell) -> Option<Description> {
        self.found(cell).map(|block| describe(block, self.build.catalog()))
    }

    fn is_free(&self, cells: CellBox) -> bool {
        self.build.is_free(cells)
    }

    fn change(&mut self, cell: Cell, block: Option<Description>) -> Result<(), String> {
        self.try_change(cell, block).map_err(|error| error.to_string())
    }

    fn tell(&mut self, message: String) {
        if self.messages.len() < MAX_MESSAGES && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }
}
