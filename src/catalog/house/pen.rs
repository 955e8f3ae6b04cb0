//! Draws a house's polygons, each of which is written once and then turned and mirrored into place.

use glam::{Mat3, Vec2, Vec3, Vec4, vec2};
use smallvec::SmallVec;

use crate::catalog::{Corner, Paint, side_uv};
use crate::space::{Bounds, CELL, Side};

/// The ambient light of a corner that nothing shades.
pub(super) const LIT: u8 = u8::MAX;

/// What a polygon is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// The closed surface of walls, roofs, terraces and undersides.
    Shell,
    /// Mouldings, eaves, railings and supports, which are added to the shell.
    Trim,
    /// A detail that the solver chose, such as a window or a chimney.
    Detail,
    /// What is seen from inside.
    Room,
}

/// A callback that receives a house's convex polygons. Each corner comes with its ambient light.
pub(crate) type Sink<'a> = dyn FnMut(Layer, &[(Corner, u8)], Paint) + 'a;

/// A box of trim or furnishing, in metres from a house's centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PaintedBox {
    pub bounds: Bounds,
    pub paint: Paint,
}

/// Takes polygons in some frame of its own, and sends them to the sink in the house's frame. A polygon's points must be
/// in anticlockwise order as seen from outside.
pub(super) struct Pen<'a, 'b> {
    axes: Mat3,
    mirrored: bool,
    /// What the unshaded polygons are part of.
    layer: Layer,
    sink: &'a mut Sink<'b>,
}

impl<'a, 'b> Pen<'a, 'b> {
    pub(super) fn new(axes: Mat3, layer: Layer, sink: &'a mut Sink<'b>) -> Self {
        Self { axes, mirrored: axes.determinant() < 0.0, layer, sink }
    }

    /// Draws a polygon whose points each have their own ambient light.
    pub(super) fn shaded(&mut self, layer: Layer, points: &[(Vec3, u8)], paint: Paint) {
        let normal = self.axes * (points[1].0 - points[0].0).cross(points[2].0 - points[0].0).normalize();
        // On a slope, the texture's rows are horizontal and its V coordinate increases downhill.
        let downhill = normal.with_y(0.0).try_normalize().filter(|_| normal.y > 0.3);
        let corner = |&(own, light): &(Vec3, u8)| {
            let position = self.axes * own;
            let uv = match downhill {
                Some(down) => vec2(position.dot(down.cross(Vec3::Y)), position.dot(down) * 1.25) / (2.0 * CELL),
                None => side_uv(Side::facing(normal), position / CELL),
            };
            (Corner { position, normal, uv, seam: Vec4::ZERO }, light)
        };
        let mut corners: SmallVec<[_; 8]> = points.iter().map(corner).collect();
        if self.mirrored {
            corners.reverse();
        }
        (self.sink)(layer, &corners, paint);
    }

    /// Draws a polygon with full ambient light.
    pub(super) fn unshaded(&mut self, points: &[Vec3], paint: Paint) {
        self.shaded(self.layer, &points.iter().map(|&point| (point, LIT)).collect::<SmallVec<[_; 8]>>(), paint);
    }

    /// Draws a board that lies between two values of Z. Its outline is convex, and anticlockwise as seen from +Z.
    pub(super) fn board(&mut self, outline: &[Vec2], [near, far]: [f32; 2], paint: Paint) {
        self.unshaded(&outline.iter().map(|point| point.extend(far)).collect::<SmallVec<[_; 8]>>(), paint);
        self.unshaded(&outline.iter().rev().map(|point| point.extend(near)).collect::<SmallVec<[_; 8]>>(), paint);
        for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            self.unshaded(&[from.extend(near), to.extend(near), to.extend(far), from.extend(far)], paint);
        }
    }

    /// Draws the given sides of the box between two corners.
    pub(super) fn beam(&mut self, from: Vec3, to: Vec3, sides: &[Side], paint: Paint) {
        for &side in sides {
            self.unshaded(&Bounds::new(from, to).face(side), paint);
        }
    }
}
