//! What the game does between a request and its answer, and with a refusal.

use KeyCode::*;

use super::*;
use crate::edit::Edit;
use crate::game::scene::Sections;
use crate::game::session::{EditPreview, SessionLink};
use crate::game::step::Step;

/// Code that takes few steps and a long time: each turn of its loop reads four million bytes.
fn slow(turns: u32) -> String {
    format!("local text = string.rep('a', 4e6) for _ = 1, {turns} do utf8.len(text) end")
}

/// So many turns that only the limit on time, or Esc, ends the hook.
const ENDLESS: u32 = 100_000;

impl Game {
    /// A game whose pack has a gong, with these hooks running this code. The gong is in the hand, and on the shelves.
    fn with_a_gong(entries: &str, hooks: &str, code: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let script = format!("define_kind {{ name = 'gong', pile = true, {hooks} }}\nfunction ring() {code} end");
        let build = format!("(version: 1, blocks: [{entries}])");
        let pack = r#"(version: 1, script: "gong.lua")"#;
        for (path, text) in [("packs/mine/gong.lua", &*script), ("packs/mine/pack.ron", pack), ("yard.ron", &build)] {
            crate::files::write_atomically(&home.path().join(path), text.as_bytes()).unwrap();
        }
        let file = home.path().join("yard.ron");
        let mut game = Self::start(home, Some(&file));
        game.key(KeyB).choose("gong").key(Escape);
        game
    }

    /// From now on, frames wait for the session only as long as they do in the real game.
    fn without_waiting(&mut self) -> &mut Self {
        self.app.insert_resource(WaitInFrame::default());
        self
    }
}

#[test]
fn during_a_slow_hook_the_view_follows_the_mouse_and_after_half_a_second_esc_cancels() {
    let mut game = Game::with_a_gong("", "on_place = 'ring'", &slow(ENDLESS));
    game.look_at([6.25, 0.0, 5.25]).without_waiting().click();
    let yaw = game.player::<Body>().yaw;
    assert!(game.look_at([12.0, 0.0, 5.0]).player::<Body>().yaw < yaw - 0.5);
    assert!(!game.frames(15).shows("Esc cancels"), "it has taken less than half a second");
    assert!(game.frames(10).shows("Esc cancels") && game.shows("Building"));

    game.key(Escape).until_told("Cancelled: nothing was changed");
    assert_eq!((game.screen(), game.placed(), game.shows("Esc cancels")), (Screen::Scene, vec![], false));
    assert_eq!(game.key(Escape).screen(), Screen::Menu);
}

#[test]
fn a_slow_preview_holds_up_no_frame_and_can_be_cancelled() {
    let mut game = Game::with_a_gong("", "on_place = 'ring'", &slow(ENDLESS));
    game.key(KeyX).choose("Line").look_at([6.25, 0.0, 5.25]).without_waiting().click().frames(30);
    assert!(game.get::<EditPreview>().unfinished().is_some() && game.shows("Previewing"));
    game.key(Escape).until("the preview ends", |game| game.get::<EditPreview>().unfinished().is_none());
    assert!(game.screen() == Screen::Scene && game.shows("lay it") && !game.shows("Previewing"));
}

#[test]
fn a_preview_stays_until_its_edit_is_answered_and_a_save_waits_for_that_too() {
    let mut game = Game::with_a_gong("", "on_place = 'ring'", &slow(20));
    game.key(KeyX).choose("Line").look_at([6.25, 0.0, 5.25]).click().look_at([7.25, 0.0, 5.25]).frames(1);
    let drawn = |game: &Game| game.get::<Sections>().drawn().count();
    game.without_waiting().click().frames(8).shortcut(KeyS);
    game.until("it is answered", |game| {
        assert_eq!(drawn(game), 3);
        game.get::<SessionLink>().is_idle()
    });
    assert_eq!(placed_in_file(&game.until_told("Saved").path()).len(), 3);
}

#[test]
fn a_block_stays_in_the_hand_when_putting_it_down_is_refused() {
    let mut game = Game::with_a_gong(r#"(kind: "gong", at: (16, 0, 10))"#, "on_place = 'ring'", "error('cracked')");
    let gong = game.held().kind;
    game.look_at_fixture(Control::Shelf(gong)).click().look_at([6.25, 0.0, 5.25]).click();
    assert!(game.was_told("Nothing was changed") && game.held_kind() == Some("gong"));

    game.key(KeyQ).look_at([8.25, 0.25, 5.5]).click().look_at([6.25, 0.0, 5.25]).click();
    assert_eq!((game.held_kind(), game.placed()), (Some("gong"), vec![placed("gong", [16, 0, 10])]));
}

#[test]
fn a_weld_is_announced_only_once_the_session_has_made_it() {
    let mut game = Game::with(r#"(kind: "cube", at: (15, 0, 9)), (kind: "bar", at: (17, 0, 10))"#);
    game.key(KeyX).choose("Weld").look_at([8.0, 0.5, 5.5]).click().look_at([9.0, 0.25, 5.5]);
    // Another request gets there first, in the same frame.
    let bar = game.blocks()[1];
    let remove = move |mut link: ResMut<SessionLink>| {
        link.send(Edit::Remove(bar));
    };
    game.app.add_systems(Update, remove.run_if(run_once).in_set(Step::Act));
    assert!(game.click().was_told("no longer there") && !game.was_told("Welded"));
}

#[test]
fn an_edit_that_is_still_under_way_at_quitting_is_kept() {
    let mut game = Game::with_a_gong("", "on_place = 'ring'", &slow(30));
    game.look_at([6.25, 0.0, 5.25]).app.insert_resource(WaitInFrame(Duration::ZERO));
    let window = game.window;
    game.click().frames(8).shortcut(KeyS).send(bevy::window::WindowCloseRequested { window }).frames(1);
    assert_eq!(placed_in_file(&game.path()).len(), 1, "and so is a save that was waiting for it");
    assert_eq!(game.restart().placed(), [placed("gong", [12, 0, 10])]);
}

#[test]
fn opening_another_build_lets_go_of_a_kind_that_only_the_old_one_had() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("scripted.ron");
    std::fs::write(&file, include_str!("../../../tests/frozen/v1/scripted.ron")).unwrap();
    let mut game = Game::start(home, Some(&file));
    assert_eq!(game.key(KeyB).choose("bell").key(Escape).held_kind(), Some("bell"));
    assert_eq!(game.key(Escape).choose("New…").choose("Start").wait_for_disk().held_kind(), None);
}

#[test]
fn esc_during_a_stuck_hook_does_not_cancel_the_update_that_mends_it() {
    let mut game = Game::with_a_gong("", "on_place = 'ring'", &slow(ENDLESS));
    game.look_at([6.25, 0.0, 5.25]).without_waiting().click().frames(30);
    let mended = Edit::UpdateKinds(vec![crate::testing::custom(r#"(name: "gong")"#)]);
    game.app.world_mut().resource_mut::<SessionLink>().send(mended);
    game.key(Escape).until("both are answered", |game| game.get::<SessionLink>().is_idle());
    assert!(
        game.was_told("Cancelled")
            && game.click().until("it is put down", |game| game.placed().len() == 1).placed()[0].0 == "gong"
    );
}

#[test]
fn an_early_esc_or_an_undo_cancels_a_slow_edit_and_a_second_click_is_not_queued() {
    let mut game = Game::with_a_gong("", "on_place = 'ring'", &slow(ENDLESS));
    game.key(Digit1).look_at([10.0, 0.0, 5.0]).click().key(Digit9).look_at([6.25, 0.0, 5.25]).without_waiting();
    let cancels: [fn(&mut Game) -> &mut Game; 2] = [|game| game.key(Escape), |game| game.shortcut(KeyZ)];
    for cancel in cancels {
        assert!(game.click().frames(8).click().was_told("still being put down"));
        cancel(&mut game).until("it is answered", |game| game.get::<SessionLink>().is_idle());
        assert_eq!((game.screen(), game.placed().len(), game.was_told("Nothing was")), (Screen::Scene, 1, false));
    }
}
