//! The look of land: grass where it is gentle and sees the sky, rock where it is steep, and sand by the water.

use fastnoise_lite::{FastNoiseLite, NoiseType};
use glam::{IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Buffers, OPAQUE_DEPTH, WATER};
use crate::build::{Block, Build};
use crate::catalog::{Colour, Corner, Kind, Soil};
use crate::rules::land::{LandMesh, LandPoint, LandShape, path, triangles_of};
use crate::rules::{ground, water};
use crate::solver::scramble;
use crate::space::{CELL, Cell, CellBox, PARCEL, ParcelPos};

/// The colour of the lawn, which the foot of a hill must match. `ground.wgsl` has the same in linear light.
pub(super) const LAWN: Colour = Colour::hex(0x9cb872);
/// Grass is a blend of these, in broad patches.
const GRASSES: [Mix; 2] = [Mix::of(Colour::hex(0x7ca95e)), Mix::of(Colour::hex(0xa9c06c))];
const SEA_BED: Mix = Mix::of(Colour::hex(0x8fd6c0));
const SAND: Mix = Mix::of(Colour::hex(0xe6d3a3));
/// The layers of a cliff alternate between these.
const STRATA: [Mix; 2] = [Mix::of(Colour::hex(0x8f918b)), Mix::of(Colour::hex(0xc9c2ae))];
const TRODDEN: Mix = Mix::of(Colour::hex(0xb9a27c));

/// A corner of the land as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LandVertex {
    pub point: LandPoint,
    /// The colour of the bare soil, and of the grass that may cover it.
    pub soil: Colour,
    pub grass: Colour,
    /// There is grass wherever a blend of the corners' covers is over a half. So its edge is sharp, and is not held to
    /// the edges of the quads.
    pub cover: u8,
    /// How much ambient light its surroundings let through.
    pub ambient: u8,
}

/// One parcel's land, in world coordinates.
#[derive(Default)]
pub(super) struct PaintedLand {
    pub vertices: Vec<LandVertex>,
    pub quads: Vec<[u32; 4]>,
}

impl PaintedLand {
    /// Meshes a parcel's land. Corners are merged in cubes that are `coarseness` cells wide.
    pub(super) fn of(build: &Build, pos: ParcelPos, coarseness: i32) -> Self {
        let (shape, mut mesh) = (LandShape::around(build, pos.cells()), LandMesh::default());
        shape.add_to(&mut mesh);
        if mesh.quads.is_empty() {
            return Self::default();
        }
        let quads = mesh.quads.iter().map(|quad| quad.corners).collect();
        let (points, mut quads) =
            if coarseness > 1 { merged(&mesh.points, quads, coarseness) } else { (mesh.points, quads) };
        quads.retain(|quad| has_area(&points, triangles_of(*quad)[0]) || has_area(&points, triangles_of(*quad)[1]));
        let painter = Painter::new(build, &shape, pos);
        Self { vertices: points.into_iter().map(|point| painter.paint(point)).collect(), quads }
    }

    /// Adds the triangles to plain buffers, measured from `origin`.
    pub(super) fn add_to(&self, buffers: &mut Buffers, origin: Vec3) {
        let points: Vec<_> = self.vertices.iter().map(|vertex| vertex.point).collect();
        let triangles =
            self.quads.iter().flat_map(|&quad| triangles_of(quad)).filter(|&corners| has_area(&points, corners));
        let mut added = vec![None; points.len()];
        for index in triangles.flatten().map(|index| index as usize) {
            let index = *added[index].get_or_insert_with(|| {
                let LandVertex { point, soil, grass, cover, ambient } = self.vertices[index];
                let colour = Mix::of(soil).with(Mix::of(grass), 3.0 * f32::from(cover) / 255.0 - 1.0).colour();
                buffers.shaded_vertex((Corner::plain(point.position - origin, point.normal), ambient), colour);
                buffers.positions.len() as u32 - 1
            });
            buffers.indices.push(index);
        }
    }
}

fn has_area(points: &[LandPoint], triangle: [u32; 3]) -> bool {
    let [a, b, c] = triangle.map(|index| points[index as usize].position);
    a != b && b != c && c != a
}

/// Simplifies a parcel's land by vertex clustering: the corners in one cube become one, at their
/// middle. Corners on the parcel's border stay, so that it meets its neighbours however coarse those are.
fn merged(points: &[LandPoint], quads: Vec<[u32; 4]>, width: i32) -> (Vec<LandPoint>, Vec<[u32; 4]>) {
    // The cubes are twice as tall as they are wide, so that a slope passes through fewer of them.
    let cube_of = |LandPoint { corner, position, touches_a_block, .. }: &LandPoint| {
        let local = corner.local();
        let is_kept = local.x == 0 || local.z == 0 || (local.y == 0 && corner.0.y > 0) || *touches_a_block;
        // The foot of a hill stays on the lawn.
        let cube = (corner.0 + IVec3::Y * width).div_euclid(IVec3::new(width, 2 * width, width));
        if is_kept { (corner.0, true) } else { (if position.y == 0.0 { cube.with_y(-1) } else { cube }, false) }
    };
    let (mut indices, mut members) = (FxHashMap::default(), Vec::<Vec<&LandPoint>>::new());
    let cluster_of = |point| {
        let index = *indices.entry(cube_of(point)).or_insert(members.len());
        members.resize(members.len().max(index + 1), Vec::new());
        members[index].push(point);
        index as u32
    };
    let clusters: Vec<_> = points.iter().map(cluster_of).collect();
    let middle = |members: &Vec<&LandPoint>| {
        let mean = members.iter().map(|point| point.position).sum::<Vec3>() / members.len() as f32;
        let distance = |point: &LandPoint| point.position.distance_squared(mean);
        let nearest = members.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.map(|&&point| LandPoint { position: mean, ..point })
    };
    let quads = quads.into_iter().map(|quad| quad.map(|index| clusters[index as usize]));
    (members.iter().filter_map(middle).collect(), quads.collect())
}

/// An sRGB colour that is being mixed, with channels from 0 to 255.
#[derive(Clone, Copy)]
pub(super) struct Mix(Vec3);

impl Mix {
    #[inline]
    pub(super) const fn of(Colour([red, green, blue]): Colour) -> Self {
        Self(Vec3::new(red as f32, green as f32, blue as f32))
    }

    /// This colour with a share of another, which is kept from 0 to 1.
    #[inline]
    pub(super) fn with(self, other: Self, share: f32) -> Self {
        Self(self.0 + (other.0 - self.0) * share.clamp(0.0, 1.0))
    }

    #[inline]
    pub(super) fn colour(self) -> Colour {
        Colour((self.0 + 0.5).as_u8vec3().into())
    }
}

/// The colour of a block as a voxel. Earth has the grass that it would grow.
pub(crate) fn voxel_colour(build: &Build, block: Block) -> Colour {
    let (kind, above) = (&build.catalog()[block.kind], block.at + IVec3::Y);
    let is_bare_earth = kind.soil() == Some(Soil::Earth) && block.colour == kind.colour();
    if is_bare_earth && !ground::is_firm(build, above) && !water::is_wet(build, above) { LAWN } else { block.colour }
}

/// Colours the corners of one parcel's land.
struct Painter<'a> {
    build: &'a Build,
    shape: &'a LandShape,
    /// The parcel's columns and one more all round, from the ground to the top of the build.
    columns: CellBox,
    /// For each of those, the height just above its highest land or solid block.
    roofs: Vec<i32>,
    patches: FastNoiseLite,
}

impl<'a> Painter<'a> {
    fn new(build: &'a Build, shape: &'a LandShape, pos: ParcelPos) -> Self {
        let columns =
            CellBox::new(pos.origin() - IVec3::new(1, 0, 1), IVec3::new(PARCEL + 2, build.cells().size.y, PARCEL + 2));
        let mut patches = FastNoiseLite::new();
        patches.set_noise_type(Some(NoiseType::Value));
        patches.set_frequency(Some(0.22));
        Self { build, shape, columns, roofs: build.firm_heights(columns), patches }
    }

    fn sees_the_sky(&self, corner: Cell) -> bool {
        let at = (corner.0 - self.columns.min.0).xz();
        let roof = |x: i32, z: i32| self.roofs[((at.y - z) * self.columns.size.x + at.x - x) as usize];
        roof(0, 0).min(roof(1, 0)).min(roof(0, 1)).min(roof(1, 1)) <= corner.0.y
    }

    fn paint(&self, point: LandPoint) -> LandVertex {
        let LandPoint { corner, position, normal, density, touches_a_block } = point;
        // Of the cells that meet here, the highest decides. With none, this is the lawn.
        let octant = self.shape.ground_at(corner).checked_ilog2().unwrap_or(0) as i32;
        let block = self.build.block_at(corner + IVec3::new(octant & 1, octant >> 2, octant >> 1 & 1) - IVec3::ONE);
        let kind = block.map(|block| &self.build.catalog()[block.kind]);
        let (soil, own) =
            (kind.and_then(Kind::soil).unwrap_or(Soil::Earth), block.map_or(TRODDEN, |own| Mix::of(own.colour)));
        let is_painted = kind.zip(block).is_some_and(|(kind, block)| kind.colour() != block.colour);

        // Each of these is from −1 to 1. A tuft belongs to a column, so that both corners of a step agree on it.
        let random = |at: IVec3| (scramble(at.dot(IVec3::new(1, 1 << 10, 1 << 20)) as u64) >> 56) as f32 / 127.5 - 1.0;
        let (patch, tuft) = (self.patches.get_noise_2d(position.x, position.z), random(corner.0.with_y(0)));
        let cliff = STRATA[0].with(STRATA[1], 0.55 + 0.45 * random(corner.0 / IVec3::new(9, 1, 9)) + 0.15 * tuft);
        let (beach, paving) = (self.beach(corner, position) + 0.1 * tuft, self.paving(corner));
        let sand = |sand: Mix| sand.with(cliff, (0.72 - normal.y) / 0.1);
        let bare = match soil {
            _ if is_painted => own,
            Soil::Sand => sand(own),
            Soil::Rock => own.with(cliff, 0.6),
            Soil::Earth => own.with(cliff, (0.93 - normal.y) / 0.1).with(sand(SAND), 2.5 * beach),
        };
        // Each of these is a half where the grass ends.
        let gentleness = 0.5 + (normal.y - 0.74) / 0.3 + 0.08 * tuft;
        let grows_grass = soil == Soil::Earth && !is_painted && self.sees_the_sky(corner);
        let cover = if grows_grass { gentleness.min(1.0 - beach).min(1.0 - paving + 0.1 * tuft) } else { 0.0 };
        // The foot of a hill has the lawn's colour.
        let grass = Mix::of(LAWN).with(GRASSES[0].with(GRASSES[1], 0.5 + 0.5 * patch + 0.06 * tuft), position.y / 1.2);
        let hollowness = ((density - 0.53) * 3.0).clamp(0.0, 0.7);
        LandVertex {
            point,
            soil: self.under_the_sea(bare.with(TRODDEN, 3.0 * paving), position).colour(),
            grass: grass.colour(),
            cover: (255.0 * cover) as u8,
            ambient: (255.0 * (1.0 - hollowness) * if touches_a_block { 0.62 } else { 1.0 }) as u8,
        }
    }

    /// The sea's bed fades into the colour of deep water, so that nothing is missed where it is not drawn.
    fn under_the_sea(&self, colour: Mix, position: Vec3) -> Mix {
        let depth = (water::surface_height(self.build.sea().into()) - position.y) / OPAQUE_DEPTH;
        colour.with(SEA_BED, 3.0 * depth).with(Mix::of(WATER), 1.5 * depth - 0.5)
    }

    /// How much earth is a beach for being near water. The grass ends at a half.
    fn beach(&self, corner: Cell, position: Vec3) -> f32 {
        let near = CellBox::new(corner - IVec3::ONE, IVec3::splat(2));
        if self.build.has_ponds() && near.cells().any(|cell| self.build.is_pond(cell)) {
            1.0
        } else if let Some(sea) = water::sea_surface(self.build) {
            (1.4 - (position.y - sea) / (1.2 * CELL)).max(0.0)
        } else {
            0.0
        }
    }

    /// How much a corner is trodden for the paths around it. The grass ends at a half.
    fn paving(&self, corner: Cell) -> f32 {
        let columns =
            [IVec3::ZERO, IVec3::X, IVec3::Z, IVec3::X + IVec3::Z].into_iter().filter(|_| self.build.has_flats());
        let paved = columns.filter(|&back| (-1..=1).any(|y| path::is_at(self.build, corner - back + IVec3::Y * y)));
        [0.0, 0.5, 0.75, 0.9, 1.0][paved.count()]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::edit::{Edit, sections_of};
    use crate::mesh::{Obstacle, SectionMesh, obstacles};
    use crate::rules::land::tests::any_land;
    use crate::space::Section;
    use crate::testing::{editor_of, seeded};

    /// A point as whole numbers, which can be hashed.
    fn key(point: Vec3) -> [i32; 3] {
        (point * 4096.0).round().as_ivec3().into()
    }

    fn land_parcels(build: &Build) -> impl Iterator<Item = ParcelPos> + use<> {
        sections_of(build)
            .into_iter()
            .filter_map(|section| if let Section::Land(pos) = section { Some(pos) } else { None })
    }

    /// The vertex that is nearest to a point, on an island that has a cave and a cliff.
    fn vertex_near(point: [f32; 3]) -> LandVertex {
        let mut editor = editor_of(
            false,
            r#"(kind: "earth", at: (2, 0, 2), repeat: (28, 3, 28)), (kind: "earth", at: (2, 3, 2), repeat: (28, 5, 18)),
               (kind: "earth", at: (2, 8, 2), repeat: (4, 8, 8)), (kind: "earth", at: (2, 16, 2), repeat: (14, 2, 8))"#,
        );
        editor.apply(Edit::Sea(3)).unwrap();
        let distance = |vertex: &LandVertex| vertex.point.position.distance(point.into());
        let land = PaintedLand::of(editor.build(), ParcelPos::default(), 1);
        land.vertices.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
    }

    #[test]
    fn earth_has_grass_only_where_it_is_gentle_and_dry_and_sees_the_sky() {
        let [meadow, cave, cliff, beach] =
            [[11.0, 4.0, 6.0], [5.5, 4.0, 3.0], [8.0, 3.0, 10.0], [8.0, 1.5, 12.5]].map(vertex_near);
        assert_eq!([meadow, cave, cliff, beach].map(|vertex| vertex.cover > 127), [true, false, false, false]);
        assert_eq!(beach.soil, SAND.colour());
        assert!(cliff.soil.0[0].abs_diff(cliff.soil.0[2]) < 30, "a cliff is grey: {}", cliff.soil);
    }

    proptest! {
        #![proptest_config(seeded(24))]

        /// A surface is closed if every edge is gone along as often one way as the other.
        #[test]
        fn the_surface_has_no_cracks_however_coarse_each_parcel_is(build in any_land(), salt in 0..3_i32) {
            let mut edges = FxHashMap::<_, i32>::default();
            for pos in land_parcels(&build) {
                let land = PaintedLand::of(&build, pos, 1 << (pos.0.element_sum() * salt).rem_euclid(3));
                for triangle in land.quads.iter().flat_map(|&quad| triangles_of(quad)) {
                    let [a, b, c] = triangle.map(|index| key(land.vertices[index as usize].point.position));
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        *edges.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
                    }
                }
            }
            prop_assert!(edges.len() > 20);
            // The lawn closes the surface from below.
            edges.retain(|(from, to), balance| *balance != 0 && (from[1], to[1]) != (0, 0));
            prop_assert_eq!(edges, FxHashMap::default());
        }

        #[test]
        fn the_collider_has_exactly_the_triangles_that_are_drawn(build in any_land()) {
            let mut drawn = Vec::new();
            for pos in land_parcels(&build) {
                for buffers in SectionMesh::of(&build, Section::Land(pos)).buffers() {
                    let corner = |index: u32| Vec3::from(buffers.positions[index as usize]) + pos.origin().corner();
                    drawn.extend(buffers.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(corner)));
                }
            }
            // The game asks for its colliders in cubes of eight cells.
            let patches = CellBox::new(Cell::new(-1, -1, -1), IVec3::splat(10)).cells();
            let obstacles = patches.flat_map(|patch| obstacles(&build, CellBox::new(Cell(patch.0 * 8), IVec3::splat(8))));
            let collided = obstacles.filter_map(|own| if let Obstacle::Triangle(corners) = own { Some(corners) } else { None });
            let sorted = |triangles: Vec<[Vec3; 3]>| {
                let with_area = triangles.into_iter().filter(|[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO);
                let mut keys: Vec<_> = with_area.map(|corners| corners.map(key)).collect();
                keys.sort_unstable();
                keys
            };
            prop_assert!(!drawn.is_empty());
            prop_assert_eq!(sorted(collided.collect()), sorted(drawn));
        }
    }
}
