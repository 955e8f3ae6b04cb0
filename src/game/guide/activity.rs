//! Tells from what the player is doing which lessons they have done, and which they need now.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Lesson;
use crate::build::Block;
use crate::edit::{Change, Edit};
use crate::game::hand::{ActiveTool, Aim, BARE_HAND, Hand};
use crate::game::input::{Action, Controls};
use crate::game::player::{Body, OfPlayer, View};
use crate::game::screen::Screen;
use crate::game::session::{Answered, CurrentBuild};
use crate::rules::carry::Mode;
use crate::rules::joins;
use crate::session::Command;

/// How long the player must walk to have done that lesson.
const WALK_SECONDS: f32 = 0.4;
/// A player who builds this many metres over their head, or looks at the sky this steeply with a block, needs help.
const OUT_OF_REACH: f32 = 3.0;
const LOOKING_UP: f32 = 0.35;
/// Only this many blocks of a change are looked at.
const MAX_LOOKED_AT: usize = 64;

#[derive(SystemParam)]
pub(super) struct Activity<'w, 's> {
    actions: MessageReader<'w, 's, Action>,
    answers: MessageReader<'w, 's, Answered>,
    time: Res<'w, Time>,
    controls: Res<'w, Controls>,
    screen: Res<'w, State<Screen>>,
    build: Res<'w, CurrentBuild>,
    hand: OfPlayer<'w, 's, &'static Hand>,
    tool: OfPlayer<'w, 's, &'static ActiveTool>,
    aim: OfPlayer<'w, 's, &'static Aim>,
    body: OfPlayer<'w, 's, &'static Body>,
    view: OfPlayer<'w, 's, &'static View>,
    seconds_walked: Local<'s, f32>,
}

impl Activity<'_, '_> {
    /// The lessons that the player has done in this frame, whether or not they had before.
    pub(super) fn done(&mut self) -> Vec<Lesson> {
        let is_walking = self.controls.movement() != Vec3::ZERO;
        *self.seconds_walked = if is_walking { *self.seconds_walked + self.time.delta_secs() } else { 0.0 };
        let (has_turned, is_on_foot) =
            (self.actions.read().any(|action| *action == Action::Turn), !self.view.is_orbiting());
        let holds_a_house = self.holds_a_house();
        let states = [
            // A player who has begun to build does not need to be told how to walk.
            (Lesson::Walk, *self.seconds_walked > WALK_SECONDS || holds_a_house),
            (Lesson::Take, holds_a_house),
            (Lesson::Enter, is_on_foot && self.build.is_in_a_house(self.body.eye().position)),
            (Lesson::Turn, has_turned && self.hand.held.is_some() && !holds_a_house),
            (Lesson::Orbit, !is_on_foot),
            (Lesson::Colour, self.hand.paint().is_some()),
            (Lesson::Fly, self.body.flying),
            (Lesson::Carry, self.hand.mode == Mode::Carry),
            (Lesson::Photo, *self.screen == Screen::Photo),
        ];
        let answers: Vec<_> = self.answers.read().cloned().collect();
        let by_edits = answers
            .iter()
            .flat_map(|answer| answer.outcome.iter().flat_map(|change| self.done_by(&answer.command, change)));
        states.into_iter().chain(by_edits).filter(|&(_, is_done)| is_done).map(|(lesson, _)| lesson).collect()
    }

    pub(super) fn holds_a_house(&self) -> bool {
        self.hand.material().is_some_and(|block| self.is_a_house(block))
    }

    fn is_a_house(&self, block: Block) -> bool {
        self.build.catalog().get(block.kind).is_some_and(|kind| kind.house().is_some())
    }

    fn done_by(&self, command: &Command, change: &Change) -> [(Lesson, bool); 8] {
        let is_placing = matches!(command, Command::Edit(Edit::PlaceGroup(_)));
        let placed =
            || change.added().take(MAX_LOOKED_AT).filter(move |&block| is_placing && self.build.find(block).is_some());
        let has_placed_a_house = placed().any(|block| self.is_a_house(block));
        [
            (Lesson::Take, has_placed_a_house),
            (Lesson::Place, has_placed_a_house),
            (Lesson::Furnish, placed().any(|block| self.build.is_indoors(block))),
            (Lesson::Grow, placed().any(|block| self.is_a_house(block) && !joins(&self.build, block).is_empty())),
            (Lesson::Move, matches!(command, Command::Edit(Edit::MoveGroup(..))) && !change.is_empty()),
            (Lesson::Remove, matches!(command, Command::Edit(Edit::Remove(_)))),
            (Lesson::Undo, *command == Command::Undo),
            (Lesson::Tool, self.tool.0 != BARE_HAND && matches!(command, Command::Edit(_)) && !change.is_empty()),
        ]
    }

    /// The lessons that would help with what the player is trying to do at this moment.
    pub(super) fn needed(&self) -> impl Iterator<Item = Lesson> + use<> {
        let held = self.hand.material().filter(|_| self.tool.0 == BARE_HAND && !self.view.is_orbiting());
        let has_a_front =
            held.and_then(|block| self.build.catalog().get(block.kind)).is_some_and(|kind| kind.has_a_front());
        let is_high_up = self.aim.surface.is_some_and(|point| point.y > self.body.eye().position.y + OUT_OF_REACH);
        let needs = [
            (Lesson::Turn, has_a_front),
            (Lesson::Fly, held.is_some() && is_high_up),
            (Lesson::Carry, held.is_some() && self.aim.surface.is_none() && self.body.pitch > LOOKING_UP),
        ];
        needs.into_iter().filter(|&(_, is_needed)| is_needed).map(|(lesson, _)| lesson)
    }
}
