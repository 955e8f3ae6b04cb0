//! A module uses only those that `lib.rs`, or `game/mod.rs`, declares before it. So no imports can form a circle.

use std::fs;
use std::path::Path;

/// All the code of a module, but for its tests.
fn code(path: &Path) -> String {
    match path.file_stem().and_then(|stem| stem.to_str()) {
        Some("tests" | "fuzz") => String::new(),
        _ if path.is_dir() => fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect(),
        _ => fs::read_to_string(path.with_extension("rs"))
            .unwrap_or_default()
            .split("#[cfg(test)]\nmod tests {")
            .take(1)
            .collect(),
    }
}

/// The modules that a file declares, in order, up to those for benchmarks and tests.
fn declared_in(file: &str) -> Vec<&str> {
    let declarations = file.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    let names = declarations.map(|name| name.trim_end_matches(';'));
    let modules: Vec<_> = names.take_while(|name| !["bench", "tests"].contains(name)).collect();
    assert!(modules.len() > 10);
    modules
}

/// Checks that a module in `folder`, which is relative to the crate, has none of these paths outside its comments.
fn assert_uses_none(folder: &str, module: &str, paths: impl Iterator<Item = String>) {
    let code = code(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(module));
    let lines: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    for path in paths {
        assert!(!lines.is_empty() && !lines.iter().any(|line| line.contains(&path)), "{module} uses {path}");
    }
}

#[test]
fn no_module_uses_a_later_one_and_only_the_game_uses_the_engine() {
    let modules = declared_in(include_str!("../../src/lib.rs"));
    for (index, module) in modules.iter().enumerate() {
        let later = modules[index + 1..].iter().map(|later| format!("crate::{later}"));
        assert_uses_none("src", module, later.chain((*module != "game").then(|| "bevy::".to_owned())));
    }
}

#[test]
fn no_feature_of_the_game_uses_a_later_one() {
    let features = declared_in(include_str!("../../src/game/mod.rs"));
    for (index, feature) in features.iter().enumerate() {
        // A list of imports in braces would hide the features' names from this check.
        let later = features[index + 1..].iter().map(|later| format!("crate::game::{later}::"));
        assert_uses_none("src/game", feature, later.chain(["crate::game::{".to_owned()]));
    }
}
