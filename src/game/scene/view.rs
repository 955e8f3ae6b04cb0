//! The view for which the build is meshed and drawn.

use bevy::prelude::*;

use super::Meshing;
use crate::game::camera::Viewpoint;
use crate::game::step::Step;
use crate::mesh::View;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SceneView>().add_systems(Update, follow_the_viewpoint.before(Meshing).in_set(Step::Show));
}

/// With no window, this stays as it is set.
#[derive(Resource, PartialEq)]
pub(crate) struct SceneView(pub View);

impl Default for SceneView {
    fn default() -> Self {
        let Viewpoint { eye, fov, .. } = default();
        Self(View { eye, fov, size: UVec2::ONE })
    }
}

fn follow_the_viewpoint(viewpoint: Res<Viewpoint>, window: Single<&Window>, mut view: ResMut<SceneView>) {
    // A window that is minimised may have no size, and should not have everything meshed again for that.
    let size = Some(window.physical_size()).filter(|size| size.min_element() > 0).unwrap_or(view.0.size);
    view.set_if_neq(SceneView(View { eye: viewpoint.eye, fov: viewpoint.fov, size }));
}
