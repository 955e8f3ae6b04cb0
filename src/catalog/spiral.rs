//! A spiral stair: one whole turn of treads around a post. One that stands on another continues it.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use super::{Corner, Face, Form, Paint, Solid, cuboid, side_uv};
use crate::space::{Bounds, CELL, Side};

const TREADS: u8 = 12;
/// The thickness of a tread, and half that of the post, in metres.
const THICKNESS: f32 = 0.08;

pub(super) fn form(size: Vec3, paint: Paint) -> Form {
    let (half, rise) = (size / 2.0, size.y / f32::from(TREADS));
    let post = Bounds::around(Vec3::ZERO, Vec3::new(2.0 * THICKNESS, size.y, 2.0 * THICKNESS));
    let faces = Side::ALL.map(|side| cuboid(post, side, Bounds::around(Vec3::ZERO, size), paint));
    let mut form = Form { faces: faces.into(), solids: vec![Solid::Box(post)] };
    // The stair begins and ends at the middle of the south side. Its treads reach the sides of its box.
    let rim = |edge: f32| {
        let (sin, cos) = (TAU * edge / f32::from(TREADS)).sin_cos();
        Vec3::new(sin, 0.0, cos) * half
    };
    for tread in (0..TREADS).map(f32::from) {
        let top = (tread + 1.0) * rise - half.y;
        let outline = [Vec3::ZERO, rim(tread), rim(tread + 1.0)].map(|point| point.with_y(top));
        let under = outline.map(|point| point - Vec3::Y * THICKNESS.min(rise));
        form.faces.extend([flat(&outline, paint), flat(&[under[2], under[1], under[0]], paint)]);
        form.faces
            .extend([(0, 1), (1, 2), (2, 0)].map(|(a, b)| flat(&[under[a], under[b], outline[b], outline[a]], paint)));
        form.solids.push(Solid::prism(outline, under[0].y));
    }
    form
}

/// The face through some points, which are in anticlockwise order as seen from outside.
fn flat(points: &[Vec3], paint: Paint) -> Face {
    let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize();
    let corner = |&position: &Vec3| Corner {
        position,
        normal,
        uv: side_uv(Side::facing(normal), position / CELL),
        seam: Vec4::ZERO,
    };
    Face { corners: points.iter().map(corner).collect(), paint, flush: None }
}
