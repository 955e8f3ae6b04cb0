//! The one door through which a build changes, and the history behind it.

mod blocks;
mod change;
mod claims;
mod difference;
mod editor;
mod history;
mod kinds;
mod layout;
mod mirror;
mod past;
mod perform;
pub(crate) mod plan;
pub mod selection;
mod take_back;
#[cfg(test)]
mod tests;
mod timeline;

use std::sync::Arc;

pub use change::Change;
pub(crate) use change::{regions_showing, sections_detailed_by, sections_of, sections_showing};
pub use editor::Editor;
pub use history::Revision;
pub use layout::{Layout, Shape};
pub use mirror::Mirror;
pub(crate) use past::Past;
pub(crate) use perform::{lifted, previewed};
pub(crate) use timeline::{Direction, HistoryId, Timeline};

use crate::build::{Block, Group, Hour};
use crate::catalog::{Colour, Kind};
pub use crate::rules::house::Pin;
use crate::rules::land::Earthworks;
use crate::space::{Cell, Side};

/// Something to do to a build. It is applied whole, or refused.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(strum::EnumDiscriminants))]
#[cfg_attr(test, strum_discriminants(vis(pub(crate)), derive(strum::EnumIter, PartialOrd, Ord)))]
#[non_exhaustive]
pub enum Edit {
    /// Adds a block. With gravity on it rests, anchors or drops, whatever its `fixed` says. Land and nature in its
    /// place give way, unless it is land or nature itself.
    Place(Block),
    /// Takes a block away, with all that is welded to it.
    Remove(Block),
    /// Replaces the first block with the second. They may share cells. What is welded to it goes along,
    /// and so do a house's contents.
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
    /// Gives some blocks a colour. With `None`, each block gets its kind's own colour.
    Paint(Group, Option<Colour>),
    /// Replaces the group's blocks with blocks like this one. A block of the same size is replaced one for
    /// one, and the cells of the others are filled with as many as fit. A house that is replaced by a house of another
    /// style keeps its contents, doors, pins and partitions.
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
    /// A knight's legs take one step to a cell, with their load. This joins the latest undo step.
    Step(Block, Cell),
    /// Adds kinds, or brings those of the same names up to date together with their blocks.
    UpdateKinds(Vec<Arc<Kind>>),
    /// Adds those of these kinds whose names the build lacks, which takes no undo step. It is refused if the
    /// build has one of the names with another size. See [`Edit::adopting`].
    AddKinds(Vec<Arc<Kind>>),
    /// Does an edit on both sides of a mirror. See [`Mirror::doubled`].
    Mirrored(Mirror, Box<Edit>),
    /// Does several edits in turn as one undo step. If any is refused, none is applied.
    Batch(Vec<Edit>),
    /// Sets the time of day.
    Hour(Hour),
    /// Adds, replaces and digs away land. A [`Stroke`](crate::rules::land::Stroke) makes these for a brush.
    Sculpt(Earthworks),
    /// Sets the sea's level in cells. At 0 there is no sea.
    Sea(u16),
    /// Fills the hollow that an open cell is in with a pond, up to the top of that cell.
    FillPond(Cell),
    /// Drains the pond that a cell is in.
    DrainPond(Cell),
    /// Does an edit as part of the author's latest undo step, so that a stroke of many edits is undone at once. One
    /// that changes the build's size or kinds still takes a step of its own.
    Continued(Box<Edit>),
    /// Pins the detail on one wall of a house. With `None`, the wall is left to the solver again.
    Pin(Block, Side, Option<Pin>),
    /// Puts up (`true`) or takes down the partition on one side of a house, between it and the next.
    Partition(Block, Side, bool),
    /// Takes the first blocks away and adds the second. Nothing falls in between, as it would in a move.
    Exchange(Group, Group),
}

impl Edit {
    /// Whether the edit asks to join its author's latest undo step.
    pub(crate) fn joins_the_latest_step(&self) -> bool {
        match self {
            Self::Mirrored(_, edit) => edit.joins_the_latest_step(),
            _ => matches!(self, Self::Step(..) | Self::Continued(_)),
        }
    }
}
