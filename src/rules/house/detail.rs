//! Chooses houses' details with the solver, changing as few as it can.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entrance::missing_doors;
use super::site::{Bearing, Site};
use super::{shaped_by, starting_at, starting_in, style, within};
use crate::build::{Block, Build, DetailCause, Op, Transaction};
use crate::catalog::KindId;
use crate::catalog::house::{Details, Style};
use crate::solver::{Problem, Relation, Variants, scramble};
use crate::space::{Cell, CellBox, Side, covering_boxes};

const BACKTRACKS: u32 = 200;
/// When the solver finds no answer, the neighbouring sites are chosen again too, up to this many times.
/// After that the sites are made plain.
const WIDENINGS: usize = 2;
const PLAIN: u8 = 0;

/// Brings the details around everything that a transaction has done into line with the rules.
pub(crate) fn follow(transaction: &mut Transaction) {
    if !transaction.build().has_houses() {
        return;
    }
    if transaction.ops().iter().any(|op| op.shift().is_some_and(|shift| shift != IVec3::ZERO)) {
        mend_all(transaction);
    }
    let build = transaction.build();
    let mut seen = FxHashSet::default();
    let houses = covering_boxes(transaction.ops().iter().filter_map(|op| op.cells(build)))
        .into_iter()
        .flat_map(|cells| shaped_by(build, cells))
        .filter(|house| seen.insert(house.at));
    let mut touched: Vec<_> = houses.collect();
    let changes = by_kind(build, touched.iter().copied()).flat_map(|(mut plan, houses)| {
        for site in houses.iter().flat_map(|house| Site::all_of(house.at)) {
            // A plain site is either new or newly uncovered. The sites to its left and right are chosen
            // again with it, because otherwise no balcony could ever continue from one wall to the next.
            if plan.choice(site) == PLAIN && plan.free(site) {
                site.neighbours()
                    .filter(|(bearing, _)| *bearing != Bearing::Near)
                    .for_each(|(_, next)| _ = plan.free(next));
            }
            plan.free_if_broken(site);
        }
        plan.solve(0)
    });
    let changes: Vec<_> = changes.collect();
    touched.extend(
        transaction.ops().iter().filter_map(|op| if let Op::Detail(house, ..) = op { Some(*house) } else { None }),
    );
    for (house, details) in changes {
        transaction.detail(house, details, DetailCause::Surroundings);
    }
    for site in missing_doors(transaction.build(), touched.iter().map(|house| house.at)) {
        for (house, details) in with_a_door(transaction.build(), site) {
            transaction.detail(house, details, DetailCause::Surroundings);
        }
    }
}

/// The houses that change if a site is given a door, and their new details. The sites around it make way.
fn with_a_door(build: &Build, site: Site) -> Vec<(Block, Details)> {
    let Some((mut plan, _)) = by_kind(build, starting_at(build, site.at).into_iter()).next() else { return Vec::new() };
    if !plan.free(site) {
        return Vec::new();
    }
    let doors =
        plan.style.details.iter().enumerate().filter(|(_, detail)| detail.is_entrance() && detail.stands_alone());
    plan.sites[0].1 &= doors.map(|(place, _)| 1 << place).sum::<Variants>();
    // If no answer has the door, the walls stay as they are.
    let has_the_door =
        |(house, details): &(Block, Details)| house.at == site.at && details.0[site.side as usize] != PLAIN;
    Some(plan.solve(0)).filter(|changes| changes.iter().any(has_the_door)).unwrap_or_default()
}

/// Mends the details that break a rule. Which way a detail on a roof faces depends on its house's place, so any of
/// those may be in something's way once every block has shifted.
fn mend_all(transaction: &mut Transaction) {
    let build = transaction.build();
    let houses = build.parcels().flat_map(|parcel| starting_in(build, parcel.cells()));
    let changes = by_kind(build, houses).flat_map(|(mut plan, houses)| {
        houses.iter().for_each(|house| plan.free_if_broken(Site { at: house.at, side: Side::Up }));
        plan.solve(0)
    });
    for (house, details) in changes.collect::<Vec<_>>() {
        transaction.detail(house, details, DetailCause::Surroundings);
    }
}

/// Chooses details for a loaded build's houses within `undetailed`, and mends any that break a rule.
pub(crate) fn complete(build: &mut Build, undetailed: &[CellBox]) {
    let fresh: FxHashSet<_> =
        undetailed.iter().flat_map(|&region| within(build, region)).map(|house| house.at).collect();
    if !build.has_houses() {
        return;
    }
    for parcel in build.parcels().collect::<Vec<_>>() {
        let houses = starting_in(build, parcel.cells());
        let changes = by_kind(build, houses).flat_map(|(mut plan, houses)| {
            for site in houses.iter().flat_map(|house| Site::all_of(house.at)) {
                if fresh.contains(&site.at) {
                    plan.free(site);
                }
                plan.free_if_broken(site);
            }
            plan.solve(0)
        });
        for (house, details) in changes.collect::<Vec<_>>() {
            build.replay(Op::Detail(house, details, DetailCause::Surroundings));
        }
    }
    let in_order = undetailed.iter().flat_map(|&region| within(build, region)).map(|house| house.at);
    for site in missing_doors(build, in_order) {
        for (house, details) in with_a_door(build, site) {
            build.replay(Op::Detail(house, details, DetailCause::Surroundings));
        }
    }
}

/// Gives a house other details, and says whether there were any to give.
pub(crate) fn reroll(transaction: &mut Transaction, house: Block) -> bool {
    let salt = house.details.0.into_iter().fold(0, |so_far, detail| scramble(so_far ^ u64::from(detail)));
    let attempt = |number: u64| {
        let (mut plan, _) = by_kind(transaction.build(), [house].into_iter()).next()?;
        Site::all_of(house.at).for_each(|site| _ = plan.free(site));
        // The middle of a balcony cannot change alone.
        (0..number / 4).for_each(|_| plan.widen());
        Some(plan.solve(salt.wrapping_add(number)))
            .filter(|changes| changes.iter().any(|(changed, _)| changed.at == house.at))
    };
    let changes = (0..12).find_map(attempt).unwrap_or_default();
    changes.iter().for_each(|&(house, details)| transaction.detail(house, details, DetailCause::Reroll));
    !changes.is_empty()
}

/// Details know only of neighbours of the same kind, so each kind is a problem of its own.
fn by_kind(build: &Build, houses: impl Iterator<Item = Block>) -> impl Iterator<Item = (Plan<'_>, Vec<Block>)> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    houses.for_each(|house| kinds.entry(house.kind).or_default().push(house));
    kinds.into_iter().filter_map(|(kind, houses)| {
        Some((
            Plan { build, kind, style: style(build, houses[0])?, sites: Vec::new(), places: FxHashMap::default() },
            houses,
        ))
    })
}

/// The sites whose details are to be chosen again.
struct Plan<'a> {
    build: &'a Build,
    kind: KindId,
    style: &'a Style,
    /// Each with what its surroundings allow.
    sites: Vec<(Site, Variants)>,
    places: FxHashMap<Site, usize>,
}

impl Plan<'_> {
    fn house(&self, at: Cell) -> Option<Block> {
        starting_at(self.build, at).filter(|house| house.kind == self.kind)
    }

    /// The detail that a site has now. A site with no house counts as plain, since no detail can continue there.
    fn choice(&self, site: Site) -> u8 {
        self.house(site.at).map_or(PLAIN, |house| site.choice(house))
    }

    /// Adds a site to those to be chosen again, unless it is pinned, or is plain and can be nothing else. Says whether the site
    /// is now among them.
    fn free(&mut self, site: Site) -> bool {
        let Some(house) = self.house(site.at).filter(|house| !house.pinned.has(site.side)) else { return false };
        if let Entry::Vacant(entry) = self.places.entry(site) {
            let surroundings = site.surroundings(self.build, self.style);
            let allowed =
                self.style.details.iter().enumerate().filter(|(_, detail)| surroundings.allow(self.build, detail));
            let allowed: Variants = allowed.map(|(place, _)| 1 << place).sum();
            if allowed == 1 << PLAIN && site.choice(house) == PLAIN {
                return false;
            }
            entry.insert(self.sites.len());
            self.sites.push((site, allowed));
        }
        true
    }

    fn free_if_broken(&mut self, site: Site) {
        let own = self.choice(site);
        if own == PLAIN || self.places.contains_key(&site) {
            return;
        }
        let fits = site.surroundings(self.build, self.style).allow(self.build, &self.style.details[usize::from(own)]);
        if !fits || site.neighbours().any(|(bearing, other)| !self.agrees(own, bearing, self.choice(other))) {
            self.free(site);
        }
    }

    fn agrees(&self, own: u8, bearing: Bearing, other: u8) -> bool {
        let (relation, backwards) = self.relation(bearing);
        relation.allowed(1 << own, backwards) >> other & 1 == 1
    }

    /// The relation from a site to its neighbour, and whether it is read backwards.
    fn relation(&self, bearing: Bearing) -> (&Relation, bool) {
        (if bearing == Bearing::Near { &self.style.near } else { &self.style.in_line }, bearing == Bearing::Left)
    }

    fn widen(&mut self) {
        for index in 0..self.sites.len() {
            self.sites[index].0.neighbours().for_each(|(_, next)| _ = self.free(next));
        }
    }

    fn attempt(&self, seed: u64) -> Option<Vec<usize>> {
        let mut problem = Problem::new(&self.style.details.iter().map(|detail| detail.weight).collect::<Vec<_>>());
        let mut nodes = Vec::new();
        for &(site, allowed) in &self.sites {
            let fixed = site.neighbours().filter(|(_, other)| !self.places.contains_key(other));
            nodes.push(problem.node(fixed.fold(allowed, |allowed, (bearing, other)| {
                let (relation, backwards) = self.relation(bearing);
                allowed & relation.allowed(1 << self.choice(other), !backwards)
            })));
            for (bearing, other) in site.neighbours() {
                if let Some(&earlier) = self.places.get(&other).and_then(|&place| nodes[..nodes.len() - 1].get(place)) {
                    let ((relation, backwards), own) = (self.relation(bearing), nodes[nodes.len() - 1]);
                    if backwards { problem.link(earlier, relation, own) } else { problem.link(own, relation, earlier) }
                }
            }
        }
        problem.solve(seed, BACKTRACKS).ok()
    }

    /// The houses that change, and their new details.
    fn solve(mut self, salt: u64) -> Vec<(Block, Details)> {
        let Some((first, _)) = self.sites.first() else { return Vec::new() };
        let seed = scramble(self.build.seed ^ first.hash()) ^ salt;
        let answer = (0..=WIDENINGS).find_map(|round| {
            if round > 0 {
                self.widen();
            }
            self.attempt(seed)
        });
        let answer = answer.unwrap_or_else(|| self.give_up());

        let mut houses = FxHashMap::<Cell, Details>::default();
        let mut order = Vec::new();
        for (&(site, _), choice) in self.sites.iter().zip(answer) {
            let Some(house) = self.house(site.at) else { continue };
            let details = houses.entry(site.at).or_insert_with(|| {
                order.push(house);
                house.details
            });
            details.0[site.side as usize] = choice as u8;
        }
        order
            .into_iter()
            .map(|house| (house, houses[&house.at]))
            .filter(|(house, details)| house.details != *details)
            .collect()
    }

    /// Makes every site plain, and also each neighbour whose detail would otherwise continue into a plain wall.
    fn give_up(&mut self) -> Vec<usize> {
        let mut index = 0;
        while let Some(&(site, _)) = self.sites.get(index) {
            for (bearing, other) in site.neighbours() {
                if !self.agrees(PLAIN, bearing, self.choice(other)) {
                    self.free(other);
                }
            }
            index += 1;
        }
        vec![PLAIN.into(); self.sites.len()]
    }
}
