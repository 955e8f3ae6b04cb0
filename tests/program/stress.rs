//! Saves that are killed or run out of disk, and files that are past a limit.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use blockyard::files::{Document, Packs};

/// A build of this many entries, no two of which can be written as one.
fn scattered(entries: usize) -> String {
    let entry =
        |index| format!("(kind: \"voxel\", at: ({}, 0, {}), colour: \"#{index:06x}\"),", index % 32, index / 32);
    format!("(version: 1, blocks: [{}])", (0..entries).map(entry).collect::<String>())
}

#[test]
fn a_process_killed_at_any_moment_of_a_save_leaves_the_old_build_or_the_new() {
    const SIZES: [usize; 2] = [300, 1000];
    // This same test is the process that is killed. It saves two builds in turn, and does nothing else.
    if let Some(path) = std::env::var_os("BLOCKYARD_SAVE_FOREVER") {
        let builds = SIZES.map(|entries| Document::from_ron(&scattered(entries), &Packs::default()).unwrap());
        eprintln!("saving");
        loop {
            builds.iter().for_each(|build| build.save(path.as_ref()).unwrap());
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let (path, mut seen) = (folder.path().join("yard.ron"), Vec::new());
    fs::write(&path, scattered(SIZES[0])).unwrap();
    for kill in 0..200_u64 {
        let mut saver = Command::new(std::env::current_exe().unwrap());
        saver.args(["--nocapture", "a_process_killed_at_any_moment"]).env("BLOCKYARD_SAVE_FOREVER", &path);
        let mut saver = saver.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        assert_eq!(BufReader::new(saver.stderr.take().unwrap()).lines().next().unwrap().unwrap(), "saving");
        std::thread::sleep(Duration::from_micros(kill * 7919 % 30_000));
        assert!(saver.kill().and_then(|()| saver.wait()).unwrap().code().is_none(), "it was still saving");
        for file in [path.clone(), path.with_added_extension("bak")].iter().filter(|file| file.exists()) {
            seen.push(Document::load(file, &Packs::default()).unwrap().build.count() as usize);
        }
        assert!(path.exists());
    }
    assert!(seen.iter().all(|count| SIZES.contains(count)) && SIZES.iter().all(|size| seen.contains(size)), "{seen:?}");
}

/// Runs the program under the shell's limits, and gives its exit status and standard error.
fn limited(home: &Path, limits: &str, arguments: &str) -> (Option<i32>, String) {
    let script = format!("trap '' XFSZ; {limits}; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_blockyard")])
        .env("BLOCKYARD_HOME", home)
        .current_dir(home)
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_disk_that_fills_up_gives_a_message_and_leaves_the_old_file() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("new.ron"), scattered(1000)).unwrap();
    fs::write(home.path().join("old.ron"), scattered(3)).unwrap();
    let (status, errors) = limited(home.path(), "ulimit -f 8", "convert new.ron old.ron");
    assert!(status == Some(1) && errors.contains("old.ron: cannot write it"), "{errors}");
    assert_eq!(fs::read_to_string(home.path().join("old.ron")).unwrap(), scattered(3));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 2);
}

/// A PNG of one colour, which is tiny however many pixels it has.
fn blank_png(side: u32) -> String {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0; (side.div_ceil(8) * side) as usize]).unwrap();
    BASE64_STANDARD.encode(bytes)
}

#[test]
fn a_small_file_past_a_limit_is_refused_by_name_within_little_memory_and_time() {
    let blocks = |parcels: &str, entry: &str| format!("(version: 1, parcels: {parcels}, blocks: [{entry}])");
    let packs = |pack: String| format!("(version: 1, blocks: [], packs: [({pack})])");
    let cases = [
        (blocks("(65, 1, 1)", ""), "1 to 16 parcels"),
        (blocks("(2147483647, 2147483647, 2)", ""), "1 to 16 parcels"),
        (blocks("(16, 16, 16)", r#"(kind: "voxel", at: (0, 0, 0), repeat: (512, 512, 512))"#), "20 million blocks"),
        (
            blocks("(16, 16, 16)", r#"(kind: "house", at: (0, 0, 0), repeat: (2147483647, 2147483647, 2147483647))"#),
            "outside the build",
        ),
        (blocks("(16, 16, 16)", r#"(kind: "knight", at: (0, 0, 0), repeat: (1, 2147483647, 1))"#), "outside the build"),
        (format!("(version: 1, blocks: {}", "[".repeat(1 << 20)), "line 1"),
        (format!("(version: 1, unknown: {}", "(".repeat(1 << 20)), "line 1"),
        (packs(r#"kinds: [(name: "a", size: (33, 1, 1))]"#.to_owned()), "1 to 32 cells"),
        (packs(format!("kinds: [{}]", (0..4097).map(|n| format!("(name: \"k{n}\"),")).collect::<String>())), "4096"),
        (
            packs(format!("kinds: [(name: \"a\", boxes: [{}])]", "(from: (0, 0, 0), to: (1, 1, 1)),".repeat(1025))),
            "1024",
        ),
        (
            packs(format!(r#"kinds: [(name: "a", texture: "a.png")], pictures: {{"a.png": "{}"}}"#, blank_png(16_384))),
            "4096 a side",
        ),
    ];
    let home = tempfile::tempdir().unwrap();
    let refusal = |file: &str, limit: &str| {
        let (status, errors) = limited(home.path(), "ulimit -d 200000; ulimit -t 5", &format!("info {file}"));
        assert!(status == Some(1) && errors.contains(limit), "{limit}: {status:?} {errors:.300}");
    };
    for (text, limit) in cases {
        fs::write(home.path().join("yard.ron"), text).unwrap();
        refusal("yard.ron", limit);
    }
    File::create(home.path().join("yard.ron")).unwrap().set_len((2 << 30) + 1).unwrap();
    refusal("yard.ron", "limit of 2 GiB");
    File::create(home.path().join("a.vox")).unwrap().set_len((256 << 20) + 1).unwrap();
    refusal("a.vox", "limit of 256 MiB");
    let huge = i32::MAX.to_le_bytes();
    fs::write(
        home.path().join("a.vox"),
        [*b"VOX ", [150, 0, 0, 0], *b"MAIN", [0; 4], huge, *b"XYZI", huge, [0; 4], huge].concat(),
    )
    .unwrap();
    refusal("a.vox", "cut short");
}

#[test]
fn a_pack_whose_script_is_too_long_is_left_out_with_a_warning() {
    let home = tempfile::tempdir().unwrap();
    let pack = home.path().join("packs/long");
    fs::create_dir_all(&pack).unwrap();
    fs::write(pack.join("pack.ron"), r#"(version: 1, script: "long.lua")"#).unwrap();
    fs::write(pack.join("long.lua"), "-".repeat(257 << 10)).unwrap();
    fs::write(home.path().join("yard.ron"), "(version: 1, blocks: [])").unwrap();
    let (status, errors) = limited(home.path(), "ulimit -d 200000; ulimit -t 5", "info yard.ron");
    assert!(status == Some(0) && errors.contains("limit of 256 KiB"), "{status:?} {errors}");
}

#[test]
fn a_mountain_of_cushions_does_not_take_hours_to_settle() {
    let home = tempfile::tempdir().unwrap();
    let text = r#"(version: 1, gravity: true, parcels: (4, 16, 4), blocks: [(kind: "cushion", at: (0, 0, 0), repeat: (25, 250, 25))])"#;
    fs::write(home.path().join("yard.ron"), text).unwrap();
    assert_eq!(limited(home.path(), "ulimit -t 120", "info yard.ron").0, Some(0));
}

#[test]
fn blocks_that_fall_or_press_down_cost_no_more_than_the_job_needs() {
    let home = tempfile::tempdir().unwrap();
    let deck = r#"(kind: "cushion", at: (0, 0, 0), repeat: (32, 1, 32)),
        (kind: "voxel", at: (0, 2, 0), repeat: (64, 1, 64), weld: 1)"#;
    for (entries, status) in [
        (deck, 0),
        (r#"(kind: "coin", at: (0, 400, 0), repeat: (512, 76, 512))"#, 1),
        (r#"(kind: "house", at: (0, 40, 0), repeat: (128, 100, 128))"#, 0),
    ] {
        let text = format!("(version: 1, parcels: (16, 16, 16), gravity: true, blocks: [{entries}])");
        fs::write(home.path().join("yard.ron"), text).unwrap();
        let (found, errors) = limited(home.path(), "ulimit -d 900000; ulimit -t 120", "info yard.ron");
        assert_eq!(found, Some(status), "{entries}: {errors}");
    }
}

#[test]
fn a_build_at_the_limits_opens_within_a_gibibyte() {
    let home = tempfile::tempdir().unwrap();
    let kind = format!(
        r#"kinds: [(name: "a", size: (32, 32, 32), texture: "a.png")], pictures: {{"a.png": "{}"}}"#,
        blank_png(4096)
    );
    let blocks =
        r#"(kind: "voxel", at: (0, 0, 0), repeat: (500, 80, 499)), (kind: "a", at: (0, 96, 0), repeat: (16, 13, 16))"#;
    fs::write(
        home.path().join("yard.ron"),
        format!("(version: 1, parcels: (16, 16, 16), blocks: [{blocks}], packs: [({kind})])"),
    )
    .unwrap();
    assert_eq!(limited(home.path(), "ulimit -d 1048576", "info yard.ron"), (Some(0), String::new()));
}
