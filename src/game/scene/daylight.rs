//! The light of the sun, the moon and the sky, hour by hour.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;

use super::PhotoSetup;
use super::surface::Surface;
use crate::build::Hour;
use crate::game::preferences::Preferences;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::light::Brightness;

/// The light of a closed room, how bright lamps are, and how much of their light is lost to the eye in full daylight.
/// `light.wgsl` has the same numbers.
const GLOOM: Vec3 = Vec3::new(0.075, 0.08, 0.105);
const LAMP_STRENGTH: f32 = 1.5;
const DAZZLE: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    let has_changed = resource_changed::<Daylight>.or_eager(resource_changed::<Preferences>);
    app.init_resource::<Daylight>();
    app.add_systems(Update, (follow_the_hour, light_the_scene.run_if(has_changed)).chain().in_set(Step::Settle));
}

fn follow_the_hour(build: Res<CurrentBuild>, photo: Option<Res<PhotoSetup>>, mut daylight: ResMut<Daylight>) {
    daylight.set_if_neq(Daylight::at(photo.map_or(build.hour(), |photo| photo.hour)));
}

fn light_the_scene(
    daylight: Res<Daylight>,
    preferences: Res<Preferences>,
    mut sun: Single<&mut Transform, With<DirectionalLight>>,
    mut surfaces: ResMut<Assets<Surface>>,
) {
    sun.look_to(-daylight.to_sun, Vec3::Y);
    for (_, surface) in surfaces.iter_mut() {
        (surface.lighting.day, surface.lighting.motion) = (*daylight, f32::from(!preferences.0.reduced_motion));
    }
}

/// The lighting at one hour, in linear colours. At night the sun's fields describe the moon. `light.wgsl` must have the
/// same fields.
#[derive(Resource, ShaderType, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Daylight {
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
///
/// The afternoon sun is low in the south-west, so that it lights the workshop's front and casts long shadows.
#[rustfmt::skip]
const KEYFRAMES: [(f32, f32, [[f32; 3]; 9]); 8] = [
    (6.0, 0.35, [[0.85, 0.23, 0.47], [1.2, 0.66, 0.38], [0.36, 0.38, 0.56], [0.33, 0.27, 0.31], [0.95, 0.58, 0.48], [0.52, 0.46, 0.68], [0.12, 0.19, 0.48], [1.2, 0.66, 0.38], [4.0, 2.4, 1.2]]),
    (8.5, 0.0, [[0.72, 0.48, 0.5], [0.8, 0.68, 0.46], [0.5, 0.6, 0.76], [0.5, 0.47, 0.47], [0.88, 0.84, 0.78], [0.56, 0.74, 0.86], [0.2, 0.43, 0.8], [1.0, 0.9, 0.7], [4.0, 3.6, 2.6]]),
    (12.0, 0.0, [[0.05, 0.85, 0.52], [0.66, 0.6, 0.48], [0.53, 0.61, 0.74], [0.54, 0.52, 0.5], [0.82, 0.86, 0.86], [0.5, 0.72, 0.9], [0.16, 0.4, 0.84], [1.0, 0.96, 0.84], [4.0, 3.8, 3.2]]),
    (15.0, 0.0, [[-0.62, 0.54, 0.569], [0.82, 0.64, 0.38], [0.53, 0.61, 0.76], [0.52, 0.47, 0.45], [0.93, 0.83, 0.72], [0.56, 0.74, 0.86], [0.2, 0.43, 0.8], [1.0, 0.86, 0.62], [4.0, 3.4, 2.2]]),
    (18.0, 0.1, [[-0.88, 0.24, 0.41], [1.15, 0.58, 0.22], [0.4, 0.42, 0.58], [0.42, 0.31, 0.29], [1.0, 0.6, 0.33], [0.62, 0.52, 0.58], [0.14, 0.26, 0.58], [1.3, 0.7, 0.3], [4.0, 2.4, 0.9]]),
    (19.5, 0.8, [[-0.98, 0.07, 0.18], [0.22, 0.07, 0.04], [0.2, 0.21, 0.38], [0.19, 0.14, 0.2], [0.58, 0.27, 0.25], [0.22, 0.18, 0.38], [0.04, 0.07, 0.24], [0.9, 0.36, 0.2], [2.0, 0.7, 0.3]]),
    (20.0, 1.0, [[0.8, 0.28, -0.53], [0.04, 0.06, 0.11], [0.11, 0.13, 0.27], [0.09, 0.09, 0.16], [0.13, 0.11, 0.22], [0.06, 0.08, 0.2], [0.015, 0.03, 0.11], [0.14, 0.17, 0.3], [1.6, 1.6, 1.4]]),
    (22.0, 1.0, [[0.78, 0.55, 0.3], [0.07, 0.1, 0.18], [0.055, 0.075, 0.17], [0.04, 0.05, 0.1], [0.035, 0.05, 0.115], [0.018, 0.032, 0.09], [0.005, 0.011, 0.045], [0.06, 0.09, 0.19], [1.6, 1.7, 1.7]]),
];

impl Daylight {
    fn at(hour: Hour) -> Self {
        let hour = hour.hours();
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

    /// The light on level ground under the open sky.
    pub(super) fn on_the_ground(&self) -> Vec3 {
        self.sky + self.sun * self.to_sun.y
    }

    /// The light on something that faces no particular way, such as a sprite. It follows `ambient` in `light.wgsl`.
    pub(super) fn on_a_sprite(&self, Brightness { sky, lamps, .. }: Brightness) -> Vec3 {
        GLOOM.lerp(self.sky + self.sun * sky, sky) + lamps * LAMP_STRENGTH * (1.0 - DAZZLE * sky * (1.0 - self.night))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shadows_have_an_end_at_every_hour_and_lamps_shine_only_when_it_is_dim() {
        for daylight in (60..=220).map(|tenths| Daylight::at(Hour::new(tenths as f32 / 10.0).unwrap())) {
            assert!(daylight.to_sun.y > 0.05 && (daylight.night == 0.0 || daylight.sky.z < 0.76), "{daylight:?}");
        }
    }
}
