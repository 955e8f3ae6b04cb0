//! Gameplay, tested by sending the window's events through the whole app, without a renderer.

mod answers;
mod building;
mod builds;
mod controls;
mod desktops;
mod drawing;
mod files;
mod first_steps;
mod gamepad;
mod gestures;
mod guessing;
mod houses;
mod land;
mod light;
mod orbit;
mod packs;
mod photo;
mod players;
mod random;
mod screens;
mod selections;
mod sound;
mod sprites;
mod stacks;
#[cfg(all(feature = "together", target_os = "linux"))]
mod together;
mod tools;
mod walking;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::ecs::system::RunSystemOnce;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::ui_widgets::Activate;
use bevy::window::{PrimaryWindow, WindowEvent};
use tempfile::TempDir;

use super::Start;
use super::hand::{Fixture, Hand};
use super::input::SENSITIVITY;
use super::notice::Notice;
use super::player::{Body, LocalPlayer, View};
use super::saving::{BuildFile, FileQueue};
use super::screen::Screen;
use super::session::{CurrentBuild, StandingBuild, WaitInFrame};
use super::workshop::Control;
use crate::build::{Block, Build};
use crate::files::{Document, Home, Packs, Settings};

const FRAME: Duration = Duration::from_millis(20);

/// A block's kind and place.
type Placed = (String, [i32; 3]);

fn placed(kind: &str, at: [i32; 3]) -> Placed {
    (kind.to_owned(), at)
}

struct Game {
    app: App,
    home: TempDir,
    window: Entity,
}

#[derive(Resource, Default)]
struct Heard(Vec<String>);

impl Game {
    /// A game in which the player has clicked into a build with these entries.
    fn with(entries: &str) -> Self {
        Self::with_file(&format!("(version: 1, blocks: [{entries}])"))
    }

    fn with_file(text: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("yard.ron"), text).unwrap();
        let file = home.path().join("yard.ron");
        Self::start(home, Some(&file))
    }

    fn start(home: TempDir, file: Option<&Path>) -> Self {
        let mut app = super::without_a_screen(Start::new(Home::at(home.path()), file).unwrap());
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME)).init_resource::<Heard>();
        // However busy the machine is, a frame gets its answers. The tests of slow edits shorten this again.
        app.insert_resource(WaitInFrame(Duration::from_secs(60)));
        app.add_systems(Last, |mut notices: MessageReader<Notice>, mut heard: ResMut<Heard>| {
            heard.0.extend(notices.read().map(|notice| notice.text.clone()));
        });

        let window = app.world_mut().query_filtered::<Entity, With<PrimaryWindow>>().single(app.world()).unwrap();
        let mut game = Self { app, home, window };
        game.frames(2).click();
        game
    }

    /// Ends the game by dropping its world, as every exit does, and starts again with no file named.
    fn restart(mut self) -> Self {
        self.wait_for_disk();
        drop(self.app);
        Self::start(self.home, None)
    }

    /// Starts again with the journals and autosaves just as they are now, as after a crash.
    fn crash_and_restart(self) -> Self {
        let folders = ["journals", "autosave"].map(|name| self.home.path().join(name));
        // Either folder may be missing, before the game ends or after.
        folders.iter().for_each(|folder| _ = std::fs::rename(folder, folder.with_extension("kept")));
        drop(self.app);
        for folder in &folders {
            _ = std::fs::remove_dir_all(folder);
            _ = std::fs::rename(folder.with_extension("kept"), folder);
        }
        Self::start(self.home, None)
    }

    fn frames(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| self.app.update());
        self
    }

    /// Runs frames until something that other threads are working on has come about.
    fn until(&mut self, what: &str, happened: impl Fn(&mut Self) -> bool) -> &mut Self {
        for _ in 0..20_000 {
            if happened(self.frames(1)) {
                return self.frames(2);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("never happened: {what}; the player was told {:?}", self.get::<Heard>().0);
    }

    fn wait_for_disk(&mut self) -> &mut Self {
        self.frames(2).until("the disk is idle", |game| game.get::<FileQueue>().is_idle())
    }

    fn until_told(&mut self, words: &str) -> &mut Self {
        self.until(words, |game| game.was_told(words))
    }

    /// Sends an event as winit does: in the ordered stream, and as a message of its own.
    fn send<M: Message + Clone + Into<WindowEvent>>(&mut self, event: M) -> &mut Self {
        self.app.world_mut().write_message(event.clone().into());
        self.app.world_mut().write_message(event);
        self
    }

    fn key_event(&mut self, key_code: KeyCode, letter: Option<char>, state: ButtonState) -> &mut Self {
        let text = letter.map(|letter| letter.to_string().into());
        let logical_key = text.clone().map_or(Key::Dead(None), Key::Character);
        self.send(KeyboardInput { key_code, logical_key, state, text, repeat: false, window: self.window })
    }

    fn down(&mut self, key: KeyCode) -> &mut Self {
        self.key_event(key, None, ButtonState::Pressed)
    }

    fn up(&mut self, key: KeyCode) -> &mut Self {
        self.key_event(key, None, ButtonState::Released)
    }

    fn key(&mut self, key: KeyCode) -> &mut Self {
        self.down(key).up(key).frames(3)
    }

    fn hold(&mut self, key: KeyCode, seconds: f32) -> &mut Self {
        self.down(key).frames((seconds / FRAME.as_secs_f32()) as u32).up(key).frames(1)
    }

    fn shortcut(&mut self, key: KeyCode) -> &mut Self {
        let command = if cfg!(target_os = "macos") { KeyCode::SuperLeft } else { KeyCode::ControlLeft };
        self.down(command).key(key).up(command).frames(1)
    }

    /// Every letter comes from the W key, which would walk if typing reached the player.
    fn type_in(&mut self, text: &str) -> &mut Self {
        for letter in text.chars() {
            self.key_event(KeyCode::KeyW, Some(letter), ButtonState::Pressed).frames(1).up(KeyCode::KeyW);
        }
        self.frames(2)
    }

    /// A key as some layout has it.
    fn letter(&mut self, key: KeyCode, letter: char) -> &mut Self {
        self.key_event(key, Some(letter), ButtonState::Pressed).frames(2).up(key).frames(2)
    }

    fn saved_settings(&self) -> Settings {
        Settings::load(&Home::at(self.home.path())).unwrap()
    }

    fn send_click(&mut self, button: MouseButton) -> &mut Self {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.send(MouseButtonInput { button, state, window: self.window });
        }
        self
    }

    fn mouse(&mut self, button: MouseButton) -> &mut Self {
        self.send_click(button).frames(2)
    }

    fn click(&mut self) -> &mut Self {
        self.mouse(MouseButton::Left)
    }

    fn wheel(&mut self, y: f32) -> &mut Self {
        self.send(MouseWheel { unit: MouseScrollUnit::Line, x: 0.0, y, window: self.window, phase: TouchPhase::Moved })
            .frames(1)
    }

    /// Moves the mouse until the crosshair is on a point.
    fn look_at(&mut self, point: impl Into<Vec3>) -> &mut Self {
        let player = self.player::<Body>();
        let to = point.into() - player.eye().position;
        let wanted = Vec2::new((-to.x).atan2(-to.z), to.y.atan2(to.xz().length()));
        let delta = (Vec2::new(player.yaw, player.pitch) - wanted) / SENSITIVITY;
        (0..8).fold(self, |game, _| game.send(MouseMotion { delta: delta / 8.0 })).frames(1)
    }

    fn look_at_fixture(&mut self, control: Control) -> &mut Self {
        let world = self.app.world_mut();
        let (fixture, _) = world.query::<(&Fixture, &Control)>().iter(world).find(|(_, own)| **own == control).unwrap();
        let centre = fixture.0.centre();
        self.look_at(centre)
    }

    fn has_workshop(&mut self) -> bool {
        let world = self.app.world_mut();
        world.query_filtered::<&Visibility, With<Fixture>>().iter(world).any(|shown| shown != Visibility::Hidden)
    }

    /// Presses a button of the UI by its label.
    fn choose(&mut self, label: &str) -> &mut Self {
        let world = self.app.world_mut();
        let found = world.query::<(Entity, &Name)>().iter(world).find(|(_, name)| name.as_str() == label);
        let entity = found.unwrap_or_else(|| panic!("there is no button {label:?}")).0;
        world.trigger(Activate { entity });
        self.frames(3)
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    /// One of the local player's components.
    fn player<C: Component>(&self) -> &C {
        let world = self.app.world();
        world.try_query_filtered::<&C, With<LocalPlayer>>().unwrap().single(world).unwrap()
    }

    fn body_mut(&mut self) -> Mut<'_, Body> {
        let world = self.app.world_mut();
        world.query_filtered::<&mut Body, With<LocalPlayer>>().single_mut(world).unwrap()
    }

    fn build(&self) -> &Build {
        self.get::<CurrentBuild>()
    }

    fn standing(&mut self) -> Build {
        self.app.world_mut().run_system_once(|standing: StandingBuild| Build::clone(&standing)).unwrap()
    }

    fn has_unsaved_work(&self) -> bool {
        self.get::<BuildFile>().has_unsaved_work(self.get())
    }

    fn screen(&self) -> Screen {
        *self.get::<State<Screen>>().get()
    }

    fn feet(&self) -> Vec3 {
        self.player::<Body>().feet
    }

    fn path(&self) -> PathBuf {
        self.get::<BuildFile>().path.clone()
    }

    fn was_told(&self, words: &str) -> bool {
        self.get::<Heard>().0.iter().any(|text| text.contains(words))
    }

    fn held_kind(&self) -> Option<&str> {
        self.player::<Hand>().held.as_ref().map(|held| self.build().catalog()[held.group.first().kind].name())
    }

    fn held(&self) -> Block {
        self.player::<Hand>().held.as_ref().unwrap().group.first()
    }

    /// Whether the player can see these words. Text that is hidden, or inside something hidden, does not count.
    fn shows(&mut self, words: &str) -> bool {
        let world = self.app.world_mut();
        let mut texts = world.query::<(Entity, &Text)>();
        let is_shown = |text: Entity| {
            let mut lineage = std::iter::successors(Some(text), |&own| world.get::<ChildOf>(own).map(ChildOf::parent));
            lineage.all(|own| {
                world.get::<Visibility>(own) != Some(&Visibility::Hidden)
                    && world.get::<Node>(own).is_none_or(|node| node.display != Display::None)
            })
        };
        texts.iter(world).any(|(entity, text)| text.contains(words) && is_shown(entity))
    }

    fn blocks(&self) -> Vec<Block> {
        self.build().blocks().collect()
    }

    fn count_of(&self, kind: &str) -> usize {
        self.placed().iter().filter(|(own, _)| own == kind).count()
    }

    fn placed(&self) -> Vec<Placed> {
        placed_in(self.build())
    }
}

fn placed_in(build: &Build) -> Vec<Placed> {
    build.blocks().map(|block| placed(build.catalog()[block.kind].name(), block.at.0.into())).collect()
}

fn placed_in_file(path: &Path) -> Vec<Placed> {
    placed_in(&Document::load(path, &Packs::default()).unwrap().build)
}
