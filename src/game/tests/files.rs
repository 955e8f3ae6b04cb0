use std::fs;

use KeyCode::*;
use bevy::window::WindowCloseRequested;

use super::*;
use crate::game::scene::Sections;
use crate::mesh::{self, LevelOfDetail, PackedSection};

/// A game with one cube that is not saved yet.
fn with_unsaved_cube() -> (Game, Vec<Placed>) {
    let mut game = Game::with("");
    game.key(Digit1).look_at([6.0, 0.0, 5.0]).click().key(KeyQ);
    (game, vec![placed("cube", [11, 0, 9])])
}

fn start_an_empty_yard(game: &mut Game) -> &mut Game {
    game.key(Escape).choose("New…").choose("Start")
}

#[test]
fn saving_while_carrying_loses_no_block() {
    let (mut game, cube) = with_unsaved_cube();
    game.look_at([6.0, 0.5, 5.0]).click().look_at([10.0, 0.0, 3.0]).shortcut(KeyS).until_told("Saved yard.ron");
    assert_eq!((placed_in_file(&game.path()), game.held_kind()), (cube, Some("cube")));
    assert!(!game.has_unsaved_work());
}

#[test]
fn after_a_crash_the_latest_edit_comes_back_and_can_be_undone_and_redone() {
    let (game, cube) = with_unsaved_cube();
    let mut game = game.crash_and_restart();
    assert_eq!((game.placed(), placed_in_file(&game.path())), (cube.clone(), vec![]));
    assert!(game.was_told("unsaved work is back") && game.has_unsaved_work());
    assert_eq!(game.shortcut(KeyZ).placed(), []);
    assert_eq!(game.crash_and_restart().shortcut(KeyY).placed(), cube);
}

/// What is in the home's only autosave, if there is one.
fn autosaved(home: &Path) -> Option<Vec<Placed>> {
    let files = fs::read_dir(home.join("autosave")).ok()?.map(|entry| entry.unwrap().path());
    files.into_iter().find(|path| path.extension() == Some("ron".as_ref())).map(|path| placed_in_file(&path))
}

#[test]
fn an_exit_that_runs_no_more_frames_still_autosaves() {
    let (mut game, cube) = with_unsaved_cube();
    // This is what winit's runner does on Cmd+Q, and after the renderer has failed.
    game.app.world_mut().clear_all();
    assert_eq!(autosaved(game.home.path()), Some(cube));
}

#[test]
fn the_autosave_is_written_while_no_frames_run() {
    let (game, cube) = with_unsaved_cube();
    let mut waits = (0..600).map(|_| std::thread::sleep(Duration::from_millis(100)));
    assert_eq!(waits.find_map(|()| autosaved(game.home.path())), Some(cube));
}

#[test]
fn work_that_was_discarded_does_not_come_back_after_a_crash() {
    let (mut game, _) = with_unsaved_cube();
    let path = game.path();
    start_an_empty_yard(&mut game).choose("Discard").wait_for_disk();
    let game = game.crash_and_restart();
    assert_eq!((game.path(), game.placed()), (path, vec![]));
}

#[test]
fn closing_the_window_keeps_the_work_the_viewpoint_and_the_hotbar() {
    let (mut game, cube) = with_unsaved_cube();
    let (window, view) = (
        game.window,
        game.key(KeyB).frames(2).choose("gate").key(Escape).hold(KeyA, 0.3).frames(40).player::<Body>().saved_view(),
    );
    assert!(game.send(WindowCloseRequested { window }).frames(1).app.should_exit().is_some());
    let mut game = game.restart();
    assert_eq!((game.placed(), game.player::<Body>().saved_view()), (cube, view));
    assert_eq!(game.key(Digit1).held_kind(), Some("gate"));
}

#[test]
fn quitting_waits_once_if_the_work_cannot_be_kept() {
    let (mut game, _) = with_unsaved_cube();
    fs::write(game.home.path().join("autosave"), "a file where the folder should be").unwrap();
    let window = game.window;
    assert!(game.send(WindowCloseRequested { window }).frames(1).app.should_exit().is_none());
    assert!(game.frames(1).was_told("not safe yet"));
    game.key(Digit2).look_at([10.0, 0.0, 5.0]).click();
    assert!(game.send(WindowCloseRequested { window }).frames(1).app.should_exit().is_none(), "this is other work");
    assert!(game.send(WindowCloseRequested { window }).frames(1).app.should_exit().is_some());
}

#[test]
fn starting_another_build_asks_about_unsaved_work() {
    let (mut game, cube) = with_unsaved_cube();
    let path = game.path();
    assert_eq!(start_an_empty_yard(&mut game).screen(), Screen::Unsaved);
    assert_eq!(game.choose("Cancel").choose("Cancel").choose("Resume").placed(), cube);

    start_an_empty_yard(&mut game).choose("Save").wait_for_disk();
    assert_eq!((game.screen(), game.placed(), placed_in_file(&path)), (Screen::Scene, vec![], cube.clone()));

    game.key(Digit2).look_at([6.0, 0.0, 5.0]).click().shortcut(KeyO).choose("yard").choose("Discard").wait_for_disk();
    assert_eq!((game.placed(), game.held_kind()), (cube, None));
    assert_eq!(crate::files::Home::at(game.home.path()).list().len(), 1, "the discarded build is gone");
}

#[test]
fn a_failed_save_says_why_and_does_not_go_on_to_leave() {
    let (mut game, cube) = with_unsaved_cube();
    fs::create_dir(game.path().with_added_extension("bak")).unwrap();
    start_an_empty_yard(&mut game).choose("Save").wait_for_disk();
    assert!(game.was_told("Not saved") && game.was_told("it is a folder"));
    assert_eq!((game.screen(), game.placed(), placed_in_file(&game.path())), (Screen::Scene, cube, vec![]));
    fs::remove_dir(game.path().with_added_extension("bak")).unwrap();
    assert!(game.shows("Not saved") && !game.shortcut(KeyS).until_told("Saved yard").shows("Not saved"));
}

#[test]
fn a_bad_file_leaves_the_open_build_untouched() {
    let mut game = Game::with(r#"(kind: "cone", at: (0, 0, 0))"#);
    let (window, path_buf) = (game.window, game.home.path().join("bad.ron"));
    fs::write(&path_buf, "(version: 1,\nblocs: [])").unwrap();
    game.send(FileDragAndDrop::DroppedFile { window, path_buf }).until_told("bad.ron: line 2");
    assert_eq!((game.screen(), game.placed()), (Screen::Scene, vec![placed("cone", [0, 0, 0])]));
}

#[test]
fn save_as_treats_a_name_as_text_and_replaces_no_other_build() {
    let (mut game, cube) = with_unsaved_cube();
    let builds = game.home.path().canonicalize().unwrap().join("builds");
    fs::create_dir(&builds).unwrap();
    fs::write(builds.join("my fort.ron"), "someone else's").unwrap();
    game.key(Escape).choose("Save as…").type_in("../my/fort").key(Enter).until_told("Saved");
    assert_eq!((game.path(), &*game.get::<BuildFile>().name), (builds.join("my fort 2.ron"), "../my/fort"));
    assert_eq!(placed_in_file(&game.path()), cube);
    assert_eq!(fs::read_to_string(builds.join("my fort.ron")).unwrap(), "someone else's");
}

#[test]
fn a_build_of_many_parcels_is_meshed_whole() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("wide.ron");
    fs::write(
        &file,
        r#"(version: 1, parcels: (4, 1, 4), blocks: [(kind: "voxel", at: (0, 9, 0), repeat: (128, 1, 128))])"#,
    )
    .unwrap();
    let mut game = Game::start(home, Some(&file));
    game.until("the meshes are made", |game| {
        game.get::<Sections>().triangles() > 0 && game.get::<Sections>().pending() == 0
    });
    let sections = game.get::<Sections>();
    let (build, light) = (sections.drawn(), crate::light::Light::of(sections.drawn()));
    assert_eq!(mesh::sections(build).len(), 16);
    for section in mesh::sections(build) {
        let load = PackedSection::of(build, section, Some(light.grid()), LevelOfDetail::Full).load();
        assert!(load.quads >= 2 && sections.queue().held_of(section) == Some(load), "{section:?}");
    }
}

#[test]
fn a_file_that_an_editor_changed_meanwhile_is_kept_beside_the_save_with_a_message() {
    let (mut game, cube) = with_unsaved_cube();
    fs::write(game.path(), r#"(version: 1, blocks: [(kind: "cone", at: (0, 0, 0))])"#).unwrap();
    game.shortcut(KeyS).until_told("Something else had changed this build");
    let other = game.home.path().join("builds/yard (other version).ron");
    assert_eq!((placed_in_file(&game.path()), placed_in_file(&other)), (cube, vec![placed("cone", [0, 0, 0])]));
}
