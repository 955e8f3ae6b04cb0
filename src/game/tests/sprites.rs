use std::collections::HashSet;

use bevy::mesh::MeshTag;

use super::*;
use crate::game::scene::{Playing, SpriteSheet};

const FIRE: &str = r#"(kind: "fire", at: (15, 0, 9))"#;

/// The frame that each sprite in the build sends to the shader. The workshop's are north of it.
fn frames(game: &mut Game) -> Vec<u32> {
    let mut planes = game.app.world_mut().query_filtered::<(&MeshTag, &GlobalTransform), With<Playing>>();
    planes
        .iter(game.app.world())
        .filter(|(_, place)| place.translation().z > 0.0)
        .map(|(tag, _)| tag.0 & 0xfff)
        .collect()
}

#[test]
fn a_fire_shows_every_frame_at_a_speed_that_ignores_the_frame_rate() {
    let mut game = Game::with(FIRE);
    let seen: HashSet<_> = (0..240).map(|_| frames(game.frames(1))[0]).collect();
    assert_eq!(seen, (0..48).collect());

    for (count, millis) in [(100, 10), (4, 250)] {
        let before = frames(&mut game)[0];
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(millis)));
        assert_eq!(frames(game.frames(count)), [(before + 10) % 48]);
    }
}

#[test]
fn a_fire_is_put_out_and_relit_by_changing_its_clip() {
    let mut game = Game::with(FIRE);
    assert_eq!(frames(game.look_at([8.0, 0.6, 5.0]).key(KeyCode::KeyE)), [48]);
    assert_eq!(frames(game.frames(100)), [59], "it stops on its last frame");
    assert_eq!(frames(game.key(KeyCode::KeyE)), [0]);
    assert_eq!(frames(game.mouse(MouseButton::Right)), [0; 0]);
}

#[test]
fn a_small_file_of_endless_fires_is_drawn_in_part_and_says_so() {
    let mut game = Game::with("");
    let (window, path_buf) = (game.window, game.home.path().join("fires.ron"));
    let fires = r#"(version: 1, parcels: (8, 1, 8), blocks: [(kind: "torch", at: (0, 8, 0), repeat: (256, 1, 256))])"#;
    std::fs::write(&path_buf, fires).unwrap();
    game.send(FileDragAndDrop::DroppedFile { window, path_buf })
        .until("it opens", |game| game.build().count() == 65_536);
    game.look_at([64.0, 4.0, 64.0]).until_told("more detail than can be drawn");
    assert!(frames(&mut game).len() < 50_000);
}

#[test]
fn a_thousand_fires_share_a_mesh_and_a_material_and_are_out_of_step() {
    let mut game = Game::with(r#"(kind: "fire", at: (0, 6, 2), repeat: (10, 10, 10))"#);
    let shown = frames(&mut game);
    assert_eq!((shown.len(), shown.iter().collect::<HashSet<_>>().len()), (1000, 48));

    let mut planes = game.app.world_mut().query::<(&Mesh3d, &MeshMaterial3d<SpriteSheet>, &GlobalTransform)>();
    let fires: Vec<_> = planes.iter(game.app.world()).filter(|(.., place)| place.translation().z > 0.0).collect();
    assert_eq!(fires.iter().map(|(mesh, material, _)| (mesh.id(), material.id())).collect::<HashSet<_>>().len(), 1);
    for (.., place) in fires {
        let to_eye = (game.feet() - place.translation()).with_y(0.0).normalize();
        assert!(place.up().abs_diff_eq(Vec3::Y, 1e-4) && place.back().dot(to_eye) > 0.999, "it turns about Y alone");
    }
}
