//! Finds where the carried blocks would go if they were put down now.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::cutting::Cut;
use super::{ActiveTool, Aim, BARE_HAND, Hand, Held, Source};
use crate::build::{Block, Build, Group};
use crate::edit::plan::opening;
use crate::game::camera::{SeenBuild, Viewpoint};
use crate::game::player::{Body, OfPlayer, View};
use crate::rules::REACH;
use crate::rules::carry::{Eye, Mode, NoPlace, Search, Steady, turned_to_the_wall};
use crate::rules::stack::{Settling, settling};
use crate::space::{Cell, Ray};

/// Where the carried blocks would go if they were put down now.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub(crate) enum Landing {
    /// The hand is empty, or a click would go to a fixture or miss the build.
    #[default]
    Nowhere,
    At(Group, Settling),
    /// There is no legal place, so the blocks are carried freely, with their centre here.
    Refused {
        centre: Vec3,
        reason: NoPlace,
    },
}

/// How to search for a landing. The result depends only on this value, the build and the held blocks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LandingSearch {
    /// The blocks have not moved away since they were picked up at this cell.
    Unmoved(Cell),
    /// The search follows the orbit view's line of sight, up to this distance.
    Cursor(Ray, f32),
    /// The search follows this line of sight, in Ray Mode.
    Ray(Ray),
    /// The search starts where this eye carries the blocks, in Carry Mode.
    Carry(Eye),
}

impl LandingSearch {
    /// The line of sight that it follows, if it follows one, and how far.
    fn sight(self) -> Option<(Ray, f32)> {
        match self {
            Self::Cursor(sight, reach) => Some((sight, reach)),
            Self::Ray(sight) => Some((sight, REACH)),
            Self::Unmoved(_) | Self::Carry(_) => None,
        }
    }
}

/// The components of the local player that a landing is found from.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Carrier {
    hand: &'static mut Hand,
    landing: &'static mut Landing,
    cut: &'static mut Cut,
    tool: Ref<'static, ActiveTool>,
    aim: &'static Aim,
    body: &'static Body,
    view: &'static View,
}

pub(super) fn find_landing(carrier: OfPlayer<Carrier>, viewpoint: Res<Viewpoint>, build: SeenBuild) {
    let CarrierItem { mut hand, mut landing, mut cut, tool, aim, body, view } = carrier.into_inner();
    let is_stale = hand.is_changed() || tool.is_changed() || build.is_changed();
    // What the hand remembers from frame to frame must not count as a change of the hand for other systems.
    let Hand { held, mode, .. } = hand.bypass_change_detection();
    let Some(held) = held.as_mut().filter(|_| tool.carries() && aim.fixture().is_none()) else {
        held.iter_mut().for_each(|held| held.last_search = None);
        landing.set_if_neq(Landing::Nowhere);
        cut.set_if_neq(Cut(None));
        return;
    };
    // Blocks that have been put down stay there until the session answers.
    if held.awaiting.is_some() {
        return;
    }
    // The sky gives Ray Mode nothing to put a block against, so the block floats at its own distance.
    let mode = if aim.surface.is_none() { Mode::Carry } else { *mode };
    let search = held.choose_search(mode, aim.point, body, view.is_orbiting().then_some(&viewpoint));
    // A search for a large shape is too slow to repeat in every frame.
    if held.last_search.replace(search) != Some(search) || is_stale || held.group.shape().len() == 1 {
        let is_bare = tool.0 == BARE_HAND;
        let plan = held.group.single().zip(search.sight()).filter(|_| is_bare);
        let plan = plan.and_then(|(block, (sight, reach))| opening::inserted(&build, block, sight, reach));
        landing.set_if_neq(match plan.as_ref().and_then(|plan| Group::new(plan.added.clone(), build.catalog())) {
            Some(openings) => Landing::At(openings, Settling::Rest),
            None => held.run_search(search, is_bare, aim.point, body, &build),
        });
        cut.set_if_neq(Cut(plan));
    }
}

impl Held {
    fn choose_search(&mut self, mode: Mode, aimed: Vec3, body: &Body, cursor: Option<&Viewpoint>) -> LandingSearch {
        let carried_by = |eye: Eye| self.grip.centre(eye, self.turn);

        // Picking a block up and putting it down without moving leaves the block where it was.
        self.picked_up_from
            .take_if(|eye| cursor.is_some() || carried_by(*eye).distance(carried_by(body.eye())) > 2.0 * Steady::SLACK);
        if let (Some(_), Source::Build(original)) = (self.picked_up_from, &self.source)
            && original.coincides_with(&self.group.moved_to(original.cells().min))
        {
            return LandingSearch::Unmoved(original.cells().min);
        }
        self.picked_up_from = None;
        match (cursor, mode) {
            (Some(viewpoint), _) => LandingSearch::Cursor(viewpoint.sight, viewpoint.reach),
            (None, Mode::Ray) => LandingSearch::Ray(self.steady.follow(body.eye(), aimed).sight()),
            (None, Mode::Carry) => LandingSearch::Carry(self.steady.follow(body.eye(), carried_by(body.eye()))),
        }
    }

    /// A block that `may_turn` turns its back to a wall that is aimed at.
    fn run_search(&self, method: LandingSearch, may_turn: bool, aimed: Vec3, body: &Body, build: &Build) -> Landing {
        let sight = method.sight().filter(|_| may_turn);
        let turned = sight.and_then(|(sight, reach)| turned_to_the_wall(build, &self.group, sight, reach));
        let group = turned.as_ref().unwrap_or(&self.group);
        if group.size().cmpgt(build.cells().size).any() {
            return Landing::Refused {
                centre: aimed.with_y(group.cells().bounds().size().y / 2.0),
                reason: NoPlace::TooLarge,
            };
        }
        let kind = &build.catalog()[group.first().kind];
        // A house that is carried with its contents snaps as an empty one does.
        let is_one_house = group.cells() == group.first().room(build.catalog());
        let search = Search::for_group(build, group).on_lattice(if is_one_house { kind.lattice() } else { 1 });
        // A flat thing may go under the player's feet. Anything else must keep clear of their body.
        let on_foot = if kind.is_flat() && group.single().is_some() { search } else { search.avoiding(body.bounds()) };
        let (place, centre) = match method {
            LandingSearch::Unmoved(at) => return Landing::At(group.moved_to(at), Settling::Rest),
            LandingSearch::Cursor(sight, reach) => match search.on_surface(sight, reach) {
                Err(NoPlace::Outside) => return Landing::Nowhere,
                place => (place, aimed),
            },
            LandingSearch::Ray(sight) => (on_foot.ray_mode(sight), self.grip.centre(body.eye(), self.turn)),
            LandingSearch::Carry(eye) => {
                let place =
                    on_foot.carry_mode(self.grip.centre(eye, self.turn), self.grip.centre_at_eye(eye, self.turn));
                (place, self.grip.centre(body.eye(), self.turn))
            }
        };
        // Houses that are carried with other blocks still keep to their lattice.
        let lattice = |block: Block| (block.at.0 - group.cells().min.0, build.catalog()[block.kind].lattice());
        let house = group.blocks().map(lattice).find(|&(_, step)| step > 1);
        let place = place.map(|at| house.map_or(at, |(offset, step)| search.lined_up(at, offset, step)));
        let is_covered = |group: &Group| {
            group.single().is_some() && kind.is_flat() && build.flats_in(group.cells()).next().is_some()
        };
        match place.map(|at| group.moved_to(at)) {
            Ok(group) if is_covered(&group) => {
                Landing::Refused { centre: group.cells().bounds().centre(), reason: NoPlace::NoRoom }
            }
            Ok(group) => Landing::At(group.clone(), settling(build, &group)),
            Err(reason) => Landing::Refused { centre, reason },
        }
    }
}
