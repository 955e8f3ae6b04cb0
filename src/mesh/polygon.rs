//! What the meshers make: convex polygons, each with its colour and texture.

use crate::build::Block;
use crate::catalog::{Catalog, Colour, Corner, Opacity, Paint};

/// A corner of a polygon, and how much ambient light the blocks around it let through, from 0 to 255.
pub(super) type ShadedCorner = (Corner, u8);

/// How a polygon is coloured: a [`Paint`], looked up for one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Coating {
    pub colour: Colour,
    /// Whether the colour is the block's, rather than one that its kind fixes.
    pub has_block_colour: bool,
    /// An index into [`Catalog::textures`]. Texture 0 is plain white.
    pub texture: u32,
    pub is_lamp: bool,
    pub opacity: Opacity,
}

impl Coating {
    pub(super) const fn plain(colour: Colour) -> Self {
        Self { colour, has_block_colour: false, texture: 0, is_lamp: false, opacity: Opacity::Opaque }
    }

    pub(super) fn of(catalog: &Catalog, block: Block, paint: Paint) -> Self {
        Self {
            colour: paint.colour.unwrap_or(block.colour),
            has_block_colour: paint.colour.is_none(),
            texture: catalog.texture(block.kind, paint),
            is_lamp: paint.lamp,
            opacity: catalog[block.kind].opacity(paint),
        }
    }
}

/// Takes polygons, and stores them in some format.
pub(super) trait PolygonSink {
    /// Adds a convex polygon whose corners are in anticlockwise order as seen from outside.
    fn add(&mut self, corners: &[ShadedCorner], coating: Coating);
}

/// The corner from which a quad's diagonal starts, given the ambient light at each corner. A quad is split along its
/// brighter diagonal, or one dark corner would streak across it.
pub(super) fn diagonal_start(ambient: [u8; 4]) -> usize {
    let [a, b, c, d] = ambient.map(u16::from);
    usize::from(a + c < b + d)
}
