//! From a line of sight to places for a block.

use glam::{IVec3, Vec3};

use super::{NoPlace, Search};
use crate::rules::{Hit, REACH, pick_support};
use crate::space::{CELL, Cell, CellBox, Line, Ray, Side};

/// How far, in cells, a block is drawn into line with an aimed block of its own size.
const MAGNET: f32 = 0.8;

impl Search<'_> {
    /// From the player, or from where their sight enters the build, to where they aim.
    ///
    /// Both ends are inside the build, so neither the floor nor the border is ever an obstacle.
    pub(super) fn line_of_sight(self, sight: Ray) -> Option<Line> {
        let (near, far, hit) = self.stretch_of(sight)?;
        let end = hit.map_or_else(|| self.centred_on(sight.at(far)), |hit| self.against(sight, hit));
        Some(Line::new(self.kept_inside(self.centred_on(sight.at(near))), self.kept_inside(end)))
    }

    /// The places of a lattice that the exact ray passes through, from what it meets back to the
    /// player. A line through such large steps would stray far from the crosshair.
    pub(super) fn lattice_in_sight(self, sight: Ray) -> Option<impl Iterator<Item = Cell> + Clone> {
        let (near, far, _) = self.stretch_of(sight)?;
        let distances =
            (0..).map(move |step| far - 0.01 - step as f32 * CELL / 2.0).take_while(move |&distance| distance >= near);
        Some(distances.map(move |distance| self.lattice_place(sight.at(distance))))
    }

    /// The place against whatever `sight` meets within `reach`, with no regard for the way there.
    pub fn on_surface(self, sight: Ray, reach: f32) -> Result<Cell, NoPlace> {
        let hit = pick_support(self.build, sight, reach).ok_or(NoPlace::Outside)?;
        let at =
            if self.lattice > 1 { self.lattice_place(sight.at(hit.distance - 0.01)) } else { self.against(sight, hit) };
        self.first_fit([at].into_iter())
    }

    /// The distances between which the ray is in the build and has met nothing, and what it meets.
    fn stretch_of(self, sight: Ray) -> Option<(f32, f32, Option<Hit>)> {
        let inside = sight.through(self.build.cells().bounds()).filter(|span| span.enter < REACH)?;
        let far = inside.leave.min(REACH);
        // The ground is exactly where the ray leaves the build, give or take rounding.
        let hit = pick_support(self.build, sight, far + 0.001);
        Some((inside.enter.max(0.0), hit.map_or(far, |hit| hit.distance), hit))
    }

    fn lattice_place(self, point: Vec3) -> Cell {
        Cell(Cell::containing(point).0.div_euclid(IVec3::splat(self.lattice)) * self.lattice)
    }

    fn against(self, sight: Ray, hit: Hit) -> Cell {
        let (aimed, point) = (hit.block.map(|block| block.cells(self.build.catalog())), sight.at(hit.distance));
        // A house's roof is above its cells.
        let entered = aimed
            .map(CellBox::bounds)
            .filter(|bounds| point.y <= bounds.max.y)
            .and_then(|bounds| sight.through(bounds));
        self.resting_on(aimed, entered.map_or(Side::Up, |span| span.side), point)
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
        slides = slides
            .intersection(CellBox::new(centred, IVec3::ONE).grown(self.leeway()))
            .unwrap_or(CellBox::new(centred, IVec3::ONE));
        (slides.min.0[axis], slides.size[axis]) = (centred.0[axis], 1);
        let off = |at: &Cell| at.0.as_vec3().distance_squared(wanted);
        slides.cells().filter(|&at| self.fits(at)).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(centred)
    }

    fn kept_inside(self, at: Cell) -> Cell {
        Cell(at.0.clamp(IVec3::ZERO, self.build.cells().size - self.size))
    }
}
