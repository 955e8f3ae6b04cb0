//! The hotbar: nine kinds that are one key away. The block browser fills its slots.

mod bar;
mod browser;
mod portraits;

use bevy::prelude::*;

use crate::catalog::{Catalog, KindId};
use crate::game::hand::{AimingAgain, HandUpkeep, PlayerHand, Source};
use crate::game::input::Action;
use crate::game::notice::Notice;
use crate::game::player::{OfPlayer, Player};
use crate::game::screen::Screen;
use crate::game::session::{BuildOpened, CurrentBuild};
use crate::game::step::Step;

const SLOTS: usize = 9;
const USUAL: [&str; SLOTS] = ["cube", "voxel", "plank", "slab", "house", "wedge", "fence", "door", "fire"];

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Player, Hotbar>().add_plugins((bar::plugin, browser::plugin, portraits::plugin));
    let upkeep = (restore, supply_the_tool).chain().after(HandUpkeep).before(AimingAgain).in_set(Step::Settle);
    app.add_systems(Update, (choose_slot.in_set(Step::Act), upkeep));
}

#[derive(Component, Clone, Debug, PartialEq)]
pub(crate) struct Hotbar {
    /// The kinds are kept by name, so that a slot follows its kind through updates.
    slots: [String; SLOTS],
    /// The slot that was last in the hand, and that the browser fills.
    chosen: usize,
}

impl Default for Hotbar {
    fn default() -> Self {
        Self { slots: USUAL.map(str::to_owned), chosen: SLOTS - 1 }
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

/// A tool that needs a kind of block starts with the hotbar's first.
fn supply_the_tool(build: Res<CurrentBuild>, hotbar: OfPlayer<&Hotbar>, mut hand: PlayerHand) {
    if hand.tool().needs_material()
        && hand.material().is_none()
        && let Some(kind) = (0..SLOTS).find_map(|slot| hotbar.kind(slot, build.catalog()))
    {
        hand.take_new(kind, Source::Refilled);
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
            Some(kind) => hand.take_new(kind, Source::Refilled),
            None => {
                notices.write(Notice::refusal(format!("no pack here has a kind called {:?}", hotbar.slots[slot])));
            }
        }
    }
}
