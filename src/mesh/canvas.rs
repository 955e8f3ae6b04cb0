//! Draws triangles without a GPU, for small pictures that must be made anywhere and at once.

use glam::{Mat3, USizeVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::catalog::{Colour, Picture};

/// How many samples lie along each side of a pixel. A pixel is the average of its samples, which smooths edges.
pub(super) const SUPERSAMPLING: usize = 2;

/// A vertex of a triangle, projected onto the canvas.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// X and Y are in samples from the top left. Z is the nearness, which is greater for points nearer the viewer.
    pub at: Vec3,
    pub uv: Vec2,
    /// The linear colour by which the picture is multiplied.
    pub tint: Vec3,
}

/// A colour buffer and depth buffer to draw triangles into.
pub(super) struct Canvas {
    /// The width and height, in samples.
    size: USizeVec2,
    /// For each sample, the nearness of the nearest opaque surface, and a linear colour with premultiplied alpha.
    samples: Vec<(f32, Vec4)>,
}

impl Canvas {
    /// A canvas of `size` pixels, with nothing on it.
    pub(super) fn new(size: USizeVec2) -> Self {
        Self {
            size: size * SUPERSAMPLING,
            samples: vec![(f32::NEG_INFINITY, Vec4::ZERO); (size * SUPERSAMPLING).element_product()],
        }
    }

    /// The finished pixels as sRGB and alpha, row by row from the top.
    pub(super) fn pixels(&self) -> Vec<[u8; 4]> {
        let size = self.size / SUPERSAMPLING;
        (0..size.element_product()).map(|pixel| self.pixel(pixel % size.x, pixel / size.x)).collect()
    }

    /// Draws a triangle, textured with `picture` if there is one. A triangle whose points appear clockwise faces away
    /// from the viewer, and is skipped.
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

    /// Averages one pixel's samples, and converts the result to sRGB and alpha.
    fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        let samples = (0..SUPERSAMPLING * SUPERSAMPLING).map(|sample| {
            self.samples[(y * SUPERSAMPLING + sample / SUPERSAMPLING) * self.size.x
                + x * SUPERSAMPLING
                + sample % SUPERSAMPLING]
                .1
        });
        let sum: Vec4 = samples.sum();
        let colour = (sum.truncate() / sum.w.max(1e-6)).powf(1.0 / 2.2);
        (colour.extend(sum.w / (SUPERSAMPLING * SUPERSAMPLING) as f32) * 255.0).round().as_u8vec4().into()
    }
}
