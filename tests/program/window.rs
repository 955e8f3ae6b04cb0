//! The real game in a real window.

use std::fs;

use serde_json::json;

use crate::desktop::Desktop;

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn a_block_placed_in_the_window_is_drawn_and_saved() {
    let desktop = Desktop::new();
    let (home, game) = (desktop.home(), desktop.play(&["yard.ron"], "yard", None));
    ["click 1 key 1", "click 1 key q", "key ctrl+s"].into_iter().for_each(|input| desktop.xdotool(input));
    desktop.until("the build is saved", || home.join("yard.ron").exists());
    let saved = crate::info(home, "yard.ron");
    assert_eq!((&saved["kinds"], &saved["list"][0]["at"]), (&json!({"cube": 1}), &json!([15, 0, 7])));
    desktop.until(
        "the cube is drawn",
        || matches!(desktop.colour_in_the_middle("key F2"), [r, g, b] if r > g + 50 && r > b + 50),
    );

    // A request to end, as at logout, keeps what was not saved.
    desktop.xdotool("click 3");
    desktop.until("the removal shows in the title", || desktop.tries("search --name ^\\*yard"));
    game.terminate();
    desktop.see_out(game);
    assert_eq!(fs::read_dir(home.join("autosave")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn a_menu_shows_for_as_long_as_it_is_open_though_the_ui_is_kept_as_a_picture() {
    let desktop = Desktop::new();
    let _game = desktop.play(&["yard.ron"], "yard", None);
    desktop.xdotool("click 1 key Escape");
    let shows_paper = || matches!(desktop.colour_in_the_middle("key F2"), [r, g, b] if r > g && g > b && b > 140);
    desktop.until("the menu shows", shows_paper);
    // The picture is made once the UI has been still for a few frames.
    desktop.xdotool("sleep 1");
    assert!(shows_paper());
    desktop.xdotool("key Escape");
    desktop.until("the menu has gone", || !shows_paper());
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn a_new_player_is_led_from_the_first_step_to_a_picture_of_the_night() {
    let desktop = Desktop::new();
    let _game = desktop.play(&[], "Starter.yard", Some("warn,blockyard=debug"));
    let steps = [
        ("click 1 keydown s", "Some(Take)"),
        ("keyup s key 5", "Some(Place)"),
        ("click 1", "Some(Orbit)"),
        ("key v", "Some(Build)"),
        ("mousemove 640 300 click 1 click 1 click 1", "Some(Colour)"),
        // Opening a screen takes a frame or two, which the picture waits for.
        ("key g", "Some(Colour)"),
        ("key 5 8 a a a 0 Return", "Some(Undo)"),
        ("key ctrl+z", "Some(Photo)"),
        ("key p", "None"),
    ];
    for (input, next) in steps {
        desktop.xdotool(input);
        desktop.until(next, || desktop.log().contains(&format!("the guide is at {next}")));
        desktop.colour_in_the_middle("key F2");
    }
    let day = desktop.colour_in_the_middle("click 1");
    let night = desktop.colour_in_the_middle("click --repeat 14 --delay 20 4 sleep 1 click 1");
    assert!(night.iter().sum::<u32>() < day.iter().sum::<u32>() * 3 / 4, "{day:?} by day and {night:?} at night");
    let settings = || fs::read_to_string(desktop.home().join("settings.ron")).unwrap_or_default();
    desktop.until("the guide ends", || settings().contains("guide: false"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn a_build_saved_under_a_name_is_back_after_quitting() {
    let desktop = Desktop::new();
    let (file, game) = ("builds/My keep v1 2.ron", desktop.play(&[], "Starter.yard", None));
    desktop.xdotool("click 1 key 1 click 1 key ctrl+shift+s");
    desktop.colour_in_the_middle("key F2");
    desktop.xdotool("type My/keep/v1.2");
    desktop.xdotool("key Return");
    desktop.until("the build is saved", || desktop.tries("search --name ^My/keep/v1.2"));
    assert_eq!(crate::info(desktop.home(), file)["kinds"]["cube"], 1);
    desktop.xdotool("key Escape");
    desktop.colour_in_the_middle("key F2");
    desktop.xdotool("key Down Down Down Down Down Down Down Down Down Right Return");
    desktop.see_out(game);

    let _game = desktop.play(&[], "My/keep/v1.2", None);
    desktop.xdotool("click 1 key 1 click 1 key ctrl+s");
    desktop.until("it has a second cube", || crate::info(desktop.home(), file)["kinds"]["cube"] == 2);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn without_a_graphics_adapter_there_is_one_sentence_on_what_to_do() {
    let desktop = Desktop::new();
    let drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, desktop.home().join("none.json")));
    for arguments in [&[][..], &["render", concat!(env!("CARGO_MANIFEST_DIR"), "/assets/builds/garden.ron"), "out.png"]]
    {
        let output = desktop.command().args(arguments).envs(drivers.clone()).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && errors.contains("Vulkan drivers") && errors.lines().count() == 1,
            "{errors}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, setxkbmap and Vulkan; scripts/test installs them and runs it"]
fn caps_lock_as_ctrl_saves() {
    let desktop = Desktop::new();
    desktop.run("setxkbmap", &["-option", "ctrl:nocaps"]);
    let _game = desktop.play(&["yard.ron"], "yard", None);
    // X11 numbers the key in the position of Caps Lock 66.
    desktop.xdotool("click 1 key 1 click 1 key q keydown 66 key s keyup 66");
    desktop.until("the build is saved", || desktop.home().join("yard.ron").exists());
    assert_eq!(crate::info(desktop.home(), "yard.ron")["kinds"], json!({"cube": 1}));
}
