//! Changing a selection, and what can be done with it besides the clipboard.

use KeyCode::*;

use super::*;

/// Three cubes with gaps between them, in front of the player.
const ROW: &str = r#"(kind: "cube", at: (11, 0, 8)), (kind: "cube", at: (15, 0, 8)), (kind: "cube", at: (19, 0, 8))"#;

#[test]
fn a_selection_is_added_to_and_taken_from() {
    let mut game = Game::with(ROW);
    game.take("Select").look_at([6.0, 0.5, 5.0]).key(KeyE).key(KeyR);
    assert!(game.look_at([8.0, 0.5, 5.0]).key(KeyE).look_at([10.0, 0.5, 5.0]).click().click().shows("3 blocks"));
    assert!(game.choose("Take away").look_at([8.0, 0.5, 5.0]).key(KeyE).shows("2 blocks"));
    assert_eq!(game.key(Delete).placed(), [placed("cube", [15, 0, 8])]);
}

#[test]
fn a_fill_leaves_out_the_space_that_was_taken_away() {
    let mut game = Game::with("");
    game.key(Digit2).take("Select").drag([6.25, 0.0, 4.25], [8.25, 0.0, 6.25]).let_go();
    game.key(KeyR).key(KeyR).drag([6.75, 0.0, 4.75], [7.75, 0.0, 5.75]).let_go().menu("Fill with voxel");
    assert_eq!(game.placed().len(), 25 - 9);
}

#[test]
fn a_selection_is_resized_by_a_face() {
    let mut game = Game::with(ROW);
    game.take("Select").look_at([6.0, 0.5, 5.0]).key(KeyE).choose("Resize").drag([6.5, 0.5, 4.5], [8.0, 0.5, 4.5]);
    assert!(game.shows("select 2.5 × 1 m, 1 m high") && game.let_go().frames(1).shows("2 blocks"));
}

#[test]
fn a_selection_stays_after_it_is_moved_or_put_back() {
    let mut game = Game::with_the_hut_selected();
    assert!(game.menu("Move").look_at([11.0, 0.0, 4.0]).click().frames(1).shows("move, fill, repeat and more"));
    assert!(game.menu("Move").mouse(MouseButton::Right).frames(1).shows("move, fill, repeat and more"));
    assert!(game.key(Delete).placed().is_empty());
}

#[test]
fn a_selection_is_repeated_along_a_line_and_roofed() {
    let mut game = Game::with(r#"(kind: "cube", at: (4, 0, 8), repeat: (1, 1, 2), weld: 1)"#);
    game.take("Select")
        .look_at([3.0, 0.5, 5.5])
        .key(KeyE)
        .menu("Repeat")
        .look_at([8.8, 0.0, 5.0])
        .wheel(1.0)
        .wheel(1.0)
        .frames(2);
    assert!(game.shows("repeat it 3 times") && game.drawn().len() == 8);
    assert_eq!(game.click().placed().last(), Some(&placed("cube", [16, 0, 10])));
    crate::testing::assert_valid(game.build());
    assert_eq!(game.shortcut(KeyZ).placed().len(), 2);
    assert!(game.menu("Roof it").count_of("tiles") > 0);
}

#[test]
fn copies_that_land_in_the_selected_box_are_not_selected() {
    let mut game = Game::with(r#"(kind: "voxel", at: (11, 0, 8))"#);
    game.take("Select").drag([5.25, 0.0, 3.75], [8.25, 0.0, 5.25]).let_go();
    let count = game.menu("Repeat").look_at([9.25, 0.0, 4.25]).frames(2).click().placed().len();
    assert!(count > 3, "{count}");
    assert_eq!(game.key(Delete).placed().len(), count - 1);
}
