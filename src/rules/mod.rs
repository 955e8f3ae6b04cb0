//! The game's rules, as plain functions of a build.

pub(crate) mod body;
pub mod carry;
pub(crate) mod harm;
pub(crate) mod hooks;
pub(crate) mod house;
mod join;
pub mod knight;
mod pick;
pub mod stack;
pub mod weld;

pub use join::joins;
pub(crate) use join::{drawn_frame, form_of};
pub(crate) use pick::{Hit, pick, pick_support, pick_usable};

/// How far the player can reach, in metres.
pub(crate) const REACH: f32 = 30.0;
