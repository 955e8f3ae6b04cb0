//! Sets the scene up for a picture: lit for any hour, and without the grid and the outlines.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::LOW_ONLY;
use super::daylight::{AFTERNOON, Daylight};
use super::outlines::{Seen, SeenThrough};
use super::surface::{Role, Surface, Surfaces};
use crate::game::step::Step;

pub(super) fn plugin(app: &mut App) {
    let has_changed = resource_changed_or_removed::<PhotoSetup>;
    let clean_up = remove_shadows.run_if(resource_removed::<PhotoSetup>);
    let systems = (apply_lighting.run_if(has_changed), cast_shadows.run_if(resource_exists::<PhotoSetup>), clean_up);
    app.add_systems(Update, systems.after(Step::Show));
}

/// The settings for a picture. The scene is set up for a picture for as long as this resource exists.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct PhotoSetup {
    pub hour: f32,
    pub has_workshop: bool,
    /// Whether the high preset is used, whatever the settings say.
    pub is_best: bool,
}

impl Default for PhotoSetup {
    fn default() -> Self {
        Self { hour: AFTERNOON, has_workshop: false, is_best: false }
    }
}

pub(super) fn daylight(setup: Option<&PhotoSetup>) -> Daylight {
    Daylight::at(setup.map_or(AFTERNOON, |setup| setup.hour))
}

/// Lights the scene for the setup's hour, and hides the grid and the outlines while there is a setup.
fn apply_lighting(
    setup: Option<Res<PhotoSetup>>,
    mut sun: Single<&mut Transform, With<DirectionalLight>>,
    mut surfaces: ResMut<Assets<Surface>>,
    mut gizmos: ResMut<GizmoConfigStore>,
) {
    let daylight = daylight(setup.as_deref());
    sun.look_to(-daylight.to_sun, Vec3::Y);
    for (_, surface) in surfaces.iter_mut() {
        (surface.lighting.day, surface.lighting.chalk) = (daylight, f32::from(setup.is_none()));
    }
    gizmos.config_mut::<Seen>().0.enabled = setup.is_none();
    gizmos.config_mut::<SeenThrough>().0.enabled = setup.is_none();
}

/// Marks a mesh that has been given a shadow, and holds the shadow's entity.
#[derive(Component)]
struct Shadowed(Entity);

type Unshadowed = (With<MeshMaterial3d<Surface>>, Without<NotShadowCaster>, Without<Shadowed>);

/// Gives each mesh a shadow that is the whole mesh flattened onto the ground. The low preset's usual shadows have only
/// the faces that the afternoon sun lights, so they are wrong at other hours.
fn cast_shadows(mut commands: Commands, casters: Query<(Entity, &Mesh3d), Unshadowed>, surfaces: Res<Surfaces>) {
    for (caster, mesh) in &casters {
        let look = (mesh.clone(), surfaces.get(Role::Flattened), NotShadowCaster, NoFrustumCulling, LOW_ONLY);
        let shadow = commands.spawn((look, ChildOf(caster))).id();
        commands.entity(caster).insert(Shadowed(shadow));
    }
}

fn remove_shadows(mut commands: Commands, casters: Query<(Entity, &Shadowed)>) {
    for (caster, &Shadowed(shadow)) in &casters {
        commands.entity(shadow).despawn();
        commands.entity(caster).remove::<Shadowed>();
    }
}
