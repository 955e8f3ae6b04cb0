//! What is overhead in a room: a ceiling with its joists, or the rafters under a roof.

use glam::{Mat3, Vec3, vec3};

use super::pen::{Layer, Pen, Sink};
use super::pieces::{RoofHeight, axes, roof_points};
use super::room::{CEILING, QUARTERS, WALL, slab};
use super::{Polygon, Room, Stairway, clipped, facing_axes, wings};
use crate::catalog::{Corner, Paint};
use crate::space::{Side, Sides};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ceiling {
    Flat,
    /// The underside of the roof, with the heights of each of the [`wings`]. On the sides in `gables`, what is beyond
    /// has no such roof, and so a wall goes up to the rafters.
    Rafters {
        heights: [[RoofHeight; 3]; 8],
        gables: Sides,
    },
    /// The house is cut away, and seen from above.
    Removed,
}

impl Ceiling {
    /// The parts of a polygon that cannot be seen from the room. A chimney and a dormer begin under the roof.
    pub(crate) fn parts_over(self, polygon: &[(Corner, u8)]) -> Vec<Polygon> {
        let Self::Rafters { heights, .. } = self else { return vec![polygon.into()] };
        let over_wing = |((out, along), heights): ((Side, Side), _)| {
            let [centre, middle, corner] = roof_points(heights).map(|point| axes(out, along) * point - Vec3::Y * 0.03);
            let normal = (middle - centre).cross(corner - centre);
            let (upwards, within) = (normal * normal.y.signum(), clipped(polygon, along.normal(), 0.0)?);
            clipped(&clipped(&within, out.normal() - along.normal(), 0.0)?, upwards, upwards.dot(centre))
        };
        wings().zip(heights).filter_map(over_wing).collect()
    }
}

impl Room<'_> {
    pub(super) fn draw_overhead(&self, sink: &mut Sink) {
        match self.ceiling {
            Ceiling::Flat => self.draw_ceiling(sink),
            Ceiling::Rafters { heights, gables } => self.draw_rafters(heights, gables, sink),
            Ceiling::Removed => {}
        }
    }

    fn draw_ceiling(&self, sink: &mut Sink) {
        let decor = &self.style.rooms;
        for part in slab([CEILING, 1.0], &QUARTERS, self.way_up) {
            Pen::new(Mat3::IDENTITY, Layer::Room, sink).beam(part.min, part.max, &[Side::Down], decor.ceiling);
        }
        // The joists run beside the well, and never across it.
        let mut pen = Pen::new(facing_axes(self.way_up.map_or(Side::South, Stairway::side)), Layer::Room, sink);
        let joists = [-0.75, -0.25, 0.25, 0.75].into_iter().filter(|&z| z < 0.5 || self.way_up.is_none());
        for z in joists {
            let sides = [Side::East, Side::West, Side::North, Side::South, Side::Down];
            pen.beam(vec3(-1.0, CEILING - 0.08, z - 0.04), vec3(1.0, CEILING, z + 0.04), &sides, decor.beams);
        }
    }

    fn draw_rafters(&self, heights: [[RoofHeight; 3]; 8], gables: Sides, sink: &mut Sink) {
        let decor = &self.style.rooms;
        for ((out, along), heights) in wings().zip(heights) {
            let mut pen = Pen::new(axes(out, along), Layer::Room, sink);
            let [centre, middle, corner] = roof_points(heights).map(|point| point - Vec3::Y * (1.0 - CEILING));
            pen.unshaded(&[centre, middle, corner], decor.ceiling);
            // Two wings share each edge, and only one of them draws its rafter.
            if along == out.turned_about(Side::Up) {
                [middle, corner].into_iter().for_each(|end| pen.rafter(centre, end, decor.beams));
            }
            if gables.has(out) && heights[1..] != [0, 0] {
                let [middle, corner] = [middle, corner].map(|point| (point + Vec3::Y * 0.04).with_x(WALL));
                pen.unshaded(&[middle.with_y(CEILING), corner.with_y(CEILING), corner, middle], decor.walls);
            }
            // A plate runs along the top of each wall, and a tie beam across each open side.
            let sides = [Side::West, Side::Down, Side::Up];
            pen.beam(vec3(0.94, CEILING - 0.08, 0.0), vec3(1.0, CEILING + 0.01, 1.0), &sides, decor.beams);
        }
    }
}

impl Pen<'_, '_> {
    /// Draws a timber that hangs under the line between two points.
    fn rafter(&mut self, from: Vec3, to: Vec3, paint: Paint) {
        let (aside, down) = ((to - from).cross(Vec3::Y).normalize() * 0.03, Vec3::NEG_Y * 0.09);
        let outline = [aside, aside + down, down - aside, -aside];
        for pair in outline.windows(2) {
            self.unshaded(&[from + pair[0], from + pair[1], to + pair[1], to + pair[0]], paint);
        }
    }
}
