//! Games that host and join over real sockets. Each test runs in a network namespace that has only loopback.

use KeyCode::*;

use super::*;
use crate::build::{Group, Refusal};
use crate::edit::Edit;
use crate::game::scene::Sections;
use crate::game::together::{Company, Figure};
use crate::net::tests::network::in_a_private_network;
use crate::net::tests::sockets::Served;
use crate::net::{Guest, HostCommand, Invite, PlayerId, Role};
use crate::session::Command;
use crate::space::Cell;
use crate::testing::{Dice, assert_valid, block, from_environment};

impl Game {
    fn invite(&mut self) -> Invite {
        let invite =
            |game: &Self| if let Company::Hosting(host) = game.get::<Company>() { host.invite() } else { None };
        let invite =
            invite(self.key(Escape).choose("Invite…").until("there is an invite", |game| invite(game).is_some()))
                .unwrap();
        assert!(self.shows(&invite.to_string()));
        self.choose("Done");
        invite
    }

    fn try_to_join(&mut self, invite: &str) -> &mut Self {
        self.key(Escape).choose("Join…").type_in(invite).key(Enter)
    }

    fn join(&mut self, invite: &Invite) -> &mut Self {
        let is_there = |game: &mut Self| game.build().is_a_guests_copy && game.screen() == Screen::Scene;
        self.try_to_join(&format!(" \"{invite}\" ")).until("the build has arrived", is_there)
    }

    fn until_shown(&mut self, words: &str) -> &mut Self {
        self.until(words, |game| game.shows(words))
    }

    fn until_placed(&mut self, count: usize) -> &mut Self {
        self.until("the build has that many blocks", |game| game.placed().len() == count)
    }

    fn figures(&mut self) -> Vec<Vec3> {
        let world = self.app.world_mut();
        world.query_filtered::<&Transform, With<Figure>>().iter(world).map(|place| place.translation).collect()
    }

    fn draws(&self, cell: [i32; 3]) -> bool {
        self.get::<Sections>().build().unwrap().block_at(Cell(cell.into())).is_some()
    }
}

fn open_sockets() -> usize {
    ["udp", "udp6", "tcp", "tcp6"]
        .map(|sort| {
            std::fs::read_to_string(format!("/proc/self/net/{sort}")).map_or(0, |table| table.lines().count() - 1)
        })
        .iter()
        .sum()
}

#[test]
#[ignore = "needs a network namespace"]
fn two_games_build_talk_and_undo_together_and_no_socket_is_open_before_or_after() {
    in_a_private_network(|| {
        let (mut host, mut guest) = (Game::with(""), Game::with(""));
        guest
            .key(Digit1)
            .look_at([3.0, 0.0, 5.0])
            .click()
            .key(Escape)
            .choose("Join…")
            .choose("Your name")
            .type_in("Ann")
            .key(Enter);
        assert_eq!((guest.frames(3).screen(), open_sockets()), (Screen::Join, 0));
        let own_work = guest.key(Escape).key(Escape).placed();
        guest.join(&host.invite());
        assert!(guest.placed().is_empty() && host.until_shown("Ann has joined").feet().distance(guest.feet()) > 1.0);

        host.key(Digit1).look_at([6.0, 0.0, 5.0]).click();
        guest.until_placed(1).key(Digit2).look_at([11.0, 0.0, 5.0]).click().key(Enter).type_in("Hello!").key(Enter);
        host.until_placed(2).until_shown("Hello!").shortcut(KeyZ);
        assert_eq!(guest.until_placed(1).placed(), host.placed());
        assert!(host.placed()[0].1[0] > 18, "the host's undo took back the host's own block");

        guest.hold(KeyA, 0.5).frames(30).key(KeyN);
        host.until("the figure has walked", |host| {
            host.figures().iter().any(|feet| feet.distance(guest.feet()) < 0.05)
        });
        host.until_shown("Ann points here")
            .key(KeyL)
            .choose("Take back all Ann")
            .until_placed(0)
            .key(Escape)
            .shortcut(KeyZ);
        host.body_mut().feet = Vec3::new(2.0, 0.0, 14.0);
        assert!(host.key(KeyL).choose("Go to Ann").feet().distance(guest.feet()) < 3.0);

        guest.until_placed(1).key(Escape).choose("Save a copy").until_told("Saved a copy");
        assert_eq!(placed_in_file(&guest.home.path().join("builds/yard.ron")), host.placed());
        guest.choose("Leave").until("the guest is home", |guest| !guest.build().is_a_guests_copy);
        assert_eq!((guest.placed(), guest.has_unsaved_work()), (own_work, true));
        host.until_shown("Ann has left").key(Escape).choose("Invite…").choose("Stop hosting");
        assert_eq!((host.figures(), open_sockets()), (vec![], 0));
        assert_eq!(host.placed(), host.crash_and_restart().placed());
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_guests_block_is_drawn_before_the_answer_and_goes_with_the_reason_if_it_is_refused() {
    in_a_private_network(|| {
        let (served, mut guest) = (Served::with(""), Game::with(""));
        guest.join(&served.invite(Role::Look)).until_shown("You are here to look");
        let held_up = served.hold_up();
        guest.app.insert_resource(WaitInFrame(Duration::from_millis(5)));
        guest.key(Digit1).look_at([6.2, 0.0, 5.2]).click().until("it is drawn", |guest| guest.draws([12, 0, 10]));
        assert!(
            guest.placed().is_empty() && guest.until_shown("Waiting for the host").key(Escape).screen() == Screen::Menu
        );
        drop(held_up);
        guest.key(Escape).until_told("only to look").until("it has gone", |guest| !guest.draws([12, 0, 10]));

        served.hosting.command(HostCommand::SetRole(PlayerId(1), Role::Build));
        assert!(guest.until_shown("The host lets you build").click().until_placed(1).draws([12, 0, 10]));
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_block_that_one_player_has_lifted_cannot_be_taken_by_the_other() {
    in_a_private_network(|| {
        let mut host = Game::with(r#"(kind: "cube", at: (16, 0, 10))"#);
        let (mut bot, cube) = (Guest::join(&host.invite(), "Bot").unwrap(), host.blocks()[0]);
        assert_eq!(host.look_at([8.5, 0.5, 6.0]).click().held_kind(), Some("cube"));
        assert_eq!(bot.ask(Edit::Remove(cube)), Err(Refusal::Lifted));
        host.key(KeyQ);
        bot.ask(Command::Lift(Some(Group::of(cube, bot.build().catalog())))).unwrap();
        assert!(host.click().held_kind().is_none() && host.was_told("Somebody else is carrying that"));
        drop(bot);
        assert_eq!(host.until_shown("Bot has left").click().held_kind(), Some("cube"));
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn removing_a_guest_brings_no_other_button_under_the_pointer() {
    in_a_private_network(|| {
        let mut host = Game::with("");
        let invite = host.invite();
        let _guests = ["Ann", "Ben"].map(|name| Guest::join(&invite, name).unwrap());
        let places = |host: &mut Game| {
            let world = host.frames(5).app.world_mut();
            let mut buttons = world.query::<(&Name, &UiGlobalTransform)>();
            ["Take back all Ann", "Remove Ben"]
                .map(|label| buttons.iter(world).find(|(name, _)| name.as_str() == label).unwrap().1.translation)
        };
        let before = places(host.until_shown("Ben has joined").key(KeyL));
        assert_eq!(places(host.choose("Remove Ann").until_shown("has left")), before);
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_guest_keeps_the_view_while_the_host_is_away_and_comes_back_with_its_history() {
    in_a_private_network(|| {
        let (served, mut guest) = (Served::with(""), Game::with(""));
        let feet =
            guest.join(&served.invite(Role::Build)).key(Digit1).look_at([6.0, 0.0, 5.0]).click().until_placed(1).feet();
        let served = served.interrupted(|| {
            guest.until_shown("Trying to come back").look_at([10.0, 0.0, 5.0]).click().until_told("not connected");
            assert_eq!(guest.placed().len(), 1);
        });
        Guest::join(&served.invite(Role::Build), "Bot").unwrap().ask(Edit::Place(block("bar", [0; 3]))).unwrap();
        guest.until_placed(2).wait_for_disk().shortcut(KeyZ).until_placed(1);
        assert!(
            guest.placed() == [placed("bar", [0; 3])] && guest.feet().distance(feet) < 0.05 && !guest.shows("Trying")
        );
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_bad_invite_says_what_is_wrong_and_leaves_the_player_in_their_own_build() {
    in_a_private_network(|| {
        let (served, mut guest) = (Served::with(""), Game::with(r#"(kind: "cube", at: (0, 0, 0))"#));
        let invite = served.invite(Role::Build).to_string();
        served.hosting.withdraw().unwrap();
        guest
            .try_to_join(&invite[..40])
            .until_told("mistyped")
            .type_in(&invite[40..])
            .key(Enter)
            .until_shown("withdrawn");
        drop(served);
        guest.key(Enter).until_shown("cannot be reached");
        assert_eq!((guest.screen(), guest.placed().len()), (Screen::Join, 1));
    });
}

#[test]
#[ignore = "needs a network namespace"]
fn a_random_guest_and_a_random_host_keep_one_valid_build_and_each_can_undo_it_all() {
    const LEAVING: [&str; 6] = ["Leave", "New…", "Builds…", "Save as…", "Who is here…", "Grow the yard…"];
    in_a_private_network(|| {
        let mut host = Game::with_file(&format!("(version: 2, sea: 1, {})", super::random::INDOORS));
        let (mut guest, start) = (Game::with(""), host.placed());
        guest.join(&host.invite());
        let mut dice = Dice(from_environment("BLOCKYARD_SEED", 1));
        for is_the_guests_turn in [true, false] {
            let [player, other] = if is_the_guests_turn { [&mut guest, &mut host] } else { [&mut host, &mut guest] };
            for _ in 0..from_environment("BLOCKYARD_ACTIONS", 400) {
                player.do_anything(&mut dice, &LEAVING);
                other.frames(1);
            }
            while player.screen() != Screen::Scene {
                player.key(Escape);
            }
            let built = player.key(KeyQ).key(KeyQ).placed();
            assert_ne!(built, start);
            assert_valid(other.until("both have the same build", |other| other.placed() == built).build());
            player.app.world_mut().resource_mut::<Heard>().0.clear();
            player.until("there is nothing to undo", |player| player.shortcut(KeyZ).was_told("othing to undo"));
            assert_eq!(player.placed(), start);
            other.until("both are back at the start", |other| other.placed() == start);
        }
    });
}
