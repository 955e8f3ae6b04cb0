//! The sun's shadows without a GPU: a picture of the build's depth as the sun sees it.
//!
//! Drawing the whole build from the sun in every frame is too slow in software. This map is drawn once, and after an
//! edit only where the edit is.

use glam::{Affine3A, IVec2, IVec3, Mat3, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::Buffers;
use super::collision::merged;
use crate::build::{Block, Build};
use crate::catalog::house::{Layer, draw_faces};
use crate::catalog::{Colour, Corner, NATURE_REACH, Opacity};
use crate::edit::regions_showing;
use crate::rules::land::{LandMesh, triangles_of};
use crate::rules::{drawn_frame, form_of, house};
use crate::space::{Bounds, Cell, CellBox, Side};

/// The edge of a texel in metres, unless the map would then be wider or higher than [`MAX_TEXELS`].
const FINEST_TEXEL: f32 = 0.04;
const MAX_TEXELS: f32 = 2048.0;
/// The map has this many empty texels all round, which is what a point outside it reads.
const BORDER: f32 = 2.0;
/// How many cells beyond its own a house's roof, trim and details may reach.
const HOUSE_REACH: i32 = 6;
/// How many metres the land is sunk in the map.
const LAND_BIAS: f32 = 0.16;
/// A change in more parcels than this has the whole map drawn again.
const MAX_PARCELS_UPDATED: usize = 16;
/// The edge of the squares in which the shadow on the ground is covered, in texels.
const TILE: i32 = 16;

/// A rectangle of texels. `end` is exclusive.
#[derive(Clone, Copy, Debug)]
struct Area {
    min: IVec2,
    end: IVec2,
}

impl Area {
    fn intersection(self, other: Self) -> Option<Self> {
        let (min, end) = (self.min.max(other.min), self.end.min(other.end));
        min.cmplt(end).all().then_some(Self { min, end })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ShadowMap {
    /// The build that the map is right for.
    build: Build,
    to_sun: Vec3,
    /// Converts a point to its column and row in texels, and to its nearness to the sun from 0 to 1.
    map_from_world: Affine3A,
    /// The edge of a texel, in metres.
    pub texel: f32,
    pub size: IVec2,
    /// For each texel, row by row, the nearness to the sun of the first thing that the sun meets. It is 0 for nothing.
    pub nearness: Vec<u16>,
}

impl ShadowMap {
    /// Draws the map of a build. `to_sun` has a length of 1, and points above the horizon but not straight up.
    pub(crate) fn of(build: &Build, to_sun: Vec3) -> Self {
        let right = Vec3::Y.cross(to_sun).normalize();
        let turn = Affine3A::from_mat3(Mat3::from_cols(right, to_sun.cross(right), to_sun).transpose());
        let seen = transformed(turn, casting_cells(build).bounds());
        let texel = FINEST_TEXEL.max(seen.size().xy().max_element() / (MAX_TEXELS - 2.0 * BORDER - 1.0));
        let size = (seen.size().xy() / texel + 2.0 * BORDER).ceil().as_ivec2();
        let map_from_world = Affine3A::from_translation(Vec3::new(BORDER, BORDER, 0.0))
            * Affine3A::from_scale(Vec3::new(texel, texel, seen.size().z).recip())
            * Affine3A::from_translation(-seen.min)
            * turn;
        let nearness = vec![0; size.element_product() as usize];
        let mut map = Self { build: build.clone(), to_sun, map_from_world, texel, size, nearness };
        map.draw(build, map.whole());
        map
    }

    /// Makes the map right for a build and a sun, and says whether anything had to be drawn.
    pub(crate) fn update(&mut self, build: &Build, to_sun: Vec3) -> bool {
        let has_same_frame = to_sun == self.to_sun && casting_cells(build) == casting_cells(&self.build);
        let differences = build.differences_from(&self.build).filter(|_| has_same_frame);
        let by_parcel = differences.as_deref().map(|all| all.chunk_by(|a, b| a.min.parcel() == b.min.parcel()));
        let Some(by_parcel) = by_parcel.filter(|parcels| parcels.clone().count() <= MAX_PARCELS_UPDATED) else {
            *self = Self::of(build, to_sun);
            return true;
        };
        let old = std::mem::replace(&mut self.build, build.clone());
        let mut has_drawn = false;
        for changed in by_parcel.filter_map(|regions| regions.iter().copied().reduce(CellBox::union)) {
            let affected = [&old, build].into_iter().flat_map(|build| {
                let houses =
                    house::shaped_by(build, changed).map(|house| house.room(build.catalog()).grown(HOUSE_REACH));
                houses.chain(regions_showing(build, changed))
            });
            if let Some(area) = self
                .area_of(affected.fold(changed, CellBox::union).grown(if build.has_landscape() {
                    NATURE_REACH
                } else {
                    1
                }))
                .intersection(self.whole())
            {
                (area.min.y..area.end.y).for_each(|y| self.row_mut(y, area.min.x..area.end.x).fill(0));
                self.draw(build, area);
                has_drawn = true;
            }
        }
        has_drawn
    }

    /// Converts a point to its place in the map and its nearness to the sun, each from 0 to 1.
    pub(crate) fn texture_from_world(&self) -> Affine3A {
        Affine3A::from_scale(self.size.as_vec2().recip().extend(1.0)) * self.map_from_world
    }

    /// Flat quads that cover all the ground that is in shadow, so that the rest of the ground need not read the map.
    pub(crate) fn ground_cover(&self, height: f32) -> Buffers {
        let (world_from_map, tiles) = (self.map_from_world.inverse(), (self.size + TILE - 1) / TILE);
        let on_the_ground = |(x, y): (i32, i32)| {
            let point = world_from_map.transform_point3((IVec2::new(x, y) * TILE).as_vec2().extend(0.0));
            (Corner::plain((point - self.to_sun * (point.y / self.to_sun.y)).with_y(height), Vec3::Y), u8::MAX)
        };
        let mut cover = Buffers::default();
        for y in 0..tiles.y {
            // Filtering reads one texel beyond a tile.
            let has_shadow = |x: i32| {
                let min = IVec2::new(x, y) * TILE;
                Area { min: min - 1, end: min + TILE + 1 }.intersection(self.whole()).is_some_and(|area| {
                    (area.min.y..area.end.y).any(|y| self.row(y, area.min.x..area.end.x).iter().any(|&near| near > 0))
                })
            };
            let shadowed: Vec<_> = (0..tiles.x).filter(|&x| has_shadow(x)).collect();
            for run in shadowed.chunk_by(|a, b| a + 1 == *b) {
                let (from, to) = (run[0], run[0] + run.len() as i32);
                cover.polygon(
                    [(from, y), (to, y), (to, y + 1), (from, y + 1)].map(on_the_ground).into_iter(),
                    Colour::WHITE,
                );
            }
        }
        cover
    }

    fn whole(&self) -> Area {
        Area { min: IVec2::ZERO, end: self.size }
    }

    fn area_of(&self, cells: CellBox) -> Area {
        let seen = transformed(self.map_from_world, cells.bounds());
        Area { min: seen.min.xy().floor().as_ivec2(), end: seen.max.xy().ceil().as_ivec2() }
    }

    fn row(&self, y: i32, columns: std::ops::Range<i32>) -> &[u16] {
        &self.nearness[(y * self.size.x + columns.start) as usize..][..columns.len()]
    }

    fn row_mut(&mut self, y: i32, columns: std::ops::Range<i32>) -> &mut [u16] {
        &mut self.nearness[(y * self.size.x + columns.start) as usize..][..columns.len()]
    }

    /// Draws all that the sun sees in an area of the map.
    fn draw(&mut self, build: &Build, area: Area) {
        let catalog = build.catalog();
        let is_seen = |map: &Self, cells: CellBox| map.area_of(cells).intersection(area).is_some();
        for pos in build.parcels() {
            // A model belongs to the parcel of its minimum corner, and may reach a whole parcel further.
            if !is_seen(self, CellBox::new(pos.origin(), 2 * pos.cells().size).grown(HOUSE_REACH)) {
                continue;
            }
            if let Some(parcel) = build.parcel(pos).filter(|_| is_seen(self, pos.cells())) {
                for solid in merged(parcel.opaque, pos.cells().shifted(-pos.origin().0)) {
                    let bounds = solid.shifted(pos.origin().0).bounds();
                    let lit = [0, 1, 2].map(|axis| Side::along(axis, self.to_sun[axis] > 0.0));
                    lit.into_iter().for_each(|side| self.draw_polygon(bounds.face(side), area));
                }
            }
            if is_seen(self, pos.cells().grown(1)) {
                self.draw_land(&LandMesh::of(build, pos.cells()), area);
            }
            for model in build.models_in(pos.cells()).filter(|model| model.at.parcel() == pos) {
                if is_seen(self, model.room(catalog).grown(NATURE_REACH)) {
                    self.draw_model(build, model, area);
                }
            }
            for house in house::starting_in(build, pos.cells()) {
                if is_seen(self, house.room(catalog).grown(HOUSE_REACH)) {
                    self.draw_house(build, house, area);
                }
            }
        }
    }

    /// The sun shines in at a house's windows. Its floor and the backs of its far walls must then stop that light.
    fn draw_house(&mut self, build: &Build, house: Block, area: Area) {
        let Some(room) = house::room(build, house).filter(|_| !build.is_cut_away(house)) else { return };
        let (bounds, to_sun) = (house.cells(build.catalog()).bounds(), self.to_sun);
        self.draw_polygon(bounds.shifted(Vec3::NEG_Y * 0.02).face(Side::Down), area);
        let mut draw = |layer, corners: &[(Corner, u8)], offset: Vec3| {
            if layer == Layer::Shell || corners[0].0.normal.dot(to_sun) > 0.0 {
                self.draw_polygon(corners.iter().map(|(corner, _)| bounds.centre() + offset + corner.position), area);
            }
        };
        house::draw_pierced(build, house, &room, &mut |layer, corners, _| draw(layer, corners, Vec3::ZERO));
        for (detail, facing, offset) in house::shown_details(build, house).filter(|_| !build.is_cut_open(house)) {
            for faces in [&detail.surround, &detail.leaf] {
                draw_faces(faces, facing, &mut |layer, corners, _| draw(layer, corners, offset));
            }
        }
    }

    /// Land is drawn a little sunk, or it would shadow the coarser meshes that stand for it in the distance.
    fn draw_land(&mut self, land: &LandMesh, area: Area) {
        for quad in &land.quads {
            let sunk =
                |index: u32| land.points[index as usize].position - land.points[index as usize].normal * LAND_BIAS;
            triangles_of(quad.corners.map(sunk)).into_iter().for_each(|triangle| self.draw_polygon(triangle, area));
        }
    }

    fn draw_model(&mut self, build: &Build, model: Block, area: Area) {
        let (kind, frame) = (&build.catalog()[model.kind], drawn_frame(build, model));
        let to_sun = frame.direction_to_own(self.to_sun);
        for face in form_of(build, model).faces.iter().filter(|face| kind.opacity(face.paint) != Opacity::Translucent) {
            if face.corners.iter().any(|corner| corner.normal.dot(to_sun) > 0.0) {
                self.draw_polygon(face.corners.iter().map(|corner| frame.to_world(corner.position)), area);
            }
        }
    }

    /// Draws a convex polygon into the texels of an area whose centres it covers.
    fn draw_polygon(&mut self, corners: impl IntoIterator<Item = Vec3>, area: Area) {
        let corners: SmallVec<[_; 8]> =
            corners.into_iter().map(|at| self.map_from_world.transform_point3(at)).collect();
        let (min, max) = corners.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        // The first texel whose centre is not before a coordinate.
        let texel_from = |at: Vec2| (at - 0.5).ceil().as_ivec2();
        let Some(area) = area.intersection(Area { min: texel_from(min.xy()), end: texel_from(max.xy()) }) else {
            return;
        };
        for y in area.min.y..area.end.y {
            let height = y as f32 + 0.5;
            let crossings = corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(|(&a, &b)| {
                // Both polygons at an edge go along it the same way, so that they leave no gap.
                let (low, high) = if a.y < b.y { (a, b) } else { (b, a) };
                (low.y <= height && height < high.y).then(|| low.lerp(high, (height - low.y) / (high.y - low.y)))
            });
            let widest = |(left, right): (Vec3, Vec3), at: Vec3| {
                (if at.x < left.x { at } else { left }, if at.x > right.x { at } else { right })
            };
            let (left, right) = crossings.fold((Vec3::MAX, Vec3::MIN), widest);
            let span = texel_from(Vec2::new(left.x, right.x));
            let columns = span.x.max(area.min.x)..span.y.min(area.end.x);
            if columns.is_empty() {
                continue;
            }
            let slope = (right.z - left.z) / (right.x - left.x);
            for (x, texel) in columns.clone().zip(self.row_mut(y, columns)) {
                let nearness = left.z + slope * (x as f32 + 0.5 - left.x);
                *texel = (*texel).max(((nearness * f32::from(u16::MAX)) as u16).max(1));
            }
        }
    }
}

/// A box that holds all that casts a shadow. It changes seldom, because it is made of whole parcels.
fn casting_cells(build: &Build) -> CellBox {
    let parcels = build.parcels().map(|pos| pos.cells()).reduce(CellBox::union);
    let margin = IVec3::new(HOUSE_REACH, 0, HOUSE_REACH);
    let cells = parcels.unwrap_or(CellBox::new(Cell::default(), IVec3::ONE));
    // A house's post may stand on the ground, however high its parcel is.
    let min = (cells.min.0 - margin).with_y(0);
    CellBox::new(Cell(min), cells.end() + HOUSE_REACH - min)
}

/// The smallest box that holds a box after it is transformed.
fn transformed(by: Affine3A, bounds: Bounds) -> Bounds {
    Bounds::around(by.transform_point3(bounds.centre()), Mat3::from(by.matrix3).abs() * bounds.size())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::edit::Editor;
    use crate::rules::pick;
    use crate::space::Ray;
    use crate::testing::{Dice, any_edit, block, build_of, editor_of, point_in, seeded};

    const TO_SUN: Vec3 = Vec3::new(-0.6, 0.48, 0.64);

    /// Reads the map as the shader does, but without filtering.
    fn is_in_shadow(map: &ShadowMap, point: Vec3) -> bool {
        let at = map.map_from_world.transform_point3(point);
        let texel = at.xy().as_ivec2().clamp(IVec2::ZERO, map.size - 1);
        f32::from(map.row(texel.y, texel.x..texel.x + 1)[0]) > at.z.max(0.0) * f32::from(u16::MAX)
    }

    #[test]
    fn a_wall_shades_the_ground_and_glass_does_not_and_the_cover_lies_under_the_shadow() {
        let behind = Vec3::new(5.5, 0.5, 5.5) - TO_SUN * (0.5 / TO_SUN.y);
        let [cube, glass] = ["cube", "glass"].map(|name| ShadowMap::of(&build_of([block(name, [10, 0, 10])]), TO_SUN));
        assert!(is_in_shadow(&cube, behind) && !is_in_shadow(&glass, behind) && !is_in_shadow(&cube, behind + 3.0));

        let corners: Vec<_> = cube.ground_cover(0.0).positions.into_iter().map(Vec3::from).collect();
        let covers = |quad: &[Vec3]| (0..4).all(|i| (quad[(i + 1) % 4] - quad[i]).cross(behind - quad[i]).y >= 0.0);
        assert!(corners.chunks(4).any(covers) && corners.iter().all(|corner| corner.distance(behind) < 4.0));
        assert_eq!(glass.ground_cover(0.0).positions.len(), 0);
    }

    #[test]
    fn a_map_that_is_updated_edit_by_edit_equals_one_that_is_drawn_from_nothing() {
        let start =
            r#"(kind: "house", at: (8, 0, 8), repeat: (2, 2, 1)), (kind: "fence", at: (4, 0, 14), repeat: (9, 1, 1))"#;
        for seed in 0..4 {
            let (mut dice, mut editor): (_, Editor) = (Dice(seed), editor_of(seed % 2 == 0, start));
            let mut map = ShadowMap::of(editor.build(), TO_SUN);
            for _ in 0..60 {
                let edit = any_edit(&mut dice, editor.build());
                if editor.apply(edit.clone()).is_ok() {
                    map.update(editor.build(), TO_SUN);
                    assert!(map.nearness == ShadowMap::of(editor.build(), TO_SUN).nearness, "after {edit:?}");
                }
            }
            assert!(!map.update(editor.build(), TO_SUN) && map.update(editor.build(), TO_SUN.zyx()));
        }
    }

    proptest! {
        #![proptest_config(seeded(8))]

        #[test]
        fn a_point_is_in_shadow_if_a_ray_from_the_sun_meets_a_block_first(
            corners in prop::collection::hash_set((0..6, 0..4, 0..6), 5..40),
            points in prop::collection::vec(point_in(0.0..7.0), 200),
        ) {
            let build = build_of(corners.into_iter().map(|(x, y, z)| block(["cube", "wedge", "stairs"][(x + z) as usize % 3], [2 * x, 2 * y, 2 * z])));
            let map = ShadowMap::of(&build, TO_SUN);
            let is_hidden = |point: Vec3| pick(&build, Ray::new(point + TO_SUN * 20.0, -TO_SUN), 20.0).is_some_and(|hit| hit.block.is_some());
            // A point that is within a texel of a shadow's edge may fall on either side.
            let wrong = points.iter().filter(|&&point| is_in_shadow(&map, point) != is_hidden(point)).count();
            prop_assert!(wrong < 10 && points.iter().any(|&point| is_hidden(point)), "{wrong}");
        }
    }
}
