//! Lets time pass in the session, which is what makes knights walk.

use std::time::Duration;

use bevy::prelude::*;

use crate::game::hand::Hand;
use crate::game::player::{Body, OfPlayer, View};
use crate::game::screen::Screen;
use crate::game::session::{CurrentBuild, SessionLink};
use crate::game::step::Step;
use crate::space::CellBox;

pub(super) fn plugin(app: &mut App) {
    // Time stands still while the player is in a menu.
    app.add_systems(Update, tick.run_if(in_state(Screen::Scene)).in_set(Step::Tick));
}

/// Saves up the frames' time until a knight is due, so that the other frames never wait for the session's thread.
fn tick(
    time: Res<Time>,
    build: Res<CurrentBuild>,
    body: OfPlayer<&Body>,
    view: OfPlayer<&View>,
    hand: OfPlayer<&Hand>,
    mut link: ResMut<SessionLink>,
    mut saved_up: Local<Duration>,
) {
    let Some(due) = build.time_to_next_step() else { return *saved_up = Duration::ZERO };
    // A knight might be standing on what is lifted, or walk into the place that it must be able to go back to.
    if hand.lift().is_some() {
        return;
    }
    *saved_up += time.delta();
    if *saved_up >= due && link.is_idle() {
        let cells = (!view.is_orbiting()).then(|| CellBox::covering(body.bounds().grown(-0.05)));
        link.tick(std::mem::take(&mut saved_up), cells);
    }
}
