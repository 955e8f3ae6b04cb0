//! Forms: the faces that draw a block and the solids that collide for it, in metres from the block's centre.

use glam::{Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use super::Colour;
use crate::space::{Bounds, Ray, Side, Sides};

/// How a block joins its neighbours, in its own directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Joins {
    pub sides: Sides,
    /// For a piece of roof, the sides whose corner on the right, as seen from outside, has pieces all round it.
    pub corners: Sides,
}

impl Joins {
    /// Whether the corner between two sides has pieces all round it.
    pub(super) fn has_corner(self, first: Side, second: Side) -> bool {
        self.corners.has(if first.turned_about(Side::Up) == second { first } else { second })
    }

    /// A number that tells the forms of one kind apart. A roof joins only sideways, so its corners follow four bits.
    pub(super) fn index(self) -> usize {
        usize::from(self.sides.bits()) + 16 * usize::from(self.corners.bits())
    }
}

impl From<Sides> for Joins {
    fn from(sides: Sides) -> Self {
        Self { sides, corners: Sides::empty() }
    }
}

/// The model of a kind in one state, with one set of joins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    pub faces: Vec<Face>,
    pub solids: Vec<Solid>,
}

/// A convex polygon, whose corners are in anticlockwise order as seen from outside.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub corners: SmallVec<[Corner; 4]>,
    pub paint: Paint,
    /// The side of the block's box on which the face lies, if any. A neighbour on that side may hide the face.
    pub flush: Option<Side>,
}

/// A vertex of a face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// The texture coordinates. One repeat of a texture spans one cell.
    pub uv: Vec2,
    /// Where to draw the seam, a fine line along the edges of a repeating rectangle. `xy` is the corner's position in
    /// the rectangle and `zw` is the rectangle's size, both in cells. A size of zero means no seam.
    pub seam: Vec4,
}

impl Corner {
    /// A corner with neither texture nor seam.
    pub(crate) fn plain(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, uv: Vec2::ZERO, seam: Vec4::ZERO }
    }
}

/// How a face is coloured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Paint {
    /// The index of one of the kind's own textures.
    pub texture: Option<u16>,
    /// A fixed colour that is used in place of the block's colour.
    pub colour: Option<Colour>,
    /// Whether the face shines at night.
    pub lamp: bool,
}

/// A convex part of a form, for collision and picking.
#[derive(Clone, Debug)]
pub(crate) enum Solid {
    Box(Bounds),
    Hull {
        /// The hull's vertices. The inline capacities here fit a piece of roof, so that the roofs that are made anew
        /// for each ray need no allocation.
        points: SmallVec<[Vec3; 6]>,
        /// Outward normals (`xyz`) and their distances from the origin (`w`).
        planes: SmallVec<[Vec4; 5]>,
    },
}

impl Form {
    /// Makes a form from faces that enclose a single convex solid.
    pub(super) fn convex(faces: Vec<Face>) -> Self {
        let mut points = SmallVec::new();
        for corner in faces.iter().flat_map(|face| &face.corners) {
            if !points.iter().any(|point| corner.position.abs_diff_eq(*point, 1e-4)) {
                points.push(corner.position);
            }
        }
        let plane = |face: &Face| {
            let [a, b, c] = [0, 1, 2].map(|i| face.corners[i].position);
            let normal = (b - a).cross(c - a).normalize();
            normal.extend(normal.dot(a))
        };
        let planes = faces.iter().map(plane).collect();
        Self { faces, solids: vec![Solid::Hull { points, planes }] }
    }
}

impl Solid {
    /// The solid between a sloping triangle and the height `floor` beneath it.
    pub(super) fn prism(top: [Vec3; 3], floor: f32) -> Self {
        let [a, b, c] = top;
        let inside = ((a + b + c) / 3.0).with_y(floor + 0.001);
        let plane = |point: Vec3, normal: Vec3| {
            let normal = normal.normalize() * (point - inside).dot(normal).signum();
            normal.extend(normal.dot(point))
        };
        let walls = [(a, b), (b, c), (c, a)].map(|(from, to)| plane(from, (to - from).cross(Vec3::Y)));
        let planes = [plane(a, (b - a).cross(c - a)), Vec3::NEG_Y.extend(-floor)].into_iter().chain(walls).collect();
        Self::Hull { points: top.into_iter().chain(top.map(|point| point.with_y(floor))).collect(), planes }
    }

    /// The distance at which a ray from outside enters the solid.
    pub(crate) fn hit(&self, ray: Ray) -> Option<f32> {
        let enter = match self {
            Self::Box(bounds) => ray.through(*bounds)?.enter,
            Self::Hull { planes, .. } => {
                let (mut enter, mut leave) = (f32::NEG_INFINITY, f32::INFINITY);
                for plane in planes {
                    let height = plane.truncate().dot(ray.origin()) - plane.w;
                    match plane.truncate().dot(ray.direction()) {
                        0.0 if height > 0.0 => return None,
                        0.0 => {}
                        rate @ ..0.0 => enter = enter.max(-height / rate),
                        rate => leave = leave.min(-height / rate),
                    }
                }
                (enter <= leave).then_some(enter)?
            }
        };
        (enter >= 0.0).then_some(enter)
    }

    /// Whether the solid reaches into `other`. A hull is tested against its own planes and its bounding box, which may
    /// find an overlap where an edge only just misses.
    pub(crate) fn overlaps(&self, other: Bounds) -> bool {
        match self {
            Self::Box(bounds) => bounds.overlaps(other),
            Self::Hull { points, .. } if !Bounds::of_points(points.iter().copied()).overlaps(other) => false,
            Self::Hull { planes, .. } => planes.iter().all(|plane| {
                let normal = plane.truncate();
                normal.dot(other.centre()) - normal.abs().dot(other.size() / 2.0) < plane.w
            }),
        }
    }
}
