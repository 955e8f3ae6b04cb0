//! Keeps a picture of the UI for as long as the UI does not change.
//!
//! Without a GPU, Bevy's UI shader takes about a quarter of the drawing of an open yard. To lay a finished picture over
//! the scene takes a fraction of that.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::mesh::VertexBufferLayout;
use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::binding_types::texture_2d;
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::view::ExtractedView;
use bevy::render::{Render, RenderApp, RenderSystems};

use super::ui_watch::{self, UiWatch};
use crate::game::scene::DrawLists;

const SHADER: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9105");
/// The picture is laid over the scene in squares of this many pixels, and only where it has something.
const TILE: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    load_internal_asset!(app, SHADER, "../shaders/overlay.wgsl", Shader::from_wgsl);
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        ui_watch::set_up(renderer);
        renderer
            .init_resource::<Overlay>()
            .add_systems(Render, keep_or_discard.in_set(RenderSystems::PrepareResources));
    }
}

#[derive(Resource, Default)]
pub(super) struct Overlay {
    pipeline: Option<(TextureFormat, CachedRenderPipelineId)>,
    /// There is none while the UI is changing, and it is then drawn straight into the window.
    picture: Option<Picture>,
}

pub(super) struct Picture {
    size: UVec2,
    view: TextureView,
    /// Whether the UI has yet to be drawn into the picture. A hidden window's frames draw nothing.
    is_blank: AtomicBool,
    pipeline: RenderPipeline,
    bind_group: BindGroup,
    triangles: Buffer,
    vertex_count: u32,
}

impl Overlay {
    pub(super) fn picture(&self) -> Option<&Picture> {
        self.picture.as_ref()
    }
}

impl Picture {
    /// Gives the picture to draw the UI into, the first time that it is asked.
    pub(super) fn take_blank(&self) -> Option<&TextureView> {
        self.is_blank.swap(false, Ordering::Relaxed).then_some(&self.view)
    }

    pub(super) fn lay_over_the_scene<'a>(&'a self, pass: &mut TrackedRenderPass<'a>) {
        pass.set_render_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, self.triangles.slice(..));
        pass.draw(0..self.vertex_count, 0..1);
    }
}

fn keep_or_discard(
    watch: Res<UiWatch>,
    lists: Option<Res<DrawLists>>,
    camera: Option<Single<&ExtractedView, With<Camera3d>>>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    mut overlay: ResMut<Overlay>,
) {
    let old = overlay.picture.take();
    let Some(camera) = camera.filter(|_| watch.is_still() && lists.is_some_and(|lists| !lists.is_high)) else { return };
    let (size, format) = (camera.viewport.zw(), camera.target_format);
    let known = overlay.pipeline.filter(|&(own_format, _)| own_format == format);
    if let Some(old) = old.filter(|old| old.size == size && known.is_some()) {
        overlay.picture = Some(old);
        return;
    }
    let corners = triangles_over(watch.areas(), size);
    if corners.is_empty() {
        return;
    }
    let (_, id) =
        *overlay.pipeline.insert(known.unwrap_or_else(|| (format, cache.queue_render_pipeline(describe(format)))));
    let Some(pipeline) = cache.get_render_pipeline(id).cloned() else { return };

    let texture = device.create_texture(&TextureDescriptor {
        label: Some("overlay"),
        size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let (view, contents) = (texture.create_view(&default()), bytemuck::cast_slice(&corners));
    overlay.picture = Some(Picture {
        size,
        is_blank: true.into(),
        pipeline,
        bind_group: device.create_bind_group(
            "overlay",
            &cache.get_bind_group_layout(&layout()),
            &BindGroupEntries::single(&view),
        ),
        triangles: device.create_buffer_with_data(&BufferInitDescriptor {
            label: None,
            contents,
            usage: BufferUsages::VERTEX,
        }),
        vertex_count: corners.len() as u32,
        view,
    });
}

fn layout() -> BindGroupLayoutDescriptor {
    let picture = texture_2d(TextureSampleType::Float { filterable: false });
    BindGroupLayoutDescriptor::new("overlay", &BindGroupLayoutEntries::single(ShaderStages::FRAGMENT, picture))
}

fn describe(format: TextureFormat) -> RenderPipelineDescriptor {
    let buffers = vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, [VertexFormat::Float32x2])];
    // Blending the UI over nothing has multiplied its colours by their alphas.
    let target = ColorTargetState { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..format.into() };
    RenderPipelineDescriptor {
        label: Some("overlay".into()),
        layout: vec![layout()],
        vertex: VertexState { shader: SHADER, buffers, ..default() },
        fragment: Some(FragmentState { shader: SHADER, targets: vec![Some(target)], ..default() }),
        depth_stencil: Some(DepthStencilState {
            format: CORE_3D_DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(CompareFunction::Always),
            stencil: default(),
            bias: default(),
        }),
        ..default()
    }
}

/// The corners, in clip space, of triangles that cover some areas of a screen and do not overlap each other.
fn triangles_over(areas: impl Iterator<Item = Rect>, screen: UVec2) -> Vec<[f32; 2]> {
    let tiles = (screen + TILE - 1) / TILE;
    let mut rows = vec![vec![false; tiles.x as usize]; tiles.y as usize];
    for area in areas {
        let end = (area.max / TILE as f32).ceil().as_uvec2().min(tiles).as_usizevec2();
        let first = (area.min / TILE as f32).as_usizevec2().min(end);
        rows[first.y..end.y].iter_mut().for_each(|row| row[first.x..end.x].fill(true));
    }

    let in_clip_space = |tile: UVec2| ((tile * TILE).as_vec2() / screen.as_vec2() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
    let (mut corners, mut top) = (Vec::new(), 0);
    for equal_rows in rows.chunk_by(|a, b| a == b) {
        let (bottom, mut left) = (top + equal_rows.len() as u32, 0);
        for run in equal_rows[0].chunk_by(|a, b| a == b) {
            let right = left + run.len() as u32;
            let quad = [[left, top], [left, bottom], [right, bottom], [left, top], [right, bottom], [right, top]];
            corners.extend(quad.into_iter().filter(|_| run[0]).map(|tile| in_clip_space(tile.into()).to_array()));
            left = right;
        }
        top = bottom;
    }
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_that_overlap_or_leave_the_screen_are_covered_once_and_only_on_it() {
        let areas =
            [Rect::new(1.0, 1.0, 15.0, 7.0), Rect::new(8.0, -50.0, 24.0, 12.0), Rect::new(90.0, 36.0, 900.0, 900.0)];
        let corners =
            triangles_over(areas.into_iter().chain([Rect::new(-9.0, 500.0, -2.0, 600.0)]), UVec2::new(100, 40));
        let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a).abs() / 2.0 * (100.0 * 40.0 / 4.0);
        let pixels: f32 = corners.as_chunks().0.iter().map(|triangle| area(triangle.map(Vec2::from))).sum();
        assert_eq!(pixels.round() as u32, 8 * 8 + 16 * 12 + 12 * 4);
    }
}
