//! The blocks that authors are carrying. They stay in the build meanwhile, and nobody else's edit may disturb them.

use rustc_hash::FxHashMap;

use super::AuthorId;
use crate::build::{Block, Build, Group, Refusal};
use crate::catalog::KindId;
use crate::edit::Change;
use crate::space::Cell;

/// Who has lifted each block. A block goes by its place and kind, because a lifted house may get other details.
#[derive(Debug, Default)]
pub(super) struct Lifts(FxHashMap<(Cell, KindId), AuthorId>);

impl Lifts {
    /// Lets go of what an author has lifted, and takes these blocks instead, or none of them.
    pub(super) fn lift(&mut self, author: AuthorId, blocks: Option<&Group>, build: &Build) -> Result<(), Refusal> {
        self.let_go(author);
        let Some(group) = blocks else { return Ok(()) };
        for block in group.blocks() {
            build.find(block).ok_or(Refusal::NoSuchBlock)?;
            if self.is_lifted_by_another(author, block) {
                return Err(Refusal::Lifted);
            }
        }
        self.0.extend(group.blocks().map(|block| ((block.at, block.kind), author)));
        Ok(())
    }

    pub(super) fn let_go(&mut self, author: AuthorId) {
        self.0.retain(|_, lifter| *lifter != author);
    }

    pub(super) fn is_lifted_by_another(&self, author: AuthorId, block: Block) -> bool {
        self.0.get(&(block.at, block.kind)).is_some_and(|&lifter| lifter != author)
    }

    /// Forgets the blocks that a change has taken from their places.
    pub(super) fn follow(&mut self, change: &Change) {
        if self.0.is_empty() {
            return;
        }
        if change.shift().is_some() {
            self.0.clear();
        }
        for block in change.removed() {
            self.0.remove(&(block.at, block.kind));
        }
    }
}
