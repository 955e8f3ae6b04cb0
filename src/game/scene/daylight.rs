//! The light of the sun, the moon and the sky, hour by hour.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;

/// The direction to the afternoon sun. It is low in the south-west, so that it lights the workshop's front and casts
/// long shadows.
pub(super) const TO_SUN: Vec3 = Vec3::new(-0.62, 0.54, 0.569);
/// The hour at which the game is played, when the sun is in the direction [`TO_SUN`].
pub(super) const AFTERNOON: f32 = 15.0;
/// The hours that photo mode can show.
pub(crate) const HOURS: RangeInclusive<f32> = 6.0..=22.0;

/// The lighting at one hour, in linear colours. At night the sun's fields describe the moon. `light.wgsl` must have the
/// same fields.
#[derive(ShaderType, Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Daylight {
    pub to_sun: Vec3,
    /// From 0 to 1: how brightly lamps and stars shine.
    pub night: f32,
    pub sun: Vec3,
    /// The ambient light from above.
    pub sky: Vec3,
    /// The ambient light from below.
    bounce: Vec3,
    horizon: Vec3,
    /// The sky's colour a little above the horizon.
    low: Vec3,
    zenith: Vec3,
    /// The sky's colour around the sun.
    halo: Vec3,
    /// The colour of the sun's disc.
    disc: Vec3,
}

/// The keyframes of the day. Each has the hour, the `night` value, and the vectors of a [`Daylight`] in field order.
#[rustfmt::skip]
const KEYFRAMES: [(f32, f32, [[f32; 3]; 9]); 8] = [
    (6.0, 0.35, [[0.85, 0.23, 0.47], [1.2, 0.66, 0.38], [0.36, 0.38, 0.56], [0.33, 0.27, 0.31], [0.95, 0.58, 0.48], [0.52, 0.46, 0.68], [0.12, 0.19, 0.48], [1.2, 0.66, 0.38], [4.0, 2.4, 1.2]]),
    (8.5, 0.0, [[0.72, 0.48, 0.5], [0.8, 0.68, 0.46], [0.5, 0.6, 0.76], [0.5, 0.47, 0.47], [0.88, 0.84, 0.78], [0.56, 0.74, 0.86], [0.2, 0.43, 0.8], [1.0, 0.9, 0.7], [4.0, 3.6, 2.6]]),
    (12.0, 0.0, [[0.05, 0.85, 0.52], [0.66, 0.6, 0.48], [0.53, 0.61, 0.74], [0.54, 0.52, 0.5], [0.82, 0.86, 0.86], [0.5, 0.72, 0.9], [0.16, 0.4, 0.84], [1.0, 0.96, 0.84], [4.0, 3.8, 3.2]]),
    (AFTERNOON, 0.0, [TO_SUN.to_array(), [0.82, 0.64, 0.38], [0.53, 0.61, 0.76], [0.52, 0.47, 0.45], [0.93, 0.83, 0.72], [0.56, 0.74, 0.86], [0.2, 0.43, 0.8], [1.0, 0.86, 0.62], [4.0, 3.4, 2.2]]),
    (18.0, 0.1, [[-0.88, 0.24, 0.41], [1.15, 0.58, 0.22], [0.4, 0.42, 0.58], [0.42, 0.31, 0.29], [1.0, 0.6, 0.33], [0.62, 0.52, 0.58], [0.14, 0.26, 0.58], [1.3, 0.7, 0.3], [4.0, 2.4, 0.9]]),
    (19.5, 0.8, [[-0.98, 0.07, 0.18], [0.22, 0.07, 0.04], [0.2, 0.21, 0.38], [0.19, 0.14, 0.2], [0.58, 0.27, 0.25], [0.22, 0.18, 0.38], [0.04, 0.07, 0.24], [0.9, 0.36, 0.2], [2.0, 0.7, 0.3]]),
    (20.0, 1.0, [[0.8, 0.28, -0.53], [0.04, 0.06, 0.11], [0.11, 0.13, 0.27], [0.09, 0.09, 0.16], [0.13, 0.11, 0.22], [0.06, 0.08, 0.2], [0.015, 0.03, 0.11], [0.14, 0.17, 0.3], [1.6, 1.6, 1.4]]),
    (22.0, 1.0, [[0.78, 0.55, 0.3], [0.07, 0.1, 0.18], [0.055, 0.075, 0.17], [0.04, 0.05, 0.1], [0.035, 0.05, 0.115], [0.018, 0.032, 0.09], [0.005, 0.011, 0.045], [0.06, 0.09, 0.19], [1.6, 1.7, 1.7]]),
];

impl Daylight {
    pub(super) fn at(hour: f32) -> Self {
        let next = KEYFRAMES.partition_point(|key| key.0 <= hour).clamp(1, KEYFRAMES.len() - 1);
        let [(start, night, from), (end, later_night, to)] = [KEYFRAMES[next - 1], KEYFRAMES[next]];
        let part = ((hour - start) / (end - start)).clamp(0.0, 1.0);
        let [to_sun, sun, sky, bounce, horizon, low, zenith, halo, disc] =
            std::array::from_fn(|index| Vec3::from(from[index]).lerp(to[index].into(), part));
        Self {
            to_sun: to_sun.normalize(),
            night: night.lerp(later_night, part),
            sun,
            sky,
            bounce,
            horizon,
            low,
            zenith,
            halo,
            disc,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shadows_have_an_end_at_every_hour_and_lamps_shine_only_when_it_is_dim() {
        for daylight in (60..=220).map(|tenths| Daylight::at(tenths as f32 / 10.0)) {
            assert!(daylight.to_sun.y > 0.05 && (daylight.night == 0.0 || daylight.sky.z < 0.76), "{daylight:?}");
        }
        assert!(Daylight::at(AFTERNOON).to_sun.abs_diff_eq(TO_SUN, 1e-3));
    }
}
