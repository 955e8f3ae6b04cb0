//! How blocks lie inside houses.
//!
//! A house's walls, floor and ceiling take no cells. They lie on the faces of its box, so they part the blocks on their
//! two sides and can hold either. A block that is put down may not go through them. One that an edit of the houses
//! leaves half in a wall stays where it is, and so a file may have such a block too.

use glam::{IVec3, Vec3};
use smallvec::SmallVec;

use super::{Block, Build, NamedBlock, Objection, Refusal};
use crate::catalog::house::SIZE;
use crate::space::{Cell, CellBox, Side};

impl Build {
    /// The house that is joined to this one on a side. `house` need not be in the build.
    pub(crate) fn house_beside(&self, house: Block, side: Side) -> Option<Block> {
        let at = house.at + side.step() * SIZE;
        self.house_at(at).filter(|next| next.at == at)
    }

    /// The house that shares a room with this one on a side, with no partition between them.
    pub(crate) fn open_neighbour(&self, house: Block, side: Side) -> Option<Block> {
        let is_level = side.axis() != 1 && !house.partitions.has(side);
        self.house_beside(house, side).filter(|next| is_level && !next.partitions.has(side.opposite()))
    }

    /// The house whose wall, floor or ceiling is on one side of a cell. Of two, it is the one that the cell is in.
    pub(crate) fn wall_beside(&self, cell: Cell, side: Side) -> Option<Block> {
        match (self.house_at(cell), self.house_at(cell + side.step())) {
            (Some(own), next) if next == Some(own) || self.open_neighbour(own, side).is_some() => None,
            (own, next) => own.or(next),
        }
    }

    /// What something in a cell meets on one side: a house's wall, floor or ceiling, or else the next cell's block.
    #[inline]
    pub(crate) fn facing(&self, cell: Cell, side: Side) -> Option<Block> {
        self.wall_beside(cell, side).or_else(|| self.objects.at(cell + side.step()))
    }

    /// The blocks that bear on one side of a block, which need not be in the build. A house's contents bear on the
    /// inside of its faces, so those that stand on its floor are on its upper side.
    #[inline]
    pub(crate) fn contacts(&self, block: Block, side: Side) -> impl Iterator<Item = Block> {
        let cells = block.cells(&self.catalog);
        let is_near_a_house = self.has_houses_in(cells.grown(1)) || self.catalog[block.kind].house().is_some();
        let near_a_house = if is_near_a_house { self.contacts_near_a_house(block, side) } else { SmallVec::new() };
        (!is_near_a_house).then(|| self.beside(cells, side)).into_iter().flatten().chain(near_a_house)
    }

    fn contacts_near_a_house(&self, block: Block, side: Side) -> SmallVec<[Block; 2]> {
        let (cells, mut found) = (block.cells(&self.catalog), SmallVec::new());
        let mut add = |other: Block| {
            if !found.iter().rev().any(|&known| known == other) {
                found.push(other);
            }
        };
        if self.catalog[block.kind].house().is_none() {
            cells.beside(side).cells().filter_map(|cell| self.facing(cell - side.step(), side)).for_each(&mut add);
        } else {
            // A block that goes through a face of the house does not bear on it.
            let ends_at = |layer: CellBox| {
                move |other: &Block| other.cells(&self.catalog).intersection(layer.beside(side.opposite())).is_none()
            };
            let (outer, inner) = (cells.beside(side), cells.beside(side.opposite()).shifted(side.step()));
            outer.cells().filter_map(|cell| self.outermost_at(cell)).filter(ends_at(outer)).for_each(&mut add);
            if self.open_neighbour(block, side.opposite()).is_none() {
                self.objects.within(inner).filter(ends_at(inner)).for_each(&mut add);
            }
        }
        // A weld holds through a wall.
        if block.weld.is_some() {
            self.beside(cells, side).filter(|other| other.weld == block.weld).for_each(add);
        }
        found
    }

    /// The heights at which something would stop if it fell from a cell: on the first object under it, and on the first
    /// floor or top of a house. Each comes with that block, or with none for the ground.
    pub(crate) fn stops_under(&self, cell: Cell, is_a_house: bool) -> impl Iterator<Item = (i32, Option<Block>)> {
        let top_in = |layer: &super::Layer| {
            let top = layer.floor_under(cell);
            (top, layer.at(Cell(cell.0.with_y(top - 1))))
        };
        let own = self.house_at(cell).filter(|_| !is_a_house).map(|house| (house.at.0.y, Some(house)));
        [top_in(&self.objects)].into_iter().chain(own.or_else(|| self.has_houses().then(|| top_in(&self.houses))))
    }

    /// The height of the first surface under a cell: the top of a block, the floor of its house, or the ground.
    pub(crate) fn floor_under(&self, cell: Cell) -> i32 {
        self.stops_under(cell, false).map(|(height, _)| height).max().unwrap_or(0)
    }

    /// Whether all of some cells are in one room, with no wall, partition or floor between any two of them.
    pub(crate) fn is_in_one_room(&self, cells: CellBox) -> bool {
        let leads_on = |house: Block, side: Side| {
            let beyond = house.cells(&self.catalog).beside(side);
            beyond.intersection(cells).is_none() || self.open_neighbour(house, side).is_some()
        };
        self.house_at(cells.min).is_some()
            && self.houses_in(cells).all(|house| Side::ALL.into_iter().all(|side| leads_on(house, side)))
    }

    pub(crate) fn is_in_a_house(&self, point: Vec3) -> bool {
        self.house_at(Cell::containing(point)).is_some()
    }

    /// Whether any of a block is inside a house, and it is not a house itself.
    pub(crate) fn is_indoors(&self, block: Block) -> bool {
        self.has_houses_in(block.room(&self.catalog)) && self.catalog[block.kind].house().is_none()
    }

    /// Checks that no house's wall or floor goes through a block. For a house, checks that its own go through none.
    pub(crate) fn check_walls(&self, block: Block) -> Result<(), Refusal> {
        let (catalog, room) = (self.catalog(), block.room(&self.catalog));
        let clash = if catalog[block.kind].house().is_some() {
            let is_cut = |object: &Block| {
                let cells = object.cells(catalog);
                !room.encloses(cells) && !self.is_in_one_room(cells)
            };
            self.objects.within(room).find(is_cut)
        } else {
            self.houses_in(room).next().filter(|_| !self.is_in_one_room(room))
        };
        clash.map_or(Ok(()), |other| Err(Objection::Overlaps(NamedBlock::new(other, catalog)).to(block, catalog)))
    }

    /// The blocks and flat things that are wholly inside some of these houses.
    pub(crate) fn contents_of(&self, houses: &[Block]) -> Vec<Block> {
        let corners: rustc_hash::FxHashSet<_> = houses.iter().map(|house| house.at).collect();
        let is_inside = |cell| self.house_at(cell).is_some_and(|house| corners.contains(&house.at));
        let mut contents = Vec::new();
        for room in houses.iter().map(|house| CellBox::new(house.at, IVec3::splat(SIZE))) {
            let own = self.objects.within(room).chain(self.flats_in(room)).filter(|block| room.contains(block.at));
            contents.extend(own.filter(|block| block.room(&self.catalog).cells().all(is_inside)));
        }
        contents
    }

    /// These blocks, followed by the contents of the houses among them that they lack.
    pub(crate) fn with_contents(&self, mut blocks: Vec<Block>) -> Vec<Block> {
        let houses: Vec<_> =
            blocks.iter().copied().filter(|block| self.catalog[block.kind].house().is_some()).collect();
        let contents = self.contents_of(&houses);
        if !contents.is_empty() {
            let known: rustc_hash::FxHashSet<_> = blocks.iter().copied().collect();
            blocks.extend(contents.into_iter().filter(|block| !known.contains(block)));
        }
        blocks
    }
}
