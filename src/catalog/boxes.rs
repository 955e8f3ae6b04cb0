//! Box models: lists of boxes in sixteenths of a cell, and the forms made from them.

use glam::{IVec3, Vec2, Vec3};

use super::{Corner, Face, Form, Paint, Solid};
use crate::space::{Bounds, CELL, Orientation, Side};

/// How many of a model's units make up the edge of one cell.
pub(super) const SIXTEENTHS: i32 = 16;

/// One box of a model.
#[derive(Clone, Copy, Debug)]
pub(super) struct ModelBox {
    pub min: IVec3,
    /// The maximum corner, which is exclusive.
    pub max: IVec3,
    /// The paint of each face, in the order of [`Side::ALL`]. A face with no paint is not drawn.
    pub paints: [Option<Paint>; 6],
    /// Whether nothing shows through any face.
    pub opaque: bool,
}

impl ModelBox {
    /// The box turned about the middle of a kind of `size` cells.
    pub(super) fn turned(self, by: Orientation, size: IVec3) -> Self {
        let half = (size * SIXTEENTHS / 2).as_vec3();
        let [a, b] = [self.min, self.max].map(|corner| (by.apply(corner.as_vec3() - half) + half).as_ivec3());
        let paints = Side::ALL.map(|side| self.paints[by.inverse().side(side) as usize]);
        Self { min: a.min(b), max: a.max(b), paints, ..self }
    }

    /// Scales the box vertically for a kind whose height has changed from `from` to `to`. The box stays at least one
    /// unit high.
    pub(super) fn rescale_height(&mut self, from: i32, to: i32) {
        self.min.y = self.min.y * to / from;
        self.max.y = (self.max.y * to / from).max(self.min.y + 1);
    }

    /// Whether this box completely hides one side of `other`. A see-through box hides only other see-through boxes.
    fn hides(&self, other: &Self, side: Side) -> bool {
        let (mut min, mut max, axis) = (other.min, other.max, side.axis());
        min[axis] = if side.is_positive() { max[axis] } else { min[axis] - 1 };
        max[axis] = min[axis] + 1;
        (self.opaque || !other.opaque) && self.min.cmple(min).all() && self.max.cmpge(max).all()
    }
}

/// Converts a point of a model from sixteenths to metres from the centre of a kind of `size` cells.
pub(super) fn metres(sixteenths: IVec3, size: IVec3) -> Vec3 {
    (sixteenths - size * SIXTEENTHS / 2).as_vec3() * (CELL / SIXTEENTHS as f32)
}

/// Makes a form from boxes, and leaves out the faces that the boxes hide from each other.
pub(super) fn form(boxes: &[ModelBox], size: IVec3) -> Form {
    let whole = Bounds::around(Vec3::ZERO, size.as_vec3() * CELL);
    let mut form = Form::default();
    for part in boxes {
        let bounds = Bounds::new(metres(part.min, size), metres(part.max, size));
        form.solids.push(Solid::Box(bounds));
        for (side, paint) in Side::ALL.into_iter().zip(part.paints) {
            if let Some(paint) = paint
                && !boxes.iter().any(|other| other.hides(part, side))
            {
                form.faces.push(cuboid(bounds, side, whole, paint));
            }
        }
    }
    form
}

/// The texture coordinates of a point, measured in cells, on one side of a box. Seen from outside the box, the texture
/// is upright and not mirrored.
pub(crate) fn side_uv(side: Side, point: Vec3) -> Vec2 {
    let Vec3 { x, y, z } = point;
    match side {
        Side::East => Vec2::new(-z, -y),
        Side::West => Vec2::new(z, -y),
        Side::North => Vec2::new(-x, -y),
        Side::South => Vec2::new(x, -y),
        Side::Up => Vec2::new(x, z),
        Side::Down => Vec2::new(x, -z),
    }
}

/// The face on one side of the box `bounds`, which is part of a block that fills the box `whole`.
pub(crate) fn cuboid(bounds: Bounds, side: Side, whole: Bounds, paint: Paint) -> Face {
    let size = side_uv(side, bounds.size() / CELL).abs();
    let corners = bounds.face(side).map(|position| Corner {
        position,
        normal: side.normal(),
        uv: side_uv(side, (position - whole.min) / CELL),
        seam: side_uv(side, (position - bounds.min) / CELL).extend(size.x).extend(size.y),
    });
    let flush = bounds.face(side)[0][side.axis()] == whole.face(side)[0][side.axis()];
    Face { corners: corners.into(), paint, flush: flush.then_some(side) }
}
