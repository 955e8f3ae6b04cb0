//! Our mesher beside `block-mesh` and `block-mesh-bgm`, on one parcel of hills and on the first parcel of a
//! named model. Then the game's own path: meshing with light, placing a lamp, and choosing what to draw.
//!
//! `cargo bench --no-default-features --features bench --bench mesh`

mod scenes;

use std::hint::black_box;
use std::time::Instant;

use block_mesh::ndshape::{ConstShape, ConstShape3u32};
use block_mesh::{GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility, greedy_quads};
use block_mesh_bgm::{BinaryGreedyQuadsBuffer, binary_greedy_quads_ao_safe};
use blockyard::bench::{chooser, count_quads, mesh, relight};
use blockyard::build::{Block, Build};
use blockyard::catalog::Colour;
use blockyard::edit::{Edit, Editor};
use blockyard::files::{Document, Packs};
use blockyard::glam::{IVec3, UVec3, Vec3};
use blockyard::light::Light;
use blockyard::mesh::SectionMesh;
use blockyard::space::{Cell, ParcelPos, Section, Side};
use criterion::{Criterion, criterion_group, criterion_main};

type Padded = ConstShape3u32<34, 34, 34>;

/// A colour's place in a palette, or 0 for air.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Index(u8);

impl Voxel for Index {
    fn get_visibility(&self) -> VoxelVisibility {
        if self.0 == 0 { VoxelVisibility::Empty } else { VoxelVisibility::Opaque }
    }
}

impl MergeVoxel for Index {
    type MergeValue = Self;

    fn merge_value(&self) -> Self {
        *self
    }
}

/// The first parcel's blocks, one parcel up. There no ground hides or shades faces, which the peers know nothing of.
fn in_the_air(build: &Build) -> Build {
    let mut editor = Editor::new(Build::default());
    editor.apply(Edit::Grow(Side::Up)).unwrap();
    for block in build.blocks_in(ParcelPos::default().cells()) {
        editor.apply(Edit::Place(block.moved_to(block.at + IVec3::Y * 32))).unwrap();
    }
    editor.build().clone()
}

fn indices(build: &Build, parcel: ParcelPos) -> Vec<Index> {
    let mut palette = Vec::new();
    let index = |place| {
        let Some(block) =
            build.block_at(Cell(UVec3::from(Padded::delinearize(place)).as_ivec3() - 1 + parcel.origin().0))
        else {
            return Index(0);
        };
        palette.extend((!palette.contains(&block.colour)).then_some(block.colour));
        Index(1 + palette.iter().position(|&colour| colour == block.colour).unwrap() as u8)
    };
    (0..Padded::SIZE).map(index).collect()
}

fn meshers(c: &mut Criterion) {
    let model = scenes::named_model().map(|path| ("model", Document::load(&path, &Packs::default()).unwrap()));
    for (name, document) in [("hills", scenes::load(&scenes::hills([1; 3])))].into_iter().chain(model) {
        let (build, parcel) = (in_the_air(&document.build), ParcelPos(IVec3::Y));
        let (voxels, faces) = (indices(&build, parcel), &RIGHT_HANDED_Y_UP_CONFIG.faces);
        let (mut binary, mut greedy) = (BinaryGreedyQuadsBuffer::new(), GreedyQuadsBuffer::new(voxels.len()));
        let mut theirs = || {
            binary_greedy_quads_ao_safe(black_box(&voxels), &Padded {}, [0; 3], [33; 3], faces, &mut binary);
            binary.quads.num_quads()
        };
        println!("{name}: {} quads of ours, and {} of block-mesh-bgm's", count_quads(&build, parcel), theirs());
        c.bench_function(&format!("quads/{name}, ours"), |b| b.iter(|| count_quads(black_box(&build), parcel)));
        c.bench_function(&format!("quads/{name}, block-mesh-bgm"), |b| b.iter(&mut theirs));
        c.bench_function(&format!("quads/{name}, block-mesh"), |b| {
            b.iter(|| greedy_quads(black_box(&voxels), &Padded {}, [0; 3], [33; 3], faces, &mut greedy))
        });
        c.bench_function(&format!("vertices/{name}, ours"), |b| {
            b.iter(|| SectionMesh::of(&build, Section::Blocks(parcel)))
        });
    }
}

fn packing(c: &mut Criterion) {
    let fences = r#"(version: 1, blocks: [(kind: "fence", at: (0, 0, 0), repeat: (32, 1, 32))])"#;
    for (name, text) in [("hills", &*scenes::hills([1; 3])), ("1024 fences", fences)] {
        let build = scenes::load(text).build;
        let light = Light::of(&build);
        c.bench_function(&format!("packed/{name}"), |b| {
            b.iter(|| mesh(&build, Section::Blocks(ParcelPos::default()), &light))
        });
    }
}

/// Times all that follows the placing of a torch: its light, and every mesh that the torch or the light changes.
fn lamps(c: &mut Criterion) {
    for parcels in [3, 16] {
        let lawn = format!(r#"(version: 1, parcels: ({parcels}, 1, {parcels}), blocks: [])"#);
        let side = 32 * parcels;
        let floor = lawn.replace("[]", &format!(r#"[(kind: "voxel", at: (0, 0, 0), repeat: ({side}, 8, {side}))]"#));
        for (name, text) in [("a floor", floor), ("hills", scenes::hills([parcels, 1, parcels]))] {
            let build = scenes::load(&text).build;
            let on_top = (0..32).map(|y| Cell::new(40, y, 40)).find(|&cell| build.block_at(cell).is_none()).unwrap();
            let torch = Block::new(build.catalog().find("torch").unwrap(), on_top, Colour::WHITE);
            let (blocks, mut light, mut editor) = (build.count(), Light::of(&build), Editor::new(build));
            let mut once = || {
                let change = editor.apply(Edit::Place(torch)).unwrap();
                let (start, build) = (Instant::now(), editor.build());
                let mut sections = relight(&mut light, build);
                let edited: Vec<_> = change.dirty_sections(build).filter(|own| !sections.contains(own)).collect();
                sections.extend(edited);
                black_box(sections.into_iter().map(|section| mesh(build, section, &light)).sum::<usize>());
                let time = start.elapsed();
                editor.undo();
                light.update(editor.build());
                time
            };
            c.bench_function(&format!("lamp/on {name} of {blocks} blocks"), |b| {
                b.iter_custom(|count| (0..count).map(|_| once()).sum())
            });
        }
    }
}

/// Chooses what to draw from above one corner of a build, looking at its middle.
fn choosing(c: &mut Criterion) {
    let model = scenes::named_model().map(|path| ("model", Document::load(&path, &Packs::default()).unwrap().build));
    for (name, build) in [("2000 houses", scenes::town())].into_iter().chain(model) {
        let (bounds, choose) = (build.extent().unwrap().bounds(), chooser(&build));
        let position = bounds.max.with_y(bounds.centre().y) + Vec3::splat(12.0);
        println!("{name}: {:?} quads and calls are chosen", choose(position, bounds.centre()));
        c.bench_function(&format!("choose/{name}"), |b| b.iter(|| choose(black_box(position), bounds.centre())));
    }
}

criterion_group!(benches, meshers, packing, lamps, choosing);
criterion_main!(benches);
