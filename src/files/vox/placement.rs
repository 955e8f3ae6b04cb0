//! Where a node of a scene puts its child.

use glam::I64Vec3;

/// A turn, which may be a mirror, and then an offset, in the file's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    rows: [I64Vec3; 3],
    offset: I64Vec3,
}

impl Placement {
    pub(super) const NONE: Self = Self { rows: I64Vec3::AXES, offset: I64Vec3::ZERO };

    /// The byte holds the axes of the first two rows in two bits each, and then the three signs.
    pub(super) fn new(rotation: u8, offset: I64Vec3) -> Option<Self> {
        let (first, second) = (usize::from(rotation & 3), usize::from(rotation >> 2 & 3));
        let axes = (first != second && first.max(second) < 3).then(|| [first, second, 3 - first - second])?;
        let rows = [0, 1, 2].map(|row| I64Vec3::AXES[axes[row]] * (1 - 2 * i64::from(rotation >> (4 + row) & 1)));
        Some(Self { rows, offset })
    }

    fn turn(self, vector: I64Vec3) -> I64Vec3 {
        self.rows.map(|row| row.dot(vector)).into()
    }

    /// A child's placement within this one.
    pub(super) fn after(self, child: Self) -> Self {
        let rows = self.rows.map(|row| child.rows[0] * row.x + child.rows[1] * row.y + child.rows[2] * row.z);
        Self { rows, offset: self.turn(child.offset) + self.offset }
    }

    /// The cell, in our axes, of a voxel of a model. A model turns about a corner near its middle.
    pub(super) fn cell(self, [x, y, z, _]: [u8; 4], size: I64Vec3) -> I64Vec3 {
        let halves = 2 * (I64Vec3::new(x.into(), y.into(), z.into()) - (size >> 1_u8)) + 1;
        let I64Vec3 { x, y, z } = (self.turn(halves) >> 1_u8) + self.offset;
        I64Vec3::new(x, z, -y)
    }
}
