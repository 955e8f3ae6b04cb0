//! Routes on foot and on water: the search through cells, and the smooth line that is walked.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::places::{Place, Purpose};
use crate::build::{Block, Build};
use crate::catalog::house::WALLS;
use crate::rules::land::path;
use crate::rules::{walking, water};
use crate::solver::scramble;
use crate::space::{Cell, CellBox, Side};

/// A search gives up after looking at this many cells.
const MAX_CELLS: usize = 1500;
/// An outing goes to one of the last cells that a search of this many has come to.
const OUTING_CELLS: [usize; 2] = [220, 1200];
/// What a step costs on a path or on paving, and anywhere else.
const PAVED: u32 = 10;
const ROUGH: u32 = 18;
/// How many cells high the townsfolk are.
const HEIGHT: i32 = 3;
/// How many cells beyond the build's edge anybody goes.
const MARGIN: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Going {
    OnFoot,
    /// A boat is in the top cell of the water.
    Afloat,
}

impl Going {
    pub(super) fn from(place: &Place) -> Self {
        if place.purpose == Purpose::Mooring { Self::Afloat } else { Self::OnFoot }
    }

    pub(super) fn can_be_in(self, build: &Build, cell: Cell) -> bool {
        let (catalog, reach) = (build.catalog(), IVec3::new(1, 0, 1));
        match self {
            Self::OnFoot => {
                // Townsfolk go through knights, who would otherwise spoil a route at every step. They go round fires.
                let is_no_bother = |block: Block| {
                    let kind = &catalog[block.kind];
                    kind.is_figure() || (kind.is_passable() && kind.sprites.is_empty())
                };
                let body = CellBox::new(cell, IVec3::new(1, HEIGHT, 1));
                build.cells().grown(MARGIN).contains(cell)
                    && cell.0.y >= 0
                    && (build.is_vacant(body) || build.blocks_in(body).all(is_no_bother))
                    && walking::has_footing(build, cell, |_| false)
            }
            Self::Afloat => {
                let hull = CellBox::new(cell - reach, IVec3::new(3, 1, 3));
                build.cells().grown(8 * MARGIN).contains(cell)
                    && build.is_vacant(CellBox::new(hull.min, hull.size.with_y(6)))
                    && hull.cells().all(|cell| water::is_wet(build, cell))
                    && build.flats_in(hull.beside(Side::Up)).next().is_none()
                    && !build.has_houses_in(CellBox::new(hull.min - reach, IVec3::new(5, 6, 5)))
            }
        }
    }

    pub(super) fn point_in(self, build: &Build, cell: Cell) -> Vec3 {
        match self {
            Self::OnFoot => walking::foothold(build, cell),
            Self::Afloat => cell.centre().with_y(water::surface_height(cell.0.y + 1)),
        }
    }

    fn steps(self, build: &Build, from: Cell) -> SmallVec<[Cell; 6]> {
        let is_open = |door: Block| build.catalog()[door.kind].open_state() == Some(door.state);
        match self {
            Self::OnFoot => walking::steps(build, from, 1, |cell| self.can_be_in(build, cell), is_open),
            Self::Afloat => {
                WALLS.into_iter().map(|side| from + side.step()).filter(|&cell| self.can_be_in(build, cell)).collect()
            }
        }
    }

    fn cost(self, build: &Build, cell: Cell) -> u32 {
        let is_paved = || {
            path::is_at(build, cell) || build.object_at(cell - IVec3::Y).is_some_and(|under| !build.is_land(under.at))
        };
        if self == Self::OnFoot && is_paved() { PAVED } else { ROUGH }
    }
}

/// The cells from one place to another, or else a box around all the cells that were tried. With no goal, the search
/// ends wherever it has got to after a while.
pub(super) fn search(build: &Build, from: &Place, goal: Option<Cell>) -> Result<Vec<Cell>, CellBox> {
    let going = Going::from(from);
    // The estimate is higher than a paved step costs, so that a search across a lawn stays narrow.
    let estimate = |cell: Cell| goal.map_or(0, |goal| (cell.0.as_vec3().distance(goal.0.as_vec3()) * 16.0) as u32);
    let rank = |cell: Cell, cost: u32| {
        Reverse((
            cost + estimate(cell),
            scramble(from.key ^ cell.0.dot(IVec3::new(1, 1 << 10, 1 << 20)) as u64),
            cell.0.to_array(),
        ))
    };
    let mut reached = FxHashMap::from_iter([(from.cell, (0, None))]);
    let (mut edge, mut last, mut tried) =
        (BinaryHeap::from([rank(from.cell, 0)]), from.cell, CellBox::new(from.cell, IVec3::ONE));
    let limit = if goal.is_some() { MAX_CELLS } else { OUTING_CELLS[going as usize] };
    for _ in 0..limit {
        let Some(Reverse((.., cell))) = edge.pop().filter(|_| Some(last) != goal) else { break };
        last = Cell(cell.into());
        tried = tried.union(CellBox::new(last, IVec3::ONE));
        for next in going.steps(build, last) {
            let cost = reached[&last].0 + going.cost(build, next);
            if reached.get(&next).is_none_or(|&(known, _)| cost < known) {
                reached.insert(next, (cost, Some(last)));
                edge.push(rank(next, cost));
            }
        }
    }
    if goal.is_some_and(|goal| goal != last) || (goal.is_none() && last == from.cell) {
        return Err(tried);
    }
    let mut cells: Vec<_> = std::iter::successors(Some(last), |cell| reached[cell].1).collect();
    cells.reverse();
    Ok(cells)
}

/// The line from one place to another.
#[derive(Debug)]
pub(super) struct Route {
    pub to: Place,
    pub cells: Vec<Cell>,
    /// Each corner of the line, with its distance along the line.
    points: Vec<(Vec3, f32)>,
}

impl Route {
    pub(super) fn new(build: &Build, from: &Place, to: Place, cells: Vec<Cell>) -> Self {
        let going = Going::from(from);
        let mut line: Vec<_> = cells.iter().map(|&cell| going.point_in(build, cell)).collect();
        // Each pass rounds the corners off. One pass strays less than half a cell, which keeps a walker clear of walls.
        for _ in 0..if going == Going::Afloat { 6 } else { 1 } {
            let rounded: Vec<_> =
                line.windows(3).map(|near| ((near[0] + near[1] + near[2]) / 3.0).with_y(near[1].y)).collect();
            line.iter_mut().skip(1).zip(rounded).for_each(|(point, rounded)| *point = rounded);
        }
        // A doorway is between two cells, so the way through it is along its middle.
        let approach = |place: &Place| match place.purpose {
            Purpose::Door => vec![place.point, place.point + place.facing * 0.95],
            _ => Vec::new(),
        };
        let corners = approach(from).into_iter().chain(line).chain(approach(&to).into_iter().rev());
        let mut points: Vec<(Vec3, f32)> = Vec::new();
        for corner in corners {
            points.push((corner, points.last().map_or(0.0, |&(last, distance)| distance + last.distance(corner))));
        }
        Self { to, cells, points }
    }

    pub(super) fn length(&self) -> f32 {
        self.points.last().map_or(0.0, |&(_, distance)| distance)
    }

    pub(super) fn at(&self, distance: f32) -> Vec3 {
        let next = self.points.partition_point(|&(_, own)| own <= distance).min(self.points.len() - 1);
        let ((from, start), (to, end)) = (self.points[next.saturating_sub(1)], self.points[next]);
        from.lerp(to, ((distance - start) / (end - start).max(1e-4)).clamp(0.0, 1.0))
    }

    /// The distance along the line of its corner that is nearest to a point.
    pub(super) fn nearest_to(&self, point: Vec3) -> f32 {
        let nearest =
            self.points.iter().min_by(|a, b| a.0.distance_squared(point).total_cmp(&b.0.distance_squared(point)));
        nearest.map_or(0.0, |&(_, distance)| distance)
    }
}
