use KeyCode::*;
use bevy_rapier3d::prelude::RigidBody;

use super::*;
use crate::game::scene::{Debris, MovingBlocks, Sections};
use crate::rules::body;

/// Three cubes high, in front of the player, with its south side at z = 5.5.
const TOWER: &str =
    r#"(kind: "cube", at: (15, 0, 9)), (kind: "stone", at: (15, 2, 9)), (kind: "boards", at: (15, 4, 9))"#;
const KNIGHT: &str = r#"(kind: "knight", at: (12, 0, 10))"#;
const KNIGHTS_CHEST: [f32; 3] = [6.25, 1.25, 5.25];

impl Game {
    fn with_gravity(entries: &str) -> Self {
        let mut game = Self::with(entries);
        game.key(KeyX).choose("Gravity is off");
        game
    }

    fn legs(&self) -> [i32; 3] {
        self.placed().into_iter().find(|(kind, _)| kind == "knight-legs").unwrap().1
    }

    fn aloft(&self) -> usize {
        self.get::<MovingBlocks>().0.len()
    }

    fn chips(&mut self) -> Vec<Vec3> {
        let world = self.app.world_mut();
        let mut bodies = world.query_filtered::<(&RigidBody, &Transform), With<Debris>>();
        bodies
            .iter(world)
            .filter(|(body, _)| **body == RigidBody::Dynamic)
            .map(|(_, place)| place.translation)
            .collect()
    }
}

#[test]
fn the_workshops_switch_turns_gravity_on_in_one_undo_step_and_it_is_saved() {
    let mut game = Game::with(r#"(kind: "cube", at: (4, 9, 4))"#);
    game.look_at_fixture(Control::Gravity).click();
    assert!(game.placed() == [placed("cube", [4, 0, 4])] && game.was_told("1 block came down"));
    assert_eq!((game.aloft(), game.get::<Sections>().triangles()), (1, 0), "it is seen to fall");
    assert_eq!((game.frames(50).aloft(), game.get::<Sections>().triangles() > 0), (0, true));

    game.shortcut(KeyS).until_told("Saved");
    assert!(Document::load(&game.path(), &Packs::default()).unwrap().build.gravity());
    assert_eq!(game.shortcut(KeyZ).placed(), [placed("cube", [4, 9, 4])]);
    assert!(!game.build().gravity());
}

#[test]
fn the_carried_block_says_whether_it_will_rest_anchor_or_drop() {
    let mut game = Game::with_gravity(TOWER);
    assert!(game.key(Digit2).look_at([6.0, 0.0, 5.0]).frames(1).shows("put down the voxel"));
    assert!(game.look_at([8.2, 2.2, 5.5]).frames(1).shows("anchor the voxel"));
    assert!(game.click().blocks().last().unwrap().fixed);
    assert!(game.key(Tab).look_at([11.0, 1.7, 6.0]).frames(1).shows("drop the voxel 1.5 m"));
    assert!(game.click().placed().iter().any(|(kind, at)| kind == "voxel" && at[1] == 0));
}

#[test]
fn a_stack_comes_down_as_its_middle_is_carried_off_and_the_move_is_one_step() {
    let mut game = Game::with_gravity(TOWER);
    let (before, shown) = (game.placed(), |game: &mut Game| placed_in(&game.standing()));
    game.look_at([8.0, 1.5, 5.5]).click();
    assert_eq!(shown(&mut game)[1], placed("boards", [15, 4, 9]), "not before it has left");
    game.look_at([5.0, 0.0, 5.0]).frames(1);
    assert_eq!((shown(&mut game)[1].clone(), game.placed()), (placed("boards", [15, 2, 9]), before.clone()));
    game.frames(40).click();
    assert_eq!(game.placed(), [placed("stone", [9, 0, 9]), placed("cube", [15, 0, 9]), placed("boards", [15, 2, 9])]);
    assert_eq!((game.aloft(), game.shortcut(KeyZ).placed()), (0, before), "and it does not fall twice");
}

#[test]
fn a_block_that_lands_on_the_player_moves_the_player() {
    let mut game = Game::with_gravity(
        r#"(kind: "log", at: (16, 0, 14), repeat: (1, 3, 1)), (kind: "slab", at: (14, 5, 15)), (kind: "slab", at: (14, 5, 19))"#,
    );
    let before = game.feet();
    game.look_at([8.25, 0.5, 7.25]).mouse(MouseButton::Right).frames(5);
    assert!(game.placed().contains(&placed("slab", [14, 0, 15])));
    assert!(game.feet() != before && body::fits(game.build(), game.feet()));
}

#[test]
fn f3_shows_the_stacks_of_the_aimed_column() {
    let mut game = Game::with(r#"(kind: "cube", at: (15, 0, 9)), (kind: "voxel", at: (16, 5, 10), fixed: true)"#);
    game.key(F3).look_at([8.2, 0.5, 5.5]).frames(1);
    assert!(game.shows("from 5: height 1, room 26   voxel\n  from 0: height 2, room 3   cube"));
}

#[test]
fn a_welded_piece_is_carried_turned_and_saved_as_one_and_can_be_taken_apart() {
    let mut game = Game::with(r#"(kind: "cube", at: (15, 0, 9)), (kind: "bar", at: (17, 0, 10))"#);
    game.key(KeyX).choose("Weld").look_at([8.0, 0.5, 5.5]).click().look_at([9.0, 0.25, 5.5]).click();
    assert!(game.was_told("one piece of 2 blocks"));
    game.key(KeyQ).click().key(KeyR).look_at([5.0, 0.0, 5.0]).click();
    assert_eq!(game.placed(), [placed("bar", [10, 0, 8]), placed("cube", [9, 0, 10])]);

    game.shortcut(KeyS).until_told("Saved");
    let mut game = game.restart();
    assert_eq!(game.look_at([5.0, 0.5, 5.5]).mouse(MouseButton::Right).placed(), []);
    game.shortcut(KeyZ).key(KeyX).choose("Weld").mouse(MouseButton::Right).key(KeyQ).mouse(MouseButton::Right);
    assert_eq!(game.placed(), [placed("bar", [10, 0, 8])]);
}

#[test]
fn the_hammer_breaks_wood_into_debris_that_lands_and_fades() {
    let mut game = Game::with_gravity(TOWER);
    assert!(game.key(KeyX).choose("Hammer").look_at([8.0, 1.5, 5.5]).click().was_told("too tough"));
    game.look_at([8.0, 2.5, 5.5]).click().click();
    assert_eq!((game.blocks()[2].cracks, game.chips().len()), (2, 0));
    assert_eq!((game.click().placed().len(), game.chips().len()), (2, 8));
    let heights: Vec<_> = game.frames(85).chips().iter().map(|chip| chip.y).collect();
    assert!(heights.iter().all(|y| (0.0..2.4).contains(y)) && heights.iter().any(|y| *y < 0.4), "{heights:?}");
    assert_eq!(game.frames(80).chips(), []);
}

#[test]
fn one_undo_reverses_an_explosion_and_its_collapse() {
    let mut game =
        Game::with_gravity(&format!(r#"{TOWER}, (kind: "metal", at: (15, 6, 9)), (kind: "bomb", at: (17, 0, 9))"#));
    let before = game.blocks();
    assert_eq!(game.look_at([9.0, 0.4, 5.3]).key(KeyE).placed(), [placed("metal", [15, 0, 9])]);
    assert_eq!((game.shortcut(KeyZ).blocks(), game.aloft()), (before, 0));
}

#[test]
fn a_flat_thing_is_put_on_a_surface_hidden_by_a_block_and_picked_up_again() {
    let mut game = Game::with("");
    game.key(KeyB)
        .type_in("amulet")
        .key(Enter)
        .frames(2)
        .look_at([6.25, 0.0, 6.3])
        .click()
        .key(Digit2)
        .click()
        .key(KeyQ);
    assert_eq!(game.placed(), [placed("voxel", [12, 0, 12]), placed("amulet", [12, 0, 12])]);
    assert_eq!(game.mouse(MouseButton::Right).look_at([6.25, 0.06, 6.36]).click().held_kind(), Some("amulet"));
}

#[test]
fn a_knight_from_the_shelves_is_three_blocks_and_is_picked_up_whole() {
    let mut game = Game::with("");
    game.look_at_fixture(Control::Shelf(crate::testing::kind("knight"))).click().look_at([6.25, 0.0, 5.25]).click();
    game.look_at(KNIGHTS_CHEST).click().look_at([10.25, 0.0, 5.25]).click();
    let expected =
        [placed("knight-legs", [20, 0, 10]), placed("knight-body", [20, 2, 10]), placed("knight-head", [20, 3, 10])];
    assert_eq!(game.placed(), expected);
}

#[test]
fn a_knight_walks_to_the_spot_that_it_is_sent_to_or_shows_that_there_is_no_way() {
    let mut game = Game::with(&format!(
        r#"{KNIGHT}, (kind: "voxel", at: (20, 0, 14), repeat: (1, 3, 1)), (kind: "fence", at: (14, 0, 9), repeat: (1, 1, 3))"#
    ));
    game.key(KeyF).hold(Space, 0.1).frames(20).look_at(KNIGHTS_CHEST).key(KeyE).look_at([10.25, 1.5, 7.25]).frames(1);
    assert!(game.shows("The knight has no way there") && game.click().was_told("no way"));
    assert!(game.look_at([8.25, 0.0, 5.25]).frames(1).shows("go there: 8 steps"));
    assert_eq!(game.click().frames(30).aloft(), 3);
    assert_eq!((game.frames(150).legs(), game.aloft()), ([16, 0, 10], 0));
}

#[test]
fn a_knight_reaches_a_spot_on_a_cushion_that_sinks_under_it() {
    let mut game = Game::with_gravity(&format!(r#"{KNIGHT}, (kind: "cushion", at: (15, 0, 10))"#));
    game.look_at(KNIGHTS_CHEST).key(KeyE).look_at([8.25, 1.0, 5.3]).click().frames(400);
    assert!(game.legs() == [16, 1, 10] && !game.was_told("blocked"), "{:?}", game.legs());
}

#[test]
fn a_stroll_is_undone_with_the_players_last_edit_and_undo_halts_it_so_that_redo_survives() {
    let mut game = Game::with(KNIGHT);
    let before = game.blocks();
    game.key(Digit2).look_at([12.0, 0.0, 7.0]).click().look_at(KNIGHTS_CHEST).key(KeyE).key(KeyE).frames(200);
    assert_ne!(game.legs(), [12, 0, 10]);
    assert_eq!(game.shortcut(KeyZ).frames(100).blocks(), before);
    assert_eq!(game.shortcut(KeyY).placed().len(), 4);
    assert_ne!(game.legs(), [12, 0, 10]);
}
