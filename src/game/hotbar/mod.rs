//! The hotbar: nine kinds that are one key away. The block browser fills its slots.

mod bar;
mod browser;
mod portraits;

use bevy::prelude::*;

use crate::build::{Block, Group};
use crate::catalog::{Catalog, KindId};
use crate::game::hand::{AimingAgain, Hand, HandUpkeep, PlayerHand, Source};
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, Player};
use crate::game::screen::Screen;
use crate::game::session::{BuildOpened, CurrentBuild};
use crate::game::step::Step;
use crate::space::{Orientation, Side};

const SLOTS: usize = 9;
const USUAL: [&str; SLOTS] = ["cube", "voxel", "plank", "slab", "house", "wedge", "fence", "door", "fire"];

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, Hotbar>().add_plugins((bar::plugin, browser::plugin, portraits::plugin));
    let upkeep = (restore, supply_the_tool, remember_the_turn)
        .chain()
        .after(HandUpkeep)
        .before(AimingAgain)
        .in_set(Step::Settle);
    app.add_systems(Update, (choose_slot.in_set(Step::Act), upkeep));
}

#[derive(Component, Clone, Debug, PartialEq)]
pub(crate) struct Hotbar {
    /// The kinds are kept by name, so that a slot follows its kind through updates.
    slots: [String; SLOTS],
    /// How each slot's block was turned when it was last in the hand.
    orientations: [Orientation; SLOTS],
    /// The slot that was last in the hand, and that the browser fills.
    chosen: usize,
}

impl Default for Hotbar {
    fn default() -> Self {
        Self { slots: USUAL.map(str::to_owned), orientations: default(), chosen: SLOTS - 1 }
    }
}

impl Hotbar {
    fn kind(&self, slot: usize, catalog: &Catalog) -> Option<KindId> {
        catalog.find(&self.slots[slot])
    }

    /// The names to save with a build. There are none if the player has changed nothing.
    pub(crate) fn to_save(&self) -> Vec<String> {
        if self.slots == USUAL { Vec::new() } else { self.slots.to_vec() }
    }
}

fn restore(mut opened: MessageReader<BuildOpened>, mut hotbar: OfPlayer<&mut Hotbar>) {
    if let Some(BuildOpened(pose)) = opened.read().last() {
        **hotbar = Hotbar::default();
        hotbar.slots.iter_mut().zip(&pose.hotbar).for_each(|(slot, name)| slot.clone_from(name));
    }
}

/// A tool that needs a kind of block starts with the hotbar's first that suits it.
fn supply_the_tool(build: Res<CurrentBuild>, hotbar: OfPlayer<&Hotbar>, mut hand: PlayerHand) {
    let tool = hand.tool();
    let suits = |&kind: &KindId| tool.suits(&build.catalog()[kind]);
    if tool.needs_material()
        && !hand.material().is_some_and(|block| suits(&block.kind))
        && let Some(kind) = (0..SLOTS).filter_map(|slot| hotbar.kind(slot, build.catalog())).find(suits)
    {
        hand.take_new(kind, Source::Refilled);
    }
}

fn remember_the_turn(build: Res<CurrentBuild>, hand: OfPlayer<&Hand>, mut hotbar: OfPlayer<&mut Hotbar>) {
    let (slot, is_new) = (hotbar.chosen, hand.held.as_ref().is_some_and(|held| held.source == Source::Refilled));
    if let Some(block) =
        hand.material().filter(|block| is_new && Some(block.kind) == hotbar.kind(slot, build.catalog()))
    {
        // Nothing that shows or saves the hotbar depends on this.
        hotbar.bypass_change_detection().orientations[slot] = block.orientation;
    }
}

fn choose_slot(
    mut actions: MessageReader<Action>,
    build: Res<CurrentBuild>,
    screen: Res<State<Screen>>,
    mut hotbar: OfPlayer<&mut Hotbar>,
    mut hand: PlayerHand,
    mut notices: MessageWriter<Notice>,
) {
    let can_choose = matches!(screen.get(), Screen::Scene | Screen::Browser | Screen::ToolPanel(_));
    for action in actions.read().filter(|_| can_choose) {
        let slot = match *action {
            Action::Slot(slot) => slot,
            Action::Cycle(step) => (hotbar.chosen + SLOTS).saturating_add_signed(step.into()) % SLOTS,
            _ => continue,
        };
        hotbar.chosen = slot;
        match hotbar.kind(slot, build.catalog()) {
            Some(kind) => {
                // The slot's kind may have been updated to one that cannot be tipped.
                let can_have = |turn: &Orientation| turn.up() == Side::Up || !build.catalog()[kind].is_upright();
                let orientation = Some(hotbar.orientations[slot]).filter(can_have).unwrap_or_default();
                let block = Block { orientation, ..hand.new_block(kind, build.catalog()) };
                hand.take(Group::of(block, build.catalog()), Source::Refilled);
            }
            None => {
                notices.write(Notice::refusal(format!("no pack here has a kind called {:?}", hotbar.slots[slot])));
            }
        }
    }
}
