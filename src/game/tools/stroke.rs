//! A stroke that changes the build while the button is held. It is many edits, and one undo step.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::edit::Edit;
use crate::game::input::{Action, Controls};
use crate::game::player::{OfPlayer, Player};
use crate::game::session::{Answered, BuildResets, SessionLink};
use crate::game::step::Step;
use crate::session::{Command, RequestId};

/// The seconds from one edit of a stroke to the next, and the most that one edit makes up for.
const INTERVAL: f32 = 0.07;
const LONGEST_INTERVAL: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, StrokeState>();
    app.add_systems(Update, follow_answers.in_set(Step::Settle));
}

#[derive(Component, Default)]
pub(super) struct StrokeState {
    is_down: bool,
    /// The edit that has been sent and not answered. The next is made from the build that it leaves.
    awaiting: Option<RequestId>,
    /// Whether the stroke has changed anything yet, and so has an undo step to add to.
    has_made_a_step: bool,
    seconds_since_edit: f32,
}

/// An edit of a stroke is due.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub is_first: bool,
    /// How long the button has been held since the edit before.
    pub seconds: f32,
}

#[derive(SystemParam)]
pub(super) struct HeldStroke<'w, 's> {
    time: Res<'w, Time>,
    controls: Res<'w, Controls>,
    state: OfPlayer<'w, 's, &'static mut StrokeState>,
}

impl HeldStroke<'_, '_> {
    /// Begins a stroke at a click, and says whether it is time for an edit.
    pub(super) fn advance(&mut self, actions: &[Action]) -> Option<Due> {
        if actions.contains(&Action::Click) && self.state.awaiting.is_none() {
            **self.state = StrokeState { is_down: true, ..default() };
            // One click should do something that shows.
            return Some(Due { is_first: true, seconds: LONGEST_INTERVAL });
        }
        self.state.seconds_since_edit += self.time.delta_secs();
        let is_held = self.state.is_down && self.controls.is_pressing();
        (is_held && self.state.awaiting.is_none() && self.state.seconds_since_edit >= INTERVAL).then(|| Due {
            is_first: false,
            seconds: std::mem::take(&mut self.state.seconds_since_edit).min(LONGEST_INTERVAL),
        })
    }

    pub(super) fn send(&mut self, link: &mut SessionLink, edit: Edit) {
        let edit = if self.state.has_made_a_step { Edit::Continued(Box::new(edit)) } else { edit };
        self.state.awaiting = Some(link.send(edit));
    }
}

/// A stroke ends when the button is let go, when an edit is refused, and when anything else is done in between.
fn follow_answers(
    mut answers: MessageReader<Answered>,
    mut resets: BuildResets,
    controls: Res<Controls>,
    mut state: OfPlayer<&mut StrokeState>,
) {
    for answer in answers.read() {
        match (state.awaiting.take_if(|id| *id == answer.id), &answer.outcome) {
            (Some(_), Ok(change)) => state.has_made_a_step |= !change.is_empty(),
            (None, _) if matches!(answer.command, Command::Order(..) | Command::Lift(_)) => {}
            _ => state.is_down = false,
        }
    }
    state.is_down &= controls.is_pressing();
    if resets.any() {
        **state = StrokeState::default();
    }
}
