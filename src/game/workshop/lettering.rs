//! The few capitals on the workshop's signs, painted as strokes.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::catalog::{Colour, Corner};
use crate::mesh::Buffers;

/// Each stroke is a run of points, as pairs of digits on a grid 4 wide and 6 high.
fn strokes(letter: char) -> &'static [&'static str] {
    match letter {
        'A' => &["002640", "1232"],
        'B' => &["00063645443342413000", "0333"],
        'C' => &["4536160501103041"],
        'I' => &["2026", "1030", "1636"],
        'K' => &["0006", "4602", "1340"],
        'L' => &["060040"],
        'N' => &["00064046"],
        'O' => &["103041453616050110"],
        'R' => &["00063645443303", "2340"],
        'S' => &["453616050413334241301001"],
        'U' => &["060110304146"],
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

/// A line with round ends and corners.
pub(super) fn stroke(into: &mut Buffers, points: &[Vec2], width: f32, place: Transform, colour: Colour) {
    for pair in points.windows(2) {
        let aside = (pair[1] - pair[0]).normalize().perp() * width / 2.0;
        let cap = |end: Vec2, from: Vec2| {
            (0..4_u8).map(move |step| end + Vec2::from_angle(TAU * f32::from(step) / 6.0).rotate(from))
        };
        let outline = cap(pair[0], aside).chain(cap(pair[1], -aside));
        into.polygon(
            outline.map(|point| (Corner::plain(place * point.extend(0.0), *place.back()), u8::MAX)),
            colour,
            0,
        );
    }
}
