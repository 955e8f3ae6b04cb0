//! The chips of broken blocks, and the smoke of a bomb. They are only for show, and soon fade.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, CollisionGroups, Damping, Group, RigidBody, Velocity};

use super::splashes::Buoyancy;
use super::{Finish, MeshSpawner};
use crate::build::{Block, Frame};
use crate::catalog::{Colour, Material, Paint, cuboid};
use crate::game::movement::{INTANGIBLE, NeedsColliders};
use crate::game::preferences::motion_is_welcome;
use crate::game::session::{CurrentBuild, PlayEffects, Transient};
use crate::game::step::Step;
use crate::rules::form_of;
use crate::solver::scramble;
use crate::space::{Bounds, Orientation, Side};

/// The most chips and puffs of smoke that exist at once.
const MAX_PIECES: usize = 96;
const FADE_SECONDS: f32 = 0.7;
const SMOKE: [u32; 4] = [0xffe08a, 0xff9a45, 0xf6f1e7, 0xffc25e];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_ground_collider)
        .add_systems(Update, (scatter.run_if(motion_is_welcome), fade).chain().in_set(Step::Show));
}

/// A chip or a puff, with its remaining lifetime. The mesh is on a child entity, so that the mesh can shrink while the
/// collider keeps its size.
#[derive(Component)]
#[require(Transient)]
pub(crate) struct Debris(Timer);

/// Spawns a ground collider for debris to land on. The player does not collide with it.
fn spawn_ground_collider(mut commands: Commands) {
    commands.spawn((
        Collider::cuboid(2000.0, 1.0, 2000.0),
        CollisionGroups::new(INTANGIBLE, Group::ALL),
        Transform::from_xyz(0.0, -1.0, 0.0),
    ));
}

/// A pseudo-random offset from −0.5 to 0.5 on each axis, which is always the same for the same block and index.
fn random_offset(block: Block, index: usize) -> Vec3 {
    let [x, y, z, ..] =
        scramble(block.at.0.dot(IVec3::new(1, 512, 512 * 512)) as u64 ^ (index as u64) << 32).to_le_bytes();
    Vec3::new(x.into(), y.into(), z.into()) / 255.0 - 0.5
}

fn scatter(
    mut to_play: MessageReader<PlayEffects>,
    build: Res<CurrentBuild>,
    present: Query<(), With<Debris>>,
    mut spawner: MeshSpawner,
) {
    let catalog = build.catalog();
    let mut spawn = |block: Block, paint: Paint, size: Vec3, seconds: f32, body: &dyn Fn(&mut EntityCommands)| {
        let bounds = Bounds::around(Vec3::ZERO, size);
        let faces = Side::ALL.map(|side| cuboid(bounds, side, bounds, paint));
        let whole = Block { cracks: 0, orientation: Orientation::UPRIGHT, ..block };
        let look =
            spawner.faces(catalog, whole, &faces, Frame::new(Vec3::ZERO, whole.orientation), Finish::Shadowless).id();
        body(spawner.commands.spawn(Debris(Timer::from_seconds(seconds, TimerMode::Once))).add_child(look));
    };

    let mut room = MAX_PIECES.saturating_sub(present.count());
    for effects in to_play.read().map(PlayEffects::effects) {
        for (&bomb, index) in effects.blasts.iter().flat_map(|bomb| std::iter::repeat(bomb).zip(0..14)).take(room / 2) {
            let (centre, away) = (bomb.frame(catalog).centre, random_offset(bomb, index) + Vec3::Y * 0.3);
            let paint = Paint { colour: Some(Colour::hex(SMOKE[index % SMOKE.len()])), ..default() };
            let place = Transform::from_translation(centre + away).with_rotation(Quat::from_scaled_axis(away * 9.0));
            let drift =
                (Velocity { linear: away * 14.0, angular: away * 6.0 }, Damping { linear_damping: 4.0, ..default() });
            spawn(bomb, paint, Vec3::splat(0.9), FADE_SECONDS + 0.1, &|puff| {
                puff.insert((RigidBody::KinematicVelocityBased, place, drift));
            });
            room -= 1;
        }
        let each = (room / effects.broken.len().max(1)).clamp(1, 8);
        let shown = effects.broken.iter().step_by(effects.broken.len().div_ceil(room.max(1)).max(1));
        for (&block, index) in shown.flat_map(|block| std::iter::repeat(block).zip(0..each)).take(room) {
            let (bounds, off) = (block.room(catalog).bounds(), random_offset(block, index));
            let (at, size) = (
                bounds.centre() + off * bounds.size() * 0.7,
                (0.24 + 0.2 * off) * bounds.size().min_element().min(1.2),
            );
            let blasts = effects.blasts.iter().map(|bomb| at - bomb.frame(catalog).centre);
            let push = blasts
                .min_by(|a, b| a.length().total_cmp(&b.length()))
                .map_or(Vec3::ZERO, |away| away.normalize_or_zero() * 5.0);
            let paint = form_of(&build, block).faces.first().map_or(Paint::default(), |face| face.paint);
            let floats = catalog[block.kind].material() == Material::Wood;
            spawn(block, paint, size, if floats && build.has_water() { 9.0 } else { 2.4 } + off.x, &|chip| {
                chip.insert((
                    Buoyancy::new(floats),
                    NeedsColliders,
                    RigidBody::Dynamic,
                    Collider::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
                    Transform::from_translation(at),
                ));
                chip.insert(Velocity { linear: push + off * 3.0 + Vec3::Y * 2.5, angular: off * 14.0 });
                chip.insert(CollisionGroups::new(INTANGIBLE, Group::ALL));
            });
            room -= 1;
        }
    }
}

fn fade(
    mut commands: Commands,
    time: Res<Time>,
    mut debris: Query<(Entity, &mut Debris, &Children)>,
    mut looks: Query<&mut Transform, Without<Debris>>,
) {
    for (entity, mut debris, children) in &mut debris {
        if debris.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        } else if let Some(mut look) = looks.iter_many_mut(children).fetch_next() {
            look.scale = Vec3::splat((debris.0.remaining_secs() / FADE_SECONDS).min(1.0));
        }
    }
}
