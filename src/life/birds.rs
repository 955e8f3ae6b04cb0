//! Birds, which sit on ridges and fly round when something is built near them.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::places::Place;
use super::{Actor, Look, Luck, yaw_towards};

/// Something that is built within this many metres sends a bird up.
const SHYNESS: f32 = 10.0;
/// How many seconds a flight takes.
const FLIGHT: f32 = 8.0;

#[derive(Debug)]
pub(super) struct Bird {
    perch: Place,
    luck: Luck,
    /// How much of its flight it has done, from 0 to 1.
    flight: Option<f32>,
    /// The seconds until it flies up by itself.
    patience: f32,
    /// Its flight is a circle with this radius, which leaves the perch at this yaw.
    radius: f32,
    yaw: f32,
    /// A bird that has just come, or has lost its perch, is seen only on one half of its flight.
    visit: Visit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Visit {
    Arriving,
    Staying,
    Leaving,
}

/// Sends off the birds whose perches have gone, and brings one to each perch that is new.
pub(super) fn follow(birds: &mut Vec<Bird>, perches: &[Place], are_there_already: bool) {
    let mut empty: FxHashSet<_> = perches.iter().map(|perch| perch.key).collect();
    for bird in birds.iter_mut().filter(|bird| bird.visit != Visit::Leaving && !empty.remove(&bird.perch.key)) {
        (bird.visit, bird.flight) = (Visit::Leaving, Some(bird.flight.map_or(0.0, |done| done.min(0.4))));
    }
    birds.extend(perches.iter().filter(|perch| empty.contains(&perch.key)).map(|&perch| {
        let mut luck = Luck(perch.key);
        let (patience, radius, yaw) = (luck.between(20.0, 120.0), luck.between(2.5, 5.0), luck.between(0.0, TAU));
        let (flight, visit) = if are_there_already { (None, Visit::Staying) } else { (Some(0.5), Visit::Arriving) };
        Bird { perch, luck, flight, patience, radius, yaw, visit }
    }));
}

impl Bird {
    pub(super) fn notice(&mut self, point: Vec3) {
        if self.perch.point.distance(point) < SHYNESS {
            self.patience = self.patience.min(self.luck.between(0.0, 0.25));
        }
    }

    /// Lets time pass, and says whether the bird is still here.
    pub(super) fn advance(&mut self, seconds: f32) -> bool {
        self.patience -= seconds;
        match self.flight.map(|done| done + seconds / FLIGHT) {
            Some(1.0..) => {
                (self.flight, self.visit, self.patience) = (None, Visit::Staying, self.luck.between(40.0, 160.0))
            }
            Some(done) => self.flight = Some(done),
            None => self.flight = (self.patience <= 0.0).then_some(0.0),
        }
        self.visit != Visit::Leaving || self.flight < Some(0.5)
    }

    fn position(&self, done: f32) -> Vec3 {
        let on_the_circle = |angle: f32| Vec3::new(-angle.cos(), 0.0, angle.sin()) * self.radius;
        self.perch.point + on_the_circle(self.yaw + TAU * done) - on_the_circle(self.yaw)
            + Vec3::Y * 3.5 * (PI * done).sin()
    }

    pub(super) fn actor(&self, seconds: f32) -> Actor {
        let Some(done) = self.flight else {
            // Now and then it looks another way.
            let glance = ((seconds * 0.4 + self.radius).floor() * 2.4).sin();
            return Actor { look: Look::PerchedBird, position: self.perch.point, yaw: self.yaw + glance, scale: 1.0 };
        };
        let (position, wings_are_up) = (self.position(done), (seconds * 5.0 + self.radius).fract() < 0.5);
        let scale = if self.visit == Visit::Staying { 1.0 } else { (8.0 * (done - 0.5).abs()).min(1.0) };
        Actor {
            look: Look::FlyingBird { wings_are_up },
            position,
            yaw: yaw_towards(self.position(done + 0.01) - position),
            scale,
        }
    }
}
