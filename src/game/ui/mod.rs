//! What every feature's UI is made from: widgets, moving between buttons and screens, and notices.

pub(crate) mod keyboard;
pub(crate) mod naming;
mod navigation;
mod screens;
mod scrollbar;
mod toasts;
pub(crate) mod widgets;

use bevy::prelude::*;
pub(crate) use toasts::ToastMargin;

use crate::game::preferences::Preferences;

/// The window size that the UI is laid out for.
const USUAL_ROOM: Vec2 = Vec2::new(1000.0, 720.0);
/// The smallest size that the UI fits in.
const LEAST_ROOM: Vec2 = Vec2::new(800.0, 480.0);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((widgets::plugin, screens::plugin, navigation::plugin, keyboard::plugin));
    app.add_plugins((scrollbar::plugin, toasts::plugin));
    app.add_systems(Update, fit_window);
}

/// Scales the UI. It shrinks in proportion to a small window, and grows with the square root of a large window's size.
fn fit_window(window: Single<&Window>, preferences: Res<Preferences>, mut scale: ResMut<UiScale>) {
    let room = (window.size() / USUAL_ROOM).min_element();
    let wanted = room.min(room.sqrt()) * f32::from(preferences.0.ui_scale) / 100.0;
    let fitting = wanted.min((window.size() / LEAST_ROOM).min_element()).max(0.25);
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq(fitting);
}
