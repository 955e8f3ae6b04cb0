//! Vertex buffers, one list for each attribute.

use std::ops::{Index, IndexMut};

use glam::Vec3;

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
    /// The third number is the texture's place in the catalog, and a half more for a lamp.
    pub(crate) uvs: Vec<[f32; 3]>,
    /// See [`Corner::seam`].
    pub(crate) seams: Vec<[f32; 4]>,
}

impl Buffers {
    pub(crate) fn vertex(&mut self, corner: Corner, light: u8, Colour([r, g, b]): Colour, texture: u32) {
        self.positions.push(corner.position.into());
        self.normals.push(corner.normal.into());
        self.colours.push([r, g, b, light]);
        self.uvs.push(corner.uv.extend(texture as f32).into());
        self.seams.push(corner.seam.into());
    }

    /// The shape of only those triangles that face a direction, which is all that a shadow needs.
    pub(crate) fn facing(&self, direction: Vec3) -> Self {
        let (mut facing, mut places) = (Self::default(), vec![None; self.positions.len()]);
        for triangle in self.indices.as_chunks::<3>().0 {
            let corners @ [a, b, c] = triangle.map(|index| Vec3::from(self.positions[index as usize]));
            for (&index, corner) in triangle.iter().zip(corners).filter(|_| (b - a).cross(c - a).dot(direction) > 0.0) {
                let place = *places[index as usize].get_or_insert_with(|| {
                    facing.vertex(Corner::plain(corner, direction), u8::MAX, Colour::WHITE, 0);
                    facing.positions.len() as u32 - 1
                });
                facing.indices.push(place);
            }
        }
        facing
    }

    /// The place and the normal of each vertex that shines at night.
    pub(crate) fn lamps(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let lit = (0..self.uvs.len()).filter(|&index| self.uvs[index][2].fract() > 0.0);
        lit.map(|index| (self.positions[index].into(), self.normals[index].into()))
    }

    /// Adds a convex polygon of a block.
    pub(super) fn painted(
        &mut self,
        corners: impl Iterator<Item = (Corner, u8)>,
        catalog: &Catalog,
        block: Block,
        paint: Paint,
    ) {
        let first = self.uvs.len();
        self.polygon(corners, paint.colour.unwrap_or(block.colour), catalog.texture(block.kind, paint));
        if paint.lamp {
            self.uvs[first..].iter_mut().for_each(|[_, _, texture]| *texture += 0.5);
        }
    }

    /// Adds a convex polygon. Each corner comes with its ambient light.
    pub(crate) fn polygon(&mut self, corners: impl Iterator<Item = (Corner, u8)>, colour: Colour, texture: u32) {
        let first = self.positions.len();
        corners.for_each(|(corner, light)| self.vertex(corner, light, colour, texture));
        // A quad is split along its brighter diagonal, or one dark corner would streak across it.
        let light = |corner: usize| u16::from(self.colours[first + corner][3]);
        let count = self.positions.len() - first;
        let hub = usize::from(count == 4 && light(0) + light(2) < light(1) + light(3));
        let fan = (1..count - 1).flat_map(|step| [0, step, step + 1]);
        self.indices.extend(fan.map(|corner| (first + (hub + corner) % count) as u32));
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
