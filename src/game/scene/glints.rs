//! Shows the streaks of lamps on the water, from dusk on.

use std::sync::Arc;

use bevy::prelude::*;

use super::daylight::Daylight;
use super::lighting::SceneLight;
use super::quads::Mirror;
use super::surface::Role;
use super::view::SceneView;
use super::{MeshSpawner, Meshing, Sections};
use crate::game::step::Step;
use crate::mesh::{Lamp, glints};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.after(Meshing).in_set(Step::Show));
}

/// The glints that are shown, and what they were made for.
struct Shown {
    entity: Entity,
    lamps: Arc<Vec<Lamp>>,
    eye: Vec3,
    height: f32,
}

fn show(
    view: Res<SceneView>,
    light: Res<SceneLight>,
    daylight: Res<Daylight>,
    mirror: Res<Mirror>,
    sections: Res<Sections>,
    mut spawner: MeshSpawner,
    mut shown: Local<Option<Shown>>,
) {
    let (eye, height) = (view.0.eye.position, mirror.0.filter(|_| daylight.night > 0.1 && !light.lamps.is_empty()));
    let is_outdated =
        |old: &mut Shown| (old.eye, Some(old.height)) != (eye, height) || !Arc::ptr_eq(&old.lamps, &light.lamps);
    if let Some(old) = shown.take_if(is_outdated) {
        spawner.commands.entity(old.entity).despawn();
    }
    if let (None, Some(height), Some(build)) = (&*shown, height, sections.build()) {
        let entity = spawner.root();
        spawner.part(entity, glints(build, &light.lamps, eye, height), Role::Glints);
        *shown = Some(Shown { entity, lamps: light.lamps.clone(), eye, height });
    }
}
