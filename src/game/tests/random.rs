//! A seeded player who does anything at all. `BLOCKYARD_ACTIONS` and `BLOCKYARD_SEED` make the run longer, or another.

use std::collections::BTreeMap;

use KeyCode::*;
use bevy::ui_widgets::Button;

use super::*;
use crate::game::input::{Action, commands};
use crate::game::session::{BuildOpened, SessionLink};
use crate::rules::body;
use crate::testing::{Dice, assert_valid, from_environment};

const KEYS: [KeyCode; 30] = [
    Digit1,
    Digit2,
    Digit3,
    Digit4,
    Digit5,
    Digit5,
    Digit6,
    Digit7,
    Digit8,
    Digit9,
    KeyQ,
    KeyQ,
    KeyE,
    KeyE,
    KeyE,
    KeyR,
    KeyT,
    KeyM,
    Tab,
    KeyF,
    KeyV,
    Space,
    Delete,
    KeyX,
    KeyX,
    KeyX,
    KeyB,
    KeyG,
    BracketRight,
    KeyD,
];
const SHORTCUTS: [KeyCode; 8] = [KeyZ, KeyZ, KeyZ, KeyY, KeyY, KeyC, KeyX, KeyV];
const RARE_KEYS: [KeyCode; 6] = [Escape, Escape, Escape, KeyP, F3, KeyH];
const LIVELY_KINDS: [&str; 16] = [
    "window",
    "thin-wall",
    "large-rug",
    "torch",
    "chair",
    "keep",
    "knight",
    "bomb",
    "sapling",
    "lever",
    "portcullis",
    "stair-seed",
    "path-seed",
    "cushion",
    "coin",
    "house",
];
/// These end the test, take its keys away, open sockets, or lead out of its own folder.
const AVOIDED: [&str; 8] =
    ["Invite…", "Join…", "Quit", "Keys and buttons…", "Change them…", "Look elsewhere…", "Up a folder", "Full screen"];

/// The build as it was last loaded.
#[derive(Resource, Default)]
struct Loaded(Build);

fn contents(build: &Build) -> (Vec<Block>, IVec3, bool) {
    (build.blocks().collect(), build.size(), build.gravity())
}

impl Game {
    /// The buttons that are `avoided` are left alone, besides those that always are.
    pub(super) fn do_anything(&mut self, dice: &mut Dice, avoided: &[&str]) {
        let window = self.window;
        match (self.screen(), dice.below(100)) {
            (Screen::Photo, 0..30) => _ = self.key(Escape),
            (Screen::Scene | Screen::Photo, roll) => self.play_anything(dice, roll),
            (_, 0..12) => _ = self.key(Escape),
            (_, 12..18) => _ = self.type_in(dice.pick(&["a/b", "12ab9c", "дом", "", "fen"])).key(Enter),
            (_, 18..22) => _ = self.key(dice.pick(&[ArrowDown, ArrowRight, Digit3])),
            (Screen::Browser, 22..70) if self.buttons().contains(&"knight".to_owned()) => {
                let (kind, buttons) = (dice.pick(&LIVELY_KINDS).to_owned(), self.buttons());
                buttons.contains(&kind).then(|| self.choose(&kind).key(Escape));
            }
            _ => {
                // A small yard is soon crowded, which is where things go wrong.
                let is_large = self.build().size().element_product() > 3;
                let is_growth = |label: &str| {
                    label.ends_with("h +")
                        || label == "Height +"
                        || (is_large && ["East", "West", "North", "South", "Up"].contains(&label))
                };
                let labels: Vec<_> = self
                    .buttons()
                    .into_iter()
                    .filter(|label| !AVOIDED.contains(&&**label) && !avoided.contains(&&**label) && !is_growth(label))
                    .collect();
                (!labels.is_empty()).then(|| self.choose(&labels[dice.below(labels.len())]));
            }
        }
        if self.get::<SessionLink>().unfinished().is_some() {
            self.until("the host answers", |game| game.get::<SessionLink>().unfinished().is_none());
        }
        if !self.get::<FileQueue>().is_idle() {
            self.wait_for_disk();
        }
        if dice.below(500) == 0 {
            [false, true]
                .into_iter()
                .for_each(|focused| _ = self.send(bevy::window::WindowFocused { window, focused }));
            self.click();
        }
    }

    fn play_anything(&mut self, dice: &mut Dice, roll: usize) {
        let (window, build) = (self.window, self.build());
        let near = build.blocks().nth(dice.below(build.count().clamp(1, 3000) as usize)).filter(|_| dice.below(4) > 0);
        let anywhere = Vec3::new(dice.fraction(), 0.0, dice.fraction()) * build.cells().bounds().size();
        let point = near.map_or(anywhere, |block| {
            block.at.centre() + Vec3::new(dice.fraction(), dice.fraction(), dice.fraction()) * 0.6
        });
        match roll {
            0..24 if self.player::<View>().is_orbiting() => self.point_at(point),
            0..24 => self.look_at(point),
            24..46 => self.click(),
            46..48 => {
                let tools: Vec<_> =
                    commands().map(|own| own.action).filter(|own| matches!(own, Action::Tool(_))).collect();
                self.app.world_mut().write_message(dice.pick(&tools));
                self.frames(2)
            }
            48..50 => self
                .send(MouseButtonInput {
                    button: MouseButton::Left,
                    state: dice.pick(&[ButtonState::Pressed, ButtonState::Released]),
                    window,
                })
                .frames(1),
            50..56 => self.mouse(MouseButton::Right),
            56..58 => self.mouse(MouseButton::Middle),
            58..61 => self.wheel(dice.below(5) as f32 - 2.0),
            61..68 => self.hold(dice.pick(&[KeyW, KeyW, KeyA, KeyS, KeyD, Space, KeyC]), dice.fraction() * 0.3),
            68..92 => self.key(dice.pick(&KEYS)),
            92..99 => self.shortcut(dice.pick(&SHORTCUTS)),
            _ if dice.below(4) == 0 => self.shortcut(KeyS),
            _ => self.key(dice.pick(&RARE_KEYS)),
        };
    }

    pub(super) fn buttons(&mut self) -> Vec<String> {
        let world = self.app.world_mut();
        let mut labels: Vec<_> =
            world.query_filtered::<&Name, With<Button>>().iter(world).map(Name::to_string).collect();
        labels.sort();
        labels
    }

    fn assert_sound(&mut self) {
        let build = self.build();
        assert_valid(build);

        // Whatever is made for a frame or a screen must go with it.
        let world = self.app.world();
        let (entities, meshes, images) = (
            world.entities().count_spawned(),
            world.resource::<Assets<Mesh>>().len(),
            world.resource::<Assets<Image>>().len(),
        );
        let allowance = 2000 + 4 * build.blocks().filter(|block| !build.catalog()[block.kind].is_plain_box()).count();
        assert!(
            (entities as usize) < allowance + 3000 && meshes < allowance && images < 3000,
            "{entities} entities, {meshes} meshes, {images} images"
        );
    }

    fn assert_undoing_all_gives_what_was_loaded(&mut self) {
        while self.screen() != Screen::Scene {
            self.key(Escape).wait_for_disk();
        }
        let mut undos = 0;
        self.key(KeyQ).key(KeyQ);
        let before = contents(self.shortcut(KeyZ).shortcut(KeyY).build());
        while self.get::<CurrentBuild>().revision() != default() {
            let revision = self.get::<CurrentBuild>().revision();
            undos += 1;
            assert_ne!(self.shortcut(KeyZ).get::<CurrentBuild>().revision(), revision, "undo {undos} did nothing");
        }
        assert!(contents(self.build()) == contents(&self.get::<Loaded>().0), "after {undos} undos");
        (0..undos).for_each(|_| _ = self.shortcut(KeyY));
        assert!(contents(self.build()) == before, "after {undos} redos");
    }
}

/// A furnished house with the player in it, and a wall with a door beside a pond.
pub(super) const INDOORS: &str = r#"view: (at: (7.0, 0.0, 7.0)), ponds: [(at: (23, 0, 23))], blocks: [
    (kind: "house", at: (12, 0, 12), repeat: (2, 2, 1)), (kind: "bed", at: (17, 0, 12)),
    (kind: "brick", at: (4, 0, 4), repeat: (5, 3, 1)),
    (kind: "earth", at: (22, 0, 22), repeat: (5, 1, 1)), (kind: "earth", at: (22, 0, 26), repeat: (5, 1, 1)),
    (kind: "earth", at: (22, 0, 23), repeat: (1, 1, 3)), (kind: "earth", at: (26, 0, 23), repeat: (1, 1, 3))]"#;

#[test]
fn a_random_player_on_the_first_island_breaks_nothing_is_never_stuck_and_can_undo_it_all() {
    play_at_random(&mut Game::start(tempfile::tempdir().unwrap(), None), 1);
}

#[test]
fn a_random_player_in_a_house_with_gravity_breaks_nothing_either() {
    play_at_random(&mut Game::with_file(&format!("(version: 2, gravity: true, {INDOORS})")), 2);
}

#[test]
fn a_random_player_in_the_sea_breaks_nothing_either() {
    play_at_random(&mut Game::with_file(&format!("(version: 2, sea: 3, {INDOORS})")), 3);
}

/// Each test's `salt` gives it other dice.
fn play_at_random(game: &mut Game, salt: u64) {
    let (actions, mut dice) =
        (from_environment("BLOCKYARD_ACTIONS", 900), Dice(salt << 32 | from_environment("BLOCKYARD_SEED", 1)));
    game.app.insert_resource(Loaded(game.build().clone()));
    game.app.add_systems(
        Last,
        |mut opened: MessageReader<BuildOpened>, build: Res<CurrentBuild>, mut loaded: ResMut<Loaded>| {
            if opened.read().count() > 0 {
                loaded.0 = Build::clone(&build);
            }
        },
    );
    let (mut edits, mut heard) = (0, BTreeMap::<String, u32>::new());
    for action in 1..=actions {
        let before = game.get::<CurrentBuild>().revision();
        game.do_anything(&mut dice, &[]);
        edits += u64::from(game.get::<CurrentBuild>().revision() != before);
        // A block that has just come moves the player in the next frame.
        let is_free = |game: &mut Game| body::fits(&game.standing(), game.feet());
        assert!(
            is_free(game) || is_free(game.frames(1)) || is_free(game.frames(1)),
            "stuck at {} after {action} actions",
            game.feet()
        );
        if action % 50 == 0 {
            game.assert_sound();
        }
        if action % 1500 == 0 || action == actions {
            game.assert_undoing_all_gives_what_was_loaded();
        }
        for text in std::mem::take(&mut game.app.world_mut().resource_mut::<Heard>().0) {
            *heard
                .entry(text.split(' ').take(2).collect::<Vec<_>>().join(" ").replace(char::is_numeric, ""))
                .or_default() += 1;
        }
    }
    println!("{edits} of {actions} actions changed the build, and the player was told {heard:?}");
    assert!(edits > actions / 20, "the player got nowhere");
}
