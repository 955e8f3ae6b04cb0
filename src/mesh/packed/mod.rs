//! A section as the game draws it: packed vertices with light, in groups that can be skipped, and instances of the
//! models that it repeats.

mod groups;
mod houses;
mod instances;
mod land;
mod occluders;
mod polygons;
mod solids;
#[cfg(test)]
mod tests;
mod vertex;

use glam::{IVec3, Vec3};
use groups::QuadSorter;
pub(crate) use groups::QuadStyle;
pub(super) use groups::{Group, QuadMesh};
use instances::Instancer;
pub(super) use instances::{Crowd, RepeatedModel};
use polygons::{PolygonPacker, Use};
use solids::SolidPacker;
#[cfg(test)]
pub(super) use vertex::Vertex;
pub(crate) use vertex::{FreeVertex, GridVertex, Instance};

use super::lighting::{OPEN_SKY, RoomLights, VertexLight, light_on, vertex_light};
use super::{
    Appearance, MAX_VERTICES, Occupancy, Posture, Setting, adorned_solids_of, draw_cracks, has_sprites, models_of,
};
use crate::build::{Block, Build, Rows};
use crate::catalog::Nature;
use crate::light::{Brightness, Evenness, LightGrid};
use crate::rules::house::Leaf;
use crate::space::{Bounds, Cell, CellBox, LotPos, ParcelPos, Section};

/// How finely a section is meshed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LevelOfDetail {
    /// Houses have their rooms.
    Full,
    /// Land and the sea have a corner for every other cell. Houses have no rooms, and a plain wall ends the view from a
    /// room next door. Other blocks are never meshed like this.
    Medium,
    /// Faces merge whatever their shade, and each quad has the mean shade of its faces. The shape is the same, so this
    /// cannot be told from the full mesh once a cell is about a pixel wide. Land and the sea have a corner for every
    /// fourth cell, and houses have only their outsides.
    Coarse,
}

/// An amount of drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Load {
    /// Each instance counts for all the quads of its mesh.
    pub quads: usize,
    /// The blocks that carry sprites.
    pub sprites: usize,
}

impl std::ops::Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { quads: self.quads + other.quads, sprites: self.sprites + other.sprites }
    }
}

impl std::ops::Sub for Load {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { quads: self.quads - other.quads, sprites: self.sprites - other.sprites }
    }
}

/// All that is drawn of one section, in world coordinates.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PackedSection {
    /// The quads of [`GridVertex`]es.
    pub(super) grid: QuadMesh,
    /// The quads of [`FreeVertex`]es.
    pub(super) free: QuadMesh,
    pub(super) models: Vec<RepeatedModel>,
    /// Boxes that nothing can be seen through.
    pub(super) occluders: Vec<CellBox>,
    /// The same for the walls and floors of rooms, which are thinner than a cell.
    pub(super) thin_occluders: Vec<Bounds>,
    /// The doors and hatches that are left out of the quads, because they move.
    pub leaves: Vec<Leaf>,
    /// The blocks that carry sprites.
    pub animated: Vec<Block>,
    /// Whether blocks were left out, past [`MAX_VERTICES`].
    pub is_cut_short: bool,
}

impl PackedSection {
    /// Meshes one section. It may be outside the build, where light falls on the ground. With no light, all of it is
    /// under the open sky.
    pub(crate) fn of(build: &Build, section: Section, light: Option<&LightGrid>, detail: LevelOfDetail) -> Self {
        match section {
            Section::Blocks(parcel) => Self::of_blocks(build, parcel, light, detail),
            Section::Houses(lot) => Self::of_houses(build, lot, light, detail),
            Section::Land(parcel) => Self::of_land(build, parcel, light, detail),
        }
    }

    pub(crate) fn load(&self) -> Load {
        let instances = |model: &RepeatedModel| model.crowds.iter().map(|crowd| crowd.instances.len()).sum::<usize>();
        let repeated: usize = self.models.iter().map(|model| model.mesh.quad_count() * instances(model)).sum();
        Load { quads: self.grid.quad_count() + self.free.quad_count() + repeated, sprites: self.animated.len() }
    }

    fn of_blocks(build: &Build, pos: ParcelPos, light: Option<&LightGrid>, detail: LevelOfDetail) -> Self {
        let (mut section, catalog) = (Self::default(), build.catalog());
        let (mut grid, mut polygons) = (QuadSorter::default(), PolygonPacker::new(Use::InPlace(light)));
        let is_on_the_ground = pos.0.y == 0 && build.sea() == 0;
        let with_solids = build.parcel(pos).filter(|parcel| parcel.opaque != Rows::default());
        // Many parcels are wholly under the open sky, and their faces then need not look for their light. Finding that
        // out is not worth the time for a few plants.
        let has_faces = is_on_the_ground || with_solids.is_some() || !build.has_landscape();
        let own_light = light
            .filter(|light| !has_faces || light.evenness(pos.cells().grown(1)) != Evenness::Even(Brightness::OPEN_SKY));
        let mut solids = SolidPacker { pos, light: own_light, grid: &mut grid };
        if is_on_the_ground {
            solids.light_the_ground();
        }
        if is_on_the_ground && build.cells().contains(pos.origin()) {
            solids.shade_the_ground(build);
        }
        let mut rooms = RoomLights::new(build, light);
        if let Some(parcel) = with_solids {
            let occupancy = Occupancy::around(build, pos, Setting::Yard);
            solids.add_faces(build, parcel, &occupancy, detail, &mut polygons, &mut rooms);
            section.occluders = occluders::occluders(parcel, pos);
        }

        let mut instancer = Instancer::new();
        for block in models_of(build, pos) {
            section.is_cut_short = 4 * (polygons.quad_count() + instancer.quad_count()) > MAX_VERTICES;
            if section.is_cut_short {
                break;
            }
            let (appearance, posture) = (Appearance::of(build, block, Setting::Yard), Posture::of(build, block));
            let (kind, room) = (&catalog[block.kind], block.room(catalog));
            // Glass must be blended from back to front, and instances are drawn model by model. A plant sways about its
            // foot, which only an instance knows.
            polygons.room = rooms.at(block.at);
            let shared_light = match kind.nature() {
                _ if polygons.room.is_some() => None,
                Some(_) => Some(light_on(light, block.at.centre(), Vec3::Y * (room.size.y - 1) as f32 / 2.0)),
                None if kind.has_glass() => None,
                None => even_light(if pos.cells().encloses(room) { own_light } else { light }, room),
            };
            if let (Some(light), &Posture::Shifted(offset)) = (shared_light, &posture) {
                let draw = |appearance: &Appearance, packer: &mut PolygonPacker| {
                    let sways = |nature| if nature == Nature::Boulder { QuadStyle::Smooth } else { QuadStyle::Swaying };
                    packer.rounded = kind.nature().map(sways);
                    appearance.draw(catalog, block.colour, Vec3::ZERO, packer);
                };
                let place = |_| Instance::new(block.at.corner() + offset, block.colour, light);
                instancer.add(appearance, cluster_of(block.at), draw, place);
            } else {
                polygons.cluster = cluster_of(block.at);
                posture.draw(catalog, block, &appearance, Vec3::ZERO, &mut polygons);
            }
            section.animated.extend(has_sprites(catalog, block).then_some(block));
        }
        for block in adorned_solids_of(build, pos) {
            (polygons.cluster, polygons.room) = (cluster_of(block.at), rooms.at(block.at));
            draw_cracks(build, block, Vec3::ZERO, &mut polygons);
            section.animated.extend(has_sprites(catalog, block).then_some(block));
        }
        Self { grid: grid.finish(), free: polygons.finish(), models: instancer.finish(), ..section }
    }
}

/// The cube of 8³ cells that a cell is in. Smaller clusters would skip more that is hidden, in more calls to draw.
#[inline]
fn cluster_of(cell: Cell) -> IVec3 {
    LotPos::of(cell).0
}

/// The light on a block with these cells, if it is the same all over the block.
fn even_light(light: Option<&LightGrid>, cells: CellBox) -> Option<VertexLight> {
    match light.map(|light| light.evenness(cells.grown(1))) {
        None => Some(OPEN_SKY),
        Some(Evenness::Even(brightness)) => Some(vertex_light(brightness)),
        Some(Evenness::Opaque | Evenness::Uneven) => None,
    }
}
