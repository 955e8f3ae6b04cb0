//! Works out a house's room from its neighbours: which sides are open, and where the stairs are.
//!
//! Where two storeys overlap, every connected part of the overlap needs a way up. Such a part always has a house with
//! no other to its north or west, so those houses get one, and no search through the building is needed. On every other
//! storey it is the south and east instead, so that one stairway never begins in the well of another.

use glam::Vec3;

use super::shape::{Cover, Shape, cover, jetty};
use super::site::Site;
use super::solids::meets_a_house;
use super::{SIZE, cells, style};
use crate::build::{Block, Build};
use crate::catalog::house::{Boundary, Ceiling, Room, Stairway, Style, Top, WALLS, wings};
use crate::rules::body;
use crate::space::{Bounds, Side};

/// The room of a house, which need not be in the build. A block that is not a house has none.
pub(crate) fn room(build: &Build, house: Block) -> Option<Room<'_>> {
    let style = style(build, house)?;
    let ceiling = match cover(build, house.at, style) {
        _ if build.is_cut_open(house) => Ceiling::Removed,
        Cover::Roof(..) => {
            let (shape, mut heights) = (Shape::of(build, house.at, style), [[0; 3]; 8]);
            for (own, (out, along)) in heights.iter_mut().zip(wings()) {
                if let Top::Roof(roof) = shape.top(out, along) {
                    *own = roof;
                }
            }
            let is_closed = |side: &Side| !shape.has_roof(side.step()) || build.open_neighbour(house, *side).is_none();
            Ceiling::Rafters { heights, gables: WALLS.into_iter().filter(is_closed).collect() }
        }
        Cover::House | Cover::Terrace => Ceiling::Flat,
    };
    let needs_a_post = |side: &Side| {
        let right = side.turned_about(Side::Up);
        let leads_round =
            |first, then| build.open_neighbour(house, first).map(|next| build.open_neighbour(next, then).is_some());
        leads_round(*side, right)
            .zip(leads_round(right, *side))
            .is_some_and(|(one_way, other_way)| !(one_way && other_way))
    };
    Some(Room {
        style,
        sides: WALLS.map(|side| boundary(build, house, style, side)),
        posts: WALLS.into_iter().filter(needs_a_post).collect(),
        ceiling,
        way_up: way_up(build, house),
        way_down: way_down(build, house),
    })
}

pub(super) fn boundary<'a>(build: &Build, house: Block, style: &'a Style, side: Side) -> Boundary<'a> {
    if build.house_beside(house, side).is_some() {
        return if build.open_neighbour(house, side).is_some() { Boundary::Open } else { Boundary::Partition };
    }
    let shown = Site { at: house.at, side }.shown(build, house, style);
    Boundary::Wall(shown.map_or(&style.details[0], |(detail, _)| detail), jetty(build, house.at, style, side))
}

/// Whether one side of a house has a door, or a partition with its doorway.
pub(crate) fn has_doorway(build: &Build, house: Block, side: Side) -> bool {
    style(build, house).is_some_and(|style| boundary(build, house, style, side).doorway().is_some())
}

/// The two sides that decide which houses of a storey have a way up. The first is the one whose strip they may always
/// use.
fn stair_sides(house: Block) -> [Side; 2] {
    if house.at.0.y.div_euclid(SIZE) % 2 == 0 { [Side::North, Side::West] } else { [Side::South, Side::East] }
}

/// Whether a house has stairs or a ladder to the house on top of it.
fn has_a_way_to_the_next_storey(build: &Build, house: Block) -> bool {
    let is_built_on = |house: Block| build.house_beside(house, Side::Up).is_some();
    is_built_on(house)
        && !stair_sides(house).into_iter().filter_map(|side| build.house_beside(house, side)).any(is_built_on)
}

pub(crate) fn way_down(build: &Build, house: Block) -> Option<Stairway> {
    build.house_beside(house, Side::Down).and_then(|lower| way_up(build, lower))
}

/// The stairs or the ladder from a house to the storey or the terrace on top of it.
pub(crate) fn way_up(build: &Build, house: Block) -> Option<Stairway> {
    let [first, second] = stair_sides(house);
    let Some(upper) = build.house_beside(house, Side::Up) else {
        let mut others = [first, second].into_iter().filter_map(|side| build.house_beside(house, side));
        return hatch(build, house).filter(|_| !others.any(|other| hatch(build, other).is_some()));
    };
    if !has_a_way_to_the_next_storey(build, house) {
        return None;
    }
    // With other stairs directly below or above, only this storey's own strip is sure to be free.
    let mut others = build.house_beside(house, Side::Down).into_iter().chain([upper]);
    let is_in_a_shaft = others.any(|other| has_a_way_to_the_next_storey(build, other));
    let mut sides =
        [first, second, first.opposite(), second.opposite()].into_iter().take(if is_in_a_shaft { 1 } else { 4 });
    let is_blind = |house: Block, side| build.house_beside(house, side).is_none() && !has_doorway(build, house, side);
    let flight = sides.find(|&side| is_blind(house, side) && is_blind(upper, side));
    Some(flight.map_or(Stairway::Ladder { side: first, towards: second }, Stairway::Flight))
}

/// The ladder by which a house's terrace could be reached, if it has a terrace with a corner that nothing stands in.
fn hatch(build: &Build, house: Block) -> Option<Stairway> {
    style(build, house).filter(|style| cover(build, house.at, style) == Cover::Terrace)?;
    let ([first, second], well) = (stair_sides(house), way_down(build, house).map(Stairway::shaft));
    let corners = |side: Side| [second, second.opposite()].map(|towards| Stairway::Ladder { side, towards });
    [first, first.opposite()].into_iter().flat_map(corners).find(|ladder| {
        let shaft = ladder.shaft().shifted(cells(house.at).bounds().centre());
        let over = Bounds::new(shaft.min.with_y(shaft.max.y), shaft.max + Vec3::Y * body::SIZE.y).grown(-0.02);
        well.is_none_or(|well| !well.overlaps(ladder.shaft()))
            && !body::meets_an_object(build, over)
            && !meets_a_house(build, over)
    })
}
