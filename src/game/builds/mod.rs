//! The screens for choosing, starting, managing and growing builds.

mod folders;
mod list;
mod manage;
mod size;
mod thumbnails;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((list::plugin, manage::plugin, folders::plugin, size::plugin, thumbnails::plugin));
}
