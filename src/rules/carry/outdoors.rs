//! Where a carried block goes when the player aims at land or water. Nobody has to level a site first: what is built
//! takes the cells that it needs from the land.

use glam::{IVec3, Vec3};

use super::Search;
use crate::build::{Block, Build, Group};
use crate::catalog::house::WALLS;
use crate::rules::{ground, house, land, pick_support, water};
use crate::space::{Cell, CellBox, Ray, Side};

/// How many cells above the water's level a house stands on its quay.
const QUAY: i32 = 1;

/// How something goes onto land and water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bearing {
    /// It is dug into a slope, and stands in the surface of water.
    Built,
    /// It is land, which takes nothing from other land.
    Land,
    /// It goes down to the ground, as a plant or a coin does.
    Rooted,
    /// It lies on top of water.
    Path,
}

impl Bearing {
    pub(super) fn of(build: &Build, group: &Group) -> Self {
        match &build.catalog()[group.first().kind] {
            _ if group.blocks().all(|block| build.catalog()[block.kind].is_land()) => Self::Land,
            _ if group.single().is_none() => Self::Built,
            kind if kind.is_path() => Self::Path,
            kind if kind.is_flat() || kind.nature().is_some() => Self::Rooted,
            _ => Self::Built,
        }
    }
}

impl Search<'_> {
    /// The place on the water or the gentle land that `sight` meets within `reach`, if there is such a place.
    pub(super) fn on_land_or_water(self, sight: Ray, reach: f32) -> Option<Cell> {
        if !self.build.has_landscape() {
            return None;
        }
        let hit = pick_support(self.build, sight, reach);
        if hit.is_some_and(|hit| self.lattice == 1 && house::inner_side(self.build, sight, hit.distance).is_some()) {
            return None;
        }
        let water = water::hit(self.build, sight, hit.map_or(reach, |hit| hit.distance));
        let (distance, floor) = match (water.filter(|_| self.bearing != Bearing::Rooted), hit) {
            (Some((distance, Cell(surface))), _) => match self.bearing {
                Bearing::Path => (distance, surface.y),
                _ if self.lattice > 1 => (distance, surface.y + QUAY),
                _ => (distance, surface.y - 1),
            },
            (None, Some(hit)) => match hit.block {
                None => (hit.distance, 0),
                Some(block) if self.build.catalog()[block.kind].house().is_some() && self.lattice > 1 => {
                    return self.beside_a_house(sight, hit.distance, block);
                }
                Some(block) if !self.build.is_land(block.at) || self.bearing != Bearing::Built => return None,
                Some(land) => match land::open_side(self.build, land.at, sight.direction()) {
                    Side::Down => return None,
                    // A house is dug into a cliff too, where any other block goes against it.
                    side if side == Side::Up || self.lattice > 1 => (hit.distance, land.at.0.y + 1),
                    _ => return None,
                },
            },
            (None, None) => return None,
        };
        let point = sight.at(distance);
        let over_the_build = self.build.cells().contains(Cell(Cell::containing(point).0.with_y(0)));
        let at = match self.lattice {
            1 => self.kept_inside(Cell(self.centred_on(point).0.with_y(floor))),
            _ => self.site_for_a_house(point, floor),
        };
        (over_the_build && (self.fits(at) || self.can_be_dug_in(at))).then_some(at)
    }

    /// The place against an aimed house, if land is in the way there.
    fn beside_a_house(self, sight: Ray, distance: f32, house: Block) -> Option<Cell> {
        let at = self.lattice_place(sight.at(distance - 0.01), Some(house));
        self.can_be_dug_in(at).then_some(at)
    }

    /// The place for a house around a point whose ground or quay is at the height `floor`. It is high enough for the
    /// land to be level with one of its walls, unless it has a neighbour whose storeys it must line up with.
    fn site_for_a_house(self, point: Vec3, floor: i32) -> Cell {
        let at = Cell(self.lattice_place(point, None).0.with_y(floor));
        let footprint = CellBox::new(at, self.size.with_y(1));
        let heights = footprint.cells().map(|cell| ground::surface(self.build, cell).0.y);
        let height = heights.max().unwrap_or(floor).clamp(floor, floor + 2);
        let beside = WALLS.into_iter().flat_map(|side| {
            house::within(
                self.build,
                CellBox::new(at - IVec3::Y * self.lattice, self.size.with_y(3 * self.lattice)).beside(side),
            )
        });
        let lined_up = beside.map(|neighbour| height - 1 + (neighbour.at.0.y - height + 1).rem_euclid(self.lattice));
        Cell(at.0.with_y(lined_up.min().unwrap_or(height)))
    }

    /// Whether the block could be put at `at` if the land and nature there gave way.
    pub(super) fn can_be_dug_in(self, at: Cell) -> bool {
        self.bearing == Bearing::Built
            && self.build.has_landscape()
            && self.build.cells().encloses(CellBox::new(at, self.size))
            && self.body.is_none_or(|body| self.holds_for_shape(at, |cells| body.intersection(cells).is_none()))
            && self.holds_for_shape(at, |cells| self.build.is_unbuilt(cells))
    }
}
