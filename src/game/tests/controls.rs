use KeyCode::*;
use bevy::window::{CursorGrabMode, CursorOptions, PresentMode, WindowFocused, WindowMode};
use bevy::winit::{UpdateMode, WinitSettings};

use super::*;
use crate::game::camera::Viewpoint;
use crate::game::scene::MovingBlocks;

impl Game {
    fn settings(&mut self) -> &mut Self {
        self.key(Escape).choose("Settings…")
    }

    fn rebinding(&mut self, label: &str) -> &mut Self {
        self.key(F1).choose("Change them…").choose(&format!("{label}: Keyboard"))
    }

    fn close_screens(&mut self) -> &mut Self {
        while self.screen() != Screen::Scene {
            self.key(Escape);
        }
        self
    }

    fn on_window<C: Component>(&self) -> &C {
        self.app.world().get(self.window).unwrap()
    }
}

#[test]
fn a_rebound_key_works_in_place_of_the_old_one_shows_in_hints_and_is_kept() {
    let mut game = Game::with("");
    game.rebinding("Forward").key(ArrowUp).close_screens().rebinding("Pick up, put down").key(KeyJ).close_screens();
    let mut game = game.restart();
    assert_eq!(game.hold(KeyW, 0.3).feet().z, 9.0);
    assert!(game.hold(ArrowUp, 0.3).frames(20).feet().z < 8.0);
    game.key(Digit1).look_at([8.0, 0.0, 4.0]).click();
    assert_eq!((game.placed().len(), game.key(KeyJ).placed().len()), (0, 1));
    assert!(game.shows("J"), "the hint names the new key");
}

#[test]
fn a_mouse_button_and_a_shortcut_can_be_bound_but_a_double_click_and_escape_bind_nothing() {
    let mut game = Game::with("");
    game.rebinding("Undo")
        .click()
        .mouse(MouseButton::Back)
        .close_screens()
        .rebinding("Redo")
        .shortcut(KeyR)
        .close_screens();
    assert_eq!(game.rebinding("Fly or walk").key(Escape).screen(), Screen::Bindings);
    assert_eq!(Vec::from_iter(game.saved_settings().bindings.into_keys()), ["redo", "undo"]);
    game.close_screens().key(Digit1).look_at([8.0, 0.0, 4.0]).click();
    assert_eq!((game.mouse(MouseButton::Back).placed().len(), game.shortcut(KeyR).placed().len()), (0, 1));
}

#[test]
fn a_conflict_is_shown_on_both_actions_and_reset_ends_it() {
    let mut game = Game::with("");
    game.rebinding("Fly or walk").key(KeyQ);
    assert!(game.shows("Also: Put away") && game.shows("Also: Fly or walk"));
    assert!(game.close_screens().key(KeyQ).player::<Body>().flying, "the player's own choice has the key");
    assert!(game.key(Digit1).shows("No key"), "and no hint offers it for the other");
    assert!(!game.key(F1).choose("Change them…").choose("Fly or walk: reset").shows("Also:"));
    assert!(game.choose("Use: Keyboard").key(KeyQ).choose("Reset all").saved_settings().bindings.is_empty());
}

#[test]
fn a_letter_that_is_bound_to_a_screen_can_still_be_typed() {
    let mut game = Game::with("");
    game.rebinding("Controls").key(KeyW).close_screens().key(Escape).choose("Save as…").type_in("wow").key(Enter);
    assert!(game.until_told("Saved wow.ron").screen() == Screen::Scene);
}

#[test]
fn on_azerty_walking_goes_by_place_undo_by_letter_and_hints_by_what_is_printed() {
    let mut game = Game::with("");
    game.key_event(KeyW, Some('z'), ButtonState::Pressed).frames(10).up(KeyW).frames(1);
    assert!(game.feet().z < 8.7 && game.shows("Z Q S D"));
    game.letter(Digit1, '&').look_at([8.0, 0.0, 4.0]).click();
    assert_eq!(game.down(ControlLeft).letter(KeyZ, 'w').placed().len(), 1);
    assert_eq!(game.letter(KeyW, 'z').placed().len(), 0);
}

#[test]
fn on_qwertz_undo_and_redo_follow_their_letters() {
    let mut game = Game::with("");
    game.key(Digit1).look_at([8.0, 0.0, 4.0]).click().down(ControlLeft);
    assert_eq!((game.letter(KeyY, 'z').placed().len(), game.letter(KeyZ, 'y').placed().len()), (0, 1));
}

#[test]
fn on_a_cyrillic_layout_keys_and_shortcuts_go_by_place_and_names_are_typed() {
    let mut game = Game::with("");
    assert!(game.letter(KeyF, 'а').player::<Body>().flying);
    game.key(Digit1).look_at([8.0, 0.0, 4.0]).click().down(ControlLeft);
    assert_eq!(game.letter(KeyZ, 'я').placed().len(), 0);
    game.down(ShiftLeft)
        .letter(KeyS, 'Ы')
        .up(ShiftLeft)
        .up(ControlLeft)
        .type_in("Дом")
        .key(Enter)
        .until_told("Saved Дом.ron");
}

#[test]
fn settings_take_effect_at_once_and_are_kept() {
    let mut game = Game::with(r#"(kind: "cube", at: (4, 9, 4))"#);
    game.settings();
    for label in [
        "Sensitivity +",
        "Invert up and down",
        "Field of view +",
        "UI scale +",
        "Vsync",
        "Full screen",
        "Reduced motion",
    ] {
        game.choose(label);
    }
    let mut game = game.restart();
    let before = game.player::<Body>().pitch;
    game.send(MouseMotion { delta: Vec2::Y * 100.0 }).frames(1);
    assert!((game.player::<Body>().pitch - before - 110.0 * SENSITIVITY).abs() < 1e-4);
    assert_eq!((game.get::<Viewpoint>().fov, game.get::<UiScale>().0), (64_f32.to_radians(), 1.1));
    let window = game.on_window::<Window>();
    assert!(window.present_mode == PresentMode::AutoNoVsync && window.mode != WindowMode::Windowed);
    assert!(game.key(KeyX).choose("Gravity is off").get::<MovingBlocks>().0.is_empty(), "nothing is seen to fall");
}

#[test]
fn damaged_settings_are_set_aside_with_a_message() {
    let game = Game::with("");
    std::fs::write(game.home.path().join("settings.ron"), "(version: 1, volume: loud)").unwrap();
    let game = game.restart();
    assert!(game.was_told("set aside as settings.ron.damaged"));
}

#[test]
fn one_huge_jump_of_the_mouse_does_not_turn_the_eye() {
    let mut game = Game::with("");
    assert_eq!(game.send(MouseMotion { delta: Vec2::X * 5000.0 }).frames(1).player::<Body>().yaw, 0.0);
}

#[test]
fn losing_focus_frees_the_cursor_and_lets_the_game_idle() {
    let mut game = Game::with("");
    let window = game.window;
    game.app.insert_resource(WinitSettings::game());
    assert_eq!(game.on_window::<CursorOptions>().grab_mode, CursorGrabMode::Locked);
    game.wait_for_disk().send(WindowFocused { window, focused: false }).frames(40);
    assert!(matches!(
        game.on_window::<CursorOptions>(),
        CursorOptions { visible: true, grab_mode: CursorGrabMode::None, .. }
    ));
    assert!(
        matches!(game.get::<WinitSettings>().unfocused_mode, UpdateMode::Reactive { wait, .. } if wait > FRAME * 10)
    );
}

#[test]
fn a_minimised_window_is_survived_and_picking_is_right_at_any_scale_factor() {
    for factor in [1.5, 2.0] {
        let mut game = Game::orbiting("");
        for [width, height] in [[0, 0], [1280.0 * factor, 720.0 * factor].map(|pixels: f32| pixels as u32)] {
            let mut window = game.app.world_mut().get_mut::<Window>(game.window).unwrap();
            window.resolution.set_scale_factor(factor);
            window.resolution.set_physical_resolution(width, height);
            game.point_at([3.0, 0.0, 3.0]).frames(2);
        }
        assert_eq!(game.point_at([7.0, 0.0, 7.0]).click().placed(), [placed("house", [12, 0, 12])]);
    }
}

#[test]
fn escape_goes_back_the_way_that_the_player_came() {
    let mut game = Game::with("");
    game.key(Escape).choose("Builds…").choose("New…");
    assert_eq!([(); 3].map(|()| game.key(Escape).screen()), [Screen::Builds, Screen::Menu, Screen::Scene]);
    assert_eq!(game.shortcut(KeyO).key(Escape).screen(), Screen::Scene);
}

#[test]
fn the_arrow_keys_and_enter_work_the_menu() {
    let mut game = Game::with("");
    assert_eq!(game.key(Escape).key(ArrowDown).key(ArrowDown).key(ArrowRight).key(Enter).screen(), Screen::Builds);
}

#[test]
fn a_double_click_on_the_way_to_the_keys_does_not_reset_them() {
    let edges_of = |game: &mut Game, button: &str| {
        let world = game.frames(5).app.world_mut();
        let mut nodes = world.query::<(&Name, &ComputedNode, &UiGlobalTransform)>();
        let (_, node, place) = nodes.iter(world).find(|(name, ..)| name.as_str() == button).unwrap();
        [-0.5, 0.5].map(|half| place.translation.x + half * node.size.x)
    };
    let mut game = Game::with("");
    let [way_in, _] = edges_of(game.key(Escape).choose("Settings…"), "Keys and buttons…");
    let [_, reset] = edges_of(game.choose("Keys and buttons…"), "Reset all");
    assert!(reset < way_in, "{reset}, {way_in}");
}
