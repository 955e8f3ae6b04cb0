//! Turns blocks into what an engine needs: vertex buffers, obstacles and small pictures.
//!
//! Solid blocks are culled and merged by the greedy mesher. Every other block is a model, which
//! belongs whole to the parcel of its minimum corner. Houses are meshed apart, by the lot.
//!
//! ```
//! use blockyard::files::{Document, Packs};
//! use blockyard::mesh::{SectionMesh, sections};
//!
//! let text = r#"(version: 1, blocks: [(kind: "voxel", at: (2, 5, 2), repeat: (8, 3, 4))])"#;
//! let build = Document::from_ron(text, &Packs::default())?.build;
//! let meshes: Vec<_> = sections(&build).into_iter().map(|section| SectionMesh::of(&build, section)).collect();
//! let indices: usize = meshes.iter().flat_map(SectionMesh::buffers).map(|buffers| buffers.indices.len()).sum();
//! assert_eq!(indices / 3, 12, "96 equal blocks are one box");
//! # Ok::<(), blockyard::files::FileError>(())
//! ```

mod buffers;
mod canvas;
mod collision;
mod cracks;
mod export;
mod greedy;
mod lighting;
mod model;
mod occupancy;
mod portrait;
mod quads;
mod shadow_map;
#[cfg(test)]
mod tests;
mod thumbnail;

pub(crate) use buffers::Passes;
pub use buffers::{Buffers, TexturePoint};
pub use collision::{Obstacle, obstacles};
pub(crate) use export::{Batch, batches};
use glam::Vec3;
pub(crate) use lighting::{OPEN_SKY, VertexLight, sections_lit_by, vertex_light};
use occupancy::Occupancy;
pub(crate) use portrait::portrait;
pub(crate) use shadow_map::ShadowMap;
pub(crate) use thumbnail::thumbnail;

use crate::build::{Block, Build, Frame};
use crate::catalog::{Catalog, Corner, Face, Opacity};
use crate::light::LightGrid;
use crate::rules::{drawn_frame, form_of, house};
use crate::space::{CellBox, LotPos, PARCEL, ParcelPos, Section};

/// The triangles of one section, in metres from its origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SectionMesh {
    pub(crate) passes: Passes,
    /// The ground's ambient occlusion, to blend over it.
    pub(crate) shade: Buffers,
    /// The ground where its light is not that of the open sky.
    pub(crate) lit_ground: Buffers,
    /// The blocks that carry sprites.
    pub(crate) animated: Vec<Block>,
    is_cut_short: bool,
}

/// The most vertices in one section. Without a limit, a small file could fill a parcel with more than memory holds.
const MAX_VERTICES: usize = 6_000_000;

/// What a build is meshed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Setting {
    /// On the ground, which hides its underside, and with shade in its corners.
    Yard,
    /// As a model for another program.
    Alone,
}

impl SectionMesh {
    /// Meshes one section of a build.
    pub fn of(build: &Build, section: Section) -> Self {
        Self::in_setting(build, section, Setting::Yard)
    }

    /// Meshes one section with light in its vertices. The section may be outside the build, where light falls on the ground.
    pub(crate) fn lit(build: &Build, section: Section, light: &LightGrid) -> Self {
        let mut mesh = match section {
            Section::Blocks(parcel) => Self::of_blocks(build, parcel, Setting::Yard, Some(light)),
            Section::Houses(lot) => Self::of_houses(build, lot),
        };
        mesh.passes
            .0
            .iter_mut()
            .for_each(|buffers| lighting::light_the_rest(buffers, section.origin().corner(), light));
        if let Section::Blocks(parcel) = section
            && parcel.0.y == 0
        {
            quads::light_ground(light, parcel, &mut mesh.lit_ground);
        }
        mesh
    }

    fn in_setting(build: &Build, section: Section, setting: Setting) -> Self {
        match section {
            Section::Blocks(parcel) => Self::of_blocks(build, parcel, setting, None),
            Section::Houses(lot) => Self::of_houses(build, lot),
        }
    }

    fn of_houses(build: &Build, lot: LotPos) -> Self {
        let mut mesh = Self::default();
        for block in house::starting_in(build, lot.cells()) {
            let centre = block.frame(build.catalog()).centre - lot.cells().min.corner();
            draw_house(build, block, centre, &mut mesh.passes);
        }
        mesh
    }

    fn of_blocks(build: &Build, pos: ParcelPos, setting: Setting, light: Option<&LightGrid>) -> Self {
        let mut mesh = Self::default();
        if !build.cells().contains(pos.origin()) {
            return mesh;
        }
        let (catalog, origin, parcel) = (build.catalog(), pos.origin().corner(), build.parcel(pos));
        if parcel.is_some() || pos.0.y == 0 {
            let occupancy = Occupancy::around(build, pos, setting);
            if pos.0.y == 0 && setting == Setting::Yard {
                quads::shade_ground(&occupancy, ground_of(build, pos), &mut mesh.shade);
            }
            if let Some(parcel) = parcel {
                quads::draw(
                    &greedy::quads(&occupancy, parcel),
                    catalog,
                    parcel,
                    pos,
                    light,
                    &mut mesh.passes[Opacity::Opaque],
                );
            }
        }

        let is_own = |block: &Block| block.at.parcel() == pos;
        let flats = build.flats_in(pos.cells()).filter(|flat| !build.is_opaque(flat.at));
        let models = parcel
            .filter(|parcel| parcel.occupied != parcel.opaque)
            .into_iter()
            .flat_map(|_| build.models_in(pos.cells()));
        for block in models.filter(is_own).chain(flats) {
            mesh.is_cut_short = mesh.vertices() > MAX_VERTICES;
            if mesh.is_cut_short {
                break;
            }
            model::draw_in_place(build, block, origin, setting, &mut mesh.passes);
            mesh.animated.extend((!catalog[block.kind].sprites.is_empty()).then_some(block));
        }

        // The greedy mesher knows of neither cracks nor sprites.
        let is_adorned = |block: &Block| {
            catalog[block.kind].solid().is_some() && (block.cracks > 0 || !catalog[block.kind].sprites.is_empty())
        };
        if parcel.is_some_and(|parcel| parcel.patterns().any(|pattern| is_adorned(&pattern.block))) {
            for block in build.blocks_in(pos.cells()).filter(is_own).filter(is_adorned) {
                let frame = Frame::new(block.frame(catalog).centre - origin, block.orientation);
                cracks::draw(block, form_of(build, block).faces.iter(), frame, &mut mesh.passes);
                mesh.animated.extend((!catalog[block.kind].sprites.is_empty()).then_some(block));
            }
        }
        mesh
    }

    pub(crate) fn vertices(&self) -> usize {
        self.buffers().map(|buffers| buffers.positions.len()).sum()
    }

    /// Whether blocks were left out, past the limit of 6 million vertices in one section.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The buffers that are not empty. Blocks that can be seen through have their own.
    pub fn buffers(&self) -> impl Iterator<Item = &Buffers> {
        self.passes().map(|(_, buffers)| buffers)
    }

    /// The buffers that are not empty, each with how it must be drawn.
    pub fn passes(&self) -> impl Iterator<Item = (Opacity, &Buffers)> {
        Opacity::ALL.into_iter().zip(&self.passes.0).filter(|(_, buffers)| !buffers.indices.is_empty())
    }
}

/// How many quads a parcel's solid blocks come to.
#[cfg(feature = "bench")]
pub(crate) fn count_quads(build: &Build, pos: ParcelPos) -> usize {
    build.parcel(pos).map_or(0, |parcel| greedy::quads(&Occupancy::around(build, pos, Setting::Yard), parcel).len())
}

/// Every section of a build that has anything to draw, and perhaps a few that have not.
pub fn sections(build: &Build) -> Vec<Section> {
    crate::edit::sections_of(build)
}

fn draw_house(build: &Build, block: Block, centre: Vec3, passes: &mut Passes) {
    let catalog = build.catalog();
    house::draw(build, block, &mut |_, corners, paint| {
        let placed = corners.iter().map(|&(own, light)| (Corner { position: own.position + centre, ..own }, light));
        let buffers = &mut passes[catalog[block.kind].opacity(paint)];
        buffers.painted(placed, catalog, block, paint);
    });
}

/// Adds a block as its neighbours would shape it, measured from `origin`. It need not be in the build.
pub(crate) fn draw_joined(build: &Build, block: Block, origin: Vec3, passes: &mut Passes) {
    let frame = Frame::new(drawn_frame(build, block).centre - origin, block.orientation);
    if build.catalog()[block.kind].house().is_some() {
        return draw_house(build, block, frame.centre, passes);
    }
    draw_loose(build.catalog(), block, &form_of(build, block).faces, frame, passes);
}

/// The ground that a parcel shades, in its own coordinates: one cell more at the build's edge.
fn ground_of(build: &Build, pos: ParcelPos) -> CellBox {
    let inside = build.cells();
    let min = -glam::IVec3::from(pos.0.cmpeq(glam::IVec3::ZERO));
    let past = glam::IVec3::from(pos.cells().end().cmpeq(inside.end()));
    CellBox::new(crate::space::Cell(min.with_y(0)), (PARCEL + past - min).with_y(1))
}

/// Adds a block that is in no build, such as a carried one.
pub(crate) fn draw_loose(catalog: &Catalog, block: Block, faces: &[Face], frame: Frame, passes: &mut Passes) {
    model::draw(catalog, block, faces.iter(), frame, |_, _| u8::MAX, passes);
}
