//! What guests can do together.

use glam::{IVec3, Vec3};

use super::*;
use crate::build::{Group, Objection};
use crate::edit::{Layout, Shape, previewed};
use crate::session::{Order, PACE};
use crate::space::Side;
use crate::testing::custom;

/// A build whose gong has a script that prints a word as it is put down.
fn with_a_gong() -> Build {
    let script = "define_kind { name = 'gong', on_place = 'ring' }\nfunction ring() print('bong') end";
    let mut packs = Packs::default();
    packs.insert("mine", r#"(version: 1, script: "gong.lua")"#, &[("gong.lua", script.as_bytes())]).unwrap();
    Document::from_ron("(version: 1, blocks: [])", &packs).unwrap().build
}

fn of_kind(build: &Build, name: &str, x: i32) -> Block {
    Block { kind: build.catalog().find(name).unwrap(), ..block("voxel", [x, 0, 0]) }
}

#[test]
fn each_guest_undoes_their_own_work_and_a_refusal_arrives_with_its_blocks() {
    let (mut network, ann, ben) = Network::with_two_guests("");
    network.ask(ann, cube(0)).unwrap();
    network.ask(ben, cube(2)).unwrap();
    let Err(Refusal::Block(refusal)) = network.ask(ben, cube(1)) else { panic!() };
    assert!(matches!(refusal.objection, Objection::Overlaps(other) if other.block == network.at([0; 3])));
    network.ask(ann, Command::Undo).unwrap();
    assert_eq!(network.ask(ann, Command::Undo), Err(Refusal::NothingToUndo));
    assert_eq!(placed(network.build()), ["cube 2 0 0"]);
    let no_pond = network.ask(ann, Edit::DrainPond(Cell::default())).unwrap_err();
    assert_eq!(no_pond, Refusal::ByTheHost("there is no pond at (0, 0, 0)".to_owned()));
    network.assert_all_agree();
}

#[test]
fn a_cell_too_far_away_to_be_sent_does_not_wrap_round_into_the_build() {
    let (mut network, ann, _) = Network::with_two_guests("");
    assert!(network.ask(ann, cube(65_536)).unwrap_err().to_string().contains("outside the build"));
}

#[test]
fn a_request_whose_answer_was_lost_is_answered_again_and_not_done_again() {
    let (mut network, ann, _) = Network::with_two_guests(r#"(kind: "door", at: (0, 0, 0))"#);
    let shut = network.at([0; 3]);
    let request = network.send(ann, Edit::Use(shut));
    network.send_from(ann);
    network.deliver_to_the_host(ann);
    network.cut(ann, true);
    network.keys.lock().withdrawals += 1;
    network.connect(ann);
    network.settle();
    assert_eq!(network.answer(ann, request), Some(Ok(Change::default())));
    assert_ne!(network.at([0; 3]), shut);
    network.ask(ann, Command::Undo).unwrap();
    assert_eq!(network.at([0; 3]), shut, "she has come back with her history");
}

#[test]
fn a_request_is_not_sent_again_to_a_seat_that_another_window_has_had_meanwhile() {
    let (mut network, ann, _) = Network::with_two_guests("");
    let request = network.send(ann, Edit::Grow(Side::East));
    network.send_from(ann);
    network.deliver_to_the_host(ann);
    network.cut(ann, true);
    let second_window = network.join("Ann", Role::Build);
    network.cut(second_window, true);
    network.connect(ann);
    network.settle();
    assert_eq!((network.answer(ann, request), network.build().size().x), (Some(Err(Refusal::Unanswered)), 2));
}

#[test]
fn an_edit_that_crosses_a_growth_to_the_west_is_refused_and_not_misplaced() {
    let (mut network, ann, _) = Network::with_two_guests("");
    let request = network.send(ann, cube(0));
    network.ask_as_the_host(Edit::Grow(Side::West)).unwrap();
    network.settle();
    assert_eq!(network.answer(ann, request), Some(Err(Refusal::Shifted)));
    let cem = network.join("Cem", Role::Build);
    assert!(network.ask(cem, cube(0)).is_ok() && network.ask(ann, cube(2)).is_ok());
}

#[test]
fn a_lifted_block_is_nobody_elses_until_it_is_put_down_or_its_carrier_leaves() {
    let (mut network, ann, ben) = Network::with_two_guests(r#"(kind: "cube", at: (0, 0, 0), repeat: (2, 1, 1))"#);
    let [first, second] = [0, 2].map(|x| network.at([x, 0, 0]));
    let lift = |block| Command::Lift(Some(Group::of(block, Build::default().catalog())));
    network.ask(ann, lift(first)).unwrap();
    assert_eq!(network.ask(ben, lift(first)), Err(Refusal::Lifted));
    assert_eq!(network.ask(ben, Edit::Remove(first)), Err(Refusal::Lifted));
    assert_eq!(network.ask_as_the_host(Edit::Strike(first)), Err(Refusal::Lifted));
    network.ask(ann, Edit::Move(first, first.shifted(IVec3::Z * 4))).unwrap();
    network.ask(ben, Edit::Remove(network.at([0, 0, 4]))).unwrap();

    network.ask(ann, lift(second)).unwrap();
    network.cut(ann, true);
    assert!(network.ask(ben, Edit::Remove(second)).is_ok());
}

#[test]
fn hooks_run_on_the_host_for_a_guest_and_never_in_the_guests_preview() {
    let mut network = Network::hosting(with_a_gong());
    let ann = network.join("Ann", Role::Build);
    let gong = Edit::Place(of_kind(network.bots[ann].follower.build(), "gong", 0));
    let messages = |build| previewed(build, gong.clone(), &Progress::default()).unwrap().1.messages().count();
    assert_eq!([network.bots[ann].follower.build(), network.build()].map(messages), [0, 1]);
    assert_eq!(Vec::from_iter(network.ask(ann, gong).unwrap().messages()), ["bong"]);
    network.assert_all_agree();
}

#[test]
fn the_hosts_kinds_arrive_live_and_a_guests_stamp_brings_its_kinds_without_their_script() {
    let (mut network, ann, ben) = Network::with_two_guests("");
    let urn = |size: i32| {
        Edit::UpdateKinds(vec![custom(&format!(r#"(name: "urn", size: ({size}, 1, 1), texture: "urn.png")"#))])
    };
    network.ask_as_the_host(urn(1)).unwrap();
    network.settle();
    network.ask(ann, Edit::Place(of_kind(network.bots[ann].follower.build(), "urn", 4))).unwrap();
    network.ask_as_the_host(urn(2)).unwrap();
    assert_eq!(network.ask(ann, urn(3)), Err(Refusal::OnlyTheHost));
    assert!(network.bots[ben].follower.build().block_at(Cell::new(5, 0, 0)).is_some());

    let mut stamp = with_a_gong();
    stamp.add_run(of_kind(&stamp, "gong", 0), IVec3::ONE).unwrap();
    network.ask(ann, Edit::adopting(&stamp).unwrap()).unwrap();
    let group = Group::adopted(&stamp, network.bots[ann].follower.build().catalog()).unwrap();
    assert_eq!(network.ask(ann, Edit::PlaceGroup(group)).unwrap().messages().count(), 0);
    let file = network.host.file();
    assert!(file.contains("gong") && !file.contains("ring"), "{file}");
    crate::testing::assert_valid(network.build());
    network.assert_all_agree();
}

#[test]
fn a_guests_knight_walks_round_a_player_while_the_host_keeps_the_time() {
    let (mut network, ann, ben) = Network::with_two_guests(r#"(kind: "knight", at: (4, 0, 4))"#);
    let in_the_way = Cell::new(8, 0, 4);
    network.talk(ben, Talk::Show(Presence::standing_at(in_the_way.centre().with_y(0.0), 0.0)));
    network.ask(ann, Command::Order(network.at([4, 0, 4]), Order::GoTo(Cell::new(12, 0, 4)))).unwrap();
    assert_eq!(network.bots[ben].follower.orders().len(), 1);
    for _ in 0..16 {
        network.pass(PACE);
        assert_eq!(network.bots[ben].follower.build().block_at(in_the_way), None);
    }
    assert!(network.bots[ben].follower.build().block_at(Cell::new(12, 0, 4)).is_some());
    network.assert_all_agree();
}

#[test]
fn players_see_each_others_places_hands_previews_words_and_markers() {
    let (mut network, ann, ben) = Network::with_two_guests("");
    let held = block("knight", [2, 0, 2]);
    let presence = Presence { carried: Some(held), preview: vec![held; 500], ..Presence::standing_at(Vec3::ONE, 1.5) };
    network.talk(ann, Talk::Show(presence.clone()));
    network.talk(ann, Talk::Say("Over here".to_owned()));
    network.talk(ann, Talk::Point(Vec3::X));
    let (by, latecomer) = (network.id(ann), network.join("Cem", Role::Look));
    let seen = Some(Presence { preview: vec![held; MAX_SHOWN_BLOCKS], ..presence });
    assert_eq!([ben, latecomer].map(|bot| &network.bots[bot].follower.players()[&by].presence), [&seen; 2]);
    assert_eq!(network.host.party.players()[1].presence, seen);
    let heard = &network.bots[ben].follower.events;
    assert!(
        heard.contains(&Event::Said { by, text: "Over here".to_owned() })
            && heard.contains(&Event::Pointed { by, at: Vec3::X })
    );
}

#[test]
fn what_is_near_arrives_first() {
    let posts = (0..100).map(|index| format!(r#"(kind: "voxel", at: ({}, 0, 0)),"#, 2 * index));
    let text = format!("(version: 1, parcels: (7, 1, 1), blocks: [{}])", String::from_iter(posts));
    let build = Document::from_ron(&text, &Packs::default()).unwrap().build;
    let mut assembly = crate::session::wire::Assembly::default();
    for piece in &crate::session::wire::pieces(&build, Cell::new(170, 0, 0))[..2] {
        assert!(assembly.add(piece).unwrap().is_none());
    }
    assert!(assembly.so_far().unwrap().blocks().all(|block| (160..192).contains(&block.at.0.x)));
}

#[test]
fn after_a_change_too_large_to_send_the_whole_build_arrives_in_its_place() {
    let (mut network, ann, ben) = Network::with_two_guests("");
    let fill = Layout::new(Shape::Box, block("voxel", [0; 3]), Cell::new(31, 7, 31));
    assert_eq!(network.ask(ann, Edit::Lay(fill)), Ok(Change::default()));
    assert_eq!(network.bots[ben].follower.events.iter().filter(|event| **event == Event::Arrived).count(), 2);
    network.assert_all_agree();
}

#[test]
fn a_cube_is_a_message_of_under_fifty_bytes() {
    let (mut network, ann, ben) = Network::with_two_guests("");
    let before = network.bots[ben].bytes_received;
    network.ask(ann, cube(20)).unwrap();
    assert!((1..50).contains(&(network.bots[ben].bytes_received - before)));
}
