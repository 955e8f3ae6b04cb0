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
fn a_new_player_is_led_into_a_house_and_can_take_a_picture_of_the_night() {
    let desktop = Desktop::new();
    let _game = desktop.play(&[], "Little.island", Some("warn,blockyard=debug"));
    for (input, next) in [("click 1 key 5", "Place"), ("click 1", "Enter"), ("key q keydown w", "Furnish")] {
        desktop.xdotool(input);
        desktop.until(next, || desktop.log().contains(&format!("the guide is at Some({next})")));
    }
    // Opening a screen takes a frame or two, which the picture waits for.
    for input in ["keyup w key v sleep 1 key F2", "key p key F2"] {
        desktop.colour_in_the_middle(input);
    }
    let day = desktop.colour_in_the_middle("click 1");
    let night = desktop.colour_in_the_middle("click --repeat 14 --delay 20 4 sleep 1 click 1");
    assert!(night.iter().sum::<u32>() < day.iter().sum::<u32>() * 3 / 4, "{day:?} by day and {night:?} at night");
    let settings = || fs::read_to_string(desktop.home().join("settings.ron")).unwrap_or_default();
    desktop.until("the lessons are saved", || {
        ["enter", "orbit", "photo"].iter().all(|lesson| settings().contains(lesson))
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn a_cottage_is_built_by_hand_in_no_more_than_30_inputs() {
    let desktop = Desktop::new();
    let (home, _game) = (desktop.home(), desktop.play(&["yard.ron"], "yard", Some("warn,blockyard=debug")));
    let changes = || desktop.log().matches("blocks after a change").count();
    let mut inputs = 0;
    // Each click, key and letter is an input, and so is a shortcut. The picture waits until a step has been seen to.
    let mut press = |keys: &str| {
        inputs += keys.split(' ').count();
        for key in keys.split(' ') {
            desktop.xdotool(&if key == "click" { "click 1".to_owned() } else { format!("key {key}") });
            desktop.colour_in_the_middle("key F2");
        }
    };
    press("click v");
    // The camera glides for a number of frames, however slow they are.
    (0..8).for_each(|_| _ = desktop.colour_in_the_middle("key F2"));
    for (keys, [x, y], is_an_edit) in [
        ("2 ctrl+r", [520, 310], false),
        ("", [760, 400], true),
        ("8", [640, 350], true),
        ("b w i n Return", [550, 325], true),
        ("", [730, 325], true),
        ("", [640, 215], true),
        ("b w a l l minus l Return", [595, 285], true),
        ("ctrl+f", [700, 370], true),
    ] {
        let before = changes();
        keys.split_terminator(' ').for_each(&mut press);
        desktop.colour_in_the_middle(&format!("mousemove {x} {y} key F2"));
        press("click");
        desktop.until(&format!("the click at {x}, {y} builds"), || !is_an_edit || changes() > before);
    }
    desktop.xdotool("key ctrl+s");
    desktop.until("the build is saved", || home.join("yard.ron").exists());

    let saved = crate::info(home, "yard.ron");
    let counts = ["floorboards", "door", "window", "wall-lamp"].map(|kind| saved["kinds"][kind].clone());
    assert_eq!((json!(counts), &saved["size"]), (json!([10 * 8, 1, 3, 1]), &json!([12, 10, 10])), "{}", saved["kinds"]);
    assert!(saved["kinds"]["tiles"].as_u64() > Some(150) && saved["kinds"]["house"].is_null());
    assert!(inputs <= 30, "{inputs}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn a_build_saved_under_a_name_is_back_after_quitting() {
    let desktop = Desktop::new();
    let (file, game) = ("builds/My keep v1 2.ron", desktop.play(&[], "Little.island", None));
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
