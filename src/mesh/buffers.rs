//! Vertex buffers, one list for each attribute.

use std::ops::{Index, IndexMut};

use glam::Vec2;

use super::VertexLight;
use crate::build::Block;
use crate::catalog::{Catalog, Colour, Corner, Opacity, Paint};

/// Indexed triangles, anticlockwise from outside.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Buffers {
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// sRGB, and then how much ambient light reaches the vertex.
    pub colours: Vec<[u8; 4]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// Each vertex's [`TexturePoint`], packed as the shader reads it: U, V, and the texture's index, to which
    /// [`LAMP`] is added for a lamp.
    pub(crate) uvs: Vec<[f32; 3]>,
    /// See [`Corner::seam`].
    pub(crate) seams: Vec<[f32; 4]>,
    /// The light at each vertex. The list is empty if the mesh was made without light.
    pub(crate) lights: Vec<VertexLight>,
}

/// Marks a lamp in the fraction of a texture's index. `blocks.wgsl` relies on the same value.
const LAMP: f32 = 0.5;

/// How one vertex is textured. The three vertices of a triangle always have the same texture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TexturePoint {
    /// The point of the picture, with (0, 0) at its top left. The picture repeats in both directions.
    pub uv: Vec2,
    /// The picture's index in [`Catalog::textures`]. It is multiplied by the vertex's colour.
    pub texture: usize,
    /// Whether the surface shines at night, as a window does.
    pub is_lamp: bool,
}

impl Buffers {
    /// How each vertex is textured, in the order of the other lists.
    pub fn texture_points(&self) -> impl ExactSizeIterator<Item = TexturePoint> {
        self.uvs.iter().map(|&[u, v, layer]| TexturePoint {
            uv: Vec2::new(u, v),
            texture: layer as usize,
            is_lamp: layer.fract() == LAMP,
        })
    }

    /// Adds a vertex with no texture and no shade.
    pub(crate) fn vertex(&mut self, corner: Corner, colour: Colour) {
        self.push(corner, u8::MAX, colour, 0.0);
    }

    fn push(&mut self, corner: Corner, light: u8, Colour([r, g, b]): Colour, layer: f32) {
        self.positions.push(corner.position.into());
        self.normals.push(corner.normal.into());
        self.colours.push([r, g, b, light]);
        self.uvs.push(corner.uv.extend(layer).into());
        self.seams.push(corner.seam.into());
    }

    /// Adds a convex polygon of a block.
    pub(super) fn painted(
        &mut self,
        corners: impl Iterator<Item = (Corner, u8)>,
        catalog: &Catalog,
        block: Block,
        paint: Paint,
    ) {
        self.layered(corners, paint.colour.unwrap_or(block.colour), Self::layer(catalog, block, paint));
    }

    pub(super) fn layer(catalog: &Catalog, block: Block, paint: Paint) -> f32 {
        catalog.texture(block.kind, paint) as f32 + if paint.lamp { LAMP } else { 0.0 }
    }

    pub(super) fn reserve(&mut self, quads: usize) {
        self.positions.reserve(4 * quads);
        self.normals.reserve(4 * quads);
        self.colours.reserve(4 * quads);
        self.uvs.reserve(4 * quads);
        self.seams.reserve(4 * quads);
        self.indices.reserve(6 * quads);
    }

    /// A quad is split along its brighter diagonal, or one dark corner would streak across it.
    pub(super) fn splits_at_second(lights: [u8; 4]) -> bool {
        let [a, b, c, d] = lights.map(u16::from);
        a + c < b + d
    }

    /// Adds a convex polygon with no texture. Each corner comes with its ambient light.
    pub(crate) fn polygon(&mut self, corners: impl Iterator<Item = (Corner, u8)>, colour: Colour) {
        self.layered(corners, colour, 0.0);
    }

    fn layered(&mut self, corners: impl Iterator<Item = (Corner, u8)>, colour: Colour, layer: f32) {
        let first = self.positions.len();
        corners.for_each(|(corner, light)| self.push(corner, light, colour, layer));
        let count = self.positions.len() - first;
        let hub = self.colours[first..]
            .as_array()
            .map_or(0, |own: &[_; 4]| usize::from(Self::splits_at_second(own.map(|[.., light]| light))));
        let fan = (1..count - 1).flat_map(|step| [0, step, step + 1]);
        self.indices.extend(fan.map(|corner| (first + if hub + corner == count { 0 } else { hub + corner }) as u32));
    }
}

/// Buffers for each way of drawing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Passes(pub [Buffers; Opacity::ALL.len()]);

impl Index<Opacity> for Passes {
    type Output = Buffers;

    fn index(&self, opacity: Opacity) -> &Buffers {
        &self.0[opacity as usize]
    }
}

impl IndexMut<Opacity> for Passes {
    fn index_mut(&mut self, opacity: Opacity) -> &mut Buffers {
        &mut self.0[opacity as usize]
    }
}
