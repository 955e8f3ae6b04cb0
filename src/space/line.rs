//! Bresenham lines in three dimensions.

use glam::IVec3;

use super::Cell;

/// An iterator over the cells of a straight line, with both ends included. It yields one cell for each step along the
/// line's longest axis.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// The next cell to yield.
    cell: Cell,
    /// The direction of travel on each axis: −1, 0 or 1.
    step: IVec3,
    /// The distance between the ends on each axis, in cells.
    length: IVec3,
    /// Bresenham's error term for each axis. The line moves along an axis when that axis's term reaches zero.
    error: IVec3,
    /// How many cells have yet to be yielded.
    remaining: i32,
}

impl Line {
    pub(crate) fn new(from: Cell, to: Cell) -> Self {
        let length = (to.0 - from.0).abs();
        let steps = length.max_element();
        Self { cell: from, step: (to.0 - from.0).signum(), length, error: IVec3::splat(-steps), remaining: steps + 1 }
    }

    /// The line's cells with extra cells added at each diagonal step, so that every cell shares a face with the
    /// previous cell.
    pub(crate) fn face_to_face(self) -> impl Iterator<Item = Cell> {
        let mut last = self.cell;
        std::iter::once(last).chain(self.flat_map(move |cell| {
            let from = std::mem::replace(&mut last, cell).0;
            let steps = [from, from.with_x(cell.0.x), cell.0.with_y(from.y), cell.0];
            (1..4).filter(move |&step| steps[step] != steps[step - 1]).map(move |step| Cell(steps[step]))
        }))
    }

    /// The line's longest axis, along which every step moves.
    pub(crate) fn main_axis(&self) -> usize {
        self.length.max_position()
    }
}

impl Iterator for Line {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        if self.remaining == 0 {
            return None;
        }
        self.remaining -= 1;
        let cell = self.cell;
        self.error += 2 * self.length;
        let moves = IVec3::from(self.error.cmpge(IVec3::ZERO));
        self.error -= moves * 2 * self.length.max_element();
        self.cell = cell + moves * self.step;
        Some(cell)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{cell_in, seeded};

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_line_keeps_within_half_a_cell_of_the_true_one(from in cell_in(-40..40), to in cell_in(-40..40)) {
            let cells: Vec<_> = Line::new(from, to).collect();
            let steps = (to.0 - from.0).abs().max_element();
            prop_assert_eq!(cells.len() as i32, steps + 1);
            prop_assert_eq!((cells.first(), cells.last()), (Some(&from), Some(&to)));
            for (i, cell) in cells.iter().enumerate() {
                let exact = from.0.as_vec3().lerp(to.0.as_vec3(), i as f32 / steps.max(1) as f32);
                prop_assert!(cell.0.as_vec3().abs_diff_eq(exact, 0.5001));
            }
        }
    }
}
