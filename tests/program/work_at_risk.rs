//! The real game in a real window, when it is killed or gets no frames.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use crate::desktop::{Desktop, Running};

const LOG: &str = "warn,blockyard=debug";
const YARD: &str = "(version: 1, view: (at: (8.0, 0.0, 8.0), pitch: -20.0), blocks: [])";

/// The number after these words in the last line of the log that has them.
fn logged(desktop: &Desktop, words: &str) -> Option<u64> {
    desktop.log().lines().rev().find_map(|line| line.split_once(words)?.1.trim().parse().ok())
}

fn answered_blocks(desktop: &Desktop) -> Option<u64> {
    logged(desktop, "blocks after a change:")
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn a_window_that_is_killed_while_the_player_builds_loses_no_answered_edit() {
    let desktop = Desktop::new();
    fs::write(desktop.home().join("yard.ron"), YARD).unwrap();
    let mut answered = 0;
    for kill in 0..=10 {
        let mut game = desktop.play(&["yard.ron"], "yard", Some(LOG));
        // The kill may have come between a change and the frame that heard of it.
        let recovered = logged(&desktop, "blocks at the start:").unwrap();
        assert!((answered..=answered + 1).contains(&recovered), "{answered} were answered, and {recovered} are back");
        if kill == 10 {
            desktop.xdotool("key ctrl+z");
            return desktop.until("the last edit is undone", || answered_blocks(&desktop) == Some(recovered - 1));
        }
        desktop.xdotool("click 1 key 2");
        desktop.until("some voxels are placed", || {
            desktop.xdotool("mousemove_relative 25 0 click 1");
            answered_blocks(&desktop) > Some(recovered + kill % 3)
        });
        desktop.xdotool("mousemove_relative 25 0 click 1 mousemove_relative 25 0 click 1");
        sleep(Duration::from_millis(kill * 37 % 120));
        game.0.kill().and_then(|()| game.0.wait()).unwrap();
        answered = answered_blocks(&desktop).unwrap();
    }
}

/// Starts the game in Weston, places a cube, and hides the window by going to another workspace.
fn hide_with_an_unsaved_cube(desktop: &Desktop, socket: &std::path::Path) -> Running {
    let mut command = crate::blockyard(desktop.home());
    command.arg("yard.ron").env("WAYLAND_DISPLAY", socket).env("RUST_LOG", LOG);
    let game = desktop.start(command);
    desktop.until("frames are drawn", || desktop.log().contains("frames a second"));
    desktop.xdotool("mousemove 640 400 click 1");
    desktop.until("a cube is placed", || {
        desktop.xdotool("key 1 sleep 0.5 click 1 sleep 1 key q");
        answered_blocks(desktop).is_some()
    });
    desktop.xdotool("key super+F2");
    game
}

#[test]
#[ignore = "needs Xvfb, xdotool, Weston and Vulkan; scripts/test installs them and runs it"]
fn under_wayland_a_hidden_window_still_autosaves_and_ends_when_asked_to() {
    let desktop = Desktop::new();
    fs::write(desktop.home().join("yard.ron"), YARD).unwrap();
    let (_weston, socket) = desktop.start_wayland();
    let game = hide_with_an_unsaved_cube(&desktop, &socket);
    sleep(Duration::from_secs(1));
    let log_when_hidden = desktop.log();

    let files_in =
        |name| fs::read_dir(desktop.home().join(name)).into_iter().flatten().map(|entry| entry.unwrap().path());
    desktop.until("the autosave is written", || files_in("autosave").count() == 1);
    assert_eq!(desktop.log(), log_when_hidden, "the frame rate is no longer logged, because there are no frames");
    let autosave = files_in("autosave").next().unwrap();
    assert_eq!(
        crate::info(desktop.home(), autosave.to_str().unwrap())["kinds"]["cube"],
        answered_blocks(&desktop).unwrap()
    );

    game.terminate();
    desktop.see_out(game);
    assert!(
        files_in("journals").map(|path| path.extension().unwrap().to_owned()).eq(["history"]),
        "it ended in good order"
    );
}
