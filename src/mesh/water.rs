//! The surface of the water in one parcel, with how deep it is and how near the shore at each corner.

use std::collections::BTreeMap;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::Buffers;
use super::land::Mix;
use crate::build::Build;
use crate::catalog::{Colour, Corner};
use crate::rules::land::LandShape;
use crate::rules::{house, water};
use crate::space::{Bounds, CELL, Cell, CellBox, PARCEL, ParcelPos};

/// Nothing is seen through more than this many metres of water.
pub(crate) const OPAQUE_DEPTH: f32 = 2.0;
/// The colours of deep and of shallow water. `water.wgsl` has the same in linear light.
pub(crate) const WATER: Colour = Colour::hex(0x3a8aa6);
const SHALLOWS: Colour = Colour::hex(0x74d2c6);
/// Foam ends where the water is this many metres deep, or this far from a wall.
const FOAM_DEPTH: f32 = 0.3;
const FOAM_WIDTH: f32 = 0.9;

/// A corner of the water's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WaterPoint {
    pub position: Vec3,
    /// From 0 at the shore to 1 where the bed cannot be seen.
    pub murk: f32,
    /// From 0 at the shore or a wall to 1 where the foam ends. It goes on to −1 under the land, and to 3 out in the
    /// open, so that it blends truly across a quad that the shore cuts.
    pub clearance: f32,
}

impl WaterPoint {
    const MAX_CLEARANCE: f32 = 3.0;

    /// Whether it looks just as the sea does far from anything.
    pub(super) fn is_open_sea(self) -> bool {
        self.murk == 1.0 && self.clearance >= 1.0
    }
}

/// A quad of the water's surface, anticlockwise as seen from above.
pub(super) struct WaterQuad {
    pub corners: [WaterPoint; 4],
    pub is_sea: bool,
}

/// The quads of the water whose top layer of cells is in a parcel. The sea's are `coarseness` cells wide.
pub(super) fn quads(build: &Build, pos: ParcelPos, coarseness: i32) -> Vec<WaterQuad> {
    let (mut quads, origin) = (Vec::new(), pos.origin().0.xz());
    let sea = i32::from(build.sea());
    if sea > 0 && (sea - 1) / PARCEL == pos.0.y && !is_all_inland(build, pos, sea) {
        let mut sounder = Sounder::new(build, pos, sea, OPAQUE_DEPTH.min(water::surface_height(sea) - 0.01));
        let steps = (0..PARCEL).step_by(coarseness as usize);
        for first in steps.clone().flat_map(|z| steps.clone().map(move |x| origin + IVec2::new(x, z))) {
            let corners = square(first, coarseness).map(|corner| sounder.point(corner));
            quads.extend(
                corners.iter().any(|corner| corner.clearance > -1.0).then_some(WaterQuad { corners, is_sea: true }),
            );
        }
    }
    for (level, columns) in pond_tops(build, pos) {
        let mut sounder = Sounder::new(build, pos, level, OPAQUE_DEPTH);
        let touches_the_pond = |corner: IVec2| square(corner - 1, 1).iter().any(|column| columns.contains(column));
        // The surface goes on for a cell into the bank, whose slope may begin there.
        for column in (0..PARCEL).flat_map(|z| (0..PARCEL).map(move |x| origin + IVec2::new(x, z))) {
            let cell = Cell::new(column.x, level - 1, column.y);
            let is_bank = || !build.is_opaque(cell) && !water::can_flow_into(build, cell);
            if columns.contains(&column) || (square(column, 1).into_iter().any(touches_the_pond) && is_bank()) {
                let point = |corner: IVec2| match sounder.point(corner) {
                    point if touches_the_pond(corner) => point,
                    point => WaterPoint { murk: 0.0, clearance: point.clearance.min(-0.3), ..point },
                };
                quads.push(WaterQuad { corners: square(column, 1).map(point), is_sea: false });
            }
        }
    }
    quads
}

/// Whether land fills a parcel, and a cell all round it, from the sea's top layer to two cells above.
fn is_all_inland(build: &Build, pos: ParcelPos, sea: i32) -> bool {
    let cells = CellBox::new(Cell(pos.origin().0.with_y(sea)), pos.cells().size.with_y(1)).grown(1);
    let mut rows = vec![0; (cells.size.y * cells.size.z) as usize];
    build.read_rows(cells, |parcel| &parcel.land, &mut rows);
    rows.iter().all(|row| row.count_ones() == cells.size.x as u32)
}

/// The corners of a square, anticlockwise as seen from above.
fn square(first: IVec2, width: i32) -> [IVec2; 4] {
    [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X].map(|corner| first + corner * width)
}

/// For each level, the columns in and just around a parcel where a pond has its surface there.
fn pond_tops(build: &Build, pos: ParcelPos) -> BTreeMap<i32, FxHashSet<IVec2>> {
    let around = CellBox::new(pos.origin() - IVec3::new(1, 0, 1), pos.cells().size + IVec3::new(2, 0, 2));
    let mut tops = BTreeMap::<i32, FxHashSet<IVec2>>::new();
    // Water under a rock or a block has no surface of its own, unless it is the pond's top layer.
    let (open, covered): (Vec<_>, Vec<_>) = build
        .pond_cells_in(around)
        .filter(|&cell| !build.is_pond(cell + IVec3::Y))
        .partition(|&cell| water::can_flow_into(build, cell + IVec3::Y));
    open.into_iter().for_each(|Cell(at)| _ = tops.entry(at.y + 1).or_default().insert(at.xz()));
    for Cell(at) in covered {
        tops.entry(at.y + 1).and_modify(|columns| _ = columns.insert(at.xz()));
    }
    tops
}

/// Measures the water at the corners of one parcel's columns.
struct Sounder<'a> {
    build: &'a Build,
    shape: LandShape,
    quays: Vec<Bounds>,
    origin: IVec2,
    level: i32,
    /// The depth at which the bed can no longer be seen.
    opaque_depth: f32,
    known: Vec<Option<WaterPoint>>,
}

impl<'a> Sounder<'a> {
    /// How many cells down the bed is looked for.
    const DEEPEST: i32 = (OPAQUE_DEPTH / CELL) as i32 + 1;

    fn new(build: &'a Build, pos: ParcelPos, level: i32, opaque_depth: f32) -> Self {
        let (origin, bottom) = (pos.origin().0, (level - Self::DEEPEST).max(0));
        let cells = CellBox::new(Cell(origin.with_y(bottom)), IVec3::new(PARCEL, level + 1 - bottom, PARCEL));
        Self {
            build,
            shape: LandShape::around(build, cells),
            quays: house::waterlines(build, cells).collect(),
            origin: origin.xz(),
            level,
            opaque_depth,
            known: vec![None; (PARCEL + 1).pow(2) as usize],
        }
    }

    fn point(&mut self, column: IVec2) -> WaterPoint {
        let index = (column - self.origin).dot(IVec2::new(1, PARCEL + 1)) as usize;
        let point = self.known[index].unwrap_or_else(|| self.measure(column));
        *self.known[index].insert(point)
    }

    fn measure(&self, column: IVec2) -> WaterPoint {
        let top = Cell::new(column.x, self.level, column.y);
        let position = top.corner().with_y(water::surface_height(self.level));
        // These are the bits of the four cells under a corner, and of the four above it.
        let (under, over) = (0x0f, 0xf0);
        let bed_at = |corner: Cell| match (self.shape.ground_at(corner), self.shape.blocks_at(corner)) {
            (u8::MAX, _) => Some(corner.corner().y + CELL),
            // The roof of a cave is no bed.
            (ground, _) if ground & under != 0 && ground & over != over => Some(self.shape.point(corner).position.y),
            (_, blocks) if blocks == under && corner != top => Some(corner.corner().y),
            _ => None,
        };
        let corners = (0..=Self::DEEPEST.min(self.level)).map(|down| top - IVec3::Y * down);
        let depth = corners.into_iter().find_map(bed_at).map_or(OPAQUE_DEPTH, |bed| position.y - bed);
        // Water passes through the likes of a fence, and makes no foam there.
        let is_wall = |cell: Cell| !self.build.is_land(cell) && !water::can_flow_into(self.build, cell);
        let around = CellBox::new(top - IVec3::ONE, IVec3::new(2, 1, 2));
        let to_a_wall = if self.shape.blocks_at(top) & under != 0 && around.cells().any(is_wall) {
            0.0
        } else {
            self.quays.iter().map(|quay| quay.distance_to(position.with_y(quay.min.y))).fold(f32::MAX, f32::min)
        };
        let to_a_wall = if to_a_wall > FOAM_WIDTH { f32::MAX } else { 0.1 + to_a_wall };
        let murk = (depth / self.opaque_depth).clamp(0.0, 1.0);
        let clearance = if murk == 1.0 { f32::MAX } else { depth / FOAM_DEPTH };
        WaterPoint { position, murk, clearance: clearance.min(to_a_wall).clamp(-1.0, WaterPoint::MAX_CLEARANCE) }
    }
}

/// Adds quads to plain buffers, measured from `origin`. Each corner has the colour of its depth.
pub(super) fn add_to(quads: &[WaterQuad], buffers: &mut Buffers, origin: Vec3) {
    for quad in quads {
        let first = buffers.positions.len() as u32;
        for WaterPoint { position, murk, clearance } in quad.corners {
            let colour = Mix::of(Colour::WHITE)
                .with(Mix::of(SHALLOWS).with(Mix::of(WATER), murk), 0.55 + clearance.max(0.0))
                .colour();
            buffers.vertex(Corner::plain(position - origin, Vec3::Y), colour);
        }
        buffers.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::Edit;
    use crate::testing::editor_of;

    #[test]
    fn there_is_foam_around_a_cube_but_none_around_what_water_passes_through() {
        let has_foam = |kind: &str| {
            let mut editor = editor_of(false, &format!(r#"(kind: "{kind}", at: (8, 5, 8))"#));
            editor.apply(Edit::Sea(6)).unwrap();
            let quads = quads(editor.build(), ParcelPos::default(), 1);
            quads.iter().flat_map(|quad| quad.corners).any(|corner| corner.clearance < 1.0)
        };
        assert_eq!(["cube", "fence", "fire"].map(has_foam), [true, false, false]);
    }
}
