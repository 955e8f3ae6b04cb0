//! Tells the session which blocks the player has picked up, so that nobody else can take them meanwhile.

use bevy::prelude::*;

use super::Company;
use crate::build::Group;
use crate::game::hand::{Hand, HandUpkeep, Source};
use crate::game::player::OfPlayer;
use crate::game::session::{Answered, SessionLink};
use crate::game::step::Step;
use crate::session::Command;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, claim.after(Step::UseTool).before(Step::Tick));
    app.add_systems(Update, let_go_if_refused.before(HandUpkeep).in_set(Step::Settle));
}

fn claim(
    company: Res<Company>,
    hand: OfPlayer<&Hand>,
    mut link: ResMut<SessionLink>,
    mut claimed: Local<Option<Group>>,
) {
    let lifted = hand.lift().filter(|_| company.party().is_some()).map(|lift| lift.blocks);
    if lifted != *claimed {
        link.send(Command::Lift(lifted.clone()));
        *claimed = lifted;
    }
}

/// The refusal itself is reported, as every refusal is.
fn let_go_if_refused(mut answers: MessageReader<Answered>, mut hand: OfPlayer<&mut Hand>) {
    for answer in answers.read() {
        if let (Command::Lift(Some(blocks)), Err(_)) = (&answer.command, &answer.outcome) {
            hand.held.take_if(|held| matches!(&held.source, Source::Build(own) if own == blocks));
        }
    }
}
