//! Reading Minecraft builds: `cargo bench --no-default-features --bench schematics`.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use blockyard::files::{Document, Packs};
use fastnbt::{ByteArray, nbt};
use flate2::write::GzEncoder;

const PALETTE: [&str; 12] = [
    "air",
    "stone",
    "dirt",
    "oak_planks",
    "stone_bricks",
    "glass",
    "white_wool",
    "oak_log[axis=x]",
    "oak_stairs[facing=east,half=bottom,shape=straight]",
    "oak_slab[type=top]",
    "oak_fence[east=true,south=false]",
    "oak_leaves",
];

/// Writes a box of 100 × 100 blocks and a length, with no air. The lowest quarter is stone and dirt, and above that each
/// block is chosen at random, which is the worst case for reading.
fn write_schematic(path: &Path, length: i16) {
    let (layer, mut random) = (100 * length as usize, 1_u32);
    let block = |index: usize| {
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        match index / layer {
            0..22 => 1,
            22..25 => 2,
            _ => 3 + (random >> 16) as u8 % 9,
        }
    };
    let data = ByteArray::new((0..100 * layer).map(block).map(u8::cast_signed).collect());
    let palette: HashMap<_, _> = PALETTE.map(|state| format!("minecraft:{state}")).into_iter().zip(0_i32..).collect();
    let side = 100_i16;
    let root = nbt!({"Schematic": {
        "Version": 3, "Width": side, "Height": side, "Length": length, "Blocks": {"Palette": palette, "Data": data},
    }});
    let mut file = GzEncoder::new(Vec::new(), flate2::Compression::default());
    file.write_all(&fastnbt::to_bytes(&root).unwrap()).unwrap();
    std::fs::write(path, file.finish().unwrap()).unwrap();
}

/// Opens a file, and prints the time and the most memory that this process has had. Only Linux reports the memory.
fn measure(path: &Path) {
    let start = Instant::now();
    let document = Document::load(path, &Packs::default()).unwrap();
    let (time, status) = (start.elapsed(), std::fs::read_to_string("/proc/self/status").unwrap_or_default());
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    println!("{time:.2?} and at most {peak}, for {} blocks of the game's", document.build.count());
}

fn main() {
    if let Some(path) = std::env::var_os("SCHEMATIC_TO_MEASURE") {
        measure(path.as_ref());
    } else if std::env::args().any(|argument| argument == "--bench") {
        let folder = tempfile::tempdir().unwrap();
        for length in [100, 1000] {
            let path = folder.path().join("box.schem");
            write_schematic(&path, length);
            println!("{} million Minecraft blocks:", length / 100);
            // Each run has a process of its own, so that its memory is its own.
            for _ in 0..3 {
                let run = Command::new(std::env::current_exe().unwrap()).env("SCHEMATIC_TO_MEASURE", &path).status();
                assert!(run.unwrap().success());
            }
        }
    }
}
