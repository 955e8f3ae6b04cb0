//! The faces of solid blocks: culled a row of bits at a time, then merged into rectangles.

use std::array;

use glam::{IVec3, Vec2, Vec4};

use super::{Buffers, Occupancy, Setting};
use crate::build::{Parcel, bit_run, set_bits};
use crate::catalog::{Catalog, Colour, Corner, side_uv};
use crate::space::{CELL, Cell, CellBox, PARCEL, ParcelPos, Side};

const SIDE: usize = PARCEL as usize;

/// How many of the three cells around each corner of a face shade it, in two bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shade(u8);

impl Shade {
    /// By the 3 × 3 cells in front of a face, three bits a row.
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

    /// The shade of the face before which bits `u` to `u + 2` of three rows lie.
    fn behind(rows: [u64; 3], u: i32) -> Self {
        let [low, middle, high] = rows.map(|row| (row >> u & 7) as usize);
        Self::TABLE[low | middle << 3 | high << 6]
    }

    /// The ambient light at a corner.
    pub(super) fn light(self, [far_u, far_v]: [bool; 2]) -> u8 {
        u8::MAX - 85 * (self.0 >> (2 * u8::from(far_u) + 4 * u8::from(far_v)) & 3)
    }
}

/// One side of a flat box of cells, in the parcel's coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quad {
    pub cells: CellBox,
    pub side: Side,
    pub shade: Shade,
}

/// Gives every visible face of the parcel's solid blocks, merged.
///
/// Faces merge when their pattern and their shade are equal. Neighbours share two corners, so equal
/// shades cannot vary in the direction in which they merge.
pub(super) fn quads(occupancy: &Occupancy, parcel: &Parcel, mut emit: impl FnMut(Quad)) {
    let mut keys = [[(0, Shade::default()); SIDE]; SIDE];
    for side in Side::ALL {
        let (axis, [u_axis, v_axis]) = (side.axis(), side.plane());
        let point = |u: i32, v: i32, depth: i32| {
            let mut point = IVec3::splat(depth);
            (point[u_axis], point[v_axis]) = (u, v);
            point
        };
        // Nearest first for anyone who can see this side, so that hidden pixels are not shaded.
        for depth in (0..PARCEL).map(|depth| if side.is_positive() { PARCEL - 1 - depth } else { depth }) {
            let front = |v: i32| occupancy.row(axis, depth + side.step()[axis], v);
            let mut visible: [u32; SIDE] =
                array::from_fn(|v| ((occupancy.row(axis, depth, v as i32) & !front(v as i32)) >> 1) as u32);
            for v in (0..PARCEL).filter(|&v| visible[v as usize] != 0) {
                let rows = if occupancy.setting == Setting::Yard { [v - 1, v, v + 1].map(front) } else { [0; 3] };
                for u in set_bits(visible[v as usize]) {
                    keys[v as usize][u as usize] = (parcel.place(point(u, v, depth)), Shade::behind(rows, u));
                }
            }
            for v in 0..SIDE {
                while visible[v] != 0 {
                    let u = visible[v].trailing_zeros() as usize;
                    let (key, longest) = (keys[v][u], (visible[v] >> u).trailing_ones() as usize);
                    let width = keys[v][u..u + longest].iter().take_while(|&&other| other == key).count();
                    let run = bit_run(u as i32, width as i32);
                    let continues =
                        |&row: &usize| visible[row] & run == run && keys[row][u..u + width] == keys[v][u..u + width];
                    let height = 1 + (v + 1..SIDE).take_while(continues).count();
                    visible[v..v + height].iter_mut().for_each(|row| *row &= !run);
                    let cells =
                        CellBox::new(Cell(point(u as i32, v as i32, depth)), point(width as i32, height as i32, 1));
                    emit(Quad { cells, side, shade: key.1 });
                }
            }
        }
    }
}

impl Quad {
    /// Textures and seams follow the first block's own frame, and repeat over the others. A house
    /// hides and shades its neighbours like any box, but draws all of itself that is above the ground.
    pub(super) fn draw(self, catalog: &Catalog, parcel: &Parcel, pos: ParcelPos, into: &mut Buffers) {
        let block = parcel.pattern(parcel.place(self.cells.min.0)).block_over(pos.origin() + self.cells.min.0);
        let (kind, frame) = (&catalog[block.kind], block.frame(catalog));
        if kind.house.is_some() && (self.side, block.at.0.y) != (Side::Down, 0) {
            return;
        }
        let own_side = block.orientation.inverse().side(self.side);
        let paint = kind.solid().map(|paints| paints[own_side as usize]).unwrap_or_default();
        let size = kind.size().as_vec3();
        let seam = if kind.size() == IVec3::ONE { Vec2::ZERO } else { side_uv(own_side, size).abs() };
        let corners = self.corners().map(|(corner, light)| {
            let uv = side_uv(own_side, frame.to_own(corner.position + pos.origin().corner()) / CELL + size / 2.0);
            (Corner { uv, seam: Vec4::new(uv.x, uv.y, seam.x, seam.y), ..corner }, light)
        });
        into.painted(corners, catalog, block, paint);
    }

    fn corners(self) -> impl Iterator<Item = (Corner, u8)> {
        let corner = move |position| Corner::plain(position, self.side.normal());
        let corners = self.cells.bounds().face(self.side).into_iter().map(corner);
        corners.zip(self.side.winding().map(|far| self.shade.light(far)))
    }
}

/// Adds a quad for each bare cell of `ground` that a solid block shades.
pub(super) fn shade_ground(occupancy: &Occupancy, ground: CellBox, into: &mut Buffers) {
    // One bit wider, for the cell beyond the build's edge, past which there is nothing.
    let row = |z: i32| if (-1..=PARCEL).contains(&z) { occupancy.row(1, 0, z) << 1 } else { 0 };
    for z in ground.min.0.z..ground.end().z {
        let rows = [z - 1, z, z + 1].map(row);
        for x in (ground.min.0.x..ground.end().x).filter(|x| rows[1] >> (x + 2) & 1 == 0) {
            let shade = Shade::behind(rows, x + 1);
            if shade != Shade::default() {
                let quad = Quad { cells: CellBox::new(Cell::new(x, -1, z), IVec3::ONE), side: Side::Up, shade };
                into.polygon(quad.corners(), Colour::WHITE, 0);
            }
        }
    }
}
