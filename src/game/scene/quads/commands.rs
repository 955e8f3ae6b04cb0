//! The render commands that carry out a [`DrawList`](crate::mesh::DrawList), and the buffers that all its draws share.

use bevy::core_pipeline::core_3d::{Opaque3d, Transparent3d};
use bevy::ecs::query::ROQueryItem;
use bevy::ecs::system::lifetimeless::Read;
use bevy::ecs::system::{SystemParam, SystemParamItem};
use bevy::pbr::{LightEntity, SetPrepassViewBindGroup, Shadow};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_phase::{AddRenderCommand, PhaseItem, RenderCommand, RenderCommandResult, TrackedRenderPass};
use bevy::render::render_resource::{
    Buffer, BufferInitDescriptor, BufferUsages, CachedRenderPipelineId, IndexFormat, PipelineCache,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::storage::GpuShaderBuffer;
use bevy::render::{Render, RenderStartup, RenderSystems};

use super::DrawLists;
use super::bindings::{SetSurfaceBindGroup, SetViewBindGroup};
use super::queue::ChosenPipelines;
use crate::game::scene::sections::VertexBuffer;
use crate::mesh::{Draw, QuadStyle, Shading};

/// The most quads in one call, which is as many as 16-bit indices can reach.
const MAX_QUADS: u32 = (1 << 16) / 4;

pub(super) type DrawQuads = (SetViewBindGroup, SetSurfaceBindGroup, DrawPart);
pub(super) type DrawShadows = (SetPrepassViewBindGroup<0>, DrawCascade);

pub(super) fn set_up(renderer: &mut SubApp) {
    renderer.add_render_command::<Opaque3d, DrawQuads>().add_render_command::<Transparent3d, DrawQuads>();
    renderer.add_render_command::<Shadow, DrawShadows>().add_systems(RenderStartup, make_indices);
    let upload_instances = upload_instances.run_if(resource_exists_and_changed::<DrawLists>);
    renderer.add_systems(Render, upload_instances.in_set(RenderSystems::PrepareResources));
}

/// Which of the camera's draws a phase item makes.
#[derive(Component, Clone, Copy)]
pub(super) enum Part {
    Solid,
    Only(QuadStyle),
    /// One of the draws of glass, by its index among them.
    Glass(usize),
}

#[derive(Resource)]
pub(super) struct SharedBuffers {
    /// The corners of the triangles of [`MAX_QUADS`] quads.
    indices: Buffer,
    /// The instances of the camera's list, then those of each cascade's, and last those of the reflection's.
    instances: Vec<Buffer>,
}

fn buffer(device: &RenderDevice, usage: BufferUsages, contents: &[u8]) -> Buffer {
    device.create_buffer_with_data(&BufferInitDescriptor { label: Some("quads"), contents, usage })
}

fn make_indices(mut commands: Commands, device: Res<RenderDevice>) {
    let indices: Vec<_> =
        (0..MAX_QUADS).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| (4 * quad + corner) as u16)).collect();
    let indices = buffer(&device, BufferUsages::INDEX, bytemuck::cast_slice(&indices));
    commands.insert_resource(SharedBuffers { indices, instances: Vec::new() });
}

fn upload_instances(lists: Res<DrawLists>, device: Res<RenderDevice>, mut shared: ResMut<SharedBuffers>) {
    let all = [&lists.camera].into_iter().chain(&lists.cascades).chain(lists.reflection.as_ref().map(|own| &own.list));
    shared.instances =
        all.map(|list| buffer(&device, BufferUsages::VERTEX, bytemuck::cast_slice(&list.instances))).collect();
}

pub(super) struct DrawPart;

impl<P: PhaseItem> RenderCommand<P> for DrawPart {
    type Param = Drawer<'static>;
    type ViewQuery = ();
    type ItemQuery = Read<Part>;

    fn render<'w>(
        _: &P,
        _: (),
        part: Option<&Part>,
        drawer: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let lists = &drawer.lists;
        let draws = match part {
            Some(Part::Solid) => lists.camera.solid_draws(),
            Some(&Part::Only(style)) => lists.camera.draws_of(style),
            Some(&Part::Glass(index)) => {
                lists.camera.draws_of(QuadStyle::Translucent).get(index..=index).unwrap_or_default()
            }
            None => return RenderCommandResult::Skip,
        };
        drawer.draw(draws, &drawer.chosen.picture, 0, pass)
    }
}

pub(super) struct DrawCascade;

impl RenderCommand<Shadow> for DrawCascade {
    type Param = Drawer<'static>;
    type ViewQuery = Read<LightEntity>;
    type ItemQuery = ();

    fn render<'w>(
        _: &Shadow,
        light: ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        drawer: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let &LightEntity::Directional { cascade_index, .. } = light else { return RenderCommandResult::Skip };
        let Some(list) = drawer.lists.cascades.get(cascade_index) else { return RenderCommandResult::Skip };
        drawer.draw(&list.draws, &drawer.chosen.shadow, 1 + cascade_index, pass)
    }
}

/// All that it takes to make draws, once the bind groups are set.
#[derive(SystemParam)]
pub(super) struct Drawer<'w> {
    pub lists: Res<'w, DrawLists>,
    chosen: Res<'w, ChosenPipelines>,
    cache: Res<'w, PipelineCache>,
    shared: Res<'w, SharedBuffers>,
    vertices: Res<'w, RenderAssets<GpuShaderBuffer>>,
}

impl<'w> Drawer<'w> {
    pub(super) fn draw_reflection<'pass>(&self, pass: &mut TrackedRenderPass<'pass>)
    where
        'w: 'pass,
    {
        if let Some(reflection) = &self.lists.reflection {
            self.draw(&reflection.list.draws, &self.chosen.reflection, 1 + self.lists.cascades.len(), pass);
        }
    }

    /// Makes some of a list's draws. `index` is the place of that list's instances in [`SharedBuffers::instances`].
    fn draw<'pass>(
        &self,
        draws: &[Draw<VertexBuffer>],
        pipelines: &HashMap<Shading, CachedRenderPipelineId>,
        index: usize,
        pass: &mut TrackedRenderPass<'pass>,
    ) -> RenderCommandResult
    where
        'w: 'pass,
    {
        // The pass borrows these for longer than `self` is borrowed.
        let (cache, shared) = (Res::clone(&self.cache).into_inner(), Res::clone(&self.shared).into_inner());
        let buffers = Res::clone(&self.vertices).into_inner();
        let Some(instances) = shared.instances.get(index) else { return RenderCommandResult::Skip };
        pass.set_index_buffer(shared.indices.slice(..), IndexFormat::Uint16);
        pass.set_vertex_buffer(1, instances.slice(..));
        for draws in draws.chunk_by(|a, b| a.shading == b.shading) {
            let pipeline = pipelines.get(&draws[0].shading).and_then(|&id| cache.get_render_pipeline(id));
            let Some(pipeline) = pipeline else { continue };
            pass.set_render_pipeline(pipeline);
            for draws in draws.chunk_by(|a, b| a.buffer == b.buffer) {
                let Some(vertices) = buffers.get(&draws[0].buffer) else { continue };
                pass.set_vertex_buffer(0, vertices.buffer.slice(..));
                for Draw { quads, instances, .. } in draws {
                    for first in quads.clone().step_by(MAX_QUADS as usize) {
                        pass.draw_indexed(0..6 * MAX_QUADS.min(quads.end - first), 4 * first as i32, instances.clone());
                    }
                }
            }
        }
        RenderCommandResult::Success
    }
}
