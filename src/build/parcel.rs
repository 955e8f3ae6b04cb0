//! One parcel's cells: two bytes and two bits each, whatever the blocks in them.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::Block;
use crate::space::{Cell, CellBox, PARCEL, ParcelPos};

const SIDE: usize = PARCEL as usize;

/// One bit a cell: indexed by Y, then Z, with X as the bit.
pub(crate) type Rows = [[u32; SIDE]; SIDE];

/// The mask of `length` bits from bit `start`. The length must be 1 to 32.
pub(crate) fn bit_run(start: i32, length: i32) -> u32 {
    u32::MAX >> (PARCEL - length) << start
}

/// The place of each bit that is set, lowest first.
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as i32);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// What a cell says of its block: everything but which repeat of the pattern it is.
///
/// Equal blocks laid side by side share one pattern, so a wall of any size costs one entry, and any
/// of a block's cells gives back the whole block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    /// The repeat that is nearest the origin.
    pub block: Block,
    /// The block's size in the world.
    pub size: IVec3,
}

impl Pattern {
    pub(super) fn of(block: Block, size: IVec3) -> Self {
        let first = if size == IVec3::ONE { IVec3::ZERO } else { block.at.0.rem_euclid(size) };
        Self { block: block.moved_to(Cell(first)), size }
    }

    /// The repeat that covers a cell of the world.
    #[inline]
    pub(crate) fn block_over(&self, cell: Cell) -> Block {
        if self.size == IVec3::ONE {
            return self.block.moved_to(cell);
        }
        self.block.moved_to(cell - (cell.0 - self.block.at.0).rem_euclid(self.size))
    }
}

/// Every coordinate that a parcel takes or gives is its own, from 0 to 31.
#[derive(Clone, Debug)]
pub(crate) struct Parcel {
    /// Each occupied cell's place in `patterns`.
    cells: Box<[u16; SIDE.pow(3)]>,
    /// Each pattern, and how many cells use it.
    patterns: Vec<(Pattern, u16)>,
    places: FxHashMap<Pattern, u16>,
    /// Places whose pattern no cell uses any more.
    spare: Vec<u16>,
    /// The place that was last filled with, which is most often the next as well.
    latest: u16,
    pub occupied: Rows,
    /// The cells of solid blocks, which hide their neighbours' faces.
    pub opaque: Rows,
}

impl Default for Parcel {
    fn default() -> Self {
        Self {
            cells: Box::new([0; SIDE.pow(3)]),
            patterns: Vec::new(),
            places: FxHashMap::default(),
            spare: Vec::new(),
            latest: 0,
            occupied: Rows::default(),
            opaque: Rows::default(),
        }
    }
}

/// Gives some of the bits of a parcel's row, by Y and Z.
pub(super) trait Row: Fn(&Parcel, usize, usize) -> u32 + Copy {}

impl<F: Fn(&Parcel, usize, usize) -> u32 + Copy> Row for F {}

/// The Y and Z of each row that a box crosses.
fn rows_of(piece: CellBox) -> impl Iterator<Item = (usize, usize)> {
    let (min, end) = (piece.min.0.as_usizevec3(), piece.end().as_usizevec3());
    (min.y..end.y).flat_map(move |y| (min.z..end.z).map(move |z| (y, z)))
}

fn index(at: IVec3) -> usize {
    ((at.y * PARCEL + at.z) * PARCEL + at.x) as usize
}

impl Parcel {
    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub(super) fn is_free(&self, piece: CellBox) -> bool {
        let run = bit_run(piece.min.0.x, piece.size.x);
        rows_of(piece).all(|(y, z)| self.occupied[y][z] & run == 0)
    }

    pub(super) fn cells_in(&self, piece: CellBox, row: impl Row) -> impl Iterator<Item = IVec3> {
        let run = bit_run(piece.min.0.x, piece.size.x);
        rows_of(piece)
            .flat_map(move |(y, z)| set_bits(row(self, y, z) & run).map(move |x| IVec3::new(x, y as i32, z as i32)))
    }

    /// The highest occupied cell of a column that is no higher than `from`.
    pub(super) fn highest(&self, from: IVec3) -> Option<i32> {
        (0..=from.y).rev().find(|&y| self.occupied[y as usize][from.z as usize] >> from.x & 1 == 1)
    }

    /// A number that an occupied cell shares with exactly the cells of the same pattern.
    pub(super) fn place(&self, at: IVec3) -> u16 {
        self.cells[index(at)]
    }

    /// The place of every cell, by Y, Z and X. That of an empty one means nothing.
    pub(crate) fn places(&self) -> &[u16; SIDE.pow(3)] {
        &self.cells
    }

    /// Every place is less than this.
    pub(crate) fn place_count(&self) -> usize {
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
        self.places.keys()
    }

    pub(super) fn extent(&self) -> Option<CellBox> {
        let rows = rows_of(ParcelPos::default().cells()).map(|(y, z)| (y as i32, z as i32, self.occupied[y][z]));
        let run = |(y, z, bits): (i32, i32, u32)| {
            let first = bits.trailing_zeros() as i32;
            CellBox::new(Cell::new(first, y, z), IVec3::new(bits.ilog2() as i32 + 1 - first, 1, 1))
        };
        rows.filter(|&(.., bits)| bits != 0).map(run).reduce(CellBox::union)
    }

    /// Keeps the patterns true of a parcel that has moved by some cells.
    pub(super) fn rephase(&mut self, shift: IVec3) {
        let moved = |Pattern { block, size }| Pattern::of(block.moved_to(block.at + shift), size);
        self.patterns.iter_mut().for_each(|(pattern, _)| *pattern = moved(*pattern));
        self.places = self.places.drain().map(|(pattern, place)| (moved(pattern), place)).collect();
    }

    fn place_for(&mut self, pattern: Pattern) -> u16 {
        *self.places.entry(pattern).or_insert_with(|| {
            let place = self.spare.pop().unwrap_or_else(|| {
                self.patterns.push((pattern, 0));
                (self.patterns.len() - 1) as u16
            });
            self.patterns[usize::from(place)].0 = pattern;
            place
        })
    }

    /// Fills free cells.
    pub(super) fn fill(&mut self, piece: CellBox, pattern: Pattern, opaque: bool) {
        let is_as_before =
            self.patterns.get(usize::from(self.latest)).is_some_and(|(latest, uses)| *uses > 0 && *latest == pattern);
        let place = if is_as_before { self.latest } else { self.place_for(pattern) };
        self.latest = place;
        self.patterns[usize::from(place)].1 += piece.volume() as u16;
        let run = bit_run(piece.min.0.x, piece.size.x);
        for (y, z) in rows_of(piece) {
            let first = index(IVec3::new(piece.min.0.x, y as i32, z as i32));
            self.cells[first..first + piece.size.x as usize].fill(place);
            self.occupied[y][z] |= run;
            self.opaque[y][z] |= if opaque { run } else { 0 };
        }
    }

    /// Empties cells that all have one pattern.
    pub(super) fn clear(&mut self, piece: CellBox) {
        let place = self.place(piece.min.0);
        let (pattern, uses) = &mut self.patterns[usize::from(place)];
        *uses -= piece.volume() as u16;
        if *uses == 0 {
            self.places.remove(pattern);
            self.spare.push(place);
        }
        let run = bit_run(piece.min.0.x, piece.size.x);
        for (y, z) in rows_of(piece) {
            self.occupied[y][z] &= !run;
            self.opaque[y][z] &= !run;
        }
    }
}
