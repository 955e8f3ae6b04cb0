//! Who lives where, and the routes that they take. After an edit, only the routes that it touches are searched again.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Luck;
use super::places::{Place, Purpose, places_in};
use super::route::{Going, Route, search};
use crate::build::Build;
use crate::space::{Cell, CellBox, LotPos};

const MAX_TOWNSFOLK: usize = 300;
const MAX_BOATS: usize = 12;
const MAX_BIRDS: usize = 100;
const MAX_CHIMNEYS: usize = 200;
/// Boats moor at least this many metres apart.
const BERTH: f32 = 6.0;
/// How many cells from home anybody goes.
const RANGE: i32 = 36;
/// How many cells away a block can change a place, and a route.
const PLACE_INFLUENCE: i32 = 10;
const ROUTE_INFLUENCE: i32 = 3;

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub(super) homes: Vec<Arc<Home>>,
    pub(super) perches: Vec<Place>,
    pub(super) flues: Vec<Vec3>,
}

#[cfg(feature = "bench")]
impl Plan {
    pub(crate) fn home_count(&self) -> usize {
        self.homes.len()
    }
}

/// A door or a mooring, with the routes that lead from it.
#[derive(Debug)]
pub(super) struct Home {
    pub place: Place,
    pub routes: Vec<Arc<Route>>,
    /// The keys of the places to which there is no way, each with the cells that were tried. An outing has no key.
    dead_ends: Vec<(Option<u64>, CellBox)>,
}

#[derive(Debug, Default)]
pub(crate) struct Planner {
    /// The build that the plan is right for.
    build: Option<Build>,
    places: FxHashMap<LotPos, Vec<Place>>,
    plan: Arc<Plan>,
    /// How many routes the latest update searched for.
    pub searches: usize,
}

fn lots_in(cells: CellBox) -> impl Iterator<Item = LotPos> {
    let [first, last] = [cells.min, Cell(cells.end() - 1)].map(|cell| LotPos::of(cell).0);
    CellBox::new(Cell(first), last - first + 1).cells().map(|lot| LotPos(lot.0))
}

impl Planner {
    /// Makes the plan right for a build.
    pub(crate) fn update(&mut self, build: &Build) -> Arc<Plan> {
        let differences = self.build.replace(build.clone()).and_then(|old| build.differences_from(&old));
        let changed = differences.unwrap_or_else(|| {
            (self.places, self.plan) = Default::default();
            build.parcels().map(|pos| pos.cells()).collect()
        });
        let lots: FxHashSet<_> = changed.iter().flat_map(|cells| lots_in(cells.grown(PLACE_INFLUENCE))).collect();
        for lot in lots {
            match places_in(build, lot.cells()) {
                places if places.is_empty() => self.places.remove(&lot),
                places => self.places.insert(lot, places),
            };
        }

        let mut moorings: Vec<Place> = Vec::new();
        for place in self.chosen(Purpose::Mooring, 16 * MAX_BOATS) {
            if moorings.len() < MAX_BOATS && moorings.iter().all(|other| other.point.distance(place.point) > BERTH) {
                moorings.push(place);
            }
        }
        let known: FxHashMap<_, _> = self.plan.homes.iter().map(|home| (home.place.key, home.clone())).collect();
        self.searches = 0;
        let places = self.chosen(Purpose::Door, MAX_TOWNSFOLK).into_iter().chain(moorings);
        let homes = places
            .map(|place| self.home(build, place, known.get(&place.key).filter(|old| old.place == place), &changed))
            .collect();
        let mut perches = self.chosen(Purpose::Perch, 3 * MAX_BIRDS);
        perches.retain(|perch| perch.key % 3 == 0);
        let flues = self.chosen(Purpose::Chimney, MAX_CHIMNEYS).iter().map(|chimney| chimney.point).collect();
        self.plan = Arc::new(Plan { homes, perches, flues });
        self.plan.clone()
    }

    /// Up to `most` of the places that have a purpose. They are those with the lowest keys, so an edit changes few.
    fn chosen(&self, purpose: Purpose, most: usize) -> Vec<Place> {
        let mut places: Vec<_> =
            self.places.values().flatten().filter(|place| place.purpose == purpose).copied().collect();
        places.sort_unstable_by_key(|place| place.key);
        places.truncate(most);
        places
    }

    /// A home with its routes. Those of `old` are kept, unless one of the `changed` boxes touches them.
    fn home(&mut self, build: &Build, place: Place, old: Option<&Arc<Home>>, changed: &[CellBox]) -> Arc<Home> {
        let range = CellBox::new(place.cell, IVec3::ONE).grown(RANGE);
        let reach = old.iter().flat_map(|old| &old.routes).flat_map(|route| &route.cells);
        let reach = reach.fold(range, |reach, &cell| reach.union(CellBox::new(cell, IVec3::ONE)));
        let near: Vec<_> = changed
            .iter()
            .map(|cells| cells.grown(ROUTE_INFLUENCE))
            .filter(|cells| cells.intersection(reach).is_some())
            .collect();
        if let Some(old) = old.filter(|_| near.is_empty()) {
            return old.clone();
        }
        let mut home = Home { place, routes: Vec::new(), dead_ends: Vec::new() };
        for wish in self.wishes(place, range, old).into_iter().map(Some).chain([None]) {
            let key = wish.map(|wish| wish.key);
            let is_good = |route: &&Arc<Route>| {
                wish.map_or(route.to.purpose == Purpose::Outing, |wish| route.to == wish)
                    && !near.iter().any(|cells| route.cells.iter().any(|&cell| cells.contains(cell)))
            };
            let is_still_shut = |&&(own, tried): &&(Option<u64>, CellBox)| {
                own == key && near.iter().all(|cells| cells.intersection(tried).is_none())
            };
            if let Some(route) = old.and_then(|old| old.routes.iter().find(is_good)) {
                home.routes.push(route.clone());
            } else if let Some(&dead_end) = old.and_then(|old| old.dead_ends.iter().find(is_still_shut)) {
                home.dead_ends.push(dead_end);
            } else {
                self.searches += 1;
                match search(build, &place, wish.map(|wish| wish.cell)) {
                    Ok(cells) => {
                        let last = cells[cells.len() - 1];
                        let outing =
                            || Place::new(Purpose::Outing, Going::from(&place).point_in(build, last), Vec3::ZERO, last);
                        home.routes.push(Arc::new(Route::new(build, &place, wish.unwrap_or_else(outing), cells)));
                    }
                    Err(tried) => home.dead_ends.push((key, tried)),
                }
            }
        }
        Arc::new(home)
    }

    /// The places in `range` that whoever lives at a place would like to go to. They keep to those that they have
    /// been to, so that a new house does not send the whole street another way.
    fn wishes(&self, home: Place, range: CellBox, old: Option<&Arc<Home>>) -> Vec<Place> {
        let level = CellBox::new(Cell(range.min.0.with_y(home.cell.0.y - 12)), range.size.with_y(24));
        let mut near: Vec<_> = lots_in(level)
            .filter_map(|lot| self.places.get(&lot))
            .flatten()
            .filter(|place| place.cell != home.cell)
            .collect();
        let is_known = |place: &Place| old.is_some_and(|old| old.routes.iter().any(|route| route.to.key == place.key));
        // Near places are likelier, and so are those on the same level, to which there is more often a way.
        let remoteness = |place: &Place| {
            ((place.point - home.point) * Vec3::new(1.0, 4.0, 1.0)).length()
                * Luck(home.key ^ place.key).between(1.0, 3.0)
        };
        near.sort_by_cached_key(|place| (!is_known(place), (100.0 * remoteness(place)) as u32, place.key));
        let wanted: &[_] = match Going::from(&home) {
            Going::OnFoot => &[(Purpose::Door, 2), (Purpose::Seat, 1), (Purpose::Stall, 1)],
            Going::Afloat => &[],
        };
        wanted
            .iter()
            .flat_map(|&(purpose, count)| near.iter().filter(move |place| place.purpose == purpose).take(count))
            .map(|&&place| place)
            .collect()
    }
}
