//! One step of the land brush on the game's path, at two sizes of build, and making, saving and loading an island.
//!
//! `cargo bench --no-default-features --features bench --bench land`

use std::collections::HashSet;
use std::hint::black_box;
use std::time::{Duration, Instant};

use blockyard::bench::{mesh, relight};
use blockyard::edit::{Edit, Editor};
use blockyard::files::{Document, Packs};
use blockyard::glam::{IVec3, Vec3};
use blockyard::light::Light;
use blockyard::mesh::obstacles;
use blockyard::rules::land::{Landscape, Sculpting, Stroke};
use blockyard::rules::pick;
use blockyard::space::{Cell, CellBox, Ray};
use criterion::{Criterion, criterion_group, criterion_main};

/// How many cells the game raises the middle of the brush by in one step.
const AMOUNT: f32 = 0.3;
const STEPS_IN_A_STROKE: u64 = 10;

/// The middle of a parcel, and the corner where four meet, which is the most that a brush can touch. Each is measured
/// in metres from the middle of the build.
const PLACES: [(&str, f32); 2] = [("in one parcel", 8.0), ("across four parcels", 0.0)];

/// Raises and lowers the land. Each step is the edit, the light, every mesh that has changed, and the obstacles of
/// every patch of colliders under the brush.
fn brush(criterion: &mut Criterion) {
    for (parcels, (place, offset)) in [4, 16].into_iter().flat_map(|parcels| PLACES.map(|place| (parcels, place))) {
        let mut editor = Editor::new(Landscape::Island.generate(IVec3::new(parcels, 1, parcels), 3).unwrap());
        let (mut light, earth) = (Light::of(editor.build()), editor.build().catalog().find("earth").unwrap());
        let sight = Ray::new((editor.build().cells().bounds().centre() + offset).with_y(20.0), Vec3::NEG_Y);
        let centre = sight.at(pick(editor.build(), sight, 30.0).unwrap().distance);
        let (mut stroke, mut steps) = (Stroke::new(Sculpting::Raise, earth), 0);
        criterion.bench_function(&format!("brush step of 4 m {place}/{parcels} × {parcels} parcels"), |bencher| {
            bencher.iter(|| {
                steps += 1;
                if steps % STEPS_IN_A_STROKE == 0 {
                    let sculpting = [Sculpting::Raise, Sculpting::Lower][(steps / STEPS_IN_A_STROKE % 2) as usize];
                    stroke = Stroke::new(sculpting, earth);
                }
                // The game keeps a copy of the build, so each parcel that an edit touches is copied.
                let shown = editor.build().clone();
                let change = editor.apply(Edit::Sculpt(stroke.step(&shown, centre, 4.0, AMOUNT))).unwrap();
                let build = editor.build();
                let sections: HashSet<_> = change.dirty_sections(build).chain(relight(&mut light, build)).collect();
                sections.into_iter().for_each(|section| _ = black_box(mesh(build, section, &light)));
                let first_patch = Cell::containing(centre).0 / 8 - 1;
                for patch in CellBox::new(Cell(first_patch), IVec3::splat(3)).cells() {
                    black_box(obstacles(build, CellBox::new(Cell(patch.0 * 8), IVec3::splat(8))));
                }
            });
        });
    }
}

fn island(criterion: &mut Criterion) {
    let generate = || Document::new(Landscape::Island.generate(IVec3::new(8, 1, 8), 3).unwrap());
    let (document, start) = (generate(), Instant::now());
    let text = document.to_ron().unwrap();
    println!("an island of 8 × 1 × 8 parcels is {} bytes, written in {:?}", text.len(), start.elapsed());
    let mut group = criterion.benchmark_group("island of 8 × 1 × 8 parcels");
    group.sample_size(10).measurement_time(Duration::from_secs(2));
    group.bench_function("make", |bencher| bencher.iter(generate));
    group.bench_function("load", |bencher| bencher.iter(|| Document::from_ron(&text, &Packs::default()).unwrap()));
}

criterion_group!(benches, brush, island);
criterion_main!(benches);
