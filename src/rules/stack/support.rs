//! Finds the *loose* blocks: those that nothing holds.
//!
//! Nothing is stored between edits. A search starts at a block that may have lost its support, and ends as soon as it
//! reaches the ground or a block that an earlier search found to be held. Once the searches have seen a good part of
//! the build, one pass up from the ground is cheaper, and takes a bit for each cell in place of a node for each block.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::{Block, Build, LayerName, MAX_AT_ONCE, Place, Refusal, set_bits};
use crate::rules::ground;
use crate::space::{Cell, CellBox, PARCEL, ParcelPos, Side};

/// The searches may always see this many blocks, and in a large build one block in [`SEARCHED_SHARE`].
const MIN_SEARCHED: usize = 250_000;
const SEARCHED_SHARE: usize = 32;

/// Whether `block` can be held by `other`, which touches it on `side`. If so, `block` is held whenever `other` is.
fn can_be_held_by(block: Block, side: Side, other: Block) -> bool {
    side == Side::Down || block.fixed || (block.weld.is_some() && block.weld == other.weld)
}

/// The neighbours that can be held by `block`. `block` itself need not be in the build any more.
pub(super) fn leaning_on(build: &Build, block: Block) -> impl Iterator<Item = Block> {
    let on_side = move |side: Side| {
        build.contacts(block, side).filter(move |&other| can_be_held_by(other, side.opposite(), block))
    };
    holding_sides(build).iter().copied().flat_map(on_side)
}

fn all_contacts(build: &Build, block: Block) -> impl Iterator<Item = Block> {
    Side::ALL.into_iter().flat_map(move |side| build.contacts(block, side))
}

/// The sides on which a block of this build may hold another.
fn holding_sides(build: &Build) -> &'static [Side] {
    if build.has_clinging_blocks() { &Side::ALL } else { &[Side::Up] }
}

/// The blocks that may have an empty cell directly under them. A block may be yielded more than once.
///
/// Every loose group has such a block at its bottom, so a search from these blocks finds everything that is loose.
pub(super) fn overhanging(build: &Build) -> impl Iterator<Item = Block> {
    let row =
        |pos: ParcelPos, y: i32, z: i32| build.parcel(pos).map_or(0, |parcel| parcel.occupied[y as usize][z as usize]);
    let objects = build.parcels().flat_map(move |pos| {
        (0..PARCEL).flat_map(|y| (0..PARCEL).map(move |z| (y, z))).flat_map(move |(y, z)| {
            let under = match (y, pos.0.y) {
                (0, 0) => u32::MAX,
                (0, _) => row(ParcelPos(pos.0 - IVec3::Y), PARCEL - 1, z),
                _ => row(pos, y - 1, z),
            };
            set_bits(row(pos, y, z) & !under).filter_map(move |x| build.block_at(pos.origin() + IVec3::new(x, y, z)))
        })
    });
    objects.chain(build.houses_in(build.cells()).filter(|&house| build.house_beside(house, Side::Down).is_none()))
}

/// The suspects that nothing holds, together with every block that was held only through them.
pub(super) fn loose(build: &Build, suspects: impl Iterator<Item = Block>) -> Result<Vec<Block>, Refusal> {
    search_from(build, suspects).or_else(|SearchTooLarge| all_loose(build))
}

/// The searches have seen as many blocks as they may.
#[derive(Debug)]
pub(super) struct SearchTooLarge;

fn search_from(build: &Build, suspects: impl Iterator<Item = Block>) -> Result<Vec<Block>, SearchTooLarge> {
    let mut survey = SupportSearch::of(build);
    for suspect in suspects {
        let mut next_loose = survey.loose.len();
        survey.judge(suspect)?;
        while let Some(&block) = survey.loose.get(next_loose) {
            for &side in holding_sides(build) {
                for other in build.contacts(block, side).filter(|&other| can_be_held_by(other, side.opposite(), block))
                {
                    survey.judge(other)?;
                }
            }
            next_loose += 1;
        }
    }
    Ok(survey.loose)
}

/// Every block of the build that nothing holds. They are counted first, so a refusal costs no memory.
pub(super) fn all_loose(build: &Build) -> Result<Vec<Block>, Refusal> {
    let (catalog, cells) = (build.catalog(), build.cells());
    let (mut held, place) = (PlaceSet::within(cells.size), |block: &Block| Place::of(*block, catalog));
    let mut queue: VecDeque<_> = build.blocks_in(CellBox::new(cells.min, cells.size.with_y(1))).collect();
    queue.retain(|block| held.insert(place(block)));
    if build.has_landscape() {
        // Land is not queued, because there is so much of it. What leans on it is.
        let land = build.firm_cells_in(cells).filter(|&cell| build.is_land(cell));
        land.for_each(|cell| _ = held.insert(Place { cell, layer: LayerName::Objects }));
        let is_held_by_land = |block: &Block| {
            let mut touching = all_contacts(build, *block);
            ground::holds(build, *block) || (block.fixed && touching.any(|other| build.is_land(other.at)))
        };
        let others = build.solids_in(cells).chain(build.models_in(cells));
        queue.extend(others.filter(is_held_by_land).filter(|block| held.insert(place(block))));
    }
    if catalog.has_placeholders() {
        queue.extend(
            build.blocks_in(cells).filter(|block| catalog[block.kind].foreign().is_some() && held.insert(place(block))),
        );
    }
    while let Some(block) = queue.pop_front() {
        leaning_on(build, block).filter(|other| held.insert(place(other))).for_each(|other| queue.push_back(other));
    }
    let loose = || build.blocks_in(cells).filter(|block| !held.contains(place(block)));
    if loose().nth(MAX_AT_ONCE).is_some() { Err(Refusal::TooManyAtOnce) } else { Ok(loose().collect()) }
}

/// A set of the places of a build's objects and houses, with two bits for each cell.
struct PlaceSet {
    size: IVec3,
    words: Vec<u64>,
}

impl PlaceSet {
    fn within(size: IVec3) -> Self {
        Self { size, words: vec![0; (size.element_product() as usize).div_ceil(32)] }
    }

    /// The index of a place's word, and the place's bit in that word.
    fn locate(&self, Place { cell: Cell(at), layer }: Place) -> (usize, u64) {
        let index =
            2 * ((at.y * self.size.z + at.z) * self.size.x + at.x) as usize + usize::from(layer == LayerName::Houses);
        (index / 64, 1 << (index % 64))
    }

    fn contains(&self, place: Place) -> bool {
        let (word, bit) = self.locate(place);
        self.words[word] & bit != 0
    }

    /// Adds a place, and says whether it is new to the set.
    fn insert(&mut self, place: Place) -> bool {
        let ((word, bit), is_new) = (self.locate(place), !self.contains(place));
        self.words[word] |= bit;
        is_new
    }
}

/// A series of searches for support, which share what they have found out about each block.
pub(super) struct SupportSearch<'a> {
    build: &'a Build,
    /// Every block that a search has seen.
    nodes: Vec<Node>,
    /// The index in `nodes` of each block, by its place.
    node_indices: FxHashMap<Place, u32>,
    /// The blocks found to be loose so far.
    loose: Vec<Block>,
    /// The nodes that the current search has reached.
    reached: Vec<u32>,
    /// The reached nodes whose neighbours the current search has yet to look at.
    queue: VecDeque<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    block: Block,
    verdict: Verdict,
}

/// What is known about whether a block is held.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Unknown,
    /// The current search reached this node from the given node, which is therefore held if this node is.
    Reached(u32),
    Held,
    Loose,
}

impl<'a> SupportSearch<'a> {
    pub(super) fn of(build: &'a Build) -> Self {
        let (nodes, node_indices, loose, reached, queue) = Default::default();
        Self { build, nodes, node_indices, loose, reached, queue }
    }

    #[cfg(test)]
    pub(super) fn blocks_seen(&self) -> usize {
        self.nodes.len()
    }

    /// The index of a block's node, which is added if no search has seen the block yet.
    fn node(&mut self, block: Block) -> u32 {
        *self.node_indices.entry(Place::of(block, self.build.catalog())).or_insert_with(|| {
            // A placeholder for an unknown kind counts as held, because the real block may be large enough to reach a
            // support.
            let is_held = ground::holds(self.build, block) || self.build.catalog()[block.kind].foreign().is_some();
            self.nodes.push(Node { block, verdict: if is_held { Verdict::Held } else { Verdict::Unknown } });
            self.nodes.len() as u32 - 1
        })
    }

    fn verdict(&mut self, node: u32) -> &mut Verdict {
        &mut self.nodes[node as usize].verdict
    }

    /// Decides whether a block is held. If it is not, it is added to `loose` along with every block that the search
    /// reached.
    pub(super) fn judge(&mut self, suspect: Block) -> Result<(), SearchTooLarge> {
        let start = self.node(suspect);
        if *self.verdict(start) != Verdict::Unknown {
            return Ok(());
        }
        let mut on_path = self.search(start)?;
        let others = if on_path.is_some() { Verdict::Unknown } else { Verdict::Loose };
        // Every node on the path from the support back to the suspect is held.
        while let Some(node) = on_path {
            let before = std::mem::replace(self.verdict(node), Verdict::Held);
            on_path = if let Verdict::Reached(from) = before { Some(from) } else { None };
        }
        for node in self.reached.drain(..) {
            let Node { block, verdict } = &mut self.nodes[node as usize];
            if *verdict != Verdict::Held {
                *verdict = others;
                self.loose.extend((others == Verdict::Loose).then_some(*block));
            }
        }
        Ok(())
    }

    /// Searches from `start` for support, and returns the first node found that is held directly by a held block.
    ///
    /// The search goes down before it goes sideways, so it spreads no further than the nearest tower.
    fn search(&mut self, start: u32) -> Result<Option<u32>, SearchTooLarge> {
        let build = self.build;
        let max_nodes = MIN_SEARCHED.max(build.count() as usize / SEARCHED_SHARE);
        *self.verdict(start) = Verdict::Reached(start);
        self.reached.push(start);
        self.queue.clear();
        self.queue.push_back(start);
        while let Some(node) = self.queue.pop_front() {
            if self.nodes.len() > max_nodes {
                return Err(SearchTooLarge);
            }
            let block = self.nodes[node as usize].block;
            let sides = if block.fixed || block.weld.is_some() { &Side::ALL[..] } else { &[Side::Down] };
            for &side in sides {
                for other in build.contacts(block, side).filter(|&other| can_be_held_by(block, side, other)) {
                    let next = self.node(other);
                    match self.verdict(next) {
                        Verdict::Held => return Ok(Some(node)),
                        verdict @ Verdict::Unknown => *verdict = Verdict::Reached(node),
                        _ => continue,
                    }
                    self.reached.push(next);
                    if side == Side::Down { self.queue.push_front(next) } else { self.queue.push_back(next) }
                }
            }
        }
        Ok(None)
    }
}

/// Removes from `loose` every block that is connected to a held block through touching blocks, and returns the blocks
/// that must become `fixed` to hold them all.
///
/// Blocks with nothing beneath them are fixed first, so that the rest can simply lie on those.
pub(super) fn anchor(build: &Build, loose: &mut Vec<Block>) -> Vec<Block> {
    let place = |block: &Block| Place::of(*block, build.catalog());
    let rank = |block: Block| {
        let IVec3 { x, y, z } = block.at.0;
        Reverse((build.contacts(block, Side::Down).next().is_some(), y, z, x, place(&block).layer))
    };
    let mut still_loose: FxHashSet<_> = loose.iter().map(place).collect();
    let is_at_edge = |block: &Block| all_contacts(build, *block).any(|other| !still_loose.contains(&place(&other)));
    let mut edge: BinaryHeap<_> = loose.iter().copied().filter(is_at_edge).map(rank).collect();

    let mut anchored = Vec::new();
    while let Some(Reverse((_, y, z, x, layer))) = edge.pop() {
        let next = Place { cell: Cell::new(x, y, z), layer };
        let mut held = Vec::from_iter(next.occupant(build).filter(|_| still_loose.remove(&next)));
        anchored.extend(&held);
        while let Some(block) = held.pop() {
            held.extend(leaning_on(build, block).filter(|other| still_loose.remove(&place(other))));
            edge.extend(all_contacts(build, block).filter(|other| still_loose.contains(&place(other))).map(rank));
        }
    }
    loose.retain(|block| still_loose.contains(&place(block)));
    anchored
}
