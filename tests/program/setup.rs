//! `scripts/setup`, with stand-ins for the programs that it runs.

use std::process::Command;

/// Runs `need_rust` where the default Rust is too old, and gives what it installed and the toolchain that it chose.
fn need_rust(toolchains: &str) -> String {
    let script = r#"
        set -eu
        cargo() { echo cargo 1.80.0; }
        rustup() { if [ "$2" = list ]; then echo "$toolchains"; else echo "$2 $3"; fi; }
        . "$root/scripts/setup"
        need_rust
        echo "use $RUSTUP_TOOLCHAIN"
    "#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).env("root", env!("CARGO_MANIFEST_DIR")).env("toolchains", toolchains);
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

#[test]
fn rust_is_installed_only_if_it_is_not_there_yet() {
    let wanted = env!("CARGO_PKG_RUST_VERSION");
    let old = "stable-x86_64-unknown-linux-gnu (default)\n";
    assert_eq!(need_rust(old), format!("install {wanted}\nuse {wanted}\n"));
    assert_eq!(need_rust(&format!("{old}{wanted}-x86_64-unknown-linux-gnu\n")), format!("use {wanted}\n"));
}
