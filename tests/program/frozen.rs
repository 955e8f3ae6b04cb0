//! Files as released versions wrote them. Add a folder for each new version, and change none.

use std::path::{Path, PathBuf};

use blockyard::files::{Document, Packs};

fn version_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/v1")
}

#[test]
fn a_version_1_build_opens_whole() {
    let home = tempfile::tempdir().unwrap();
    let expected: serde_json::Value = include_str!("../frozen/v1/build.json").parse().unwrap();
    assert_eq!(crate::info(home.path(), version_1().join("build.ron").to_str().unwrap()), expected);

    let document = Document::load(&version_1().join("build.ron"), &Packs::default()).unwrap();
    assert_eq!(document.warnings().len(), 1, "only the windmill is unknown");
    assert_eq!(document.to_ron().unwrap(), include_str!("../frozen/v1/build.ron"));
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
