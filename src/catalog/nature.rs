//! The models of trees, bushes, reeds, boulders and flowers.
//!
//! Each takes one column of cells and reaches beyond it, so that a wood can be dense and a crown can hang over a path.
//! They are lopsided on purpose: turned and mirrored, one model gives eight looks. Every face is paid for in each frame
//! without a GPU, so there are few.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};

use super::round::without_duplicate_corners;
use super::{Colour, Corner, Face, Form, Nature, Paint, Solid};
use crate::solver::scramble;
use crate::space::{Bounds, CELL};

/// How many cells beyond its column a model may reach.
pub(crate) const REACH: i32 = 4;
/// The most cells that such a kind may be high, which keeps a crown within [`REACH`].
pub(super) const TALLEST: i32 = 10;
/// A model goes this many metres into the ground, so that it shows no gap on a slope.
const ROOT: f32 = 0.2;

const BARK: Paint = fixed(0x80694f);
const STEM: Paint = fixed(0x5c9a52);
const BULRUSH: Paint = fixed(0x6b4a32);
/// The block's own colour.
const OWN: Paint = Paint { texture: None, colour: None, lamp: false };

const fn fixed(colour: u32) -> Paint {
    Paint { colour: Some(Colour::hex(colour)), ..OWN }
}

/// The form of a kind that is `height` metres high.
pub(super) fn form(nature: Nature, height: f32) -> Form {
    let mut model = Modeller { faces: Vec::new(), seed: height.to_bits().into() };
    let up = |share: f32| Vec3::Y * share * height;
    match nature {
        Nature::Tree => {
            let radius = 0.33 * height;
            model.ball(up(0.68), vec3(1.0, 0.92, 1.0) * radius, [8, 5], 0.06);
            model.ball(up(0.52) + vec3(0.62, 0.0, 0.3) * radius, Vec3::splat(0.58 * radius), [6, 4], 0.05);
            model.cone(Vec3::NEG_Y * ROOT, up(0.95), 0.042 * height, 5, BARK);
        }
        Nature::Conifer => {
            for (foot, tip, radius) in [(0.16, 0.62, 0.27), (0.4, 0.82, 0.21), (0.62, 1.04, 0.145)] {
                let lean = model.jitter() * 0.02 * height;
                model.cone(up(foot), up(tip) + lean, radius * height, 6, OWN);
            }
            model.cone(Vec3::NEG_Y * ROOT, up(0.6), 0.045 * height, 4, BARK);
        }
        Nature::Bush => {
            model.ball(up(0.34), vec3(0.58, 0.52, 0.55) * height, [7, 4], 0.1);
            model.ball(vec3(0.45, 0.18, 0.22) * height, Vec3::splat(0.36 * height), [5, 3], 0.1);
        }
        Nature::Boulder => {
            model.ball(up(0.2), vec3(0.66, 0.52, 0.5) * height, [5, 3], 0.22);
            model.facet();
        }
        Nature::Reeds => {
            for stalk in 0..5 {
                let foot = model.jitter().with_y(0.0) * 0.22;
                let tip = 1.7 * foot + up(1.0 - 0.09 * stalk as f32);
                model.cone(foot - Vec3::Y * ROOT, tip, 0.035, 3, OWN);
                if stalk < 2 {
                    model.cone(foot.lerp(tip, 0.92), foot.lerp(tip, 0.66), 0.045, 3, BULRUSH);
                }
            }
        }
        Nature::Flowers => {
            for _ in 0..3 {
                let foot = model.jitter().with_y(0.0) * 0.26;
                let head = foot + up(0.5 + 0.15 * model.jitter().y);
                model.cone(foot - Vec3::Y * ROOT, head, 0.03, 3, STEM);
                model.cone(head - Vec3::Y * 0.02, head + Vec3::Y * 0.05, 0.085, 4, OWN);
            }
        }
    }
    for corner in model.faces.iter_mut().flat_map(|face| &mut face.corners) {
        corner.position.y -= height / 2.0;
    }
    let width = if matches!(nature, Nature::Tree | Nature::Conifer) { 0.6 * CELL } else { CELL };
    Form { faces: model.faces, solids: vec![Solid::Box(Bounds::around(Vec3::ZERO, vec3(width, height, width)))] }
}

/// Collects faces, in metres from the middle of the model's foot.
struct Modeller {
    faces: Vec<Face>,
    seed: u64,
}

impl Modeller {
    /// The next pseudo-random offset, from −1 to 1 on each axis.
    fn jitter(&mut self) -> Vec3 {
        self.seed = scramble(self.seed);
        let [x, y, z, ..] = self.seed.to_le_bytes();
        vec3(x.into(), y.into(), z.into()) / 127.5 - 1.0
    }

    fn face(&mut self, corners: &[Corner], paint: Paint) {
        self.faces.push(without_duplicate_corners(Face { corners: corners.into(), paint, flush: None }));
    }

    /// An ellipsoid in the block's colour, with its points moved by up to `roughness` of its radii.
    fn ball(&mut self, centre: Vec3, radii: Vec3, [segments, bands]: [usize; 2], roughness: f32) {
        let ring = |model: &mut Self, band: usize| -> Vec<Corner> {
            let latitude = Vec2::from_angle(PI * (band as f32 / bands as f32 - 0.5));
            let is_pole = band.is_multiple_of(bands);
            let point = |segment: usize| {
                let unit = around(segment, segments) * latitude.x + Vec3::Y * latitude.y;
                let moved = unit + model.jitter() * if is_pole { 0.0 } else { roughness };
                Corner::plain(centre + moved * radii, (unit / radii).normalize())
            };
            (0..segments).map(point).collect()
        };
        let rings: Vec<_> = (0..=bands).map(|band| ring(self, band)).collect();
        for [low, high] in rings.array_windows() {
            for (this, next) in (0..segments).map(|segment| (segment, (segment + 1) % segments)) {
                self.face(&[low[this], low[next], high[next], high[this]], OWN);
            }
        }
    }

    /// A cone whose base is level and closed. It may stand on its tip.
    fn cone(&mut self, base: Vec3, tip: Vec3, radius: f32, segments: usize, paint: Paint) {
        let upwards = (tip.y - base.y).signum();
        let rim = |segment: usize| around(segment, segments) * vec3(1.0, 0.0, upwards);
        let on_the_side = |segment: usize| {
            Corner::plain(base + rim(segment) * radius, (rim(segment) + Vec3::Y * 0.6 * upwards).normalize())
        };
        for segment in 0..segments {
            self.face(&[on_the_side(segment), on_the_side(segment + 1), Corner::plain(tip, Vec3::Y)], paint);
        }
        // A base that is in the ground is never seen.
        if base.y > 0.0 {
            let on_the_base = |segment| Corner { normal: Vec3::NEG_Y * upwards, ..on_the_side(segment) };
            self.face(&(0..segments).rev().map(on_the_base).collect::<Vec<_>>(), paint);
        }
    }

    /// Makes every face so far look flat.
    fn facet(&mut self) {
        for face in &mut self.faces {
            let [a, b, c] = [0, 1, 2].map(|index| face.corners[index].position);
            face.corners.iter_mut().for_each(|corner| corner.normal = (b - a).cross(c - a).normalize());
        }
    }
}

/// The horizontal unit vector to one of some points that go anticlockwise around a circle, as seen from above.
fn around(point: usize, points: usize) -> Vec3 {
    let (sin, cos) = (TAU * point as f32 / points as f32).sin_cos();
    vec3(cos, 0.0, -sin)
}
