//! Where somebody on foot can go, from cell to cell. Knights and townsfolk both walk by these rules.
//!
//! Every step can also be taken in the other direction.

use glam::{IVec3, Vec3};
use smallvec::SmallVec;

use super::land::{self, path};
use super::{ground, house, stack, water};
use crate::build::{Block, Build};
use crate::catalog::house::{SIZE, Stairway, WALLS};
use crate::space::{Cell, CellBox, Side};

/// Whether a cell has a bridge in it, or the ledge of a house that stands in water.
pub(crate) fn has_deck(build: &Build, cell: Cell) -> bool {
    let around = CellBox::new(cell - IVec3::new(1, 0, 1), IVec3::new(3, 1, 3));
    let is_on_a_ledge =
        || build.houses_in(around).any(|house| house.at.0.y == cell.0.y && house::has_a_ledge(build, house));
    build.has_water()
        && (build.flat_at(cell).is_some_and(|flat| path::is_bridge(build, flat))
            || (build.house_at(cell).is_none() && is_on_a_ledge()))
}

/// The figures that may be standing on a block if it is a bridge. It need not be in the build any more.
pub(crate) fn figures_on_the_deck_of(build: &Build, block: Block) -> impl Iterator<Item = Block> {
    let near = (build.has_water() && build.catalog()[block.kind].is_path()).then(|| build.object_at(block.at));
    near.flatten().into_iter().filter(|other| build.catalog()[other.kind].is_figure())
}

/// Whether there is something to stand on in a cell, in water that is at most knee-deep. What `is_carried` does not
/// count.
pub(crate) fn has_footing(build: &Build, cell: Cell, is_carried: impl Fn(Block) -> bool) -> bool {
    let is_floor = |under: Block| match build.catalog()[under.kind].house() {
        Some(_) if under.at.0.y == cell.0.y => !is_on_a_flight(build, under, cell),
        Some(_) => house::has_a_terrace(build, under),
        None => build.catalog()[under.kind].is_footing() && !is_carried(under),
    };
    let is_held = match build.facing(cell, Side::Down) {
        Some(under) => is_floor(under),
        None => ground::is_under(build, cell),
    };
    (is_held || has_deck(build, cell)) && !water::is_wet(build, cell + IVec3::Y)
}

/// Whether a cell of a house's floor is under its flight of stairs, or over the well of the flight below.
fn is_on_a_flight(build: &Build, house: Block, cell: Cell) -> bool {
    let ways = [house::way_up(build, house), house::way_down(build, house)];
    let is_along = |side: Side| !house.cells(build.catalog()).contains(cell + side.step());
    ways.into_iter().any(|way| matches!(way, Some(Stairway::Flight(side)) if is_along(side)))
}

/// The cells that one step from `from` can lead to, for somebody who `climbs` so many cells and `can_stand` in some.
///
/// A step goes to the next column, through the whole of a door that `can_open` allows, or from one end of a house's
/// stairs to the other.
pub(crate) fn steps(
    build: &Build,
    from: Cell,
    climbs: i32,
    can_stand: impl Fn(Cell) -> bool,
    can_open: impl Fn(Block) -> bool,
) -> SmallVec<[Cell; 6]> {
    let mut steps = SmallVec::new();
    for side in WALLS {
        let door = door_ahead(build, from, side).filter(|&door| can_open(door));
        let reached = |&to: &Cell| match door {
            Some(_) => door_ahead(build, to, side.opposite()) == door,
            None => can_cross(build, from, to, side),
        };
        let ahead = from + side.step() * (1 + i32::from(door.is_some()));
        steps
            .extend((-climbs..=climbs).map(|rise| ahead + IVec3::Y * rise).filter(|&to| can_stand(to)).filter(reached));
    }
    steps.extend(other_ends_of_stairs(build, from).filter(|&to| can_stand(to)));
    steps
}

/// The door block that somebody in a cell would walk through on one side, with no wall of a house in the way.
pub(crate) fn door_ahead(build: &Build, cell: Cell, side: Side) -> Option<Block> {
    let is_door = |block: &Block| {
        build.catalog()[block.kind].open_state().is_some()
            && block.orientation.side(Side::South).axis() == side.axis()
            && cell.0.y - block.at.0.y <= 1
    };
    build.facing(cell, side).filter(is_door)
}

/// Whether no wall of a house is between a cell and one in the next column, or there is a doorway.
fn can_cross(build: &Build, from: Cell, to: Cell, side: Side) -> bool {
    let can_leave = |cell: Cell, other: Cell, side: Side| {
        let Some(house) = build.house_at(cell) else { return true };
        if build.wall_beside(cell, side).is_none() {
            return build.house_at(other).is_some_and(|next| next.at.0.y == house.at.0.y);
        }
        other.0.y - cell.0.y <= 1 && has_a_doorway_beside(build, cell, side)
    };
    can_leave(from, to, side) && can_leave(to, from, side.opposite())
}

/// Whether a cell is on a house's floor, directly behind a doorway on one side.
fn has_a_doorway_beside(build: &Build, cell: Cell, side: Side) -> bool {
    build.house_at(cell).is_some_and(|house| {
        let within = cell.0 - house.at.0;
        let is_in_the_middle = (1..SIZE - 1).contains(&within[2 - side.axis()]);
        within.y == 0
            && is_in_the_middle
            && build.wall_beside(cell, side).is_some()
            && house::has_doorway(build, house, side)
    })
}

/// Whether a cell is directly in front of a house's doorway or directly behind it.
pub(crate) fn is_at_a_doorway(build: &Build, cell: Cell) -> bool {
    WALLS.into_iter().any(|side| {
        let mut ahead = (-1..=1).map(|rise| cell + side.step() + IVec3::Y * rise);
        has_a_doorway_beside(build, cell, side) || ahead.any(|next| has_a_doorway_beside(build, next, side.opposite()))
    })
}

/// Where the stairs or ladders lead that begin or end in a cell.
fn other_ends_of_stairs(build: &Build, cell: Cell) -> impl Iterator<Item = Cell> {
    [(cell, 0), (cell - IVec3::Y, 1)].into_iter().filter_map(move |(inside, end)| {
        let lower = build.house_at(inside).filter(|house| house.at.0.y + end as i32 * SIZE == cell.0.y)?;
        let centre = lower.cells(build.catalog()).bounds().centre();
        let ends = house::way_up(build, lower)?.ends().map(|point| Cell::containing(centre + point + Vec3::Y * 0.1));
        (ends[end] == cell).then_some(ends[1 - end])
    })
}

/// The point under the feet of somebody who stands in the middle of a cell.
pub(crate) fn foothold(build: &Build, cell: Cell) -> Vec3 {
    let lift = match build.facing(cell, Side::Down) {
        _ if build.has_landscape() && build.house_at(cell).is_none() && ground::is_under(build, cell) => {
            land::height_in(build, cell)
        }
        Some(under) => -stack::dip(build, under, cell),
        None => 0.0,
    };
    let deck =
        build.flat_at(cell).filter(|&flat| path::is_bridge(build, flat)).map_or(0.0, |_| path::deck(cell).size().y);
    cell.centre().with_y(cell.corner().y + lift + deck)
}
