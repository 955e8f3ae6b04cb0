//! How far each loose block falls.
//!
//! A block falls by the gap beneath it and as far again as what is under that gap, in whichever
//! column that is least. So the distances are shortest paths from what stays, which also settles
//! welded pieces that are hooked into each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::underside;
use crate::build::{Block, Build};
use crate::space::Cell;

pub(super) struct Falls {
    blocks: Vec<Block>,
    places: FxHashMap<Cell, usize>,
    distances: Vec<i32>,
}

/// A block falls no more than `gap` further than the one that it `follows`.
#[derive(Clone, Copy)]
struct Link {
    follows: usize,
    block: usize,
    gap: i32,
}

impl Falls {
    pub(super) fn of(build: &Build, blocks: Vec<Block>) -> Self {
        let places: FxHashMap<_, _> = blocks.iter().enumerate().map(|(place, block)| (block.at, place)).collect();
        let (mut distances, mut links) = (vec![i32::MAX; blocks.len()], Vec::new());
        for (place, block) in blocks.iter().enumerate() {
            let cells = block.cells(build.catalog());
            for cell in underside(cells) {
                let gap = cell.0.y - build.floor_under(cell);
                match build.block_at(cell - IVec3::Y * (gap + 1)).and_then(|under| places.get(&under.at)) {
                    Some(&follows) => links.push(Link { follows, block: place, gap }),
                    None => distances[place] = distances[place].min(gap),
                }
            }
            if block.weld.is_some() {
                let welded = build.touching(cells).filter(|other| other.weld == block.weld);
                links.extend(
                    welded.filter_map(|other| Some(Link { follows: *places.get(&other.at)?, block: place, gap: 0 })),
                );
            }
        }
        shorten(&mut distances, links);
        Self { blocks, places, distances }
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied()
    }

    /// How far any block of the build falls.
    pub(super) fn distance(&self, block: Block) -> i32 {
        self.places.get(&block.at).map_or(0, |&place| self.distances[place])
    }

    /// Each block as it is, and as it lands.
    pub(super) fn moves(&self) -> Vec<(Block, Block)> {
        let landed = |(block, distance): (Block, &i32)| {
            (block, Block { at: block.at - IVec3::Y * distance, fixed: false, ..block })
        };
        self.blocks().zip(&self.distances).map(landed).collect()
    }
}

/// Dijkstra's algorithm, from every block that already has a distance.
fn shorten(distances: &mut [i32], mut links: Vec<Link>) {
    if links.is_empty() {
        return;
    }
    links.sort_unstable_by_key(|link| link.follows);
    let known = distances.iter().copied().zip(0..).filter(|&(distance, _)| distance < i32::MAX);
    let mut nearest: BinaryHeap<_> = known.map(Reverse).collect();
    while let Some(Reverse((distance, place))) = nearest.pop() {
        if distance > distances[place] {
            continue;
        }
        let first = links.partition_point(|link| link.follows < place);
        for link in links[first..].iter().take_while(|link| link.follows == place) {
            if distance + link.gap < distances[link.block] {
                distances[link.block] = distance + link.gap;
                nearest.push(Reverse((distance + link.gap, link.block)));
            }
        }
    }
}
