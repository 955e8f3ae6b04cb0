//! The scene as it is for a picture: at any hour, and without the lines that help to build.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::LOW_ONLY;
use super::daylight::{AFTERNOON, Daylight};
use super::outlines::{Seen, SeenThrough};
use super::surface::{Role, Surface, Surfaces};
use crate::game::Step;

pub(super) fn plugin(app: &mut App) {
    let has_changed = resource_changed_or_removed::<Staging>;
    let strike = strike_shadows.run_if(resource_removed::<Staging>);
    let systems = (light.run_if(has_changed), cast_shadows.run_if(resource_exists::<Staging>), strike);
    app.add_systems(Update, systems.after(Step::Show));
}

/// The scene is staged for as long as this exists.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(in crate::game) struct Staging {
    pub hour: f32,
    pub has_workshop: bool,
    /// Whether the high preset is used, whatever the settings say.
    pub is_best: bool,
}

impl Default for Staging {
    fn default() -> Self {
        Self { hour: AFTERNOON, has_workshop: false, is_best: false }
    }
}

pub(super) fn daylight(staging: Option<&Staging>) -> Daylight {
    Daylight::at(staging.map_or(AFTERNOON, |staging| staging.hour))
}

fn light(
    staging: Option<Res<Staging>>,
    mut sun: Single<&mut Transform, With<DirectionalLight>>,
    (mut surfaces, mut gizmos): (ResMut<Assets<Surface>>, ResMut<GizmoConfigStore>),
) {
    let daylight = daylight(staging.as_deref());
    sun.look_to(-daylight.to_sun, Vec3::Y);
    for (_, surface) in surfaces.iter_mut() {
        (surface.lighting.day, surface.lighting.chalk) = (daylight, f32::from(staging.is_none()));
    }
    gizmos.config_mut::<Seen>().0.enabled = staging.is_none();
    gizmos.config_mut::<SeenThrough>().0.enabled = staging.is_none();
}

/// The shadow that a mesh has been given.
#[derive(Component)]
struct Shadowed(Entity);

type Unshadowed = (With<MeshMaterial3d<Surface>>, Without<NotShadowCaster>, Without<Shadowed>);

/// The low preset's usual shadows have only the faces that the afternoon sun sees. Under a sun that
/// moves, each mesh is pressed flat as a whole.
fn cast_shadows(mut commands: Commands, casters: Query<(Entity, &Mesh3d), Unshadowed>, surfaces: Res<Surfaces>) {
    for (caster, mesh) in &casters {
        let look = (mesh.clone(), surfaces.get(Role::Flattened), NotShadowCaster, NoFrustumCulling, LOW_ONLY);
        let shadow = commands.spawn((look, ChildOf(caster))).id();
        commands.entity(caster).insert(Shadowed(shadow));
    }
}

fn strike_shadows(mut commands: Commands, casters: Query<(Entity, &Shadowed)>) {
    for (caster, &Shadowed(shadow)) in &casters {
        commands.entity(shadow).despawn();
        commands.entity(caster).remove::<Shadowed>();
    }
}
