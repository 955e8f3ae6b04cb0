//! Fits any number of colours into a palette, by median cut.

use glam::UVec3;
use rustc_hash::FxHashMap;

use super::Material;
use crate::catalog::Colour;

pub(super) const MAX_COLOURS: usize = 255;

/// What a voxel looks like, and so what an entry of the palette holds.
pub(super) type Swatch = (Material, Colour);

/// Returns a palette for `swatches`, and the index in that palette of each. If there are no more than `MAX_COLOURS`,
/// they are all kept exactly. Colours of different materials are never merged.
pub(super) fn palette(mut swatches: Vec<Swatch>) -> (Vec<Swatch>, FxHashMap<Swatch, u8>) {
    swatches.sort_unstable_by_key(|&(material, colour)| (material, colour.0));
    let of_each_material = swatches.chunk_by_mut(|a, b| a.0 == b.0);
    let mut buckets: Vec<_> = of_each_material.map(|bucket| (widest_channel(bucket), bucket)).collect();
    while buckets.len() < MAX_COLOURS
        && let Some(index) =
            (0..buckets.len()).max_by_key(|&index| buckets[index].0).filter(|&index| buckets[index].0.0 > 0)
    {
        let ((_, channel), bucket) = buckets.swap_remove(index);
        bucket.sort_by_key(|(_, colour)| colour.0[channel]);
        let (low, high) = bucket.split_at_mut(bucket.len() / 2);
        buckets.extend([low, high].map(|half| (widest_channel(half), half)));
    }
    let mean = |bucket: &[Swatch]| {
        let sum: UVec3 = bucket.iter().map(|(_, colour)| UVec3::from(colour.0.map(u32::from))).sum();
        (bucket[0].0, Colour((sum / bucket.len() as u32).as_u8vec3().into()))
    };
    let indices = buckets
        .iter()
        .zip(0..=u8::MAX)
        .flat_map(|((_, bucket), index)| bucket.iter().map(move |&swatch| (swatch, index)));
    (buckets.iter().map(|(_, bucket)| mean(bucket)).collect(), indices.collect())
}

/// The range of the channel that varies most among the colours, and the index of that channel.
fn widest_channel(swatches: &[Swatch]) -> (u8, usize) {
    let range = |channel: usize| {
        let levels = || swatches.iter().map(|(_, colour)| colour.0[channel]);
        (levels().max().unwrap_or(0) - levels().min().unwrap_or(0), channel)
    };
    (0..3).map(range).max().unwrap_or_default()
}
