//! Keeps a mesh for each section of the build, and makes again only those that a change has touched. A [`MeshQueue`]
//! decides which to make and which to keep.

mod animated;
mod changes;

use std::sync::Arc;
use std::time::{Duration, Instant};

use animated::AnimatedBlocks;
use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::render_resource::BufferUsages;
use bevy::render::storage::ShaderBuffer;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use changes::{Drawn, SceneChanges};

use super::Meshing;
use super::doors::Leaves;
use super::lighting::SceneLight;
use super::view::SceneView;
use crate::build::Build;
use crate::game::camera::Cutaway;
use crate::game::notice::Notice;
use crate::game::session::{EditPreview, StandingBuild, WaitInFrame};
use crate::game::step::Step;
use crate::mesh::{self, Budget, LevelOfDetail, MeshQueue, MeshStore, PackedSection};
use crate::space::Section;

/// A change that touches no more than these is meshed at once. A single block always is, and so appears in the
/// frame of its click.
const PARCELS_AT_ONCE: usize = 8;
const SECTIONS_AT_ONCE: usize = 64;
/// No more sections than this are with other threads at a time, so that a save need not wait for them all.
const MAX_TASKS: usize = 48;
/// How long a frame may spend on taking in meshes from other threads.
const FRAME_SHARE: Duration = Duration::from_millis(8);

pub(super) fn plugin(app: &mut App) {
    let systems = (find_changes, take_in_light, mesh_changes, show_finished, keep_within_budget, start_most_needed);
    app.init_resource::<Cutaway>().init_resource::<Leaves>();
    app.init_resource::<Sections>().init_resource::<Meshes>().init_resource::<DrawingBudget>();
    app.add_systems(Update, systems.chain().in_set(Meshing).in_set(Step::Show));
}

/// A list of packed vertices, which only the renderer keeps.
pub(crate) type VertexBuffer = Handle<ShaderBuffer>;

#[derive(Resource, Default)]
pub(crate) struct DrawingBudget(pub Budget);

#[derive(Resource, Default)]
pub(crate) struct Sections {
    queue: MeshQueue,
    /// These have been changed in this frame.
    changed: HashSet<Section>,
    meshing: HashMap<Section, (LevelOfDetail, Task<PackedSection>)>,
    animated: AnimatedBlocks,
    drawn: Option<Drawn>,
    is_light_pending: bool,
    has_cut_a_mesh_short: bool,
    /// Whether the player has been told that some of this build is left out, which is done only once.
    has_told_of_the_budget: bool,
}

/// The meshes that are ready to draw. This resource is changed only when one of them is.
#[derive(Resource, Default)]
pub(super) struct Meshes(pub MeshStore<VertexBuffer>);

/// Where finished meshes go.
#[derive(SystemParam)]
struct Destination<'w, 's> {
    commands: Commands<'w, 's>,
    view: Res<'w, SceneView>,
    meshes: ResMut<'w, Meshes>,
    leaves: ResMut<'w, Leaves>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
}

impl Sections {
    pub(crate) fn triangles(&self) -> usize {
        2 * self.queue.held().quads
    }

    /// How many sections are still to be meshed. Light that is not ready yet counts as one.
    pub(crate) fn pending(&self) -> usize {
        self.queue.waiting().len() + self.meshing.len() + usize::from(self.is_light_pending)
    }

    /// The build that the meshes show, or soon will.
    pub(crate) fn build(&self) -> Option<&Arc<Build>> {
        self.drawn.as_ref().map(|drawn| &drawn.build)
    }

    #[cfg(test)]
    pub(crate) fn drawn(&self) -> &Build {
        &self.drawn.as_ref().unwrap().build
    }

    #[cfg(test)]
    pub(crate) fn queue(&self) -> &MeshQueue {
        &self.queue
    }

    fn show(&mut self, to: &mut Destination, section: Section, detail: LevelOfDetail, mut mesh: PackedSection) {
        let Some(Drawn { build, .. }) = &self.drawn else { return };
        self.has_cut_a_mesh_short |= mesh.is_cut_short;
        self.queue.hold(section, detail, mesh.load(), &to.view.0);
        self.animated.set(&mut to.commands, build.catalog(), section, &mesh.animated);
        if !mesh.leaves.is_empty() || to.leaves.0.contains_key(&section) {
            to.leaves.0.insert(section, std::mem::take(&mut mesh.leaves));
        }
        to.meshes.0.insert(section, mesh, |vertices| {
            let mut buffer =
                ShaderBuffer { data: Some(vertices), asset_usage: RenderAssetUsages::RENDER_WORLD, ..default() };
            buffer.buffer_description.usage = BufferUsages::VERTEX;
            to.buffers.add(buffer)
        });
    }
}

fn find_changes(
    mut changes: SceneChanges,
    standing: StandingBuild,
    preview: Res<EditPreview>,
    cutaway: Res<Cutaway>,
    mut sections: ResMut<Sections>,
    mut to: Destination,
    mut light: ResMut<SceneLight>,
) {
    let is_cut_otherwise = sections.build().is_some_and(|drawn| drawn.cutaway != cutaway.floor);
    if changes.is_empty() && !is_cut_otherwise {
        return;
    }
    let moving = changes.moving.0.clone();
    let whole = preview.build().unwrap_or(&standing).without(moving.iter().copied());
    let all_sections = is_cut_otherwise.then(|| mesh::sections(&whole));
    let build = Arc::new(cutaway.floor.map(|floor| whole.cut_at(floor)).unwrap_or(whole));
    let mut changed = changes.dirty_sections(sections.drawn.as_ref(), &build).unwrap_or_else(|| {
        std::mem::take(&mut *sections).animated.despawn(&mut to.commands);
        (*to.meshes, *to.leaves, *light) = default();
        mesh::sections(&build).into_iter().collect()
    });
    changed.extend(all_sections.into_iter().flatten().filter(|section| !matches!(section, Section::Land(_))));
    light.follow(build.clone());
    (sections.changed, sections.drawn) = (changed, Some(Drawn { build, moving }));
}

/// Has the sections meshed again whose light has changed. The light of a small edit is ready within the frame.
fn take_in_light(wait: Res<WaitInFrame>, mut light: ResMut<SceneLight>, mut sections: ResMut<Sections>) {
    let Sections { queue, is_light_pending, drawn: Some(drawn), .. } = &mut *sections else { return };
    light.take_in(&drawn.build, wait.0).for_each(|section| queue.request(section));
    *is_light_pending = light.is_pending();
}

fn mesh_changes(light: Res<SceneLight>, mut sections: ResMut<Sections>, mut to: Destination) {
    let Some(build) = sections.build().cloned() else { return };
    let changed = std::mem::take(&mut sections.changed);
    let parcels = changed.iter().filter(|section| matches!(section, Section::Blocks(_))).count();
    let land = changed.iter().filter(|section| matches!(section, Section::Land(_))).count();
    let is_small = parcels.max(land) <= PARCELS_AT_ONCE && changed.len() <= SECTIONS_AT_ONCE;
    for section in changed {
        sections.meshing.remove(&section);
        sections.queue.request(section);
        if is_small && let Some(detail) = sections.queue.take(section, &to.view.0) {
            sections.show(
                &mut to,
                section,
                detail,
                PackedSection::of(&build, section, light.grid().as_deref(), detail),
            );
        }
    }
}

fn show_finished(mut sections: ResMut<Sections>, mut to: Destination) {
    let (start, started): (_, Vec<_>) = (Instant::now(), sections.meshing.keys().copied().collect());
    for section in started.into_iter().take_while(|_| start.elapsed() < FRAME_SHARE) {
        if let Some((detail, task)) = sections.meshing.get_mut(&section)
            && let (detail, Some(mesh)) = (*detail, check_ready(task))
        {
            sections.meshing.remove(&section);
            sections.show(&mut to, section, detail, mesh);
        }
    }
}

/// Drops the meshes that do not fit the budget. The queue asks for them again when they do.
fn keep_within_budget(
    mut commands: Commands,
    view: Res<SceneView>,
    budget: Res<DrawingBudget>,
    mut sections: ResMut<Sections>,
    mut meshes: ResMut<Meshes>,
    mut notices: MessageWriter<Notice>,
) {
    let Sections { queue, meshing, animated, drawn: Some(drawn), .. } = &mut *sections else { return };
    queue.is_indoors = drawn.build.is_in_a_house(view.0.eye.position);
    for section in queue.review(&view.0, budget.0) {
        meshing.remove(&section);
        meshes.0.remove(section);
        animated.set(&mut commands, drawn.build.catalog(), section, &[]);
    }
    if (sections.has_cut_a_mesh_short || sections.queue.is_short()) && !sections.has_told_of_the_budget {
        sections.has_told_of_the_budget = true;
        notices.write(Notice::remark(
            "This build has more detail than can be drawn, so some of it is not shown. All of it is kept.",
        ));
    }
}

/// Hands the sections that the view needs soonest to other threads. Until the first light is ready, they are meshed as
/// if they were all under the open sky.
fn start_most_needed(view: Res<SceneView>, light: Res<SceneLight>, mut sections: ResMut<Sections>) {
    let Sections { queue, meshing, drawn: Some(drawn), .. } = &mut *sections else { return };
    for (section, detail) in queue.take_most_needed(&view.0, MAX_TASKS.saturating_sub(meshing.len())) {
        let (build, light) = (drawn.build.clone(), light.grid());
        let job = async move { PackedSection::of(&build, section, light.as_deref(), detail) };
        meshing.insert(section, (detail, AsyncComputeTaskPool::get().spawn(job)));
    }
}
