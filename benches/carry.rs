//! Where a carried block lands, 30 m away: `cargo bench --no-default-features --bench carry`.

mod scenes;

use std::alloc::System;
use std::hint::black_box;

use blockyard::glam::{IVec3, Vec3};
use blockyard::rules::carry::Search;
use blockyard::space::Ray;
use criterion::{Criterion, criterion_group, criterion_main};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn resolving(c: &mut Criterion) {
    let (hills, town) = (scenes::load(&scenes::hills([2, 1, 2])).build, scenes::town());
    let over_hills = Ray::new(Vec3::new(2.0, 14.0, 2.0), Vec3::new(1.0, -0.26, 0.9));
    let onto_a_roof = Ray::new(Vec3::new(1.0, 15.5, 1.0), Vec3::new(1.0, -0.44, 0.9));
    for (scene, build, sight) in [("hills", &hills, over_hills), ("town", &town, onto_a_roof)] {
        for (kind, size) in [("cube", IVec3::splat(2)), ("slab", IVec3::new(4, 1, 4))] {
            let search = Search::new(build, size);
            let ray_mode = || search.ray_mode(black_box(sight)).unwrap();
            let carry_mode = || search.carry_mode(black_box(sight.at(30.0)), sight.origin()).unwrap();
            println!("{scene}: the {kind} lands {:.0} m away", ray_mode().centre().distance(sight.origin()));
            let region = Region::new(ALLOCATOR);
            black_box((ray_mode(), carry_mode()));
            assert_eq!(region.change().allocations, 0);
            c.bench_function(&format!("carry/{kind} in {scene}, ray mode"), |b| b.iter(ray_mode));
            c.bench_function(&format!("carry/{kind} in {scene}, carry mode"), |b| b.iter(carry_mode));
        }
    }
}

criterion_group!(benches, resolving);
criterion_main!(benches);
