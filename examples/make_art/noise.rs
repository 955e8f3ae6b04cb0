//! Noise that repeats, so that textures tile and animations loop.

use blockyard::glam::{IVec2, Vec2};

/// A fixed number from 0 to 1 for each lattice point and seed.
pub(crate) fn random(point: IVec2, seed: u32) -> f32 {
    let mut bits = seed;
    for part in [point.x, point.y, 0] {
        bits = (bits ^ part as u32).wrapping_add(0x9e37).wrapping_mul(0x2c1b_3c6d);
        bits ^= bits >> 15;
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// From 0 at `from` smoothly to 1 at `to`.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Smooth noise from −1 to 1, with `bumps` along each axis of a unit square that tiles.
pub(crate) fn smooth(at: Vec2, bumps: [i32; 2], seed: u32) -> f32 {
    let bumps = IVec2::from(bumps);
    let at = at * bumps.as_vec2();
    let corner = |x, y| random((at.floor().as_ivec2() + IVec2::new(x, y)).rem_euclid(bumps), seed);
    let [across, down] = at.fract_gl().to_array().map(|t| ramp(0.0, 1.0, t));
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * across;
    (row(0) + (row(1) - row(0)) * down) * 2.0 - 1.0
}

/// The nearest of some scattered points in a unit square that tiles.
pub(crate) struct Patch {
    /// Tells patches apart, from 0 to 1.
    pub(crate) tone: f32,
    /// From the patch's middle, in patches.
    pub(crate) offset: Vec2,
    /// How much further the next point is.
    pub(crate) margin: f32,
}

pub(crate) fn patches(at: Vec2, count: [i32; 2], seed: u32) -> Patch {
    let count = IVec2::from(count);
    let at = at * count.as_vec2();
    let around = (0..25).map(|index| at.floor().as_ivec2() + IVec2::new(index % 5, index / 5) - 2);
    let mut points: Vec<_> = around
        .map(|cell| {
            let [x, y, tone] = [0, 1, 2].map(|salt| random(cell.rem_euclid(count), seed + salt));
            (at - cell.as_vec2() - 0.15 - Vec2::new(x, y) * 0.7, tone)
        })
        .collect();
    points.sort_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    Patch { tone: points[0].1, offset: points[0].0, margin: points[1].0.length() - points[0].0.length() }
}
