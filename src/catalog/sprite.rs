//! Sprite sheets, and which frame of one shows when.

use std::sync::Arc;

use glam::{BVec3, Mat3, Quat, UVec2, Vec2, Vec3};

use super::{Colour, Picture, State};
use crate::space::Bounds;

/// An animated plane that a kind carries.
#[derive(Clone, Debug)]
pub(crate) struct Sprite {
    pub sheet: Arc<Picture>,
    /// Columns and rows.
    pub grid: UVec2,
    pub seconds: f32,
    /// The middle of the plane, in metres from the block's centre.
    pub centre: Vec3,
    pub size: Vec2,
    /// The axes about which the plane turns to face the eye.
    pub billboard: BVec3,
    /// Whether the block's colour tints it.
    pub tint: bool,
    /// The clip for each of the kind's states.
    pub(super) clips: Vec<Clip>,
}

/// A run of frames, counted left to right and top to bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clip {
    pub first: u32,
    pub count: u32,
    /// Whether it stops on its last frame rather than loop.
    pub once: bool,
    pub glow: Option<Colour>,
}

impl Clip {
    /// The frame that shows once `played` frames' worth of time has passed.
    pub(crate) fn frame(self, played: f64) -> u32 {
        let whole = played as u64;
        let count = u64::from(self.count);
        self.first + if self.once { whole.min(count - 1) } else { whole % count } as u32
    }
}

impl Sprite {
    pub(crate) fn clip(&self, state: State) -> Clip {
        self.clips[state.index()]
    }

    /// The top left and bottom right texture coordinates of a frame.
    ///
    /// They stop at the centres of the frame's outer pixels, so filtering never reads a neighbour.
    pub(crate) fn uvs(&self, frame: u32) -> [Vec2; 2] {
        let cell = UVec2::new(frame % self.grid.x, frame / self.grid.x);
        let inset = 0.5 / UVec2::new(self.sheet.width, self.sheet.height).as_vec2();
        let grid = self.grid.as_vec2();
        [cell.as_vec2() / grid + inset, (cell + 1).as_vec2() / grid - inset]
    }

    /// How the plane, which faces +Z at rest, turns within its block to face an eye.
    ///
    /// `to_eye` and `eye_up` are in the block's own frame.
    pub(crate) fn facing(&self, to_eye: Vec3, eye_up: Vec3) -> Quat {
        let mut turn = Quat::IDENTITY;
        if self.billboard.y {
            turn = Quat::from_rotation_y(to_eye.x.atan2(to_eye.z));
        }
        if self.billboard.x {
            let seen = turn.inverse() * to_eye;
            turn *= Quat::from_rotation_x((-seen.y).atan2(seen.z));
        }
        if self.billboard.z {
            let up = Mat3::from_quat(turn).transpose() * eye_up;
            turn *= Quat::from_rotation_z((-up.x).atan2(up.y));
        }
        turn
    }

    /// What the crosshair can hit: the middle of the plane, since its edges are mostly clear.
    pub(crate) fn target(&self) -> Bounds {
        let depth = if self.billboard.any() { self.size.x } else { 0.1 };
        Bounds::around(self.centre, self.size.extend(depth) * 0.7)
    }
}
