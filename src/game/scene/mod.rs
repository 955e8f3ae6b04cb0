//! Drawing the build and the world around it.

mod debris;
mod flights;
mod flourish;
mod glow;
mod landscape;
mod outlines;
mod painter;
mod quality;
mod sections;
mod sprites;
mod surface;
mod textures;

use bevy::prelude::*;
pub(super) use debris::Debris;
#[cfg(test)]
pub(super) use flights::Aloft;
pub(super) use landscape::Clearing;
pub(super) use outlines::{CHOSEN, Outlines, REFUSED};
pub(super) use painter::{Finish, Painter};
pub(super) use quality::{Preferences, Preset};
pub(super) use sections::Sections;
#[cfg(test)]
pub(super) use sprites::{Playing, SpriteSheet};
pub(super) use textures::to_image;

/// Low in the south-west, so that it lights the workshop's front and casts long shadows.
const TO_SUN: Vec3 = Vec3::new(-0.62, 0.54, 0.569);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((surface::plugin, textures::plugin, quality::plugin, landscape::plugin, sections::plugin));
    app.add_plugins((
        sprites::plugin,
        glow::plugin,
        flourish::plugin,
        flights::plugin,
        debris::plugin,
        outlines::plugin,
    ));
}
