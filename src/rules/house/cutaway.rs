//! The cutaway: a view from above in which the houses over one floor are gone, and that floor's rooms lie open.

use glam::IVec3;

use super::SIZE;
use crate::build::{Block, Build};
use crate::space::{CellBox, Side};

impl Build {
    /// A copy to look at and aim at, cut open at the storey whose floor is at a height.
    ///
    /// The houses above stay in the copy, because stairs and roofs depend on them, but they are not drawn. What is in
    /// them, and what stands on any house that is hidden or cut open, is left out.
    pub(crate) fn cut_at(&self, floor: i32) -> Self {
        let mut hidden = rustc_hash::FxHashSet::default();
        for house in self.houses_in(self.cells()).filter(|house| house.at.0.y + SIZE > floor) {
            let own = house.cells(self.catalog());
            let first = if house.at.0.y > floor { 0 } else { SIZE };
            let over = if self.house_beside(house, Side::Up).is_some() { 0 } else { 2 * SIZE };
            let region = CellBox::new(own.min + IVec3::Y * first, own.size.with_y(SIZE + over - first));
            if region.size.y > 0 {
                hidden.extend(
                    self.objects_in(region).filter(|block| !self.is_land(block.at)).chain(self.flats_in(region)),
                );
            }
        }
        let mut copy = self.without(hidden);
        copy.cutaway = Some(floor);
        copy
    }

    /// Whether a house is wholly hidden by the cutaway.
    pub(crate) fn is_cut_away(&self, house: Block) -> bool {
        self.cutaway.is_some_and(|floor| house.at.0.y > floor)
    }

    /// Whether the cutaway takes a house's top off, or hides it altogether.
    pub(crate) fn is_cut_open(&self, house: Block) -> bool {
        self.cutaway.is_some_and(|floor| house.at.0.y + SIZE > floor)
    }

    /// The lowest floor of any house that is higher than `floor`, or the lowest of all if that is `None`.
    pub(crate) fn floor_above(&self, floor: Option<i32>) -> Option<i32> {
        self.houses_in(self.cells()).map(|house| house.at.0.y).filter(|&own| Some(own) > floor).min()
    }
}
