//! The render pipelines for packed quads: one for each [`Shading`], one for each style's reflection, and one
//! for each vertex format's shadows.

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::ecs::system::SystemParam;
use bevy::mesh::{MeshVertexBufferLayoutRef, MeshVertexBufferLayouts, PrimitiveTopology, VertexBufferLayout};
use bevy::pbr::{MeshPipeline, MeshPipelineKey, PrepassPipeline};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::globals::GlobalsUniform;
use bevy::render::render_resource::binding_types::uniform_buffer;
use bevy::render::render_resource::{
    AsBindGroup, BindGroupLayoutDescriptor, BindGroupLayoutEntries, BlendState, CachedRenderPipelineId,
    CompareFunction, DepthStencilState, Face, PipelineCache, PrimitiveState, RenderPipelineDescriptor, ShaderStages,
    SpecializedMeshPipeline, VertexFormat, VertexState, VertexStepMode,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::ViewUniform;
use bevy::shader::ShaderDefVal;

use super::reflection;
use crate::game::scene::surface::{BLOCKS, CASTER, GROUND, Surface, WATER};
use crate::mesh::{FreeVertex, GridVertex, Instance, QuadStyle, Shading};

/// The bind group of the material. The view's comes before it.
pub(super) const MATERIAL_GROUP: usize = 1;
/// Where `bevy_pbr::mesh_view_bindings` has the view and the time.
pub(super) const VIEW_BINDINGS: (u32, u32) = (0, 11);

pub(super) fn set_up(renderer: &mut SubApp) {
    renderer.init_resource::<KnownPipelines>();
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Picture { view: MeshPipelineKey, shading: Shading, is_high: bool },
    Reflection { view: MeshPipelineKey, style: QuadStyle },
    Shadow { is_on_the_grid: bool },
}

#[derive(Resource, Default)]
struct KnownPipelines(HashMap<Purpose, CachedRenderPipelineId>);

#[derive(SystemParam)]
pub(super) struct Pipelines<'w> {
    known: ResMut<'w, KnownPipelines>,
    cache: Res<'w, PipelineCache>,
    device: Res<'w, RenderDevice>,
    for_meshes: Res<'w, MeshPipeline>,
    for_shadows: Res<'w, PrepassPipeline>,
}

impl Pipelines<'_> {
    /// The pipeline for a purpose. One that is asked for the first time takes some frames to be ready.
    pub(super) fn get(&mut self, purpose: Purpose) -> Result<CachedRenderPipelineId> {
        if let Some(&id) = self.known.0.get(&purpose) {
            return Ok(id);
        }
        let id = self.cache.queue_render_pipeline(match purpose {
            Purpose::Picture { view, shading, is_high } => self.describe_picture(view, shading, is_high)?,
            Purpose::Reflection { view, style } => self.describe_reflection(view, style)?,
            Purpose::Shadow { is_on_the_grid } => self.describe_shadow(is_on_the_grid),
        });
        self.known.0.insert(purpose, id);
        Ok(id)
    }

    /// Starts from Bevy's pipeline for a mesh, which has the view's bindings, target and multisampling.
    fn describe_picture(
        &self,
        view: MeshPipelineKey,
        shading: Shading,
        is_high: bool,
    ) -> Result<RenderPipelineDescriptor> {
        let mut key =
            view | MeshPipelineKey::from_primitive_topology_and_strip_index(PrimitiveTopology::TriangleList, None);
        if matches!(shading.style, QuadStyle::GroundShade | QuadStyle::Translucent) {
            key |= MeshPipelineKey::BLEND_ALPHA;
        }
        let mut descriptor = self.for_meshes.specialize(key, &layout_of_an_empty_mesh())?;
        descriptor.label = Some(format!("{shading:?}").into());
        let view_layout = if is_high { descriptor.layout.swap_remove(0) } else { small_view_layout() };
        descriptor.layout = vec![view_layout, Surface::bind_group_layout_descriptor(&self.device)];

        let (shader, style_defs): (_, &[_]) = match shading.style {
            QuadStyle::Plain | QuadStyle::Smooth => (BLOCKS, &[]),
            QuadStyle::Swaying => (BLOCKS, &["SWAYING"]),
            QuadStyle::Land => (BLOCKS, &["LAND"]),
            QuadStyle::Water => (WATER, &[]),
            QuadStyle::Seamed => (BLOCKS, &["SEAMED"]),
            QuadStyle::Textured | QuadStyle::Translucent => (BLOCKS, &["SEAMED", "TEXTURED"]),
            QuadStyle::Cutout => (BLOCKS, &["SEAMED", "TEXTURED", "CUTOUT"]),
            QuadStyle::LitGround => (GROUND, &["LIT"]),
            QuadStyle::GroundShade => (GROUND, &["SHADE"]),
        };
        let (format_def, buffers) = vertex_format(shading.style.is_on_the_grid());
        let flags = [Some(format_def), (!shading.is_sunless).then_some("SHADOWED"), is_high.then_some("HIGH")];
        let flags = style_defs.iter().copied().chain(flags.into_iter().flatten()).map(ShaderDefVal::from);
        let defs = flags.chain([ShaderDefVal::UInt("MATERIAL_BIND_GROUP".into(), MATERIAL_GROUP as u32)]);
        descriptor.vertex.shader_defs.extend(defs.clone());
        (descriptor.vertex.shader, descriptor.vertex.buffers) = (shader.clone(), buffers);
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(defs);
            fragment.shader = shader;
            // Water is blended, but it also keeps the open sea from being drawn under it.
            for target in fragment.targets.iter_mut().flatten().filter(|_| shading.style == QuadStyle::Water) {
                target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            }
        }
        Ok(descriptor)
    }

    fn describe_reflection(&self, view: MeshPipelineKey, style: QuadStyle) -> Result<RenderPipelineDescriptor> {
        let mut descriptor = self.describe_picture(view, Shading { style, is_sunless: true }, false)?;
        (descriptor.multisample, descriptor.primitive.cull_mode) = (default(), Some(Face::Front));
        descriptor.vertex.shader_defs.push("MIRRORED".into());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push("MIRRORED".into());
            fragment.targets = vec![Some(reflection::FORMAT.into())];
        }
        Ok(descriptor)
    }

    fn describe_shadow(&self, is_on_the_grid: bool) -> RenderPipelineDescriptor {
        let (format_def, buffers) = vertex_format(is_on_the_grid);
        let unclipped_depth = self.for_shadows.depth_clip_control_supported;
        let shader_defs = [format_def].into_iter().chain((!unclipped_depth).then_some("CLAMP_DEPTH"));
        RenderPipelineDescriptor {
            label: Some("shadows of quads".into()),
            layout: vec![self.for_shadows.view_layout_no_motion_vectors.clone()],
            vertex: VertexState {
                shader: CASTER,
                shader_defs: shader_defs.map(Into::into).collect(),
                buffers,
                ..default()
            },
            primitive: PrimitiveState { cull_mode: Some(Face::Back), unclipped_depth, ..default() },
            depth_stencil: Some(DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            ..default()
        }
    }
}

/// The part of Bevy's view bind group that the low preset reads. The whole of it has storage buffers, and once one of
/// those is bound, every later call in the pass takes Mesa 22's software renderer ten times as long.
pub(super) fn small_view_layout() -> BindGroupLayoutDescriptor {
    let (view, time) = VIEW_BINDINGS;
    let entries = ((view, uniform_buffer::<ViewUniform>(true)), (time, uniform_buffer::<GlobalsUniform>(false)));
    BindGroupLayoutDescriptor::new(
        "view for quads",
        &BindGroupLayoutEntries::with_indices(ShaderStages::VERTEX, entries),
    )
}

/// The shader definition that selects a vertex format in `packed.wgsl`, and the layout of that format's buffers.
fn vertex_format(is_on_the_grid: bool) -> (&'static str, Vec<VertexBufferLayout>) {
    use VertexFormat::*;
    fn layout<Element>(step: VertexStepMode, formats: &[VertexFormat]) -> VertexBufferLayout {
        let layout = VertexBufferLayout::from_vertex_formats(step, formats.iter().copied());
        debug_assert_eq!(layout.array_stride as usize, size_of::<Element>());
        layout
    }
    if is_on_the_grid {
        return ("GRID_VERTEX", vec![layout::<GridVertex>(VertexStepMode::Vertex, &[Uint32, Uint32, Unorm8x4])]);
    }
    let vertices =
        layout::<FreeVertex>(VertexStepMode::Vertex, &[Float32x3, Uint32, Unorm8x4, Unorm8x4, Uint32, Uint32]);
    let instances = layout::<Instance>(VertexStepMode::Instance, &[Float32x3, Unorm8x4, Unorm8x4]);
    let first_location = vertices.attributes.len() as u32;
    ("FREE_VERTEX", vec![vertices, instances.offset_locations_by(first_location)])
}

fn layout_of_an_empty_mesh() -> MeshVertexBufferLayoutRef {
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD);
    mesh.get_mesh_vertex_buffer_layout(&mut MeshVertexBufferLayouts::default())
}
