//! Where a node of a scene puts its child.

use glam::I64Vec3;

/// A transform in the file's axes: a rotation, which may include a mirror, followed by an offset.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    /// The rows of the rotation matrix.
    rows: [I64Vec3; 3],
    offset: I64Vec3,
}

impl Placement {
    /// The identity transform.
    pub(super) const NONE: Self = Self { rows: I64Vec3::AXES, offset: I64Vec3::ZERO };

    /// Decodes MagicaVoxel's rotation byte, or returns `None` if the byte is not a valid rotation.
    ///
    /// Each row of the matrix has one entry that is 1 or −1. Bits 0 and 1 give that entry's column in the first row,
    /// bits 2 and 3 give its column in the second row, and bits 4 to 6 give the signs of the three rows.
    pub(super) fn new(rotation: u8, offset: I64Vec3) -> Option<Self> {
        let (first, second) = (usize::from(rotation & 3), usize::from(rotation >> 2 & 3));
        let axes = (first != second && first.max(second) < 3).then(|| [first, second, 3 - first - second])?;
        let rows = [0, 1, 2].map(|row| I64Vec3::AXES[axes[row]] * (1 - 2 * i64::from(rotation >> (4 + row) & 1)));
        Some(Self { rows, offset })
    }

    fn turn(self, vector: I64Vec3) -> I64Vec3 {
        self.rows.map(|row| row.dot(vector)).into()
    }

    /// The combined transform that applies `child` first and then `self`.
    pub(super) fn after(self, child: Self) -> Self {
        let rows = self.rows.map(|row| child.rows[0] * row.x + child.rows[1] * row.y + child.rows[2] * row.z);
        Self { rows, offset: self.turn(child.offset) + self.offset }
    }

    /// The cell, in the game's axes, of one voxel of a model of `size` voxels. A model turns about the voxel corner at
    /// half its size, rounded down.
    pub(super) fn cell(self, [x, y, z, _]: [u8; 4], size: I64Vec3) -> I64Vec3 {
        // The voxel's centre is measured in half voxels, so that it is a whole number and turns exactly.
        let halves = 2 * (I64Vec3::new(x.into(), y.into(), z.into()) - (size >> 1_u8)) + 1;
        let I64Vec3 { x, y, z } = (self.turn(halves) >> 1_u8) + self.offset;
        I64Vec3::new(x, z, -y)
    }
}
