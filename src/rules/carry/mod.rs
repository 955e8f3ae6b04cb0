//! Where a carried block lands.
//!
//! Both modes walk a Bresenham line of the block's minimum corner along the line of sight, and
//! neither allocates.

mod aim;
mod grip;
#[cfg(test)]
mod tests;

use glam::{IVec3, Vec3};
pub(crate) use grip::{Eye, Grip, Steady};

use crate::build::{Build, Group};
use crate::space::{Bounds, CELL, Cell, CellBox, Line, PARCEL, Ray};

/// How a carried block finds its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Ray,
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
    size: IVec3,
    /// The boxes that must be free, where they are more than one.
    shape: &'a [CellBox],
    body: Option<CellBox>,
    lattice: i32,
}

impl<'a> Search<'a> {
    /// A search for `size` free cells, each from 1 to the size of a parcel.
    pub fn new(build: &'a Build, size: IVec3) -> Self {
        Self { build, size: size.clamp(IVec3::ONE, build.cells().size), shape: &[], body: None, lattice: 1 }
    }

    /// A search for a place for a group of any shape, which may go around what is there.
    pub fn for_group(build: &'a Build, group: &'a Group) -> Self {
        let shape = if group.shape().len() > 1 { group.shape() } else { &[] };
        Self { shape, ..Self::new(build, group.size()) }
    }

    /// How many cells aside a place is looked for. Each try of an intricate shape costs more.
    fn leeway(self) -> i32 {
        match self.shape.len() {
            0..=64 => PARCEL,
            65..=4096 => 2,
            _ => 0,
        }
    }

    /// The same search, kept out of the player's body.
    pub fn avoiding(self, body: Bounds) -> Self {
        // The margin lets a block be put right beside, or under, a player who is touching its cell.
        Self { body: Some(CellBox::covering(body.grown(-0.03))), ..self }
    }

    /// The same search, among places that are multiples of `step` cells. See [`Kind::lattice`].
    ///
    /// [`Kind::lattice`]: crate::catalog::Kind::lattice
    pub fn on_lattice(self, step: i32) -> Self {
        Self { lattice: step.clamp(1, PARCEL), ..self }
    }

    /// The nearest fit to `at` that puts the cell `offset` from it on the lines of a lattice, as seen
    /// from above, or else `at` itself.
    pub(crate) fn lined_up(self, at: Cell, offset: IVec3, step: i32) -> Cell {
        let first = at - (at.0 + offset).rem_euclid(IVec3::splat(step)).with_y(0);
        let corners = [IVec3::ZERO, IVec3::X, IVec3::Z, IVec3::X + IVec3::Z].map(|corner| first + corner * step);
        corners
            .into_iter()
            .filter(|&place| self.fits(place))
            .min_by_key(|place| place.0.distance_squared(at.0))
            .unwrap_or(at)
    }

    /// Carry Mode: the first fit from `centre` inwards to `near`, where the block's centre would be
    /// if it were carried at no distance.
    pub fn carry_mode(self, centre: Vec3, near: Vec3) -> Result<Cell, NoPlace> {
        let line = Line::new(self.centred_on(centre), self.centred_on(near));
        self.first_fit(
            line.map(|at| Cell((at.0 + self.lattice / 2).div_euclid(IVec3::splat(self.lattice)) * self.lattice)),
        )
    }

    fn first_fit(self, places: impl Iterator<Item = Cell> + Clone) -> Result<Cell, NoPlace> {
        places.clone().find(|&at| self.fits(at)).ok_or_else(|| self.reason(places))
    }

    /// Ray Mode: the last fit before the first obstacle, from the player outwards.
    ///
    /// The line ends where the block rests on what the exact ray meets. Places that do not fit
    /// before the first that does are skipped, and so are things that the block would only brush.
    pub fn ray_mode(self, sight: Ray) -> Result<Cell, NoPlace> {
        if self.lattice > 1 {
            return self.first_fit(self.lattice_in_sight(sight).ok_or(NoPlace::Outside)?);
        }
        let line = self.line_of_sight(sight).ok_or(NoPlace::Outside)?;
        let mut last = None;
        for at in line.clone().skip_while(|&at| !self.is_free(at)) {
            if self.fits(at) {
                last = Some(at);
            } else if !self.can_pass(at, line.main_axis()) {
                break;
            }
        }
        last.ok_or_else(|| self.reason(line))
    }

    /// Whether the block is free at `at`, or would be within half its size across the line.
    fn can_pass(self, at: Cell, along: usize) -> bool {
        let mut slack = ((self.size + 1) / 2).min(IVec3::splat(self.leeway()));
        slack[along] = 0;
        CellBox::new(at - slack, 2 * slack + 1).cells().any(|aside| self.is_free(aside))
    }

    fn reason(self, mut line: impl Iterator<Item = Cell> + Clone) -> NoPlace {
        if line.clone().any(|at| self.is_free(at)) {
            NoPlace::Body
        } else if line.any(|at| self.build.cells().encloses(CellBox::new(at, self.size))) {
            NoPlace::NoRoom
        } else {
            NoPlace::Outside
        }
    }

    fn centred_on(self, centre: Vec3) -> Cell {
        Cell::snap(centre - self.size.as_vec3() * CELL / 2.0)
    }

    fn is_free(self, at: Cell) -> bool {
        self.build.cells().encloses(CellBox::new(at, self.size)) && self.all(at, |cells| self.build.is_vacant(cells))
    }

    /// Whether something that holds for the parts of a box if it holds for the whole, holds for the shape.
    fn all(self, at: Cell, holds: impl Fn(CellBox) -> bool) -> bool {
        holds(CellBox::new(at, self.size))
            || (!self.shape.is_empty() && self.shape.iter().all(|cells| holds(cells.shifted(at.0))))
    }

    fn fits(self, at: Cell) -> bool {
        self.body.is_none_or(|body| self.all(at, |cells| body.intersection(cells).is_none())) && self.is_free(at)
    }
}
