use KeyCode::*;

use super::*;

fn first_run() -> Game {
    Game::start(tempfile::tempdir().unwrap(), None)
}

#[test]
fn the_guide_advances_as_each_thing_is_done_and_then_stays_away() {
    let mut game = first_run();
    assert!(game.shows("Welcome") && game.hold(KeyW, 0.5).frames(2).shows("Take a house"));
    assert!(game.key(Digit5).shows("Put it down") && game.look_at([7.0, 0.0, 5.0]).click().shows("See it from above"));
    assert!(game.key(KeyV).frames(40).point_at([7.0, 2.4, 5.5]).click().shows("Add 2 more"));
    assert!(game.click().click().shows("Choose a colour") && game.key(KeyG).choose("Teal").shows("Change your mind"));
    assert!(game.shortcut(KeyZ).shows("Show it off") && game.saved_settings().guide);
    assert!(game.key(KeyP).key(Escape).shows("The yard is yours") && !game.saved_settings().guide);
}

#[test]
fn the_guide_can_be_dismissed_for_good_and_asked_for_again() {
    let mut game = first_run();
    game.key(Digit1).key(KeyQ).key(KeyH);
    let mut game = game.restart();
    assert!(!game.saved_settings().guide);
    assert!(game.key(Escape).choose("Show the guide").saved_settings().guide && game.shows("Step 1 of 8"));
}
