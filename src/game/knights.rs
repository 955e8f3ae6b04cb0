//! Knights that are on their way somewhere, or wandering. Each step is an edit like any other.

use std::time::Duration;

use bevy::prelude::*;

use super::input::Action;
use super::player::Player;
use super::screen::Screen;
use super::viewpoint::Orbit;
use super::yard::{Changed, Entered, Request, Yard};
use super::{Notice, Step};
use crate::build::{Block, Build};
use crate::edit::Edit;
use crate::rules::knight::Knight;
use crate::solver::scramble;
use crate::space::{Cell, CellBox};

/// The time of one step.
pub(super) const PACE: Duration = Duration::from_millis(340);
/// How many times a knight looks for another way, when it finds the one that it was on blocked.
const DETOURS: u32 = 24;

pub(super) fn plugin(app: &mut App) {
    // They wait while the player is in a menu, or has lifted something that they might stand on.
    let may_walk = in_state(Screen::Scene).and_then(|yard: Res<Yard>| yard.lifted().is_none());
    app.init_resource::<Knights>();
    app.add_systems(
        Update,
        ((halt_all, walk.run_if(may_walk)).chain().after(super::Acting).in_set(Step::Act), follow.in_set(Step::Settle)),
    );
}

#[derive(Resource, Default)]
pub(super) struct Knights(Vec<Walker>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    GoTo(Cell),
    Wander,
}

impl Order {
    /// A goal on a cushion rises and sinks with it.
    fn as_things_stand(self, build: &Build) -> Self {
        let Self::GoTo(goal) = self else { return self };
        let under = build.block_at(Cell(goal.0.with_y(build.floor_under(goal) - 1)));
        let cushion = under.filter(|under| build.catalog()[under.kind].elasticity() > 0);
        cushion.map_or(self, |cushion| Self::GoTo(Cell(goal.0.with_y(cushion.cells(build.catalog()).end().y))))
    }
}

struct Walker {
    legs: Block,
    order: Order,
    /// The steps that are left, the next one last.
    way: Vec<Cell>,
    detours: u32,
    wait: Duration,
    dice: u64,
}

impl Knights {
    pub(super) fn order(&mut self, legs: Block, order: Order) {
        self.halt(legs);
        let dice = legs.at.0.dot(IVec3::new(1, 512, 512 * 512)) as u64;
        self.0.push(Walker { legs, order, way: Vec::new(), detours: 0, wait: Duration::ZERO, dice });
    }

    pub(super) fn halt(&mut self, legs: Block) {
        self.0.retain(|walker| walker.legs.at != legs.at);
    }

    /// Whether these are the legs of a knight that has orders.
    pub(super) fn is_walking(&self, legs: Block) -> bool {
        self.0.iter().any(|walker| walker.legs == legs)
    }
}

enum Decision {
    Step(Cell),
    Pause(u32),
    Arrive,
    GiveUp,
}

impl Walker {
    fn roll(&mut self, sides: usize) -> usize {
        self.dice = scramble(self.dice.wrapping_add(1));
        self.dice as usize % sides
    }

    fn decide(&mut self, knight: Knight, player: Option<CellBox>) -> Decision {
        let Order::GoTo(goal) = self.order else { return self.wander(&knight.avoiding(player)) };
        if self.legs.at == goal {
            return Decision::Arrive;
        }
        let knight = knight.avoiding(player);
        if !self.way.last().is_some_and(|&next| knight.steps(self.legs.at).any(|cell| cell == next)) {
            self.detours += 1;
            self.way = knight.route(goal).unwrap_or_default();
            self.way.reverse();
        }
        // What is in the way may be the player or another knight, who may yet move.
        match self.way.pop() {
            _ if self.detours > DETOURS => Decision::GiveUp,
            Some(next) => Decision::Step(next),
            None => {
                self.detours += 3;
                Decision::Pause(2)
            }
        }
    }

    /// Mostly straight on, with a turn or a rest now and then.
    fn wander(&mut self, knight: &Knight) -> Decision {
        let (at, steps) = (self.legs.at, knight.steps(self.legs.at).collect::<Vec<_>>());
        let onwards = self.legs.orientation.side(crate::space::Side::South).step();
        match (self.roll(12), steps.iter().find(|cell| (cell.0 - at.0).with_y(0) == onwards)) {
            _ if steps.is_empty() => Decision::Pause(4),
            (0, _) => Decision::Pause(2 + self.roll(5) as u32),
            (4.., Some(&ahead)) => Decision::Step(ahead),
            _ => Decision::Step(steps[self.roll(steps.len())]),
        }
    }
}

/// A step after an undo would take away what can be redone.
fn halt_all(mut actions: MessageReader<Action>, mut entered: MessageReader<Entered>, mut knights: ResMut<Knights>) {
    if actions.read().filter(|action| **action == Action::Undo).count() + entered.read().count() > 0 {
        knights.0.clear();
    }
}

fn walk(
    (time, yard): (Res<Time>, Res<Yard>),
    (player, orbit): (Res<Player>, Res<Orbit>),
    mut knights: ResMut<Knights>,
    (mut requests, mut notices): (MessageWriter<Request>, MessageWriter<Notice>),
) {
    let player = (!orbit.is_on()).then(|| CellBox::covering(player.body().grown(-0.05)));
    knights.0.retain_mut(|walker| {
        walker.wait = walker.wait.saturating_sub(time.delta());
        if !walker.wait.is_zero() {
            return true;
        }
        walker.order = walker.order.as_things_stand(yard.build());
        match Knight::on(yard.build(), walker.legs).map_or(Decision::GiveUp, |knight| walker.decide(knight, player)) {
            Decision::Step(to) => {
                requests.write(Request(Edit::Step(walker.legs, to)));
                walker.wait = PACE;
            }
            Decision::Pause(steps) => walker.wait = PACE * steps,
            Decision::Arrive => {}
            Decision::GiveUp => _ = notices.write(Notice::refusal("a knight's way is blocked, so it has stopped")),
        }
        !walker.wait.is_zero()
    });
}

/// Keeps track of legs that have stepped, fallen or been carried by other legs.
fn follow(mut changes: MessageReader<Changed>, yard: Res<Yard>, mut knights: ResMut<Knights>) {
    let mut has_changed = false;
    for changed in changes.read() {
        let Changed::Blocks(change) = changed else { continue };
        has_changed = true;
        for Walker { legs, .. } in &mut knights.0 {
            let motion =
                change.effects().motions.iter().find(|motion| (motion.from, motion.block.kind) == (legs.at, legs.kind));
            *legs = motion.map_or(*legs, |motion| motion.block);
        }
    }
    if has_changed {
        knights.0.retain_mut(|walker| yard.build().find(walker.legs).map(|legs| walker.legs = legs).is_some());
    }
}
