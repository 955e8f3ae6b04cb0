//! The examples in the docs are real.

use std::fs;

use blockyard::files::{Document, Packs};

fn examples(page: &str) -> Vec<&str> {
    page.split("```ron").skip(1).filter_map(|rest| rest.split("```").next()).collect()
}

#[test]
fn every_step_of_the_guide_is_a_pack_and_the_last_one_joins() {
    let home = tempfile::tempdir().unwrap();
    let pack = home.path().join("packs/mine");
    fs::create_dir_all(&pack).unwrap();
    let ropes = r#"(kind: "rope", at: (4, 0, 4), repeat: (3, 1, 1)), (kind: "fence", at: (4, 0, 5))"#;
    fs::write(home.path().join("yard.ron"), format!("(version: 1, blocks: [{ropes}])")).unwrap();

    let joins = |step: &str| {
        fs::write(pack.join("pack.ron"), step).unwrap();
        assert_eq!(crate::run(home.path(), &["info", "yard.ron"]).2, "", "{step}");
        let list = crate::info(home.path(), "yard.ron")["list"].clone();
        [0, 1, 2, 3].map(|index| list[index]["joins"].as_u64().unwrap())
    };
    let steps: Vec<_> = examples(include_str!("../../docs/guide.md")).into_iter().map(joins).collect();
    assert_eq!((steps[0], steps[steps.len() - 1]), ([0, 0, 0, 4], [9, 3, 2, 4]));
}

#[test]
fn the_scripting_pages_example_is_the_pack_that_is_tested() {
    let (page, script) =
        (include_str!("../../docs/scripts.md"), include_str!("../../examples/packs/hurdle/hurdle.lua"));
    assert!(page.contains(&format!("```lua\n{script}```")));
    let mut packs = Packs::default();
    assert_eq!(
        (packs.refresh(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/packs")), packs.kinds().len()),
        (vec![], 16)
    );
}

#[test]
fn the_reference_pages_examples_load() {
    let [build] = examples(include_str!("../../docs/files.md"))[..] else { panic!("one example") };
    assert_eq!(Document::from_ron(build, &Packs::default()).unwrap().warnings(), [""; 0]);

    let (folder, mut packs) = (tempfile::tempdir().unwrap(), Packs::default());
    fs::create_dir(folder.path().join("mine")).unwrap();
    for (page, kind) in
        [(include_str!("../../docs/packs.md"), "brazier"), (include_str!("../../docs/styles.md"), "chalet")]
    {
        fs::write(folder.path().join("mine/pack.ron"), examples(page)[0]).unwrap();
        assert_eq!((packs.refresh(folder.path()), packs.kinds()[0].name()), (vec![], kind));
    }
}
