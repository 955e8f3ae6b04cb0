//! Works out from a house's neighbours which pieces each of its wings has.

use std::cell::OnceCell;

use glam::IVec3;

use super::{Foundation, SIZE, above, cells, fixture_at, is_clear, starting_at, style};
use crate::build::Build;
use crate::catalog::house::{Eaves, Foot, RoofHeight, SPIRE_CELLS, Style, Top, Turn, WALLS, Wing, wings};
use crate::rules::ground;
use crate::space::{Cell, CellBox, Side};

/// How much higher than its ridge the middle of a wide roof is, and how high that can be.
const WIDE_RISE: RoofHeight = 24;
const HIGHEST_ROOF: RoofHeight = 148;
const SPIRE: RoofHeight = 240;
/// How many metres a jettied storey stands forward.
const JETTY: f32 = 0.12;

/// What is on top of a house.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cover {
    House,
    /// A pitched roof, with the height of its ridge.
    Roof(RoofHeight, Eaves),
    Terrace,
}

impl Cover {
    pub(super) fn ridge(self) -> Option<RoofHeight> {
        if let Self::Roof(ridge, _) = self { Some(ridge) } else { None }
    }
}

/// What is on top of a house of some style at `at`. If any block other than a house directly on top is in the way of
/// the roof, the top is a terrace.
pub(super) fn cover(build: &Build, at: Cell, style: &Style) -> Cover {
    if !build.is_vacant(above(at)) {
        return if starting_at(build, at + IVec3::Y * SIZE).is_some() { Cover::House } else { Cover::Terrace };
    }
    let has_house = |side: Side| starting_at(build, at + side.step() * SIZE).is_some();
    let has_a_spire = style.has_spires
        && has_house(Side::Down)
        && !WALLS.into_iter().any(has_house)
        && build.is_vacant(CellBox::new(above(at).min, above(at).size.with_y(SPIRE_CELLS)));
    has_a_spire.then_some(SPIRE).or(style.ridge).map_or(Cover::Terrace, |ridge| Cover::Roof(ridge, style.eaves))
}

/// What is on top of the house whose minimum corner is at `at`, if there is such a house.
pub(super) fn cover_at(build: &Build, at: Cell) -> Option<Cover> {
    starting_at(build, at).and_then(|house| style(build, house)).map(|style| cover(build, at, style))
}

/// How many metres one wall of a house stands forward. Only an upper storey's does, and only into empty air.
pub(super) fn jetty(build: &Build, at: Cell, style: &Style, side: Side) -> f32 {
    let has_house = |step: IVec3| starting_at(build, at + step * SIZE).is_some();
    let is_jettied = style.has_jetties
        && has_house(-IVec3::Y)
        && !has_house(side.step() + IVec3::Y)
        && is_clear(build, cells(at).union(cells(at - IVec3::Y)).beside(side));
    if is_jettied { JETTY } else { 0.0 }
}

/// The neighbourhood that decides a house's shape: the house itself, the eight places around it, and the nine places
/// under those.
pub(super) struct Shape<'a> {
    build: &'a Build,
    at: Cell,
    style: &'a Style,
    /// The cover of the house in each place, or `None` where there is no house. The indices are the level (0 for this
    /// house's level, 1 for the level below), then Z + 1, then X + 1.
    covers: [[[Option<Cover>; 3]; 3]; 2],
    /// Whether each house of this level is on a solid floor, once that has been asked. The indices are Z + 1 and X + 1.
    floors: [[OnceCell<bool>; 3]; 3],
}

impl<'a> Shape<'a> {
    /// Looks up the neighbourhood of a house at `at`. The house itself need not be in the build.
    pub(super) fn of(build: &'a Build, at: Cell, style: &'a Style) -> Self {
        let mut covers =
            [0, -1].map(|y| [-1, 0, 1].map(|z| [-1, 0, 1].map(|x| cover_at(build, at + IVec3::new(x, y, z) * SIZE))));
        covers[0][1][1] = Some(cover(build, at, style));
        covers[1][1][1] = covers[1][1][1].map(|_| Cover::House);
        Self { build, at, style, covers, floors: Default::default() }
    }

    /// The cover of the house that is `step` houses away, which must be at this level or the level below.
    fn cover(&self, step: IVec3) -> Option<Cover> {
        self.covers[-step.y as usize][(step.z + 1) as usize][(step.x + 1) as usize]
    }

    /// Whether there is a house `step` houses away.
    fn has_house(&self, step: IVec3) -> bool {
        self.cover(step).is_some()
    }

    /// Whether the house that is `step` houses away has a pitched roof.
    pub(super) fn has_roof(&self, step: IVec3) -> bool {
        matches!(self.cover(step), Some(Cover::Roof(..)))
    }

    /// The height of a point of the roof.
    ///
    /// `towards` leads from the house's centre to the middle of an edge or to a corner, or is zero for the centre
    /// itself. With a Y of −1, the point is on the roofs one storey lower.
    ///
    /// The height depends only on the houses around the point, so all of those houses agree on it, and the lowest of
    /// their styles' ridges counts. A roof stays high against a taller house, and comes down to an eave at a terrace or
    /// where there is no house.
    fn level(&self, towards: IVec3) -> RoofHeight {
        let around =
            [IVec3::Y, IVec3::new(1, 1, 0), IVec3::new(0, 1, 1), IVec3::ONE].map(|mask| self.cover(towards * mask));
        if around.iter().any(|cover| matches!(cover, None | Some(Cover::Terrace))) {
            return 0;
        }
        // The roof rises to its top level only at a point that has nothing but roofs for a metre around.
        let reach = IVec3::ONE - towards.abs().with_y(1);
        let (min, max) =
            (towards.min(IVec3::ZERO).with_y(towards.y) - reach, towards.max(IVec3::ZERO).with_y(towards.y) + reach);
        let ridge_over = |step: Cell| self.cover(step.0).and_then(Cover::ridge);
        let own = around.into_iter().flatten().filter_map(Cover::ridge).min().unwrap_or(0);
        match CellBox::new(Cell(min), max - min + 1).cells().map(ridge_over).min().flatten() {
            Some(lowest) => own.max(lowest.saturating_add(WIDE_RISE).min(HIGHEST_ROOF)),
            None => own,
        }
    }

    pub(super) fn wings(self) -> impl Iterator<Item = Wing> {
        wings().map(move |(out, along)| self.wing(out, along))
    }

    /// What is on top of the wing given by `out` and `along`.
    pub(super) fn top(&self, out: Side, along: Side) -> Top {
        let (ahead, aside) = (out.step(), along.step());
        match self.cover(IVec3::ZERO) {
            Some(Cover::Roof(..)) => Top::Roof([IVec3::ZERO, ahead, ahead + aside].map(|towards| self.level(towards))),
            Some(Cover::Terrace) => Top::Terrace { railed: self.is_railed(out, along) },
            _ => Top::House,
        }
    }

    /// Describes the wing whose wall faces `out`, and whose corner lies in the direction `along`.
    fn wing(&self, out: Side, along: Side) -> Wing {
        let (ahead, aside) = (out.step(), along.step());
        let turn = match (self.has_house(aside), self.has_house(ahead + aside)) {
            (false, _) => Turn::Outer,
            (true, false) => Turn::Straight,
            (true, true) => Turn::Inner,
        };
        let is_walled =
            !self.has_house(ahead) && !cells(self.at).beside(out).cells().all(|cell| self.build.is_opaque(cell));
        let lower_roof = self.has_roof(ahead - IVec3::Y);
        let mut wing = Wing {
            out,
            along,
            wall: is_walled.then_some(turn),
            buried: [ahead, ahead + aside].map(|towards| if lower_roof { self.level(towards - IVec3::Y) } else { 0 }),
            jetty: if is_walled { jetty(self.build, self.at, self.style, out) } else { 0.0 },
            is_jetty_continued: false,
            clear: [false; 2],
            continued: [false; 2],
            crests: [false; 3],
            top: self.top(out, along),
            foot: self.foot(out, along),
        };
        if let Top::Roof([centre, middle, corner]) = wing.top {
            let sum = |a: RoofHeight, b: RoofHeight| u16::from(a) + u16::from(b);
            let is_hip = sum(middle, middle) < sum(centre, corner) && middle == self.level(aside);
            wing.crests =
                [centre < middle.min(corner), is_hip, corner.max(self.level(ahead - aside)) < centre.min(middle)];
        }
        if is_walled {
            // Trim continues past the corner only if the next wall has the same trim, so that wall is found first.
            let (next, next_side) = match turn {
                Turn::Outer => (IVec3::ZERO, along),
                Turn::Straight => (aside, out),
                Turn::Inner => (ahead + aside, along.opposite()),
            };
            let next_at = self.at + next * SIZE;
            wing.is_jetty_continued = wing.jetty > 0.0 && {
                let next_house = starting_at(self.build, next_at).filter(|_| next != IVec3::ZERO);
                let next_style = next_house.and_then(|house| style(self.build, house)).unwrap_or(self.style);
                let corner = self.corner_cell(out, along, 0) + ahead + aside;
                jetty(self.build, next_at, next_style, next_side) > 0.0
                    && (turn != Turn::Outer || is_clear(self.build, CellBox::new(corner, IVec3::new(1, SIZE, 1))))
            };
            let is_alike = [
                self.is_on_solid_floor(next) == self.is_on_solid_floor(IVec3::ZERO)
                    && self.has_house(next - IVec3::Y) == self.has_house(-IVec3::Y),
                self.cover(next) == self.cover(IVec3::ZERO),
            ];
            for (end, height) in [0, SIZE - 1].into_iter().enumerate() {
                let corner = self.corner_cell(out, along, height) + ahead + aside;
                wing.clear[end] = self.is_clear(self.at, out, height);
                let corner_is_free = turn != Turn::Outer || fixture_at(self.build, corner).is_none();
                wing.continued[end] =
                    is_alike[end] && wing.clear[end] == self.is_clear(next_at, next_side, height) && corner_is_free;
            }
        }
        wing
    }

    /// Whether the row of cells in front of a house's wall, `height` cells above its floor, is empty apart from
    /// figures.
    fn is_clear(&self, house: Cell, side: Side, height: i32) -> bool {
        is_clear(self.build, CellBox::new(house + IVec3::Y * height, IVec3::new(SIZE, 1, SIZE)).beside(side))
    }

    /// The cell at the wing's corner, at a height from the house's floor.
    fn corner_cell(&self, out: Side, along: Side, height: i32) -> Cell {
        self.at + (out.step() + along.step()).max(IVec3::ZERO) * (SIZE - 1) + IVec3::Y * height
    }

    /// The two cells along the wing's edge of the house, at a height from its floor.
    fn edge_cells(&self, out: Side, along: Side, height: i32) -> [Cell; 2] {
        let corner = self.corner_cell(out, along, height);
        [corner, corner - along.step()]
    }

    /// Whether a wing of a terrace has a railing. It has one where there is a drop and no block is in the railing's
    /// way.
    fn is_railed(&self, out: Side, along: Side) -> bool {
        let edge = self.edge_cells(out, along, SIZE);
        let is_floor = |cell: Cell| {
            ground::is_firm(self.build, cell + out.step())
                || fixture_at(self.build, cell + out.step() - IVec3::Y).is_some()
        };
        let has_drop = self.has_roof(out.step()) || !edge.into_iter().all(is_floor);
        has_drop && edge.into_iter().all(|cell| is_clear(self.build, CellBox::new(cell, IVec3::new(1, 2, 1))))
    }

    /// Whether the ground, solid blocks or a foundation are under all of the house that is `step` houses away.
    fn is_on_solid_floor(&self, step: IVec3) -> bool {
        let house = self.at + step * SIZE;
        *self.floors[(step.z + 1) as usize][(step.x + 1) as usize].get_or_init(|| {
            cells(house).beside(Side::Down).cells().all(|cell| ground::is_firm(self.build, cell))
                || Foundation::of(self.build, house).is_some()
        })
    }

    /// What is under the wing given by `out` and `along`.
    pub(super) fn foot(&self, out: Side, along: Side) -> Foot {
        if self.has_house(-IVec3::Y) {
            return Foot::House;
        }
        if self.is_on_solid_floor(IVec3::ZERO) {
            return Foot::Ground;
        }
        let has_room = |house: Cell| {
            house.0.y >= 2 && is_clear(self.build, CellBox::new(house - IVec3::Y * 2, IVec3::new(SIZE, 2, SIZE)))
        };
        // A side supports an overhang if it has a neighbour that stands on another house. `from` is the overhanging
        // house, as a step from this house.
        let supports = |side: Side, from: IVec3| {
            self.has_house(from + side.step()) && self.has_house(from + side.step() - IVec3::Y)
        };
        let spans = |side: Side, from: IVec3| supports(side, from) && supports(side.opposite(), from);
        let (here, aside) = (IVec3::ZERO, along.step());
        if has_room(self.at) && supports(out, here) {
            // Where two arches would cross, only the arch from east to west is drawn.
            return match (spans(out, here), spans(along, here)) {
                (true, crossed) if !crossed || out.axis() == 0 => Foot::Arch {
                    runs_on: self.has_house(aside)
                        && spans(out, aside)
                        && has_room(self.at + aside * SIZE)
                        && !self.has_house(aside - IVec3::Y)
                        && out.axis() == 0,
                },
                (false, false) => Foot::Bracket,
                _ => Foot::Air,
            };
        }
        let is_held = WALLS.into_iter().any(|side| supports(side, here));
        let under = |down: i32| self.corner_cell(out, along, -down);
        let floor = (1..=SIZE + 1)
            .find(|&down| ground::contains(self.build, under(down)) || fixture_at(self.build, under(down)).is_some());
        // A post cannot stand on a pitched roof, which it would go through.
        let is_a_roof =
            |cell: Cell| self.build.house_at(cell).and_then(|house| cover_at(self.build, house.at)?.ridge()).is_some();
        match floor.filter(|&down| down > 1 && ground::is_firm(self.build, under(down)) && !is_a_roof(under(down))) {
            Some(down) if !is_held && !self.has_house(out.step()) && !self.has_house(aside) => Foot::Post(down - 1),
            _ => Foot::Air,
        }
    }
}
