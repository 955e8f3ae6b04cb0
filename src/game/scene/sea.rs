//! The open sea, which takes the place of the ground.

use bevy::prelude::*;

use super::daylight::Daylight;
use super::view::SceneView;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;
use crate::mesh::WATER;
use crate::rules::water::sea_surface;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SeaSurface>();
    app.add_systems(Update, (follow_the_build.in_set(Step::Settle), hide_the_bed.after(Step::Show)));
}

/// The height in metres of the sea's surface, if there is a sea. This resource changes only when that does.
#[derive(Resource, Default, PartialEq)]
pub(super) struct SeaSurface(pub Option<f32>);

/// Marks the ground that goes out to the horizon.
#[derive(Component)]
pub(super) struct Bed;

fn follow_the_build(build: Res<CurrentBuild>, mut surface: ResMut<SeaSurface>) {
    surface.set_if_neq(SeaSurface(sea_surface(&build)));
}

/// From above the water, the ground under the sea is not drawn. Whatever the shallows show beyond the land is then the
/// colour that the picture was cleared with, which costs far less than a layer of pixels does.
fn hide_the_bed(
    surface: Res<SeaSurface>,
    view: Res<SceneView>,
    daylight: Res<Daylight>,
    mut beds: Query<&mut Visibility, With<Bed>>,
    mut camera: Single<&mut Camera, With<Camera3d>>,
) {
    let is_hidden = surface.0.is_some_and(|height| view.0.eye.position.y > height);
    for mut visibility in &mut beds {
        visibility.set_if_neq(if is_hidden { Visibility::Hidden } else { Visibility::Inherited });
    }
    let depths = LinearRgba::from_vec3(WATER.linear() * daylight.on_the_ground());
    camera.clear_color = if is_hidden { ClearColorConfig::Custom(depths.into()) } else { ClearColorConfig::None };
}
