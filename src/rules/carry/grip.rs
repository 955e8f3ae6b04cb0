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
    /// The held point's position in the camera's frame.
    offset: Vec3,
    /// The held point's position in the block's own frame. The block turns about this point.
    handle: Vec3,
}

impl Grip {
    /// How close to the eye a block can be pulled, in metres.
    const MIN_DISTANCE: f32 = 1.0;

    /// Takes hold of a block at `point` in the world. `handle` is the same point in the block's own frame.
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

    /// Returns this grip with the block `metres` further away, but neither too near nor out of reach.
    pub(crate) fn pushed(self, metres: f32) -> Self {
        let distance = (self.distance() + metres).clamp(Self::MIN_DISTANCE, REACH);
        Self { offset: self.offset.normalize_or(Vec3::NEG_Z) * distance, ..self }
    }

    /// The position in the world of the carried block's centre.
    pub(crate) fn centre(self, eye: Eye, orientation: Orientation) -> Vec3 {
        eye.rotation * self.offset + self.centre_at_eye(eye, orientation)
    }

    /// Where the block's centre would be if the held point were at the camera.
    pub(crate) fn centre_at_eye(self, eye: Eye, orientation: Orientation) -> Vec3 {
        eye.position - orientation.apply(self.handle)
    }
}

/// A filter that ignores tiny movements of the camera, so that a block on the border of two cells does not flicker
/// between them. It holds the eye and the aimed point from the last movement that counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steady(Option<(Eye, Vec3)>);

impl Steady {
    /// How far the eye or the aimed point must move to count, in metres.
    pub(crate) const SLACK: f32 = 0.06;

    /// Returns the eye to use for placing the block, given the real eye and the point that it aims at. The result
    /// changes only when either of those has moved by more than [`Self::SLACK`].
    pub(crate) fn follow(&mut self, eye: Eye, aimed: Vec3) -> Eye {
        let moved = |(old, point): &mut (Eye, Vec3)| {
            old.position.distance(eye.position).max(point.distance(aimed)) > Self::SLACK
        };
        self.0.take_if(moved);
        self.0.get_or_insert((eye, aimed)).0
    }
}
