use std::f32::consts::FRAC_PI_4;

use KeyCode::*;

use super::*;
use crate::game::camera::Viewpoint;
use crate::game::hand::Landing;
use crate::game::input::Controls;

impl Game {
    pub(super) fn orbiting(entries: &str) -> Self {
        let mut game = Self::with(entries);
        game.key(KeyV).frames(40);
        game
    }

    fn move_cursor(&mut self, position: Vec2) -> &mut Self {
        self.send(CursorMoved { window: self.window, position, delta: None }).frames(1)
    }

    /// Puts the cursor where the camera draws a point.
    pub(super) fn point_at(&mut self, point: impl Into<Vec3>) -> &mut Self {
        let world = self.app.world_mut();
        let (place, Projection::Perspective(lens)) = world.query::<(&Transform, &Projection)>().single(world).unwrap()
        else {
            panic!()
        };
        let seen = place.rotation.inverse() * (point.into() - place.translation);
        let position = Vec2::new(640.0, 360.0) + Vec2::new(seen.x, -seen.y) / -seen.z * 360.0 / (lens.fov / 2.0).tan();
        self.move_cursor(position)
    }

    pub(super) fn middle_drag(&mut self, by: Vec2) -> &mut Self {
        let (window, button) = (self.window, MouseButton::Middle);
        self.move_cursor(Vec2::splat(300.0))
            .send(MouseButtonInput { button, state: ButtonState::Pressed, window })
            .move_cursor(300.0 + by);
        self.send(MouseButtonInput { button, state: ButtonState::Released, window }).frames(1)
    }

    /// The camera's turn about the build, counted in stops.
    fn stop(&self) -> f32 {
        self.get::<Viewpoint>().eye.rotation.to_euler(EulerRot::YXZ).0 / FRAC_PI_4
    }
}

#[test]
fn a_click_adds_on_the_face_under_the_cursor_and_a_right_click_removes_but_not_the_ground() {
    let mut game = Game::orbiting("");
    assert!(matches!(game.point_at([7.0, 0.0, 7.0]).player::<Landing>(), Landing::At(..)), "it is shown beforehand");
    game.click().point_at([7.0, 2.5, 7.5]).click().point_at([7.0, 1.0, 8.0]).click();
    assert_eq!(
        game.placed(),
        [placed("house", [12, 0, 12]), placed("house", [12, 0, 16]), placed("house", [12, 4, 12])]
    );

    game.key(Digit2).point_at([7.2, 0.7, 10.0]).click();
    assert!(game.placed().contains(&placed("voxel", [14, 1, 20])));
    game.mouse(MouseButton::Right).point_at([12.0, 0.0, 8.0]).mouse(MouseButton::Right);
    assert_eq!(game.placed().len(), 3);
}

#[test]
fn the_camera_eases_to_exactly_its_stops_and_can_be_interrupted() {
    let mut game = Game::orbiting("");
    let early = game.key(KeyD).frames(5).stop();
    assert!(early > 0.0 && early < 0.2, "{early}");
    assert!((game.frames(25).stop() - 1.0).abs() < 1e-5);
    assert!((game.choose("Next stop").frames(5).choose("Next stop").frames(30).stop() - 3.0).abs() < 1e-5);

    let caught = game.key(KeyA).frames(12).middle_drag(Vec2::Y * 9.0).stop();
    assert!(caught > 2.05 && caught < 2.95 && game.frames(30).stop() == caught, "{caught}");
    assert!((game.key(KeyA).frames(30).stop() - 2.0).abs() < 1e-5);
}

#[test]
fn a_growing_tower_stays_in_view() {
    let mut game = Game::orbiting("");
    for storey in 0..8 {
        let top = if storey == 0 { Vec3::new(7.0, 0.0, 7.0) } else { Vec3::new(7.0, 2.0 * storey as f32 + 0.4, 7.55) };
        assert!(game.point_at(top).get::<Controls>().pointer().unwrap().y > 0.0, "storey {storey}");
        game.click().frames(35);
    }
    assert_eq!(game.placed().last(), Some(&placed("house", [12, 28, 12])));
}

#[test]
fn what_a_hook_grows_stays_in_view() {
    let mut game = Game::orbiting(r#"(kind: "stair-seed", at: (16, 0, 4))"#);
    game.point_at([8.25, 0.2, 2.25]).key(KeyE).frames(35);
    assert!(game.placed().len() > 9 && game.point_at([8.5, 8.0, 2.5]).get::<Controls>().pointer().unwrap().y > 0.0);
}

#[test]
fn from_the_north_the_workshop_is_out_of_the_way() {
    let mut game = Game::orbiting("");
    assert!(game.has_workshop());
    game.key(KeyD).key(KeyD).key(KeyD).key(KeyD).frames(35);
    assert!(!game.has_workshop());
}

#[test]
fn dragging_pans_with_shift_and_the_wheel_zooms() {
    let mut game = Game::orbiting("");
    let before = game.get::<Viewpoint>().eye;
    let panned = game.down(ShiftLeft).middle_drag(Vec2::X * 100.0).get::<Viewpoint>().eye;
    assert!(panned.rotation == before.rotation && panned.position.x < before.position.x - 1.0);
    assert!(game.wheel(2.0).get::<Viewpoint>().eye.position.y < panned.position.y - 1.0);
}

#[test]
fn the_wheel_zooms_towards_the_cursor_and_back_again() {
    let mut game = Game::orbiting("");
    let (corner, before) = (Vec3::new(3.0, 0.0, 12.0), game.get::<Viewpoint>().eye.position);
    let Viewpoint { eye, sight, .. } = *game.point_at(corner).wheel(5.0).frames(2).get::<Viewpoint>();
    assert!(eye.position.distance(corner) < 0.6 * before.distance(corner));
    assert!(sight.direction().abs_diff_eq((corner - eye.position).normalize(), 1e-3), "it is still under the cursor");
    assert!(game.wheel(-5.0).frames(2).get::<Viewpoint>().eye.position.abs_diff_eq(before, 0.5));
}

#[test]
fn v_returns_to_where_the_player_stood_whatever_was_built_there_meanwhile() {
    let mut game = Game::orbiting("");
    game.hold(KeyW, 0.3).point_at([8.5, 0.0, 9.0]).click().frames(5).shortcut(KeyZ).key(KeyV).frames(5);
    assert_eq!((game.feet(), game.get::<Viewpoint>().eye), (Vec3::new(8.0, 0.0, 9.0), game.player::<Body>().eye()));
}
