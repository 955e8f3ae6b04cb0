//! The bind groups of the quads' shaders, and the render commands that set them.

use std::any::TypeId;

use bevy::ecs::query::ROQueryItem;
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::ecs::system::{SystemParam, SystemParamItem};
use bevy::pbr::{MaterialBindGroupAllocators, MeshViewBindGroup, PreparedMaterial};
use bevy::prelude::*;
use bevy::render::erased_render_asset::ErasedRenderAssets;
use bevy::render::globals::GlobalsBuffer;
use bevy::render::render_phase::{PhaseItem, RenderCommand, RenderCommandResult, TrackedRenderPass};
use bevy::render::render_resource::{BindGroup, BindGroupEntries, PipelineCache};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::{ViewUniformOffset, ViewUniforms};
use bevy::render::{Render, RenderSystems};

use super::DrawLists;
use super::pipelines::{MATERIAL_GROUP, VIEW_BINDINGS, small_view_layout};
use crate::game::scene::surface::Surface;

pub(super) fn set_up(renderer: &mut SubApp) {
    let bind = bind_the_view.run_if(resource_exists::<DrawLists>).in_set(RenderSystems::PrepareBindGroups);
    renderer.init_resource::<SmallViewBindGroup>().add_systems(Render, bind);
}

/// See [`small_view_layout`]. The high preset uses it only for the reflection.
#[derive(Resource, Default)]
pub(super) struct SmallViewBindGroup(pub Option<BindGroup>);

fn bind_the_view(
    views: Res<ViewUniforms>,
    globals: Res<GlobalsBuffer>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    mut small: ResMut<SmallViewBindGroup>,
) {
    let buffers = views.uniforms.binding().zip(globals.buffer.binding());
    small.0 = buffers.map(|(view, time)| {
        let entries = BindGroupEntries::with_indices(((VIEW_BINDINGS.0, view), (VIEW_BINDINGS.1, time)));
        device.create_bind_group("view for quads", &cache.get_bind_group_layout(&small_view_layout()), &entries)
    });
}

pub(super) struct SetViewBindGroup;

impl<P: PhaseItem> RenderCommand<P> for SetViewBindGroup {
    type Param = (SRes<SmallViewBindGroup>, SRes<DrawLists>);
    type ViewQuery = (Read<MeshViewBindGroup>, Read<ViewUniformOffset>);
    type ItemQuery = ();

    fn render<'w>(
        _: &P,
        (whole, view): ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        (small, lists): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        match small.into_inner().0.as_ref().filter(|_| !lists.is_high) {
            Some(small) => pass.set_bind_group(0, small, &[view.offset]),
            None => pass.set_bind_group(0, &whole.main, &whole.main_offsets),
        }
        RenderCommandResult::Success
    }
}

#[derive(SystemParam)]
pub(super) struct MaterialBindGroups<'w> {
    materials: Res<'w, ErasedRenderAssets<PreparedMaterial>>,
    allocators: Res<'w, MaterialBindGroupAllocators>,
}

impl<'w> MaterialBindGroups<'w> {
    /// A material's bind group, once it is ready.
    pub(super) fn get(self, material: AssetId<Surface>) -> Option<&'w BindGroup> {
        let slab = self.materials.get(material)?.binding.group;
        self.allocators.into_inner().get(&TypeId::of::<Surface>())?.get(slab)?.bind_group()
    }
}

pub(super) struct SetSurfaceBindGroup;

impl<P: PhaseItem> RenderCommand<P> for SetSurfaceBindGroup {
    type Param = (Option<SRes<DrawLists>>, MaterialBindGroups<'static>);
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        _: &P,
        _: (),
        _: Option<()>,
        (lists, materials): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(bind_group) = lists.and_then(|lists| materials.get(lists.material)) else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(MATERIAL_GROUP, bind_group, &[]);
        RenderCommandResult::Success
    }
}
