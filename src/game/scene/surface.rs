//! The material for everything except sprites. A surface's role selects a small shader.
//!
//! Without a GPU, Bevy's standard material manages three frames a second, and these shaders ten times as many.

use bevy::asset::{load_internal_asset, uuid_handle};
use bevy::mesh::{Indices, MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError, VertexFormat,
};
use bevy::shader::load_shader_library;

use super::daylight::{AFTERNOON, Daylight};
use crate::mesh::Buffers;

const BLOCKS: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9101");
const GROUND: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9102");
const SKY: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9103");
const POOL: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9104");

const COLOUR: MeshVertexAttribute = MeshVertexAttribute::new("Colour", 0xb10c_0001, VertexFormat::Unorm8x4);
const UV: MeshVertexAttribute = MeshVertexAttribute::new("LayeredUv", 0xb10c_0002, VertexFormat::Float32x3);
const SEAM: MeshVertexAttribute = MeshVertexAttribute::new("Seam", 0xb10c_0003, VertexFormat::Float32x4);

/// How many fires and windows light their surroundings at once. `light.wgsl` has the same number.
pub(super) const GLOWS: usize = 48;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "shaders/light.wgsl");
    load_internal_asset!(app, BLOCKS, "shaders/blocks.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, GROUND, "shaders/ground.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, SKY, "shaders/sky.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, POOL, "shaders/pool.wgsl", Shader::from_wgsl);
    app.add_plugins(MaterialPlugin::<Surface>::default()).init_resource::<Surfaces>();
}

/// What a surface is used for, which decides its shader and when it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Opaque,
    Cutout,
    Translucent,
    Ghost,
    /// An opaque mesh in world coordinates, with neither texture nor seams.
    Bare,
    Ground,
    /// A mesh's shadow on the ground, for the low preset.
    Flattened,
    /// The ground's ambient occlusion.
    Shade,
    /// Firelight on the ground, for the low preset.
    Pool,
    Sky,
}

impl Role {
    const ALL: [Self; 10] = {
        use Role::*;
        [Opaque, Cutout, Translucent, Ghost, Bare, Ground, Flattened, Shade, Pool, Sky]
    };

    /// The role's shader, and the shader definition that selects the role within that shader.
    fn shader(self) -> (Handle<Shader>, Option<&'static str>) {
        match self {
            Self::Opaque | Self::Translucent => (BLOCKS, None),
            Self::Cutout => (BLOCKS, Some("CUTOUT")),
            Self::Ghost => (BLOCKS, Some("GHOST")),
            Self::Bare => (BLOCKS, Some("BARE")),
            Self::Ground => (GROUND, None),
            Self::Flattened => (GROUND, Some("FLATTEN")),
            Self::Shade => (GROUND, Some("SHADE")),
            Self::Pool => (POOL, None),
            Self::Sky => (SKY, None),
        }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Variant)]
pub(super) struct Surface {
    #[uniform(0)]
    pub lighting: Lighting,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    pub textures: Option<Handle<Image>>,
    pub variant: Variant,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    role: Role,
    /// Whether the high preset is in use.
    pub high: bool,
}

#[derive(ShaderType, Clone)]
pub(super) struct Lighting {
    pub day: Daylight,
    /// The build's size in metres.
    pub yard: Vec3,
    pub glow_count: u32,
    /// 1 where the grid and the border are drawn, and otherwise 0.
    pub chalk: f32,
    pub glows: [Glow; GLOWS],
}

/// A point light from a fire or a window.
#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
pub(super) struct Glow {
    /// The centre is in `xyz`. `w` is the phase of the flicker, and is negative for a steady light.
    pub at: Vec4,
    /// The colour is in `xyz`, and `w` is the square of the light's range.
    pub colour: Vec4,
}

impl From<&Surface> for Variant {
    fn from(surface: &Surface) -> Self {
        surface.variant
    }
}

impl Material for Surface {
    /// The alpha mode also sets the order of drawing. Surfaces that lie further back are drawn later, so that their
    /// hidden pixels fail the depth test before they are shaded.
    fn alpha_mode(&self) -> AlphaMode {
        match self.variant.role {
            Role::Opaque | Role::Cutout => AlphaMode::Opaque,
            Role::Bare | Role::Flattened => AlphaMode::Mask(0.0),
            Role::Ground | Role::Sky | Role::Shade | Role::Translucent | Role::Ghost => AlphaMode::Blend,
            Role::Pool => AlphaMode::Add,
        }
    }

    /// Orders the blended surfaces: first the sky, then the ground, then what lies on the ground.
    fn depth_bias(&self) -> f32 {
        match self.variant.role {
            Role::Sky => -3e4,
            Role::Ground => -2e4,
            Role::Shade | Role::Pool => -1e4,
            _ => 0.0,
        }
    }

    fn enable_prepass() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // The shadow map is drawn by Bevy's own shader.
        if descriptor.vertex.shader_defs.contains(&"PREPASS_PIPELINE".into()) {
            return Ok(());
        }
        let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, COLOUR, UV, SEAM];
        let locations: Vec<_> =
            attributes.iter().zip(0..).map(|(attribute, location)| attribute.at_shader_location(location)).collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&locations)?];

        let Variant { role, high } = key.bind_group_data;
        let (shader, def) = role.shader();
        let defs = def.into_iter().chain(high.then_some("HIGH")).map(Into::into);
        descriptor.vertex.shader = shader.clone();
        descriptor.vertex.shader_defs.extend(defs.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = shader;
            if matches!(role, Role::Ground | Role::Sky) {
                fragment.targets.iter_mut().flatten().for_each(|target| target.blend = None);
            }
            fragment.shader_defs.extend(defs);
        }
        Ok(())
    }
}

/// The material for each role.
#[derive(Resource)]
pub(super) struct Surfaces([Handle<Surface>; Role::ALL.len()]);

impl FromWorld for Surfaces {
    fn from_world(world: &mut World) -> Self {
        let lighting = Lighting {
            day: Daylight::at(AFTERNOON),
            chalk: 1.0,
            yard: Vec3::ZERO,
            glow_count: 0,
            glows: [default(); GLOWS],
        };
        Self(Role::ALL.map(|role| {
            world.add_asset(Surface {
                lighting: lighting.clone(),
                textures: None,
                variant: Variant { role, high: false },
            })
        }))
    }
}

impl Surfaces {
    pub(super) fn get(&self, role: Role) -> MeshMaterial3d<Surface> {
        MeshMaterial3d(self.0[role as usize].clone())
    }
}

pub(super) fn to_mesh(buffers: Buffers) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, bevy::asset::RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, buffers.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, buffers.normals)
        .with_inserted_attribute(COLOUR, bevy::mesh::VertexAttributeValues::Unorm8x4(buffers.colours))
        .with_inserted_attribute(UV, buffers.uvs)
        .with_inserted_attribute(SEAM, buffers.seams)
        .with_inserted_indices(Indices::U32(buffers.indices))
}
