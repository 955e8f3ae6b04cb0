//! Fits any number of colours into a palette, by median cut.

use glam::UVec3;
use rustc_hash::FxHashMap;

use crate::catalog::Colour;

pub(super) const MAX_COLOURS: usize = 255;

/// Returns a palette for `colours`, and the index in that palette of each colour. If there are no more than
/// `MAX_COLOURS` colours, they are all kept exactly.
pub(super) fn palette(mut colours: Vec<Colour>) -> (Vec<Colour>, FxHashMap<Colour, u8>) {
    colours.sort_unstable_by_key(|colour| colour.0);
    let mut buckets = vec![(widest_channel(&colours), &mut colours[..])];
    while buckets.len() < MAX_COLOURS
        && let Some(index) =
            (0..buckets.len()).max_by_key(|&index| buckets[index].0).filter(|&index| buckets[index].0.0 > 0)
    {
        let ((_, channel), bucket) = buckets.swap_remove(index);
        bucket.sort_by_key(|colour| colour.0[channel]);
        let (low, high) = bucket.split_at_mut(bucket.len() / 2);
        buckets.extend([low, high].map(|half| (widest_channel(half), half)));
    }
    let mean = |bucket: &[Colour]| {
        let sum: UVec3 = bucket.iter().map(|colour| UVec3::from(colour.0.map(u32::from))).sum();
        Colour((sum / bucket.len().max(1) as u32).as_u8vec3().into())
    };
    let indices = buckets
        .iter()
        .zip(0..=u8::MAX)
        .flat_map(|((_, bucket), index)| bucket.iter().map(move |&colour| (colour, index)));
    (buckets.iter().map(|(_, bucket)| mean(bucket)).collect(), indices.collect())
}

/// The range of the channel that varies most among the colours, and the index of that channel.
fn widest_channel(colours: &[Colour]) -> (u8, usize) {
    let range = |channel: usize| {
        let levels = || colours.iter().map(|colour| colour.0[channel]);
        (levels().max().unwrap_or(0) - levels().min().unwrap_or(0), channel)
    };
    (0..3).map(range).max().unwrap_or_default()
}
