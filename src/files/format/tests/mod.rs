mod limits;

use std::fs;

use glam::Vec3;
use proptest::prelude::*;

use crate::build::{Block, Build};
use crate::edit::{Edit, Editor};
use crate::files::{Document, Packs, Pose, SavedView};
use crate::space::Cell;
use crate::testing::{any_build, any_town, block, custom, seeded};

fn read(text: &str) -> Document {
    Document::from_ron(text, &Packs::default()).unwrap()
}

fn with_blocks(entries: &str) -> String {
    format!("(\nversion: 1,\nblocks: [\n{entries}\n])")
}

fn blocks(document: &Document) -> Vec<Block> {
    document.build.blocks().collect()
}

#[test]
fn a_file_as_people_type_it_reads_as_the_clean_one() {
    let clean = read(&with_blocks(r##"(kind: "cube", at: (4, 0, 4), colour: "#aabbcc")"##));
    let typed = "\u{feff}// mine\r\nBuild(blocks: [/* one */ Block(color: \"ABC\", at: (4,0,4,), kind: \"Cube\",),],\r\n version: 1)\r\n";
    assert_eq!(read(typed).to_ron(), clean.to_ron());
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let cube = r#"(kind: "cube", at: (0, 0, 0)),"#;
    for (entry, expected) in [
        (r#"(kind: "voxel", at: (1, 1, 1))"#, "entry 2: the voxel at (1, 1, 1) would overlap the cube at (0, 0, 0)"),
        (r#"(kind: "voxel", at: (5, 0, 5), colur: "fff")"#, "`colur`"),
        (r#"(kind: "voxel", at: (5, 0, 5), colour: "red")"#, "\"red\" is not a colour"),
        (r#"(kind: "voxel", at: (5, -1, 5))"#, "underground"),
        (r#"(kind: "voxel", at: (5, 0, 5), repeat: (28, 1, 1))"#, "a larger `parcels`"),
        (r#"(kind: "voxel", at: (5, 0, 5), repeat: (0, 1, 1))"#, "`repeat` must be at least 1"),
        (r#"(kind: "voxel", at: (5, 0, 5), turns: 4)"#, "`turns` must be"),
        (r#"(kind: "door", at: (5, 0, 5), state: "ajar")"#, "it has shut, open"),
        (r#"(kind: "fence", at: (5, 0, 5), up: NegX)"#, "upright"),
        (r#"(kind: "house", at: (8, 0, 8), details: ["", "", "moat", "", ""])"#, "no detail called \"moat\""),
        (r#"(kind: "house", at: (8, 0, 8), details: ["door"])"#, "names five"),
        (r#"(kind: "voxel", at: (0.5, 0, 0))"#, "0.5 is not a whole number"),
        (r#"(kind: "cushion", at: (5, 0, 5), squashed: 2)"#, "squashed by at most 1"),
        (r#"(kind: "coin", at: (5, 0, 5), weld: 1)"#, "cannot be welded"),
        (r#"(kind: "knight", at: (5, 0, 5), repeat: (1, 2000000000, 1))"#, "outside the build"),
        (r#"(kind: "voxel")"#, "`at`"),
    ] {
        let error = Document::from_ron(&with_blocks(&format!("{cube}\n{entry}")), &Packs::default()).unwrap_err();
        assert!(error.line() == Some(5) && error.to_string().contains(expected), "{error}");
    }
    for (text, expected) in [
        ("(version: 3, weather: Rain, blocks: [])", "from a newer Blockyard"),
        ("(version: 2, hour: 3, blocks: [])", "`hour` must be from 6 to 22"),
        ("(version: 2, hour: NaN, blocks: [])", "`hour` must be from 6 to 22"),
        ("(version: 1, parcels: (1, 17, 1), blocks: [])", "1 to 16 parcels"),
        ("(version: 1, view: (at: (NaN, 0, 0)), blocks: [])", "not finite"),
    ] {
        assert!(Document::from_ron(text, &Packs::default()).unwrap_err().to_string().contains(expected), "{text}");
    }
}

#[test]
fn equal_neighbours_are_written_as_one_entry() {
    let text = read(&with_blocks(
        r#"(kind: "bar", at: (1, 0, 1), repeat: (2, 2, 3)), (kind: "bar", at: (5, 0, 1), repeat: (1, 2, 3))"#,
    ))
    .to_ron()
    .unwrap();
    assert_eq!(text.matches("kind").count(), 1);
    assert!(text.contains("repeat: (3, 2, 3)"), "{text}");
}

#[test]
fn an_unknown_kind_is_one_cell_with_a_warning_and_is_saved_back_unchanged() {
    let entries = [
        r##"(kind: "Wind Mill", at: (0, 0, 0), up: NegZ, turns: 2, colour: "#123456", state: "spinning", details: ["sail"], weld: 4, cracks: 1, squashed: 2, repeat: (4, 1, 1), fixed: true),"##,
        r#"(kind: "Wind Mill", at: (1, 0, 0)),"#,
        r#"(kind: "Wind Mill", at: (2, 0, 0)),"#,
    ];
    let document = read(&with_blocks(&entries.join("\n")));
    assert_eq!((document.build.count(), document.warnings().len()), (3, 1));
    let text = document.to_ron().unwrap();
    assert!(entries.iter().all(|entry| text.contains(entry)), "{text}");
}

fn with_coffer(size: i32) -> Document {
    let mut editor = Editor::new(Build::default());
    let kinds =
        [format!(r#"(name: "coffer", size: ({size}, 1, 1), texture: "side.png")"#), r#"(name: "unused")"#.to_owned()];
    editor.apply(Edit::UpdateKinds(kinds.iter().map(|spec| custom(spec)).collect())).unwrap();
    let kind = editor.build().catalog().find("coffer").unwrap();
    editor.apply(Edit::Place(Block { kind, ..block("voxel", [0; 3]) })).unwrap();
    Document::new(editor.build().clone())
}

fn first_kind(document: &Document) -> &crate::catalog::Kind {
    &document.build.catalog()[document.build.block_at(Cell::default()).unwrap().kind]
}

#[test]
fn a_custom_kind_survives_a_save_and_a_load_with_its_pack_gone() {
    let (small, large) = (with_coffer(1), with_coffer(3));
    for saved in [small, large] {
        let loaded = read(&saved.to_ron().unwrap());
        assert_eq!(first_kind(&loaded), first_kind(&saved), "pictures included");
        assert_eq!((loaded.warnings(), loaded.build.catalog().find("unused")), (vec![], None));
        assert_eq!(loaded.to_ron(), saved.to_ron());
    }
}

#[test]
fn an_installed_kind_never_changes_what_a_file_means() {
    let (root, mut packs) = (tempfile::tempdir().unwrap(), Packs::default());
    fs::create_dir(root.path().join("mine")).unwrap();
    let kinds = ["coffer", "cube", "cask"].map(|name| format!("(name: {name:?}, size: (7, 1, 1))")).join(",");
    fs::write(root.path().join("mine/pack.ron"), format!("(version: 1, kinds: [{kinds}])")).unwrap();
    assert_eq!(packs.refresh(root.path()), []);

    let width = |text: &str| first_kind(&Document::from_ron(text, &packs).unwrap()).size().x;
    assert_eq!(width(&with_coffer(3).to_ron().unwrap()), 3, "embedded");
    assert_eq!(width(&with_blocks(r#"(kind: "cube", at: (0, 0, 0))"#)), 2, "built in");
    assert_eq!(width(&with_blocks(r#"(kind: "cask", at: (0, 0, 0))"#)), 7, "only installed");

    let tight = with_blocks(r#"(kind: "cask", at: (0, 0, 0)), (kind: "voxel", at: (1, 0, 0))"#);
    assert_eq!(width(&tight), 1, "a placeholder still, since the real kind does not fit");
    let huge_piece = with_blocks(
        r#"(kind: "cask", at: (0, 0, 0), repeat: (4, 32, 32), weld: 1), (kind: "voxel", at: (28, 0, 0), weld: 1)"#,
    );
    assert_eq!(width(&huge_piece), 1, "a placeholder too, since the real blocks would be too large a piece");
    let mut editor = Editor::new(read(&tight).build);
    assert!(
        editor.apply(Edit::UpdateKinds(packs.kinds())).unwrap_err().to_string().contains("placeholders for \"cask\"")
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn save_then_load_is_the_identity(mut build in prop_oneof![any_build(), any_town()], name in any::<String>(), gravity: bool, yaw in -180.0..180.0_f32) {
        if gravity {
            let mut editor = Editor::new(build);
            editor.apply(Edit::Gravity(true)).unwrap();
            build = editor.build().clone();
        }
        let view = Some(SavedView { feet: Vec3::new(yaw, 0.5, 3.0), yaw, pitch: yaw / 2.0, flying: gravity });
        let saved = Document { build, pose: Pose { view, hotbar: vec![name.clone(), "cube".into()], mirror: Some(crate::edit::Mirror::north_south(33)) }, name, ..Document::default() };
        let loaded = read(&saved.to_ron().unwrap());
        prop_assert_eq!(blocks(&loaded), blocks(&saved));
        prop_assert_eq!(loaded.to_ron(), saved.to_ron());
        prop_assert_eq!((loaded.build.size(), loaded.build.gravity), (saved.build.size(), gravity));
        prop_assert_eq!((loaded.name, loaded.pose), (saved.name, saved.pose));
    }

    #[test]
    fn a_damaged_file_is_refused_or_saves_again(at in any::<prop::sample::Index>(), cut in 0..12_usize, junk in "[-0-9a-z(),\"]{0,12}") {
        let mut text = include_str!("../../../../tests/frozen/v1/build.ron").to_owned();
        let at = at.index(text.len() - cut);
        text.replace_range(at..at + cut, &junk);
        if let Ok(document) = Document::from_ron(&text, &Packs::default()) {
            prop_assert_eq!(read(&document.to_ron().unwrap()).build.count(), document.build.count());
        }
    }
}

#[test]
fn only_a_build_that_uses_land_or_water_is_version_2() {
    let version = |fields: &str| {
        let document = Document::from_ron(&format!("(version: 2, {fields})"), &Packs::default()).unwrap();
        document.to_ron().unwrap().contains("version: 2")
    };
    let tub = r#"(kind: "voxel", at: (0, 0, 1)), (kind: "voxel", at: (2, 0, 1)),
        (kind: "voxel", at: (1, 0, 0)), (kind: "voxel", at: (1, 0, 2))"#;
    assert!(!version(&format!("sea: 0, ponds: [], blocks: [{tub}]")));
    assert!(version(&format!("ponds: [(at: (1, 0, 1))], blocks: [{tub}]")) && version("sea: 1, blocks: []"));
    assert!(["earth", "oak", "path"].iter().all(|name| version(&format!("blocks: [(kind: {name:?}, at: (0, 0, 0))]"))));
}

#[test]
fn a_pond_that_is_not_held_is_left_dry_with_a_warning_and_too_high_a_sea_is_an_error() {
    let document = Document::from_ron("(version: 2, ponds: [(at: (0, 3, 5))], blocks: [])", &Packs::default()).unwrap();
    assert_eq!(document.warnings(), ["the pond at (0, 3, 5) is dry, because the water would spill at (0, 3, 5)"]);
    let error = Document::from_ron("(version: 2, sea: 33, blocks: [])", &Packs::default()).unwrap_err();
    assert!(error.to_string().contains("`sea`: the sea cannot be higher than the build"), "{error}");
}

#[test]
fn placeholders_in_a_version_1_build_keep_a_name_that_a_built_in_kind_has_since_taken() {
    let text = r#"(version: 1, blocks: [(kind: "oak", at: (1, 0, 1)), (kind: "voxel", at: (1, 1, 1))])"#;
    let mut document = Document::from_ron(text, &Packs::default()).unwrap();
    assert_eq!((document.build.count(), document.missing_kinds().count()), (2, 1));

    document.build.replay(crate::build::Op::Sea { from: 0, to: 1 });
    let again = Document::from_ron(&document.to_ron().unwrap(), &Packs::default()).unwrap();
    assert_eq!((again.to_ron().unwrap(), again.missing_kinds().count()), (document.to_ron().unwrap(), 1));
}

#[test]
fn a_newer_built_in_kind_takes_no_name_from_an_installed_kind_and_keeps_its_own_blocks() {
    let (root, mut packs) = (tempfile::tempdir().unwrap(), Packs::default());
    fs::create_dir(root.path().join("mine")).unwrap();
    fs::write(root.path().join("mine/pack.ron"), r#"(version: 1, kinds: [(name: "chair", size: (7, 1, 1))])"#).unwrap();
    assert_eq!(packs.refresh(root.path()), []);
    let is_built_in = |text: &str, packs| first_kind(&Document::from_ron(text, packs).unwrap()).is_built_in();

    for version in [1, 2] {
        let typed = format!(r#"(version: {version}, blocks: [(kind: "Chair", at: (0, 0, 0))])"#);
        assert!(!is_built_in(&typed, &packs), "a name alone means the installed kind");
        assert!(is_built_in(&read(&typed).to_ron().unwrap(), &packs), "a saved file says which it means");
        let embedded = Document::from_ron(&typed, &packs).unwrap().to_ron().unwrap();
        assert!(!first_kind(&read(&embedded)).is_built_in(), "the embedded kind stays when its pack is gone");
    }
}

#[test]
fn the_spellings_of_other_languages_read_as_the_clean_file_does() {
    let clean = read(&with_blocks(r##"(kind: "bar", at: (1, 0, 2), up: PosX, turns: 1, colour: "#c8553d")"##));
    for typed in [
        r##"at: [1, 0, 2], up: PosX, turns: 1, colour: "#c8553d""##,
        r##"at: (1.0, 0.0, 2.0), up: PosX, turns: 1.0, colour: "#c8553d""##,
        r##"at: (1, 0, 2), up: "PosX", turns: 1, colour: (200, 85, 61)"##,
        r##"at: [1.0, 0, 2,], up: /* east */ posx, turns: 1, colour: [200, 85, 61], repeat: [1, 1, 1]"##,
    ] {
        assert_eq!(read(&with_blocks(&format!(r#"(kind: "bar", {typed})"#))).build, clean.build, "{typed}");
    }
    let mut packs = Packs::default();
    packs.insert("mine", r#"(version: 1.0, kinds: [(name: "a", size: [2, 1.0, 1], sound: "stone")])"#, &[]).unwrap();
    assert_eq!(packs.kinds()[0].size(), glam::IVec3::new(2, 1, 1));
}

#[test]
fn a_spelling_that_cannot_be_read_is_told_what_to_write() {
    for (typed, advice) in [
        (
            "at: (7.5, 0, 2)",
            "`at` is in whole cells of half a metre, as in `at: (15, 0, 2)`: 7.5 is not a whole number",
        ),
        ("at: (x: 1, y: 0, z: 2)", "as in `at: (15, 0, 2)`"),
        ("at: (1, 0, 2, 3)", "only 3 values"),
        ("at: (1, 0, 2), repeat: (x: 1, y: 1, z: 1)", "3 values in brackets, with no names"),
        ("at: (1, 0, 2), colour: “#c8553d”", "straight double quotes"),
        ("at: (1, 0, 2), colour: '#c8553d'", "straight double quotes"),
        ("at: (1, 0, 2), colour: #c8553d", "straight double quotes"),
        ("at: (1, 0, 2)), {\"kind\": \"cube\"}, (", "not JSON"),
        ("at: (1, 0, 2), state: “open”", "straight double quotes"),
        ("at: (1, 0, 2), colour: (0.8, 0.3, 0.2)", "three whole numbers up to 255"),
        ("at: (1, 0, 2), up: \"East\"", "`PosX`"),
    ] {
        let text = format!("(version: 1, blocks: [\n(kind: \"cube\", {typed})])");
        let error = Document::from_ron(&text, &Packs::default()).unwrap_err();
        assert!(error.line() == Some(2) && error.to_string().contains(advice), "{typed}: {error}");
    }
}

#[test]
fn a_build_reaches_2048_cells_across_as_version_2_but_only_so_many_parcels_hold_blocks() {
    let corners = r#"(kind: "cube", at: (0, 0, 0)), (kind: "torch", at: (2047, 510, 2047))"#;
    let document = read(&format!("(version: 1, parcels: (64, 16, 64), blocks: [{corners}])"));
    let text = document.to_ron().unwrap();
    assert!(text.contains("version: 2") && read(&text).build == document.build);
    let light = crate::light::Light::of(&document.build);
    assert!(light.at(Cell::new(2046, 511, 2047)).unwrap().lamps.x > 0.0);

    let rows = (0..65)
        .map(|row| format!(r#"(kind: "voxel", at: (0, {}, {}), repeat: (2048, 1, 1)),"#, row / 64 * 32, row % 64 * 32));
    let spread = format!("(version: 2, parcels: (64, 2, 64), blocks: [{}])", String::from_iter(rows));
    let error = Document::from_ron(&spread, &Packs::default()).unwrap_err().to_string();
    assert!(error.contains("entry 65") && error.contains("4096 parcels"), "{error}");
}
