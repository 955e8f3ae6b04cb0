//! The sky, the ground, the open sea, and the hills, trees and clouds beyond where the player can go.
//!
//! Without a GPU every vertex is costly, so shapes share vertices and are grouped in sectors that can be culled.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

use super::MeshSpawner;
use super::daylight::Daylight;
use super::sea::{Bed, SeaSurface};
use super::surface::{Role, Surface};
use crate::catalog::{Colour, Corner};
use crate::game::player::roaming_room;
use crate::game::session::{BuildOpened, BuildResized, CurrentBuild};
use crate::game::step::Step;
use crate::mesh::Buffers;
use crate::space::Bounds;

const SECTORS: usize = 8;
const STARS: u32 = 220;
const FOLIAGE: [u32; 6] = [0x6fa85c, 0x86b861, 0x5c9c66, 0x9cc068, 0x6fa85c, 0xe0b05c];

pub(super) fn plugin(app: &mut App) {
    // The trees' shadows and the clouds' light are shaped for one direction of the sun.
    let is_outdated = on_message::<BuildOpened>
        .or_eager(on_message::<BuildResized>)
        .or_eager(resource_changed::<Daylight>)
        .or_eager(resource_changed::<SeaSurface>);
    app.add_systems(Update, lay_out.run_if(is_outdated).in_set(Step::Show));
}

/// A camera position. Trees that would stand between this position and the build are left out.
#[derive(Resource)]
pub(crate) struct Clearing(pub Vec3);

#[derive(Component)]
#[require(Transform, Visibility)]
struct Landscape;

fn lay_out(
    build: Res<CurrentBuild>,
    daylight: Res<Daylight>,
    sea: Res<SeaSurface>,
    clearing: Option<Res<Clearing>>,
    old: Query<Entity, With<Landscape>>,
    mut spawner: MeshSpawner,
    mut surfaces: ResMut<Assets<Surface>>,
) {
    old.iter().for_each(|entity| spawner.commands.entity(entity).despawn());
    surfaces.iter_mut().for_each(|(_, surface)| surface.lighting.yard = build.cells().bounds().size());

    let mut scenery = Scenery {
        room: roaming_room(&build),
        to_sun: daylight.to_sun,
        near: default(),
        far: default(),
        shadows: default(),
    };
    let centre = scenery.room.centre();
    let is_in_the_way = |foot: Vec3| {
        clearing.as_ref().is_some_and(|eye| (eye.0 - centre).xz().angle_to((foot - centre).xz()).abs() < 1.0)
    };
    let trees: Vec<_> = (0..44).filter(|&index| !is_in_the_way(scenery.outside(index, 0.0).1)).collect();
    if sea.0.is_none() {
        trees.into_iter().for_each(|index| scenery.tree(index));
        (0..16).for_each(|index| scenery.hill(index));
    }
    (0..11).for_each(|index| scenery.cloud(index));

    let root = spawner.commands.spawn(Landscape).id();
    spawner.part(root, sky(), Role::Sky);
    // Each sheet is a little low, so that what lies on it is drawn in front of it.
    spawner.part(root, sheet(scenery.room, -0.006), Role::Ground).map(|mut ground| ground.insert(Bed).id());
    if let Some(height) = sea.0 {
        spawner.part(root, sheet(scenery.room, height - 0.006), Role::Sea);
    }
    spawner.part(root, scenery.shadows, Role::Flattened);
    for sector in scenery.near {
        spawner.part(root, sector, Role::Bare);
    }
    for sector in scenery.far {
        spawner.part(root, sector, Role::Bare).map(|mut part| part.insert(bevy::light::NotShadowCaster).id());
    }
}

/// A pseudo-random number from 0 to 1. Successive indices spread evenly, and each series gives a different sequence.
fn spread(index: u32, series: usize) -> f32 {
    (index as f32 * [0.618_034, 0.414_214, 0.732_051, 0.236_068][series] + 0.3).fract()
}

/// Adds a surface of revolution about Y. Each point of `profile` is a radius and a height, from the bottom up.
fn spin(into: &mut Buffers, profile: &[Vec2], segments: u32, place: impl Fn(Vec3) -> Corner, colour: u32) {
    let first = into.positions.len() as u32;
    for (point, segment) in profile.iter().flat_map(|point| (0..segments).map(move |segment| (point, segment))) {
        let turn = Quat::from_rotation_y(TAU * segment as f32 / segments as f32);
        into.vertex(place(turn * point.extend(0.0)), Colour::hex(colour));
    }
    for (band, segment) in (1..profile.len() as u32).flat_map(|band| (0..segments).map(move |segment| (band, segment)))
    {
        let corners = [(1, 0), (1, 1), (0, 1), (1, 0), (0, 1), (0, 0)];
        into.indices
            .extend(corners.map(|(down, along)| first + (band - down) * segments + (segment + along) % segments));
    }
}

/// An arc of the unit circle, from a latitude up to the pole.
fn arc(from: f32, steps: u32) -> Vec<Vec2> {
    (0..=steps).map(|step| Vec2::from_angle(from.lerp(FRAC_PI_2, step as f32 / steps as f32))).collect()
}

/// A function that maps a point of the unit sphere onto an ellipsoid.
fn blob(centre: Vec3, radii: Vec3) -> impl Fn(Vec3) -> Corner {
    move |unit| Corner::plain(centre + unit * radii, (unit / radii).normalize_or(Vec3::Y))
}

fn sky() -> Buffers {
    let mut dome = Buffers::default();
    let latitudes = [FRAC_PI_2, 1.1, 0.8, 0.57, 0.36, 0.2, 0.09, 0.0];
    spin(&mut dome, &latitudes.map(Vec2::from_angle), 16, blob(Vec3::ZERO, Vec3::ONE), 0);
    // The shader recognises the sun and the stars by their distance from the origin, which is less than the dome's. The
    // shader also moves the sun to its place in the sky.
    let mut fan = |sides: u8, place: &dyn Fn(Vec2) -> Vec3| {
        let rim = (0..sides).map(|step| place(Vec2::from_angle(TAU * f32::from(step) / f32::from(sides))));
        dome.polygon(rim.map(|point| (Corner::plain(point, Vec3::Y), u8::MAX)), Colour::WHITE);
    };
    for star in 0..STARS {
        let height = 0.06 + 0.92 * spread(star * star, 1).powf(1.4);
        let turn = Quat::from_rotation_y(TAU * spread(star, 0)) * Quat::from_rotation_x(height.asin());
        fan(3, &|rim| turn * (rim * (0.0016 + 0.002 * spread(star, 2).powi(3))).extend(-1.0) / 2.0);
    }
    fan(24, &|rim| rim.extend(0.0) * 0.045);
    dome
}

/// A level mesh that goes out to the horizon.
fn sheet(room: Bounds, height: f32) -> Buffers {
    let mut disc = Buffers::default();
    let radii = [4500.0, 300.0, 0.0].map(|radius| Vec2::new(radius, height));
    spin(&mut disc, &radii, 4, blob(room.centre().with_y(0.0), Vec3::ONE), 0);
    disc
}

struct Scenery {
    room: Bounds,
    to_sun: Vec3,
    near: [Buffers; SECTORS],
    /// The hills and clouds, which are too far away to cast shadows.
    far: [Buffers; SECTORS],
    /// Simple shapes that cast the trees' shadows in the low preset.
    shadows: Buffers,
}

impl Scenery {
    /// The sector and position of the item at `index` in a ring of scenery, `beyond` metres past the edge of the room.
    fn outside(&self, index: u32, beyond: f32) -> (usize, Vec3) {
        let direction = Quat::from_rotation_y(TAU * spread(index, 0)) * Vec3::X;
        let to_edge = (self.room.size() / 2.0 / direction.abs()).xz().min_element();
        ((spread(index, 0) * SECTORS as f32) as usize, self.room.centre().with_y(0.0) + direction * (to_edge + beyond))
    }

    /// The factor by which distant scenery is enlarged to suit the size of the room.
    fn scale(&self) -> f32 {
        self.room.size().xz().max_element() / 52.0
    }

    fn tree(&mut self, index: u32) {
        let to_sun = self.to_sun;
        let ((sector, foot), size) =
            (self.outside(index, 3.0 + 22.0 * spread(index, 1).powi(2)), 1.5 + 1.3 * spread(index, 2));
        let (into, crown) = (&mut self.near[sector], blob(foot + Vec3::Y * size * 1.75, Vec3::splat(size)));
        spin(into, &[Vec2::X, Vec2::ONE], 4, blob(foot, Vec3::new(0.18, 1.2, 0.18) * size), 0x8a6648);
        if index.is_multiple_of(3) {
            for (height, radius) in [(0.6, 0.95), (1.5, 0.7)] {
                let cone = |unit: Vec3| {
                    Corner::plain(foot + (unit * radius + Vec3::Y * height) * size, unit.with_y(0.5).normalize())
                };
                spin(into, &[Vec2::ZERO, Vec2::X, Vec2::new(0.02, 2.1)], 7, cone, 0x4f9470);
            }
        } else {
            spin(into, &arc(-FRAC_PI_2, 6), 9, &crown, FOLIAGE[index as usize / 3 % FOLIAGE.len()]);
        }
        let aside = Vec3::Y.cross(to_sun).normalize() * 0.16 * size;
        let trunk = [-aside, aside, aside + Vec3::Y * size, Vec3::Y * size - aside]
            .map(|offset| (Corner::plain(foot + offset, to_sun), u8::MAX));
        self.shadows.polygon(trunk.into_iter(), Colour::WHITE);
        let flat =
            |step: u8| Quat::from_axis_angle(to_sun, TAU * f32::from(step) / 8.0) * to_sun.any_orthonormal_vector();
        self.shadows.polygon((0..8).map(|step| (crown(flat(step)), u8::MAX)), Colour::WHITE);
    }

    fn hill(&mut self, index: u32) {
        let radii = Vec3::new(60.0, 9.0 + 15.0 * spread(index, 2), 60.0) * self.scale();
        let (sector, centre) = self.outside(index, (95.0 + 120.0 * spread(index, 1)) * self.scale());
        let bell = [(1.0, 0.0), (0.62, 0.55), (0.4, 0.83), (0.2, 0.96), (0.0, 1.0)].map(Vec2::from);
        let slope = |unit: Vec3| Corner::plain(centre + unit * radii, (unit.with_y(0.0) * 0.5 + Vec3::Y).normalize());
        spin(&mut self.far[sector], &bell, 8, slope, [0x79b456, 0x4fa06c][index as usize % 2]);
    }

    fn cloud(&mut self, index: u32) {
        let to_sun = self.to_sun;
        let (scale, (sector, under)) =
            (self.scale(), self.outside(index, (130.0 + 90.0 * spread(index, 2)) * self.scale()));
        let centre = under + Vec3::Y * (42.0 + 46.0 * spread(index, 1)) * scale;
        let along = (centre - self.room.centre()).cross(Vec3::Y).normalize() * scale;
        for (offset, radius) in [(-12.0, 7.0), (0.0, 10.0 + 4.0 * spread(index, 3)), (13.0, 8.0)] {
            let puff = blob(centre + along * offset, Vec3::new(1.2, 0.8, 1.2) * radius * scale);
            // Clouds are lit as if they nearly faced the sun, since light passes through them.
            let bright = |unit: Vec3| Corner {
                normal: (to_sun + Vec3::Y * unit.y.min(0.5) + unit * 0.3).normalize(),
                ..puff(unit)
            };
            spin(&mut self.far[sector], &[vec![Vec2::new(0.0, -0.25)], arc(-0.25, 4)].concat(), 9, bright, 0xffffff);
        }
    }
}
