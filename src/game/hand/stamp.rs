//! Takes all the blocks of another build in hand, as pasting and stamps do.

use bevy::prelude::*;

use super::{HandUpkeep, PlayerHand, Source};
use crate::build::{Build, Group};
use crate::edit::Edit;
use crate::game::notice::Notice;
use crate::game::session::{Answered, BuildOpened, CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::session::RequestId;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<TakeStamp>().init_resource::<AwaitedStamp>();
    app.add_systems(
        Update,
        (ask_for_kinds.after(Step::UseTool).before(Step::Tick), take_when_answered.in_set(HandUpkeep)),
    );
}

/// Asks for all the blocks of this build to be put in the local player's hand.
#[derive(Message, Clone)]
pub(crate) struct TakeStamp(pub Build);

/// The stamp whose kinds the session has been asked to add, with that request's id.
#[derive(Resource, Default)]
struct AwaitedStamp(Option<(RequestId, Build)>);

fn ask_for_kinds(
    mut stamps: MessageReader<TakeStamp>,
    mut opened: MessageReader<BuildOpened>,
    mut link: ResMut<SessionLink>,
    mut awaited: ResMut<AwaitedStamp>,
    mut notices: MessageWriter<Notice>,
) {
    // Each session numbers its requests afresh.
    if opened.read().count() > 0 {
        awaited.0 = None;
    }
    for TakeStamp(stamp) in stamps.read() {
        match Edit::adopting(stamp) {
            Ok(edit) => awaited.0 = Some((link.send(edit), stamp.clone())),
            Err(refusal) => {
                notices.write(Notice::refusal(refusal));
            }
        }
    }
}

fn take_when_answered(
    mut answers: MessageReader<Answered>,
    build: Res<CurrentBuild>,
    mut awaited: ResMut<AwaitedStamp>,
    mut hand: PlayerHand,
    mut notices: MessageWriter<Notice>,
) {
    for answer in answers.read() {
        let Some((_, stamp)) = awaited.0.take_if(|(id, _)| *id == answer.id) else { continue };
        match answer.outcome.is_ok().then(|| Group::adopted(&stamp, build.catalog())) {
            Some(Some(group)) => hand.take(group, Source::Refilled),
            Some(None) => {
                notices.write(Notice::refusal("there are no blocks in that"));
            }
            // The refusal has been reported, as every refusal is.
            None => {}
        }
    }
}
