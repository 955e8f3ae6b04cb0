//! Cells, boxes of cells, and the parcels that group them.

use std::fmt;
use std::ops::{Add, Sub};

use glam::{IVec3, Vec3};

use super::{Bounds, Side};

/// The edge of a cell, in metres.
pub const CELL: f32 = 0.5;
/// The edge of a parcel, in cells.
pub const PARCEL: i32 = 32;

/// One half-metre cube of the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(pub IVec3);

impl Cell {
    /// The cell at these coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self(IVec3::new(x, y, z))
    }

    /// The cell that holds a point.
    pub fn containing(point: Vec3) -> Self {
        Self((point / CELL).floor().as_ivec3())
    }

    /// The cell whose minimum corner is nearest to `corner`.
    ///
    /// Blocks snap by this corner: rounding the centre would leave odd sizes off the grid.
    pub fn snap(corner: Vec3) -> Self {
        Self::containing(corner + CELL / 2.0)
    }

    /// The minimum corner.
    pub fn corner(self) -> Vec3 {
        self.0.as_vec3() * CELL
    }

    /// The middle of the cell.
    pub fn centre(self) -> Vec3 {
        self.corner() + CELL / 2.0
    }

    /// The parcel that this cell is in.
    pub fn parcel(self) -> ParcelPos {
        ParcelPos(self.0 >> PARCEL.ilog2())
    }

    /// The coordinates within the parcel.
    pub(crate) fn local(self) -> IVec3 {
        self.0 & (PARCEL - 1)
    }
}

impl Add<IVec3> for Cell {
    type Output = Self;
    fn add(self, offset: IVec3) -> Self {
        Self(self.0 + offset)
    }
}

impl Sub<IVec3> for Cell {
    type Output = Self;
    fn sub(self, offset: IVec3) -> Self {
        Self(self.0 - offset)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.0.x, self.0.y, self.0.z)
    }
}

/// A parcel's position, counted in parcels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ParcelPos(pub IVec3);

impl ParcelPos {
    /// The parcel's first cell.
    pub fn origin(self) -> Cell {
        Cell(self.0 * PARCEL)
    }

    /// All the parcel's cells.
    pub fn cells(self) -> CellBox {
        CellBox::new(self.origin(), IVec3::splat(PARCEL))
    }
}

/// A box of whole cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellBox {
    /// The first cell.
    pub min: Cell,
    /// The number of cells along each axis.
    pub size: IVec3,
}

impl CellBox {
    /// The box of `size` cells from `min`.
    pub const fn new(min: Cell, size: IVec3) -> Self {
        Self { min, size }
    }

    /// The cells that `bounds` reaches into. Merely touching a cell does not count.
    pub fn covering(bounds: Bounds) -> Self {
        let min = Cell::containing(bounds.min);
        Self::new(min, (bounds.max / CELL).ceil().as_ivec3() - min.0)
    }

    /// The exclusive upper bound of the box on each axis.
    pub fn end(self) -> IVec3 {
        self.min.0 + self.size
    }

    /// The number of cells.
    pub fn volume(self) -> u64 {
        self.size.max(IVec3::ZERO).as_u64vec3().element_product()
    }

    /// The box's bounds in metres.
    pub fn bounds(self) -> Bounds {
        Bounds::new(self.min.corner(), Cell(self.end()).corner())
    }

    /// Whether the cell is in the box.
    pub fn contains(self, cell: Cell) -> bool {
        cell.0.cmpge(self.min.0).all() && cell.0.cmplt(self.end()).all()
    }

    /// Whether all of `other` is in the box.
    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && other.size.cmple(self.end() - other.min.0).all()
    }

    /// The cells in both boxes, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let min = self.min.0.max(other.min.0);
        let size = self.end().min(other.end()) - min;
        (size.min_element() > 0).then_some(Self::new(Cell(min), size))
    }

    /// The smallest box that encloses both boxes.
    pub fn union(self, other: Self) -> Self {
        let min = self.min.0.min(other.min.0);
        Self::new(Cell(min), self.end().max(other.end()) - min)
    }

    /// The box with `cells` more on every side.
    pub fn grown(self, cells: i32) -> Self {
        Self::new(self.min - IVec3::splat(cells), self.size + 2 * cells)
    }

    /// The box moved by `offset`.
    pub fn shifted(self, offset: IVec3) -> Self {
        Self::new(self.min + offset, self.size)
    }

    /// The layer of cells just outside one side.
    pub fn beside(mut self, side: Side) -> Self {
        let axis = side.axis();
        self.min.0[axis] += if side.is_positive() { self.size[axis] } else { -1 };
        self.size[axis] = 1;
        self
    }

    /// Every cell, X varying fastest and Y slowest.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let (min, end) = (self.min.0, self.end());
        std::iter::successors((self.size.min_element() > 0).then_some(self.min), move |&Cell(last)| match last + 1 {
            next if next.x < end.x => Some(Cell(last.with_x(next.x))),
            next if next.z < end.z => Some(Cell::new(min.x, last.y, next.z)),
            next => (next.y < end.y).then_some(Cell(min.with_y(next.y))),
        })
    }

    /// Every parcel that the box reaches into.
    pub fn parcels(self) -> impl Iterator<Item = ParcelPos> {
        let first = self.min.parcel().0;
        let last = Cell(self.end() - 1).parcel().0;
        Self::new(Cell(first), last - first + 1).cells().map(|cell| ParcelPos(cell.0))
    }

    /// Visits each of the box's [`pieces`](Self::pieces). This is quicker than the iterator for a box that lies in one
    /// parcel, as most do.
    pub(crate) fn for_each_piece(self, mut visit: impl FnMut(ParcelPos, Self)) {
        if self.min.parcel() == Cell(self.end() - 1).parcel() && self.size.min_element() > 0 {
            visit(self.min.parcel(), Self::new(Cell(self.min.local()), self.size));
        } else {
            self.pieces().for_each(|(pos, piece)| visit(pos, piece));
        }
    }

    /// The box cut along parcel borders, each piece in its parcel's own coordinates.
    pub(crate) fn pieces(self) -> impl Iterator<Item = (ParcelPos, Self)> {
        self.parcels().filter_map(move |parcel| {
            let piece = self.intersection(parcel.cells())?;
            Some((parcel, Self::new(Cell(piece.min.local()), piece.size)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_and_even_sizes_both_snap_onto_the_grid() {
        let centre = Vec3::new(2.1, 0.3, 2.4);
        let snapped = |size: f32| Cell::snap(centre - size * CELL / 2.0);
        assert_eq!(snapped(1.0), Cell::new(4, 0, 4));
        assert_eq!(snapped(2.0), Cell::new(3, 0, 4));
        assert_eq!(snapped(5.0), Cell::new(2, -2, 2));
    }

    #[test]
    fn negative_cells_belong_to_negative_parcels() {
        let cell = Cell::new(-1, 32, 31);
        assert_eq!(cell.parcel(), ParcelPos(IVec3::new(-1, 1, 0)));
        assert_eq!(cell.local(), IVec3::new(31, 0, 31));
    }

    #[test]
    fn pieces_share_out_a_box_across_parcel_borders() {
        let region = CellBox::new(Cell::new(30, 31, 5), IVec3::new(5, 2, 1));
        let volumes: Vec<_> = region.pieces().map(|(_, piece)| piece.volume()).collect();
        assert_eq!(volumes, [2, 3, 2, 3]);
    }

    #[test]
    fn touching_a_cell_is_not_covering_it() {
        let cells = CellBox::covering(Bounds::new(Vec3::splat(0.5), Vec3::new(1.0, 1.01, 0.6)));
        assert_eq!(cells, CellBox::new(Cell::new(1, 1, 1), IVec3::new(1, 2, 1)));
    }
}
