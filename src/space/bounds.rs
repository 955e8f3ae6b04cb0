//! Boxes that need not lie on the grid.

use glam::Vec3;

use super::Side;

/// An axis-aligned box, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The minimum corner.
    pub min: Vec3,
    /// The maximum corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box between two opposite corners.
    pub fn new(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The box of `size` around `centre`.
    pub fn around(centre: Vec3, size: Vec3) -> Self {
        Self::new(centre - size / 2.0, centre + size / 2.0)
    }

    /// The smallest box that holds some points, of which there must be at least one.
    pub(crate) fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self { min: Vec3::MAX, max: Vec3::MIN }, |all, point| all.union(Self { min: point, max: point }))
    }

    /// The point at the middle of the box.
    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The length of each edge.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The box with `margin` more on every side.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box moved by `offset`.
    pub fn shifted(self, offset: Vec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The smallest box that holds both.
    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// How far a point is from the nearest point of the box.
    #[inline]
    pub(crate) fn distance_to(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The corners of one side, in anticlockwise order as seen from outside the box.
    pub(crate) fn face(self, side: Side) -> [Vec3; 4] {
        let [u, v] = side.plane();
        side.winding().map(|[far_u, far_v]| {
            let mut corner = if side.is_positive() { self.max } else { self.min };
            corner[u] = if far_u { self.max[u] } else { self.min[u] };
            corner[v] = if far_v { self.max[v] } else { self.min[v] };
            corner
        })
    }

    /// Whether the boxes share any volume. Touching is not overlapping.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}
