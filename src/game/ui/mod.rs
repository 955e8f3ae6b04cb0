//! Everything that is drawn over the scene.

mod browser;
mod dialogs;
mod files;
mod help;
mod hints;
mod hotbar;
mod hud;
mod menu;
mod orbit;
mod palette;
mod picker;
mod portraits;
mod screenshot;
mod selection;
mod size;
mod statistics;
mod toasts;
mod tools;
mod widgets;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((widgets::plugin, portraits::plugin));
    app.add_plugins((hud::plugin, hints::plugin, hotbar::plugin, toasts::plugin, help::plugin, statistics::plugin));
    app.add_plugins((
        menu::plugin,
        dialogs::plugin,
        browser::plugin,
        palette::plugin,
        screenshot::plugin,
        orbit::plugin,
        tools::plugin,
    ));
    app.add_plugins((files::plugin, size::plugin, picker::plugin, selection::plugin));
    app.add_systems(Update, fit_window);
}

/// The UI is laid out for 1280 × 720. It shrinks to fit less, and grows more slowly than the window.
fn fit_window(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let room = (window.size() / Vec2::new(1000.0, 720.0)).min_element().max(0.25);
    let wanted = if room < 1.0 { room } else { room.sqrt() };
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
