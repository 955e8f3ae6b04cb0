//! Writing a `.schem`.

use std::collections::HashSet;

use fastnbt::Value;
use glam::{IVec3, Vec3};
use proptest::prelude::*;

use super::super::counterpart::Counterparts;
use super::super::{nbt, write};
use super::*;
use crate::build::Block;
use crate::catalog::Colour;
use crate::rules::body;
use crate::space::{Bounds, Cell, CellBox, Orientation, Side};
use crate::testing::{any_build_on_the_lawn, block, build_of, seeded};

fn again(build: &Build) -> (Build, Vec<String>) {
    let (file, remarks) = write(build, "Hut").unwrap();
    (opened(&file).build, remarks)
}

fn cells(build: &Build) -> HashSet<Cell> {
    build.blocks().flat_map(|block| block.cells(build.catalog()).cells()).collect()
}

#[test]
fn what_is_written_has_the_tags_and_the_types_of_version_3() {
    let stone = Block { colour: Colour::hex(0xb0b0b0), ..block("stone", [4, 0, 4]) };
    let boards = Block { colour: Colour::hex(0xc8a060), ..block("boards", [8, 2, 4]) };
    let file = write(&build_of([stone, boards]), "Hut").unwrap().0;
    let bytes = nbt::unpack(&file).unwrap();
    assert_eq!(
        (&file[..2], &bytes[..3]),
        (&[0x1f, 0x8b][..], &[10, 0, 0][..]),
        "it is packed, and its root has no name"
    );
    let ([width, height, length], data) = ([3_i16, 2, 1], fastnbt::ByteArray::new(vec![1, 0, 0, 0, 0, 2]));
    let expected = fastnbt::nbt!({"Schematic": {
        "Version": 3, "DataVersion": 3465, "Metadata": {"Name": "Hut"}, "Offset": [I; 0, 0, 0],
        "Width": width, "Height": height, "Length": length,
        "Blocks": {"Palette": {"minecraft:air": 0, "minecraft:stone_bricks": 1, "minecraft:oak_planks": 2}, "Data": data},
    }});
    assert_eq!(fastnbt::from_bytes::<Value>(&bytes).unwrap(), expected);
    assert_eq!(again(&Build::default()).0.count(), 0);
}

#[test]
fn a_build_that_came_from_minecraft_goes_back_and_returns_unchanged() {
    let build = build_from(&hut());
    let (returned, remarks) = again(&build);
    assert_eq!((Vec::from_iter(returned.blocks()), remarks), (Vec::from_iter(build.blocks()), vec![]));
}

#[test]
fn a_mirrored_build_keeps_its_stairs_doors_trapdoors_and_beds() {
    let hut = build_from(&hut());
    let (catalog, within) = (hut.catalog(), CellBox::new(Cell::default(), IVec3::splat(12)));
    let has_a_facing = |block: &Block| ["wood-stairs", "door", "trapdoor", "bed"].contains(&catalog[block.kind].name());
    let solid_cells = |build: &Build| {
        let is_solid = |cell: &Cell| body::meets_an_object(build, Bounds::around(cell.centre(), Vec3::splat(0.48)));
        Vec::from_iter(within.cells().filter(is_solid))
    };
    for (block, across) in
        hut.blocks().filter(has_a_facing).flat_map(|block| [Side::East, Side::South].map(|side| (block, side)))
    {
        let mirror = Orientation::mirror(across);
        let at = mirror.cells(block.cells(catalog), within).min + IVec3::Y * 2;
        let mirrored = build_of([Block { at, orientation: block.orientation.then(mirror), ..block }, cornerstone()]);
        let returned = again(&mirrored).0;
        assert!(returned.blocks().any(|own| (own.kind, own.state) == (block.kind, block.state)), "{block:?}");
        assert_eq!(solid_cells(&returned), solid_cells(&mirrored), "{block:?}");
    }
}

/// A cube at the origin, which fixes the grid of metres.
fn cornerstone() -> Block {
    block("cube", [0; 3])
}

#[test]
fn a_door_in_either_half_of_its_metre_stays_a_door_where_it_is() {
    for z in [4, 5] {
        let returned = again(&build_of([cornerstone(), block("door", [4, 0, z])])).0;
        let door = returned.block_at(Cell::new(4, 0, z)).unwrap();
        assert_eq!((returned.catalog()[door.kind].name(), door.at), ("door", Cell::new(4, 0, z)));
    }
}

#[test]
fn every_block_that_may_be_written_is_known_and_reads_back_with_its_shape() {
    let all: Vec<_> = Counterparts::new().all().collect();
    assert_eq!(
        Vec::from_iter(all.iter().filter(|target| target.lack.is_some()).map(|target| &target.state.name)),
        [""; 0]
    );
    let whole = all.iter().filter(|target| target.state.get("part").is_none() && !target.state.name.ends_with("_door"));
    let states: Vec<_> = whole.map(|target| target.state.to_string()).collect();
    let places = (1..).map(|index| [index % 40 * 2, 1, index / 40 * 2]);
    let build = build_from(&Vec::from_iter(places.zip(states.iter().map(String::as_str)).chain([([0; 3], "stone")])));
    let shapes = |build: &Build| {
        Vec::from_iter(build.blocks().map(|block| (block.kind, block.at, block.orientation, block.state)))
    };
    let (before, after) = (shapes(&build), shapes(&again(&build).0));
    assert_eq!((before.iter().zip(&after).find(|(a, b)| a != b), before.len()), (None, after.len()));
}

#[test]
fn the_metres_follow_the_cubes_and_what_is_finer_or_has_no_counterpart_is_said() {
    let cubes = [block("cube", [5, 1, 3]), block("cube", [7, 1, 3])];
    let (returned, remarks) = again(&build_of(cubes));
    assert_eq!(
        (cells(&returned).len(), &remarks[..]),
        (16, &["2 blocks got the nearest of Minecraft's colours".to_owned()][..])
    );

    let (returned, remarks) =
        again(&build_of(cubes.into_iter().chain([block("voxel", [4, 1, 3]), block("sphere", [9, 1, 3])])));
    assert_eq!(cells(&returned).len(), 28, "the voxel becomes a slab");
    assert!(remarks[0].contains("two cells each way") && remarks[2].contains("no sphere"), "{remarks:?}");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn whole_metres_and_half_metres_of_voxels_come_back_as_the_same_cells(
        metres in prop::collection::hash_map([0..6, 0..6, 0..6], 0..3, 0..60),
    ) {
        let mut build = build_of([]);
        for (at, half) in metres.into_iter().map(|(at, half)| (IVec3::from(at) * 2 + 2, half)).chain([(IVec3::ZERO, 2)]) {
            build.add_run(block("voxel", (at + IVec3::Y * (half % 2)).into()), IVec3::new(2, 1 + half / 2, 2)).unwrap();
        }
        prop_assert_eq!(cells(&again(&build).0), cells(&build));
    }

    #[test]
    fn any_build_comes_back_within_a_metre_of_its_size(build in any_build_on_the_lawn()) {
        let size = |build: &Build| build.blocks().map(|block| block.room(build.catalog())).reduce(|a, b| a.union(b)).map(|cells| cells.size);
        let (before, after) = (size(&build).unwrap_or_default(), size(&again(&build).0).unwrap_or_default());
        prop_assert!((after - before).abs().max_element() <= 2, "{before} became {after}");
    }
}
