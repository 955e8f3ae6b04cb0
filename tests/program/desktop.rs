//! A screen of its own for a test, and the game in a real window on it: Xvfb, software Vulkan and xdotool.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

/// A process that ends with the test, however that ends.
pub struct Running(pub Child);

impl Running {
    /// Asks the process to end, as the system does at logout.
    pub fn terminate(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub struct Desktop {
    _server: Running,
    /// Without a GPU, one game takes every core.
    _turn: MutexGuard<'static, ()>,
    display: String,
    folder: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let arguments = ["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"];
        let mut server =
            Running(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        Self { _server: server, _turn, display, folder: tempfile::tempdir().unwrap() }
    }

    pub fn home(&self) -> &Path {
        self.folder.path()
    }

    /// Starts Weston on this screen, with a window of the same size, and gives the path of its socket.
    pub fn start_wayland(&self) -> (Running, PathBuf) {
        let mut weston = Command::new("weston");
        weston.args(["--backend=x11-backend.so", "--use-pixman", "--width=1280", "--height=720"]);
        // Going to the second workspace, with Super+F2, hides the windows on the first.
        let settings = self.home().join("weston.ini");
        fs::write(&settings, "[shell]\nnum-workspaces=2\n").unwrap();
        weston.arg("--config").arg(settings).args(["--socket=wayland", "--idle-time=0"]).stderr(Stdio::null());
        let weston = weston.env("DISPLAY", &self.display).env("XDG_RUNTIME_DIR", self.home()).spawn();
        let (weston, socket) = (Running(weston.expect("Weston is installed")), self.home().join("wayland"));
        self.until("Weston starts", || socket.exists() && self.tries("search --class weston windowfocus --sync"));
        (weston, socket)
    }

    /// Runs one of X11's own programs on this screen.
    pub fn run(&self, program: &str, arguments: &[&str]) {
        assert!(Command::new(program).env("DISPLAY", &self.display).args(arguments).status().unwrap().success());
    }

    /// Starts the game, with its standard error as the log.
    pub fn start(&self, mut command: Command) -> Running {
        Running(command.stderr(File::create(self.home().join("log")).unwrap()).spawn().unwrap())
    }

    pub fn command(&self) -> Command {
        let mut command = crate::blockyard(self.home());
        command.env("DISPLAY", &self.display);
        command
    }

    /// Starts the game, and waits until it has drawn the build with this title.
    pub fn play(&self, arguments: &[&str], title: &str, log: Option<&str>) -> Running {
        let mut command = self.command();
        command.args(arguments).env_remove("RUST_LOG").envs(log.map(|filter| ("RUST_LOG", filter)));
        let game = self.start(command);
        self.until("the window opens", || {
            self.tries(&format!("search --onlyvisible --name {title}.-.Blockyard windowfocus --sync"))
        });
        self.xdotool("mousemove 640 200");
        self.until(
            "the scene is drawn",
            || matches!(self.colour_in_the_middle("key F2"), [r, g, b] if r.max(g) > b + 30),
        );
        game
    }

    pub fn tries(&self, words: &str) -> bool {
        Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).output().unwrap().status.success()
    }

    pub fn xdotool(&self, words: &str) {
        assert!(self.tries(words), "{words}");
    }

    /// Tries for two minutes, since shaders take a while to compile without a GPU.
    pub fn until(&self, what: &str, mut has_happened: impl FnMut() -> bool) {
        let mut tries = (0..600).map(|_| sleep(Duration::from_millis(200)));
        assert!(tries.any(|()| has_happened()), "never happened: {what}\n{}", self.log());
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.home().join("log")).unwrap_or_default()
    }

    /// The mean colour of a patch beside the crosshair, in a picture that some input makes the game take.
    pub fn colour_in_the_middle(&self, input: &str) -> [u32; 3] {
        let pictures =
            || fs::read_dir(self.home().join("pictures")).into_iter().flatten().map(|entry| entry.unwrap().path());
        let picture = || pictures().find(|path| path.extension().is_some_and(|extension| extension == "png"));
        self.xdotool(input);
        self.until("a picture is saved", || picture().is_some());
        let mut reader =
            png::Decoder::new(BufReader::new(File::open(picture().unwrap()).unwrap())).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        assert_eq!((frame.width, frame.height), (1280, 720));
        fs::remove_file(picture().unwrap()).unwrap();
        let patch = || (335..350).flat_map(|y| (630..650).map(move |x| 3 * (y * 1280 + x)));
        [0, 1, 2].map(|channel| patch().map(|pixel| u32::from(pixels[pixel + channel])).sum::<u32>() / 300)
    }

    /// Waits for the game to end by itself, and to have found nothing wrong.
    pub fn see_out(&self, mut game: Running) {
        self.until("the game ends", || game.0.try_wait().unwrap().is_some());
        // A Wayland window's frame asks a settings service for its colours, and logs an error where there is none.
        let has_error = self.log().lines().any(|line| line.contains("ERROR") && !line.contains("sctk_adwaita"));
        assert!(game.0.wait().unwrap().success() && !has_error, "{}", self.log());
        assert!(!self.log().lines().any(|line| line.contains("WARN") && line.contains("blockyard")), "{}", self.log());
    }
}
