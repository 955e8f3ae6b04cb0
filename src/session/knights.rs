//! Knights that are on their way somewhere, or wandering. Each of their steps is an edit like any other.

use std::time::Duration;

use glam::IVec3;

use super::AuthorId;
use crate::build::{Block, Build, Refusal};
use crate::edit::Change;
use crate::rules::knight::{Knight, Order};
use crate::solver::scramble;
use crate::space::{Cell, CellBox, Side};

/// How long a knight takes for one step.
pub const PACE: Duration = Duration::from_millis(340);
/// A knight gives up when its setbacks add up to more than this. Having to plan a way counts as one setback.
const MAX_SETBACKS: u32 = 24;
/// Finding no way at all counts as this many more.
const SETBACKS_WITHOUT_A_WAY: u32 = 3;

/// The knights that have orders.
#[derive(Debug, Default)]
pub(super) struct Knights(Vec<Walker>);

#[derive(Debug)]
struct Walker {
    author: AuthorId,
    legs: Block,
    /// A knight without a goal wanders.
    goal: Option<Cell>,
    /// The steps that are left on the way to the goal, the next one last.
    way: Vec<Cell>,
    setbacks: u32,
    until_next_turn: Duration,
    random_state: u64,
}

/// What the session must do for a knight.
pub(super) enum Move {
    Step { author: AuthorId, legs: Block, to: Cell },
    GiveUp { author: AuthorId, legs: Block },
}

enum Decision {
    Step(Cell),
    /// It stands still for as long as this many steps take.
    Pause(u32),
    Arrive,
    GiveUp,
}

impl Knights {
    pub(super) fn order(&mut self, build: &Build, author: AuthorId, legs: Block, order: Order) -> Result<(), Refusal> {
        let legs = Knight::on(build, legs)?.legs();
        self.0.retain(|walker| walker.legs.at != legs.at);
        let goal = match order {
            // Any goal outside the build is out of reach, and a nearer one keeps the sums from overflowing.
            Order::GoTo(goal) => Some(Cell(goal.0.clamp(IVec3::NEG_ONE, build.cells().end()))),
            Order::Wander => None,
            Order::Halt => return Ok(()),
        };
        let random_state = legs.at.0.dot(IVec3::new(1, 512, 512 * 512)) as u64;
        let until_next_turn = Duration::ZERO;
        self.0.push(Walker { author, legs, goal, way: Vec::new(), setbacks: 0, until_next_turn, random_state });
        Ok(())
    }

    pub(super) fn halt_those_of(&mut self, author: AuthorId) {
        self.0.retain(|walker| walker.author != author);
    }

    pub(super) fn orders(&self) -> impl Iterator<Item = (Block, Order)> {
        self.0.iter().map(|walker| (walker.legs, walker.goal.map_or(Order::Wander, Order::GoTo)))
    }

    pub(super) fn time_to_next_turn(&self) -> Option<Duration> {
        self.0.iter().map(|walker| walker.until_next_turn).min()
    }

    /// Lets time pass, and has each knight whose turn it is decide what to do. They keep out of `bodies`.
    pub(super) fn plan(&mut self, elapsed: Duration, build: &Build, bodies: &[CellBox]) -> Vec<Move> {
        let mut moves = Vec::new();
        self.0.retain_mut(|walker| {
            walker.until_next_turn = walker.until_next_turn.saturating_sub(elapsed);
            if !walker.until_next_turn.is_zero() {
                return true;
            }
            let (author, legs) = (walker.author, walker.legs);
            walker.goal = walker.goal.map(|goal| on_top_of_any_cushion(build, goal));
            match Knight::on(build, legs).map_or(Decision::GiveUp, |knight| walker.decide(&knight.avoiding(bodies))) {
                Decision::Step(to) => {
                    moves.push(Move::Step { author, legs, to });
                    walker.until_next_turn = PACE;
                }
                Decision::Pause(steps) => walker.until_next_turn = PACE * steps,
                Decision::Arrive => return false,
                Decision::GiveUp => {
                    moves.push(Move::GiveUp { author, legs });
                    return false;
                }
            }
            true
        });
        moves
    }

    /// Keeps track of legs that a change has moved, and forgets those that it has taken away.
    pub(super) fn follow(&mut self, change: &Change, build: &Build) {
        // After a change of size, every goal and way would be measured from the wrong corner.
        if !self.0.is_empty() && change.shift().is_some() {
            self.0.clear();
        }
        self.0.retain_mut(|Walker { legs, .. }| {
            let mut motions = change.effects().motions.iter();
            let motion = motions.find(|motion| (motion.from, motion.block.kind) == (legs.at, legs.kind));
            build.find(motion.map_or(*legs, |motion| motion.block)).map(|found| *legs = found).is_some()
        });
    }
}

/// A goal on a cushion rises and sinks with the cushion.
fn on_top_of_any_cushion(build: &Build, goal: Cell) -> Cell {
    let under = build.block_at(Cell(goal.0.with_y(build.floor_under(goal) - 1)));
    let cushion = under.filter(|under| build.catalog()[under.kind].elasticity() > 0);
    cushion.map_or(goal, |cushion| Cell(goal.0.with_y(cushion.cells(build.catalog()).end().y)))
}

impl Walker {
    /// A random number below `end`.
    fn random_below(&mut self, end: usize) -> usize {
        self.random_state = scramble(self.random_state.wrapping_add(1));
        self.random_state as usize % end
    }

    fn decide(&mut self, knight: &Knight) -> Decision {
        let Some(goal) = self.goal else { return self.wander(knight) };
        if self.legs.at == goal {
            return Decision::Arrive;
        }
        if !self.way.last().is_some_and(|&next| knight.steps(self.legs.at).any(|cell| cell == next)) {
            self.setbacks += 1;
            self.way = knight.route(goal).unwrap_or_default();
            self.way.reverse();
        }
        match self.way.pop() {
            _ if self.setbacks > MAX_SETBACKS => Decision::GiveUp,
            Some(next) => Decision::Step(next),
            // What is in the way may be a player or another knight, so it is worth waiting for them to move.
            None => {
                self.setbacks += SETBACKS_WITHOUT_A_WAY;
                Decision::Pause(2)
            }
        }
    }

    /// A wandering knight mostly goes straight on, with a turn or a rest now and then.
    fn wander(&mut self, knight: &Knight) -> Decision {
        let (at, steps) = (self.legs.at, knight.steps(self.legs.at).collect::<Vec<_>>());
        let onwards = self.legs.orientation.side(Side::South).step();
        match (self.random_below(12), steps.iter().find(|cell| (cell.0 - at.0).with_y(0) == onwards)) {
            _ if steps.is_empty() => Decision::Pause(4),
            (0, _) => Decision::Pause(2 + self.random_below(5) as u32),
            (4.., Some(&ahead)) => Decision::Step(ahead),
            _ => Decision::Step(steps[self.random_below(steps.len())]),
        }
    }
}
