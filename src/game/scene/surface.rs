//! The material for every mesh except sprites. A surface's role selects a small shader, and the build's packed quads
//! use the same shaders.
//!
//! Without a GPU, Bevy's standard material manages three frames a second, and these shaders ten times as many.

use bevy::asset::{RenderAssetUsages, load_internal_asset, uuid_handle};
use bevy::image::{ImageCompareFunction, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology, VertexAttributeValues};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, BlendComponent, BlendFactor, BlendOperation, BlendState, Extent3d, RenderPipelineDescriptor,
    ShaderType, SpecializedMeshPipelineError, TextureDimension, TextureFormat, VertexFormat,
};
use bevy::shader::load_shader_library;

use super::daylight::Daylight;
use crate::catalog::Opacity;
use crate::mesh::Buffers;

pub(super) const BLOCKS: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9101");
pub(super) const GROUND: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9102");
const SKY: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9103");
pub(super) const CASTER: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9104");

pub(super) const WATER: Handle<Shader> = uuid_handle!("6f1c0a52-83d4-4b6e-9a41-0b7c5e2d9110");
const COLOUR: MeshVertexAttribute = MeshVertexAttribute::new("Colour", 0xb10c_0001, VertexFormat::Unorm8x4);
const TEXTURE: MeshVertexAttribute = MeshVertexAttribute::new("Texture", 0xb10c_0002, VertexFormat::Uint32x2);
const SEAM: MeshVertexAttribute = MeshVertexAttribute::new("Seam", 0xb10c_0003, VertexFormat::Float32x4);

/// With this, shadows that overlap are no darker than one, and a shadow never brightens a dark room's floor.
const KEEP_THE_DARKER: BlendState = {
    let least =
        BlendComponent { src_factor: BlendFactor::One, dst_factor: BlendFactor::One, operation: BlendOperation::Min };
    BlendState { color: least, alpha: least }
};

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "shaders/light.wgsl");
    load_shader_library!(app, "shaders/packed.wgsl");
    load_internal_asset!(app, CASTER, "shaders/caster.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, BLOCKS, "shaders/blocks.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, GROUND, "shaders/ground.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, WATER, "shaders/water.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, SKY, "shaders/sky.wgsl", Shader::from_wgsl);
    app.add_plugins(MaterialPlugin::<Surface>::default()).init_resource::<Surfaces>();
}

/// What a surface is used for, which decides its shader and when it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// A mesh that can move. All of it has the one light that is in its `MeshTag`.
    Loose(Opacity),
    /// A loose mesh that is see-through.
    Ghost,
    /// An opaque mesh under the open sky, in world coordinates and with neither texture nor seams.
    Bare,
    Ground,
    /// The ground where the low preset's shadow map may shadow it.
    ShadowedGround,
    /// A mesh's shadow on the ground, for the low preset.
    Flattened,
    Sky,
    /// The sheet of deep water that goes out to the horizon. Only this role's material has the reflection.
    Sea,
    /// The streaks of lamps on water.
    Glints,
}

impl Role {
    fn all() -> impl Iterator<Item = Self> {
        use Role::*;
        Opacity::ALL.map(Loose).into_iter().chain([Ghost, Bare, Ground, ShadowedGround, Flattened, Sky, Sea, Glints])
    }

    /// The role's shader, and the shader definitions that select the role within that shader.
    fn shader(self, is_high: bool) -> (Handle<Shader>, &'static [&'static str]) {
        match self {
            Self::Loose(Opacity::Cutout) => (BLOCKS, &["SHADOWED", "SEAMED", "TEXTURED", "LOOSE", "CUTOUT"]),
            Self::Loose(_) => (BLOCKS, &["SHADOWED", "SEAMED", "TEXTURED", "LOOSE"]),
            Self::Ghost => (BLOCKS, &["SHADOWED", "SEAMED", "TEXTURED", "LOOSE", "GHOST"]),
            Self::Bare if is_high => (BLOCKS, &["SHADOWED", "BARE"]),
            Self::Bare => (BLOCKS, &["BARE"]),
            Self::Ground if !is_high => (GROUND, &[]),
            Self::Ground | Self::ShadowedGround => (GROUND, &["SHADOWED"]),
            Self::Flattened => (GROUND, &["FLATTEN"]),
            Self::Sky => (SKY, &[]),
            Self::Sea => (WATER, &["OPEN_SEA"]),
            Self::Glints => (WATER, &["GLINTS"]),
        }
    }
}

/// The order of what is drawn after the opaque surfaces: the sky, the ground's layers from the top down, what lies on
/// the ground, and the water's layers. Glass, sprites and ghosts come after all of these, from far to near.
#[derive(Clone, Copy)]
pub(super) enum BlendedLayer {
    Sky,
    LitGround,
    ShadowedGround,
    Ground,
    FlattenedShadows,
    GroundShade,
    Water,
    Sea,
    Glints,
}

impl BlendedLayer {
    /// Bevy sorts by distance plus this, and the layers are further apart than anything in the scene.
    pub(super) fn depth_bias(self) -> f32 {
        1e4 * (self as i32 - Self::Glints as i32 - 1) as f32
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
    /// The low preset's [`ShadowMap`](crate::mesh::ShadowMap).
    #[texture(3, sample_type = "depth")]
    #[sampler(4, sampler_type = "comparison")]
    pub shadow_map: Handle<Image>,
    /// The high preset's picture of the build as the water reflects it.
    #[texture(5)]
    #[sampler(6)]
    pub reflection: Option<Handle<Image>>,
    pub variant: Variant,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    role: Role,
    /// Whether the high preset is in use.
    pub high: bool,
}

/// `light.wgsl` must have the same fields.
#[derive(ShaderType, Clone, Default)]
pub(super) struct Lighting {
    pub day: Daylight,
    /// The build's size in metres.
    pub yard: Vec3,
    /// 1 where the grid and the border are drawn, and otherwise 0.
    pub chalk: f32,
    pub shadow_map_from_world: Mat4,
    /// The edge of one of the shadow map's texels, in metres.
    pub shadow_texel: f32,
    /// 1 if firelight flickers, plants sway and water ripples, and otherwise 0.
    pub motion: f32,
    /// The height in metres of the water that reflects the build.
    pub mirror_height: f32,
}

impl From<&Surface> for Variant {
    fn from(surface: &Surface) -> Self {
        surface.variant
    }
}

impl Material for Surface {
    /// The alpha mode also sets the order of drawing. The build has the opaque phase to itself, and surfaces that lie
    /// further back are drawn later, so that their hidden pixels fail the depth test before they are shaded.
    fn alpha_mode(&self) -> AlphaMode {
        match self.variant.role {
            Role::Loose(Opacity::Translucent) | Role::Ghost => AlphaMode::Blend,
            Role::Loose(_) | Role::Bare => AlphaMode::Mask(0.0),
            Role::Sky | Role::ShadowedGround | Role::Ground | Role::Flattened | Role::Sea => AlphaMode::Blend,
            Role::Glints => AlphaMode::Premultiplied,
        }
    }

    fn depth_bias(&self) -> f32 {
        match self.variant.role {
            Role::Sky => BlendedLayer::Sky.depth_bias(),
            Role::ShadowedGround => BlendedLayer::ShadowedGround.depth_bias(),
            Role::Ground => BlendedLayer::Ground.depth_bias(),
            Role::Flattened => BlendedLayer::FlattenedShadows.depth_bias(),
            Role::Sea => BlendedLayer::Sea.depth_bias(),
            Role::Glints => BlendedLayer::Glints.depth_bias(),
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
        let attributes =
            [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, COLOUR, Mesh::ATTRIBUTE_UV_0, SEAM, TEXTURE];
        let locations: Vec<_> =
            attributes.iter().zip(0..).map(|(attribute, location)| attribute.at_shader_location(location)).collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&locations)?];

        let Variant { role, high } = key.bind_group_data;
        let (shader, defs) = role.shader(high);
        let defs = defs.iter().copied().chain(high.then_some("HIGH")).map(Into::into);
        descriptor.vertex.shader = shader.clone();
        descriptor.vertex.shader_defs.extend(defs.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = shader;
            for target in fragment.targets.iter_mut().flatten() {
                match role {
                    Role::Sky | Role::ShadowedGround | Role::Ground | Role::Sea => target.blend = None,
                    Role::Flattened => target.blend = Some(KEEP_THE_DARKER),
                    _ => {}
                }
            }
            fragment.shader_defs.extend(defs);
        }
        if let (Role::ShadowedGround | Role::Sea, Some(depth)) = (role, &mut descriptor.depth_stencil) {
            depth.depth_write_enabled = Some(true);
        }
        Ok(())
    }
}

/// The material for each role.
#[derive(Resource)]
pub(super) struct Surfaces(HashMap<Role, Handle<Surface>>);

impl FromWorld for Surfaces {
    fn from_world(world: &mut World) -> Self {
        let shadow_map = world.add_asset(to_shadow_image(UVec2::ONE, &[0]));
        let surface = |role| Surface {
            lighting: Lighting { chalk: 1.0, ..default() },
            textures: None,
            reflection: None,
            shadow_map: shadow_map.clone(),
            variant: Variant { role, high: false },
        };
        Self(Role::all().map(|role| (role, world.add_asset(surface(role)))).collect())
    }
}

impl Surfaces {
    pub(super) fn get(&self, role: Role) -> MeshMaterial3d<Surface> {
        MeshMaterial3d(self.0[&role].clone())
    }
}

/// A shadow map as an image, with a sampler that tells how much of a point is at least as near to the sun as the map.
pub(super) fn to_shadow_image(size: UVec2, nearness: &[u16]) -> Image {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let bytes = nearness.iter().flat_map(|near| near.to_le_bytes()).collect();
    let mut image =
        Image::new(size, TextureDimension::D2, bytes, TextureFormat::Depth16Unorm, RenderAssetUsages::RENDER_WORLD);
    let compare = Some(ImageCompareFunction::GreaterEqual);
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor { compare, ..ImageSamplerDescriptor::linear() });
    image
}

pub(super) fn to_mesh(buffers: Buffers) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, buffers.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, buffers.normals)
        .with_inserted_attribute(COLOUR, VertexAttributeValues::Unorm8x4(buffers.colours))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, buffers.uvs)
        .with_inserted_attribute(SEAM, buffers.seams)
        .with_inserted_attribute(TEXTURE, VertexAttributeValues::Uint32x2(buffers.textures))
        .with_inserted_indices(Indices::U32(buffers.indices))
}
