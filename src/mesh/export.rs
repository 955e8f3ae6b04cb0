//! Turns a whole build into plain triangles in world coordinates, grouped by texture, for export.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use super::{Buffers, SectionMesh, Setting, sections};
use crate::build::{Block, Build};
use crate::catalog::{Colour, Filter, Picture, Sprite};
use crate::space::Section;

/// Indexed triangles that share a picture, or have none.
#[derive(Default)]
pub(crate) struct Batch {
    pub picture: Option<Arc<Picture>>,
    pub filter: Filter,
    /// The colour in which the triangles shine, if they are lamps.
    pub emission: Option<Colour>,
    /// Whether the triangles are sprites, which are seen from both sides and whose picture does not repeat.
    pub is_sprite: bool,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<Colour>,
    /// The texture coordinates. The list is empty if there is no picture.
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

/// The build's batches. Returns `None` if they would have more than `max_vertices` vertices, or if a section is too
/// large to mesh whole.
pub(crate) fn batches(build: &Build, max_vertices: usize) -> Option<Vec<Batch>> {
    let (mut by_texture, mut sheets) = (BTreeMap::new(), BTreeMap::new());
    let (sections, mut vertices, mut is_known_to_fit) = (sections(build), 0, false);
    let mesh_of = |section| SectionMesh::in_setting(build, section, Setting::Alone);
    let plus = |so_far, mesh: &SectionMesh| Some(so_far + vertices_in(build, mesh)?).filter(|&sum| sum <= max_vertices);
    for (index, &section) in sections.iter().enumerate() {
        let mesh = mesh_of(section);
        vertices = plus(vertices, &mesh)?;
        // Once an export proves large, the rest is counted before more is kept, so that a refusal costs little memory.
        if vertices > max_vertices / 8 && !std::mem::replace(&mut is_known_to_fit, true) {
            sections[index + 1..].iter().try_fold(vertices, |so_far, &later| plus(so_far, &mesh_of(later)))?;
        }
        mesh.buffers().for_each(|buffers| add_to_batches(build, buffers, section, &mut by_texture));
        mesh.animated.iter().for_each(|&block| add_sprites(build, block, &mut sheets));
    }
    Some(by_texture.into_values().chain(sheets.into_values()).collect())
}

/// How many vertices a section adds to an export, with those of its sprites. Returns `None` if it was not meshed whole.
fn vertices_in(build: &Build, mesh: &SectionMesh) -> Option<usize> {
    let sprites = mesh.animated.iter().flat_map(|block| &build.catalog()[block.kind].sprites);
    (!mesh.is_cut_short()).then(|| mesh.vertices() + 4 * sprites.map(planes_of).sum::<usize>())
}

/// A sprite that would turn about Y to face the camera becomes two crossed planes.
fn planes_of(sprite: &Sprite) -> usize {
    1 + usize::from(sprite.billboard.y)
}

/// A texture's index, and the colour in which a lamp shines.
type Surface = (usize, Option<[u8; 3]>);

/// Adds each triangle of a section's `buffers` to the batch for its surface.
fn add_to_batches(build: &Build, buffers: &Buffers, section: Section, batches: &mut BTreeMap<Surface, Batch>) {
    let (mut batch_indices, origin) = (vec![None; buffers.positions.len()], section.origin().corner());
    let surface = |index: u32| {
        let ([texture, lamp], [r, g, b, _]) = (buffers.textures[index as usize], buffers.colours[index as usize]);
        // A house's windows are dark by day, and glTF has no night.
        (texture as usize, (lamp == 1 && !matches!(section, Section::Houses(_))).then_some([r, g, b]))
    };
    for run in buffers.indices.chunk_by(|&a, &b| surface(a) == surface(b)) {
        let (texture, emission) = surface(run[0]);
        let batch = batches.entry((texture, emission)).or_insert_with(|| Batch {
            picture: (texture > 0).then(|| build.catalog().textures()[texture].clone()),
            filter: build.catalog().filters()[texture],
            emission: emission.map(Colour),
            ..Batch::default()
        });
        for index in run.iter().map(|&index| index as usize) {
            let place = *batch_indices[index].get_or_insert_with(|| {
                let ([r, g, b, _], [u, v]) = (buffers.colours[index], buffers.uvs[index]);
                let position = Vec3::from(buffers.positions[index]) + origin;
                batch.vertex(position, buffers.normals[index].into(), Colour([r, g, b]), Vec2::new(u, v))
            });
            batch.indices.push(place);
        }
    }
}

/// Adds a block's sprites as still pictures. A sprite shows its clip's first frame, or the last frame if the clip plays
/// only once. `sheets` has a batch for each picture, by its hash and its filter.
fn add_sprites(build: &Build, block: Block, sheets: &mut BTreeMap<([u8; 32], Filter), Batch>) {
    let frame = block.frame(build.catalog());
    for sprite in &build.catalog()[block.kind].sprites {
        let (filter, clip) = (sprite.filter, sprite.clip(block.state));
        let new_batch = || Batch { picture: Some(sprite.sheet.clone()), filter, is_sprite: true, ..Batch::default() };
        let batch = sheets.entry((sprite.sheet.hash.into(), filter)).or_insert_with(new_batch);
        let still = if clip.once { clip.first + clip.count - 1 } else { clip.first };
        for turn in [0.0, FRAC_PI_2].map(Quat::from_rotation_y).into_iter().take(planes_of(sprite)) {
            let normal = frame.axes * (turn * Vec3::Z) * frame.axes.determinant();
            let corners = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(Vec2::from).map(|at| {
                let (offset, uv) = sprite.point(still, at);
                let colour = if sprite.tint { block.colour } else { Colour::WHITE };
                batch.vertex(frame.to_world(sprite.centre + turn * offset), normal, colour, uv)
            });
            batch.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| corners[corner]));
        }
    }
}

impl Batch {
    /// Adds a vertex and returns its index.
    fn vertex(&mut self, position: Vec3, normal: Vec3, colour: Colour, uv: Vec2) -> u32 {
        self.positions.push(position.into());
        self.normals.push(normal.normalize_or(Vec3::Y).into());
        self.colours.push(colour);
        self.uvs.extend(self.picture.as_ref().map(|_| uv.to_array()));
        self.positions.len() as u32 - 1
    }
}
