//! The game's rules, as plain functions of a build.

pub(crate) mod body;
pub mod carry;
pub(crate) mod house;
mod join;
mod pick;

pub(crate) use join::form_of;
pub use join::joins;
pub(crate) use pick::{Hit, pick, pick_usable};

/// How far the player can reach, in metres.
pub(crate) const REACH: f32 = 30.0;
