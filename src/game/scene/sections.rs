//! Keeps a mesh for each section of the build, and makes again only those that a change touched.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::math::FloatOrd;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::Meshing;
use super::Painter;
use super::flights::Aloft;
use super::sprites::Animated;
use super::surface::Role;
use crate::build::{Block, Build, Op};
use crate::catalog::{Catalog, KindId};
use crate::edit::sections_showing;
use crate::game::foresight::{Foreseeing, Foresight};
use crate::game::viewpoint::Viewpoint;
use crate::game::yard::{Changed, Entered, Yard};
use crate::game::{Notice, Step};
use crate::mesh::{self, SectionMesh};
use crate::space::{Cell, LotPos, Section};

/// A single block touches no more than these, and so appears in the frame of its click.
const PARCELS_AT_ONCE: usize = 8;
const SECTIONS_AT_ONCE: usize = 64;
const UNDER_WAY: usize = 48;
/// How long a frame may spend on taking in meshes from other threads.
const FRAME_SHARE: Duration = Duration::from_millis(8);

/// What is drawn at most, so that no build takes all the memory there is. The furthest parts are left out.
const MAX_TRIANGLES: usize = 12_000_000;
const MAX_SPRITES: usize = 30_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sections>().add_systems(
        Update,
        (mesh_dirty, show_finished, keep_within_means, start_nearest)
            .chain()
            .in_set(Meshing)
            .after(Foreseeing)
            .in_set(Step::Show),
    );
}

#[derive(Resource, Default)]
pub(in crate::game) struct Sections {
    shown: HashMap<Section, Shown>,
    waiting: HashSet<Section>,
    meshing: HashMap<Section, Task<SectionMesh>>,
    drawn: Option<Drawn>,
    is_cut_short: bool,
}

/// What the meshes show, or soon will: the standing or the foreseen build, without the blocks that are in flight.
struct Drawn {
    build: Arc<Build>,
    aloft: HashSet<Block>,
}

#[derive(Default)]
struct Shown {
    entity: Option<Entity>,
    triangles: usize,
    /// These outlive the mesh, so that a fire burns on while blocks change around it.
    animated: HashMap<(Cell, KindId), (Block, Entity)>,
}

impl Sections {
    pub(in crate::game) fn triangles(&self) -> usize {
        self.shown.values().map(|shown| shown.triangles).sum()
    }

    #[cfg(test)]
    pub(in crate::game) fn drawn(&self) -> &Build {
        &self.drawn.as_ref().unwrap().build
    }

    #[cfg(test)]
    pub(in crate::game) fn waiting(&self) -> impl Iterator<Item = Section> {
        self.waiting.iter().copied()
    }

    fn is_full(&self) -> bool {
        self.triangles() > MAX_TRIANGLES
            || self.shown.values().map(|shown| shown.animated.len()).sum::<usize>() > MAX_SPRITES
    }

    /// How many sections are still being meshed.
    pub(in crate::game) fn pending(&self) -> usize {
        self.waiting.len() + self.meshing.len()
    }

    fn show(&mut self, painter: &mut Painter, catalog: &Catalog, section: Section, mesh: SectionMesh) {
        let triangles = mesh.buffers().map(|buffers| buffers.indices.len() / 3).sum();
        self.is_cut_short |= mesh.is_cut_short();
        let mut old = self.shown.remove(&section).unwrap_or_default();
        let animated = mesh.animated.into_iter().map(|block| {
            let entity = match old.animated.get(&(block.at, block.kind)) {
                Some(&(before, entity)) if before.orientation == block.orientation => {
                    old.animated.remove(&(block.at, block.kind));
                    painter.commands.entity(entity).insert_if(Animated(block), || before != block);
                    entity
                }
                _ => painter
                    .commands
                    .spawn((Animated(block), Transform::from_translation(block.frame(catalog).centre)))
                    .id(),
            };
            ((block.at, block.kind), (block, entity))
        });
        let animated = animated.collect();
        old.despawn(&mut painter.commands);

        let entity = painter.section(mesh.passes, section.origin().corner());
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
    (yard, foresight, aloft): (Res<Yard>, Res<Foresight>, Res<Aloft>),
    mut sections: ResMut<Sections>,
    mut painter: Painter,
) {
    let is_new_build = entered.read().count() > 0;
    if !is_new_build && changes.is_empty() && !aloft.is_changed() {
        return;
    }
    let build = &foresight.build().unwrap_or(yard.standing()).without(aloft.0.iter().copied());
    let dirty: Vec<_> = match sections.drawn.take().filter(|_| !is_new_build) {
        Some(before) => {
            differences(&before.build, build, changes.read(), before.aloft.symmetric_difference(&aloft.0).copied())
        }
        None => {
            changes.clear();
            std::mem::take(&mut *sections).shown.into_values().for_each(|shown| shown.despawn(&mut painter.commands));
            mesh::sections(build)
        }
    };
    sections.drawn = Some(Drawn { build: Arc::new(build.clone()), aloft: aloft.0.clone() });

    let parcels = dirty.iter().filter(|section| matches!(section, Section::Blocks(_))).count();
    let is_small = parcels <= PARCELS_AT_ONCE && dirty.len() <= SECTIONS_AT_ONCE;
    for section in dirty {
        sections.meshing.remove(&section);
        if is_small {
            sections.waiting.remove(&section);
            sections.show(&mut painter, build.catalog(), section, SectionMesh::of(build, section));
        } else {
            sections.waiting.insert(section);
        }
    }
}

fn keep_within_means(mut sections: ResMut<Sections>, mut notices: MessageWriter<Notice>) {
    if sections.pending() > 0 && sections.is_full() {
        (sections.waiting, sections.meshing, sections.is_cut_short) = (default(), default(), true);
    }
    if std::mem::take(&mut sections.is_cut_short) {
        notices.write(Notice::remark(
            "This build has more detail than can be drawn, so some of it is not shown. All of it is kept.",
        ));
    }
}

/// Hands the nearest sections to other threads, a few at a time so that a save need not wait for all.
fn start_nearest(viewpoint: Res<Viewpoint>, mut sections: ResMut<Sections>) {
    let Sections { waiting, meshing, drawn: Some(drawn), .. } = &mut *sections else { return };
    let mut nearest: Vec<_> = waiting.iter().copied().collect();
    let centre = |section: &Section| match section {
        Section::Blocks(parcel) => parcel.cells().bounds().centre(),
        Section::Houses(lot) => lot.cells().bounds().centre(),
    };
    nearest.sort_by_cached_key(|section| FloatOrd(centre(section).distance_squared(viewpoint.eye.position)));
    for section in nearest.into_iter().take(UNDER_WAY.saturating_sub(meshing.len())) {
        let build = drawn.build.clone();
        waiting.remove(&section);
        meshing.insert(section, AsyncComputeTaskPool::get().spawn(async move { SectionMesh::of(&build, section) }));
    }
}

/// The sections that differ between two builds, given all that may. A knight that walks on differs in none.
fn differences<'a>(
    before: &Build,
    now: &Build,
    changes: impl Iterator<Item = &'a Changed>,
    others: impl Iterator<Item = Block>,
) -> Vec<Section> {
    let mut lots = Vec::new();
    let changed = changes.flat_map(|changed| changed.change().ops()).filter_map(|&op| match op {
        Op::Detail(house, _) => {
            lots.push(Section::Houses(LotPos::of(house.at)));
            None
        }
        _ => op.block(),
    });
    let differs = |block: &Block| {
        let kind = &now.catalog()[block.kind];
        before.alike_at(kind, block.at) != now.alike_at(kind, block.at)
    };
    let mut dirty = sections_showing(now, changed.chain(others).filter(differs));
    dirty.extend(lots);
    dirty.into_iter().collect()
}

fn show_finished(yard: Res<Yard>, mut sections: ResMut<Sections>, mut painter: Painter) {
    let (start, started) = (Instant::now(), Vec::from_iter(sections.meshing.keys().copied()));
    for section in started.into_iter().take_while(|_| start.elapsed() < FRAME_SHARE) {
        if let Some(mesh) = sections.meshing.get_mut(&section).and_then(check_ready) {
            sections.meshing.remove(&section);
            sections.show(&mut painter, yard.build().catalog(), section, mesh);
        }
    }
}
