//! The builds that the benchmarks work on.

// Each benchmark uses only some.
#![allow(dead_code)]

use std::fmt::Write;
use std::path::PathBuf;

use blockyard::build::Build;
use blockyard::files::{Document, Packs};

/// The model that `BLOCKYARD_BENCH_VOX` names, if it names one.
pub fn named_model() -> Option<PathBuf> {
    std::env::var_os("BLOCKYARD_BENCH_VOX").map(PathBuf::from)
}

pub fn load(text: &str) -> Document {
    Document::from_ron(text, &Packs::default()).unwrap()
}

/// Rolling hills of voxels, 2 to 18 cells high, with one entry for each column and four colours. There is a
/// layer of them in each of `[x, y, z]` parcels.
pub fn hills([wide, high, deep]: [i32; 3]) -> String {
    let mut text = format!("(version: 1, parcels: ({wide}, {high}, {deep}), blocks: [\n");
    for (x, z) in (0..32 * wide).flat_map(|x| (0..32 * deep).map(move |z| (x, z))) {
        let height = (10.0 + 4.0 * (x as f32 / 5.0).sin() + 4.0 * (z as f32 / 7.0).cos()) as i32;
        let colour = ["#5c9c66", "#a9c46c", "#dfc49a", "#f6f1e7"][height as usize / 5];
        for y in (0..high).map(|layer| 32 * layer) {
            writeln!(text, "(kind: \"voxel\", at: ({x}, {y}, {z}), colour: {colour:?}, repeat: (1, {height}, 1)),")
                .unwrap();
        }
    }
    text + "])"
}

/// 2,000 houses in 400 buildings that stand apart, so that there are doors enough for the most townsfolk.
pub fn suburb() -> Build {
    let building = |(x, z): (i32, i32)| {
        format!(r#"(kind: "house", at: ({x}, 0, {z}), repeat: (2, 1, 2)), (kind: "house", at: ({x}, 4, {z})),"#)
    };
    let entries: String = (0..400).map(|plot| (4 + plot % 20 * 12, 4 + plot / 20 * 12)).map(building).collect();
    load(&format!("(version: 1, parcels: (8, 1, 8), blocks: [{entries}])")).build
}

/// 2,000 houses: 40 by 32 plots, one in five of them a street, and from one to three storeys.
pub fn town() -> Build {
    let plots = (0..40).flat_map(|x| (0..32).map(move |z| (x, z))).filter(|(x, _)| x % 5 != 4);
    let houses =
        plots.flat_map(|(x, z)| (0..=(x * 7 + z * 5 + x * z) % 3).map(move |y| [x, y, z].map(|part| 4 * part)));
    let entries: String =
        houses.take(2000).map(|[x, y, z]| format!("(kind: \"house\", at: ({x}, {y}, {z})),")).collect();
    load(&format!("(version: 1, parcels: (5, 1, 4), blocks: [{entries}])")).build
}
