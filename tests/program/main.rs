//! Tests from outside: the program as a process, and the library by its public items.
//!
//! They share one binary, since each would otherwise link the engine.

mod commands;
#[cfg(all(feature = "game", target_os = "linux"))]
mod desktop;
mod frozen;
mod guide;
mod layers;
mod models;
#[cfg(all(feature = "together", target_os = "linux"))]
#[path = "../support/network.rs"]
mod network;
#[cfg(all(feature = "game", target_os = "linux"))]
mod pictures;
#[path = "../frozen/v1/program.rs"]
#[rustfmt::skip]
mod released_program;
#[cfg(all(feature = "together", target_os = "linux"))]
mod serving;
#[cfg(unix)]
mod setup;
#[cfg(target_os = "linux")]
mod stress;
#[cfg(all(feature = "game", target_os = "linux"))]
mod window;
#[cfg(all(feature = "game", target_os = "linux"))]
mod work_at_risk;

use std::path::Path;
use std::process::{Command, Output};

/// The program, with `home` as its home and its working folder.
fn blockyard(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_blockyard"));
    // Mesa looks for a Wayland desktop even with no window to open, and complains if it is not told where to look.
    command.env("BLOCKYARD_HOME", home).env("XDG_RUNTIME_DIR", home).current_dir(home);
    for display in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(display);
    }
    command
}

/// The exit status, standard output and standard error.
fn run(home: &Path, arguments: &[&str]) -> (i32, String, String) {
    let Output { status, stdout, stderr } = blockyard(home).args(arguments).output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

fn info(home: &Path, file: &str) -> serde_json::Value {
    let (status, json, errors) = run(home, &["info", file, "--json", "--blocks"]);
    assert_eq!(status, 0, "{errors}");
    serde_json::from_str(&json).unwrap()
}
