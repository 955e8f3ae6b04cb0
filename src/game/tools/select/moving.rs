//! Selects blocks again once they have been moved, or put back.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::{SELECT, Selected, Selection};
use crate::build::Group;
use crate::edit::Edit;
use crate::game::hand::{AimingAgain, BARE_HAND, HandUpkeep, PlayerHand};
use crate::game::player::{OfPlayer, Player};
use crate::game::session::{Answered, BuildResets, CurrentBuild};
use crate::game::step::Step;
use crate::session::Command;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, MovedSelection>();
    let after_the_hand = select_again.after(HandUpkeep).after(super::selection::follow_changes).before(AimingAgain);
    app.add_systems(Update, after_the_hand.in_set(Step::Settle));
}

/// The blocks that were selected, while they are in the hand.
#[derive(Component, Default)]
pub(super) struct MovedSelection(pub Option<Group>);

fn select_again(
    mut answers: MessageReader<Answered>,
    mut resets: BuildResets,
    build: Res<CurrentBuild>,
    player: OfPlayer<(&mut MovedSelection, &mut Selection)>,
    mut hand: PlayerHand,
) {
    let (mut moved, mut selection) = player.into_inner();
    let (answers, is_reset): (Vec<_>, _) = (answers.read().collect(), resets.any());
    let Some(original) = moved.0.take_if(|original| hand.lift().is_none_or(|lift| lift.blocks != *original)) else {
        return;
    };
    // A player who has taken up something else is done with the selection.
    if is_reset || hand.held.is_some() || hand.tool() != BARE_HAND {
        return;
    }
    let arrived = answers.iter().find_map(|answer| match (&answer.command, &answer.outcome) {
        (Command::Edit(Edit::MoveGroup(from, to)), Ok(change)) if *from == original => {
            let motions = change.effects().motions.iter();
            let fallen: HashMap<_, _> =
                motions.map(|motion| ((motion.from, motion.block.kind), motion.block)).collect();
            Some(Vec::from_iter(to.blocks().map(|block| fallen.get(&(block.at, block.kind)).copied().unwrap_or(block))))
        }
        _ => None,
    });
    let blocks = arrived.unwrap_or_else(|| original.blocks().collect());
    if let Some(blocks) = Group::new(blocks.into_iter().filter_map(|block| build.find(block)), build.catalog()) {
        selection.0 = Some(Selected::of_places(blocks));
        hand.take_tool(SELECT);
    }
}
