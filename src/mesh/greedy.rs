//! The greedy mesher for solid blocks. It culls hidden faces a row of bits at a time, and merges the visible faces into
//! rectangles.

use std::array;

use glam::IVec3;

use super::Occupancy;
use crate::build::{Parcel, bit_run};
use crate::space::{Cell, CellBox, PARCEL, Side};

const SIDE: usize = PARCEL as usize;

/// The ambient occlusion of a face. Each corner has two bits, which count how many of the three cells around that
/// corner shade it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shade(u8);

impl Shade {
    /// The shade for every arrangement of the 3 × 3 cells in front of a face. The index has three bits for each row of
    /// cells, and a bit is set if its cell is opaque.
    const TABLE: [Self; 512] = {
        let mut table = [Self(0); 512];
        let mut index = 0;
        while index < 512 * 4 {
            let (front, corner) = (index / 4, index % 4);
            let (u, v) = (corner % 2 * 2, corner / 2 * 6);
            let (beside, above, diagonal) = (front >> (3 + u) & 1, front >> (v + 1) & 1, front >> (v + u) & 1);
            let count = if beside + above == 2 { 3 } else { beside + above + diagonal };
            table[front].0 |= (count << (2 * corner)) as u8;
            index += 1;
        }
        table
    };

    /// The shade of a face, given three rows of opaque cells in the layer in front of it. Bits `u` to `u + 2` of the
    /// rows are the 3 × 3 cells that are centred on the face.
    #[inline]
    pub(super) fn behind([low, middle, high]: [u64; 3], u: usize) -> Self {
        Self::TABLE[(low >> u & 7 | (middle >> u & 7) << 3 | (high >> u & 7) << 6) as usize]
    }

    /// The ambient light at the corners of a face on one side, in the order of [`Side::winding`].
    #[inline]
    pub(super) fn ambient(self, side: Side) -> [u8; 4] {
        side.winding().map(|[far_u, far_v]| u8::MAX - 85 * (self.0 >> (2 * u8::from(far_u) + 4 * u8::from(far_v)) & 3))
    }
}

/// A rectangle of merged faces: one side of a box that is one cell thick, in the parcel's coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quad {
    pub cells: CellBox,
    pub side: Side,
    pub shade: Shade,
    /// The index of the faces' pattern in the parcel.
    pub place: u16,
}

/// Whether faces are shaded where they meet other blocks. Without shade, more of them merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Corners {
    Shaded,
    Unshaded,
}

/// The ambient light on the faces of a quad, averaged over them all.
pub(super) fn mean_ambient(occupancy: &Occupancy, quad: &Quad) -> u8 {
    let (side, [u, v]) = (quad.side, quad.side.plane());
    let (min, end) = (quad.cells.min.0.as_usizevec3(), quad.cells.end().as_usizevec3());
    let front = occupancy.slice(side.axis(), min[side.axis()] + if side.is_positive() { 2 } else { 0 });
    let rows = (min[v]..end[v]).map(|v| [front[v], front[v + 1], front[v + 2]]);
    let shades = rows.flat_map(|around| (min[u]..end[u]).map(move |u| Shade::behind(around, u)));
    let sum: u64 = shades.flat_map(|shade| shade.ambient(side).map(u64::from)).sum();
    (sum / (4 * quad.cells.volume())) as u8
}

/// Every visible face of the parcel's solid blocks, merged into quads and grouped by side.
///
/// Faces merge when their pattern and their shade are equal. Neighbouring faces share two corners, so if their shades
/// are equal the shade is constant in that direction, and merging does not change how they look.
pub(super) fn quads(occupancy: &Occupancy, parcel: &Parcel, corners: Corners) -> Vec<Quad> {
    let (places, quads) = (parcel.places(), Vec::with_capacity(256));
    let mut mesher = Mesher { occupancy, corners, places, keys: [[0; SIDE]; SIDE], quads };
    for side in Side::ALL {
        // The axis is a const parameter, so that the choice of coordinates in `point` is made at compile time.
        [Mesher::side::<0>, Mesher::side::<1>, Mesher::side::<2>][side.axis()](&mut mesher, side);
    }
    mesher.quads
}

struct Mesher<'a> {
    occupancy: &'a Occupancy,
    corners: Corners,
    /// The index of each cell's pattern, from [`Parcel::places`].
    places: &'a [u16; SIDE.pow(3)],
    /// For each visible face of the current slice, its pattern's index above its shade in the low byte. Faces with
    /// equal keys can merge.
    keys: [[u32; SIDE]; SIDE],
    quads: Vec<Quad>,
}

/// Converts a slice's coordinates to the parcel's X, Y and Z. `u` and `v` are the two axes of [`Side::plane`].
#[inline]
fn point<const AXIS: usize>(u: usize, v: usize, depth: usize) -> [usize; 3] {
    [[depth, v, u], [u, depth, v], [u, v, depth]][AXIS]
}

impl Mesher<'_> {
    /// Adds the quads that face `side`, one slice at a time.
    fn side<const AXIS: usize>(&mut self, side: Side) {
        let occupancy = self.occupancy;
        // Slices go from near to far for anyone who can see this side, so that the depth test skips hidden pixels.
        for step in 0..SIDE {
            let (depth, front) = if side.is_positive() { (SIDE - 1 - step, SIDE + 1 - step) } else { (step, step) };
            let (own, front) = (occupancy.slice(AXIS, depth + 1), occupancy.slice(AXIS, front));
            let visible: [u32; SIDE] = array::from_fn(|v| ((own[v + 1] & !front[v + 1]) >> 1) as u32);
            if visible.iter().fold(0, |any, row| any | row) != 0 {
                self.find_keys::<AXIS>(&visible, front, depth);
                self.merge::<AXIS>(visible, side, depth);
            }
        }
    }

    /// Fills in `keys` for the visible faces of one slice. `front` is the slice that those faces look into.
    fn find_keys<const AXIS: usize>(&mut self, visible: &[u32; SIDE], front: &[u64; SIDE + 2], depth: usize) {
        let shading = if self.corners == Corners::Shaded { u64::MAX } else { 0 };
        for (v, mut row) in visible.iter().copied().enumerate() {
            let around = [front[v] & shading, front[v + 1] & shading, front[v + 2] & shading];
            while row != 0 {
                let u = row.trailing_zeros() as usize;
                let [x, y, z] = point::<AXIS>(u, v, depth % SIDE);
                self.keys[v][u] =
                    u32::from(self.places[(y * SIDE + z) * SIDE + x]) << 8 | u32::from(Shade::behind(around, u).0);
                row &= row - 1;
            }
        }
    }

    /// Covers the visible faces of one slice with quads. Each quad grows along `u` as far as it can, and then along
    /// `v`.
    fn merge<const AXIS: usize>(&mut self, mut visible: [u32; SIDE], side: Side, depth: usize) {
        for v in 0..SIDE {
            while visible[v] != 0 {
                let u = visible[v].trailing_zeros() as usize;
                let (key, longest) = (self.keys[v][u], (visible[v] >> u).trailing_ones() as usize);
                let width = 1 + self.keys[v][u + 1..u + longest].iter().take_while(|&&other| other == key).count();
                let (run, mut end) = (bit_run(u as i32, width as i32), v + 1);
                visible[v] &= !run;
                while end < SIDE
                    && visible[end] & run == run
                    && self.keys[end][u..u + width].iter().all(|&other| other == key)
                {
                    visible[end] &= !run;
                    end += 1;
                }
                let [min, size] = [point::<AXIS>(u, v, depth), point::<AXIS>(width, end - v, 1)]
                    .map(|[x, y, z]| IVec3::new(x as i32, y as i32, z as i32));
                self.quads.push(Quad {
                    cells: CellBox::new(Cell(min), size),
                    side,
                    shade: Shade(key as u8),
                    place: (key >> 8) as u16,
                });
            }
        }
    }
}
