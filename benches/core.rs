//! Editing, meshing and loading: `cargo bench --no-default-features`.

mod scenes;

use std::hint::black_box;
use std::time::{Duration, Instant};

use blockyard::build::{Block, Build};
use blockyard::catalog::Colour;
use blockyard::edit::{Edit, Editor, Layout, Shape};
use blockyard::files::{Document, Packs};
use blockyard::light::Light;
use blockyard::mesh::SectionMesh;
use blockyard::space::{Cell, ParcelPos, Section};
use criterion::{Criterion, criterion_group, criterion_main};
use scenes::{hills, load, town};

const GARDEN: &str = include_str!("../tests/frozen/v1/garden.ron");

fn editing(c: &mut Criterion) {
    for parcels in [1, 16] {
        let build = load(&hills([parcels, 1, parcels])).build;
        let cube = Block::new(build.catalog().find("cube").unwrap(), Cell::new(9, 24, 9), Colour::WHITE);
        let (name, mut editor) = (format!("edit/place and undo among {} blocks", build.count()), Editor::new(build));
        c.bench_function(&name, |b| b.iter(|| (editor.apply(Edit::Place(cube)).unwrap(), editor.undo())));
    }
}

fn meshing(c: &mut Criterion) {
    let fences = r#"(version: 1, blocks: [(kind: "fence", at: (0, 0, 0), repeat: (32, 1, 32))])"#;
    for (name, text) in [("hills", &*hills([1, 1, 1])), ("garden", GARDEN), ("1024 fences", fences)] {
        let build: Build = load(text).build;
        c.bench_function(&format!("mesh/{name}"), |b| {
            b.iter(|| SectionMesh::of(&build, Section::Blocks(ParcelPos::default())))
        });
    }
}

fn lighting(c: &mut Criterion) {
    for parcels in [1, 16] {
        let build = load(&hills([parcels, 1, parcels])).build;
        let on_top = (0..32).map(|y| Cell::new(16, y, 16)).find(|&cell| build.block_at(cell).is_none()).unwrap();
        let torch = Block::new(build.catalog().find("torch").unwrap(), on_top, Colour::WHITE);
        let (blocks, mut light, mut editor) = (build.count(), Light::of(&build), Editor::new(build));
        // Times the update after the edit, and not the one after its undo.
        c.bench_function(&format!("light/a torch among {blocks} blocks"), |b| {
            let mut once = || {
                editor.apply(Edit::Place(torch)).unwrap();
                let start = Instant::now();
                black_box(light.update(editor.build()));
                let time = start.elapsed();
                editor.undo();
                light.update(editor.build());
                time
            };
            b.iter_custom(|count| (0..count).map(|_| once()).sum());
        });
    }
    let (town, mut group) = (town(), c.benchmark_group("light"));
    group.sample_size(10).bench_function("2000 houses from nothing", |b| b.iter(|| Light::of(&town)));
}

fn stacks(c: &mut Criterion) {
    let with_gravity = |entries: &str| {
        Editor::new(load(&format!("(version: 1, parcels: (5, 4, 5), gravity: true, blocks: [{entries}])")).build)
    };
    let run = |at: [i32; 3], repeat: [i32; 3], fixed: bool| {
        format!("(kind: \"voxel\", at: {}, repeat: {}, fixed: {fixed}),", Cell(at.into()), Cell(repeat.into()))
    };
    // Times the edit alone, and not the undo that follows it.
    let mut removal = |name: &str, entries: String, at: [i32; 3], moves: usize| {
        let mut editor = with_gravity(&entries);
        let edit = Edit::Remove(editor.build().block_at(Cell(at.into())).unwrap());
        let mut once = || {
            let start = Instant::now();
            let (change, took) = (editor.apply(edit.clone()).unwrap(), start.elapsed());
            assert_eq!(change.added().count(), moves);
            editor.undo();
            took
        };
        c.bench_function(&format!("stacks/{name}"), |b| {
            b.iter_custom(|times| (0..times).map(|_| once()).sum::<Duration>())
        });
    };

    let pillar = run([0, 0, 0], [1, 20, 1], false);
    removal(
        "an anchored floor of 10000 collapses",
        pillar.clone() + &run([0, 20, 0], [100, 1, 100], true),
        [0, 19, 0],
        10_000,
    );
    let tower = pillar + &run([0, 20, 0], [10, 1, 10], true) + &run([0, 21, 0], [10, 99, 10], false);
    removal("a tower of 10000 collapses", tower, [0, 19, 0], 10_000);
    for side in [4, 100] {
        let name = format!("take one from a stack among {} blocks", side * side * 50);
        removal(&name, run([0, 0, 0], [side, 50, side], false), [2, 25, 2], 24);
    }
    for span in [10, 100] {
        for side in [1, 100] {
            let towers = run([0, 0, 0], [1, 5, 1], false) + &run([span + 1, 0, 0], [1, 5, 1], false);
            let entries = towers + &run([1, 4, 0], [span, 1, 1], true) + &run([0, 0, 10], [side, 50, side], false);
            removal(
                &format!("a span of {span} loses a tower among {} blocks", side * side * 50),
                entries,
                [0, 4, 0],
                0,
            );
        }
    }
}

fn filling(c: &mut Criterion) {
    let mut editor = Editor::new(load("(version: 1, parcels: (4, 1, 4), blocks: [])").build);
    let voxel = Block::new(editor.build().catalog().find("voxel").unwrap(), Cell::default(), Colour::WHITE);
    let fill = Edit::Lay(Layout::new(Shape::Box, voxel, Cell::new(99, 9, 99)));
    for (name, times_undo) in [("fill 100000 cells", false), ("undo that", true)] {
        let mut once = || {
            let start = Instant::now();
            editor.apply(fill.clone()).unwrap();
            let (filled, start) = (start.elapsed(), Instant::now());
            assert_eq!(editor.undo().unwrap().removed().count(), 100_000);
            if times_undo { start.elapsed() } else { filled }
        };
        c.bench_function(&format!("edit/{name}"), |b| {
            b.iter_custom(|times| (0..times).map(|_| once()).sum::<Duration>())
        });
    }
}

fn hooks(c: &mut Criterion) {
    let mut packs = Packs::default();
    assert_eq!(packs.refresh(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/packs").as_ref()), []);
    let mut editor =
        Editor::new(Document::from_ron("(version: 1, parcels: (4, 1, 4), blocks: [])", &packs).unwrap().build);
    let hurdle = Block::new(editor.build().catalog().find("hurdle").unwrap(), Cell::default(), Colour::WHITE);
    for side in [1, 32, 100] {
        let lay = Edit::Lay(Layout::new(Shape::Box, hurdle, Cell::new(side - 1, 0, side - 1)));
        c.bench_function(&format!("hooks/lay {} scripted fences and undo", side * side), |b| {
            b.iter(|| (editor.apply(lay.clone()).unwrap(), editor.undo()))
        });
    }
}

fn model(c: &mut Criterion) {
    let Some(path) = scenes::named_model() else { return };
    let (folder, packs) = (tempfile::tempdir().unwrap(), Packs::default());
    let (document, ron) = (Document::load(path.as_ref(), &packs).unwrap(), folder.path().join("model.ron"));
    document.save(&ron).unwrap();
    let mut group = c.benchmark_group("model");
    group.sample_size(10);
    group.bench_function("read the .vox", |b| b.iter(|| Document::load(path.as_ref(), &packs).unwrap()));
    group.bench_function("save as RON", |b| b.iter(|| document.save(&ron).unwrap()));
    group.bench_function("load the RON", |b| b.iter(|| Document::load(&ron, &packs).unwrap()));
}

fn loading(c: &mut Criterion) {
    let text = hills([10, 1, 10]);
    let document = load(&text);
    let (blocks, mut group) = (document.build.count(), c.benchmark_group("files"));
    group.sample_size(10);
    group.bench_function("load the garden", |b| b.iter(|| load(GARDEN)));
    group.bench_function(format!("load {blocks} blocks"), |b| b.iter(|| load(&text)));
    group.bench_function(format!("write {blocks} blocks"), |b| b.iter(|| document.to_ron()));
}

criterion_group!(benches, editing, meshing, lighting, stacks, filling, hooks, model, loading);
criterion_main!(benches);
