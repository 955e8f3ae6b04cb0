//! Tints the picture while the eye is under water.

use bevy::prelude::*;

use crate::game::camera::Viewpoint;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::game::ui::widgets::*;
use crate::rules::water;

const TINT: Color = Color::srgba(0.05, 0.36, 0.48, 0.72);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, show.in_set(Step::Show));
}

#[derive(Component)]
struct Tint;

fn spawn(mut commands: Commands) {
    commands.spawn((Tint, PartOfTheScene, centred(), BackgroundColor(TINT), GlobalZIndex(-1)));
}

fn show(build: Res<CurrentBuild>, viewpoint: Res<Viewpoint>, tint: Single<&mut Node, With<Tint>>) {
    let is_under_water = water::surface_above(&build, viewpoint.eye.position).is_some();
    display_if(tint.into_inner(), is_under_water);
}
