//! Light as whole numbers, so that it comes out the same in whatever order it is computed.

use std::sync::LazyLock;

use glam::{BVec4, U8Vec4, Vec3, Vec4};

/// How many levels light loses on a step to a cell that shares a face.
pub(super) const FACE_LOSS: u8 = 15;
/// How many it loses on a step to a cell that shares only an edge, which is √2 times as far. Without these steps a lamp
/// would light a diamond.
pub(super) const EDGE_LOSS: u8 = 21;
/// The most cells that light travels.
pub(super) const RANGE: i32 = (u8::MAX as i32 - 1) / FACE_LOSS as i32;

/// The channels, as masks.
pub(super) const LAMPS: BVec4 = BVec4::new(true, true, true, false);
pub(super) const SKY: BVec4 = BVec4::new(false, false, false, true);

/// The brightness halves about this many times between the highest level and the lowest.
const HALVINGS: f32 = 5.0;

/// The light in a cell: the red, green and blue of lamps, and then the sky.
///
/// Levels are logarithmic. Taking the same number from each channel therefore dims a colour and keeps its hue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Levels(pub U8Vec4);

impl Levels {
    pub(super) const DARK: Self = Self(U8Vec4::ZERO);
    pub(super) const OPEN_SKY: Self = Self(U8Vec4::new(0, 0, 0, u8::MAX));

    /// The levels of a lamp with a linear colour. A colour that is too bright is scaled down, and keeps its hue.
    pub(super) fn of_lamp(colour: Vec3) -> Self {
        let colour = colour / colour.max_element().max(1.0);
        let level = |linear: f32| (1.0 + (HALVINGS.exp2() - 1.0) * linear).log2() * 255.0 / HALVINGS;
        Self(colour.map(level).round().as_u8vec3().extend(0))
    }

    /// Each channel in linear units from 0 to 1.
    #[inline]
    pub(super) fn linear(self) -> Vec4 {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|level| ((level as f32 * HALVINGS / 255.0).exp2() - 1.0) / (HALVINGS.exp2() - 1.0))
        });
        let table = &*LINEAR;
        Vec4::from(self.0.to_array().map(|level| table[usize::from(level)]))
    }

    /// The brighter of the two in each channel.
    pub(super) fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub(super) fn dimmed_by(self, loss: u8) -> Self {
        Self(self.0.saturating_sub(U8Vec4::splat(loss)))
    }

    /// These levels in some channels, and darkness in the others.
    pub(super) fn only(self, channels: BVec4) -> Self {
        Self(U8Vec4::select(channels, self.0, U8Vec4::ZERO))
    }
}
