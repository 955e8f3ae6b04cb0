//! The grid and its geometry: cells, boxes, sides, orientations, lines and rays.
//!
//! Y is up, east is +X and north is −Z. Integers count cells; floats are metres.

mod bounds;
mod cell;
mod line;
mod orientation;
mod ray;
mod section;
mod side;

pub use bounds::Bounds;
pub use cell::{CELL, Cell, CellBox, PARCEL, ParcelPos};
pub(crate) use line::Line;
pub use orientation::Orientation;
pub use ray::Ray;
pub(crate) use section::covering_boxes;
pub use section::{LotPos, Section};
pub use side::{Side, Sides};
