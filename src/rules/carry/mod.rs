//! Where a carried block lands.
//!
//! A *place* is a cell for the block's minimum corner. Ray Mode and Carry Mode both try the places on a Bresenham line
//! along the line of sight, and neither allocates.

mod aim;
mod grip;
mod outdoors;
#[cfg(test)]
mod tests;

pub(crate) use aim::{face_in_sight, turned_to_the_wall};
use glam::{IVec3, Vec3};
pub(crate) use grip::{Eye, Grip, Steady};
use outdoors::Bearing;

use crate::build::{Block, Build, Group, MAX_PIECE};
use crate::catalog::house::SIZE;
use crate::rules::{REACH, house};
use crate::space::{Bounds, CELL, Cell, CellBox, Line, PARCEL, Ray};

/// How a carried block finds its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// The block goes as far along the line of sight as it can. See [`Search::ray_mode`].
    #[default]
    Ray,
    /// The block is held at a distance from the camera. See [`Search::carry_mode`].
    Carry,
}

/// Why a carried block has no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoPlace {
    /// The player is looking away from the build.
    #[error("that is outside the yard")]
    Outside,
    /// The only free places are where the player is.
    #[error("you are standing in the way; aim further off")]
    Body,
    /// Other blocks or the ground take up every place on the line.
    #[error("there is no room for it here")]
    NoRoom,
    /// What is carried is larger than the build.
    #[error("it is larger than the yard, which the menu can grow")]
    TooLarge,
}

/// A search for a place for one block.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    build: &'a Build,
    /// The size of the box around what is carried, in cells.
    size: IVec3,
    /// The boxes that make up a carried group, measured from its minimum corner. The list is empty if what is carried
    /// is a single box.
    shape: &'a [CellBox],
    /// The cells of the player's body, which the block must keep out of.
    body: Option<CellBox>,
    /// Places are multiples of this many cells.
    lattice: i32,
    /// How what is carried goes onto land and water.
    bearing: Bearing,
    /// Whether what is carried may be put inside a house.
    is_furniture: bool,
}

impl<'a> Search<'a> {
    /// A search for a free box of `size` cells. Each length is clamped to between 1 and the build's own length.
    pub fn new(build: &'a Build, size: IVec3) -> Self {
        Self {
            build,
            size: size.clamp(IVec3::ONE, build.cells().size),
            shape: &[],
            body: None,
            lattice: 1,
            bearing: Bearing::Built,
            is_furniture: false,
        }
    }

    /// A search for a place for a group of any shape. Only the group's shape must be free, so existing blocks may be
    /// inside its bounding box. The place may be inside a house, if the group can be.
    pub fn for_group(build: &'a Build, group: &'a Group) -> Self {
        let shape = if group.shape().len() > 1 { group.shape() } else { &[] };
        let may_be_indoors = |block: Block| {
            build.catalog().get(block.kind).is_some_and(|kind| kind.house().is_none() && !kind.is_landscape())
        };
        let is_furniture =
            build.has_houses() && group.size().y <= SIZE && group.blocks().take(MAX_PIECE).all(may_be_indoors);
        Self { shape, bearing: Bearing::of(build, group), is_furniture, ..Self::new(build, group.size()) }
    }

    /// How many cells to the side the search may look for a place. A shape of many boxes gets less leeway, because each
    /// place costs more to test.
    fn leeway(self) -> i32 {
        match self.shape.len() {
            0..=64 => PARCEL,
            65..=4096 => 2,
            _ => 0,
        }
    }

    /// Returns this search, limited to places that do not overlap the player's body.
    pub fn avoiding(self, body: Bounds) -> Self {
        // The margin lets a block be put right beside, or under, a player who is touching its cell.
        Self { body: Some(CellBox::covering(body.grown(-0.03))), ..self }
    }

    /// Returns this search, limited to places that are multiples of `step` cells. See [`Kind::lattice`].
    ///
    /// [`Kind::lattice`]: crate::catalog::Kind::lattice
    pub fn on_lattice(self, step: i32) -> Self {
        Self { lattice: step.clamp(1, PARCEL), ..self }
    }

    /// Moves the place `at` horizontally so that the X and Z of `at + offset` are multiples of `step`. Returns the
    /// nearest of the four surrounding places that fits, or `at` itself if none does.
    pub(crate) fn lined_up(self, at: Cell, offset: IVec3, step: i32) -> Cell {
        let first = at - (at.0 + offset).rem_euclid(IVec3::splat(step)).with_y(0);
        let corners = [IVec3::ZERO, IVec3::X, IVec3::Z, IVec3::X + IVec3::Z].map(|corner| first + corner * step);
        corners
            .into_iter()
            .filter(|&place| self.fits(place) || (!self.fits(at) && self.can_be_dug_in(place)))
            .min_by_key(|place| place.0.distance_squared(at.0))
            .unwrap_or(at)
    }

    /// Carry Mode: the first place that fits as the block's centre moves from `centre` towards `near`.
    ///
    /// `near` is where the block's centre would be if the block were held at the camera.
    pub fn carry_mode(self, centre: Vec3, near: Vec3) -> Result<Cell, NoPlace> {
        let line = Line::new(self.centred_on(centre), self.centred_on(near));
        self.first_fit(
            line.map(|at| Cell((at.0 + self.lattice / 2).div_euclid(IVec3::splat(self.lattice)) * self.lattice)),
        )
    }

    /// The first of `places` that fits, or the reason why none does.
    fn first_fit(self, places: impl Iterator<Item = Cell> + Clone) -> Result<Cell, NoPlace> {
        places.clone().find(|&at| self.fits(at)).ok_or_else(|| self.why_no_place(places))
    }

    /// Ray Mode: the last place that fits before the first obstacle, going from the player outwards.
    ///
    /// The line of places ends where the block rests on what the ray hits. Blocked places at the start of the line do
    /// not count as obstacles, and neither does anything that the block would only brush against.
    pub fn ray_mode(self, sight: Ray) -> Result<Cell, NoPlace> {
        if let Some(at) = self.on_land_or_water(sight, REACH) {
            return Ok(at);
        }
        if self.lattice > 1 {
            return self.first_fit(self.lattice_in_sight(sight).ok_or(NoPlace::Outside)?);
        }
        let line = self.line_of_sight(sight).ok_or(NoPlace::Outside)?;
        // A room is so small that a wall or the stairs would often stop the block on its way.
        if let Some(end) = self
            .is_furniture
            .then(|| line.clone().last())
            .flatten()
            .filter(|&end| self.build.house_at(end).is_some() && self.fits(end))
        {
            return Ok(end);
        }
        let mut last = None;
        for at in line.clone().skip_while(|&at| !self.is_free(at)) {
            if self.fits(at) {
                last = Some(at);
            } else if !self.can_pass(at, line.main_axis()) {
                break;
            }
        }
        last.ok_or_else(|| self.why_no_place(line))
    }

    /// Whether the block's cells are free at `at`, or would be if the block moved up to half its size at right angles
    /// to the axis `along`.
    fn can_pass(self, at: Cell, along: usize) -> bool {
        let mut slack = ((self.size + 1) / 2).min(IVec3::splat(self.leeway()));
        slack[along] = 0;
        CellBox::new(at - slack, 2 * slack + 1).cells().any(|aside| self.is_free(aside))
    }

    /// Explains why none of the places on a line fits.
    fn why_no_place(self, mut line: impl Iterator<Item = Cell> + Clone) -> NoPlace {
        if line.clone().any(|at| self.is_free(at)) {
            NoPlace::Body
        } else if line.any(|at| self.build.cells().encloses(CellBox::new(at, self.size))) {
            NoPlace::NoRoom
        } else {
            NoPlace::Outside
        }
    }

    /// The place that puts the block's centre nearest to `centre`.
    fn centred_on(self, centre: Vec3) -> Cell {
        Cell::snap(centre - self.size.as_vec3() * CELL / 2.0)
    }

    /// Whether the block at `at` is inside the build and overlaps no other block. The player's body is not considered.
    fn is_free(self, at: Cell) -> bool {
        self.build.cells().encloses(CellBox::new(at, self.size))
            && self.holds_for_shape(at, |cells| self.build.is_vacant(cells) || self.can_share(cells))
    }

    /// Whether a part of what is carried can be in some cells together with what is there: furniture in a room, clear
    /// of its stairs, or a house around the blocks that it would hold.
    fn can_share(self, cells: CellBox) -> bool {
        let (build, catalog) = (self.build, self.build.catalog());
        if self.lattice > 1 {
            let is_held = |block: Block| cells.encloses(block.cells(catalog)) && !catalog[block.kind].is_landscape();
            return !build.has_houses_in(cells) && build.objects_in(cells).all(is_held);
        }
        self.is_furniture
            && !build.has_objects_in(cells)
            && build.is_in_one_room(cells)
            && !house::is_on_a_stairway(build, cells)
    }

    /// Whether `holds` is true of every box of the carried shape when the shape is at `at`.
    ///
    /// The bounding box is tried first as a shortcut, so `holds` must be true of every part of a box if it is true of
    /// the whole box.
    fn holds_for_shape(self, at: Cell, holds: impl Fn(CellBox) -> bool) -> bool {
        holds(CellBox::new(at, self.size))
            || (!self.shape.is_empty() && self.shape.iter().all(|cells| holds(cells.shifted(at.0))))
    }

    /// Whether the block can be put at `at`: its cells are free and clear of the player's body.
    fn fits(self, at: Cell) -> bool {
        self.body.is_none_or(|body| self.holds_for_shape(at, |cells| body.intersection(cells).is_none()))
            && self.is_free(at)
    }
}
