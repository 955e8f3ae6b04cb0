//! Turns a build into a scene. Each occupied cell becomes a voxel of its block's colour, and so does each cell of
//! water.

use std::io;

use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, Model, SceneNode, ShapeModel, Size, Voxel};
use glam::{IVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::palette::{MAX_COLOURS, palette};
use crate::build::{Build, MAX_BLOCKS};
use crate::catalog::Colour;
use crate::mesh::{WATER, voxel_colour};
use crate::rules::water;
use crate::space::CellBox;
use crate::text::counted;

/// The most cells along any axis of one model.
const MAX_MODEL_SIZE: i32 = 256;

/// Returns the file's bytes, and remarks for the player about what the format could not keep.
pub(in crate::files) fn write(build: &Build) -> io::Result<(Vec<u8>, Vec<String>)> {
    let (catalog, blocks) = (build.catalog(), || build.blocks_in(build.cells()));
    let (mut colours, mut shaped, mut cells) = (FxHashSet::default(), 0, 0);
    for block in blocks() {
        colours.insert(voxel_colour(build, block));
        shaped += usize::from(!catalog[block.kind].is_plain_box() && !catalog[block.kind].is_land());
        cells += block.cells(catalog).volume();
    }
    let water_cells = water::volume(build);
    colours.extend((water_cells > 0).then_some(WATER));
    cells += water_cells;
    if cells > MAX_BLOCKS {
        return Err(io::Error::other(format!("its {cells} cells are more voxels than the limit of 20 million")));
    }
    let flats = build.flats_in(build.cells()).count();
    let remarks = [
        (colours.len() > MAX_COLOURS)
            .then(|| format!("{} were reduced to {MAX_COLOURS}", counted(colours.len(), "colour"))),
        (shaped > 0)
            .then(|| format!("shapes and textures were reduced to plain cells for {}", counted(shaped, "block"))),
        (flats > 0).then(|| format!("flat things take no cell, so it leaves out {}", counted(flats, "block"))),
    ];

    let (palette, palette_indices) = palette(colours.into_iter().collect());
    let single = |cell| CellBox::new(cell, IVec3::ONE);
    let whole = water::cells(build).map(single).chain(build.extent()).reduce(CellBox::union);
    let whole = whole.unwrap_or(single(Default::default()));
    let (size, mut tiles) = (whole.size.xzy(), [const { Vec::new() }; 8]);
    let filled = blocks().flat_map(|block| {
        let colour = voxel_colour(build, block);
        // A house is solid, apart from the cells of its contents.
        block
            .cells(catalog)
            .cells()
            .filter(move |&cell| build.block_at(cell) == Some(block))
            .map(move |cell| (cell, colour))
    });
    for (cell, colour) in filled.chain(water::cells(build).map(|cell| (cell, WATER))) {
        let at = (cell.0 - whole.min.0).with_z(whole.end().z - 1 - cell.0.z).xzy();
        let [x, y, z] = at.as_u8vec3().into();
        let voxel = Voxel { x, y, z, i: palette_indices[&colour] };
        tiles[(at / MAX_MODEL_SIZE).dot(IVec3::new(1, 2, 4)) as usize].push(voxel);
    }

    // Node 0 is the root transform and node 1 is a group. Each model then has a transform node and a shape node.
    let (mut models, mut nodes) = (Vec::new(), Vec::new());
    for (tile, voxels) in (0..).zip(tiles).filter(|(tile, voxels)| *tile == 0 || !voxels.is_empty()) {
        let origin = IVec3::new(tile & 1, tile >> 1 & 1, tile >> 2) * MAX_MODEL_SIZE;
        let own = (size - origin).min(IVec3::splat(MAX_MODEL_SIZE));
        let centre = origin + own / 2 - (size / 2).with_z(0);
        nodes.push(transform(nodes.len() as u32 + 3, 0, centre));
        let model = ShapeModel { model_id: models.len() as u32, attributes: Dict::new() };
        nodes.push(SceneNode::Shape { attributes: Dict::new(), models: vec![model] });
        models.push(Model { size: Size { x: own.x as u32, y: own.y as u32, z: own.z as u32 }, voxels });
    }
    let group = SceneNode::Group {
        attributes: Dict::new(),
        children: (0..models.len() as u32).map(|model| 2 + 2 * model).collect(),
    };
    let entry = |place: usize| {
        let Colour([r, g, b]) = palette.get(place).copied().unwrap_or(Colour::WHITE);
        Color { r, g, b, a: u8::MAX }
    };
    let data = DotVoxData {
        version: 150,
        index_map: Vec::new(),
        models,
        palette: (0..256).map(entry).collect(),
        materials: Vec::new(),
        scenes: [transform(1, u32::MAX, IVec3::ZERO), group].into_iter().chain(nodes).collect(),
        layers: vec![Layer { attributes: Dict::new() }],
    };
    let mut bytes = Vec::new();
    data.write_vox(&mut bytes)?;
    Ok((bytes, remarks.into_iter().flatten().collect()))
}

/// A node that moves the node numbered `child` by an offset.
fn transform(child: u32, layer_id: u32, IVec3 { x, y, z }: IVec3) -> SceneNode {
    let frames = vec![Frame::new([("_t".to_owned(), format!("{x} {y} {z}"))].into())];
    SceneNode::Transform { attributes: Dict::new(), frames, child, layer_id }
}
