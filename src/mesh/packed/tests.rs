use std::collections::HashSet;

use glam::{U8Vec4, Vec3Swizzles};
use proptest::prelude::*;

use super::*;
use crate::light::Light;
use crate::mesh::{SectionMesh, sections, sections_lit_by};
use crate::space::{CELL, Side, Sides};
use crate::testing::{Dice, any_build, any_edit, any_town, block, build_of, editor_of, roomy, seeded};

const FIRST: Section = Section::Blocks(ParcelPos(IVec3::ZERO));

fn lit(build: &Build, section: Section, light: &LightGrid) -> PackedSection {
    PackedSection::of(build, section, Some(light), LevelOfDetail::Full)
}

fn first_parcel(build: &Build) -> PackedSection {
    lit(build, FIRST, Light::of(build).grid())
}

fn run(name: &str, at: [i32; 3], repeat: [i32; 3]) -> Build {
    let mut build = roomy();
    build.add_run(block(name, at), repeat.into()).unwrap();
    build
}

/// Each of a mesh's quads, with its group.
fn quads_of<V: Vertex>(mesh: &QuadMesh) -> Vec<(&Group, [V; 4])> {
    let bytes = |quad: u32| &mesh.vertices[quad as usize * size_of::<[V; 4]>()..][..size_of::<[V; 4]>()];
    let quads = mesh.groups.iter().flat_map(|group| group.quads_wider_than(0.0).map(move |quad| (group, quad)));
    quads.map(|(group, quad)| (group, bytemuck::pod_read_unaligned(bytes(quad)))).collect()
}

fn grid_quads(section: &PackedSection, style: QuadStyle) -> Vec<[GridVertex; 4]> {
    quads_of(&section.grid).into_iter().filter(|(group, _)| group.style == style).map(|(_, quad)| quad).collect()
}

type Triangle = ([u8; 3], [Vec3; 3]);

/// Whether two triangles have the same colour and, apart from rounding, the same corners in the same turn.
fn are_alike((own_colour, own): &Triangle, (colour, other): &Triangle) -> bool {
    let match_from = |start: usize| (0..3).all(|corner| own[corner].abs_diff_eq(other[(start + corner) % 3], 1e-4));
    own_colour == colour && (0..3).any(match_from)
}

/// Every triangle of the section's blocks, with each instance's in its place.
fn packed_triangles(section: &PackedSection) -> Vec<Triangle> {
    let grid =
        grid_quads(section, QuadStyle::Plain).into_iter().map(|quad| (quad[0].colour, quad.map(|own| own.position())));
    let in_place = [(&section.free, &Instance::IN_PLACE)].into_iter();
    let instances = section.models.iter().flat_map(|model| {
        model.crowds.iter().flat_map(|crowd| &crowd.instances).map(|instance| (&model.mesh, instance))
    });
    let free = in_place.chain(instances).flat_map(|(mesh, &Instance { offset, colour: [r, g, b, _], .. })| {
        quads_of::<FreeVertex>(mesh).into_iter().map(move |(_, quad)| {
            let colour = if quad[0].takes_colour() { [r, g, b] } else { quad[0].colour };
            (colour, quad.map(|own| own.position() + Vec3::from(offset)))
        })
    });
    let halves = grid.chain(free).flat_map(|(colour, [a, b, c, d])| [(colour, [a, b, c]), (colour, [a, c, d])]);
    halves.filter(|(_, [_, b, c])| b != c).collect()
}

fn plain_triangles(build: &Build, section: Section) -> Vec<Triangle> {
    let mesh = SectionMesh::of(build, section);
    let triangles = mesh.buffers().flat_map(|buffers| {
        buffers.indices.as_chunks::<3>().0.iter().map(move |indices| {
            let [r, g, b, _] = buffers.colours[indices[0] as usize];
            ([r, g, b], indices.map(|index| section.origin().corner() + Vec3::from(buffers.positions[index as usize])))
        })
    });
    triangles.collect()
}

#[test]
fn a_plain_quad_takes_48_bytes_and_each_side_has_a_group() {
    let section = first_parcel(&run("voxel", [1, 3, 1], [5, 4, 6]));
    let sides: Vec<_> = section.grid.groups.iter().filter(|group| group.style == QuadStyle::Plain).collect();
    assert_eq!((sides.len(), sides.iter().map(|group| group.facing).collect()), (6, Sides::all()));
    assert_eq!((section.grid.vertices.len(), section.free.quad_count()), (48 * section.grid.quad_count(), 0));
}

#[test]
fn the_ground_is_shaded_all_round_a_block_in_the_corner_of_the_build() {
    assert_eq!(grid_quads(&first_parcel(&build_of([block("voxel", [0; 3])])), QuadStyle::GroundShade).len(), 8);
}

#[test]
fn fences_share_a_mesh_for_each_form_except_where_the_light_varies_over_them() {
    let instances = |section: &PackedSection| {
        section.models.iter().flat_map(|model| &model.crowds).map(|crowd| crowd.instances.len()).sum::<usize>()
    };
    let mut build = run("fence", [0; 3], [32, 1, 32]);
    let by_day = first_parcel(&build);
    assert_eq!((by_day.models.len(), instances(&by_day), by_day.free.quad_count()), (9, 1024, 0));

    build.add_run(block("torch", [0, 2, 0]), IVec3::ONE).unwrap();
    let by_torchlight = first_parcel(&build);
    assert!((512..1000).contains(&instances(&by_torchlight)), "{}", instances(&by_torchlight));
    let reds: HashSet<_> =
        quads_of::<FreeVertex>(&by_torchlight.free).iter().map(|(_, quad)| quad[0].light[0]).collect();
    assert!(reds.len() > 50, "the light fades smoothly over the nearer fences");
}

#[test]
fn a_coarse_mesh_has_fewer_quads_with_the_same_area_and_the_same_shade_in_all() {
    let mut build = run("voxel", [0; 3], [30, 1, 30]);
    (1..6).for_each(|step| build.add_run(block("voxel", [5 * step, 1, 4 * step]), IVec3::splat(2)).unwrap());
    let [full, coarse] = [LevelOfDetail::Full, LevelOfDetail::Coarse].map(|detail| {
        let quads = grid_quads(&PackedSection::of(&build, FIRST, None, detail), QuadStyle::Plain);
        let area = |quad: &[GridVertex; 4]| {
            let [a, b, _, d] = quad.map(|corner| corner.position());
            (b - a).cross(d - a).length()
        };
        let light = quads.iter().map(|quad| area(quad) * quad.iter().map(GridVertex::ambient).sum::<f32>() / 4.0);
        (quads.len(), quads.iter().map(area).sum::<f32>(), light.sum::<f32>())
    });
    assert!(2 * coarse.0 < full.0 && coarse.1 == full.1, "{coarse:?} and {full:?}");
    assert!((coarse.2 / full.2 - 1.0).abs() < 0.015 && full.2 < 0.97 * full.1, "{coarse:?} and {full:?}");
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
    for section in [0, 1].map(|x| lit(&build, Section::Blocks(ParcelPos(IVec3::X * x)), light.grid())) {
        let is_floor =
            |(group, quad): &(&Group, [GridVertex; 4])| group.facing == Sides::UP && quad[0].position().y == CELL;
        for (_, quad) in quads_of::<GridVertex>(&section.grid).into_iter().filter(is_floor) {
            let [first, next, _, last] = quad.map(|corner| corner.position());
            let [a, b, c, d] = quad.map(|corner| U8Vec4::from(corner.light).as_vec4() / 255.0);
            let [along, across] = [next, last].map(|end| (first.xz().distance(end.xz()) / CELL).round() as i32);
            for (u, v) in (0..=along).flat_map(|u| (0..=across).map(move |v| (u, v))) {
                let (u, v) = (u as f32 / along as f32, v as f32 / across as f32);
                let point = first + (next - first) * u + (last - first) * v;
                let (blend, truth) = (a.lerp(b, u).lerp(d.lerp(c, u), v), light.sample(point + Vec3::Y * CELL / 2.0));
                assert!(blend.abs_diff_eq(truth.channels(), 0.07), "{blend} at {point} is not {truth:?}");
            }
            (quads, area) = (quads + 1, area + along * across);
        }
    }
    assert!(area == 19 * 13 && (20..240).contains(&quads), "{quads} quads cover {area} cells");

    let cubes = run("cube", [4, 0, 4], [4, 4, 4]);
    assert_eq!(first_parcel(&cubes), PackedSection::of(&cubes, FIRST, None, LevelOfDetail::Full), "all is in the open");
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
            let is_same = lit(build, section, light.grid()) == lit(&before, section, &old);
            assert!(is_same || change.shift().is_some(), "{section:?} after {change:?}");
        }
    }
    assert!(relit_only > 10);
}

/// A section in full, except that houses have only their outsides.
fn without_rooms(build: &Build, section: Section) -> PackedSection {
    let detail = if let Section::Houses(_) = section { LevelOfDetail::Coarse } else { LevelOfDetail::Full };
    PackedSection::of(build, section, None, detail)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_packed_section_has_the_triangles_and_colours_of_the_plain_one(build in prop_oneof![any_build(), any_town()]) {
        for section in sections(&build) {
            let mut packed = packed_triangles(&without_rooms(&build, section));
            let across = |(_, corners): &Triangle| corners.iter().sum::<Vec3>().dot(Vec3::new(1.0, 0.618, 0.414));
            packed.sort_by_cached_key(|triangle| (1e4 * across(triangle)) as i64);
            let plain = plain_triangles(&build, section);
            prop_assert_eq!(packed.len(), plain.len());
            // Packed land keeps its soil and its grass apart for the shader to blend, so only its shape is compared.
            let is_land = matches!(section, Section::Land(_));
            for triangle in plain {
                let first = packed.partition_point(|other| across(other) < across(&triangle) - 1e-3);
                let mut near = packed[first..].iter().take_while(|other| across(other) < across(&triangle) + 1e-3);
                let colour_of = |other: &Triangle| if is_land { triangle.0 } else { other.0 };
                prop_assert!(near.any(|other| are_alike(&(colour_of(other), other.1), &triangle)), "{:?}", triangle);
            }
        }
    }

    #[test]
    fn every_quad_is_in_its_groups_bounds_and_faces_its_groups_way(build in prop_oneof![any_build(), any_town()]) {
        for section in sections(&build).into_iter().map(|section| PackedSection::of(&build, section, None, LevelOfDetail::Full)) {
            let grid = quads_of::<GridVertex>(&section.grid).into_iter().map(|(group, quad)| (group, quad.map(|own| own.position())));
            let meshes = section.models.iter().map(|model| &model.mesh).chain([&section.free]);
            let free = meshes.flat_map(quads_of::<FreeVertex>).map(|(group, quad)| (group, quad.map(|own| own.position())));
            for (group, corners @ [a, b, c, d]) in grid.chain(free) {
                let normal = (c - a).cross(d - b).normalize();
                let leaning = Sides::towards(Vec3::select(normal.abs().cmpgt(Vec3::splat(0.05)), normal, Vec3::ZERO));
                prop_assert!(group.facing.contains(leaning), "{:?} in {:?}", corners, group);
                prop_assert!(corners.iter().all(|&corner| group.bounds.distance_to(corner) == 0.0));
            }
        }
    }

    #[test]
    fn the_occluders_fill_exactly_the_solid_cells(build in prop_oneof![crate::testing::any_build_on_the_lawn(), any_town()]) {
        let packed = sections(&build).into_iter().map(|section| without_rooms(&build, section));
        let filled: HashSet<_> = packed.flat_map(|section| section.occluders).flat_map(CellBox::cells).collect();
        prop_assert_eq!(filled, build.firm_cells_in(build.cells()).collect());
    }
}
