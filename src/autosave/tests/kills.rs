//! A running session whose process is really killed.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

const KILLS: u64 = 200;
/// The variable that tells the test's own program to be the one that is killed. It names the home.
const HOME_OF_VICTIM: &str = "BLOCKYARD_EDIT_FOREVER";

fn seed_of(kill: u64) -> Dice {
    Dice(1000 + kill)
}

/// Edits at random, and prints a line after each answer. Another thread autosaves all the while.
fn edit_forever(folder: &Path, mut dice: Dice) -> ! {
    let mut game = Playing::open(folder, &Home::at(folder).path_for("Yard"));
    let (journal, pose) = (game.autosaver.journal.clone(), game.autosaver.pose());
    let (home, session) = (game.autosaver.home.clone(), game.session.thread.reader());
    let mut autosaver = Autosaver { home, session, journal, pose, covered: None, due: None, wait: Duration::ZERO };
    std::thread::spawn(move || {
        loop {
            assert_eq!(autosaver.upkeep(Instant::now()), None);
            std::thread::sleep(Duration::from_millis(5));
        }
    });
    loop {
        game.do_anything(&mut dice);
        eprintln!("answered");
    }
}

#[test]
fn a_session_killed_at_any_moment_loses_no_edit_that_was_answered() {
    if let Some(folder) = std::env::var_os(HOME_OF_VICTIM) {
        edit_forever(folder.as_ref(), seed_of(from_environment("BLOCKYARD_KILL", 0)));
    }
    let mut moments = Dice(1);
    for kill in 0..KILLS {
        let (folder, path) = home_with(START);
        let mut victim = std::process::Command::new(std::env::current_exe().unwrap());
        victim.args(["--nocapture", "a_session_killed_at_any_moment"]).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut victim =
            victim.env(HOME_OF_VICTIM, folder.path()).env("BLOCKYARD_KILL", kill.to_string()).spawn().unwrap();
        let mut lines = BufReader::new(victim.stderr.take().unwrap()).lines().map(Result::unwrap);
        let mut printed: Vec<_> = lines.by_ref().take(1 + moments.below(120)).collect();
        std::thread::sleep(Duration::from_micros(moments.below(5000) as u64));
        victim.kill().and_then(|()| victim.wait()).unwrap();
        printed.extend(lines);
        assert!(printed.iter().all(|line| "answered".starts_with(line)), "{printed:?}");

        // The same commands give the same builds, so an undisturbed run tells what must be there. The kill may also
        // have come between the next change and its answer.
        let ((twins_folder, twins_path), mut dice) = (home_with(START), seed_of(kill));
        let mut twin = Playing::open(twins_folder.path(), &twins_path);
        printed.iter().for_each(|_| twin.do_anything(&mut dice));
        let answered = twin.text();
        twin.do_anything(&mut dice);
        let recovered = Playing::open(folder.path(), &path);
        assert!([answered, twin.text()].contains(&recovered.text()), "kill {kill}, after {} answers", printed.len());
        // A kill just after an autosave is written makes that look like another program's, and a spare copy is kept.
        assert!(recovered.warnings.iter().all(|warning| warning.contains("other version")), "{:?}", recovered.warnings);
        [twin, recovered].into_iter().for_each(Playing::crash);
    }
}

#[test]
fn an_undo_that_overtakes_an_autosave_outlasts_a_crash_before_that_autosave_is_noted() {
    let (folder, path) = home_with(START);
    let mut game = Playing::open(folder.path(), &path);
    let saved = game.text();
    game.place(0);
    let (overtaken, _) = game.autosaver.document().unwrap();
    game.autosaver.journal.lock().set_autosaving(true);
    assert!(game.ask(Command::Undo));
    game.autosaver.home.autosave(&overtaken, &path).unwrap();
    game.crash();
    assert_eq!(Playing::open(folder.path(), &path).text(), saved);
}
