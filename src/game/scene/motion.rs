//! Animates moves that the build has already made: blocks fall and rise, and knights walk.
//!
//! In the build, the blocks are already at their destinations. Until the animation ends they are left out of the
//! sections' meshes, and a copy travels in their place.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::{Finish, MeshSpawner};
use crate::build::{Block, Build, Frame, Motion};
use crate::catalog::Face;
use crate::game::preferences::motion_is_welcome;
use crate::game::session::{BuildOpened, CurrentBuild, PlayEffects, StandingBuild, Transient};
use crate::rules::stack::sag;
use crate::rules::walking::is_at_a_doorway;
use crate::rules::{drawn_frame, form_of};
use crate::session::PACE;
use crate::space::CELL;

/// A change that moves more blocks than this is not animated.
const MAX_BLOCKS: usize = 30_000;
const GRAVITY: f32 = 22.0;
const BOUNCE_SECONDS: f32 = 0.16;
/// The share of its height that a figure keeps while it ducks. A knight is 2 m tall, and a house's door about 1.45 m.
const DUCKED: f32 = 0.68;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MovingBlocks>();
    app.add_systems(
        Update,
        (start_animations.run_if(motion_is_welcome), end_animations, advance_animations, swing_legs)
            .chain()
            .before(super::Meshing)
            .in_set(crate::game::step::Step::Show),
    );
}

/// The blocks whose moves are being animated.
#[derive(Resource, Default)]
pub(crate) struct MovingBlocks(pub HashSet<Block>);

/// The animated copy of some blocks that move by the same offset.
#[derive(Component)]
#[require(Transient)]
pub(crate) struct MoveAnimation {
    blocks: Vec<Block>,
    /// Where the blocks started, relative to their destination, in metres.
    start: Vec3,
    /// How long the animation has been playing.
    seconds: f32,
    /// The block of legs that walks, if the move is a figure's step.
    legs: Option<Block>,
    /// The share of their height that the blocks have at the start and at the end. A figure ducks at a doorway.
    statures: [f32; 2],
}

/// One of a pair of legs, with the axis about which it swings at the hip.
#[derive(Component)]
struct Leg(Vec3);

pub(crate) fn seconds_to_fall(metres: f32) -> f32 {
    (2.0 * metres / GRAVITY).sqrt()
}

impl MoveAnimation {
    /// How many seconds the move takes, not counting the bounce at its end.
    fn duration(&self) -> f32 {
        if self.legs.is_some() { PACE.as_secs_f32() } else { seconds_to_fall(self.start.length()) }
    }

    /// How much of the move is done, from 0 to 1.
    fn done(&self) -> f32 {
        (self.seconds / self.duration()).min(1.0)
    }

    fn offset(&self) -> Vec3 {
        let done = self.done();
        if self.legs.is_some() {
            // The hop clears the edge of a stair, going up or down.
            return self.start * (1.0 - done) + Vec3::Y * (done * PI).sin() * (0.04 + 0.45 * self.start.y.abs());
        }
        let bounced = ((self.seconds - self.duration()) / BOUNCE_SECONDS).clamp(0.0, 1.0);
        self.start * (1.0 - done * done) + Vec3::Y * (bounced * PI).sin() * 0.05 * self.start.length().min(2.0)
    }

    fn transform(&self) -> Transform {
        let stature = self.statures[0].lerp(self.statures[1], self.done());
        // The meshes are in world coordinates, so scaling them alone would move the feet.
        let feet = self.legs.map_or(0.0, |legs| legs.at.corner().y);
        Transform::from_translation(self.offset() + Vec3::Y * feet * (1.0 - stature))
            .with_scale(Vec3::new(1.0, stature, 1.0))
    }

    fn is_over(&self) -> bool {
        self.seconds >= self.duration() + if self.legs.is_some() { 0.0 } else { BOUNCE_SECONDS }
    }
}

fn start_animations(
    mut to_play: MessageReader<PlayEffects>,
    build: StandingBuild,
    mut spawner: MeshSpawner,
    mut moving: ResMut<MovingBlocks>,
) {
    let (build, catalog) = (&*build, build.catalog());
    for effects in to_play.read().filter(|played| played.effects().motions.len() <= MAX_BLOCKS) {
        let mut by_offset = BTreeMap::<_, Vec<_>>::new();
        for Motion { block, from } in effects.motions().filter(|motion| build.holds(motion.block)) {
            by_offset.entry((from.0 - block.at.0).to_array()).or_default().push(block);
        }
        for (start, blocks) in by_offset.into_iter().filter(|(start, _)| *start != [0; 3]) {
            let (start, is_step) = (IVec3::from(start), start[0] != 0 || start[2] != 0);
            let legs = blocks.iter().copied().find(|block| is_step && catalog[block.kind].climbs().is_some());
            let sunk = legs.map_or(0.0, |legs| sag(build, legs) - sag(build, legs.moved_to(legs.at + start)));
            let stature_at = |cell| if is_at_a_doorway(build, cell) { DUCKED } else { 1.0 };
            let statures = legs.map_or([1.0; 2], |legs| [legs.at + start, legs.at].map(stature_at));

            let still = blocks.iter().copied().filter(|&block| Some(block) != legs);
            let root = spawner.blocks(build, still, Vec3::ZERO, Finish::Plain).id();
            if let Some(legs) = legs {
                add_legs(&mut spawner, build, legs, root);
            }
            moving.0.extend(&blocks);
            spawner.commands.entity(root).insert(MoveAnimation {
                blocks,
                start: start.as_vec3() * CELL + Vec3::Y * sunk,
                seconds: 0.0,
                legs,
                statures,
            });
        }
    }
}

/// Spawns a block of legs as three parts. Faces below the hip that lie wholly to the left or right of the middle form
/// the two swinging legs, and the rest stays still.
fn add_legs(spawner: &mut MeshSpawner, build: &Build, legs: Block, parent: Entity) {
    let (frame, faces) = (drawn_frame(build, legs), &form_of(build, legs).faces);
    let hip = frame.centre + Vec3::Y * legs.cells(build.catalog()).bounds().size().y * 0.15;
    let side_of = |face: &Face| {
        let is_on = |side: f32| {
            face.corners
                .iter()
                .all(|corner| corner.position.x * side > 0.0 && frame.to_world(corner.position).y <= hip.y)
        };
        [-1.0, 1.0].into_iter().find(|&side| is_on(side)).unwrap_or(0.0)
    };
    // The other foot leads on the next cell.
    let leading = if legs.at.0.with_y(0).element_sum() % 2 == 0 { 1.0 } else { -1.0 };
    for side in [-1.0, 0.0, 1.0] {
        let own: Vec<_> = faces.iter().filter(|face| side_of(face) == side).cloned().collect();
        let mut part =
            spawner.faces(build.catalog(), legs, &own, Frame { centre: frame.centre - hip, ..frame }, Finish::Plain);
        part.insert((Leg(frame.axes * Vec3::X * side * leading), Transform::from_translation(hip), ChildOf(parent)));
    }
}

/// Ends the animations that are over or out of date. A knight that is still walking stays a copy between its steps, so
/// that its section need not be meshed again.
fn end_animations(
    mut commands: Commands,
    mut opened: MessageReader<BuildOpened>,
    build: StandingBuild,
    current: Res<CurrentBuild>,
    animations: Query<(Entity, &MoveAnimation)>,
    mut moving: ResMut<MovingBlocks>,
) {
    // The animations themselves are `Transient`, so they were despawned with the previous build.
    if opened.read().count() > 0 {
        moving.0.clear();
    }
    let is_stale =
        |animation: &MoveAnimation| build.is_changed() && !animation.blocks.iter().all(|&block| build.holds(block));
    let has_landed =
        |animation: &MoveAnimation| animation.is_over() && !animation.legs.is_some_and(|legs| current.is_walking(legs));
    let (ended, going): (Vec<_>, Vec<_>) =
        animations.iter().partition(|(_, animation)| is_stale(animation) || has_landed(animation));
    if !ended.is_empty() {
        moving.0 = going.iter().flat_map(|(_, animation)| &animation.blocks).copied().collect();
        ended.into_iter().for_each(|(entity, _)| commands.entity(entity).despawn());
    }
}

fn advance_animations(time: Res<Time>, mut animations: Query<(&mut MoveAnimation, &mut Transform)>) {
    for (mut animation, mut transform) in &mut animations {
        animation.seconds += time.delta_secs();
        *transform = animation.transform();
    }
}

fn swing_legs(animations: Query<&MoveAnimation>, mut legs: Query<(&Leg, &ChildOf, &mut Transform)>) {
    for (Leg(axis), parent, mut transform) in &mut legs {
        let done = animations.get(parent.parent()).map_or(1.0, MoveAnimation::done);
        transform.rotation = Quat::from_scaled_axis(*axis * (done * PI).sin() * 0.6);
    }
}
