use KeyCode::*;

use super::*;
use crate::game::scene::{Debris, Sections};
use crate::rules::water;
use crate::space::Cell;

/// A slope that rises to the north, in front of where the player starts.
fn hillside(run: i32) -> String {
    let strip = |step: i32| {
        format!(r#"(kind: "earth", at: (0, 0, {}), repeat: (32, {}, 1)),"#, 15 - step, 1 + step.min(11) / run)
    };
    (0..16).map(strip).collect()
}

/// A build with three metres of sea, in which the player is swimming and facing north.
fn at_sea(entries: &str) -> Game {
    let mut game = Game::with_file(&format!("(version: 2, sea: 6, view: (at: (9.0, 5.0, 12.0)), blocks: [{entries}])"));
    game.frames(150);
    game
}

impl Game {
    fn press_for(&mut self, frames: u32) -> &mut Self {
        self.button(ButtonState::Pressed).frames(frames).let_go()
    }
}

#[test]
fn the_land_tool_works_while_the_button_is_held_and_a_stroke_is_one_undo_step() {
    let mut game = Game::with("");
    game.take("Land").look_at([8.0, 0.0, 4.0]).button(ButtonState::Pressed).frames(10);
    let early = game.get::<Sections>().drawn().count();
    assert!(early > 0 && game.frames(30).get::<Sections>().drawn().count() > 2 * early, "it shows while it is held");
    let raised = game.let_go().build().count();
    assert_eq!(game.frames(20).build().count(), raised);

    game.key(KeyE).press_for(10);
    assert!(game.shows("hold to lower") && game.build().count() < raised);
    assert_eq!(game.shortcut(KeyZ).build().count(), raised);
    assert_eq!(game.shortcut(KeyZ).build().count(), 0);
    assert_eq!(game.shortcut(KeyY).build().count(), raised);
}

#[test]
fn a_stroke_is_still_one_undo_step_after_a_crash() {
    let mut game = Game::with(r#"(kind: "voxel", at: (0, 0, 0))"#);
    let raised = game.take("Land").look_at([8.0, 0.0, 4.0]).press_for(30).build().count();
    let mut game = game.crash_and_restart();
    assert_eq!((game.build().count(), game.shortcut(KeyZ).build().count()), (raised, 1));
}

#[test]
fn land_that_rises_under_the_player_carries_them_up() {
    let mut game = Game::with("");
    let start = game.feet();
    game.take("Land").look_at(start + Vec3::NEG_Z * 0.3).press_for(50).frames(20);
    assert!(game.feet().y > 1.0 && game.feet().xz().distance(start.xz()) < 1.0, "{}", game.feet());
}

#[test]
fn the_player_walks_up_and_down_a_slope_without_leaving_it() {
    for run in [2, 3] {
        let mut game = Game::with(&hillside(run));
        let summit = (1 + 11 / run) as f32 * 0.5;
        assert!((game.hold(KeyW, 2.0).feet().y - summit).abs() < 0.3, "1 in {run}: {}", game.feet());
        game.down(KeyS);
        assert!((0..80).all(|_| game.frames(1).player::<Body>().grounded), "1 in {run}: {}", game.feet());
    }
}

#[test]
fn plants_and_a_path_are_drawn_in_strokes() {
    let mut game = Game::with(&hillside(3));
    let land = game.build().count();
    let planted = game.take("Plants").look_at([3.0, 1.5, 4.0]).press_for(40).build().count();
    assert!(planted > land + 1);
    game.take("Path").drag([9.0, 0.5, 7.0], [11.0, 1.2, 4.0]).frames(6).let_go();
    let heights: Vec<_> = game.build().flats_in(game.build().cells()).map(|stone| stone.at.0.y).collect();
    assert!(heights.len() > 6 && heights.iter().any(|&height| height != heights[0]), "{heights:?}");
    assert_eq!([game.shortcut(KeyZ).build().count(), game.shortcut(KeyZ).build().count()], [planted, land]);
}

#[test]
fn the_bucket_previews_fills_and_drains_a_pond_and_says_when_it_would_spill() {
    let mut game = Game::with(
        r#"(kind: "voxel", at: (12, 0, 8), repeat: (8, 1, 1)), (kind: "voxel", at: (12, 0, 14), repeat: (8, 1, 1)),
           (kind: "voxel", at: (12, 0, 9), repeat: (1, 1, 5)), (kind: "voxel", at: (19, 0, 9), repeat: (1, 1, 5))"#,
    );
    game.take("Bucket").look_at([4.0, 0.0, 8.0]).frames(3);
    assert!(game.shows("would spill") && game.click().was_told("would spill at"));
    game.look_at([8.0, 0.0, 5.2]).frames(3);
    assert_eq!([game.get::<Sections>().drawn(), game.build()].map(water::volume), [30, 0]);
    assert_eq!(water::volume(game.click().build()), 30);
    assert_eq!(water::volume(game.mouse(MouseButton::Right).build()), 0);
}

#[test]
fn the_seas_level_is_set_from_the_menu_as_one_undo_step() {
    let mut game = Game::with("");
    game.key(Escape).choose("Sea level…").choose("Higher").choose("Higher").choose("Higher").choose("Lower");
    assert!(game.build().sea() == 2 && game.shows("1 m"));
    assert_eq!(game.choose("Done").shortcut(KeyZ).build().sea(), 0);
}

#[test]
fn the_player_floats_with_their_eye_above_the_water_and_can_dive() {
    let mut game = at_sea("");
    let height_of_eye = |game: &Game| game.player::<Body>().eye().position.y - water::surface_height(6);
    assert!((0.2..0.6).contains(&height_of_eye(&game)));
    assert!(height_of_eye(game.hold(KeyC, 1.0)) < -0.5);
    assert!(height_of_eye(game.frames(100)) > 0.2);
}

#[test]
fn a_swimmer_climbs_onto_a_bank_a_quay_or_a_deck_but_not_up_a_high_wall() {
    let wall = |height: i32| format!(r#"(kind: "voxel", at: (0, 0, 0), repeat: (32, {height}, 18))"#);
    let beach = (0..8).map(|y| format!(r#"(kind: "sand", at: (0, {y}, 0), repeat: (32, 1, {})),"#, 26 - 2 * y));
    let shores = [
        (wall(8), true),
        (beach.collect(), true),
        (r#"(kind: "house", at: (16, 7, 12))"#.to_owned(), true),
        (r#"(kind: "house", at: (16, 7, 12), repeat: (2, 1, 1))"#.to_owned(), true),
        (wall(12), false),
    ];
    for (shore, can_be_climbed) in shores {
        let mut game = at_sea(&shore);
        game.hold(KeyW, 2.8).frames(20);
        assert_eq!(game.feet().y > water::surface_height(6), can_be_climbed, "{shore}: {}", game.feet());
    }
}

#[test]
fn the_chips_of_wood_float_and_those_of_glass_sink() {
    for (name, floats) in [("boards", true), ("glass", false)] {
        let mut game = at_sea(&format!(r#"(kind: "{name}", at: (17, 6, 17))"#));
        game.take("Hammer").look_at([9.0, 3.5, 9.0]);
        while game.build().block_at(Cell::new(17, 6, 17)).is_some() {
            game.click();
        }
        let world = game.frames(90).app.world_mut();
        let mut chips = world.query_filtered::<&Transform, With<Debris>>();
        let depths: Vec<_> = chips.iter(world).map(|chip| water::surface_height(6) - chip.translation.y).collect();
        assert!(!depths.is_empty() && depths.iter().all(|depth| (depth.abs() < 0.3) == floats), "{name}: {depths:?}");
    }
}

#[test]
fn new_starts_on_the_dry_land_of_an_island_or_on_the_jetty_of_an_open_sea() {
    for landscape in ["Island", "Open sea"] {
        let mut game = Game::with("");
        game.key(Escape).choose("New…").choose(landscape).choose("Width −").choose("Roll the dice");
        assert!(!game.shows("Seed 1."));
        game.choose("Start").wait_for_disk().frames(40);
        assert_eq!((game.build().size(), game.build().count() > 0), (IVec3::new(3, 1, 4), landscape == "Island"));
        assert!(game.feet().y > water::surface_height(game.build().sea().into()) && game.has_workshop());
    }
}

#[test]
fn a_player_on_the_jetty_rises_with_it() {
    let mut game = Game::with_file("(version: 2, sea: 6, blocks: [])");
    let before = game.frames(20).feet().y;
    game.key(Escape).choose("Sea level…").choose("Higher").choose("Higher").choose("Higher").choose("Done").frames(60);
    let rise = (game.build().sea() - 6) as f32 * crate::space::CELL;
    assert!(rise > 1.0 && (game.feet().y - before - rise).abs() < 0.1, "{}", game.feet());
}

#[test]
fn a_click_on_a_tools_mode_chooses_it() {
    let mut game = Game::orbiting("");
    assert!(game.take("Land").frames(2).choose("Smooth").shows("hold to smooth"));
}

#[test]
fn a_house_that_is_aimed_at_a_cliff_is_dug_into_it() {
    let mut game = Game::with(r#"(kind: "rock", at: (0, 0, 0), repeat: (32, 14, 10))"#);
    game.key(Digit5).look_at([8.0, 3.0, 5.0]).click().frames(5);
    let houses = Vec::from_iter(game.placed().into_iter().filter(|(kind, _)| kind == "house"));
    assert!(matches!(houses[..], [(_, at)] if at[1] > 4), "{houses:?}");
}
