//! The two ends of Ray Mode's line.

use glam::{IVec3, Vec3};

use super::Search;
use crate::rules::{REACH, pick};
use crate::space::{CELL, Cell, CellBox, Line, Ray, Side};

/// How far, in cells, a block is drawn into line with an aimed block of its own size.
const MAGNET: f32 = 0.8;

impl Search<'_> {
    /// From the player, or from where their sight enters the build, to where they aim.
    ///
    /// Both ends are inside the build, so neither the floor nor the border is ever an obstacle.
    pub(super) fn line_of_sight(self, sight: Ray) -> Option<Line> {
        let inside = sight.through(self.build.cells().bounds()).filter(|span| span.enter < REACH)?;
        let far = inside.leave.min(REACH);
        // The ground is exactly where the ray leaves the build, give or take rounding.
        let end = match pick(self.build, sight, far + 0.001) {
            Some(hit) => {
                let aimed = hit.block.map(|block| block.cells(self.build.catalog()));
                let side = aimed.and_then(|cells| sight.through(cells.bounds())).map_or(Side::Up, |span| span.side);
                self.resting_on(aimed, side, sight.at(hit.distance))
            }
            None => self.centred_on(sight.at(far)),
        };
        Some(Line::new(self.kept_inside(self.centred_on(sight.at(inside.enter.max(0.0)))), self.kept_inside(end)))
    }

    /// The block against one side of `aimed`, or on the ground, centred on `point` as nearly as fits.
    fn resting_on(self, aimed: Option<CellBox>, side: Side, point: Vec3) -> Cell {
        let axis = side.axis();
        let (mut wanted, mut under_crosshair) = (point / CELL - self.size.as_vec3() / 2.0, Cell::containing(point));
        (wanted[axis], under_crosshair.0[axis]) = (0.0, 0);
        if let Some(aimed) = aimed {
            let layer = aimed.beside(side);
            under_crosshair = Cell(Cell::containing(point).0.clamp(layer.min.0, layer.end() - 1));
            let behind = if side.is_positive() { 0 } else { self.size[axis] - 1 };
            wanted[axis] = (layer.min.0[axis] - behind) as f32;
            for across in side.plane() {
                let flush = aimed.min.0[across] as f32;
                if aimed.size[across] == self.size[across] && (wanted[across] - flush).abs() < MAGNET {
                    wanted[across] = flush;
                }
            }
        }
        let centred = Cell::snap(wanted * CELL);
        if self.fits(centred) {
            return centred;
        }

        // Slide along the face while still under the crosshair. Where that spot belongs to a block
        // that we see past, such as the ground beside a fence's post, go one cell further.
        let spare = i32::from(self.build.block_at(under_crosshair).is_some());
        let mut slides = CellBox::new(under_crosshair - (self.size - 1), self.size).grown(spare);
        (slides.min.0[axis], slides.size[axis]) = (centred.0[axis], 1);
        let off = |at: &Cell| at.0.as_vec3().distance_squared(wanted);
        slides.cells().filter(|&at| self.fits(at)).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(centred)
    }

    fn kept_inside(self, at: Cell) -> Cell {
        Cell(at.0.clamp(IVec3::ZERO, self.build.cells().size - self.size))
    }
}
