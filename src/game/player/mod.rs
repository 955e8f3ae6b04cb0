//! A player is an entity, so that there can be several.
//!
//! This module has the components that every feature may read. The hand, the hotbar and the tools add their own
//! with [`App::register_required_components`], and `movement` and `camera` have the systems for these two.

mod body;
mod view;

use bevy::prelude::*;
pub(crate) use body::{Body, JETTY, STEEPEST_PITCH, Seat, jetty_height, roaming_room};
pub(crate) use view::{ORBIT_FOV, Orbit, Rig, View};

/// Somebody who is in the build.
#[derive(Component, Default)]
#[require(Body, View)]
pub(crate) struct Player;

/// The one player whom this window's input controls, and whom its camera and HUD follow.
#[derive(Component)]
#[require(Player)]
pub(crate) struct LocalPlayer;

/// A system parameter for some of the local player's components, such as `OfPlayer<&mut Body>`.
pub(crate) type OfPlayer<'w, 's, D> = Single<'w, 's, D, With<LocalPlayer>>;
