//! Everything that is drawn over the scene.

mod bindings;
mod browser;
mod builds;
mod dialogs;
mod files;
mod guide;
mod help;
mod hints;
mod hotbar;
mod hud;
mod keyboard;
mod manage;
mod menu;
mod navigation;
mod orbit;
mod palette;
mod photo;
mod picker;
mod portraits;
mod previews;
mod screens;
mod screenshot;
mod scrollbar;
mod selection;
mod settings;
mod size;
mod statistics;
mod toasts;
mod tools;
mod widgets;

use bevy::prelude::*;
pub(super) use screenshot::Shutter;

use super::preferences::Preferences;

/// The room that the UI is laid out for, and the least that it can do with.
const USUAL_ROOM: Vec2 = Vec2::new(1000.0, 720.0);
const LEAST_ROOM: Vec2 = Vec2::new(800.0, 480.0);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        widgets::plugin,
        portraits::plugin,
        previews::plugin,
        screens::plugin,
        navigation::plugin,
        keyboard::plugin,
        scrollbar::plugin,
    ));
    // Over the scene.
    app.add_plugins((hud::plugin, hints::plugin, hotbar::plugin, toasts::plugin, guide::plugin, statistics::plugin));
    app.add_plugins((orbit::plugin, photo::plugin, screenshot::plugin));
    // Screens.
    app.add_plugins((menu::plugin, dialogs::plugin, builds::plugin, manage::plugin, files::plugin, size::plugin));
    app.add_plugins((settings::plugin, bindings::plugin, help::plugin));
    app.add_plugins((browser::plugin, palette::plugin, picker::plugin, tools::plugin, selection::plugin));
    app.add_systems(Update, fit_window);
}

/// The UI shrinks to fit a small window, and grows more slowly than a large one.
fn fit_window(window: Single<&Window>, preferences: Res<Preferences>, mut scale: ResMut<UiScale>) {
    let room = (window.size() / USUAL_ROOM).min_element();
    let wanted = room.min(room.sqrt()) * f32::from(preferences.0.ui_scale) / 100.0;
    let fitting = wanted.min((window.size() / LEAST_ROOM).min_element()).max(0.25);
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq(fitting);
}
