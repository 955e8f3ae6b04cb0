//! Meshes the blocks that are not plain boxes, by copying the faces of their forms.

use glam::{IVec3, Vec3};
use smallvec::SmallVec;

use super::{Passes, Setting};
use crate::build::{Block, Build, Frame};
use crate::catalog::{Catalog, Corner, Face, Opacity};
use crate::rules::form_of;
use crate::rules::stack::sag;
use crate::space::{CELL, CellBox, Side};

/// Adds a block as it appears in the build, where its neighbours join it, hide its faces and shade it. Positions are
/// measured from `origin`.
pub(super) fn draw_in_place(build: &Build, block: Block, origin: Vec3, setting: Setting, passes: &mut Passes) {
    let catalog = build.catalog();
    let (cells, sag) = (block.room(catalog), sag(build, block));
    let beside = |own: Side| cells.beside(block.orientation.side(own)).cells();
    let covered = Side::ALL
        .map(|own| beside(own).all(|cell| build.is_opaque(cell) && (cell.0.y >= 0 || setting == Setting::Yard)));
    let is_hidden = |face: &Face| {
        face.flush.is_some_and(|own| {
            let glass = catalog[block.kind].opacity(face.paint) == Opacity::Translucent;
            covered[own as usize] || (glass && has_twin_beside(build, block, block.orientation.side(own)))
        })
    };
    let faces = form_of(build, block).faces.iter().filter(|face| !is_hidden(face));
    let frame = Frame::new(cells.bounds().centre() - origin - Vec3::Y * sag, block.orientation);
    let occluders = Occluders::within(build, cells.grown(1));
    let light = |position: Vec3, normal: Vec3| occluders.light_at(origin + position + normal * CELL / 2.0);
    draw(catalog, block, faces, frame, light, passes);
}

/// Whether the next block on a side is the same as `block` apart from its colour. Glass has no face between two such
/// blocks.
fn has_twin_beside(build: &Build, block: Block, side: Side) -> bool {
    let next = block.moved_to(block.at + side.step() * block.cells(build.catalog()).size);
    build.block_at(next.at).is_some_and(|other| Block { colour: block.colour, ..other } == next)
}

/// Which cells around a block are opaque, looked up once for all its vertices.
struct Occluders {
    within: CellBox,
    /// Whether each cell is opaque, in the order of [`CellBox::cells`]. The list is empty if no cell is opaque.
    opaque: SmallVec<[bool; 64]>,
}

impl Occluders {
    fn within(build: &Build, within: CellBox) -> Self {
        let opaque: SmallVec<_> = within.cells().map(|cell| build.is_opaque(cell)).collect();
        Self { within, opaque: if opaque.contains(&true) { opaque } else { SmallVec::new() } }
    }

    /// The ambient light at a point, interpolated from the eight cells around it and scaled to match the greedy
    /// mesher's light.
    fn light_at(&self, point: Vec3) -> u8 {
        if self.opaque.is_empty() {
            return u8::MAX;
        }
        let size = self.within.size;
        let point = (point / CELL - 0.5 - self.within.min.0.as_vec3()).clamp(Vec3::ZERO, (size - 1).as_vec3());
        let first = point.as_ivec3().min(size - 2);
        let (part, strides) = (point - first.as_vec3(), IVec3::new(1, size.x * size.z, size.x));
        let mix = |a: f32, b: f32, part: f32| a + (b - a) * part;
        let row = |at: i32| mix(self.opaque[at as usize].into(), self.opaque[at as usize + 1].into(), part.x);
        let layer = |at: i32| mix(row(at), row(at + strides.z), part.z);
        let blocked = mix(layer(first.dot(strides)), layer(first.dot(strides) + strides.y), part.y);
        (255.5 - 340.0 * blocked) as u8
    }
}

/// Adds a block's faces and cracks, placed by `frame`. `light` gives the ambient light for a position and a normal.
pub(super) fn draw<'a>(
    catalog: &Catalog,
    block: Block,
    faces: impl Iterator<Item = &'a Face> + Clone,
    frame: Frame,
    light: impl Fn(Vec3, Vec3) -> u8,
    passes: &mut Passes,
) {
    super::cracks::draw(block, faces.clone(), frame, passes);
    let mirrored = block.orientation.is_mirrored();
    for face in faces {
        let placed = face.corners.iter().map(|own| {
            let (position, normal) = (frame.to_world(own.position), frame.axes * own.normal);
            (Corner { position, normal, ..*own }, light(position, normal))
        });
        let mut corners: SmallVec<[_; 4]> = placed.collect();
        if mirrored {
            corners.reverse();
        }
        let buffers = &mut passes[catalog[block.kind].opacity(face.paint)];
        buffers.painted(corners.into_iter(), catalog, block, face.paint);
    }
}
