//! From the greedy mesher's quads to vertices.

use glam::{IVec3, Vec2, Vec3};

use super::greedy::{Quad, Shade};
use super::{Buffers, Occupancy};
use crate::build::{Block, Parcel};
use crate::catalog::{Catalog, Colour, side_uv};
use crate::space::{CELL, Cell, CellBox, PARCEL, ParcelPos, Side};

/// How one side of a pattern's blocks is painted.
#[derive(Clone, Copy)]
struct Coat {
    side: Side,
    colour: Colour,
    /// As [`Buffers::uvs`] has it.
    texture: f32,
    /// The texture's coordinates at the parcel's origin, and their change for a metre along each axis.
    origin: Vec2,
    steps: [Vec2; 3],
    seam: Vec2,
    /// A house hides and shades its neighbours like any box, but draws all of itself that is above the ground.
    is_house: bool,
}

impl Coat {
    const PLAIN: Self = Self {
        side: Side::Up,
        colour: Colour::WHITE,
        texture: 0.0,
        origin: Vec2::ZERO,
        steps: [Vec2::ZERO; 3],
        seam: Vec2::ZERO,
        is_house: false,
    };

    /// Textures and seams follow one block's own frame, and repeat over the others.
    fn of(block: Block, side: Side, catalog: &Catalog, pos: ParcelPos) -> Self {
        let (kind, frame, own_side) =
            (&catalog[block.kind], block.frame(catalog), block.orientation.inverse().side(side));
        let (paint, size) =
            (kind.solid().map(|paints| paints[own_side as usize]).unwrap_or_default(), kind.size().as_vec3());
        Self {
            side,
            colour: paint.colour.unwrap_or(block.colour),
            texture: Buffers::layer(catalog, block, paint),
            origin: side_uv(own_side, frame.to_own(pos.origin().corner()) / CELL + size / 2.0),
            steps: Vec3::AXES.map(|axis| side_uv(own_side, frame.direction_to_own(axis) / CELL)),
            seam: if kind.size() == IVec3::ONE { Vec2::ZERO } else { side_uv(own_side, size).abs() },
            is_house: kind.house.is_some(),
        }
    }
}

pub(super) fn draw(quads: &[Quad], catalog: &Catalog, parcel: &Parcel, pos: ParcelPos, into: &mut Buffers) {
    let mut coats: Vec<Option<Coat>> = vec![None; parcel.place_count()];
    into.reserve(quads.len());
    for one_side in quads.chunk_by(|a, b| a.side == b.side) {
        let stencil = Stencil::of(one_side[0].side);
        for quad in one_side {
            let known = &mut coats[usize::from(quad.place)];
            known.take_if(|coat| coat.side != quad.side);
            let coat = known.get_or_insert_with(|| {
                Coat::of(parcel.pattern(quad.place).block_over(pos.origin()), quad.side, catalog, pos)
            });
            if !coat.is_house || (quad.side, quad.cells.min.0.y, pos.0.y) == (Side::Down, 0, 0) {
                stencil.draw(quad.cells, quad.shade, coat, into);
            }
        }
    }
}

/// What all the quads of one side have in common.
struct Stencil {
    /// Of a cube of one metre.
    corners: [Vec3; 4],
    winding: [[bool; 2]; 4],
    normal: [f32; 3],
}

impl Stencil {
    fn of(side: Side) -> Self {
        let corners = crate::space::Bounds::new(Vec3::ZERO, Vec3::ONE).face(side);
        Self { corners, winding: side.winding(), normal: side.normal().into() }
    }

    #[inline]
    fn draw(&self, cells: CellBox, shade: Shade, coat: &Coat, into: &mut Buffers) {
        let (min, size, Colour([r, g, b])) = (cells.min.corner(), Cell(cells.size).corner(), coat.colour);
        let positions = self.corners.map(|corner| min + corner * size);
        let uvs = positions.map(|at| coat.origin + coat.steps[0] * at.x + coat.steps[1] * at.y + coat.steps[2] * at.z);
        let (lights, first) = (self.winding.map(|far| shade.light(far)), into.positions.len() as u32);
        into.positions.extend_from_slice(&positions.map(<[f32; 3]>::from));
        into.normals.extend_from_slice(&[self.normal; 4]);
        into.colours.extend_from_slice(&lights.map(|light| [r, g, b, light]));
        into.uvs.extend_from_slice(&uvs.map(|uv| [uv.x, uv.y, coat.texture]));
        into.seams.extend_from_slice(&uvs.map(|uv| [uv.x, uv.y, coat.seam.x, coat.seam.y]));
        let corners = if Buffers::splits_at_second(lights) { [1, 2, 3, 1, 3, 0] } else { [0, 1, 2, 0, 2, 3] };
        into.indices.extend_from_slice(&corners.map(|corner| first + corner));
    }
}

/// Adds a quad for each bare cell of `ground` that a solid block shades.
pub(super) fn shade_ground(occupancy: &Occupancy, ground: CellBox, into: &mut Buffers) {
    // One bit wider, for the cell beyond the build's edge, past which there is nothing.
    let row = |z: i32| if (-1..=PARCEL).contains(&z) { occupancy.slice(1, 1)[(z + 1) as usize] << 1 } else { 0 };
    let stencil = Stencil::of(Side::Up);
    for z in ground.min.0.z..ground.end().z {
        let rows = [z - 1, z, z + 1].map(row);
        for x in (ground.min.0.x..ground.end().x).filter(|x| rows[1] >> (x + 2) & 1 == 0) {
            let shade = Shade::behind(rows, (x + 1) as usize);
            if shade != Shade::default() {
                stencil.draw(CellBox::new(Cell::new(x, -1, z), IVec3::ONE), shade, &Coat::PLAIN, into);
            }
        }
    }
}
