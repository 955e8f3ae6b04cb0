//! Clears a site for a stamp, so that the land does not fill its rooms.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use crate::build::{Block, Build, Group};
use crate::space::{Cell, CellBox, Side};

/// Puts several blocks down, and takes away the land and the plants under and among them, down to the lowest one's
/// level. There is no plan if nothing is in the way, or if the blocks are only land and plants themselves.
pub(crate) fn set_into_the_land(build: &Build, group: &Group) -> Option<Plan> {
    let catalog = build.catalog();
    let is_landscape = |block: &Block| catalog[block.kind].is_landscape();
    if !build.has_landscape() || group.single().is_some() || group.blocks().all(|block| is_landscape(&block)) {
        return None;
    }
    let mut heights = FxHashMap::default();
    for cells in group.shape() {
        for Cell(foot) in CellBox::new(Cell(cells.min.0.with_y(0)), cells.size.with_y(1)).cells() {
            heights.entry(foot).and_modify(|height| *height = cells.end().y.max(*height)).or_insert(cells.end().y);
        }
    }
    let mut seen = FxHashSet::default();
    let in_the_way = heights.into_iter().flat_map(|(foot, height)| {
        let column = CellBox::new(group.cells().min + foot, glam::IVec3::ONE.with_y(height));
        let on_top = build.objects_in(column.beside(Side::Up)).filter(|block| catalog[block.kind].nature().is_some());
        build.objects_in(column).filter(is_landscape).chain(on_top)
    });
    let removed: Vec<_> = in_the_way.filter(|&block| seen.insert(block)).collect();
    (!removed.is_empty()).then(|| Plan::exchanging(removed, group.blocks().collect()))
}
