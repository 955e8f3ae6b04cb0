//! Things that meet water: they splash, and wooden chips float.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;

use super::{Finish, MeshSpawner};
use crate::build::{Block, Frame, Op};
use crate::catalog::{Colour, Paint, cuboid};
use crate::game::player::Body;
use crate::game::preferences::motion_is_welcome;
use crate::game::session::{BuildChanged, CurrentBuild, Transient};
use crate::game::step::Step;
use crate::rules::water;
use crate::space::{Bounds, Orientation, Side};

/// The most drops that are in the air at once, and the number in one splash.
const MAX_DROPS: usize = 60;
const DROPS: u8 = 10;
const SPRAY: Colour = Colour::hex(0xeefaff);
/// In metres a second, each second.
const GRAVITY: f32 = 9.81;
/// Something must sink at this many metres a second to splash.
const SPLASHING_SPEED: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    let systems = (splash_players, splash_edits, float, spray.run_if(motion_is_welcome), fall);
    app.add_message::<Splashed>().add_systems(Update, systems.chain().in_set(Step::Show));
}

/// Something has hit the surface of water.
#[derive(Message, Clone, Copy, Debug)]
pub(crate) struct Splashed {
    pub at: Vec3,
    /// About how wide the thing is, in metres.
    pub width: f32,
}

/// A chip that water slows down.
#[derive(Component)]
pub(crate) struct Buoyancy {
    floats: bool,
    is_in_water: bool,
}

impl Buoyancy {
    pub(super) fn new(floats: bool) -> Self {
        Self { floats, is_in_water: false }
    }
}

#[derive(Component)]
#[require(Transient)]
struct Droplet {
    velocity: Vec3,
    /// The height at which it is back in the water.
    surface: f32,
}

fn splash_players(
    build: Res<CurrentBuild>,
    bodies: Query<(Entity, &Body)>,
    mut splashes: MessageWriter<Splashed>,
    mut in_water: Local<Vec<Entity>>,
) {
    let before = std::mem::take(&mut *in_water);
    for (entity, body) in &bodies {
        let Some(at) = water::surface_above(&build, body.feet) else { continue };
        in_water.push(entity);
        if !before.contains(&entity) && body.velocity.y < -SPLASHING_SPEED {
            splashes.write(Splashed { at, width: 1.0 });
        }
    }
}

/// An edit splashes once: where it pours water, or where the first of its blocks comes to be in water.
fn splash_edits(
    mut changes: MessageReader<BuildChanged>,
    build: Res<CurrentBuild>,
    mut splashes: MessageWriter<Splashed>,
) {
    for BuildChanged(change) in changes.read().filter(|_| build.has_water()) {
        let splash = |op: &Op| match *op {
            Op::Pond { cell, is_full: true } => {
                Some(Splashed { at: water::surface_above(&build, cell.corner())?, width: 1.0 })
            }
            Op::Add(block) if build.catalog().get(block.kind).is_some_and(|kind| !kind.is_land()) => {
                let bounds = block.room(build.catalog()).bounds();
                // A house in water is a little above it, on its quay.
                let beside = bounds.min.with_y(bounds.min.y - f32::from(build.catalog()[block.kind].house().is_some()))
                    - Vec3::X * 0.1;
                let height = water::surface_above(&build, beside)?.y;
                Some(Splashed { at: bounds.centre().with_y(height), width: bounds.size().x + 0.5 })
            }
            _ => None,
        };
        splashes.write_batch(change.ops().iter().take(64).find_map(splash));
    }
}

fn float(
    time: Res<Time>,
    build: Res<CurrentBuild>,
    mut chips: Query<(&mut Buoyancy, &Transform, &mut Velocity)>,
    mut splashes: MessageWriter<Splashed>,
) {
    for (mut chip, transform, mut velocity) in &mut chips {
        let surface = water::surface_above(&build, transform.translation - Vec3::Y * 0.1);
        let was_in_water = std::mem::replace(&mut chip.is_in_water, surface.is_some());
        let Some(at) = surface else { continue };
        if !was_in_water && velocity.linear.y < -SPLASHING_SPEED {
            splashes.write(Splashed { at, width: 0.3 });
        }
        // The engine's gravity is cancelled here, and the chip then drifts towards the surface or the bed.
        let wanted = if chip.floats { (3.0 * (at.y - transform.translation.y)).min(1.5) } else { -0.8 };
        velocity.linear.smooth_nudge(&(Vec3::Y * wanted), 6.0, time.delta_secs());
        velocity.linear.y += GRAVITY * time.delta_secs().min(1.0 / 15.0);
        velocity.angular.smooth_nudge(&Vec3::ZERO, 2.0, time.delta_secs());
    }
}

fn spray(
    mut splashes: MessageReader<Splashed>,
    build: Res<CurrentBuild>,
    drops: Query<(), With<Droplet>>,
    mut spawner: MeshSpawner,
) {
    let (catalog, room) = (build.catalog(), MAX_DROPS.saturating_sub(drops.count()));
    // The faces have a colour of their own, so any kind will do.
    let Some(block) = catalog.kinds().next().map(|(kind, _)| Block::new(kind, default(), SPRAY)) else { return };
    let each_drop = splashes.read().flat_map(|splash| (0..DROPS).map(move |index| (splash, f32::from(index))));
    for (&Splashed { at, width }, index) in each_drop.collect::<Vec<_>>().into_iter().take(room) {
        let bounds = Bounds::around(Vec3::ZERO, Vec3::splat(0.05 + 0.04 * width));
        let faces = Side::ALL.map(|side| cuboid(bounds, side, bounds, Paint::default()));
        let away = Quat::from_rotation_y(TAU * index / f32::from(DROPS) + at.x) * Vec3::X;
        let velocity = away * 1.1 + Vec3::Y * (2.0 + width.min(1.5) * (index * 0.618).fract());
        let mut drop =
            spawner.faces(catalog, block, &faces, Frame::new(Vec3::ZERO, Orientation::UPRIGHT), Finish::Shadowless);
        drop.insert((Droplet { velocity, surface: at.y }, Transform::from_translation(at + away * width * 0.7)));
    }
}

fn fall(mut commands: Commands, time: Res<Time>, mut drops: Query<(Entity, &mut Droplet, &mut Transform)>) {
    for (entity, mut drop, mut transform) in &mut drops {
        transform.translation += drop.velocity * time.delta_secs();
        transform.rotate_x(4.0 * time.delta_secs());
        drop.velocity.y -= GRAVITY * time.delta_secs();
        if transform.translation.y < drop.surface {
            commands.entity(entity).despawn();
        }
    }
}
