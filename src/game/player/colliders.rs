//! Colliders for the blocks near the player.
//!
//! They come in patches much smaller than a parcel, so that an edit among thousands of fences
//! rebuilds only a few of them. The ground needs none: the player's height is simply clamped.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;

use super::Player;
use crate::edit::regions_showing;
use crate::game::Step;
use crate::game::yard::{Changed, Entered, Yard};
use crate::mesh::{Obstacle, obstacles};
use crate::space::{Cell, CellBox};

/// The edge of a patch, in cells.
const PATCH: i32 = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Patches>().add_systems(Update, forget_changed.in_set(Step::Settle));
}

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
    for changed in changes.read() {
        let Changed::Blocks(change) = changed else { continue };
        for block in change.added().chain(change.removed()) {
            for region in regions_showing(yard.build(), block.cells(yard.build().catalog())) {
                patches.forget(&mut commands, |patch| patch.intersection(region).is_some());
            }
        }
    }
}

pub(super) fn follow_player(
    mut commands: Commands,
    mut entered: MessageReader<Entered>,
    (yard, player): (Res<Yard>, Res<Player>),
    mut patches: ResMut<Patches>,
) {
    let own = Cell::containing(player.body().centre()).0.div_euclid(IVec3::splat(PATCH));
    let near = CellBox::new(Cell(own * PATCH), IVec3::splat(PATCH)).grown(PATCH);
    let is_new_build = entered.read().count() > 0;
    patches.forget(&mut commands, |patch| is_new_build || !near.grown(PATCH).encloses(patch));
    for first in CellBox::new(Cell(own), IVec3::ONE).grown(1).cells().map(|patch| Cell(patch.0 * PATCH)) {
        patches.0.entry(first).or_insert_with(|| {
            let collider = compound(obstacles(yard.build(), CellBox::new(first, IVec3::splat(PATCH))))?;
            Some(commands.spawn((collider, Transform::default())).id())
        });
    }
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
