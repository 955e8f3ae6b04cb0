//! Lets the fires nearest the eye, and at night the windows, light their surroundings. The flicker is the shader's.

use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::photo_setup::daylight;
use super::spawner::Lamps;
use super::sprites::Playing;
use super::surface::{GLOWS, Glow, Role, Surface};
use super::{MeshSpawner, PhotoSetup};
use crate::catalog::{Colour, Corner};
use crate::game::camera::Viewpoint;
use crate::game::preferences::Preferences;
use crate::mesh::Buffers;

/// The most fires that give light at once.
const MAX_FIRES: usize = 16;
/// The flicker phase that tells the shader not to flicker.
const STEADY: f32 = -1.0;
const LAMPLIGHT: Vec3 = Vec3::new(0.62, 0.36, 0.13);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Fires>();
    app.add_systems(Startup, add_pools).add_systems(PostUpdate, choose_glows.after(TransformSystems::Propagate));
}

/// Where the nearest fires burn.
#[derive(Resource, Default)]
pub(crate) struct Fires(pub Vec<Vec3>);

/// Spawns one disc of ground light for each glow. `pool.wgsl` moves each disc to its glow.
fn add_pools(mut spawner: MeshSpawner) {
    let mut discs = Buffers::default();
    for glow in 0..GLOWS {
        let corner = |step: u8| {
            Corner::plain(
                Quat::from_rotation_y(TAU * f32::from(step) / 8.0) * Vec3::new(0.84, glow as f32, 0.0),
                Vec3::Y,
            )
        };
        discs.polygon((0..8).map(|step| (corner(step), u8::MAX)), Colour::WHITE);
    }
    let root = spawner.root();
    spawner.part(root, discs, Role::Pool);
}

/// Keeps at most `most` glows, choosing those that are nearest the eye.
fn keep_nearest(glows: &mut Vec<Glow>, most: usize, eye: Vec3) {
    if glows.len() > most {
        let distance = |glow: &Glow| glow.at.truncate().distance_squared(eye);
        glows.select_nth_unstable_by(most, |a, b| distance(a).total_cmp(&distance(b)));
        glows.truncate(most);
    }
}

#[derive(SystemParam)]
struct LightSources<'w, 's> {
    planes: Query<'w, 's, (&'static Playing, &'static GlobalTransform)>,
    lamps: Query<'w, 's, &'static Lamps>,
}

fn choose_glows(
    viewpoint: Res<Viewpoint>,
    setup: Option<Res<PhotoSetup>>,
    preferences: Res<Preferences>,
    LightSources { planes, lamps }: LightSources,
    mut surfaces: ResMut<Assets<Surface>>,
    mut fires: ResMut<Fires>,
    mut shown: Local<Vec<Glow>>,
) {
    let (night, eye) = (daylight(setup.as_deref()).night, viewpoint.eye.position);
    let glow = |(playing, transform): (&Playing, &GlobalTransform)| {
        let colour = playing.clip.glow.filter(|_| playing.is_full_size(transform))?.linear() * (1.5 + 0.5 * night);
        // The position is rounded, so that a plane turning to face the eye does not count as a change.
        let at = (transform.translation() * 64.0).round() / 64.0;
        let phase = if preferences.0.reduced_motion { STEADY } else { playing.phase * 10.0 };
        Some(Glow { at: at.extend(phase), colour: colour.extend(5.5 + 22.0 * night) })
    };
    let mut glows: Vec<_> = planes.iter().filter_map(glow).collect();
    keep_nearest(&mut glows, MAX_FIRES, eye);
    fires.0 = glows.iter().map(|glow| glow.at.truncate()).collect();
    if night > 0.0 {
        let lamp = |at: &Vec3| Glow { at: at.extend(STEADY), colour: (LAMPLIGHT * night).extend(6.0) };
        let mut windows: Vec<_> = lamps.iter().flat_map(|lamps| &lamps.0).map(lamp).collect();
        keep_nearest(&mut windows, GLOWS - glows.len(), eye);
        glows.extend(windows);
    }
    if glows.len() == shown.len() && glows.iter().all(|glow| shown.contains(glow)) {
        return;
    }
    for (_, surface) in surfaces.iter_mut() {
        surface.lighting.glow_count = glows.len() as u32;
        surface.lighting.glows[..glows.len()].copy_from_slice(&glows);
    }
    *shown = glows;
}
