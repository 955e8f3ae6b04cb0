//! A module uses only those that `lib.rs` declares before it, so there can be no circle among them.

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

#[test]
fn no_module_uses_a_later_one_and_only_the_game_uses_the_engine() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let declarations = include_str!("../../src/lib.rs")
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    let modules: Vec<_> =
        declarations.map(|name| name.trim_end_matches(';')).take_while(|&name| name != "bench").collect();
    assert!(modules.len() > 10);
    for (place, module) in modules.iter().enumerate() {
        let code = code(&source.join(module));
        let lines: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let later = modules[place + 1..]
            .iter()
            .map(|later| format!("crate::{later}"))
            .chain((*module != "game").then(|| "bevy::".to_owned()));
        for name in later {
            assert!(!lines.is_empty() && !lines.iter().any(|line| line.contains(&name)), "{module} uses {name}");
        }
    }
}
