//! A block, and the frame of reference that it gives its model.

use std::num::NonZeroU32;

use glam::{IVec3, Mat3, Vec3};

use crate::catalog::house::Details;
use crate::catalog::{Catalog, Colour, KindId, State};
use crate::space::{Bounds, Cell, CellBox, Orientation, Sides};

/// A kind at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Block {
    /// What it is.
    pub kind: KindId,
    /// Its minimum corner, after turning.
    pub at: Cell,
    /// How it is turned.
    pub orientation: Orientation,
    /// What its model is tinted with.
    pub colour: Colour,
    /// Which of its kind's states it is in, such as whether a door is open.
    pub state: State,
    /// Whether it is anchored, and so held by any supported block that it touches.
    pub fixed: bool,
    /// The windows, doors and chimneys that the solver chose, if this is a house.
    pub(crate) details: Details,
    /// The walls of a house whose details the player chose, and the solver must keep.
    pub(crate) pinned: Sides,
    /// The sides of a house that have a partition when another house is joined there.
    pub(crate) partitions: Sides,
    /// The number of the welded piece that it belongs to.
    pub(crate) weld: Option<Weld>,
    /// How many blows it has taken.
    pub(crate) cracks: u8,
    /// How many cells of its height it has lost under a weight.
    pub(crate) squashed: u8,
}

/// A number that the blocks of one welded piece share.
pub(crate) type Weld = NonZeroU32;

impl Block {
    /// An upright block in its kind's first state.
    pub fn new(kind: KindId, at: Cell, colour: Colour) -> Self {
        Self {
            kind,
            at,
            orientation: Orientation::UPRIGHT,
            colour,
            state: State::default(),
            fixed: false,
            details: Details::default(),
            pinned: Sides::empty(),
            partitions: Sides::empty(),
            weld: None,
            cracks: 0,
            squashed: 0,
        }
    }

    /// The same block somewhere else.
    pub fn moved_to(self, at: Cell) -> Self {
        Self { at, ..self }
    }

    /// The same block, moved by some cells.
    pub(crate) fn shifted(self, by: IVec3) -> Self {
        self.moved_to(self.at + by)
    }

    /// The cells that it occupies. For a flat thing the box has no height.
    #[inline]
    pub fn cells(self, catalog: &Catalog) -> CellBox {
        let own = catalog[self.kind].size() - IVec3::Y * i32::from(self.squashed);
        CellBox::new(self.at, self.orientation.size(own))
    }

    /// The cells that it is drawn in: those that it occupies, or the one that a flat thing lies in.
    #[inline]
    pub(crate) fn room(self, catalog: &Catalog) -> CellBox {
        CellBox::new(self.at, self.cells(catalog).size.max(IVec3::ONE))
    }

    /// The same block after `within` is turned or mirrored, and put back with the same minimum corner.
    pub(crate) fn transformed(self, within: CellBox, by: Orientation, catalog: &Catalog) -> Self {
        let kind = &catalog[self.kind];
        Self {
            at: by.cells(self.room(catalog), within).min,
            // Plain boxes that are turned alike are meshed and saved as one.
            orientation: if kind.is_featureless() { self.orientation } else { self.orientation.then(by) },
            details: kind.house().map_or(self.details, |style| style.transformed(self.details, by)),
            pinned: by.sides(self.pinned),
            partitions: by.sides(self.partitions),
            ..self
        }
    }

    /// The same block without what the rules may have given it: an anchor, details, pins, partitions, a weld, cracks
    /// or a squash.
    pub(crate) fn pristine(self) -> Self {
        Self { orientation: self.orientation, state: self.state, ..Self::new(self.kind, self.at, self.colour) }
    }

    pub(crate) fn frame(self, catalog: &Catalog) -> Frame {
        Frame::new(self.room(catalog).bounds().centre(), self.orientation)
    }
}

/// Converts between the world and a block's own space, which has its centre as the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub centre: Vec3,
    pub axes: Mat3,
}

impl Frame {
    pub(crate) fn new(centre: Vec3, orientation: Orientation) -> Self {
        Self { centre, axes: orientation.matrix() }
    }

    pub(crate) fn to_world(self, own: Vec3) -> Vec3 {
        self.axes * own + self.centre
    }

    pub(crate) fn to_own(self, world: Vec3) -> Vec3 {
        self.direction_to_own(world - self.centre)
    }

    pub(crate) fn direction_to_own(self, world: Vec3) -> Vec3 {
        self.axes.transpose() * world
    }

    pub(crate) fn box_to_world(self, own: Bounds) -> Bounds {
        Bounds::new(self.to_world(own.min), self.to_world(own.max))
    }

    pub(crate) fn box_to_own(self, world: Bounds) -> Bounds {
        Bounds::new(self.to_own(world.min), self.to_own(world.max))
    }
}
