//! Pieces of roof that join into ridges, hips and valleys.
//!
//! A piece is at its full height in the middle, at each side on which it joins, and at each corner that has pieces all
//! round it. Everywhere else its edge comes down to its floor. So neighbours always meet, and a layer that is set in by
//! half a piece continues the slope of the layer under it.

use glam::{Vec2, Vec3, Vec4};

use super::house::wings;
use super::{Corner, Face, Form, Joins, Paint, Solid, cuboid};
use crate::space::{Bounds, CELL, Side};

pub(super) fn form(size: Vec3, paint: Paint, joins: Joins) -> Form {
    let (half, mut form) = (size / 2.0, Form::default());
    let point = |towards: Vec3, is_high: bool| (towards * half).with_y(if is_high { half.y } else { -half.y });
    let whole = Bounds::around(Vec3::ZERO, size);
    form.faces.push(cuboid(whole, Side::Down, whole, Paint { texture: None, ..paint }));
    for (out, along) in wings() {
        let (is_joined, is_surrounded) = (joins.sides.has(out), joins.has_corner(out, along));
        let [centre, middle, corner] = [
            point(Vec3::ZERO, true),
            point(out.normal(), is_joined),
            point(out.normal() + along.normal(), is_surrounded),
        ];
        let points = if (middle - centre).cross(corner - centre).y > 0.0 {
            [centre, middle, corner]
        } else {
            [centre, corner, middle]
        };
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize();
        // The texture's rows are level, and its V coordinate increases downhill.
        let downhill = normal.with_y(0.0).normalize_or(Vec3::Z);
        let uv = |at: Vec3| Vec2::new(at.dot(downhill.cross(Vec3::Y)), at.dot(downhill)) / (2.0 * CELL) + 0.5;
        let corners = points.map(|position| Corner {
            position,
            normal,
            uv: uv(position) * Vec2::new(1.0, 2.0),
            seam: Vec4::ZERO,
        });
        form.faces.push(Face { corners: corners.into_iter().collect(), paint, flush: None });
        form.solids.push(Solid::prism(points, -half.y - 0.01));
    }
    form
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::prelude::*;

    use crate::build::{Block, Build};
    use crate::rules::form_of;
    use crate::space::{Orientation, Side};
    use crate::testing::{block, build_of, seeded};

    fn piece(x: i32, z: i32) -> Block {
        block("tiled-roof", [2 * x, 0, 2 * z])
    }

    /// The height that each piece which touches a point of the plan gives the roof there. A piece is a metre wide.
    fn heights(build: &Build, x: f32, z: f32) -> Vec<f32> {
        let height_of = |piece: Block| {
            let corners = form_of(build, piece).faces.iter().skip(1).flat_map(|face| &face.corners);
            let mut points = corners.map(|corner| piece.frame(build.catalog()).to_world(corner.position));
            points.find(|point| point.with_y(0.0).distance(Vec3::new(x, 0.0, z)) < 0.01).map(|point| point.y)
        };
        build.blocks().filter_map(height_of).collect()
    }

    #[test]
    fn a_bend_has_a_ridge_along_it_a_hip_at_each_end_and_a_valley_inside() {
        let build = build_of([piece(1, 1), piece(2, 1), piece(1, 2)]);
        assert_eq!([heights(&build, 2.0, 1.5), heights(&build, 1.5, 2.0)], [[0.5; 2]; 2], "the ridges");
        assert_eq!([heights(&build, 3.0, 1.5), heights(&build, 1.5, 3.0)], [[0.0]; 2], "the hips");
        assert_eq!(heights(&build, 2.0, 2.0), [0.0; 3], "the valley");
        let square = build_of([piece(1, 1), piece(2, 1), piece(1, 2), piece(2, 2)]);
        assert_eq!(heights(&square, 2.0, 2.0), [0.5; 4], "a fourth piece fills the valley");
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn pieces_meet_however_they_are_laid_and_turned(pieces in prop::collection::hash_map((1..5, 1..5), 0..4_u8, 1..16)) {
            let turned = |((x, z), turns)| Block { orientation: Orientation::new(Side::Up, turns), ..piece(x, z) };
            let build = build_of(pieces.into_iter().map(turned));
            for (x, z) in (2..=10_u8).flat_map(|x| (2..=10_u8).map(move |z| (x, z))) {
                let heights = heights(&build, f32::from(x) / 2.0, f32::from(z) / 2.0);
                prop_assert!(heights.iter().all(|height| (height - heights[0]).abs() < 0.001), "{x}, {z}: {heights:?}");
            }
        }
    }
}
