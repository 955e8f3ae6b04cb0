mod damage;
mod kills;

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::build::Build;
use crate::edit::Edit;
use crate::files::{BuildOperation, Packs};
use crate::session::{Command, PACE, Request, RequestId, Update};
use crate::testing::{Dice, any_command, block, from_environment, placed};

const START: &str = r#"(kind: "cube", at: (6, 0, 6), repeat: (2, 2, 1)), (kind: "knight", at: (4, 0, 9))"#;

/// A home that has a saved build with these entries, and that build's path.
fn home_with(entries: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = Home::at(folder.path()).new_path("Yard");
    crate::files::write_atomically(&path, format!("(version: 1, blocks: [{entries}])").as_bytes()).unwrap();
    (folder, path)
}

/// An open build, as the game has it.
struct Playing {
    autosaver: Autosaver,
    session: StartedSession,
    next_id: RequestId,
    warnings: Vec<String>,
}

impl Playing {
    /// Opens a build as a game that has just started does.
    fn open(folder: &Path, path: &Path) -> Self {
        Self::with_packs(folder, path, &Packs::default())
    }

    fn with_packs(folder: &Path, path: &Path, packs: &Packs) -> Self {
        let home = Home::at(folder);
        let warnings = recover_journals(&home);
        Self::start(&home, home.open(path, packs).unwrap(), warnings)
    }

    fn start(home: &Home, mut opened: Opened, mut warnings: Vec<String>) -> Self {
        let (autosaver, session) = Autosaver::start(home, &mut opened);
        warnings.append(&mut opened.warnings);
        Self { autosaver, session, next_id: RequestId(0), warnings }
    }

    fn build(&self) -> &Build {
        &self.session.state.build
    }

    /// The build's text, which leaves out the kinds that it does not need.
    fn text(&self) -> String {
        Document::new(self.build().clone()).to_ron().unwrap()
    }

    fn receive(&mut self) -> Update {
        let update = self.session.thread.receive(Instant::now() + Duration::from_secs(60)).unwrap().unwrap();
        self.session.state = update.state.clone();
        update
    }

    /// Sends a command, and says whether it was carried out.
    fn ask(&mut self, command: impl Into<Command>) -> bool {
        self.next_id = self.next_id.next();
        self.session.thread.submit(Request::new(self.session.author, self.next_id, command.into()));
        self.receive().answer.unwrap().outcome.is_ok()
    }

    fn place(&mut self, x: i32) {
        assert!(self.ask(Edit::Place(block("voxel", [x, 0, 0]))));
    }

    /// Sends a random command, or lets knights take a step.
    fn do_anything(&mut self, dice: &mut Dice) {
        if dice.below(4) == 0 {
            self.session.thread.tick(PACE, None);
            self.receive();
        } else {
            self.ask(any_command(dice, &self.session.state.build));
        }
    }

    /// The build's text at each point of its history, from the last that can be redone back to the first.
    fn history(&mut self) -> Vec<String> {
        let redone = std::iter::from_fn(|| self.ask(Command::Redo).then_some(())).count();
        let mut texts = vec![self.text()];
        while self.ask(Command::Undo) {
            texts.push(self.text());
        }
        (redone..texts.len() - 1).for_each(|_| assert!(self.ask(Command::Redo)));
        texts
    }

    /// Ends without writing anything more.
    fn crash(self) {
        self.autosaver.document().unwrap();
        self.autosaver.journal.lock().crash();
    }
}

fn files_in(folder: &Path, name: &str) -> Vec<PathBuf> {
    fs::read_dir(folder.join(name)).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn journal_in(folder: &Path) -> PathBuf {
    files_in(folder, "journals").into_iter().find(|path| path.extension().unwrap() == "journal").unwrap()
}

#[test]
fn after_any_edits_and_a_crash_or_a_quit_the_work_comes_back_with_its_history() {
    for seed in 1..=from_environment("BLOCKYARD_SEEDS", 12) {
        let ((folder, path), mut dice) = (home_with(START), Dice(seed));
        let mut game = Playing::open(folder.path(), &path);
        for _ in 0..3 {
            for _ in 0..dice.below(90) {
                game.do_anything(&mut dice);
                match dice.below(60) {
                    0 => assert_eq!(game.autosaver.autosave(), Ok(None)),
                    1 => assert_eq!(game.autosaver.save("Yard".to_owned(), path.clone()), Ok(None)),
                    _ => {}
                }
            }
            let (text, history) = (game.text(), game.history());
            let has_unsaved_work = game.autosaver.journal.lock().has_unsaved_work();
            if dice.below(2) == 0 {
                game.autosaver.close().unwrap();
            }
            game.crash();
            game = Playing::open(folder.path(), &path);
            assert_eq!((game.text(), &game.warnings), (text.clone(), &vec![]), "seed {seed}");
            assert_eq!(game.history(), if has_unsaved_work { history } else { vec![text] }, "seed {seed}");
        }
    }
}

#[test]
fn an_edit_adds_the_same_few_bytes_to_the_journal_whatever_the_size_of_the_build() {
    let growth = |entries: &str| {
        let (folder, path) = home_with(entries);
        let mut game = Playing::open(folder.path(), &path);
        game.place(0);
        let length = || fs::metadata(journal_in(folder.path())).unwrap().len();
        let before = length();
        game.place(1);
        length() - before
    };
    let scattered =
        |index| format!(r##"(kind: "voxel", at: ({}, 9, {}), colour: "#{index:06x}"),"##, index % 32, index / 32);
    let bytes = growth("");
    assert!(bytes < 100 && bytes == growth(&(0..1000).map(scattered).collect::<String>()), "{bytes}");
}

#[test]
fn a_journal_does_not_grow_for_ever() {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    for _ in 0..2000 {
        game.place(0);
        game.ask(Command::Undo);
    }
    assert!(fs::metadata(journal_in(folder.path())).unwrap().len() < 20_000);
}

#[test]
fn the_autosave_follows_after_a_while_and_goes_when_all_is_undone() {
    let ((folder, path), now) = (home_with(""), Instant::now());
    let mut game = Playing::open(folder.path(), &path);
    let autosaves_at = |game: &mut Playing, seconds| {
        assert_eq!(game.autosaver.upkeep(now + Duration::from_secs(seconds)), None);
        files_in(folder.path(), "autosave").len()
    };
    game.place(0);
    assert_eq!([0, 9, 10].map(|seconds| autosaves_at(&mut game, seconds)), [0, 0, 1]);
    game.ask(Command::Undo);
    assert_eq!([11, 3600].map(|seconds| autosaves_at(&mut game, seconds)), [1, 0]);
}

#[test]
fn work_that_was_undone_just_before_a_crash_does_not_come_back_from_the_autosave() {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    game.place(0);
    game.autosaver.autosave().unwrap();
    game.ask(Command::Undo);
    game.crash();
    assert_eq!(Playing::open(folder.path(), &path).build().count(), 0);
}

#[test]
fn a_build_that_was_never_saved_is_the_last_build_after_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    let mut game = Playing::open(folder.path(), &home.new_path("Fresh"));
    game.place(3);
    game.crash();
    assert_eq!(recover_journals(&home), [""; 0]);
    let last = home.open_last(&Packs::default()).unwrap().document;
    assert_eq!((&*last.name, placed(&last.build)), ("Fresh", vec!["voxel 3 0 0".to_owned()]));
}

#[test]
fn a_second_window_leaves_the_firsts_journal_alone_and_both_their_work_outlives_a_crash() {
    let (folder, path) = home_with("");
    let mut first = Playing::open(folder.path(), &path);
    first.place(1);
    let mut second = Playing::open(folder.path(), &path);
    assert_eq!(second.build().count(), 0);
    second.place(2);
    first.place(3);
    [first, second].into_iter().for_each(Playing::crash);

    let game = Playing::open(folder.path(), &path);
    let other = Playing::open(folder.path(), &Home::at(folder.path()).path_for("Yard (other version)"));
    assert_eq!((game.build().count(), other.build().count(), game.warnings.len()), (1, 2, 1));
}

#[test]
fn a_file_that_was_edited_after_the_crash_opens_and_the_journals_work_becomes_a_copy() {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    game.place(1);
    game.crash();
    fs::write(&path, r#"(version: 1, blocks: [(kind: "cone", at: (0, 0, 0))])"#).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(placed(Playing::open(folder.path(), &path).build()), ["cone 0 0 0"]);
    let copy = Playing::open(folder.path(), &Home::at(folder.path()).path_for("Yard (recovered)"));
    assert_eq!(placed(copy.build()), ["voxel 1 0 0"]);
}

#[test]
fn a_history_is_not_used_with_an_autosave_that_was_edited_by_hand() {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    game.place(1);
    game.autosaver.close().unwrap();
    let autosave = &files_in(folder.path(), "autosave")[0];
    fs::write(autosave, fs::read_to_string(autosave).unwrap().replace("(1, 0, 0)", "(2, 0, 0)")).unwrap();
    let mut game = Playing::open(folder.path(), &path);
    assert_eq!((game.ask(Command::Undo), placed(game.build())), (false, vec!["voxel 2 0 0".to_owned()]));
}

#[test]
fn a_history_follows_its_build_through_a_rename_and_the_trash_and_outlives_its_pack() {
    let ((folder, path), mut packs) = (home_with(""), Packs::default());
    packs.insert("mine", r#"(version: 1, kinds: [(name: "urn")])"#, &[]).unwrap();
    let mut game = Playing::with_packs(folder.path(), &path, &packs);
    let urn = crate::build::Block { kind: game.build().catalog().find("urn").unwrap(), ..block("voxel", [0; 3]) };
    assert!(game.ask(Edit::Place(urn)) && game.ask(Edit::Remove(urn)));
    game.autosaver.close().unwrap();
    let operations = [BuildOperation::Rename("Other".to_owned()), BuildOperation::Delete, BuildOperation::Undelete];
    let path = operations.iter().fold(path, |path, operation| game.autosaver.home.manage(&path, operation).unwrap());
    let mut game = Playing::open(folder.path(), &path);
    assert_eq!((game.ask(Command::Undo), placed(game.build())), (true, vec!["urn 0 0 0".to_owned()]));
}

#[test]
fn an_edit_that_is_answered_after_the_last_autosave_is_still_kept() {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    game.place(1);
    game.autosaver.close().unwrap();
    game.place(2);
    game.crash();
    let game = Playing::open(folder.path(), &path);
    assert_eq!((game.build().count(), game.warnings), (2, vec![]));
}

#[test]
fn a_journal_that_cannot_be_written_is_reported_once_and_begins_again_when_it_can() {
    let (folder, path) = home_with("");
    fs::write(folder.path().join("journals"), "a file where the folder should be").unwrap();
    let mut game = Playing::open(folder.path(), &path);
    game.place(1);
    assert!(matches!(game.autosaver.upkeep(Instant::now()), Some(Trouble::Journal(_))));
    assert_eq!(game.autosaver.upkeep(Instant::now()), None);
    fs::remove_file(folder.path().join("journals")).unwrap();
    game.autosaver.autosave().unwrap();
    game.place(2);
    game.crash();
    assert_eq!(Playing::open(folder.path(), &path).build().count(), 2);
}

#[test]
fn a_journal_that_could_not_be_read_for_its_pictures_is_not_written_and_the_player_is_told() {
    let ((folder, path), mut packs) = (home_with(""), Packs::default());
    let kinds = r#"(version: 1, kinds: [(name: "poster", texture: "a.png")])"#;
    packs.insert("mine", kinds, &[("a.png", &crate::testing::png(8, 0))]).unwrap();
    let home = Home::at(folder.path());
    let mut opened = home.open(&path, &packs).unwrap();
    opened.document.build.file_limits.pixels = 7;
    let mut game = Playing::start(&home, opened, Vec::new());
    game.place(0);
    let trouble = game.autosaver.upkeep(Instant::now());
    assert!(matches!(&trouble, Some(Trouble::Journal(error)) if error.to_string().contains("large pictures")));
    game.autosaver.close().unwrap();
    game.crash();
    let game = Playing::with_packs(folder.path(), &path, &packs);
    assert_eq!((game.build().count(), game.warnings), (1, vec![]));
}

#[test]
fn a_walk_that_ends_where_it_began_is_a_step_of_the_history_that_comes_back() {
    let (folder, path) = home_with(r#"(kind: "knight", at: (4, 0, 4))"#);
    let mut game = Playing::open(folder.path(), &path);
    let (text, legs) = (game.text(), |game: &Playing| game.build().blocks().next().unwrap());
    assert!([3, 4].into_iter().all(|z| game.ask(Edit::Step(legs(&game), crate::space::Cell::new(4, 0, z)))));
    assert_eq!(game.text(), text);
    for command in [Command::Undo, Command::Redo, Command::Undo] {
        game.crash();
        game = Playing::open(folder.path(), &path);
        assert!(game.warnings.is_empty() && game.ask(command));
    }
}

#[test]
fn a_journal_that_has_failed_is_not_taken_for_a_crashed_games_and_does_not_outlast_a_save() {
    let (folder, path) = home_with("");
    let mut game = Playing::open(folder.path(), &path);
    game.place(1);
    game.autosaver.journal.lock().fail(std::io::ErrorKind::StorageFull.into());
    game.place(2);
    assert!(recover_journals(&Home::at(folder.path())).is_empty() && files_in(folder.path(), "autosave").is_empty());
    game.autosaver.save("Yard".to_owned(), path.clone()).unwrap();
    game.autosaver.journal.lock().crash();
    let game = Playing::open(folder.path(), &path);
    assert_eq!((game.build().count(), game.warnings), (2, vec![]));
}

#[cfg(unix)]
#[test]
fn no_copy_of_a_private_build_can_be_read_by_anyone_else() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, path) = home_with("");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    let mut game = Playing::open(folder.path(), &path);
    let home = game.autosaver.home.clone();
    game.place(1);
    fs::write(&path, "(version: 1, blocks: []) // changed meanwhile").unwrap();
    game.autosaver.save("Yard".to_owned(), path.clone()).unwrap().expect("the other version is kept");
    game.autosaver.save("Again".to_owned(), home.new_path("Again")).unwrap();
    game.place(2);
    game.autosaver.close().unwrap();
    game.place(3);
    home.preview(&path, &Packs::default()).unwrap();
    for operation in [BuildOperation::Duplicate("Copy".to_owned()), BuildOperation::Restore("Old".to_owned())] {
        home.manage(&path, &operation).unwrap();
    }

    let files = ["builds", "autosave", "journals", "thumbnails"].map(|name| files_in(folder.path(), name));
    assert_eq!(files.each_ref().map(Vec::len), [6, 1, 3, 1], "{files:?}");
    for file in files.iter().flatten().filter(|file| file.extension().unwrap() != "lock") {
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o600, "{file:?}");
    }
}

#[test]
fn the_mirror_and_a_knights_orders_outlast_a_crash() {
    use crate::edit::Mirror;
    use crate::session::Order;

    let (folder, path) = home_with(START);
    let mut playing = Playing::open(folder.path(), &path);
    let goal = Order::GoTo(crate::space::Cell::new(20, 0, 20));
    for (steps, mirror, order) in [
        (0, Some(Mirror::east_west(24)), Order::Wander),
        (3, Some(Mirror::north_south(7)), goal),
        (0, None, Order::Halt),
    ] {
        playing.place(steps + i32::from(mirror.is_none()));
        let legs = playing.build().blocks_of(|kind| kind.climbs().is_some()).next().unwrap();
        assert!(playing.ask(Command::Order(legs, order)));
        for _ in 0..steps {
            playing.session.thread.tick(PACE, None);
            playing.receive();
        }
        playing.autosaver.pose().update(|pose| pose.mirror = mirror);
        assert_eq!(playing.autosaver.upkeep(Instant::now()), None);
        playing.crash();

        playing = Playing::open(folder.path(), &path);
        let orders = Vec::from_iter(playing.session.state.orders.iter().map(|&(_, order)| order));
        assert_eq!(orders, Vec::from_iter(Some(order).filter(|&order| order != Order::Halt)));
        assert_eq!(playing.autosaver.pose().get().mirror, mirror);
    }
}
