//! Finds the *loose* blocks: those that nothing holds.
//!
//! Nothing is stored between edits. A search starts at a block that may have lost its support, and ends as soon as it
//! reaches the ground or a block that an earlier search found to be held. Once the searches have seen a good part of
//! the build, one pass up from the ground is cheaper, and takes a bit for each cell in place of a node for each block.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::{Block, Build, MAX_AT_ONCE, Refusal, set_bits};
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
    let cells = block.cells(build.catalog());
    let on_side =
        move |side: Side| build.beside(cells, side).filter(move |&other| can_be_held_by(other, side.opposite(), block));
    holding_sides(build).iter().copied().flat_map(on_side)
}

/// The sides on which a block of this build may hold another.
fn holding_sides(build: &Build) -> &'static [Side] {
    if build.has_clinging_blocks() { &Side::ALL } else { &[Side::Up] }
}

/// The blocks that have an empty cell directly under them. A block may be yielded more than once.
///
/// Every loose group has such a block at its bottom, so a search from these blocks finds everything that is loose.
pub(super) fn overhanging(build: &Build) -> impl Iterator<Item = Block> {
    let row =
        |pos: ParcelPos, y: i32, z: i32| build.parcel(pos).map_or(0, |parcel| parcel.occupied[y as usize][z as usize]);
    build.parcels().flat_map(move |pos| {
        (0..PARCEL).flat_map(|y| (0..PARCEL).map(move |z| (y, z))).flat_map(move |(y, z)| {
            let under = match (y, pos.0.y) {
                (0, 0) => u32::MAX,
                (0, _) => row(ParcelPos(pos.0 - IVec3::Y), PARCEL - 1, z),
                _ => row(pos, y - 1, z),
            };
            set_bits(row(pos, y, z) & !under).filter_map(move |x| build.block_at(pos.origin() + IVec3::new(x, y, z)))
        })
    })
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
            let cells = block.cells(build.catalog());
            for &side in holding_sides(build) {
                for other in build.beside(cells, side).filter(|&other| can_be_held_by(other, side.opposite(), block)) {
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
    let mut held = CellSet::within(cells.size);
    let mut queue: VecDeque<_> = build.blocks_in(CellBox::new(cells.min, cells.size.with_y(1))).collect();
    queue.retain(|block| held.insert(block.at));
    if build.has_landscape() {
        // Land is not queued, because there is so much of it. What leans on it is.
        build.firm_cells_in(cells).filter(|&cell| build.is_land(cell)).for_each(|cell| _ = held.insert(cell));
        let is_held_by_land = |block: &Block| {
            let mut touching = build.touching(block.cells(catalog));
            ground::holds(build, *block) || (block.fixed && touching.any(|other| build.is_land(other.at)))
        };
        let others = build.solids_in(cells).chain(build.models_in(cells));
        queue.extend(others.filter(is_held_by_land).filter(|block| held.insert(block.at)));
    }
    if catalog.has_placeholders() {
        queue.extend(
            build.blocks_in(cells).filter(|block| catalog[block.kind].foreign().is_some() && held.insert(block.at)),
        );
    }
    while let Some(block) = queue.pop_front() {
        leaning_on(build, block).filter(|other| held.insert(other.at)).for_each(|other| queue.push_back(other));
    }
    let loose = || build.blocks_in(cells).filter(|block| !held.contains(block.at));
    if loose().nth(MAX_AT_ONCE).is_some() { Err(Refusal::TooManyAtOnce) } else { Ok(loose().collect()) }
}

/// A set of a build's cells, with one bit for each.
struct CellSet {
    size: IVec3,
    words: Vec<u64>,
}

impl CellSet {
    fn within(size: IVec3) -> Self {
        Self { size, words: vec![0; (size.element_product() as usize).div_ceil(64)] }
    }

    /// The index of a cell's word, and the cell's bit in that word.
    fn locate(&self, Cell(at): Cell) -> (usize, u64) {
        let index = ((at.y * self.size.z + at.z) * self.size.x + at.x) as usize;
        (index / 64, 1 << (index % 64))
    }

    fn contains(&self, cell: Cell) -> bool {
        let (word, bit) = self.locate(cell);
        self.words[word] & bit != 0
    }

    /// Adds a cell, and says whether it is new to the set.
    fn insert(&mut self, cell: Cell) -> bool {
        let ((word, bit), is_new) = (self.locate(cell), !self.contains(cell));
        self.words[word] |= bit;
        is_new
    }
}

/// A series of searches for support, which share what they have found out about each block.
pub(super) struct SupportSearch<'a> {
    build: &'a Build,
    /// Every block that a search has seen.
    nodes: Vec<Node>,
    /// The index in `nodes` of each block, by its minimum corner.
    node_indices: FxHashMap<Cell, u32>,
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
        *self.node_indices.entry(block.at).or_insert_with(|| {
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
            let cells = block.cells(build.catalog());
            let sides = if block.fixed || block.weld.is_some() { &Side::ALL[..] } else { &[Side::Down] };
            for &side in sides {
                for other in build.beside(cells, side).filter(|&other| can_be_held_by(block, side, other)) {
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
    let cells = |block: Block| block.cells(build.catalog());
    let rank = |block: Block| {
        let IVec3 { x, y, z } = block.at.0;
        Reverse((!build.is_vacant(cells(block).beside(Side::Down)), y, z, x))
    };
    let mut still_loose: FxHashSet<_> = loose.iter().map(|block| block.at).collect();
    let is_at_edge = |block: &Block| build.touching(cells(*block)).any(|other| !still_loose.contains(&other.at));
    let mut edge: BinaryHeap<_> = loose.iter().copied().filter(is_at_edge).map(rank).collect();

    let mut anchored = Vec::new();
    while let Some(Reverse((_, y, z, x))) = edge.pop() {
        let mut held = Vec::from_iter(build.block_at(Cell::new(x, y, z)).filter(|block| still_loose.remove(&block.at)));
        anchored.extend(&held);
        while let Some(block) = held.pop() {
            held.extend(leaning_on(build, block).filter(|other| still_loose.remove(&other.at)));
            edge.extend(build.touching(cells(block)).filter(|other| still_loose.contains(&other.at)).map(rank));
        }
    }
    loose.retain(|block| still_loose.contains(&block.at));
    anchored
}
