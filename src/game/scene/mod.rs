//! Drawing the build and the world around it.

mod daylight;
mod debris;
mod direct;
mod flights;
mod flourish;
mod glow;
mod landscape;
mod outlines;
mod painter;
mod quality;
mod sections;
mod sprites;
mod staging;
mod surface;
mod textures;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
pub(super) use daylight::HOURS;
use daylight::TO_SUN;
#[cfg(test)]
pub(super) use debris::Debris;
#[cfg(test)]
pub(super) use flights::Aloft;
pub(super) use flights::seconds_to_fall;
pub(super) use glow::Fires;
pub(super) use landscape::Clearing;
pub(super) use outlines::{CHOSEN, GLASS, Outlines, REFUSED};
pub(super) use painter::{Finish, Painter};
pub(super) use quality::Preset;
pub(super) use sections::Sections;
#[cfg(test)]
pub(super) use sprites::{Playing, SpriteSheet};
pub(super) use staging::Staging;
pub(super) use textures::to_image;

/// What only the low preset draws, in place of what the high one works out for each pixel.
const LOW_ONLY: RenderLayers = RenderLayers::layer(1);
/// The same, for shadows that are right only under the afternoon sun.
const LOW_AFTERNOON_ONLY: RenderLayers = RenderLayers::layer(2);

/// Makes the sections' meshes, without the blocks that are in flight by then.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Meshing;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((surface::plugin, textures::plugin, quality::plugin, landscape::plugin, sections::plugin));
    app.add_plugins((
        sprites::plugin,
        glow::plugin,
        flourish::plugin,
        flights::plugin,
        debris::plugin,
        outlines::plugin,
        staging::plugin,
        direct::plugin,
    ));
}
