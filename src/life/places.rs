//! The places in a build that townsfolk, boats and birds go to.

use glam::{IVec3, Vec3};

use super::route::Going;
use crate::build::{Block, Build};
use crate::catalog::house::{SIZE, WALLS, facing_axes};
use crate::rules::{drawn_frame, house, water};
use crate::solver::scramble;
use crate::space::{CELL, Cell, CellBox, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Door,
    Seat,
    Stall,
    Mooring,
    /// The end of a walk or a sail that has no other aim.
    Outing,
    Perch,
    Chimney,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub purpose: Purpose,
    /// A pseudo-random number that follows from the purpose and the point, and tells places apart.
    pub key: u64,
    /// Where a visitor ends up: just inside a door, or on top of a seat.
    pub point: Vec3,
    /// The way that a visitor faces there. For a door it is the way out.
    pub facing: Vec3,
    /// The cell at which routes to it end.
    pub cell: Cell,
}

impl Place {
    pub(super) fn new(purpose: Purpose, point: Vec3, facing: Vec3, cell: Cell) -> Self {
        let key = (point * 10.0)
            .round()
            .as_ivec3()
            .to_array()
            .into_iter()
            .fold(purpose as u64, |key, part| scramble(key ^ part as u64));
        Self { purpose, key, point, facing, cell }
    }
}

/// The places of the blocks whose minimum corners are in a region.
pub(super) fn places_in(build: &Build, region: CellBox) -> Vec<Place> {
    let mut places = Vec::new();
    for house in house::starting_in(build, region) {
        add_those_of_a_house(build, house, &mut places);
    }
    for block in build.models_in(region).filter(|&block| region.contains(block.at) && !build.is_indoors(block)) {
        let kind = &build.catalog()[block.kind];
        if block.orientation.up() != Side::Up || (kind.seats().next().is_none() && !kind.is_stall()) {
            continue;
        }
        let (frame, front) = (drawn_frame(build, block), block.orientation.side(Side::South));
        let room = block.room(build.catalog());
        let before = |point: Vec3, side: Side| {
            let edge = room.beside(side);
            standing_near(
                build,
                Cell(Cell::containing(point).0.clamp(edge.min.0, edge.end() - 1).with_y(block.at.0.y)),
                side,
            )
        };
        for seat in kind.seats().map(|seat| frame.to_world(seat)) {
            places.extend(before(seat, front).map(|cell| Place::new(Purpose::Seat, seat, front.normal(), cell)));
        }
        for cell in [-0.4, 0.4]
            .into_iter()
            .filter(|_| kind.is_stall())
            .filter_map(|x| before(frame.to_world(Vec3::X * x), front))
        {
            places.push(Place::new(Purpose::Stall, Going::OnFoot.point_in(build, cell), -front.normal(), cell));
        }
    }
    places
}

fn add_those_of_a_house(build: &Build, house: Block, places: &mut Vec<Place>) {
    let centre = house.frame(build.catalog()).centre;
    for (detail, facing, _) in house::shown_details(build, house) {
        let outside = Cell::containing(centre + facing.normal() * (1.0 + CELL / 2.0) + Vec3::new(0.1, -0.9, 0.1));
        if let Some(step) = detail.is_entrance().then(|| standing_near(build, outside, facing)).flatten() {
            places.push(Place::new(
                Purpose::Door,
                centre + facing.normal() * 0.3 - Vec3::Y * 0.98,
                facing.normal(),
                step,
            ));
        }
        places.extend(
            detail
                .flue()
                .map(|top| Place::new(Purpose::Chimney, centre + facing_axes(facing) * top, Vec3::Y, house.at)),
        );
    }
    places.extend(
        house::peak(build, house).map(|peak| Place::new(Purpose::Perch, peak + Vec3::Y * 0.04, Vec3::Z, house.at)),
    );
    if house::has_a_ledge(build, house) {
        let berth = |side: Side| {
            let beside = Cell::containing(centre + side.normal() * 2.3);
            let surface =
                (0..=2 * SIZE).map(|down| beside - IVec3::Y * down).find(|&cell| water::is_wet(build, cell))?;
            let point = Going::Afloat.can_be_in(build, surface).then(|| Going::Afloat.point_in(build, surface))?;
            Some(Place::new(Purpose::Mooring, point, side.turned_about(Side::Up).normal(), surface))
        };
        places.extend(WALLS.into_iter().find_map(berth));
    }
}

/// The first cell in which somebody can stand, going from `first` towards a side and down any steps that may be there.
fn standing_near(build: &Build, first: Cell, side: Side) -> Option<Cell> {
    let tried = [(0, 0), (0, 1), (0, -1), (1, -1), (1, -2), (2, -2), (3, -3)];
    tried
        .into_iter()
        .map(|(out, up)| first + side.step() * out + IVec3::Y * up)
        .find(|&cell| Going::OnFoot.can_be_in(build, cell))
}
