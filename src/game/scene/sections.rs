//! Keeps a mesh for each section of the build, and makes again only those that a change has touched.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::budget::{Detail, DrawingBudget, SWAP_MARGIN, distance, nearest_first};
use super::lighting::SceneLight;
use super::motion::MovingBlocks;
use super::sprites::Animated;
use super::surface::Role;
use super::{MeshSpawner, Meshing};
use crate::build::{Block, Build, Op};
use crate::catalog::{Catalog, KindId, Opacity};
use crate::edit::{Change, sections_showing};
use crate::game::camera::Viewpoint;
use crate::game::notice::Notice;
use crate::game::session::{
    BuildChanged, BuildOpened, EditPreview, LiftChanged, PreviewChanged, StandingBuild, WaitInFrame,
};
use crate::game::step::Step;
use crate::light::LightGrid;
use crate::mesh::{self, SectionMesh};
use crate::space::{Cell, LotPos, Section};

/// A change that touches no more than these is meshed at once. A single block always is, and so appears in the
/// frame of its click.
const PARCELS_AT_ONCE: usize = 8;
const SECTIONS_AT_ONCE: usize = 64;
/// No more sections than this are with other threads at a time, so that a save need not wait for them all.
const MAX_TASKS: usize = 48;
/// How long a frame may spend on taking in meshes from other threads.
const FRAME_SHARE: Duration = Duration::from_millis(8);
/// A preview with no more operations than this is compared with the last one block by block.
const MAX_OPS_COMPARED: usize = 20_000;

pub(super) fn plugin(app: &mut App) {
    let systems = (find_changes, take_in_light, mesh_changes, show_finished, keep_within_budget, start_nearest).chain();
    app.init_resource::<Sections>().init_resource::<DrawingBudget>();
    app.add_systems(Update, systems.in_set(Meshing).in_set(Step::Show));
}

#[derive(Resource, Default)]
pub(crate) struct Sections {
    shown: HashMap<Section, Shown>,
    /// The detail of all that is shown.
    total: Detail,
    /// These have been changed in this frame.
    changed: HashSet<Section>,
    /// These need a mesh, and will be handed to other threads. Some are shown with an older mesh meanwhile.
    waiting: HashSet<Section>,
    meshing: HashMap<Section, Task<SectionMesh>>,
    /// These are not drawn because the budget is spent. They come back when there is room or the eye comes near.
    left_out: HashSet<Section>,
    /// Where the eye was when it was last decided what to leave out.
    budgeted_from: Option<Vec3>,
    drawn: Option<Drawn>,
    is_light_pending: bool,
    has_cut_a_mesh_short: bool,
    /// Whether anything has ever been left out of this build, which the player is told once.
    has_been_over_budget: bool,
}

/// What the meshes show, or soon will.
struct Drawn {
    /// The standing or the previewed build, without the moving blocks.
    build: Arc<Build>,
    moving: HashSet<Block>,
}

#[derive(Default)]
struct Shown {
    entity: Option<Entity>,
    triangles: usize,
    /// The blocks with sprites. Their entities outlive the mesh, so that a fire burns on while blocks change near it.
    animated: HashMap<(Cell, KindId), (Block, Entity)>,
}

impl Shown {
    fn detail(&self) -> Detail {
        Detail { triangles: self.triangles, sprites: self.animated.len() }
    }

    fn despawn(self, commands: &mut Commands) {
        for entity in self.entity.into_iter().chain(self.animated.into_values().map(|(_, entity)| entity)) {
            commands.entity(entity).despawn();
        }
    }
}

impl Sections {
    pub(crate) fn triangles(&self) -> usize {
        self.total.triangles
    }

    /// How many sections are still to be meshed. Light that is not ready yet counts as one.
    pub(crate) fn pending(&self) -> usize {
        self.waiting.len() + self.meshing.len() + usize::from(self.is_light_pending)
    }

    /// The build that the meshes show, or soon will.
    pub(super) fn build(&self) -> Option<&Arc<Build>> {
        self.drawn.as_ref().map(|drawn| &drawn.build)
    }

    /// The entity of each section's meshes.
    #[cfg(test)]
    pub(crate) fn entities(&self) -> HashSet<Entity> {
        self.shown.values().filter_map(|shown| shown.entity).collect()
    }

    #[cfg(test)]
    pub(crate) fn drawn(&self) -> &Build {
        &self.drawn.as_ref().unwrap().build
    }

    #[cfg(test)]
    pub(crate) fn waiting(&self) -> impl Iterator<Item = Section> {
        self.waiting.iter().copied()
    }

    #[cfg(test)]
    pub(crate) fn triangles_in(&self, section: Section) -> usize {
        self.shown.get(&section).map_or(0, |shown| shown.triangles)
    }

    fn take_shown(&mut self, section: Section) -> Shown {
        let shown = self.shown.remove(&section).unwrap_or_default();
        self.total -= shown.detail();
        shown
    }

    fn show(&mut self, spawner: &mut MeshSpawner, catalog: &Catalog, section: Section, mesh: SectionMesh) {
        let triangles = mesh.buffers().map(|buffers| buffers.indices.len() / 3).sum();
        self.has_cut_a_mesh_short |= mesh.is_cut_short();
        let mut old = self.take_shown(section);
        let animated = mesh.animated.into_iter().map(|block| {
            let entity = match old.animated.get(&(block.at, block.kind)) {
                Some(&(before, entity)) if before.orientation == block.orientation => {
                    old.animated.remove(&(block.at, block.kind));
                    spawner.commands.entity(entity).insert_if(Animated(block), || before != block);
                    entity
                }
                _ => {
                    let place = Transform::from_translation(block.frame(catalog).centre);
                    spawner.commands.spawn((Animated(block), place)).id()
                }
            };
            ((block.at, block.kind), (block, entity))
        });
        let animated = animated.collect();
        old.despawn(&mut spawner.commands);

        let blocks = mesh.passes.0.into_iter().zip(Opacity::ALL.map(Role::Built));
        let ground = [(mesh.shade, Role::Shade), (mesh.lit_ground, Role::LitGround)];
        let entity = spawner.section(blocks.chain(ground), section.origin().corner());
        let shown = Shown { entity: Some(entity), triangles, animated };
        self.total += shown.detail();
        self.shown.insert(section, shown);
    }
}

/// All that makes the build look different from how it was last drawn.
#[derive(SystemParam)]
struct SceneChanges<'w, 's> {
    opened: MessageReader<'w, 's, BuildOpened>,
    edits: MessageReader<'w, 's, BuildChanged>,
    lifts: MessageReader<'w, 's, LiftChanged>,
    previews: MessageReader<'w, 's, PreviewChanged>,
    moving: Res<'w, MovingBlocks>,
}

impl SceneChanges<'_, '_> {
    fn is_empty(&self) -> bool {
        let has_no_messages =
            self.opened.is_empty() && self.edits.is_empty() && self.lifts.is_empty() && self.previews.is_empty();
        has_no_messages && !self.moving.is_changed()
    }

    /// The sections that may differ between what was drawn and `now`. There is no answer if every mesh is out of
    /// place, because another build is open or every block has shifted.
    fn dirty_sections(&mut self, before: Option<&Drawn>, now: &Build) -> Option<HashSet<Section>> {
        let is_another_build = self.opened.read().count() > 0;
        let edits = self.edits.read().map(|changed| &changed.0);
        let mut changes: Vec<_> = edits.chain(self.lifts.read().map(|changed| &changed.0)).collect();
        let previews = self.previews.read().map(|changed| &changed.0);
        let (small, large): (Vec<_>, Vec<_>) = previews.partition(|change| change.ops().len() <= MAX_OPS_COMPARED);
        changes.extend(large);
        let has_shifted = changes.iter().any(|change| change.shift().is_some_and(|shift| shift != IVec3::ZERO));
        let before = before.filter(|_| !is_another_build && !has_shifted)?;

        // A knight that walks on is left out of the meshes both before and after its step.
        let is_unseen = |op: &Op| match op {
            Op::Add(block) => self.moving.0.contains(block),
            Op::Remove(block) => before.moving.contains(block),
            _ => false,
        };
        let seen = changes.into_iter().filter(|change| !change.ops().iter().all(is_unseen));
        let mut dirty: HashSet<_> = seen.flat_map(|change| change.dirty_sections(now)).collect();
        dirty.extend(compare(&before.build, now, &small, before.moving.symmetric_difference(&self.moving.0).copied()));
        Some(dirty)
    }
}

/// The sections that differ between two builds, given some changes and some other blocks that cover all that may.
/// A preview that has grown by one block thus costs the meshing of that block alone.
fn compare(before: &Build, now: &Build, changes: &[&Change], others: impl Iterator<Item = Block>) -> Vec<Section> {
    let differs = |block: &Block| {
        let kind = &now.catalog()[block.kind];
        before.alike_at(kind, block.at) != now.alike_at(kind, block.at)
    };
    let ops = changes.iter().flat_map(|change| change.ops());
    let blocks = changes.iter().flat_map(|change| change.added().chain(change.removed()));
    let differing: Vec<_> = blocks.chain(others).filter(differs).collect();
    let houses = ops.filter_map(|op| if let Op::Detail(house, ..) = op { Some(house) } else { None });
    sections_showing(now, &differing)
        .into_iter()
        .chain(houses.map(|house| Section::Houses(LotPos::of(house.at))))
        .collect()
}

fn find_changes(
    mut commands: Commands,
    mut changes: SceneChanges,
    standing: StandingBuild,
    preview: Res<EditPreview>,
    mut sections: ResMut<Sections>,
    mut light: ResMut<SceneLight>,
) {
    if changes.is_empty() {
        return;
    }
    let moving = changes.moving.0.clone();
    let build = Arc::new(preview.build().unwrap_or(&standing).without(moving.iter().copied()));
    let changed = changes.dirty_sections(sections.drawn.as_ref(), &build).unwrap_or_else(|| {
        std::mem::take(&mut *sections).shown.into_values().for_each(|shown| shown.despawn(&mut commands));
        *light = SceneLight::default();
        mesh::sections(&build).into_iter().collect()
    });
    light.follow(build.clone());
    (sections.changed, sections.drawn) = (changed, Some(Drawn { build, moving }));
}

/// Has the sections meshed again whose light has changed. The light of a small edit is ready within the frame.
fn take_in_light(wait: Res<WaitInFrame>, mut light: ResMut<SceneLight>, mut sections: ResMut<Sections>) {
    let Sections { waiting, left_out, is_light_pending, drawn: Some(drawn), .. } = &mut *sections else { return };
    waiting.extend(light.take_in(&drawn.build, wait.0).filter(|section| !left_out.contains(section)));
    *is_light_pending = light.is_pending();
}

/// Until the first light is ready, sections are meshed as if they were all under the open sky.
fn mesh_of(build: &Build, section: Section, light: Option<&LightGrid>) -> SectionMesh {
    light.map_or_else(|| SectionMesh::of(build, section), |light| SectionMesh::lit(build, section, light))
}

fn mesh_changes(light: Res<SceneLight>, mut sections: ResMut<Sections>, mut spawner: MeshSpawner) {
    let Some(build) = sections.build().cloned() else { return };
    let changed = std::mem::take(&mut sections.changed);
    let parcels = changed.iter().filter(|section| matches!(section, Section::Blocks(_))).count();
    let is_small = parcels <= PARCELS_AT_ONCE && changed.len() <= SECTIONS_AT_ONCE;
    for section in changed {
        sections.meshing.remove(&section);
        if sections.left_out.contains(&section) {
            continue;
        }
        if is_small {
            sections.waiting.remove(&section);
            sections.show(&mut spawner, build.catalog(), section, mesh_of(&build, section, light.grid().as_deref()));
        } else {
            sections.waiting.insert(section);
        }
    }
}

fn show_finished(
    viewpoint: Res<Viewpoint>,
    budget: Res<DrawingBudget>,
    mut sections: ResMut<Sections>,
    mut spawner: MeshSpawner,
) {
    let Some(build) = sections.build().cloned() else { return };
    let start = Instant::now();
    for section in nearest_first(sections.meshing.keys().copied(), viewpoint.eye.position) {
        if start.elapsed() > FRAME_SHARE {
            break;
        }
        if budget.is_spent_by(sections.total) && !sections.shown.contains_key(&section) {
            continue;
        }
        if let Some(mesh) = sections.meshing.get_mut(&section).and_then(check_ready) {
            sections.meshing.remove(&section);
            sections.show(&mut spawner, build.catalog(), section, mesh);
        } else if sections.has_been_over_budget {
            // The budget is tight, so a far section must not take the room that was made for a nearer one.
            break;
        }
    }
}

/// Leaves out the sections that do not fit the budget, the furthest first, and brings them back when they do.
fn keep_within_budget(
    mut commands: Commands,
    viewpoint: Res<Viewpoint>,
    budget: Res<DrawingBudget>,
    mut sections: ResMut<Sections>,
    mut notices: MessageWriter<Notice>,
) {
    let (sections, eye) = (&mut *sections, viewpoint.eye.position);
    if budget.is_spent_by(sections.total) {
        let Sections { shown, waiting, meshing, left_out, budgeted_from, .. } = sections;
        let count_before = left_out.len();
        left_out.extend(waiting.extract_if(|section| !shown.contains_key(section)));
        left_out.extend(meshing.extract_if(|section, _| !shown.contains_key(section)).map(|(section, _)| section));
        if left_out.len() > count_before || budgeted_from.is_none_or(|from| from.distance(eye) > SWAP_MARGIN) {
            *budgeted_from = Some(eye);
            make_room_for_the_nearest(sections, *budget, eye, &mut commands);
        }
    }
    if (sections.has_cut_a_mesh_short || !sections.left_out.is_empty()) && !sections.has_been_over_budget {
        sections.has_been_over_budget = true;
        notices.write(Notice::remark(
            "This build has more detail than can be drawn, so some of it is not shown. All of it is kept.",
        ));
    }
    if !budget.is_spent_by(sections.total) {
        sections.waiting.extend(sections.left_out.drain());
    }
}

/// Leaves out shown sections, the furthest first, for as long as one that is left out is nearer than they are.
fn make_room_for_the_nearest(sections: &mut Sections, budget: DrawingBudget, eye: Vec3, commands: &mut Commands) {
    let Some(nearest) = sections.left_out.iter().map(|&section| distance(section, eye)).reduce(f32::min) else {
        return;
    };
    for section in nearest_first(sections.shown.keys().copied(), eye).into_iter().rev() {
        if !budget.is_spent_by(sections.total) || distance(section, eye) < nearest + SWAP_MARGIN {
            break;
        }
        sections.take_shown(section).despawn(commands);
        sections.waiting.remove(&section);
        sections.meshing.remove(&section);
        sections.left_out.insert(section);
    }
}

/// Hands the nearest of the waiting sections to other threads.
fn start_nearest(viewpoint: Res<Viewpoint>, light: Res<SceneLight>, mut sections: ResMut<Sections>) {
    let Sections { waiting, meshing, drawn: Some(drawn), .. } = &mut *sections else { return };
    let nearest = nearest_first(waiting.iter().copied(), viewpoint.eye.position);
    for section in nearest.into_iter().take(MAX_TASKS.saturating_sub(meshing.len())) {
        let (build, light) = (drawn.build.clone(), light.grid());
        waiting.remove(&section);
        meshing.insert(
            section,
            AsyncComputeTaskPool::get().spawn(async move { mesh_of(&build, section, light.as_deref()) }),
        );
    }
}
