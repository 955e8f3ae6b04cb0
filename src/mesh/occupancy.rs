//! A parcel's opaque cells with a border of one, as rows of bits along any plane.

use std::array;

use glam::IVec3;

use super::Setting;
use crate::build::Build;
use crate::space::{PARCEL, ParcelPos};

const PADDED: usize = PARCEL as usize + 2;

/// Coordinates are the parcel's own, from −1 to 32; bit 0 of a row is coordinate −1.
pub(super) struct Occupancy {
    pub setting: Setting,
    /// By Y and Z, with X as the bit.
    along_x: [[u64; PADDED]; PADDED],
    /// By Y and X, with Z as the bit.
    along_z: [[u64; PADDED]; PADDED],
}

impl Occupancy {
    pub(super) fn around(build: &Build, pos: ParcelPos, setting: Setting) -> Self {
        let parcels: [[[_; 3]; 3]; 3] = array::from_fn(|y| {
            array::from_fn(|z| {
                array::from_fn(|x| build.parcel(ParcelPos(pos.0 + IVec3::new(x as i32, y as i32, z as i32) - 1)))
            })
        });
        // Which of three parcels a padded index is in, and where in it.
        let split = |index: usize| (index.div_ceil(PARCEL as usize), (index + PARCEL as usize - 1) % PARCEL as usize);
        let along_x = array::from_fn(|y| {
            array::from_fn(|z| {
                if y == 0 && pos.0.y == 0 && setting == Setting::Yard {
                    return (1 << PADDED) - 1;
                }
                let ((parcel_y, y), (parcel_z, z)) = (split(y), split(z));
                let [west, own, east] =
                    parcels[parcel_y][parcel_z].map(|parcel| parcel.map_or(0, |p| u64::from(p.opaque[y][z])));
                west >> (PARCEL - 1) | own << 1 | (east & 1) << (PARCEL + 1)
            })
        });
        Self { setting, along_x, along_z: along_x.map(transposed) }
    }

    /// A row of the slice at `depth` along `axis`. The bits run along the first axis of the
    /// slice's [plane](crate::space::Side::plane), and `v` counts along the second.
    pub(super) fn row(&self, axis: usize, depth: i32, v: i32) -> u64 {
        let (depth, v) = ((depth + 1) as usize, (v + 1) as usize);
        match axis {
            0 => self.along_z[v][depth],
            1 => self.along_x[depth][v],
            _ => self.along_x[v][depth],
        }
    }
}

/// Transposes a square of bits, by swapping ever smaller blocks across its diagonal.
fn transposed(rows: [u64; PADDED]) -> [u64; PADDED] {
    if rows == [0; PADDED] {
        return rows;
    }
    let mut square = [0; 64];
    square[..PADDED].copy_from_slice(&rows);
    for half in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << half) + 1);
        for upper in (0..64).step_by(2 * half).flat_map(|start| start..start + half) {
            let differing = (square[upper] >> half ^ square[upper + half]) & low_halves;
            square[upper] ^= differing << half;
            square[upper + half] ^= differing;
        }
    }
    array::from_fn(|row| square[row])
}
