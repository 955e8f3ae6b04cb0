//! Finds the candidate places for a carried block along a line of sight.

use glam::{IVec3, Vec3};

use super::{NoPlace, Search};
use crate::build::{Block, Build, Group};
use crate::catalog::Kind;
use crate::rules::{Hit, REACH, house, joins, land, pick_support};
use crate::space::{CELL, Cell, CellBox, Line, Orientation, Ray, Side};

/// A block snaps into line with an aimed block of the same size if it is less than this many cells out of line.
const SNAP_DISTANCE: f32 = 0.8;

/// A single block turned so that its back is to the wall that `sight` ends on, as a picture or a cupboard should be.
/// There is no answer if it is not such a block, or is not aimed at a wall.
pub(crate) fn turned_to_the_wall(build: &Build, group: &Group, sight: Ray, reach: f32) -> Option<Group> {
    let catalog = build.catalog();
    let has_a_back = |kind: &Kind| kind.is_upright() && kind.has_a_front() && kind.joining_sides().is_empty();
    let block = group.single().filter(|block| has_a_back(&catalog[block.kind]))?;
    let Hit { block: aimed, distance } = pick_support(build, sight, reach)?;
    let aimed = aimed.filter(|aimed| !catalog[aimed.kind].is_landscape())?;
    let inside = catalog[aimed.kind].house().and_then(|_| house::inner_side(build, sight, distance));
    let wall = inside.or_else(|| Some(face_in_sight(build, aimed, sight)?.opposite()))?;
    let orientation =
        (0..4).map(|turns| Orientation::new(Side::Up, turns)).find(|turned| turned.side(Side::North) == wall)?;
    Some(Group::of(Block { orientation, ..block }, build.catalog()))
}

/// The side of a block that a line of sight meets. A thin wall is met on its broad side, even by a line that comes into
/// its cell through another.
pub(crate) fn face_in_sight(build: &Build, block: Block, sight: Ray) -> Option<Side> {
    let entered = sight.through(block.cells(build.catalog()).bounds())?.side;
    let joined = joins(build, block);
    let is_thin = build.catalog()[block.kind].solid().is_none() && entered.axis() != 1 && joined.has(entered);
    let across = 2 - entered.axis();
    Some(if is_thin { Side::along(across, sight.direction()[across] < 0.0) } else { entered })
}

impl Search<'_> {
    /// The line of places from the player, or from where `sight` enters the build, to the point that the player aims
    /// at.
    ///
    /// Both ends are inside the build, so neither the floor nor the border is ever an obstacle.
    pub(super) fn line_of_sight(self, sight: Ray) -> Option<Line> {
        let (near, far, hit) = self.clear_span(sight)?;
        let end = hit.map_or_else(|| self.centred_on(sight.at(far)), |hit| self.place_against(sight, hit));
        Some(Line::new(self.kept_inside(self.centred_on(sight.at(near))), self.kept_inside(end)))
    }

    /// The lattice places that `sight` passes through, from what it hits back to the player.
    ///
    /// These are sampled from the ray itself, because a Bresenham line with such large steps would stray far from the
    /// crosshair.
    pub(super) fn lattice_in_sight(self, sight: Ray) -> Option<impl Iterator<Item = Cell> + Clone> {
        let (near, far, hit) = self.clear_span(sight)?;
        let aimed = hit.and_then(|hit| hit.block);
        let distances =
            (0..).map(move |step| far - 0.01 - step as f32 * CELL / 2.0).take_while(move |&distance| distance >= near);
        Some(distances.map(move |distance| self.lattice_place(sight.at(distance), aimed)))
    }

    /// The place against whatever `sight` hits within `reach`. Obstacles between the player and that place are ignored.
    pub fn on_surface(self, sight: Ray, reach: f32) -> Result<Cell, NoPlace> {
        if let Some(at) = self.on_land_or_water(sight, reach) {
            return Ok(at);
        }
        let hit = pick_support(self.build, sight, reach).ok_or(NoPlace::Outside)?;
        let at = if self.lattice > 1 {
            self.lattice_place(sight.at(hit.distance - 0.01), hit.block)
        } else {
            self.place_against(sight, hit)
        };
        self.first_fit([at].into_iter())
    }

    /// The distances at which the unobstructed part of `sight` inside the build begins and ends, and what the ray hits
    /// at the end, if anything. Returns `None` if the ray does not enter the build within reach.
    fn clear_span(self, sight: Ray) -> Option<(f32, f32, Option<Hit>)> {
        let inside = sight.through(self.build.cells().bounds()).filter(|span| span.enter < REACH)?;
        let far = inside.leave.min(REACH);
        // A ray hits the ground exactly where it leaves the build, so the margin keeps rounding from losing that hit.
        let hit = pick_support(self.build, sight, far + 0.001);
        Some((inside.enter.max(0.0), hit.map_or(far, |hit| hit.distance), hit))
    }

    /// The minimum corner of the lattice cube that contains a point. On land and water houses stand at any height, so
    /// the storeys are counted from a house that is aimed at. Its foundation counts as its ground floor.
    pub(super) fn lattice_place(self, point: Vec3, aimed: Option<Block>) -> Cell {
        let house =
            aimed.filter(|block| self.build.has_landscape() && self.build.catalog()[block.kind].house().is_some());
        let floor = house.map_or(IVec3::ZERO, |house| IVec3::Y * house.at.0.y);
        let mut cell = Cell::containing(point).0 - floor;
        if house.is_some() {
            cell.y = cell.y.max(0);
        }
        Cell(cell.div_euclid(IVec3::splat(self.lattice)) * self.lattice + floor)
    }

    /// The place at which the carried block rests against what `sight` hit.
    fn place_against(self, sight: Ray, hit: Hit) -> Cell {
        if let Some(land) = hit.block.filter(|block| self.build.is_land(block.at)) {
            let side = land::open_side(self.build, land.at, sight.direction());
            return self.resting_on(Some(CellBox::new(land.at, IVec3::ONE)), side, sight.at(hit.distance));
        }
        let is_a_house = hit.block.is_some_and(|block| self.build.catalog()[block.kind].house().is_some());
        if let Some(side) = house::inner_side(self.build, sight, hit.distance).filter(|_| is_a_house) {
            return self.place_in_a_room(sight.at(hit.distance - 0.005), side);
        }
        let (aimed, point) = (hit.block.map(|block| block.cells(self.build.catalog())), sight.at(hit.distance));
        // A house's roof is above the house's cells, so a hit that is higher than the box counts as a hit on its top.
        let is_on_top = aimed.is_none_or(|cells| point.y > cells.bounds().max.y);
        let side = hit.block.filter(|_| !is_on_top).and_then(|block| face_in_sight(self.build, block, sight));
        self.resting_on(aimed, side.unwrap_or(Side::Up), point)
    }

    /// The place at which the carried block rests against the inside of a house, at a point near one of its sides.
    fn place_in_a_room(self, point: Vec3, side: Side) -> Cell {
        let Some(room) = self.build.house_at(Cell::containing(point)).map(|house| house.cells(self.build.catalog()))
        else {
            return Cell::containing(point);
        };
        let at = self.resting_on(Some(room.beside(side)), side.opposite(), point);
        // Where the block does not fit under the crosshair, as beside the stairs, it takes the nearest place that is free.
        let mut near = CellBox::new(at, IVec3::ONE).grown(2);
        (near.min.0[side.axis()], near.size[side.axis()]) = (at.0[side.axis()], 1);
        let indoors =
            near.cells().filter(|&other| self.build.house_at(other).is_some_and(|house| house.at.0.y == room.min.0.y));
        indoors.filter(|&other| self.fits(other)).min_by_key(|other| other.0.distance_squared(at.0)).unwrap_or(at)
    }

    /// The place at which the carried block rests against one side of `aimed`, or on the ground if `aimed` is `None`.
    /// The block is centred on `point` as nearly as it fits.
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
                if aimed.size[across] == self.size[across] && (wanted[across] - flush).abs() < SNAP_DISTANCE {
                    wanted[across] = flush;
                }
            }
        }
        let centred = Cell::snap(wanted * CELL);
        if self.fits(centred) {
            return centred;
        }

        // The centred place is taken, so the block slides along the face as far as it can while it stays under the
        // crosshair. If the cell under the crosshair belongs to a block that the ray passed, as the ground beside a
        // fence's post does, the block may slide one cell further.
        let extra_slide = i32::from(self.build.object_at(under_crosshair).is_some());
        let mut slides = CellBox::new(under_crosshair - (self.size - 1), self.size).grown(extra_slide);
        slides = slides
            .intersection(CellBox::new(centred, IVec3::ONE).grown(self.leeway()))
            .unwrap_or(CellBox::new(centred, IVec3::ONE));
        (slides.min.0[axis], slides.size[axis]) = (centred.0[axis], 1);
        let distance_to_wanted = |at: &Cell| at.0.as_vec3().distance_squared(wanted);
        slides
            .cells()
            .filter(|&at| self.fits(at))
            .min_by(|a, b| distance_to_wanted(a).total_cmp(&distance_to_wanted(b)))
            .unwrap_or(centred)
    }

    /// The nearest place to `at` at which the whole block is inside the build.
    pub(super) fn kept_inside(self, at: Cell) -> Cell {
        Cell(at.0.clamp(IVec3::ZERO, self.build.cells().size - self.size))
    }
}
