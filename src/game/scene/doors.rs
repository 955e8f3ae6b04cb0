//! The leaves of houses' doors and hatches, which swing open for whoever comes near. They stop nobody, so nothing about
//! them is saved.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::{Finish, MeshSpawner, Meshing, SceneView, Sections};
use crate::build::{Block, Frame};
use crate::game::step::Step;
use crate::rules::house::Leaf;
use crate::space::{Orientation, Section};

/// A door opens for somebody outside within the first of these many metres, and for somebody inside within the second.
const NEAR: [f32; 2] = [1.9, 0.95];
const SECONDS_TO_OPEN: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<DoorMoved>().init_resource::<PassersBy>();
    app.add_systems(Update, (hang.run_if(resource_changed::<Leaves>), swing).chain().after(Meshing).in_set(Step::Show));
}

/// The leaves of each section that is meshed with its rooms.
#[derive(Resource, Default)]
pub(super) struct Leaves(pub HashMap<Section, Vec<Leaf>>);

/// The heads of all who open doors, apart from whoever has the camera.
#[derive(Resource, Default)]
pub(crate) struct PassersBy {
    /// Townsfolk and knights.
    pub folk: Vec<Vec3>,
    pub other_players: Vec<Vec3>,
}

/// A door at a point has begun to open, or has fallen shut.
#[derive(Message, Clone, Copy, Debug)]
pub(crate) struct DoorMoved {
    pub at: Vec3,
    pub is_opening: bool,
}

#[derive(Component)]
pub(crate) struct Door {
    leaf: Leaf,
    /// From 0 for shut to 1 for open.
    pub openness: f32,
}

impl Door {
    fn transform(&self) -> Transform {
        let eased = EaseFunction::SmoothStep.sample_clamped(self.openness);
        Transform::from_translation(self.leaf.hinge).with_rotation(Quat::from_scaled_axis(self.leaf.swing * eased))
    }
}

/// Whether a leaf is to be open for somebody whose head is at a point.
fn opens_for(leaf: &Leaf, head: Vec3, sections: &Sections) -> bool {
    let offset = head - leaf.middle;
    let is_indoors = || sections.build().is_some_and(|build| build.is_in_a_house(head));
    let is_a_hatch = leaf.swing.y == 0.0;
    let distance = offset.xz().length();
    offset.y.abs() < 1.4 && distance < NEAR[0] && (distance < NEAR[1] || !(is_a_hatch || is_indoors()))
}

fn hang(
    mut spawner: MeshSpawner,
    leaves: Res<Leaves>,
    sections: Res<Sections>,
    view: Res<SceneView>,
    doors: Query<(Entity, &Door)>,
) {
    let mut wanted: Vec<_> = leaves.0.values().flatten().collect();
    for (entity, door) in &doors {
        match wanted.iter().position(|&leaf| *leaf == door.leaf) {
            Some(index) => _ = wanted.swap_remove(index),
            None => spawner.commands.entity(entity).despawn(),
        }
    }
    let Some(build) = sections.build() else { return };
    for leaf in wanted {
        let door = Door { leaf: leaf.clone(), openness: f32::from(opens_for(leaf, view.0.eye.position, &sections)) };
        let frame = Frame::new(Vec3::ZERO, Orientation::UPRIGHT);
        let house = Block { orientation: Orientation::UPRIGHT, cracks: 0, ..leaf.house };
        spawner.faces(build.catalog(), house, &leaf.faces, frame, Finish::Shadowless).insert((door.transform(), door));
    }
}

fn swing(
    time: Res<Time>,
    view: Res<SceneView>,
    passers_by: Res<PassersBy>,
    sections: Res<Sections>,
    mut doors: Query<(&mut Door, &mut Transform)>,
    mut moves: MessageWriter<DoorMoved>,
) {
    for (mut door, mut transform) in &mut doors {
        let is_wanted = passers_by
            .folk
            .iter()
            .chain(&passers_by.other_players)
            .chain([&view.0.eye.position])
            .any(|&head| opens_for(&door.leaf, head, &sections));
        let rate = if is_wanted { 1.0 } else { -0.5 } / SECONDS_TO_OPEN;
        let openness = (door.openness + rate * time.delta_secs()).clamp(0.0, 1.0);
        if openness != door.openness {
            let is_heard = door.openness == 0.0 || openness == 0.0;
            moves.write_batch(is_heard.then_some(DoorMoved { at: door.leaf.middle, is_opening: is_wanted }));
            door.openness = openness;
            *transform = door.transform();
        }
    }
}
