//! Ponds. A pond is a set of cells that hang together by their faces, and its *level* is just above the highest.
//!
//! Every pond is *held*: each cell below its level that touches it is part of it, or keeps water out. So a pond never
//! hangs in the air, and any one cell of its top layer is enough to store it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::can_flow_into;
use crate::build::{Build, MAX_POND, Op, Refusal, Transaction};
use crate::space::{Cell, Side};

/// A gap that is wider than this many cells is not told from open ground.
const WIDEST_GAP: i32 = 24;

/// Fills the hollow that a cell is in, up to the top of that cell.
pub(crate) fn fill(transaction: &mut Transaction, cell: Cell) -> Result<(), Refusal> {
    let build = transaction.build();
    if !build.cells().contains(cell) || !can_flow_into(build, cell) || cell.0.y < build.sea().into() {
        return Err(Refusal::NoHollow(cell));
    }
    if !build.is_pond(cell) {
        hollow(build, cell)?.into_iter().for_each(|cell| transaction.set_pond(cell, true));
    }
    Ok(())
}

/// Drains the pond that a cell is in.
pub(crate) fn drain(transaction: &mut Transaction, cell: Cell) -> Result<(), Refusal> {
    if !transaction.build().is_pond(cell) {
        return Err(Refusal::NoPond(cell));
    }
    gather(transaction.build(), cell, &mut FxHashSet::default())
        .into_iter()
        .for_each(|cell| transaction.set_pond(cell, false));
    Ok(())
}

/// One cell in the top layer of each pond, in an order that depends only on where the ponds are.
pub(crate) fn ponds(build: &Build) -> Vec<Cell> {
    ponds_among(build, build.pond_cells_in(build.cells())).into_iter().map(|pond| top_of(&pond)).collect()
}

/// The cells of each pond that any of these cells is in.
fn ponds_among(build: &Build, cells: impl Iterator<Item = Cell>) -> Vec<Vec<Cell>> {
    let mut seen = FxHashSet::default();
    cells.map(|cell| gather(build, cell, &mut seen)).filter(|pond| !pond.is_empty()).collect()
}

/// The cells of the pond that `start` is in, unless they have been seen.
fn gather(build: &Build, start: Cell, seen: &mut FxHashSet<Cell>) -> Vec<Cell> {
    let mut is_new = |cell: &Cell| build.is_pond(*cell) && seen.insert(*cell);
    let (mut cells, mut next) = (Vec::from_iter(Some(start).filter(&mut is_new)), 0);
    while let Some(&cell) = cells.get(next) {
        cells.extend(neighbours(cell).filter(&mut is_new));
        next += 1;
    }
    cells
}

fn neighbours(cell: Cell) -> impl Iterator<Item = Cell> {
    Side::ALL.into_iter().map(move |side| cell + side.step())
}

/// The first cell of a pond's top layer, from the north-west.
fn top_of(pond: &[Cell]) -> Cell {
    pond.iter().copied().min_by_key(|Cell(at)| (Reverse(at.y), at.z, at.x)).unwrap_or_default()
}

/// The cells that water fills from `start` without rising above it, if it is held there.
///
/// The search heads for the build's nearest edge, so that it soon finds a spill on open ground.
fn hollow(build: &Build, start: Cell) -> Result<Vec<Cell>, Refusal> {
    let size = build.cells().size.xz();
    let to_the_edge = |Cell(at): Cell| at.xz().min(size - 1 - at.xz()).min_element();
    // Each cell comes with the index of the one that it was reached from.
    let (mut cells, mut indices) = (vec![(start, 0)], FxHashMap::from_iter([(start, 0)]));
    let mut edge = BinaryHeap::from([(Reverse(to_the_edge(start)), 0)]);
    while let Some((Reverse(distance), index)) = edge.pop() {
        let cell = cells[index].0;
        if distance < 0 || cell.0.y < build.sea().into() {
            let way_back = std::iter::successors(Some(index), |&index| (index > 0).then(|| cells[index].1));
            return Err(Refusal::Spills(narrowest(build, way_back.map(|index| cells[index].0))));
        }
        if cells.len() > MAX_POND {
            return Err(Refusal::PondTooLarge);
        }
        for next in neighbours(cell).filter(|next| next.0.y <= start.0.y) {
            if !indices.contains_key(&next) && can_flow_into(build, next) {
                indices.insert(next, cells.len());
                edge.push((Reverse(to_the_edge(next)), cells.len()));
                cells.push((next, index));
            }
        }
    }
    Ok(cells.into_iter().map(|(cell, _)| cell).collect())
}

/// The gap that water spills through: the cell of its way out that is most closely hemmed in from both sides.
fn narrowest(build: &Build, way_back: impl Iterator<Item = Cell>) -> Cell {
    let free = |cell: Cell, step: IVec3| (1..=WIDEST_GAP).find(|&far| !can_flow_into(build, cell + step * far));
    let width = |cell: Cell, step: IVec3| Some(free(cell, step)? + free(cell, -step)?);
    let gap = |cell: &Cell| [IVec3::X, IVec3::Z].map(|step| width(*cell, step).unwrap_or(i32::MAX)).into_iter().min();
    way_back.filter(|&cell| build.cells().contains(cell)).min_by_key(gap).unwrap_or_default()
}

/// Keeps every pond held after the operations from `start` on. Blocks displace water, and a pond spreads into a cell
/// that is opened beside it. If it would then spill, all of it drains.
pub(super) fn follow(transaction: &mut Transaction, start: usize) {
    let (build, ops) = (transaction.build(), &transaction.ops()[start..]);
    if !build.has_ponds() {
        return;
    }
    let (mut displaced, mut suspects) = (Vec::new(), Vec::new());
    let is_dry_and_open = |cell: &Cell| !build.is_pond(*cell) && can_flow_into(build, *cell);
    for &op in ops {
        match op {
            Op::Add(block) => {
                displaced.extend(block.cells(build.catalog()).cells().filter(|&cell| build.is_pond(cell)))
            }
            Op::Remove(block) => {
                let opened = block.cells(build.catalog()).cells().filter(is_dry_and_open);
                suspects.extend(opened.flat_map(neighbours).filter(|&cell| build.is_pond(cell)));
            }
            // An undo in company fills and drains single cells, whatever has become of their surroundings.
            Op::Pond { cell, is_full: true } => suspects.push(cell),
            Op::Pond { cell, is_full: false } => suspects.extend(neighbours(cell).filter(|&cell| build.is_pond(cell))),
            Op::Sea { .. } => suspects.extend(build.pond_cells_in(build.cells())),
            _ => {}
        }
    }
    displaced.retain(|&cell| !can_flow_into(build, cell));
    displaced.into_iter().for_each(|cell| transaction.set_pond(cell, false));

    // The highest goes first, because it may swallow the others.
    let mut ponds = ponds_among(transaction.build(), suspects.into_iter());
    ponds.sort_by_cached_key(|pond| Reverse(top_of(pond).0.y));
    for pond in ponds {
        match hollow(transaction.build(), top_of(&pond)) {
            Ok(cells) => cells.into_iter().for_each(|cell| transaction.set_pond(cell, true)),
            Err(_) => pond.into_iter().for_each(|cell| transaction.set_pond(cell, false)),
        }
    }
}
