//! Vertex buffers, one list for each attribute.

use std::ops::{Index, IndexMut};

use glam::Vec2;
use smallvec::SmallVec;

use super::polygon::{Coating, PolygonSink, ShadedCorner, diagonal_start};
use crate::catalog::{Colour, Corner, Opacity};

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
    pub(crate) uvs: Vec<[f32; 2]>,
    /// The index of each vertex's texture, and then 1 if the vertex belongs to a lamp or 0 if it does not.
    pub(crate) textures: Vec<[u32; 2]>,
    /// See [`Corner::seam`].
    pub(crate) seams: Vec<[f32; 4]>,
}

/// How one vertex is textured. The three vertices of a triangle always have the same texture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TexturePoint {
    /// The point of the picture, with (0, 0) at its top left. The picture repeats in both directions.
    pub uv: Vec2,
    /// The picture's index in [`Catalog::textures`](crate::catalog::Catalog::textures). It is multiplied by the
    /// vertex's colour.
    pub texture: usize,
    /// Whether the surface shines at night, as a window does.
    pub is_lamp: bool,
}

impl Buffers {
    /// How each vertex is textured, in the order of the other lists.
    pub fn texture_points(&self) -> impl ExactSizeIterator<Item = TexturePoint> {
        self.uvs.iter().zip(&self.textures).map(|(&uv, &[texture, lamp])| TexturePoint {
            uv: uv.into(),
            texture: texture as usize,
            is_lamp: lamp == 1,
        })
    }

    /// Adds a vertex with no texture and no shade.
    pub(crate) fn vertex(&mut self, corner: Corner, colour: Colour) {
        self.shaded_vertex((corner, u8::MAX), colour);
    }

    pub(super) fn shaded_vertex(&mut self, corner: ShadedCorner, colour: Colour) {
        self.push(corner, Coating::plain(colour));
    }

    /// Adds a convex polygon with no texture. Each corner comes with its ambient light.
    pub(crate) fn polygon(&mut self, corners: impl Iterator<Item = ShadedCorner>, colour: Colour) {
        self.coated_polygon(&corners.collect::<SmallVec<[_; 4]>>(), Coating::plain(colour));
    }

    fn push(&mut self, (corner, ambient): ShadedCorner, coating: Coating) {
        let Colour([r, g, b]) = coating.colour;
        self.positions.push(corner.position.into());
        self.normals.push(corner.normal.into());
        self.colours.push([r, g, b, ambient]);
        self.uvs.push(corner.uv.into());
        self.textures.push([coating.texture, coating.is_lamp.into()]);
        self.seams.push(corner.seam.into());
    }

    pub(super) fn reserve(&mut self, quads: usize) {
        self.positions.reserve(4 * quads);
        self.normals.reserve(4 * quads);
        self.colours.reserve(4 * quads);
        self.uvs.reserve(4 * quads);
        self.textures.reserve(4 * quads);
        self.seams.reserve(4 * quads);
        self.indices.reserve(6 * quads);
    }

    /// Adds a quad. Most polygons are quads, and this is quicker than adding their corners one by one.
    #[inline]
    pub(super) fn quad(&mut self, corners: [ShadedCorner; 4], coating: Coating) {
        let (first, Colour([r, g, b])) = (self.positions.len() as u32, coating.colour);
        self.positions.extend_from_slice(&corners.map(|(corner, _)| corner.position.into()));
        self.normals.extend_from_slice(&corners.map(|(corner, _)| corner.normal.into()));
        self.colours.extend_from_slice(&corners.map(|(_, ambient)| [r, g, b, ambient]));
        self.uvs.extend_from_slice(&corners.map(|(corner, _)| corner.uv.into()));
        self.textures.extend_from_slice(&[[coating.texture, coating.is_lamp.into()]; 4]);
        self.seams.extend_from_slice(&corners.map(|(corner, _)| corner.seam.into()));
        let start = diagonal_start(corners.map(|(_, ambient)| ambient)) as u32;
        self.indices.extend_from_slice(&[0, 1, 2, 0, 2, 3].map(|corner| first + (start + corner) % 4));
    }

    fn coated_polygon(&mut self, corners: &[ShadedCorner], coating: Coating) {
        if let Some(&quad) = corners.as_array() {
            return self.quad(quad, coating);
        }
        let first = self.positions.len() as u32;
        corners.iter().for_each(|&corner| self.push(corner, coating));
        self.indices.extend((1..corners.len() as u32 - 1).flat_map(|step| [first, first + step, first + step + 1]));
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

impl PolygonSink for Passes {
    fn add(&mut self, corners: &[ShadedCorner], coating: Coating) {
        self[coating.opacity].coated_polygon(corners, coating);
    }
}
