//! Keeps the hand in step with the session's answers and with the build.

use bevy::prelude::*;

use super::{BARE_HAND, Hand, Held, PlayerHand};
use crate::build::{Block, Group};
use crate::game::player::OfPlayer;
use crate::game::session::{Answered, BuildOpened, BuildResized, CurrentBuild, Lifting};

/// Empties the hand when the session has taken its blocks. After a refusal the player still holds them.
pub(super) fn hear_answers(mut answers: MessageReader<Answered>, mut hand: OfPlayer<&mut Hand>) {
    for answer in answers.read() {
        if let Some(held) = hand.held.take_if(|held| held.awaiting == Some(answer.id)) {
            hand.held = answer.outcome.is_err().then_some(Held { awaiting: None, ..held });
        }
    }
}

/// Held blocks name their kinds by the old build's ids, so this must run before anything looks those up.
pub(super) fn empty_for_another_build(mut opened: MessageReader<BuildOpened>, mut hand: PlayerHand) {
    if opened.read().count() > 0 {
        hand.take_tool(BARE_HAND);
        hand.held = None;
    }
}

/// Lets go of what the build no longer has, and exchanges a new block for its kind's latest version.
pub(super) fn follow_the_build(
    mut resizes: MessageReader<BuildResized>,
    build: Res<CurrentBuild>,
    mut hand: PlayerHand,
) {
    if resizes.read().count() > 0 {
        hand.take_tool(BARE_HAND);
    }
    if !build.is_changed() {
        return;
    }
    let catalog = build.catalog();
    let is_outdated = |held: &&Held| held.group.blocks().any(|block| !catalog.is_current(block.kind));
    if hand.lift().is_some_and(|lift| !lift.blocks.blocks().all(|block| build.holds(block))) {
        hand.held = None;
    } else if let Some(held) = hand.held.as_ref().filter(is_outdated).cloned() {
        let newer = |old: Block| Some(Block::new(catalog.find(catalog[old.kind].name())?, old.at, old.colour));
        hand.held = held.group.single().and_then(newer).map(|block| Held { group: Group::of(block, catalog), ..held });
    }
}

pub(super) fn show_lift(hand: OfPlayer<&Hand>, mut lifting: Lifting) {
    lifting.show(hand.lift());
}
