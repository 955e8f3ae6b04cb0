//! Ways to choose many blocks at once. Each takes welded pieces whole, the flat things on them, and the contents of
//! houses.

use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::build::{Block, Build, Group, MAX_AT_ONCE, Refusal};
use crate::rules::weld::piece;
use crate::space::{CellBox, Side};

fn within_the_limit(blocks: Vec<Block>, build: &Build) -> Result<Option<Group>, Refusal> {
    let blocks = build.with_contents(blocks);
    if blocks.len() > MAX_AT_ONCE { Err(Refusal::TooManyAtOnce) } else { Ok(Group::new(blocks, build.catalog())) }
}

/// All that reaches into a box, if anything does. Land is chosen only if the box holds nothing else, and a
/// house only if the box reaches out of its room or holds nothing else.
pub fn in_box(build: &Build, cells: CellBox) -> Result<Option<Group>, Refusal> {
    let is_borne = |flat: &Block| !build.is_vacant(flat.room(build.catalog()).shifted(IVec3::NEG_Y));
    let on_top = build.flats_in(cells.beside(Side::Up)).filter(is_borne);
    let mut blocks: Vec<_> =
        build.blocks_in(cells).chain(build.flats_in(cells)).chain(on_top).take(MAX_AT_ONCE + 1).collect();
    let is_land = |block: &Block| build.catalog()[block.kind].is_land();
    if blocks.len() <= MAX_AT_ONCE && !blocks.iter().all(is_land) {
        blocks.retain(|block| !is_land(block));
    }
    let is_house = |block: &Block| build.catalog()[block.kind].house().is_some();
    let is_part_of_a_room = build.is_in_one_room(cells)
        && !build.houses_in(cells).any(|house| cells.encloses(house.cells(build.catalog())));
    if is_part_of_a_room && !blocks.iter().all(is_house) {
        blocks.retain(|block| !is_house(block));
    }
    let (mut seen, mut outside) = (FxHashSet::default(), Vec::new());
    for &block in blocks.iter().filter(|block| block.weld.is_some()) {
        if !seen.contains(&block) {
            let piece = piece(build, block);
            seen.extend(piece.iter().copied());
            outside
                .extend(piece.into_iter().filter(|block| block.cells(build.catalog()).intersection(cells).is_none()));
        }
    }
    blocks.extend(outside);
    within_the_limit(blocks, build)
}

/// All that hangs together with a block by touching faces. From a flat thing, the flat things beside it. Land
/// joins nothing together, or every house on an island would bring the island.
pub fn connected(build: &Build, block: Block) -> Result<Option<Group>, Refusal> {
    let (catalog, start) = (build.catalog(), build.find(block).ok_or(Refusal::NoSuchBlock)?);
    let (mut left, mut blocks, mut followed) = (build.without([start]), vec![start], 0);
    while let Some(&block) = blocks.get(followed).filter(|_| blocks.len() <= MAX_AT_ONCE) {
        let (room, found) = (block.room(catalog), blocks.len());
        if !catalog[block.kind].is_flat() {
            let is_alike = |other: &Block| {
                catalog[other.kind].is_land() == catalog[start.kind].is_land()
                    && build.is_indoors(*other) == build.is_indoors(start)
            };
            blocks.extend(left.touching(room).filter(is_alike).chain(left.flats_in(room.beside(Side::Up))));
        } else if catalog[start.kind].is_flat() {
            blocks.extend(
                Side::ALL.into_iter().filter(|side| side.axis() != 1).flat_map(|side| left.flats_in(room.beside(side))),
            );
        }
        blocks[found..].iter().for_each(|&block| left.remove_run(block, IVec3::ONE));
        followed += 1;
    }
    // Neighbours in a row make the group's shape simple.
    blocks.sort_unstable_by_key(|block| (block.at.0.y, block.at.0.z, block.at.0.x, block.kind));
    within_the_limit(blocks, build)
}
