//! The storage of one parcel's cells. Each cell costs two bytes and three bits, whatever block is in it.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::Block;
use crate::catalog::Kind;
use crate::space::{Cell, CellBox, PARCEL, ParcelPos};

const SIDE: usize = PARCEL as usize;

/// One bit for each cell of a parcel. The arrays are indexed by Y and then Z, and X is the position of the bit.
pub(crate) type Rows = [[u32; SIDE]; SIDE];

/// The mask of `length` bits from bit `start`. The length must be 1 to 32.
pub(crate) fn bit_run(start: i32, length: i32) -> u32 {
    u32::MAX >> (PARCEL - length) << start
}

/// The position of each bit that is set, lowest first.
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as i32);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A block repeated endlessly in every direction, which is what a cell stores in place of the block itself.
///
/// Equal blocks laid side by side share one pattern, so a wall of any size costs one entry. A cell's position tells
/// which repeat covers it, so the whole block can be found from any of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    /// The repeat with the smallest coordinates that are not negative.
    pub block: Block,
    /// The block's size in the world.
    pub size: IVec3,
}

impl Pattern {
    /// The pattern of which `block` is one repeat. `size` is the block's size in the world.
    pub(super) fn of(block: Block, size: IVec3) -> Self {
        let first = if size == IVec3::ONE { IVec3::ZERO } else { block.at.0.rem_euclid(size) };
        Self { block: block.moved_to(Cell(first)), size }
    }

    /// The repeat that covers a cell of the world.
    #[inline]
    pub(crate) fn block_over(&self, cell: Cell) -> Block {
        self.block.moved_to(self.corner_over(cell))
    }

    /// The minimum corner of the repeat that covers a cell of the world.
    #[inline]
    fn corner_over(&self, cell: Cell) -> Cell {
        if self.size == IVec3::ONE {
            return cell;
        }
        // Most sizes are powers of two, for which a mask gives the remainder much sooner than a division.
        let (offset, mask) = (cell.0 - self.block.at.0, self.size - 1);
        let within_block = if self.size & mask == IVec3::ZERO { offset & mask } else { offset.rem_euclid(self.size) };
        cell - within_block
    }
}

/// The contents of 32³ cells. All coordinates are local to the parcel, from 0 to 31.
///
/// The parcel lists each pattern once, and a cell stores its pattern's index in that list, called its *place*.
#[derive(Clone, Debug)]
pub(crate) struct Parcel {
    /// The place of each occupied cell's pattern.
    cells: Box<[u16; SIDE.pow(3)]>,
    /// Each pattern, and how many cells use it.
    patterns: Vec<(Pattern, u16)>,
    /// The place of each pattern that is in use.
    place_of_pattern: FxHashMap<Pattern, u16>,
    /// The places whose pattern no cell uses any more, which new patterns can reuse.
    unused_places: Vec<u16>,
    /// The place that the last fill used. The next fill usually has the same pattern, and then needs no hash look-up.
    last_place: u16,
    /// The cells that hold a block.
    pub occupied: Rows,
    /// The cells of solid blocks, which hide their neighbours' faces.
    pub opaque: Rows,
    /// The cells of land. They are not among the opaque cells, because land's slopes do not fill them.
    pub land: Rows,
}

/// Which of a parcel's masks a block's cells are in, besides that of the occupied cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Substance {
    Solid,
    Land,
    Model,
}

impl Substance {
    pub(super) fn of(kind: &Kind) -> Self {
        match kind.solid() {
            Some(_) => Self::Solid,
            None if kind.is_land() => Self::Land,
            None => Self::Model,
        }
    }
}

impl Default for Parcel {
    fn default() -> Self {
        Self {
            cells: Box::new([0; SIDE.pow(3)]),
            patterns: Vec::new(),
            place_of_pattern: FxHashMap::default(),
            unused_places: Vec::new(),
            last_place: 0,
            occupied: Rows::default(),
            opaque: Rows::default(),
            land: Rows::default(),
        }
    }
}

/// A function that selects cells: given a parcel, a Y and a Z, it returns a bitmask of cells in that row.
pub(super) trait Row: Fn(&Parcel, usize, usize) -> u32 + Copy {}

impl<F: Fn(&Parcel, usize, usize) -> u32 + Copy> Row for F {}

/// The Y and Z of each row that a box crosses.
fn rows_of(piece: CellBox) -> impl Iterator<Item = (usize, usize)> {
    let (min, end) = (piece.min.0.as_usizevec3(), piece.end().as_usizevec3());
    (min.y..end.y).flat_map(move |y| (min.z..end.z).map(move |z| (y, z)))
}

/// The index of a cell in a parcel's `cells`.
fn cell_index(at: IVec3) -> usize {
    ((at.y * PARCEL + at.z) * PARCEL + at.x) as usize
}

impl Parcel {
    pub(super) fn is_empty(&self) -> bool {
        self.place_of_pattern.is_empty()
    }

    /// The cells of a row that hold neither solid blocks nor land.
    pub(crate) fn models(&self, y: usize, z: usize) -> u32 {
        self.occupied[y][z] & !self.firm(y, z)
    }

    /// The cells of a row that hold solid blocks or land.
    pub(crate) fn firm(&self, y: usize, z: usize) -> u32 {
        self.opaque[y][z] | self.land[y][z]
    }

    pub(super) fn count_occupied(&self, piece: CellBox) -> u64 {
        let run = bit_run(piece.min.0.x, piece.size.x);
        rows_of(piece).map(|(y, z)| u64::from((self.occupied[y][z] & run).count_ones())).sum()
    }

    pub(super) fn is_free(&self, piece: CellBox) -> bool {
        let run = bit_run(piece.min.0.x, piece.size.x);
        rows_of(piece).all(|(y, z)| self.occupied[y][z] & run == 0)
    }

    /// The cells of `piece` that `row` selects.
    pub(super) fn cells_in(&self, piece: CellBox, row: impl Row) -> impl Iterator<Item = IVec3> {
        let run = bit_run(piece.min.0.x, piece.size.x);
        rows_of(piece)
            .flat_map(move |(y, z)| set_bits(row(self, y, z) & run).map(move |x| IVec3::new(x, y as i32, z as i32)))
    }

    /// The blocks in the cells of `piece` that `row` selects. `piece` is this parcel's part of `region`, and `origin`
    /// is the parcel's. A block is given only at the first of its cells that is in the region.
    pub(super) fn blocks_in(
        &self,
        piece: CellBox,
        row: impl Row,
        origin: Cell,
        region: CellBox,
    ) -> impl Iterator<Item = Block> {
        let run = bit_run(piece.min.0.x, piece.size.x);
        rows_of(piece).flat_map(move |(y, z)| {
            let mut unvisited = row(self, y, z) & run;
            std::iter::from_fn(move || {
                while unvisited != 0 {
                    let local = IVec3::new(unvisited.trailing_zeros() as i32, y as i32, z as i32);
                    let (cell, pattern) = (origin + local, self.pattern(self.place(local)));
                    let corner = pattern.corner_over(cell);
                    // The block's other cells in this row need no visit.
                    unvisited &= u32::MAX.unbounded_shl((corner.0.x + pattern.size.x - origin.0.x) as u32);
                    if corner.0.max(region.min.0) == cell.0 {
                        return Some(pattern.block.moved_to(corner));
                    }
                }
                None
            })
        })
    }

    /// The cells that do not hold the same in two parcels. `None` stands for an empty parcel.
    pub(super) fn differing_cells(a: Option<&Self>, b: Option<&Self>) -> impl Iterator<Item = IVec3> {
        // A parcel and its edited clone mostly give their patterns the same places, and then whole rows can be
        // compared.
        let numbered_alike = a.zip(b).filter(|(a, b)| {
            let mut pairs = a.patterns.iter().zip(&b.patterns);
            pairs.all(|((own, own_uses), (other, uses))| own == other || *own_uses == 0 || *uses == 0)
        });
        let is_same = move |y: usize, z: usize| {
            let row = (y * SIDE + z) * SIDE..(y * SIDE + z + 1) * SIDE;
            numbered_alike
                .is_some_and(|(a, b)| a.occupied[y][z] == b.occupied[y][z] && a.cells[row.clone()] == b.cells[row])
        };
        let rows = rows_of(ParcelPos::default().cells()).filter(move |&(y, z)| !is_same(y, z));
        let occupied = rows.flat_map(move |(y, z)| {
            let row = |parcel: Option<&Self>| parcel.map_or(0, |parcel| parcel.occupied[y][z]);
            set_bits(row(a) | row(b)).map(move |x| IVec3::new(x, y as i32, z as i32))
        });
        occupied.filter(move |&at| a.and_then(|a| a.pattern_at(at)) != b.and_then(|b| b.pattern_at(at)))
    }

    /// The Y of the highest occupied cell that is at `from` or directly below it.
    pub(super) fn highest(&self, from: IVec3) -> Option<i32> {
        (0..=from.y).rev().find(|&y| self.occupied[y as usize][from.z as usize] >> from.x & 1 == 1)
    }

    /// The place of an occupied cell's pattern. Two cells have the same place exactly when they have the same pattern.
    pub(super) fn place(&self, at: IVec3) -> u16 {
        self.cells[cell_index(at)]
    }

    /// The place of every cell, ordered by Y, then Z, then X. The value for an empty cell is meaningless.
    pub(crate) fn places(&self) -> &[u16; SIDE.pow(3)] {
        &self.cells
    }

    /// The length of the list of patterns, including unused entries. Every place is less than this number.
    pub(crate) fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    pub(crate) fn pattern(&self, place: u16) -> &Pattern {
        &self.patterns[usize::from(place)].0
    }

    #[inline]
    pub(super) fn pattern_at(&self, at: IVec3) -> Option<&Pattern> {
        (self.occupied[at.y as usize][at.z as usize] >> at.x & 1 == 1).then(|| self.pattern(self.place(at)))
    }

    /// The patterns in use, in no set order.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.place_of_pattern.keys()
    }

    /// The patterns in use, each with the number of cells that use it.
    pub(super) fn pattern_uses(&self) -> impl Iterator<Item = &(Pattern, u16)> {
        self.patterns.iter().filter(|(_, cells)| *cells > 0)
    }

    /// The smallest box that holds every occupied cell, or `None` if the parcel is empty.
    pub(super) fn extent(&self) -> Option<CellBox> {
        let rows = rows_of(ParcelPos::default().cells()).map(|(y, z)| (y as i32, z as i32, self.occupied[y][z]));
        let run = |(y, z, bits): (i32, i32, u32)| {
            let first = bits.trailing_zeros() as i32;
            CellBox::new(Cell::new(first, y, z), IVec3::new(bits.ilog2() as i32 + 1 - first, 1, 1))
        };
        rows.filter(|&(.., bits)| bits != 0).map(run).reduce(CellBox::union)
    }

    /// Updates the patterns after the parcel has moved by `shift` cells. A pattern is aligned to the world's origin, so
    /// without this update its blocks would start at the wrong cells.
    pub(super) fn rephase(&mut self, shift: IVec3) {
        let moved = |Pattern { block, size }| Pattern::of(block.moved_to(block.at + shift), size);
        self.patterns.iter_mut().for_each(|(pattern, _)| *pattern = moved(*pattern));
        self.place_of_pattern = self.place_of_pattern.drain().map(|(pattern, place)| (moved(pattern), place)).collect();
    }

    /// The place of a pattern, which is added to the list if it is not there yet.
    fn place_for(&mut self, pattern: Pattern) -> u16 {
        *self.place_of_pattern.entry(pattern).or_insert_with(|| {
            let place = self.unused_places.pop().unwrap_or_else(|| {
                self.patterns.push((pattern, 0));
                (self.patterns.len() - 1) as u16
            });
            self.patterns[usize::from(place)].0 = pattern;
            place
        })
    }

    /// Fills a box with a pattern. The cells must be free.
    pub(super) fn fill(&mut self, piece: CellBox, pattern: Pattern, substance: Substance) {
        let is_same_as_last = self
            .patterns
            .get(usize::from(self.last_place))
            .is_some_and(|(latest, uses)| *uses > 0 && *latest == pattern);
        let place = if is_same_as_last { self.last_place } else { self.place_for(pattern) };
        self.last_place = place;
        self.patterns[usize::from(place)].1 += piece.volume() as u16;
        let run = bit_run(piece.min.0.x, piece.size.x);
        for (y, z) in rows_of(piece) {
            let first = cell_index(IVec3::new(piece.min.0.x, y as i32, z as i32));
            self.cells[first..first + piece.size.x as usize].fill(place);
            self.occupied[y][z] |= run;
            match substance {
                Substance::Solid => self.opaque[y][z] |= run,
                Substance::Land => self.land[y][z] |= run,
                Substance::Model => {}
            }
        }
    }

    /// Empties a box, whose cells must all have the same pattern.
    pub(super) fn clear(&mut self, piece: CellBox) {
        let place = self.place(piece.min.0);
        let (pattern, uses) = &mut self.patterns[usize::from(place)];
        *uses -= piece.volume() as u16;
        if *uses == 0 {
            self.place_of_pattern.remove(pattern);
            self.unused_places.push(place);
        }
        let run = bit_run(piece.min.0.x, piece.size.x);
        for (y, z) in rows_of(piece) {
            self.occupied[y][z] &= !run;
            self.opaque[y][z] &= !run;
            self.land[y][z] &= !run;
        }
    }
}
