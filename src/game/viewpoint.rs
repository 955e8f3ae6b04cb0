//! Where the scene is seen from: the player's eye, or an orbit around the build.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use bevy::prelude::*;

use super::Step;
use super::input::{Action, Controls};
use super::player::{self, Player};
use super::preferences::Preferences;
use super::screen::{Screen, Vantage};
use super::yard::{Changed, Entered, Yard};
use crate::build::Build;
use crate::rules::REACH;
use crate::rules::carry::Eye;
use crate::space::{Bounds, CELL, CellBox, Ray};

/// The angle between two of the orbit's stops.
const STOP: f32 = FRAC_PI_4;
/// Room above the blocks for a roof, and for the next storey.
const HEADROOM: f32 = 3.0;
const GLIDE_SECONDS: f32 = 0.55;

/// A longer lens, which makes the build look like a model.
const ORBIT_FOV: f32 = 36_f32.to_radians();

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Viewpoint>().init_resource::<Orbit>();
    app.add_systems(
        Update,
        (switch, follow, steer.run_if(not(in_state(Screen::Photo))), look_out, point_camera)
            .chain()
            .after(player::Moving)
            .in_set(Viewing)
            .in_set(Step::Move),
    );
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Viewing;

/// While there is one, the scene is seen from it.
#[derive(Resource, Clone, Copy, Debug)]
pub(super) struct FreeCamera {
    pub eye: Eye,
    pub fov: f32,
}

#[derive(Resource, Clone, Copy, Debug)]
pub(super) struct Viewpoint {
    pub eye: Eye,
    /// In radians, from bottom to top.
    pub fov: f32,
    /// Through the crosshair, or in the orbit view through the cursor.
    pub sight: Ray,
    /// Zero while the cursor is not on the scene.
    pub reach: f32,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { eye: Eye::default(), fov: ORBIT_FOV, sight: Eye::default().sight(), reach: 0.0 }
    }
}

/// The orbit view, while it is on.
#[derive(Resource, Default)]
pub(super) struct Orbit(Option<Orbiting>);

struct Orbiting {
    /// Where the player stood. Blocks put there push them aside, but only for as long as they stay.
    home: Vec3,
    from: Rig,
    to: Rig,
    glide: Timer,
    /// Whether the camera keeps the build in view, as it does until the player pans or zooms.
    follows: bool,
}

/// A camera that looks at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Rig {
    focus: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
    fov: f32,
}

impl Orbit {
    pub(super) fn is_on(&self) -> bool {
        self.0.is_some()
    }
}

impl Rig {
    fn of(player: &Player, preferences: &Preferences) -> Self {
        let fov = f32::from(preferences.0.field_of_view).to_radians();
        Self { focus: player.eye().position, yaw: player.yaw, pitch: player.pitch, distance: 0.0, fov }
    }

    fn eye(self) -> Eye {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        Eye { position: self.focus + rotation * Vec3::Z * self.distance, rotation }
    }

    fn towards(self, to: Self, part: f32) -> Self {
        let [yaw, pitch, distance, fov] =
            [(self.yaw, to.yaw), (self.pitch, to.pitch), (self.distance, to.distance), (self.fov, to.fov)]
                .map(|(from, to)| from.lerp(to, part));
        Self { focus: self.focus.lerp(to.focus, part), yaw, pitch, distance, fov }
    }
}

impl Orbiting {
    fn now(&self) -> Rig {
        if self.glide.is_finished() {
            self.to
        } else {
            self.from.towards(self.to, EaseFunction::CubicInOut.sample_clamped(self.glide.fraction()))
        }
    }

    /// Sets off from wherever the camera is, even in the middle of another move.
    fn glide_to(&mut self, to: Rig) {
        (self.from, self.to) = (self.now(), to);
        self.glide.reset();
    }

    fn stop_here(&mut self) {
        self.to = Rig { fov: ORBIT_FOV, ..self.now() };
        self.glide.finish();
    }
}

/// The rig that shows all the blocks from a direction, and at least a parcel's worth of ground.
fn framing(build: &Build, yaw: f32, pitch: f32) -> Rig {
    let subject = build.reach().map_or(Bounds::around(Vec3::new(8.0, 0.0, 8.0), Vec3::ZERO), CellBox::bounds);
    let size = subject.size().max(Vec3::new(14.0, 0.0, 14.0)) + Vec3::Y * HEADROOM;
    let extent = size.y * pitch.cos() - size.xz().length() * pitch.sin();
    // Low, so that the foot of the build is clear of the hotbar.
    let focus = subject.centre() - Vec3::Y * 0.04 * extent;
    Rig { focus, yaw, pitch, distance: 0.56 * extent / (ORBIT_FOV / 2.0).tan(), fov: ORBIT_FOV }
}

fn switch(
    (mut actions, mut entered): (MessageReader<Action>, MessageReader<Entered>),
    (yard, preferences): (Res<Yard>, Res<Preferences>),
    mut player: ResMut<Player>,
    mut orbit: ResMut<Orbit>,
) {
    for entered in entered.read() {
        let shifted = |(mut orbiting, shift): (Orbiting, IVec3)| {
            for point in [&mut orbiting.home, &mut orbiting.from.focus, &mut orbiting.to.focus] {
                *point += shift.as_vec3() * CELL;
            }
            orbiting
        };
        orbit.0 = orbit.0.take().zip(entered.shift()).map(shifted);
    }
    if !actions.read().any(|action| *action == Action::Orbit) {
        return;
    }
    if let Some(orbiting) = orbit.0.take() {
        player.feet = orbiting.home;
        return;
    }
    let (from, glide) = (Rig::of(&player, &preferences), Timer::from_seconds(GLIDE_SECONDS, TimerMode::Once));
    let to = framing(yard.build(), (from.yaw / STOP).round() * STOP, -PI / 6.0);
    orbit.0 = Some(Orbiting { home: player.feet, from, to, glide, follows: true });
}

/// Draws back when a new block comes close to the top of the view.
fn follow(mut changes: MessageReader<Changed>, yard: Res<Yard>, mut orbit: ResMut<Orbit>) {
    let added = changes
        .read()
        .filter_map(|changed| {
            if let Changed::Blocks(change) = changed { change.added().max_by_key(|block| block.at.0.y) } else { None }
        })
        .last();
    let (Some(block), Some(orbiting)) = (added, orbit.0.as_mut().filter(|orbiting| orbiting.follows)) else { return };
    let (eye, bounds) = (orbiting.to.eye(), block.cells(yard.build().catalog()).bounds());
    let seen = eye.rotation.inverse() * (bounds.centre().with_y(bounds.max.y + HEADROOM / 2.0) - eye.position);
    if seen.y > -seen.z * 0.9 * (ORBIT_FOV / 2.0).tan() {
        orbiting.glide_to(framing(yard.build(), orbiting.to.yaw, orbiting.to.pitch));
    }
}

fn steer(
    (time, controls, yard, preferences): (Res<Time>, Res<Controls>, Res<Yard>, Res<Preferences>),
    mut actions: MessageReader<Action>,
    window: Single<&Window>,
    mut orbit: ResMut<Orbit>,
) {
    let steps: Vec<_> = actions
        .read()
        .filter_map(|action| if let Action::Stop(step) = action { Some(f32::from(*step)) } else { None })
        .collect();
    let Some(orbiting) = &mut orbit.bypass_change_detection().0 else { return };
    let room = player::roaming_room(yard.build());
    orbiting.glide.tick(time.delta());
    for step in steps {
        // From between two stops, the next is the one on that side.
        let stop = (orbiting.to.yaw / STOP + 0.51 * step).round();
        let turned = Rig { yaw: stop * STOP, ..orbiting.to };
        orbiting.glide_to(if orbiting.follows { framing(yard.build(), turned.yaw, turned.pitch) } else { turned });
    }
    if preferences.0.reduced_motion {
        orbiting.glide.finish();
    }
    orbiting.follows &= controls.wheel == 0.0 && !(controls.drag != Vec2::ZERO && controls.is_running());
    if controls.drag != Vec2::ZERO {
        orbiting.stop_here();
        let (rig, drag) = (&mut orbiting.to, controls.drag / window.height());
        if controls.is_running() {
            let across = rig.eye().rotation * Vec3::new(-drag.x, drag.y, 0.0);
            rig.focus = (rig.focus + across * 2.0 * rig.distance * (rig.fov / 2.0).tan()).clamp(room.min, room.max);
        } else {
            rig.yaw = (rig.yaw - drag.x * PI) % TAU;
            rig.pitch = (rig.pitch - drag.y * PI / 2.0).clamp(-1.5, -0.03);
        }
    }
    if controls.wheel != 0.0 {
        orbiting.to.distance =
            (orbiting.to.distance * 0.88_f32.powf(controls.wheel)).clamp(4.0, 2.0 * room.size().max_element());
    }
}

fn look_out(
    (player, orbit, free): (Res<Player>, Res<Orbit>, Option<Res<FreeCamera>>),
    (controls, preferences): (Res<Controls>, Res<Preferences>),
    window: Single<&Window>,
    (mut viewpoint, mut vantage): (ResMut<Viewpoint>, ResMut<Vantage>),
) {
    vantage.set_if_neq(if orbit.is_on() { Vantage::Orbit } else { Vantage::OnFoot });
    let rig = orbit.0.as_ref().map_or(Rig::of(&player, &preferences), Orbiting::now);
    let FreeCamera { eye, fov } = free.as_deref().copied().unwrap_or(FreeCamera { eye: rig.eye(), fov: rig.fov });
    let (sight, reach) = match controls.pointer() {
        None => (eye.sight(), if orbit.is_on() || free.is_some() { 0.0 } else { REACH }),
        Some(pointer) => {
            let off = (pointer - window.size() / 2.0) / window.height().max(1.0) * 2.0 * (fov / 2.0).tan();
            (Ray::new(eye.position, eye.rotation * Vec3::new(off.x, -off.y, -1.0)), 2.0 * rig.distance + 4.0 * REACH)
        }
    };
    *viewpoint = Viewpoint { eye, fov, sight, reach };
}

fn point_camera(viewpoint: Res<Viewpoint>, camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>) {
    let (Viewpoint { eye, fov, .. }, (mut transform, mut projection)) = (*viewpoint, camera.into_inner());
    transform.set_if_neq(Transform::from_translation(eye.position).with_rotation(eye.rotation));
    if let Projection::Perspective(old) = &*projection
        && old.fov != fov
    {
        *projection = PerspectiveProjection { fov, ..old.clone() }.into();
    }
}
