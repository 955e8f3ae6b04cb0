//! Lets the fires nearest the eye light their surroundings. The flicker is the shader's.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::Painter;
use super::sprites::Playing;
use super::surface::{GLOWS, Glow, Role, Surface};
use crate::catalog::{Colour, Corner};
use crate::game::viewpoint::Viewpoint;
use crate::mesh::Buffers;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, add_pools).add_systems(PostUpdate, choose_glows.after(TransformSystems::Propagate));
}

/// One disc for each glow, which `pool.wgsl` puts in its place.
fn add_pools(mut painter: Painter) {
    let mut discs = Buffers::default();
    for glow in 0..GLOWS {
        let corner = |step: u8| {
            Corner::plain(
                Quat::from_rotation_y(TAU * f32::from(step) / 8.0) * Vec3::new(0.84, glow as f32, 0.0),
                Vec3::Y,
            )
        };
        discs.polygon((0..8).map(|step| (corner(step), u8::MAX)), Colour::WHITE, 0);
    }
    let root = painter.root();
    painter.part(root, discs, Role::Pool);
}

fn choose_glows(
    viewpoint: Res<Viewpoint>,
    planes: Query<(&Playing, &GlobalTransform)>,
    mut surfaces: ResMut<Assets<Surface>>,
    mut shown: Local<Vec<Glow>>,
) {
    let glow = |(playing, transform): (&Playing, &GlobalTransform)| {
        let colour = playing.clip.glow.filter(|_| playing.is_full_size(transform))?.linear() * 1.5;
        // Coarse, so that a plane turning to the eye does not count as a change.
        let coarse = |vector: Vec3| (vector * 64.0).round() / 64.0;
        Some(Glow { at: coarse(transform.translation()).extend(playing.phase * 10.0), colour: colour.extend(0.0) })
    };
    let mut glows: Vec<_> = planes.iter().filter_map(glow).collect();
    if glows.len() > GLOWS {
        let distance = |glow: &Glow| glow.at.truncate().distance_squared(viewpoint.eye.position);
        glows.select_nth_unstable_by(GLOWS, |a, b| distance(a).total_cmp(&distance(b)));
        glows.truncate(GLOWS);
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
