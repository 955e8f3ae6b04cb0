//! Draws the build's packed quads.
//!
//! The build has no entities. In the main world the library makes a [`DrawList`] for the camera, and at the high preset
//! one for each of the sun's shadow maps and one for the water's reflection. In the render world a few items of Bevy's
//! phases each draw part of a list.

mod bindings;
mod commands;
mod pipelines;
mod queue;
mod reflection;

use std::sync::Arc;

use bevy::light::{Cascades, SimulationLightSystems};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};

pub(super) use reflection::Mirror;
use reflection::Reflection;

use super::daylight::Daylight;
use super::sea::SeaSurface;
use super::sections::{Meshes, VertexBuffer};
use super::surface::{Role, Surface, Surfaces};
use super::view::SceneView;
use super::{Preset, Sections};
use crate::files::Graphics;
use crate::mesh::DrawList;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DrawLists>().add_plugins(ExtractResourcePlugin::<DrawLists>::default());
    let has_changed = resource_changed::<SceneView>
        .or_eager(resource_changed::<Meshes>)
        .or_eager(resource_changed::<Daylight>)
        .or_eager(resource_changed::<SeaSurface>)
        .or_eager(resource_changed::<Preset>);
    let list_shadow_casters = list_shadow_casters.after(SimulationLightSystems::UpdateDirectionalLightCascades);
    let list_for_the_camera = (list_what_is_visible, reflection::find_the_mirror, reflection::list_what_is_reflected);
    app.init_resource::<Mirror>();
    app.add_systems(PostUpdate, (list_for_the_camera.chain().run_if(has_changed), list_shadow_casters).chain());
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        pipelines::set_up(renderer);
        bindings::set_up(renderer);
        commands::set_up(renderer);
        queue::set_up(renderer);
        reflection::set_up(renderer);
    }
}

/// All that the render world needs to draw the build.
#[derive(Resource, ExtractResource, Clone, Default)]
pub(crate) struct DrawLists {
    pub camera: Arc<DrawList<VertexBuffer>>,
    /// There is one for each cascade of the sun's shadows, and none at the low preset.
    cascades: Vec<Arc<DrawList<VertexBuffer>>>,
    /// There is none at the low preset, nor while no water is in sight.
    reflection: Option<Reflection>,
    /// The material whose light and textures the quads use.
    material: AssetId<Surface>,
    pub(super) is_high: bool,
}

fn list_what_is_visible(
    view: Res<SceneView>,
    sections: Res<Sections>,
    meshes: Res<Meshes>,
    daylight: Res<Daylight>,
    preset: Res<Preset>,
    surfaces: Res<Surfaces>,
    mut lists: ResMut<DrawLists>,
) {
    let Some(build) = sections.build() else { return };
    lists.camera = Arc::new(meshes.0.visible(build, &view.0, daylight.to_sun));
    // Every material has the same light and textures, and this one has the reflection too.
    (lists.material, lists.is_high) = (surfaces.get(Role::Sea).id(), preset.0 == Graphics::High);
}

fn list_shadow_casters(
    sun: Single<(&DirectionalLight, &Cascades)>,
    meshes: Res<Meshes>,
    daylight: Res<Daylight>,
    mut lists: ResMut<DrawLists>,
    mut listed_for: Local<Vec<Mat4>>,
) {
    let (sun, cascades) = *sun;
    let cascades = cascades.cascades.values().flatten().filter(|_| sun.shadow_maps_enabled);
    let projections: Vec<_> = cascades.clone().map(|cascade| cascade.clip_from_world).collect();
    if meshes.is_changed() || *listed_for != projections {
        let casters = cascades.map(|map| meshes.0.shadow_casters(map.clip_from_world, map.texel_size, daylight.to_sun));
        (lists.cascades, *listed_for) = (casters.map(Arc::new).collect(), projections);
    }
}
