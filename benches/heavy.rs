//! Inputs that are small as files and large as jobs, each at one size and at ten times that:
//! `cargo bench --no-default-features --bench heavy`.

mod scenes;

use std::fmt::Write;
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use blockyard::edit::{Edit, Editor};
use blockyard::files::{Document, Export, Packs};
use blockyard::space::Cell;

/// The work to time, which says what came of it.
type Job = Box<dyn FnOnce() -> String>;

/// Prepares a job whose size is a multiple of the smaller one.
type Input = fn(f64) -> Job;

const INPUTS: [(&str, Input); 10] = [
    ("a welded deck on cushions", |scale| load(raft(scale, 0))),
    ("the same, pressed down", |scale| load(raft(scale, 1))),
    ("kinds with a picture each", own_pictures),
    ("save kinds that share a picture", shared_picture),
    ("kinds past the limit on pictures", large_pictures),
    ("coins in the air", |scale| load(in_the_air("coin", 1, 2e6 * scale, 400))),
    ("houses in the air", |scale| load(in_the_air("house", 4, 1.6e5 * scale, 40))),
    ("stacked cushions", |scale| load(in_the_air("cushion", 2, 1.67e6 * scale, 0))),
    ("an anchored slab loses a pillar", slab),
    ("export sprites as .glb", sprites),
];

fn outcome(document: Result<Document, impl ToString>) -> String {
    document.map_or_else(|_| "refused".to_owned(), |document| format!("{} blocks", document.build.count()))
}

fn load(text: String) -> Job {
    Box::new(move || outcome(Document::from_ron(&text, &Packs::default())))
}

fn with_gravity(entries: &str) -> String {
    format!("(version: 1, parcels: (16, 16, 16), gravity: true, blocks: [{entries}])")
}

fn raft(scale: f64, squashed: i32) -> String {
    let cushions = (10.0 * scale.sqrt()).round() as i32;
    let (deck, side, height) = if squashed > 0 { ("stone", cushions, 1) } else { ("voxel", 2 * cushions, 2) };
    with_gravity(&format!(
        r#"(kind: "cushion", at: (0, 0, 0), repeat: ({cushions}, 1, {cushions}), squashed: {squashed}),
        (kind: "{deck}", at: (0, {height}, 0), repeat: ({side}, 1, {side}), weld: 1)"#
    ))
}

/// About `count` blocks whose sides are `size` cells, in layers from the height `y` up.
fn in_the_air(kind: &str, size: i32, count: f64, y: i32) -> String {
    let (wide, layers) = (512 / size, ((512 - y) / size).min(if size == 1 { 76 } else { 256 }));
    let deep = ((count / f64::from(wide * layers)).round() as i32).clamp(1, wide);
    with_gravity(&format!(r#"(kind: "{kind}", at: (0, {y}, 0), repeat: ({wide}, {layers}, {deep}))"#))
}

/// A PNG whose grey levels are given by each pixel's number.
fn png(side: u32, level: impl Fn(u32) -> u8) -> Vec<u8> {
    let (mut bytes, pixels) = (Vec::new(), (0..side * side).map(level).collect::<Vec<_>>());
    png::Encoder::new(&mut bytes, side, side).write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

/// One block of each of the kinds "k0", "k1" and so on.
fn one_of_each(count: u32) -> String {
    (0..count).map(|n| format!("(kind: \"k{n}\", at: ({}, 0, {})),", n % 256 * 2, n / 256 * 2)).collect()
}

fn own_pictures(scale: f64) -> Job {
    let (count, mut packs) = ((4000.0 * scale) as u32, String::new());
    for first in (0..count).step_by(4000) {
        let (mut kinds, mut pictures) = (String::new(), String::new());
        for n in first..count.min(first + 4000) {
            let picture = BASE64_STANDARD.encode(png(2, |pixel| n.to_le_bytes()[pixel as usize]));
            write!(kinds, "(name: \"k{n}\", texture: \"{n}.png\"),").unwrap();
            write!(pictures, "\"{n}.png\": \"{picture}\",").unwrap();
        }
        write!(packs, "(kinds: [{kinds}], pictures: {{{pictures}}}),").unwrap();
    }
    load(format!("(version: 1, parcels: (16, 1, 16), packs: [{packs}], blocks: [{}])", one_of_each(count)))
}

fn shared_picture(scale: f64) -> Job {
    let (count, mut packs) = ((400.0 * scale) as u32, Packs::default());
    let kinds: String = (0..count).map(|n| format!("(name: \"k{n}\", texture: \"noise.png\"),")).collect();
    let noise = png(1024, |pixel| blake3::hash(&pixel.to_le_bytes()).as_bytes()[0]);
    packs.insert("mine", &format!("(version: 1, kinds: [{kinds}])"), &[("noise.png", &noise)]).unwrap();
    let text = format!("(version: 1, parcels: (16, 1, 16), blocks: [{}])", one_of_each(count));
    let document = Document::from_ron(&text, &packs).unwrap();
    Box::new(move || format!("{count} kinds in {:.1} MB", document.to_ron().unwrap().len() as f64 / 1e6))
}

/// Five pictures that are together too large, each shared by a number of kinds. The build is opened and saved.
fn large_pictures(scale: f64) -> Job {
    let (each, mut packs) = (scale.ceil() as u32, Packs::default());
    for pack in 0..5 {
        let kinds = (pack * each..(pack + 1) * each).map(|n| format!("(name: \"k{n}\", texture: \"a.png\"),"));
        let text = format!("(version: 1, kinds: [{}])", kinds.collect::<String>());
        packs.insert(&pack.to_string(), &text, &[("a.png", &png(4096, |_| pack as u8))]).unwrap();
    }
    Box::new(move || {
        let text = format!("(version: 1, parcels: (16, 1, 16), blocks: [{}])", one_of_each(5 * each));
        let document = Document::from_ron(&text, &packs).unwrap();
        document.to_ron().unwrap();
        format!("{} of {} left out", document.warnings().len(), 5 * each)
    })
}

fn slab(scale: f64) -> Job {
    let side = (158.2 * scale.sqrt()) as i32;
    let far = side - 1;
    let mut editor = Editor::new(
        scenes::load(&with_gravity(&format!(
            r#"(kind: "voxel", at: (0, 0, 0)), (kind: "voxel", at: ({far}, 0, {far})),
            (kind: "voxel", at: (0, 1, 0), repeat: ({side}, 9, {side}), fixed: true)"#
        )))
        .build,
    );
    Box::new(move || {
        editor.apply(Edit::Remove(editor.build().block_at(Cell::default()).unwrap())).unwrap();
        format!("{} blocks", editor.build().count())
    })
}

/// Blocks that have eight sprites each. At the larger size they are past the limit.
fn sprites(scale: f64) -> Job {
    let sprite = r#"(sheet: "a.png", columns: 1, rows: 1, seconds: 1, at: (8, 8, 8), size: (16, 16),
        billboard: (false, true, false)),"#
        .repeat(8);
    let mut packs = Packs::default();
    let kinds = format!(r#"(version: 1, kinds: [(name: "weed", size: (1, 1, 1), sprites: [{sprite}])])"#);
    packs.insert("mine", &kinds, &[("a.png", &png(8, |_| 0))]).unwrap();
    let deep = (51.2 * scale).ceil() as i32;
    let text = format!(
        r#"(version: 1, parcels: (16, 1, 16), blocks: [(kind: "weed", at: (0, 0, 0), repeat: (512, 2, {deep}))])"#
    );
    let document = Document::from_ron(&text, &packs).unwrap();
    Box::new(move || {
        let folder = tempfile::tempdir().unwrap();
        outcome(document.export(Export::Glb, &folder.path().join("a.glb")).map(|_| document))
    })
}

/// The most memory that this process has held, in megabytes. Only Linux tells.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse::<u64>().ok().map(|kilobytes| kilobytes / 1000)
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    // Each job runs in a process of its own, so that the peak of memory is its own.
    if let [_, flag, index, scale] = &arguments[..]
        && flag == "--job"
    {
        let job = INPUTS[index.parse::<usize>().unwrap()].1(scale.parse().unwrap());
        // The built-in kinds are compiled when they are first needed, which is no part of any job.
        Document::default();
        let start = Instant::now();
        let (outcome, seconds) = (job(), start.elapsed().as_secs_f64());
        return print!("{outcome:>22} {:>8.1} ms {:>4} MB", seconds * 1e3, peak_memory().unwrap_or(0));
    }
    // `cargo test --benches` only checks that it runs.
    let scales = if arguments.iter().any(|argument| argument == "--bench") { &["1", "10"][..] } else { &["0.01"] };
    for (index, (name, _)) in INPUTS.iter().enumerate() {
        let results = scales.iter().map(|scale| {
            let mut job = std::process::Command::new(std::env::current_exe().unwrap());
            let output = job.args(["--job", &index.to_string(), scale]).output().unwrap();
            assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8(output.stdout).unwrap()
        });
        println!("{name:<33}{}", results.collect::<Vec<_>>().join("  |"));
    }
}
