//! The cracks that blows leave on a block, as dark slivers just above its faces.

use glam::Vec2;

use super::polygon::{Coating, PolygonSink};
use crate::build::{Block, Frame};
use crate::catalog::{Colour, Corner, Face};

/// The points along each crack, within the unit square. Each blow shows three more cracks.
const CRACKS: [[[f32; 2]; 4]; 6] = [
    [[0.5, 0.5], [0.6, 0.62], [0.58, 0.75], [0.7, 0.88]],
    [[0.5, 0.5], [0.37, 0.53], [0.28, 0.44], [0.14, 0.47]],
    [[0.5, 0.5], [0.58, 0.38], [0.54, 0.28], [0.64, 0.14]],
    [[0.5, 0.5], [0.66, 0.47], [0.78, 0.56], [0.99, 0.5]],
    [[0.37, 0.53], [0.35, 0.68], [0.22, 0.78], [0.18, 0.99]],
    [[0.54, 0.28], [0.4, 0.24], [0.33, 0.12], [0.12, 0.02]],
];
const CRACK_COLOUR: Colour = Colour::hex(0x35261d);

/// Adds a block's cracks, if it has any, to each of `faces`.
pub(super) fn draw<'a>(block: Block, faces: impl Iterator<Item = &'a Face>, frame: Frame, sink: &mut impl PolygonSink) {
    if block.cracks == 0 {
        return;
    }
    for face in faces {
        let corner = |place: usize| frame.to_world(face.corners[(place * face.corners.len()) / 4].position);
        let normal = frame.axes * face.corners[0].normal;
        let point =
            |at: Vec2| corner(0).lerp(corner(1), at.x).lerp(corner(3).lerp(corner(2), at.x), at.y) + normal * 0.003;
        for crack in CRACKS.iter().take(3 * usize::from(block.cracks)) {
            for (bend, pair) in crack.windows(2).enumerate() {
                let [from, to] = [pair[0], pair[1]].map(Vec2::from);
                let [wide, narrow] =
                    [4 - bend, 3 - bend].map(|left| (to - from).normalize().perp() * 0.005 * left as f32);
                let mut sliver = [from - wide, to - narrow, to + narrow, from + wide];
                if block.orientation.is_mirrored() {
                    sliver.reverse();
                }
                sink.add(&sliver.map(|at| (Corner::plain(point(at), normal), u8::MAX)), Coating::plain(CRACK_COLOUR));
            }
        }
    }
}
