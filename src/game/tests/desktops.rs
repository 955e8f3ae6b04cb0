//! Keyboards, pointers and monitors other than the usual.

use KeyCode::*;
use bevy::window::{Monitor, OnMonitor};

use super::*;

impl Game {
    /// Presses or releases the key in a position, which the layout has given some meaning.
    fn laid_out(&mut self, key_code: KeyCode, logical_key: Key, state: ButtonState) -> &mut Self {
        self.send(KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window: self.window })
    }

    /// Sends what X11 does when a pointer reports `raw`, and the cursor goes to `position`.
    fn point(&mut self, raw: Vec2, position: Vec2) -> &mut Self {
        let window = self.window;
        self.send(MouseMotion { delta: raw }).send(CursorMoved { window, position, delta: None }).frames(1)
    }

    fn yaw(&self) -> f32 {
        self.player::<Body>().yaw
    }
}

#[test]
fn a_key_that_the_layout_makes_a_modifier_or_esc_is_one_and_a_modifier_that_it_takes_away_is_not() {
    let command = if cfg!(target_os = "macos") { Key::Super } else { Key::Control };
    let mut game = Game::with("");
    game.key(Digit1).look_at([6.0, 0.0, 5.0]).click().key(KeyQ);
    game.laid_out(ControlLeft, Key::CapsLock, ButtonState::Pressed).letter(KeyZ, 'z').up(ControlLeft);
    assert_eq!(game.placed().len(), 1);
    game.laid_out(CapsLock, command, ButtonState::Pressed).letter(KeyZ, 'z');
    assert_eq!(game.placed(), []);

    // The release can have another meaning than the press had.
    let feet = game.laid_out(CapsLock, Key::GroupNext, ButtonState::Released).feet();
    assert_ne!(game.hold(KeyS, 0.2).feet(), feet, "the modifier is no longer down");
    assert_eq!(game.laid_out(CapsLock, Key::Escape, ButtonState::Pressed).frames(3).screen(), Screen::Menu);
}

#[test]
fn a_pointer_that_reports_positions_turns_the_view_by_how_far_it_moves() {
    for units_in_a_pixel in [1.0, 51.2] {
        let mut game = Game::with("");
        let mut move_to = |x: f32| game.point(Vec2::new(x, 300.0) * units_in_a_pixel, Vec2::new(x, 300.0)).yaw();
        let [_, start, _, right, back] = [300.0, 302.0, 350.0, 402.0, 302.0].map(&mut move_to);
        assert!((start - right - 100.0 * SENSITIVITY).abs() < 1e-4 && (start - back).abs() < 1e-4, "{start} {right}");
        assert_eq!(game.frames(10).yaw(), back);

        let at_edge = game.point(Vec2::new(3.0, 300.0) * units_in_a_pixel, Vec2::new(3.0, 300.0)).yaw();
        assert!(game.frames(10).yaw() > at_edge + 0.3, "it goes on turning at the window's edge");
    }
}

#[test]
fn a_fast_mouse_is_not_taken_for_such_a_pointer_when_the_windows_edge_stops_its_cursor() {
    let mut game = Game::with("");
    let start = game.yaw();
    for x in [1170.0, 1270.0, 1279.0, 1279.0] {
        game.point(Vec2::new(100.0, 0.0), Vec2::new(x, 300.0));
    }
    assert!((start - game.frames(10).yaw() - 400.0 * SENSITIVITY).abs() < 1e-4);
}

#[test]
fn the_window_outlives_the_monitor_that_it_is_on() {
    let mut game = Game::with("");
    let world = game.app.world_mut();
    let monitor = world.spawn(Monitor {
        name: None,
        physical_height: 720,
        physical_width: 1280,
        physical_position: IVec2::ZERO,
        refresh_rate_millihertz: None,
        scale_factor: 1.0,
        video_modes: Vec::new(),
    });
    let monitor = monitor.id();
    world.entity_mut(game.window).insert(OnMonitor(monitor));
    game.frames(1).app.world_mut().despawn(monitor);
    let window = game.window;
    assert!(game.frames(2).app.should_exit().is_none() && game.app.world().get::<Window>(window).is_some());
}
