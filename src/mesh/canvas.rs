//! Draws triangles without a GPU, for small pictures that must be made anywhere and at once.

use glam::{Mat3, USizeVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::catalog::{Colour, Picture};

/// Samples along each side of a pixel.
pub(super) const FINE: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Point {
    /// In samples, with nearness as Z.
    pub at: Vec3,
    pub uv: Vec2,
    pub tint: Vec3,
}

pub(super) struct Canvas {
    /// In samples.
    size: USizeVec2,
    /// Nearness, and linear colour multiplied by its alpha.
    samples: Vec<(f32, Vec4)>,
}

impl Canvas {
    /// A canvas of `size` pixels, with nothing on it.
    pub(super) fn new(size: USizeVec2) -> Self {
        Self { size: size * FINE, samples: vec![(f32::NEG_INFINITY, Vec4::ZERO); (size * FINE).element_product()] }
    }

    /// sRGB and alpha, row by row from the top.
    pub(super) fn pixels(&self) -> Vec<[u8; 4]> {
        let size = self.size / FINE;
        (0..size.element_product()).map(|pixel| self.pixel(pixel % size.x, pixel / size.x)).collect()
    }

    pub(super) fn triangle(&mut self, points: [Point; 3], picture: Option<&Picture>) {
        let [a, b, c] = points.map(|point| point.at.xy());
        let area = (b - a).perp_dot(c - a);
        if area >= 0.0 {
            return;
        }
        let min = a.min(b).min(c).as_usizevec2();
        let end = a.max(b).max(c).ceil().as_usizevec2().min(self.size);
        for (x, y) in (min.y..end.y).flat_map(|y| (min.x..end.x).map(move |x| (x, y))) {
            let here = Vec2::new(x as f32, y as f32) + 0.5;
            let weights =
                Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(here - from) / area));
            let blend = |value: fn(Point) -> Vec3| {
                Mat3::from_cols(value(points[0]), value(points[1]), value(points[2])) * weights
            };
            let (nearness, under) = &mut self.samples[y * self.size.x + x];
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
            .map(|sample| self.samples[(y * FINE + sample / FINE) * self.size.x + x * FINE + sample % FINE].1);
        let sum: Vec4 = samples.sum();
        let colour = (sum.truncate() / sum.w.max(1e-6)).powf(1.0 / 2.2);
        (colour.extend(sum.w / (FINE * FINE) as f32) * 255.0).round().as_u8vec4().into()
    }
}
