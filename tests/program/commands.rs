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
    let fence = |x, joins| json!({"kind": "fence", "at": [x, 0, 2], "size": [1, 2, 1], "colour": "#aabbcc", "joins": joins, "fixed": false});
    let bar =
        json!({"kind": "bar", "at": [8, 0, 4], "size": [1, 1, 2], "colour": "#c8553d", "joins": 0, "fixed": true});
    let mut expected =
        json!({"blocks": 3, "cells": 6, "size": [8, 2, 4], "colours": 2, "kinds": {"bar": 1, "fence": 2}});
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
