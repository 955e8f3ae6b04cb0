//! The screens for choosing, starting, managing and growing builds, and for their time of day.

mod folders;
mod hour;
mod list;
mod manage;
mod size;
mod thumbnails;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((list::plugin, manage::plugin, folders::plugin, size::plugin, hour::plugin, thumbnails::plugin));
}
