//! Packs the faces of a parcel's solid blocks, and the light and shade on the ground under the parcel.

use glam::IVec3;

use super::groups::{Placing, QuadSorter, QuadStyle};
use super::polygons::PolygonPacker;
use super::vertex::GridVertex;
use super::{LevelOfDetail, cluster_of};
use crate::build::{Build, Parcel};
use crate::catalog::Colour;
use crate::light::LightGrid;
use crate::mesh::greedy::{self, Corners, Shade};
use crate::mesh::lighting::{CornerLights, OPEN_SKY, QuadSplitter, RoomLights, VertexLight, has_sky, vertex_light};
use crate::mesh::occupancy::Occupancy;
use crate::mesh::polygon::diagonal_start;
use crate::mesh::{quads, shifted};
use crate::space::{Cell, CellBox, PARCEL, ParcelPos, Side};

/// Packs the quads of one parcel. Their cells are counted from the parcel's origin.
pub(super) struct SolidPacker<'a> {
    pub pos: ParcelPos,
    pub light: Option<&'a LightGrid>,
    pub grid: &'a mut QuadSorter<GridVertex>,
}

/// One side of a box of cells, with the light and the ambient light at its corners.
struct GridQuad {
    cells: CellBox,
    side: Side,
    ambient: [u8; 4],
    lights: CornerLights,
}

impl GridQuad {
    /// The light at a corner, by the corner's index in the side's winding.
    fn light(&self, corner: usize) -> VertexLight {
        let [far_u, far_v] = self.side.winding()[corner];
        self.lights[usize::from(far_u) + 2 * usize::from(far_v)]
    }

    fn middle(&self) -> IVec3 {
        self.cells.min.0 + self.cells.size / 2
    }
}

impl SolidPacker<'_> {
    /// Adds the visible faces of solid blocks. Those that have more than a colour go to `polygons`.
    pub(super) fn add_faces(
        &mut self,
        build: &Build,
        parcel: &Parcel,
        occupancy: &Occupancy,
        detail: LevelOfDetail,
        polygons: &mut PolygonPacker,
        rooms: &mut RoomLights,
    ) {
        let corners = if detail == LevelOfDetail::Full { Corners::Shaded } else { Corners::Unshaded };
        let (origin, mut splitter) = (self.pos.origin(), QuadSplitter::new(self.light, self.pos.origin()));
        quads::for_each_painted(&greedy::quads(occupancy, parcel, corners), build, parcel, self.pos, |quad, paint| {
            // All the faces of a quad have the same shade, so each part of it has that shade too.
            let ambient = match detail {
                LevelOfDetail::Full => quad.shade.ambient(quad.side),
                LevelOfDetail::Medium | LevelOfDetail::Coarse => [greedy::mean_ambient(occupancy, quad); 4],
            };
            let mut add_part = |cells, lights: Option<CornerLights>| {
                let part = GridQuad { cells, side: quad.side, ambient, lights: lights.unwrap_or_default() };
                if let Some(colour) = paint.plain_colour() {
                    self.add(QuadStyle::Plain, &part, colour);
                } else {
                    polygons.cluster = cluster_of(origin + part.middle());
                    let corners = shifted(&paint.corners(cells, ambient), origin.corner());
                    polygons.add_lit(&corners, paint.coating, |corner| part.light(corner));
                }
            };
            let first = origin + quad.cells.min.0;
            let Some(room) = rooms.at(first) else { return splitter.split(quad.cells, quad.side, add_part) };
            let (points, mut lights) = (CellBox::new(first, quad.cells.size).bounds().face(quad.side), [OPEN_SKY; 4]);
            for (point, [far_u, far_v]) in points.into_iter().zip(quad.side.winding()) {
                lights[usize::from(far_u) + 2 * usize::from(far_v)] = vertex_light(room.at(point));
            }
            add_part(quad.cells, Some(lights));
        });
    }

    /// Adds a quad for each uncovered cell of the ground that a house or a solid block shades.
    pub(super) fn shade_the_ground(&mut self, build: &Build) {
        let mut solid = [0; PARCEL as usize + 2];
        let lowest = CellBox::new(self.pos.origin() - IVec3::new(1, 0, 1), IVec3::new(PARCEL + 2, 1, PARCEL + 2));
        build.read_rows(lowest, |parcel| &parcel.opaque, &mut solid);
        // At the build's edge the ground is one cell wider, and that cell's outer neighbour has not been read.
        // Each row is shifted by one bit to make room for that neighbour, which is always empty.
        let row = |z: i32| if (-1..=PARCEL).contains(&z) { solid[(z + 1) as usize] << 1 } else { 0 };
        let min = -IVec3::from(self.pos.0.cmpeq(IVec3::ZERO));
        let end = PARCEL + IVec3::from(self.pos.cells().end().cmpeq(build.cells().end()));
        for z in min.z..end.z {
            let rows = [z - 1, z, z + 1].map(row);
            for x in (min.x..end.x).filter(|x| rows[1] >> (x + 2) & 1 == 0) {
                let shade = Shade::behind(rows, (x + 1) as usize);
                if shade != Shade::default() {
                    let cells = CellBox::new(Cell::new(x, -1, z), IVec3::ONE);
                    let ambient = shade.ambient(Side::Up);
                    let quad = GridQuad { cells, side: Side::Up, ambient, lights: [OPEN_SKY; 4] };
                    self.add(QuadStyle::GroundShade, &quad, Colour::WHITE);
                }
            }
        }
    }

    /// Adds quads for the parts of the ground that have lamp light, or less than the whole sky.
    pub(super) fn light_the_ground(&mut self) {
        let ground = ParcelPos::default().cells().beside(Side::Down);
        QuadSplitter::new(self.light, self.pos.origin()).split(ground, Side::Up, |cells, lights| {
            if let Some(lights) = lights.filter(|&lights| lights != [OPEN_SKY; 4]) {
                let quad = GridQuad { cells, side: Side::Up, ambient: [u8::MAX; 4], lights };
                self.add(QuadStyle::LitGround, &quad, Colour::WHITE);
            }
        });
    }

    #[inline]
    fn add(&mut self, style: QuadStyle, quad: &GridQuad, colour: Colour) {
        let (side, cells) = (quad.side, quad.cells.shifted(self.pos.origin().0));
        let [along, across] = side.plane().map(|axis| IVec3::AXES[axis] * cells.size);
        let (first, start) = (cells.min.0 + side.step().max(IVec3::ZERO), diagonal_start(quad.ambient));
        let vertex = |corner: usize| {
            let [far_u, far_v] = side.winding()[corner].map(i32::from);
            GridVertex::new(
                first + along * far_u + across * far_v,
                side,
                colour,
                quad.ambient[corner],
                quad.light(corner),
            )
        };
        let cluster = cluster_of(self.pos.origin() + quad.middle());
        let sees_the_sky = quad.lights.into_iter().any(has_sky);
        let placing = Placing { style, facing: side.into(), sees_the_sky, cluster, trim_width: None };
        self.grid.add(placing, [0, 1, 2, 3].map(|corner| vertex((start + corner) % 4)));
    }
}
