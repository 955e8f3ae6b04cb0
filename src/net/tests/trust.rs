//! What a host and a guest do not let each other do.

use glam::IVec3;

use super::super::limits::{MAX_GUESTS, MAX_TO_HOST};
use super::*;
use crate::build::Group;
use crate::catalog::Catalog;
use crate::edit::{Layout, Shape};
use crate::testing::custom;

#[test]
fn nobody_gets_a_byte_without_a_good_invite() {
    let (mut network, ann, _) = Network::with_two_guests(r#"(kind: "cube", at: (0, 0, 0))"#);
    let (old, mut newer) = (network.hello("Old", Role::Build), network.hello("New", Role::Build));
    newer.release.protocol += 1;
    network.keys.lock().withdrawals += 1;
    let guessed = Hello { token: [0; 16], ..network.bots[ann].hello.clone() };
    for (hello, expected) in [
        (old, Farewell::Withdrawn),
        (Hello { visit: 99, ..guessed }, Farewell::Withdrawn),
        (newer, Farewell::OtherVersion(protocol::VERSION)),
    ] {
        let bot = network.join_with(hello);
        network.ask(ann, Edit::Use(block("cube", [0; 3]))).unwrap_err();
        assert_eq!((network.farewell(bot), network.bots[bot].bytes_received), (Some(expected), 0));
    }
    let with_the_new_invite = network.join("Cem", Role::Build);
    assert!(network.bots[with_the_new_invite].follower.is_following());
}

#[test]
fn every_farewell_has_a_code_of_its_own() {
    let all = (0..8).chain([1001, 1002]).map(|code| (code, Farewell::from_code(code).unwrap()));
    assert!(all.into_iter().all(|(code, farewell)| farewell.code() == code));
    assert!(Farewell::OtherVersion(protocol::VERSION + 1).to_string().contains("newer"));
}

#[test]
fn a_guest_who_only_looks_changes_nothing_until_the_host_says_so_and_a_role_outlasts_the_invite() {
    let (mut network, ann, _) = Network::with_two_guests(r#"(kind: "door", at: (8, 0, 8))"#);
    let (cem, door) = (network.join("Cem", Role::Look), network.at([8, 0, 8]));
    let lift = Command::Lift(Some(Group::of(door, network.build().catalog())));
    for command in [cube(0).into(), Edit::Use(door).into(), Command::Undo, lift] {
        assert_eq!(network.ask(cem, command), Err(Refusal::OnlyLooking));
    }
    network.command(HostCommand::SetRole(network.id(cem), Role::Build));
    network.command(HostCommand::SetRole(network.id(ann), Role::Look));
    network.ask(cem, cube(0)).unwrap();
    network.crash_and_restart_the_host();
    let ann_again = network.join("Ann", Role::Build);
    assert_eq!(network.ask(ann_again, cube(2)), Err(Refusal::OnlyLooking));
}

#[test]
fn a_removed_guest_needs_a_good_invite_and_a_banned_one_cannot_use_any() {
    let (mut network, ann, ben) = Network::with_two_guests("");
    let bens_other_window = network.join("Ben", Role::Build);
    network.command(HostCommand::Remove(network.id(ann)));
    network.command(HostCommand::Ban(network.id(ben)));
    assert_eq!(
        [ann, ben, bens_other_window].map(|bot| network.farewell(bot).unwrap()),
        [Farewell::Removed, Farewell::Banned, Farewell::Banned]
    );
    network.keys.lock().withdrawals += 1;
    network.connect(ann);
    let [ben_again, ann_again] = ["Ben", "Ann"].map(|name| network.join(name, Role::Build));
    assert_eq!(
        [ann, ben_again, ann_again].map(|bot| network.farewell(bot)),
        [Some(Farewell::Withdrawn), Some(Farewell::Banned), None]
    );
    network.command(HostCommand::Unban);
    let pardoned = network.join("Ben", Role::Build);
    assert_eq!(network.farewell(pardoned), None);
}

#[test]
fn only_a_guest_whose_work_was_taken_back_is_told_so() {
    let (mut network, ann, ben) = Network::with_two_guests("");
    network.ask(ann, cube(4)).unwrap();
    for guest in [ann, ben] {
        network.command(HostCommand::TakeBack(network.id(guest)));
    }
    network.settle();
    assert_eq!([ann, ben].map(|guest| network.bots[guest].follower.events.contains(&Event::TakenBack)), [true, false]);
}

#[test]
fn all_that_a_vandal_did_is_taken_back_as_one_step_that_spares_others_work_and_can_be_undone() {
    let (mut network, vandal, ben) = Network::with_two_guests(r#"(kind: "cube", at: (0, 0, 0), repeat: (3, 1, 1))"#);
    network.ask(vandal, Edit::Remove(network.at([0; 3]))).unwrap();
    network.ask(vandal, Edit::Grow(crate::space::Side::West)).unwrap();
    network.ask(ben, cube(44)).unwrap();
    network.cut(vandal, true);
    let vandal_again = network.join("Ann", Role::Build);
    network.ask(vandal_again, Edit::Batch(vec![cube(50), Edit::Remove(network.at([34, 0, 0]))])).unwrap();
    network.command(HostCommand::Ban(network.id(vandal_again)));
    let vandalised = placed(network.build());

    network.command(HostCommand::TakeBack(network.id(vandal)));
    let mended = ["cube 0 0 0", "cube 2 0 0", "cube 4 0 0", "cube 12 0 0"];
    assert_eq!(placed(network.build()), mended);
    network.ask_as_the_host(Command::Undo).unwrap();
    assert_eq!(placed(network.build()), vandalised);
    network.ask_as_the_host(Command::Redo).unwrap();
    assert_eq!(placed(&network.host.recovered()), mended);
    network.settle();
    network.ask(ben, Command::Undo).unwrap();
    assert_eq!(placed(network.build()), mended[..3]);
    network.assert_all_agree();
}

#[test]
fn a_flood_or_nonsense_drops_its_sender_and_nobody_else() {
    let say = encode(&ToHost::Say("Hello".to_owned()));
    let undo = |id| {
        let command = crate::session::wire::CommandRecord::of(&Command::Undo, &Build::default()).unwrap();
        encode(&ToHost::Request { id, origin: [0; 3], command })
    };
    let stand = encode(&ToHost::Show(protocol::PresenceRecord::of(&Presence::default(), &Build::default())));
    let padded = [stand.clone(), vec![0; MAX_TO_HOST - stand.len()]].concat();
    for (messages, expected) in [
        (vec![say; 40], Farewell::Flooded),
        ((0..500).map(undo).collect(), Farewell::Flooded),
        (vec![stand; 2100], Farewell::Flooded),
        (vec![padded; 9], Farewell::Flooded),
        (vec![vec![0xff; 3]], Farewell::Nonsense),
        (vec![encode(&ToHost::Point([f32::NAN; 3]))], Farewell::Nonsense),
        (vec![undo(5), undo(4)], Farewell::Nonsense),
    ] {
        let (mut network, ann, ben) = Network::with_two_guests("");
        messages.into_iter().for_each(|bytes| network.send_raw(ann, bytes));
        network.deliver_to_the_host(ann);
        let last = network.bots[ann].connection.take().unwrap().to_guest.pop_back().unwrap().1;
        assert_eq!(last, Err(expected));
        assert!(network.ask(ben, cube(0)).is_ok() && network.bots[ben].follower.players().len() == 2);
    }
}

#[test]
fn an_honest_guest_that_asks_for_too_much_at_once_is_slowed_and_not_dropped() {
    let (mut network, ann, _) = Network::with_two_guests("");
    for index in 0..1000 {
        network.send(ann, Edit::Place(block("voxel", [index % 32, 0, index / 32])));
    }
    let now = network.now();
    let said = (0..100).map(|_| network.bots[ann].follower.talk(Talk::Say("Hello".to_owned()), now));
    assert_eq!(Vec::from_iter(said).last(), Some(&Err(Refusal::TooFast)));
    network.settle();
    assert_eq!((network.build().count(), network.farewell(ann)), (1000, None));
}

#[test]
fn a_guests_edits_and_kinds_have_limits() {
    let mut network = Network::hosting(Build::new(IVec3::splat(3), Catalog::built_in()).unwrap());
    let ann = network.join("Ann", Role::Build);
    let huge = Edit::Lay(Layout::new(Shape::Box, block("voxel", [0; 3]), Cell::new(69, 59, 69)));
    let deep = (0..20).fold(cube(0), |inner, _| Edit::Continued(Box::new(inner)));
    let kinds = |range: std::ops::Range<usize>| {
        Edit::AddKinds(range.map(|number| custom(&format!(r#"(name: "urn-{number}")"#))).collect())
    };
    network.ask(ann, kinds(0..1000)).unwrap();
    for edit in [huge, deep, kinds(1000..1100)] {
        assert_eq!(network.ask(ann, edit), Err(Refusal::TooMuchForAGuest));
    }
    assert_eq!(network.build().count(), 0);
}

#[test]
fn a_guest_that_keeps_the_host_busy_is_refused_for_a_while() {
    /// Makes each change take two seconds of the simulation's time.
    struct SlowDisk(Arc<Mutex<Duration>>);

    impl Recorder for SlowDisk {
        fn record(&mut self, _: &Session, _: AuthorId, changes: &[(Cause, &Change)]) {
            *self.0.lock().unwrap() += Duration::from_secs(2) * changes.len() as u32;
        }

        fn tidy(&mut self, _: &Session, _: AuthorId) {}
    }

    let mut network = Network::hosting(Build::default());
    let (session, owner) = Session::resume(Build::default(), &Past::default());
    network.host.session = RecordedSession::new(session, owner, SlowDisk(network.now.clone()));
    let [ann, ben] = ["Ann", "Ben"].map(|name| network.join(name, Role::Build));
    assert_eq!([0, 2, 4].map(|x| network.ask(ann, cube(x)).err()), [None, None, Some(Refusal::TooFast)]);
    network.ask(ben, cube(6)).unwrap();
    assert!(network.ask(ann, cube(4)).is_ok());
}

#[test]
fn a_host_takes_only_so_many_guests() {
    let mut network = Network::hosting(Build::default());
    let last = (0..=MAX_GUESTS).map(|number| network.join(&number.to_string(), Role::Look)).last().unwrap();
    assert_eq!([last - 1, last].map(|bot| network.farewell(bot)), [None, Some(Farewell::Full)]);
}

#[test]
fn names_and_chat_stay_one_line_of_plain_text_and_no_two_players_have_one_name() {
    let (mut network, ann, _) = Network::with_two_guests("");
    let names = ["host", "  ANN ", "\x1b[2J\n\u{202e}", "\t", &"x".repeat(300)].map(|name| {
        let bot = network.join(name, Role::Look);
        network.bots[bot].follower.players()[&network.id(bot)].name.clone()
    });
    assert_eq!(names, ["host 2", "ANN 2", "[2J", "Builder", &"x".repeat(MAX_NAME)]);
    network.send_raw(ann, encode(&ToHost::Say(format!("a\r\n* Ben has left\x07{}", "!".repeat(999)))));
    network.settle();
    let Some(News::Said { text, .. }) = network.host.party.news().last() else { panic!() };
    assert!(text.starts_with("a  * Ben has left !") && text.len() == MAX_CHAT, "{text}");
}
