//! One of the townsfolk, or a boat. Each rests at home, goes along one of its routes, stays a while, and comes back.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::models::OUTFITS;
use super::places::Purpose;
use super::plan::Home;
use super::route::{Going, Route};
use super::{Actor, Look, Luck, Pose, yaw_towards};

/// Speeds on foot and afloat, in metres a second.
const SPEEDS: [f32; 2] = [0.85, 0.6];
/// How many radians a second each can turn.
const TURNING: [f32; 2] = [7.0, 0.9];
/// How many metres a walker covers in two steps.
const STRIDE: f32 = 0.55;
/// Something that is built within this many metres is looked at.
const CURIOSITY: f32 = 9.0;
/// Over this many metres inside a door, a walker grows from nothing to their full size.
const THRESHOLD: f32 = 0.3;

pub(super) struct Surroundings {
    pub is_evening: bool,
    /// The keys of the seats and the places at stalls that somebody is at or is going to.
    pub taken: FxHashSet<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Going,
    /// With this many seconds left.
    Staying(f32),
    Returning,
}

#[derive(Debug)]
struct Trip {
    route: Arc<Route>,
    /// The metres from home along the route.
    distance: f32,
    stage: Stage,
}

#[derive(Debug)]
pub(super) struct Traveller {
    home: Arc<Home>,
    luck: Luck,
    trip: Option<Trip>,
    /// The seconds until the next trip.
    rest: f32,
    position: Vec3,
    yaw: f32,
    /// What it is looking at, and for how many more seconds.
    watching: Option<(Vec3, f32)>,
}

impl Traveller {
    /// One who `is_about` begins somewhere along a route, so that a town that has just been opened is not deserted.
    pub(super) fn new(home: Arc<Home>, is_about: bool) -> Self {
        let mut luck = Luck(home.place.key);
        let route = luck.pick(&home.routes).filter(|route| is_about && route.to.purpose != Purpose::Seat).cloned();
        let trip = route.map(|route| Trip { distance: luck.between(0.0, route.length()), route, stage: Stage::Going });
        let position = trip.as_ref().map_or(home.place.point, |trip| trip.route.at(trip.distance));
        Self {
            rest: luck.between(1.0, 4.0),
            yaw: yaw_towards(home.place.facing),
            home,
            luck,
            trip,
            position,
            watching: None,
        }
    }

    pub(super) fn key(&self) -> u64 {
        self.home.place.key
    }

    /// The same traveller, with a home whose routes may be new. If its own has gone, it takes the one that passes
    /// nearest, and if none is near it is back at home.
    pub(super) fn moved_into(mut self, home: Arc<Home>) -> Self {
        if let Some(trip) = self.trip.take_if(|trip| !home.routes.iter().any(|route| Arc::ptr_eq(route, &trip.route))) {
            let gap = |route: &Route| route.at(route.nearest_to(self.position)).distance(self.position);
            let near = home.routes.iter().filter(|route| gap(route) < 1.5);
            self.trip =
                near.min_by_key(|route| (route.to != trip.route.to, (100.0 * gap(route)) as u32)).map(|route| {
                    let stage = if route.to == trip.route.to { trip.stage } else { Stage::Returning };
                    Trip { route: route.clone(), distance: route.nearest_to(self.position), stage }
                });
        }
        if self.trip.is_none() {
            self.position = home.place.point;
        }
        Self { home, ..self }
    }

    /// The key of the place that it keeps for itself.
    pub(super) fn claim(&self) -> Option<u64> {
        let place = self.trip.as_ref().filter(|trip| trip.stage != Stage::Returning)?.route.to;
        matches!(place.purpose, Purpose::Seat | Purpose::Stall).then_some(place.key)
    }

    pub(super) fn notice(&mut self, point: Vec3) {
        let is_out_on_foot = self.trip.is_some() && Going::from(&self.home.place) == Going::OnFoot;
        if is_out_on_foot && self.position.distance(point) < CURIOSITY {
            self.watching = Some((point, self.luck.between(2.0, 4.5)));
        }
    }

    pub(super) fn advance(&mut self, seconds: f32, surroundings: &mut Surroundings) {
        let going = Going::from(&self.home.place) as usize;
        self.watching = self.watching.map(|(point, left)| (point, left - seconds)).filter(|&(_, left)| left > 0.0);
        let Some(trip) = &mut self.trip else { return self.wait(seconds, surroundings) };
        let (to, step) = (trip.route.to, if self.watching.is_some() { 0.0 } else { SPEEDS[going] * seconds });
        let is_visiting = to.purpose == Purpose::Door;
        trip.stage = match trip.stage {
            Stage::Going if surroundings.is_evening => Stage::Returning,
            Stage::Going if trip.distance >= trip.route.length() => Stage::Staying(if to.purpose == Purpose::Seat {
                self.luck.between(15.0, 40.0)
            } else {
                self.luck.between(3.0, 9.0)
            }),
            // A visitor who is indoors when the evening comes stays the night.
            Stage::Staying(left) if surroundings.is_evening && is_visiting => Stage::Staying(left),
            Stage::Staying(left) if left > 0.0 && !surroundings.is_evening => Stage::Staying(left - seconds),
            Stage::Staying(_) => Stage::Returning,
            stage => stage,
        };
        let onwards = match trip.stage {
            Stage::Going => 1.0,
            Stage::Staying(_) => 0.0,
            Stage::Returning => -1.0,
        };
        trip.distance = (trip.distance + onwards * step).clamp(0.0, trip.route.length());
        let on_the_line = trip.route.at(trip.distance);
        let is_seated = onwards == 0.0 && to.purpose == Purpose::Seat;
        let heading = match self.watching {
            Some((point, _)) if !is_seated => point - self.position,
            _ if onwards == 0.0 => to.facing,
            _ => trip.route.at(trip.distance + 0.4 * onwards) - on_the_line,
        };
        // The position follows the line smoothly, so that a new route or a seat is not jumped to.
        self.position = self.position.lerp(if is_seated { to.point } else { on_the_line }, (8.0 * seconds).min(1.0));
        if trip.stage == Stage::Returning && trip.distance == 0.0 {
            (self.trip, self.rest) = (None, self.luck.between(2.0, 8.0) * (1 + 2 * going) as f32);
        }
        self.turn(heading, TURNING[going] * seconds);
    }

    fn wait(&mut self, seconds: f32, surroundings: &mut Surroundings) {
        self.rest -= if surroundings.is_evening { 0.0 } else { seconds };
        self.turn(self.home.place.facing, TURNING[Going::from(&self.home.place) as usize] * seconds);
        if self.rest <= 0.0 {
            let route = self.luck.pick(&self.home.routes).filter(|route| !surroundings.taken.contains(&route.to.key));
            self.trip = route.map(|route| Trip { route: route.clone(), distance: 0.0, stage: Stage::Going });
            surroundings.taken.extend(self.claim());
            self.rest = self.luck.between(1.0, 3.0);
        }
    }

    fn turn(&mut self, towards: Vec3, most: f32) {
        if towards.with_y(0.0).length() > 0.01 {
            self.yaw += ((yaw_towards(towards) - self.yaw + PI).rem_euclid(TAU) - PI).clamp(-most, most);
        }
    }

    /// What to draw at a time, unless it is indoors.
    pub(super) fn actor(&self, seconds: f32) -> Option<Actor> {
        let outfit = (self.key() / 7 % u64::from(OUTFITS)) as u8;
        if Going::from(&self.home.place) == Going::Afloat {
            let position = self.position + Vec3::Y * 0.025 * (1.3 * seconds + f32::from(outfit)).sin();
            return Some(Actor {
                look: Look::Boat { outfit, is_sailing: self.trip.is_some() },
                position,
                yaw: self.yaw,
                scale: 1.0,
            });
        }
        let Trip { route, distance, stage } = self.trip.as_ref()?;
        let to_go = if route.to.purpose == Purpose::Door { route.length() - distance } else { f32::MAX };
        let (scale, beat) = ((distance.min(to_go) / THRESHOLD).min(1.0), distance / STRIDE * 4.0);
        let pose = match stage {
            Stage::Staying(_) if route.to.purpose == Purpose::Seat => Pose::Sitting,
            Stage::Staying(_) => Pose::Standing,
            _ if self.watching.is_some() => Pose::Standing,
            _ => [Pose::LeftFootForward, Pose::Standing, Pose::RightFootForward, Pose::Standing][beat as usize % 4],
        };
        // They differ a little in height.
        let scale = scale * (0.9 + (self.key() / 91 % 4) as f32 * 0.04);
        (scale > 0.0).then_some(Actor {
            look: Look::Person(outfit, pose),
            position: self.position,
            yaw: self.yaw,
            scale,
        })
    }
}
