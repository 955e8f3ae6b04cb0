//! Packs a parcel's land and water.

use glam::{IVec3, Vec3};

use super::groups::{Placing, QuadSorter, QuadStyle};
use super::{FreeVertex, LevelOfDetail, PackedSection};
use crate::build::{Build, Parcel, bit_run};
use crate::light::{Brightness, Evenness, LightGrid};
use crate::mesh::land::{LandVertex, PaintedLand};
use crate::mesh::lighting::{OPEN_SKY, has_sky, light_on, vertex_light};
use crate::mesh::water::{self, OPAQUE_DEPTH, WaterQuad};
use crate::rules::water::surface_height;
use crate::space::{Cell, CellBox, PARCEL, ParcelPos, Sides};

/// The width in cells of the squares of land that each get one occluder.
const OCCLUDER_WIDTH: i32 = 8;

impl PackedSection {
    pub(super) fn of_land(build: &Build, pos: ParcelPos, light: Option<&LightGrid>, detail: LevelOfDetail) -> Self {
        let coarseness = match detail {
            LevelOfDetail::Full => 1,
            LevelOfDetail::Medium => 2,
            LevelOfDetail::Coarse => 4,
        };
        let light = light.filter(|light| light.evenness(pos.cells().grown(1)) != Evenness::Even(Brightness::OPEN_SKY));
        // Near the eye, quarters of a parcel are skipped when they are out of sight.
        let cluster_width = if detail == LevelOfDetail::Full { PARCEL / 2 } else { PARCEL };
        let cluster_of = |position: Vec3| {
            let within = (Cell::containing(position).0 - pos.origin().0).clamp(IVec3::ZERO, IVec3::splat(PARCEL - 1));
            (within / cluster_width).with_y(0)
        };
        let mut quads = QuadSorter::default();

        let land = PaintedLand::of(build, pos, coarseness);
        let lit = |&vertex: &LandVertex| {
            let brightness = light.map(|light| light.sample(vertex.point.corner.corner()).unwrap_or_default());
            FreeVertex::of_land(vertex, brightness.map_or(OPEN_SKY, vertex_light))
        };
        let vertices: Vec<_> = land.vertices.iter().map(lit).collect();
        let out_of_sight = surface_height(build.sea().into()) - OPAQUE_DEPTH;
        for quad in land.quads {
            let positions = quad.map(|index| land.vertices[index as usize].point.position);
            let corners = quad.map(|index| vertices[index as usize]);
            // The deep bed of the sea has groups of its own, which are skipped while the eye is above the water.
            let is_shallow = positions.iter().any(|position| position.y >= out_of_sight);
            let cluster = cluster_of(positions[0]).with_y(is_shallow.into());
            let sees_the_sky = corners.iter().any(|corner| has_sky(corner.light));
            quads.add(
                Placing { style: QuadStyle::Land, facing: Sides::all(), sees_the_sky, cluster, trim_width: None },
                corners,
            );
        }

        for WaterQuad { corners, is_sea } in water::quads(build, pos, coarseness) {
            let vertices = corners.map(|point| FreeVertex::of_water(point, light_on(light, point.position, Vec3::Y)));
            let is_plain =
                corners.iter().all(|point| point.is_open_sea()) && vertices.iter().all(|own| own.light == OPEN_SKY);
            // One sheet is drawn for all the open sea.
            if !(is_sea && is_plain) {
                // Each pond has groups of its own, so that its surface can be found for the reflections.
                let cluster = cluster_of(corners[0].position).with_y(Cell::containing(corners[0].position).local().y);
                quads.add(
                    Placing {
                        style: QuadStyle::Water,
                        facing: Sides::UP,
                        sees_the_sky: true,
                        cluster,
                        trim_width: None,
                    },
                    vertices,
                );
            }
        }
        let occluders =
            build.parcel(pos).filter(|_| detail == LevelOfDetail::Full).map(|parcel| occluders(parcel, pos));
        Self { free: quads.finish(), occluders: occluders.unwrap_or_default(), ..Self::default() }
    }
}

/// For each square of columns, the box from the parcel's floor up to where the land stops filling them all. It keeps a
/// cell away from anything that is not land, because the surface may be that far inside the cells.
fn occluders(parcel: &Parcel, pos: ParcelPos) -> Vec<CellBox> {
    let starts = (0..PARCEL).step_by(OCCLUDER_WIDTH as usize);
    let squares = starts.clone().flat_map(|z| starts.clone().map(move |x| IVec3::new(x, 0, z)));
    let occluder = |first: IVec3| {
        let (min, end) = ((first - 1).max(IVec3::ZERO), (first + OCCLUDER_WIDTH + 1).min(IVec3::splat(PARCEL)));
        let run = bit_run(min.x, end.x - min.x);
        let is_full = |layer: &&[u32; 32]| layer[min.z as usize..end.z as usize].iter().all(|row| row & run == run);
        let height = parcel.land.iter().take_while(is_full).count() as i32;
        let cells = CellBox::new(pos.origin() + min, (end - min).with_y(height)).grown(-1);
        (cells.size.y > 0).then_some(cells)
    };
    squares.filter_map(occluder).collect()
}
