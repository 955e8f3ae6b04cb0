//! The low preset's way of drawing: straight into the window.
//!
//! Bevy draws into a texture of its own, and copies that to the window when all effects are done.
//! This preset has no effects, and without a GPU the copy would take a fifth of each frame.

mod overlay;
mod ui_watch;

use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{ViewBinnedRenderPhases, ViewSortedRenderPhases};
use bevy::render::render_resource::{Operations, RenderPassColorAttachment, RenderPassDescriptor, StoreOp};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ExtractedWindows, ViewDepthTexture, ViewTarget};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::ui_render::{TransparentUi, UiCameraView};
use overlay::{Overlay, Picture};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(overlay::plugin);
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        let use_window_format = use_window_format
            .after(RenderSystems::ExtractCommands)
            .before(RenderSystems::PrepareAssets)
            .before(RenderSystems::PrepareMeshes);
        let draw = draw.map(|outcome: Result| outcome.unwrap_or_else(|error| error!("{error}")));
        renderer.add_systems(Render, use_window_format).add_systems(Direct, draw);
    }
}

/// The render schedule of a camera that draws straight into the window.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Direct;

/// Sets the target format of the camera's views to the window's pixel format, so that their pipelines match the window.
fn use_window_format(
    windows: Res<ExtractedWindows>,
    cameras: Query<(Entity, &ExtractedCamera, Option<&UiCameraView>)>,
    mut views: Query<&mut ExtractedView>,
) {
    let Some(format) = windows.values().find_map(|window| window.swap_chain_texture_view_format) else { return };
    for (scene, _, ui) in cameras.iter().filter(|(_, camera, _)| camera.schedule == Direct.intern()) {
        let mut own = views.iter_many_mut([scene].into_iter().chain(ui.map(|ui| ui.0)));
        while let Some(mut view) = own.fetch_next() {
            view.target_format = format;
        }
    }
}

#[derive(SystemParam)]
struct Phases<'w> {
    opaque: Res<'w, ViewBinnedRenderPhases<Opaque3d>>,
    masked: Res<'w, ViewBinnedRenderPhases<AlphaMask3d>>,
    blended: Res<'w, ViewSortedRenderPhases<Transparent3d>>,
    flat: Res<'w, ViewSortedRenderPhases<TransparentUi>>,
}

fn draw(
    world: &World,
    camera: ViewQuery<(&ExtractedCamera, &ExtractedView, &ViewTarget, &ViewDepthTexture, Option<&UiCameraView>)>,
    Phases { opaque, masked, blended, flat }: Phases,
    overlay: Res<Overlay>,
    mut context: RenderContext,
) -> Result {
    let (entity, (camera, view, target, depth, ui)) = (camera.entity(), camera.into_inner());
    // The window's format is not known in its first frame.
    if target.out_texture_view_format() != Some(view.target_format) {
        return Ok(());
    }
    let draw_the_ui = |context: &mut RenderContext, into: RenderPassColorAttachment| -> Result {
        let Some(&UiCameraView(ui)) = ui else { return Ok(()) };
        let phase = world.get::<ExtractedView>(ui).and_then(|view| flat.get(&view.retained_view_entity));
        let mut pass =
            context.begin_tracked_render_pass(RenderPassDescriptor { color_attachments: &[Some(into)], ..default() });
        phase.map(|phase| phase.render(&mut pass, world, ui)).transpose()?;
        Ok(())
    };
    if let Some(view) = overlay.picture().and_then(Picture::take_blank) {
        let ops = Operations::default();
        draw_the_ui(&mut context, RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })?;
    }

    let clear = if let ClearColorConfig::Custom(colour) = camera.clear_color { Some(colour.into()) } else { None };
    let (key, window) = (&view.retained_view_entity, || target.out_texture_color_attachment(clear));
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        color_attachments: &[window()],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Discard)),
        ..default()
    });
    opaque.get(key).map(|phase| phase.render(&mut pass, world, entity)).transpose()?;
    masked.get(key).map(|phase| phase.render(&mut pass, world, entity)).transpose()?;
    blended.get(key).map(|phase| phase.render(&mut pass, world, entity)).transpose()?;
    if let Some(picture) = overlay.picture() {
        picture.lay_over_the_scene(&mut pass);
        return Ok(());
    }
    drop(pass);
    window().map_or(Ok(()), |window| draw_the_ui(&mut context, window))
}
