//! Colliders for the blocks near the player, and near debris.
//!
//! Colliders are made in patches much smaller than a parcel, so that an edit among thousands of fences rebuilds the
//! colliders of only a few. The lawn needs no collider, because the player's height is clamped.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;

use crate::build::Build;
use crate::edit::regions_showing;
use crate::game::player::{Body, OfPlayer};
use crate::game::session::{BuildChanged, BuildResets, LiftChanged, StandingBuild};
use crate::game::step::Step;
use crate::mesh::{Obstacle, obstacles};
use crate::space::{Cell, CellBox, PARCEL};

/// The edge of a patch, in cells.
const PATCH: i32 = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Patches>().add_systems(Update, forget_changed.in_set(Step::Show));
}

/// Marks an entity other than the player that collides with blocks.
#[derive(Component)]
pub(crate) struct NeedsColliders;

/// The patches that are up to date, by their first cell. An empty patch has no entity.
#[derive(Resource, Default)]
pub(super) struct Patches(HashMap<Cell, Option<Entity>>);

impl Patches {
    fn forget(&mut self, commands: &mut Commands, is_stale: impl Fn(CellBox) -> bool) {
        for (_, entity) in self.0.extract_if(|&first, _| is_stale(CellBox::new(first, IVec3::splat(PATCH)))) {
            if let Some(entity) = entity {
                commands.entity(entity).despawn();
            }
        }
    }
}

fn forget_changed(
    mut commands: Commands,
    mut edits: MessageReader<BuildChanged>,
    mut lifts: MessageReader<LiftChanged>,
    build: StandingBuild,
    mut patches: ResMut<Patches>,
) {
    // A block, and a model beside it that it changes, are each at most a parcel long.
    let reach = |&first: &Cell| CellBox::new(first, IVec3::splat(PATCH)).grown(2 * PARCEL);
    let near = patches.0.keys().map(reach).reduce(CellBox::union);
    let changes = edits.read().map(|changed| &changed.0).chain(lifts.read().map(|changed| &changed.0));
    let boxes = changes.flat_map(|change| &change.footprint(&build).boxes).copied();
    for cells in boxes.filter(|&cells| near.is_some_and(|near| near.intersection(cells).is_some())) {
        for region in regions_showing(&build, cells) {
            patches.forget(&mut commands, |patch| patch.intersection(region).is_some());
        }
    }
}

/// Makes the patches around the player and the debris, and drops the patches that are no longer near either.
pub(super) fn make_nearby(
    mut commands: Commands,
    mut resets: BuildResets,
    build: StandingBuild,
    body: OfPlayer<&Body>,
    debris: Query<&Transform, With<NeedsColliders>>,
    mut patches: ResMut<Patches>,
) {
    let around = |point: Vec3, cells: i32| CellBox::new(Cell::containing(point), IVec3::ONE).grown(cells);
    let chips = debris.iter().map(|chip| around(chip.translation, 2));
    let wanted: Vec<_> = chips.chain([around(body.bounds().centre(), PATCH)]).collect();
    let is_new_build = resets.any();
    patches.forget(&mut commands, |patch| {
        is_new_build || wanted.iter().all(|cells| cells.grown(PATCH).intersection(patch).is_none())
    });

    for cells in wanted {
        for first in patches_in(cells) {
            patches.0.entry(first).or_insert_with(|| {
                let collider = collider(&build, first)?;
                Some(commands.spawn((collider, Transform::default())).id())
            });
        }
    }
}

/// The first cell of each patch that some cells reach into.
fn patches_in(cells: CellBox) -> impl Iterator<Item = Cell> {
    let [first, last] = [cells.min.0, cells.end() - 1].map(|cell| cell.div_euclid(IVec3::splat(PATCH)));
    CellBox::new(Cell(first), last - first + 1).cells().map(|patch| Cell(patch.0 * PATCH))
}

fn collider(build: &Build, patch: Cell) -> Option<Collider> {
    compound(obstacles(build, CellBox::new(patch, IVec3::splat(PATCH))))
}

/// One collider for all the obstacles. An empty list gives `None`, because an empty compound collider panics.
pub(crate) fn compound(obstacles: Vec<Obstacle>) -> Option<Collider> {
    let part = |obstacle| match obstacle {
        Obstacle::Box(bounds) => {
            let half = bounds.size() / 2.0;
            Some((bounds.centre(), Quat::IDENTITY, Collider::cuboid(half.x, half.y, half.z)))
        }
        Obstacle::Hull(points) => Some((Vec3::ZERO, Quat::IDENTITY, Collider::convex_hull(&points)?)),
        Obstacle::Triangle([a, b, c]) => Some((Vec3::ZERO, Quat::IDENTITY, Collider::triangle(a, b, c))),
    };
    let parts: Vec<_> = obstacles.into_iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| Collider::compound(parts))
}
