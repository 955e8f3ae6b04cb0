//! What the unit tests share: seeded generators, and short ways to write a build.

mod edits;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use edits::{any_command, any_edit, assert_valid};
use glam::{IVec3, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::build::{Block, Build};
use crate::catalog::{Catalog, Colour, Kind, KindId, Pack};
use crate::edit::Editor;
use crate::files::{Document, Packs};
use crate::space::{Cell, Orientation, Side};

pub(crate) const STYLES: [&str; 5] = ["house", "timber-house", "slate-house", "adobe-house", "keep"];

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(0xb10c), failure_persistence: None, ..ProptestConfig::default() }
}

pub(crate) fn cell_in(range: Range<i32>) -> impl Strategy<Value = Cell> {
    [range.clone(), range.clone(), range].prop_map(|at| Cell(at.into()))
}

pub(crate) fn point_in(range: Range<f32>) -> impl Strategy<Value = Vec3> {
    [range.clone(), range.clone(), range].prop_map(Vec3::from)
}

pub(crate) fn kind(name: &str) -> KindId {
    Catalog::built_in().find(name).unwrap()
}

/// A kind as a pack would define it. Any picture that it names is a copy of the built-in brick.
pub(crate) fn custom(spec: &str) -> Arc<Kind> {
    let mut read = |_: &str| Ok(include_bytes!("../../assets/pack/brick.png").to_vec());
    Pack::parse("custom", &format!("(version: 1, kinds: [{spec}])"), &mut read).unwrap().kinds.remove(0)
}

/// A PNG of one colour. Each `shade` gives another file.
pub(crate) fn png(side: u32, shade: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let pixels = vec![shade; (side * side) as usize];
    png::Encoder::new(&mut bytes, side, side).write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

pub(crate) fn block(name: &str, at: [i32; 3]) -> Block {
    Block::new(kind(name), Cell(at.into()), Colour::WHITE)
}

/// An empty build of two parcels each way.
pub(crate) fn roomy() -> Build {
    Build::new(IVec3::splat(2), Catalog::built_in()).unwrap()
}

/// A roomy build with all of these blocks.
pub(crate) fn build_of(blocks: impl IntoIterator<Item = Block>) -> Build {
    let mut build = roomy();
    for block in blocks {
        build.add_run(block, IVec3::ONE).unwrap();
    }
    build
}

fn document_of(gravity: bool, entries: &str) -> Document {
    Document::from_ron(&format!("(version: 1, gravity: {gravity}, blocks: [{entries}])"), &Packs::default()).unwrap()
}

/// A file with these entries and gravity on, as it loads.
pub(crate) fn settled(entries: &str) -> Document {
    document_of(true, entries)
}

pub(crate) fn editor_of(gravity: bool, entries: &str) -> Editor {
    Editor::new(document_of(gravity, entries).build)
}

/// Each block in words, such as "cube 4 0 4 fixed".
pub(crate) fn placed(build: &Build) -> Vec<String> {
    let words = |block: Block| {
        let IVec3 { x, y, z } = block.at.0;
        format!("{} {x} {y} {z}{}", build.catalog()[block.kind].name(), if block.fixed { " fixed" } else { "" })
    };
    build.blocks().map(words).collect()
}

/// A block of any built-in kind, on the ground or where all eight parcels of a roomy build meet.
pub(crate) fn any_block() -> impl Strategy<Value = Block> {
    let catalog = Catalog::built_in();
    let mut kinds: Vec<_> = catalog.kinds().map(|(id, _)| id).collect();
    kinds.extend([kind("voxel"), kind("cube")].repeat(6));
    let place = (27..36, prop_oneof![0..3, 29..34], 27..36);
    let look = (0..6_usize, 0..4_u8, any::<bool>(), 0..3_u8, any::<bool>());
    (prop::sample::select(kinds), place, look).prop_map(move |(id, at, (up, turns, mirrored, shade, used))| {
        let up = if catalog[id].is_upright() { Side::Up } else { Side::ALL[up] };
        let mut block = Block::new(id, Cell(at.into()), Colour([shade * 100; 3]));
        block.orientation = if mirrored { Orientation::new(up, turns).mirrored() } else { Orientation::new(up, turns) };
        block.cracks = shade * u8::from(used);
        block.squashed = catalog[id].elasticity().min(shade);
        block.state = catalog[id].used(block.state).filter(|_| used).map_or(block.state, |(state, _)| state);
        block
    })
}

/// A roomy build with as many of some random blocks as fit.
pub(crate) fn any_build() -> impl Strategy<Value = Build> {
    prop::collection::vec(any_block(), 0..120).prop_map(|blocks| detailed(as_many_as_fit(blocks)))
}

/// The same without land and nature, which are no boxes and give way to other blocks.
pub(crate) fn any_build_on_the_lawn() -> impl Strategy<Value = Build> {
    any_build().prop_map(|build| build_of(build.blocks().filter(|block| !build.catalog()[block.kind].is_landscape())))
}

/// The build with details on all its houses, as a typed file's would get them.
pub(crate) fn detailed(mut build: Build) -> Build {
    let everything = [build.cells()];
    crate::rules::house::complete(&mut build, &everything);
    build
}

/// A house of any style near the ground where four parcels meet, usually on the lattice.
pub(crate) fn any_house() -> impl Strategy<Value = Block> {
    let off = prop_oneof![9 => Just(Cell::default()), 1 => cell_in(0..4)];
    (6..10, prop_oneof![0..1, 0..3], 6..10, off, prop_oneof![Just(0), 0..STYLES.len()])
        .prop_map(|(x, y, z, off, style)| block(STYLES[style], (IVec3::new(x, y, z) * 4 + off.0).into()))
}

/// A crowd of houses, with small things among them and on them.
pub(crate) fn any_town() -> impl Strategy<Value = Build> {
    let small = (prop::sample::select(&["voxel", "cube", "fence", "paving"][..]), 22..42, 0..3, 22..42);
    let small = small.prop_map(|(name, x, y, z)| block(name, [x, 4 * y, z]));
    prop::collection::vec(prop_oneof![3 => any_house(), 1 => small], 0..60)
        .prop_map(|blocks| detailed(as_many_as_fit(blocks)))
}

fn as_many_as_fit(blocks: Vec<Block>) -> Build {
    let mut build = roomy();
    for block in blocks {
        build.add_run(block, IVec3::ONE).ok();
    }
    build
}

/// Seeded random numbers, for tests that are one long run rather than many cases.
pub(crate) struct Dice(pub u64);

impl Dice {
    pub(crate) fn below(&mut self, end: usize) -> usize {
        self.0 = crate::solver::scramble(self.0);
        (self.0 % end as u64) as usize
    }

    pub(crate) fn fraction(&mut self) -> f32 {
        self.below(1 << 16) as f32 / 65_536.0
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// How long or with what seed such a test runs.
pub(crate) fn from_environment(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}
