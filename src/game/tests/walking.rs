use KeyCode::*;

use super::*;
use crate::rules::body;

/// The player's height and distance north after walking into these blocks from (8, 0, 9).
fn after_walking(entries: &str, seconds: f32) -> Vec2 {
    let mut game = Game::with(entries);
    let feet = game.hold(KeyW, seconds).frames(15).feet();
    assert!((feet.x - 8.0).abs() < 0.05, "the player was pushed aside to {feet}");
    Vec2::new(feet.y, feet.z)
}

fn assert_near(actual: Vec2, expected: [f32; 2]) {
    assert!(actual.abs_diff_eq(expected.into(), 0.06), "{actual} is not near {expected:?}");
}

/// Two metres high, with its south side at z = 5.
const CLIFF: &str = r#"(kind: "cube", at: (13, 0, 2), repeat: (3, 2, 4))"#;

#[test]
fn the_player_steps_up_one_cell_but_not_two() {
    let step = r#"(kind: "voxel", at: (12, 0, 10), repeat: (8, 1, 4))"#;
    assert_near(after_walking(&format!("{step}, {CLIFF}"), 2.0), [0.5, 5.3]);
    assert_near(after_walking(r#"(kind: "cube", at: (15, 0, 8))"#, 2.0), [0.0, 5.3]);
}

#[test]
fn stairs_and_wedges_can_be_walked_up() {
    for slope in ["stairs", "wedge"] {
        let entries = format!(r#"(kind: "{slope}", at: (15, 0, 12)), (kind: "cube", at: (15, 0, 10)), {CLIFF}"#);
        assert_near(after_walking(&entries, 2.0), [1.0, 5.3]);
    }
}

#[test]
fn a_ladder_leads_up_a_cliff() {
    let feet = after_walking(&format!(r#"(kind: "ladder", at: (15, 0, 10), repeat: (1, 2, 1)), {CLIFF}"#), 2.1);
    assert!((feet.x - 2.0).abs() < 0.06 && feet.y < 5.0, "{feet}");
}

#[test]
fn a_jump_clears_a_cube_and_running_is_faster() {
    let mut game = Game::with(r#"(kind: "cube", at: (15, 0, 8), repeat: (1, 1, 4))"#);
    game.down(KeyW).frames(20).key(Space).frames(35).up(KeyW).frames(20);
    assert!((game.feet().y - 1.0).abs() < 0.03, "{}", game.feet());

    let mut game = Game::with("");
    let walked = game.hold(KeyD, 0.5).frames(25).feet().x - 8.0;
    let ran = 8.0 + walked - game.down(ShiftLeft).hold(KeyA, 0.5).frames(25).feet().x;
    assert!(ran > 1.5 * walked && walked > 1.5, "{walked} and {ran}");
}

#[test]
fn a_flying_player_hovers_and_never_sinks_through_the_ground() {
    let mut game = Game::with("");
    let height = game.key(KeyF).hold(Space, 0.5).frames(40).feet().y;
    assert!(height > 2.0 && (game.frames(25).feet().y - height).abs() < 0.01);
    assert_eq!(game.hold(KeyC, 1.5).feet().y, 0.0);
}

#[test]
fn using_a_door_changes_its_collision_and_can_be_undone() {
    let mut game = Game::with(r#"(kind: "door", at: (15, 0, 12))"#);
    assert!(game.hold(KeyW, 1.2).feet().z > 6.5);
    assert!(game.look_at([8.0, 1.5, 0.0]).key(KeyE).hold(KeyW, 0.6).feet().z < 5.5);
    assert!(game.shortcut(KeyZ).hold(KeyS, 1.2).feet().z < 6.3);
}

#[test]
fn a_player_who_is_off_centre_slips_through_a_gate_and_shuts_it_through_its_opening() {
    let mut game = Game::with(r#"(kind: "gate", at: (15, 0, 12), state: "open")"#);
    game.body_mut().feet.x += 0.22;
    assert!(game.hold(KeyW, 1.4).feet().z < 5.0, "{}", game.feet());
    assert_eq!(game.look_at([8.0, 0.6, 6.25]).key(KeyE).blocks()[0].state, default());
}

#[test]
fn a_roof_can_be_stood_on() {
    let mut game = Game::with(r#"(kind: "house", at: (14, 0, 16), repeat: (1, 1, 2))"#);
    game.body_mut().feet = Vec3::new(8.0, 5.0, 10.0);
    assert!((game.frames(60).feet().y - 2.96).abs() < 0.05, "{}", game.feet());
}

#[test]
fn after_an_undo_or_a_load_the_player_is_not_inside_a_block() {
    let game = Game::with(r#"(kind: "cube", at: (13, 0, 15), repeat: (3, 3, 3))"#);
    assert!(body::fits(game.build(), game.feet()));

    let mut game = Game::with(r#"(kind: "treetop", at: (14, 0, 10))"#);
    game.look_at([8.0, 1.2, 6.0]).mouse(MouseButton::Right).hold(KeyW, 0.65).frames(15);
    let inside = game.feet();
    game.shortcut(KeyZ);
    assert!(!body::fits(game.build(), inside) && body::fits(game.build(), game.feet()));
}

#[test]
fn slow_frames_do_not_carry_the_player_through_a_pane() {
    let mut game = Game::with(r#"(kind: "pane", at: (10, 0, 3), repeat: (12, 3, 1))"#);
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1)));
    let feet = game.key(KeyF).down(ShiftLeft).down(KeyW).frames(12).feet();
    assert!((feet.z - 2.1).abs() < 0.1, "{feet}");
}

#[test]
fn a_shortcut_does_not_walk() {
    let mut game = Game::with("");
    assert_eq!(game.shortcut(KeyS).wait_for_disk().feet(), Vec3::new(8.0, 0.0, 9.0));
}
