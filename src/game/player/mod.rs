//! The player: where they stand and look.

mod colliders;
mod walk;

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Group, NoUserData, PhysicsSet, RapierPhysicsPlugin, TimestepMode};

#[cfg(feature = "bench")]
pub use self::colliders::colliders_after;
pub(super) use self::colliders::{Tumbling, compound};
use super::input::{Action, Bindings, Controls};
use super::screen::Screen;
use super::yard::{Entered, Yard};
use super::{Notice, Step};
use crate::build::Build;
use crate::files::View;
use crate::rules::body;
use crate::rules::carry::Eye;
use crate::space::{Bounds, CELL};

const EYE_HEIGHT: f32 = 1.6;
/// The colliders that the player passes through.
pub(super) const INTANGIBLE: Group = Group::GROUP_2;
pub(super) const STEEPEST: f32 = FRAC_PI_2 - 0.001;
/// In the first parcel, with room ahead and the workshop beyond that.
const START: View = View { feet: Vec3::new(8.0, 0.0, 9.0), yaw: 0.0, pitch: -14.0, flying: false };

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Player>().add_plugins(colliders::plugin);
    // Colliders are made, handed to Rapier and walked on in one schedule, so none is a frame late.
    app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_schedule(Update));
    // Debris keeps its speed down to fifteen frames a second.
    app.insert_resource(TimestepMode::Variable { max_dt: 1.0 / 15.0, time_scale: 1.0, substeps: 1 });
    app.configure_sets(
        Update,
        (PhysicsSet::SyncBackend, PhysicsSet::StepSimulation, PhysicsSet::Writeback).in_set(Step::Move),
    );
    app.add_systems(
        Update,
        (
            (arrive, get_free, colliders::surround).chain().before(PhysicsSet::SyncBackend).in_set(Step::Move),
            (look, walk::walk)
                .chain()
                .run_if(not(in_state(Screen::Photo)))
                .after(PhysicsSet::Writeback)
                .in_set(Moving)
                .in_set(Step::Move),
            switch_flying.in_set(Step::Act),
        ),
    );
}

/// After these systems the player is where they will be for this frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Moving;

#[derive(Resource, Clone, Debug, Default)]
pub(super) struct Player {
    pub feet: Vec3,
    /// Radians to the left of north.
    pub yaw: f32,
    pub pitch: f32,
    pub flying: bool,
    velocity: Vec3,
    grounded: bool,
    /// How far the eye is still below where a step up has taken it.
    stoop: f32,
}

impl Player {
    pub(super) fn eye(&self) -> Eye {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        Eye { position: self.feet + Vec3::Y * (EYE_HEIGHT - self.stoop), rotation }
    }

    pub(super) fn is_on_the_ground(&self) -> bool {
        self.grounded && !self.flying
    }

    pub(super) fn body(&self) -> Bounds {
        body::standing_at(self.feet)
    }

    /// Rounded, so that a file does not fill with digits that mean nothing.
    pub(super) fn view(&self) -> View {
        let round = |value: f32| (value * 1000.0).round() / 1000.0;
        View {
            feet: self.feet.map(round),
            yaw: round(self.yaw.to_degrees()),
            pitch: round(self.pitch.to_degrees()),
            flying: self.flying,
        }
    }

    fn turn_to(&mut self, yaw: f32, pitch: f32) {
        self.yaw = (yaw + PI).rem_euclid(TAU) - PI;
        self.pitch = pitch.clamp(-STEEPEST, STEEPEST);
    }
}

/// How far the player may go: far enough to see the whole build, and not as far as the scenery.
pub(super) fn roaming_room(build: &Build) -> Bounds {
    let inside = build.cells().bounds();
    let room = inside.grown((inside.size().max_element() / 2.0).max(18.0));
    Bounds::new(room.min.with_y(0.0), room.max)
}

fn arrive(mut entered: MessageReader<Entered>, yard: Res<Yard>, mut player: ResMut<Player>) {
    for entered in entered.read() {
        let view = match entered {
            Entered::Build(pose) => pose.view.unwrap_or(START),
            Entered::Resized(shift) => View { feet: player.feet + shift.as_vec3() * CELL, ..player.view() },
        };
        let room = roaming_room(yard.build());
        *player = Player { feet: view.feet.clamp(room.min, room.max), flying: view.flying, ..default() };
        player.turn_to(view.yaw.to_radians(), view.pitch.to_radians());
    }
}

/// An undo, a load, a fall or a door may have put a block where the player is.
fn get_free(yard: Res<Yard>, mut player: ResMut<Player>) {
    let free = body::nearest_free(yard.standing(), player.feet);
    if free != player.feet {
        (player.feet, player.velocity) = (free, Vec3::ZERO);
    }
}

fn look(controls: Res<Controls>, mut player: ResMut<Player>) {
    if controls.look != Vec2::ZERO {
        let turned = Vec2::new(player.yaw, player.pitch) - controls.look;
        player.turn_to(turned.x, turned.y);
    }
}

fn switch_flying(
    mut actions: MessageReader<Action>,
    bindings: Res<Bindings>,
    mut player: ResMut<Player>,
    mut notices: MessageWriter<Notice>,
) {
    if actions.read().any(|action| *action == Action::Fly) {
        player.flying ^= true;
        let flying = format!("Flying: {} rises, {} sinks", bindings.name(Action::Jump), bindings.name(Action::Sink));
        notices.write(Notice::news(if player.flying { &flying } else { "Walking" }));
    }
}
