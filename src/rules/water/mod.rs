//! Water: the sea, and ponds. It is no block. It fills the open cells that it reaches, and blocks displace it.

mod pond;
#[cfg(test)]
mod tests;

use glam::{IVec3, Vec3};
pub(crate) use pond::{drain, fill, ponds};

use super::stack;
use crate::build::{Block, Build, Op, Refusal, Transaction};
use crate::catalog::{Kind, Sprite, State};
use crate::space::{CELL, Cell, CellBox, Ray};

/// How many metres the surface is below the top of the water's highest cells, so that a bank of the same height is dry.
pub(crate) const FREEBOARD: f32 = 0.2;

/// The height in metres of the surface of water that fills the cells below `level`.
pub(crate) fn surface_height(level: i32) -> f32 {
    level as f32 * CELL - FREEBOARD
}

/// The height in metres of the sea's surface, if there is a sea.
pub(crate) fn sea_surface(build: &Build) -> Option<f32> {
    (build.sea() > 0).then(|| surface_height(build.sea().into()))
}

/// Whether water can be in a cell: it is above the lawn, and empty or holds something like a fence or a reed.
pub(crate) fn can_flow_into(build: &Build, cell: Cell) -> bool {
    cell.0.y >= 0 && build.outermost_at(cell).is_none_or(|block| !build.catalog()[block.kind].holds_water())
}

/// Whether there is water in a cell, inside the build or not. A fence, a reed or the like may stand in it.
pub fn is_wet(build: &Build, cell: Cell) -> bool {
    build.is_pond(cell) || (cell.0.y < build.sea().into() && can_flow_into(build, cell))
}

/// Whether a cell lies on the surface of water.
pub(crate) fn has_surface_under(build: &Build, cell: Cell) -> bool {
    is_wet(build, cell - IVec3::Y) && cell.0.y >= build.sea().into() && !build.is_pond(cell)
}

/// The first cell at or above this one that is not under water.
pub(crate) fn above(build: &Build, cell: Cell) -> Cell {
    let mut cell = if is_wet(build, cell) { Cell(cell.0.with_y(cell.0.y.max(build.sea().into()))) } else { cell };
    while build.is_pond(cell) {
        cell.0.y += 1;
    }
    cell
}

/// The height in metres of the surface of the water that a cell is in.
pub(crate) fn surface_over(build: &Build, cell: Cell) -> Option<f32> {
    is_wet(build, cell).then(|| surface_height(above(build, cell).0.y))
}

/// The point of the surface that is above a point, if that point is under water.
pub(crate) fn surface_above(build: &Build, point: Vec3) -> Option<Vec3> {
    surface_over(build, Cell::containing(point)).filter(|&height| height > point.y).map(|height| point.with_y(height))
}

/// The build's layer of cells in which the sea's surface is.
pub(crate) fn top_of_the_sea(build: &Build) -> Option<CellBox> {
    (build.sea() > 0).then(|| CellBox::new(Cell::new(0, i32::from(build.sea()) - 1, 0), build.cells().size.with_y(1)))
}

/// Every cell of the build that holds water and no block.
pub fn cells(build: &Build) -> impl Iterator<Item = Cell> {
    let sea = CellBox::new(Cell::default(), build.cells().size.with_y(build.sea().into())).cells();
    sea.chain(build.pond_cells_in(build.cells())).filter(|&cell| build.block_at(cell).is_none())
}

/// How many [`cells`] hold water.
pub fn volume(build: &Build) -> u64 {
    let sea = CellBox::new(Cell::default(), build.cells().size.with_y(build.sea().into()));
    let in_ponds = build.pond_cells_in(build.cells()).filter(|&cell| build.block_at(cell).is_none());
    sea.volume() - build.count_occupied(sea) + in_ponds.count() as u64
}

/// Where a ray from above meets water within `reach`: the distance, and the cell that lies on the surface there.
pub(crate) fn hit(build: &Build, ray: Ray, reach: f32) -> Option<(f32, Cell)> {
    let at_level = |level: i32| {
        let distance = (surface_height(level) - ray.origin().y) / ray.direction().y;
        let cell = Cell(Cell::containing(ray.at(distance)).0.with_y(level));
        ((0.0..=reach).contains(&distance) && has_surface_under(build, cell)).then_some((distance, cell))
    };
    let lowest = i32::from(build.sea()).max(1);
    let highest = if build.has_ponds() { build.cells().size.y } else { build.sea().into() };
    (lowest..=highest).rev().filter(|_| ray.direction().y < 0.0).find_map(at_level)
}

/// The state that a block would be put in, if it has a flame whose foot is under water.
pub(crate) fn would_douse(build: &Build, block: Block) -> Option<State> {
    let kind = &build.catalog()[block.kind];
    let state = kind.doused(block.state)?;
    let (frame, room) = (block.frame(build.catalog()), block.room(build.catalog()));
    let is_under_water = |sprite: &Sprite| {
        let foot = Cell::containing(frame.to_world(sprite.centre - Vec3::Y * sprite.size.y / 2.0));
        let foot = Cell(foot.0.clamp(room.min.0, room.end() - 1));
        foot.0.y < build.sea().into() || build.is_pond(foot)
    };
    kind.sprites.iter().any(is_under_water).then_some(state)
}

fn douse(transaction: &mut Transaction, blocks: Vec<Block>) {
    for block in blocks {
        if let Some(state) = would_douse(transaction.build(), block).filter(|_| transaction.build().holds(block)) {
            transaction.replace(block, Block { state, ..block });
        }
    }
}

/// Puts out every fire that is under water.
pub(crate) fn douse_all(transaction: &mut Transaction) {
    let build = transaction.build();
    if build.has_water() {
        douse(transaction, build.blocks_of(Kind::may_give_light).collect());
    }
}

/// Lets water answer what a transaction has done: ponds spread or drain, what they bore comes down, and fires go out.
pub(crate) fn settle(transaction: &mut Transaction) -> Result<(), Refusal> {
    if !transaction.build().has_landscape() {
        return Ok(());
    }
    // A house that loses its water may fall through another pond's wall, so this goes on until nothing more happens.
    let mut seen = 0;
    while seen < transaction.ops().len() {
        let start = seen;
        pond::follow(transaction, start);
        seen = transaction.ops().len();
        stack::follow_water(transaction, start)?;
    }
    let (build, ops) = (transaction.build(), transaction.ops());
    let mut suspects = Vec::new();
    for &op in ops {
        match op {
            Op::Add(block) => suspects.push(block),
            Op::Pond { cell, is_full: true } => suspects.extend(build.block_at(cell)),
            Op::Sea { .. } => suspects.extend(build.blocks_of(Kind::may_give_light)),
            _ => {}
        }
    }
    suspects.retain(|block| build.catalog()[block.kind].may_give_light());
    douse(transaction, suspects);
    Ok(())
}
