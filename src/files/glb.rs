//! Exports a build as binary glTF, in metres. No lighting is baked in, so the viewer supplies light and shade.

use std::io;

use glam::Vec3;
use gltf::binary::{Glb, Header};
use gltf::json::{accessor, buffer, texture};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::build::Build;
use crate::catalog::{Colour, Filter, Opacity, Picture};
use crate::mesh::{Batch, batches};

/// The most vertices that an export may have. This many vertices make a file of about a gigabyte.
const MAX_VERTICES: usize = 24_000_000;
/// The most bytes of pictures in an export. With the vertices, that stays under the 4 GiB that the format can hold.
const MAX_PICTURE_BYTES: usize = 2 << 30;

/// The file's binary buffer, and the JSON lists that describe its contents.
#[derive(Default)]
struct Parts {
    data: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    images: Vec<Value>,
    samplers: Vec<Value>,
    textures: Vec<Value>,
    materials: Vec<Value>,
    /// The index in `images` of each picture, by its hash.
    image_indices: FxHashMap<blake3::Hash, usize>,
}

/// Appends a value to a list and returns its index, which is how glTF objects refer to each other.
fn push_indexed(values: &mut Vec<Value>, value: Value) -> usize {
    values.push(value);
    values.len() - 1
}

/// The bytes of a `.glb` file that holds the build as one node called `name`.
pub(super) fn write(build: &Build, name: &str) -> io::Result<Vec<u8>> {
    let too_large = || {
        io::Error::other(format!(
            "it would have more than the limit of {} million vertices, or 6 million in one parcel",
            MAX_VERTICES / 1_000_000
        ))
    };
    let batches = batches(build, MAX_VERTICES).ok_or_else(too_large)?;
    let pictures = batches.iter().filter_map(|batch| batch.picture.as_ref());
    if pictures.map(|picture| picture.png.len()).sum::<usize>() > MAX_PICTURE_BYTES {
        return Err(io::Error::other("its pictures would be larger than the limit of 2 GiB"));
    }
    let mut parts = Parts::default();
    let primitives = batches.into_iter().map(|batch| parts.primitive(batch)).collect::<io::Result<Vec<_>>>()?;

    let mut root = json!({
        "asset": {"version": "2.0", "generator": "Blockyard"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name}],
    });
    if !primitives.is_empty() {
        root["nodes"][0]["mesh"] = json!(0);
        root["meshes"] = json!([{"primitives": primitives}]);
        root["buffers"] = json!([{"byteLength": parts.data.len()}]);
    }
    let Parts { data, views, accessors, images, samplers, textures, materials, .. } = parts;
    let lists = [
        ("bufferViews", views),
        ("accessors", accessors),
        ("images", images),
        ("samplers", samplers),
        ("textures", textures),
        ("materials", materials),
    ];
    // glTF does not allow an empty list, so those are left out.
    for (key, values) in lists.into_iter().filter(|(_, values)| !values.is_empty()) {
        root[key] = values.into();
    }
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    Glb { header, json: serde_json::to_vec(&root)?.into(), bin: (!data.is_empty()).then(|| data.into()) }
        .to_vec()
        .map_err(io::Error::other)
}

impl Parts {
    /// Appends items to the binary buffer, and returns the index of a new buffer view of them.
    fn view<const N: usize>(&mut self, items: impl Iterator<Item = [u8; N]>, target: Option<u32>) -> usize {
        let start = self.data.len();
        items.for_each(|bytes| self.data.extend_from_slice(&bytes));
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start});
        target.inspect(|target| view["target"] = json!(target));
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        push_indexed(&mut self.views, view)
    }

    /// Stores a vertex attribute of floats, and returns the index of its accessor.
    fn floats<const N: usize>(&mut self, vectors: &[[f32; N]]) -> usize {
        let view =
            self.view(vectors.as_flattened().iter().map(|number| number.to_le_bytes()), Some(buffer::ARRAY_BUFFER));
        let accessor = json!({"bufferView": view, "componentType": accessor::FLOAT, "count": vectors.len(), "type": format!("VEC{N}")});
        push_indexed(&mut self.accessors, accessor)
    }

    /// Stores vertex colours, and returns the index of their accessor. glTF's colours are linear, so each channel takes
    /// 16 bits, because eight would lose the dark colours.
    fn colours(&mut self, colours: &[Colour]) -> usize {
        let levels =
            colours.iter().flat_map(|colour| (colour.linear().extend(1.0) * 65_535.0 + 0.5).as_u16vec4().to_array());
        let view = self.view(levels.map(u16::to_le_bytes), Some(buffer::ARRAY_BUFFER));
        let accessor = json!({"bufferView": view, "componentType": accessor::UNSIGNED_SHORT, "normalized": true, "count": colours.len(), "type": "VEC4"});
        push_indexed(&mut self.accessors, accessor)
    }

    /// Stores a batch's vertices, indices and material, and returns the primitive that refers to them.
    fn primitive(&mut self, batch: Batch) -> io::Result<Value> {
        let position = self.floats(&batch.positions);
        let points = || batch.positions.iter().copied().map(Vec3::from);
        self.accessors[position]["min"] = json!(points().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[position]["max"] = json!(points().fold(Vec3::MIN, Vec3::max).to_array());
        let mut attributes = json!({"POSITION": position, "NORMAL": self.floats(&batch.normals), "COLOR_0": self.colours(&batch.colours)});
        if !batch.uvs.is_empty() {
            attributes["TEXCOORD_0"] = json!(self.floats(&batch.uvs));
        }
        let view = self.view(batch.indices.iter().map(|index| index.to_le_bytes()), Some(buffer::ELEMENT_ARRAY_BUFFER));
        let indices = json!({"bufferView": view, "componentType": accessor::UNSIGNED_INT, "count": batch.indices.len(), "type": "SCALAR"});
        let indices = push_indexed(&mut self.accessors, indices);
        Ok(json!({"attributes": attributes, "indices": indices, "material": self.material(&batch)?}))
    }

    /// Stores a batch's material and picture, and returns the material's index.
    fn material(&mut self, batch: &Batch) -> io::Result<usize> {
        let mut material = json!({"pbrMetallicRoughness": {"metallicFactor": 0.0, "roughnessFactor": 0.9}, "doubleSided": batch.is_sprite});
        if let Some(picture) = &batch.picture {
            let texture = json!({"source": self.image(picture)?, "sampler": self.sampler(batch)});
            let texture = push_indexed(&mut self.textures, texture);
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": texture});
            material["alphaMode"] = json!(match picture.opacity {
                Opacity::Opaque => "OPAQUE",
                Opacity::Cutout => "MASK",
                Opacity::Translucent => "BLEND",
            });
        }
        if let Some(colour) = batch.emission {
            material["emissiveFactor"] = json!(colour.linear().to_array());
        }
        Ok(push_indexed(&mut self.materials, material))
    }

    /// Stores a picture unless it is there already, and returns the index of its image.
    fn image(&mut self, picture: &Picture) -> io::Result<usize> {
        if !self.image_indices.contains_key(&picture.hash) {
            let view = self.view(picture.exported()?.iter().map(|&byte| [byte]), None);
            let image = push_indexed(&mut self.images, json!({"bufferView": view, "mimeType": "image/png"}));
            self.image_indices.insert(picture.hash, image);
        }
        Ok(self.image_indices[&picture.hash])
    }

    /// The index of the sampler for a batch's picture.
    fn sampler(&mut self, batch: &Batch) -> usize {
        let wrap = if batch.is_sprite { texture::CLAMP_TO_EDGE } else { texture::REPEAT };
        let (enlarging, reducing) = match batch.filter {
            Filter::Smooth => (texture::LINEAR, texture::LINEAR_MIPMAP_LINEAR),
            Filter::Sharp => (texture::NEAREST, texture::NEAREST_MIPMAP_LINEAR),
        };
        let sampler = json!({"magFilter": enlarging, "minFilter": reducing, "wrapS": wrap, "wrapT": wrap});
        let known = self.samplers.iter().position(|known| *known == sampler);
        known.unwrap_or_else(|| push_indexed(&mut self.samplers, sampler))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::build::Block;
    use crate::testing::{any_build, any_town, block, build_of, seeded};

    struct Triangle {
        corners: [Vec3; 3],
        normal: Vec3,
        colour: [f32; 3],
        is_textured: bool,
    }

    /// Exports a build and reads its triangles back with the `gltf` crate, which also validates the file.
    fn triangles(build: &Build) -> Vec<Triangle> {
        let file = gltf::Gltf::from_slice(&write(build, "a \"name\"").unwrap()).unwrap();
        let mut triangles = Vec::new();
        for primitive in file.meshes().flat_map(|mesh| mesh.primitives()) {
            let reader = primitive.reader(|_| file.blob.as_deref());
            let positions: Vec<_> = reader.read_positions().unwrap().map(Vec3::from).collect();
            let normals: Vec<_> = reader.read_normals().unwrap().map(Vec3::from).collect();
            let colours: Vec<_> = reader.read_colors(0).unwrap().into_rgb_f32().collect();
            let indices: Vec<_> = reader.read_indices().unwrap().into_u32().map(|index| index as usize).collect();
            let is_textured = primitive.material().pbr_metallic_roughness().base_color_texture().is_some();
            assert_eq!(reader.read_tex_coords(0).is_some(), is_textured);
            triangles.extend(indices.as_chunks::<3>().0.iter().map(|own| Triangle {
                corners: own.map(|index| positions[index]),
                normal: normals[own[0]],
                colour: colours[own[0]],
                is_textured,
            }));
        }
        triangles
    }

    #[test]
    fn boxes_on_the_ground_are_a_closed_solid_in_metres_and_linear_colour() {
        let grey = |name, at| Block { colour: Colour::hex(0x808080), ..block(name, at) };
        let triangles = triangles(&build_of([grey("cube", [31, 0, 3]), grey("voxel", [33, 0, 3])]));
        let volume: f32 = triangles
            .iter()
            .map(|triangle| triangle.corners.map(|corner| corner - 9.0))
            .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
            .sum();
        assert!((volume - 1.125).abs() < 1e-3, "{volume}");
        assert!(triangles.iter().all(|triangle| (triangle.colour[1] - 0.2158).abs() < 1e-3 && !triangle.is_textured));
    }

    #[test]
    fn houses_fences_and_fires_come_with_their_textures_and_an_empty_build_is_valid() {
        for name in ["house", "fence", "fire"] {
            assert!(triangles(&build_of([block(name, [0; 3])])).iter().any(|triangle| triangle.is_textured), "{name}");
        }
        assert_eq!(triangles(&Build::default()).len(), 0);
    }

    proptest! {
        #![proptest_config(seeded(12))]

        #[test]
        fn every_vertex_counts_against_the_limit_and_so_does_a_sprites(mut build in any_build()) {
            build.add_run(block("fire", [0, 0, 0]), glam::IVec3::new(3, 1, 3)).unwrap();
            let vertices: usize = batches(&build, MAX_VERTICES).unwrap().iter().map(|batch| batch.positions.len()).sum();
            prop_assert!(batches(&build, vertices).is_some() && batches(&build, vertices - 1).is_none());
        }

        #[test]
        fn every_triangle_faces_the_way_of_its_unit_normal(build in prop_oneof![crate::testing::any_build_on_the_lawn(), any_town()]) {
            for Triangle { corners: [a, b, c], normal, .. } in triangles(&build) {
                prop_assert!(normal.is_normalized() && (b - a).cross(c - a).dot(normal) > -1e-6);
            }
        }
    }
}
