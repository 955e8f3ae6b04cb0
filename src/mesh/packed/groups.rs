//! Sorts a mesh's quads into groups that are drawn or skipped together.

use std::ops::Range;

use glam::{IVec3, Vec3};

use super::vertex::Vertex;
use crate::space::{Bounds, Sides};

/// The widths, in metres, under which trim is sorted to the end of its group. See [`Group::quads_wider_than`].
const THIN: [f32; 4] = [0.16, 0.1, 0.065, 0.045];

/// Which shader draws a quad. Without a GPU every instruction for each pixel counts, so each does only what it must.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum QuadStyle {
    /// A colour, on the grid.
    Plain,
    /// A colour, anywhere.
    Smooth,
    /// The same, for a plant that leans in the wind.
    Swaying,
    /// Soil, and the grass on it.
    Land,
    /// A colour and a seam.
    Seamed,
    /// A colour, a seam and a texture.
    Textured,
    /// The same, with holes in the texture.
    Cutout,
    /// The ground where its light is not that of the open sky.
    LitGround,
    /// The shade at the foot of a solid block, which is blended over the ground.
    GroundShade,
    /// The surface of water that is shallow, foaming or lit by lamps.
    Water,
    Translucent,
}

impl QuadStyle {
    /// Whether the quads have [`GridVertex`](super::GridVertex)es, rather than [`FreeVertex`](super::FreeVertex)es.
    pub(crate) fn is_on_the_grid(self) -> bool {
        matches!(self, Self::Plain | Self::LitGround | Self::GroundShade)
    }

    /// Whether the quads hide what is behind them and cast shadows. The others are drawn after these.
    pub(crate) fn is_solid(self) -> bool {
        self <= Self::Cutout
    }
}

/// Quads that follow each other in a mesh, have one style, face much the same way and lie close together.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::mesh) struct Group {
    pub style: QuadStyle,
    /// The sides towards which the quads' normals lean. From behind all of these, none of the quads can be seen.
    pub facing: Sides,
    /// Whether any of the sky's light may reach the quads. Where none does, the sun's does not either.
    pub sees_the_sky: bool,
    pub bounds: Bounds,
    first: u32,
    /// Where the quads end that are at least as wide as each of [`THIN`], and then where the group ends.
    ends: [u32; THIN.len() + 1],
}

impl Group {
    /// The group's quads, less some or all of the trim that is narrower than `width` metres.
    #[inline]
    pub(in crate::mesh) fn quads_wider_than(&self, width: f32) -> Range<u32> {
        self.first..self.ends[thinness(width)]
    }
}

/// How many of [`THIN`] a width is under.
#[inline]
fn thinness(width: f32) -> usize {
    THIN.iter().take_while(|&&thin| width < thin).count()
}

/// Quads in one vertex format, and their groups.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::mesh) struct QuadMesh {
    pub vertices: Vec<u8>,
    pub groups: Vec<Group>,
}

impl QuadMesh {
    pub(in crate::mesh) fn quad_count(&self) -> usize {
        self.groups.last().map_or(0, |group| group.ends[THIN.len()] as usize)
    }

    /// A hash that is the same for meshes that are drawn alike.
    pub(super) fn id(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.vertices);
        for group in &self.groups {
            hasher.update(&[group.style as u8]).update(bytemuck::cast_slice(&group.ends));
        }
        hasher.finalize()
    }

    pub(in crate::mesh) fn bounds(&self) -> Option<Bounds> {
        self.groups.iter().map(|group| group.bounds).reduce(Bounds::union)
    }
}

/// Where a quad belongs among the others of its mesh.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    pub style: QuadStyle,
    pub facing: Sides,
    pub sees_the_sky: bool,
    /// The place of the cluster of cells that the quad is in. Only quads of one cluster share a group.
    pub cluster: IVec3,
    /// For trim that may be left out in the distance, its width in metres.
    pub trim_width: Option<f32>,
}

impl Placing {
    /// A number that is the same for the quads of one group. Groups that face one way come together, the nearest first
    /// for anyone who can see them, so that the depth test skips hidden pixels.
    #[inline]
    fn group_key(self) -> u32 {
        let has = |sides: Sides| self.facing.intersects(sides);
        let IVec3 { x, y, z } = self.cluster & 31;
        let [first, second, third] = if has(Sides::EAST | Sides::WEST) {
            [x, y, z]
        } else if has(Sides::NORTH | Sides::SOUTH) {
            [z, y, x]
        } else {
            [y, z, x]
        };
        let first = if has(Sides::EAST | Sides::SOUTH | Sides::UP) { 31 - first } else { first };
        let kind = (self.style as u32) << 7 | u32::from(self.sees_the_sky) << 6 | u32::from(self.facing.bits());
        kind << 15 | (first << 10 | second << 5 | third) as u32
    }
}

/// Collects quads in any order.
pub(super) struct QuadSorter<V>(Vec<(Placing, [V; 4])>);

impl<V> Default for QuadSorter<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Vertex> QuadSorter<V> {
    #[inline]
    pub(super) fn add(&mut self, placing: Placing, quad: [V; 4]) {
        self.0.push((placing, quad));
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn finish(self) -> QuadMesh {
        let rank = |(index, (placing, quad)): (u32, &(Placing, [V; 4]))| {
            // Glass must be blended from back to front.
            let glassy_sides = if placing.style == QuadStyle::Translucent { placing.facing } else { Sides::empty() };
            let forwardness: f32 = glassy_sides.each().map(|side| side.normal().dot(quad[0].position())).sum();
            (placing.group_key(), placing.trim_width.map_or(0, thinness) as u8, (32.0 * forwardness) as i16, index)
        };
        let mut order: Vec<_> = (0..).zip(&self.0).map(rank).collect();
        order.sort_unstable();

        let mut mesh = QuadMesh { vertices: Vec::with_capacity(size_of::<[V; 4]>() * order.len()), groups: Vec::new() };
        for members in order.chunk_by(|a, b| a.0 == b.0) {
            let (first, mut bounds) = (mesh.quad_count() as u32, Bounds { min: Vec3::MAX, max: Vec3::MIN });
            let mut ends = [first; THIN.len() + 1];
            for &(_, thinness, _, index) in members {
                let quad = &self.0[index as usize].1;
                mesh.vertices.extend_from_slice(bytemuck::cast_slice(quad));
                for position in quad.iter().map(V::position) {
                    bounds = bounds.union(Bounds { min: position, max: position });
                }
                ends[usize::from(thinness)..].iter_mut().for_each(|end| *end += 1);
            }
            let Placing { style, facing, sees_the_sky, .. } = self.0[members[0].3 as usize].0;
            mesh.groups.push(Group { style, facing, sees_the_sky, bounds, first, ends });
        }
        mesh
    }
}
