//! Seeded runs in which everything goes wrong at once. `BLOCKYARD_SEEDS` makes more of them.

use strum::IntoEnumIterator;

use super::*;
use crate::edit::EditDiscriminants;
use crate::testing::{any_command, assert_valid, editor_of, from_environment};

const START: &str = r#"(kind: "cube", at: (6, 0, 6), repeat: (2, 2, 1)), (kind: "knight", at: (4, 0, 9))"#;
const BOTS: usize = 8;
const STEPS: usize = 1200;

#[test]
fn eight_bots_end_with_the_hosts_file_through_delay_lost_connections_and_restarts() {
    let (mut applied, mut restarts, mut answered_from_memory, mut unanswered) = (BTreeSet::new(), 0, 0, 0);
    for seed in 1..=from_environment("BLOCKYARD_SEEDS", 6) {
        println!("seed {seed}");
        let (mut network, mut dice) = (Network::hosting(editor_of(seed % 2 == 0, START).into_build()), Dice(seed));
        (0..BOTS).for_each(|bot| _ = network.join(&format!("Bot {bot}"), Role::Build));
        (network.dice, network.most_delay) = (Dice(!seed), 12);
        let mut asked = Vec::new();
        for _ in 0..STEPS {
            let bot = dice.below(BOTS);
            match dice.below(400) {
                0 => {
                    let before = placed(network.build());
                    network.crash_and_restart_the_host();
                    assert_eq!(placed(network.build()), before, "the journal has all that was done");
                    restarts += 1;
                }
                1 => network.tell_the_host(Input::Command(HostCommand::TakeBack(network.id(bot)))),
                2..16 => network.cut(bot, dice.below(2) == 0),
                16..30 => _ = network.ask_as_the_host(any_command(&mut dice, network.build())),
                30..200 => {
                    let command = any_command(&mut dice, network.bots[bot].follower.build());
                    asked.push((bot, network.send(bot, command.clone()), command));
                }
                _ if network.bots[bot].connection.is_none() => network.connect(bot),
                _ => {}
            }
            network.step();
        }

        for bot in 0..BOTS {
            if network.bots[bot].connection.is_none() {
                network.connect(bot);
            }
        }
        network.settle();
        for legs in Vec::from_iter(network.host.session.walking_knights()) {
            network.ask_as_the_host(Command::Order(legs, crate::session::Order::Halt)).unwrap();
        }
        network.assert_all_agree();
        assert!(network.bots.iter().all(|bot| bot.follower.is_following()), "no honest bot is dropped");
        assert_valid(network.build());
        let answers = network.bots.iter().flat_map(|bot| &bot.follower.events);
        assert_eq!(answers.filter(|event| matches!(event, Event::Answered { .. })).count(), asked.len());
        for (bot, id, command) in asked {
            match (network.answer(bot, id).expect("every request is answered"), command) {
                (Ok(change), Command::Edit(Edit::Place(_))) if change.is_empty() => answered_from_memory += 1,
                (Ok(_), Command::Edit(edit)) => _ = applied.insert(EditDiscriminants::from(edit)),
                (Err(Refusal::Unanswered), _) => unanswered += 1,
                _ => {}
            }
        }
    }
    // These show that the runs have reached what they are for.
    assert!(
        restarts > 5 && answered_from_memory > 0 && unanswered > 0,
        "{restarts} {answered_from_memory} {unanswered}"
    );
    assert!(applied.len() > EditDiscriminants::iter().len() * 3 / 4, "{applied:?}");
}

/// A command in words. The boxes that cover a group are left out, because one that was turned has others than a new one.
fn without_shapes(command: &Command) -> String {
    let text = format!("{command:?}");
    let mut parts = text.split("shape: [");
    parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once(']')?.1))).collect()
}

#[test]
fn every_command_that_a_guest_may_send_is_read_as_it_was_written() {
    use crate::session::wire::CommandRecord;

    let (mut session, mut dice, mut sorts) =
        (Session::new(editor_of(false, START).into_build()), Dice(7), BTreeSet::new());
    let author = session.join("Ann");
    for round in 0..1500 {
        // A fresh build has a knight that can step, and no pond yet.
        if round % 150 == 0 {
            while session.ask(author, Command::Undo).is_ok() {}
        }
        let command = any_command(&mut dice, session.build());
        // Kinds are left out on the way if the host has them, and new versions are not sent at all.
        if !format!("{command:?}").contains("Kinds(") {
            let bytes = encode(&CommandRecord::of(&command, session.build()).unwrap());
            let read = decode::<CommandRecord>(&bytes).unwrap().read(session.build(), limits::GUESTS_KINDS);
            assert_eq!(without_shapes(&read.unwrap()), without_shapes(&command));
            sorts.extend(if let Command::Edit(edit) = &command { Some(EditDiscriminants::from(edit)) } else { None });
        }
        _ = session.ask(author, command);
    }
    assert_eq!(sorts.len(), EditDiscriminants::iter().len() - 2);
}
