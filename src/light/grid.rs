//! Where light is kept: a sparse grid of cells, and the height of the roof over each column.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles, Vec4};

use super::Brightness;
use super::levels::{Levels, RANGE};
use crate::build::MAX_PARCELS;
use crate::space::{CELL, Cell, CellBox, PARCEL};

/// The edge of a chunk, in cells.
const CHUNK: i32 = 16;
const _: () = assert!(RANGE <= CHUNK, "the grid has a margin of one chunk for the light that leaves the build");

/// The levels of each cell, ordered by Y, then Z, then X. An opaque cell has `None`.
type Chunk = [Option<Levels>; CHUNK.pow(3) as usize];

/// The light of a build's cells and of a margin around them. A clone shares its chunks until either changes them, so a
/// snapshot for another thread is cheap.
#[derive(Clone, Debug)]
pub(crate) struct LightGrid {
    extent: CellBox,
    /// The towers, ordered by Z and then X. One in which nothing has been set is `None`, and has the open sky.
    towers: Vec<Option<Arc<Tower>>>,
}

/// The chunks that stand on one square of the ground.
#[derive(Clone, Debug)]
struct Tower {
    /// A chunk in which nothing has been set is `None`, and its cells are open and dark.
    chunks: [Option<Arc<Chunk>>; (MAX_PARCELS.y * PARCEL / CHUNK + 1) as usize],
    /// For each column, the height just above its highest opaque cell. A cell that is at or above this has the open sky,
    /// whatever its chunk says.
    roofs: [u16; CHUNK.pow(2) as usize],
}

static EMPTY_TOWER: Tower = Tower { chunks: [const { None }; _], roofs: [0; _] };

/// How the light varies among some cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evenness {
    /// None of the cells is open.
    Opaque,
    /// Every open cell has this light.
    Even(Brightness),
    Uneven,
}

/// Where a cell is kept.
#[derive(Clone, Copy)]
struct Address {
    tower: usize,
    chunk: usize,
    cell: usize,
    column: usize,
}

impl LightGrid {
    /// A grid with nothing in it, for a build with these cells.
    pub(super) fn around(build: CellBox) -> Self {
        let margin = IVec3::new(CHUNK, 0, CHUNK);
        let extent = CellBox::new(build.min - margin, build.size + margin + CHUNK);
        Self { extent, towers: vec![None; (extent.size.xz() / CHUNK).element_product() as usize] }
    }

    /// The cells that are kept. Any other cell above the ground has the open sky and no lamp light.
    pub(crate) fn extent(&self) -> CellBox {
        self.extent
    }

    #[inline]
    fn address(&self, cell: Cell) -> Option<Address> {
        let (at, size) = (cell.0.wrapping_sub(self.extent.min.0).as_uvec3(), self.extent.size.as_uvec3());
        at.cmplt(size).all().then(|| {
            let edge = CHUNK as u32;
            let (chunk, within) = (at / edge, at % edge);
            Address {
                tower: (chunk.z * (size.x / edge) + chunk.x) as usize,
                chunk: chunk.y as usize,
                cell: ((within.y * edge + within.z) * edge + within.x) as usize,
                column: (within.z * edge + within.x) as usize,
            }
        })
    }

    #[inline]
    fn tower(&self, address: Address) -> &Tower {
        self.towers[address.tower].as_deref().unwrap_or(&EMPTY_TOWER)
    }

    #[inline]
    fn tower_mut(&mut self, address: Address) -> &mut Tower {
        Arc::make_mut(self.towers[address.tower].get_or_insert_with(|| Arc::new(EMPTY_TOWER.clone())))
    }

    /// Each tower, with the cells of its lowest layer.
    fn squares(&self) -> impl Iterator<Item = (CellBox, &Option<Arc<Tower>>)> {
        let squares = CellBox::new(Cell(self.extent.min.0 / CHUNK), (self.extent.size / CHUNK).with_y(1)).cells();
        squares.map(|square| CellBox::new(Cell(square.0 * CHUNK), IVec3::new(CHUNK, 1, CHUNK))).zip(&self.towers)
    }

    /// Squares of the ground, outside which no column has a roof.
    pub(super) fn roofed_squares(&self) -> Vec<CellBox> {
        self.squares().filter(|(_, tower)| tower.is_some()).map(|(square, _)| square).collect()
    }

    /// The levels in a cell, or `None` if the cell is opaque or underground.
    #[inline(always)]
    pub(super) fn get(&self, cell: Cell) -> Option<Levels> {
        let Some(address) = self.address(cell) else { return (cell.0.y >= 0).then_some(Levels::OPEN_SKY) };
        let tower = self.tower(address);
        let stored = tower.chunks[address.chunk].as_ref().map_or(Some(Levels::DARK), |chunk| chunk[address.cell])?;
        Some(with_the_sky(stored, cell.0.y, tower.roofs[address.column]))
    }

    /// What [`Self::get`] gives for the cells that are some steps from `cell`. No step is longer than one cell on any
    /// axis.
    #[inline]
    pub(super) fn get_around<const N: usize>(&self, cell: Cell, steps: &[IVec3; N]) -> [Option<Levels>; N] {
        let (mut levels, within) = ([None; N], cell.0 & (CHUNK - 1));
        if within.min_element() > 0
            && within.max_element() < CHUNK - 1
            && let Some(address) = self.address(cell)
            && let tower = self.tower(address)
            && let Some(chunk) = &tower.chunks[address.chunk]
        {
            // All the cells are in one chunk, so their addresses follow from the first.
            for (levels, &IVec3 { x, y, z }) in levels.iter_mut().zip(steps) {
                let roof = tower.roofs[address.column.wrapping_add_signed((z * CHUNK + x) as isize)];
                let stored = chunk[address.cell.wrapping_add_signed(((y * CHUNK + z) * CHUNK + x) as isize)];
                *levels = stored.map(|stored| with_the_sky(stored, cell.0.y + y, roof));
            }
        } else {
            levels.iter_mut().zip(steps).for_each(|(levels, &step)| *levels = self.get(cell + step));
        }
        levels
    }

    /// Sets a cell's levels, or makes it opaque, and leaves its column's roof as it is. A cell outside the grid is ignored.
    #[inline]
    pub(super) fn set(&mut self, cell: Cell, levels: Option<Levels>) {
        if let Some(address) = self.address(cell) {
            Arc::make_mut(self.tower_mut(address).chunks[address.chunk].get_or_insert_with(dark_chunk))[address.cell] =
                levels;
        }
    }

    /// Makes a cell opaque and raises its column's roof over it, in a grid that has no light yet.
    pub(super) fn add_obstacle(&mut self, cell: Cell) {
        self.set(cell, None);
        self.set_roof(cell.0.xz(), self.roof(cell.0.xz()).max(cell.0.y + 1));
    }

    pub(super) fn roof(&self, column: IVec2) -> i32 {
        self.address(Cell::new(column.x, 0, column.y))
            .map_or(0, |address| self.tower(address).roofs[address.column].into())
    }

    pub(super) fn set_roof(&mut self, column: IVec2, height: i32) {
        if let Some(address) = self.address(Cell::new(column.x, 0, column.y))
            && self.tower(address).roofs[address.column] != height as u16
        {
            self.tower_mut(address).roofs[address.column] = height as u16;
        }
    }

    /// For each chunk that has been set since `older` was cloned, the smallest box that holds the cells that differ.
    pub(super) fn differences_from(&self, older: &Self) -> Vec<CellBox> {
        fn is_shared<T>(own: &Option<Arc<T>>, old: &Option<Arc<T>>) -> bool {
            own.as_ref().map(Arc::as_ptr) == old.as_ref().map(Arc::as_ptr)
        }
        let towers = self.squares().zip(&older.towers).filter(|((_, own), old)| !is_shared(own, old));
        let unshared = towers.flat_map(|((square, own), old)| {
            let [own, old] = [own, old].map(|tower| &tower.as_deref().unwrap_or(&EMPTY_TOWER).chunks);
            let chunks = (0..).zip(own.iter().zip(old)).filter(|(_, (own, old))| !is_shared(own, old));
            chunks.map(move |(y, _)| square.min + IVec3::Y * y * CHUNK)
        });
        let differing = |corner: Cell| {
            let row_starts = CellBox::new(corner, IVec3::new(1, CHUNK, CHUNK)).cells();
            let ends = row_starts
                .filter(|&start| self.row(start, CHUNK as usize) != older.row(start, CHUNK as usize))
                .flat_map(|start| {
                    let row = (0..CHUNK).map(move |x| start + IVec3::X * x);
                    let mut differing = row.filter(|&cell| self.get(cell) != older.get(cell));
                    [differing.next(), differing.next_back()]
                });
            ends.flatten().map(|cell| CellBox::new(cell, IVec3::ONE)).reduce(CellBox::union)
        };
        unshared.filter_map(differing).collect()
    }

    /// What is stored for some cells in a row along X, and the roofs over them. They must all be in one chunk.
    #[inline]
    fn row(&self, start: Cell, length: usize) -> Option<(&[Option<Levels>], &[u16])> {
        const DARK_ROW: &[Option<Levels>] = &[Some(Levels::DARK); CHUNK as usize];
        let address = self.address(start)?;
        let tower = self.tower(address);
        let stored = tower.chunks[address.chunk].as_ref().map_or(DARK_ROW, |chunk| &chunk[address.cell..]);
        Some((&stored[..length], &tower.roofs[address.column..][..length]))
    }

    /// See [`Light::at`](super::Light::at).
    #[inline]
    pub(crate) fn at(&self, cell: Cell) -> Option<Brightness> {
        self.get(cell).map(|levels| Brightness::from_channels(levels.linear()))
    }

    pub(crate) fn evenness(&self, cells: CellBox) -> Evenness {
        let mut first_open = None;
        let mut differs = |levels: Levels| levels != *first_open.get_or_insert(levels);
        let (min, end) = (cells.min.0.with_y(cells.min.0.y.max(0)), cells.end());
        let mut x = min.x;
        while x < end.x {
            // These cells of a row are in one chunk, or are all outside the grid.
            let length = (end.x - x).min(CHUNK - (x & (CHUNK - 1))) as usize;
            for y in min.y..end.y {
                for z in min.z..end.z {
                    let is_uneven = match self.row(Cell::new(x, y, z), length) {
                        Some((stored, roofs)) => stored
                            .iter()
                            .zip(roofs)
                            .any(|(stored, &roof)| stored.is_some_and(|stored| differs(with_the_sky(stored, y, roof)))),
                        None => differs(Levels::OPEN_SKY),
                    };
                    if is_uneven {
                        return Evenness::Uneven;
                    }
                }
            }
            x += length as i32;
        }
        first_open.map_or(Evenness::Opaque, |levels| Evenness::Even(Brightness::from_channels(levels.linear())))
    }

    /// See [`Light::sample`](super::Light::sample). There is no answer if all the eight cells are opaque.
    pub(crate) fn sample(&self, point: Vec3) -> Option<Brightness> {
        // Every point further out than this has the same light.
        let reach = self.extent.grown(1).bounds();
        let point = point.max(reach.min).min(reach.max);
        let own = Cell::containing(point);
        let offset = (point - own.centre()) / CELL;
        let (towards_the_point, far_weights) = (offset.signum().as_ivec3(), offset.abs());
        let is_inside_a_block = self.get(own).is_none();

        // Each bit of a corner's number is a step along one axis, from the point's own cell towards the point.
        let (mut is_reached, mut sum, mut total_weight) = ([false; 8], Vec4::ZERO, 0.0);
        for corner in 0..8 {
            let steps = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            let Some(levels) = self.get(own + steps * towards_the_point) else { continue };
            let follows_a_reached_corner = [1, 2, 4].iter().any(|bit| is_reached[(corner & !bit) as usize]);
            if corner == 0 || is_inside_a_block || follows_a_reached_corner {
                is_reached[corner as usize] = true;
                let weight = Vec3::select(steps.cmpeq(IVec3::ONE), far_weights, 1.0 - far_weights).element_product();
                // An open cell always counts for something, even if the point is at the centre of an opaque one.
                let weight = weight.max(1e-6);
                sum += weight * levels.linear();
                total_weight += weight;
            }
        }
        (total_weight > 0.0).then(|| Brightness::from_channels(sum / total_weight))
    }
}

/// The levels of a cell at height `y`, given what is stored for it and its column's roof.
#[inline]
fn with_the_sky(stored: Levels, y: i32, roof: u16) -> Levels {
    if y >= i32::from(roof) { Levels(stored.0.with_w(u8::MAX)) } else { stored }
}

#[cold]
fn dark_chunk() -> Arc<Chunk> {
    Arc::new([Some(Levels::DARK); _])
}
