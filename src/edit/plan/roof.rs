//! A gabled roof over a rectangle.
//!
//! Each slope is a band of wedges: an upright one on an inverted one, so that it is smooth above and below. The band
//! overhangs by a cell, and so hides the steps of the gable behind it.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::{LONGEST, Plan, oriented};
use crate::build::{Block, Build};
use crate::catalog::house::WALLS;
use crate::catalog::{Catalog, Kind, KindId};
use crate::space::{Cell, CellBox, Side};

/// The most blocks that are followed around the top of a building's walls.
const MAX_FOLLOWED: usize = 4096;

/// The highest of the built blocks that stand on each other from this one up.
pub(crate) fn top_of(build: &Build, block: Block) -> Block {
    let catalog = build.catalog();
    let above = |below: &Block| {
        let next = build.object_at(below.cells(catalog).beside(Side::Up).min);
        next.filter(|next| !catalog[next.kind].is_landscape())
    };
    std::iter::successors(Some(block), above).last().unwrap_or(block)
}

/// The layer of cells on top of the walls that a block is part of.
pub(crate) fn over_the_walls_of(build: &Build, block: Block) -> CellBox {
    let (catalog, top) = (build.catalog(), top_of(build, block));
    let height = top.room(catalog).end().y;
    let (mut seen, mut waiting, mut all) = (FxHashSet::from_iter([top]), vec![top], top.room(catalog));
    while let Some(next) = waiting.pop().filter(|_| seen.len() < MAX_FOLLOWED) {
        all = all.union(next.room(catalog));
        let highest_layer = next.room(catalog).beside(Side::Up).shifted(IVec3::NEG_Y);
        let neighbours = WALLS.into_iter().flat_map(|side| build.blocks_in(highest_layer.beside(side)));
        let is_level = |other: &Block| !catalog[other.kind].is_landscape() && other.room(catalog).end().y == height;
        waiting.extend(neighbours.filter(|other| is_level(other) && seen.insert(*other)));
    }
    all.beside(Side::Up)
}

/// A kind of one cell that looks like a wall of another.
fn filler_for(wall: Option<KindId>, catalog: &Catalog) -> Option<KindId> {
    let is_a_filler = |kind: &Kind| kind.size() == IVec3::ONE && kind.solid().is_some() && !kind.may_give_light();
    let mut fillers = catalog.kinds().filter(|(_, kind)| is_a_filler(kind) && kind.foreign().is_none());
    let plain = fillers.next().map(|(id, _)| id);
    let alike = wall.and_then(|wall| fillers.find(|(_, kind)| kind.has_the_texture_of(&catalog[wall])));
    let alike = alike
        .map(|(id, _)| id)
        .filter(|&id| plain.is_none_or(|plain| !catalog[id].has_the_texture_of(&catalog[plain])));
    wall.filter(|&wall| is_a_filler(&catalog[wall])).or(alike).or(plain)
}

/// A roof of `covering` on a layer of cells. Its ridge runs the longer way, unless it `is_turned`.
pub(crate) fn gabled(build: &Build, base: CellBox, covering: Block, is_turned: bool) -> Plan {
    let catalog = build.catalog();
    let size = base.size.min(IVec3::splat(LONGEST));
    let (ridge, span) = if (size.x >= size.z) != is_turned { (0, 2) } else { (2, 0) };
    let cell = |along: i32, across: i32, y: i32| {
        let mut offset = IVec3::Y * y;
        (offset[ridge], offset[span]) = (along, across);
        base.min + offset
    };
    // The gables continue whatever the corner of the building is made of.
    let wall = build.block_at(cell(0, 0, -1)).filter(|wall| !catalog[wall.kind].is_landscape());
    let filler = filler_for(wall.map(|wall| wall.kind), catalog);
    let gable =
        filler.map(|kind| Block::new(kind, Cell::default(), wall.map_or(catalog[kind].colour(), |wall| wall.colour)));
    let cap = filler_for(None, catalog).map(|kind| Block::new(kind, Cell::default(), covering.colour));

    let mut blocks = Vec::new();
    for (along, across) in (-1..=size[ridge]).flat_map(|along| (-1..=size[span]).map(move |across| (along, across))) {
        let from_the_far_side = size[span] - 1 - across;
        let (height, uphill) = (across.min(from_the_far_side), Side::along(span, across < from_the_far_side));
        let is_a_gable = along == 0 || along == size[ridge] - 1;
        let mut put =
            |block: Option<Block>, y: i32| blocks.extend(block.map(|block| block.moved_to(cell(along, across, y))));
        if across == from_the_far_side {
            // Over an odd width the slopes do not meet, so a flat cap lies between them.
            put(cap, height - 1);
        } else {
            put(Some(Block { orientation: oriented(Side::Up, uphill), ..covering }), height);
            let underside = Block { orientation: oriented(Side::Down, uphill.opposite()), ..covering };
            put(if is_a_gable && height > 0 { gable } else { Some(underside).filter(|_| height >= 0) }, height - 1);
        }
        (0..height - 1).filter(|_| is_a_gable).for_each(|y| put(gable, y));
    }
    Plan::adding(build, covering.moved_to(base.min), blocks)
}
