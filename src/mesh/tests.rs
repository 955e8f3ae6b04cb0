use std::collections::{HashMap, HashSet};

use glam::{IVec3, Vec3};
use proptest::prelude::*;

use super::*;
use crate::light::{Brightness, Light};
use crate::space::{CELL, Cell, Side};
use crate::testing::{Dice, any_build, any_edit, any_town, block, build_of, editor_of, roomy, seeded};

/// The ambient light at the corners of each visible face, by its cell and side.
type Faces = HashMap<(Cell, Side), [u8; 4]>;

/// The slow, obvious mesher: one face a cell, each asking its neighbours.
fn naive_faces(build: &Build) -> Faces {
    let solid = build.blocks().filter(|block| build.catalog()[block.kind].solid().is_some());
    let faces = solid
        .flat_map(|block| block.cells(build.catalog()).cells())
        .flat_map(|cell| Side::ALL.map(|side| (cell, side)));
    let lights = |(cell, side): (Cell, Side)| {
        side.winding().map(|far| {
            let [u, v] = [0, 1].map(|i| Side::along(side.plane()[i], far[i]).step());
            match [u, v, u + v].map(|offset| u8::from(build.is_opaque(cell + side.step() + offset))) {
                [1, 1, _] => 0,
                [a, b, c] => 255 - 85 * (a + b + c),
            }
        })
    };
    faces.filter(|&(cell, side)| !build.is_opaque(cell + side.step())).map(|face| (face, lights(face))).collect()
}

fn greedy_faces(build: &Build) -> Faces {
    let mut faces = Faces::new();
    for pos in build.parcels().filter(|&pos| build.parcel(pos).is_some()) {
        for quad in greedy::quads(&Occupancy::around(build, pos, Setting::Yard), build.parcel(pos).unwrap()) {
            let look = |cell: Cell| build.block_at(pos.origin() + cell.0).map(|block| block.moved_to(Cell::default()));
            for cell in quad.cells.cells() {
                assert_eq!(look(cell), look(quad.cells.min), "unlike blocks are merged");
                let lights = quad.side.winding().map(|far| quad.shade.light(far));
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
fn the_ground_is_shaded_all_round_a_block_in_the_corner_of_the_build() {
    let mesh = SectionMesh::of(&build_of([block("voxel", [0; 3])]), Section::Blocks(ParcelPos::default()));
    assert_eq!(mesh.shade.positions.len(), 8 * 4);
}

#[test]
fn every_built_in_kind_has_a_portrait_of_its_own() {
    let catalog = Catalog::built_in();
    let portraits: HashSet<_> = catalog.kinds().map(|(_, kind)| portrait(kind, kind.colour(), 32)).collect();
    assert_eq!(portraits.len(), catalog.kinds().count());
    assert!(portraits.iter().all(|pixels| pixels.iter().filter(|pixel| pixel[3] > 32).count() > 20));
}

/// A roof on two walls, with a fire under it, across the border of two parcels.
fn shelter() -> Build {
    let mut build = build_of([block("fire", [30, 1, 10])]);
    for (at, repeat) in
        [([22, 0, 4], [20, 1, 14]), ([22, 1, 4], [20, 6, 1]), ([22, 1, 5], [1, 6, 13]), ([22, 7, 4], [20, 1, 14])]
    {
        build.add_run(block("voxel", at), repeat.into()).unwrap();
    }
    build
}

#[test]
fn light_splits_a_quad_only_where_it_varies_and_then_follows_the_true_light_closely() {
    let build = shelter();
    let (light, mut quads, mut area) = (Light::of(&build), 0, 0);
    for section in [0, 1].map(|x| Section::Blocks(ParcelPos(IVec3::X * x))) {
        let buffers = &SectionMesh::lit(&build, section, light.grid()).passes[Opacity::Opaque];
        let floor = buffers.positions.chunks(4).zip(buffers.lights.chunks(4)).zip(buffers.normals.chunks(4));
        for ((corners, lights), _) in
            floor.filter(|((corners, _), normals)| normals[0][1] == 1.0 && corners[0][1] == CELL)
        {
            let [first, next, last] = [0, 1, 3].map(|corner| Vec3::from(corners[corner]));
            let [a, b, c, d] = [0, 1, 2, 3].map(|corner| glam::U8Vec4::from(lights[corner]).as_vec4() / 255.0);
            let [along, across] = [next, last].map(|end| (first.distance(end) / CELL).round() as i32);
            for (u, v) in (0..=along).flat_map(|u| (0..=across).map(move |v| (u, v))) {
                let (u, v) = (u as f32 / along as f32, v as f32 / across as f32);
                let point = section.origin().corner() + first + (next - first) * u + (last - first) * v;
                let (blend, truth) = (a.lerp(b, u).lerp(d.lerp(c, u), v), light.sample(point + Vec3::Y * CELL / 2.0));
                assert!(blend.abs_diff_eq(truth.channels(), 0.07), "{blend} at {point} is not {truth:?}");
            }
            (quads, area) = (quads + 1, area + along * across);
        }
    }
    assert!(area == 19 * 13 && (20..240).contains(&quads), "{quads} quads cover {area} cells");

    let mut cube = roomy();
    cube.add_run(block("cube", [4, 0, 4]), IVec3::splat(4)).unwrap();
    let section = Section::Blocks(ParcelPos::default());
    let lit = SectionMesh::lit(&cube, section, Light::of(&cube).grid());
    assert_eq!((lit.vertices(), lit.lit_ground.positions.len()), (SectionMesh::of(&cube, section).vertices(), 0));
    assert!(
        lit.buffers().flat_map(|buffers| &buffers.lights).all(|&light| light == vertex_light(Brightness::OPEN_SKY))
    );
}

#[test]
fn meshing_again_only_what_a_change_and_its_light_touch_gives_the_meshes_of_the_new_build() {
    let start = r#"(kind: "house", at: (20, 0, 20)), (kind: "slab", at: (26, 4, 26)), (kind: "fire", at: (29, 0, 29))"#;
    let (mut dice, mut editor) = (Dice(3), editor_of(false, start));
    editor.apply(crate::edit::Edit::Grow(Side::East)).unwrap();
    let around = |build: &Build| {
        build.cells().grown(1).parcels().map(Section::Blocks).chain(sections(build)).collect::<HashSet<_>>()
    };
    let (mut light, mut relit_only) = (Light::of(editor.build()), 0);
    for _ in 0..80 {
        let (before, old) = (editor.build().clone(), light.grid().clone());
        let lamp =
            crate::edit::Edit::Place(block("torch", [20 + dice.below(20) as i32, 0, 20 + dice.below(10) as i32]));
        let edit = if dice.below(4) == 0 { lamp } else { any_edit(&mut dice, editor.build()) };
        let Ok(change) = editor.apply(edit) else { continue };
        let (build, edited) = (editor.build(), change.dirty_sections(editor.build()).collect::<HashSet<_>>());
        let changed = light.update(build);
        let relit = sections_lit_by(build, &changed, Some(&old), light.grid());
        relit_only += relit.iter().filter(|section| !edited.contains(section)).count();
        for section in around(build).into_iter().filter(|section| !edited.contains(section) && !relit.contains(section))
        {
            let is_same = SectionMesh::lit(build, section, light.grid()) == SectionMesh::lit(&before, section, &old);
            assert!(is_same || change.shift().is_some(), "{section:?} after {change:?}");
        }
    }
    assert!(relit_only > 10);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_greedy_mesh_covers_exactly_the_naive_meshs_faces(build in any_build()) {
        prop_assert_eq!(greedy_faces(&build), naive_faces(&build));
    }

    #[test]
    fn every_triangle_faces_the_way_of_its_normals(build in prop_oneof![any_build(), any_town()]) {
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
