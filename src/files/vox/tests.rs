use std::collections::HashMap;

use glam::IVec3;
use proptest::prelude::*;

use super::*;
use crate::build::{Block, Build};
use crate::catalog::{Catalog, Colour};
use crate::space::Cell;
use crate::testing::{any_build, block, build_of, seeded};

fn numbers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(name: &str, content: Vec<u8>) -> Vec<u8> {
    [name.into(), numbers(&[content.len() as u32, 0]), content].concat()
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    [b"VOX \x96\0\0\0MAIN".to_vec(), numbers(&[0, chunks.concat().len() as u32]), chunks.concat()].concat()
}

fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let strings = pairs
        .iter()
        .flat_map(|&(key, value)| [key, value])
        .flat_map(|text| [numbers(&[text.len() as u32]), text.into()]);
    [numbers(&[pairs.len() as u32])].into_iter().chain(strings).flatten().collect()
}

fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", numbers(&size)), chunk("XYZI", [numbers(&[voxels.len() as u32]), voxels.concat()].concat())].concat()
}

fn transform(node: u32, child: u32, layer: u32, frames: &[&[(&str, &str)]]) -> Vec<u8> {
    let head = numbers(&[node, 0, child, u32::MAX, layer, frames.len() as u32]);
    chunk("nTRN", [head].into_iter().chain(frames.iter().map(|frame| dictionary(frame))).flatten().collect())
}

fn group(node: u32, attributes: &[(&str, &str)], children: &[u32]) -> Vec<u8> {
    chunk(
        "nGRP",
        [numbers(&[node]), dictionary(attributes), numbers(&[children.len() as u32]), numbers(children)].concat(),
    )
}

fn shape(node: u32, model: u32) -> Vec<u8> {
    chunk("nSHP", numbers(&[node, 0, 1, model, 0]))
}

/// Index `i` is as red as `i`.
fn reds() -> Vec<u8> {
    chunk("RGBA", (1..=256_u32).flat_map(|index| [index as u8, 0, 0, 255]).collect())
}

/// Each voxel's cell and index.
fn voxels(chunks: &[Vec<u8>]) -> Vec<([i32; 3], u8)> {
    let build = read(&file(&[chunks, &[reds()]].concat()), Catalog::built_in()).unwrap();
    build.blocks().map(|block| (block.at.0.into(), block.colour.0[0])).collect()
}

fn refusal(bytes: &[u8]) -> VoxError {
    read(bytes, Catalog::built_in()).map(drop).unwrap_err()
}

fn cells(build: &Build) -> HashMap<Cell, Colour> {
    let corner = build.extent().map_or(IVec3::ZERO, |extent| extent.min.0);
    let occupied = build.blocks().flat_map(|block| block.cells(build.catalog()).cells());
    occupied.map(|cell| (cell - corner, build.block_at(cell).unwrap().colour)).collect()
}

#[test]
fn an_asymmetric_model_is_turned_to_y_up_without_being_mirrored_and_is_cropped() {
    let axes = model([9, 9, 9], &[[3, 3, 3, 1], [4, 3, 3, 2], [3, 5, 3, 3], [3, 3, 6, 255]]);
    assert_eq!(voxels(&[axes]), [([0, 0, 0], 3), ([0, 0, 2], 1), ([1, 0, 2], 2), ([0, 3, 2], 255)]);
}

#[test]
fn a_mirrored_instance_of_odd_size_meets_its_original_with_no_gap() {
    let row = model([3, 1, 1], &[[0, 0, 0, 1], [1, 0, 0, 2], [2, 0, 0, 3]]);
    let nodes = [
        shape(9, 0),
        transform(2, 9, 0, &[&[("_t", "-7 0 0")]]),
        transform(5, 9, 0, &[&[("_r", "20"), ("_t", "-3 0 0")]]),
        group(0, &[], &[2, 5]),
    ];
    let indices: Vec<_> = voxels(&[row, nodes.concat()]).into_iter().map(|(at, index)| (at[0], index)).collect();
    assert_eq!(indices, [(0, 1), (1, 2), (2, 3), (3, 3), (4, 2), (5, 1)]);
}

#[test]
fn a_childs_offset_is_turned_by_its_parent() {
    let dot = model([2, 2, 2], &[[1, 1, 1, 1]]);
    // A quarter turn about Z, which takes the file's X to its Y.
    let nodes = [
        group(0, &[], &[1, 3]),
        transform(1, 2, 0, &[&[("_r", "17")]]),
        transform(2, 3, 0, &[&[("_t", "5 0 0")]]),
        shape(3, 0),
    ];
    assert_eq!(voxels(&[dot, nodes.concat()]), [([0, 0, 0], 1), ([1, 0, 5], 1)]);
}

#[test]
fn only_the_visible_scene_at_its_first_frame_is_read() {
    let (first, second) = (model([1, 1, 1], &[[0, 0, 0, 1]]), model([1, 1, 1], &[[0, 0, 0, 2]]));
    assert_eq!(voxels(&[first.clone(), chunk("ODD!", vec![1, 2, 3]), second.clone()]), [([0, 0, 0], 1)]);

    let hidden = [("_hidden", "1")];
    let nodes = [
        group(0, &[], &[1, 2, 3, 8]),
        group(1, &hidden, &[4]),
        transform(2, 4, 7, &[]),
        transform(3, 9, 0, &[&[("_f", "9"), ("_t", "9 0 0")], &[("_f", "4"), ("_t", "4 0 0")]]),
        transform(4, 9, 0, &[&[("_t", "0 0 20")]]),
        shape(8, 0),
        shape(9, 1),
        chunk("LAYR", [numbers(&[7]), dictionary(&hidden), numbers(&[u32::MAX])].concat()),
    ];
    assert_eq!(voxels(&[first, second, nodes.concat()]), [([0, 0, 0], 1), ([4, 0, 0], 2)]);
}

#[test]
fn where_instances_overlap_the_later_wins_in_version_150_and_the_earlier_in_version_200() {
    let (first, second) = (model([1, 1, 1], &[[0, 0, 0, 1]]), model([1, 1, 1], &[[0, 0, 0, 2]]));
    let mut bytes = file(&[first, second, group(0, &[], &[1, 2]), shape(1, 0), shape(2, 1), reds()]);
    let winners = [150, 200].map(|version| {
        bytes[4] = version;
        read(&bytes, Catalog::built_in()).unwrap().blocks().next().unwrap().colour.0[0]
    });
    assert_eq!(winners, [2, 1]);
}

#[test]
fn glass_and_emissive_materials_are_glass_and_lamps_here_in_a_vox_that_is_written_and_in_a_glb() {
    let material = |index, pairs: &[(&str, &str)]| chunk("MATL", [numbers(&[index]), dictionary(pairs)].concat());
    let chunks = [
        model([7, 1, 1], &[1, 2, 3, 4, 5, 6, 7].map(|index| [index - 1, 0, 0, index])),
        reds(),
        material(1, &[("_type", "_metal")]),
        material(2, &[("_type", "_glass"), ("_trans", "0.4")]),
        material(3, &[("_type", "_emit"), ("_weight", "0.7")]),
        material(4, &[("_type", "_emit"), ("_emit", "0")]),
        material(5, &[("_type", "_blend"), ("_alpha", "0.3")]),
        chunk("MATT", numbers(&[6, 3, 1_f32.to_bits(), 0])),
    ];
    let build = read(&file(&chunks), Catalog::built_in()).unwrap();
    let kinds: Vec<_> = build.blocks().map(|block| build.catalog()[block.kind].name()).collect();
    assert_eq!(kinds, ["voxel", "glass-voxel", "lamp-voxel", "voxel", "glass-voxel", "lamp-voxel", "voxel"]);
    assert_eq!(build.blocks().filter(|block| build.catalog()[block.kind].may_give_light()).count(), 2);

    let (written, remarks) = write(&build).unwrap();
    assert_eq!((read(&written, Catalog::built_in()).unwrap(), remarks), (build.clone(), vec![]));

    let glb = gltf::Gltf::from_slice(&crate::files::glb::write(&build, "").unwrap()).unwrap();
    assert_eq!(glb.materials().filter(|own| own.alpha_mode() == gltf::material::AlphaMode::Blend).count(), 1);
    let shining: Vec<_> = glb.materials().map(|own| own.emissive_factor()).filter(|&own| own != [0.0; 3]).collect();
    assert_eq!(shining, [3, 6].map(|red| Colour([red, 0, 0]).linear().to_array()));
}

#[test]
fn a_scene_as_wide_as_magicavoxels_world_is_read_and_written() {
    let nodes = [group(0, &[], &[1, 2]), shape(1, 0), transform(2, 1, 0, &[&[("_t", "2000 -1999 300")]])];
    let build = read(&file(&[model([1, 1, 1], &[[0, 0, 0, 1]]), nodes.concat()]), Catalog::built_in()).unwrap();
    assert_eq!(Vec::from_iter(build.blocks().map(|block| block.at)), [Cell::new(0, 0, 0), Cell::new(2000, 300, 1999)]);
    assert_eq!(read(&write(&build).unwrap().0, Catalog::built_in()).unwrap(), build);
}

#[test]
fn a_file_may_have_no_palette_no_voxels_or_no_models() {
    let build = read(&file(&[model([1, 1, 1], &[[0, 0, 0, 2]])]), Catalog::built_in()).unwrap();
    assert_eq!(build.blocks().next().unwrap().colour, Colour::hex(0xffffcc));
    assert_eq!((voxels(&[]), voxels(&[model([0, 0, 0], &[])])), (vec![], vec![]));
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let dot = model([1, 1, 1], &[[0, 0, 0, 1]]);
    let with = |nodes: &[Vec<u8>]| file(&[dot.clone(), nodes.concat()]);
    let doubling: Vec<_> = (0..40).map(|node| group(node, &[], &[node + 1; 2])).chain([shape(40, 0)]).collect();
    let deep: Vec<_> = (0..9000).map(|node| group(node, &[], &[node + 1])).collect();
    let far = [group(0, &[], &[1, 2]), transform(1, 2, 0, &[&[("_t", "2147483647 0 0")]]), shape(2, 0)];
    let billions = file(&[model([1, 1, 1], &[[0, 0, 0, 1]; 50_000]), group(0, &[], &[1; 50_000]), shape(1, 0)]);
    for (bytes, expected) in [
        (b"(version: 1)".to_vec(), VoxError::NotVox),
        ([numbers(&[2, 2, 2]), vec![0; 8 + 768]].concat(), VoxError::Slab6),
        (file(&[chunk("SIZE", numbers(&[1, 1, 1])), chunk("TDCZ", vec![0; 9])]), VoxError::Teardown),
        (
            file(&[chunk("SIZE", numbers(&[1, 1, 1])), chunk("XYZI", numbers(&[u32::MAX]))]),
            VoxError::Damaged("XYZI".into()),
        ),
        (with(&[transform(0, 1, 0, &[&[("_r", "3")]]), shape(1, 0)]), VoxError::Damaged("nTRN".into())),
        (with(&[group(0, &[], &[1]), transform(1, 0, 0, &[])]), VoxError::Cycle(0)),
        (with(&[group(0, &[], &[4])]), VoxError::Missing("node", 4)),
        (with(&[shape(0, 1)]), VoxError::Missing("model", 1)),
        (with(&doubling), VoxError::TooIntricate),
        (with(&deep), VoxError::TooIntricate),
        (with(&far), VoxError::TooLarge { length: 1 << 31, measure: "across", limit: 2048 }),
        (billions, VoxError::TooMany),
    ] {
        assert_eq!(refusal(&bytes), expected);
    }
    let whole = with(&[shape(0, 0), reds()]);
    assert!((0..whole.len()).all(|length| refusal(&whole[..length]) == VoxError::Truncated));
}

#[test]
fn export_splits_past_256_cells_and_another_reader_agrees() {
    let mut build = Build::new(IVec3::new(10, 9, 10), Catalog::built_in()).unwrap();
    for (shade, at) in [[1, 0, 2], [300, 3, 2], [5, 270, 311], [257, 256, 55]].into_iter().enumerate() {
        build.add_run(Block { colour: Colour([shade as u8; 3]), ..block("bar", at) }, IVec3::ONE).unwrap();
    }
    let (bytes, remarks) = write(&build).unwrap();
    assert_eq!((cells(&read(&bytes, Catalog::built_in()).unwrap()), remarks), (cells(&build), vec![]));
    let models = dot_vox::load_bytes(&bytes).unwrap().models;
    assert!(models.len() > 1 && models.iter().all(|model| model.size.x.max(model.size.y).max(model.size.z) <= 256));
}

#[test]
fn export_says_when_it_reduces_colours_or_shapes() {
    let painted = |index: i32| Block {
        colour: Colour([index as u8, (index / 2) as u8, 7]),
        ..block("voxel", [index % 60, 0, index / 60])
    };
    assert_eq!(write(&build_of((0..255).map(painted))).unwrap().1, [""; 0]);

    let build = build_of((0..500).map(painted).chain([block("cone", [0, 1, 0]), block("coin", [9, 1, 0])]));
    let (bytes, remarks) = write(&build).unwrap();
    assert!(remarks.len() == 3 && remarks[0] == "501 colours were reduced to 255", "{remarks:?}");
    let exported = cells(&read(&bytes, Catalog::built_in()).unwrap());
    assert!(
        cells(&build)
            .iter()
            .all(|(cell, colour)| (0..3).all(|channel| colour.0[channel].abs_diff(exported[cell].0[channel]) < 70))
    );
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn export_then_import_keeps_every_occupied_cell_and_its_colour(build in any_build()) {
        prop_assert_eq!(cells(&read(&write(&build).unwrap().0, Catalog::built_in()).unwrap()), cells(&build));
    }

    #[test]
    fn a_damaged_file_is_read_or_refused(damage in prop::collection::vec((0..260_usize, any::<u8>()), 1..6)) {
        let mut bytes = write(&build_of([block("cube", [0; 3])])).unwrap().0;
        damage.into_iter().for_each(|(place, byte)| bytes[place] = byte);
        prop_assert!(read(&bytes, Catalog::built_in()).map_or(true, |build| build.count() <= 8));
    }
}
