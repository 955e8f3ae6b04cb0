use KeyCode::*;
use bevy::picking::PickingSettings;

use super::*;
use crate::edit::Pin;
use crate::game::camera::Cutaway;
use crate::game::scene::{Door, MoveAnimation, Sections};
use crate::game::townsfolk::{Puppet, Town};
use crate::rules::house;
use crate::space::{Cell, Side};

/// Two storeys straight ahead of where the player starts, with a door that faces them and stairs along the north wall.
const TOWER: &str = r#"
    (kind: "house", at: (14, 0, 8), details: ["window", "blank", "blank", "door", ""]),
    (kind: "house", at: (14, 4, 8), details: ["window", "blank", "blank", "window", "tiles"]),"#;

impl Game {
    /// Walks straight towards a place on the map for up to two seconds, or until the player is there.
    fn walk_to(&mut self, x: f32, z: f32) -> &mut Self {
        self.down(KeyW);
        for _ in 0..120 {
            if self.feet().xz().distance(Vec2::new(x, z)) > 0.16 {
                let height = self.feet().y + 1.2;
                self.look_at([x, height, z]);
            }
            if self.feet().xz().distance(Vec2::new(x, z)) <= 0.16 {
                break;
            }
        }
        self.up(KeyW).frames(20)
    }

    fn door_openness(&mut self) -> Vec<f32> {
        let world = self.app.world_mut();
        world.query::<&Door>().iter(world).map(|door| door.openness).collect()
    }

    fn puppets_shown(&mut self) -> usize {
        let world = self.app.world_mut();
        world
            .query_filtered::<&Visibility, With<Puppet>>()
            .iter(world)
            .filter(|&shown| shown != Visibility::Hidden)
            .count()
    }

    fn without_townsfolk(&mut self) -> &mut Self {
        self.key(Escape).choose("Settings…").choose("Townsfolk").choose("Done").key(Escape)
    }
}

#[test]
fn the_door_opens_and_the_player_walks_in_up_the_stairs_and_down_and_out_again() {
    let mut game = Game::with(TOWER);
    game.without_townsfolk().until("the rooms are meshed", |game| game.door_openness() == [0.0]);
    assert_eq!(game.walk_to(8.0, 7.0).frames(20).door_openness(), [1.0]);
    assert!(game.walk_to(8.0, 5.0).feet().z < 5.3, "{}", game.feet());

    game.walk_to(8.7, 5.0).walk_to(8.7, 4.35).walk_to(7.3, 4.35).walk_to(7.3, 5.2);
    assert!((game.feet().y - 2.0).abs() < 0.1 && game.feet().z > 5.0, "{}", game.feet());
    game.walk_to(7.3, 4.35).walk_to(8.7, 4.35).walk_to(8.7, 5.0).walk_to(8.0, 5.0).walk_to(8.0, 9.0);
    assert!(game.feet().y < 0.1 && game.feet().z > 8.5, "{}", game.feet());
    assert_eq!(game.frames(60).door_openness(), [0.0]);
}

#[test]
fn a_spiral_stair_is_walked_up_and_goes_on_in_the_one_that_stands_on_it() {
    let mut game = Game::with(r#"(kind: "spiral-stair", at: (14, 0, 8), repeat: (1, 2, 1))"#);
    game.walk_to(7.9, 6.5);
    for eighth in 0..=14_u8 {
        let (east, south) = (f32::from(eighth) * std::f32::consts::FRAC_PI_4).sin_cos();
        game.walk_to(8.0 + 0.65 * east, 5.0 + 0.65 * south);
    }
    assert!(game.feet().y > 3.4, "{}", game.feet());
}

#[test]
fn a_ladder_leads_onto_a_flat_roof_whose_hatch_is_a_floor_until_the_player_climbs_down() {
    let mut game =
        Game::with(r#"(kind: "keep", at: (14, 0, 8), details: ["blank", "blank", "blank", "door", "bare-terrace"])"#);
    game.walk_to(8.0, 5.0).walk_to(7.4, 4.6).look_at([7.4, 1.2, 0.0]).hold(KeyW, 2.0).frames(60);
    assert!((game.feet().y - 2.0).abs() < 0.1 && game.shows("climb down"), "{}", game.feet());
    let feet = game.feet();
    assert_eq!(game.look_at(feet + Vec3::NEG_Z * 0.1).frames(30).feet().y.round(), 2.0, "a look alone is no fall");
    assert!((game.walk_to(8.3, 5.3).feet().y - 2.0).abs() < 0.1 && game.feet().x > 8.0);
    assert!(game.walk_to(7.4, 4.4).hold(KeyC, 2.0).feet().y < 0.1, "{}", game.feet());
}

#[test]
fn furniture_is_put_down_in_a_room_and_sat_on_and_goes_along_with_its_house() {
    let mut game =
        Game::with(r#"(kind: "house", at: (14, 0, 8), details: ["blank", "blank", "blank", "door", "tiles"])"#);
    game.walk_to(8.0, 5.5).key(KeyB).type_in("chair").key(Enter).look_at([8.75, 0.0, 4.25]).click().key(KeyQ);
    assert!(game.placed().contains(&placed("chair", [17, 0, 8])), "{:?}", game.placed());

    assert!(game.look_at([8.75, 0.33, 4.3]).shows("sit"));
    let eye = game.key(KeyE).frames(40).player::<Body>().eye().position;
    assert!(eye.distance(Vec3::new(8.75, 1.05, 4.28)) < 0.1 && game.shows("stand up"), "{eye}");
    assert!(game.hold(KeyW, 0.1).player::<Body>().seat.is_none());

    game.walk_to(8.0, 5.0)
        .walk_to(8.0, 10.0)
        .look_at([7.2, 1.0, 6.0])
        .click()
        .look_at([3.0, 0.0, 7.0])
        .frames(5)
        .click();
    let [house, chair] = game.blocks()[..] else { panic!("{:?}", game.placed()) };
    assert!(house.at.0.x < 10 && chair.at == house.at + IVec3::X * 3, "{:?}", game.placed());
    assert!(game.shortcut(KeyZ).placed().contains(&placed("chair", [17, 0, 8])));
}

#[test]
fn from_inside_a_house_is_not_taken_away_and_its_open_door_can_be_pinned() {
    let mut game = Game::with(TOWER);
    game.walk_to(8.0, 5.2).look_at([7.0, 0.3, 5.5]).click().mouse(MouseButton::Right);
    assert!(game.was_told("outside to move") && game.held_kind().is_none() && game.build().count() == 2);

    game.take("Doors").look_at([8.0, 0.8, 6.0]).click();
    let own = game.build().house_at(Cell::new(14, 0, 8)).unwrap();
    assert_eq!(house::pinned_as(game.build(), own, Side::South), Some(Pin::Door));
}

#[test]
fn the_hidden_cursor_presses_no_button_while_it_steers_the_view() {
    let (mut game, presses) =
        (Game::with(TOWER), |game: &mut Game| game.frames(2).get::<PickingSettings>().is_input_enabled);
    assert_eq!(
        [presses(&mut game), presses(game.key(KeyV)), presses(game.key(KeyV)), presses(game.key(Escape))],
        [false, true, false, true]
    );
}

#[test]
fn the_cutaway_opens_each_storey_in_turn_so_that_it_can_be_furnished_from_above() {
    let mut game = Game::orbiting(TOWER);
    assert!(game.key(KeyB).type_in("stool").key(Enter).frames(5).shows("look inside"));
    game.key(KeyC).point_at([8.25, 0.0, 5.25]).click();
    game.key(KeyC).point_at([8.25, 2.0, 5.25]).click();
    let stools: Vec<_> = game.placed().into_iter().filter(|(kind, _)| kind == "stool").collect();
    assert_eq!(stools, [placed("stool", [16, 0, 10]), placed("stool", [16, 4, 10])]);
    assert!(game.shows("roofs on") && game.key(KeyC).key(KeyC).frames(5).get::<Sections>().drawn().count() == 3);
    assert_eq!(game.key(KeyV).frames(5).get::<Cutaway>().floor, None);
    assert_eq!(game.get::<Sections>().drawn().count(), 4);
}

#[test]
fn the_doors_tool_pins_walls_and_parts_rooms_and_the_brush_paints_a_style() {
    let mut game = Game::with(r#"(kind: "house", at: (14, 0, 8), repeat: (2, 1, 1)), (kind: "stool", at: (14, 0, 8))"#);
    let first = |game: &Game| game.build().house_at(Cell::new(14, 0, 8)).unwrap();
    game.take("Doors").look_at([8.0, 1.0, 6.0]).click();
    assert_eq!(house::pinned_as(game.build(), first(&game), Side::South), Some(Pin::Door));
    (0..4).for_each(|_| _ = game.key(KeyE));
    assert_eq!(first(game.click()).partitions, Side::East.into());
    assert!(first(game.shortcut(KeyZ)).partitions.is_empty());

    game.take("Brush").key(KeyE).key(KeyE).look_at([7.3, 1.0, 6.0]).click().frames(3);
    assert_eq!(
        game.placed(),
        [placed("timber-house", [14, 0, 8]), placed("stool", [14, 0, 8]), placed("house", [18, 0, 8])]
    );
}

#[test]
fn townsfolk_come_with_the_houses_stop_no_edit_and_are_turned_off_by_a_setting() {
    let mut game = Game::with(TOWER);
    let is_out = |feet: &Vec3| feet.distance(Vec3::new(8.0, 0.0, 5.0)) > 1.6;
    game.until("somebody is out", |game| game.get::<Town>().life.people().any(|feet| is_out(&feet)));
    let feet = game.get::<Town>().life.people().next().unwrap();
    assert!(game.look_at(feet).frames(2).puppets_shown() > 0);
    let before = game.build().count();
    assert_eq!(game.key(Digit1).look_at(feet).click().build().count(), before + 1);
    assert_eq!(game.without_townsfolk().frames(3).puppets_shown(), 0);
    assert!(!game.saved_settings().townsfolk && !game.get::<Town>().is_planning());
}

#[test]
fn a_knight_keeps_its_orders_in_the_file() {
    let text = r#"(version: 2, orders: [(knight: (4, 0, 4))], blocks: [(kind: "knight", at: (4, 0, 4))])"#;
    let mut game = Game::with_file(text);
    game.until("the knight has walked", |game| game.blocks()[0].at != Cell::new(4, 0, 4));
    let path = game.shortcut(KeyS).until_told("Saved").path();
    assert!(std::fs::read_to_string(path).unwrap().contains("orders: [\n        (knight: ("));
    let mut game = game.restart();
    let start = game.blocks()[0].at;
    game.until("the knight walks on", |game| game.blocks()[0].at != start);
}

#[test]
fn a_knight_ducks_through_a_doorway_and_walks_upright_on_either_side() {
    let knight = r#"(kind: "knight", at: (15, 0, 16))"#;
    let orders = "(knight: (15, 0, 16), goal: (15, 0, 10))";
    let mut game = Game::with_file(&format!("(version: 2, orders: [{orders}], blocks: [{TOWER} {knight}])"));
    let mut statures = std::collections::BTreeMap::new();
    for _ in 0..300 {
        let legs = game.frames(1).placed().into_iter().find(|(kind, _)| kind == "knight-legs").unwrap().1;
        let world = game.app.world_mut();
        let mut copies = world.query_filtered::<&Transform, With<MoveAnimation>>();
        statures.extend(copies.iter(world).map(|copy| (legs[2], copy.scale.y)));
    }
    // Each is the last that was seen on the way to that cell. The door is between 12 and 11.
    assert!(statures[&13] == 1.0 && statures[&10] > 0.9, "{statures:?}");
    assert!(statures[&12] < 0.75 && statures[&11] < 0.7, "{statures:?}");
}
