//! The other players: their figures, what they carry, their previews, and their cursors when they look from above.

use std::f32::consts::PI;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::labels::{FloatingLabel, Labelling, Labels};
use super::{Roster, colour_of, outfit_of};
use crate::build::{Block, Build, Group};
use crate::game::camera::Viewpoint;
use crate::game::scene::{Finish, MeshSpawner, Outlines, PassersBy, PhotoSetup, Prefab};
use crate::game::session::{CurrentBuild, Transient};
use crate::life::{Look, Pose};
use crate::net::{PlayerId, Presence};
use crate::rules::body::EYE_HEIGHT;
use crate::space::Cell;

/// How quickly a figure glides to the latest place that it has been told.
const GLIDE_RATE: f32 = 11.0;
/// A figure that is further than this many metres from its place is put there at once.
const FURTHEST_GLIDE: f32 = 12.0;
/// The metres from one pose of a walk to the next.
const STRIDE: f32 = 0.45;
/// A figure that is nearer to the eye than this would fill the view, and is hidden.
const TOO_NEAR: f32 = 0.7;
const POSES: [Pose; 4] = [Pose::Standing, Pose::LeftFootForward, Pose::RightFootForward, Pose::Sitting];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (come_and_go, walk, show_blocks, show_outlines_and_names).chain().in_set(Labelling));
}

/// Another player. Its children are a model for each pose, of which one is shown, and what they carry.
#[derive(Component)]
#[require(Transient)]
pub(in crate::game) struct Figure {
    id: PlayerId,
    metres_walked: f32,
    /// Their cursor, which glides as the figure does.
    cursor: Option<Vec3>,
    carried: Option<(Block, Entity)>,
    preview: Option<(Vec<Block>, Entity)>,
}

#[derive(Component)]
struct InPose(Pose);

impl Roster {
    fn presence_of(&self, id: PlayerId) -> Option<&Presence> {
        self.others().find(|player| player.id == id)?.presence.as_ref()
    }
}

fn come_and_go(
    mut spawner: MeshSpawner,
    roster: Res<Roster>,
    figures: Query<(Entity, &Figure)>,
    mut prefabs: Local<HashMap<Look, Option<Prefab>>>,
) {
    for (entity, figure) in figures.iter().filter(|(_, figure)| roster.presence_of(figure.id).is_none()) {
        figure
            .preview
            .iter()
            .map(|&(_, ghost)| ghost)
            .chain([entity])
            .for_each(|entity| spawner.commands.entity(entity).despawn());
    }
    for player in roster.others().filter(|player| figures.iter().all(|(_, figure)| figure.id != player.id)) {
        let Some(presence) = &player.presence else { continue };
        let figure = Figure { id: player.id, metres_walked: 0.0, cursor: None, carried: None, preview: None };
        let figure = spawner.commands.spawn((figure, Transform::from_translation(presence.feet))).id();
        for pose in POSES {
            let look = Look::Person(outfit_of(player.id), pose);
            if let Some(prefab) = prefabs.entry(look).or_insert_with(|| spawner.prefab(look.model())) {
                spawner.copy_of(prefab, Finish::Plain).insert((InPose(pose), ChildOf(figure)));
            }
        }
    }
}

fn walk(
    time: Res<Time>,
    roster: Res<Roster>,
    viewpoint: Res<Viewpoint>,
    mut figures: Query<(&mut Figure, &mut Transform, &mut Visibility, &Children)>,
    mut models: Query<(&InPose, &mut Visibility), Without<Figure>>,
    mut passers_by: ResMut<PassersBy>,
) {
    passers_by.other_players.clear();
    let glide = |from: Vec3, to: Vec3| {
        let distance = from.distance(to);
        if (0.005..FURTHEST_GLIDE).contains(&distance) {
            to.lerp(from, (-GLIDE_RATE * time.delta_secs()).exp())
        } else {
            to
        }
    };
    for (mut figure, mut transform, mut visibility, children) in &mut figures {
        let Some(presence) = roster.presence_of(figure.id) else { continue };
        let feet = glide(transform.translation, presence.feet);
        let step = feet.xz().distance(transform.translation.xz());
        // A model faces south, and a yaw of nothing is north.
        let rotation =
            Quat::from_rotation_y(presence.yaw + PI).slerp(transform.rotation, (-GLIDE_RATE * time.delta_secs()).exp());
        transform.set_if_neq(Transform::from_translation(feet).with_rotation(rotation));
        figure.cursor = presence.cursor.map(|to| glide(figure.cursor.unwrap_or(to), to));
        figure.metres_walked += step;
        let pose = match (figure.metres_walked / STRIDE) as u32 % 4 {
            _ if presence.is_sitting => Pose::Sitting,
            _ if step <= 0.3 * time.delta_secs() => Pose::Standing,
            0 => Pose::LeftFootForward,
            2 => Pose::RightFootForward,
            _ => Pose::Standing,
        };
        let mut models = models.iter_many_mut(children);
        while let Some((InPose(own), mut visibility)) = models.fetch_next() {
            visibility.set_if_neq(if *own == pose { Visibility::Inherited } else { Visibility::Hidden });
        }
        let head = feet + Vec3::Y * EYE_HEIGHT;
        visibility.set_if_neq(if head.distance(viewpoint.eye.position) > TOO_NEAR {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        passers_by.other_players.push(head);
    }
}

/// A presence can come a frame before the change that brings its kinds, or a frame after another build has opened.
fn can_be_drawn(block: &Block, build: &Build) -> bool {
    let is_made_of_parts = build.catalog().get(block.kind).is_some_and(|kind| !kind.parts().is_empty());
    build.kind_of(*block).is_ok() || (is_made_of_parts && block.state == default() && block.squashed == 0)
}

fn show_blocks(
    mut spawner: MeshSpawner,
    roster: Res<Roster>,
    build: Res<CurrentBuild>,
    photo: Option<Res<PhotoSetup>>,
    mut figures: Query<(Entity, &mut Figure)>,
) {
    for (entity, mut figure) in &mut figures {
        let Some(presence) = roster.presence_of(figure.id) else { continue };
        // Far above the build, a block has no neighbours to shape it.
        let carried = presence
            .carried
            .filter(|block| can_be_drawn(block, &build))
            .map(|block| block.moved_to(Cell::new(0, 1 << 16, 0)));
        if carried != figure.carried.map(|(block, _)| block) {
            figure.carried.take().into_iter().for_each(|(_, old)| spawner.commands.entity(old).despawn());
            figure.carried = carried.map(|block| {
                let group = Group::of(block, build.catalog());
                let in_the_arms = Transform::from_xyz(0.0, 0.56, 0.36)
                    .with_scale(Vec3::splat(0.34 / group.cells().bounds().size().max_element()));
                (block, spawner.group(&build, &group, Finish::Shadowless).insert((in_the_arms, ChildOf(entity))).id())
            });
        }
        let is_shown = |block: &Block| photo.is_none() && can_be_drawn(block, &build) && !build.holds(*block);
        let preview =
            Some(Vec::from_iter(presence.preview.iter().copied().filter(is_shown))).filter(|blocks| !blocks.is_empty());
        if preview.as_ref() != figure.preview.as_ref().map(|(blocks, _)| blocks) {
            figure.preview.take().into_iter().for_each(|(_, old)| spawner.commands.entity(old).despawn());
            figure.preview = preview.map(|blocks| {
                let origin = blocks[0].at.corner();
                let ghost = spawner
                    .blocks(&build, blocks.iter().copied(), origin, Finish::Ghost)
                    .insert((Transient, Transform::from_translation(origin)))
                    .id();
                (blocks, ghost)
            });
        }
    }
}

fn show_outlines_and_names(
    roster: Res<Roster>,
    viewpoint: Res<Viewpoint>,
    photo: Option<Res<PhotoSetup>>,
    figures: Query<(&Figure, &Transform, &Visibility)>,
    mut outlines: Outlines,
    mut labels: ResMut<Labels>,
) {
    for (figure, transform, visibility) in figures.iter().filter(|_| photo.is_none()) {
        let Some(player) = roster.others().find(|player| player.id == figure.id) else { continue };
        let colour = colour_of(player.id);
        let boxes = player.presence.iter().flat_map(|presence| [presence.outline, presence.lifted]).flatten();
        boxes.for_each(|cells| outlines.around(cells.bounds().grown(0.01), colour));
        let mut label = |words, at| labels.0.push(FloatingLabel { words, colour, at, is_kept_in_view: false });
        if let Some(cursor) = figure.cursor {
            let size = (0.03 * cursor.distance(viewpoint.eye.position)).max(0.15);
            outlines.beacon(cursor, size, 0.0, colour);
            label(format!("{}, from above", player.name), cursor + Vec3::Y * 2.0 * size);
        } else if visibility != Visibility::Hidden {
            label(player.name.clone(), transform.translation + Vec3::Y * 1.32);
        }
    }
}
