//! Nine kinds that are a key away.

use bevy::prelude::*;

use super::{Hand, Source};
use crate::catalog::{Catalog, KindId};
use crate::game::Notice;
use crate::game::input::Action;
use crate::game::screen::Screen;
use crate::game::yard::{Entered, Yard};

const USUAL: [&str; 9] = ["cube", "voxel", "plank", "slab", "house", "wedge", "fence", "door", "fire"];

#[derive(Resource, Clone, Debug, PartialEq)]
pub(in crate::game) struct Hotbar {
    /// By name, so that a slot follows its kind through updates.
    pub slots: [String; USUAL.len()],
    /// The slot that was last in the hand, and that the browser fills.
    pub chosen: usize,
}

impl Default for Hotbar {
    fn default() -> Self {
        Self { slots: USUAL.map(str::to_owned), chosen: USUAL.len() - 1 }
    }
}

impl Hotbar {
    pub(in crate::game) fn kind(&self, slot: usize, catalog: &Catalog) -> Option<KindId> {
        catalog.find(&self.slots[slot])
    }

    /// The names to save with a build, which are none if the player has changed nothing.
    pub(in crate::game) fn to_save(&self) -> Vec<String> {
        if self.slots == USUAL { Vec::new() } else { self.slots.to_vec() }
    }
}

pub(super) fn restore(mut entered: MessageReader<Entered>, mut hotbar: ResMut<Hotbar>) {
    if let Some(Entered::Build(pose)) = entered.read().last() {
        *hotbar = Hotbar::default();
        hotbar.slots.iter_mut().zip(&pose.hotbar).for_each(|(slot, name)| slot.clone_from(name));
    }
}

/// A tool that needs a kind of block starts with the hotbar's first.
pub(super) fn supply_tool(yard: Res<Yard>, hotbar: Res<Hotbar>, mut hand: ResMut<Hand>) {
    let catalog = yard.build().catalog();
    if hand.tool.needs_material()
        && hand.material().is_none()
        && let Some(kind) = (0..hotbar.slots.len()).find_map(|slot| hotbar.kind(slot, catalog))
    {
        let block = hand.new_block(kind, catalog);
        hand.take_new(block, Source::Refilled, catalog);
    }
}

pub(super) fn choose_slot(
    mut actions: MessageReader<Action>,
    (yard, screen): (Res<Yard>, Res<State<Screen>>),
    (mut hotbar, mut hand): (ResMut<Hotbar>, ResMut<Hand>),
    mut notices: MessageWriter<Notice>,
) {
    let catalog = yard.build().catalog();
    for action in actions.read() {
        let slot = match *action {
            _ if !matches!(screen.get(), Screen::Scene | Screen::Browser | Screen::Selection) => continue,
            Action::Slot(slot) => slot,
            Action::Cycle(step) => (hotbar.chosen + USUAL.len()).saturating_add_signed(step.into()) % USUAL.len(),
            _ => continue,
        };
        hotbar.chosen = slot;
        match hotbar.kind(slot, catalog).map(|kind| hand.new_block(kind, catalog)) {
            Some(block) => hand.take_new(block, Source::Refilled, catalog),
            None => {
                _ = notices.write(Notice::refusal(format!("no pack here has a kind called {:?}", hotbar.slots[slot])))
            }
        }
    }
}
