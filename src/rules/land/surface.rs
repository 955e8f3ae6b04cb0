//! The smooth surface of the land, which is what is drawn, aimed at and walked on.
//!
//! It is a *constrained surface net*. It has a quad for each face between land and anything else, so it is closed
//! whatever the cells are. Each corner of the grid that such faces meet at is then moved towards the place where a
//! blurred copy of the land is half dense, but by less than a cell. A corner's place depends only on the cells around
//! it, so every quad that has that corner agrees on it, whichever parcel the quad is in.

use glam::{IVec3, Vec3};

use super::is_followed_by;
use crate::build::{Block, Build, Parcel, Rows, set_bits};
use crate::space::{CELL, Cell, CellBox, PARCEL, Ray, Side};

/// The blur up and down, as each cell's weight and that weight's slope.
const UPWARDS: [(i32, i32); 6] = [(1, -3), (2, -1), (2, 0), (2, 0), (2, 1), (1, 3)];
/// How many cells the blur reaches from a corner.
const REACH: IVec3 = IVec3::new(4, 3, 4);
/// How many cells a corner may move. It may go further on gentle ground, so that both corners of a step can meet.
const MAX_MOVE: f32 = 0.5;
const MAX_GENTLE_MOVE: f32 = 0.7;
/// Corners are placed in this many parts of a cell, so that those that meet are exactly equal.
const PARTS: f32 = 16.0;

/// How many cells the wide blur may move a corner from where the narrow one puts it.
const MAX_SMOOTHING: f32 = 0.24;

/// The wide blur hides the steps of a gentle hill. It would also flatten a peak, which the narrow one keeps.
const WIDE: Blur<8> = Blur::new([(1, -3), (2, -2), (3, -1), (3, 0), (3, 0), (3, 1), (2, 2), (1, 3)]);
const NARROW: Blur<4> = Blur::new([(1, -4), (3, -2), (3, 2), (1, 4)]);

/// A blur across the ground that is `WIDTH` cells wide, along both X and Z.
struct Blur<const WIDTH: usize> {
    /// Each cell's weight, and twice that weight's slope.
    weights: [(i32, i32); WIDTH],
    /// The sums of those two for each row of cells, by the row's bits.
    row_sums: [(i32, i32); 256],
}

impl<const WIDTH: usize> Blur<WIDTH> {
    const fn new(weights: [(i32, i32); WIDTH]) -> Self {
        let (mut row_sums, mut index) = ([(0, 0); 256], 0);
        while index < 256 * WIDTH {
            let (row, cell) = (index / WIDTH, index % WIDTH);
            if row >> cell & 1 == 1 {
                row_sums[row] = (row_sums[row].0 + weights[cell].0, row_sums[row].1 + weights[cell].1);
            }
            index += 1;
        }
        Self { weights, row_sums }
    }

    /// The sum of the weights of all the cells around a corner.
    fn total(&self) -> f32 {
        (self.row_sums[255].0.pow(2) * UPWARDS.iter().map(|(weight, _)| weight).sum::<i32>()) as f32
    }
}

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
    /// Indices of points, anticlockwise as seen from outside.
    pub corners: [u32; 4],
    /// The cell that it is a face of. That is under the build where the foot of a hill lifts the lawn.
    pub cell: Cell,
}

/// The two triangles that a quad of land is drawn, shadowed, aimed at and walked on as.
pub(crate) fn triangles_of<Corner: Copy>([a, b, c, d]: [Corner; 4]) -> [[Corner; 3]; 2] {
    [[a, b, c], [a, c, d]]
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
            let corners = quad.corners.map(|index| self.points[index as usize].position);
            triangles_of(corners).map(|triangle| (triangle, quad.cell))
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
        let rows_of = |mask: fn(&Parcel) -> &Rows| {
            let mut rows = vec![0; (read.size.y * read.size.z) as usize];
            build.read_rows(read, mask, &mut rows);
            rows
        };
        let (land, mut rigid) = (rows_of(|parcel| &parcel.land), rows_of(|parcel| &parcel.occupied));
        let is_rigid = |block: Block| !build.catalog()[block.kind].is_figure() && !is_followed_by(build, block);
        let rows = (read.min.0.y..read.end().y).flat_map(|y| (read.min.0.z..read.end().z).map(move |z| (y, z)));
        for ((rigid, land), (y, z)) in rigid.iter_mut().zip(&land).zip(rows) {
            *rigid &= !land;
            let mut unvisited = *rigid;
            while unvisited != 0 {
                let cell = Cell::new(read.min.0.x + unvisited.trailing_zeros() as i32, y, z);
                // Only the cells that touch the region's corners are ever looked at.
                if cells.grown(1).contains(cell)
                    && !build.is_opaque(cell)
                    && !build.block_at(cell).is_some_and(is_rigid)
                {
                    *rigid ^= 1 << unvisited.trailing_zeros();
                }
                unvisited &= unvisited - 1;
            }
        }
        Self { cells, read, land, rigid }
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
    #[inline(always)]
    fn blurred<const WIDTH: usize>(&self, Cell(corner): Cell, blur: &Blur<WIDTH>) -> (f32, Vec3) {
        let reach = WIDTH as i32 / 2;
        let shift = corner.x - reach - self.read.min.0.x;
        let (mut density, mut east, mut up, mut south) = (0, 0, 0, 0);
        for (y, (weight, slope)) in (corner.y - REACH.y..).zip(UPWARDS) {
            let start = self.row_index(y, corner.z - reach);
            let (mut layer, mut layer_east, mut layer_south) = (0, 0, 0);
            for (row, (weight, slope)) in self.land[start..start + WIDTH].iter().zip(&blur.weights) {
                let (sum, slopes) = blur.row_sums[usize::from((row >> shift) as u8)];
                layer += weight * sum;
                layer_east += weight * slopes;
                layer_south += slope * sum;
            }
            density += weight * layer;
            east += weight * layer_east;
            up += slope * layer;
            south += weight * layer_south;
        }
        (density as f32 / blur.total(), IVec3::new(east, up, south).as_vec3() / (2.0 * blur.total()))
    }

    /// Where a corner of the region's cells is on the surface. Ground must meet something else there.
    pub(crate) fn point(&self, corner: Cell) -> LandPoint {
        let (ground, blocks) = (self.ground_at(corner), self.blocks_at(corner));
        let excess = |positive: u8| (ground & !positive).count_ones() as f32 - (ground & positive).count_ones() as f32;
        let sharp_normal = Vec3::new(excess(0xaa), excess(0xf0), excess(0xcc)).normalize_or_zero();
        // This gives the way out of the land, and how far along that way the blurred land is half dense.
        let measure = |(density, gradient): (f32, Vec3)| {
            // In the middle of a thin wall the blurred land has no slope, and the nearest cells decide.
            let outwards = 0.004 * sharp_normal - gradient;
            (outwards.normalize_or(Vec3::Y), (density - 0.5) / outwards.length().max(0.01))
        };
        let (density, gradient) = self.blurred(corner, &WIDE);
        let ((normal, wide), (narrow_normal, narrow)) =
            (measure((density, gradient)), measure(self.blurred(corner, &NARROW)));
        let wanted = wide.clamp(narrow - MAX_SMOOTHING, narrow + MAX_SMOOTHING);
        let normal = (normal + narrow_normal * (wide - wanted).abs().min(1.0)).normalize_or(Vec3::Y);

        // On gentle ground a corner moves only up or down, so that the two corners of a step end in one place.
        let gentleness = ((normal.y - 0.72) / 0.15).clamp(0.0, 1.0);
        let direction = normal.lerp(Vec3::Y / normal.y.max(0.5), gentleness);
        let limit = Vec3::splat(MAX_MOVE).with_y(MAX_MOVE + gentleness * (MAX_GENTLE_MOVE - MAX_MOVE));
        // A thin wall or a narrow hole is no slope, and smoothing would make it vanish. A hill's peak is as narrow, but
        // it has land to sink into.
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
        // A cast is much quicker than `round`, and does the same to numbers that are made positive.
        let nearest_part = (offset * PARTS + PARTS + 0.5).as_ivec3().as_vec3() - PARTS;
        LandPoint {
            corner,
            position: corner.corner() + nearest_part * (CELL / PARTS),
            // What could not be smoothed away is lit as the bump that it is.
            normal: (normal + sharp_normal * (wanted.abs() - 0.65).clamp(0.0, 1.0)).normalize_or(Vec3::Y),
            // It is taken where the corner ends up, so that both corners of a step have the same.
            density: density + gradient.dot(offset),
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
