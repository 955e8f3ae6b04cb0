//! Chooses the quads that can be seen. It skips those that face away, are outside the picture, are behind solid blocks
//! or land, are deep in the sea, or are trim too thin to show.
//!
//! Things are visited from near to far. Each occluder is drawn into a [`Coverage`], and whatever comes later is skipped
//! if its box is covered. Nearness is counted in *steps*: the sum along the three axes of how many tiles lie between a
//! point and the eye. Steps never decrease along a line of sight, so an occluder whose furthest point is fewer steps
//! away than a box's nearest point cannot be behind any of that box.

use glam::{IVec3, Mat4, Vec3};

use super::View;
use super::coverage::Coverage;
use super::list::{DrawList, ListMaker};
use super::store::{MeshStore, StoredMesh, StoredSection};
use crate::build::Build;
use crate::mesh::OPAQUE_DEPTH;
use crate::mesh::packed::{Crowd, Group};
use crate::rules::{ground, water};
use crate::space::{Bounds, CellBox, Sides};

/// The edge of a tile in metres. It is that of a house, so that a house hides what is on its own far wall.
const TILE: f32 = 2.0;
/// Trim is left out where it is narrower than this many pixels.
const THINNEST_TRIM: f32 = 0.7;

impl<Buffer: Clone> MeshStore<Buffer> {
    /// What to draw for a view of `build`, which is the build that was meshed.
    pub(crate) fn visible(&self, build: &Build, view: &View, to_sun: Vec3) -> DrawList<Buffer> {
        let eye = view.eye.position;
        // Faces inside solid blocks are not meshed, so a camera that is in such a block sees out through them.
        let near_the_eye = Bounds::around(eye, Vec3::splat(4.0 * View::NEAR));
        let is_in_a_block = build.cells().bounds().overlaps(near_the_eye)
            && CellBox::covering(near_the_eye).cells().any(|cell| cell.0.y >= 0 && ground::is_filled(build, cell));
        let sea = water::surface_height(build.sea().into());
        let is_too_deep = |bounds: Bounds| eye.y > sea && bounds.max.y < sea - OPAQUE_DEPTH;
        let min_width_at_a_metre = THINNEST_TRIM * view.pixel_width();
        let min_width = |bounds: Bounds| min_width_at_a_metre * bounds.distance_to(eye);
        let sides_seen = |bounds: Bounds| Sides::on_axes(eye.cmpgt(bounds.min), eye.cmplt(bounds.max));

        let (mut coverage, mut list, mut rank) = (Coverage::new(view), ListMaker::new(to_sun), 0);
        let mut agenda = Agenda::new(eye, build.cells());
        for section in self.sections().filter(|section| coverage.shows(section.bounds)) {
            agenda.at_nearest_point(section.bounds).sections.push(section);
        }
        for step in 0.. {
            let Some(due) = agenda.steps.get_mut(step) else { break };
            for &occluder in &due.occluders {
                // To test a box is much quicker than to draw it.
                if coverage.shows(occluder) {
                    coverage.cover(occluder);
                }
            }
            for section in
                std::mem::take(&mut due.sections).into_iter().filter(|section| coverage.shows(section.bounds))
            {
                rank += 1;
                for mesh in &section.meshes {
                    let may_show = |group: &&Group| {
                        group.facing.intersects(sides_seen(group.bounds)) && !is_too_deep(group.bounds)
                    };
                    for group in mesh.groups.iter().filter(may_show) {
                        agenda.at_nearest_point(group.bounds).groups.push((rank, mesh, group));
                    }
                }
                for (model, crowd) in &section.crowds {
                    agenda.at_nearest_point(crowd.bounds).crowds.push((model, crowd));
                }
                for &occluder in section.occluders.iter().filter(|own| !is_in_a_block && !own.overlaps(near_the_eye)) {
                    agenda.after_furthest_point(occluder).occluders.push(occluder);
                }
            }
            let due = std::mem::take(&mut agenda.steps[step]);
            for (rank, mesh, group) in due.groups.into_iter().filter(|(.., group)| coverage.shows(group.bounds)) {
                list.add_group(rank, mesh, group, min_width(group.bounds));
            }
            for (model, crowd) in due.crowds.into_iter().filter(|(_, crowd)| coverage.shows(crowd.bounds)) {
                let (sides, min_width) = (sides_seen(crowd.bounds), min_width(crowd.bounds));
                for group in model.groups.iter().filter(|group| group.facing.intersects(sides)) {
                    list.add_crowd(crowd, model, group, min_width);
                }
            }
        }
        list.finish()
    }

    /// What to draw for the reflection in water whose surface is at `height` metres.
    pub(crate) fn reflected(&self, view: &View, height: f32) -> DrawList<Buffer> {
        let mirrored = |point: Vec3| point.with_y(2.0 * height - point.y);
        let (picture, eye) = (Coverage::new(view), mirrored(view.eye.position));
        let shows = |bounds: Bounds| {
            bounds.max.y > height && picture.shows(Bounds::new(mirrored(bounds.min), mirrored(bounds.max)))
        };
        let is_seen = |group: &Group, bounds: Bounds| {
            group.style.is_solid()
                && group.facing.intersects(Sides::on_axes(eye.cmpgt(bounds.min), eye.cmplt(bounds.max)))
        };
        // Ripples blur the picture, so no trim is missed in it.
        let (mut list, min_width) = (ListMaker::new(Vec3::ZERO), 0.05);
        for (rank, section) in (0..).zip(self.sections().filter(|section| shows(section.bounds))) {
            for mesh in &section.meshes {
                let groups = mesh.groups.iter().filter(|group| is_seen(group, group.bounds) && shows(group.bounds));
                groups.for_each(|group| list.add_group(rank, mesh, group, min_width));
            }
            for (model, crowd) in section.crowds.iter().filter(|(_, crowd)| shows(crowd.bounds)) {
                let groups = model.groups.iter().filter(|group| is_seen(group, crowd.bounds));
                groups.for_each(|group| list.add_crowd(crowd, model, group, min_width));
            }
        }
        list.finish()
    }

    /// What to draw into one of the sun's shadow maps. `clip_from_world` is that map's parallel projection, and `texel`
    /// is the width of one of its texels in metres.
    pub(crate) fn shadow_casters(&self, clip_from_world: Mat4, texel: f32, to_sun: Vec3) -> DrawList<Buffer> {
        let is_in_the_map = |bounds: Bounds| {
            let reach = glam::Mat3::from_mat4(clip_from_world).abs() * bounds.size() / 2.0;
            (clip_from_world.transform_point3(bounds.centre()).abs() - reach).truncate().max_element() <= 1.0
        };
        let (sunny_sides, min_width) = (Sides::towards(to_sun), THINNEST_TRIM * texel);
        let casts = |group: &&Group| group.style.is_solid() && group.facing.intersects(sunny_sides);

        // With no sun for the list, groups that differ only in their light are drawn together.
        let mut list = ListMaker::new(Vec3::ZERO);
        for (rank, section) in (0..).zip(self.sections().filter(|section| is_in_the_map(section.bounds))) {
            for mesh in &section.meshes {
                mesh.groups.iter().filter(casts).for_each(|group| list.add_group(rank, mesh, group, min_width));
            }
            for (model, crowd) in &section.crowds {
                model.groups.iter().filter(casts).for_each(|group| list.add_crowd(crowd, model, group, min_width));
            }
        }
        list.finish()
    }
}

/// What is still to be visited, by its steps from the eye.
struct Agenda<'a, Buffer> {
    eye_tile: IVec3,
    steps: Vec<Step<'a, Buffer>>,
}

struct Step<'a, Buffer> {
    occluders: Vec<Bounds>,
    sections: Vec<&'a StoredSection<Buffer>>,
    /// Each comes with its section's rank and its mesh.
    groups: Vec<(u32, &'a StoredMesh<Buffer>, &'a Group)>,
    crowds: Vec<(&'a StoredMesh<Buffer>, &'a Crowd)>,
}

impl<Buffer> Default for Step<'_, Buffer> {
    fn default() -> Self {
        Self { occluders: Vec::new(), sections: Vec::new(), groups: Vec::new(), crowds: Vec::new() }
    }
}

impl<'a, Buffer> Agenda<'a, Buffer> {
    fn new(eye: Vec3, build: CellBox) -> Self {
        // An eye that is far away counts from just outside all that is meshed, which keeps the order and shortens the
        // list.
        let reach = build.grown(2 * crate::space::PARCEL).bounds();
        Self { eye_tile: tile_of(eye.max(reach.min).min(reach.max)), steps: Vec::new() }
    }

    #[inline]
    fn at_nearest_point(&mut self, bounds: Bounds) -> &mut Step<'a, Buffer> {
        let [first, last] = self.tiles_from_the_eye(bounds);
        self.at(first.max(-last).max(IVec3::ZERO).element_sum())
    }

    #[inline]
    fn after_furthest_point(&mut self, bounds: Bounds) -> &mut Step<'a, Buffer> {
        let [first, last] = self.tiles_from_the_eye(bounds);
        self.at(last.max(-first).element_sum() + 1)
    }

    /// The first and last tiles that a box reaches into. To touch a tile is not to reach into it.
    #[inline]
    fn tiles_from_the_eye(&self, bounds: Bounds) -> [IVec3; 2] {
        [tile_of(bounds.min + 1e-3) - self.eye_tile, tile_of(bounds.max - 1e-3) - self.eye_tile]
    }

    #[inline]
    fn at(&mut self, step: i32) -> &mut Step<'a, Buffer> {
        if self.steps.len() <= step as usize {
            self.steps.resize_with(step as usize + 1, Step::default);
        }
        &mut self.steps[step as usize]
    }
}

/// A number for a point's tile along each axis. Only the differences between such numbers have a meaning.
#[inline]
fn tile_of(point: Vec3) -> IVec3 {
    // A cast is quicker than `floor`, and does the same to numbers that are made positive.
    (point / TILE + 64.0).as_ivec3()
}
