//! Mouse look with a pointer that reports where it is and not how far it has moved: VNC, a virtual machine, a pen.
//!
//! The window system passes such a pointer's positions on as if they were motions, and does not say which it is. The
//! cursor gives it away, by moving far less than those motions claim.

use bevy::prelude::*;
use bevy::window::WindowEvent;

/// A position is at least this far from the screen's corner, in pixels. A mouse seldom moves so far in one report.
const MIN_POSITION: f32 = 40.0;
/// No setting of the pointer's speed makes the cursor this many times slower than the mouse.
const MAX_SLOWDOWN: f32 = 8.0;
/// The cursor cannot be brought back to the middle, so within this share of the window's sides the view goes on turning.
const EDGE: f32 = 0.04;
/// How fast it turns there, in radians a second.
const EDGE_SPEED: f32 = 2.0;

/// Which sort of pointer the player last used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum PointerSort {
    #[default]
    Relative,
    Absolute,
}

impl PointerSort {
    /// The sort that one frame's events prove, if they prove either. `cursor` is where the cursor was before them.
    pub(super) fn shown_by(events: &[&WindowEvent], mut cursor: Option<Vec2>, window_size: Vec2) -> Option<Self> {
        let (mut claimed, mut travelled, mut is_unhindered) = (0.0, 0.0, true);
        for event in events {
            match event {
                WindowEvent::MouseMotion(motion) if could_be_a_position(motion.delta) => {
                    claimed += motion.delta.length()
                }
                WindowEvent::MouseMotion(_) => return Some(Self::Relative),
                WindowEvent::CursorMoved(moved) => {
                    let before = cursor.replace(moved.position);
                    travelled += before.map_or(f32::INFINITY, |before| before.distance(moved.position));
                    // The window's edge stops a grabbed cursor, however far the mouse goes on.
                    is_unhindered &= moved.position.cmplt(window_size - 2.0).all();
                }
                _ => {}
            }
        }
        (is_unhindered && travelled > 0.0 && travelled * MAX_SLOWDOWN < claimed).then_some(Self::Absolute)
    }
}

fn could_be_a_position(motion: Vec2) -> bool {
    motion.min_element() >= 0.0 && motion.length() >= MIN_POSITION
}

/// How fast the view turns to the right while an absolute pointer's cursor is at `x`, in radians a second.
pub(super) fn turning_at_edge(x: f32, window_width: f32) -> f32 {
    match x / window_width {
        ..EDGE => -EDGE_SPEED,
        share if share > 1.0 - EDGE => EDGE_SPEED,
        _ => 0.0,
    }
}
