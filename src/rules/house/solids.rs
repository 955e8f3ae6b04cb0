//! The shapes of houses that the player bumps into, and that a line of sight ends on. All are in world coordinates.

use glam::{IVec3, Vec3};

use super::shape::Shape;
use super::{Foundation, SIZE, above, cells, foundation, room, shown_details, style, way_up, within};
use crate::build::{Block, Build};
use crate::catalog::Solid;
use crate::catalog::house::{ROOF_CELLS, SPIRE_CELLS, Stairway, WALLS, Wing, facing_axes, wings};
use crate::space::{Bounds, Cell, CellBox, Ray, Side};

/// How many cells a detail, an arch and a post can reach sideways and down from their house.
const DETAIL_REACH: i32 = 2;
const SUPPORT_REACH: i32 = SIZE + 1;
/// A line of sight goes through a door or a hatch that is within this many metres, because that door has opened.
const SEEN_THROUGH: f32 = 2.5;

fn centre(house: Block) -> Vec3 {
    cells(house.at).bounds().centre()
}

/// The cells that a house's solids may reach into, apart from its foundation's.
pub(crate) fn reach(at: Cell) -> CellBox {
    let margin = IVec3::new(DETAIL_REACH, SUPPORT_REACH.max(SPIRE_CELLS), DETAIL_REACH);
    CellBox::new(at - margin, IVec3::splat(SIZE) + 2 * margin)
}

/// A house's roof or railings.
fn top(build: &Build, house: Block) -> impl Iterator<Item = Solid> {
    let shape =
        style(build, house).filter(|_| !build.is_cut_open(house)).map(|style| Shape::of(build, house.at, style));
    shape.into_iter().flat_map(move |shape| {
        wings().filter_map(move |(out, along)| shape.top(out, along).solid(out, along, centre(house)))
    })
}

fn base(build: &Build, house: Block) -> impl Iterator<Item = Solid> {
    let pieces = Foundation::pieces_of(build, house).into_iter().filter(|piece| piece.is_solid);
    pieces.map(move |piece| Solid::Box(piece.bounds.shifted(centre(house))))
}

/// The boxes of a house's details, and of the arch, brackets or posts under it, if they may reach into a region.
fn fittings(build: &Build, house: Block, region: CellBox) -> impl Iterator<Item = Bounds> {
    let (own, mut boxes) = (cells(house.at), Vec::new());
    if own.grown(DETAIL_REACH).union(above(house.at)).intersection(region).is_some() {
        for (detail, facing, offset) in shown_details(build, house) {
            // A balcony's deck must still reach back to the floor inside.
            let (axes, back) = (facing_axes(facing), |own: &Bounds| if own.min.z < 1.0 { Vec3::ZERO } else { offset });
            boxes.extend(
                detail.solids.iter().map(|own| Bounds::new(axes * own.min + back(own), axes * own.max + offset)),
            );
        }
    }
    let under = CellBox::new(house.at - IVec3::Y * SUPPORT_REACH, own.size.with_y(SUPPORT_REACH));
    let overhangs = under.intersection(region).is_some() && build.house_beside(house, Side::Down).is_none();
    if let Some(shape) = style(build, house).filter(|_| overhangs).map(|style| Shape::of(build, house.at, style)) {
        boxes.extend(wings().flat_map(|(out, along)| Wing::supports(out, along, shape.foot(out, along))));
    }
    boxes.into_iter().map(move |own| own.shifted(centre(house)))
}

/// The cells of the houses whose solids may reach into a region, apart from their foundations'.
fn reaching(region: CellBox) -> CellBox {
    let margin = reach(Cell::default()).min.0.abs();
    CellBox::new(region.min - margin, region.size + 2 * margin)
}

/// Whether a box reaches into any house, or any house's details or supports.
pub(super) fn meets_a_house(build: &Build, bounds: Bounds) -> bool {
    let region = CellBox::covering(bounds);
    build.has_houses_in(region)
        || within(build, reaching(region))
            .flat_map(|house| fittings(build, house, region))
            .any(|own| own.overlaps(bounds))
}

/// All the parts of houses that may reach into a region.
pub(crate) fn solids_in(build: &Build, region: CellBox) -> impl Iterator<Item = Solid> {
    let near =
        if build.has_landscape() { reaching(region).union(foundation::reaching(region)) } else { reaching(region) };
    build.has_houses().then(|| within(build, near)).into_iter().flatten().flat_map(move |house| {
        let (own, mut boxes) = (cells(house.at), Vec::from_iter(fittings(build, house, region)));
        let meets = move |cells: CellBox| cells.intersection(region).is_some();
        if let Some(room) = meets(own).then(|| room(build, house)).flatten() {
            let inside = room.level_solids().chain(WALLS.into_iter().flat_map(|side| room.wall_solids(side, false)));
            boxes.extend(inside.map(|own| own.shifted(centre(house))));
        }
        let over = CellBox::new(house.at + IVec3::Y * (SIZE - 1), own.size.with_y(SPIRE_CELLS + 1));
        let tops = meets(over).then(|| top(build, house)).into_iter().flatten();
        let bases = meets(foundation::below(house.at)).then(|| base(build, house)).into_iter().flatten();
        boxes.into_iter().map(Solid::Box).chain(tops).chain(bases)
    })
}

/// The house whose roof may reach into `cell`, which must be empty.
pub(in crate::rules) fn beneath(build: &Build, cell: Cell) -> Option<Block> {
    build.house_at(cell - IVec3::Y * ROOF_CELLS).or_else(|| build.house_at(cell - IVec3::Y * SPIRE_CELLS))
}

/// The distance at which a ray meets a house: its walls from outside or inside, its stairs, its roof or its foundation.
/// Details and supports cannot be aimed at, because they are outside the cells in which a house is looked for.
pub(in crate::rules) fn hit(build: &Build, house: Block, ray: Ray) -> Option<f32> {
    if build.is_cut_away(house) {
        return None;
    }
    let (bounds, is_cut_open) = (cells(house.at).bounds(), build.is_cut_open(house));
    let body = ray.through(bounds).and_then(|span| {
        let is_from_afar =
            span.enter > SEEN_THROUGH && build.house_at(Cell::containing(ray.at(span.enter - 0.01))).is_none();
        if is_from_afar && !is_cut_open {
            return Some(span.enter);
        }
        let room = room(build, house)?;
        // In a cutaway, the walls that stand between the eye and their room are not drawn.
        let drawn = WALLS.into_iter().filter(|side| !is_cut_open || ray.direction().dot(side.normal()) > 0.0);
        let is_shut = |side: Side| {
            build.house_beside(house, side).is_none()
                && (centre(house) + side.normal()).distance(ray.origin()) > SEEN_THROUGH
        };
        let boxes = room.level_solids().chain(drawn.flat_map(|side| room.wall_solids(side, is_shut(side))));
        boxes.filter_map(|own| Solid::Box(own.shifted(centre(house))).hit(ray)).min_by(f32::total_cmp)
    });
    top(build, house).chain(base(build, house)).filter_map(|solid| solid.hit(ray)).chain(body).min_by(f32::total_cmp)
}

/// Where a ray goes in or out by a door before it ends after `distance` metres: the house, and a point just inside.
pub(crate) fn doorway_passed(build: &Build, ray: Ray, distance: f32) -> Option<(Block, Vec3)> {
    // No doorway is passed further off than this, because a door that is not near is shut.
    let reach = (distance - 0.05).min(SEEN_THROUGH + 1.0);
    let points = (0..).map(|step| 0.05 * step as f32).take_while(|&along| along < reach).map(|along| ray.at(along));
    let rooms = points.map(|point| build.house_at(Cell::containing(point)).map(|house| (house, point)));
    let (inside, other) = rooms.clone().zip(rooms.skip(1)).find(|(a, b)| a.is_some() != b.is_some())?;
    inside.or(other).filter(|&(house, point)| !build.is_cut_away(house) && (point.y - centre(house).y).abs() < 0.9)
}

/// The side of a room on which a ray has ended after `distance` metres, if it has ended inside a house. Stairs count as
/// the floor.
pub(crate) fn inner_side(build: &Build, ray: Ray, distance: f32) -> Option<Side> {
    let point = ray.at(distance - 0.005);
    let house = build.house_at(Cell::containing(point))?;
    let depth = |side: &Side| (point - centre(house)).dot(side.normal());
    let is_met = |side: &Side| {
        depth(side) > 0.94 && ray.direction().dot(side.normal()) > 0.0 && build.open_neighbour(house, *side).is_none()
    };
    Some(Side::ALL.into_iter().filter(is_met).max_by(|a, b| depth(a).total_cmp(&depth(b))).unwrap_or(Side::Down))
}

/// Whether a block in these cells would stand on a house's stairs, at the foot of its ladder, or over either's well.
pub(crate) fn is_on_a_stairway(build: &Build, region: CellBox) -> bool {
    let lowered = CellBox::new(region.min - IVec3::Y * SIZE, region.size + IVec3::Y * SIZE);
    build.houses_in(lowered).any(|house| {
        let shaft = way_up(build, house).map(|stairway| stairway.shaft().shifted(centre(house)));
        // The strip reaches a little way into the second row of cells, which stays free for furniture.
        shaft.is_some_and(|Bounds { min, max }| {
            Bounds { min, max: max + Vec3::Y * 1.5 }.grown(-0.21).overlaps(region.bounds())
        })
    })
}

/// The middle of the top of the ladder that feet are on or just above, if they are at a house's ladder.
pub(crate) fn ladder_at(build: &Build, feet: Vec3) -> Option<Vec3> {
    [0.05, -0.3].into_iter().filter_map(|up| build.house_at(Cell::containing(feet + Vec3::Y * up))).find_map(|house| {
        let ladder = way_up(build, house).filter(|stairway| matches!(stairway, Stairway::Ladder { .. }))?;
        let shaft = ladder.shaft().shifted(centre(house));
        (shaft.distance_to(feet.with_y(shaft.min.y)) < 0.12).then(|| shaft.centre().with_y(shaft.max.y))
    })
}
