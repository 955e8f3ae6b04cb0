//! Divides a step into parts that are each taken back whole or left whole, and decides which is which.
//!
//! Taking back half of a move would lose a block or double it. So these belong to one part:
//!
//! - a block that went, and the blocks that came into its cells;
//! - a block that went from one place, and one of the same kind that came to another;
//! - the blocks of a welded piece, and those of a figure;
//! - a new version of a kind, and the blocks of both versions.

use std::collections::VecDeque;
use std::hash::Hash;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Ownership, is_same_work};
use crate::build::{Block, Build, Leftover, Op, Place, Weld};
use crate::catalog::KindId;
use crate::edit::claims::Subject;
use crate::edit::difference::PlaceChange;

/// What of a step is to be taken back, and what must be left.
pub(super) struct Verdict {
    pub places: Vec<PlaceChange>,
    pub renames: Vec<(KindId, KindId)>,
    pub leftovers: Vec<Leftover>,
}

impl PlaceChange {
    pub(super) fn leftover(&self) -> Option<Leftover> {
        self.after.or(self.before).map(Leftover::Block)
    }
}

/// A step, and the build in which it is to be taken back. Its items are numbered: first places, then renames.
struct Case<'a> {
    build: &'a Build,
    places: &'a [PlaceChange],
    renames: &'a [(KindId, KindId)],
    indices: FxHashMap<Place, usize>,
    origin: IVec3,
    ownership: Ownership<'a>,
}

impl Verdict {
    /// `places` are measured in the build's own cells, which are `origin` away from those of the claims.
    pub(super) fn on(
        build: &Build,
        places: &[PlaceChange],
        renames: &[(KindId, KindId)],
        origin: IVec3,
        ownership: Ownership,
    ) -> Self {
        let indices = places.iter().enumerate().map(|(index, change)| (change.place, index)).collect();
        let case = Case { build, places, renames, indices, origin, ownership };
        let mut parts = Parts::of_one_item_each(places.len() + renames.len());
        case.link_overlaps(&mut parts);
        case.link_moves(&mut parts);
        case.link_wholes(&mut parts);

        let are_places_free = places.iter().map(|place| case.is_as_it_was_left(place) && case.can_restore(place));
        let are_renames_free = renames.iter().map(|&(_, to)| case.has_every_block_of(to));
        let mut is_part_left = vec![false; places.len() + renames.len()];
        for (item, is_free) in are_places_free.chain(are_renames_free).enumerate() {
            is_part_left[parts.find(item)] |= !is_free;
        }

        let mut verdict = Self { places: Vec::new(), renames: Vec::new(), leftovers: Vec::new() };
        for (item, place) in places.iter().enumerate() {
            if is_part_left[parts.find(item)] {
                verdict.leftovers.extend(place.leftover());
            } else {
                verdict.places.push(*place);
            }
        }
        for (item, &(from, to)) in (places.len()..).zip(renames) {
            if is_part_left[parts.find(item)] {
                verdict.leftovers.push(Leftover::Kind(to));
            } else {
                verdict.renames.push((from, to));
            }
        }
        verdict
    }
}

/// Something that several blocks make up together.
#[derive(PartialEq, Eq, Hash)]
enum Whole {
    Piece(Weld),
    /// The figure in the column at this X and Z.
    Figure(i32, i32),
}

impl Case<'_> {
    fn index_of(&self, block: Block) -> Option<usize> {
        self.indices.get(&Place::of(block, self.build.catalog())).copied()
    }

    fn subject(&self, place: Place) -> Subject {
        Subject::Place(place.shifted(-self.origin))
    }

    /// Whether the step itself put a block of the build there.
    fn has_added(&self, block: Block) -> bool {
        self.index_of(block).is_some_and(|index| is_same_work(self.places[index].after, Some(block)))
    }

    fn link_overlaps(&self, parts: &mut Parts) {
        let catalog = self.build.catalog();
        let mut arrivals = self.build.emptied();
        for block in self.places.iter().filter_map(|place| place.after) {
            if arrivals.cells().encloses(block.room(catalog)) && arrivals.in_the_way_of(block).next().is_none() {
                arrivals.replay(Op::Add(block));
            }
        }
        for (index, gone) in self.places.iter().enumerate().filter_map(|(index, place)| Some((index, place.before?))) {
            let overlapping = arrivals.in_the_way_of(gone);
            overlapping.filter_map(|block| self.index_of(block)).for_each(|other| parts.link(index, other));
        }
    }

    /// Blocks that look alike are paired first. The rest go by kind, since a block can be painted while it is carried.
    fn link_moves(&self, parts: &mut Parts) {
        let mut unpaired: Vec<_> = self.places.iter().map(|place| [place.before, place.after]).collect();
        pair_moves(&mut unpaired, |block| (block.kind, block.colour, block.state), parts);
        pair_moves(&mut unpaired, |block| block.kind, parts);
    }

    fn link_wholes(&self, parts: &mut Parts) {
        let renames = (self.places.len()..).zip(self.renames);
        let renamed: FxHashMap<_, _> = renames.flat_map(|(item, &(from, to))| [(from, item), (to, item)]).collect();
        let mut first_items = FxHashMap::default();
        for (index, place) in self.places.iter().enumerate() {
            for block in [place.before, place.after].into_iter().flatten() {
                let is_figure = self.build.catalog()[block.kind].is_figure();
                let figure = is_figure.then_some(Whole::Figure(block.at.0.x, block.at.0.z));
                for whole in block.weld.map(Whole::Piece).into_iter().chain(figure) {
                    parts.link(index, *first_items.entry(whole).or_insert(index));
                }
                if let Some(&rename) = renamed.get(&block.kind) {
                    parts.link(index, rename);
                }
            }
        }
    }

    /// Whether the block that the step put here is still its own, and nobody has welded anything to it since.
    fn is_as_it_was_left(&self, change: &PlaceChange) -> bool {
        let Some(block) = change.after else { return true };
        let (catalog, subject) = (self.build.catalog(), self.subject(change.place));
        let is_welded_on_later = |other: Block| {
            let claim = self.ownership.claims.get(self.subject(Place::of(other, catalog)));
            other.weld == block.weld && self.index_of(other).is_none() && claim > self.ownership.own_claim(subject)
        };
        self.ownership.owns(subject)
            && is_same_work(change.place.occupant(self.build), change.after)
            && (block.weld.is_none() || !self.build.touching(block.cells(catalog)).any(is_welded_on_later))
    }

    /// Whether the block that was here before can come back, once the step's own blocks have gone.
    fn can_restore(&self, change: &PlaceChange) -> bool {
        let Some(block) = change.before else { return true };
        let (catalog, room) = (self.build.catalog(), block.room(self.build.catalog()));
        (catalog.is_current(block.kind) || self.renames.iter().any(|&(from, _)| from == block.kind))
            && self.build.cells().encloses(room)
            && self.build.in_the_way_of(block).all(|other| self.has_added(other))
    }

    /// A version of a kind can give up its name only if all its blocks go with it.
    fn has_every_block_of(&self, kind: KindId) -> bool {
        self.build.catalog().is_current(kind)
            && self.build.blocks().filter(|block| block.kind == kind).all(|block| self.has_added(block))
    }
}

/// Links each place that a block came to with one that a block with the same key went from, and strikes both blocks
/// from `places`. A move removes and adds its blocks in the same order, so the first to go is the first to come.
fn pair_moves<K: Copy + Eq + Hash>(places: &mut [[Option<Block>; 2]], key: impl Fn(Block) -> K, parts: &mut Parts) {
    let keys = places.iter().map(|blocks| blocks.map(|block| block.map(&key)));
    let changes: Vec<_> = keys.enumerate().filter(|(_, [gone, come])| gone != come).collect();
    let mut departures = FxHashMap::<_, VecDeque<_>>::default();
    for &(index, [gone, _]) in &changes {
        gone.into_iter().for_each(|key| departures.entry(key).or_default().push_back(index));
    }
    for (index, [_, come]) in changes {
        if let Some(departure) = come.and_then(|key| departures.get_mut(&key)?.pop_front()) {
            parts.link(index, departure);
            (places[departure][0], places[index][1]) = (None, None);
        }
    }
}

/// A disjoint-set forest: each item points towards the one that stands for its part.
struct Parts(Vec<usize>);

impl Parts {
    fn of_one_item_each(items: usize) -> Self {
        Self((0..items).collect())
    }

    fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    fn link(&mut self, first: usize, second: usize) {
        let (first, second) = (self.find(first), self.find(second));
        self.0[first] = second;
    }
}
