//! How much of the sky and of lamps reaches each cell.
//!
//! Light is derived from a build and never saved. A cell with nothing opaque above it has the whole sky. From such
//! cells, and from every fire and lamp, light spreads through open cells and fades with each step, so that it goes
//! round corners but never through a wall. It reaches 8 m at most. A room of a house is lit by its own windows,
//! doors and lamps, which reach 4 m.
//!
//! ```
//! use blockyard::edit::{Edit, Editor};
//! use blockyard::files::{Document, Packs};
//! use blockyard::light::Light;
//! use blockyard::space::Cell;
//!
//! let text = r#"(version: 1, blocks: [(kind: "slab", at: (8, 3, 8))])"#;
//! let mut editor = Editor::new(Document::from_ron(text, &Packs::default())?.build);
//! let mut light = Light::of(editor.build());
//! let sky_under_the_slab = |light: &Light| light.at(Cell::new(9, 0, 9)).map_or(0.0, |brightness| brightness.sky);
//! assert!(sky_under_the_slab(&light) < 0.7);
//!
//! let slab = editor.build().block_at(Cell::new(9, 3, 9)).ok_or("no slab")?;
//! editor.apply(Edit::Remove(slab))?;
//! light.update(editor.build());
//! assert_eq!(sky_under_the_slab(&light), 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod flood;
mod grid;
mod lamps;
mod levels;
mod opacity;
mod rooms;
#[cfg(test)]
mod tests;

use flood::Flood;
use glam::{Vec3, Vec4};
pub(crate) use grid::{Evenness, LightGrid};
use lamps::Lamps;
use opacity::OpaqueCells;
pub(crate) use rooms::{ROOM_REACH, RoomLight};

use crate::build::Build;
use crate::catalog::house::SIZE;
use crate::space::{Cell, CellBox};

/// How many lamps' cells are changed in one flood. This bounds the memory that a flood takes.
const LAMPS_AT_ONCE: usize = 256;

/// If a change and all that lies under it have more cells than this, it is quicker to begin again than to take light
/// back.
const MAX_CELLS_UPDATED: u64 = 2_000_000;

/// The light at one place, in linear units from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Brightness {
    /// The share of the sky's light that arrives. It does not depend on the time of day.
    pub sky: f32,
    /// The red, green and blue of the fires and lamps. Each is that of the brightest, and not a sum.
    pub lamps: Vec3,
}

impl Brightness {
    /// The light out of doors and far from any lamp.
    pub const OPEN_SKY: Self = Self { sky: 1.0, lamps: Vec3::ZERO };

    /// The lamps' red, green and blue, and then the sky. Light is blended in this form.
    pub(crate) fn channels(self) -> Vec4 {
        self.lamps.extend(self.sky)
    }

    pub(crate) fn from_channels(channels: Vec4) -> Self {
        Self { sky: channels.w, lamps: channels.truncate() }
    }
}

/// The light in and around a build.
///
/// It takes memory only where there is a block, a shadow or lamp light: 20 kB for each such cube of 16³ cells.
#[derive(Clone, Debug)]
pub struct Light {
    /// The build that the light is right for.
    build: Build,
    grid: LightGrid,
    lamps: Lamps,
    opaque_cells: OpaqueCells,
}

impl Light {
    /// Computes the light of a build from nothing.
    pub fn of(build: &Build) -> Self {
        let (mut grid, mut opaque_cells) = (LightGrid::around(build.cells()), OpaqueCells::default());
        for parcel in build.parcels() {
            opaque_cells.for_each_in(build, parcel.cells(), |cell| grid.add_obstacle(cell));
        }
        let lamps = Lamps::of(build, &mut opaque_cells);
        Flood::new(&mut grid, &lamps).fill();
        Self { build: build.clone(), grid, lamps, opaque_cells }
    }

    /// Makes the light right for `build`, and returns boxes that cover every cell whose light has changed.
    ///
    /// Any build gives the right result. For one that differs from the last by some edits, undos or redos, the cost
    /// follows what those touched, unless they changed the build's size or millions of cells.
    pub fn update(&mut self, build: &Build) -> Vec<CellBox> {
        let with_rooms =
            |cells: CellBox| if build.has_houses_in(cells.grown(1)) { cells.grown(ROOM_REACH + SIZE) } else { cells };
        self.update_sources(build).into_iter().map(with_rooms).collect()
    }

    /// Does what [`Self::update`] does, but the boxes cover only the cells out of doors whose light has changed, and the
    /// houses in which anything has. The rooms around those may be lit differently too.
    pub(crate) fn update_sources(&mut self, build: &Build) -> Vec<CellBox> {
        let shadow = |cells: &CellBox| CellBox::new(cells.min, cells.size.with_y(cells.end().y)).volume();
        let is_small = |differences: &Vec<CellBox>| differences.iter().map(shadow).sum::<u64>() <= MAX_CELLS_UPDATED;
        let Some(differences) = build.differences_from(&self.build).filter(is_small) else {
            let old_extent = std::mem::replace(self, Self::of(build)).grid.extent();
            return vec![old_extent.union(self.grid.extent())];
        };
        let (old, old_grid) = (std::mem::replace(&mut self.build, build.clone()), self.grid.clone());
        // Each flood leaves the light consistent, so taking the parcels one at a time bounds the memory of a large
        // edit.
        for regions in differences.chunk_by(|a, b| a.min.parcel() == b.min.parcel()) {
            let flipped = self.opaque_cells.flipped(build, regions, |cell| self.grid.get(cell).is_none());
            Flood::new(&mut self.grid, &self.lamps).flip(&flipped);
        }
        for changes in self.lamps.changes(&old, build, &differences, &mut self.opaque_cells).chunks(LAMPS_AT_ONCE) {
            let dimmed = self.lamps.apply(changes);
            Flood::new(&mut self.grid, &self.lamps).relight(&dimmed, changes.iter().map(|change| change.cell));
        }
        let indoors = differences.into_iter().filter(|&cells| old.has_houses_in(cells) || build.has_houses_in(cells));
        self.grid.differences_from(&old_grid).into_iter().chain(indoors).collect()
    }

    /// The light in a cell, or `None` if the cell stops light or is underground.
    pub fn at(&self, cell: Cell) -> Option<Brightness> {
        let room = self.room_at(cell).filter(|_| !self.build.is_filled(cell));
        room.map(|room| room.at(cell.centre())).or_else(|| self.grid.at(cell))
    }

    fn room_at(&self, cell: Cell) -> Option<RoomLight> {
        self.build.house_at(cell).map(|house| RoomLight::of(&self.build, Some(&self.grid), house))
    }

    /// The light at a point, blended smoothly from the eight nearest cells. A cell that a wall hides from the point
    /// has no part in it. For the light on a surface, ask half a cell in front of the surface.
    pub fn sample(&self, point: Vec3) -> Brightness {
        let indoors = self.room_at(Cell::containing(point)).map(|room| room.at(point));
        indoors.or_else(|| self.grid.sample(point)).unwrap_or_default()
    }

    /// Each cell that gives light, with that light's linear colour, in no set order.
    pub(crate) fn lamps(&self) -> impl Iterator<Item = (Cell, Vec3)> {
        self.lamps.cells().map(|cell| (cell, self.lamps.at(cell).linear().truncate()))
    }

    pub(crate) fn grid(&self) -> &LightGrid {
        &self.grid
    }
}
