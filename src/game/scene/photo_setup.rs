//! Sets the scene up for a picture, without the grid and the outlines.

use bevy::prelude::*;

use super::outlines::{Border, Seen, SeenThrough};
use super::surface::Surface;
use crate::build::Hour;
use crate::game::step::Step;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, hide_the_aids.run_if(resource_changed_or_removed::<PhotoSetup>).after(Step::Show));
}

/// The settings for a picture. The scene is set up for a picture for as long as this resource exists.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PhotoSetup {
    /// The time of day that is shown in place of the build's own.
    pub hour: Hour,
    pub has_workshop: bool,
    /// Whether the high preset is used, whatever the settings say.
    pub is_best: bool,
}

/// Hides the grid and the outlines while there is a setup.
fn hide_the_aids(
    setup: Option<Res<PhotoSetup>>,
    mut surfaces: ResMut<Assets<Surface>>,
    mut gizmos: ResMut<GizmoConfigStore>,
) {
    surfaces.iter_mut().for_each(|(_, surface)| surface.lighting.chalk = f32::from(setup.is_none()));
    gizmos.config_mut::<Seen>().0.enabled = setup.is_none();
    gizmos.config_mut::<Border>().0.enabled = setup.is_none();
    gizmos.config_mut::<SeenThrough>().0.enabled = setup.is_none();
}
