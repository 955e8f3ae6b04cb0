//! A block, and the frame of reference that it gives its model.

use glam::{Mat3, Vec3};

use crate::catalog::house::Details;
use crate::catalog::{Catalog, Colour, KindId, State};
use crate::space::{Bounds, Cell, CellBox, Orientation};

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
    /// Such as whether a door is open.
    pub state: State,
    /// Whether it is exempt from gravity.
    pub fixed: bool,
    /// What the solver chose, if this is a house.
    pub(crate) details: Details,
}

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
        }
    }

    /// The same block somewhere else.
    pub fn moved_to(self, at: Cell) -> Self {
        Self { at, ..self }
    }

    /// The cells that it occupies.
    pub fn cells(self, catalog: &Catalog) -> CellBox {
        CellBox::new(self.at, self.orientation.size(catalog[self.kind].size()))
    }

    /// The same block without what the solver chose for it.
    pub(crate) fn undetailed(self) -> Self {
        Self { details: Details::default(), ..self }
    }

    pub(crate) fn frame(self, catalog: &Catalog) -> Frame {
        Frame::new(self.cells(catalog).bounds().centre(), self.orientation)
    }

    /// Words for a message, such as "the cube at (4, 0, 0)".
    pub(crate) fn describe(self, catalog: &Catalog) -> String {
        format!("the {} at {}", catalog[self.kind].name(), self.at)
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
