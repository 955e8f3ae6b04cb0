//! The tools that make whole things.

use KeyCode::*;

use super::*;
use crate::game::hand::{ActiveTool, BARE_HAND};
use crate::game::input::{Action, commands};
use crate::space::Cell;

impl Game {
    fn size(&self) -> [i32; 3] {
        self.build().extent().unwrap().size.into()
    }

    /// Ends the gesture that is under way. It must have been shown first, with these figures, and be one undo step.
    fn finish(&mut self, figures: &str, end: fn(&mut Self) -> &mut Self) -> &mut Self {
        let (before, shown) = (self.frames(2).blocks(), self.drawn());
        assert!(self.shows(figures), "{figures}");
        assert!(end(self).blocks() == shown && shown != before);
        assert_eq!(self.shortcut(KeyZ).blocks(), before);
        self.shortcut(KeyY)
    }
}

#[test]
fn every_tool_on_the_wheel_has_a_key_that_takes_it_up_and_puts_it_away() {
    let mut game = Game::with("");
    let on_the_wheel = game.key(KeyX).buttons();
    game.key(Escape);
    let keyed =
        commands().filter_map(|command| if let Action::Tool(name) = command.action { Some(name) } else { None });
    let others = ["Hand", "Gravity is off", "Stamps…"];
    let before = game.buttons();
    let mut expected: Vec<_> = keyed.clone().chain(others).map(str::to_owned).chain(before).collect();
    expected.sort();
    assert_eq!(on_the_wheel, expected);
    for name in keyed {
        game.app.world_mut().write_message(Action::Tool(name));
        assert_eq!(game.frames(2).player::<ActiveTool>().name, name);
    }
    assert_eq!(game.shortcut(KeyR).player::<ActiveTool>().name, "Room");
    assert_eq!(game.shortcut(KeyR).player::<ActiveTool>().0, BARE_HAND);
}

#[test]
fn a_room_and_its_roof_are_made_on_foot_with_a_drag_and_a_click() {
    let mut game = Game::with("");
    game.key(Digit2).take("Room").drag([5.25, 0.0, 2.25], [9.75, 0.0, 5.75]).finish("5 × 4 m, 3 m high", Game::let_go);
    assert_eq!((game.count_of("floorboards"), game.count_of("voxel")), (80, 32 * 5));
    game.take("Roof").key(KeyE).look_at([8.2, 1.6, 6.0]).finish("6 × 5 m", Game::click);
    assert!(game.count_of("slates") > 100 && game.size() == [12, 10, 10]);
    assert!(game.click().was_told("Click a wall that has no roof"));
}

#[test]
fn a_roof_is_dragged_over_a_rectangle_and_its_ridge_can_be_turned() {
    let mut game = Game::with(r#"(kind: "voxel", at: (10, 0, 6), repeat: (10, 1, 6))"#);
    game.take("Roof").drag([5.25, 0.5, 3.25], [8.75, 0.5, 4.75]).finish("5 × 3 m, 1.5 m high", Game::let_go);
    game.shortcut(KeyZ)
        .key(KeyR)
        .drag([5.25, 0.5, 3.25], [8.75, 0.5, 4.75])
        .finish("5 × 3 m, 2.5 m high", Game::let_go);
}

#[test]
fn a_tower_a_dome_and_an_arch_are_dragged_from_side_to_side() {
    for (tool, figures, size) in [
        ("Tower", "4.5 × 4.5 m, 5 m high", [9, 10, 9]),
        ("Dome", "2.5 m high", [9, 5, 9]),
        ("Arch", "4.5 × 0.5 m", [9, 7, 1]),
    ] {
        let mut game = Game::with("");
        game.key(Digit2).take(tool).drag([5.25, 0.0, 4.25], [9.25, 0.0, 4.25]).finish(figures, Game::let_go);
        assert_eq!(game.size(), size, "{tool}");
        assert_eq!(game.key(Digit8).player::<ActiveTool>().0, BARE_HAND, "a door is to be put in, not built with");
        assert_eq!(game.take(tool).held_kind(), Some("cube"));
    }
}

#[test]
fn a_fence_is_bent_into_a_curve() {
    let mut game = Game::with("");
    game.key(Digit7).take("Curve").drag([4.25, 0.0, 6.25], [12.25, 0.0, 6.25]).let_go();
    assert!(game.placed().is_empty() && game.drawn().len() == 17, "it starts straight");
    game.look_at([9.25, 0.0, 3.25]).finish("8.5 × 3.5 m, 1 m high", Game::click);
    assert!(game.placed().contains(&placed("fence", [16, 0, 6])));
}

#[test]
fn a_face_is_pulled_with_the_mouse_and_pushed_with_the_wheel() {
    let mut game = Game::with(r#"(kind: "voxel", at: (8, 0, 8), repeat: (4, 2, 4))"#);
    game.take("Pull").drag([6.0, 0.6, 5.2], [7.0, 0.6, 5.2]).finish("pull it out: 1.5 × 2 m, 1 m high", Game::let_go);
    assert_eq!(game.size(), [7, 2, 4]);
    game.look_at([6.2, 0.6, 6.0]).click().wheel(-1.0).wheel(-1.0).wheel(-1.0).finish("push it in", Game::click);
    assert_eq!(game.size(), [7, 2, 2]);
}

#[test]
fn a_wall_goes_on_from_its_last_end_at_its_last_height() {
    let mut game = Game::with("");
    game.key(Digit2)
        .take("Wall")
        .look_at([4.25, 0.0, 3.25])
        .click()
        .wheel(-1.0)
        .wheel(-1.0)
        .look_at([8.25, 0.0, 3.25])
        .click();
    assert_eq!(game.look_at([8.25, 0.0, 6.25]).click().placed().len(), 2 * (9 + 6));
    assert_eq!(game.mouse(MouseButton::Right).look_at([11.25, 0.0, 6.25]).frames(2).drawn().len(), 30);
    game.drag([8.25, 0.7, 6.4], [11.25, 0.0, 6.25]).let_go();
    assert_eq!((game.placed().len(), game.size()), (2 * (9 + 6 + 6), [15, 2, 7]));
    game.take("Hand").key(Digit1).take("Wall").drag([3.0, 0.0, 7.0], [5.0, 0.0, 7.0]).let_go();
    assert_eq!(game.count_of("cube"), 3, "a metre is one cube");
}

#[test]
fn a_run_of_planks_shows_how_far_it_misses_before_the_click() {
    let mut game = Game::with("");
    assert!(game.key(Digit3).take("Line").drag([4.25, 0.0, 4.25], [10.25, 0.0, 4.25]).shows("1 m too short"));
    assert!(!game.look_at([9.25, 0.0, 4.25]).frames(2).shows(" m too "));
}

#[test]
fn a_mix_is_made_brushed_on_and_filled_with() {
    let mut game = Game::with(r#"(kind: "cube", at: (12, 0, 8), repeat: (4, 2, 1))"#);
    assert!(game.take("Mix").look_at([8.0, 1.0, 5.0]).click().was_told("The mix is empty"));
    game.find_and_take("brick").key(KeyE).find_and_take("small-stone").key(KeyE).key(KeyR).key(KeyR).click();
    assert!(
        game.count_of("cube") == 0
            && game.count_of("brick") > 0
            && game.count_of("small-stone") > 0
            && game.size() == [8, 4, 2]
    );
    assert!(game.look_at([8.0, 0.0, 8.0]).click().was_told("The mix changes nothing there"));
    game.shortcut(KeyZ)
        .take("Select")
        .drag([2.25, 0.0, 5.25], [5.75, 0.0, 7.75])
        .wheel(1.0)
        .let_go()
        .menu("Fill with the mix");
    assert_eq!(8 * game.count_of("brick") + game.count_of("small-stone"), 8 * 2 * 6);
    assert!(game.count_of("brick") > 0 && game.build().block_at(Cell::new(4, 1, 10)).is_some());
}

#[test]
fn a_drag_slides_along_the_yards_edge_and_a_shape_that_the_edge_cuts_off_says_so() {
    let mut game = Game::orbiting("");
    game.key(Digit2).take("Room").point_at([12.25, 0.0, 10.25]).click().point_at([17.5, 0.0, 6.25]).frames(2);
    assert!(game.shows("4 × 4.5 m") && !game.shows("cuts it off"));
    game.take("Tower").point_at([15.25, 0.0, 4.25]).click().point_at([15.25, 0.0, 9.25]).frames(2);
    assert!(game.shows("The yard's edge cuts it off"));
}

#[test]
fn a_wall_that_is_aimed_half_a_block_aside_is_straight() {
    let mut game = Game::with("");
    assert_eq!(game.key(Digit1).take("Wall").drag([4.0, 0.0, 4.0], [10.0, 0.0, 4.5]).let_go().size(), [14, 4, 2]);
}
