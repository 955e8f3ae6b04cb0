//! The net outcome of some operations: what was at each place before them, and what is there after.

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::build::{Block, DetailCause, Hour, Op, Place};
use crate::catalog::{Catalog, KindId};
use crate::space::{Cell, Side};

/// What became of one place.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlaceChange {
    pub place: Place,
    pub before: Option<Block>,
    pub after: Option<Block>,
    /// Whether all that happened here is that a house's details followed its surroundings.
    pub is_derived: bool,
}

impl PlaceChange {
    pub(super) fn shifted(self, by: IVec3) -> Self {
        let [before, after] = [self.before, self.after].map(|block| block.map(|block| block.shifted(by)));
        Self { place: self.place.shifted(by), before, after, ..self }
    }
}

/// The net outcome of some operations. Every cell in it is measured as it was before the first of them.
#[derive(Debug, Default)]
pub(super) struct Difference {
    /// The places that end up different, in the order in which they were first touched.
    pub places: Vec<PlaceChange>,
    /// The layers of parcels that were gained, in the order of [`Side::ALL`].
    growth: [i32; 6],
    /// What gravity was switched to, if it ends up different.
    pub gravity: Option<bool>,
    /// The time of day before and after, if it ends up different.
    pub hours: Option<(Hour, Hour)>,
    /// The sea's level before and after, if it ends up different.
    pub seas: Option<(u16, u16)>,
    /// The cells that end up filled with a pond (`true`) or drained of one, in the order in which they were first
    /// touched.
    pub ponds: Vec<(Cell, bool)>,
    /// For each name that ends up standing for another kind, the kind before and the kind after.
    pub renames: Vec<(KindId, KindId)>,
}

impl Difference {
    pub(super) fn of(ops: impl Iterator<Item = Op>, catalog: &Catalog) -> Self {
        let mut net = Self::default();
        let mut indices = FxHashMap::default();
        let mut shift = IVec3::ZERO;
        for op in ops {
            let (block, before, after) = match op {
                Op::Add(block) => (block, None, Some(block)),
                Op::Remove(block) => (block, Some(block), None),
                Op::Detail(house, details, _) => (house, Some(house), Some(Block { details, ..house })),
                Op::Rename { from, to } => {
                    match net.renames.iter_mut().find(|(_, latest)| *latest == from) {
                        Some((_, latest)) => *latest = to,
                        None => net.renames.push((from, to)),
                    }
                    continue;
                }
                Op::Gravity(on) => {
                    net.gravity = net.gravity.xor(Some(on));
                    continue;
                }
                Op::Hour { from, to } => {
                    let first = net.hours.map_or(from, |(first, _)| first);
                    net.hours = (first != to).then_some((first, to));
                    continue;
                }
                Op::Sea { from, to } => {
                    let first = net.seas.map_or(from, |(first, _)| first);
                    net.seas = (first != to).then_some((first, to));
                    continue;
                }
                Op::Pond { cell, is_full } => {
                    net.ponds.push((cell - shift, is_full));
                    continue;
                }
                Op::Resize(side, layers) => {
                    net.growth[side as usize] += layers;
                    shift += op.shift().unwrap_or_default();
                    continue;
                }
            };
            let is_derived = matches!(op, Op::Detail(.., DetailCause::Surroundings));
            let latest = PlaceChange { place: Place::of(block, catalog), before, after, is_derived }.shifted(-shift);
            let index = *indices.entry(latest.place).or_insert(net.places.len());
            match net.places.get_mut(index) {
                Some(known) => (known.after, known.is_derived) = (latest.after, known.is_derived && is_derived),
                None => net.places.push(latest),
            }
        }
        net.places.retain(|place| place.before != place.after);
        // A cell is filled and drained by turns, so it ends up different if it was touched an odd number of times.
        let mut is_odd = FxHashMap::<Cell, bool>::default();
        net.ponds.iter().for_each(|&(cell, _)| *is_odd.entry(cell).or_default() ^= true);
        net.ponds.retain(|(cell, _)| is_odd.remove(cell) == Some(true));
        net.renames.retain(|(from, to)| from != to);
        net
    }

    /// Each side on which the size changed, with the number of layers gained.
    pub(super) fn resizes(&self) -> impl Iterator<Item = (Side, i32)> + use<> {
        Side::ALL.into_iter().zip(self.growth).filter(|&(_, layers)| layers != 0)
    }

    /// The fewest operations with this outcome. Blocks are removed before any resize and added after it, so that
    /// removed blocks are measured in the build before, and added blocks in the build after.
    pub(super) fn into_ops(self) -> Vec<Op> {
        let (derived, changed): (Vec<_>, Vec<_>) = self.places.iter().copied().partition(|place| place.is_derived);
        let mut ops: Vec<_> = changed.iter().filter_map(|place| place.before).map(Op::Remove).collect();
        let (filled, drained): (Vec<_>, Vec<_>) = self.ponds.iter().copied().partition(|&(_, is_full)| is_full);
        ops.extend(drained.into_iter().map(|(cell, is_full)| Op::Pond { cell, is_full }));
        // The sea is never above the build, so it falls before the build shrinks and rises after the build grows.
        let [falling_sea, rising_sea] = [true, false].map(|falls| self.seas.filter(|(from, to)| (to < from) == falls));
        ops.extend(falling_sea.map(|(from, to)| Op::Sea { from, to }));
        ops.extend(self.resizes().map(|(side, layers)| Op::Resize(side, layers)));
        let shift = ops.iter().filter_map(|op| op.shift()).sum();
        ops.extend(self.renames.iter().map(|&(from, to)| Op::Rename { from, to }));
        ops.extend(self.gravity.map(Op::Gravity));
        ops.extend(self.hours.map(|(from, to)| Op::Hour { from, to }));
        ops.extend(changed.iter().filter_map(|place| place.after).map(|block| Op::Add(block.shifted(shift))));
        ops.extend(rising_sea.map(|(from, to)| Op::Sea { from, to }));
        ops.extend(filled.into_iter().map(|(cell, is_full)| Op::Pond { cell: cell + shift, is_full }));
        let houses = derived.iter().filter_map(|place| place.before.zip(place.after));
        ops.extend(houses.map(|(old, new)| Op::Detail(old.shifted(shift), new.details, DetailCause::Surroundings)));
        ops
    }
}
