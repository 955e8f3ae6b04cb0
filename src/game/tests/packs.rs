use std::fs;

use KeyCode::*;

use super::*;

fn write_pack(game: &Game, text: &str) {
    crate::files::write_atomically(&game.home.path().join("packs/mine/pack.ron"), text.as_bytes()).unwrap();
}

/// The padding changes the file's size too, for file systems whose times are coarse.
fn write_coffer(game: &Game, width: usize) {
    write_pack(game, &format!("(version: 1, kinds: [(name: \"coffer\", size: ({width}, 1, 1))]){}", " ".repeat(width)));
}

fn coffer_width(game: &Game) -> Option<i32> {
    let catalog = game.build().catalog();
    catalog.find("coffer").map(|id| catalog[id].size().x)
}

/// A coffer in the build and one in the hand, with a voxel two cells east of the first.
fn with_a_coffer() -> Game {
    let mut game = Game::with(r#"(kind: "voxel", at: (14, 0, 10))"#);
    write_coffer(&game, 1);
    game.until_told("Read from your packs: coffer")
        .key(KeyB)
        .choose("coffer")
        .key(Escape)
        .look_at([6.25, 0.0, 5.25])
        .click();
    assert_eq!(game.placed()[0], placed("coffer", [12, 0, 10]));
    game
}

#[test]
fn saving_a_pack_updates_its_blocks_and_undo_takes_that_back() {
    let mut game = with_a_coffer();
    write_coffer(&game, 2);
    game.until("the coffer grows", |game| coffer_width(game) == Some(2));
    assert_eq!(game.blocks()[0].kind, game.held().kind);
    assert_eq!(coffer_width(game.shortcut(KeyZ).frames(60)), Some(1));
    assert_eq!(game.look_at([9.25, 0.0, 5.25]).click().placed().len(), 3, "the hand follows the kind back");
}

#[test]
fn an_update_that_would_overlap_and_a_bad_pack_both_change_nothing() {
    let mut game = with_a_coffer();
    write_coffer(&game, 3);
    game.until_told("the coffer at (12, 0, 10) would overlap the voxel at (14, 0, 10)");
    write_pack(&game, "(version: 1,\nkinds: [(nam: 3)])");
    game.until_told("pack.ron: line 2");
    assert_eq!((coffer_width(&game), game.placed().len()), (Some(1), 2));
}

#[test]
fn a_script_reloads_with_its_pack_and_its_messages_and_errors_reach_the_player() {
    let mut game = Game::with("");
    let write_script = |game: &Game, body: &str| {
        let source = format!(
            "define_kind {{ name = 'bell', verb = 'ring', on_use = 'ring', on_remove = 'ring' }}\nfunction ring() {body} end"
        );
        crate::files::write_atomically(&game.home.path().join("packs/mine/bell.lua"), source.as_bytes()).unwrap();
    };
    write_script(&game, "print('Ding', 2, nil)");
    write_pack(&game, r#"(version: 1, script: "bell.lua")"#);
    game.until_told("Read from your packs: bell")
        .key(KeyB)
        .choose("bell")
        .key(Escape)
        .look_at([6.25, 0.0, 5.25])
        .click()
        .key(KeyQ);
    assert!(game.shows("ring") && game.key(KeyE).was_told("Ding 2 nil"));

    let old = game.blocks()[0].kind;
    write_script(&game, "error('it is cracked')");
    game.until("the bell is updated", |game| game.blocks()[0].kind != old);
    assert!(game.key(KeyE).was_told("Nothing was changed: pack \"mine\", bell.lua line 2: it is cracked"));
    assert!(game.mouse(MouseButton::Right).placed().is_empty() && game.was_told("Removed, though a hook failed"));
}

#[test]
fn e_on_a_sapling_grows_a_tree_in_one_undo_step() {
    let mut game = Game::with(r#"(kind: "sapling", at: (16, 0, 10))"#);
    assert!(game.look_at([8.25, 0.25, 5.25]).key(KeyE).placed().contains(&placed("log", [16, 0, 10])));
    assert_eq!(game.shortcut(KeyZ).placed(), [placed("sapling", [16, 0, 10])]);
}

#[test]
fn an_embedded_kind_wins_until_the_player_updates_it_and_outlives_its_pack() {
    let mut game = with_a_coffer();
    game.shortcut(KeyS).until_told("Saved");
    write_coffer(&game, 2);
    let mut game = Game::start(game.home, None);
    assert_eq!(coffer_width(game.frames(60)), Some(1));
    assert!(game.was_told("keeps its own coffer"));
    game.key(KeyB).choose("Update this build's blocks from your packs").shortcut(KeyS).until_told("Saved");

    fs::remove_dir_all(game.home.path().join("packs")).unwrap();
    let game = game.restart();
    assert_eq!((coffer_width(&game), game.placed()[0].clone()), (Some(2), placed("coffer", [12, 0, 10])));
}
