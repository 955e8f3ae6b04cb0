//! Decides which sections to mesh next, how finely, and which to give up when memory is short.

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::View;
use crate::mesh::packed::{LevelOfDetail, Load};
use crate::space::{CELL, Section};

/// Sections within this many metres are needed whichever way the camera looks.
const SURROUNDINGS: f32 = 64.0;
/// Sections are needed if turning by this many radians would show them.
const TURN: f32 = 0.6;
/// The choice is made again once the camera has moved half this many metres, or turned by this many radians. A section
/// that is held is favoured by as much, so that two never keep swapping.
const MOVE_MARGIN: f32 = 4.0;
const TURN_MARGIN: f32 = 0.2;
/// Solid blocks are meshed coarsely where a cell is narrower than the first of these, in pixels. They are meshed in
/// full again where it is wider than the second.
const COARSE_CELL: [f32; 2] = [1.4, 1.6];
/// The same for land, whose quads are smooth and cannot merge: the widths for a medium mesh, and for a coarse one.
const MEDIUM_LAND_CELL: [f32; 2] = [13.0, 14.5];
const COARSE_LAND_CELL: [f32; 2] = [4.5, 5.0];

/// Houses have their rooms within this many metres of an eye that is out of doors, and of one that is indoors.
const ROOMS: [f32; 2] = [7.0, 14.0];
/// A lot that is up to this many metres further may be next to one that has rooms.
const NEXT_TO_ROOMS: f32 = 6.5;

/// Limits on how much is kept. Once one is passed, no further section is added unless another makes room for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Budget {
    /// Up to this, sections that the view does not need are kept too, so that they are there when the camera turns.
    pub ample: Load,
    /// Past this, the furthest sections are left out even though they are in view.
    pub most: Load,
}

impl Default for Budget {
    fn default() -> Self {
        Self { ample: Load { quads: 1_500_000, sprites: 10_000 }, most: Load { quads: 6_000_000, sprites: 30_000 } }
    }
}

/// Knows every section that has something to draw, and whether its mesh is held, awaited or left out.
#[derive(Default)]
pub(crate) struct MeshQueue {
    entries: FxHashMap<Section, Entry>,
    /// These need a mesh. Some are held with an older one meanwhile.
    waiting: FxHashSet<Section>,
    /// The load of all that is held.
    held: Load,
    /// The load of every section that has ever been meshed, whether or not it is still held.
    known: Load,
    last_review: Option<Review>,
    is_short: bool,
    /// Whether the eye is inside a house, where rooms can be seen from further away.
    pub is_indoors: bool,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The load of the latest mesh. It is remembered when the mesh is given up, so that it is not made only to be
    /// dropped.
    load: Load,
    held: Option<LevelOfDetail>,
    is_left_out: bool,
}

/// All that the last choice of sections was made from.
#[derive(Clone, Copy)]
struct Review {
    view: View,
    budget: Budget,
    known: Load,
    is_indoors: bool,
}

impl MeshQueue {
    /// Has a section meshed again, or for the first time. One that is left out stays so.
    pub(crate) fn request(&mut self, section: Section) {
        if !self.entries.entry(section).or_default().is_left_out {
            self.waiting.insert(section);
        }
    }

    /// Takes a section out of the queue to be meshed, and says how finely. There is no answer if it is not waiting.
    pub(crate) fn take(&mut self, section: Section, view: &View) -> Option<LevelOfDetail> {
        self.waiting.remove(&section).then(|| detail_for(section, self.entries[&section].held, view, self.is_indoors))
    }

    /// Takes the sections that the view needs soonest, as [`Self::take`] does.
    pub(crate) fn take_most_needed(&mut self, view: &View, count: usize) -> Vec<(Section, LevelOfDetail)> {
        if count == 0 {
            return Vec::new();
        }
        let ranked = self.ranked(self.waiting.iter().copied(), view).into_iter().take(count);
        ranked.filter_map(|(_, section)| Some((section, self.take(section, view)?))).collect()
    }

    /// Records that a section that was taken now has its mesh. It waits again if the view has since outgrown that mesh.
    pub(crate) fn hold(&mut self, section: Section, detail: LevelOfDetail, load: Load, view: &View) {
        if detail != detail_for(section, Some(detail), view, self.is_indoors) {
            self.waiting.insert(section);
        }
        let entry = self.entries.entry(section).or_default();
        self.held = self.held + load - entry.held.map_or_else(Load::default, |_| entry.load);
        self.known = self.known + load - entry.load;
        *entry = Entry { load, held: Some(detail), is_left_out: false };
    }

    /// Chooses again what to keep, if enough has changed. Returns the sections that are newly left out, whose meshes
    /// must be dropped whether they are finished or not.
    pub(crate) fn review(&mut self, view: &View, budget: Budget) -> Vec<Section> {
        let now = Review { view: *view, budget, known: self.known, is_indoors: self.is_indoors };
        if self.last_review.is_some_and(|last| !last.is_outdated_by(now)) {
            return Vec::new();
        }
        (self.last_review, self.is_short) = (Some(now), false);
        let (mut kept, mut dropped) = (Load::default(), Vec::new());
        for (need, section) in self.ranked(self.entries.keys().copied(), view) {
            let Some(entry) = self.entries.get_mut(&section) else { continue };
            let was_left_out = entry.is_left_out;
            entry.is_left_out = exceeds(kept, if need.is_out_of_view { budget.ample } else { budget.most });
            if !entry.is_left_out {
                kept = kept + entry.load;
                if was_left_out
                    || entry.held.is_some_and(|held| held != detail_for(section, Some(held), view, self.is_indoors))
                {
                    self.waiting.insert(section);
                }
                continue;
            }
            self.is_short |= !need.is_out_of_view;
            if !was_left_out {
                self.held = self.held - entry.held.take().map_or_else(Load::default, |_| entry.load);
                self.waiting.remove(&section);
                dropped.push(section);
            }
        }
        dropped
    }

    /// The sections in the order in which the view needs them.
    fn ranked(&self, sections: impl Iterator<Item = Section>, view: &View) -> Vec<(Need, Section)> {
        let need = |section: Section| Need::of(section, self.entries[&section].held.is_some(), view);
        let mut ranked: Vec<_> = sections.map(|section| (need(section), section)).collect();
        ranked.sort_unstable_by_key(|&(need, _)| need);
        ranked
    }

    pub(crate) fn waiting(&self) -> impl ExactSizeIterator<Item = Section> {
        self.waiting.iter().copied()
    }

    pub(crate) fn held(&self) -> Load {
        self.held
    }

    /// The load of a section's mesh, if it is held.
    #[cfg(test)]
    pub(crate) fn held_of(&self, section: Section) -> Option<Load> {
        self.entries.get(&section).filter(|entry| entry.held.is_some()).map(|entry| entry.load)
    }

    /// Whether a section that the view needs is left out.
    pub(crate) fn is_short(&self) -> bool {
        self.is_short
    }
}

impl Review {
    /// A review looks at every section, so an edit that changes the load only a little does not cause one.
    fn is_outdated_by(self, now: Self) -> bool {
        let (view, ample) = (self.view, self.budget.ample);
        let has_other_load = now.known.quads.abs_diff(self.known.quads) > ample.quads / 64
            || now.known.sprites.abs_diff(self.known.sprites) > ample.sprites / 64;
        (has_other_load && (exceeds(now.known, ample) || exceeds(self.known, ample)))
            || (self.budget, view.size, self.is_indoors) != (now.budget, now.view.size, now.is_indoors)
            || (view.fov / now.view.fov - 1.0).abs() > 0.05
            || view.eye.position.distance(now.view.eye.position) > MOVE_MARGIN / 2.0
            || view.forward().angle_between(now.view.forward()) > TURN_MARGIN
    }
}

fn exceeds(load: Load, limit: Load) -> bool {
    load.quads > limit.quads || load.sprites > limit.sprites
}

/// How much a view needs a section. The more needed is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Need {
    is_out_of_view: bool,
    centimetres: i32,
}

impl Need {
    fn of(section: Section, is_held: bool, view: &View) -> Self {
        let (bounds, favour) = (section.cells().bounds(), f32::from(is_held));
        let distance = Vec3::distance(bounds.centre(), view.eye.position) - favour * MOVE_MARGIN;
        let is_out_of_view =
            distance > SURROUNDINGS && !view.may_see_after_turning(bounds, TURN + favour * TURN_MARGIN);
        Self { is_out_of_view, centimetres: (100.0 * distance) as i32 }
    }
}

/// How finely to mesh a section.
fn detail_for(section: Section, held: Option<LevelOfDetail>, view: &View, is_indoors: bool) -> LevelOfDetail {
    let distance = section.cells().bounds().distance_to(view.eye.position);
    let pixel = view.pixel_width() * distance;
    let rooms =
        ROOMS[usize::from(is_indoors)] + if held == Some(LevelOfDetail::Full) { MOVE_MARGIN / 2.0 } else { 0.0 };
    let suits = |detail, widths: [f32; 2]| CELL < widths[usize::from(held >= Some(detail))] * pixel;
    match section {
        Section::Blocks(_) if suits(LevelOfDetail::Coarse, COARSE_CELL) => LevelOfDetail::Coarse,
        Section::Houses(_) if distance > rooms + NEXT_TO_ROOMS => LevelOfDetail::Coarse,
        Section::Houses(_) if distance > rooms => LevelOfDetail::Medium,
        Section::Land(_) if suits(LevelOfDetail::Coarse, COARSE_LAND_CELL) => LevelOfDetail::Coarse,
        Section::Land(_) if suits(LevelOfDetail::Medium, MEDIUM_LAND_CELL) => LevelOfDetail::Medium,
        _ => LevelOfDetail::Full,
    }
}
