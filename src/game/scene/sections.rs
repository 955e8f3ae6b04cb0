//! Keeps a mesh for each section of the build, and makes again only those that a change touched.

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::sprites::Animated;
use super::surface::Role;
use super::{Finish, Painter};
use crate::build::Block;
use crate::catalog::Catalog;
use crate::edit::sections_showing;
use crate::game::Step;
use crate::game::yard::{Changed, Entered, Yard};
use crate::mesh::{self, SectionMesh};
use crate::space::{Cell, Section};

/// A single block touches no more than these, and so appears in the frame of its click.
const PARCELS_AT_ONCE: usize = 8;
const SECTIONS_AT_ONCE: usize = 64;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sections>().add_systems(Update, (mesh_dirty, show_finished).chain().in_set(Step::Show));
}

#[derive(Resource, Default)]
pub(in crate::game) struct Sections {
    shown: HashMap<Section, Shown>,
    meshing: HashMap<Section, Task<SectionMesh>>,
}

#[derive(Default)]
struct Shown {
    entity: Option<Entity>,
    triangles: usize,
    /// These outlive the mesh, so that a fire burns on while blocks change around it.
    animated: HashMap<Cell, (Block, Entity)>,
}

impl Sections {
    pub(in crate::game) fn triangles(&self) -> usize {
        self.shown.values().map(|shown| shown.triangles).sum()
    }

    /// How many sections are still being meshed.
    pub(in crate::game) fn pending(&self) -> usize {
        self.meshing.len()
    }

    fn show(&mut self, painter: &mut Painter, catalog: &Catalog, section: Section, mesh: SectionMesh) {
        let triangles = mesh.buffers().map(|buffers| buffers.indices.len() / 3).sum();
        let mut old = self.shown.remove(&section).unwrap_or_default();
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

        let entity = painter
            .passes(mesh.passes, Finish::Plain)
            .insert(Transform::from_translation(section.origin().corner()))
            .id();
        painter.part(entity, mesh.shade, Role::Shade);
        self.shown.insert(section, Shown { entity: Some(entity), triangles, animated });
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
    mut sections: ResMut<Sections>,
    mut painter: Painter,
) {
    let build = yard.standing();
    let mut dirty = HashSet::new();
    if entered.read().count() > 0 {
        changes.clear();
        std::mem::take(&mut *sections).shown.into_values().for_each(|shown| shown.despawn(&mut painter.commands));
        dirty.extend(mesh::sections(build));
    }
    for changed in changes.read() {
        match changed {
            Changed::Blocks(change) => dirty.extend(change.dirty_sections(build)),
            Changed::Lifted(block) => dirty.extend(sections_showing(build, *block)),
        }
    }

    let parcels = dirty.iter().filter(|section| matches!(section, Section::Blocks(_))).count();
    if parcels <= PARCELS_AT_ONCE && dirty.len() <= SECTIONS_AT_ONCE {
        for section in dirty {
            sections.meshing.remove(&section);
            sections.show(&mut painter, build.catalog(), section, SectionMesh::of(build, section));
        }
    } else {
        let snapshot = std::sync::Arc::new(build.clone());
        for section in dirty {
            let build = snapshot.clone();
            sections
                .meshing
                .insert(section, AsyncComputeTaskPool::get().spawn(async move { SectionMesh::of(&build, section) }));
        }
    }
}

fn show_finished(yard: Res<Yard>, mut sections: ResMut<Sections>, mut painter: Painter) {
    let finished: Vec<_> =
        sections.meshing.iter_mut().filter_map(|(&section, task)| Some((section, check_ready(task)?))).collect();
    for (section, mesh) in finished {
        sections.meshing.remove(&section);
        sections.show(&mut painter, yard.build().catalog(), section, mesh);
    }
}
