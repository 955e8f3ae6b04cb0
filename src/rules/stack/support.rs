//! Which blocks nothing holds.
//!
//! Nothing is stored between edits. A search starts at a block in doubt, and ends as soon as it
//! reaches the ground or a block that an earlier search found to be held.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::{Block, Build, MAX_AT_ONCE, Refusal, set_bits};
use crate::space::{Cell, PARCEL, ParcelPos, Side};

/// Whether a block is held by another that touches this side of it, if that one is held itself.
fn leans(block: Block, side: Side, other: Block) -> bool {
    side == Side::Down || block.fixed || (block.weld.is_some() && block.weld == other.weld)
}

/// The blocks that one holds if it is held. It need not be in the build any more.
pub(super) fn leaning_on(build: &Build, block: Block) -> impl Iterator<Item = Block> {
    let cells = block.cells(build.catalog());
    let on_side =
        move |side: Side| build.beside(cells, side).filter(move |&other| leans(other, side.opposite(), block));
    Side::ALL.into_iter().flat_map(on_side)
}

/// The blocks with air under a cell, some more than once. Whatever is loose has one at its bottom.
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

/// Those of the suspects that nothing holds, and all that only they held.
pub(super) fn loose(build: &Build, suspects: impl Iterator<Item = Block>) -> Result<Vec<Block>, Refusal> {
    let mut survey = Survey::of(build);
    for suspect in suspects {
        let mut followed = survey.loose.len();
        survey.judge(suspect)?;
        while let Some(&block) = survey.loose.get(followed) {
            let cells = block.cells(build.catalog());
            for side in Side::ALL {
                for other in build.beside(cells, side).filter(|&other| leans(other, side.opposite(), block)) {
                    survey.judge(other)?;
                }
            }
            followed += 1;
        }
    }
    Ok(survey.loose)
}

pub(super) struct Survey<'a> {
    build: &'a Build,
    nodes: Vec<Node>,
    places: FxHashMap<Cell, u32>,
    loose: Vec<Block>,
    /// What the present search has reached, and what of that it has yet to go on from.
    reached: Vec<u32>,
    queue: VecDeque<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    block: Block,
    verdict: Verdict,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Unknown,
    /// The present search came here from that node, which is held if this one is.
    Reached(u32),
    Held,
    Loose,
}

impl<'a> Survey<'a> {
    pub(super) fn of(build: &'a Build) -> Self {
        let (nodes, places, loose, reached, queue) = Default::default();
        Self { build, nodes, places, loose, reached, queue }
    }

    #[cfg(test)]
    pub(super) fn blocks_seen(&self) -> usize {
        self.nodes.len()
    }

    fn node(&mut self, block: Block) -> u32 {
        *self.places.entry(block.at).or_insert_with(|| {
            // A placeholder's real size is unknown, so it may well reach something.
            let is_held = block.at.0.y == 0 || self.build.catalog()[block.kind].foreign().is_some();
            self.nodes.push(Node { block, verdict: if is_held { Verdict::Held } else { Verdict::Unknown } });
            self.nodes.len() as u32 - 1
        })
    }

    fn verdict(&mut self, node: u32) -> &mut Verdict {
        &mut self.nodes[node as usize].verdict
    }

    pub(super) fn judge(&mut self, suspect: Block) -> Result<(), Refusal> {
        let start = self.node(suspect);
        if *self.verdict(start) != Verdict::Unknown {
            return Ok(());
        }
        let mut way = self.search(start)?;
        let others = if way.is_some() { Verdict::Unknown } else { Verdict::Loose };
        while let Some(node) = way {
            let before = std::mem::replace(self.verdict(node), Verdict::Held);
            way = if let Verdict::Reached(from) = before { Some(from) } else { None };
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

    /// The first block found that leans on a held one. Going down comes before going across, so
    /// the search spreads no further than the nearest tower.
    fn search(&mut self, start: u32) -> Result<Option<u32>, Refusal> {
        let build = self.build;
        *self.verdict(start) = Verdict::Reached(start);
        self.reached.push(start);
        self.queue.clear();
        self.queue.push_back(start);
        while let Some(node) = self.queue.pop_front() {
            if self.loose.len() + self.reached.len() > MAX_AT_ONCE {
                return Err(Refusal::TooManyAtOnce);
            }
            let block = self.nodes[node as usize].block;
            let cells = block.cells(build.catalog());
            let sides = if block.fixed || block.weld.is_some() { &Side::ALL[..] } else { &[Side::Down] };
            for &side in sides {
                for other in build.beside(cells, side).filter(|&other| leans(block, side, other)) {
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

/// Takes all that hangs together with a held block out of `loose`, and gives the blocks that must be
/// fixed for that. Those with nothing beneath them come first, so the rest can simply lie on them.
pub(super) fn anchor(build: &Build, loose: &mut Vec<Block>) -> Vec<Block> {
    let cells = |block: Block| block.cells(build.catalog());
    let rank = |block: Block| {
        let IVec3 { x, y, z } = block.at.0;
        Reverse((!build.is_vacant(cells(block).beside(Side::Down)), y, z, x))
    };
    let mut left: FxHashSet<_> = loose.iter().map(|block| block.at).collect();
    let is_at_edge = |block: &Block| build.touching(cells(*block)).any(|other| !left.contains(&other.at));
    let mut edge: BinaryHeap<_> = loose.iter().copied().filter(is_at_edge).map(rank).collect();

    let mut anchored = Vec::new();
    while let Some(Reverse((_, y, z, x))) = edge.pop() {
        let mut held = Vec::from_iter(build.block_at(Cell::new(x, y, z)).filter(|block| left.remove(&block.at)));
        anchored.extend(&held);
        while let Some(block) = held.pop() {
            held.extend(leaning_on(build, block).filter(|other| left.remove(&other.at)));
            edge.extend(build.touching(cells(block)).filter(|other| left.contains(&other.at)).map(rank));
        }
    }
    loose.retain(|block| left.contains(&block.at));
    anchored
}
