//! Textures are light and grey, so that a block's colour shows through them.

use blockyard::glam::{IVec2, Vec2, Vec3, Vec4};

use crate::noise::{patches, ramp, random, smooth};

/// Gives the colour at a point of the unit square.
type Draw = fn(Vec2) -> Vec4;

pub(crate) const ALL: [(&str, Draw); 14] = [
    ("wood", wood),
    ("boards", boards),
    ("bark", bark),
    ("stone", stone),
    ("brick", brick),
    ("tiles", tiles),
    ("slates", slates),
    ("thatch", thatch),
    ("glazing", glazing),
    ("metal", metal),
    ("glass", glass),
    ("leaves", leaves),
    ("hedge", hedge),
    ("unknown", unknown),
];

fn grey(level: f32) -> Vec4 {
    Vec3::splat(level).extend(1.0)
}

/// How far a value is from the nearest whole number.
fn from_line(value: f32) -> f32 {
    (value - value.round()).abs()
}

fn wood(at: Vec2) -> Vec4 {
    let bent = at + Vec2::Y * 0.03 * smooth(at, [2, 3], 1);
    grey(0.94 + 0.035 * smooth(bent, [1, 14], 2) + 0.02 * smooth(bent, [3, 28], 3))
}

fn boards(at: Vec2) -> Vec4 {
    let tone = 0.95 + 0.06 * random(IVec2::new(0, (at.y * 2.0) as i32), 9);
    grey(wood(at).x * tone * (0.74 + 0.26 * ramp(0.01, 0.06, from_line(at.y * 2.0))))
}

fn bark(at: Vec2) -> Vec4 {
    let ridge = patches(at, [6, 2], 10);
    grey((0.88 + 0.1 * ridge.tone + 0.02 * smooth(at, [20, 4], 4)) * (0.76 + 0.24 * ramp(0.0, 0.3, ridge.margin)))
}

fn stone(at: Vec2) -> Vec4 {
    let stone = patches(at, [2, 3], 23);
    let face = 0.88 + 0.1 * stone.tone - 0.04 * stone.offset.y + 0.012 * smooth(at, [16, 16], 5);
    grey(face * (0.77 + 0.23 * ramp(0.02, 0.16, stone.margin)))
}

/// The point among `count` pieces, with every other row shifted by half, and its piece's tone.
fn bond(at: Vec2, count: Vec2) -> (Vec2, f32) {
    let at = at * count + Vec2::X * 0.5 * (at.y * count.y).floor();
    (at, random(at.floor().as_ivec2().rem_euclid(count.as_ivec2()), 6))
}

fn brick(point: Vec2) -> Vec4 {
    let (at, tone) = bond(point, Vec2::new(2.0, 4.0));
    let inside = ramp(0.03, 0.12, from_line(at.y).min(from_line(at.x) * 2.0));
    grey(0.74 + (0.15 + 0.1 * tone + 0.012 * smooth(point, [16, 16], 7)) * inside)
}

fn tiles(point: Vec2) -> Vec4 {
    let (at, tone) = bond(point, Vec2::new(3.0, 4.0));
    let within = at.fract_gl() - Vec2::new(0.5, 0.35);
    let rim = (within.with_y(within.y.max(0.0)) / Vec2::new(0.5, 0.65)).length();
    grey((0.82 + 0.06 * tone + 0.16 * at.y.fract()) * (1.0 - 0.22 * ramp(0.82, 1.0, rim)))
}

fn slates(point: Vec2) -> Vec4 {
    let (at, tone) = bond(point, Vec2::new(4.0, 6.0));
    let (joint, lap) = (ramp(0.02, 0.07, from_line(at.x)), ramp(0.0, 0.3, at.y.fract()));
    grey((0.86 + 0.13 * tone) * (0.84 + 0.16 * joint) * (0.76 + 0.24 * lap))
}

/// Courses of straw, each of which shades the top of the one below.
fn thatch(at: Vec2) -> Vec4 {
    let course = (at.y * 3.0 + 0.12 * smooth(at, [14, 1], 31)).rem_euclid(1.0);
    grey(
        (0.93 + 0.06 * smooth(at, [30, 3], 32) + 0.02 * smooth(at, [4, 2], 33))
            * (0.83 + 0.17 * ramp(0.0, 0.45, course)),
    )
}

/// The glass of a house's windows.
fn glazing(at: Vec2) -> Vec4 {
    Vec3::ONE.extend(0.5 + 0.08 * ramp(0.2, 0.1, from_line(at.x + at.y)))
}

fn metal(at: Vec2) -> Vec4 {
    let rivet = ((at - 0.5).abs() - 0.37).length();
    let ring = ramp(0.025, 0.04, rivet) * ramp(0.07, 0.045, rivet);
    grey(0.94 + 0.02 * smooth(at, [2, 32], 8) + 0.02 * smooth(at, [2, 2], 9) - 0.14 * ring)
}

fn glass(at: Vec2) -> Vec4 {
    let glint = ramp(0.1, 0.07, from_line(at.x + at.y)).max(ramp(0.035, 0.015, from_line(at.x + at.y - 0.19)));
    Vec3::ONE.extend(0.34 + 0.16 * glint)
}

fn hedge(at: Vec2) -> Vec4 {
    let leaf = patches(at, [5, 5], 40);
    grey((0.82 + 0.15 * leaf.tone + 0.09 * leaf.offset.y) * (0.84 + 0.16 * ramp(0.0, 0.3, leaf.margin)))
}

fn leaves(at: Vec2) -> Vec4 {
    let leaf = patches(at, [5, 5], 40);
    hedge(at).with_w(f32::from(leaf.offset.length() < 0.6 && leaf.tone > 0.1))
}

fn unknown(at: Vec2) -> Vec4 {
    grey(if from_line((at.x + at.y) * 2.0) < 0.25 { 1.0 } else { 0.25 })
}
