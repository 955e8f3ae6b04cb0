use KeyCode::*;

use super::*;
use crate::game::hotbar::Hotbar;
use crate::game::player::Player;

#[test]
fn a_second_player_has_their_own_hand_and_body_and_takes_none_of_the_input() {
    let mut game = Game::with("");
    let other = game.app.world_mut().spawn((Player, Body { feet: Vec3::new(2.0, 0.0, 2.0), ..default() })).id();
    game.key(KeyB).frames(2).choose("gate").key(Escape).look_at([6.0, 0.0, 5.0]).click().hold(KeyW, 0.3).key(KeyV);
    assert_eq!(game.placed().len(), 1);
    game.key(Escape).choose("Grow the yard…").choose("West").choose("Done");

    let other = game.app.world().entity(other);
    assert!(other.get::<Hand>().unwrap().held.is_none() && !other.get::<View>().unwrap().is_orbiting());
    assert_eq!(other.get::<Hotbar>(), Some(&Hotbar::default()));
    assert_eq!(other.get::<Body>().unwrap().feet, Vec3::new(18.0, 0.0, 2.0), "they shift with the blocks too");
}
