//! Which sections are drawn.

use KeyCode::*;

use super::*;
use crate::game::scene::{DrawLists, DrawingBudget, Sections};
use crate::mesh::{Budget, Load};
use crate::space::{ParcelPos, Section};

/// A game with a flag in each of 16 parcels from west to east, and room for four.
fn over_budget() -> Game {
    let mut game = Game::with("");
    let room = Load { quads: 1_000_000, sprites: 3 };
    game.app.insert_resource(DrawingBudget(Budget { ample: room, most: room }));
    let flags: String = (0..16).map(|x| format!(r#"(kind: "flag", at: ({}, 0, 16)),"#, 32 * x + 16)).collect();
    let (window, path_buf) = (game.window, game.home.path().join("wide.ron"));
    std::fs::write(&path_buf, format!("(version: 1, parcels: (16, 1, 1), blocks: [{flags}])")).unwrap();
    game.send(FileDragAndDrop::DroppedFile { window, path_buf }).until_told("more detail than can be drawn");
    game
}

/// The parcels that are drawn, once meshing has come to rest.
fn drawn_parcels(game: &mut Game) -> Vec<i32> {
    let sections =
        game.frames(2).until("all is meshed", |game| game.get::<Sections>().pending() == 0).get::<Sections>();
    (0..16)
        .filter(|&x| {
            sections.queue().held_of(Section::Blocks(ParcelPos(IVec3::X * x))).is_some_and(|load| load.sprites > 0)
        })
        .collect()
}

#[test]
fn sections_past_the_budget_come_back_when_the_player_comes_near_or_there_is_room() {
    let mut game = over_budget();
    assert_eq!(drawn_parcels(&mut game), [0, 1, 2, 3]);
    game.body_mut().feet.x = 250.0;
    game.look_at([0.0, 1.0, 8.0]);
    assert_eq!(drawn_parcels(&mut game), [12, 13, 14, 15]);

    game.look_at([248.25, 0.3, 8.25]).mouse(MouseButton::Right);
    assert_eq!(drawn_parcels(&mut game), [11, 12, 13, 14]);
    game.app.insert_resource(DrawingBudget::default());
    assert_eq!(drawn_parcels(&mut game).len(), 15);
}

#[test]
fn a_block_is_drawn_while_the_player_looks_its_way_and_no_wall_is_between() {
    let mut game =
        Game::with(r#"(kind: "sphere", at: (15, 0, 0)), (kind: "voxel", at: (13, 0, 12), repeat: (6, 5, 1))"#);
    let draws_the_sphere = |game: &mut Game, from: f32, towards: f32| {
        game.body_mut().feet = Vec3::new(8.0, 0.0, from);
        game.look_at([8.0, 0.5, towards]).until("all is meshed", |game| game.get::<Sections>().pending() == 0);
        game.frames(1).get::<DrawLists>().camera.instances.len() > 1
    };
    let views = [(4.0, 0.0), (4.0, 6.0), (9.0, 0.0)];
    assert_eq!(views.map(|(from, towards)| draws_the_sphere(&mut game, from, towards)), [true, false, false]);
}

#[test]
fn growing_the_yard_on_any_side_and_undoing_that_leaves_the_same_triangles() {
    let mut game = Game::with(r#"(kind: "cube", at: (30, 0, 0)), (kind: "house", at: (0, 0, 28))"#);
    let triangles = |game: &mut Game| {
        game.until("all is meshed", |game| game.get::<Sections>().pending() == 0).get::<Sections>().triangles()
    };
    let before = triangles(&mut game);
    for side in ["West", "East", "North"] {
        assert_eq!(triangles(game.key(Escape).choose("Grow the yard…").choose(side).choose("Done")), before, "{side}");
    }
    assert_eq!(triangles(game.shortcut(KeyZ).shortcut(KeyZ).shortcut(KeyZ)), before);
}

#[test]
fn debris_does_not_outlast_its_build() {
    let mut game = Game::with(r#"(kind: "bomb", at: (17, 0, 9))"#);
    let debris =
        |game: &mut Game| game.app.world_mut().query::<&crate::game::scene::Debris>().iter(game.app.world()).count();
    assert!(debris(game.look_at([9.0, 0.4, 5.3]).key(KeyE)) > 0);
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(1)));
    game.key(Escape).choose("New…").choose("Start").choose("Discard").wait_for_disk();
    assert_eq!(debris(&mut game), 0);
}
