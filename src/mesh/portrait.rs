//! A small picture of a kind, drawn without a GPU so that it is ready in the frame that needs it.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::catalog::{Colour, Kind, Opacity, Picture, State};

/// Samples along each side of a pixel.
const FINE: usize = 2;

/// A square picture of `side` pixels: sRGB and alpha, row by row from the top.
pub(crate) fn portrait(kind: &Kind, colour: Colour, side: usize) -> Vec<[u8; 4]> {
    let view = Mat3::from_rotation_x(0.5) * Mat3::from_rotation_y(-0.6);
    let (faces, size) = kind.showcase();
    let extent = (view.abs() * size).xy().max_element();
    // Small kinds are drawn a little smaller, so that a voxel is not mistaken for a cube.
    let scale = (side * FINE) as f32 * 0.96 / extent.max(0.7 * extent + 0.45);
    let project = |seen: Vec3| {
        Vec3::new(seen.x * scale, -seen.y * scale, seen.z) + Vec2::splat((side * FINE) as f32 / 2.0).extend(0.0)
    };
    let mut canvas = Canvas { side: side * FINE, samples: vec![(f32::NEG_INFINITY, Vec4::ZERO); (side * FINE).pow(2)] };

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
        let [first, last] = sprite.uvs(sprite.clip(State::default()).first);
        let tint = if sprite.tint { colour.linear() } else { Vec3::ONE };
        let point = |[x, y]: [f32; 2]| {
            let offset = (Vec2::new(x - 0.5, 0.5 - y) * sprite.size).extend(0.0);
            Point { at: project(view * sprite.centre + offset), uv: first + (last - first) * Vec2::new(x, y), tint }
        };
        for corners in [[[0.0, 0.0], [0.0, 1.0], [1.0, 1.0]], [[0.0, 0.0], [1.0, 1.0], [1.0, 0.0]]] {
            canvas.triangle(corners.map(point), Some(&sprite.sheet));
        }
    }
    (0..side * side).map(|pixel| canvas.pixel(pixel % side, pixel / side)).collect()
}

#[derive(Clone, Copy)]
struct Point {
    /// In samples, with nearness as Z.
    at: Vec3,
    uv: Vec2,
    tint: Vec3,
}

struct Canvas {
    side: usize,
    /// Nearness, and linear colour multiplied by its alpha.
    samples: Vec<(f32, Vec4)>,
}

impl Canvas {
    fn triangle(&mut self, points: [Point; 3], picture: Option<&Picture>) {
        let [a, b, c] = points.map(|point| point.at.xy());
        let area = (b - a).perp_dot(c - a);
        if area >= 0.0 {
            return;
        }
        let min = a.min(b).min(c).as_usizevec2();
        let end = a.max(b).max(c).ceil().as_usizevec2().min(glam::USizeVec2::splat(self.side));
        for (x, y) in (min.y..end.y).flat_map(|y| (min.x..end.x).map(move |x| (x, y))) {
            let here = Vec2::new(x as f32, y as f32) + 0.5;
            let weights =
                Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(here - from) / area));
            let blend = |value: fn(Point) -> Vec3| {
                Mat3::from_cols(value(points[0]), value(points[1]), value(points[2])) * weights
            };
            let (nearness, under) = &mut self.samples[y * self.side + x];
            if weights.min_element() < 0.0 || blend(|point| point.at).z < *nearness {
                continue;
            }
            let [r, g, b, alpha] =
                picture.map_or([u8::MAX; 4], |picture| picture.sample(blend(|point| point.uv.extend(0.0)).xy()));
            *under = under
                .lerp((Colour([r, g, b]).linear() * blend(|point| point.tint)).extend(1.0), f32::from(alpha) / 255.0);
            if alpha == u8::MAX {
                *nearness = blend(|point| point.at).z;
            }
        }
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        let samples = (0..FINE * FINE)
            .map(|sample| self.samples[(y * FINE + sample / FINE) * self.side + x * FINE + sample % FINE].1);
        let sum: Vec4 = samples.sum();
        let colour = (sum.truncate() / sum.w.max(1e-6)).powf(1.0 / 2.2);
        (colour.extend(sum.w / (FINE * FINE) as f32) * 255.0).round().as_u8vec4().into()
    }
}
