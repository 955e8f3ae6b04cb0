//! MagicaVoxel's files, glTF and pictures, through the commands.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{info, run};

/// `BLOCKYARD_VOX_DIR` names a folder of public files, with their right figures in `expected.json`.
#[test]
fn public_files_give_their_expected_figures() {
    let Some(folder) = std::env::var_os("BLOCKYARD_VOX_DIR") else {
        return eprintln!("skipped: BLOCKYARD_VOX_DIR is not set");
    };
    let (folder, home) = (Path::new(&folder).canonicalize().unwrap(), tempfile::tempdir().unwrap());
    let expected: serde_json::Map<_, _> = fs::read_to_string(folder.join("expected.json")).unwrap().parse().unwrap();
    assert!(!expected.is_empty());
    for (name, figures) in expected {
        let original = folder.join(&name);
        assert_eq!(
            run(home.path(), &["convert", original.to_str().unwrap(), "again.vox"]),
            (0, String::new(), String::new())
        );
        for file in [original.to_str().unwrap(), "again.vox"] {
            let actual: Value = run(home.path(), &["info", file, "--json"]).1.parse().unwrap();
            assert!(
                ["cells", "size", "colours"].iter().all(|key| actual[key] == figures[key]),
                "{name} as {file}: {actual}"
            );
        }
    }
}

fn home_with_a_cone() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(
        home.path().join("yard.ron"),
        r##"(version: 1, blocks: [(kind: "cone", at: (4, 0, 6), colour: "#2030f0")])"##,
    )
    .unwrap();
    home
}

#[test]
fn convert_goes_by_extension_in_any_letter_case_and_says_what_it_reduced() {
    let home = home_with_a_cone();
    let (status, _, remarks) = run(home.path(), &["convert", "yard.ron", "Cone.VOX"]);
    assert!(status == 0 && remarks.contains("plain cells for 1 block"), "{remarks}");
    assert_eq!(run(home.path(), &["convert", "Cone.VOX", "back.RON"]).0, 0);
    assert_eq!(info(home.path(), "back.RON")["kinds"]["voxel"], 8);
    assert_eq!(run(home.path(), &["convert", "Cone.VOX", "cone.Glb"]).0, 0);
    assert!(fs::read(home.path().join("cone.Glb")).unwrap().starts_with(b"glTF"));
    assert_eq!(
        run(home.path(), &["convert", "Cone.VOX", "./Cone.VOX"]).0,
        2,
        "the file that is read is never replaced"
    );
}

#[test]
fn a_bad_model_or_a_failed_export_leaves_no_file() {
    let home = home_with_a_cone();
    fs::write(home.path().join("cut.vox"), b"VOX \x96\0\0\0MAIN\0\0\0\0\xff\0\0\0SIZE").unwrap();
    fs::create_dir(home.path().join("taken.glb")).unwrap();
    for (arguments, cause) in [
        (["convert", "cut.vox", "out.glb"], "cut.vox: the file is cut short"),
        (["convert", "yard.ron", "taken.glb"], "it is a folder"),
    ] {
        let (status, _, errors) = run(home.path(), &arguments);
        assert!(status == 1 && errors.contains(cause), "{errors}");
    }
    for options in [&["out.jpg"][..], &["out.png", "--size", "9x99999"], &["out.png", "--angle", "NaN"]] {
        assert_eq!(run(home.path(), &[&["render", "yard.ron"], options].concat()).0, 2, "{options:?}");
    }
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 3);
}

#[cfg(all(feature = "game", target_os = "linux"))]
#[test]
#[ignore = "needs Vulkan; scripts/test installs it and runs this"]
fn render_frames_the_build_with_no_display() {
    let home = home_with_a_cone();
    let (status, _, errors) =
        run(home.path(), &["render", "yard.ron", "cone.png", "--size", "300x200", "--angle", "-90"]);
    assert_eq!(status, 0, "{errors}");
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(fs::read(home.path().join("cone.png")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.next_frame(&mut pixels).map(|frame| (frame.width, frame.height)).unwrap(), (300, 200));

    let blue = pixels.as_chunks().0.iter().enumerate().filter(|(_, [r, _, b])| u32::from(*b) > 2 * u32::from(*r) + 30);
    let rows: Vec<_> = blue.map(|(pixel, _)| pixel / 300).collect();
    let (top, bottom) = (rows[0], rows[rows.len() - 1]);
    assert!(top > 0 && bottom < 199 && bottom - top > 100, "the cone is from row {top} to row {bottom}");
}

#[cfg(feature = "game")]
#[test]
#[ignore = "needs Vulkan; scripts/test installs it and runs this"]
fn render_makes_a_picture_of_any_shape_that_it_allows() {
    let home = home_with_a_cone();
    for (width, height) in [(4096, 16), (16, 4096), (528, 16)] {
        let (status, _, errors) =
            run(home.path(), &["render", "yard.ron", "a.png", "--size", &format!("{width}x{height}")]);
        assert_eq!((status, &*errors), (0, ""));
        let mut decoder = png::Decoder::new(std::io::Cursor::new(fs::read(home.path().join("a.png")).unwrap()));
        assert_eq!(decoder.read_header_info().unwrap().size(), (width, height));
    }
}
