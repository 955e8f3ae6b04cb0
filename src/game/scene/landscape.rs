//! The sky, the ground, and the hills, trees and clouds beyond where the player can go.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

use super::surface::{Role, Surface};
use super::{Painter, TO_SUN};
use crate::catalog::{Colour, Corner};
use crate::game::Step;
use crate::game::player::roaming_room;
use crate::game::yard::{Entered, Yard};
use crate::mesh::Buffers;
use crate::space::Bounds;

const FOLIAGE: [u32; 6] = [0x6fa85c, 0x86b861, 0x5c9c66, 0x9cc068, 0x6fa85c, 0xe0b05c];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, lay_out.run_if(on_message::<Entered>).in_set(Step::Show));
}

#[derive(Component)]
#[require(Transform, Visibility)]
struct Landscape;

fn lay_out(
    yard: Res<Yard>,
    old: Query<Entity, With<Landscape>>,
    mut painter: Painter,
    mut surfaces: ResMut<Assets<Surface>>,
) {
    old.iter().for_each(|entity| painter.commands.entity(entity).despawn());
    surfaces.iter_mut().for_each(|(_, surface)| surface.lighting.yard = yard.build().cells().bounds().size());

    let room = roaming_room(yard.build());
    let root = painter.commands.spawn(Landscape).id();
    painter.part(root, sky(), Role::Sky, false);
    painter.part(root, ground(room), Role::Ground, false);
    painter.part(root, trees(room), Role::Bare, true);
    painter.part(root, distance(room), Role::Bare, false);
}

/// A number from 0 to 1 that spreads evenly over the indices, and differently for each `series`.
fn spread(index: u32, series: usize) -> f32 {
    (index as f32 * [0.618_034, 0.414_214, 0.732_051, 0.236_068][series] + 0.3).fract()
}

/// Spins a profile about Y, from the bottom up. Each point is a radius and a height.
fn spin(into: &mut Buffers, profile: &[Vec2], segments: u32, place: impl Fn(Vec3) -> Corner, colour: u32) {
    for (band, segment) in profile.windows(2).flat_map(|band| (0..segments).map(move |segment| (band, segment))) {
        let corners = [(band[0], 0), (band[0], 1), (band[1], 1), (band[1], 0)].map(|(point, step)| {
            (place(Quat::from_rotation_y(TAU * (segment + step) as f32 / segments as f32) * point.extend(0.0)), u8::MAX)
        });
        into.polygon(corners.into_iter(), Colour::hex(colour), 0);
    }
}

/// An arc of the unit circle, from a latitude up to the pole.
fn arc(from: f32, steps: u32) -> Vec<Vec2> {
    (0..=steps).map(|step| Vec2::from_angle(from.lerp(FRAC_PI_2, step as f32 / steps as f32))).collect()
}

fn blob(centre: Vec3, radii: Vec3) -> impl Fn(Vec3) -> Corner {
    move |unit| Corner::plain(centre + unit * radii, (unit / radii).normalize_or(Vec3::Y))
}

fn sky() -> Buffers {
    let mut dome = Buffers::default();
    let latitudes = [1.57, 1.2, 0.95, 0.78, 0.66, 0.55, 0.44, 0.33, 0.23, 0.16, 0.1, 0.05, 0.0];
    spin(&mut dome, &latitudes.map(Vec2::from_angle), 24, blob(Vec3::ZERO, Vec3::ONE), 0);
    // The sun is a small fan in front, which the shader knows by its being shorter than the rest.
    let rim = |step: u8| Quat::from_axis_angle(TO_SUN, -TAU * f32::from(step) / 24.0) * TO_SUN.any_orthonormal_vector();
    dome.polygon(
        (0..24).map(|step| (Corner::plain((TO_SUN + rim(step) * 0.045) / 2.0, Vec3::Y), u8::MAX)),
        Colour::WHITE,
        0,
    );
    dome
}

/// A little below zero, so that what lies on it is in front of it.
fn ground(room: Bounds) -> Buffers {
    let mut disc = Buffers::default();
    let radii = [4500.0, 400.0, 40.0, 0.0].map(|radius| Vec2::new(radius, -0.004));
    spin(&mut disc, &radii, 8, blob(room.centre().with_y(0.0), Vec3::ONE), 0);
    disc
}

/// A point `beyond` the edge of the room, at a part of the way round it.
fn outside(room: Bounds, around: f32, beyond: f32) -> Vec3 {
    let direction = Quat::from_rotation_y(TAU * around) * Vec3::X;
    let to_edge = (room.size() / 2.0 / direction.abs()).xz().min_element();
    room.centre().with_y(0.0) + direction * (to_edge + beyond)
}

fn trees(room: Bounds) -> Buffers {
    let mut trees = Buffers::default();
    for index in 0..44 {
        let (foot, size) =
            (outside(room, spread(index, 0), 3.0 + 22.0 * spread(index, 1).powi(2)), 1.5 + 1.3 * spread(index, 2));
        let trunk = [Vec2::X, Vec2::ONE];
        spin(&mut trees, &trunk, 5, blob(foot, Vec3::new(0.16, 1.2, 0.16) * size), 0x8a6648);
        if index % 3 == 0 {
            for (height, radius) in [(0.6, 0.95), (1.5, 0.7)] {
                let cone = |unit: Vec3| {
                    Corner::plain(foot + (unit * radius + Vec3::Y * height) * size, unit.with_y(0.5).normalize())
                };
                spin(&mut trees, &[Vec2::ZERO, Vec2::X, Vec2::new(0.02, 2.1)], 8, cone, 0x4f9470);
            }
        } else {
            let crown = blob(foot + Vec3::Y * size * 1.75, Vec3::new(1.0, 1.05, 1.0) * size);
            spin(&mut trees, &arc(-FRAC_PI_2, 6), 10, crown, FOLIAGE[index as usize / 3 % FOLIAGE.len()]);
        }
    }
    trees
}

/// Hills and clouds, which cast no shadows.
fn distance(room: Bounds) -> Buffers {
    let mut far = Buffers::default();
    let scale = room.size().xz().max_element() / 52.0;
    for index in 0..18 {
        let radii = Vec3::new(60.0, 9.0 + 15.0 * spread(index, 2), 60.0) * scale;
        let centre = outside(room, spread(index, 0), (95.0 + 120.0 * spread(index, 1)) * scale);
        let bell = [(1.0, 0.0), (0.8, 0.24), (0.6, 0.58), (0.4, 0.82), (0.2, 0.96), (0.0, 1.0)].map(Vec2::from);
        let slope = |unit: Vec3| Corner::plain(centre + unit * radii, (unit.with_y(0.0) * 0.5 + Vec3::Y).normalize());
        spin(&mut far, &bell, 12, slope, [0x8db36b, 0x7aa872][index as usize % 2]);
    }
    for index in 0..11 {
        let centre = outside(room, spread(index, 0), (130.0 + 90.0 * spread(index, 2)) * scale)
            + Vec3::Y * (42.0 + 46.0 * spread(index, 1)) * scale;
        let along = (centre - room.centre()).cross(Vec3::Y).normalize() * scale;
        for (offset, radius) in [(-12.0, 7.0), (0.0, 10.0 + 4.0 * spread(index, 3)), (13.0, 8.0)] {
            let puff = blob(centre + along * offset, Vec3::new(1.2, 0.8, 1.2) * radius * scale);
            // Lit as if they nearly faced the sun, since light passes through a cloud.
            let bright = |unit: Vec3| Corner {
                normal: (TO_SUN + Vec3::Y * unit.y.min(0.5) + unit * 0.3).normalize(),
                ..puff(unit)
            };
            spin(&mut far, &[vec![Vec2::new(0.0, -0.25)], arc(-0.25, 5)].concat(), 10, bright, 0xffffff);
        }
    }
    far
}
