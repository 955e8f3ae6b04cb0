//! Light and the time of day, as the player changes them.

use KeyCode::*;
use bevy::mesh::MeshTag;
use bevy::render::storage::ShaderBuffer;

use super::*;
use crate::game::scene::{Daylight, LitAsAWhole, SceneLight, Sections};
use crate::space::Cell;

/// A closed room around the place where the player starts.
const ROOM: &str = r#"
    (kind: "voxel", at: (10, 0, 8), repeat: (13, 6, 1)), (kind: "voxel", at: (10, 0, 22), repeat: (13, 6, 1)),
    (kind: "voxel", at: (10, 0, 9), repeat: (1, 6, 13)), (kind: "voxel", at: (22, 0, 9), repeat: (1, 6, 13)),
    (kind: "voxel", at: (10, 6, 8), repeat: (13, 1, 15)),
"#;

impl Game {
    fn drawn_in_full(&mut self) -> &mut Self {
        self.until("all is meshed", |game| game.get::<Sections>().pending() == 0)
    }

    /// The lamps' red, green and blue and then the sky, on the block in the hand.
    fn light_on_the_held_block(&mut self) -> [u8; 4] {
        let world = self.drawn_in_full().app.world_mut();
        let mut meshes = world.query_filtered::<(&MeshTag, &ChildOf), With<LitAsAWhole>>();
        let is_held = |parent: &ChildOf| world.get::<crate::game::hand::HeldModel>(parent.parent()).is_some();
        let lights: Vec<_> = meshes.iter(world).filter(|(_, parent)| is_held(parent)).map(|(tag, _)| tag.0).collect();
        assert_eq!(lights, [lights[0]; 2], "the block's shadow has the same light, so that it puts out no lamp");
        lights[0].to_le_bytes()
    }
}

#[test]
fn the_block_in_the_hand_has_the_light_of_the_place_where_it_is() {
    let mut game = Game::with(&format!(r#"{ROOM} (kind: "fire", at: (12, 0, 12))"#));
    let [red, _, blue, sky] = game.look_at([8.0, 0.0, 6.5]).key(Digit1).light_on_the_held_block();
    assert!(sky == 0 && red > 50 && red > 4 * blue, "{red} {blue} {sky}");
    assert_eq!(Game::with("").look_at([8.0, 0.0, 6.5]).key(Digit1).light_on_the_held_block(), [0, 0, 0, 255]);
}

#[test]
fn a_hole_in_the_wall_lets_the_day_in_until_it_is_undone() {
    let mut game = Game::with(ROOM);
    let sky = |game: &mut Game| {
        game.drawn_in_full().get::<SceneLight>().grid().unwrap().at(Cell::new(16, 2, 10)).unwrap().sky
    };
    assert_eq!(sky(&mut game), 0.0);
    assert!(sky(game.look_at([8.25, 1.25, 4.5]).mouse(MouseButton::Right)) > 0.3);
    assert_eq!(sky(game.shortcut(KeyZ)), 0.0);
}

#[test]
fn the_time_of_day_is_set_from_the_menu_with_no_meshing_and_is_saved_and_undone() {
    let mut game = Game::with(r#"(kind: "house", at: (0, 0, 0)), (kind: "cube", at: (8, 0, 0))"#);
    let vertex_buffers = |game: &Game| game.get::<Assets<ShaderBuffer>>().ids().collect::<Vec<_>>();
    let meshes = vertex_buffers(game.drawn_in_full().frames(3));
    game.key(Escape).choose("Time of day…").choose("Night").choose("Done").drawn_in_full();
    assert_eq!((game.get::<Daylight>().night, vertex_buffers(&game)), (1.0, meshes));

    let mut game = game.crash_and_restart();
    assert_eq!(game.get::<Daylight>().night, 1.0);
    assert!(std::fs::read_to_string(game.shortcut(KeyS).wait_for_disk().path()).unwrap().contains("hour: 22.0,"));
    assert_eq!(game.shortcut(KeyZ).get::<Daylight>().night, 0.0);
}
