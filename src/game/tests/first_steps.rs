use KeyCode::*;

use super::*;
use crate::game::preferences::Preferences;

fn first_run() -> Game {
    Game::start(tempfile::tempdir().unwrap(), None)
}

impl Game {
    /// Follows the guide until the player stands in the first house, and gives the middle of its floor.
    fn move_in(&mut self) -> Vec3 {
        assert!(self.shows("Welcome") && self.hold(KeyW, 0.5).frames(2).shows("Take a house"));
        assert!(
            self.key(Digit5).shows("Put the house down") && self.look_at([15.0, 3.0, 17.0]).click().shows("Go inside")
        );
        let home = self.build().house_at(crate::space::Cell::new(30, 6, 34)).unwrap();
        let middle = home.cells(self.build().catalog()).bounds().centre() - Vec3::Y;
        let at_eye_level = middle + Vec3::Y * 1.2;
        self.key(KeyQ).look_at(at_eye_level).hold(KeyW, 2.5);
        assert!(self.shows("Furnish it"), "its door faces the player, who got to {}", self.feet());
        middle
    }
}

#[test]
fn the_guide_leads_into_a_house_teaches_each_thing_when_it_is_needed_and_then_stays_away() {
    let mut game = first_run();
    let floor = game.move_in();
    game.hold(KeyS, 0.3);
    assert!(game.find_and_take("chair").shows("Turn it") && game.key(KeyR).shows("Furnish it"));
    assert!(game.look_at(floor + Vec3::new(-0.7, 0.0, -0.7)).click().shows("Move something"));
    let chair = game.build().blocks().find(|&block| game.build().is_indoors(block)).unwrap().at.centre();
    assert!(
        game.key(KeyQ)
            .look_at(chair)
            .click()
            .look_at(floor + Vec3::new(0.7, 0.0, -0.7))
            .click()
            .shows("Remove something")
    );
    assert!(game.mouse(MouseButton::Right).shows("Change your mind") && game.shortcut(KeyZ).shows("See it from above"));
    assert!(game.key(KeyV).frames(40).shows("has houses in five styles"));
    game.find_and_take("keep");
    assert!(game.point_at(floor + Vec3::new(0.0, 2.4, 0.5)).click().shows("Choose a colour"));
    assert!(game.key(KeyG).choose("Teal").shows("Use a tool"));
    assert!(
        game.take("Path").point_at([15.0, 3.0, 22.0]).click().shows("Fly")
            && game.key(KeyV).key(KeyF).shows("in the air")
    );
    assert!(game.key(Tab).shows("Show it off") && game.saved_settings().guide);
    assert!(game.key(KeyP).key(Escape).shows("The island is yours") && !game.saved_settings().guide);
}

#[test]
fn a_guide_that_is_left_halfway_goes_on_where_it_was() {
    let mut game = first_run();
    game.move_in();
    let mut game = game.restart();
    assert!(game.shows("Furnish it") && game.shows("4 of 16 done"));
    let mut game = {
        game.key(KeyH);
        game.restart()
    };
    assert!(!game.saved_settings().guide && !game.shows("Furnish it"));
    assert!(game.key(Escape).choose("Show the guide").shows("Furnish it"));
}

#[test]
fn a_player_who_puts_the_first_house_away_is_told_again_how_to_take_one() {
    let mut game = first_run();
    assert!(game.key(Digit5).frames(2).shows("Put the house down"));
    assert!(game.key(KeyQ).frames(2).shows("Take a house"));
    assert!(game.key(Digit5).frames(2).shows("Put the house down"));
    assert!(game.restart().frames(2).shows("Take a house"));
}

#[test]
fn a_long_message_stays_clear_of_the_guide() {
    let mut game = first_run();
    game.app.world_mut().resource_mut::<Preferences>().0.ui_scale = 150;
    game.app.world_mut().write_message(Notice::problem("a long message ".repeat(30)));
    let world = game.frames(5).app.world_mut();
    let mut texts = world.query::<(&Text, &ComputedNode, &UiGlobalTransform)>();
    let mut edges_of = |words: &str| {
        let (_, node, place) = texts.iter(world).find(|(text, ..)| text.contains(words)).unwrap();
        [-0.5, 0.5].map(|half| place.translation.x + half * node.size.x)
    };
    let ([left, right], [_, guide]) = (edges_of("a long message"), edges_of("hides this"));
    assert!(guide < left && left + 300.0 < right && right < 1280.0, "{guide}, {left}, {right}");
}
