//! The scene graph: which models are seen in the first frame, and where.

use glam::I64Vec3;

use super::VoxError;
use super::chunks::{Contents, Node};

pub(super) const MAX_VISITS: usize = 1_000_000;
pub(super) const MAX_DEPTH: usize = 512;

/// A turn, which may be a mirror, and then an offset, in the file's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    rows: [I64Vec3; 3],
    offset: I64Vec3,
}

impl Placement {
    const NONE: Self = Self { rows: I64Vec3::AXES, offset: I64Vec3::ZERO };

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
    fn after(self, child: Self) -> Self {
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

/// Each visible model's place among the file's, and its placement.
pub(super) fn instances(contents: &Contents) -> Result<Vec<(usize, Placement)>, VoxError> {
    // Several models with no graph are the frames of an animation.
    let Some(&root) = contents.nodes.keys().min() else {
        return Ok(contents.models.first().map(|_| (0, Placement::NONE)).into_iter().collect());
    };
    let mut walk = Walk { contents, path: Vec::new(), visits: 0, instances: Vec::new() };
    walk.visit(root, Placement::NONE)?;
    Ok(walk.instances)
}

struct Walk<'a> {
    contents: &'a Contents<'a>,
    path: Vec<u32>,
    visits: usize,
    instances: Vec<(usize, Placement)>,
}

impl Walk<'_> {
    fn visit(&mut self, number: u32, placement: Placement) -> Result<(), VoxError> {
        self.visits += 1;
        if self.path.contains(&number) {
            return Err(VoxError::Cycle(number));
        }
        if self.visits > MAX_VISITS || self.path.len() == MAX_DEPTH {
            return Err(VoxError::TooIntricate);
        }
        self.path.push(number);
        match self.contents.nodes.get(&number).ok_or(VoxError::Missing("node", number))? {
            Node::Hidden | Node::Shape(None) => {}
            Node::Transform { layer, .. } if self.contents.hidden_layers.contains(layer) => {}
            Node::Transform { child, placement: own, .. } => self.visit(*child, placement.after(*own))?,
            Node::Group(children) => children.iter().try_for_each(|&child| self.visit(child, placement))?,
            &Node::Shape(Some(model)) => {
                self.contents.models.get(model as usize).ok_or(VoxError::Missing("model", model))?;
                self.instances.push((model as usize, placement));
            }
        }
        self.path.pop();
        Ok(())
    }
}
