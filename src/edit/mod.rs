//! The one door through which a build changes, and the history behind it.

mod blocks;
mod change;
mod history;
mod kinds;
mod layout;
mod mirror;
pub mod selection;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use blocks::found;
pub use change::Change;
pub(crate) use change::{regions_showing, sections_showing};
use history::History;
pub use history::Revision;
pub use layout::{Layout, Shape};
pub use mirror::Mirror;

use crate::build::{Block, Build, Group, Refusal, Transaction};
use crate::catalog::{Colour, Kind};
use crate::rules::stack::{self, Hanging};
use crate::rules::{harm, house, knight, weld};
use crate::space::{Cell, Side};

/// Something to do to a build. It is applied whole, or refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Adds a block. With gravity on it rests, anchors or drops, whatever its `fixed` says.
    Place(Block),
    /// Takes a block away, with all that is welded to it.
    Remove(Block),
    /// Replaces the first block with the second. They may share cells. What is welded to it goes along.
    Move(Block, Block),
    /// Takes a block to its next state: opens a door, puts out a fire. A house gets other details, and
    /// a bomb goes off.
    Use(Block),
    /// Adds copies of some blocks.
    PlaceGroup(Group),
    /// Takes some blocks away.
    RemoveGroup(Group),
    /// Replaces the first blocks with the second, which are usually the same ones turned or moved.
    MoveGroup(Group, Group),
    /// Adds a line, a wall or a box of blocks.
    Lay(Layout),
    /// Gives some blocks a colour, or with none each its kind's own.
    Paint(Group, Option<Colour>),
    /// Puts blocks like this one in the place of others: one for one where the size is the same, and
    /// elsewhere as many as their cells hold.
    Replace(Group, Block),
    /// Adds a layer of parcels on any side but below. To the west or the north, every block's place
    /// changes by a parcel.
    Grow(Side),
    /// Switches gravity. Turning it on anchors what hangs together with the ground, and drops the rest.
    Gravity(bool),
    /// Joins the pieces of two blocks, which must touch, into one.
    Weld(Block, Block),
    /// Takes a block's piece apart.
    Unweld(Block),
    /// Hits a block with the hammer.
    Strike(Block),
    /// Legs take one step to a cell, with their load. It becomes part of the latest undo step.
    Step(Block, Cell),
    /// Adds kinds, or brings those of the same names up to date together with their blocks.
    UpdateKinds(Vec<Arc<Kind>>),
}

/// A build with its history.
#[derive(Debug)]
pub struct Editor {
    build: Build,
    history: History,
}

impl Editor {
    /// Starts editing, with nothing to undo.
    pub fn new(build: Build) -> Self {
        Self { build, history: History::default() }
    }

    /// The build as it is now.
    pub fn build(&self) -> &Build {
        &self.build
    }

    /// Names the present point in history. Undoing back to a point gives its revision again.
    pub fn revision(&self) -> Revision {
        self.history.revision()
    }

    /// Applies an edit, and all that follows from it, as one undo step.
    ///
    /// An edit that changes nothing takes no step.
    pub fn apply(&mut self, edit: Edit) -> Result<Change, Refusal> {
        let is_stroll = matches!(edit, Edit::Step(..));
        let change = match edit {
            Edit::Place(block) => self.transact(|t| blocks::put_down(t, [Block { weld: None, ..block }].into_iter())),
            Edit::Remove(block) => {
                self.transact(|t| blocks::remove(t, weld::piece(t.build(), found(t.build(), block)?).into_iter()))
            }
            Edit::Move(from, to) => self.transact(|t| blocks::carry_piece(t, from, to)),
            Edit::Use(block) => self.transact(|t| blocks::use_block(t, block)),
            Edit::PlaceGroup(group) => self.transact(|t| blocks::place(t, &group)),
            Edit::RemoveGroup(group) => self.transact(|t| blocks::remove(t, group.blocks())),
            Edit::MoveGroup(from, to) => self.transact(|t| blocks::carry(t, &from, &to)),
            Edit::Lay(layout) => self.transact(|t| blocks::put_down(t, layout.blocks(t.build())?.into_iter())),
            Edit::Paint(group, colour) => self.transact(|t| blocks::paint(t, &group, colour)),
            Edit::Replace(group, block) => self.transact(|t| blocks::replace(t, &group, block)),
            Edit::Grow(side) => self.transact(|t| t.grow(side)),
            Edit::Gravity(on) => self.transact(|t| blocks::set_gravity(t, on)),
            Edit::Weld(a, b) => self.transact(|t| weld::join(t, found(t.build(), a)?, found(t.build(), b)?)),
            Edit::Unweld(block) => self.transact(|t| weld::take_apart(t, found(t.build(), block)?)),
            Edit::Strike(block) => self.transact(|t| harm::strike(t, found(t.build(), block)?)),
            Edit::Step(legs, to) => self.transact(|t| knight::step(t, legs, to)),
            Edit::UpdateKinds(kinds) => self.update_kinds(kinds),
        }?;
        if is_stroll {
            self.history.fold(&change);
        } else if !change.is_empty() {
            self.history.push(change.clone());
        }
        Ok(change)
    }

    /// Takes back the last step, if there is one, and gives what that changed.
    pub fn undo(&mut self) -> Option<Change> {
        self.history.undo().map(|change| self.replay(change.inverse()))
    }

    /// Does the last undone step again, if there is one.
    pub fn redo(&mut self) -> Option<Change> {
        self.history.redo().map(|change| self.replay(change))
    }

    fn replay(&mut self, change: Change) -> Change {
        change.ops().iter().for_each(|&op| self.build.replay(op));
        change
    }

    fn transact(&mut self, steps: impl FnOnce(&mut Transaction) -> Result<(), Refusal>) -> Result<Change, Refusal> {
        let mut transaction = Transaction::new(&mut self.build);
        steps(&mut transaction)?;
        stack::settle(&mut transaction, Hanging::Falls)?;
        transaction.condense();
        house::follow(&mut transaction);
        Ok(Change::of(transaction))
    }
}

/// The build as it is while some of its blocks are carried, and how it came to that. Once they have
/// `left` their place, what they held has come down.
pub(crate) fn lifted(build: &Build, blocks: &Group, left: bool) -> (Build, Change) {
    let mut lifted = build.clone();
    let mut transaction = Transaction::new(&mut lifted);
    // Either refusal comes again when the blocks are put down.
    blocks::remove(&mut transaction, blocks.blocks()).ok();
    if left {
        stack::settle(&mut transaction, Hanging::Falls).ok();
    }
    let change = Change::of(transaction);
    (lifted, change)
}

/// The build as an edit would leave it, and what that would change.
pub(crate) fn foreseen(build: &Build, edit: Edit) -> Result<(Build, Change), Refusal> {
    let mut editor = Editor::new(build.clone());
    editor.apply(edit).map(|change| (editor.build, change))
}
