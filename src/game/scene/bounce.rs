//! A block lands with a small bounce, and shrinks away when it is removed.
//!
//! The build's mesh already shows the result, so both animations are played by a copy of the block. A bouncing copy is
//! never smaller than the real block, so it hides the real block.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::MeshSpawner;
use crate::build::Block;
use crate::game::preferences::motion_is_welcome;
use crate::game::session::{BuildChanged, StandingBuild, Transient};
use crate::game::step::Step;

/// A change of more blocks than this is not animated.
const MAX_BLOCKS: usize = 16;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (begin.run_if(motion_is_welcome), play).chain().in_set(Step::Show));
}

#[derive(Component)]
#[require(Transient)]
struct Bounce {
    timer: Timer,
    /// Whether the block was put down, rather than removed.
    landing: bool,
    size: Vec3,
}

fn begin(mut changes: MessageReader<BuildChanged>, build: StandingBuild, mut spawner: MeshSpawner) {
    for BuildChanged(change) in changes.read() {
        let (landing, effects) = (change.added().next().is_some(), change.effects());
        let has_own_animation = |block: &Block| {
            // A copy of land would be a cube.
            build.catalog()[block.kind].is_land()
                || effects.broken.contains(block)
                || effects.motions.iter().any(|motion| motion.block == *block)
        };
        let blocks: Vec<_> = change.added().chain(change.removed().filter(|_| !landing)).take(MAX_BLOCKS + 1).collect();
        for &block in blocks.iter().filter(|block| blocks.len() <= MAX_BLOCKS && !has_own_animation(block)) {
            let bounds = block.room(build.catalog()).bounds();
            let timer = Timer::from_seconds(if landing { 0.3 } else { 0.14 }, TimerMode::Once);
            let bounce = Bounce { timer, landing, size: bounds.size() };
            spawner.likeness(&build, block).insert((bounce, Transform::from_translation(bounds.centre())));
        }
    }
}

fn play(mut commands: Commands, time: Res<Time>, mut copies: Query<(Entity, &mut Bounce, &mut Transform)>) {
    for (entity, mut bounce, mut transform) in &mut copies {
        let done = bounce.timer.tick(time.delta()).fraction();
        if bounce.timer.is_finished() {
            commands.entity(entity).despawn();
        } else if bounce.landing {
            // The copy swells sideways and then upwards, by the same few centimetres whatever its size.
            let swing = (done * 1.5 * TAU).sin() * (1.0 - done) * 0.12;
            transform.scale = 1.0 + (Vec3::new(swing, -swing, swing).max(Vec3::ZERO) + 0.008) / bounce.size;
        } else {
            transform.scale = Vec3::splat(1.0 - EaseFunction::QuadraticIn.sample_clamped(done));
        }
    }
}
