//! The game's own work, without drawing: `cargo bench --profile dev --features bench --bench frames`.

mod scenes;

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::input::ButtonState::{self, Pressed, Released};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowEvent;
use bevy_rapier3d::prelude::Collider;
use blockyard::bench::{blocks_drawn, game, townsfolk_about};
use blockyard::files::{Document, Packs};

const FRAME: Duration = Duration::from_micros(16_667);

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, high, most] = [50, 99, 100].map(|part| times[(times.len() - 1) * part / 100]);
    println!("{what}: median {median:.2?}, 99th percentile {high:.2?}, longest {most:.2?}, of {}", times.len());
}

/// The whole game without a renderer, and the events that a player's hands would send it.
struct Game {
    app: App,
    window: Entity,
}

impl Game {
    /// Opens a file, clicks into the window, takes a voxel in hand, and waits until everything is meshed.
    fn open(home: &Path, file: &Path) -> Self {
        let mut app = game(home, file).unwrap();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        let window = app.world_mut().query_filtered::<Entity, With<Window>>().single(app.world()).unwrap();
        let mut game = Self { app, window };
        game.app.update();
        game.click(MouseButton::Left);
        game.tap(KeyCode::Digit2);
        while blocks_drawn(&game.app).is_none() {
            game.app.update();
        }
        game
    }

    fn send(&mut self, event: impl Into<WindowEvent>) {
        self.app.world_mut().write_message(event.into());
    }

    fn key(&mut self, key_code: KeyCode, state: ButtonState) {
        let window = self.window;
        self.send(KeyboardInput { key_code, logical_key: Key::Dead(None), state, text: None, repeat: false, window });
    }

    fn tap(&mut self, key_code: KeyCode) {
        [Pressed, Released].into_iter().for_each(|state| self.key(key_code, state));
    }

    fn click(&mut self, button: MouseButton) {
        let window = self.window;
        [Pressed, Released].into_iter().for_each(|state| self.send(MouseButtonInput { button, state, window }));
    }

    /// Runs a frame, and gives how long it took.
    fn frame(&mut self) -> Duration {
        let start = Instant::now();
        self.app.update();
        start.elapsed()
    }

    fn camera(&mut self) -> Transform {
        *self.app.world_mut().query_filtered::<&Transform, With<Camera3d>>().single(self.app.world()).unwrap()
    }

    fn colliders(&mut self) -> HashSet<Entity> {
        self.app.world_mut().query_filtered::<Entity, With<Collider>>().iter(self.app.world()).collect()
    }
}

/// Puts a voxel on the hills with a click and takes it off with another, again and again. Each is timed through
/// whole frames, from the click until the edit is meshed and a collider has been made again for it.
fn one_edit() {
    for parcels in [[1; 3], [10; 3]] {
        let home = tempfile::tempdir().unwrap();
        let (file, middle) = (home.path().join("hills.ron"), (IVec3::from(parcels) / 2 * 16).as_vec3());
        let (x, y, z) = (middle + Vec3::new(8.0, 10.0, 8.0)).into();
        let view = format!("view: (at: ({x:?}, {y:?}, {z:?}), pitch: -40.0), blocks:");
        std::fs::write(&file, scenes::hills(parcels).replacen("blocks:", &view, 1)).unwrap();
        let mut game = Game::open(home.path(), &file);
        let (mut edits, mut quiet_frames) = (Vec::new(), Vec::new());
        for (turn, button) in [MouseButton::Left, MouseButton::Right].into_iter().cycle().take(600).enumerate() {
            // At first the player falls onto the hills, and after an edit a block bounces or shrinks away.
            (0..if turn == 0 { 300 } else { 20 }).for_each(|_| game.app.update());
            quiet_frames.push(game.frame());
            let (blocks, colliders) = (blocks_drawn(&game.app), game.colliders());
            game.click(button);
            let (mut took, mut frames) = (Duration::ZERO, 0);
            while blocks_drawn(&game.app) == blocks || game.colliders().is_subset(&colliders) {
                (took, frames) = (took + game.frame(), frames + 1);
                assert!(frames < 100, "click {turn} changed no mesh or no collider");
            }
            edits.push(took);
        }
        report(&format!("a click to its mesh and collider, in {parcels:?} parcels"), edits);
        report("a frame there without an edit", quiet_frames);
    }
}

/// Two minutes of walking, jumping and turning, with two edits a second.
fn walking_and_editing() {
    let home = tempfile::tempdir().unwrap();
    let hills = home.path().join("hills.ron");
    std::fs::write(&hills, scenes::hills([8, 1, 8])).unwrap();
    let file = scenes::named_model().unwrap_or(hills);
    let ground = Document::load(&file, &Packs::default()).unwrap().build.extent().unwrap().bounds();
    let mut game = Game::open(home.path(), &file);
    game.key(KeyCode::KeyW, Pressed);

    let (mut times, mut edits, mut blocks) = (Vec::new(), Vec::new(), blocks_drawn(&game.app));
    for frame in 0..7200 {
        // Towards a point that goes round the middle, and looking from side to side.
        let (eye, seconds) = (game.camera(), frame as f32 / 60.0);
        let to_goal = ground.centre().xz() + Vec2::from_angle(seconds / 8.0).yx() * ground.size().xz() * 0.3
            - eye.translation.xz();
        let pitch = eye.forward().y.asin() + 0.35 + 0.3 * (seconds * 1.3).sin();
        let turn = Vec2::new(eye.forward().xz().angle_to(to_goal) + 0.6 * (seconds * 2.1).sin(), pitch) * 40.0;
        game.send(MouseMotion { delta: turn });
        match frame % 60 {
            0 => game.click(MouseButton::Left),
            30 => game.click(MouseButton::Right),
            45 => game.tap(KeyCode::Space),
            _ => {}
        }
        let (took, now) = (game.frame(), blocks_drawn(&game.app));
        times.push(took);
        edits.extend((std::mem::replace(&mut blocks, now) != now).then_some(took));
    }
    assert!(edits.len() > 100, "only {} edits were made", edits.len());
    report("a frame", times);
    report("a frame with an edit", edits);
}

/// Frames over a town of 2,000 houses, with its 300 townsfolk and without them.
fn townsfolk() {
    for are_shown in [false, true] {
        let home = tempfile::tempdir().unwrap();
        let (file, text) = (home.path().join("town.ron"), Document::new(scenes::suburb()).to_ron().unwrap());
        let view = "view: (at: (61.0, 12.0, 126.0), pitch: -25.0, flying: true), blocks:";
        std::fs::write(&file, text.replacen("blocks:", view, 1)).unwrap();
        std::fs::write(home.path().join("settings.ron"), format!("(version: 1, townsfolk: {are_shown})")).unwrap();
        let mut game = Game::open(home.path(), &file);
        while townsfolk_about(&game.app).is_none() {
            game.app.update();
        }
        let times = (0..2000).map(|_| game.frame()).collect();
        report(&format!("a frame with {} townsfolk out of doors", townsfolk_about(&game.app).unwrap_or(0)), times);
    }
}

fn main() {
    if std::env::args().any(|argument| argument == "--bench") {
        townsfolk();
        one_edit();
        walking_and_editing();
    }
}
