//! Spreads light from cell to cell, and takes back the light that has lost its source.
//!
//! Light is *consistent* when each channel of each open cell is the brightest of three things: the open sky if the cell
//! has it, a lamp in the cell, and each neighbour's light less the loss on the step. Only one assignment of levels
//! satisfies that. Each operation here restores it after a change, in two passes: it darkens every cell that may have
//! depended on what changed, and then lets light flow back in.

use std::collections::VecDeque;
use std::sync::LazyLock;

use glam::{BVec4, IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::grid::LightGrid;
use super::lamps::Lamps;
use super::levels::{EDGE_LOSS, FACE_LOSS, LAMPS, Levels, SKY};
use crate::space::{Cell, CellBox, Side};

/// The pairs of sides that meet at each of a cell's twelve edges.
const EDGES: [[Side; 2]; 12] = {
    use Side::*;
    [
        [East, North],
        [East, South],
        [East, Up],
        [East, Down],
        [West, North],
        [West, South],
        [West, Up],
        [West, Down],
        [North, Up],
        [North, Down],
        [South, Up],
        [South, Down],
    ]
};

/// The steps to the cells that share a face with a cell, in the order of [`Side::ALL`], and then those to the cells
/// that share only one of its [`EDGES`].
static STEPS: LazyLock<[IVec3; 18]> = LazyLock::new(|| {
    std::array::from_fn(|index| match index.checked_sub(Side::ALL.len()) {
        None => Side::ALL[index].step(),
        Some(edge) => EDGES[edge].map(Side::step).into_iter().sum(),
    })
});

pub(super) struct Flood<'a> {
    grid: &'a mut LightGrid,
    lamps: &'a Lamps,
    /// The cells that have lost light, each with the light that it lost.
    darkened: VecDeque<(Cell, Levels)>,
    /// The cells that must look for light around them once all the darkening is done.
    to_relight: Vec<Cell>,
    /// The cells whose light must be offered to their neighbours, each with the light that it had when it was added.
    to_spread: VecDeque<(Cell, Levels)>,
}

impl<'a> Flood<'a> {
    pub(super) fn new(grid: &'a mut LightGrid, lamps: &'a Lamps) -> Self {
        Self { grid, lamps, darkened: VecDeque::new(), to_relight: Vec::new(), to_spread: VecDeque::new() }
    }

    /// Lights a grid that has its obstacles and no light.
    pub(super) fn fill(mut self) {
        // The sky is let in over one square at a time, which keeps the queue short.
        for square in self.grid.roofed_squares() {
            for foot in CellBox::new(square.min - IVec3::new(1, 0, 1), square.size + IVec3::new(2, 0, 2)).cells() {
                let around = CellBox::new(foot - IVec3::new(1, 0, 1), IVec3::new(3, 1, 3));
                let highest_roof = around.cells().map(|cell| self.grid.roof(cell.0.xz())).max().unwrap_or(0);
                // Only these cells of the open sky can have a neighbour that is under a roof.
                let open = column_cells(foot.0.xz(), self.grid.roof(foot.0.xz())..highest_roof);
                self.to_spread.extend(open.map(|cell| (cell, Levels::OPEN_SKY)));
            }
            self.spread();
        }
        self.to_relight.extend(self.lamps.cells());
        self.finish();
    }

    /// Opens each of these cells that is opaque, and makes the others opaque.
    pub(super) fn flip(mut self, cells: &[Cell]) {
        let mut highest_flips = FxHashMap::<IVec2, i32>::default();
        for &cell in cells {
            highest_flips.entry(cell.0.xz()).and_modify(|y| *y = cell.0.y.max(*y)).or_insert(cell.0.y);
            if let Some(lost) = self.grid.get(cell) {
                self.grid.set(cell, None);
                self.darkened.push_back((cell, lost));
            } else {
                self.grid.set(cell, Some(Levels::DARK));
                self.to_relight.push(cell);
            }
        }
        highest_flips.into_iter().for_each(|(column, y)| self.move_roof(column, y));

        // A step across an edge passes through a third cell, so a flip also opens or closes steps between its neighbours.
        for &cell in cells {
            let beside = Side::ALL.map(|side| cell + side.step());
            if self.grid.get(cell).is_some() {
                self.to_relight.extend(beside);
            } else {
                beside.into_iter().for_each(|neighbour| self.darken(neighbour, BVec4::TRUE));
            }
        }
        self.finish();
    }

    /// Takes account of lamps that have changed in some cells. Those in `dimmed` are less bright than they were.
    pub(super) fn relight(mut self, dimmed: &[Cell], changed: impl Iterator<Item = Cell>) {
        dimmed.iter().for_each(|&cell| self.darken(cell, LAMPS));
        self.to_relight.extend(changed);
        self.finish();
    }

    /// Finds a column's roof again after cells up to the height `highest_flip` have flipped.
    fn move_roof(&mut self, column: IVec2, highest_flip: i32) {
        let old = self.grid.roof(column);
        let highest = column_cells(column, 0..old.max(highest_flip + 1)).rfind(|&cell| self.grid.get(cell).is_none());
        let new = highest.map_or(0, |cell| cell.0.y + 1);
        for covered in column_cells(column, old..new) {
            if let Some(levels) = self.grid.get(covered) {
                self.grid.set(covered, Some(levels.only(LAMPS)));
                self.darkened.push_back((covered, Levels::OPEN_SKY));
                self.to_relight.push(covered);
            }
        }
        self.grid.set_roof(column, new);
        for uncovered in column_cells(column, new..old) {
            // The open sky need not be stored, but only the chunks that are set are searched for changes.
            self.grid.set(uncovered, self.grid.get(uncovered));
            self.to_relight.push(uncovered);
        }
    }

    /// Takes the light out of some channels of a cell, except the open sky, which depends on nothing.
    fn darken(&mut self, cell: Cell, channels: BVec4) {
        let Some(levels) = self.grid.get(cell) else { return };
        let channels = if levels.only(SKY) == Levels::OPEN_SKY { channels & LAMPS } else { channels };
        if levels.only(channels) != Levels::DARK {
            self.grid.set(cell, Some(levels.only(!channels)));
            self.darkened.push_back((cell, levels.only(channels)));
            self.to_relight.push(cell);
        }
    }

    fn finish(mut self) {
        while let Some((cell, lost)) = self.darkened.pop_front() {
            // These steps ignore obstacles, because the light may have taken a step that has since been closed.
            let faces = Side::ALL.map(|side| (cell + side.step(), FACE_LOSS));
            let edges = EDGES.map(|[a, b]| (cell + a.step() + b.step(), EDGE_LOSS));
            for (neighbour, loss) in faces.into_iter().chain(edges) {
                let Some(theirs) = self.grid.get(neighbour) else { continue };
                let may_have_come_from_here = theirs.0.cmpeq(lost.dimmed_by(loss).0);
                if theirs.only(may_have_come_from_here) != Levels::DARK {
                    self.darken(neighbour, may_have_come_from_here);
                }
            }
        }
        for cell in std::mem::take(&mut self.to_relight) {
            let Some(own) = self.grid.get(cell) else { continue };
            let mut brightest = own.max(self.lamps.at(cell));
            self.for_each_step(cell, |_, _, theirs, loss| brightest = brightest.max(theirs.dimmed_by(loss)));
            if brightest != own {
                self.grid.set(cell, Some(brightest));
            }
            self.to_spread.push_back((cell, brightest));
        }
        self.spread();
    }

    fn spread(&mut self) {
        while let Some((cell, own)) = self.to_spread.pop_front() {
            // Light does not leave the grid, though the cells outside it read as open. A cell that has become brighter
            // since it was added is in the queue again.
            if !self.grid.extent().contains(cell) || self.grid.get(cell) != Some(own) {
                continue;
            }
            let [across_a_face, across_an_edge] = [FACE_LOSS, EDGE_LOSS].map(|loss| own.dimmed_by(loss));
            self.for_each_step(cell, |flood, neighbour, theirs, loss| {
                let brightest = theirs.max(if loss == FACE_LOSS { across_a_face } else { across_an_edge });
                if brightest != theirs {
                    flood.grid.set(neighbour, Some(brightest));
                    flood.to_spread.push_back((neighbour, brightest));
                }
            });
        }
    }

    /// Visits each open cell that light can step to from `cell`, with that cell's light and the loss on the step. Light
    /// crosses an edge only if one of the two other cells at that edge is open, so it does not leak through a corner.
    #[inline]
    fn for_each_step(&mut self, cell: Cell, mut visit: impl FnMut(&mut Self, Cell, Levels, u8)) {
        let steps = &*STEPS;
        let around = self.grid.get_around(cell, steps);
        let (faces, edges) = around.split_at(Side::ALL.len());
        for (&step, &theirs) in steps.iter().zip(faces) {
            if let Some(theirs) = theirs {
                visit(self, cell + step, theirs, FACE_LOSS);
            }
        }
        for ((&step, &theirs), [a, b]) in steps[faces.len()..].iter().zip(edges).zip(EDGES) {
            if let Some(theirs) = theirs
                && (faces[a as usize].is_some() || faces[b as usize].is_some())
            {
                visit(self, cell + step, theirs, EDGE_LOSS);
            }
        }
    }
}

fn column_cells(column: IVec2, heights: std::ops::Range<i32>) -> impl DoubleEndedIterator<Item = Cell> {
    heights.map(move |y| Cell::new(column.x, y, column.y))
}
