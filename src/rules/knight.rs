//! Knights: legs that walk from stack to stack with all that is on them.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::stack::{Load, TALLEST_FIGURE};
use super::walking;
use crate::build::{Block, Build, Objection, Refusal, Transaction};
use crate::space::{Cell, CellBox, Orientation, Side};

/// What a knight is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Walk until its legs are in this cell.
    GoTo(Cell),
    /// Stroll about until it gets another order.
    Wander,
    /// Stay where it is.
    Halt,
}

/// The legs of the figure that a block is part of.
pub fn legs_of(build: &Build, part: Block) -> Option<Block> {
    let catalog = build.catalog();
    let beneath = std::iter::successors(build.find(part), |above| build.facing(above.at, Side::Down));
    let mut figure = beneath.take(TALLEST_FIGURE as usize).take_while(|block| catalog[block.kind].is_figure());
    figure.find(|block| catalog[block.kind].climbs().is_some())
}

/// The shortest way for some legs to the cell `goal`, as the cell of each step, if there is a way.
pub fn route(build: &Build, legs: Block, goal: Cell) -> Option<Vec<Cell>> {
    Knight::on(build, legs).ok()?.route(goal)
}

/// Legs and their load, where they stand in a build.
pub(crate) struct Knight<'a> {
    build: &'a Build,
    legs: Block,
    climbs: i32,
    load: Load,
    avoided: &'a [CellBox],
}

impl<'a> Knight<'a> {
    pub(crate) fn on(build: &'a Build, legs: Block) -> Result<Self, Refusal> {
        let legs = build.find(legs).ok_or(Refusal::NoSuchBlock)?;
        let climbs =
            build.catalog()[legs.kind].climbs().ok_or_else(|| Objection::CannotStep.to(legs, build.catalog()))?;
        Ok(Self { build, legs, climbs: climbs.into(), load: Load::borne_by(build, legs)?, avoided: &[] })
    }

    /// The same knight, kept out of these boxes.
    pub(crate) fn avoiding(self, avoided: &'a [CellBox]) -> Self {
        Self { avoided, ..self }
    }

    /// The legs, exactly as they are in the build.
    pub(crate) fn legs(&self) -> Block {
        self.legs
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        self.load.blocks()
    }

    /// Whether the cell is the top of a stack that can be stood on, is at most knee-deep in water, and has room
    /// for the whole load.
    fn can_stand(&self, cell: Cell) -> bool {
        let (catalog, offset) = (self.build.catalog(), cell.0 - self.legs.at.0);
        let is_in = |cells: CellBox| {
            self.blocks().iter().any(|block| block.room(catalog).shifted(offset).intersection(cells).is_some())
        };
        walking::has_footing(self.build, cell, |under| self.load.has(under))
            && self.load.fits(self.build, offset)
            && !self.avoided.iter().copied().any(is_in)
    }

    /// Where one step from a cell can lead.
    pub(crate) fn steps(&self, from: Cell) -> impl Iterator<Item = Cell> {
        walking::steps(self.build, from, self.climbs, |cell| self.can_stand(cell), |_| true).into_iter()
    }

    /// Those of the steps that can still be taken when a cushion at either end has given way.
    fn sure_steps(&self, from: Cell) -> impl Iterator<Item = Cell> {
        let give = |cell: Cell| {
            let under = self.build.block_at(cell - IVec3::Y).filter(|_| self.build.gravity() && cell != self.legs.at);
            under.map_or(0, |under| i32::from(self.build.catalog()[under.kind].elasticity() - under.squashed))
        };
        let own = give(from);
        self.steps(from).filter(move |&to| {
            let (rise, theirs) = (to.0.y - from.0.y, give(to));
            own + theirs == 0 || (rise + own).max(theirs - rise) <= self.climbs
        })
    }

    /// The shortest way to `goal`. The search runs from both ends, so that it stops soon if either end is shut in.
    /// That is valid because every step can also be taken in the other direction.
    pub(crate) fn route(&self, goal: Cell) -> Option<Vec<Cell>> {
        let start = self.legs.at;
        if start == goal {
            return Some(Vec::new());
        }
        if !self.build.cells().contains(goal) || !self.can_stand(goal) {
            return None;
        }
        let mut ends =
            [start, goal].map(|cell| Search { came_from: FxHashMap::from_iter([(cell, None)]), edge: vec![cell] });
        let meeting = loop {
            let [out, back] = &mut ends;
            let (near, far) = if out.came_from.len() <= back.came_from.len() { (out, back) } else { (back, out) };
            near.spread(self);
            near.edge.first()?;
            if let Some(&meeting) = near.edge.iter().find(|cell| far.came_from.contains_key(cell)) {
                break meeting;
            }
        };
        let [mut way, rest] =
            ends.map(|end| std::iter::successors(Some(meeting), |cell| end.came_from[cell]).collect::<Vec<_>>());
        way.reverse();
        Some([&way[1..], &rest[1..]].concat())
    }
}

struct Search {
    came_from: FxHashMap<Cell, Option<Cell>>,
    edge: Vec<Cell>,
}

impl Search {
    fn spread(&mut self, knight: &Knight) {
        for from in std::mem::take(&mut self.edge) {
            for cell in knight.sure_steps(from) {
                self.came_from.entry(cell).or_insert_with(|| {
                    self.edge.push(cell);
                    Some(from)
                });
            }
        }
    }
}

/// Moves legs and their load from the top of one stack to the top of the next. Figures turn to face that way, and
/// a door that they go through is left open.
pub(crate) fn step(transaction: &mut Transaction, legs: Block, to: Cell) -> Result<(), Refusal> {
    let (knight, catalog) = (Knight::on(transaction.build(), legs)?, transaction.build().catalog());
    if !knight.steps(legs.at).any(|cell| cell == to) {
        return Err(Objection::CannotStep.to(legs, catalog));
    }
    let offset = to.0 - legs.at.0;
    let way = Side::facing(offset.with_y(0).as_vec3());
    let faces_onwards = |turned: &Orientation| turned.side(Side::South) == way;
    let door = walking::door_ahead(transaction.build(), legs.at, way).filter(|_| offset.with_y(0) == 2 * way.step());
    let opened = door.and_then(|door| Some((door, Block { state: catalog[door.kind].open_state()?, ..door })));
    let facing = (0..4).map(|turns| Orientation::new(Side::Up, turns)).find(faces_onwards).unwrap_or_default();
    let moved = |&block: &Block| {
        let orientation = if catalog[block.kind].is_figure() { facing } else { block.orientation };
        (block, Block { at: block.at + offset, orientation, fixed: false, ..block })
    };
    let moves: Vec<_> = knight.blocks().iter().map(moved).collect();
    opened.into_iter().for_each(|(shut, open)| transaction.replace(shut, open));
    transaction.shift(&moves);
    anchor_ceiling(transaction, &moves.into_iter().map(|(_, block)| block).collect::<Vec<_>>());
    Ok(())
}

/// Anchors what a knight has just come to stand under. Otherwise the knight would carry it away as a load.
///
/// With gravity on there is no need: whatever hangs there is anchored, or rests on something else.
pub(crate) fn anchor_ceiling(transaction: &mut Transaction, arrived: &[Block]) {
    let build = transaction.build();
    if build.gravity() || !arrived.iter().any(|block| build.catalog()[block.kind].is_figure()) {
        return;
    }
    let own: rustc_hash::FxHashSet<_> = arrived.iter().collect();
    let above = arrived
        .iter()
        .flat_map(|block| build.contacts(*block, Side::Up).filter(|above| build.house_at(block.at) != Some(*above)));
    let is_ceiling = |block: &Block| {
        let kind = &build.catalog()[block.kind];
        !own.contains(block) && !kind.is_figure() && !kind.is_land() && kind.foreign().is_none()
    };
    for block in above.filter(is_ceiling).collect::<Vec<_>>() {
        if transaction.build().holds(block) {
            transaction.replace(block, Block { fixed: true, ..block });
        }
    }
}
