//! The opaque cells of a parcel and of a border one cell thick around it, stored as rows of bits for each axis.

use std::array;

use glam::IVec3;

use super::Setting;
use crate::build::Build;
use crate::space::{PARCEL, ParcelPos};

const SIDE: usize = PARCEL as usize;
/// The edge of a parcel with its border, in cells.
const PADDED: usize = SIDE + 2;

/// One layer of cells, as rows of bits. The bits run along the first axis of the layer's
/// [plane](crate::space::Side::plane), and the rows run along the second.
type Slice = [u64; PADDED];

/// Which cells in and around a parcel are opaque. The parcel's coordinates run from −1 to 32 with the border, so every
/// index and bit position is the coordinate plus one.
pub(super) struct Occupancy {
    /// For each axis, the slices along it.
    slices: [[Slice; PADDED]; 3],
}

impl Occupancy {
    /// Collects the opaque cells of the parcel at `pos`, and the border cells from its 26 neighbours.
    pub(super) fn around(build: &Build, pos: ParcelPos, setting: Setting) -> Self {
        let parcels: [[[_; 3]; 3]; 3] = array::from_fn(|y| {
            array::from_fn(|z| {
                array::from_fn(|x| build.parcel(ParcelPos(pos.0 + IVec3::new(x as i32, y as i32, z as i32) - 1)))
            })
        });
        let mut own = Self { slices: [[[0; PADDED]; PADDED]; 3] };
        let [along_x, along_y, along_z] = &mut own.slices;
        for (y, layer) in along_y.iter_mut().enumerate() {
            // The layer lies in the parcels below, level with or above `pos`, at the height `y_within` inside them.
            let (parcels, y_within) = (&parcels[y.div_ceil(SIDE)], (y + SIDE - 1) % SIDE);
            let rows =
                parcels.map(|row| row.map(|parcel| parcel.map_or(&[0; SIDE], |parcel| &parcel.opaque[y_within])));
            let join = |[west, own, east]: [&[u32; SIDE]; 3], z: usize| {
                u64::from(west[z] >> (SIDE - 1)) | u64::from(own[z]) << 1 | u64::from(east[z] & 1) << (SIDE + 1)
            };
            (0..SIDE).for_each(|z| layer[z + 1] = join(rows[1], z));
            (layer[0], layer[SIDE + 1]) = (join(rows[0], SIDE - 1), join(rows[2], 0));
            if y == 0 && pos.0.y == 0 && setting == Setting::Yard {
                layer.fill((1 << PADDED) - 1);
            }
            along_z.iter_mut().zip(*layer).for_each(|(slice, row)| slice[y] = row);
        }
        transpose(along_z, along_x);
        own
    }

    /// The layer of cells at right angles to `axis` whose coordinate on that axis is `index - 1`.
    #[inline]
    pub(super) fn slice(&self, axis: usize, index: usize) -> &Slice {
        &self.slices[axis][index]
    }
}

/// Swaps the slice index with the bit position: bit `b` of `from[s][row]` becomes bit `s` of `to[b][row]`.
fn transpose(from: &[Slice; PADDED], to: &mut [Slice; PADDED]) {
    // For each row, the first 32 slices form two 32 × 32 squares of bits side by side, and only two columns of the
    // second square are used. Both squares are transposed at once, by swapping ever smaller blocks across their
    // diagonals.
    to[..SIDE].copy_from_slice(&from[..SIDE]);
    for half in [16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << half) + 1);
        for (uppers, lowers) in to[..SIDE].chunks_exact_mut(2 * half).map(|pair| pair.split_at_mut(half)) {
            for (upper, lower) in uppers.as_flattened_mut().iter_mut().zip(lowers.as_flattened_mut()) {
                let differing = (*upper >> half ^ *lower) & low_halves;
                *upper ^= differing << half;
                *lower ^= differing;
            }
        }
    }
    // The second square becomes the last two slices, and the last two slices of `from` become the last two bits.
    [to[SIDE], to[SIDE + 1]] = [to[0], to[1]].map(|slice| slice.map(|row| row >> SIDE));
    for (bit, slice) in to.iter_mut().enumerate() {
        for ((row, last), beyond) in slice.iter_mut().zip(&from[SIDE]).zip(&from[SIDE + 1]) {
            *row = *row & u64::from(u32::MAX) | (last >> bit & 1) << SIDE | (beyond >> bit & 1) << (SIDE + 1);
        }
    }
}
