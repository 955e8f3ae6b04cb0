//! Tells the others where the player is, what they carry and what their next click would do.

use std::time::Duration;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::Company;
use crate::game::hand::{Aim, Hand, Landing};
use crate::game::player::{Body, OfPlayer, View};
use crate::game::session::{BuildResets, CurrentBuild, EditPreview};
use crate::game::step::Step;
use crate::net::{MAX_SHOWN_BLOCKS, Presence, Talk};
use crate::space::CellBox;

const INTERVAL: Duration = Duration::from_millis(90);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_the_others.in_set(Step::Show));
}

#[derive(QueryData)]
struct Seen {
    body: &'static Body,
    view: &'static View,
    aim: &'static Aim,
    hand: &'static Hand,
    landing: &'static Landing,
}

/// What the others were last told, and when.
#[derive(Default)]
struct Told {
    presence: Option<Presence>,
    at: Duration,
}

fn show_the_others(
    time: Res<Time<Real>>,
    company: Res<Company>,
    build: Res<CurrentBuild>,
    preview: Res<EditPreview>,
    player: OfPlayer<Seen>,
    mut resets: BuildResets,
    mut told: Local<Told>,
) {
    if resets.any() || company.party().is_none() {
        told.presence = None;
    }
    let Some(party) = company.party().filter(|_| time.elapsed() >= told.at + INTERVAL) else { return };
    let (blocks, outline) = match (preview.change(), player.landing) {
        (Some(change), _) => {
            let boxes = change.footprint(preview.build().unwrap_or(&build)).boxes.iter().copied();
            (change.added().take(MAX_SHOWN_BLOCKS).collect(), boxes.reduce(CellBox::union))
        }
        (None, Landing::At(group, _)) => (group.blocks().take(MAX_SHOWN_BLOCKS).collect(), Some(group.cells())),
        (None, _) => (Vec::new(), None),
    };
    // While the cursor is off the build, it stays where it last was.
    let last_cursor = told.presence.as_ref().and_then(|presence| presence.cursor);
    let presence = Presence {
        feet: player.body.seat.map_or(player.body.feet, |seat| seat.top),
        yaw: player.body.yaw,
        is_sitting: player.body.seat.is_some(),
        cursor: player.aim.surface.or(last_cursor).or(Some(player.body.feet)).filter(|_| player.view.is_orbiting()),
        carried: player.hand.held.as_ref().map(|held| held.group.first()),
        preview: blocks,
        outline,
        lifted: player.hand.lift().map(|lift| lift.blocks.cells()),
    };
    if told.presence.as_ref() != Some(&presence) {
        party.talk(Talk::Show(presence.clone()));
        *told = Told { presence: Some(presence), at: time.elapsed() };
    }
}
