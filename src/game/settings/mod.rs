//! The screens on which the player changes their settings and their keys.

mod bindings;
mod screen;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((screen::plugin, bindings::plugin));
}
