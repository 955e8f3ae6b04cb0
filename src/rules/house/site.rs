//! Sites: the four walls and the top of a house, each of which has one detail. This module says which details a site
//! allows, and which sites are next to each other.

use glam::{IVec3, Vec3};

use super::foundation::{Foundation, HIGHEST_DOORSTEP, drop_under};
use super::shape::{Cover, cover, cover_at};
use super::{SIZE, above, cells, fixture_at, is_clear, starting_at};
use crate::build::{Block, Build};
use crate::catalog::Solid;
use crate::catalog::house::{Detail, RoofHeight, Spot, Style, WALLS, facing_axes};
use crate::rules::{form_of, ground, water};
use crate::solver::scramble;
use crate::space::{Bounds, CELL, Cell, CellBox, Side};

/// A roof whose ridge is higher than this leaves no room for a detail on the wall behind it.
const HIGHEST_UNDER_A_DETAIL: RoofHeight = 112;

/// One wall, or the top, of the house whose minimum corner is at `at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub at: Cell,
    pub side: Side,
}

/// Where a neighbouring site lies in relation to a given site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bearing {
    /// The next wall in line to the left, as seen from outside.
    Left,
    /// The next wall in line to the right, as seen from outside.
    Right,
    /// The wall above, below or round a corner. For the top of a house, this is the top of the next house.
    Near,
}

/// What a site's surroundings allow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surroundings {
    at: Cell,
    /// The direction in which the site's detail faces.
    pub facing: Side,
    /// The sorts of detail that suit the site. The list is empty if the site is hidden or is under an overhang.
    spots: &'static [Spot],
    /// Whether every cell that a detail could take is empty, so that each detail's own cells need not be checked.
    is_all_clear: bool,
}

impl Site {
    /// The five sites of the house at `at`.
    pub(super) fn all_of(at: Cell) -> impl Iterator<Item = Self> + Clone {
        WALLS.into_iter().chain([Side::Up]).map(move |side| Self { at, side })
    }

    /// The detail that `house` has at this site, as an index into its style's details.
    pub(super) fn choice(self, house: Block) -> u8 {
        house.details.0[self.side as usize]
    }

    /// The detail that can be seen at this site of a house, and the way that it faces. The stored detail may not suit
    /// its site if it is pinned, or while the house or a neighbour is being carried.
    pub(super) fn shown<'a>(self, build: &Build, house: Block, style: &'a Style) -> Option<(&'a Detail, Side)> {
        let detail = Some(&style.details[usize::from(self.choice(house))]).filter(|detail| !detail.faces.is_empty())?;
        let surroundings = self.surroundings(build, style);
        surroundings.allow(build, detail).then_some((detail, surroundings.facing))
    }

    /// A pseudo-random number that depends only on the site's position and side.
    pub(super) fn hash(self) -> u64 {
        self.at.0.to_array().into_iter().fold(self.side as u64, |so_far, part| scramble(so_far ^ part as u64))
    }

    /// The sites that would be next to this one, whether or not their houses exist.
    pub(super) fn neighbours(self) -> impl Iterator<Item = (Bearing, Self)> {
        let site = move |step: IVec3, side: Side| Self { at: self.at + step * SIZE, side };
        let around = match self.side {
            Side::Up => WALLS.map(|side| (Bearing::Near, site(side.step(), Side::Up))).to_vec(),
            out => {
                let right = out.turned_about(Side::Up);
                let mut around =
                    vec![(Bearing::Left, site(-right.step(), out)), (Bearing::Right, site(right.step(), out))];
                around.extend([IVec3::Y, -IVec3::Y].map(|step| (Bearing::Near, site(step, out))));
                around.extend(
                    [right, right.opposite()]
                        .map(|along| (Bearing::Near, site(out.step() + along.step(), along.opposite()))),
                );
                around.extend([right, right.opposite()].map(|side| (Bearing::Near, site(IVec3::ZERO, side))));
                around
            }
        };
        around.into_iter()
    }

    /// The direction in which the site's detail faces. A detail on top of a house faces a side with an eave, if there
    /// is such a side.
    fn facing(self, build: &Build) -> Side {
        if self.side != Side::Up {
            return self.side;
        }
        let mut sides = WALLS;
        sides.rotate_left(self.hash() as usize % WALLS.len());
        sides.into_iter().find(|&side| self.has_eave(build, side)).unwrap_or(sides[0])
    }

    /// Whether a house next to this one has a storey that looks onto this one's top.
    fn is_overlooked(self, build: &Build) -> bool {
        WALLS.into_iter().any(|side| starting_at(build, self.at + (side.step() + IVec3::Y) * SIZE).is_some())
    }

    /// Whether the roof has a free edge on `side`, with no house or other block beside it.
    fn has_eave(self, build: &Build, side: Side) -> bool {
        starting_at(build, self.at + side.step() * SIZE).is_none() && is_clear(build, above(self.at).beside(side))
    }

    /// Looks at the blocks around the site to find what they allow.
    pub(super) fn surroundings(self, build: &Build, style: &Style) -> Surroundings {
        let facing = self.facing(build);
        let (spots, room): (&[_], _) = match self.side {
            Side::Up => match cover(build, self.at, style) {
                Cover::Roof(..) if style.ridge.is_none() => (&[Spot::Roof], above(self.at)),
                Cover::Roof(..) if self.has_eave(build, facing) => (&[Spot::Roof, Spot::Eave], above(self.at)),
                Cover::Roof(..) => (&[Spot::Roof], above(self.at)),
                // A flat roof may have a dome, which would stand in front of a taller neighbour's door.
                Cover::Terrace if style.ridge.is_none() && self.is_overlooked(build) => (&[], above(self.at)),
                Cover::Terrace => (&[Spot::Terrace], above(self.at)),
                Cover::House => (&[], above(self.at)),
            },
            out => (self.wall_spots(build), cells(self.at).beside(out).union(cells(self.at + out.step()).beside(out))),
        };
        Surroundings { at: self.at, facing, spots, is_all_clear: !spots.is_empty() && is_clear(build, room) }
    }

    /// The sorts of detail that suit this site, which must be a wall.
    fn wall_spots(self, build: &Build) -> &'static [Spot] {
        let (front, up) = (self.at + self.side.step() * SIZE, IVec3::Y * SIZE);
        // A wall has no detail if another house hides it, or if it is under an overhang, where an arch may spring from
        // it.
        if starting_at(build, front).is_some() || starting_at(build, front + up).is_some() {
            return &[];
        }
        if let Some(ridge) = cover_at(build, front - up).and_then(Cover::ridge) {
            return if ridge <= HIGHEST_UNDER_A_DETAIL { &[Spot::OverRoof] } else { &[] };
        }
        let doorway = to_world_cells(self.at, self.side, CellBox::new(Cell::new(1, 0, SIZE), IVec3::new(2, 1, 1)));
        let is_low = |block: Block| {
            let frame = block.frame(build.catalog());
            let is_low = |solid: &Solid| matches!(solid, Solid::Box(own) if frame.box_to_world(*own).max.y <= self.at.corner().y + CELL / 4.0);
            build.catalog()[block.kind].sprites.is_empty() && form_of(build, block).solids.iter().all(is_low)
        };
        // A foundation has steps down to land that is a little lower, or else a ledge.
        let foundation = Foundation::of(build, self.at);
        let has_floor = |cell: Cell| {
            ground::is_firm(build, cell - IVec3::Y)
                || foundation.is_some_and(|own| own.has_a_ledge() || drop_under(build, cell) <= HIGHEST_DOORSTEP)
        };
        let is_step = |cell: Cell| {
            has_floor(cell)
                && !water::is_wet(build, cell)
                && fixture_at(build, cell).is_none_or(is_low)
                && fixture_at(build, cell + IVec3::Y).is_none()
        };
        if doorway.cells().all(is_step) {
            &[Spot::Wall, Spot::Doorstep]
        } else if !ground::is_under(build, self.at) && is_clear(build, cells(self.at - IVec3::Y).beside(self.side)) {
            &[Spot::Wall, Spot::Upstairs]
        } else {
            &[Spot::Wall]
        }
    }
}

/// Converts cells that are measured from the minimum corner of a south-facing house to cells of the world, for a house
/// at `house` that faces `facing`.
fn to_world_cells(house: Cell, facing: Side, own: CellBox) -> CellBox {
    let (half, axes) = (Vec3::splat(SIZE as f32 * CELL / 2.0), facing_axes(facing));
    let place = |corner: Vec3| axes * (corner - half) + half + house.corner();
    CellBox::covering(Bounds::new(place(own.bounds().min), place(own.bounds().max)))
}

impl Surroundings {
    /// Whether a detail suits the site and has room there. The plain detail is always allowed.
    pub(super) fn allow(&self, build: &Build, detail: &Detail) -> bool {
        let cells = |own: Option<CellBox>| own.map(|own| to_world_cells(self.at, self.facing, own));
        let has_room = || {
            cells(detail.takes).is_none_or(|cells| is_clear(build, cells))
                && cells(detail.shows_in).is_none_or(|cells| !cells.cells().any(|cell| ground::is_firm(build, cell)))
        };
        detail.on.is_none_or(|spot| self.spots.contains(&spot) && (self.is_all_clear || has_room()))
    }
}
