use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::space::{Orientation, Side};
use crate::testing::{any_build, block, build_of, cell_in, roomy, seeded};

#[test]
fn a_block_across_eight_parcels_is_one_block_from_each_of_its_cells() {
    let cube = block("cube", [31, 31, 31]);
    let build = build_of([cube]);
    assert!(cube.cells(build.catalog()).cells().all(|cell| build.block_at(cell) == Some(cube)));
    assert_eq!((build.blocks().collect::<Vec<_>>(), build.parcels().count()), (vec![cube], 8));
    assert_eq!(build.without([cube]).parcels().count(), 0, "an empty parcel costs nothing");
}

#[test]
fn an_overlap_names_both_blocks_even_within_a_run() {
    let refusal = build_of([block("voxel", [5, 1, 0])]).add_run(block("cube", [0, 0, 0]), IVec3::new(4, 1, 1));
    assert_eq!(refusal.unwrap_err().to_string(), "the cube at (4, 0, 0) would overlap the voxel at (5, 1, 0)");
}

#[test]
fn the_underground_and_the_outside_are_refused_at_any_distance() {
    let add = |at, repeat| roomy().add_run(block("cube", at), IVec3::splat(repeat)).map_err(Refusal::into_words);
    assert!(matches!(add([0, -1, 0], 1), Err(Refusal::Underground(_))));
    for (at, repeat) in
        [([63, 0, 0], 1), ([-1, 0, 0], 1), ([i32::MAX; 3], 1), ([i32::MIN, 0, 0], 1), ([2; 3], i32::MAX)]
    {
        assert!(matches!(add(at, repeat), Err(Refusal::Outside(_))), "{at:?}");
    }
}

#[test]
fn an_upright_kind_cannot_be_tipped() {
    let mut fence = block("fence", [4, 4, 4]);
    fence.orientation = Orientation::new(Side::East, 0);
    assert!(matches!(roomy().add_run(fence, IVec3::ONE).map_err(Refusal::into_words), Err(Refusal::NotUpright(_))));
}

#[test]
fn limits_are_refused_before_the_memory_is_taken() {
    for size in [[65, 1, 1], [1, 17, 1], [1, 1, 65]] {
        assert_eq!(Build::new(size.into(), Catalog::built_in()).err(), Some(Refusal::Size));
    }
    let mut build = Build::new(IVec3::splat(16), Catalog::built_in()).unwrap();
    assert_eq!(build.add_run(block("voxel", [0; 3]), IVec3::splat(512)), Err(Refusal::TooManyBlocks));
    assert_eq!(build.parcels().count(), 0);
}

#[test]
fn every_cell_of_a_parcel_can_have_its_own_colour() {
    let mut build = Build::default();
    let painted = |cell: Cell| {
        let mut voxel = block("voxel", cell.0.into());
        voxel.colour.0 = cell.0.as_u8vec3().into();
        voxel
    };
    for cell in build.cells().cells() {
        build.add_run(painted(cell), IVec3::ONE).unwrap();
    }
    assert!(build.cells().cells().all(|cell| build.block_at(cell) == Some(painted(cell))));
}

#[test]
fn a_transaction_that_is_dropped_leaves_no_trace() {
    let (old, new) = (block("cube", [0; 3]), block("bar", [1, 0, 0]));
    let mut build = build_of([old]);
    let mut transaction = Transaction::new(&mut build);
    transaction.remove(old).unwrap();
    transaction.add(new).unwrap();
    drop(transaction);
    assert_eq!(build.blocks().collect::<Vec<_>>(), [old]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_region_lists_each_block_in_it_once(build in any_build(), min in cell_in(26..34), Cell(size) in cell_in(1..9)) {
        let region = CellBox::new(min, size);
        let listed: Vec<_> = build.blocks_in(region).collect();
        let expected: HashSet<_> = region.cells().flat_map(|cell| [build.block_at(cell), build.house_at(cell)]).flatten().collect();
        prop_assert_eq!(listed.len(), expected.len());
        prop_assert_eq!(build.is_free(region), expected.is_empty());
        prop_assert_eq!(listed.into_iter().collect::<HashSet<_>>(), expected);
    }
}
