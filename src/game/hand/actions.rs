//! What clicks and keys do with the hand, and which of them are passed on to a tool or a fixture.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::aim::taken_with;
use super::cutting::Cut;
use super::{Aim, BARE_HAND, FixtureClicked, Hand, Held, Landing, PlayerHand, Source, Target, ToolAction};
use crate::build::{Block, Build, Group, Refusal};
use crate::edit::Edit;
use crate::edit::plan::{opening, site};
use crate::game::camera::Viewpoint;
use crate::game::input::{Action, Bindings, Controls};
use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, View};
use crate::game::screen::Screen;
use crate::game::session::{CurrentBuild, SessionLink, StandingBuild};
use crate::rules::carry::{Eye, Grip, Mode, NoPlace};
use crate::rules::house;
use crate::session::Command;
use crate::space::{CELL, Orientation, Side};

/// The local player, with all that their hand acts on.
#[derive(SystemParam)]
pub(super) struct Builder<'w, 's> {
    hand: PlayerHand<'w, 's>,
    aim: OfPlayer<'w, 's, &'static Aim>,
    landing: OfPlayer<'w, 's, &'static Landing>,
    cut: OfPlayer<'w, 's, &'static Cut>,
    current: Res<'w, CurrentBuild>,
    view: OfPlayer<'w, 's, &'static View>,
    viewpoint: Res<'w, Viewpoint>,
    build: StandingBuild<'w>,
    link: ResMut<'w, SessionLink>,
    notices: MessageWriter<'w, Notice>,
}

pub(super) fn act(
    mut actions: MessageReader<Action>,
    screen: Res<State<Screen>>,
    mut builder: Builder,
    mut tool_actions: MessageWriter<ToolAction>,
    mut fixture_clicks: MessageWriter<FixtureClicked>,
) {
    for &action in actions.read().filter(|_| *screen == Screen::Scene) {
        let tool = builder.hand.tool();
        if let (Action::Click, Some(fixture)) = (action, builder.aim.fixture()) {
            fixture_clicks.write(FixtureClicked(fixture));
        } else if tool.actions.contains(&action) {
            tool_actions.write(ToolAction { tool, action });
        } else {
            builder.act(action);
        }
    }
}

impl Builder<'_, '_> {
    fn act(&mut self, action: Action) {
        let (is_moving_blocks, has_tool) = (self.hand.lift().is_some(), self.hand.tool() != BARE_HAND);
        let is_awaiting = self.hand.held.as_ref().is_some_and(|held| held.awaiting.is_some());
        match (action, self.aim.target) {
            // The held blocks are on their way into the build, so they can be neither turned nor put down again.
            (Action::Click | Action::Turn | Action::Tip | Action::Mirror, _) if is_awaiting => {}
            (Action::Click, _) if self.hand.held.is_some() => self.put_down(),
            (Action::Remove | Action::Undo, _) if is_moving_blocks && !is_awaiting => self.hand.held = None,
            // A click that just misses a chair must not take the room away.
            (Action::Click | Action::Remove, _) if self.aim.is_at_a_room => {
                self.refuse("go outside to move or remove a house");
            }
            (Action::Click, Target::Block(block)) => self.pick_up(block),
            (Action::Remove, Target::Block(block)) => {
                let closing = opening::taken_out(&self.build, block).and_then(|plan| plan.edit(self.build.catalog()));
                self.ask(closing.unwrap_or(Edit::Remove(block)));
            }
            // Queued behind an edit that is then refused, an undo would take back the edit before that one.
            (Action::Undo, _)
                if !self.link.is_remote() && matches!(self.link.pending().last(), Some(Command::Edit(_))) =>
            {
                self.link.cancel_all()
            }
            (Action::Undo, _) => self.ask(Command::Undo),
            (Action::Redo, _) => self.ask(Command::Redo),
            (Action::Sample, Target::Block(block)) => self.copy(block),
            // What is aimed at may have fallen only in the copy of the build that lacks the lifted blocks.
            (Action::Use, _) if is_moving_blocks && self.build.gravity() => self.refuse("put this down first"),
            (Action::Use, _)
                if self.aim.usable.is_some_and(|block| self.build.catalog()[block.kind].is_for_sitting()) => {}
            (Action::Use, _) if let Some(block) = self.aim.usable => self.ask(Edit::Use(block)),
            (Action::Orbit, _) if self.view.is_orbiting() && !has_tool => self.fill_hand(),
            (Action::EmptyHand, _) if has_tool => self.hand.take_tool(BARE_HAND),
            (Action::EmptyHand, _) => self.hand.held = None,
            (Action::Turn, _) => self.turn(Orientation::UPRIGHT.turned(Side::Up)),
            (Action::Mirror, _) => self.turn(Orientation::mirror(self.left())),
            (Action::Tip, _) => self.turn(Orientation::UPRIGHT.turned(self.left())),
            (Action::SwitchMode, _) => {
                let other = if self.hand.mode == Mode::Ray { Mode::Carry } else { Mode::Ray };
                self.notices.write(self.hand.set_mode(other));
            }
            _ => {}
        }
    }

    fn ask(&mut self, command: impl Into<Command>) {
        self.link.send(command);
    }

    fn refuse(&mut self, reason: impl ToString) {
        self.notices.write(Notice::refusal(reason));
    }

    /// The orbit view starts with something to add again and again: what is in the hand, or else houses.
    fn fill_hand(&mut self) {
        match &mut self.hand.held {
            Some(held) if held.source == Source::Pile => held.source = Source::Refilled,
            Some(_) => {}
            None => {
                if let Some((house, _)) = self.build.catalog().kinds().find(|(_, kind)| kind.house().is_some()) {
                    self.hand.take_new(house, Source::Refilled);
                }
            }
        }
    }

    fn pick_up(&mut self, block: Block) {
        let (eye, point) = (self.viewpoint.eye, self.aim.point);
        if let Some(group) = Group::new(taken_with(&self.build, block), self.build.catalog()) {
            let grip = Grip::take(eye, point, point - group.cells().bounds().centre());
            let held = Held::new(group.clone(), Source::Build(group), grip);
            self.hand.held = Some(Held { picked_up_from: Some(eye), ..held });
        }
    }

    fn put_down(&mut self) {
        let cut = self.cut.edit(&self.hand, &self.current);
        let eye_on_foot = Some(self.viewpoint.eye).filter(|_| !self.view.is_orbiting());
        match (*self.landing, &mut self.hand.held) {
            (Landing::At(group, _), Some(held)) => {
                let command = Command::Edit(match &held.source {
                    _ if let Some(cut) = cut => cut,
                    Source::Build(original) => Edit::MoveGroup(original.clone(), group.clone()),
                    Source::Pile | Source::Refilled => placing(group, eye_on_foot, &self.build),
                });
                if self.link.pending().any(|pending| *pending == command) {
                    return self.refuse("the last one is still being put down there");
                }
                let request = self.link.send(command);
                held.put_down_from = eye_on_foot;
                held.awaiting = (held.source != Source::Refilled).then_some(request);
            }
            (Landing::Refused { reason, .. }, _) => self.refuse(reason),
            _ => self.refuse(NoPlace::Outside),
        }
    }

    fn copy(&mut self, aimed: Block) {
        let (blocks, catalog) = (taken_with(&self.build, aimed), self.build.catalog());
        let as_new = |old: Block| Block {
            orientation: old.orientation,
            weld: old.weld,
            details: if old.pinned.is_empty() { default() } else { old.details },
            pinned: old.pinned,
            partitions: old.partitions,
            ..Block::new(old.kind, old.at, old.colour)
        };
        if blocks.iter().any(|block| catalog[block.kind].foreign().is_some()) {
            self.refuse(Refusal::NoSuchKind);
        } else if let Some(group) = Group::new(blocks.into_iter().map(as_new), catalog) {
            self.hand.take(group, Source::Refilled);
        }
    }

    /// The side of the world that is nearest to the player's left.
    fn left(&self) -> Side {
        Side::facing(self.viewpoint.eye.rotation * Vec3::NEG_X)
    }

    fn turn(&mut self, by: Orientation) {
        let Some(held) = &mut self.hand.held else { return self.refuse("take a block first, then turn it") };
        match held.group.transformed(by, self.build.catalog()) {
            Ok(group) => (held.group, held.turn) = (group, held.turn.then(by)),
            Err(reason) => self.refuse(reason),
        }
    }
}

/// The edit that puts new blocks down. A stamp gets a site in the land, and a house turns its door to a player on foot.
fn placing(group: &Group, eye_on_foot: Option<Eye>, build: &Build) -> Edit {
    let house = group.single().zip(eye_on_foot).and_then(|(new, eye)| {
        let to_the_eye = (eye.position - group.cells().bounds().centre()).with_y(0.0);
        house::with_its_door_on(build, new, Side::facing(to_the_eye))
    });
    let dug_in = site::set_into_the_land(build, group).and_then(|plan| plan.edit(build.catalog()));
    dug_in.unwrap_or_else(|| {
        Edit::PlaceGroup(house.map_or_else(|| group.clone(), |house| Group::of(house, build.catalog())))
    })
}

/// In Carry Mode the wheel moves the held blocks further away or nearer.
pub(super) fn push_or_pull(
    controls: Res<Controls>,
    bindings: Res<Bindings>,
    view: OfPlayer<&View>,
    mut hand: OfPlayer<&mut Hand>,
    mut notices: MessageWriter<Notice>,
) {
    if controls.wheel == 0.0 || view.is_orbiting() {
        return;
    }
    match (hand.mode, &mut hand.held) {
        (Mode::Carry, Some(held)) => (held.grip, held.picked_up_from) = (held.grip.pushed(controls.wheel * CELL), None),
        (Mode::Ray, Some(_)) => {
            let key = bindings.name(Action::SwitchMode);
            notices.write(Notice::refusal(format!("that sets the distance in Carry Mode ({key})")));
        }
        (_, None) => {}
    }
}
