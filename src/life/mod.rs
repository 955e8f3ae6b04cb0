//! The life of a town: townsfolk, boats, birds and the smoke of chimneys.
//!
//! All of it is derived from the build and never stored, and none of it takes a cell or stops an edit. A [`Planner`]
//! finds the places to go and the routes between them, which may take a while. [`Life`] follows its [`Plan`], and is
//! quick enough for every frame.

mod birds;
mod models;
mod places;
mod plan;
mod route;
#[cfg(test)]
mod tests;
mod traveller;

use std::sync::Arc;

use birds::Bird;
use glam::Vec3;
pub(crate) use models::{Look, OUTFITS, Pose, coat_of};
pub(crate) use plan::{Plan, Planner};
use rustc_hash::{FxHashMap, FxHashSet};
use traveller::{Surroundings, Traveller};

use crate::build::Build;
use crate::solver::scramble;

/// How many seconds a puff of smoke lasts, and how many a chimney has at a time.
const PUFF_SECONDS: f32 = 5.0;
const PUFFS: u8 = 4;
/// A house may have a room to look through if it is within this many metres of the eye.
const SEE_THROUGH_DISTANCE: f32 = 16.0;
/// Only houses within this many metres of an actor are tried as its cover.
const FURTHEST_COVER: f32 = 12.0;

/// One thing to draw in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Actor {
    pub look: Look,
    /// Where its model's origin is.
    pub position: Vec3,
    /// Radians about the upward axis. At 0 it faces south.
    pub yaw: f32,
    pub scale: f32,
}

impl Actor {
    /// Whether houses hide it from an eye. Those near the eye never do, because their windows can be seen through.
    pub(crate) fn is_behind_houses(&self, build: &Build, eye: Vec3) -> bool {
        let (top, aside) = (self.position + Vec3::Y * 1.4, (eye - self.position).cross(Vec3::Y).normalize_or_zero());
        let is_hidden = |point: Vec3| {
            let (step, length) = (eye - point).normalize_and_length();
            let metres = (length - SEE_THROUGH_DISTANCE).clamp(0.0, FURTHEST_COVER) as u8;
            (1..=metres).any(|along| build.is_in_a_house(point + step * f32::from(along)))
        };
        is_hidden(top + aside * 0.5) && is_hidden(top - aside * 0.5) && is_hidden(top)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Life {
    plan: Arc<Plan>,
    travellers: Vec<Traveller>,
    birds: Vec<Bird>,
    seconds: f32,
    /// From 0 by day to 1 in the evening. It follows slowly, so that smoke does not begin all at once.
    smoke: f32,
}

impl Life {
    /// Takes up a new plan. Whoever still has a home stays where they are.
    pub(crate) fn follow(&mut self, plan: Arc<Plan>) {
        let is_the_first = self.travellers.is_empty() && self.birds.is_empty() && self.smoke == 0.0;
        let mut known: FxHashMap<_, _> =
            self.travellers.drain(..).map(|traveller| (traveller.key(), traveller)).collect();
        let settle = |home: &Arc<plan::Home>| match known.remove(&home.place.key) {
            Some(traveller) => traveller.moved_into(home.clone()),
            None => Traveller::new(home.clone(), is_the_first),
        };
        self.travellers = plan.homes.iter().map(settle).collect();
        birds::follow(&mut self.birds, &plan.perches, is_the_first);
        self.plan = plan;
    }

    /// Lets some seconds pass. In the evening everybody goes home.
    pub(crate) fn advance(&mut self, seconds: f32, is_evening: bool) {
        // The clock goes round, so that it never loses the precision that small steps need.
        self.seconds = (self.seconds + seconds) % (1000.0 * PUFF_SECONDS);
        self.smoke = (self.smoke + if is_evening { seconds } else { -seconds } / PUFF_SECONDS).clamp(0.0, 1.0);
        let taken: FxHashSet<_> = self.travellers.iter().filter_map(Traveller::claim).collect();
        let mut surroundings = Surroundings { is_evening, taken };
        self.travellers.iter_mut().for_each(|traveller| traveller.advance(seconds, &mut surroundings));
        self.birds.retain_mut(|bird| bird.advance(seconds));
    }

    /// Has those who are near look at something that has just been built, and the birds there fly up.
    pub(crate) fn notice(&mut self, point: Vec3) {
        self.travellers.iter_mut().for_each(|traveller| traveller.notice(point));
        self.birds.iter_mut().for_each(|bird| bird.notice(point));
    }

    /// Where each of the townsfolk is who is out of doors.
    pub(crate) fn people(&self) -> impl Iterator<Item = Vec3> {
        let actors = self.travellers.iter().filter_map(|traveller| traveller.actor(0.0));
        actors.filter(|actor| matches!(actor.look, Look::Person(..))).map(|actor| actor.position)
    }

    pub(crate) fn actors(&self) -> impl Iterator<Item = Actor> {
        let travellers = self.travellers.iter().filter_map(|traveller| traveller.actor(self.seconds));
        let smoking = self.plan.flues.iter().filter(|_| self.smoke > 0.0);
        travellers
            .chain(self.birds.iter().map(|bird| bird.actor(self.seconds)))
            .chain(smoking.flat_map(|&flue| self.puffs(flue)))
    }

    fn puffs(&self, flue: Vec3) -> impl Iterator<Item = Actor> {
        (0..PUFFS).map(move |puff| {
            let age =
                (self.seconds / PUFF_SECONDS + f32::from(puff) / f32::from(PUFFS) + flue.x * 0.37 + flue.z * 0.61)
                    .rem_euclid(1.0);
            let position = flue + Vec3::new(0.7 * age * age, 1.5 * age, 0.15 * (5.0 * age + flue.x).sin() * age);
            Actor {
                look: Look::Smoke,
                position,
                yaw: 2.0 * age + f32::from(puff),
                scale: self.smoke * (0.3 + 2.0 * age) * (1.0 - age).sqrt(),
            }
        })
    }
}

/// Seeded random numbers. Each traveller and bird has its own, so that an edit elsewhere changes nothing for it.
#[derive(Clone, Debug)]
struct Luck(u64);

impl Luck {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        self.0 = scramble(self.0.wrapping_add(1));
        least + (most - least) * (self.0 % 4096) as f32 / 4096.0
    }

    /// One of some choices, unless there are none.
    fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.between(0.0, choices.len() as f32) as usize)
    }
}

/// The yaw of something that faces in a direction.
fn yaw_towards(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}
