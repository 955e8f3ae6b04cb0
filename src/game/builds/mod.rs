//! The screens for choosing, starting, managing and growing builds, and for their time of day and their sea.

mod folders;
mod hour;
mod list;
mod manage;
mod new;
mod sea;
mod size;
mod thumbnails;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((list::plugin, manage::plugin, folders::plugin, thumbnails::plugin));
    app.add_plugins((new::plugin, size::plugin, hour::plugin, sea::plugin));
}
