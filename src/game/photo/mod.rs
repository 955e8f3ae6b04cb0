//! Photo mode, which has a free camera and can light the scene for any hour.

mod keys;
mod screenshot;

use bevy::prelude::*;
pub(crate) use screenshot::PictureTaken;

use crate::build::Hour;
use crate::game::hand::{BARE_HAND, PlayerHand};
use crate::game::input::{Action, Controls};
use crate::game::player::{STEEPEST_PITCH, roaming_room};
use crate::game::scene::PhotoSetup;
use crate::game::screen::Screen;
use crate::game::step::Step;

use crate::game::camera::{CameraMovement, FreeCamera, Viewpoint};
use crate::game::session::CurrentBuild;

/// The camera's speed, in metres a second.
const SPEED: f32 = 5.0;
const RUN_FACTOR: f32 = 4.0;
const HOURS_A_NOTCH: f32 = 0.5;
/// The fields of view to choose from, in degrees, from the widest to the narrowest.
const LENSES: [f32; 5] = [85.0, 62.0, 45.0, 30.0, 18.0];

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((keys::plugin, screenshot::plugin));
    app.init_resource::<LastPhotoSetup>()
        .add_systems(OnEnter(Screen::Photo), begin)
        .add_systems(OnExit(Screen::Photo), end);
    let systems = (fly.before(CameraMovement).in_set(Step::Move), adjust.in_set(Step::Act));
    app.add_systems(Update, systems.run_if(in_state(Screen::Photo)));
}

/// The setup from the last visit to photo mode, which the next visit starts with.
#[derive(Resource, Default)]
struct LastPhotoSetup {
    setup: PhotoSetup,
    /// The build's own time of day at that visit. If it has changed, the next visit starts with the new one.
    hour_of_the_build: Hour,
}

fn begin(
    mut commands: Commands,
    viewpoint: Res<Viewpoint>,
    build: Res<CurrentBuild>,
    last: Res<LastPhotoSetup>,
    mut hand: PlayerHand,
) {
    // The tool is put away, because its unfinished work would show in the picture.
    hand.take_tool(BARE_HAND);
    commands.insert_resource(FreeCamera { eye: viewpoint.eye, fov: viewpoint.fov });
    let hour = if build.hour() == last.hour_of_the_build { last.setup.hour } else { build.hour() };
    commands.insert_resource(PhotoSetup { hour, ..last.setup });
}

fn end(mut commands: Commands, setup: Res<PhotoSetup>, build: Res<CurrentBuild>, mut last: ResMut<LastPhotoSetup>) {
    *last = LastPhotoSetup { setup: *setup, hour_of_the_build: build.hour() };
    commands.remove_resource::<FreeCamera>();
    commands.remove_resource::<PhotoSetup>();
}

fn fly(time: Res<Time>, controls: Res<Controls>, build: Res<CurrentBuild>, mut camera: ResMut<FreeCamera>) {
    let (yaw, pitch, _) = camera.eye.rotation.to_euler(EulerRot::YXZ);
    // A long lens turns more slowly, so that it can still be aimed.
    let turned = Vec2::new(yaw, pitch) - controls.look * camera.fov.min(1.0);
    camera.eye.rotation =
        Quat::from_euler(EulerRot::YXZ, turned.x, turned.y.clamp(0.01 - STEEPEST_PITCH, STEEPEST_PITCH - 0.01), 0.0);

    let (movement, from) = (controls.movement(), camera.eye.position);
    let speed = SPEED * if controls.is_running() { RUN_FACTOR } else { 1.0 };
    let to = from + (camera.eye.rotation * movement.with_y(0.0) + Vec3::Y * movement.y) * speed * time.delta_secs();
    // The orbit view may have left the camera outside the flying limits, so the limits extend to its position.
    let room = roaming_room(&build);
    let room = room.grown(room.size().max_element() / 2.0);
    camera.eye.position = to.clamp(room.min.min(from).with_y(0.15), room.max.max(from));
}

fn adjust(
    mut actions: MessageReader<Action>,
    controls: Res<Controls>,
    mut setup: ResMut<PhotoSetup>,
    mut camera: ResMut<FreeCamera>,
) {
    if controls.wheel != 0.0 {
        setup.hour = setup.hour.later_by(controls.wheel * HOURS_A_NOTCH);
    }
    for action in actions.read() {
        match action {
            Action::Workshop => setup.has_workshop ^= true,
            Action::Quality => setup.is_best ^= true,
            Action::Lens => {
                let lenses = LENSES.map(f32::to_radians);
                camera.fov = lenses.into_iter().find(|&fov| fov < camera.fov - 0.05).unwrap_or(lenses[0]);
            }
            _ => {}
        }
    }
}
