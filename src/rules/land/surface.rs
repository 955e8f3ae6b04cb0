//! The smooth surface of the land, which is what is drawn, aimed at and walked on.
//!
//! It is a *constrained surface net*. It has a quad for each face between land and anything else, so it is closed
//! whatever the cells are. Each corner of the grid that such faces meet at is then moved towards the place where a blurred
//! copy of the land is half dense, but by less than a cell. A corner's place depends only on the cells around it, so
//! every quad that has that corner agrees on it, whichever parcel the quad is in.

use std::sync::LazyLock;

use glam::{IVec2, IVec3, Vec3};

use super::is_followed_by;
use crate::build::{Build, set_bits};
use crate::space::{CELL, Cell, CellBox, PARCEL, Ray, Side};

/// The blur across the ground, as each cell's weight and that weight's slope. It is this wide so that the steps of a
/// gentle hill do not show.
const ACROSS: [(i32, i32); 8] = [(1, -3), (2, -2), (3, -1), (3, 0), (3, 0), (3, 1), (2, 2), (1, 3)];
/// The blur up and down.
const UPWARDS: [(i32, i32); 6] = [(1, -3), (2, -1), (2, 0), (2, 0), (2, 1), (1, 3)];
/// The sum of all the weights.
const FULL: f32 = 18.0 * 18.0 * 10.0;
/// How many cells the blur reaches from a corner.
const REACH: IVec3 = IVec3::new(4, 3, 4);
/// How many cells a corner may move. It may go further on gentle ground, so that both corners of a step can meet.
const MAX_MOVE: f32 = 0.5;
const MAX_GENTLE_MOVE: f32 = 0.7;
/// Corners are placed in this many parts of a cell, so that those that meet are exactly equal.
const PARTS: f32 = 16.0;

/// The weighted sum of each row of eight bits, and the sum by the weights' slopes.
static ROW_SUMS: LazyLock<[IVec2; 256]> = LazyLock::new(|| {
    std::array::from_fn(|bits| set_bits(bits as u32).map(|bit| IVec2::from(ACROSS[bit as usize])).sum())
});

/// A corner of the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LandPoint {
    /// The cell whose minimum corner this was before it moved.
    pub corner: Cell,
    /// In metres.
    pub position: Vec3,
    pub normal: Vec3,
    /// The share of the surroundings that is land: a half on a plain, and more in a hollow.
    pub density: f32,
    pub touches_a_block: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LandQuad {
    /// Indices of points, anticlockwise as seen from outside. It is drawn as the triangles 0, 1, 2 and 0, 2, 3.
    pub corners: [u32; 4],
    /// The cell that it is a face of. That is under the build where the foot of a hill lifts the lawn.
    pub cell: Cell,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LandMesh {
    pub points: Vec<LandPoint>,
    /// The quad of a step has no area once its corners have met. Where the lawn is level it has no quads.
    pub quads: Vec<LandQuad>,
}

impl LandMesh {
    /// The surface of the land in a region of any size.
    pub(crate) fn of(build: &Build, region: CellBox) -> Self {
        let mut mesh = Self::default();
        let reach = build.cells().grown(REACH.x);
        let above_the_lawn = CellBox::new(Cell(reach.min.0.with_y(0)), reach.size);
        let Some(region) = region.intersection(above_the_lawn).filter(|_| build.has_landscape()) else { return mesh };
        if region.size.max_element() <= PARCEL {
            LandShape::around(build, region).add_to(&mut mesh);
        } else {
            let pieces = region.parcels().filter_map(|pos| pos.cells().intersection(region));
            pieces.for_each(|piece| LandShape::around(build, piece).add_to(&mut mesh));
        }
        mesh
    }

    /// Each triangle that has any area, with the cell that it belongs to.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = ([Vec3; 3], Cell)> {
        let halves = self.quads.iter().flat_map(|quad| {
            let [a, b, c, d] = quad.corners.map(|index| self.points[index as usize].position);
            [([a, b, c], quad.cell), ([a, c, d], quad.cell)]
        });
        halves.filter(|([a, b, c], _)| (b - a).cross(c - a) != Vec3::ZERO)
    }

    /// The distance at which a ray from outside first meets the surface, and the cell that it meets.
    pub(crate) fn hit(&self, ray: Ray) -> Option<(f32, Cell)> {
        let hits = self.triangles().filter_map(|(corners, cell)| Some((ray.onto_triangle(corners)?, cell)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The cells that decide the surface in a region, as rows of bits.
pub(crate) struct LandShape {
    /// The region, with the layer under the build if the region reaches down to it.
    cells: CellBox,
    /// The cells that the rows cover.
    read: CellBox,
    /// The ground.
    land: Vec<u64>,
    /// The cells of blocks that keep their shape, and so hold the land to theirs.
    rigid: Vec<u64>,
}

impl LandShape {
    /// Reads the cells in and around a region, which may be up to 56 cells wide.
    pub(crate) fn around(build: &Build, region: CellBox) -> Self {
        let cells = if region.min.0.y == 0 { region.union(region.beside(Side::Down)) } else { region };
        let read = CellBox::new(cells.min - REACH, cells.size + 2 * REACH);
        let rows = vec![0; (read.size.y * read.size.z) as usize];
        let mut shape = Self { cells, read, land: rows.clone(), rigid: rows };
        build.read_rows(read, |parcel| &parcel.land, &mut shape.land);
        build.read_rows(read, |parcel| &parcel.opaque, &mut shape.rigid);
        shape.rigid.iter_mut().zip(&shape.land).for_each(|(rigid, land)| *rigid &= !land);
        let near = cells.grown(1);
        let is_rigid = |block: &_| !is_followed_by(build, *block);
        for block in build.models_in(near).filter(is_rigid).filter(|block| !build.catalog()[block.kind].is_figure()) {
            for cell in block.cells(build.catalog()).intersection(near).into_iter().flat_map(CellBox::cells) {
                let index = shape.row_index(cell.0.y, cell.0.z);
                shape.rigid[index] |= 1 << (cell.0.x - read.min.0.x);
            }
        }
        shape
    }

    #[inline]
    fn row_index(&self, y: i32, z: i32) -> usize {
        ((y - self.read.min.0.y) * self.read.size.z + z - self.read.min.0.z) as usize
    }

    /// The eight cells that meet at a corner, as bits. A bit's position is 1 for the east, plus 2 for the south, plus 4
    /// for above.
    #[inline]
    fn octants(&self, rows: &[u64], Cell(corner): Cell) -> u8 {
        let (first, shift) = (self.row_index(corner.y - 1, corner.z - 1), corner.x - 1 - self.read.min.0.x);
        let (pair, layer) = (|index: usize| (rows[index] >> shift & 3) as u8, self.read.size.z as usize);
        pair(first) | pair(first + 1) << 2 | pair(first + layer) << 4 | pair(first + layer + 1) << 6
    }

    /// Which of the eight cells at a corner of the region are ground, as [`Self::octants`] numbers them.
    #[inline]
    pub(crate) fn ground_at(&self, corner: Cell) -> u8 {
        self.octants(&self.land, corner)
    }

    /// Which of those cells hold a block that keeps its shape.
    #[inline]
    pub(crate) fn blocks_at(&self, corner: Cell) -> u8 {
        self.octants(&self.rigid, corner)
    }

    /// The density of the blurred land at a corner, and its gradient for each cell of distance.
    #[inline]
    fn blurred(&self, corner: Cell) -> (f32, Vec3) {
        let (first, sums) = (corner.0 - REACH, &*ROW_SUMS);
        let shift = first.x - self.read.min.0.x;
        let (mut density, mut east, mut up, mut south) = (0, 0, 0, 0);
        for (y, (weight, slope)) in (first.y..).zip(UPWARDS) {
            let start = self.row_index(y, first.z);
            let (mut layer, mut layer_east, mut layer_south) = (0, 0, 0);
            for (row, (weight, slope)) in self.land[start..start + ACROSS.len()].iter().zip(&ACROSS) {
                let sum = sums[usize::from((row >> shift) as u8)];
                layer += weight * sum.x;
                layer_east += weight * sum.y;
                layer_south += slope * sum.x;
            }
            density += weight * layer;
            east += weight * layer_east;
            up += slope * layer;
            south += weight * layer_south;
        }
        (density as f32 / FULL, IVec3::new(east, up, south).as_vec3() / (2.0 * FULL))
    }

    /// Where a corner of the region's cells is on the surface. Ground must meet something else there.
    pub(crate) fn point(&self, corner: Cell) -> LandPoint {
        let (ground, blocks, (density, gradient)) =
            (self.ground_at(corner), self.blocks_at(corner), self.blurred(corner));
        let excess = |positive: u8| (ground & !positive).count_ones() as f32 - (ground & positive).count_ones() as f32;
        let sharp_normal = Vec3::new(excess(0xaa), excess(0xf0), excess(0xcc)).normalize_or_zero();
        // In the middle of a thin wall the blurred land has no slope, and the nearest cells decide.
        let downhill = 0.004 * sharp_normal - gradient;
        let normal = downhill.normalize_or(Vec3::Y);
        let wanted = (density - 0.5) / downhill.length().max(0.01);

        // On gentle ground a corner moves only up or down, so that the two corners of a step end in one place.
        let gentleness = ((normal.y - 0.72) / 0.15).clamp(0.0, 1.0);
        let direction = normal.lerp(Vec3::Y / normal.y.max(0.5), gentleness);
        let limit = Vec3::splat(MAX_MOVE).with_y(MAX_MOVE + gentleness * (MAX_GENTLE_MOVE - MAX_MOVE));
        // A thin wall or a narrow hole is no slope, and smoothing would make it vanish. A hill's peak is as narrow, but it
        // has land to sink into.
        let thinness = (((density - 0.5).abs() - 0.25) / 0.05).clamp(0.0, 1.0);
        let is_on_deep_land =
            self.ground_at(corner - IVec3::Y) & 0x0f != 0 && self.ground_at(corner + IVec3::Y) >> 4 != 0x0f;
        let thin_limit = Vec3::splat(MAX_MOVE / 2.0).with_y(if is_on_deep_land { limit.y } else { MAX_MOVE / 2.0 });
        let limit = limit.lerp(thin_limit, thinness);
        let mut offset = (direction * wanted).clamp(-limit, limit);
        if blocks != 0 {
            // The land slides up and down a block's side, and lies flat against its top or its underside.
            offset = if blocks >> 4 == blocks & 15 { offset * Vec3::Y } else { Vec3::ZERO };
        }
        if corner.0.y == 0 {
            offset.y = offset.y.max(0.0);
        }
        LandPoint {
            corner,
            position: corner.corner() + (offset * PARTS).round() * (CELL / PARTS),
            // What could not be smoothed away is lit as the bump that it is.
            normal: (normal + sharp_normal * (wanted.abs() - 0.65).clamp(0.0, 1.0)).normalize_or(Vec3::Y),
            density,
            touches_a_block: blocks != 0,
        }
    }

    /// The cells of a row of the region that have a face on one side, as bits from the region's west.
    fn faces(&self, y: i32, z: i32, side: Side) -> u32 {
        let row = |y, z| self.land[self.row_index(y, z)];
        let beside = match side {
            Side::East => row(y, z) >> 1,
            Side::West => row(y, z) << 1,
            _ => row(y + side.step().y, z + side.step().z),
        };
        // The lawn has faces only where land is near enough to lift it.
        let near_land = || {
            let across = (z - REACH.z..=z + REACH.z).fold(0, |any, z| any | row(0, z) | row(1, z) | row(2, z));
            (1..=REACH.x).fold(across, |any, by| any | across << by | across >> by)
        };
        let own = match (y, side) {
            (0.., _) => row(y, z),
            (-1, Side::Up) => near_land(),
            _ => 0,
        };
        ((own & !beside) >> REACH.x) as u32 & u32::MAX >> (PARCEL - self.cells.size.x)
    }

    /// Adds the quads of the region, which must be no wider than a parcel.
    pub(crate) fn add_to(&self, mesh: &mut LandMesh) {
        let (min, end, corners) = (self.cells.min.0, self.cells.end(), self.cells.size + 1);
        // For each corner, one more than the index of its point, or 0 until it has one.
        let mut known = Vec::new();
        for side in Side::ALL {
            let [along, across] = side.plane().map(|axis| IVec3::AXES[axis]);
            let steps = side
                .winding()
                .map(|[u, v]| side.step().max(IVec3::ZERO) + along * i32::from(u) + across * i32::from(v));
            for (y, z) in (min.y..end.y).flat_map(|y| (min.z..end.z).map(move |z| (y, z))) {
                if self.land[self.row_index(y, z)] == 0 {
                    continue;
                }
                for cell in set_bits(self.faces(y, z, side)).map(|x| Cell::new(min.x + x, y, z)) {
                    known.resize(corners.element_product() as usize, 0_u32);
                    let indices = steps.map(|step| {
                        let at = cell.0 + step - min;
                        let index = &mut known[((at.y * corners.z + at.z) * corners.x + at.x) as usize];
                        if *index == 0 {
                            mesh.points.push(self.point(cell + step));
                            *index = mesh.points.len() as u32;
                        }
                        *index - 1
                    });
                    if y >= 0 || indices.iter().any(|&index| mesh.points[index as usize].position.y > 0.0) {
                        mesh.quads.push(LandQuad { corners: indices, cell });
                    }
                }
            }
        }
    }
}
