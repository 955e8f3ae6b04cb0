//! Moves the players' bodies: looking, walking, swimming and flying, and keeping clear of blocks.

mod colliders;
mod walk;

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Group, NoUserData, PhysicsSet, RapierPhysicsPlugin, TimestepMode};

pub(crate) use self::colliders::{NeedsColliders, compound};
use crate::files::SavedView;
use crate::game::input::{Action, Bindings, Controls};
use crate::game::notice::Notice;
use crate::game::player::{Body, JETTY, OfPlayer, View, jetty_height};
use crate::game::screen::Screen;
use crate::game::session::{BuildOpened, BuildResized, CurrentBuild, StandingBuild};
use crate::game::step::Step;
use crate::rules::body::nearest_free;
use crate::space::CELL;

/// The group of the colliders that a player passes through.
pub(crate) const INTANGIBLE: Group = Group::GROUP_2;
/// Where the player starts in a build that has no view: in the first parcel, facing the workshop.
const START: SavedView = SavedView { feet: Vec3::new(8.0, 0.0, 9.0), yaw: 0.0, pitch: -14.0, flying: false };

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(colliders::plugin);
    // Colliders are made, handed to Rapier and walked on in one schedule, so that none is a frame late.
    app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_schedule(Update));
    // Debris moves at its true speed as long as there are at least fifteen frames a second.
    app.insert_resource(TimestepMode::Variable { max_dt: 1.0 / 15.0, time_scale: 1.0, substeps: 1 });
    app.configure_sets(
        Update,
        (PhysicsSet::SyncBackend, PhysicsSet::StepSimulation, PhysicsSet::Writeback).in_set(Step::Move),
    );
    let before_physics =
        (rise_with_the_jetty, arrive, shift_with_the_blocks, step_out_of_blocks, colliders::make_nearby).chain();
    let after_physics = (look, walk::walk).chain().run_if(not(in_state(Screen::Photo))).in_set(BodyMovement);
    app.add_systems(
        Update,
        (before_physics.before(PhysicsSet::SyncBackend), after_physics.after(PhysicsSet::Writeback)).in_set(Step::Move),
    );
    app.add_systems(Update, switch_flying.in_set(Step::Act));
}

/// After these systems, bodies are where they will be for this frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BodyMovement;

/// Whoever stands at the workshop stays on its floor when the sea rises.
fn rise_with_the_jetty(build: Res<CurrentBuild>, mut floor: Local<f32>, mut players: Query<(&mut Body, &mut View)>) {
    let old_floor = std::mem::replace(&mut *floor, jetty_height(&build).unwrap_or(0.0));
    if *floor <= old_floor {
        return;
    }
    let lift = |feet: &mut Vec3| {
        if JETTY.contains(feet.xz()) && (old_floor - 0.1..*floor).contains(&feet.y) {
            // The jetty's collider follows a frame later, so they are put a little above it.
            feet.y = *floor + 0.3;
        }
    };
    for (mut body, mut view) in &mut players {
        lift(&mut body.feet);
        if let View::Orbit(orbit) = &mut *view {
            lift(&mut orbit.return_to);
        }
    }
}

fn arrive(mut opened: MessageReader<BuildOpened>, build: Res<CurrentBuild>, mut body: OfPlayer<&mut Body>) {
    if let Some(BuildOpened(pose)) = opened.read().last() {
        let on_the_jetty = |floor: f32| SavedView { feet: Vec3::new(8.0, floor + 0.02, -0.8), yaw: 180.0, ..START };
        **body = Body::at(pose.view.or(jetty_height(&build).map(on_the_jetty)).unwrap_or(START), &build);
    }
}

fn shift_with_the_blocks(
    mut resizes: MessageReader<BuildResized>,
    build: Res<CurrentBuild>,
    mut bodies: Query<&mut Body>,
) {
    for BuildResized(shift) in resizes.read() {
        for mut body in &mut bodies {
            *body = Body::at(SavedView { feet: body.feet + shift.as_vec3() * CELL, ..body.saved_view() }, &build);
        }
    }
}

/// An undo, a load, a fall or a door may have put a block where a player is.
fn step_out_of_blocks(build: StandingBuild, mut bodies: Query<&mut Body>) {
    for mut body in &mut bodies {
        let free = nearest_free(&build, body.feet);
        if free != body.feet {
            (body.feet, body.velocity) = (free, Vec3::ZERO);
        }
    }
}

fn look(controls: Res<Controls>, mut body: OfPlayer<&mut Body>) {
    if controls.look != Vec2::ZERO {
        let turned = Vec2::new(body.yaw, body.pitch) - controls.look;
        body.turn_to(turned.x, turned.y);
    }
}

fn switch_flying(
    mut actions: MessageReader<Action>,
    bindings: Res<Bindings>,
    mut body: OfPlayer<&mut Body>,
    mut notices: MessageWriter<Notice>,
) {
    if actions.read().any(|action| *action == Action::Fly) {
        body.flying = !body.flying;
        let flying = format!("Flying: {} rises, {} sinks", bindings.name(Action::Jump), bindings.name(Action::Sink));
        notices.write(Notice::news(if body.flying { &flying } else { "Walking" }));
    }
}
