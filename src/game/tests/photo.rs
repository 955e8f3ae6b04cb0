use KeyCode::*;
use bevy::render::view::screenshot::Screenshot;

use super::*;
use crate::game::camera::Viewpoint;
use crate::game::hand::HeldModel;
use crate::game::scene::PhotoSetup;

impl Game {
    fn count<C: Component>(&mut self) -> usize {
        self.app.world_mut().query::<&C>().iter(self.app.world()).count()
    }

    fn parts_of_the_hud(&mut self) -> usize {
        let mut roots = self.app.world_mut().query_filtered::<&Node, Without<ChildOf>>();
        roots.iter(self.app.world()).filter(|node| node.display != Display::None).count()
    }
}

#[test]
fn the_camera_flies_through_blocks_while_the_player_stays_and_nothing_is_built() {
    let mut game = Game::with(r#"(kind: "voxel", at: (8, 0, 14), repeat: (16, 8, 1))"#);
    let (meshes, hud) = (game.key(Digit1).count::<Mesh3d>(), game.parts_of_the_hud());
    assert!(game.key(KeyP).hold(KeyW, 1.0).get::<Viewpoint>().eye.position.z < 6.0);
    assert_eq!((game.feet(), game.count::<HeldModel>(), game.parts_of_the_hud()), (Vec3::new(8.0, 0.0, 9.0), 0, 2));
    game.send_click(MouseButton::Left).frames(1);
    assert_eq!((game.count::<Screenshot>(), game.parts_of_the_hud(), game.placed().len()), (1, 0, 128));
    game.key(Escape);
    assert_eq!((game.count::<Mesh3d>(), game.parts_of_the_hud(), game.held_kind()), (meshes, hud, Some("cube")));
    assert_eq!(game.get::<Viewpoint>().eye, game.player::<Body>().eye());
}

#[test]
fn a_picture_that_is_taken_under_water_keeps_its_tint() {
    let mut game = Game::with_file("(version: 2, sea: 12, view: (at: (8.0, 1.0, 9.0), flying: true), blocks: [])");
    game.key(KeyP).send_click(MouseButton::Left).frames(1);
    assert_eq!((game.count::<Screenshot>(), game.parts_of_the_hud()), (1, 1));
}

#[test]
fn the_wheel_goes_from_dawn_to_night_and_the_hour_is_kept_for_next_time() {
    let mut game = Game::orbiting("");
    assert!(game.key(KeyP).wheel(-100.0).frames(1).shows("time: 6:00"));
    assert_eq!(game.wheel(100.0).key(KeyP).key(KeyP).get::<PhotoSetup>().hour.hours(), 22.0);
    assert!(
        game.key(Escape)
            .key(Escape)
            .choose("Time of day…")
            .choose("Noon")
            .choose("Done")
            .key(KeyP)
            .shows("time: 12:00")
    );
}
