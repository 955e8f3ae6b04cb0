use std::collections::{HashMap, HashSet};

use glam::{IVec3, Vec3};
use proptest::prelude::*;

use super::*;
use crate::space::{Cell, CellBox, Side};
use crate::testing::{any_build, any_town, block, build_of, roomy, seeded};

/// The ambient light at the corners of each visible face, by its cell and side.
type Faces = HashMap<(Cell, Side), [u8; 4]>;

/// The slow, obvious mesher: one face a cell, each asking its neighbours.
fn naive_faces(build: &Build) -> Faces {
    let solid = build.objects_in(build.cells()).filter(|block| build.catalog()[block.kind].solid().is_some());
    let faces = solid
        .flat_map(|block| block.cells(build.catalog()).cells())
        .flat_map(|cell| Side::ALL.map(|side| (cell, side)));
    let lights = |(cell, side): (Cell, Side)| {
        side.winding().map(|far| {
            let [u, v] = [0, 1].map(|i| Side::along(side.plane()[i], far[i]).step());
            match [u, v, u + v].map(|offset| u8::from(build.is_filled(cell + side.step() + offset))) {
                [1, 1, _] => 0,
                [a, b, c] => 255 - 85 * (a + b + c),
            }
        })
    };
    faces.filter(|&(cell, side)| !build.is_filled(cell + side.step())).map(|face| (face, lights(face))).collect()
}

fn greedy_faces(build: &Build) -> Faces {
    let mut faces = Faces::new();
    for pos in build.parcels().filter(|&pos| build.parcel(pos).is_some()) {
        for quad in
            greedy::quads(&Occupancy::around(build, pos, Setting::Yard), build.parcel(pos).unwrap(), Corners::Shaded)
        {
            let look = |cell: Cell| build.block_at(pos.origin() + cell.0).map(|block| block.moved_to(Cell::default()));
            for cell in quad.cells.cells() {
                assert_eq!(look(cell), look(quad.cells.min), "unlike blocks are merged");
                let lights = quad.shade.ambient(quad.side);
                assert_eq!(faces.insert((pos.origin() + cell.0, quad.side), lights), None, "a face is covered twice");
            }
        }
    }
    faces
}

fn triangles(build: &Build) -> usize {
    SectionMesh::of(build, Section::Blocks(ParcelPos::default()))
        .buffers()
        .map(|buffers| buffers.indices.len() / 3)
        .sum()
}

#[test]
fn a_floating_box_of_equal_blocks_is_six_quads() {
    let mut build = roomy();
    build.add_run(block("cube", [1, 3, 1]), IVec3::new(9, 4, 7)).unwrap();
    assert_eq!(triangles(&build), 12);
}

#[test]
fn glass_hides_the_faces_between_its_blocks() {
    assert_eq!(triangles(&build_of([block("glass", [2, 2, 2]), block("glass", [4, 2, 2])])), 2 * 10);
}

#[test]
fn every_built_in_kind_has_a_portrait_of_its_own() {
    let catalog = Catalog::built_in();
    let portraits: HashSet<_> = catalog.kinds().map(|(_, kind)| portrait(kind, kind.colour(), 32)).collect();
    assert_eq!(portraits.len(), catalog.kinds().count());
    assert!(portraits.iter().all(|pixels| pixels.iter().filter(|pixel| pixel[3] > 32).count() > 20));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_greedy_mesh_covers_exactly_the_naive_meshs_faces(build in any_build()) {
        prop_assert_eq!(greedy_faces(&build), naive_faces(&build));
    }

    #[test]
    fn every_triangle_faces_the_way_of_its_normals(build in prop_oneof![crate::testing::any_build_on_the_lawn(), any_town()]) {
        for section in sections(&build) {
            for buffers in SectionMesh::of(&build, section).buffers() {
                for triangle in buffers.indices.chunks(3) {
                    let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(buffers.positions[triangle[i] as usize]));
                    prop_assert!((b - a).cross(c - a).dot(buffers.normals[triangle[0] as usize].into()) > 0.0);
                }
            }
        }
    }

    #[test]
    fn merged_obstacles_fill_exactly_the_solid_cells(build in any_build()) {
        let solid = build_of(build.blocks().filter(|block| build.catalog()[block.kind].solid().is_some() && build.catalog()[block.kind].house().is_none()));
        let region = CellBox::new(Cell::new(28, 28, 29), IVec3::splat(8));
        let mut filled = Vec::new();
        for obstacle in obstacles(&solid, region) {
            let Obstacle::Box(bounds) = obstacle else { panic!("solid blocks are boxes") };
            filled.extend(CellBox::covering(bounds).cells());
        }
        filled.sort_by_key(|cell| (cell.0.y, cell.0.z, cell.0.x));
        prop_assert_eq!(filled, region.cells().filter(|&cell| solid.is_opaque(cell)).collect::<Vec<_>>());
    }
}
