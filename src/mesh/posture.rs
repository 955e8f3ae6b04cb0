//! How a model sits on what is under it.

use glam::{FloatExt, Vec3};
use smallvec::SmallVec;

use super::model::Appearance;
use super::polygon::{Coating, PolygonSink, ShadedCorner};
use crate::build::{Block, Build};
use crate::catalog::{Catalog, Corner};
use crate::rules::drawn_offset;
use crate::rules::land::{self, path};
use crate::space::{CELL, Side};

/// On a slope, the foot of a model goes this many metres into the land, and a flat thing's top this much further out
/// of it. The land between its corners is not quite the blend that the model follows.
const FOOTING: f32 = 0.12;
const CLEARANCE: f32 = 0.015;

pub(super) enum Posture {
    /// The model keeps its shape, and is drawn this many metres from its cells.
    Shifted(Vec3),
    /// The model is sheared to follow land that has these [heights](land::heights_in).
    Draped([f32; 4]),
    /// A path is drawn as these pieces in place of its model.
    Built(Vec<path::Piece>),
}

impl Posture {
    pub(super) fn of(build: &Build, block: Block) -> Self {
        let kind = &build.catalog()[block.kind];
        if let Some(pieces) = path::pieces(build, block) {
            return Self::Built(pieces);
        }
        let drapes = (kind.is_flat() || !kind.joining_sides().is_empty()) && land::is_followed_by(build, block);
        match drapes.then(|| land::heights_in(build, block.at)) {
            Some(heights) if heights != [heights[0]; 4] => Self::Draped(heights),
            _ => Self::Shifted(drawn_offset(build, block)),
        }
    }

    /// Adds the polygons of a block, measured from `origin`.
    pub(super) fn draw(
        &self,
        catalog: &Catalog,
        block: Block,
        look: &Appearance,
        origin: Vec3,
        sink: &mut impl PolygonSink,
    ) {
        let corner = block.at.corner() - origin;
        match self {
            Self::Shifted(offset) => look.draw(catalog, block.colour, corner + *offset, sink),
            &Self::Draped(heights) => look.draw(catalog, block.colour, corner, &mut Draper { corner, heights, sink }),
            Self::Built(pieces) => {
                for (piece, side) in pieces.iter().flat_map(|piece| Side::ALL.map(|side| (piece, side))) {
                    let corners =
                        piece.bounds.face(side).map(|at| (Corner::plain(at - origin, side.normal()), u8::MAX));
                    if side != Side::Down {
                        sink.add(&corners, Coating::plain(piece.colour));
                    }
                }
            }
        }
    }
}

/// Passes polygons on, with each corner raised by the height of the land under it.
struct Draper<'a, Sink> {
    /// The minimum corner of the model's cell.
    corner: Vec3,
    heights: [f32; 4],
    sink: &'a mut Sink,
}

impl<Sink: PolygonSink> PolygonSink for Draper<'_, Sink> {
    fn add(&mut self, corners: &[ShadedCorner], coating: Coating) {
        let [north_west, north_east, south_west, south_east] = self.heights;
        let draped = corners.iter().map(|&(corner, ambient)| {
            let within = (corner.position - self.corner) / CELL;
            let height = north_west.lerp(north_east, within.x).lerp(south_west.lerp(south_east, within.x), within.z);
            let rise = height + if within.y < 1e-3 { -FOOTING } else { CLEARANCE };
            (Corner { position: corner.position + Vec3::Y * rise, ..corner }, ambient)
        });
        self.sink.add(&draped.collect::<SmallVec<[_; 4]>>(), coating);
    }
}
