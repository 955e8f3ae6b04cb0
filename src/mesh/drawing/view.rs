//! The camera, as far as it matters to what is drawn.

use glam::{UVec2, Vec3};

use crate::rules::carry::Eye;
use crate::space::Bounds;

/// A camera and the size of its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub eye: Eye,
    /// The field of view in radians, from bottom to top.
    pub fov: f32,
    /// In pixels. Neither is zero.
    pub size: UVec2,
}

impl View {
    /// Nothing nearer to the eye than this many metres is drawn.
    pub(crate) const NEAR: f32 = 0.05;

    /// How many metres a pixel covers at a distance of one metre.
    pub(crate) fn pixel_width(&self) -> f32 {
        2.0 * (self.fov / 2.0).tan() / self.size.y as f32
    }

    pub(super) fn forward(&self) -> Vec3 {
        self.eye.rotation * Vec3::NEG_Z
    }

    /// Whether any of a box may come into the picture if the camera turns by `angle` radians.
    pub(crate) fn may_see_after_turning(&self, bounds: Bounds, angle: f32) -> bool {
        let (offset, radius) = (bounds.centre() - self.eye.position, bounds.size().length() / 2.0);
        let to_a_corner = (self.size.as_vec2().length() / 2.0 * self.pixel_width()).atan();
        offset.length() <= radius
            || offset.angle_between(self.forward()) < to_a_corner + angle + (radius / offset.length()).asin()
    }
}
