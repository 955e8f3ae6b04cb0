//! Houses: the shape and the room that their neighbours give them, and the details that the solver chooses.
//!
//! The shape and the room are derived whenever they are needed. The details are stored in the blocks, so that they
//! belong to the edit that chose them.

mod cutaway;
mod detail;
mod draw;
mod entrance;
mod foundation;
mod pin;
mod room;
mod shape;
mod site;
mod solids;
#[cfg(test)]
mod tests;

pub(crate) use detail::{complete, follow, reroll};
pub(crate) use draw::{Leaf, draw, draw_pierced, draw_without_details, leaves, shown_details};
pub(crate) use entrance::with_its_door_on;
use foundation::Foundation;
pub(crate) use foundation::{below, has_a_ledge, over, stands_in_water, waterlines};
use glam::{IVec3, Vec3};
pub use pin::Pin;
pub(crate) use pin::{partition, pin, pinned_as, restyled};
pub(crate) use room::{has_doorway, room, way_down, way_up};
use shape::{Cover, cover_at};
pub(super) use solids::{beneath, hit};
pub(crate) use solids::{doorway_passed, inner_side, is_on_a_stairway, ladder_at, reach, solids_in};
#[cfg(test)]
pub(crate) use tests::assert_rules_hold;

use crate::build::{Block, Build};
use crate::catalog::house::{ROOF_CELLS, SIZE, Style, Top};
use crate::space::{Cell, CellBox, Side};

/// How many cells away a block can still change a house's shape or what its details may be.
const INFLUENCE: i32 = SIZE + 1;

/// The cells of a house whose minimum corner is at `at`.
fn cells(at: Cell) -> CellBox {
    CellBox::new(at, IVec3::splat(SIZE))
}

/// The cells that the roof of a house at `at` may take.
pub(crate) fn above(at: Cell) -> CellBox {
    CellBox::new(at + IVec3::Y * SIZE, IVec3::new(SIZE, ROOF_CELLS, SIZE))
}

/// A block's house style, or `None` if the block is not a house.
fn style(build: &Build, block: Block) -> Option<&Style> {
    build.catalog()[block.kind].house()
}

/// The block in a cell, unless that block is part of a figure. Houses ignore figures, so that a house keeps its door
/// while a knight stands in front of it.
fn fixture_at(build: &Build, cell: Cell) -> Option<Block> {
    build.outermost_at(cell).filter(|block| !build.catalog()[block.kind].is_figure())
}

/// Whether the cells are empty or hold only figures.
fn is_clear(build: &Build, cells: CellBox) -> bool {
    build.is_vacant(cells) || build.blocks_in(cells).all(|block| build.catalog()[block.kind].is_figure())
}

/// The house whose minimum corner is exactly at `at`.
fn starting_at(build: &Build, at: Cell) -> Option<Block> {
    build.house_at(at).filter(|house| house.at == at)
}

/// The houses that reach into a region.
///
/// Every house covers exactly one cell whose coordinates are all multiples of `SIZE`, so only those cells are looked
/// at.
pub(crate) fn within(build: &Build, region: CellBox) -> impl Iterator<Item = Block> {
    let (first, last) =
        (region.min.0.div_euclid(IVec3::splat(SIZE)), (region.end() + SIZE - 2).div_euclid(IVec3::splat(SIZE)));
    let points = CellBox::new(Cell(first), last - first + 1).cells().map(|point| Cell(point.0 * SIZE));
    points.filter_map(|point| build.house_at(point)).filter(move |house| cells(house.at).intersection(region).is_some())
}

/// The houses whose minimum corners are in a region. Regions that do not overlap never share a house.
pub(crate) fn starting_in(build: &Build, region: CellBox) -> impl Iterator<Item = Block> {
    build
        .has_houses()
        .then(|| within(build, region))
        .into_iter()
        .flatten()
        .filter(move |house| region.contains(house.at))
}

/// The houses whose look may depend on what is in a region.
pub(crate) fn shaped_by(build: &Build, region: CellBox) -> impl Iterator<Item = Block> {
    let mut near = region.grown(INFLUENCE);
    // A house's foundation goes down to the ground.
    near.size.y += if build.has_landscape() { foundation::DEEPEST } else { 0 };
    build.has_houses().then(|| within(build, near)).into_iter().flatten()
}

pub(crate) fn has_a_terrace(build: &Build, house: Block) -> bool {
    cover_at(build, house.at) == Some(Cover::Terrace)
}

/// The point of a house's pitched roof that is over its centre.
pub(crate) fn peak(build: &Build, house: Block) -> Option<Vec3> {
    let shape = shape::Shape::of(build, house.at, style(build, house)?);
    let Top::Roof([height, ..]) = shape.top(Side::South, Side::East) else { return None };
    Some(cells(house.at).bounds().centre() + Vec3::Y * (1.0 + f32::from(height) / 100.0))
}
