//! Leaves out the parts of Bevy that the game does not use.
//!
//! Every system takes time in every frame, even if it finds nothing to do. Without a GPU, that time is taken from
//! drawing.

use bevy::anti_alias::AntiAliasPlugin;
use bevy::app::PluginGroupBuilder;
use bevy::diagnostic::DiagnosticsPlugin;
use bevy::image::TextureAtlasPlugin;
use bevy::pbr::PbrPlugin;
use bevy::post_process::PostProcessPlugin;
use bevy::post_process::bloom::BloomPlugin;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::{RenderApp, RenderStartup, init_gpu_resource};
use bevy::sprite::SpritePlugin;
use bevy::sprite_render::{SpriteAssetEvents, SpriteRenderPlugin, extract_sprite_events};
use bevy::ui_widgets::MenuPlugin;
use bevy::ui_widgets::popover::PopoverPlugin;

pub(super) fn without_unused_parts(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let meshes =
        PbrPlugin { use_gpu_instance_buffer_builder: false, add_default_deferred_lighting_plugin: false, ..default() };
    plugins
        .set(meshes)
        .add_after::<PbrPlugin>(place_meshes_on_the_processor)
        // Multisampling is no part of this plugin.
        .disable::<AntiAliasPlugin>()
        .disable::<PostProcessPlugin>()
        .add_after::<PostProcessPlugin>(BloomPlugin)
        .disable::<SpritePlugin>()
        .disable::<SpriteRenderPlugin>()
        .add_after::<SpriteRenderPlugin>(pictures_for_the_ui)
        .disable::<PopoverPlugin>()
        .disable::<MenuPlugin>()
        .disable::<DiagnosticsPlugin>()
}

/// Only what moves is a mesh entity, which is too few to repay a compute pass. `PbrPlugin`'s own switch is not enough:
/// the render phases go by what the adapter supports, and would then draw no opaque mesh.
fn place_meshes_on_the_processor(app: &mut App) {
    let deny = |mut support: ResMut<GpuPreprocessingSupport>| support.max_supported_mode = GpuPreprocessingMode::None;
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer.add_systems(RenderStartup, deny.after(init_gpu_resource::<GpuPreprocessingSupport>));
    }
}

/// Adds the little that Bevy's UI needs of the 2D renderer: atlases, and word of the pictures that have changed.
fn pictures_for_the_ui(app: &mut App) {
    app.add_plugins(TextureAtlasPlugin);
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer.init_resource::<SpriteAssetEvents>().add_systems(ExtractSchedule, extract_sprite_events);
    }
}
