//! The 24 ways to turn a block, and their mirror images.

use glam::{IVec3, Mat3, Vec3};

use super::{CellBox, Side, Sides};

/// How a block is turned, and whether it is mirrored.
///
/// The value stores the directions in which the block's own X, Y and Z axes point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Orientation([Side; 3]);

impl Default for Orientation {
    fn default() -> Self {
        Self::UPRIGHT
    }
}

impl Orientation {
    /// The orientation of a block that is neither turned nor mirrored.
    pub const UPRIGHT: Self = Self([Side::East, Side::Up, Side::South]);

    /// The block's top points to `up`, by the shortest rotation (about X for [`Side::Down`]), and
    /// the block then makes `turns` right-handed quarter turns about that direction.
    pub fn new(up: Side, turns: u8) -> Self {
        let tipped = match up {
            Side::Up => Self::UPRIGHT,
            Side::Down => Self::UPRIGHT.turned(Side::East).turned(Side::East),
            _ => Self::UPRIGHT.turned(up.turned_about(Side::Up)),
        };
        (0..turns % 4).fold(tipped, |so_far, _| so_far.turned(up))
    }

    /// The 24 orientations that are not mirrored.
    pub fn all() -> impl Iterator<Item = Self> {
        Side::ALL.into_iter().flat_map(|up| (0..4).map(move |turns| Self::new(up, turns)))
    }

    /// Where the block's top points.
    pub fn up(self) -> Side {
        self.0[1]
    }

    /// The quarter turns about [`up`](Self::up), from 0 to 3.
    pub fn turns(self) -> u8 {
        if self == Self::UPRIGHT {
            return 0;
        }
        (1..4).find(|&turns| Self::new(self.up(), turns).0[2] == self.0[2]).unwrap_or(0)
    }

    /// Whether the orientation includes a reflection.
    pub fn is_mirrored(self) -> bool {
        self.0[1].turned_about(self.0[0]) != self.0[2]
    }

    /// The same orientation with the block's own east and west exchanged.
    pub fn mirrored(self) -> Self {
        Self([self.0[0].opposite(), self.0[1], self.0[2]])
    }

    /// This orientation after one more right-handed quarter turn about `pivot`, a direction in the world.
    pub fn turned(self, pivot: Side) -> Self {
        Self(self.0.map(|side| side.turned_about(pivot)))
    }

    /// The mirror that exchanges a side of the world with its opposite.
    pub fn mirror(across: Side) -> Self {
        Self(Self::UPRIGHT.0.map(|side| if side.axis() == across.axis() { side.opposite() } else { side }))
    }

    /// This orientation followed by the rotation or reflection `by`.
    pub fn then(self, by: Self) -> Self {
        Self(self.0.map(|side| by.side(side)))
    }

    /// The orientation that undoes this one.
    pub fn inverse(self) -> Self {
        let mut axes = self.0;
        for (axis, side) in self.0.into_iter().enumerate() {
            axes[side.axis()] = Side::along(axis, side.is_positive());
        }
        Self(axes)
    }

    /// Where one of the block's own sides faces in the world.
    pub fn side(self, own: Side) -> Side {
        let side = self.0[own.axis()];
        if own.is_positive() { side } else { side.opposite() }
    }

    /// Where a set of the block's own sides face in the world.
    #[inline]
    pub fn sides(self, own: Sides) -> Sides {
        if self == Self::UPRIGHT { own } else { own.each().map(|side| self.side(side)).collect() }
    }

    /// The size in the world of a block whose own size is `own`.
    #[inline]
    pub fn size(self, own: IVec3) -> IVec3 {
        if self == Self::UPRIGHT || own == IVec3::splat(own.x) { own } else { self.step(own).abs() }
    }

    /// An offset in the block's own frame, as seen in the world.
    fn step(self, own: IVec3) -> IVec3 {
        let [x, y, z] = self.0;
        x.step() * own.x + y.step() * own.y + z.step() * own.z
    }

    /// Where `cells` end up when the box `within` is given this orientation and keeps its minimum corner.
    pub(crate) fn cells(self, cells: CellBox, within: CellBox) -> CellBox {
        let [from, to] = [cells.min.0, cells.end()].map(|corner| self.step(corner - within.min.0));
        CellBox::new(within.min + (from.min(to) - self.step(within.size).min(IVec3::ZERO)), self.size(cells.size))
    }

    /// A direction in the block's own frame, as seen in the world.
    pub fn apply(self, own: Vec3) -> Vec3 {
        self.matrix() * own
    }

    /// The matrix from the block's own frame to the world's.
    pub fn matrix(self) -> Mat3 {
        let [x, y, z] = self.0.map(Side::normal);
        Mat3::from_cols(x, y, z)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::f32::consts::{FRAC_PI_2, PI};

    use glam::Quat;

    use super::*;

    #[test]
    fn there_are_24_orientations_and_24_mirror_images() {
        let all: HashSet<_> = Orientation::all().flat_map(|o| [o, o.mirrored()]).collect();
        assert_eq!(all.len(), 48);
        assert_eq!(all.iter().filter(|o| o.is_mirrored()).count(), 24);
    }

    #[test]
    fn up_and_turns_mean_what_the_file_format_says() {
        for up in Side::ALL {
            for turns in 0..4 {
                let tip = match up {
                    Side::Down => Quat::from_rotation_x(PI),
                    _ => Quat::from_rotation_arc(Vec3::Y, up.normal()),
                };
                let turn = Quat::from_axis_angle(up.normal(), f32::from(turns) * FRAC_PI_2);
                let orientation = Orientation::new(up, turns);
                assert!(orientation.matrix().abs_diff_eq(Mat3::from_quat(turn * tip), 1e-5));
                for either in [orientation, orientation.mirrored()] {
                    assert_eq!((either.up(), either.turns()), (up, turns));
                }
            }
        }
    }

    #[test]
    fn the_inverse_undoes_an_orientation() {
        for orientation in Orientation::all().flat_map(|o| [o, o.mirrored()]) {
            assert_eq!(orientation.inverse().matrix() * orientation.matrix(), Mat3::IDENTITY);
        }
    }
}
