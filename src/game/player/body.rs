//! Where a player stands and looks.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;

use crate::build::{Block, Build};
use crate::files::SavedView;
use crate::rules::carry::Eye;
use crate::rules::{body, water};
use crate::space::Bounds;

/// How many metres the eye is above a seat.
const SEATED_EYE_HEIGHT: f32 = 0.7;
/// How far up or down anybody can look. It stops short of vertical, where the direction of looking would be lost.
pub(crate) const STEEPEST_PITCH: f32 = FRAC_PI_2 - 0.001;

#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Body {
    pub feet: Vec3,
    /// Radians to the left of north.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    pub flying: bool,
    pub velocity: Vec3,
    pub grounded: bool,
    /// How far the eye has still to go to its place. The feet take a step at once, and the eye follows smoothly.
    pub eye_lag: Vec3,
    pub seat: Option<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seat {
    pub block: Block,
    /// The middle of the seat's top.
    pub top: Vec3,
}

impl Body {
    /// A body at rest, as near to a saved view as the build allows.
    pub(crate) fn at(view: SavedView, build: &Build) -> Self {
        let room = roaming_room(build);
        let mut body = Self { feet: view.feet.clamp(room.min, room.max), flying: view.flying, ..default() };
        body.turn_to(view.yaw.to_radians(), view.pitch.to_radians());
        body
    }

    pub(crate) fn eye(&self) -> Eye {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        let place =
            self.seat.map_or(self.feet + Vec3::Y * body::EYE_HEIGHT, |seat| seat.top + Vec3::Y * SEATED_EYE_HEIGHT);
        Eye { position: place - self.eye_lag, rotation }
    }

    /// Sits down, or with `None` stands up.
    pub(crate) fn sit(&mut self, seat: Option<Seat>) {
        let before = self.eye().position;
        self.seat = seat;
        self.eye_lag += self.eye().position - before;
    }

    pub(crate) fn is_on_the_ground(&self) -> bool {
        self.grounded && !self.flying
    }

    pub(crate) fn bounds(&self) -> Bounds {
        body::standing_at(self.feet)
    }

    /// The numbers are rounded, so that a file does not fill with digits that mean nothing.
    pub(crate) fn saved_view(&self) -> SavedView {
        let round = |value: f32| (value * 1000.0).round() / 1000.0;
        SavedView {
            feet: self.feet.map(round),
            yaw: round(self.yaw.to_degrees()),
            pitch: round(self.pitch.to_degrees()),
            flying: self.flying,
        }
    }

    pub(crate) fn turn_to(&mut self, yaw: f32, pitch: f32) {
        self.yaw = (yaw + PI).rem_euclid(TAU) - PI;
        self.pitch = pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }
}

/// How far a player may go: far enough to see the whole build, and not as far as the scenery.
pub(crate) fn roaming_room(build: &Build) -> Bounds {
    let inside = build.cells().bounds();
    let room = inside.grown((inside.size().max_element() / 2.0).max(18.0));
    Bounds::new(room.min.with_y(0.0), room.max)
}

/// The jetty as it is seen from above, in metres along X and Z.
pub(crate) const JETTY: Rect = Rect { min: Vec2::new(-1.0, -8.6), max: Vec2::new(17.0, 0.0) };

/// The height in metres of the jetty that the workshop stands on, if the build has a sea.
pub(crate) fn jetty_height(build: &Build) -> Option<f32> {
    water::sea_surface(build).map(|surface| surface + 0.45)
}
