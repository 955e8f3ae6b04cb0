//! The camera and the sun, and what the low and the high preset do with them.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, CameraUpdateSystems, Hdr};
use bevy::core_pipeline::Core3d;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap};
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::render::view::NoIndirectDrawing;
use wgpu::DeviceType;

use super::direct::Direct;
use super::surface::Surface;
use super::{LOW_ONLY, PhotoSetup};
use crate::files::Graphics;
use crate::game::preferences::Preferences;
use crate::game::step::Step;
use crate::mesh::View;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Preset(Graphics::Low)).insert_resource(DirectionalLightShadowMap { size: 2048 });
    app.add_systems(Startup, spawn_camera_and_sun);
    app.add_systems(
        Update,
        (choose_preset, apply_preset.run_if(resource_changed::<Preset>)).chain().in_set(Step::Settle),
    );
    app.add_systems(PostUpdate, fit_bloom.after(CameraUpdateSystems));
}

/// The preset in use: the player's choice, or else the one that suits the adapter.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Preset(pub Graphics);

fn spawn_camera_and_sun(mut commands: Commands, clusters: Option<ResMut<GlobalClusterSettings>>) {
    // There are no point lights to cluster, and GPU clustering is slow on a software adapter.
    if let Some(mut clusters) = clusters {
        clusters.gpu_clustering = None;
    }
    commands.spawn((
        Camera3d::default(),
        Camera {
            // The sky and the ground cover everything, unless there is a sea.
            clear_color: ClearColorConfig::None,
            output_mode: CameraOutputMode::Write { blend_state: None, clear_color: ClearColorConfig::None },
            ..default()
        },
        Projection::from(PerspectiveProjection { near: View::NEAR, far: 5000.0, ..default() }),
        RenderLayers::default(),
        (Tonemapping::None, DebandDither::Disabled, ClusterConfig::Single, NoIndirectDrawing),
    ));
    commands.spawn((
        DirectionalLight { shadow_normal_bias: 1.4, ..default() },
        CascadeShadowConfigBuilder {
            num_cascades: 3,
            first_cascade_far_bound: 12.0,
            maximum_distance: 110.0,
            ..default()
        }
        .build(),
    ));
}

fn choose_preset(
    preferences: Res<Preferences>,
    setup: Option<Res<PhotoSetup>>,
    adapter: Option<Res<RenderAdapterInfo>>,
    mut preset: ResMut<Preset>,
) {
    let has_gpu = adapter.is_some_and(|adapter| adapter.device_type != DeviceType::Cpu);
    let chosen = setup.filter(|setup| setup.is_best).map(|_| Graphics::High).or(preferences.0.graphics);
    preset.set_if_neq(Preset(chosen.unwrap_or(if has_gpu { Graphics::High } else { Graphics::Low })));
}

fn apply_preset(
    mut commands: Commands,
    preset: Res<Preset>,
    camera: Single<Entity, With<Camera3d>>,
    mut sun: Single<&mut DirectionalLight>,
    mut surfaces: ResMut<Assets<Surface>>,
) {
    let high = preset.0 == Graphics::High;
    sun.shadow_maps_enabled = high;
    surfaces.iter_mut().for_each(|(_, surface)| surface.variant.high = high);
    let mut camera = commands.entity(*camera);
    if high {
        camera.insert((
            CameraRenderGraph::new(Core3d),
            RenderLayers::default(),
            Hdr,
            Msaa::Sample4,
            Bloom { intensity: 0.07, ..Bloom::NATURAL },
        ));
    } else {
        let layers = RenderLayers::default().union(&LOW_ONLY);
        camera.insert((CameraRenderGraph::new(Direct), layers, Msaa::Off)).remove::<(Bloom, Hdr)>();
    }
}

/// Bevy makes bloom's texture `max_mip_dimension` high and as wide as the picture's shape asks, which for a very wide
/// picture is more than an adapter allows.
fn fit_bloom(camera: Single<(&Camera, &mut Bloom)>) {
    const MAX_WIDTH: u32 = 4096;
    let (camera, bloom) = camera.into_inner();
    let Some(size) = camera.physical_viewport_size() else { return };
    let height = (MAX_WIDTH * size.y / size.x.max(1)).clamp(1, Bloom::NATURAL.max_mip_dimension);
    bloom.map_unchanged(|bloom| &mut bloom.max_mip_dimension).set_if_neq(height);
}
