//! Rays, and how to find the boxes and grid cells that a ray passes through.

use glam::Vec3;

use super::{Bounds, CELL, Cell, Side};

/// A half-line from a point, such as the player's line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
}

/// The stretch of a ray that lies inside a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// The distance at which the ray enters the box. It is negative if the ray starts inside.
    pub enter: f32,
    /// The distance at which the ray leaves the box.
    pub leave: f32,
    /// The side through which the ray enters.
    pub side: Side,
}

/// A cell that a ray passes through, and the distance at which the ray enters that cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub cell: Cell,
    pub distance: f32,
}

impl Ray {
    /// A ray along `direction`, which need not be a unit vector. If `direction` is zero, the ray points north.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or(Vec3::NEG_Z) }
    }

    /// Where the ray starts.
    pub fn origin(self) -> Vec3 {
        self.origin
    }

    /// The unit direction.
    pub fn direction(self) -> Vec3 {
        self.direction
    }

    /// The point at a distance along the ray.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where the ray passes through a box, if it does.
    pub(crate) fn through(self, bounds: Bounds) -> Option<Span> {
        let mut span = Span { enter: f32::NEG_INFINITY, leave: f32::INFINITY, side: Side::Up };
        for axis in 0..3 {
            let (from, speed) = (self.origin[axis], self.direction[axis]);
            if speed == 0.0 {
                if from < bounds.min[axis] || from > bounds.max[axis] {
                    return None;
                }
                continue;
            }
            let [a, b] = [bounds.min, bounds.max].map(|corner| (corner[axis] - from) / speed);
            if a.min(b) > span.enter {
                (span.enter, span.side) = (a.min(b), Side::along(axis, speed < 0.0));
            }
            span.leave = span.leave.min(a.max(b));
        }
        (span.enter <= span.leave && span.leave > 0.0).then_some(span)
    }

    /// The distance at which the ray meets the front of a triangle, whose corners are anticlockwise as seen from there.
    pub(crate) fn onto_triangle(self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let normal = (b - a).cross(c - a);
        let approach = self.direction.dot(normal);
        let distance = (a - self.origin).dot(normal) / approach;
        // A little of the outside counts too, so that no ray slips between two triangles.
        let is_inside = |(from, to): (Vec3, Vec3)| {
            (to - from).cross(self.at(distance) - from).dot(normal) >= -1e-3 * normal.length_squared()
        };
        (approach < 0.0 && distance >= 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_inside)).then_some(distance)
    }

    /// Every cell that the ray touches within `reach`, nearest first.
    ///
    /// Each cell shares a face with the previous cell, so the walk cannot slip between two blocks that meet only at an
    /// edge.
    pub(crate) fn walk(self, reach: f32) -> impl Iterator<Item = Crossing> {
        let first = Crossing { cell: Cell::containing(self.origin), distance: 0.0 };
        let positive = self.direction.cmpgt(Vec3::ZERO);
        let is_parallel = self.direction.cmpeq(Vec3::ZERO);
        let far_corner = Vec3::select(positive, Vec3::splat(CELL), Vec3::ZERO);
        std::iter::successors(Some(first), move |last| {
            let exits = (last.cell.corner() + far_corner - self.origin) / self.direction;
            let exits = Vec3::select(is_parallel, Vec3::INFINITY, exits);
            let axis = exits.min_position();
            let exit = Side::along(axis, positive.test(axis));
            (exits[axis] <= reach).then(|| Crossing { cell: last.cell + exit.step(), distance: exits[axis] })
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{point_in, seeded};

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_walk_goes_face_to_face_through_every_cell_on_the_ray(
            origin in point_in(-5.0..5.0),
            direction in point_in(-1.0..1.0),
        ) {
            let ray = Ray::new(origin, direction);
            let walk: Vec<_> = ray.walk(6.0).collect();
            for pair in walk.windows(2) {
                prop_assert_eq!((pair[1].cell.0 - pair[0].cell.0).abs().element_sum(), 1);
            }
            for sample in 0..590 {
                let cell = Cell::containing(ray.at(sample as f32 / 100.0));
                prop_assert!(walk.iter().any(|crossing| crossing.cell == cell));
            }
        }
    }

    #[test]
    fn a_ray_along_an_axis_enters_a_box_by_the_near_side() {
        let bounds = Bounds::new(Vec3::new(2.0, -1.0, -1.0), Vec3::new(3.0, 1.0, 1.0));
        let span = Ray::new(Vec3::ZERO, Vec3::X).through(bounds).unwrap();
        assert_eq!((span.enter, span.leave, span.side), (2.0, 3.0, Side::West));
        assert!(Ray::new(Vec3::ZERO, Vec3::NEG_X).through(bounds).is_none());
    }
}
