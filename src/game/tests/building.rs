use std::collections::HashSet;

use KeyCode::*;

use super::*;
use crate::catalog::Colour;
use crate::game::colours::PALETTE;
use crate::game::hand::{HeldModel, Landing};
use crate::game::scene::{Finish, Sections};
use crate::rules::carry::Mode;
use crate::space::Sides;
use crate::testing::kind;

/// In front of the player, who starts at (8, 0, 9).
const CUBE: &str = r#"(kind: "cube", at: (15, 0, 9))"#;
const CUBE_FACE: [f32; 3] = [8.0, 0.5, 5.5];
const WALL: &str = r#"(kind: "voxel", at: (8, 0, 12), repeat: (16, 8, 1))"#;

fn held_models(game: &mut Game) -> Vec<HeldModel> {
    game.app.world_mut().query::<&HeldModel>().iter(game.app.world()).cloned().collect()
}

#[test]
fn a_block_from_the_pile_is_carried_and_put_down_in_the_chosen_colour() {
    let mut game = Game::with("");
    game.look_at_fixture(Control::Paint(Some(PALETTE[4].1))).click();
    game.look_at_fixture(Control::Shelf(kind("plank"))).click();
    assert_eq!((game.held_kind(), game.placed()), (Some("plank"), vec![]));

    game.look_at([5.25, 0.0, 5.25]).click();
    assert_eq!((game.held_kind(), game.placed()), (None, vec![placed("plank", [8, 0, 10])]));
    assert_eq!(game.blocks()[0].colour, PALETTE[4].1);
}

#[test]
fn the_workshop_takes_priority_over_placing_with_a_full_hand() {
    let mut game = Game::with("");
    game.key(Digit1).look_at_fixture(Control::Shelf(kind("cone"))).click();
    game.look_at_fixture(Control::Mode(Mode::Carry)).click();
    assert_eq!((game.held_kind(), game.player::<Hand>().mode, game.placed()), (Some("cone"), Mode::Carry, vec![]));
}

#[test]
fn a_hotbar_block_is_refilled_and_is_meshed_in_the_frame_of_its_click() {
    let mut game = Game::with("");
    game.key(Digit1).look_at([6.0, 0.0, 5.0]).send_click(MouseButton::Left).frames(1);
    assert!(game.get::<Sections>().triangles() > 0);
    game.look_at([10.0, 0.0, 5.0]).click().key(KeyQ).look_at([8.0, 0.0, 5.0]).click();
    assert_eq!(game.placed(), [placed("cube", [11, 0, 9]), placed("cube", [19, 0, 9])]);
}

#[test]
fn clicks_that_arrive_in_one_frame_each_see_the_one_before() {
    let mut game = Game::with("");
    game.key(Digit2).look_at([8.2, 0.0, 2.2]);
    game.send_click(MouseButton::Left).send_click(MouseButton::Left).send_click(MouseButton::Left).frames(4);
    assert_eq!(game.placed().len(), 3);
}

#[test]
fn a_click_back_into_the_window_does_nothing_else() {
    let mut game = Game::with("");
    let window = game.window;
    game.key(Digit1).look_at([8.0, 0.0, 5.0]).down(KeyW).send(bevy::window::WindowFocused { window, focused: false });
    game.click().frames(20);
    assert_eq!((game.placed(), game.feet().z), (vec![], 9.0), "nor does a key stay down");
    assert_eq!(game.click().placed().len(), 1);
}

#[test]
fn a_move_is_one_undo_step_and_the_block_stays_in_the_build_meanwhile() {
    let mut game = Game::with(CUBE);
    let before = game.placed();
    game.look_at(CUBE_FACE).click().look_at([8.5, 0.0, 5.0]);
    assert_eq!((game.placed(), game.get::<Sections>().triangles()), (before.clone(), 0));
    assert!(held_models(&mut game).iter().any(|ghost| ghost.finish == Finish::Ghost && !ghost.carried));

    assert_eq!(game.click().placed(), [placed("cube", [16, 0, 9])], "it is no obstacle to itself");
    assert_eq!(game.shortcut(KeyZ).placed(), before);
    assert_eq!(game.shortcut(KeyY).placed(), [placed("cube", [16, 0, 9])]);
}

#[test]
fn a_move_can_be_cancelled_in_every_way_without_a_trace() {
    let mut game = Game::with(CUBE);
    let cancels: [fn(&mut Game) -> &mut Game; 4] = [
        |game| game.mouse(MouseButton::Right),
        |game| game.key(KeyQ),
        |game| game.shortcut(KeyZ),
        |game| game.key(Digit2).key(KeyQ),
    ];
    for cancel in cancels {
        cancel(game.look_at(CUBE_FACE).click().look_at([4.0, 0.0, 4.0]));
        assert_eq!((game.held_kind(), game.placed()), (None, vec![placed("cube", [15, 0, 9])]));
        assert!(game.get::<Sections>().triangles() > 0 && held_models(&mut game).is_empty());
    }
    game.look_at(CUBE_FACE).click().click();
    assert!(!game.has_unsaved_work(), "two clicks with a still hand change nothing");
}

#[test]
fn the_bin_deletes_a_carried_block_and_undo_brings_it_back() {
    let mut game = Game::with(CUBE);
    game.look_at(CUBE_FACE).click().look_at_fixture(Control::Bin).click();
    assert_eq!((game.held_kind(), game.placed()), (None, vec![]));
    assert_eq!(game.shortcut(KeyZ).placed(), [placed("cube", [15, 0, 9])]);
}

#[test]
fn ray_mode_stops_at_a_wall_and_carry_mode_goes_beyond_it() {
    let mut game = Game::with(WALL);
    game.key(Digit1).look_at([8.0, 1.3, 6.5]).click();
    let cubes = |game: &Game| {
        game.placed().into_iter().filter(|(kind, _)| kind == "cube").map(|(_, at)| at).collect::<Vec<_>>()
    };
    assert_eq!(cubes(&game), [[15, 2, 13]]);
    game.key(Tab).wheel(2.0).click();
    assert_eq!(cubes(&game), [[15, 2, 7], [15, 2, 13]], "five metres ahead");
}

#[test]
fn in_carry_mode_a_block_does_not_jump_and_comes_along_on_a_walk() {
    let mut game = Game::with(CUBE);
    game.key(Tab).look_at([7.6, 0.9, 5.5]).click();
    assert!(matches!(game.player::<Landing>(), Landing::At(group, _) if group.first() == game.blocks()[0]));
    game.hold(KeyD, 0.7).frames(30).click();
    let walked = ((game.feet() - Vec3::new(8.0, 0.0, 9.0)) * 2.0).round().as_ivec3();
    assert!(walked.x >= 5);
    assert_eq!(game.placed(), [placed("cube", [15 + walked.x, 0, 9 + walked.z])]);
}

#[test]
fn with_no_legal_place_the_block_is_marked_and_a_click_says_why() {
    let mut game = Game::with("");
    game.key(Digit1).look_at([8.0, 0.0, 8.99]).click();
    assert!(game.was_told("You are standing in the way") && game.placed().is_empty());
    assert_eq!(held_models(&mut game)[0].finish, Finish::Ghost);
}

#[test]
fn turning_and_tipping_reach_all_24_orientations_but_a_fence_only_turns() {
    let mut game = Game::with("");
    let mut seen = HashSet::new();
    game.key(Digit3);
    for key in [KeyR, KeyT, KeyT, KeyT].repeat(3).into_iter().chain([KeyR, KeyT, KeyR]).cycle().take(30) {
        game.key(key);
        for _ in 0..4 {
            seen.insert(game.key(KeyR).held().orientation);
        }
    }
    assert_eq!(seen.len(), 24);
    assert!(game.key(Digit7).key(KeyT).was_told("The fence can only stand upright"));
}

#[test]
fn the_eyedropper_copies_a_block_and_a_right_click_removes_it() {
    let mut game = Game::with(r##"(kind: "wedge", at: (15, 0, 9), up: NegX, turns: 2, colour: "#123456")"##);
    let original = game.blocks()[0];
    game.look_at([8.3, 0.5, 5.0]).mouse(MouseButton::Middle).mouse(MouseButton::Right).look_at([4.0, 0.0, 4.0]).click();
    let copies: Vec<_> = game.blocks().iter().map(|block| block.moved_to(original.at)).collect();
    assert_eq!((copies, original.colour), (vec![original], Colour::hex(0x123456)));
    assert_eq!(game.placed(), [placed("wedge", [7, 0, 7])]);
}

#[test]
fn a_carried_fence_previews_its_joins() {
    let mut game = Game::with(r#"(kind: "fence", at: (15, 0, 12)), (kind: "fence", at: (17, 0, 12))"#);
    game.key(Digit7).look_at([8.25, 0.0, 6.25]).frames(1);
    assert_eq!(held_models(&mut game)[0].joins, Sides::EAST | Sides::WEST);
}

#[test]
fn the_browser_searches_and_fills_the_hotbar_and_typing_does_not_walk() {
    let mut game = Game::with("");
    game.key(Digit4).key(KeyB).type_in("Lad").key(Enter).frames(2);
    assert_eq!((game.screen(), game.held_kind(), game.feet().z), (Screen::Scene, Some("ladder"), 9.0));
    game.key(KeyB).choose("Joining").key(Digit2).choose("pipe").key(Escape);
    assert_eq!(game.key(Digit4).held_kind(), Some("ladder"));
    assert_eq!(game.key(Digit2).held_kind(), Some("pipe"));
}

#[test]
fn the_click_that_closes_a_screen_does_not_reach_the_scene() {
    let mut game = Game::with("");
    game.key(Digit1).key(KeyG).send_click(MouseButton::Left).choose("Teal");
    assert_eq!((game.screen(), game.placed()), (Screen::Scene, vec![]));
}

#[test]
fn a_house_snaps_to_its_lattice_in_both_modes_and_e_rerolls_it() {
    let mut game = Game::with("");
    game.key(Digit5)
        .look_at([6.3, 0.0, 3.1])
        .click()
        .look_at([7.0, 2.4, 3.6])
        .click()
        .key(Tab)
        .look_at([12.0, 1.2, 6.0])
        .click();
    assert_eq!(game.placed(), [placed("house", [12, 0, 4]), placed("house", [24, 0, 12]), placed("house", [12, 4, 4])]);
    let before = game.blocks();
    assert_ne!(game.key(KeyQ).look_at([7.0, 1.0, 4.0]).key(KeyE).blocks(), before);
    assert_eq!(game.shortcut(KeyZ).blocks(), before);

    let [east, west, north, south, top] = before[1].details.0;
    game.look_at([12.5, 1.0, 8.0]).click().key(KeyR).click();
    assert_eq!(game.blocks()[1].details.0, [south, north, east, west, top], "its details turn with it");
}

#[test]
fn the_palette_recolours_a_block_that_is_being_moved() {
    let mut game = Game::with(CUBE);
    game.look_at(CUBE_FACE).click().key(KeyG).choose("Teal").click();
    assert_eq!((game.placed(), game.blocks()[0].colour), (vec![placed("cube", [15, 0, 9])], PALETTE[5].1));
}
