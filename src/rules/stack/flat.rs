//! Flat things, which always lie on a surface, one to a cell.

use glam::{IVec3, Vec3};

use super::fall::Falls;
use crate::build::{Block, Build, MAX_AT_ONCE, Motion, Objection, Place, Refusal, Transaction};
use crate::rules::form_of;
use crate::rules::land::{self, path};
use crate::space::{CELL, Cell, Ray, Side};

/// How many cells a flat thing may slide when it lands on another.
const SLIDE: i32 = 16;
/// The most blocks that are drawn lowered together by [`sag`], as one figure or as figures on top of each other.
pub(crate) const TALLEST_FIGURE: i32 = 12;

/// The flat things on top of a block, and for a house also those on its floor.
pub(super) fn on(build: &Build, block: Block) -> impl Iterator<Item = Block> {
    let (cells, is_a_house) = (block.cells(build.catalog()), build.catalog()[block.kind].house().is_some());
    let floor = is_a_house.then(|| super::underside(cells)).into_iter().flatten();
    let on_top =
        cells.beside(Side::Up).cells().filter(move |&cell| is_a_house || build.wall_beside(cell, Side::Down).is_none());
    build.has_flats().then(|| on_top.chain(floor)).into_iter().flatten().filter_map(|cell| build.flat_at(cell))
}

/// Every flat thing that does not lie on a surface. They are counted first, so a refusal costs no memory.
pub(super) fn all_in_the_air(build: &Build) -> Result<Vec<Block>, Refusal> {
    let is_in_the_air = |flat: &Block| surface_under(build, *flat) != flat.at && !path::is_bridge(build, *flat);
    let in_the_air = || build.flats_in(build.cells()).filter(is_in_the_air);
    if in_the_air().nth(MAX_AT_ONCE).is_some() { Err(Refusal::TooManyAtOnce) } else { Ok(in_the_air().collect()) }
}

/// The cell just above the first surface under `cell`, and the block that forms the surface. The ground has no block.
fn surface(build: &Build, mut cell: Cell) -> (Cell, Option<Block>) {
    loop {
        cell.0.y = build.floor_under(cell);
        match build.facing(cell, Side::Down) {
            Some(around) if build.object_at(cell) == Some(around) => cell.0.y = around.at.0.y,
            under => return (cell, under),
        }
    }
}

/// The place of a flat thing on the highest surface under any of its cells.
fn surface_under(build: &Build, flat: Block) -> Cell {
    let heights = flat.room(build.catalog()).cells().map(|cell| surface(build, cell).0.0.y);
    Cell(flat.at.0.with_y(heights.max().unwrap_or(0)))
}

/// Each flat thing that will move, lowest first, with the cell in which it will land.
pub(super) fn landings(build: &Build, mut flats: Vec<Block>, falls: &Falls) -> Vec<(Block, Cell)> {
    flats.sort_unstable_by_key(|flat| [flat.at.0.y, flat.at.0.z, flat.at.0.x]);
    flats.dedup();
    let landing = |flat: Block| {
        let height_after_the_falls = |cell: Cell| {
            let (cell, under) = surface(build, cell);
            cell.0.y - under.map_or(0, |under| falls.distance(Place::of(under, build.catalog())))
        };
        let height = flat.room(build.catalog()).cells().map(height_after_the_falls).max();
        let floor = Cell(flat.at.0.with_y(height.unwrap_or(0)));
        // A path stops at the surface of water, as a bridge.
        let mut way_down = (floor.0.y..=flat.at.0.y).rev().map(|y| flat.moved_to(Cell(floor.0.with_y(y))));
        (flat, way_down.find(|&flat| path::is_bridge(build, flat)).map_or(floor, |bridge| bridge.at))
    };
    flats.into_iter().map(landing).filter(|(flat, cell)| flat.at != *cell).collect()
}

/// Moves flat things to their landing cells, which must happen after the blocks have landed. A flat thing whose cell is
/// taken slides to the nearest bare surface.
pub(super) fn land(transaction: &mut Transaction, landings: Vec<(Block, Cell)>) -> Result<(), Refusal> {
    landings.iter().try_for_each(|&(flat, _)| transaction.remove(flat))?;
    for (flat, cell) in landings {
        let build = transaction.build();
        let is_alike = |beside: Cell| build.house_at(beside).is_some() == build.house_at(cell).is_some();
        let room = |place: Cell| flat.moved_to(place).room(build.catalog());
        let open = around(cell).filter(|&beside| {
            build.cells().encloses(room(beside)) && !build.has_objects_in(room(beside)) && is_alike(beside)
        });
        let mut places = [cell].into_iter().chain(open.map(|beside| surface_under(build, flat.moved_to(beside))));
        let at = places.find(|&place| build.flats_in(room(place)).next().is_none());
        let block = flat.moved_to(at.ok_or_else(|| Objection::NowhereToFall.to(flat, build.catalog()))?);
        transaction.add(block)?;
        transaction.effects.motions.push(Motion { block, from: flat.at });
    }
    Ok(())
}

/// The cells at the height of `cell` and within `SLIDE` steps of it, nearest first.
fn around(cell: Cell) -> impl Iterator<Item = Cell> {
    let ring = |far: i32| (0..far).flat_map(move |b| [(far - b, b), (-b, far - b), (b - far, -b), (b, b - far)]);
    (1..=SLIDE).flat_map(ring).map(move |(x, z)| cell + IVec3::new(x, 0, z))
}

/// How far below its cells a block is drawn, in metres, so that it does not hover over paving, a stair or a slope. On a
/// slope this may be negative.
pub(crate) fn sag(build: &Build, block: Block) -> f32 {
    let catalog = build.catalog();
    let on_land = |block: Block| land::is_followed_by(build, block).then(|| -land::height_in(build, block.at));
    if !catalog[block.kind].is_flat() && !catalog[block.kind].is_figure() {
        return on_land(block).unwrap_or(0.0);
    }
    let beneath = std::iter::successors(Some(block), |above| build.facing(above.at, Side::Down));
    let figure =
        beneath.clone().skip(1).take(TALLEST_FIGURE as usize).take_while(|under| catalog[under.kind].is_figure());
    if build.has_landscape()
        && let Some(sag) = on_land(figure.last().unwrap_or(block))
    {
        return sag;
    }
    let floor = beneath.skip(1).take(TALLEST_FIGURE as usize).find(|under| !catalog[under.kind].is_figure());
    // A large flat thing may lie on several blocks, so it stays at the top of their cells.
    floor.filter(|_| catalog[block.kind].can_follow_land()).map_or(0.0, |floor| dip(build, floor, block.at))
}

/// How many metres the real surface of a block is below the top of its cells, in the column of `cell`.
pub(crate) fn dip(build: &Build, floor: Block, cell: Cell) -> f32 {
    let catalog = build.catalog();
    if catalog[floor.kind].solid().is_some() {
        return 0.0;
    }
    let (frame, top) = (floor.frame(catalog), floor.cells(catalog).bounds().max.y);
    let down = Ray::new(frame.to_own(cell.centre().with_y(top + CELL)), frame.direction_to_own(Vec3::NEG_Y));
    let hits = form_of(build, floor).solids.iter().filter_map(|solid| solid.hit(down));
    hits.min_by(f32::total_cmp).map_or(0.0, |distance| distance - CELL)
}
