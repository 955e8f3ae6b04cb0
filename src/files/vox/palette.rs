//! Fits any number of colours into a palette, by median cut.

use glam::UVec3;
use rustc_hash::FxHashMap;

use crate::catalog::Colour;

pub(super) const MAX_COLOURS: usize = 255;

/// The palette, and each colour's place in it. Colours that fit are kept exactly.
pub(super) fn palette(mut colours: Vec<Colour>) -> (Vec<Colour>, FxHashMap<Colour, u8>) {
    colours.sort_unstable_by_key(|colour| colour.0);
    let mut buckets = vec![(widest(&colours), &mut colours[..])];
    while buckets.len() < MAX_COLOURS
        && let Some(place) =
            (0..buckets.len()).max_by_key(|&place| buckets[place].0).filter(|&place| buckets[place].0.0 > 0)
    {
        let ((_, channel), bucket) = buckets.swap_remove(place);
        bucket.sort_by_key(|colour| colour.0[channel]);
        let (low, high) = bucket.split_at_mut(bucket.len() / 2);
        buckets.extend([low, high].map(|half| (widest(half), half)));
    }
    let mean = |bucket: &[Colour]| {
        let sum: UVec3 = bucket.iter().map(|colour| UVec3::from(colour.0.map(u32::from))).sum();
        Colour((sum / bucket.len().max(1) as u32).as_u8vec3().into())
    };
    let places = buckets
        .iter()
        .zip(0..=u8::MAX)
        .flat_map(|((_, bucket), place)| bucket.iter().map(move |&colour| (colour, place)));
    (buckets.iter().map(|(_, bucket)| mean(bucket)).collect(), places.collect())
}

/// The greatest range of any channel, and that channel.
fn widest(colours: &[Colour]) -> (u8, usize) {
    let range = |channel: usize| {
        let levels = || colours.iter().map(|colour| colour.0[channel]);
        (levels().max().unwrap_or(0) - levels().min().unwrap_or(0), channel)
    };
    (0..3).map(range).max().unwrap_or_default()
}
