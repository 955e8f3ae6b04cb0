//! The calls that draw one picture, in the order in which to make them.

use std::ops::Range;

use glam::Vec3;

use super::store::StoredMesh;
use crate::mesh::packed::{Crowd, Group, Instance, QuadStyle};
use crate::space::Sides;

/// Two ranges of quads are drawn in one call if no more than this many lie between them, because a call costs about as
/// much as drawing those does.
const MAX_GAP: u32 = 3;

/// All that decides a draw's shader. Its order is the order of drawing, so that the depth test spares the dearer
/// styles, and the insides of buildings that are seen from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Shading {
    pub style: QuadStyle,
    /// Whether the sun cannot shine on the quads, so that they need not look for its shadows.
    pub is_sunless: bool,
}

impl Shading {
    /// Every shading that a draw can have, in order.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        use QuadStyle::*;
        let styles =
            [Plain, Smooth, Swaying, Land, Seamed, Textured, Cutout, LitGround, GroundShade, Water, Translucent]
                .into_iter();
        let all = styles.flat_map(|style| [false, true].map(|is_sunless| Self { style, is_sunless }));
        all.filter(|&shading| shading == Self::new(shading.style, shading.is_sunless))
    }

    /// The styles that cover few pixels have only one shader each, because every shader takes time to compile.
    fn new(style: QuadStyle, is_sunless: bool) -> Self {
        match style {
            QuadStyle::Swaying | QuadStyle::Cutout | QuadStyle::Water | QuadStyle::Translucent => {
                Self { style, is_sunless: false }
            }
            QuadStyle::GroundShade => Self { style, is_sunless: true },
            _ => Self { style, is_sunless },
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Draw<Buffer> {
    pub shading: Shading,
    pub buffer: Buffer,
    pub quads: Range<u32>,
    /// Indices into [`DrawList::instances`].
    pub instances: Range<u32>,
    /// The middle of the draw's first group. Each group of glass is a draw of its own, and the renderer sorts those by
    /// this among whatever else can be seen through.
    pub middle: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DrawList<Buffer> {
    /// In the order of their shadings. Within one shading, nearer sections come first.
    pub draws: Vec<Draw<Buffer>>,
    /// The first is [`Instance::IN_PLACE`].
    pub instances: Vec<Instance>,
}

impl<Buffer> Default for DrawList<Buffer> {
    fn default() -> Self {
        Self { draws: Vec::new(), instances: vec![Instance::IN_PLACE] }
    }
}

impl<Buffer> DrawList<Buffer> {
    pub(crate) fn draws_of(&self, style: QuadStyle) -> &[Draw<Buffer>] {
        let first = self.draws.partition_point(|draw| draw.shading.style < style);
        &self.draws[first..self.draws.partition_point(|draw| draw.shading.style <= style)]
    }

    pub(crate) fn solid_draws(&self) -> &[Draw<Buffer>] {
        &self.draws[..self.draws.partition_point(|draw| draw.shading.style.is_solid())]
    }

    pub(crate) fn quad_count(&self) -> usize {
        self.draws.iter().map(|draw| draw.quads.len() * draw.instances.len()).sum()
    }
}

/// Collects the quads that were chosen, and makes as few draws of them as it can.
pub(super) struct ListMaker<'a, Buffer> {
    /// The sides that the sun shines on.
    sunny_sides: Sides,
    in_place: Vec<Chosen<'a, Buffer, u32>>,
    repeated: Vec<Chosen<'a, Buffer, &'a Crowd>>,
}

/// Some quads of one group. `Whose` is the rank of the group's section, or the crowd that repeats the group.
struct Chosen<'a, Buffer, Whose> {
    shading: Shading,
    mesh: &'a StoredMesh<Buffer>,
    group: &'a Group,
    quads: Range<u32>,
    whose: Whose,
}

impl<'a, Buffer: Clone> ListMaker<'a, Buffer> {
    pub(super) fn new(to_sun: Vec3) -> Self {
        Self { sunny_sides: Sides::towards(to_sun), in_place: Vec::new(), repeated: Vec::new() }
    }

    /// Adds one of a section's own groups, less its trim that is narrower than `min_width`. Nearer sections have lower
    /// ranks.
    pub(super) fn add_group(&mut self, rank: u32, mesh: &'a StoredMesh<Buffer>, group: &'a Group, min_width: f32) {
        let chosen = self.choose(mesh, group, min_width, rank);
        self.in_place.extend(chosen);
    }

    /// Adds one of a model's groups for each instance of a crowd.
    pub(super) fn add_crowd(
        &mut self,
        crowd: &'a Crowd,
        mesh: &'a StoredMesh<Buffer>,
        group: &'a Group,
        min_width: f32,
    ) {
        let chosen = self.choose(mesh, group, min_width, crowd);
        self.repeated.extend(chosen);
    }

    #[inline]
    fn choose<Whose>(
        &self,
        mesh: &'a StoredMesh<Buffer>,
        group: &'a Group,
        min_width: f32,
        whose: Whose,
    ) -> Option<Chosen<'a, Buffer, Whose>> {
        let shading = Shading::new(group.style, !group.sees_the_sky || !group.facing.intersects(self.sunny_sides));
        let quads = group.quads_wider_than(min_width);
        (!quads.is_empty()).then_some(Chosen { shading, mesh, group, quads, whose })
    }

    pub(super) fn finish(mut self) -> DrawList<Buffer> {
        let mut list = DrawList::default();
        self.in_place.sort_by_cached_key(|chosen| (chosen.shading, chosen.whose, chosen.quads.start));
        for run in self.in_place.chunk_by(is_followed_by) {
            let (first, end) = (&run[0], run[run.len() - 1].quads.end);
            let (shading, buffer, middle) = (first.shading, first.mesh.buffer.clone(), first.group.bounds.centre());
            list.draws.push(Draw { shading, buffer, quads: first.quads.start..end, instances: 0..1, middle });
        }

        let identity = |chosen: &Chosen<Buffer, _>| (std::ptr::from_ref(chosen.group), chosen.quads.end);
        self.repeated.sort_by_cached_key(identity);
        for alike in self.repeated.chunk_by(|a, b| identity(a) == identity(b)) {
            let (Chosen { shading, mesh, quads, whose, .. }, start) = (&alike[0], list.instances.len() as u32);
            alike.iter().for_each(|chosen| list.instances.extend_from_slice(&chosen.whose.instances));
            let instances = start..list.instances.len() as u32;
            let (buffer, middle) = (mesh.buffer.clone(), whose.bounds.centre());
            list.draws.push(Draw { shading: *shading, buffer, quads: quads.clone(), instances, middle });
        }
        list.draws.sort_by_key(|draw| draw.shading);
        list
    }
}

/// Whether one call can draw both. What lies between two groups that are alike has their shading too.
fn is_followed_by<Buffer>(a: &Chosen<Buffer, u32>, b: &Chosen<Buffer, u32>) -> bool {
    let are_alike = (a.group.facing, a.group.sees_the_sky) == (b.group.facing, b.group.sees_the_sky);
    a.shading.style != QuadStyle::Translucent
        && (a.shading, a.whose) == (b.shading, b.whose)
        && b.quads.start - a.quads.end <= if are_alike { MAX_GAP } else { 0 }
}
