//! The shapes that the player bumps into.

use glam::{IVec3, Vec3};

use crate::build::{Build, Rows, bit_run};
use crate::catalog::Solid;
use crate::catalog::house::SPIRE_CELLS;
use crate::rules::land::{self, LandMesh, path};
use crate::rules::{form_of, house};
use crate::space::{Bounds, Cell, CellBox};

/// A convex shape, in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// A box whose edges lie along the axes.
    Box(Bounds),
    /// The hull of these points.
    Hull(Vec<Vec3>),
    /// One triangle of the land's surface, anticlockwise as seen from outside.
    Triangle([Vec3; 3]),
}

/// Everything in a region that a body bumps into, apart from the ground at height 0.
///
/// Solid blocks are cut to the region and merged into few boxes. A model or a part of a house that reaches into the region is
/// given whole. Houses are hollow, and their doors are open. Land is given as the very triangles that are drawn for its cells.
pub fn obstacles(build: &Build, region: CellBox) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    let Some(region) = region.intersection(build.cells().grown(SPIRE_CELLS.max(land::INFLUENCE))) else {
        return obstacles;
    };
    for (pos, piece) in region.pieces() {
        let boxes = build.parcel(pos).map(|parcel| merged(parcel.opaque, piece)).unwrap_or_default();
        obstacles.extend(boxes.into_iter().map(|cells| Obstacle::Box(cells.bounds().shifted(pos.origin().corner()))));
    }
    let catalog = build.catalog();
    for block in build.models_in(region).filter(|block| !catalog[block.kind].is_passable()) {
        let frame = block.frame(catalog);
        obstacles.extend(form_of(build, block).solids.iter().map(|solid| match solid {
            Solid::Box(own) => Obstacle::Box(frame.box_to_world(*own)),
            Solid::Hull { points, .. } => Obstacle::Hull(points.iter().map(|&own| frame.to_world(own)).collect()),
        }));
    }
    obstacles.extend(house::solids_in(build, region).map(|solid| match solid {
        Solid::Box(bounds) => Obstacle::Box(bounds),
        Solid::Hull { points, .. } => Obstacle::Hull(points.into_vec()),
    }));
    obstacles.extend(LandMesh::of(build, region).triangles().map(|(corners, _)| Obstacle::Triangle(corners)));
    let bridges = build.flats_in(region).filter(|&flat| path::is_bridge(build, flat));
    obstacles.extend(bridges.map(|bridge| Obstacle::Box(path::deck(bridge.at))));
    obstacles
}

/// Covers the set bits within `piece` by boxes, each grown along X, then Z, then Y.
pub(super) fn merged(mut rows: Rows, piece: CellBox) -> Vec<CellBox> {
    let (min, end) = (piece.min.0.as_usizevec3(), piece.end().as_usizevec3());
    let within = bit_run(piece.min.0.x, piece.size.x);
    let mut boxes = Vec::new();
    for (y, z) in (min.y..end.y).flat_map(|y| (min.z..end.z).map(move |z| (y, z))) {
        while let bits @ 1.. = rows[y][z] & within {
            let x = bits.trailing_zeros() as i32;
            let width = (bits >> x).trailing_ones() as i32;
            let run = bit_run(x, width);
            let depth = rows[y][z..end.z].iter().take_while(|&&row| row & run == run).count();
            let height = rows[y..end.y]
                .iter()
                .take_while(|layer| layer[z..z + depth].iter().all(|row| row & run == run))
                .count();
            rows[y..y + height].iter_mut().flat_map(|layer| &mut layer[z..z + depth]).for_each(|row| *row &= !run);
            boxes.push(CellBox::new(Cell::new(x, y as i32, z as i32), IVec3::new(width, height as i32, depth as i32)));
        }
    }
    boxes
}
