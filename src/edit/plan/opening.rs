//! Doors and windows that cut themselves into a wall, and the wall that comes back when they go.
//!
//! Nothing remembers what was cut out. The wall is made again from the blocks on either side of the opening.

use glam::IVec3;

use super::{Plan, oriented, places_in, tiled};
use crate::build::{Block, Build};
use crate::catalog::Role;
use crate::rules::carry::face_in_sight;
use crate::rules::{ground, pick_support};
use crate::space::{CELL, Cell, CellBox, Ray, Side};

/// Anything thicker than this many cells is a mass and no wall.
const THICKEST: i32 = 4;
/// How many cells a door goes down to find the foot of its wall or of its gap.
const FURTHEST_DROP: i32 = 8;

/// The block in a cell, if it is of a sort that walls and fences are made of.
fn wall_at(build: &Build, cell: Cell) -> Option<Block> {
    build.object_at(cell).filter(|block| {
        let kind = &build.catalog()[block.kind];
        let is_thin = kind.can_follow_land() && kind.joining_sides().has(Side::East);
        (kind.solid().is_some() || is_thin) && !kind.has_role(Role::Opening) && kind.foreign().is_none()
    })
}

/// The cell in which the wall goes on beside some cells, beyond any doors and windows that are next to them.
fn jamb(build: &Build, cells: CellBox, side: Side) -> Option<Cell> {
    let is_an_opening =
        |cell: &Cell| build.object_at(*cell).is_some_and(|own| build.catalog()[own.kind].has_role(Role::Opening));
    let mut beyond = (0..=2 * THICKEST).map(|steps| cells.beside(side).min + side.step() * steps);
    beyond.find(|cell| !is_an_opening(cell)).filter(|&cell| wall_at(build, cell).is_some())
}

/// A side of a wall on which somebody stands, with the level direction along the wall.
#[derive(Clone, Copy)]
struct Facing {
    front: Side,
    along: Side,
}

impl Facing {
    fn new(front: Side) -> Self {
        Self { front, along: Side::along(2 - front.axis(), true) }
    }

    /// The cells, within the layer that is nearest to the front.
    fn front_layer(self, cells: CellBox) -> CellBox {
        cells.beside(self.front).shifted(-self.front.step())
    }
}

/// Puts a door or a window into the gap that a line of sight passes through, or else into the wall that it ends on.
pub(crate) fn inserted(build: &Build, held: Block, sight: Ray, reach: f32) -> Option<Plan> {
    build.catalog()[held.kind].has_role(Role::Opening).then_some(())?;
    let hit = pick_support(build, sight, reach);
    let plan = into_a_gap(build, held, sight, hit.map_or(reach, |hit| hit.distance)).or_else(|| {
        let hit = hit?;
        into_a_wall(build, held, wall_at(build, hit.block?.at)?, sight, hit.distance)
    })?;
    let cleared = build.without(plan.removed.iter().copied());
    plan.added.iter().all(|&block| cleared.has_room_for(block)).then_some(plan)
}

/// As many of an opening as close a hole, at the hole's front.
fn closing(build: &Build, held: Block, hole: CellBox, facing: Facing) -> Option<Vec<Block>> {
    let turned = Block { orientation: oriented(Side::Up, facing.front.opposite()), ..held };
    tiled(turned, facing.front_layer(hole), build.catalog()).map(Vec::from_iter)
}

fn into_a_gap(build: &Build, held: Block, sight: Ray, reach: f32) -> Option<Plan> {
    let (kind, direction) = (&build.catalog()[held.kind], sight.direction());
    let (width, height) = (kind.size().x, kind.size().y);
    // A pane is narrower than the gap that one cube leaves, so two go in side by side.
    let widest = width.max(2);
    let row_through = |cell: Cell, facing: Facing| {
        let to_the_wall = |side: Side| {
            let end = (0..=widest).find(|&steps| build.object_at(cell + side.step() * steps).is_some())?;
            wall_at(build, cell + side.step() * end).map(|_| end - 1).filter(|&free| free >= 0)
        };
        let (before, after) = (to_the_wall(facing.along.opposite())?, to_the_wall(facing.along)?);
        let row =
            CellBox::new(cell - facing.along.step() * before, IVec3::ONE + facing.along.step() * (before + after));
        (width..=widest).contains(&(before + after + 1)).then_some(row)
    };
    let facings = [0, 2].into_iter().filter(|&axis| direction[axis].abs() > 0.3);
    let facings = facings.map(|axis| Facing::new(Side::along(axis, direction[axis] < 0.0)));
    let (index, cell, facing, row) = sight.walk(reach).enumerate().find_map(|(index, crossing)| {
        facings.clone().find_map(|facing| Some((index, crossing.cell, facing, row_through(crossing.cell, facing)?)))
    })?;
    // Somebody who stands in a passage is not aiming at its mouth.
    (index > 0).then_some(())?;
    let rows_like_it = |step: IVec3| {
        let is_alike = |&rise: &i32| row_through(cell + step * rise, facing) == Some(row.shifted(step * rise));
        (1..=FURTHEST_DROP).take_while(is_alike).count() as i32
    };
    let (below, above) = (rows_like_it(IVec3::NEG_Y), rows_like_it(IVec3::Y));
    let spare = Some(below + 1 + above - height).filter(|&spare| spare >= 0)?;
    let rise = if kind.open_state().is_some() { 0 } else { (below - height / 2).clamp(0, spare) };
    let hole = CellBox::new(row.min + IVec3::Y * (rise - below), row.size.with_y(height));
    Some(Plan::exchanging(Vec::new(), closing(build, held, hole, facing)?))
}

fn into_a_wall(build: &Build, held: Block, wall: Block, sight: Ray, distance: f32) -> Option<Plan> {
    let (catalog, kind) = (build.catalog(), &build.catalog()[held.kind]);
    let facing = Facing::new(face_in_sight(build, wall, sight).filter(|side| side.axis() != 1)?);
    let (unit, inwards) = (wall.cells(catalog), -facing.front.step());
    let point = sight.at(distance) / CELL;
    let front = facing.front_layer(unit);
    let aimed = Cell(point.floor().as_ivec3().clamp(front.min.0, front.end() - 1));
    let thickness = (1..=THICKEST).find(|&depth| wall_at(build, aimed + inwards * depth).is_none())?;

    // The hole is made of whole blocks of the wall.
    let wanted = (IVec3::ONE + facing.along.step() * (kind.size().x - 1)).with_y(kind.size().y);
    let mut size = (wanted + unit.size - 1) / unit.size * unit.size;
    size[facing.front.axis()] = thickness;
    let lengths = ((point - size.as_vec3() / 2.0 - unit.min.0.as_vec3()) / unit.size.as_vec3()).round().as_ivec3();
    let mut centred = unit.min + lengths * unit.size;
    centred.0[facing.front.axis()] = aimed.0.min((aimed + inwards * (thickness - 1)).0)[facing.front.axis()];
    let is_a_door = kind.open_state().is_some();
    if is_a_door {
        let is_above_the_floor = |cell: &Cell| {
            wall_at(build, *cell).is_some()
                && [-1, thickness].iter().all(|&depth| !ground::is_filled(build, *cell + inwards * depth))
        };
        let foot = (0..=FURTHEST_DROP).map(|drop| aimed - IVec3::Y * drop).take_while(is_above_the_floor).last()?;
        centred.0.y = wall_at(build, foot)?.at.0.y;
    }

    let is_cuttable = |hole: &CellBox| {
        let is_whole = |block: Block| wall_at(build, block.at).is_some() && hole.encloses(block.cells(catalog));
        let lowest_row = facing.front_layer(CellBox::new(hole.min, hole.size.with_y(1)));
        let has_jambs =
            [facing.along, facing.along.opposite()].iter().all(|&side| jamb(build, lowest_row, side).is_some());
        let leads_through = hole.beside(facing.front.opposite()).cells().all(|cell| wall_at(build, cell).is_none());
        // A door may be higher than its wall, but a window is all within it.
        let is_covered = is_a_door || build.count_occupied(*hole) == hole.volume();
        has_jambs && leads_through && is_covered && build.objects_in(*hole).all(is_whole)
    };
    let rises: &[i32] = if is_a_door { &[0] } else { &[0, 1, -1] };
    let offsets = rises.iter().flat_map(|&rise| [0, 1, -1].map(|aside| facing.along.step() * aside + IVec3::Y * rise));
    let hole = offsets.map(|offset| CellBox::new(centred + offset * unit.size, size)).find(is_cuttable)?;
    Some(Plan::exchanging(build.objects_in(hole).collect(), closing(build, held, hole, facing)?))
}

/// Takes a door or a window out and closes the wall, if it is in one.
pub(crate) fn taken_out(build: &Build, opening: Block) -> Option<Plan> {
    let kind = &build.catalog()[opening.kind];
    (kind.has_role(Role::Opening) && opening.weld.is_none()).then_some(())?;
    // A pane joins whichever way its wall runs, however it is turned.
    let fronts = [Side::South, Side::East].into_iter().take(if kind.size().x == 1 { 2 } else { 1 });
    fronts.map(|own| Facing::new(opening.orientation.side(own))).find_map(|facing| closed(build, opening, facing))
}

fn closed(build: &Build, opening: Block, facing: Facing) -> Option<Plan> {
    let catalog = build.catalog();
    let (cells, along) = (opening.cells(catalog), facing.along.axis());
    let jambs = [jamb(build, cells, facing.along.opposite())?, jamb(build, cells, facing.along)?];
    let unit = wall_at(build, jambs[0])?.cells(catalog);

    let thickness_towards = |side: Side| {
        let goes_on = |&depth: &i32| jambs.iter().all(|&jamb| wall_at(build, jamb + side.step() * depth).is_some());
        side.step() * (1..THICKEST).take_while(goes_on).count() as i32
    };
    let through = [facing.front, facing.front.opposite()].map(|side| cells.shifted(thickness_towards(side)));
    let through = through[0].union(through[1]);
    let first = (through.min.0 - unit.min.0).div_euclid(unit.size);
    let count = (through.end() - unit.min.0 + unit.size - 1).div_euclid(unit.size) - first;
    let hole = CellBox::new(unit.min + first * unit.size, count * unit.size);

    let is_part_of_it = |block: &Block| block.kind == opening.kind && hole.encloses(block.cells(catalog));
    let removed: Vec<_> = build.objects_in(hole).filter(is_part_of_it).collect();
    let cleared = build.without(removed.iter().copied());
    let like_the_jamb = |place: IVec3| {
        let at = hole.min + place * unit.size;
        let mut in_the_jamb = at;
        in_the_jamb.0[along] = unit.min.0[along];
        let model =
            wall_at(build, in_the_jamb).filter(|own| own.cells(catalog) == CellBox::new(in_the_jamb, unit.size))?;
        Some(model.pristine().moved_to(at)).filter(|&block| cleared.has_room_for(block))
    };
    let added: Vec<_> = places_in(count).filter_map(like_the_jamb).collect();
    (!added.is_empty()).then_some(Plan::exchanging(removed, added))
}

/// Moves a door or a window to where a plan puts it, and closes the wall that it leaves. The plan was made for the
/// build without it.
pub(crate) fn moved(build: &Build, opening: Block, mut arrival: Plan) -> Plan {
    let catalog = build.catalog();
    let is_clear = |wall: &Block| {
        let in_the_way = |other: &Block| other.cells(catalog).intersection(wall.cells(catalog)).is_some();
        !arrival.added.iter().any(in_the_way)
    };
    // An opening that is put back into its own gap, or beside it, needs that gap.
    let departure = taken_out(build, opening).filter(|plan| plan.added.iter().all(is_clear));
    let departure = departure.unwrap_or(Plan::exchanging(vec![opening], Vec::new()));
    arrival.removed.extend(departure.removed);
    arrival.added.extend(departure.added);
    arrival
}
