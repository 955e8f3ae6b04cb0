//! What a house stands on where the ground is not level under it: a plinth on a slope, and a quay or stilts in water.
//!
//! A foundation is derived like a roof. It takes no cells, but it can be aimed at and walked on.

use glam::{IVec3, Vec3, Vec4, vec3};
use smallvec::SmallVec;

use super::{SIZE, cells, shaped_by, shown_details, starting_at, style};
use crate::build::{Block, Build};
use crate::catalog::house::{Layer, Sink, Spot, Style, WALLS, facing_axes};
use crate::catalog::{Colour, Corner, Paint, side_uv};
use crate::rules::{ground, water};
use crate::space::{Bounds, CELL, Cell, CellBox, Side};

/// The most cells that a foundation goes down.
pub(super) const DEEPEST: i32 = 16;
/// How many cells a quay's ledge or a flight of steps reaches out from the walls.
const REACH: i32 = 4;
/// The most cells that the steps from a door go down.
pub(super) const HIGHEST_DOORSTEP: i32 = 3;
/// The width of the ledge around a house in water, and the rise of a step, in metres.
const LEDGE: f32 = 0.7;
const RISE: f32 = 0.25;

const TIMBER: Paint = Paint { texture: None, colour: Some(Colour::hex(0x7d5c42)), lamp: false };
const DECKING: Paint = Paint { colour: Some(Colour::hex(0xc79560)), ..TIMBER };
const COPING: Paint = Paint { colour: Some(Colour::hex(0xe2d9c6)), ..TIMBER };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Foundation {
    /// Stone walls from a house down to the land under it. On level land they are buried.
    Plinth,
    /// A block of stone with a ledge, for a house in water that has neighbours or a storey above.
    Quay,
    /// A wooden deck on posts, for a lone house in water.
    Stilts,
}

/// One box of a foundation, in metres from the house's centre.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub bounds: Bounds,
    paint: Paint,
    /// Whether a player bumps into it.
    pub is_solid: bool,
}

/// The cells that the foundation of a house at `at` may reach into.
pub(crate) fn below(at: Cell) -> CellBox {
    CellBox::new(at - IVec3::new(REACH, DEEPEST, REACH), IVec3::new(SIZE + 2 * REACH, DEEPEST + 2, SIZE + 2 * REACH))
}

/// The cells of the houses whose foundations may reach into a region.
pub(super) fn reaching(region: CellBox) -> CellBox {
    CellBox::new(region.min - IVec3::new(REACH, 0, REACH), region.size + IVec3::new(2 * REACH, DEEPEST, 2 * REACH))
}

/// The nearest house above a cell whose foundation may be in that cell.
pub(crate) fn over(build: &Build, cell: Cell) -> Option<Block> {
    let mut storeys = (1..=DEEPEST / SIZE).take_while(|_| build.has_landscape() && build.has_houses());
    storeys.find_map(|up| build.house_at(cell + IVec3::Y * up * SIZE))
}

/// Whether there is a ledge to walk on all round a house.
pub(crate) fn has_a_ledge(build: &Build, house: Block) -> bool {
    build.has_water() && Foundation::of(build, house.at).is_some_and(Foundation::has_a_ledge)
}

/// Whether a house at `at` is in water, or less than a storey above it.
pub(crate) fn stands_in_water(build: &Build, at: Cell) -> bool {
    let under = CellBox::new(at - IVec3::Y * SIZE, IVec3::splat(SIZE));
    let is_in_the_sea = build.sea() > 0 && under.min.0.y < build.sea().into();
    is_in_the_sea || (build.has_ponds() && under.cells().any(|cell| build.is_pond(cell)))
}

/// The outlines of the quays that may reach into a region, for the foam around them.
pub(crate) fn waterlines(build: &Build, region: CellBox) -> impl Iterator<Item = Bounds> {
    let quays = shaped_by(build, region).filter(|house| Foundation::of(build, house.at) == Some(Foundation::Quay));
    quays.map(|house| cells(house.at).bounds().grown(LEDGE))
}

/// How many cells there are between a cell's floor and the ground or a solid block under it, up to [`DEEPEST`].
pub(super) fn drop_under(build: &Build, cell: Cell) -> i32 {
    (0..DEEPEST).find(|&down| ground::is_firm(build, cell - IVec3::Y * (down + 1))).unwrap_or(DEEPEST)
}

fn floor_of(at: Cell) -> impl Iterator<Item = Cell> {
    CellBox::new(at, IVec3::new(SIZE, 1, SIZE)).cells()
}

impl Foundation {
    /// The foundation of a house at `at`, which need not be in the build.
    pub(super) fn of(build: &Build, at: Cell) -> Option<Self> {
        if !build.has_landscape() {
            return None;
        }
        let drops: SmallVec<[_; 16]> = floor_of(at).map(|cell| (cell, drop_under(build, cell))).collect();
        let is_over_water =
            |&(cell, drop): &(Cell, i32)| (1..=drop.min(SIZE)).any(|down| water::is_wet(build, cell - IVec3::Y * down));
        let is_over_land = |&(cell, drop): &(Cell, i32)| drop < SIZE && build.is_land(cell - IVec3::Y * (drop + 1));
        if drops.iter().any(is_over_water) {
            let has_neighbours =
                Side::ALL.into_iter().any(|side| starting_at(build, at + side.step() * SIZE).is_some());
            Some(if has_neighbours || !drops.iter().all(is_over_water) { Self::Quay } else { Self::Stilts })
        } else {
            drops.iter().any(is_over_land).then_some(Self::Plinth)
        }
    }

    /// Whether there is a ledge to step onto all round the house.
    pub(super) fn has_a_ledge(self) -> bool {
        self != Self::Plinth
    }

    /// The boxes of a house's plinth, quay or stilts.
    pub(super) fn pieces_of(build: &Build, house: Block) -> Vec<Piece> {
        let found = style(build, house).and_then(|style| Some((style, Self::of(build, house.at)?)));
        found.map(|(style, foundation)| foundation.pieces(build, house, style)).unwrap_or_default()
    }

    fn pieces(self, build: &Build, house: Block, style: &Style) -> Vec<Piece> {
        let depth = floor_of(house.at).map(|cell| drop_under(build, cell)).max().unwrap_or(0);
        // It goes a little further, because the land's slope may be lower than its cells.
        let bottom = -1.0 - (depth + 1).min(house.at.0.y) as f32 * CELL;
        let mut mason = Mason { build, at: house.at, stone: style.stone, bottom, pieces: Vec::new() };
        match self {
            Self::Plinth => mason.add(vec3(-1.03, bottom, -1.03), vec3(1.03, -1.0, 1.03), style.stone),
            Self::Quay => mason.quay(),
            Self::Stilts => mason.stilts(),
        }
        let doors = shown_details(build, house).filter(|(detail, ..)| detail.on == Some(Spot::Doorstep));
        for (detail, side, _) in doors {
            // A row of awnings needs steps only at its entrance, and a style's shop window needs none.
            if detail.door.is_some() || (detail.right.is_empty() && detail.windows.is_empty()) {
                mason.steps(side, self);
            }
        }
        mason.pieces
    }
}

/// Collects the pieces of one house's foundation.
struct Mason<'a> {
    build: &'a Build,
    at: Cell,
    stone: Paint,
    /// The height at which the foundation ends.
    bottom: f32,
    pieces: Vec<Piece>,
}

impl Mason<'_> {
    fn add(&mut self, from: Vec3, to: Vec3, paint: Paint) {
        self.pieces.push(Piece { bounds: Bounds::new(from, to), paint, is_solid: true });
    }

    /// Adds an upright post that nobody bumps into.
    fn post(&mut self, foot: Vec3, top: f32, half_width: f32, paint: Paint) {
        let bounds = Bounds::new(foot - vec3(half_width, 0.0, half_width), (foot + half_width).with_y(top));
        self.pieces.push(Piece { bounds, paint, is_solid: false });
    }

    fn has_house(&self, step: IVec3) -> bool {
        starting_at(self.build, self.at + step * SIZE).is_some()
    }

    fn quay(&mut self) {
        let reach = |side: Side| if self.has_house(side.step()) { 1.0 } else { 1.0 + LEDGE };
        let [min, max] = [[Side::West, Side::North], [Side::East, Side::South]]
            .map(|[x, z]| x.normal() * reach(x) + z.normal() * reach(z));
        // Ledges overlap at an inside corner. Neighbours differ in height by a hair, so that they do not flicker there.
        let hair = 0.002 * (self.at.0.x / SIZE % 2 + self.at.0.z / SIZE % 2 * 2) as f32;
        let set_back = |corner: Vec3| corner - (corner - corner.clamp(Vec3::NEG_ONE, Vec3::ONE)) * 0.08;
        self.add(set_back(min).with_y(self.bottom), set_back(max).with_y(-1.12), self.stone);
        self.add(min.with_y(-1.12), max.with_y(-0.995 + hair), COPING);
        for (side, next) in WALLS.map(|side| (side, side.turned_about(Side::Up))) {
            let corner = side.step() + next.step();
            let is_outer = ![side.step(), next.step(), corner].into_iter().any(|step| self.has_house(step));
            let outside = Cell::containing(cells(self.at).bounds().centre() + corner.as_vec3() * (1.2 + LEDGE));
            if is_outer && !ground::is_firm(self.build, Cell(outside.0.with_y(self.at.0.y - 1))) {
                self.mooring_post(corner.as_vec3() * (1.04 + LEDGE));
            }
        }
    }

    fn mooring_post(&mut self, place: Vec3) {
        self.post(place.with_y(self.bottom), -0.6, 0.08, TIMBER);
        self.post(place.with_y(-0.6), -0.53, 0.095, COPING);
    }

    fn stilts(&mut self) {
        let edge = 1.0 + LEDGE;
        self.add(vec3(-edge, -1.1, -edge), vec3(edge, -0.995, edge), DECKING);
        for (out, along) in WALLS.map(|side| (side.normal(), side.turned_about(Side::Up).normal())) {
            self.mooring_post((out + along) * (edge - 0.06));
            self.post(((out + along) * 0.85).with_y(self.bottom), -1.1, 0.09, TIMBER);
            self.add(
                (out * (edge - 0.16) - along * edge).with_y(-1.24),
                (out * (edge - 0.04) + along * edge).with_y(-1.1),
                TIMBER,
            );
        }
    }

    /// Adds steps from a door, or from the ledge before it, down to the ground or into the water.
    fn steps(&mut self, side: Side, foundation: Foundation) {
        let start = if foundation.has_a_ledge() { 1.0 + LEDGE } else { 1.0 };
        let before = Cell::containing(cells(self.at).bounds().centre() + side.normal() * (start + 0.6));
        let drop = drop_under(self.build, Cell(before.0.with_y(self.at.0.y))).min(HIGHEST_DOORSTEP);
        let (axes, paint) = (facing_axes(side), if foundation == Foundation::Stilts { DECKING } else { self.stone });
        // Before a plinth the first step is level with the door. From a ledge the steps run along the wall.
        for step in 0..2 * drop - i32::from(foundation.has_a_ledge()) {
            let (along, down) = (step as f32 * 0.3, step as f32 * RISE);
            let (from, to) = if foundation.has_a_ledge() {
                (vec3(along - 0.7, -1.0 - RISE - down, start), vec3(along - 0.4, self.bottom, start + 0.6))
            } else {
                (vec3(-0.5, -1.0 - down, start + along), vec3(0.5, self.bottom.min(-1.5 - down), start + along + 0.3))
            };
            let to = if foundation == Foundation::Stilts { to.with_y(from.y - 0.08) } else { to };
            self.add(axes * from, axes * to, paint);
        }
    }
}

impl Piece {
    pub(super) fn draw(self, sink: &mut Sink) {
        for side in Side::ALL.into_iter().filter(|&side| side != Side::Down) {
            let corner = |position: Vec3| {
                let corner =
                    Corner { position, normal: side.normal(), uv: side_uv(side, position / CELL), seam: Vec4::ZERO };
                // Tall faces are darker towards the water or the ground.
                (corner, if position.y < self.bounds.max.y - CELL { 150 } else { u8::MAX })
            };
            sink(Layer::Shell, &self.bounds.face(side).map(corner), self.paint);
        }
    }
}
