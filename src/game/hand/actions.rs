//! What clicks and keys do with the hand.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Aim, Hand, Held, Landing, Mode, Source, Target};
use crate::build::{Block, Refusal};
use crate::edit::Edit;
use crate::game::Notice;
use crate::game::input::{Action, Controls};
use crate::game::viewpoint::{Orbit, Viewpoint};
use crate::game::workshop::{Fixture, Purpose};
use crate::game::yard::{Request, Yard};
use crate::rules::carry::{Grip, NoPlace, Steady};
use crate::space::{CELL, Side};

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

pub(super) fn act(mut actions: MessageReader<Action>, mut builder: Builder) {
    for action in actions.read() {
        let is_moving = builder.hand.moving().is_some();
        match (action, builder.aim.target) {
            (Action::Click, Target::Workshop(fixture)) => builder.press(fixture),
            (Action::Click, _) if builder.hand.held.is_some() => builder.put_down(),
            (Action::Click, Target::Block(block)) => builder.pick_up(block),
            (Action::Remove | Action::Undo, _) if is_moving => builder.hand.held = None,
            (Action::Remove, Target::Block(block)) => builder.ask(Edit::Remove(block)),
            (Action::Copy, Target::Block(block)) => builder.copy(block),
            (Action::Use, _) => builder.aim.usable.into_iter().for_each(|block| builder.ask(Edit::Use(block))),
            (Action::Orbit, _) if builder.orbit.is_on() => builder.fill_hand(),
            (Action::EmptyHand, _) => builder.hand.held = None,
            (Action::Turn, _) => builder.turn(Side::Up),
            (Action::Tip, _) => builder.turn(Side::facing(builder.viewpoint.eye.rotation * Vec3::NEG_X)),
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
            Purpose::Bin => match self.hand.held.take().map(|held| held.source) {
                Some(Source::Build(original)) => self.ask(Edit::Remove(original)),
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
        let (eye, point) = (self.viewpoint.eye, self.aim.point);
        let grip = Grip::take(eye, point, block.frame(self.yard.build().catalog()).to_own(point));
        self.hand.held =
            Some(Held { block, source: Source::Build(block), grip, steady: Steady::default(), unmoved: Some(eye) });
    }

    fn put_down(&mut self) {
        match (*self.landing, self.hand.held.map(|held| held.source)) {
            (Landing::At(block), Some(source)) => {
                self.ask(self.hand.moving().map_or(Edit::Place(block), |original| Edit::Move(original, block)));
                self.hand.held.take_if(|_| source != Source::Refilled);
            }
            (Landing::Refused { reason, .. }, _) => self.refuse(reason),
            _ => self.refuse(NoPlace::Outside),
        }
    }

    fn copy(&mut self, aimed: Block) {
        let catalog = self.yard.build().catalog();
        if catalog[aimed.kind].foreign().is_some() {
            return self.refuse(Refusal::NoSuchKind);
        }
        let mut block = Block::new(aimed.kind, aimed.at, aimed.colour);
        block.orientation = aimed.orientation;
        self.hand.take_new(block, Source::Refilled, catalog);
    }

    fn turn(&mut self, pivot: Side) {
        let Some(held) = &mut self.hand.held else { return self.refuse("take a block first, then turn it") };
        let kind = &self.yard.build().catalog()[held.block.kind];
        if kind.is_upright() && pivot != Side::Up {
            let reason = Refusal::NotUpright(format!("the {}", kind.name()));
            return self.refuse(reason);
        }
        held.block.orientation = held.block.orientation.turned(pivot);
        held.block.details = held.block.details.turned(pivot);
    }

    fn set_mode(&mut self, mode: Mode) {
        self.hand.mode = mode;
        self.notices.write(Notice::news(match mode {
            Mode::Ray => "Ray Mode: a block goes to what you aim at",
            Mode::Carry => "Carry Mode: a block floats in front of you, and the wheel sets how far",
        }));
    }
}

pub(super) fn push(
    controls: Res<Controls>,
    orbit: Res<Orbit>,
    mut hand: ResMut<Hand>,
    mut notices: MessageWriter<Notice>,
) {
    if controls.wheel == 0.0 || orbit.is_on() {
        return;
    }
    match (hand.mode, &mut hand.held) {
        (Mode::Carry, Some(held)) => (held.grip, held.unmoved) = (held.grip.pushed(controls.wheel * CELL), None),
        (Mode::Ray, Some(_)) => _ = notices.write(Notice::refusal("the wheel sets the distance in Carry Mode (Tab)")),
        (_, None) => {}
    }
}
