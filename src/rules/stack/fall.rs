//! How far each loose block falls.
//!
//! In each column, a block can fall by the gap beneath it plus the distance that the block under that gap falls. Its
//! real fall is the least of those sums. The distances are therefore shortest paths from whatever stays still. Finding
//! them that way also handles welded pieces that are hooked into each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::underside;
use crate::build::{Block, Build, LayerName, Place};
use crate::rules::weld::welded_neighbours;

/// A set of loose blocks, and how far each of them falls.
pub(super) struct Falls {
    blocks: Vec<Block>,
    /// The index in `blocks` of each block, by its place.
    indices: FxHashMap<Place, usize>,
    /// How many cells each block falls, in the order of `blocks`.
    distances: Vec<i32>,
}

/// A constraint: `block` falls at most `gap` cells further than the block that it `follows`. Both are indices.
#[derive(Clone, Copy)]
struct Link {
    follows: usize,
    block: usize,
    gap: i32,
}

impl Falls {
    /// Works out how far each of the loose `blocks` falls while the rest of the build stays still.
    pub(super) fn of(build: &Build, blocks: Vec<Block>) -> Self {
        let place = |block: Block| Place::of(block, build.catalog());
        let indices: FxHashMap<_, _> = blocks.iter().enumerate().map(|(index, &block)| (place(block), index)).collect();
        let (mut distances, mut links) = (vec![i32::MAX; blocks.len()], Vec::new());
        for (index, block) in blocks.iter().enumerate() {
            let cells = block.cells(build.catalog());
            let (mut previous, is_a_house) = ([None; 2], place(*block).layer == LayerName::Houses);
            for (layer, (height, under)) in
                underside(cells).flat_map(|cell| build.stops_under(cell, is_a_house).enumerate())
            {
                let (gap, under) = (block.at.0.y - height, under.map(place));
                // A large block mostly lies over one other, which gives the same link for each of its columns.
                if previous[layer].replace((under, gap)) == Some((under, gap)) {
                    continue;
                }
                match under.and_then(|under| indices.get(&under)) {
                    Some(&follows) => links.push(Link { follows, block: index, gap }),
                    None => distances[index] = distances[index].min(gap),
                }
            }
            let welded = welded_neighbours(build, *block).filter_map(|other| indices.get(&place(other)));
            links.extend(welded.map(|&follows| Link { follows, block: index, gap: 0 }));
        }
        find_shortest_distances(&mut distances, links);
        Self { blocks, indices, distances }
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied()
    }

    /// How many cells the block in a place falls, which is zero if the block is not loose.
    pub(super) fn distance(&self, place: Place) -> i32 {
        self.indices.get(&place).map_or(0, |&index| self.distances[index])
    }

    /// Each block before its fall, paired with the same block after it lands. A block that is caught where it is, as
    /// furniture can catch the house that it is welded to, is left out, so that settling always comes to an end.
    pub(super) fn into_moves(self) -> Vec<(Block, Block)> {
        let landed = |(block, distance): (Block, &i32)| {
            (block, Block { at: block.at - IVec3::Y * distance, fixed: false, ..block })
        };
        self.blocks().zip(&self.distances).map(landed).filter(|(before, after)| before != after).collect()
    }
}

/// Lowers each distance to the least that the links give, by Dijkstra's algorithm. The search starts from every block
/// that already has a distance.
fn find_shortest_distances(distances: &mut [i32], mut links: Vec<Link>) {
    if links.is_empty() {
        return;
    }
    links.sort_unstable_by_key(|link| link.follows);
    let known = distances.iter().copied().zip(0..).filter(|&(distance, _)| distance < i32::MAX);
    let mut nearest: BinaryHeap<_> = known.map(Reverse).collect();
    while let Some(Reverse((distance, index))) = nearest.pop() {
        if distance > distances[index] {
            continue;
        }
        let first = links.partition_point(|link| link.follows < index);
        for link in links[first..].iter().take_while(|link| link.follows == index) {
            if distance + link.gap < distances[link.block] {
                distances[link.block] = distance + link.gap;
                nearest.push(Reverse((distance + link.gap, link.block)));
            }
        }
    }
}
