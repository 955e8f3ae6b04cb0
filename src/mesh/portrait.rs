//! A small picture of a kind, drawn without a GPU so that it is ready in the frame that needs it.

use glam::{Mat3, USizeVec2, Vec2, Vec3, Vec3Swizzles};

use super::canvas::{Canvas, Point, SUPERSAMPLING};
use crate::catalog::{Colour, Kind, Opacity, State};

/// Draws a kind in a square picture that is `side` pixels wide. The pixels are sRGB and alpha, row by row from the top.
pub(crate) fn portrait(kind: &Kind, colour: Colour, side: usize) -> Vec<[u8; 4]> {
    let view = Mat3::from_rotation_x(0.5) * Mat3::from_rotation_y(-0.6);
    let (faces, size) = kind.showcase();
    let extent = (view.abs() * size).xy().max_element();
    // Small kinds are drawn a little smaller, so that a voxel is not mistaken for a cube.
    let scale = (side * SUPERSAMPLING) as f32 * 0.96 / extent.max(0.7 * extent + 0.45);
    let project = |seen: Vec3| {
        Vec3::new(seen.x * scale, -seen.y * scale, seen.z)
            + Vec2::splat((side * SUPERSAMPLING) as f32 / 2.0).extend(0.0)
    };
    let mut canvas = Canvas::new(USizeVec2::splat(side));

    let sun = Vec3::new(-0.25, 0.8, 0.55).normalize();
    for opacity in Opacity::ALL {
        for face in faces.iter().filter(|face| kind.opacity(face.paint) == opacity) {
            let tint = face.paint.colour.unwrap_or(colour).linear();
            let point = |index: usize| {
                let corner = face.corners[index];
                let light = 0.4 + 0.7 * corner.normal.dot(sun).max(0.0);
                Point { at: project(view * corner.position), uv: corner.uv, tint: tint * light }
            };
            for step in 1..face.corners.len() - 1 {
                canvas.triangle([0, step, step + 1].map(point), kind.picture(face.paint));
            }
        }
    }
    for sprite in &kind.sprites {
        let tint = if sprite.tint { colour.linear() } else { Vec3::ONE };
        let point = |at: [f32; 2]| {
            let (offset, uv) = sprite.point(sprite.clip(State::default()).first, at.into());
            Point { at: project(view * sprite.centre + offset), uv, tint }
        };
        for corners in [[[0.0, 0.0], [0.0, 1.0], [1.0, 1.0]], [[0.0, 0.0], [1.0, 1.0], [1.0, 0.0]]] {
            canvas.triangle(corners.map(point), Some(&sprite.sheet));
        }
    }
    canvas.pixels()
}
