//! The forms that boxes cannot make: cylinder, cone, sphere and wedge.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};

use super::schema::Shape;
use super::{Corner, Face, Form, Joins, Paint, cuboid, side_uv};
use crate::space::{Bounds, CELL, Side};

/// How many faces go once around a round shape.
const SEGMENTS: u32 = 20;
/// How many bands of faces a sphere has from pole to pole.
const RINGS: u32 = 10;

/// The form of a shape that fills a box of `size` metres.
pub(super) fn form(shape: Shape, size: Vec3, paint: Paint, joins: Joins) -> Form {
    let half = size / 2.0;
    let mut faces = Vec::new();
    match shape {
        Shape::Cylinder => {
            faces.extend(lathe(&[-1.0, 1.0].map(|y| (Vec2::new(1.0, y), Vec2::X)), half, paint));
            faces.extend([Side::Up, Side::Down].map(|side| disc(side, half, paint)));
        }
        Shape::Cone => {
            // The cone has several rings, so that smooth shading does not crease towards the tip.
            let profile = [1.0, 0.5, 0.2, 0.0].map(|r| (Vec2::new(r, 1.0 - 2.0 * r), Vec2::new(2.0, 1.0)));
            faces.extend(lathe(&profile, half, paint));
            faces.push(disc(Side::Down, half, paint));
        }
        Shape::Sphere => {
            let ring = |i| Vec2::from_angle(PI * (i as f32 / RINGS as f32 - 0.5));
            let profile: Vec<_> = (0..=RINGS).map(|i| (ring(i), ring(i))).collect();
            faces.extend(lathe(&profile, half, paint));
        }
        Shape::Wedge => faces.extend(wedge(size, paint)),
        Shape::Roof => return super::roof::form(size, paint, joins),
        Shape::Spiral => return super::spiral::form(size, paint),
    }
    Form::convex(faces)
}

/// The upper half of an ellipsoid, which stands on the floor of a box and fills it.
pub(super) fn dome(bounds: Bounds, paint: Paint) -> Vec<Face> {
    let profile = [0.0, 1.0, 2.0, 3.0, 4.0].map(|ring| Vec2::from_angle(PI * ring / 8.0)).map(|point| (point, point));
    let mut faces = lathe(&profile, bounds.size() * Vec3::new(0.5, 1.0, 0.5), paint);
    faces
        .iter_mut()
        .flat_map(|face| &mut face.corners)
        .for_each(|corner| corner.position += bounds.centre().with_y(bounds.min.y));
    faces
}

/// The horizontal unit vector from the Y axis to the start of a segment.
fn radial(segment: u32) -> Vec3 {
    let (sin, cos) = (TAU * segment as f32 / SEGMENTS as f32).sin_cos();
    Vec3::new(cos, 0.0, -sin)
}

/// Makes faces by spinning a profile about Y and scaling the result by `half`. The profile lists points from the bottom
/// up, each with its normal, and each as (radius, height).
fn lathe(profile: &[(Vec2, Vec2)], half: Vec3, paint: Paint) -> Vec<Face> {
    let repeats = (TAU * half.x / CELL).round();
    let corner = |segment: u32, (point, normal): (Vec2, Vec2)| {
        let spun = |flat: Vec2| radial(segment) * flat.x + Vec3::Y * flat.y;
        let uv = Vec2::new(repeats * segment as f32 / SEGMENTS as f32, (1.0 - point.y) * half.y / CELL);
        Corner {
            position: spun(point) * half,
            normal: (spun(normal) / half).normalize(),
            uv,
            seam: Vec4::new(
                0.0,
                uv.y,
                0.0,
                if normal == Vec2::X && profile.len() == 2 { 2.0 * half.y / CELL } else { 0.0 },
            ),
        }
    };
    let bands = profile.windows(2).flat_map(|band| (0..SEGMENTS).map(move |i| (band[0], band[1], i)));
    bands
        .map(|(low, high, i)| {
            without_duplicate_corners(Face {
                corners: [corner(i, low), corner(i + 1, low), corner(i + 1, high), corner(i, high)].into(),
                paint,
                flush: None,
            })
        })
        .collect()
}

/// Removes neighbouring corners that coincide, so that a quad with a collapsed edge becomes a triangle.
pub(super) fn without_duplicate_corners(mut face: Face) -> Face {
    let same = |a: &Corner, b: &Corner| a.position.abs_diff_eq(b.position, 1e-5);
    face.corners.dedup_by(|a, b| same(a, b));
    if face.corners.last().is_some_and(|last| same(last, &face.corners[0])) {
        face.corners.pop();
    }
    face
}

/// The flat top or bottom of a round shape.
fn disc(side: Side, half: Vec3, paint: Paint) -> Face {
    let corner = |i| {
        let segment = if side == Side::Up { i } else { SEGMENTS - i };
        let position = (radial(segment) + side.normal()) * half;
        Corner { position, normal: side.normal(), uv: side_uv(side, (position + half) / CELL), seam: Vec4::ZERO }
    };
    Face { corners: (0..SEGMENTS).map(corner).collect(), paint, flush: Some(side) }
}

/// A ramp that rises to the north: a box with its top south edge pressed to the floor.
fn wedge(size: Vec3, paint: Paint) -> impl Iterator<Item = Face> {
    let bounds = Bounds::around(Vec3::ZERO, size);
    let sides = Side::ALL.into_iter().filter(|&side| side != Side::South);
    sides.map(move |side| {
        let mut face = cuboid(bounds, side, bounds, paint);
        for corner in &mut face.corners {
            if corner.position.z > 0.0 {
                corner.position.y = bounds.min.y;
                if side.axis() == 0 {
                    corner.uv.y = 0.0;
                    corner.seam.y = 0.0;
                }
            }
            if side == Side::Up {
                corner.normal = Vec3::new(0.0, size.z, size.y).normalize();
                face.flush = None;
            }
        }
        without_duplicate_corners(face)
    })
}
