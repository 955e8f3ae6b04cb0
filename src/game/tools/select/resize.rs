//! Moves one face of the selection's box.

use crate::build::Build;
use crate::game::input::{Action, Controls};
use crate::game::tools::drag::{self, Drag};
use crate::space::{CELL, CellBox, Ray, Side};

#[derive(Default)]
pub(super) struct Resizing {
    /// The face that is aimed at or held, with the line along which it moves.
    pub face: Option<(Side, Ray)>,
    /// The drag, in cells outwards.
    pub drag: Option<Drag<i32>>,
}

/// The face of a box that a line of sight meets first. From inside the box, that is the one by which it leaves.
fn face_in_sight(cells: CellBox, sight: Ray) -> Option<(Side, Ray)> {
    let span = sight.through(cells.bounds())?;
    let (side, distance) = match span.enter >= 0.0 {
        true => (span.side, span.enter),
        false => (Ray::new(sight.at(span.leave + 1.0), -sight.direction()).through(cells.bounds())?.side, span.leave),
    };
    Some((side, Ray::new(sight.at(distance), side.normal())))
}

/// A box with one face moved outwards, as far as the build allows and while some of the box is left.
fn with_face_moved(cells: CellBox, side: Side, drag: Drag<i32>, build: &Build) -> CellBox {
    let length = (cells.size[side.axis()] + drag.to + drag.steps()).max(1);
    let back = cells.beside(side.opposite()).shifted(side.step());
    back.union(back.shifted(side.step() * (length - 1))).intersection(build.cells()).unwrap_or(cells)
}

impl Resizing {
    /// Follows the player's input, and gives the new box once a drag has ended.
    pub(super) fn follow(
        &mut self,
        cells: CellBox,
        sight: Ray,
        actions: &[Action],
        controls: &mut Controls,
        build: &Build,
    ) -> Option<CellBox> {
        let metres = match self.face.filter(|_| self.drag.is_some()) {
            Some((_, line)) => drag::distance_along(line, sight),
            None => {
                self.face = face_in_sight(cells, sight);
                self.face.map(|_| 0.0)
            }
        };
        let aimed = metres.map(|metres| (metres / CELL).clamp(-4096.0, 4096.0).round() as i32);
        let finished = drag::follow(&mut self.drag, aimed, actions, controls)?;
        Some(with_face_moved(cells, self.face?.0, finished, build))
    }

    /// The box as the drag has it so far.
    pub(super) fn shown(&self, cells: CellBox, build: &Build) -> CellBox {
        self.face.zip(self.drag).map_or(cells, |((side, _), drag)| with_face_moved(cells, side, drag, build))
    }
}
