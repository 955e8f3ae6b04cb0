//! Photo mode: a free camera, and the scene staged at any hour.

use bevy::prelude::*;

use super::Step;
use super::hand::{Hand, Tool};
use super::input::{Action, Controls};
use super::player::{STEEPEST, roaming_room};
use super::scene::{HOURS, Staging};
use super::screen::Screen;

use super::viewpoint::{FreeCamera, Viewing, Viewpoint};
use super::yard::Yard;

/// In metres a second.
const SPEED: f32 = 5.0;
const RUN_FACTOR: f32 = 4.0;
const HOURS_A_NOTCH: f32 = 0.5;
/// Fields of view in degrees, each longer than the last.
const LENSES: [f32; 5] = [85.0, 62.0, 45.0, 30.0, 18.0];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LastStaging>()
        .add_systems(OnEnter(Screen::Photo), begin)
        .add_systems(OnExit(Screen::Photo), end);
    let systems = (fly.before(Viewing).in_set(Step::Move), adjust.in_set(Step::Act));
    app.add_systems(Update, systems.run_if(in_state(Screen::Photo)));
}

#[derive(Resource, Default)]
struct LastStaging(Staging);

fn begin(mut commands: Commands, (viewpoint, last): (Res<Viewpoint>, Res<LastStaging>), mut hand: ResMut<Hand>) {
    // What is half done would be in the picture.
    hand.take_tool(Tool::Hand);
    commands.insert_resource(FreeCamera { eye: viewpoint.eye, fov: viewpoint.fov });
    commands.insert_resource(last.0);
}

fn end(mut commands: Commands, staging: Res<Staging>, mut last: ResMut<LastStaging>) {
    last.0 = *staging;
    commands.remove_resource::<FreeCamera>();
    commands.remove_resource::<Staging>();
}

fn fly((time, controls, yard): (Res<Time>, Res<Controls>, Res<Yard>), mut camera: ResMut<FreeCamera>) {
    let (yaw, pitch, _) = camera.eye.rotation.to_euler(EulerRot::YXZ);
    // A long lens turns more slowly, so that it can still be aimed.
    let turned = Vec2::new(yaw, pitch) - controls.look * camera.fov.min(1.0);
    camera.eye.rotation =
        Quat::from_euler(EulerRot::YXZ, turned.x, turned.y.clamp(0.01 - STEEPEST, STEEPEST - 0.01), 0.0);

    let (movement, from) = (controls.movement(), camera.eye.position);
    let speed = SPEED * if controls.is_running() { RUN_FACTOR } else { 1.0 };
    let to = from + (camera.eye.rotation * movement.with_y(0.0) + Vec3::Y * movement.y) * speed * time.delta_secs();
    // The orbit view may have left it further out than it could fly.
    let room = roaming_room(yard.build());
    let room = room.grown(room.size().max_element() / 2.0);
    camera.eye.position = to.clamp(room.min.min(from).with_y(0.15), room.max.max(from));
}

fn adjust(
    mut actions: MessageReader<Action>,
    controls: Res<Controls>,
    mut staging: ResMut<Staging>,
    mut camera: ResMut<FreeCamera>,
) {
    if controls.wheel != 0.0 {
        staging.hour = (staging.hour + controls.wheel * HOURS_A_NOTCH).clamp(*HOURS.start(), *HOURS.end());
    }
    for action in actions.read() {
        match action {
            Action::Workshop => staging.has_workshop ^= true,
            Action::Quality => staging.is_best ^= true,
            Action::Lens => {
                let lenses = LENSES.map(f32::to_radians);
                camera.fov = lenses.into_iter().find(|&fov| fov < camera.fov - 0.05).unwrap_or(lenses[0]);
            }
            _ => {}
        }
    }
}
