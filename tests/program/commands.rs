use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{info, run};

const YARD: &str = r##"(version: 1, name: "Yard", blocks: [
    (kind: "fence", at: (1, 0, 2), repeat: (2, 1, 1), colour: "#ABC"),
    (kind: "bar", at: (8, 0, 4), turns: 1, colour: "#c8553d", fixed: true),
])"##;

fn home_with(bytes: impl AsRef<[u8]>) -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("yard.ron"), bytes).unwrap();
    home
}

#[test]
fn info_describes_a_build_as_json_and_as_text() {
    let home = home_with(YARD);
    let fence = |x, joins| json!({"kind": "fence", "at": [x, 0, 2], "size": [1, 2, 1], "colour": "#aabbcc", "joins": joins, "fixed": false, "weld": null, "cracks": 0});
    let bar = json!({"kind": "bar", "at": [8, 0, 4], "size": [1, 1, 2], "colour": "#c8553d", "joins": 0, "fixed": true, "weld": null, "cracks": 0});
    let mut expected = json!({"blocks": 3, "cells": 6, "size": [8, 2, 4], "colours": 2, "water": 0, "welds": 0, "cracked": 0, "kinds": {"bar": 1, "fence": 2}});
    let (_, brief, _) = run(home.path(), &["info", "yard.ron", "--json"]);
    assert_eq!(brief.parse::<serde_json::Value>().unwrap(), expected);

    expected["list"] = json!([fence(1, 1), fence(2, 2), bar]);
    assert_eq!(info(home.path(), "yard.ron"), expected);
    assert!(run(home.path(), &["info", "yard.ron"]).1.starts_with("name     Yard\nblocks   3\n"));
}

#[test]
fn convert_makes_one_clean_file_of_notepads_and_keeps_a_backup() {
    let notepad: Vec<_> =
        format!("\u{feff}{}", YARD.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (clean, typed) = (home_with(YARD), home_with(&notepad));
    for home in [&clean, &typed] {
        assert_eq!(run(home.path(), &["convert", "yard.ron", "yard.ron"]), (0, String::new(), String::new()));
    }
    assert_eq!(fs::read(clean.path().join("yard.ron")).unwrap(), fs::read(typed.path().join("yard.ron")).unwrap());
    assert_eq!(fs::read(typed.path().join("yard.ron.bak")).unwrap(), notepad);
}

#[test]
fn a_bad_file_exits_with_1_and_bad_arguments_with_2() {
    let home = home_with(YARD.replace("turns", "turn"));
    for arguments in [&["info", "yard.ron"][..], &["convert", "yard.ron", "out.ron"]] {
        let (status, output, errors) = run(home.path(), arguments);
        assert_eq!((status, &*output), (1, ""));
        assert!(errors.contains("yard.ron: line 3") && errors.contains("`turn`"), "{errors}");
    }
    assert_eq!(run(home.path(), &["info", "missing.ron"]).0, 1);
    for arguments in [&["info"][..], &["info", "yard.ron", "--jason"], &["convert", "yard.ron", "out.txt"]] {
        assert_eq!(run(home.path(), arguments).0, 2, "{arguments:?}");
    }
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1, "nothing was written");
}

#[test]
fn an_unknown_kind_is_a_warning_on_standard_error() {
    let home = home_with(YARD.replace("bar", "windmill"));
    let (status, json, errors) = run(home.path(), &["info", "yard.ron", "--json"]);
    assert!(status == 0 && json.starts_with('{') && errors.contains("\"windmill\""), "{errors}");
}

#[cfg(all(feature = "game", target_os = "linux"))]
#[test]
fn the_game_says_why_it_cannot_start() {
    let home = home_with("(version: 9, blocks: [])");
    for (file, cause) in [("yard.ron", "newer Blockyard"), ("new.ron", "no display")] {
        let (status, _, errors) = run(home.path(), &[file]);
        assert!(status == 1 && errors.contains(cause) && errors.lines().count() == 1, "{errors}");
    }
}

#[test]
fn new_makes_the_same_land_from_a_seed_and_never_replaces_a_file() {
    let home = home_with(YARD);
    let make = |file: &str, seed: &str| {
        run(home.path(), &["new", file, "--land", "island", "--seed", seed, "--parcels", "2,1,2"])
    };
    let text = |file: &str| fs::read_to_string(home.path().join(file)).unwrap();
    assert_eq!([make("a.ron", "5").0, make("b.ron", "5").0, make("c.ron", "6").0], [0; 3]);
    assert!(text("a.ron") == text("b.ron") && text("a.ron") != text("c.ron") && text("a.ron").contains("version: 2"));
    let island = info(home.path(), "a.ron");
    assert!(island["kinds"]["earth"].as_u64() > Some(1000) && island["water"].as_u64() > Some(1000), "{island}");

    let (status, _, errors) = make("yard.ron", "5");
    assert!(status == 1 && errors.contains("exists already") && text("yard.ron") == YARD, "{errors}");
    for (arguments, cause) in [
        (["--parcels", "8,1"], "three whole numbers"),
        (["--parcels", "65,1,1"], "1 to 64"),
        (["--land", "moon"], "valley"),
    ] {
        let (status, _, errors) = run(home.path(), &[&["new", "d.ron"][..], &arguments].concat());
        assert!(status == 2 && errors.contains(cause) && !home.path().join("d.ron").exists(), "{errors}");
    }
    assert_eq!(run(home.path(), &["new", "lawn.ron"]).0, 0);
    assert!(text("lawn.ron").contains("version: 1"));
}

#[test]
fn land_and_water_go_out_as_voxels_and_as_a_surface() {
    let home = home_with(r#"(version: 2, sea: 2, blocks: [(kind: "earth", at: (8, 0, 8), repeat: (9, 4, 9))])"#);
    assert_eq!(info(home.path(), "yard.ron")["water"], 2 * (32 * 32 - 81));
    assert!(["yard.vox", "yard.glb"].iter().all(|file| run(home.path(), &["convert", "yard.ron", file]).0 == 0));
    let voxels = info(home.path(), "yard.vox");
    assert_eq!((&voxels["cells"], &voxels["colours"]), (&json!(2 * 32 * 32 + 2 * 81), &json!(3)));
    let model = gltf::Gltf::from_slice(&fs::read(home.path().join("yard.glb")).unwrap()).unwrap();
    let bounds = model.meshes().next().unwrap().primitives().next().unwrap().bounding_box();
    assert_eq!([0, 1].map(|axis| bounds.max[axis] - bounds.min[axis]), [16.0, 2.0]);
}
