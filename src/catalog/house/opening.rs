//! Doorways, windows and stairwells, and how they are cut out of polygons.

use glam::{FloatExt, Vec2, Vec3};
use smallvec::SmallVec;

use crate::catalog::Corner;

/// A convex polygon, whose corners each come with their ambient light.
pub(crate) type Polygon = SmallVec<[(Corner, u8); 6]>;

/// Lengths under this many metres are rounding errors.
const HAIR: f32 = 1e-4;

/// A rectangle in a wall or a floor, in metres from the house's centre along the two directions of that plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opening {
    pub min: Vec2,
    pub max: Vec2,
}

impl Opening {
    /// A whole wall or floor.
    pub(super) const WHOLE: Self = Self::new([-1.0, -1.0], [1.0, 1.0]);

    pub(crate) const fn new(min: [f32; 2], max: [f32; 2]) -> Self {
        Self { min: Vec2::from_array(min), max: Vec2::from_array(max) }
    }

    pub(crate) fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub(crate) fn area(self) -> f32 {
        (self.max - self.min).element_product()
    }

    pub(in crate::catalog) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(in crate::catalog) fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(in crate::catalog) fn overlaps(self, other: Self) -> bool {
        (self.min + HAIR).cmplt(other.max).all() && (other.min + HAIR).cmplt(self.max).all()
    }

    /// Rectangles that together cover what some holes leave of this one.
    pub(super) fn without(self, holes: impl IntoIterator<Item = Self>) -> Vec<Self> {
        holes.into_iter().fold(vec![self], |parts, hole| {
            let rest = |Self { min, max }: Self| {
                let (low, high) = (hole.min.clamp(min, max), hole.max.clamp(min, max));
                [
                    (min, max.with_x(low.x)),
                    (min.with_x(high.x), max),
                    (low.with_y(min.y), high.with_y(low.y)),
                    (low.with_y(high.y), high.with_y(max.y)),
                ]
            };
            let (cut, mut kept): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.overlaps(hole));
            let left = cut.into_iter().flat_map(rest).map(|(min, max)| Self { min, max });
            kept.extend(left.filter(|part| (part.max - part.min).min_element() > HAIR));
            kept
        })
    }

    /// Divides a polygon as it is seen against the plane of the two `directions`. The parts outside the opening go to
    /// `outside`, and the part inside it is returned.
    pub(crate) fn divide(self, polygon: Polygon, directions: [Vec3; 2], outside: &mut Vec<Polygon>) -> Option<Polygon> {
        let [across, up] = directions;
        let edges = [(across, self.min.x), (-across, -self.max.x), (up, self.min.y), (-up, -self.max.y)];
        let is_beyond = |&(inwards, edge): &(Vec3, f32)| {
            polygon.iter().all(|(corner, _)| corner.position.dot(inwards) <= edge + HAIR)
        };
        if edges.iter().any(is_beyond) {
            outside.push(polygon);
            return None;
        }
        edges.into_iter().try_fold(polygon, |rest, (inwards, edge)| {
            outside.extend(clipped(&rest, -inwards, -edge));
            clipped(&rest, inwards, edge)
        })
    }
}

/// The parts of a polygon that are outside all of some openings.
pub(crate) fn pierced(
    polygon: &[(Corner, u8)],
    openings: impl IntoIterator<Item = Opening>,
    directions: [Vec3; 2],
) -> Vec<Polygon> {
    openings.into_iter().fold(vec![polygon.into()], |parts, opening| {
        let mut outside = Vec::new();
        parts.into_iter().for_each(|part| _ = opening.divide(part, directions, &mut outside));
        outside
    })
}

/// The part of a polygon that is at least `least` along a direction, if it has any area there.
pub(crate) fn clipped(polygon: &[(Corner, u8)], direction: Vec3, least: f32) -> Option<Polygon> {
    let height = |(corner, _): &(Corner, u8)| corner.position.dot(direction) - least;
    let mut kept = Polygon::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (height(from), height(to));
        kept.extend((start >= -HAIR).then_some(*from));
        if start.min(end) < -HAIR && start.max(end) > HAIR {
            let part = start / (start - end);
            let (position, uv) = (from.0.position.lerp(to.0.position, part), from.0.uv.lerp(to.0.uv, part));
            kept.push((Corner { position, uv, ..from.0 }, f32::from(from.1).lerp(to.1.into(), part) as u8));
        }
    }
    polygon.iter().any(|corner| height(corner) > HAIR).then_some(kept)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn any_opening() -> impl Strategy<Value = Opening> {
        [-12..12_i8, -12..12, 1..12, 1..12].prop_map(|numbers| {
            let [x, y, width, height] = numbers.map(|tenths| f32::from(tenths) / 10.0);
            Opening::new([x, y], [x + width, y + height])
        })
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn cutting_polygons_and_cutting_rectangles_leave_the_same_area(holes in prop::collection::vec(any_opening(), 0..5)) {
            let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| (Corner::plain(Vec3::new(x, y, 1.0), Vec3::Z), 0));
            let area = |polygon: &Polygon| {
                let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
                edges.map(|(from, to)| from.0.position.cross(to.0.position).z / 2.0).sum::<f32>()
            };
            let polygons: f32 = pierced(&square, holes.clone(), [Vec3::X, Vec3::Y]).iter().map(area).sum();
            let rectangles = Opening::WHOLE.without(holes.clone());
            prop_assert!((polygons - rectangles.iter().map(|part| part.area()).sum::<f32>()).abs() < 1e-3);
            prop_assert!(rectangles.iter().all(|part| holes.iter().all(|hole| !hole.overlaps(*part))));
        }
    }
}
