//! The formats in which the game keeps vertices. `packed.wgsl` reads them, and must agree with this file.
//!
//! Every polygon is stored as quads of four vertices, so that all meshes share one list of indices. A triangle repeats
//! its last vertex.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec3, Vec2, Vec3, Vec4Swizzles};

use crate::build::MAX_PARCELS;
use crate::catalog::Colour;
use crate::mesh::land::LandVertex;
use crate::mesh::lighting::VertexLight;
use crate::mesh::polygon::{Coating, ShadedCorner};
use crate::mesh::water::WaterPoint;
use crate::space::{Cell, PARCEL, Side};

pub(in crate::mesh) trait Vertex: Pod {
    /// In metres.
    fn position(&self) -> Vec3;
}

/// A vertex at the corner of a cell, on a face that has only a colour. A quad of these takes 48 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct GridVertex {
    /// The corner's X, Z and Y in cells, as the digits of a number in base [`Self::BASE`], from the lowest.
    /// [`Self::MARGIN`] is added to each. With whole bits for each, the widest build would need 34.
    corner: u32,
    pub(super) colour: [u8; 3],
    /// From the lowest bit: two for the normal's axis, one that is set if the normal is positive, and five for the
    /// ambient light from 0 to [`Self::FULL_AMBIENT`].
    normal_and_ambient: u8,
    pub(super) light: VertexLight,
}

impl GridVertex {
    /// Lamps light the ground outside the build, where coordinates are negative.
    const MARGIN: i32 = 64;
    const BASE: u32 = (MAX_PARCELS.x * PARCEL + 2 * Self::MARGIN) as u32;
    /// This divides by three, so the greedy mesher's four levels of ambient light are kept exactly.
    const FULL_AMBIENT: u16 = 30;

    #[inline]
    pub(super) fn new(corner: IVec3, side: Side, Colour(colour): Colour, ambient: u8, light: VertexLight) -> Self {
        let UVec3 { x, y, z } = (corner + Self::MARGIN).as_uvec3();
        let ambient = ((u16::from(ambient) * Self::FULL_AMBIENT + 127) / 255) as u8;
        let normal_and_ambient = side.axis() as u8 | u8::from(side.is_positive()) << 2 | ambient << 3;
        Self { corner: x + Self::BASE * (z + Self::BASE * y), colour, normal_and_ambient, light }
    }

    /// From 0 to 1.
    #[cfg(test)]
    pub(super) fn ambient(&self) -> f32 {
        f32::from(self.normal_and_ambient >> 3) / f32::from(Self::FULL_AMBIENT)
    }
}

impl Vertex for GridVertex {
    #[inline]
    fn position(&self) -> Vec3 {
        let shifted = UVec3::new(self.corner, self.corner / Self::BASE.pow(2), self.corner / Self::BASE) % Self::BASE;
        Cell(shifted.as_ivec3() - Self::MARGIN).corner()
    }
}

/// A vertex that may be anywhere, face any way, and have a texture and a seam. A quad of these takes 128 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct FreeVertex {
    position: [f32; 3],
    /// From the lowest bit: six for each of the normal's X, Y and Z, from 0 for −1 to 62 for 1; twelve for the
    /// texture's index; one that is set for a lamp; and one that is set if the instance gives the colour.
    surface: u32,
    pub(super) colour: [u8; 3],
    ambient: u8,
    pub(super) light: VertexLight,
    /// The texture coordinates, in steps of one [`Self::STEPS`]th.
    uv: [u16; 2],
    /// A seam is drawn wherever either of these is a whole number. They are in the same steps.
    seam: [u16; 2],
}

impl FreeVertex {
    /// With this many steps to a repeat, a polygon can be 64 repeats wide. The largest block is 32.
    const STEPS: f32 = 1024.0;
    const MAX_TEXTURE: u32 = 4095;

    /// The vertices of a polygon. `light` gives each corner's light, by its index. If `is_shared` is set, the faces
    /// that have their block's colour take it from the instance.
    pub(super) fn of_polygon(
        corners: &[ShadedCorner],
        coating: Coating,
        is_shared: bool,
        light: impl Fn(usize) -> VertexLight,
    ) -> impl Iterator<Item = Self> {
        let uv = |(corner, _): &ShadedCorner| corner.uv;
        let seam = |(corner, _): &ShadedCorner| {
            Vec2::select(corner.seam.zw().cmpgt(Vec2::ZERO), corner.seam.xy() / corner.seam.zw(), Vec2::splat(0.5))
        };
        // Textures and seams repeat, so whole numbers can be taken off until the least coordinate is just above zero.
        let first_uv = corners.iter().map(uv).fold(Vec2::MAX, Vec2::min).floor();
        let first_seam = corners.iter().map(seam).fold(Vec2::MAX, Vec2::min).floor();

        let takes_colour = is_shared && coating.has_block_colour;
        let flags = u32::from(coating.is_lamp) << 30 | u32::from(takes_colour) << 31;
        corners.iter().enumerate().map(move |(index, shaded @ &(corner, ambient))| Self {
            position: corner.position.into(),
            surface: Self::normal_bits(corner.normal) | coating.texture.min(Self::MAX_TEXTURE) << 18 | flags,
            colour: if takes_colour { Colour::WHITE.0 } else { coating.colour.0 },
            ambient,
            light: light(index),
            uv: Self::steps(uv(shaded) - first_uv),
            seam: Self::steps(seam(shaded) - first_seam),
        })
    }

    /// A vertex of land. It has no texture, and the four bytes of its coordinates are its grass's colour and cover.
    #[inline]
    pub(super) fn of_land(LandVertex { point, soil, grass, cover, ambient }: LandVertex, light: VertexLight) -> Self {
        let (position, surface, Colour([r, g, b])) = (point.position.into(), Self::normal_bits(point.normal), grass);
        Self { position, surface, colour: soil.0, ambient, light, uv: bytemuck::cast([r, g, b, cover]), seam: [0; 2] }
    }

    /// A vertex of water. It has no texture, and its coordinates are its murk and one more than its clearance.
    pub(super) fn of_water(WaterPoint { position, murk, clearance }: WaterPoint, light: VertexLight) -> Self {
        let (surface, uv) = (Self::normal_bits(Vec3::Y), Self::steps(Vec2::new(murk, clearance + 1.0)));
        Self { position: position.into(), surface, colour: Colour::WHITE.0, ambient: u8::MAX, light, uv, seam: [0; 2] }
    }

    #[inline]
    fn normal_bits(normal: Vec3) -> u32 {
        let UVec3 { x, y, z } = (normal * 31.0 + 31.5).as_uvec3();
        x | y << 6 | z << 12
    }

    #[inline]
    fn steps(repeats: Vec2) -> [u16; 2] {
        (repeats * Self::STEPS + 0.5).as_u16vec2().to_array()
    }

    #[cfg(test)]
    pub(super) fn takes_colour(&self) -> bool {
        self.surface >> 31 == 1
    }
}

impl Vertex for FreeVertex {
    #[inline]
    fn position(&self) -> Vec3 {
        self.position.into()
    }
}

/// One use of a mesh of [`FreeVertex`]es.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Instance {
    /// This is added to each vertex's position.
    pub(in crate::mesh) offset: [f32; 3],
    /// The block's colour. The fourth byte is not used.
    pub(super) colour: [u8; 4],
    /// This is added to each vertex's light, which is zero in a mesh that is shared.
    pub(super) light: VertexLight,
}

impl Instance {
    /// Draws a mesh where it is, with its own colours and light.
    pub(crate) const IN_PLACE: Self = Self { offset: [0.0; 3], colour: [0; 4], light: [0; 4] };

    pub(super) fn new(offset: Vec3, Colour([r, g, b]): Colour, light: VertexLight) -> Self {
        Self { offset: offset.into(), colour: [r, g, b, 0], light }
    }
}
