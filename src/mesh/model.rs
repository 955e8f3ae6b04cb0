//! Blocks that are not plain boxes, copied face by face from their forms.

use glam::{IVec3, Vec3};
use smallvec::SmallVec;

use super::Passes;
use crate::build::{Block, Build, Frame};
use crate::catalog::{Catalog, Corner, Face, Opacity};
use crate::rules::form_of;
use crate::space::{CELL, Cell, CellBox, Side};

/// Adds a block among its neighbours, which join it, hide its faces and shade it.
pub(super) fn draw_in_place(build: &Build, block: Block, origin: Vec3, passes: &mut Passes) {
    let catalog = build.catalog();
    let cells = block.cells(catalog);
    let beside = |own: Side| cells.beside(block.orientation.side(own)).cells();
    let covered = Side::ALL.map(|own| beside(own).all(|cell| build.is_opaque(cell)));
    let is_hidden = |face: &Face| {
        face.flush.is_some_and(|own| {
            let glass = catalog[block.kind].opacity(face.paint) == Opacity::Translucent;
            covered[own as usize] || (glass && continues(build, block, block.orientation.side(own)))
        })
    };
    let faces = form_of(build, block).faces.iter().filter(|face| !is_hidden(face));
    let frame = Frame::new(cells.bounds().centre() - origin, block.orientation);
    let shaded = cells.grown(1).cells().any(|cell| build.is_opaque(cell));
    let light = |position: Vec3, normal: Vec3| {
        if shaded { ambient_light(build, cells.grown(1), origin + position + normal * CELL / 2.0) } else { u8::MAX }
    };
    draw(catalog, block, faces, frame, light, passes);
}

/// Whether the next block on a side is the same but for its colour, so glass runs on into it.
fn continues(build: &Build, block: Block, side: Side) -> bool {
    let next = block.moved_to(block.at + side.step() * block.cells(build.catalog()).size);
    build.block_at(next.at).is_some_and(|other| Block { colour: block.colour, ..other } == next)
}

/// The light at a point, from the eight cells around it, on the greedy mesher's scale.
fn ambient_light(build: &Build, within: CellBox, point: Vec3) -> u8 {
    let point = (point / CELL - 0.5).clamp(within.min.0.as_vec3(), (within.end() - 1).as_vec3());
    let around = CellBox::new(Cell(point.floor().as_ivec3()), IVec3::splat(2)).cells();
    let weight = |cell: Cell| (1.0 - (cell.0.as_vec3() - point).abs()).element_product();
    let blocked: f32 = around.filter(|&cell| build.is_opaque(cell)).map(weight).sum();
    (255.0 * (1.0 - blocked * 4.0 / 3.0)).round() as u8
}

pub(super) fn draw<'a>(
    catalog: &Catalog,
    block: Block,
    faces: impl Iterator<Item = &'a Face>,
    frame: Frame,
    light: impl Fn(Vec3, Vec3) -> u8,
    passes: &mut Passes,
) {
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
        buffers.polygon(
            corners.into_iter(),
            face.paint.colour.unwrap_or(block.colour),
            catalog.texture(block.kind, face.paint),
        );
    }
}
