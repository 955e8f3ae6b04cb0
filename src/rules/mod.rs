//! The game's rules, as plain functions of a build.

pub(crate) mod body;
pub mod carry;
mod join;
mod pick;

pub(crate) use join::form_of;
pub use join::joins;
pub(crate) use pick::{Hit, pick};

/// How far the player can reach, in metres.
pub(crate) const REACH: f32 = 30.0;
