//! Turns a scene into a build. Each voxel becomes one block, and the build is cropped to the occupied box.

use glam::{I64Vec3, IVec3, U8Vec4};

use super::chunks::{Contents, parse};
use super::placement::Placement;
use super::scene::instances;
use super::{MAX_VOXELS, Material, VoxError};
use crate::build::{Block, Build, MAX_BLOCKS, MAX_PARCELS, MAX_PARCELS_IN_USE};
use crate::catalog::{Catalog, Colour};
use crate::space::{Cell, CellBox, PARCEL};

const ROW: usize = PARCEL as usize;

/// The palette index of each cell of a parcel, in rows along X that are ordered by Y and then Z. Zero means empty.
type Indices = Box<[[u8; ROW]; ROW * ROW]>;

pub(in crate::files) fn read(bytes: &[u8], catalog: Catalog) -> Result<Build, VoxError> {
    let contents = parse(bytes)?;
    let mut instances = instances(&contents)?;
    // Where instances overlap, MagicaVoxel shows the later one in older files, and the earlier one from version 200 on.
    if contents.version >= 200 {
        instances.reverse();
    }
    if instances.iter().map(|&(model, _)| contents.models[model].voxels.len() as u64).sum::<u64>() > MAX_VOXELS {
        return Err(VoxError::TooMany);
    }
    let (min, max) = extent(&contents, &instances).unwrap_or_default();
    for (axis, measure) in ["across", "high", "across"].into_iter().enumerate() {
        let (length, limit) = (max[axis] - min[axis] + 1, MAX_PARCELS[axis] * PARCEL);
        if length > limit.into() {
            return Err(VoxError::TooLarge { length, measure, limit });
        }
    }
    let parcels = Cell((max - min).as_ivec3()).parcel().0 + 1;
    let mut build = Build::new(parcels, catalog).expect("its size is within the limits");

    // The voxels are collected in a grid first, so that each instance replaces those before it.
    let mut grid: Vec<Option<Indices>> = vec![None; parcels.element_product() as usize];
    let (mut count, mut parcels_in_use) = (0, 0);
    for (model, placement) in instances {
        let model = &contents.models[model];
        for &voxel in model.voxels.iter().filter(|voxel| voxel[3] != 0) {
            let cell = Cell((placement.cell(voxel, model.size.as_i64vec3()) - min).as_ivec3());
            let (parcel, at) = (cell.parcel().0, cell.local().as_usizevec3());
            let indices = &mut grid[((parcel.y * parcels.z + parcel.z) * parcels.x + parcel.x) as usize];
            parcels_in_use += usize::from(indices.is_none());
            if parcels_in_use > MAX_PARCELS_IN_USE {
                return Err(VoxError::TooSpreadOut);
            }
            let index = &mut indices.get_or_insert_with(|| Box::new([[0; ROW]; ROW * ROW]))[at.y * ROW + at.z][at.x];
            count += u64::from(std::mem::replace(index, voxel[3]) == 0);
        }
    }
    if count > MAX_BLOCKS {
        return Err(VoxError::TooMany);
    }

    let block_for = |index: u8| {
        let name = match contents.materials.get(&index).copied().unwrap_or_default() {
            Material::Plain => "voxel",
            Material::Glass => "glass-voxel",
            Material::Lamp => "lamp-voxel",
        };
        let kind = build.catalog().find(name).expect("it is built in");
        Block::new(kind, Cell::default(), colour(&contents, usize::from(index - 1)))
    };
    let blocks: Vec<_> = (1..=u8::MAX).map(block_for).collect();
    for (pos, indices) in build.cells().parcels().zip(grid).filter_map(|(pos, indices)| Some((pos, indices?))) {
        for (mut at, row) in CellBox::new(pos.origin(), IVec3::new(1, PARCEL, PARCEL)).cells().zip(indices.iter()) {
            for run in row.chunk_by(|a, b| a == b) {
                if let Some(place) = run[0].checked_sub(1) {
                    let block = blocks[usize::from(place)].moved_to(at);
                    build.add_run(block, IVec3::new(run.len() as i32, 1, 1)).map_err(|_| VoxError::TooMany)?;
                }
                at.0.x += run.len() as i32;
            }
        }
    }
    Ok(build)
}

/// The colour at a zero-based position in the file's palette, or in MagicaVoxel's default palette if the file has no
/// colour there.
fn colour(contents: &Contents, place: usize) -> Colour {
    contents.palette.get(place).copied().unwrap_or_else(|| {
        let dot_vox::Color { r, g, b, .. } = dot_vox::DEFAULT_PALETTE[place];
        Colour([r, g, b])
    })
}

/// The minimum and maximum corner cells of the box around all the voxels, or `None` if there are no voxels.
fn extent(contents: &Contents, instances: &[(usize, Placement)]) -> Option<(I64Vec3, I64Vec3)> {
    let corners = |voxels: &[[u8; 4]]| {
        let points = voxels.iter().filter(|voxel| voxel[3] != 0).map(|&voxel| [U8Vec4::from(voxel); 2]);
        points.reduce(|[min, max], [point, _]| [min.min(point), max.max(point)])
    };
    let corners: Vec<_> = contents.models.iter().map(|model| corners(model.voxels)).collect();
    let cells = instances.iter().flat_map(|&(model, placement)| {
        let size = contents.models[model].size.as_i64vec3();
        corners[model].into_iter().flatten().map(move |corner| placement.cell(corner.into(), size))
    });
    cells.map(|cell| (cell, cell)).reduce(|(min, max), (cell, _)| (min.min(cell), max.max(cell)))
}
