//! The six sides of a box, alone and as a set.

use glam::{BVec3, IVec3, Vec3};

/// A side of a cell or a block, and the direction that it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// +X
    East,
    /// −X
    West,
    /// −Z
    North,
    /// +Z
    South,
    /// +Y
    Up,
    /// −Y
    Down,
}

impl Side {
    /// Every side, in the order of their bits in [`Sides`].
    pub const ALL: [Self; 6] = [Self::East, Self::West, Self::North, Self::South, Self::Up, Self::Down];

    /// The side that faces along an axis (X is 0, Y is 1, Z is 2).
    pub(crate) fn along(axis: usize, positive: bool) -> Self {
        let side = [Self::East, Self::Up, Self::South][axis];
        if positive { side } else { side.opposite() }
    }

    /// The step to the neighbouring cell on this side.
    pub fn step(self) -> IVec3 {
        [IVec3::X, IVec3::NEG_X, IVec3::NEG_Z, IVec3::Z, IVec3::Y, IVec3::NEG_Y][self as usize]
    }

    /// The outward normal.
    pub fn normal(self) -> Vec3 {
        self.step().as_vec3()
    }

    /// The side that faces the other way.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The axis along which this side faces (X is 0, Y is 1, Z is 2).
    pub(crate) fn axis(self) -> usize {
        [0, 2, 1][self as usize / 2]
    }

    /// The two axes that lie in this side's plane.
    pub(crate) fn plane(self) -> [usize; 2] {
        [[2, 1], [0, 2], [0, 1]][self.axis()]
    }

    /// The four corners of a face on this side, in anticlockwise order as seen from outside. Each corner is two flags,
    /// which say whether it is at the maximum end of each axis of the [`plane`](Self::plane).
    pub(crate) fn winding(self) -> [[bool; 2]; 4] {
        match self {
            Self::South | Self::West | Self::Down => [[false, false], [true, false], [true, true], [false, true]],
            _ => [[false, false], [false, true], [true, true], [true, false]],
        }
    }

    /// Whether this side faces the positive direction of its axis.
    pub(crate) fn is_positive(self) -> bool {
        matches!(self, Self::East | Self::Up | Self::South)
    }

    /// The side that most nearly faces along `direction`.
    pub(crate) fn facing(direction: Vec3) -> Self {
        let axis = direction.abs().max_position();
        Self::along(axis, direction[axis] > 0.0)
    }

    /// Where this side faces after a right-handed quarter turn about `pivot`.
    pub(crate) fn turned_about(self, pivot: Self) -> Self {
        if self.axis() == pivot.axis() { self } else { Self::facing(pivot.normal().cross(self.normal())) }
    }
}

bitflags::bitflags! {
    /// A set of sides. Every neighbour bitmask in the game uses these bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Sides: u8 {
        /// +X
        const EAST = 1;
        /// −X
        const WEST = 2;
        /// −Z
        const NORTH = 4;
        /// +Z
        const SOUTH = 8;
        /// +Y
        const UP = 16;
        /// −Y
        const DOWN = 32;
    }
}

impl Sides {
    /// Whether the set holds this side.
    pub fn has(self, side: Side) -> bool {
        self.contains(side.into())
    }

    /// The set that has the positive side of each axis that is set in `positive`, and likewise for the negative sides.
    #[inline]
    pub(crate) fn on_axes(positive: BVec3, negative: BVec3) -> Self {
        let [east, up, south] = [positive.x, positive.y, positive.z].map(u8::from);
        let [west, down, north] = [negative.x, negative.y, negative.z].map(u8::from);
        Self::from_bits_retain(east | west << 1 | north << 2 | south << 3 | up << 4 | down << 5)
    }

    /// The sides towards which a direction leans, however little.
    #[inline]
    pub(crate) fn towards(direction: Vec3) -> Self {
        Self::on_axes(direction.cmpgt(Vec3::ZERO), direction.cmplt(Vec3::ZERO))
    }

    /// Each side in the set.
    pub fn each(self) -> impl Iterator<Item = Side> {
        Side::ALL.into_iter().filter(move |&side| self.has(side))
    }
}

impl From<Side> for Sides {
    fn from(side: Side) -> Self {
        Self::from_bits_retain(1 << side as u8)
    }
}

impl FromIterator<Side> for Sides {
    fn from_iter<I: IntoIterator<Item = Side>>(sides: I) -> Self {
        sides.into_iter().map(Self::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_have_their_documented_bits_and_directions() {
        let expected = [
            (Side::East, 1, IVec3::X),
            (Side::West, 2, IVec3::NEG_X),
            (Side::North, 4, IVec3::NEG_Z),
            (Side::South, 8, IVec3::Z),
            (Side::Up, 16, IVec3::Y),
            (Side::Down, 32, IVec3::NEG_Y),
        ];
        for (side, bit, step) in expected {
            assert_eq!((Sides::from(side).bits(), side.step()), (bit, step));
            assert_eq!((side.opposite().step(), Sides::towards(side.normal())), (-step, side.into()));
            assert_eq!(Side::along(side.axis(), side.is_positive()), side);
        }
    }
}
