//! Enters, steers and leaves the orbit view.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use bevy::prelude::*;

use super::{SeenBuild, Viewpoint, rig_on_foot};
use crate::build::Build;
use crate::game::input::{Action, Controls};
use crate::game::player::{Body, ORBIT_FOV, OfPlayer, Orbit, Rig, View, roaming_room};
use crate::game::preferences::Preferences;
use crate::game::session::{BuildChanged, BuildOpened, BuildResized, CurrentBuild};
use crate::rules::pick;
use crate::space::{Bounds, CELL, CellBox};

/// The angle between two of the orbit's stops.
const STOP: f32 = FRAC_PI_4;
/// The view leaves this many metres above the blocks, for a roof and for the next storey.
const HEADROOM: f32 = 3.0;

/// A player who has walked further than this many metres since they left the orbit view finds it over where they are.
const A_FEW_STEPS: f32 = 4.0;

/// The orbit view as the player last left it in this build.
#[derive(Resource, Default)]
pub(super) struct LastOrbit(Option<Orbit>);

/// The rig that shows all the blocks from a direction, and at least a parcel's worth of ground.
fn framing(build: &Build, yaw: f32, pitch: f32) -> Rig {
    let subject = build.reach().map_or(Bounds::around(Vec3::new(8.0, 0.0, 8.0), Vec3::ZERO), CellBox::bounds);
    let subject = subject.shifted(Vec3::Y * (f32::from(build.sea()) * CELL - subject.max.y).max(0.0));
    let size = subject.size().max(Vec3::new(14.0, 0.0, 14.0)) + Vec3::Y * HEADROOM;
    let height_on_screen = size.y * pitch.cos() - size.xz().length() * pitch.sin();
    // Aiming a little low keeps the foot of the build clear of the hotbar.
    let focus = subject.centre() - Vec3::Y * 0.04 * height_on_screen;
    Rig { focus, yaw, pitch, distance: 0.56 * height_on_screen / (ORBIT_FOV / 2.0).tan(), fov: ORBIT_FOV }
}

/// Every player starts another build on foot, and an orbit moves along with blocks that shift.
pub(super) fn follow_the_build(
    mut opened: MessageReader<BuildOpened>,
    mut resizes: MessageReader<BuildResized>,
    mut views: Query<&mut View>,
    mut last: ResMut<LastOrbit>,
) {
    let is_another_build = opened.read().count() > 0;
    let shift: IVec3 = resizes.read().map(|resized| resized.0).sum();
    last.0.take_if(|_| is_another_build);
    last.0.iter_mut().for_each(|orbit| orbit.shift(shift.as_vec3() * CELL));
    for mut view in views.iter_mut().filter(|_| is_another_build || shift != IVec3::ZERO) {
        match &mut *view {
            View::Orbit(orbit) if !is_another_build => orbit.shift(shift.as_vec3() * CELL),
            view => *view = View::OnFoot,
        }
    }
}

pub(super) fn switch(
    mut actions: MessageReader<Action>,
    build: Res<CurrentBuild>,
    preferences: Res<Preferences>,
    mut body: OfPlayer<&mut Body>,
    mut view: OfPlayer<&mut View>,
    mut last: ResMut<LastOrbit>,
) {
    if !actions.read().any(|action| *action == Action::Orbit) {
        return;
    }
    if let View::Orbit(orbit) = std::mem::take(&mut **view) {
        body.feet = orbit.return_to;
        last.0 = Some(orbit);
        return;
    }
    let (yaw, pitch) = ((body.yaw / STOP).round() * STOP, last.0.as_ref().map_or(-PI / 6.0, |last| last.to.pitch));
    let zoomed = last.0.as_ref().filter(|last| !last.keeps_build_in_view).map(|last| {
        let has_stayed = last.return_to.distance(body.feet) < A_FEW_STEPS;
        Rig { yaw, focus: if has_stayed { last.to.focus } else { body.feet }, ..last.to }
    });
    let mut orbit =
        Orbit::new(body.feet, rig_on_foot(&body, &preferences), zoomed.unwrap_or_else(|| framing(&build, yaw, pitch)));
    orbit.keeps_build_in_view = zoomed.is_none();
    **view = View::Orbit(orbit);
}

/// Frames the build again when a new block comes close to the top of the view.
pub(super) fn draw_back(
    mut changes: MessageReader<BuildChanged>,
    build: Res<CurrentBuild>,
    mut view: OfPlayer<&mut View>,
) {
    let View::Orbit(orbit @ Orbit { keeps_build_in_view: true, .. }) = &mut **view else { return changes.clear() };
    let highest = changes.read().filter_map(|changed| changed.0.added().max_by_key(|block| block.at.0.y)).last();
    // A change from the last frame may belong to a build that has just been closed.
    let Some(block) = highest.filter(|&block| build.find(block).is_some()) else { return };
    let (eye, bounds) = (orbit.to.eye(), block.cells(build.catalog()).bounds());
    let seen = eye.rotation.inverse() * (bounds.centre().with_y(bounds.max.y + HEADROOM / 2.0) - eye.position);
    if seen.y > -seen.z * 0.9 * (ORBIT_FOV / 2.0).tan() {
        orbit.glide_to(framing(&build, orbit.to.yaw, orbit.to.pitch));
    }
}

pub(super) fn steer(
    time: Res<Time>,
    controls: Res<Controls>,
    build: Res<CurrentBuild>,
    preferences: Res<Preferences>,
    mut actions: MessageReader<Action>,
    window: Single<&Window>,
    mut view: OfPlayer<&mut View>,
) {
    let View::Orbit(orbit) = &mut **view else { return actions.clear() };
    let room = roaming_room(&build);
    orbit.glide.tick(time.delta());
    for action in actions.read() {
        let Action::Stop(direction) = *action else { continue };
        // Adding just over half a stop before rounding gives the next stop on that side, even from between two.
        let stop = (orbit.to.yaw / STOP + 0.51 * f32::from(direction)).round();
        let turned = Rig { yaw: stop * STOP, ..orbit.to };
        orbit.glide_to(if orbit.keeps_build_in_view { framing(&build, turned.yaw, turned.pitch) } else { turned });
    }
    if preferences.0.reduced_motion {
        orbit.glide.finish();
    }
    if controls.drag != Vec2::ZERO {
        orbit.stop_gliding();
        let (rig, drag) = (&mut orbit.to, controls.drag / window.height());
        if controls.is_running() {
            let across = rig.eye().rotation * Vec3::new(-drag.x, drag.y, 0.0);
            rig.focus = (rig.focus + across * 2.0 * rig.distance * (rig.fov / 2.0).tan()).clamp(room.min, room.max);
            orbit.keeps_build_in_view = false;
        } else {
            rig.yaw = (rig.yaw - drag.x * PI) % TAU;
            rig.pitch = (rig.pitch - drag.y * PI / 2.0).clamp(-1.5, -0.03);
        }
    }
}

/// Zooms about whatever is under the cursor, so that it stays there.
pub(super) fn zoom(
    controls: Res<Controls>,
    build: SeenBuild,
    viewpoint: Res<Viewpoint>,
    mut view: OfPlayer<&mut View>,
) {
    if controls.wheel == 0.0 {
        return;
    }
    let View::Orbit(orbit) = &mut **view else { return };
    let (rig, room, sight) = (&mut orbit.to, roaming_room(&build), viewpoint.sight);
    let distance = (rig.distance * 0.88_f32.powf(controls.wheel)).clamp(4.0, 2.0 * room.size().max_element());
    if let Some(hit) = pick(&build, sight, viewpoint.reach) {
        // A view that frames the build looks at a point a little under the ground, which must not jump up.
        let lowest = room.min.min(rig.focus);
        rig.focus = sight.at(hit.distance).lerp(rig.focus, distance / rig.distance).clamp(lowest, room.max);
    }
    rig.distance = distance;
    orbit.keeps_build_in_view = false;
}
