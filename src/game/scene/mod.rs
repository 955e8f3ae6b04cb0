//! Drawing the build and the world around it.

mod bounce;
mod daylight;
mod debris;
mod direct;
mod doors;
mod fires;
mod follower;
mod glints;
mod landscape;
mod lighting;
mod motion;
mod outlines;
mod photo_setup;
mod quads;
mod quality;
mod sea;
mod sections;
mod shadows;
mod spawner;
mod splashes;
mod sprites;
mod surface;
mod textures;
mod view;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
pub(crate) use daylight::Daylight;
#[cfg(test)]
pub(crate) use debris::Debris;
#[cfg(test)]
pub(crate) use doors::Door;
pub(crate) use doors::{DoorMoved, PassersBy};
pub(crate) use fires::Fires;
pub(crate) use follower::Follower;
pub(crate) use landscape::Clearing;
#[cfg(test)]
pub(crate) use lighting::{LitAsAWhole, SceneLight};
pub(crate) use motion::seconds_to_fall;
#[cfg(test)]
pub(crate) use motion::{MoveAnimation, MovingBlocks};
pub(crate) use outlines::{AIMED, CHOSEN, GLASS, Outlines, REFUSED};
pub(crate) use photo_setup::PhotoSetup;
pub(crate) use quads::DrawLists;
pub(crate) use quality::Preset;
#[cfg(test)]
pub(crate) use sections::DrawingBudget;
pub(crate) use sections::Sections;
pub(crate) use shadows::SunShadows;
pub(crate) use spawner::{Finish, MeshSpawner, Prefab};
pub(crate) use splashes::Splashed;
#[cfg(test)]
pub(crate) use sprites::{Playing, SpriteSheet};
pub(crate) use textures::to_image;
pub(crate) use view::SceneView;

/// The layer for meshes that only the low preset draws, in place of effects that the high preset computes per pixel.
const LOW_ONLY: RenderLayers = RenderLayers::layer(1);

/// The systems that mesh sections. They leave out [`motion::MovingBlocks`], so those must be updated first.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Meshing;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((surface::plugin, textures::plugin, quality::plugin, landscape::plugin, sections::plugin));
    app.add_plugins((sea::plugin, doors::plugin, glints::plugin, splashes::plugin));
    app.add_plugins((
        view::plugin,
        quads::plugin,
        sprites::plugin,
        daylight::plugin,
        lighting::plugin,
        shadows::plugin,
        fires::plugin,
        bounce::plugin,
        motion::plugin,
        debris::plugin,
        outlines::plugin,
        photo_setup::plugin,
        direct::plugin,
    ));
}
