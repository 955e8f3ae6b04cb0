//! Turns blocks into what an engine needs: vertex buffers, obstacles and small pictures.
//!
//! Solid blocks are culled and merged by the greedy mesher. Every other block is a model, which
//! belongs whole to the parcel of its minimum corner. Houses are meshed apart, by the lot, and so are
//! each parcel's land and water.
//!
//! A [`SectionMesh`] is plain triangles, which suit any engine or file. The game draws the same polygons in a packed
//! form of its own, with light.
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
mod drawing;
mod export;
mod glints;
mod greedy;
mod land;
mod lighting;
mod model;
mod occupancy;
mod packed;
mod polygon;
mod portrait;
mod posture;
mod quads;
mod shadow_map;
#[cfg(test)]
mod tests;
mod thumbnail;
mod water;

pub(crate) use buffers::Passes;
pub use buffers::{Buffers, TexturePoint};
pub use collision::{Obstacle, obstacles};
pub(crate) use drawing::{Budget, Draw, DrawList, MeshQueue, MeshStore, Shading, View};
pub(crate) use export::{Batch, batches};
use glam::Vec3;
pub(crate) use glints::{Lamp, glints};
use greedy::Corners;
use land::PaintedLand;
pub(crate) use land::voxel_colour;
pub(crate) use lighting::{OPEN_SKY, sections_lit_by, vertex_light};
use model::Appearance;
use occupancy::Occupancy;
#[cfg(test)]
pub(crate) use packed::Load;
pub(crate) use packed::{FreeVertex, GridVertex, Instance, LevelOfDetail, PackedSection, QuadStyle};
use polygon::{Coating, PolygonSink};
pub(crate) use portrait::portrait;
use posture::Posture;
pub(crate) use shadow_map::ShadowMap;
use smallvec::SmallVec;
pub(crate) use thumbnail::thumbnail;
pub(crate) use water::{OPAQUE_DEPTH, WATER};

use crate::build::{Block, Build, Frame};
use crate::catalog::{Catalog, Corner, Face, Opacity};
use crate::rules::{drawn_frame, form_of, ground, house};
use crate::space::{Bounds, Cell, LotPos, ParcelPos, Section, Side};

/// The triangles of one section, in metres from its origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SectionMesh {
    pub(crate) passes: Passes,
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

    fn in_setting(build: &Build, section: Section, setting: Setting) -> Self {
        match section {
            Section::Blocks(parcel) => Self::of_blocks(build, parcel, setting),
            Section::Houses(lot) => Self::of_houses(build, lot, setting),
            Section::Land(parcel) => Self::of_land(build, parcel),
        }
    }

    /// Plain triangles cannot blend, so water is opaque and has the colour of its depth. The sea ends at the build's
    /// edge.
    fn of_land(build: &Build, pos: ParcelPos) -> Self {
        let (mut mesh, origin) = (Self::default(), pos.origin().corner());
        PaintedLand::of(build, pos, 1).add_to(&mut mesh.passes[Opacity::Opaque], origin);
        if build.cells().contains(pos.origin()) {
            water::add_to(&water::quads(build, pos, 2), &mut mesh.passes[Opacity::Opaque], origin);
        }
        mesh
    }

    fn of_houses(build: &Build, lot: LotPos, setting: Setting) -> Self {
        let mut mesh = Self::default();
        for block in house::starting_in(build, lot.cells()) {
            let centre = block.frame(build.catalog()).centre - lot.cells().min.corner();
            draw_house(build, block, centre, &mut mesh.passes);
            // The ground hides a house's underside, except in a model by itself.
            if setting == Setting::Alone && block.at.0.y == 0 {
                let underside = Bounds::around(centre, block.cells(build.catalog()).bounds().size()).face(Side::Down);
                mesh.passes
                    .add(&underside.map(|at| (Corner::plain(at, Vec3::NEG_Y), u8::MAX)), Coating::plain(block.colour));
            }
        }
        mesh
    }

    fn of_blocks(build: &Build, pos: ParcelPos, setting: Setting) -> Self {
        let (mut mesh, catalog, origin) = (Self::default(), build.catalog(), pos.origin().corner());
        if let Some(parcel) = build.parcel(pos) {
            let corners = if setting == Setting::Yard { Corners::Shaded } else { Corners::Unshaded };
            let merged = greedy::quads(&Occupancy::around(build, pos, setting), parcel, corners);
            let buffers = &mut mesh.passes[Opacity::Opaque];
            buffers.reserve(merged.len());
            quads::for_each_painted(&merged, build, parcel, pos, |quad, paint| {
                buffers.quad(paint.corners(quad.cells, quad.shade.ambient(quad.side)), paint.coating);
            });
        }
        for block in models_of(build, pos) {
            mesh.is_cut_short = mesh.vertices() > MAX_VERTICES;
            if mesh.is_cut_short {
                break;
            }
            let appearance = Appearance::of(build, block, setting);
            Posture::of(build, block).draw(catalog, block, &appearance, origin, &mut mesh.passes);
            mesh.animated.extend(has_sprites(catalog, block).then_some(block));
        }
        for block in adorned_solids_of(build, pos) {
            draw_cracks(build, block, origin, &mut mesh.passes);
            mesh.animated.extend(has_sprites(catalog, block).then_some(block));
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
    let occupancy = Occupancy::around(build, pos, Setting::Yard);
    build.parcel(pos).map_or(0, |parcel| greedy::quads(&occupancy, parcel, Corners::Shaded).len())
}

/// Every section of a build that has anything to draw, and perhaps a few that have not.
pub fn sections(build: &Build) -> Vec<Section> {
    crate::edit::sections_of(build)
}

/// The blocks of a parcel that are neither solid nor land, and its flat things that neither of those hides.
fn models_of(build: &Build, pos: ParcelPos) -> impl Iterator<Item = Block> {
    let has_models = build.parcel(pos).is_some_and(|parcel| parcel.occupied != parcel.opaque);
    let models = has_models.then(|| build.models_in(pos.cells())).into_iter().flatten();
    let shows = |flat: &Block| flat.room(build.catalog()).cells().any(|cell| !ground::is_filled(build, cell));
    models.chain(build.flats_in(pos.cells()).filter(shows)).filter(move |block| block.at.parcel() == pos)
}

/// The solid blocks of a parcel that have cracks or sprites, of which the greedy mesher knows nothing.
fn adorned_solids_of(build: &Build, pos: ParcelPos) -> impl Iterator<Item = Block> {
    let catalog = build.catalog();
    let is_adorned =
        |block: &Block| catalog[block.kind].solid().is_some() && (block.cracks > 0 || has_sprites(catalog, *block));
    let has_any = build.parcel(pos).is_some_and(|parcel| parcel.patterns().any(|pattern| is_adorned(&pattern.block)));
    let blocks = has_any.then(|| build.blocks_in(pos.cells())).into_iter().flatten();
    blocks.filter(move |block| block.at.parcel() == pos && is_adorned(block))
}

/// Whether one side of a cell is against the inside of a house's wall, floor or ceiling, and so cannot be seen.
fn is_walled_in(build: &Build, cell: Cell, side: Side) -> bool {
    build.house_at(cell).is_some_and(|house| !build.is_cut_open(house)) && build.wall_beside(cell, side).is_some()
}

fn has_sprites(catalog: &Catalog, block: Block) -> bool {
    !catalog[block.kind].sprites.is_empty()
}

/// Adds the cracks of a solid block, measured from `origin`.
fn draw_cracks(build: &Build, block: Block, origin: Vec3, sink: &mut impl PolygonSink) {
    let frame = Frame::new(block.frame(build.catalog()).centre - origin, block.orientation);
    cracks::draw(block, form_of(build, block).faces.iter(), frame, sink);
}

fn draw_house(build: &Build, block: Block, centre: Vec3, passes: &mut Passes) {
    house::draw(build, block, &mut |_, corners, paint| {
        passes.add(&shifted(corners, centre), Coating::of(build.catalog(), block, paint));
    });
}

fn shifted(corners: &[(Corner, u8)], offset: Vec3) -> SmallVec<[(Corner, u8); 4]> {
    corners.iter().map(|&(own, ambient)| (Corner { position: own.position + offset, ..own }, ambient)).collect()
}

/// Adds a block as its neighbours would shape it, measured from `origin`. It need not be in the build.
pub(crate) fn draw_joined(build: &Build, block: Block, origin: Vec3, passes: &mut Passes) {
    let frame = Frame::new(drawn_frame(build, block).centre - origin, block.orientation);
    if build.catalog()[block.kind].house().is_some() {
        return draw_house(build, block, frame.centre, passes);
    }
    draw_loose(build.catalog(), block, &form_of(build, block).faces, frame, passes);
}

/// Adds a block that is in no build, such as a carried one.
pub(crate) fn draw_loose(catalog: &Catalog, block: Block, faces: &[Face], frame: Frame, passes: &mut Passes) {
    model::draw(catalog, block, faces.iter(), frame, |_, _| u8::MAX, passes);
}
