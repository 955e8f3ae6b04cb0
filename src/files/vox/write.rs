//! Turns a build into a scene. Each occupied cell becomes a voxel of its block's colour, and so does each cell of
//! water.

use std::collections::BTreeMap;
use std::io;

use dot_vox::{Color, Dict, DotVoxData, Frame, Layer, Model, SceneNode, ShapeModel, Size, Voxel};
use glam::{IVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::Material;
use super::palette::{MAX_COLOURS, Swatch, palette};
use crate::build::{Block, Build, MAX_BLOCKS};
use crate::catalog::{Colour, Face, Opacity};
use crate::mesh::{WATER, voxel_colour};
use crate::rules::{form_of, water};
use crate::space::{Bounds, CellBox};
use crate::text::counted;

/// The most cells along any axis of one model.
const MAX_MODEL_SIZE: i32 = 256;

/// Returns the file's bytes, and remarks for the player about what the format could not keep.
pub(in crate::files) fn write(build: &Build) -> io::Result<(Vec<u8>, Vec<String>)> {
    let (catalog, blocks) = (build.catalog(), || build.blocks_in(build.cells()));
    let (mut colours, mut shaped, mut cells) = (FxHashSet::default(), 0, 0);
    for block in blocks() {
        let own = swatch(build, block);
        colours.insert(own);
        let kind = &catalog[block.kind];
        shaped += usize::from(
            !kind.is_plain_box() && !kind.is_land() && (own.0 == Material::Plain || kind.size() != IVec3::ONE),
        );
        cells += block.cells(catalog).volume();
    }
    let water_cells = water::volume(build);
    colours.extend((water_cells > 0).then_some((Material::Plain, WATER)));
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
    let (size, mut tiles) = (whole.size.xzy(), BTreeMap::from([([0; 3], Vec::new())]));
    let filled = blocks().flat_map(|block| {
        let colour = swatch(build, block);
        // A house is solid, apart from the cells of its contents.
        block
            .cells(catalog)
            .cells()
            .filter(move |&cell| build.block_at(cell) == Some(block))
            .map(move |cell| (cell, colour))
    });
    for (cell, colour) in filled.chain(water::cells(build).map(|cell| (cell, (Material::Plain, WATER)))) {
        let at = (cell.0 - whole.min.0).with_z(whole.end().z - 1 - cell.0.z).xzy();
        let [x, y, z] = at.as_u8vec3().into();
        let voxel = Voxel { x, y, z, i: palette_indices[&colour] };
        tiles.entry((at / MAX_MODEL_SIZE).into()).or_default().push(voxel);
    }

    // Node 0 is the root transform and node 1 is a group. Each model then has a transform node and a shape node.
    let (mut models, mut nodes) = (Vec::new(), Vec::new());
    for (tile, voxels) in tiles {
        let origin = IVec3::from(tile) * MAX_MODEL_SIZE;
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
        let Colour([r, g, b]) = palette.get(place).map_or(Colour::WHITE, |swatch| swatch.1);
        Color { r, g, b, a: u8::MAX }
    };
    let data = DotVoxData {
        version: 150,
        index_map: Vec::new(),
        models,
        palette: (0..256).map(entry).collect(),
        materials: (1..).zip(&palette).filter_map(|(id, swatch)| material_chunk(id, swatch.0)).collect(),
        scenes: [transform(1, u32::MAX, IVec3::ZERO), group].into_iter().chain(nodes).collect(),
        layers: vec![Layer { attributes: Dict::new() }],
    };
    let mut bytes = Vec::new();
    data.write_vox(&mut bytes)?;
    Ok((bytes, remarks.into_iter().flatten().collect()))
}

/// A block is glass if much of its surface is, and a lamp if all of them shine.
fn swatch(build: &Build, block: Block) -> Swatch {
    let (kind, mut material) = (&build.catalog()[block.kind], Material::Plain);
    if kind.house().is_none() && (kind.has_glass() || kind.may_give_light()) {
        let faces = &form_of(build, block).faces;
        let area =
            |face: &Face| Bounds::of_points(face.corners.iter().map(|corner| corner.position)).size().length_squared();
        let glass = faces.iter().filter(|face| kind.opacity(face.paint) == Opacity::Translucent);
        if !faces.is_empty() && faces.iter().all(|face| face.paint.lamp) {
            material = Material::Lamp;
        } else if 4.0 * glass.map(area).sum::<f32>() > faces.iter().map(area).sum::<f32>() {
            material = Material::Glass;
        }
    }
    (material, voxel_colour(build, block))
}

/// The description of the material of a palette index, unless it is plain. Versions of MagicaVoxel differ in what they
/// call the amount, so it is given under each name.
fn material_chunk(id: u32, material: Material) -> Option<dot_vox::Material> {
    let properties: &[_] = match material {
        Material::Plain => return None,
        Material::Glass => &[("_type", "_glass"), ("_weight", "0.5"), ("_alpha", "0.5"), ("_trans", "0.5")],
        Material::Lamp => &[("_type", "_emit"), ("_weight", "0.8"), ("_emit", "0.8"), ("_flux", "1")],
    };
    Some(dot_vox::Material {
        id,
        properties: properties.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
    })
}

/// A node that moves the node numbered `child` by an offset.
fn transform(child: u32, layer_id: u32, IVec3 { x, y, z }: IVec3) -> SceneNode {
    let frames = vec![Frame::new([("_t".to_owned(), format!("{x} {y} {z}"))].into())];
    SceneNode::Transform { attributes: Dict::new(), frames, child, layer_id }
}
