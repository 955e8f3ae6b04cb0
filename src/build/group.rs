//! Blocks that are carried, turned and put down together.

use std::sync::Arc;

use glam::IVec3;

use super::{Block, Refusal};
use crate::catalog::Catalog;
use crate::space::{Cell, CellBox, Orientation, Side};

/// One block or many, each at a place. A clone or a move shares the blocks, and costs nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    cells: CellBox,
    contents: Arc<Contents>,
}

/// The blocks of a group, with their places measured from its minimum corner.
#[derive(Debug, PartialEq, Eq)]
struct Contents {
    blocks: Vec<Block>,
    /// Boxes that cover exactly the blocks.
    shape: Vec<CellBox>,
}

impl Group {
    /// The group of these blocks, unless there are none.
    pub fn new(blocks: impl IntoIterator<Item = Block>, catalog: &Catalog) -> Option<Self> {
        let mut blocks: Vec<_> = blocks.into_iter().collect();
        let cells = blocks.iter().map(|block| block.room(catalog)).reduce(CellBox::union)?;
        blocks.iter_mut().for_each(|block| block.at = block.at - cells.min.0);
        let mut shape: Vec<CellBox> = Vec::new();
        for room in blocks.iter().map(|block| block.room(catalog)) {
            match shape.last_mut() {
                Some(run) if run.beside(Side::East) == CellBox::new(room.min, room.size.with_x(1)) => {
                    *run = run.union(room)
                }
                _ => shape.push(room),
            }
        }
        Some(Self { cells, contents: Arc::new(Contents { blocks, shape }) })
    }

    /// The group of one block.
    pub fn of(block: Block, catalog: &Catalog) -> Self {
        let (cells, own) = (block.room(catalog), block.moved_to(Cell::default()));
        Self { cells, contents: Arc::new(Contents { blocks: vec![own], shape: vec![own.room(catalog)] }) }
    }

    /// The blocks, in the order in which they were given.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block> + Clone {
        self.contents.blocks.iter().map(|block| block.moved_to(block.at + self.cells.min.0))
    }

    /// The smallest box that holds them all.
    pub fn cells(&self) -> CellBox {
        self.cells
    }

    /// The same group with its minimum corner somewhere else.
    pub fn moved_to(&self, at: Cell) -> Self {
        Self { cells: CellBox::new(at, self.cells.size), contents: self.contents.clone() }
    }

    /// The group turned or mirrored, with the same minimum corner. An upright kind cannot be tipped.
    pub fn transformed(&self, by: Orientation, catalog: &Catalog) -> Result<Self, Refusal> {
        if by.up() != Side::Up
            && let Some(upright) = self.blocks().find(|block| catalog[block.kind].is_upright())
        {
            return Err(Refusal::NotUpright(format!("the {}", catalog[upright.kind].name())));
        }
        let own = CellBox::new(Cell::default(), self.cells.size);
        let contents = Contents {
            blocks: self.contents.blocks.iter().map(|block| block.transformed(own, by, catalog)).collect(),
            shape: self.contents.shape.iter().map(|&cells| by.cells(cells, own)).collect(),
        };
        Ok(Self { cells: CellBox::new(self.cells.min, by.size(own.size)), contents: Arc::new(contents) })
    }

    /// The same group with each block changed in some way that leaves its cells alone.
    pub(crate) fn restyled(&self, change: impl FnMut(Block) -> Block) -> Self {
        let blocks = self.contents.blocks.iter().copied().map(change).collect();
        Self { cells: self.cells, contents: Arc::new(Contents { blocks, shape: self.contents.shape.clone() }) }
    }

    pub(crate) fn first(&self) -> Block {
        let first = self.contents.blocks[0];
        first.moved_to(first.at + self.cells.min.0)
    }

    /// The block, if there is only one.
    pub(crate) fn single(&self) -> Option<Block> {
        (self.contents.blocks.len() == 1).then(|| self.first())
    }

    pub(crate) fn size(&self) -> IVec3 {
        self.cells.size
    }

    /// Boxes that cover exactly the blocks, measured from the minimum corner.
    pub(crate) fn shape(&self) -> &[CellBox] {
        &self.contents.shape
    }

    /// Whether the two groups occupy exactly the same cells.
    pub(crate) fn coincides_with(&self, other: &Self) -> bool {
        self.cells == other.cells && self.shape() == other.shape()
    }
}
