//! Colliders for the blocks near the player, and near debris.
//!
//! They come in patches much smaller than a parcel, so that an edit among thousands of fences
//! rebuilds only a few of them. The ground needs none: the player's height is simply clamped.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;

use super::Player;
use crate::build::Build;
use crate::edit::regions_showing;
use crate::game::Step;

use crate::game::yard::{Changed, Entered, Yard};
use crate::mesh::{Obstacle, obstacles};
use crate::space::{Cell, CellBox, PARCEL, gathered};

/// The edge of a patch, in cells.
const PATCH: i32 = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Patches>().add_systems(Update, forget_changed.in_set(Step::Settle));
}

/// Something besides the player that bumps into blocks.
#[derive(Component)]
pub(in crate::game) struct Tumbling;

/// The patches that are up to date, by their first cell. An empty one has no entity.
#[derive(Resource, Default)]
pub(super) struct Patches(HashMap<Cell, Option<Entity>>);

impl Patches {
    fn forget(&mut self, commands: &mut Commands, is_stale: impl Fn(CellBox) -> bool) {
        for (_, entity) in self.0.extract_if(|&first, _| is_stale(CellBox::new(first, IVec3::splat(PATCH)))) {
            entity.inspect(|&entity| commands.entity(entity).despawn());
        }
    }
}

fn forget_changed(
    mut commands: Commands,
    mut changes: MessageReader<Changed>,
    yard: Res<Yard>,
    mut patches: ResMut<Patches>,
) {
    let build = yard.standing();
    let blocks = changes
        .read()
        .filter(|changed| !matches!(changed, Changed::Foreseen(_)))
        .flat_map(|changed| changed.change().added().chain(changed.change().removed()));
    // A block, and a model beside it that it changes, are each at most a parcel long.
    let near = patches
        .0
        .keys()
        .map(|&first| CellBox::new(first, IVec3::splat(PATCH)).grown(2 * PARCEL))
        .reduce(CellBox::union);
    let changed = blocks
        .map(|block| block.room(build.catalog()))
        .filter(|cells| near.is_some_and(|near| near.contains(cells.min)));
    for region in gathered(changed).into_iter().flat_map(|cells| regions_showing(build, cells)) {
        patches.forget(&mut commands, |patch| patch.intersection(region).is_some());
    }
}

pub(super) fn surround(
    mut commands: Commands,
    mut entered: MessageReader<Entered>,
    (yard, player): (Res<Yard>, Res<Player>),
    debris: Query<&Transform, With<Tumbling>>,
    mut patches: ResMut<Patches>,
) {
    let around = |point: Vec3, cells: i32| CellBox::new(Cell::containing(point), IVec3::ONE).grown(cells);
    let chips = debris.iter().map(|chip| around(chip.translation, 2));
    let wanted: Vec<_> = chips.chain([around(player.body().centre(), PATCH)]).collect();
    let is_new_build = entered.read().count() > 0;
    patches.forget(&mut commands, |patch| {
        is_new_build || wanted.iter().all(|cells| cells.grown(PATCH).intersection(patch).is_none())
    });

    for cells in wanted {
        for first in patches_in(cells) {
            patches.0.entry(first).or_insert_with(|| {
                let collider = collider(yard.standing(), first)?;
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

/// Makes the colliders that a change outdates, as the game does, and counts them.
#[cfg(feature = "bench")]
pub fn colliders_after(build: &Build, change: &crate::edit::Change) -> usize {
    let changed =
        change.added().chain(change.removed()).flat_map(|block| regions_showing(build, block.room(build.catalog())));
    let patches: bevy::platform::collections::HashSet<_> = changed.flat_map(patches_in).collect();
    patches.into_iter().filter_map(|patch| std::hint::black_box(collider(build, patch))).count()
}

pub(in crate::game) fn compound(obstacles: Vec<Obstacle>) -> Option<Collider> {
    let part = |obstacle| match obstacle {
        Obstacle::Box(bounds) => {
            let half = bounds.size() / 2.0;
            Some((bounds.centre(), Quat::IDENTITY, Collider::cuboid(half.x, half.y, half.z)))
        }
        Obstacle::Hull(points) => Some((Vec3::ZERO, Quat::IDENTITY, Collider::convex_hull(&points)?)),
    };
    let parts: Vec<_> = obstacles.into_iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| Collider::compound(parts))
}
