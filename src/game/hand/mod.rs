//! The player's hand: what it holds, and how that is carried.

mod actions;
mod aim;
mod hotbar;
mod landing;
mod preview;

pub(super) use aim::{Aim, Target};
use bevy::prelude::*;
pub(super) use hotbar::Hotbar;
pub(super) use landing::Landing;
#[cfg(test)]
pub(super) use preview::StandIn;

use super::Step;
use super::yard::{Changed, Entered, Yard};
use crate::build::Block;
use crate::catalog::{Catalog, Colour, KindId};
use crate::rules::carry::{Eye, Grip, Steady};
use crate::space::{CELL, Cell};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Aim>()
        .init_resource::<Hand>()
        .init_resource::<Hotbar>()
        .init_resource::<Landing>()
        .add_plugins(preview::plugin);
    app.add_systems(
        Update,
        (
            (aim::take_aim, landing::resolve).chain().in_set(Step::Aim),
            (hotbar::choose_slot, actions::act, actions::push).chain().in_set(Step::Act),
            // Aiming again lets the frame of a click already show where the next block would go.
            (hotbar::restore, keep_up, aim::take_aim, landing::resolve).chain().in_set(Step::Settle),
        ),
    );
}

#[derive(Resource, Debug, Default)]
pub(super) struct Hand {
    pub held: Option<Held>,
    pub mode: Mode,
    /// The colour of new blocks. With none, each kind has its own.
    paint: Option<Colour>,
}

/// How a carried block finds its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    Ray,
    Carry,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    /// Its place means nothing: see [`Landing`].
    pub block: Block,
    pub source: Source,
    grip: Grip,
    steady: Steady,
    /// The eye that picked the block up, for as long as the block has not left its place.
    unmoved: Option<Eye>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// One new block.
    Pile,
    /// A new block after each that is put down.
    Refilled,
    /// This block of the build, which stays there until the move is made.
    Build(Block),
}

impl Mode {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Ray => "Ray Mode",
            Self::Carry => "Carry Mode",
        }
    }
}

impl Hand {
    pub(super) fn paint(&self) -> Option<Colour> {
        self.paint
    }

    /// Chooses the colour of new blocks, and of the one in the hand.
    pub(super) fn set_paint(&mut self, paint: Option<Colour>, catalog: &Catalog) {
        self.paint = paint;
        if let Some(held) = &mut self.held {
            held.block.colour = paint.unwrap_or(catalog[held.block.kind].colour());
        }
    }

    /// A block of this kind as the pile and the hotbar offer it.
    pub(super) fn new_block(&self, kind: KindId, catalog: &Catalog) -> Block {
        Block::new(kind, Cell::default(), self.paint.unwrap_or(catalog[kind].colour()))
    }

    /// Takes a block that is not in the build. Going from one to another keeps the distance.
    pub(super) fn take_new(&mut self, block: Block, source: Source, catalog: &Catalog) {
        let roomy = 3.0 + catalog[block.kind].size().max_element() as f32 * CELL;
        let grip = Grip::ahead(self.held.map_or(roomy, |held| held.grip.distance()));
        self.held = Some(Held { block, source, grip, steady: Steady::default(), unmoved: None });
    }

    fn moving(&self) -> Option<Block> {
        match self.held?.source {
            Source::Build(original) => Some(original),
            _ => None,
        }
    }
}

/// Lets go of what the build no longer has, and tells the yard which block is being moved.
fn keep_up(
    mut entered: MessageReader<Entered>,
    mut hand: ResMut<Hand>,
    mut yard: ResMut<Yard>,
    mut changes: MessageWriter<Changed>,
) {
    if entered.read().count() > 0 || hand.moving().is_some_and(|original| !yard.build().holds(original)) {
        hand.held = None;
    }
    let catalog = yard.build().catalog();
    if let Some(held) = hand.held.filter(|held| !catalog.is_current(held.block.kind)) {
        let newer = catalog.find(catalog[held.block.kind].name());
        hand.held = newer.map(|kind| Held { block: Block::new(kind, held.block.at, held.block.colour), ..held });
    }
    if hand.moving() != yard.lifted() {
        changes.write_batch(yard.lift(hand.moving()));
    }
}
