//! Sprite sheets. A point of a frame has X from −1 to 1, and Y from 0 at the bottom to 1.

use std::f32::consts::TAU;

use blockyard::glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use crate::noise::{ramp, random, smooth};

pub(crate) struct Sheet {
    pub(crate) name: &'static str,
    pub(crate) grid: UVec2,
    pub(crate) frame: UVec2,
    pub(crate) draw: fn(Vec2, u32) -> Vec4,
}

pub(crate) const ALL: [Sheet; 2] = [
    Sheet { name: "fire", grid: UVec2::new(10, 6), frame: UVec2::new(96, 128), draw: fire },
    Sheet { name: "flag", grid: UVec2::new(4, 3), frame: UVec2::new(96, 96), draw: flag },
];

/// The frames of the fire's loop. In the rest it dies down.
const BURNING: u32 = 48;

fn fire(at: Vec2, frame: u32) -> Vec4 {
    // Everything moves by whole periods in one loop, so the last frame leads into the first.
    let time = frame as f32 / BURNING as f32;
    let strength = 1.0 - ((frame + 1).saturating_sub(BURNING) as f32 / 11.0).min(1.0);
    let rising = |laps: f32, bumps, seed| smooth(Vec2::new(at.x * 0.5, at.y * 0.25 - time * laps), bumps, seed);
    let sway = (0.3 * rising(1.0, [2, 9], 1) + 0.13 * rising(2.0, [5, 14], 2)) * at.y.sqrt();

    let tongue = |(middle, height, width, seed): (f32, f32, f32, u32)| {
        let height = height * (1.0 + 0.2 * smooth(Vec2::new(time, 0.0), [14, 1], seed)) * strength + 1e-3;
        let up = (at.y - 0.02) / height;
        let girth = width * strength.sqrt() * 2.1 * up.clamp(0.0, 1.0).sqrt() * (1.0 - up).max(0.0).powf(1.1) + 1e-4;
        (1.0 - ((at.x + sway - middle * strength * (0.7 + 0.6 * up)) / girth).powi(2)) * (1.0 - 0.8 * up.min(1.0))
    };
    let tongues = [(0.0, 0.8, 0.66, 3), (-0.36, 0.52, 0.46, 4), (0.38, 0.58, 0.44, 5)];
    let body = tongues.map(tongue).into_iter().fold(0.0, f32::max) * (1.0 - 0.45 * at.x * at.x);
    let heat = body * (1.0 + 0.3 * rising(2.0, [7, 12], 6));

    let spark = |index: i32| {
        let [start, side, lean] = [7, 8, 9].map(|seed| random(IVec2::new(index, 0), seed));
        let age = (time * 3.0 + start).fract();
        let place = Vec2::new((side - 0.5) * 1.1 + 0.16 * (TAU * (age + lean)).sin(), 0.3 + 0.66 * age);
        ramp(0.05, 0.02, ((at - place) * Vec2::new(1.0, 1.9)).length())
            * ramp(1.0, 0.6, age)
            * ramp(0.0, 0.1, age)
            * strength
    };
    let sparks = (0..6).map(spark).fold(0.0, f32::max);

    let heat = heat.max(0.5 * sparks);
    let colour = Vec3::new(0.93, 0.27, 0.1)
        .lerp(Vec3::new(1.0, 0.55, 0.12), ramp(0.14, 0.3, heat))
        .lerp(Vec3::new(1.0, 0.82, 0.26), ramp(0.42, 0.56, heat))
        .lerp(Vec3::new(1.0, 0.97, 0.76), ramp(0.68, 0.84, heat));
    colour.extend(ramp(0.0, 0.12, heat) * ramp(1.0, 0.94, at.y.max(at.x.abs())))
}

/// A swallow-tailed flag, with its pole at the left.
fn flag(at: Vec2, frame: u32) -> Vec4 {
    let along = (at.x + 1.0) / 1.92;
    let (wave, slope) = (TAU * (1.3 * along - frame as f32 / 12.0)).sin_cos();
    let across = (at.y - 0.56 + 0.09 * along - 0.075 * along.sqrt() * wave).abs();
    let inside = (0.34 - 0.09 * along - across).min((0.76 + across - along) * 0.7);
    let stripe = 1.0 - 0.14 * ramp(0.085, 0.075, across);
    Vec3::splat((0.9 + 0.1 * slope * along.sqrt()) * stripe).extend(ramp(0.0, 0.015, inside))
}
