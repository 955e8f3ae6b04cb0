//! The game's rules, as plain functions of a build.

pub(crate) mod body;
pub mod carry;
pub(crate) mod ground;
mod hanging;
pub(crate) mod harm;
pub(crate) mod hooks;
pub(crate) mod house;
mod join;
pub mod knight;
pub mod land;
mod pick;
pub mod stack;
pub(crate) mod walking;
pub mod water;
pub mod weld;

pub(crate) use hanging::{drawn_frame, drawn_offset};
pub use join::joins;
pub(crate) use join::{form_of, own_joins};
pub use pick::{Hit, pick};
pub(crate) use pick::{pick_support, pick_usable};

/// How far the player can reach, in metres.
pub(crate) const REACH: f32 = 30.0;
