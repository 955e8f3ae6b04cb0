//! The real game in a real window: Xvfb, software Vulkan and xdotool.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

/// A process that ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Tries for a few minutes, since shaders take a while to compile without a GPU.
fn eventually<T>(what: &str, home: &Path, mut attempt: impl FnMut() -> Option<T>) -> T {
    let tries = (0..900).map(|_| sleep(Duration::from_millis(200)));
    tries.filter_map(|()| attempt()).next().unwrap_or_else(|| panic!("never happened: {what}\n{}", log(home)))
}

fn log(home: &Path) -> String {
    fs::read_to_string(home.join("log")).unwrap()
}

/// The mean colour of a patch beside the crosshair, in a picture that the game takes itself.
fn colour_in_the_middle(home: &Path, xdotool: &impl Fn(&str) -> bool) -> [u32; 3] {
    let path = home.join("pictures/yard.png");
    assert!(xdotool("key F2"));
    let file = eventually("F2 saves a picture", home, || File::open(&path).ok());
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (1280, 720));
    fs::remove_file(path).unwrap();
    let patch = || (335..350).flat_map(|y| (630..650).map(move |x| 3 * (y * 1280 + x)));
    [0, 1, 2].map(|channel| patch().map(|pixel| u32::from(pixels[pixel + channel])).sum::<u32>() / 300)
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan; scripts/test installs them and runs it"]
fn a_block_placed_in_the_window_is_drawn_and_saved() {
    let server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"])
        .stdout(Stdio::piped())
        .spawn();
    let mut server = Running(server.expect("Xvfb is installed"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let xdotool = |words: &str| {
        Command::new("xdotool").env("DISPLAY", &display).args(words.split(' ')).output().unwrap().status.success()
    };

    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let game = crate::blockyard(home)
        .arg("yard.ron")
        .env("DISPLAY", &display)
        .stderr(File::create(home.join("log")).unwrap())
        .spawn();
    let mut game = Running(game.unwrap());
    eventually("the window opens", home, || {
        xdotool("search --onlyvisible --name yard.-.Blockyard windowfocus --sync").then_some(())
    });
    assert!(xdotool("mousemove 640 200"));

    let shows = |is_right: fn([u32; 3]) -> bool| is_right(colour_in_the_middle(home, &xdotool)).then_some(());
    eventually("the grass is drawn", home, || shows(|[r, g, b]| g > r + 10 && g > b + 30));
    assert!(xdotool("click 1 key 1") && xdotool("click 1 key q") && xdotool("key ctrl+s"));
    eventually("the build is saved", home, || home.join("yard.ron").exists().then_some(()));
    let saved = crate::info(home, "yard.ron");
    assert_eq!(
        (&saved["kinds"], &saved["list"][0]["at"]),
        (&serde_json::json!({"cube": 1}), &serde_json::json!([15, 0, 4]))
    );
    eventually("the cube is drawn", home, || shows(|[r, g, b]| r > g + 50 && r > b + 50));

    // A request to end, as at logout, keeps what was not saved.
    assert!(xdotool("click 3"));
    eventually("the removal shows in the title", home, || xdotool("search --name ^\\*yard").then_some(()));
    assert!(Command::new("sh").args(["-c", &format!("kill {}", game.0.id())]).status().unwrap().success());
    assert!(eventually("the game ends", home, || game.0.try_wait().unwrap()).success());
    assert_eq!(fs::read_dir(home.join("autosave")).unwrap().count(), 1);
    assert!(!log(home).contains("ERROR"), "{}", log(home));
}
