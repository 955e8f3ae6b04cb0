//! A picture with one bit for each pixel, which says whether a solid box has been drawn there.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};
use smallvec::SmallVec;

use super::View;
use crate::space::{Bounds, Sides};

/// The picture is half as wide and high as the window, up to this many rows.
const MAX_ROWS: u32 = 540;
/// Each row of a box is widened by this many pixels, so that rounding leaves no crack between boxes that touch.
const OVERLAP: f32 = 0.01;

pub(super) struct Coverage {
    size: UVec2,
    eye: Vec3,
    /// Converts a point to its column and its row, each multiplied by the point's depth, and then that depth.
    screen_from_world: Affine3A,
    words_in_a_row: usize,
    bits: Vec<u64>,
    /// The left and right ends of each row of the box that is being drawn. Between boxes, every row is empty.
    spans: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    left: f32,
    right: f32,
}

impl Span {
    const EMPTY: Self = Self { left: f32::MAX, right: f32::MIN };
}

impl Coverage {
    pub(super) fn new(view: &View) -> Self {
        let rows = view.size.y.div_ceil(2).min(MAX_ROWS);
        let exact_size = view.size.as_vec2() * (rows as f32 / view.size.y as f32);
        let (size, scale) = (exact_size.ceil().as_uvec2(), rows as f32 / view.size.y as f32 / view.pixel_width());
        let projection = Mat3::from_cols(Vec3::X * scale, Vec3::NEG_Y * scale, -(exact_size / 2.0).extend(1.0));
        let world_from_eye = Affine3A::from_rotation_translation(view.eye.rotation, view.eye.position);
        let words_in_a_row = size.x.div_ceil(u64::BITS) as usize;
        Self {
            size,
            eye: view.eye.position,
            screen_from_world: Affine3A::from_mat3(projection) * world_from_eye.inverse(),
            words_in_a_row,
            bits: vec![0; words_in_a_row * size.y as usize],
            spans: vec![Span::EMPTY; size.y as usize],
        }
    }

    /// Whether any of a box may be in the picture, at a pixel that is not covered.
    pub(super) fn shows(&self, bounds: Bounds) -> bool {
        let (first, size, axes) = (
            self.screen_from_world.transform_point3a(bounds.min.into()),
            bounds.size(),
            self.screen_from_world.matrix3,
        );
        let [east, up, south] = [axes.x_axis * size.x, axes.y_axis * size.y, axes.z_axis * size.z];
        // One coordinate of the four corners at the bottom of the box, and then of the four at its top.
        let corners = |first: f32, east: f32, up: f32, south: f32| {
            let bottom = first + Vec4::new(0.0, east, south, east + south);
            (bottom, bottom + up)
        };
        let (x, y) = (corners(first.x, east.x, up.x, south.x), corners(first.y, east.y, up.y, south.y));
        let depth = corners(first.z, east.z, up.z, south.z);
        let screen = self.size.as_vec2();

        if depth.0.min(depth.1).min_element() < View::NEAR {
            // The box reaches behind the eye, so its corners do not outline it. It shows unless all are off one edge.
            let is_all_past = |bottom: Vec4, top: Vec4| bottom.max(top).max_element() < 0.0;
            return !(is_all_past(depth.0, depth.1)
                || is_all_past(x.0, x.1)
                || is_all_past(y.0, y.1)
                || is_all_past(depth.0 * screen.x - x.0, depth.1 * screen.x - x.1)
                || is_all_past(depth.0 * screen.y - y.0, depth.1 * screen.y - y.1));
        }
        let (x, y) = ((x.0 / depth.0, x.1 / depth.1), (y.0 / depth.0, y.1 / depth.1));
        let min = Vec2::new(x.0.min(x.1).min_element(), y.0.min(y.1).min_element());
        let max = Vec2::new(x.0.max(x.1).max_element(), y.0.max(y.1).max_element());
        if max.min_element() < 0.0 || min.cmpge(screen).any() {
            return false;
        }
        // A pixel counts as covered if its centre is, so the box is tested out to the centres beyond its own edges.
        let (min, last) = ((min - 0.5).as_uvec2(), (max + 0.5).as_uvec2().min(self.size - 1));
        let (first_word, last_word) = (min.x as usize / 64, last.x as usize / 64);
        for word in first_word..last_word + 1 {
            let wanted = bits_of_word(word, min.x as usize, last.x as usize);
            for row in min.y as usize..last.y as usize + 1 {
                if self.bits[row * self.words_in_a_row + word] & wanted != wanted {
                    return true;
                }
            }
        }
        false
    }

    /// Covers each pixel whose centre is in a box, as the eye sees it.
    pub(super) fn cover(&mut self, bounds: Bounds) {
        let (mut top, mut bottom) = (usize::MAX, 0);
        for side in Sides::on_axes(self.eye.cmpgt(bounds.max), self.eye.cmplt(bounds.min)).each() {
            let face = bounds.face(side).map(|corner| self.screen_from_world.transform_point3a(corner.into()));
            let outline = in_front_of_the_eye(face);
            let Some(mut from) = outline.last().copied() else { continue };
            for &to in &outline {
                let rows = self.trace(from, to);
                (top, bottom, from) = (top.min(rows.start), bottom.max(rows.end), to);
            }
        }
        // A box is convex, so it covers each row from the leftmost of its edges there to the rightmost.
        for row in top..bottom {
            let Span { left, right } = std::mem::replace(&mut self.spans[row], Span::EMPTY);
            let first = (left + (0.5 - OVERLAP)) as usize;
            let end = ((right + (0.5 + OVERLAP)) as usize).min(self.size.x as usize);
            if first < end {
                for word in first / 64..(end - 1) / 64 + 1 {
                    self.bits[row * self.words_in_a_row + word] |= bits_of_word(word, first, end - 1);
                }
            }
        }
    }

    /// Widens the spans of the rows whose centres an edge crosses, and returns those rows.
    fn trace(&mut self, from: Vec2, to: Vec2) -> std::ops::Range<usize> {
        let (upper, lower) = if from.y < to.y { (from, to) } else { (to, from) };
        let row_after = |y: f32| ((y + 0.5) as usize).min(self.size.y as usize);
        let (rows, slope) = (row_after(upper.y)..row_after(lower.y), (lower.x - upper.x) / (lower.y - upper.y));
        let mut x = upper.x + slope * (rows.start as f32 + 0.5 - upper.y);
        for span in &mut self.spans[rows.clone()] {
            span.left = if x < span.left { x } else { span.left };
            span.right = if x > span.right { x } else { span.right };
            x += slope;
        }
        rows
    }

    /// The direction through the centre of a pixel.
    #[cfg(test)]
    pub(super) fn line_of_sight(&self, pixel: UVec2) -> Vec3 {
        let ahead = (pixel.as_vec2() + 0.5).extend(1.0);
        self.screen_from_world.inverse().transform_vector3(ahead).normalize()
    }
}

/// The bits of one of a row's words that are in the columns from `first` to `last`. The word must have some of them.
#[inline]
fn bits_of_word(word: usize, first: usize, last: usize) -> u64 {
    (u64::MAX << first.saturating_sub(64 * word)) & (u64::MAX >> (64 * word + 63).saturating_sub(last))
}

/// The outline in the picture of the part of a face that is not too near to be drawn.
#[inline]
fn in_front_of_the_eye(face: [Vec3A; 4]) -> SmallVec<[Vec2; 5]> {
    let (mut outline, mut from) = (SmallVec::new(), face[3]);
    for to in face {
        if (from.z < View::NEAR) != (to.z < View::NEAR) {
            outline.push(from.lerp(to, (View::NEAR - from.z) / (to.z - from.z)).xy() / View::NEAR);
        }
        if to.z >= View::NEAR {
            outline.push(to.xy() / to.z);
        }
        from = to;
    }
    outline
}
