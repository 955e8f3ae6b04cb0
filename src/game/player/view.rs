//! Where a player builds from: their own eye, or an orbit around the build.

use bevy::prelude::*;

use super::Body;
use crate::rules::carry::Eye;

/// The orbit view's field of view. It is a long lens, which makes the build look like a model.
pub(crate) const ORBIT_FOV: f32 = 36_f32.to_radians();
const GLIDE_SECONDS: f32 = 0.55;

#[derive(Component, Default)]
pub(crate) enum View {
    #[default]
    OnFoot,
    Orbit(Orbit),
}

impl View {
    pub(crate) fn is_orbiting(&self) -> bool {
        matches!(self, Self::Orbit(_))
    }
}

pub(crate) struct Orbit {
    /// Where the player stood, and returns to. Their body may be pushed aside meanwhile by blocks put there.
    pub return_to: Vec3,
    /// The camera glides from `from` to `to` while the timer runs.
    from: Rig,
    pub to: Rig,
    pub glide: Timer,
    /// Whether the camera moves to keep the whole build in view, as it does until the player pans or zooms.
    pub keeps_build_in_view: bool,
}

/// A camera that looks at a point from a distance. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rig {
    pub focus: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    pub fov: f32,
}

impl Rig {
    /// The camera at a body's eye.
    pub(crate) fn at_eye(body: &Body, fov: f32) -> Self {
        Self { focus: body.eye().position, yaw: body.yaw, pitch: body.pitch, distance: 0.0, fov }
    }

    pub(crate) fn eye(self) -> Eye {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        Eye { position: self.focus + rotation * Vec3::Z * self.distance, rotation }
    }

    fn lerp(self, to: Self, fraction: f32) -> Self {
        Self {
            focus: self.focus.lerp(to.focus, fraction),
            yaw: self.yaw.lerp(to.yaw, fraction),
            pitch: self.pitch.lerp(to.pitch, fraction),
            distance: self.distance.lerp(to.distance, fraction),
            fov: self.fov.lerp(to.fov, fraction),
        }
    }
}

impl Orbit {
    pub(crate) fn new(return_to: Vec3, from: Rig, to: Rig) -> Self {
        let glide = Timer::from_seconds(GLIDE_SECONDS, TimerMode::Once);
        Self { return_to, from, to, glide, keeps_build_in_view: true }
    }

    /// Where the camera is at this moment.
    pub(crate) fn rig(&self) -> Rig {
        if self.glide.is_finished() {
            self.to
        } else {
            self.from.lerp(self.to, EaseFunction::CubicInOut.sample_clamped(self.glide.fraction()))
        }
    }

    /// Starts a glide from wherever the camera is, even in the middle of another.
    pub(crate) fn glide_to(&mut self, to: Rig) {
        (self.from, self.to) = (self.rig(), to);
        self.glide.reset();
    }

    pub(crate) fn stop_gliding(&mut self) {
        self.to = Rig { fov: ORBIT_FOV, ..self.rig() };
        self.glide.finish();
    }

    /// Moves everything by some metres, to stay with blocks that have shifted.
    pub(crate) fn shift(&mut self, by: Vec3) {
        for point in [&mut self.return_to, &mut self.from.focus, &mut self.to.focus] {
            *point += by;
        }
    }
}
