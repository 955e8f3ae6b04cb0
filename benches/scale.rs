//! Time and memory at one size and at ten times that: `cargo bench --no-default-features --bench scale`.

mod scenes;

use std::alloc::System;
use std::time::{Duration, Instant};

use blockyard::files::{Document, Export, Packs};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const WORK: [&str; 6] = ["load, ms", "save, ms", "to .vox, ms", "from .vox, ms", "to .glb, ms", "memory held, MB"];

/// The median of some runs, in milliseconds.
fn timed<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..runs).map(once).collect();
    times.sort();
    times[runs / 2].as_secs_f64() * 1e3
}

fn costs(parcels: [i32; 3], runs: usize) -> [f64; WORK.len()] {
    let (folder, packs) = (tempfile::tempdir().unwrap(), Packs::default());
    let [ron, vox, glb] = ["a.ron", "a.vox", "a.glb"].map(|name| folder.path().join(name));
    scenes::load(&scenes::hills(parcels)).save(&ron).unwrap();
    let region = Region::new(ALLOCATOR);
    let document = Document::load(&ron, &packs).unwrap();
    let held = region.change().bytes_allocated - region.change().bytes_deallocated;
    println!("{parcels:?} parcels have {} blocks", document.build.count());
    [
        timed(runs, || Document::load(&ron, &packs).unwrap()),
        timed(runs, || document.save(&ron).unwrap()),
        timed(runs, || document.export(Export::Vox, &vox).unwrap()),
        timed(runs, || Document::load(&vox, &packs).unwrap()),
        timed(runs, || document.export(Export::Glb, &glb).unwrap()),
        held as f64 / 1e6,
    ]
}

fn main() {
    // `cargo test` only checks that it runs.
    let is_real = std::env::args().any(|argument| argument == "--bench");
    let (deep, runs) = if is_real { (16, 7) } else { (1, 1) };
    let [small, large] = [[2, 1, deep], [10, 2, deep]].map(|parcels| costs(parcels, runs));
    for ((work, small), large) in WORK.into_iter().zip(small).zip(large) {
        println!("{work:<16} {small:>8.1} {large:>8.1} {:>5.1} times", large / small);
    }
}
