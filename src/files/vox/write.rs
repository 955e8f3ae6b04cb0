//! Turns a build into a scene. Each occupied cell becomes a voxel of its block's colour.

use std::io;

use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, Model, SceneNode, ShapeModel, Size, Voxel};
use glam::{IVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::palette::{MAX_COLOURS, palette};
use crate::build::{Build, MAX_BLOCKS};
use crate::catalog::Colour;
use crate::space::CellBox;
use crate::text::counted;

/// The most cells along any axis of one model.
const MAX_MODEL_SIZE: i32 = 256;

/// Returns the file's bytes, and remarks for the player about what the format could not keep.
pub(in crate::files) fn write(build: &Build) -> io::Result<(Vec<u8>, Vec<String>)> {
    let (catalog, blocks) = (build.catalog(), || build.blocks_in(build.cells()));
    let (mut colours, mut shaped, mut cells) = (FxHashSet::default(), 0, 0);
    for block in blocks() {
        colours.insert(block.colour);
        shaped += usize::from(!catalog[block.kind].is_plain_box());
        cells += block.cells(catalog).volume();
    }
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
    let whole = build.extent().unwrap_or(CellBox::new(Default::default(), IVec3::ONE));
    let (size, mut tiles) = (whole.size.xzy(), [const { Vec::new() }; 8]);
    for block in blocks() {
        for cell in block.cells(catalog).cells() {
            let at = (cell.0 - whole.min.0).with_z(whole.end().z - 1 - cell.0.z).xzy();
            let [x, y, z] = at.as_u8vec3().into();
            tiles[(at / MAX_MODEL_SIZE).dot(IVec3::new(1, 2, 4)) as usize].push(Voxel {
                x,
                y,
                z,
                i: palette_indices[&block.colour],
            });
        }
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
