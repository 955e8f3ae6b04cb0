//! Keeps a mesh for each parcel, and makes again only those that a change touched.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::sprites::Animated;
use super::surface::Role;
use super::{Finish, Painter};
use crate::build::Block;
use crate::catalog::Catalog;
use crate::edit::parcels_showing;
use crate::game::Step;
use crate::game::yard::{Changed, Entered, Yard};
use crate::mesh::ParcelMesh;
use crate::space::{Cell, ParcelPos};

/// A single block touches no more parcels than this, and so appears in the frame of its click.
const MESHED_AT_ONCE: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Parcels>().add_systems(Update, (mesh_dirty, show_finished).chain().in_set(Step::Show));
}

#[derive(Resource, Default)]
pub(in crate::game) struct Parcels {
    shown: HashMap<ParcelPos, Shown>,
    meshing: HashMap<ParcelPos, Task<ParcelMesh>>,
}

#[derive(Default)]
struct Shown {
    entity: Option<Entity>,
    triangles: usize,
    /// These outlive the mesh, so that a fire burns on while blocks change around it.
    animated: HashMap<Cell, (Block, Entity)>,
}

impl Parcels {
    pub(in crate::game) fn triangles(&self) -> usize {
        self.shown.values().map(|shown| shown.triangles).sum()
    }

    /// How many parcels are still being meshed.
    pub(in crate::game) fn pending(&self) -> usize {
        self.meshing.len()
    }

    fn show(&mut self, painter: &mut Painter, catalog: &Catalog, pos: ParcelPos, mesh: ParcelMesh) {
        let triangles = mesh.buffers().map(|buffers| buffers.indices.len() / 3).sum();
        let mut old = self.shown.remove(&pos).unwrap_or_default();
        let animated = mesh.animated.into_iter().map(|block| {
            let entity = match old.animated.get(&block.at) {
                Some(&(before, entity)) if before.kind == block.kind && before.orientation == block.orientation => {
                    old.animated.remove(&block.at);
                    painter.commands.entity(entity).insert_if(Animated(block), || before != block);
                    entity
                }
                _ => painter
                    .commands
                    .spawn((Animated(block), Transform::from_translation(block.frame(catalog).centre)))
                    .id(),
            };
            (block.at, (block, entity))
        });
        let animated = animated.collect();
        old.despawn(&mut painter.commands);

        let entity =
            painter.passes(mesh.passes, Finish::Plain).insert(Transform::from_translation(pos.origin().corner())).id();
        painter.part(entity, mesh.shade, Role::Shade);
        self.shown.insert(pos, Shown { entity: Some(entity), triangles, animated });
    }
}

impl Shown {
    fn despawn(self, commands: &mut Commands) {
        for entity in self.entity.into_iter().chain(self.animated.into_values().map(|(_, entity)| entity)) {
            commands.entity(entity).despawn();
        }
    }
}

fn mesh_dirty(
    (mut changes, mut entered): (MessageReader<Changed>, MessageReader<Entered>),
    yard: Res<Yard>,
    mut parcels: ResMut<Parcels>,
    mut painter: Painter,
) {
    let build = yard.standing();
    let mut dirty = HashSet::new();
    if entered.read().count() > 0 {
        changes.clear();
        std::mem::take(&mut *parcels).shown.into_values().for_each(|shown| shown.despawn(&mut painter.commands));
        // Blocks also shade the ground of an empty parcel beside theirs.
        let around = build
            .parcels()
            .filter_map(|pos| pos.cells().grown(1).intersection(build.cells()))
            .flat_map(|cells| cells.parcels());
        dirty.extend(around.filter(|pos| pos.0.y == 0).chain(build.parcels()));
    }
    for changed in changes.read() {
        match changed {
            Changed::Blocks(change) => dirty.extend(change.dirty_parcels(build)),
            Changed::Lifted(block) => dirty.extend(parcels_showing(build, block.cells(build.catalog()))),
        }
    }

    if dirty.len() <= MESHED_AT_ONCE {
        for pos in dirty {
            parcels.meshing.remove(&pos);
            parcels.show(&mut painter, build.catalog(), pos, ParcelMesh::of(build, pos));
        }
    } else {
        let snapshot = std::sync::Arc::new(build.clone());
        for pos in dirty {
            let build = snapshot.clone();
            parcels.meshing.insert(pos, AsyncComputeTaskPool::get().spawn(async move { ParcelMesh::of(&build, pos) }));
        }
    }
}

fn show_finished(yard: Res<Yard>, mut parcels: ResMut<Parcels>, mut painter: Painter) {
    let finished: Vec<_> =
        parcels.meshing.iter_mut().filter_map(|(&pos, task)| Some((pos, check_ready(task)?))).collect();
    for (pos, mesh) in finished {
        parcels.meshing.remove(&pos);
        parcels.show(&mut painter, yard.build().catalog(), pos, mesh);
    }
}
