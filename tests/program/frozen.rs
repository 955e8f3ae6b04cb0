//! Files as released versions wrote them. Add a folder for each new version, and change none.

use std::path::{Path, PathBuf};

use blockyard::build::Hour;
use blockyard::edit::{Edit, Editor};
use blockyard::files::{Document, Packs};

fn version_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v1")
}

#[test]
fn a_version_1_build_opens_whole() {
    let home = tempfile::tempdir().unwrap();
    let mut expected: serde_json::Value = include_str!("../frozen/v1/build.json").parse().unwrap();
    // Later releases may add keys.
    (expected["water"], expected["welds"], expected["cracked"]) = (0.into(), 0.into(), 0.into());
    for block in expected["list"].as_array_mut().unwrap() {
        (block["weld"], block["cracks"]) = (serde_json::Value::Null, 0.into());
    }
    let weightless = include_str!("../frozen/v1/build.ron").replace("gravity: true", "gravity: false");
    std::fs::write(home.path().join("build.ron"), &weightless).unwrap();
    assert_eq!(crate::info(home.path(), "build.ron"), expected);

    let document = Document::from_ron(&weightless, &Packs::default()).unwrap();
    assert_eq!(document.warnings().len(), 1, "only the windmill is unknown");
    assert_eq!(document.to_ron().unwrap(), weightless);

    // The sample has gravity on and blocks in the air. They come down, and none is lost.
    let plan = |info: serde_json::Value| {
        let column = |block: &serde_json::Value| {
            [&block["kind"], &block["at"][0], &block["at"][2], &block["size"], &block["colour"]]
                .map(ToString::to_string)
        };
        let mut columns: Vec<_> = info["list"].as_array().unwrap().iter().map(column).collect();
        columns.sort();
        columns
    };
    assert_eq!(plan(crate::info(home.path(), version_1().join("build.ron").to_str().unwrap())), plan(expected));
}

#[test]
fn a_version_1_build_of_stacks_opens_whole() {
    let document = Document::load(&version_1().join("stacks.ron"), &Packs::default()).unwrap();
    assert_eq!(document.warnings(), [""; 0]);
    assert_eq!(document.to_ron().unwrap(), include_str!("../frozen/v1/stacks.ron"));
}

#[test]
fn a_version_1_script_still_does_what_it_did() {
    let document = Document::load(&version_1().join("scripted.ron"), &Packs::default()).unwrap();
    assert_eq!(document.to_ron().unwrap(), include_str!("../frozen/v1/scripted.ron"));
    let mut editor = Editor::new(document.build);
    let bell = editor.build().blocks().next().unwrap();
    let change = editor.apply(Edit::Use(bell)).unwrap();
    assert_eq!(change.messages().collect::<Vec<_>>(), ["bell #ffcc00 PosY 1 false nil 2, 0, 3 1, 1, 1 true"]);
    assert_eq!(change.added().map(|block| editor.build().catalog()[block.kind].name()).collect::<Vec<_>>(), ["echo"]);
}

#[test]
fn a_version_1_pack_opens_whole() {
    let mut packs = Packs::default();
    assert_eq!(packs.refresh(&version_1().join("packs")), []);
    let document = Document::load(&version_1().join("build.ron"), &Packs::default()).unwrap();
    let catalog = document.build.catalog();
    assert_eq!(packs.kinds().len(), 4);
    for kind in packs.kinds() {
        assert_eq!(catalog[catalog.find(kind.name()).unwrap()], *kind, "the build embeds the same kinds");
    }
}

#[test]
fn a_version_2_build_opens_whole_and_is_version_1_again_without_its_hour() {
    let text = include_str!("../frozen/v2/evening.ron");
    let mut document = Document::from_ron(text, &Packs::default()).unwrap();
    assert_eq!((document.build.hour().to_string(), document.to_ron().unwrap()), ("18:30".to_owned(), text.to_owned()));

    let mut editor = Editor::new(document.build);
    editor.apply(Edit::Hour(Hour::default())).unwrap();
    document.build = editor.into_build();
    assert_eq!(document.to_ron().unwrap(), text.replace("version: 2", "version: 1").replace("    hour: 18.5,\n", ""));
}

#[test]
fn a_version_2_build_of_land_and_water_opens_whole() {
    let text = include_str!("../frozen/v2/shore.ron");
    let document = Document::from_ron(text, &Packs::default()).unwrap();
    assert_eq!(document.warnings().len(), 1, "only the pine is unknown");
    assert_eq!(document.to_ron().unwrap(), text);

    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("shore.ron"), text).unwrap();
    let info = crate::info(home.path(), "shore.ron");
    assert_eq!([&info["blocks"], &info["cells"], &info["water"]], [643, 713, 1706]);
}

#[test]
fn a_version_2_build_of_furnished_houses_opens_whole() {
    let text = include_str!("../frozen/v2/lived-in.ron");
    let document = Document::from_ron(text, &Packs::default()).unwrap();
    assert_eq!(document.warnings(), [""; 0]);
    assert_eq!((document.build.count(), document.orders.len()), (18, 2));
    assert_eq!(document.to_ron().unwrap(), text);
}

#[test]
fn a_wide_version_2_build_with_imported_kinds_and_sprite_sheets_opens_whole_and_so_does_its_pack() {
    let (text, mut packs) = (include_str!("../frozen/v2/brought-in.ron"), Packs::default());
    let document = Document::from_ron(text, &packs).unwrap();
    assert_eq!((document.warnings(), document.to_ron().unwrap()), (vec![], text.to_owned()));
    assert_eq!((packs.refresh(&version_1().join("../v2/packs")), packs.kinds().len()), (vec![], 2));
    let catalog = document.build.catalog();
    assert!(packs.kinds().iter().all(|kind| catalog[catalog.find(kind.name()).unwrap()] == **kind));
}

#[test]
fn a_version_2_build_with_a_mirror_large_flat_things_and_the_tools_pieces_opens_whole() {
    let text = include_str!("../frozen/v2/by-hand.ron");
    let document = Document::from_ron(text, &Packs::default()).unwrap();
    assert_eq!((document.warnings(), document.build.count()), (vec![], 38));
    assert_eq!(document.to_ron().unwrap(), text);
}
