//! Houses: the shape that their neighbours give them, and the details that the solver chooses.
//!
//! The shape is derived whenever it is needed. The details are stored in the blocks, so that they
//! belong to the edit that chose them.

mod detail;
mod foundation;
mod shape;
mod site;
#[cfg(test)]
mod tests;

pub(crate) use detail::{complete, follow, reroll};
use foundation::Foundation;
pub(crate) use foundation::{below, over, stands_in_water, waterlines};
use glam::IVec3;
use shape::Shape;
use site::Site;
#[cfg(test)]
pub(crate) use tests::assert_rules_hold;

use crate::build::{Block, Build};
use crate::catalog::Solid;
use crate::catalog::house::{Detail, ROOF_CELLS, SIZE, Sink, Style, wings};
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
    build.block_at(cell).filter(|block| !build.catalog()[block.kind].is_figure())
}

/// Whether the cells are empty or hold only figures.
fn is_clear(build: &Build, cells: CellBox) -> bool {
    build.is_vacant(cells) || build.blocks_in(cells).all(|block| build.catalog()[block.kind].is_figure())
}

/// The house whose minimum corner is exactly at `at`.
fn starting_at(build: &Build, at: Cell) -> Option<Block> {
    build.block_at(at).filter(|&block| block.at == at && style(build, block).is_some())
}

/// The houses that reach into a region.
///
/// Every house covers exactly one cell whose coordinates are all multiples of `SIZE`, so only those cells are looked
/// at.
pub(crate) fn within(build: &Build, region: CellBox) -> impl Iterator<Item = Block> {
    let (first, last) =
        (region.min.0.div_euclid(IVec3::splat(SIZE)), (region.end() + SIZE - 2).div_euclid(IVec3::splat(SIZE)));
    let points = CellBox::new(Cell(first), last - first + 1).cells().map(|point| Cell(point.0 * SIZE));
    let blocks = points.filter_map(|point| build.block_at(point));
    blocks.filter(move |&block| style(build, block).is_some() && cells(block.at).intersection(region).is_some())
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

/// The house whose roof may reach into `cell`, which must be empty.
pub(super) fn beneath(build: &Build, cell: Cell) -> Option<Block> {
    build.block_at(cell - IVec3::Y * ROOF_CELLS).filter(|&block| style(build, block).is_some())
}

/// The collision solids of a house's roof, railings and foundation, in world coordinates. A block that is not a house
/// has none.
pub(super) fn solids(build: &Build, block: Block) -> impl Iterator<Item = Solid> {
    let (shape, centre) = (style(build, block).map(|_| Shape::of(build, block.at)), cells(block.at).bounds().centre());
    let tops = shape
        .into_iter()
        .flat_map(move |shape| wings().filter_map(move |(out, along)| shape.top(out, along).solid(out, along, centre)));
    let pieces = foundation_pieces(build, block).into_iter().filter(|piece| piece.is_solid);
    tops.chain(pieces.map(move |piece| Solid::Box(piece.bounds.shifted(centre))))
}

/// The boxes of a house's plinth, quay or stilts, in metres from its centre.
fn foundation_pieces(build: &Build, house: Block) -> Vec<foundation::Piece> {
    let found = style(build, house).and_then(|style| Some((style, Foundation::of(build, house.at)?)));
    found.map(|(style, foundation)| foundation.pieces(build, house, style)).unwrap_or_default()
}

/// The roofs, railings and foundations that may reach into a region.
pub(crate) fn solids_in(build: &Build, region: CellBox) -> impl Iterator<Item = Solid> {
    let lowered = CellBox::new(region.min - IVec3::Y * ROOF_CELLS, region.size + IVec3::Y * (ROOF_CELLS - 1));
    let reach = if build.has_landscape() { foundation::reaching(region).union(lowered) } else { lowered };
    within(build, reach).flat_map(|house| solids(build, house))
}

/// Sends a house's polygons to `sink`, in metres from its centre. The house need not be in the build yet.
pub(crate) fn draw(build: &Build, house: Block, sink: &mut Sink) {
    draw_without_details(build, house, sink);
    shown_details(build, house).for_each(|(detail, facing)| detail.draw(facing, sink));
}

/// Sends the polygons of a house's shell, trim and foundation to `sink`, as [`draw`] does.
pub(crate) fn draw_without_details(build: &Build, house: Block, sink: &mut Sink) {
    let Some(style) = style(build, house) else { return };
    Shape::of(build, house.at).wings().for_each(|wing| wing.draw(style, sink));
    foundation_pieces(build, house).into_iter().for_each(|piece| piece.draw(sink));
}

/// The details that can be seen on a block, each with the way that it faces. A block that is not a house has none.
pub(crate) fn shown_details(build: &Build, house: Block) -> impl Iterator<Item = (&Detail, Side)> {
    let sites = style(build, house).into_iter().flat_map(move |style| {
        Site::all_of(house.at).map(move |site| (site, &style.details[usize::from(site.choice(house))]))
    });
    sites.filter(|(_, detail)| !detail.faces.is_empty()).filter_map(|(site, detail)| {
        // The stored detail may not suit its site while the house or a neighbour is being carried.
        let surroundings = site.surroundings(build);
        surroundings.allow(build, detail).then_some((detail, surroundings.facing))
    })
}
