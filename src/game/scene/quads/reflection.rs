//! The high preset's reflection of the build in water. Before the scene is drawn, the build is drawn upside down into a
//! picture, which the water's shader then looks into.
//!
//! One height of water can be a mirror at a time: the sea, or else the nearest pond in sight.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    Extent3d, LoadOp, Operations, RenderPassColorAttachment, RenderPassDepthStencilAttachment, RenderPassDescriptor,
    StoreOp, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::texture::GpuImage;
use bevy::render::view::ViewUniformOffset;

use super::DrawLists;
use super::bindings::{MaterialBindGroups, SmallViewBindGroup};
use super::commands::Drawer;
use super::pipelines::MATERIAL_GROUP;
use crate::game::scene::sea::SeaSurface;
use crate::game::scene::sections::{Meshes, VertexBuffer};
use crate::game::scene::surface::{Role, Surface, Surfaces};
use crate::game::scene::view::SceneView;
use crate::mesh::{DrawList, QuadStyle};

pub(super) const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

pub(super) fn set_up(renderer: &mut SubApp) {
    renderer.add_systems(Core3d, draw.before(Core3dSystems::MainPass));
}

/// The height in metres of the water that reflects buildings and lamps, if there is any.
#[derive(Resource, Default, PartialEq)]
pub(in crate::game::scene) struct Mirror(pub Option<f32>);

#[derive(Clone)]
pub(super) struct Reflection {
    pub list: Arc<DrawList<VertexBuffer>>,
    picture: Handle<Image>,
    depth: Handle<Image>,
    size: UVec2,
    /// A material that does not read the picture, as the water's does.
    material: AssetId<Surface>,
}

pub(super) fn find_the_mirror(sea: Res<SeaSurface>, lists: Res<DrawLists>, mut mirror: ResMut<Mirror>) {
    let nearest_pond = || lists.camera.draws_of(QuadStyle::Water).first().map(|draw| draw.middle.y);
    mirror.set_if_neq(Mirror(sea.0.or_else(nearest_pond)));
}

pub(super) fn list_what_is_reflected(
    view: Res<SceneView>,
    meshes: Res<Meshes>,
    mirror: Res<Mirror>,
    surfaces: Res<Surfaces>,
    mut materials: ResMut<Assets<Surface>>,
    mut images: ResMut<Assets<Image>>,
    mut lists: ResMut<DrawLists>,
) {
    let height = mirror.0.filter(|_| lists.is_high);
    // No water is at a negative height, so none then looks into the picture.
    let mirror_height = height.unwrap_or(-1.0);
    if materials.iter().any(|(_, material)| material.lighting.mirror_height != mirror_height) {
        materials.iter_mut().for_each(|(_, material)| material.lighting.mirror_height = mirror_height);
    }
    // Ripples blur the picture, so half the window's resolution is enough.
    let size = (view.0.size / 2).max(UVec2::ONE);
    let old = lists.reflection.take().filter(|old| old.size == size);
    lists.reflection = height.map(|height| {
        let (picture, depth) = old.map(|old| (old.picture, old.depth)).unwrap_or_else(|| {
            let [picture, depth] = [FORMAT, CORE_3D_DEPTH_FORMAT].map(|format| images.add(attachment(size, format)));
            if let Some(mut sea) = materials.get_mut(surfaces.get(Role::Sea)) {
                sea.reflection = Some(picture.clone());
            }
            (picture, depth)
        });
        let list = Arc::new(meshes.0.reflected(&view.0, height));
        Reflection { list, picture, depth, size, material: surfaces.get(Role::Bare).id() }
    });
}

fn attachment(size: UVec2, format: TextureFormat) -> Image {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    image.sampler = ImageSampler::linear();
    image
}

fn draw(
    view: ViewQuery<&ViewUniformOffset, With<Camera3d>>,
    view_group: Res<SmallViewBindGroup>,
    materials: MaterialBindGroups,
    images: Res<RenderAssets<GpuImage>>,
    drawer: Drawer,
    mut context: RenderContext,
) {
    let Some(reflection) = &drawer.lists.reflection else { return };
    let (picture, depth) = (images.get(&reflection.picture), images.get(&reflection.depth));
    let (Some(picture), Some(depth), Some(view_group), Some(material)) =
        (picture, depth, &view_group.0, materials.get(reflection.material))
    else {
        return;
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("reflection"),
        color_attachments: &[Some(RenderPassColorAttachment {
            view: &picture.texture_view,
            depth_slice: None,
            resolve_target: None,
            ops: Operations::default(),
        })],
        depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
            view: &depth.texture_view,
            depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard }),
            stencil_ops: None,
        }),
        ..default()
    });
    pass.set_bind_group(0, view_group, &[view.into_inner().offset]);
    pass.set_bind_group(MATERIAL_GROUP, material, &[]);
    drawer.draw_reflection(&mut pass);
}
