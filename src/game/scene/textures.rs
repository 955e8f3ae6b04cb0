//! All of a catalog's textures as one array, so that a parcel is drawn in one call.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use bevy::render::renderer::RenderDevice;

use super::Preset;
use super::surface::Surface;
use crate::catalog::Picture;
use crate::files::Graphics;
use crate::game::notice::Notice;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;

/// Larger textures are scaled down to this many pixels a cell.
const MAX_SIDE: u32 = 256;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, refresh.in_set(Step::Show));
}

/// An sRGB image from pixels that run row by row from the top.
pub(crate) fn to_image(size: UVec2, pixels: &[[u8; 4]]) -> Image {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, pixels.concat(), TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default())
}

/// Rebuilds the texture array when the catalog's textures or the preset change.
fn refresh(
    build: Res<CurrentBuild>,
    preset: Res<Preset>,
    device: Option<Res<RenderDevice>>,
    mut images: ResMut<Assets<Image>>,
    mut surfaces: ResMut<Assets<Surface>>,
    mut notices: MessageWriter<Notice>,
    mut shown: Local<Vec<Arc<Picture>>>,
) {
    let pictures = build.catalog().textures();
    if !preset.is_changed() && (!build.is_changed() || *shown == pictures) {
        return;
    }
    *shown = pictures.to_vec();
    let most = device.map_or(usize::MAX, |device| device.limits().max_texture_array_layers as usize);
    if pictures.len() > most {
        notices.write(Notice::problem(format!("This graphics adapter can show only {most} textures at once")));
    }
    let handle = images.add(array(&pictures[..pictures.len().min(most)], preset.0));
    for (_, surface) in surfaces.iter_mut() {
        surface.textures = Some(handle.clone());
    }
}

fn array(pictures: &[Arc<Picture>], graphics: Graphics) -> Image {
    let side = pictures
        .iter()
        .map(|picture| picture.width.max(picture.height))
        .max()
        .unwrap_or(1)
        .next_power_of_two()
        .min(MAX_SIDE);
    let size = Extent3d { width: side, height: side, depth_or_array_layers: pictures.len() as u32 };
    // The shader decodes sRGB once, after filtering. A software adapter would do so for each texel.
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    let levels = (0..=side.ilog2()).map(|level| side >> level);
    image.data = Some(
        pictures.iter().flat_map(|picture| levels.clone().flat_map(|side| resized(picture, side))).flatten().collect(),
    );
    image.texture_descriptor.mip_level_count = side.ilog2() + 1;
    image.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() });

    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    match graphics {
        Graphics::Low => sampler.mipmap_filter = ImageFilterMode::Nearest,
        Graphics::High => sampler.anisotropy_clamp = 8,
    }
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

/// Scales a picture to a square of `side` pixels. Each new pixel is the mean of a grid of samples from the area that it
/// covers, so enlarged pixel art stays sharp.
fn resized(picture: &Picture, side: u32) -> impl Iterator<Item = [u8; 4]> {
    let across = (picture.width.max(picture.height) / side).clamp(1, 8);
    let grid = |side: u32| (0..side * side).map(move |index| UVec2::new(index % side, index / side));
    grid(side).map(move |pixel| {
        let sample =
            |within: UVec2| picture.sample(((pixel * across + within).as_vec2() + 0.5) / (side * across) as f32);
        let sum: UVec4 = grid(across).map(|within| UVec4::from(sample(within).map(u32::from))).sum();
        (sum / (across * across)).as_u8vec4().into()
    })
}
