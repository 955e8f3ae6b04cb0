//! `blockyard serve` and its guests. Each test runs in a network namespace that has only loopback.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdout, Stdio};
use std::time::Duration;

use blockyard::build::{Block, Refusal};
use blockyard::catalog::Colour;
use blockyard::edit::Edit;
use blockyard::net::{Event, Farewell, Guest, JoinError};
use blockyard::space::Cell;

use crate::network::in_a_private_network;
use crate::{blockyard, info, run};

const YARD: &str =
    r#"(version: 1, name: "Yard", view: (at: (3, 0, 3), yaw: 10, pitch: 0), blocks: [(kind: "urn", at: (9, 0, 9))])"#;

struct Server {
    process: Child,
    invites: Lines<BufReader<ChildStdout>>,
    log: Lines<BufReader<ChildStderr>>,
    invite: String,
}

impl Server {
    fn start(home: &Path) -> Self {
        let mut command = blockyard(home);
        command.args(["serve", "yard.ron", "--bind", "127.0.0.1:0"]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut invites = BufReader::new(process.stdout.take().unwrap()).lines();
        let (invite, log) = (invites.next().unwrap().unwrap(), BufReader::new(process.stderr.take().unwrap()).lines());
        Self { process, invites, log, invite }
    }

    /// Reads the log up to the line that has these words.
    fn logs(&mut self, words: &str) -> String {
        self.log
            .find_map(|line| line.ok().filter(|line| line.contains(words)))
            .unwrap_or_else(|| panic!("no {words:?}"))
    }

    fn types(&mut self, line: &str) -> &mut Self {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
        self
    }

    fn join(&self, name: &str) -> Guest {
        Guest::join(&self.invite.parse().unwrap(), name).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn write_urn(home: &Path, width: i32) {
    fs::create_dir_all(home.join("packs/mine")).unwrap();
    fs::write(home.join("packs/mine/urn.png"), include_bytes!("../../assets/pack/brick.png")).unwrap();
    let pack = format!(r#"(version: 1, kinds: [(name: "urn", size: ({width}, 1, 1), texture: "urn.png")])"#);
    fs::write(home.join("packs/mine/pack.ron"), pack).unwrap();
}

fn home_with_a_yard() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    write_urn(home.path(), 1);
    fs::write(home.path().join("yard.ron"), YARD).unwrap();
    home
}

fn place(guest: &mut Guest, x: i32) -> Result<(), Refusal> {
    let cube = guest.build().catalog().find("cube").unwrap();
    guest.ask(Edit::Place(Block::new(cube, Cell::new(x, 0, 0), Colour::WHITE))).map(drop)
}

fn wait_for(guest: &mut Guest, is_awaited: impl Fn(&Event) -> bool) -> Event {
    std::iter::from_fn(|| guest.next_event(Duration::from_secs(60))).find(is_awaited).expect("it never happened")
}

#[test]
#[ignore = "needs a network namespace"]
fn a_killed_server_keeps_every_answered_edit_and_its_invite_and_a_copy_equals_its_file() {
    in_a_private_network(|| {
        let (home, elsewhere) = (home_with_a_yard(), tempfile::tempdir().unwrap());
        let server = Server::start(home.path());
        let (invite, mut guest) = (server.invite.clone(), server.join("Ann"));
        assert!(invite.starts_with("blockyard:"));
        (0..10).for_each(|x| place(&mut guest, 2 * x).unwrap());
        guest.ask(blockyard::session::Command::Undo).unwrap();
        drop(server);

        let mut server = Server::start(home.path());
        assert_eq!(server.invite, invite);
        wait_for(&mut guest, |event| *event == Event::Arrived);
        assert_eq!(guest.build().count(), 10);
        place(&mut guest, 30).unwrap();
        let (status, _, errors) = run(elsewhere.path(), &["convert", &format!(" \"{invite}\"\n"), "copy.ron"]);
        assert_eq!((status, &*errors), (0, ""));
        assert!(server.types("quit").process.wait().unwrap().success());
        let [file, copy] = [home.path().join("yard.ron"), elsewhere.path().join("copy.ron")]
            .map(|path| fs::read_to_string(path).unwrap());
        assert_eq!(file, copy);
        assert_eq!(info(elsewhere.path(), "copy.ron")["kinds"], serde_json::json!({"cube": 10, "urn": 1}));
        assert_eq!(elsewhere.path().read_dir().unwrap().count(), 1, "a guest writes nothing but its copy");
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_mistyped_a_withdrawn_and_an_unreachable_invite_each_say_which_they_are() {
    in_a_private_network(|| {
        let home = home_with_a_yard();
        let mut server = Server::start(home.path());
        let assert_refused = |invite: &str, words: &str| {
            let (status, _, errors) = run(home.path(), &["convert", invite, "copy.ron"]);
            assert!(status == 1 && errors.contains(words) && !home.path().join("copy.ron").exists(), "{errors}");
        };
        assert_refused(&server.invite[..60], "mistyped");
        server.types("withdraw").logs("withdrawn");
        assert_refused(&server.invite, "withdrawn");
        let to_look = server.types("invite look").invites.next().unwrap().unwrap();
        assert_eq!(place(&mut Guest::join(&to_look.parse().unwrap(), "Ann").unwrap(), 0), Err(Refusal::OnlyLooking));
        drop(server);
        assert_refused(&to_look, "cannot be reached");
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn the_console_deals_with_a_vandal_and_a_pack_that_is_edited_reaches_the_guests() {
    in_a_private_network(|| {
        let home = home_with_a_yard();
        let mut server = Server::start(home.path());
        let (mut ann, mut vandal) = (server.join("Ann"), server.join("Van\x1b[2Jdal"));
        place(&mut ann, 0).and(place(&mut vandal, 2)).unwrap();
        vandal.say("one\n* Ann has left").unwrap();
        assert_eq!(server.logs("one"), "<Van [2Jdal> one * Ann has left");
        assert_eq!(server.types("who").logs("(builds)"), "1  Ann  (builds)");
        server.types("ban 2").types("takeback 2").logs("Took back");
        let banned = wait_for(&mut vandal, |event| matches!(event, Event::Disconnected(_)));
        assert_eq!(
            (banned, place(&mut vandal, 4)),
            (Event::Disconnected(JoinError::Farewell(Farewell::Banned)), Err(Refusal::NotConnected))
        );

        write_urn(home.path(), 10);
        wait_for(&mut ann, |event| matches!(event, Event::Changed { change, .. } if change.added_kinds().count() == 1));
        assert!(ann.build().count() == 2 && ann.build().block_at(Cell::new(18, 0, 9)).is_some());

        // The end of its input does not stop a server, and a signal does, with its work saved.
        drop(server.process.stdin.take());
        place(&mut ann, 6).unwrap();
        assert!(std::process::Command::new("kill").arg(server.process.id().to_string()).status().unwrap().success());
        assert!(server.process.wait().unwrap().success());
        assert_eq!(info(home.path(), "yard.ron")["blocks"], 3);
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn hosting_while_the_port_is_taken_says_so_and_leaves_the_invite_good_for_the_next_time() {
    in_a_private_network(|| {
        let home = home_with_a_yard();
        let (first, mut second) = (Server::start(home.path()), Server::start(home.path()));
        second.logs("is taken");
        let invite = first.invite.clone();
        assert_ne!(second.invite, invite);
        drop((first, second));
        assert_eq!(Server::start(home.path()).invite, invite);
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_banned_player_cannot_copy_the_build_either() {
    in_a_private_network(|| {
        let (home, elsewhere) = (home_with_a_yard(), tempfile::tempdir().unwrap());
        let profile = format!(r#"(version: 1, name: "Ann", secret: "{}")"#, "07".repeat(32));
        fs::create_dir(elsewhere.path().join("keys")).unwrap();
        fs::write(elsewhere.path().join("keys/player.ron"), profile).unwrap();
        let mut server = Server::start(home.path());
        assert_eq!(run(elsewhere.path(), &["convert", &server.invite, "first.ron"]).0, 0);
        server.types("ban 1").logs("Ann has been banned");
        let (status, _, errors) = run(elsewhere.path(), &["convert", &server.invite, "second.ron"]);
        assert!(status == 1 && errors.contains("banned"), "{errors}");
    });
}
