//! Lays a mix of kinds and colours. Each place always gets the same ingredient, so a preview does not flicker.

use glam::IVec3;

use super::{Plan, places_in, tiled};
use crate::build::{Block, Build};
use crate::solver::scramble;
use crate::space::{Cell, CellBox};

/// The most cells that are filled at once.
pub(crate) const MAX_CELLS: u64 = 500_000;

/// One of some ingredients, chosen by a place.
fn chosen(ingredients: &[Block], Cell(at): Cell) -> Option<Block> {
    let hash = at.to_array().into_iter().fold(0, |hash, coordinate| scramble(hash ^ coordinate as u64));
    ingredients.get(hash.checked_rem(ingredients.len() as u64)? as usize).copied()
}

/// Blocks of the mix that fill a box exactly, if any ingredient can.
fn filling(build: &Build, ingredients: &[Block], cells: CellBox) -> Option<Vec<Block>> {
    let catalog = build.catalog();
    let fitting: Vec<_> = ingredients.iter().copied().filter(|&own| tiled(own, cells, catalog).is_some()).collect();
    let first = chosen(&fitting, cells.min)?;
    let of_that_size: Vec<_> =
        fitting.into_iter().filter(|own| own.room(catalog).size == first.room(catalog).size).collect();
    tiled(first, cells, catalog)?.map(|block| Some(chosen(&of_that_size, block.at)?.moved_to(block.at))).collect()
}

/// Fills the free cells of a box, in pieces of the size of the largest ingredient.
pub(crate) fn filled(build: &Build, ingredients: &[Block], cells: CellBox) -> Plan {
    let sizes = ingredients.iter().map(|own| own.room(build.catalog()).size);
    let (Some(piece), true) = (sizes.max_by_key(|size| size.element_product()), cells.volume() <= MAX_CELLS) else {
        return Plan::default();
    };
    let pieces = places_in(cells.size / piece).map(|place: IVec3| CellBox::new(cells.min + place * piece, piece));
    let blocks = pieces.filter_map(|piece| filling(build, ingredients, piece)).flatten().collect();
    Plan::adding(build, ingredients[0].moved_to(cells.min), blocks)
}

/// Replaces solid blocks with the mix. A block that no ingredient fits into, or that has a shape of its own, takes only
/// an ingredient's colour. Welded blocks and houses are left alone.
pub(crate) fn brushed(build: &Build, ingredients: &[Block], blocks: impl Iterator<Item = Block>) -> Plan {
    let (catalog, mut plan) = (build.catalog(), Plan::default());
    for old in blocks {
        let kind = &catalog[old.kind];
        let is_left_alone =
            old.weld.is_some() || kind.house().is_some() || kind.foreign().is_some() || kind.is_figure();
        let alike: Vec<_> =
            ingredients.iter().copied().filter(|own| catalog[own.kind].is_land() == kind.is_land()).collect();
        let replaced = (kind.solid().is_some() || kind.is_land()).then(|| filling(build, &alike, old.room(catalog)));
        let tinted = || Some(vec![Block { colour: chosen(ingredients, old.at)?.colour, ..old }]);
        if let Some(new) = replaced.flatten().or_else(tinted).filter(|new| !is_left_alone && new[..] != [old]) {
            plan.removed.push(old);
            plan.added.extend(new);
        }
    }
    plan
}
