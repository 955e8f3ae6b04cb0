//! Where a build keeps its water: the sea's level, and a bit for each cell of a pond.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Build, Rows, set_bits};
use crate::space::{Cell, CellBox, PARCEL, ParcelPos};

/// The cells of all the ponds. A clone shares each parcel's bits until either changes them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ponds(FxHashMap<ParcelPos, PondParcel>);

#[derive(Clone, Debug, Default, PartialEq)]
struct PondParcel {
    rows: Arc<Rows>,
    count: u32,
}

impl Ponds {
    fn contains(&self, cell: Cell) -> bool {
        let at = cell.local().as_usizevec3();
        self.0.get(&cell.parcel()).is_some_and(|parcel| parcel.rows[at.y][at.z] >> at.x & 1 == 1)
    }

    /// Fills a dry cell, or drains a full one.
    pub(super) fn set(&mut self, cell: Cell, is_full: bool) {
        let (parcel, at) = (self.0.entry(cell.parcel()).or_default(), cell.local().as_usizevec3());
        Arc::make_mut(&mut parcel.rows)[at.y][at.z] ^= 1 << at.x;
        parcel.count = if is_full { parcel.count + 1 } else { parcel.count - 1 };
        if parcel.count == 0 {
            self.0.remove(&cell.parcel());
        }
    }

    /// Moves every cell by a whole number of parcels.
    pub(super) fn shift(&mut self, cells: IVec3) {
        self.0 = self.0.drain().map(|(pos, parcel)| ((pos.origin() + cells).parcel(), parcel)).collect();
    }

    /// The cells that are in only one of the two.
    pub(super) fn differences_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Cell> {
        let parcels = self.0.keys().chain(other.0.keys().filter(|pos| !self.0.contains_key(pos)));
        parcels.filter(|pos| self.0.get(pos) != other.0.get(pos)).flat_map(move |&pos| {
            let [own, theirs] = [self, other].map(|ponds| ponds.0.get(&pos));
            let row = |parcel: Option<&PondParcel>, y: usize, z: usize| parcel.map_or(0, |parcel| parcel.rows[y][z]);
            cells_of(pos, move |y, z| row(own, y, z) ^ row(theirs, y, z))
        })
    }
}

/// The cells of a parcel whose bits `row` sets.
fn cells_of(pos: ParcelPos, row: impl Fn(usize, usize) -> u32) -> impl Iterator<Item = Cell> {
    let rows = (0..PARCEL).flat_map(|y| (0..PARCEL).map(move |z| (y, z)));
    rows.flat_map(move |(y, z)| set_bits(row(y as usize, z as usize)).map(move |x| pos.origin() + IVec3::new(x, y, z)))
}

impl Build {
    /// The height in cells below which every open cell holds water, out to the horizon. It is 0 if there is no sea.
    pub fn sea(&self) -> u16 {
        self.sea
    }

    pub(crate) fn has_water(&self) -> bool {
        self.sea > 0 || self.has_ponds()
    }

    pub(crate) fn has_ponds(&self) -> bool {
        !self.ponds.0.is_empty()
    }

    /// Whether a cell is part of a pond. A fence or a reed may stand in it.
    pub(crate) fn is_pond(&self, cell: Cell) -> bool {
        self.has_ponds() && self.ponds.contains(cell)
    }

    /// The cells of ponds in a region, in an order that depends only on where they are.
    pub(crate) fn pond_cells_in(&self, region: CellBox) -> impl Iterator<Item = Cell> {
        let parcels = self.has_ponds().then(|| region.parcels()).into_iter().flatten();
        let cells = parcels.filter_map(|pos| self.ponds.0.get(&pos).map(|own| cells_of(pos, |y, z| own.rows[y][z])));
        cells.flatten().filter(move |&cell| region.contains(cell))
    }

    /// The parcels that hold any part of a pond, in no set order.
    pub(crate) fn pond_parcels(&self) -> impl Iterator<Item = ParcelPos> {
        self.ponds.0.keys().copied()
    }
}
