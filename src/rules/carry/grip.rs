//! Free carry: how a block follows the camera before it is snapped to the grid.

use glam::{Quat, Vec3};

use crate::rules::REACH;
use crate::space::{Orientation, Ray};

/// Where the camera is and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Eye {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Eye {
    /// The ray through the crosshair.
    pub(crate) fn sight(self) -> Ray {
        Ray::new(self.position, self.rotation * Vec3::NEG_Z)
    }
}

/// The point by which a block is held, and where that point is kept relative to the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grip {
    offset: Vec3,
    /// In the block's own frame, so the block turns about it.
    handle: Vec3,
}

impl Grip {
    const NEAREST: f32 = 1.0;

    /// Takes hold of `point`, which is `handle` in the block's own frame.
    pub(crate) fn take(eye: Eye, point: Vec3, handle: Vec3) -> Self {
        Self { offset: eye.rotation.conjugate() * (point - eye.position), handle }
    }

    /// Holds a block by its centre, straight ahead.
    pub(crate) fn ahead(distance: f32) -> Self {
        Self { offset: Vec3::NEG_Z * distance, handle: Vec3::ZERO }
    }

    /// How far from the eye the block is held.
    pub(crate) fn distance(self) -> f32 {
        self.offset.length()
    }

    /// The same grip with the block `metres` further away.
    pub(crate) fn pushed(self, metres: f32) -> Self {
        let distance = (self.distance() + metres).clamp(Self::NEAREST, REACH);
        Self { offset: self.offset.normalize_or(Vec3::NEG_Z) * distance, ..self }
    }

    /// Where the block's centre is carried.
    pub(crate) fn centre(self, eye: Eye, orientation: Orientation) -> Vec3 {
        eye.rotation * self.offset + self.centre_at_eye(eye, orientation)
    }

    /// Where the block's centre would be if the held point were at the camera.
    pub(crate) fn centre_at_eye(self, eye: Eye, orientation: Orientation) -> Vec3 {
        eye.position - orientation.apply(self.handle)
    }
}

/// Ignores a trembling hand, so that a block on the border of two cells does not flicker.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steady(Option<(Eye, Vec3)>);

impl Steady {
    /// How far the eye or the aimed point must move to count, in metres.
    pub(crate) const SLACK: f32 = 0.06;

    /// The eye to resolve from, given the real one and the point that it aims at.
    pub(crate) fn follow(&mut self, eye: Eye, aimed: Vec3) -> Eye {
        let moved = |(old, point): &mut (Eye, Vec3)| {
            old.position.distance(eye.position).max(point.distance(aimed)) > Self::SLACK
        };
        self.0.take_if(moved);
        self.0.get_or_insert((eye, aimed)).0
    }
}
