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
use crate::catalog::{Filter, Picture};
use crate::files::Graphics;
use crate::game::notice::Notice;
use crate::game::session::CurrentBuild;
use crate::game::step::Step;

/// Larger textures are scaled down to this many pixels a cell.
const MAX_SIDE: u32 = 256;
/// All textures share one smooth filter, so pixel art is kept sharp by enlarging it to [`MAX_SIDE`]. With more textures
/// than this, that would take too much memory.
const MOST_ENLARGED: usize = 256;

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
    mut shown: Local<(Vec<Arc<Picture>>, Vec<Filter>)>,
) {
    let (pictures, filters) = (build.catalog().textures(), build.catalog().filters());
    if !preset.is_changed() && (!build.is_changed() || (shown.0 == pictures && shown.1 == filters)) {
        return;
    }
    *shown = (pictures.to_vec(), filters.to_vec());
    let most = device.map_or(usize::MAX, |device| device.limits().max_texture_array_layers as usize);
    if pictures.len() > most {
        notices.write(Notice::problem(format!("This graphics adapter can show only {most} textures at once")));
    }
    let handle = images.add(array(&pictures[..pictures.len().min(most)], filters, preset.0));
    for (_, surface) in surfaces.iter_mut() {
        surface.textures = Some(handle.clone());
    }
}

fn array(pictures: &[Arc<Picture>], filters: &[Filter], graphics: Graphics) -> Image {
    let largest = pictures.iter().map(|picture| picture.size().max_element()).max().unwrap_or(1);
    let is_enlarged = filters.contains(&Filter::Sharp) && pictures.len() <= MOST_ENLARGED;
    let side = if is_enlarged { MAX_SIDE } else { largest.next_power_of_two().min(MAX_SIDE) };
    let size = Extent3d { width: side, height: side, depth_or_array_layers: pictures.len() as u32 };
    // The shader decodes sRGB once, after filtering. A software adapter would do so for each texel.
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    let levels = (0..=side.ilog2()).map(|level| side >> level);
    let layers = pictures.iter().zip(filters);
    let pixels =
        layers.flat_map(|(picture, &filter)| levels.clone().flat_map(move |side| picture.resized(side, filter)));
    image.data = Some(pixels.flatten().collect());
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
