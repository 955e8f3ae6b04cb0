use KeyCode::*;

use super::*;

const CUBE: &str = r#"(kind: "cube", at: (4, 0, 4))"#;

impl Game {
    fn manage(&mut self, stem: &str) -> &mut Self {
        self.shortcut(KeyO).wait_for_disk().choose(&format!("{stem}: more"))
    }

    fn pictures(&mut self) -> usize {
        let world = self.app.world_mut();
        let images: Vec<_> = world.query::<&ImageNode>().iter(world).map(|node| node.image.clone()).collect();
        let images = images.iter().filter_map(|image| self.get::<Assets<Image>>().get(image));
        images.filter(|image| image.size() == crate::files::Preview::SIZE).count()
    }
}

#[test]
fn the_list_has_pictures_dates_samples_and_each_builds_own_name() {
    let mut game = Game::with(CUBE);
    game.key(Escape).choose("Save as…").type_in("../お城/v1.2").key(Enter).until_told("Saved").shortcut(KeyO);
    game.until("two builds and four samples have pictures", |game| game.pictures() == 6);
    assert!(game.shows("../お城/v1.2") && game.shows("Today, ") | game.shows("Yesterday, "));
    assert!(game.choose("Sample: Castle").wait_for_disk().placed().len() > 100);
}

#[test]
fn renaming_the_open_build_keeps_its_unsaved_work_and_its_history() {
    let mut game = Game::with(CUBE);
    game.key(Escape)
        .choose("Save as…")
        .type_in("Old")
        .key(Enter)
        .until_told("Saved")
        .key(Digit2)
        .look_at([8.0, 0.0, 4.0])
        .click();
    game.manage("Old").type_in("New").key(Enter).until_told("Renamed");
    assert!(game.path().ends_with("builds/New.ron") && !game.path().with_file_name("Old.ron").exists());
    assert_eq!(game.key(Escape).shortcut(KeyZ).shortcut(KeyY).placed().len(), 2);
    let mut game = game.restart();
    assert_eq!((game.placed().len(), &*game.get::<BuildFile>().name), (2, "New"));
    assert!(!game.shortcut(KeyS).until_told("Saved").was_told("Something else"));
}

#[test]
fn a_copy_and_the_backup_open_as_builds_of_their_own() {
    let mut game = Game::with(CUBE);
    game.key(Digit2).look_at([8.0, 0.0, 4.0]).click().shortcut(KeyS).until_told("Saved");
    game.manage("yard")
        .choose("Duplicate")
        .wait_for_disk()
        .choose("yard: more")
        .choose("Restore from backup")
        .wait_for_disk();
    assert_eq!(game.choose("yard (backup)").wait_for_disk().placed().len(), 1);
    assert_eq!(game.shortcut(KeyO).wait_for_disk().choose("yard copy").wait_for_disk().placed().len(), 2);
}

#[test]
fn deleting_the_open_build_leads_to_another_and_can_be_taken_back_with_its_unsaved_work() {
    let mut game = Game::with(CUBE);
    let path = game.key(Digit2).look_at([8.0, 0.0, 4.0]).click().path();
    game.manage("yard").choose("Delete").wait_for_disk();
    assert_eq!(game.screen(), Screen::Builds);
    assert!(!path.exists() && game.get::<BuildFile>().name == "Little island");
    let mut game = game.restart();
    game.shortcut(KeyO).wait_for_disk().choose("Bring back yard").wait_for_disk().choose("yard").wait_for_disk();
    assert_eq!((game.path(), game.placed().len()), (path, 2));
}
