//! Meshes the blocks that are not plain boxes, by copying the faces of their forms.

use std::ops::Range;

use glam::{BVec3, IVec3, Vec3};
use smallvec::{SmallVec, smallvec};

use super::polygon::{Coating, PolygonSink};
use super::{Setting, is_walled_in};
use crate::build::{Block, Build, Frame, LayerName};
use crate::catalog::{Catalog, Colour, Corner, Face, Joins, Opacity};
use crate::rules::own_joins;
use crate::space::{CELL, Cell, CellBox, Side, Sides};

/// All that decides the polygons of a block in a build, apart from its place, its colour and its posture. Blocks with
/// equal appearances can share a mesh.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Appearance {
    /// The block at cell (0, 0, 0), with nothing that cannot be seen.
    block: Block,
    /// These and the next two are in the block's own directions.
    joined: Joins,
    /// The sides that are wholly against solid blocks or the ground.
    covered: Sides,
    /// The sides on which a block of glass meets another like it. Glass has no face between two such blocks.
    twinned: Sides,
    neighbours: Neighbours,
}

impl Appearance {
    pub(super) fn of(build: &Build, block: Block, setting: Setting) -> Self {
        let (room, to_own) = (block.room(build.catalog()), block.orientation.inverse());
        // Nature reaches far beyond its cells, so their neighbours say nothing of its shade.
        let is_nature = build.catalog()[block.kind].nature().is_some();
        let neighbours = if is_nature { Neighbours::none(room) } else { Neighbours::around(build, room) };
        let mut covered = neighbours.covered_sides();
        // A face on the outside of a house's wall would show through it.
        if build.is_indoors(block) {
            covered |= Side::ALL
                .into_iter()
                .filter(|&side| room.beside(side).cells().all(|cell| is_walled_in(build, cell - side.step(), side)))
                .collect();
        }
        if setting == Setting::Alone && room.min.0.y == 0 {
            covered -= Sides::DOWN;
        }
        let glassy_sides = if build.catalog()[block.kind].has_glass() { Sides::all() } else { Sides::empty() };
        Self {
            block: Block { at: Cell::default(), colour: Colour::WHITE, fixed: false, weld: None, ..block },
            joined: own_joins(build, block),
            covered: to_own.sides(covered),
            twinned: to_own.sides(glassy_sides.each().filter(|&side| has_twin_beside(build, block, side)).collect()),
            neighbours,
        }
    }

    /// Adds the polygons of a block that has this appearance, with its minimum corner at `corner`.
    pub(super) fn draw(&self, catalog: &Catalog, colour: Colour, corner: Vec3, sink: &mut impl PolygonSink) {
        let (block, kind) = (Block { colour, ..self.block }, &catalog[self.block.kind]);
        let is_hidden = |face: &Face| {
            let is_glass = kind.opacity(face.paint) == Opacity::Translucent;
            face.flush.is_some_and(|side| self.covered.has(side) || (is_glass && self.twinned.has(side)))
        };
        let faces = kind.form(block.state, self.joined, block.squashed).faces.iter().filter(|face| !is_hidden(face));
        let centre = corner + block.room(catalog).bounds().centre();
        let ambient =
            |position: Vec3, normal: Vec3| self.neighbours.ambient_at(position - corner + normal * CELL / 2.0);
        draw(catalog, block, faces, Frame::new(centre, block.orientation), ambient, sink);
    }
}

/// Whether the next block on a side is the same as `block` apart from its colour.
fn has_twin_beside(build: &Build, block: Block, side: Side) -> bool {
    let next = block.moved_to(block.at + side.step() * block.cells(build.catalog()).size);
    build.block_at(next.at).is_some_and(|other| Block { colour: block.colour, ..other } == next)
}

/// Which cells are opaque in a block's box and one cell all round it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Neighbours {
    /// The size of the block's box, with that border.
    size: IVec3,
    /// A bit for each cell along X, in a row for each Y and then each Z.
    rows: SmallVec<[u64; 16]>,
}

impl Neighbours {
    fn none(room: CellBox) -> Self {
        let size = room.grown(1).size;
        Self { size, rows: smallvec![0; (size.y * size.z) as usize] }
    }

    fn around(build: &Build, room: CellBox) -> Self {
        let mut neighbours = Self::none(room);
        if build.has_houses_in(room) {
            build.read_rows_of(LayerName::Objects, room.grown(1), |parcel| &parcel.opaque, &mut neighbours.rows);
        } else {
            build.read_rows(room.grown(1), |parcel| &parcel.opaque, &mut neighbours.rows);
        }
        neighbours
    }

    fn row(&self, y: i32, z: i32) -> u64 {
        self.rows[(y * self.size.z + z) as usize]
    }

    /// The sides on which every cell beside the block is opaque.
    fn covered_sides(&self) -> Sides {
        let last = self.size - 1;
        let inner = (1 << last.x) - 2;
        // Each of these has a bit for each X, which is set if all the cells in some of the rows are opaque there.
        let all_of = |ys: Range<i32>, zs: Range<i32>| {
            let mut bits = u64::MAX;
            ys.for_each(|y| zs.clone().for_each(|z| bits &= self.row(y, z)));
            bits
        };
        let across = all_of(1..last.y, 1..last.z);
        let [down, up] = [0, last.y].map(|y| all_of(y..y + 1, 1..last.z) & inner == inner);
        let [north, south] = [0, last.z].map(|z| all_of(1..last.y, z..z + 1) & inner == inner);
        Sides::on_axes(BVec3::new(across >> last.x & 1 == 1, up, south), BVec3::new(across & 1 == 1, down, north))
    }

    /// The ambient light at a point that is measured from the block's minimum corner. It is interpolated from the eight
    /// cells around the point, and scaled to match the greedy mesher's.
    fn ambient_at(&self, point: Vec3) -> u8 {
        let point = (point / CELL + 0.5).clamp(Vec3::ZERO, (self.size - 1).as_vec3());
        let first = point.as_ivec3().min(self.size - 2);
        let part = point - first.as_vec3();
        let mix = |a: f32, b: f32, part: f32| a + (b - a) * part;
        let row = |y: i32, z: i32| [0.0, 1.0 - part.x, part.x, 1.0][(self.row(y, z) >> first.x & 3) as usize];
        let layer = |y: i32| mix(row(y, first.z), row(y, first.z + 1), part.z);
        (255.5 - 340.0 * mix(layer(first.y), layer(first.y + 1), part.y)) as u8
    }
}

/// Adds a block's faces and cracks, placed by `frame`. `ambient` gives the ambient light for a position and a normal.
pub(super) fn draw<'a>(
    catalog: &Catalog,
    block: Block,
    faces: impl Iterator<Item = &'a Face> + Clone,
    frame: Frame,
    ambient: impl Fn(Vec3, Vec3) -> u8,
    sink: &mut impl PolygonSink,
) {
    super::cracks::draw(block, faces.clone(), frame, sink);
    let mirrored = block.orientation.is_mirrored();
    for face in faces {
        let placed = face.corners.iter().map(|own| {
            let (position, normal) = (frame.to_world(own.position), frame.axes * own.normal);
            (Corner { position, normal, ..*own }, ambient(position, normal))
        });
        let mut corners: SmallVec<[_; 4]> = placed.collect();
        if mirrored {
            corners.reverse();
        }
        sink.add(&corners, Coating::of(catalog, block, face.paint));
    }
}
