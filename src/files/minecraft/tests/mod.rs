mod files;
mod formats;
mod shapes;
mod writing;

use files::Blocks;

use super::{SchematicError, read};
use crate::build::Build;
use crate::files::{Document, Packs};

/// A bit of everything, with the number and the data that each block had before Minecraft 1.13.
const HUT: [([i32; 3], &str, u16, i8); 16] = [
    ([0, 0, 0], "spruce_planks", 5, 1),
    ([1, 0, 0], "birch_log[axis=z]", 17, 10),
    ([2, 0, 0], "red_wool", 35, 14),
    ([4, 0, 0], "grass_block[snowy=false]", 2, 0),
    ([0, 0, 2], "oak_door[facing=west,half=lower,open=false]", 64, 2),
    ([0, 1, 2], "oak_door[facing=west,half=upper,open=false]", 64, 8),
    ([2, 0, 2], "red_bed[facing=east,part=foot]", 26, 3),
    ([3, 0, 2], "red_bed[facing=east,part=head]", 26, 11),
    ([0, 2, 0], "oak_stairs[facing=south,half=bottom,shape=outer_left]", 53, 2),
    ([0, 2, 1], "oak_stairs[facing=east,half=bottom,shape=straight]", 53, 0),
    ([2, 2, 0], "stone_brick_slab[type=top]", 44, 13),
    ([3, 1, 4], "oak_fence[east=true,south=false]", 85, 0),
    ([4, 1, 4], "oak_fence_gate[facing=north,open=true]", 107, 6),
    ([3, 0, 0], "wall_torch[facing=east]", 50, 1),
    ([1, 1, 4], "oak_trapdoor[facing=west,half=top,open=true]", 96, 14),
    ([0, 1, 0], "ladder[facing=north]", 65, 2),
];

fn hut() -> Vec<([i32; 3], &'static str)> {
    HUT.iter().map(|&(at, state, ..)| (at, state)).collect()
}

pub(in crate::files) fn hut_in_every_format() -> Vec<Vec<u8>> {
    let numbered = files::mcedit(&HUT.map(|(at, _, number, data)| (at, number, data)));
    let sponges = [1, 2, 3].map(|version| files::sponge(&hut(), version));
    let structures = [false, true].map(|is_old| files::structure(&hut(), is_old));
    sponges.into_iter().chain(structures).chain([files::litematic(&hut()), numbered]).collect()
}

fn opened(file: &[u8]) -> Document {
    read(file, &Packs::default()).unwrap()
}

fn refusal(file: &[u8]) -> SchematicError {
    read(file, &Packs::default()).map(drop).unwrap_err()
}

fn build_from(blocks: Blocks) -> Build {
    opened(&files::sponge(blocks, 3)).build
}
