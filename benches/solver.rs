//! Our solver beside `ghx_proc_gen`, on the same rules and grids:
//! `cargo bench --no-default-features --features solver-bench --bench solver`.

use std::sync::Arc;

use blockyard::solver::{Problem, Relation, Variants};
use criterion::{Criterion, criterion_group, criterion_main};
use ghx_proc_gen::generator::RngMode;
use ghx_proc_gen::generator::builder::GeneratorBuilder;
use ghx_proc_gen::generator::model::ModelCollection;
use ghx_proc_gen::generator::node_heuristic::NodeSelectionHeuristic;
use ghx_proc_gen::generator::rules::RulesBuilder;
use ghx_proc_gen::generator::socket::{SocketCollection, SocketsCartesian2D};
use ghx_proc_gen::ghx_grid::cartesian::coordinates::Cartesian2D;
use ghx_proc_gen::ghx_grid::cartesian::grid::CartesianGrid;

/// A facade: windows, balconies and awnings that run on, and drainpipes that run down. Each tile
/// has its sockets to the left, right, bottom and top, which meet their equals, and a weight.
const TILES: [([usize; 4], f32); 16] = [
    ([0, 0, 0, 0], 3.0),
    ([0, 0, 0, 0], 2.0),
    ([0, 0, 0, 0], 2.0),
    ([0, 0, 0, 0], 1.0),
    ([0, 1, 0, 0], 2.0),
    ([1, 1, 0, 0], 2.5),
    ([1, 0, 0, 0], 2.0),
    ([0, 2, 0, 0], 3.0),
    ([2, 2, 0, 0], 1.0),
    ([2, 0, 0, 0], 3.0),
    ([0, 0, 0, 3], 1.0),
    ([0, 0, 3, 3], 2.0),
    ([0, 0, 3, 0], 1.0),
    ([1, 1, 3, 3], 0.5),
    ([2, 2, 3, 3], 0.5),
    ([1, 2, 0, 0], 0.2),
];

fn solvers(c: &mut Criterion) {
    let weights = TILES.map(|(_, weight)| weight);
    let across = Relation::new(TILES.len(), |a, b| TILES[a].0[1] == TILES[b].0[0]);
    let upwards = Relation::new(TILES.len(), |a, b| TILES[a].0[3] == TILES[b].0[2]);

    let (mut sockets, mut models) = (SocketCollection::new(), ModelCollection::<Cartesian2D>::new());
    let socket = [(); 4].map(|()| sockets.create());
    for socket in socket {
        sockets.add_connection(socket, vec![socket]);
    }
    for (sides, weight) in TILES {
        let [x_neg, x_pos, y_neg, y_pos] = sides.map(|side| socket[side]);
        models.create(SocketsCartesian2D::Simple { x_pos, x_neg, y_pos, y_neg }).with_weight(weight);
    }
    let rules = Arc::new(RulesBuilder::new_cartesian_2d(models, sockets).build().unwrap());

    // Both have their rules ready, and set up the grid and solve it with a new seed each time.
    for side in [8, 64] {
        let mut seeds = 0_u64..;
        c.bench_function(&format!("solver/ours {side} x {side}"), |b| {
            b.iter(|| {
                let mut problem = Problem::new(&weights);
                let nodes: Vec<_> = (0..side * side).map(|_| problem.node(Variants::MAX)).collect();
                for (a, b) in (0..side).flat_map(|a| (1..side).map(move |b| (a, b))) {
                    problem.link(nodes[a * side + b - 1], &across, nodes[a * side + b]);
                    problem.link(nodes[(b - 1) * side + a], &upwards, nodes[b * side + a]);
                }
                problem.solve(seeds.next().unwrap(), 1000).unwrap()
            });
        });
        let heuristics = [
            ("entropy", NodeSelectionHeuristic::MinimumEntropy),
            ("fewest", NodeSelectionHeuristic::MinimumRemainingValue),
        ];
        for (name, heuristic) in heuristics {
            c.bench_function(&format!("solver/ghx_proc_gen by {name} {side} x {side}"), |b| {
                b.iter(|| {
                    let grid = CartesianGrid::new_cartesian_2d(side as u32, side as u32, false, false);
                    let builder = GeneratorBuilder::new().with_shared_rules(rules.clone()).with_grid(grid);
                    let builder =
                        builder.with_node_heuristic(heuristic).with_rng(RngMode::Seeded(seeds.next().unwrap()));
                    builder.with_max_retry_count(1000).build().unwrap().generate_grid().unwrap()
                });
            });
        }
    }
}

criterion_group!(benches, solvers);
criterion_main!(benches);
