//! What `benches/` measures beyond the library. None of it is promised to stay.

use glam::{Quat, UVec2, Vec3};

use crate::build::Build;
#[cfg(feature = "game")]
pub use crate::game::bench::{blocks_drawn, game, townsfolk_about};
use crate::life::{Life, Planner};
use crate::light::Light;
use crate::mesh::{LevelOfDetail, MeshStore, PackedSection, View, sections, sections_lit_by};
use crate::rules::carry::Eye;
use crate::space::{ParcelPos, Section};

pub fn count_quads(build: &Build, parcel: ParcelPos) -> usize {
    crate::mesh::count_quads(build, parcel)
}

/// Meshes a section as the game does, and says how many quads it takes to draw it.
pub fn mesh(build: &Build, section: Section, light: &Light) -> usize {
    PackedSection::of(build, section, Some(light.grid()), LevelOfDetail::Full).load().quads
}

/// Meshes a section as [`mesh`] does, except that houses have no rooms.
pub fn mesh_from_afar(build: &Build, section: Section, light: &Light) -> usize {
    PackedSection::of(build, section, Some(light.grid()), detail_from_afar(section)).load().quads
}

fn detail_from_afar(section: Section) -> LevelOfDetail {
    if let Section::Houses(_) = section { LevelOfDetail::Coarse } else { LevelOfDetail::Full }
}

/// The life of a town, without its drawing.
#[derive(Debug, Default)]
pub struct Townsfolk {
    planner: Planner,
    life: Life,
    homes: usize,
}

impl Townsfolk {
    /// Brings the plan up to date, and says how many routes had to be searched for.
    pub fn plan(&mut self, build: &Build) -> usize {
        let plan = self.planner.update(build);
        self.homes = plan.home_count();
        self.life.follow(plan);
        self.planner.searches
    }

    pub fn homes(&self) -> usize {
        self.homes
    }

    /// Does a frame's work, and says how many actors there are to draw.
    pub fn frame(&mut self, seconds: f32) -> usize {
        self.life.advance(seconds, false);
        std::hint::black_box(self.life.people().collect::<Vec<_>>());
        std::hint::black_box(self.life.actors().collect::<Vec<_>>()).len()
    }
}

/// Updates the light for an edited build as the game does, and gives the sections that must be meshed again for it.
pub fn relight(light: &mut Light, build: &Build) -> Vec<Section> {
    let old = light.grid().clone();
    let changed = light.update_sources(build);
    sections_lit_by(build, &changed, Some(&old), light.grid()).into_iter().collect()
}

/// Meshes a whole build, and returns a function that chooses what to draw for an eye and the point that it looks at, in
/// a window of 1280 × 720. The function says how many quads it chose, and in how many calls.
pub fn chooser(build: &Build) -> impl Fn(Vec3, Vec3) -> (usize, usize) {
    let (light, mut store) = (Light::of(build), MeshStore::default());
    for section in sections(build) {
        store.insert(section, PackedSection::of(build, section, Some(light.grid()), detail_from_afar(section)), drop);
    }
    move |position, target| {
        let eye = Eye { position, rotation: Quat::look_at_rh(position, target, Vec3::Y).inverse() };
        let list = store.visible(build, &View { eye, fov: 62_f32.to_radians(), size: UVec2::new(1280, 720) }, Vec3::Y);
        (list.quad_count(), list.draws.len())
    }
}
