//! Packs polygons of any shape as quads of [`FreeVertex`]es.

use std::rc::Rc;

use glam::{IVec3, Vec3, Vec4Swizzles};
use smallvec::SmallVec;

use super::groups::{Placing, QuadMesh, QuadSorter, QuadStyle};
use super::vertex::FreeVertex;
use crate::catalog::Opacity;
use crate::light::{LightGrid, RoomLight};
use crate::mesh::lighting::{VertexLight, has_sky, light_on, vertex_light};
use crate::mesh::polygon::{Coating, PolygonSink, ShadedCorner, diagonal_start};
use crate::space::{Bounds, Sides};

/// What a mesh is for, which decides where its light and its blocks' colours come from.
#[derive(Clone, Copy)]
pub(super) enum Use<'a> {
    /// The mesh stands in the world, and its vertices have this light.
    InPlace(Option<&'a LightGrid>),
    /// Each instance gives the light and the colour.
    Shared,
}

pub(super) struct PolygonPacker<'a> {
    used: Use<'a>,
    quads: QuadSorter<FreeVertex>,
    /// The cluster that the next polygons belong to.
    pub cluster: IVec3,
    /// The next polygons may be left out in the distance if they are thin and lie wholly in this box.
    pub trim_zone: Option<Bounds>,
    /// If this is set, the next polygons have this style and are drawn together whichever way they face. A tree's faces
    /// lean every way, and would otherwise take twenty calls.
    pub rounded: Option<QuadStyle>,
    /// If this is set, the next polygons are indoors and have this light.
    pub room: Option<Rc<RoomLight>>,
}

impl<'a> PolygonPacker<'a> {
    pub(super) fn new(used: Use<'a>) -> Self {
        Self { used, quads: QuadSorter::default(), cluster: IVec3::ZERO, trim_zone: None, rounded: None, room: None }
    }

    pub(super) fn quad_count(&self) -> usize {
        self.quads.len()
    }

    pub(super) fn finish(self) -> QuadMesh {
        self.quads.finish()
    }

    /// Adds a polygon whose light is known. `light` gives it for each corner, by the corner's index.
    pub(super) fn add_lit(&mut self, corners: &[ShadedCorner], coating: Coating, light: impl Fn(usize) -> VertexLight) {
        let style = match coating.opacity {
            Opacity::Translucent => QuadStyle::Translucent,
            Opacity::Cutout => QuadStyle::Cutout,
            Opacity::Opaque if coating.texture > 0 => QuadStyle::Textured,
            Opacity::Opaque if corners[0].0.seam.zw().max_element() > 0.0 => QuadStyle::Seamed,
            Opacity::Opaque => QuadStyle::Smooth,
        };
        // The sun shines by the corners' normals, which on a round shape differ from that of the polygon itself.
        let Outline { area, longest_edge } = Outline::of(corners);
        let normals = corners.iter().map(|(corner, _)| corner.normal).chain([area.normalize_or_zero()]);
        let facing = normals.map(leaning).collect();
        let is_shared = matches!(self.used, Use::Shared);
        let vertices: SmallVec<[_; 4]> = FreeVertex::of_polygon(corners, coating, is_shared, light).collect();
        let sees_the_sky = is_shared || vertices.iter().any(|vertex| has_sky(vertex.light));
        let holds_it = |zone: &Bounds| corners.iter().all(|(corner, _)| zone.distance_to(corner.position) == 0.0);
        // For a rectangle this is the shorter side.
        let trim_width = self.trim_zone.filter(holds_it).map(|_| area.length() / longest_edge);
        let (style, facing) = self.rounded.map_or((style, facing), |style| (style, Sides::all()));
        let placing = Placing { style, facing, sees_the_sky, cluster: self.cluster, trim_width };

        if let Some(quad) = corners.as_array::<4>() {
            let start = diagonal_start(quad.map(|(_, ambient)| ambient));
            return self.quads.add(placing, [0, 1, 2, 3].map(|corner| vertices[(start + corner) % 4]));
        }
        let last = vertices.len() - 1;
        for second in (1..last).step_by(2) {
            self.quads.add(placing, [0, second, second + 1, last.min(second + 2)].map(|corner| vertices[corner]));
        }
    }
}

impl PolygonSink for PolygonPacker<'_> {
    fn add(&mut self, corners: &[ShadedCorner], coating: Coating) {
        let (used, room) = (self.used, self.room.clone());
        self.add_lit(corners, coating, |index| match used {
            _ if let Some(room) = &room => vertex_light(room.at(corners[index].0.position)),
            Use::InPlace(light) => light_on(light, corners[index].0.position, corners[index].0.normal),
            Use::Shared => VertexLight::default(),
        });
    }
}

/// The sides towards which a normal leans by more than a rounding error.
fn leaning(normal: Vec3) -> Sides {
    const ERROR: Vec3 = Vec3::splat(5e-3);
    Sides::on_axes(normal.cmpgt(ERROR), normal.cmplt(-ERROR))
}

struct Outline {
    /// The polygon's normal, with the polygon's area as its length.
    area: Vec3,
    longest_edge: f32,
}

impl Outline {
    fn of(corners: &[ShadedCorner]) -> Self {
        let (mut doubled_area, mut longest_squared) = (Vec3::ZERO, 0.0_f32);
        let mut from = corners[corners.len() - 1].0.position - corners[0].0.position;
        for to in corners.iter().map(|(corner, _)| corner.position - corners[0].0.position) {
            doubled_area += from.cross(to);
            longest_squared = longest_squared.max(from.distance_squared(to));
            from = to;
        }
        Self { area: doubled_area / 2.0, longest_edge: longest_squared.sqrt() }
    }
}
