//! Where the scene is seen from: the local player's eye or orbit, or a free camera.

mod cutaway;
mod edges;
mod orbit;

use bevy::prelude::*;
pub(crate) use cutaway::{Cutaway, SeenBuild, cut_the_build};

use crate::game::input::Controls;
use crate::game::movement::BodyMovement;
use crate::game::player::{Body, ORBIT_FOV, OfPlayer, Rig, View};
use crate::game::preferences::Preferences;
use crate::game::screen::Screen;
use crate::game::step::Step;
use crate::rules::REACH;
use crate::rules::carry::Eye;
use crate::space::Ray;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Viewpoint>().init_resource::<orbit::LastOrbit>().add_plugins((edges::plugin, cutaway::plugin));
    let steer = (orbit::steer, orbit::zoom).chain().run_if(not(in_state(Screen::Photo)));
    let systems = (orbit::follow_the_build, orbit::switch, orbit::draw_back, steer, find_viewpoint, place_camera);
    app.add_systems(Update, systems.chain().after(BodyMovement).in_set(CameraMovement).in_set(Step::Move));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CameraMovement;

/// While this exists, the scene is seen from it and not by the player.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct FreeCamera {
    pub eye: Eye,
    pub fov: f32,
}

/// What the window shows in this frame, and where it is being pointed at.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Viewpoint {
    pub eye: Eye,
    /// The field of view in radians, from bottom to top.
    pub fov: f32,
    /// The line of sight through the crosshair, or in the orbit view through the cursor.
    pub sight: Ray,
    /// How far along the line of sight the player can aim. It is zero while the cursor is not on the scene.
    pub reach: f32,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { eye: Eye::default(), fov: ORBIT_FOV, sight: Eye::default().sight(), reach: 0.0 }
    }
}

fn rig_on_foot(body: &Body, preferences: &Preferences) -> Rig {
    Rig::at_eye(body, f32::from(preferences.0.field_of_view).to_radians())
}

fn find_viewpoint(
    body: OfPlayer<&Body>,
    view: OfPlayer<&View>,
    free: Option<Res<FreeCamera>>,
    controls: Res<Controls>,
    preferences: Res<Preferences>,
    window: Single<&Window>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    let rig = match *view {
        View::OnFoot => rig_on_foot(&body, &preferences),
        View::Orbit(orbit) => orbit.rig(),
    };
    let FreeCamera { eye, fov } = free.as_deref().copied().unwrap_or(FreeCamera { eye: rig.eye(), fov: rig.fov });
    let (sight, reach) = match controls.pointer() {
        None => (eye.sight(), if view.is_orbiting() || free.is_some() { 0.0 } else { REACH }),
        Some(pointer) => {
            let slope = (pointer - window.size() / 2.0) / window.height().max(1.0) * 2.0 * (fov / 2.0).tan();
            let direction = eye.rotation * Vec3::new(slope.x, -slope.y, -1.0);
            (Ray::new(eye.position, direction), 2.0 * rig.distance + 4.0 * REACH)
        }
    };
    *viewpoint = Viewpoint { eye, fov, sight, reach };
}

fn place_camera(viewpoint: Res<Viewpoint>, camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>) {
    let Viewpoint { eye, fov, .. } = *viewpoint;
    let (mut transform, mut projection) = camera.into_inner();
    transform.set_if_neq(Transform::from_translation(eye.position).with_rotation(eye.rotation));
    if let Projection::Perspective(old) = &*projection
        && old.fov != fov
    {
        *projection = PerspectiveProjection { fov, ..old.clone() }.into();
    }
}
