//! Paths: flat things that grow steps where the land is steep, and a little bridge over water.

use glam::{IVec3, Vec3, vec3};
use rustc_hash::FxHashSet;

use super::{heights_in, is_followed_by, set_down};
use crate::build::{Block, Build};
use crate::catalog::Colour;
use crate::catalog::house::WALLS;
use crate::rules::water;
use crate::space::{Bounds, CELL, Cell, CellBox, Line, Side};

/// Land that rises by more than this many metres across a cell gets steps.
const STEEP: f32 = 0.2;
/// How many metres a bridge's deck is above the floor of its cell, and its rail above that.
const DECK: f32 = 0.08;
const RAIL: f32 = 0.5;
/// How many metres a bridge's piles go down.
const PILE: f32 = 2.5;
const PLANKS: [Colour; 2] = [Colour::hex(0xc79560), Colour::hex(0xb98a5c)];
const TIMBER: Colour = Colour::hex(0x8a6648);

/// A box of a path's steps or bridge, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    pub bounds: Bounds,
    pub colour: Colour,
}

pub(crate) fn is_at(build: &Build, cell: Cell) -> bool {
    build.flat_at(cell).is_some_and(|flat| build.catalog()[flat.kind].is_path())
}

/// The blocks like `path` that pave a strip from one point to another, wherever nothing lies or stands yet. The strip
/// is `width` cells wide, and follows the ground or the water over it.
pub(crate) fn paving(build: &Build, path: Block, [from, to]: [Vec3; 2], width: i32) -> Vec<Block> {
    let first_cell = |point: Vec3| Cell::snap(point - vec3(1.0, 0.0, 1.0) * width as f32 * CELL / 2.0);
    let line = Line::new(first_cell(from), first_cell(to)).face_to_face();
    let cells = line.flat_map(|first| CellBox::new(first, IVec3::new(width, 1, width)).cells());
    let is_free = |block: &Block| build.has_room_for(*block) && build.block_at(block.at).is_none();
    let mut seen = FxHashSet::default();
    cells
        .map(|cell| set_down(build, path.moved_to(cell)))
        .filter(is_free)
        .filter(|block| seen.insert(block.at))
        .collect()
}

/// Whether a block is a path that lies on water.
pub(crate) fn is_bridge(build: &Build, block: Block) -> bool {
    build.catalog()[block.kind].is_path() && water::has_surface_under(build, block.at)
}

/// What a bridge in a cell is walked on.
pub(crate) fn deck(cell: Cell) -> Bounds {
    Bounds::new(cell.corner(), cell.corner() + vec3(CELL, DECK, CELL))
}

/// The boxes that a block is drawn as, in place of its own model, if it is a path with steps or a bridge.
pub(crate) fn pieces(build: &Build, block: Block) -> Option<Vec<Piece>> {
    if is_bridge(build, block) {
        Some(bridge(build, block.at))
    } else if build.catalog()[block.kind].is_path() && is_followed_by(build, block) {
        steps(block, heights_in(build, block.at))
    } else {
        None
    }
}

/// Two level treads across the slope, each as high as the land under its upper edge.
fn steps(block: Block, [north_west, north_east, south_west, south_east]: [f32; 4]) -> Option<Vec<Piece>> {
    let eastwards = [north_west.midpoint(south_west), north_east.midpoint(south_east)];
    let southwards = [north_west.midpoint(north_east), south_west.midpoint(south_east)];
    let rise = |[from, to]: [f32; 2]| (to - from).abs();
    let (axis, [from, to]) = if rise(eastwards) > rise(southwards) { (0, eastwards) } else { (2, southwards) };
    let tread = |half: u8| {
        let top = from.midpoint(to).max([from, to][usize::from(half)]) + 0.03;
        let (mut min, mut max) = (vec3(0.0, from.min(to) - 0.2, 0.0), vec3(CELL, top, CELL));
        (min[axis], max[axis]) = (f32::from(half) * CELL / 2.0, f32::from(half + 1) * CELL / 2.0);
        Piece { bounds: Bounds::new(min, max).shifted(block.at.corner()), colour: block.colour }
    };
    (rise([from, to]) > STEEP).then(|| vec![tread(0), tread(1)])
}

/// Two planks, with a rail wherever water is beside them. Each length of rail has a post, and every third post is a
/// pile.
fn bridge(build: &Build, at: Cell) -> Vec<Piece> {
    let is_open = |side: &Side| !is_at(build, at + side.step()) && water::is_wet(build, at + side.step() - IVec3::Y);
    let open: Vec<_> = WALLS.into_iter().filter(is_open).collect();
    let middle = at.centre().with_y(at.corner().y);
    let piece = |from: Vec3, to: Vec3, colour| Piece { bounds: Bounds::new(middle + from, middle + to), colour };
    // The planks lie across the way that the bridge runs.
    let across = open.first().map_or(Vec3::X, |side| side.normal().abs()) * CELL / 2.0;
    let plank = |(sign, colour): (f32, Colour)| {
        piece(-across, across + vec3(across.z, 0.0, across.x) * sign + Vec3::Y * DECK, colour)
    };
    let mut pieces: Vec<_> = [-1.0, 1.0].into_iter().zip(PLANKS).map(plank).collect();
    for side in open {
        let (out, along) = (side.normal(), side.turned_about(Side::Up).normal());
        let [low, high] = [RAIL - 0.05, RAIL].map(|height| Vec3::Y * (DECK + height));
        pieces.push(piece(out * 0.2 - along * CELL / 2.0 + low, out * 0.25 + along * CELL / 2.0 + high, PLANKS[1]));
        let (foot, top, half) = if (at.0.x + at.0.z) % 3 == 0 { (-PILE, 1.1 * high, 0.045) } else { (DECK, low, 0.02) };
        let corner = (out + along) * half;
        pieces.push(piece(out * 0.225 - corner + Vec3::Y * foot, out * 0.225 + corner + top, TIMBER));
    }
    pieces
}
