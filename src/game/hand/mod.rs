//! The player's hand: what it holds, and how that is carried.

mod actions;
mod aim;
mod hotbar;
mod landing;
mod preview;
mod tool;

pub(super) use aim::{Aim, Target};
use bevy::prelude::*;
pub(super) use hotbar::Hotbar;
pub(super) use landing::Landing;
#[cfg(test)]
pub(super) use preview::StandIn;
pub(super) use tool::{Laying, Tool, Wielded};

use super::screen::Screen;
use super::workshop::Board;
use super::yard::{Changed, Entered, Happened, Lift, Yard};
use super::{Acting, Step};
use crate::build::{Block, Group};
use crate::catalog::{Catalog, Colour, KindId};
use crate::rules::carry::{Eye, Grip, Mode, Steady};
use crate::space::{CELL, Cell, Orientation};
use crate::text::counted;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Wielded>()
        .init_resource::<Laying>()
        .init_resource::<Aim>()
        .init_resource::<Hand>()
        .init_resource::<Hotbar>()
        .init_resource::<Landing>()
        .add_plugins(preview::plugin);
    app.add_systems(
        Update,
        (
            (aim::take_aim, landing::resolve).chain().in_set(Step::Aim),
            (hotbar::choose_slot, actions::act, actions::push.run_if(in_state(Screen::Scene)))
                .chain()
                .in_set(Acting)
                .in_set(Step::Act),
            // Aiming again lets the frame of a click already show where the next block would go.
            (hotbar::restore, keep_up, hotbar::supply_tool, mark_board, aim::take_aim, landing::resolve)
                .chain()
                .in_set(Step::Settle),
        ),
    );
}

#[derive(Resource, Default)]
pub(super) struct Hand {
    pub held: Option<Held>,
    pub mode: Mode,
    tool: Tool,
    /// The colour of new blocks. With none, each kind has its own.
    paint: Option<Colour>,
}

#[derive(Clone)]
pub(super) struct Held {
    /// Its place means nothing: see [`Landing`].
    pub group: Group,
    pub source: Source,
    grip: Grip,
    /// How it has been turned since it was gripped.
    turn: Orientation,
    steady: Steady,
    /// The eye that picked it up, for as long as it has not left its place.
    unmoved: Option<Eye>,
    /// What the present landing is the answer to.
    asked: Option<landing::Question>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// New, and only once.
    Pile,
    /// New, and again after each time that it is put down.
    Refilled,
    /// These blocks of the build, which stay there until the move is made.
    Build(Group),
}

impl Held {
    fn new(group: Group, source: Source, grip: Grip) -> Self {
        Self { group, source, grip, turn: Orientation::UPRIGHT, steady: Steady::default(), unmoved: None, asked: None }
    }

    /// Such as "cube" or "12 blocks".
    pub(super) fn name(&self, catalog: &Catalog) -> String {
        let (first, count) = (self.group.first(), self.group.blocks().len());
        match &catalog[first.kind] {
            kind if count == 1 => kind.name().to_owned(),
            kind if kind.climbs().is_some() && matches!(self.source, Source::Build(_)) => "knight".to_owned(),
            _ => counted(count, "block"),
        }
    }
}

impl Hand {
    pub(super) fn paint(&self) -> Option<Colour> {
        self.paint
    }

    /// Chooses the colour of new blocks, and of those in the hand.
    pub(super) fn set_paint(&mut self, paint: Option<Colour>, catalog: &Catalog) {
        self.paint = paint;
        if let Some(held) = &mut self.held {
            held.group =
                held.group.restyled(|block| Block { colour: paint.unwrap_or(catalog[block.kind].colour()), ..block });
        }
    }

    pub(super) fn tool(&self) -> Tool {
        self.tool
    }

    /// Puts back any blocks that were being moved.
    pub(super) fn take_tool(&mut self, tool: Tool) {
        self.held.take_if(|held| matches!(held.source, Source::Build(_)));
        self.tool = tool;
    }

    /// The block that tools lay, fill and replace with.
    pub(super) fn material(&self) -> Option<Block> {
        self.held.as_ref()?.group.single()
    }

    /// What is held, unless a tool has taken its place for now.
    pub(super) fn carried(&self) -> Option<&Held> {
        self.held.as_ref().filter(|_| self.tool.carries())
    }

    /// A block of this kind as the pile and the hotbar offer it.
    pub(super) fn new_block(&self, kind: KindId, catalog: &Catalog) -> Block {
        Block::new(kind, Cell::default(), self.paint.unwrap_or(catalog[kind].colour()))
    }

    /// Takes a block that is not in the build.
    pub(super) fn take_new(&mut self, block: Block, source: Source, catalog: &Catalog) {
        self.take(Group::of(block, catalog), source);
    }

    /// Holds blocks straight ahead. Going from one block to another keeps the distance.
    pub(super) fn take(&mut self, group: Group, source: Source) {
        let roomy = 3.0 + group.size().max_element() as f32 * CELL;
        let is_alike = |held: &&Held| held.group.single().is_some() && group.single().is_some();
        let grip = Grip::ahead(self.held.as_ref().filter(is_alike).map_or(roomy, |held| held.grip.distance()));
        if !self.tool.needs_material() || group.single().is_none() || matches!(source, Source::Build(_)) {
            self.tool = Tool::Hand;
        }
        self.held = Some(Held::new(group, source, grip));
    }

    fn moving(&self) -> Option<Lift> {
        let held = self.held.as_ref()?;
        let Source::Build(original) = &held.source else { return None };
        Some(Lift { blocks: original.clone(), left: held.unmoved.is_none() })
    }
}

/// Lets go of what the build no longer has, and tells the yard which blocks are being moved.
fn keep_up(
    mut entered: MessageReader<Entered>,
    (mut hand, mut yard): (ResMut<Hand>, ResMut<Yard>),
    (mut changes, mut happenings): (MessageWriter<Changed>, MessageWriter<Happened>),
) {
    for entered in entered.read() {
        hand.take_tool(Tool::Hand);
        hand.held.take_if(|_| entered.shift().is_none());
    }
    let catalog = yard.build().catalog();
    let is_outdated =
        |held: &&Held| yard.is_changed() && held.group.blocks().any(|block| !catalog.is_current(block.kind));
    if yard.is_changed() && hand.moving().is_some_and(|lift| !yard.holds(&lift.blocks)) {
        hand.held = None;
    } else if let Some(held) = hand.held.as_ref().filter(is_outdated).cloned() {
        let newer = |old: Block| Some(Block::new(catalog.find(catalog[old.kind].name())?, old.at, old.colour));
        hand.held = held.group.single().and_then(newer).map(|block| Held { group: Group::of(block, catalog), ..held });
    }
    if hand.moving().as_ref() != yard.lifted() {
        changes.write_batch(yard.lift(hand.moving()));
        happenings.write_batch(yard.fallen().cloned().map(Happened));
    }
}

fn mark_board(hand: Res<Hand>, mut board: ResMut<Board>) {
    board.set_if_neq(Board { paint: hand.paint, mode: hand.mode });
}
