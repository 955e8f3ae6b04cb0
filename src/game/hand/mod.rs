//! The hand: what a player holds and aims at, which tool they use, and what their clicks do without one.

mod actions;
mod aim;
mod cutting;
mod held;
mod hints;
mod landing;
mod preview;
mod sitting;
mod stamp;
mod tool;
mod upkeep;

pub(crate) use aim::{Aim, Bin, Fixture, FixtureClicked, Obstruction, Target};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
pub(crate) use held::{Held, Source};
pub(crate) use landing::Landing;
#[cfg(test)]
pub(crate) use preview::HeldModel;
pub(crate) use stamp::TakeStamp;
pub(crate) use tool::{ActiveTool, BARE_HAND, HeldBlockUse, Tool, ToolAction, ToolGroup};

use crate::build::{Block, Group};
use crate::catalog::{Catalog, Colour, KindId};
use crate::game::camera::cut_the_build;
use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, Player};
use crate::game::screen::Screen;
use crate::game::session::{CurrentBuild, Lift};
use crate::game::step::Step;
use crate::rules::carry::{Grip, Mode};
use crate::space::{CELL, Cell};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, Hand>();
    app.add_message::<ToolAction>().add_message::<FixtureClicked>();
    app.add_plugins((cutting::plugin, hints::plugin, preview::plugin, sitting::plugin, stamp::plugin));
    app.configure_sets(Update, (HandUpkeep, AimingAgain).chain().in_set(Step::Settle));
    app.add_systems(
        Update,
        (
            (upkeep::empty_for_another_build, cut_the_build, aim::take_aim, landing::find_landing)
                .chain()
                .in_set(Step::Aim),
            (actions::act, actions::push_or_pull.run_if(in_state(Screen::Scene))).chain().in_set(Step::Act),
            (upkeep::hear_answers, upkeep::follow_the_build, upkeep::show_lift).chain().in_set(HandUpkeep),
            (cut_the_build, aim::take_aim, landing::find_landing).chain().in_set(AimingAgain),
        ),
    );
}

/// The part of [`Step::Settle`] in which the hand catches up with the build.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HandUpkeep;

/// The end of [`Step::Settle`]. Aiming a second time lets the frame of a click show where the next block would go.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AimingAgain;

#[derive(Component, Default)]
#[require(ActiveTool, Aim, Landing, cutting::Cut)]
pub(crate) struct Hand {
    pub held: Option<Held>,
    pub mode: Mode,
    /// The colour of new blocks. With `None`, each kind has its own.
    paint: Option<Colour>,
}

impl Hand {
    pub(crate) fn paint(&self) -> Option<Colour> {
        self.paint
    }

    /// The block that tools lay, fill and replace with.
    pub(crate) fn material(&self) -> Option<Block> {
        self.held.as_ref()?.group.single()
    }

    /// A block of this kind as the shelves and the hotbar offer it.
    pub(crate) fn new_block(&self, kind: KindId, catalog: &Catalog) -> Block {
        Block::new(kind, Cell::default(), self.paint.unwrap_or(catalog[kind].colour()))
    }

    /// The blocks of the build that the hand is moving.
    pub(crate) fn lift(&self) -> Option<Lift> {
        let held = self.held.as_ref()?;
        let Source::Build(blocks) = &held.source else { return None };
        Some(Lift { blocks: blocks.clone(), have_moved: held.picked_up_from.is_none() })
    }
}

/// Changes what the local player holds. Their hand and their tool change together, since each limits the other.
#[derive(SystemParam)]
pub(crate) struct PlayerHand<'w, 's> {
    hand: OfPlayer<'w, 's, &'static mut Hand>,
    tool: OfPlayer<'w, 's, &'static mut ActiveTool>,
    build: Res<'w, CurrentBuild>,
}

impl std::ops::Deref for PlayerHand<'_, '_> {
    type Target = Hand;

    fn deref(&self) -> &Hand {
        &self.hand
    }
}

impl std::ops::DerefMut for PlayerHand<'_, '_> {
    fn deref_mut(&mut self) -> &mut Hand {
        &mut self.hand
    }
}

impl PlayerHand<'_, '_> {
    pub(crate) fn tool(&self) -> Tool {
        self.tool.0
    }

    /// Takes up a tool, and puts back any blocks that were being moved.
    pub(crate) fn take_tool(&mut self, tool: Tool) {
        self.hand.held.take_if(|held| held.source.is_build());
        self.tool.0 = tool;
    }

    /// Holds a new block of a kind.
    pub(crate) fn take_new(&mut self, kind: KindId, source: Source) {
        let catalog = self.build.catalog();
        self.take(Group::of(self.hand.new_block(kind, catalog), catalog), source);
    }

    /// Holds blocks straight ahead. The tool is put away unless it can work with them.
    pub(crate) fn take(&mut self, group: Group, source: Source) {
        // Going from one single block to another keeps the distance that the player has set.
        let previous = self.hand.held.as_ref().filter(|held| held.group.single().is_some() && group.single().is_some());
        let clear_of_the_eye = 3.0 + group.size().max_element() as f32 * CELL;
        let grip = Grip::ahead(previous.map_or(clear_of_the_eye, |held| held.grip.distance()));
        let is_its_material = group.single().is_some_and(|block| self.tool.suits(&self.build.catalog()[block.kind]));
        if !self.tool.needs_material() || !is_its_material || source.is_build() {
            self.tool.0 = BARE_HAND;
        }
        self.hand.held = Some(Held::new(group, source, grip));
    }

    /// Chooses the colour of new blocks, and of those in the hand.
    pub(crate) fn set_paint(&mut self, paint: Option<Colour>) {
        let catalog = self.build.catalog();
        self.hand.paint = paint;
        if let Some(held) = &mut self.hand.held {
            held.group =
                held.group.restyled(|block| Block { colour: paint.unwrap_or(catalog[block.kind].colour()), ..block });
        }
    }

    /// Sets how blocks are carried, and gives the notice that explains it.
    pub(crate) fn set_mode(&mut self, mode: Mode) -> Notice {
        self.hand.mode = mode;
        Notice::news(match mode {
            Mode::Ray => "Ray Mode: a block goes to what you aim at",
            Mode::Carry => "Carry Mode: a block floats in front of you, even through walls",
        })
    }
}
