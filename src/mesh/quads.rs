//! Turns the greedy mesher's quads into vertices.

use glam::{IVec3, Vec2, Vec3};

use super::greedy::{Quad, Shade};
use super::lighting::{CornerLights, OPEN_SKY, QuadSplitter};
use super::{Buffers, Occupancy};
use crate::build::{Block, Parcel};
use crate::catalog::{Catalog, Colour, side_uv};
use crate::light::LightGrid;
use crate::space::{CELL, Cell, CellBox, PARCEL, ParcelPos, Side};

/// How one side of a pattern's blocks is painted.
#[derive(Clone, Copy)]
struct SidePaint {
    side: Side,
    colour: Colour,
    /// The texture's layer, in the form that [`Buffers::uvs`] stores.
    texture: f32,
    /// The texture coordinates at the parcel's origin.
    origin: Vec2,
    /// How much the texture coordinates change for one metre along each axis.
    steps: [Vec2; 3],
    /// The size in cells of the rectangle that the seam outlines, or zero for no seam.
    seam: Vec2,
    /// Whether the blocks are houses. A house hides and shades its neighbours like any box, but it has its own mesh, so
    /// only its underside on the ground is drawn from quads.
    is_house: bool,
}

impl SidePaint {
    const PLAIN: Self = Self {
        side: Side::Up,
        colour: Colour::WHITE,
        texture: 0.0,
        origin: Vec2::ZERO,
        steps: [Vec2::ZERO; 3],
        seam: Vec2::ZERO,
        is_house: false,
    };

    /// The paint for one side of `block`. Textures and seams are aligned to that block's own frame, and repeat over the
    /// other blocks of its pattern.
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
            is_house: kind.house().is_some(),
        }
    }
}

/// Adds the vertices of a parcel's quads to `into`, with their light if there is any.
pub(super) fn draw(
    quads: &[Quad],
    catalog: &Catalog,
    parcel: &Parcel,
    pos: ParcelPos,
    light: Option<&LightGrid>,
    into: &mut Buffers,
) {
    let mut splitter = light.map(|light| QuadSplitter::new(light, pos.origin()));
    let mut side_paints: Vec<Option<SidePaint>> = vec![None; parcel.pattern_count()];
    into.reserve(quads.len());
    for one_side in quads.chunk_by(|a, b| a.side == b.side) {
        let template = QuadTemplate::of(one_side[0].side);
        for quad in one_side {
            let known = &mut side_paints[usize::from(quad.place)];
            known.take_if(|side_paint| side_paint.side != quad.side);
            let side_paint = known.get_or_insert_with(|| {
                SidePaint::of(parcel.pattern(quad.place).block_over(pos.origin()), quad.side, catalog, pos)
            });
            if side_paint.is_house && (quad.side, quad.cells.min.0.y, pos.0.y) != (Side::Down, 0, 0) {
                continue;
            }
            match &mut splitter {
                // All the faces of a quad have the same shade, so each part has it too.
                Some(splitter) => splitter.split(quad.cells, quad.side, |cells, lights| {
                    template.draw(cells, quad.shade, side_paint, into);
                    template.light(lights.unwrap_or_default(), into);
                }),
                None => template.draw(quad.cells, quad.shade, side_paint, into),
            }
        }
    }
}

/// What all the quads of one side have in common.
struct QuadTemplate {
    /// The corners of this side of a cube of one metre.
    corners: [Vec3; 4],
    winding: [[bool; 2]; 4],
    normal: [f32; 3],
}

impl QuadTemplate {
    fn of(side: Side) -> Self {
        let corners = crate::space::Bounds::new(Vec3::ZERO, Vec3::ONE).face(side);
        Self { corners, winding: side.winding(), normal: side.normal().into() }
    }

    /// Adds the quad on this side of `cells`.
    #[inline]
    fn draw(&self, cells: CellBox, shade: Shade, side_paint: &SidePaint, into: &mut Buffers) {
        let (min, size, Colour([r, g, b])) = (cells.min.corner(), Cell(cells.size).corner(), side_paint.colour);
        let positions = self.corners.map(|corner| min + corner * size);
        let uvs = positions.map(|at| {
            side_paint.origin + side_paint.steps[0] * at.x + side_paint.steps[1] * at.y + side_paint.steps[2] * at.z
        });
        let (lights, first) = (self.winding.map(|far| shade.light(far)), into.positions.len() as u32);
        into.positions.extend_from_slice(&positions.map(<[f32; 3]>::from));
        into.normals.extend_from_slice(&[self.normal; 4]);
        into.colours.extend_from_slice(&lights.map(|light| [r, g, b, light]));
        into.uvs.extend_from_slice(&uvs.map(|uv| [uv.x, uv.y, side_paint.texture]));
        into.seams.extend_from_slice(&uvs.map(|uv| [uv.x, uv.y, side_paint.seam.x, side_paint.seam.y]));
        let corners = if Buffers::splits_at_second(lights) { [1, 2, 3, 1, 3, 0] } else { [0, 1, 2, 0, 2, 3] };
        into.indices.extend_from_slice(&corners.map(|corner| first + corner));
    }

    /// Gives the quad that was added last its light.
    fn light(&self, lights: CornerLights, into: &mut Buffers) {
        into.lights.extend(self.winding.map(|[far_u, far_v]| lights[usize::from(far_u) + 2 * usize::from(far_v)]));
    }
}

/// Adds a quad for each uncovered cell of `ground` that a solid block shades.
pub(super) fn shade_ground(occupancy: &Occupancy, ground: CellBox, into: &mut Buffers) {
    // `ground` may reach one cell beyond the build's edge, and that cell's outer neighbour is not in the occupancy.
    // Each row is shifted by one bit to make room for that neighbour, which is always empty.
    let row = |z: i32| if (-1..=PARCEL).contains(&z) { occupancy.slice(1, 1)[(z + 1) as usize] << 1 } else { 0 };
    let template = QuadTemplate::of(Side::Up);
    for z in ground.min.0.z..ground.end().z {
        let rows = [z - 1, z, z + 1].map(row);
        for x in (ground.min.0.x..ground.end().x).filter(|x| rows[1] >> (x + 2) & 1 == 0) {
            let shade = Shade::behind(rows, (x + 1) as usize);
            if shade != Shade::default() {
                template.draw(CellBox::new(Cell::new(x, -1, z), IVec3::ONE), shade, &SidePaint::PLAIN, into);
            }
        }
    }
}

/// Adds quads for the parts of a parcel's ground that have lamp light, or less than the whole sky.
pub(super) fn light_ground(light: &LightGrid, pos: ParcelPos, into: &mut Buffers) {
    let (template, ground) = (QuadTemplate::of(Side::Up), ParcelPos::default().cells().beside(Side::Down));
    QuadSplitter::new(light, pos.origin()).split(ground, Side::Up, |cells, lights| {
        if let Some(lights) = lights.filter(|&lights| lights != [OPEN_SKY; 4]) {
            template.draw(cells, Shade::default(), &SidePaint::PLAIN, into);
            template.light(lights, into);
        }
    });
}
