//! Sprite sheets, and which frame of one shows when.

use std::sync::Arc;

use glam::{BVec3, Mat3, Quat, UVec2, Vec2, Vec3};

use super::{Colour, Filter, Picture, State};
use crate::space::Bounds;

pub(super) const MAX_FRAMES: u32 = 4096;

/// An animated plane that a kind carries.
#[derive(Clone, Debug)]
pub(crate) struct Sprite {
    pub sheet: Arc<Picture>,
    pub filter: Filter,
    pub frames: Arc<[Frame]>,
    /// The middle of the plane, in metres from the block's centre.
    pub centre: Vec3,
    /// The plane's width and height, in metres.
    pub size: Vec2,
    /// The axes about which the plane turns to face the eye.
    pub billboard: BVec3,
    /// Whether the block's colour tints the sprite.
    pub tint: bool,
    /// The clip for each of the kind's states.
    pub(super) clips: Vec<Clip>,
}

/// One picture of an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    /// Its top left corner in the sheet, and its size, in pixels.
    pub(super) at: UVec2,
    pub(super) size: UVec2,
    /// The top left and bottom right of the part of the plane that it covers, from 0 to 1.
    pub place: [Vec2; 2],
    /// The seconds for which it and all the frames before it show.
    pub(super) ends_at: f64,
}

/// A run of frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clip {
    pub first: u32,
    pub count: u32,
    /// Whether the clip stops on its last frame instead of looping.
    pub once: bool,
    /// The colour of the light that the sprite gives off while this clip plays, if any.
    pub glow: Option<Colour>,
}

impl Sprite {
    pub(crate) fn clip(&self, state: State) -> Clip {
        self.clips[state.index()]
    }

    fn start_of(&self, frame: u32) -> f64 {
        frame.checked_sub(1).map_or(0.0, |before| self.frames[before as usize].ends_at)
    }

    /// How many seconds a clip takes to play once.
    pub(crate) fn duration(&self, clip: Clip) -> f64 {
        self.start_of(clip.first + clip.count) - self.start_of(clip.first)
    }

    /// The frame that shows once a clip has played for some seconds.
    pub(crate) fn frame(&self, clip: Clip, seconds: f64) -> u32 {
        let now = self.start_of(clip.first) + if clip.once { seconds } else { seconds % self.duration(clip) };
        (self.frames.partition_point(|frame| frame.ends_at <= now) as u32).min(clip.first + clip.count - 1)
    }

    /// The top left and bottom right texture coordinates of a frame.
    ///
    /// They stop short of the frame's edges, so that filtering never reads a neighbour.
    pub(crate) fn uvs(&self, frame: u32) -> [Vec2; 2] {
        let Frame { at, size, .. } = self.frames[frame as usize];
        let inset = if self.filter == Filter::Sharp { 0.02 } else { 0.5 };
        [at.as_vec2() + inset, (at + size).as_vec2() - inset].map(|pixel| pixel / self.sheet.size().as_vec2())
    }

    /// A point of a frame, from (0, 0) at its top left to (1, 1): its offset in metres from the middle of the plane,
    /// and its texture coordinates.
    pub(crate) fn point(&self, frame: u32, at: Vec2) -> (Vec3, Vec2) {
        let between = |[first, last]: [Vec2; 2]| first + (last - first) * at;
        let offset = (between(self.frames[frame as usize].place) - 0.5) * self.size;
        (Vec3::new(offset.x, -offset.y, 0.0), between(self.uvs(frame)))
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

    /// The box that the crosshair can hit. It covers only the middle of the plane, because a sprite's edges are mostly
    /// transparent.
    pub(crate) fn target(&self) -> Bounds {
        let depth = if self.billboard.any() { self.size.x } else { 0.1 };
        Bounds::around(self.centre, self.size.extend(depth) * 0.7)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Catalog;
    use crate::testing::kind;

    fn fire() -> Sprite {
        Catalog::built_in()[kind("fire")].sprites[0].clone()
    }

    #[test]
    fn frames_run_left_to_right_and_top_to_bottom_and_stay_inside_their_pixels() {
        let fire = fire();
        assert_eq!((fire.frames.len(), fire.sheet.size(), fire.filter), (60, UVec2::new(960, 768), Filter::Smooth));
        for (frame, top_left) in [(0, [0.5, 0.5]), (9, [864.5, 0.5]), (10, [0.5, 128.5]), (59, [864.5, 640.5])] {
            let [first, last] = fire.uvs(frame).map(|uv| uv * Vec2::new(960.0, 768.0));
            assert!(first.abs_diff_eq(top_left.into(), 0.01), "frame {frame} starts at {first}");
            assert!((last - first).abs_diff_eq(Vec2::new(95.0, 127.0), 0.01), "frame {frame} ends at {last}");
        }
    }

    #[test]
    fn the_fires_loop_is_as_smooth_at_its_seam_as_anywhere() {
        let fire = fire();
        let alpha = |frame: u32, at: u32| {
            let [first, last] = fire.uvs(frame);
            fire.sheet.sample(first + (last - first) * Vec2::new((at % 32) as f32, (at / 32) as f32) / 31.0)[3]
        };
        let step = |frame: u32| {
            (0..1024).map(|at| u32::from(alpha(frame, at).abs_diff(alpha((frame + 1) % 48, at)))).sum::<u32>()
        };
        assert!(step(47) > 0 && step(47) <= (0..47).map(step).max().unwrap());
        assert!((0..48).all(|frame| (0..32).all(|at| alpha(frame, at) == 0)), "the flames stay clear of the top");
    }

    #[test]
    fn each_axis_of_a_billboard_turns_alone() {
        let (to_eye, eye_up) = (Vec3::new(1.0, 1.0, 1.0), Vec3::new(-1.0, 1.0, 0.0));
        let turn = |axes: [bool; 3]| Sprite { billboard: axes.into(), ..fire() }.facing(to_eye, eye_up);
        for (axis, pivot) in Vec3::AXES.into_iter().enumerate() {
            let (about, angle) = turn([0, 1, 2].map(|each| each == axis)).to_axis_angle();
            assert!(about.abs().abs_diff_eq(pivot, 1e-5) && angle > 0.7, "axis {axis}");
        }
        assert_eq!(turn([false; 3]), Quat::IDENTITY);
        assert!((turn([true; 3]) * Vec3::Z).abs_diff_eq(to_eye.normalize(), 1e-5));
    }
}
