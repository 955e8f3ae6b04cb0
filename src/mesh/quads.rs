//! Gives the greedy mesher's quads their corners, colours and textures.

use glam::{IVec3, Vec2, Vec3};

use super::greedy::Quad;
use super::is_walled_in;
use super::polygon::{Coating, ShadedCorner};
use crate::build::{Block, Build, Parcel};
use crate::catalog::{Catalog, Colour, Corner, side_uv};
use crate::space::{Bounds, CELL, Cell, CellBox, ParcelPos, Side};

/// How one side of a pattern's blocks is painted.
#[derive(Clone, Copy)]
pub(super) struct SidePaint {
    side: Side,
    pub coating: Coating,
    /// The corners of this side of a cube of one metre.
    unit_corners: [Vec3; 4],
    /// The texture coordinates at the parcel's origin.
    origin: Vec2,
    /// How much the texture coordinates change for one metre along each axis.
    steps: [Vec2; 3],
    /// The size in cells of the rectangle that the seam outlines, or zero for no seam.
    seam: Vec2,
}

impl SidePaint {
    /// The paint for one side of `block`. Textures and seams are aligned to that block's own frame, and repeat over the
    /// other blocks of its pattern.
    fn of(block: Block, side: Side, catalog: &Catalog, pos: ParcelPos) -> Self {
        let (kind, frame, own_side) =
            (&catalog[block.kind], block.frame(catalog), block.orientation.inverse().side(side));
        let (paint, size) =
            (kind.solid().map(|paints| paints[own_side as usize]).unwrap_or_default(), kind.size().as_vec3());
        Self {
            side,
            coating: Coating::of(catalog, block, paint),
            unit_corners: Bounds::new(Vec3::ZERO, Vec3::ONE).face(side),
            origin: side_uv(own_side, frame.to_own(pos.origin().corner()) / CELL + size / 2.0),
            steps: Vec3::AXES.map(|axis| side_uv(own_side, frame.direction_to_own(axis) / CELL)),
            seam: if kind.size() == IVec3::ONE { Vec2::ZERO } else { side_uv(own_side, size).abs() },
        }
    }

    /// The side's colour, if it has nothing else: no texture, no seam and no light of its own.
    pub(super) fn plain_colour(&self) -> Option<Colour> {
        (self.coating.texture == 0 && self.seam == Vec2::ZERO && !self.coating.is_lamp).then_some(self.coating.colour)
    }

    /// The corners of this side of `cells`, in metres from the parcel's origin.
    #[inline]
    pub(super) fn corners(&self, cells: CellBox, ambient: [u8; 4]) -> [ShadedCorner; 4] {
        let (min, size, normal) = (cells.min.corner(), Cell(cells.size).corner(), self.side.normal());
        std::array::from_fn(|index| {
            let position = min + self.unit_corners[index] * size;
            let uv = self.origin + self.steps[0] * position.x + self.steps[1] * position.y + self.steps[2] * position.z;
            (Corner { position, normal, uv, seam: (uv, self.seam).into() }, ambient[index])
        })
    }
}

/// Visits each of a parcel's quads, with its paint. One that reaches into a house is visited cell by cell, without the
/// faces that are against the house's walls.
#[inline]
pub(super) fn for_each_painted(
    quads: &[Quad],
    build: &Build,
    parcel: &Parcel,
    pos: ParcelPos,
    mut visit: impl FnMut(&Quad, &SidePaint),
) {
    let mut paints: Vec<Option<SidePaint>> = vec![None; parcel.pattern_count()];
    for quad in quads {
        let known = &mut paints[usize::from(quad.place)];
        known.take_if(|paint| paint.side != quad.side);
        let paint = known.get_or_insert_with(|| {
            SidePaint::of(parcel.pattern(quad.place).block_over(pos.origin()), quad.side, build.catalog(), pos)
        });
        if !build.has_houses_in(quad.cells.shifted(pos.origin().0)) {
            visit(quad, paint);
            continue;
        }
        for cell in quad.cells.cells().filter(|cell| !is_walled_in(build, pos.origin() + cell.0, quad.side)) {
            visit(&Quad { cells: CellBox::new(cell, IVec3::ONE), ..*quad }, paint);
        }
    }
}
