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
use crate::rules::{harm, hooks, house, knight, weld};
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

/// What part hooks have in an edit.
#[derive(Clone, Copy)]
enum Hooks {
    /// It is not the player's.
    None,
    /// If one fails, so does the edit.
    Binding { used: Option<Block> },
    /// If one fails, the edit goes ahead without any, or a broken block could never be removed.
    Optional,
}

impl Edit {
    fn hooks(&self, build: &Build) -> Hooks {
        let is_scripted = |block: Block| build.catalog().get(block.kind).is_some_and(Kind::has_hooks);
        match self {
            Self::Step(..) | Self::UpdateKinds(_) => Hooks::None,
            Self::Remove(block) if is_scripted(*block) => Hooks::Optional,
            Self::RemoveGroup(group) if group.blocks().any(is_scripted) => Hooks::Optional,
            Self::Use(block) => Hooks::Binding { used: build.find(*block) },
            _ => Hooks::Binding { used: None },
        }
    }

    fn carry_out(self, t: &mut Transaction) -> Result<(), Refusal> {
        match self {
            Self::Place(block) => blocks::put_down(t, [Block { weld: None, ..block }].into_iter()),
            Self::Remove(block) => blocks::remove(t, weld::piece(t.build(), found(t.build(), block)?).into_iter()),
            Self::Move(from, to) => blocks::carry_piece(t, from, to),
            Self::Use(block) => blocks::use_block(t, block),
            Self::PlaceGroup(group) => blocks::place(t, &group),
            Self::RemoveGroup(group) => blocks::remove(t, group.blocks()),
            Self::MoveGroup(from, to) => blocks::carry(t, &from, &to),
            Self::Lay(layout) => blocks::put_down(t, layout.blocks(t.build())?.into_iter()),
            Self::Paint(group, colour) => blocks::paint(t, &group, colour),
            Self::Replace(group, block) => blocks::replace(t, &group, block),
            Self::Grow(side) => t.grow(side),
            Self::Gravity(on) => blocks::set_gravity(t, on),
            Self::Weld(a, b) => weld::join(t, found(t.build(), a)?, found(t.build(), b)?),
            Self::Unweld(block) => weld::take_apart(t, found(t.build(), block)?),
            Self::Strike(block) => harm::strike(t, found(t.build(), block)?),
            Self::Step(legs, to) => knight::step(t, legs, to),
            // Which kinds need an undo step depends on history, so the editor sees to these itself.
            Self::UpdateKinds(_) => Ok(()),
        }
    }
}

/// A build with its history.
///
/// ```
/// use blockyard::build::{Block, Build};
/// use blockyard::catalog::Colour;
/// use blockyard::edit::{Edit, Editor, Layout, Shape};
/// use blockyard::space::Cell;
///
/// let mut editor = Editor::new(Build::default());
/// let voxel = editor.build().catalog().find("voxel").ok_or("no such kind")?;
/// let first = Block::new(voxel, Cell::new(0, 3, 0), Colour::WHITE);
/// editor.apply(Edit::Lay(Layout::new(Shape::Line, first, Cell::new(9, 3, 0))))?;
///
/// editor.apply(Edit::Gravity(true))?;
/// assert!(editor.build().blocks().all(|block| block.at.0.y == 0));
///
/// editor.undo();
/// assert_eq!(editor.build().block_at(first.at), Some(first));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
            Edit::UpdateKinds(kinds) => self.update_kinds(kinds),
            _ => self.transact(edit.hooks(&self.build), |transaction| edit.carry_out(transaction)),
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

    fn transact(
        &mut self,
        hooks: Hooks,
        steps: impl FnOnce(&mut Transaction) -> Result<(), Refusal>,
    ) -> Result<Change, Refusal> {
        let mut transaction = Transaction::new(&mut self.build);
        steps(&mut transaction)?;
        come_to_rest(&mut transaction)?;
        let before = transaction.ops().len();
        match hooks {
            Hooks::None => {}
            Hooks::Binding { used } => hooks::follow(&mut transaction, used)?,
            Hooks::Optional => {
                transaction.effects.fault = hooks::follow(&mut transaction, None).err().map(|fault| fault.to_string())
            }
        }
        if transaction.ops().len() > before {
            come_to_rest(&mut transaction)?;
        }
        house::follow(&mut transaction);
        Ok(Change::of(transaction))
    }
}

fn come_to_rest(transaction: &mut Transaction) -> Result<(), Refusal> {
    stack::settle(transaction, Hanging::Falls)?;
    transaction.condense();
    Ok(())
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
