//! The few capitals on the workshop's signs, painted as strokes.

use bevy::prelude::*;

use crate::catalog::{Colour, Corner};
use crate::mesh::Buffers;

/// The strokes of a letter. Each stroke is a run of points, written as pairs of digits on a grid 4 wide and 6 high.
fn strokes(letter: char) -> &'static [&'static str] {
    match letter {
        'A' => &["000426", "404426", "0242"],
        'B' => &["000636454433", "0333424130", "0030"],
        'C' => &["4536160501103041"],
        'F' => &["000646", "0333"],
        'G' => &["45361605011030414323"],
        'I' => &["2026", "1030", "1636"],
        'K' => &["0006", "4602", "1340"],
        'L' => &["060040"],
        'N' => &["0006", "0640", "4046"],
        'O' => &["103041453616050110"],
        'R' => &["00063645443303", "2340"],
        'S' => &["453616050413334241301001"],
        'T' => &["0646", "2620"],
        'U' => &["060110304146"],
        'V' => &["0620", "2046"],
        'Y' => &["062346", "2320"],
        _ => &[],
    }
}

/// Writes text that is 1 high, centred on the origin of `place` and facing its +Z.
pub(super) fn write(into: &mut Buffers, text: &str, place: Transform, colour: Colour) {
    const ADVANCE: f32 = 5.8;
    let middle = Vec2::new((text.len() - 1) as f32 * ADVANCE + 4.0, 6.0) / 2.0;
    for (index, letter) in text.chars().enumerate() {
        for digits in strokes(letter) {
            let point = |[x, y]: &[u8; 2]| Vec2::new(f32::from(x - b'0') + index as f32 * ADVANCE, f32::from(y - b'0'));
            let points: Vec<_> =
                digits.as_bytes().as_chunks().0.iter().map(|pair| (point(pair) - middle) / 6.0).collect();
            stroke(into, &points, 0.19, place, colour);
        }
    }
}

/// Draws a line of even width with square ends through `points`, as one strip of quads.
pub(super) fn stroke(into: &mut Buffers, points: &[Vec2], width: f32, place: Transform, colour: Colour) {
    let last = points.len() - 1;
    let edges: Vec<_> = (0..=last)
        .map(|index| {
            let along = |from: usize| (points[from + 1] - points[from]).normalize() * width / 2.0;
            let (before, after) = (along(index.saturating_sub(1)), along(index.min(last - 1)));
            let mitre = ((before + after) * before.length_squared() / (before + after).dot(before))
                .clamp_length_max(width * 0.8)
                .perp();
            let end = if index == 0 {
                -after
            } else if index == last {
                before
            } else {
                Vec2::ZERO
            };
            [points[index] + end + mitre, points[index] + end - mitre]
        })
        .collect();
    for pair in edges.windows(2) {
        let quad = [pair[0][0], pair[0][1], pair[1][1], pair[1][0]];
        into.polygon(
            quad.into_iter().map(|point| (Corner::plain(place * point.extend(0.0), *place.back()), u8::MAX)),
            colour,
        );
    }
}
