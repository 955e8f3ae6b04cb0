//! What clicks and keys do with the hand.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::aim::whole_of;
use super::{Aim, Hand, Held, Landing, Mode, Source, Target, Tool, Wielded};
use crate::build::{Block, Group, Refusal};
use crate::edit::Edit;
use crate::game::Notice;
use crate::game::input::{Action, Bindings, Controls};
use crate::game::screen::Screen;

use crate::game::viewpoint::{Orbit, Viewpoint};
use crate::game::workshop::{Fixture, Purpose};
use crate::game::yard::{Request, Yard};
use crate::rules::carry::{Grip, NoPlace};
use crate::space::{CELL, Orientation, Side};

#[derive(SystemParam)]
pub(super) struct Builder<'w> {
    hand: ResMut<'w, Hand>,
    aim: Res<'w, Aim>,
    landing: Res<'w, Landing>,
    viewpoint: Res<'w, Viewpoint>,
    orbit: Res<'w, Orbit>,
    yard: Res<'w, Yard>,
    requests: MessageWriter<'w, Request>,
    notices: MessageWriter<'w, Notice>,
}

pub(super) fn act(
    mut actions: MessageReader<Action>,
    screen: Res<State<Screen>>,
    mut builder: Builder,
    mut wielded: MessageWriter<Wielded>,
) {
    for &action in actions.read().filter(|_| *screen == Screen::Scene) {
        let (is_moving, tool) = (builder.hand.moving().is_some(), builder.hand.tool);
        match (action, builder.aim.target) {
            (Action::Use, _)
                if !is_moving && tool != Tool::Select && (builder.aim.knight.is_some() || tool == Tool::Orders) =>
            {
                wielded.write(Wielded(Tool::Orders, action));
            }
            (Action::Click, Target::Workshop(fixture)) => builder.press(fixture),
            (Action::Click | Action::Remove, _) if tool != Tool::Hand => _ = wielded.write(Wielded(tool, action)),
            (Action::Use, _) if tool == Tool::Select => _ = wielded.write(Wielded(tool, action)),
            (Action::Turn, _) if matches!(tool, Tool::Brush | Tool::Mirror) => _ = wielded.write(Wielded(tool, action)),
            (Action::Click, _) if builder.hand.held.is_some() => builder.put_down(),
            (Action::Click, Target::Block(block)) => builder.pick_up(block),
            (Action::Remove | Action::Undo, _) if is_moving => builder.hand.held = None,
            (Action::Remove, Target::Block(block)) => builder.ask(Edit::Remove(block)),
            (Action::Sample, Target::Block(block)) => builder.copy(block),
            (Action::Use, _) if is_moving && builder.yard.build().gravity() => builder.refuse("put this down first"),
            (Action::Use, _) => builder.aim.usable.into_iter().for_each(|block| builder.ask(Edit::Use(block))),
            (Action::Orbit, _) if builder.orbit.is_on() && tool == Tool::Hand => builder.fill_hand(),
            (Action::EmptyHand, _) if tool != Tool::Hand => builder.hand.take_tool(Tool::Hand),
            (Action::EmptyHand, _) => builder.hand.held = None,
            (Action::Turn, _) => builder.turn(Orientation::UPRIGHT.turned(Side::Up)),
            (Action::Mirror, _) => builder.turn(Orientation::mirror(builder.left())),
            (Action::Tip, _) => builder.turn(Orientation::UPRIGHT.turned(builder.left())),
            (Action::SwitchMode, _) => {
                builder.set_mode(if builder.hand.mode == Mode::Ray { Mode::Carry } else { Mode::Ray })
            }
            _ => {}
        }
    }
}

impl Builder<'_> {
    fn ask(&mut self, edit: Edit) {
        self.requests.write(Request(edit));
    }

    fn refuse(&mut self, reason: impl ToString) {
        self.notices.write(Notice::refusal(reason));
    }

    fn press(&mut self, fixture: Fixture) {
        let catalog = self.yard.build().catalog();
        match fixture.purpose {
            Purpose::Pile(kind) => {
                let block = self.hand.new_block(kind, catalog);
                self.hand.take_new(block, if self.orbit.is_on() { Source::Refilled } else { Source::Pile }, catalog);
            }
            Purpose::Paint(paint) => self.hand.set_paint(paint, catalog),
            Purpose::Mode(mode) => self.set_mode(mode),
            Purpose::Gravity => self.ask(Edit::Gravity(!self.yard.build().gravity())),
            Purpose::Bin => match self.hand.held.take().map(|held| held.source) {
                Some(Source::Build(original)) => self.ask(Edit::RemoveGroup(original)),
                Some(_) => {}
                None => self.refuse("put a block down on the bin to delete it"),
            },
        }
    }

    /// The orbit view starts with something to add: what is in the hand, or else houses.
    fn fill_hand(&mut self) {
        let catalog = self.yard.build().catalog();
        match &mut self.hand.held {
            Some(held) if held.source == Source::Pile => held.source = Source::Refilled,
            Some(_) => {}
            None => {
                if let Some((kind, _)) = catalog.kinds().find(|(_, kind)| kind.house.is_some()) {
                    let block = self.hand.new_block(kind, catalog);
                    self.hand.take_new(block, Source::Refilled, catalog);
                }
            }
        }
    }

    fn pick_up(&mut self, block: Block) {
        let (eye, point, build) = (self.viewpoint.eye, self.aim.point, self.yard.build());
        if let Some(group) = Group::new(whole_of(build, block), build.catalog()) {
            let grip = Grip::take(eye, point, point - group.cells().bounds().centre());
            self.hand.held = Some(Held { unmoved: Some(eye), ..Held::new(group.clone(), Source::Build(group), grip) });
        }
    }

    fn put_down(&mut self) {
        match (self.landing.clone(), self.hand.held.as_ref().map(|held| held.source.clone())) {
            (Landing::At(group, _), Some(source)) => {
                self.hand.held.take_if(|_| source != Source::Refilled);
                self.ask(if let Source::Build(original) = source {
                    Edit::MoveGroup(original, group)
                } else {
                    Edit::PlaceGroup(group)
                });
            }
            (Landing::Refused { reason, .. }, _) => self.refuse(reason),
            _ => self.refuse(NoPlace::Outside),
        }
    }

    fn copy(&mut self, aimed: Block) {
        let (build, catalog) = (self.yard.standing(), self.yard.build().catalog());
        let fresh = |old: Block| Block {
            orientation: old.orientation,
            weld: old.weld,
            ..Block::new(old.kind, old.at, old.colour)
        };
        let blocks = whole_of(build, aimed);
        if blocks.iter().any(|block| catalog[block.kind].foreign().is_some()) {
            return self.refuse(Refusal::NoSuchKind);
        }
        if let Some(group) = Group::new(blocks.into_iter().map(fresh), catalog) {
            self.hand.take(group, Source::Refilled);
        }
    }

    fn left(&self) -> Side {
        Side::facing(self.viewpoint.eye.rotation * Vec3::NEG_X)
    }

    fn turn(&mut self, by: Orientation) {
        let Some(held) = &mut self.hand.held else { return self.refuse("take a block first, then turn it") };
        match held.group.transformed(by, self.yard.build().catalog()) {
            Ok(group) => (held.group, held.turn) = (group, held.turn.then(by)),
            Err(reason) => self.refuse(reason),
        }
    }

    fn set_mode(&mut self, mode: Mode) {
        self.hand.mode = mode;
        self.notices.write(Notice::news(match mode {
            Mode::Ray => "Ray Mode: a block goes to what you aim at",
            Mode::Carry => "Carry Mode: a block floats in front of you, even through walls",
        }));
    }
}

pub(super) fn push(
    (controls, bindings): (Res<Controls>, Res<Bindings>),
    orbit: Res<Orbit>,
    mut hand: ResMut<Hand>,
    mut notices: MessageWriter<Notice>,
) {
    if controls.wheel == 0.0 || orbit.is_on() {
        return;
    }
    match (hand.mode, &mut hand.held) {
        (Mode::Carry, Some(held)) => (held.grip, held.unmoved) = (held.grip.pushed(controls.wheel * CELL), None),
        (Mode::Ray, Some(_)) => {
            _ = notices.write(Notice::refusal(format!(
                "that sets the distance in Carry Mode ({})",
                bindings.name(Action::SwitchMode)
            )))
        }
        (_, None) => {}
    }
}
