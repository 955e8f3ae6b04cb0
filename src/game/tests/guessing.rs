//! The hand guesses what is meant, and remembers what was chosen.

use KeyCode::*;

use super::*;
use crate::game::camera::Viewpoint;
use crate::game::hand::{HeldModel, Landing};
use crate::game::undo::TakenBack;
use crate::space::{Cell, Side};

/// A brick wall of 6 × 3 m, whose south face is 4 m in front of the player.
const WALL: &str = r#"(kind: "brick", at: (10, 0, 8), repeat: (6, 3, 1))"#;

impl Game {
    pub(super) fn find_and_take(&mut self, kind: &str) -> &mut Self {
        self.key(KeyB).type_in(kind).key(Enter).frames(2)
    }

    fn sees_the_held_block(&mut self) -> bool {
        let world = self.app.world_mut();
        world
            .query::<(&HeldModel, &Visibility)>()
            .iter(world)
            .any(|(model, shown)| model.carried && shown != Visibility::Hidden)
    }
}

#[test]
fn a_door_is_shown_in_the_wall_cuts_itself_in_can_be_moved_along_it_and_leaves_it_whole() {
    let mut game = Game::with(WALL);
    let whole = game.blocks();
    game.key(Digit8).key(KeyR).look_at([7.4, 1.6, 5.0]).frames(2);
    assert_eq!((game.drawn().len(), game.blocks().len()), (17, 18));
    assert!(game.click().placed().contains(&placed("door", [14, 0, 9])) && game.count_of("brick") == 16);
    assert_eq!(game.build().block_at(Cell::new(14, 0, 9)).unwrap().orientation.side(Side::South), Side::South);

    game.key(KeyQ).look_at([7.3, 1.3, 4.95]).click().look_at([9.4, 1.3, 5.0]).frames(2).click();
    assert!(
        game.placed().contains(&placed("door", [18, 0, 9]))
            && game.count_of("brick") == 16
            && game.held_kind().is_none()
    );
    assert_eq!(game.mouse(MouseButton::Right).blocks(), whole);
    assert_eq!(game.shortcut(KeyZ).shortcut(KeyZ).shortcut(KeyZ).blocks(), whole);
}

#[test]
fn a_torch_turns_to_the_wall_however_it_is_held() {
    let mut game = Game::with(WALL);
    game.find_and_take("torch").key(KeyR).look_at([7.3, 1.5, 5.0]).click();
    let torch = game.build().block_at(Cell::new(14, 2, 10)).unwrap();
    assert_eq!(torch.orientation.side(Side::North), Side::North);
}

#[test]
fn a_lone_house_that_is_put_down_on_foot_has_its_door_towards_the_player() {
    for at in [[7.0, 0.0, 5.0], [13.0, 0.0, 9.2], [3.0, 0.0, 9.2], [7.0, 0.0, 13.0]] {
        let mut game = Game::with("");
        let house = game.key(Digit5).look_at(at).click().blocks()[0];
        let side = Side::facing(game.feet() - Vec3::from(at));
        let style = game.build().catalog()[house.kind].house().unwrap();
        assert!(style.details[usize::from(house.details.0[side as usize])].is_entrance(), "{at:?}");
    }
}

#[test]
fn each_slot_remembers_how_it_was_turned_until_it_gets_another_kind() {
    let mut game = Game::with("");
    let turned = game.key(Digit6).key(KeyR).key(KeyT).held().orientation;
    assert_eq!(
        [game.key(Digit3).held().orientation, game.key(KeyQ).key(Digit6).held().orientation],
        [default(), turned]
    );
    assert_eq!(game.find_and_take("chair").key(Digit1).key(Digit6).held().orientation, default());
}

#[test]
fn the_orbit_view_comes_back_with_its_zoom_and_its_pitch() {
    let mut game = Game::orbiting("");
    let usual = game.get::<Viewpoint>().eye;
    let chosen = game.middle_drag(Vec2::Y * 90.0).wheel(3.0).frames(2).get::<Viewpoint>().eye;
    let again = game.key(KeyV).key(KeyV).frames(40).get::<Viewpoint>().eye;
    assert!(again.position.distance(chosen.position) < 0.01 && chosen.position.distance(usual.position) > 3.0);
}

#[test]
fn a_ghost_that_would_cover_the_view_is_only_outlined() {
    let mut game = Game::with("");
    assert!(game.key(Digit5).look_at([7.0, 0.0, 3.0]).frames(2).sees_the_held_block());
    assert!(!game.look_at([7.0, 0.0, 7.0]).frames(2).sees_the_held_block());
    assert_eq!(game.click().placed(), [placed("house", [12, 0, 12])]);
    assert!(!game.shortcut(KeyZ).look_at([7.0, 0.0, 1.0]).click().sees_the_held_block(), "the next one waits");
    assert!(game.look_at([11.0, 0.0, 1.0]).frames(2).sees_the_held_block());
}

#[test]
fn at_the_sky_a_block_floats_at_its_own_distance_and_not_at_the_edge_of_the_yard() {
    let mut game = Game::with("");
    game.key(Digit1).look_at([8.0, 5.0, 3.0]).frames(2);
    let Landing::At(group, _) = game.player::<Landing>() else { panic!("it has a place") };
    assert!((group.cells().bounds().centre().distance(game.player::<Body>().eye().position) - 4.0).abs() < 0.5);
}

#[test]
fn undo_and_redo_say_what_they_did_and_show_where() {
    let mut game = Game::with("");
    game.key(Digit1).look_at([6.0, 0.0, 5.0]).click().shortcut(KeyZ);
    assert!(game.was_told("Undone: took away the cube") && !game.was_told("cube, "));
    assert_eq!(game.get::<TakenBack>().0.as_ref().unwrap().0.centre(), Vec3::new(6.0, 0.5, 5.0));
    assert!(game.look_at([10.0, 1.0, 13.0]).shortcut(KeyY).was_told("Redone: put back the cube, behind you"));
    assert!(game.frames(100).get::<TakenBack>().0.is_none());
}

#[test]
fn hints_and_undo_call_a_kind_what_the_browser_calls_it() {
    let mut game = Game::with("");
    game.find_and_take("timber-house").look_at([8.0, 0.0, 3.0]).frames(2);
    assert!(game.shows("put down the timber house"));
    assert!(game.click().shortcut(KeyZ).was_told("Undone: took away the timber house"));
}

#[test]
fn the_mirror_is_kept_with_and_without_saving() {
    let mut game = Game::with("");
    game.take("Mirror").look_at([8.2, 0.0, 4.0]).click();
    let mut game = game.restart();
    assert_eq!(game.key(Digit1).look_at([6.0, 0.0, 5.0]).click().placed().len(), 2);
    let path = game.shortcut(KeyS).until_told("Saved").path();
    assert!(std::fs::read_to_string(path).unwrap().contains("mirror: (axis: X, at: 16.0)"));
}

#[test]
fn a_search_takes_digits_once_it_has_begun() {
    let mut game = Game::with("");
    let pack = game.home.path().join("packs/mine");
    std::fs::create_dir_all(&pack).unwrap();
    std::fs::write(pack.join("pack.ron"), r#"(version: 1, kinds: [(name: "tile-1"), (name: "tile-2")])"#).unwrap();
    game.until("the pack is read", |game| game.build().catalog().find("tile-2").is_some());
    assert_eq!(game.key(KeyB).type_in("tile-").letter(Digit2, '2').key(Enter).frames(2).held_kind(), Some("tile-2"));
}

#[test]
fn an_action_can_be_unbound_and_the_wheel_and_ctrl_can_be_bound() {
    let mut game = Game::with("");
    game.key(F1).choose("Change them…").choose("Fly or walk: unbind Keyboard");
    game.choose("Next slot: Keyboard").wheel(-1.0).frames(3).choose("Orbit view: Keyboard").key(ControlLeft);
    let saved = game.saved_settings().bindings;
    assert_eq!(
        [&saved["fly"][0], &saved["next_slot"][0], &saved["orbit"][0]],
        ["PadLB+South", "WheelDown", "ControlLeft"]
    );
    game.key(Escape).key(Escape).key(KeyF).wheel(-1.0).wheel(-1.0).frames(2);
    assert_eq!((game.player::<Body>().flying, game.held_kind()), (false, Some("voxel")));
    assert!(game.key(ControlLeft).player::<View>().is_orbiting());
    assert_eq!(game.down(ControlRight).key(KeyO).screen(), Screen::Builds);
}

#[test]
fn a_deleted_build_is_purged_only_after_a_question() {
    let mut game = Game::with(WALL);
    let trash = game.home.path().join("deleted");
    game.shortcut(KeyO).wait_for_disk().choose("yard: more").choose("Duplicate").wait_for_disk();
    game.choose("yard copy: more")
        .choose("Delete")
        .wait_for_disk()
        .choose("yard copy: delete for good")
        .choose("Keep it");
    assert_eq!(std::fs::read_dir(&trash).unwrap().count(), 1);
    game.wait_for_disk().choose("yard copy: delete for good").choose("Delete for good").until_told("gone for good");
    assert_eq!((std::fs::read_dir(&trash).unwrap().count(), placed_in_file(&game.path()).len()), (0, 18));
}

#[test]
fn the_cutaway_opens_the_house_that_is_aimed_at_though_another_is_lower() {
    let entries = r#"(kind: "house", at: (4, 0, 12)), (kind: "rock", at: (18, 0, 10), repeat: (8, 5, 8)),
        (kind: "house", at: (20, 5, 12), repeat: (1, 2, 1))"#;
    let mut game = Game::orbiting(entries);
    assert_eq!(game.point_at([11.0, 5.5, 8.0]).key(KeyC).get::<crate::game::camera::Cutaway>().floor, Some(5));
}

#[test]
fn a_copy_that_is_put_into_a_slope_is_cleared_inside() {
    let entries = r#"(kind: "voxel", at: (4, 0, 4), repeat: (1, 3, 1)), (kind: "voxel", at: (4, 3, 4), repeat: (7, 1, 1)),
        (kind: "earth", at: (18, 0, 4), repeat: (3, 2, 6))"#;
    let mut game = Game::with(entries);
    game.take("Select")
        .look_at([2.25, 0.7, 2.5])
        .key(KeyE)
        .shortcut(KeyC)
        .shortcut(KeyV)
        .look_at([8.25, 0.0, 3.75])
        .click();
    assert_eq!((game.count_of("voxel"), game.count_of("earth")), (20, 36 - 2 * 2));
}
