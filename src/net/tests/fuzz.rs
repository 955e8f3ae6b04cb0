//! Damaged messages in both directions. `BLOCKYARD_FUZZ` and `BLOCKYARD_SEED` make the run longer, or another.

use glam::Vec3;

use super::*;
use crate::build::Group;
use crate::mesh::{SectionMesh, sections};
use crate::session::wire::{self, CommandRecord};
use crate::testing::{any_command, assert_valid, editor_of, from_environment};

const START: &str = r#"
    (kind: "cube", at: (6, 0, 6), repeat: (2, 2, 1)), (kind: "knight", at: (4, 0, 9)), (kind: "house", at: (12, 0, 8)),
    (kind: "cushion", at: (2, 0, 2)), (kind: "earth", at: (10, 0, 2), repeat: (3, 1, 3)),
"#;

/// Mostly changes a few numbers and keeps the length, so that what lies beyond the parser is reached.
fn garbled(mut bytes: Vec<u8>, dice: &mut Dice) -> Vec<u8> {
    for _ in 0..=dice.below(3) {
        let place = dice.below(bytes.len());
        match dice.below(12) {
            0 => bytes.truncate(place + 1),
            1 => drop(bytes.splice(place..=place, [0xff, 0xff, dice.pick(&[0x03, 0x7f, 0xff])])),
            2 => drop(bytes.splice(place..=place, [0xfe, 0xff, 0xff, 0xff, 0x0f])),
            3 => bytes[place] = dice.below(256) as u8,
            4..8 => bytes[place] = dice.below(6) as u8,
            _ => bytes[place] ^= 1 << dice.below(7),
        }
    }
    bytes
}

fn rounds() -> (u64, Dice) {
    (from_environment("BLOCKYARD_FUZZ", 3000) / 100, Dice(from_environment("BLOCKYARD_SEED", 1)))
}

fn any_presence(dice: &mut Dice, build: &Build) -> Presence {
    let some = build.blocks().nth(dice.below(4));
    let outline = some.map(|block| block.room(build.catalog()));
    Presence {
        carried: some,
        preview: build.blocks().take(3).collect(),
        outline,
        cursor: Some(Vec3::ONE),
        ..Presence::default()
    }
}

#[test]
fn no_message_from_a_guest_harms_the_host_its_build_or_another_guest() {
    let ((rounds, mut dice), mut carried_out, mut dropped) = (rounds(), 0, 0);
    for round in 0..rounds {
        println!("round {round}");
        let mut network = Network::hosting(editor_of(round % 2 == 0, START).into_build());
        let (honest, hello) = (network.join("Ann", Role::Build), network.hello("Ben", Role::Build));
        for connection in 1000..1100 {
            let (hello, build) = (encode(&Hello { visit: connection, ..hello.clone() }), network.build());
            let message = match dice.below(12) {
                0 => ToHost::Show(protocol::PresenceRecord::of(&any_presence(&mut dice, build), build)),
                1 => dice.pick(&[ToHost::Say, ToHost::Rename])("Gärtchen".to_owned()),
                2 => ToHost::Point([1.0; 3]),
                other => {
                    let lift = Command::Lift(Group::new(build.blocks().take(2), build.catalog()));
                    let command = if other == 3 { lift } else { any_command(&mut dice, build) };
                    let Ok(command) = CommandRecord::of(&command, build) else { continue };
                    ToHost::Request { id: 0, origin: network.host.session.origin().into(), command }
                }
            };
            let before = network.host.session.revision();
            network.tell_the_host(Input::Greeted(
                connection,
                if dice.below(10) == 0 { garbled(hello, &mut dice) } else { hello },
            ));
            network.tell_the_host(Input::Received(connection, garbled(encode(&message), &mut dice)));
            network.tell_the_host(Input::Closed(connection, None));
            network.step();
            carried_out += usize::from(network.host.session.revision() != before);
            dropped += network
                .host
                .party
                .news()
                .filter(|news| matches!(news, News::Remark(text) if text.contains("nonsense")))
                .count();
        }
        assert_valid(network.build());
        assert!(network.bots[honest].follower.is_following());
        network.assert_all_agree();
        assert_eq!(placed(&network.host.recovered()), placed(network.build()));
    }
    assert!(carried_out > 50 && dropped > 50, "{carried_out} {dropped}");
}

/// The build of a guest can be drawn and saved, and what it saves opens.
fn assert_usable(build: &Build) {
    sections(build).into_iter().take(8).for_each(|section| drop(SectionMesh::of(build, section)));
    let text = Document::new(build.clone()).to_ron().unwrap();
    if let Err(error) = Document::from_ron(&text, &Packs::default()) {
        panic!("{error}\n{text}");
    }
}

#[test]
fn no_message_from_a_host_harms_a_guest() {
    let ((rounds, mut dice), mut taken, mut refused) = (rounds(), 0, 0);
    for round in 0..rounds {
        println!("round {round}");
        // All that an honest host sends to a guest, while another guest builds.
        let mut network = Network::hosting(editor_of(round % 2 == 0, START).into_build());
        let (builder, mut messages) = (network.join("Ann", Role::Build), Vec::new());
        network.bots.push(Bot {
            follower: Follower::new(),
            hello: network.hello("Ben", Role::Build),
            connection: None,
            bytes_received: 0,
        });
        network.connect(1);
        network.deliver_to_the_host(1);
        for _ in 0..24 {
            let (now, presence) = (network.now(), any_presence(&mut dice, network.build()));
            let talk = [Talk::Show(presence), Talk::Say("Hello".to_owned()), Talk::Point(Vec3::ONE)];
            _ = network.bots[builder].follower.talk(talk[dice.below(3)].clone(), now);
            let command = any_command(&mut dice, network.bots[builder].follower.build());
            network.send(builder, command);
            network.send_from(builder);
            network.deliver_to_the_host(builder);
            network.deliver_to(builder);
            *network.now.lock().unwrap() += 10 * STEP;
            network.tell_the_host(Input::Tick);
        }
        messages.extend(
            network.bots[1].connection.take().unwrap().to_guest.into_iter().map(|(_, message)| message.unwrap()),
        );
        let refusal = wire::RefusalRecord::of(
            &crate::build::Objection::Outside.to(block("cube", [0; 3]), network.build().catalog()),
            network.build(),
        );
        messages.push(encode(&protocol::ToGuest::Answered { id: 0, outcome: Err(refusal) }));

        for _ in 0..50 {
            let (mut follower, damaged) = (Follower::new(), dice.below(messages.len()));
            follower.request(&Command::Undo, Default::default());
            let mut sent = (0..)
                .zip(&messages)
                .map(|(index, bytes)| if index == damaged { garbled(bytes.clone(), &mut dice) } else { bytes.clone() });
            *if sent.try_for_each(|bytes| follower.receive(&bytes)).is_ok() { &mut taken } else { &mut refused } += 1;
            follower.document().to_ron().unwrap();
            assert_usable(follower.build());
        }
        // The pieces of a build are compressed, so they are damaged apart from their messages.
        let pieces = wire::pieces(network.build(), Cell::default());
        for _ in 0..50 {
            let (mut assembly, damaged) = (wire::Assembly::default(), dice.below(pieces.len()));
            let mut sent = (0..)
                .zip(&pieces)
                .map(|(index, bytes)| if index == damaged { garbled(bytes.clone(), &mut dice) } else { bytes.clone() });
            if let Some(Ok(build)) = sent.find_map(|piece| assembly.add(&piece).transpose()) {
                assert_usable(&build);
            }
        }
    }
    assert!(taken > 50 && refused > 50, "{taken} {refused}");
}

#[test]
fn a_piece_that_unpacks_to_more_than_its_limit_is_refused() {
    let part = protocol::parts(&Build::default(), Cell::default()).remove(0);
    let Some(protocol::ToGuest::Part { bytes, .. }) = decode(&part) else { panic!() };
    let length = protocol::unpacked(&bytes, 1000).unwrap().len();
    assert_eq!(protocol::unpacked(&bytes, length - 1), None);
}
