//! Finds boxes that fill a parcel's solid blocks. Whatever is behind such a box need not be drawn.

use glam::IVec3;

use crate::build::{Parcel, Rows, bit_run};
use crate::space::{Cell, CellBox, PARCEL, ParcelPos};

/// Boxes of a parcel's solid blocks. The boxes may overlap.
///
/// Small boxes are kept too, because a single hole in a wall's boxes lets much that is behind it be drawn.
pub(super) fn occluders(parcel: &Parcel, pos: ParcelPos) -> Vec<CellBox> {
    let solid = parcel.opaque;
    let (mut boxes, mut uncovered) = (Vec::new(), solid);
    for y in 0..PARCEL {
        for z in 0..PARCEL {
            while let bits @ 1.. = uncovered[y as usize][z as usize] {
                let cells = grown_from(&solid, IVec3::new(bits.trailing_zeros() as i32, y, z));
                clear(&mut uncovered, cells);
                boxes.push(cells.shifted(pos.origin().0));
            }
        }
    }
    boxes
}

/// The box of set bits that is grown from one cell as far as it goes, both ways along X, then Z, then Y.
fn grown_from(rows: &Rows, seed: IVec3) -> CellBox {
    let (y, z) = (seed.y as usize, seed.z as usize);
    let x = seed.x + 1 - (rows[y][z] << (PARCEL - 1 - seed.x)).leading_ones() as i32;
    let width = (rows[y][z] >> x).trailing_ones() as i32;
    let run = bit_run(x, width);

    let is_full = |row: &&u32| *row & run == run;
    let north = z - rows[y][..z].iter().rev().take_while(is_full).count();
    let south = z + rows[y][z..].iter().take_while(is_full).count();
    let is_full = |layer: &&[u32; 32]| layer[north..south].iter().all(|row| row & run == run);
    let bottom = y - rows[..y].iter().rev().take_while(is_full).count();
    let top = y + rows[y..].iter().take_while(is_full).count();
    CellBox::new(
        Cell::new(x, bottom as i32, north as i32),
        IVec3::new(width, (top - bottom) as i32, (south - north) as i32),
    )
}

fn clear(rows: &mut Rows, cells: CellBox) {
    let (min, end, run) =
        (cells.min.0.as_usizevec3(), cells.end().as_usizevec3(), bit_run(cells.min.0.x, cells.size.x));
    for layer in &mut rows[min.y..end.y] {
        layer[min.z..end.z].iter_mut().for_each(|row| *row &= !run);
    }
}
