//! Adds items for the build's quads to Bevy's render phases.

use bevy::core_pipeline::core_3d::{
    Opaque3d, Opaque3dBatchSetKey, Opaque3dBinKey, Transparent3d, TransparentSortingInfo3d,
};
use bevy::pbr::{LightEntity, Shadow, ShadowBatchSetKey, ShadowBinKey, ViewKeyCache};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_phase::{
    BinnedRenderPhaseType, DrawFunctions, PhaseItemExtraIndex, ViewBinnedRenderPhases, ViewSortedRenderPhases,
};
use bevy::render::render_resource::CachedRenderPipelineId;
use bevy::render::sync_world::MainEntity;
use bevy::render::view::{ExtractedView, ExtractedWindows};
use bevy::render::{Render, RenderSystems};

use super::DrawLists;
use super::commands::{DrawQuads, DrawShadows, Part};
use super::pipelines::{Pipelines, Purpose};
use crate::game::scene::surface::BlendedLayer;
use crate::mesh::{QuadStyle, Shading};

/// The draw functions set their own pipelines, so the items name none.
const NO_PIPELINE: CachedRenderPipelineId = CachedRenderPipelineId::INVALID;

pub(super) fn set_up(renderer: &mut SubApp) {
    renderer.init_resource::<ChosenPipelines>().init_resource::<Parts>();
    let systems = (choose_pipelines, queue_solid_quads, queue_blended_quads, queue_shadows).chain();
    renderer.add_systems(Render, systems.run_if(resource_exists::<DrawLists>).in_set(RenderSystems::QueueMeshes));
}

/// The pipelines that this frame's draws use.
#[derive(Resource, Default)]
pub(super) struct ChosenPipelines {
    pub picture: HashMap<Shading, CachedRenderPipelineId>,
    pub shadow: HashMap<Shading, CachedRenderPipelineId>,
    pub reflection: HashMap<Shading, CachedRenderPipelineId>,
}

/// The entities that the phase items belong to.
#[derive(Resource)]
struct Parts {
    solid: Entity,
    /// Each of these is drawn in its turn among the other blended surfaces.
    layered: [(Entity, BlendedLayer); 3],
    /// There is one for each draw of glass in the frame that has had the most.
    glass: Vec<Entity>,
}

impl FromWorld for Parts {
    fn from_world(world: &mut World) -> Self {
        let layered = [
            (QuadStyle::LitGround, BlendedLayer::LitGround),
            (QuadStyle::GroundShade, BlendedLayer::GroundShade),
            (QuadStyle::Water, BlendedLayer::Water),
        ];
        let solid = world.spawn(Part::Solid).id();
        Self {
            solid,
            layered: layered.map(|(style, layer)| (world.spawn(Part::Only(style)).id(), layer)),
            glass: Vec::new(),
        }
    }
}

/// The items stand for nothing in the main world.
fn no_main_entity() -> MainEntity {
    Entity::PLACEHOLDER.into()
}

fn choose_pipelines(
    lists: Res<DrawLists>,
    windows: Res<ExtractedWindows>,
    camera: Single<&ExtractedView, With<Camera3d>>,
    view_keys: Res<ViewKeyCache>,
    mut pipelines: Pipelines,
    mut chosen: ResMut<ChosenPipelines>,
) -> Result {
    let Some(&view) = view_keys.get(&camera.retained_view_entity) else { return Ok(()) };
    // In a window all are compiled from the start, so that the first block of a kind does not appear late. The window's
    // format is not known in its first frame.
    let is_in_a_window = windows.values().any(|window| window.swap_chain_texture_view_format.is_some());
    let is_drawn = |shading: &Shading| lists.camera.draws.binary_search_by_key(shading, |draw| draw.shading).is_ok();
    for shading in Shading::all().filter(|shading| is_in_a_window || is_drawn(shading)) {
        chosen.picture.insert(shading, pipelines.get(Purpose::Picture { view, shading, is_high: lists.is_high })?);
    }
    for draw in lists.reflection.iter().flat_map(|own| own.list.draws.chunk_by(|a, b| a.shading == b.shading)) {
        let shading = draw[0].shading;
        chosen.reflection.insert(shading, pipelines.get(Purpose::Reflection { view, style: shading.style })?);
    }
    for shading in Shading::all().filter(|_| lists.is_high) {
        chosen
            .shadow
            .insert(shading, pipelines.get(Purpose::Shadow { is_on_the_grid: shading.style.is_on_the_grid() })?);
    }
    Ok(())
}

fn queue_solid_quads(
    camera: Single<&ExtractedView, With<Camera3d>>,
    parts: Res<Parts>,
    functions: Res<DrawFunctions<Opaque3d>>,
    mut phases: ResMut<ViewBinnedRenderPhases<Opaque3d>>,
) {
    let Some(phase) = phases.get_mut(&camera.retained_view_entity) else { return };
    let (pipeline, draw_function) = (NO_PIPELINE, functions.read().id::<DrawQuads>());
    phase.remove(no_main_entity());
    phase.add(
        Opaque3dBatchSetKey {
            pipeline,
            draw_function,
            material_bind_group_index: None,
            lightmap_slab: None,
            slabs: default(),
        },
        Opaque3dBinKey { asset_id: AssetId::<Mesh>::invalid().untyped() },
        (parts.solid, no_main_entity()),
        default(),
        BinnedRenderPhaseType::NonMesh,
    );
}

fn queue_blended_quads(
    mut commands: Commands,
    camera: Single<&ExtractedView, With<Camera3d>>,
    lists: Res<DrawLists>,
    functions: Res<DrawFunctions<Transparent3d>>,
    mut parts: ResMut<Parts>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
) {
    let Some(phase) = phases.get_mut(&camera.retained_view_entity) else { return };
    let glass = lists.camera.draws_of(QuadStyle::Translucent);
    for index in parts.glass.len()..glass.len() {
        parts.glass.push(commands.spawn(Part::Glass(index)).id());
    }
    let layers =
        parts.layered.map(|(entity, layer)| (entity, camera.world_from_view.translation(), layer.depth_bias()));
    let panes = parts.glass.iter().zip(glass).map(|(&entity, draw)| (entity, draw.middle, 0.0));
    let draw_function = functions.read().id::<DrawQuads>();
    for (entity, mesh_center, depth_bias) in layers.into_iter().chain(panes) {
        phase.add_transient(Transparent3d {
            sorting_info: TransparentSortingInfo3d::Sorted { mesh_center, depth_bias },
            distance: 0.0,
            pipeline: NO_PIPELINE,
            entity: (entity, no_main_entity()),
            draw_function,
            batch_range: 0..1,
            extra_index: PhaseItemExtraIndex::None,
            indexed: true,
        });
    }
}

fn queue_shadows(
    cascades: Query<&ExtractedView, With<LightEntity>>,
    parts: Res<Parts>,
    functions: Res<DrawFunctions<Shadow>>,
    mut phases: ResMut<ViewBinnedRenderPhases<Shadow>>,
) {
    let (pipeline, draw_function) = (NO_PIPELINE, functions.read().id::<DrawShadows>());
    for cascade in &cascades {
        let Some(phase) = phases.get_mut(&cascade.retained_view_entity) else { continue };
        phase.remove(no_main_entity());
        phase.add(
            ShadowBatchSetKey { pipeline, draw_function, material_bind_group_index: None, slabs: default() },
            ShadowBinKey { asset_id: AssetId::<Mesh>::invalid().untyped() },
            (parts.solid, no_main_entity()),
            default(),
            BinnedRenderPhaseType::NonMesh,
        );
    }
}
