//! Which cells stop light.
//!
//! Land does, and every cell of a solid block. A cell of a model does if the model's opaque faces hide nearly all of
//! the cell when it is seen along one of the axes. So a wall, a roof and a shut door stop light, and a fence, a pane
//! and an open door do not, with no field in any pack to say so. A figure never stops light, so that walking changes no
//! light.

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::build::{Block, Build};
use crate::catalog::{Face, Form, Joins, Kind, KindId, Opacity, State};
use crate::rules::own_joins;
use crate::space::{Bounds, CELL, Cell, CellBox, Side};

/// A cell is looked through at this many points each way.
const SAMPLES: u32 = 8;
/// A cell is opaque if faces hide this many of its 64 points. A crossing of beams hides 48, and a corner of wall 56.
const HIDDEN_ENOUGH: u32 = 52;

/// All that decides a block's form: its kind, its state, the sides of its own on which it joins, and its squash.
type FormKey = (KindId, State, Joins, u8);

/// Finds opaque cells, and remembers those of each form that it has seen.
#[derive(Clone, Debug, Default)]
pub(super) struct OpaqueCells {
    /// The centres of each form's opaque cells, in metres from the block's centre.
    by_form: FxHashMap<FormKey, Vec<Vec3>>,
}

impl OpaqueCells {
    /// Visits each opaque cell of a region.
    pub(super) fn for_each_in(&mut self, build: &Build, region: CellBox, mut visit: impl FnMut(Cell)) {
        let is_drawn = |&cell: &Cell| {
            build.cutaway.is_none() || build.house_at(cell).is_none_or(|house| !build.is_cut_away(house))
        };
        build.firm_cells_in(region).filter(is_drawn).for_each(&mut visit);
        for model in build.models_in(region) {
            self.of_model(build, model).filter(|&cell| region.contains(cell)).for_each(&mut visit);
        }
    }

    /// The opaque cells of a block that is not solid.
    pub(super) fn of_model(&mut self, build: &Build, block: Block) -> impl Iterator<Item = Cell> {
        let (kind, joined) = (&build.catalog()[block.kind], own_joins(build, block));
        let centres = self.by_form.entry((block.kind, block.state, joined, block.squashed)).or_insert_with(|| {
            let size = (kind.room() - glam::IVec3::Y * i32::from(block.squashed)).as_vec3() * CELL;
            let is_exempt = kind.is_figure() || kind.is_flat() || kind.nature().is_some();
            if is_exempt {
                Vec::new()
            } else {
                hidden_cells(kind, kind.form(block.state, joined, block.squashed), size)
            }
        });
        let frame = block.frame(build.catalog());
        centres.iter().map(move |&centre| Cell::containing(frame.to_world(centre)))
    }

    /// The cells that have become opaque or open, given regions that cover the cells whose blocks have changed.
    pub(super) fn flipped(
        &mut self,
        build: &Build,
        changed: &[CellBox],
        was_opaque: impl Fn(Cell) -> bool,
    ) -> Vec<Cell> {
        // A model beside a change may now join differently.
        let neighbours = changed.iter().flat_map(|region| build.models_in(region.grown(1)));
        let joining = neighbours.filter(|block| !build.catalog()[block.kind].joining_sides().is_empty());
        let (mut flipped, mut opaque) = (FxHashSet::default(), FxHashSet::default());
        for region in joining.map(|block| block.room(build.catalog())).chain(changed.iter().copied()) {
            opaque.clear();
            self.for_each_in(build, region, |cell| _ = opaque.insert(cell));
            flipped.extend(region.cells().filter(|&cell| opaque.contains(&cell) != was_opaque(cell)));
        }
        flipped.into_iter().collect()
    }
}

/// The centres of the cells that a form hides. `size` is the form's, in metres.
fn hidden_cells(kind: &Kind, form: &Form, size: Vec3) -> Vec<Vec3> {
    // For each cell and axis, a bit for each point that a face hides.
    let mut hidden = FxHashMap::<(Cell, usize), u64>::default();
    for face in form.faces.iter().filter(|face| kind.opacity(face.paint) == Opacity::Opaque) {
        for &along in lines_of_sight(kind) {
            for_each_hidden_point(face, size, along, |cell, point| {
                *hidden.entry((cell, along.axis())).or_default() |= 1 << point;
            });
        }
    }
    let cells = hidden.into_iter().filter(|(_, points)| points.count_ones() >= HIDDEN_ENOUGH);
    let cells: FxHashSet<_> = cells.map(|((cell, _), _)| cell).collect();
    cells.into_iter().map(|cell| cell.centre() - size / 2.0).collect()
}

/// The directions in which a kind's cells are looked through. An upright panel that is one cell thick is looked through
/// only from the front, or the jambs of an open door would close its cells.
fn lines_of_sight(kind: &Kind) -> &'static [Side] {
    match kind.room().into() {
        (2.., 2.., 1) => &[Side::South],
        (1, 2.., 2..) => &[Side::East],
        _ => &[Side::East, Side::Up, Side::South],
    }
}

/// Looks at a face along an axis, and visits each point that it hides with the cell that is just behind the face there.
/// Cells are counted from the minimum corner of a form of `size` metres.
fn for_each_hidden_point(face: &Face, size: Vec3, along: Side, mut visit: impl FnMut(Cell, u32)) {
    let corners: SmallVec<[_; 4]> = face.corners.iter().map(|corner| corner.position + size / 2.0).collect();
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
    let (axis, [u, v]) = (along.axis(), along.plane());
    if normal[axis].abs() < 1e-3 {
        return;
    }
    let outline: SmallVec<[_; 4]> = corners.iter().map(|corner| Vec2::new(corner[u], corner[v])).collect();
    let is_inside = |point: Vec2| {
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let turns = edges.map(|(&from, &to)| (to - from).perp_dot(point - from));
        turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0)
    };
    let (min, max) = corners.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &at| (min.min(at), max.max(at)));
    let mut columns = CellBox::covering(Bounds::new(min, max));
    columns.size[axis] = 1;
    for (column, point) in columns.cells().flat_map(|cell| (0..SAMPLES * SAMPLES).map(move |point| (cell, point))) {
        // Models are made in sixteenths of a cell. The points are staggered so that they fall in every sixteenth.
        let (across, up) = (point % SAMPLES, point / SAMPLES);
        let sixteenths = Vec2::new((2 * across + up % 2) as f32, (2 * up + across % 2) as f32) + 0.5;
        let mut at = column.corner();
        (at[u], at[v]) = (Vec2::new(at[u], at[v]) + sixteenths * CELL / 16.0).into();
        if is_inside(Vec2::new(at[u], at[v])) {
            at[axis] += normal.dot(corners[0] - at) / normal[axis] - 1e-3 * normal[axis].signum();
            visit(Cell::containing(at.clamp(Vec3::ZERO, size - 1e-3)), point);
        }
    }
}
