//! Lines, walls and boxes of one kind of block.

use glam::IVec3;

use crate::build::{Block, Build, MAX_AT_ONCE, Objection, Refusal};
use crate::rules::land;
use crate::space::{Cell, CellBox, Line, Side};

/// How many cells a wall goes down to meet the land.
const DEEPEST_PLINTH: i32 = 16;

/// The form that blocks are laid in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Straight from the first block to the last.
    Line,
    /// Along that line as seen from above, at every height between the two.
    Wall,
    /// The whole box between them.
    Box,
}

/// Equal blocks side by side, wherever there is room for them.
///
/// On land, fences and flat things follow the slope, and a wall of other blocks goes down to meet it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    shape: Shape,
    first: Block,
    last: Cell,
}

impl Layout {
    /// A layout that starts with `first`. It is a whole number of blocks long, and ends with the block whose
    /// minimum corner is nearest to `last`.
    pub fn new(shape: Shape, first: Block, last: Cell) -> Self {
        Self { shape, first, last }
    }

    /// What [`new`](Self::new) was given.
    pub(crate) fn parts(self) -> (Shape, Block, Cell) {
        (self.shape, self.first, self.last)
    }

    /// As many blocks like this one as a box holds, from its minimum corner.
    pub fn filling(build: &Build, cells: CellBox, block: Block) -> Result<Self, Refusal> {
        build.catalog().get(block.kind).ok_or(Refusal::NoSuchKind)?;
        let size = block.room(build.catalog()).size;
        let count = Some(cells.size / size).filter(|count| count.min_element() > 0).ok_or(Refusal::NoRoom)?;
        // A flat thing covers the floor.
        let count = if build.catalog()[block.kind].is_flat() { count.with_y(1) } else { count };
        Ok(Self::new(Shape::Box, block.moved_to(cells.min), cells.min + (count - 1) * size))
    }

    /// The last block's place, counted in blocks from the first.
    fn span(self, build: &Build) -> IVec3 {
        let last = self.last.0.clamp(IVec3::ZERO, build.cells().end());
        ((last - self.first.at.0).as_vec3() / self.first.room(build.catalog()).size.as_vec3()).round().as_ivec3()
    }

    /// The box that it all lies in.
    pub fn cells(self, build: &Build) -> CellBox {
        let room = self.first.room(build.catalog());
        room.union(room.shifted(self.span(build) * room.size))
    }

    /// Where the last block of its lowest row is.
    pub(crate) fn end(self, build: &Build) -> Cell {
        beside(build, self.first, self.span(build).with_y(0)).at
    }

    /// The blocks that there is room for. It is refused if there is room for none.
    pub fn blocks(self, build: &Build) -> Result<Vec<Block>, Refusal> {
        self.fitting_blocks(build).map_err(Refusal::into_words)
    }

    pub(super) fn fitting_blocks(self, build: &Build) -> Result<Vec<Block>, Refusal> {
        let (catalog, first) = (build.catalog(), self.first);
        catalog.get(first.kind).ok_or(Refusal::NoSuchKind)?;
        if !build.cells().contains(first.at) {
            return Err(Objection::Outside.to(first, catalog));
        }
        let (follows_land, span) = (follows_the_land(build, first), self.span(build));
        let span = if follows_land { span.with_y(0) } else { span };
        let all = CellBox::new(Cell(span.min(IVec3::ZERO)), span.abs() + 1);
        let column = |foot: Cell| CellBox::new(Cell(foot.0.with_y(all.min.0.y)), IVec3::new(1, all.size.y, 1));
        let parts: Vec<_> = match self.shape {
            Shape::Line => Line::new(Cell::default(), Cell(span))
                .face_to_face()
                .map(|cell| CellBox::new(cell, IVec3::ONE))
                .collect(),
            Shape::Wall => Line::new(Cell::default(), Cell(span.with_y(0))).face_to_face().map(column).collect(),
            Shape::Box => vec![all],
        };
        if parts.iter().map(|part| part.volume()).sum::<u64>() > MAX_AT_ONCE as u64 {
            return Err(Refusal::TooManyAtOnce);
        }
        let mut blocks: Vec<_> =
            parts.into_iter().flat_map(CellBox::cells).map(|place| beside(build, first, place.0)).collect();
        if follows_land {
            follow_the_land(build, &mut blocks);
        } else if self.shape == Shape::Wall {
            add_plinth(build, &mut blocks);
        }
        blocks.retain(|&block| belongs_with(build, first, block));
        Some(blocks).filter(|blocks| !blocks.is_empty()).ok_or(Refusal::NoRoom)
    }
}

/// A block like `first` that is so many of its own lengths from it.
pub(super) fn beside(build: &Build, first: Block, lengths: IVec3) -> Block {
    first.shifted(lengths * first.room(build.catalog()).size)
}

/// Whether a row that begins with this block goes up and down with the land.
pub(super) fn follows_the_land(build: &Build, first: Block) -> bool {
    land::is_followed_by(build, first) || build.catalog()[first.kind].is_path()
}

/// Sets a row of blocks down. Each starts from the height of the one before, so that a fence in a cave stays in the cave.
pub(super) fn follow_the_land(build: &Build, blocks: &mut [Block]) {
    let mut height = blocks.first().map_or(0, |first| first.at.0.y);
    for block in blocks {
        *block = land::set_down(build, block.moved_to(Cell(block.at.0.with_y(height))));
        height = block.at.0.y;
    }
}

/// Continues the lowest blocks down to the land.
pub(super) fn add_plinth(build: &Build, blocks: &mut Vec<Block>) {
    let bottom = blocks.iter().map(|block| block.at.0.y).min().filter(|_| build.has_landscape());
    let lowest = blocks.iter().filter(|block| Some(block.at.0.y) == bottom);
    blocks.extend(lowest.flat_map(|&block| plinth_under(build, block)).collect::<Vec<_>>());
}

/// Whether there is room for a block in something that begins with `first`. What begins out of doors stops at houses'
/// walls and does not fill their rooms, and the other way round.
pub(super) fn belongs_with(build: &Build, first: Block, block: Block) -> bool {
    build.can_make_room_for(block)
        && match build.catalog()[block.kind].house() {
            Some(_) => build.is_unbuilt(block.room(build.catalog())),
            None => build.is_indoors(block) == build.is_indoors(first),
        }
}

/// The blocks like this one that reach from it down to land that is not far below.
fn plinth_under(build: &Build, block: Block) -> impl Iterator<Item = Block> {
    let room = block.room(build.catalog());
    let floors =
        room.beside(Side::Down).cells().map(|cell| Cell(cell.0.with_y(build.floor_under(cell + IVec3::Y) - 1)));
    let lowest_land = floors.filter(|&floor| build.is_land(floor)).map(|floor| floor.0.y + 1).min();
    let gap = lowest_land.map(|top| block.at.0.y - top).filter(|&gap| gap <= DEEPEST_PLINTH).unwrap_or(0);
    (1..=(gap + room.size.y - 1) / room.size.y).map(move |down| block.shifted(IVec3::NEG_Y * down * room.size.y))
}
