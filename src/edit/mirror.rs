//! Symmetry: an edit together with its mirror image.

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::Edit;
use crate::build::{Block, Build, Group, Op, Weld};
use crate::rules::land;
use crate::rules::weld::piece;
use crate::space::{CellBox, Orientation, Side};

/// An upright plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mirror {
    axis: usize,
    halves: i32,
}

impl Mirror {
    /// The plane that exchanges east and west, this many half cells from the origin.
    pub fn east_west(halves: i32) -> Self {
        Self { axis: 0, halves }
    }

    /// The plane that exchanges north and south, this many half cells from the origin.
    pub fn north_south(halves: i32) -> Self {
        Self { axis: 2, halves }
    }

    /// The plane's axis, and how far along that it is, in cells.
    pub(crate) fn place(self) -> (usize, f32) {
        (self.axis, self.halves as f32 / 2.0)
    }

    /// The same plane after all blocks have moved.
    pub(crate) fn shifted(self, cells: IVec3) -> Self {
        Self { halves: self.halves + 2 * cells[self.axis], ..self }
    }

    pub(crate) fn image_of(self, mut cells: CellBox) -> CellBox {
        cells.min.0[self.axis] = self.halves.saturating_sub(cells.end()[self.axis]);
        cells
    }

    /// A block's mirror image. A welded block's image gets another number, so that the two pieces stay apart.
    pub(crate) fn image(self, block: Block, build: &Build) -> Block {
        let (room, by) = (block.room(build.catalog()), Orientation::mirror(Side::along(self.axis, true)));
        let weld = block.weld.map(|weld| Weld::new(!weld.get()).unwrap_or(weld));
        Block { at: self.image_of(room).min, weld, ..block.transformed(room, by, build.catalog()) }
    }

    /// The block of the same kind that is where a block's image would be.
    fn twin(self, block: Block, build: &Build) -> Option<Block> {
        let (catalog, image) = (build.catalog(), self.image_of(block.room(build.catalog())));
        build
            .alike_at(&catalog[block.kind], image.min)
            .filter(|twin| twin.kind == block.kind && twin.room(catalog) == image)
    }

    /// These blocks of the build, together with the twin of each that has one and all that is welded to the twin.
    fn with_twins(self, blocks: impl Iterator<Item = Block> + Clone, build: &Build) -> Option<Group> {
        // A block that is not in the build may be of a kind that the build lacks. The plain edit is refused for it.
        blocks.clone().try_for_each(|block| build.find(block).map(drop))?;
        let mut seen: FxHashSet<_> = blocks.clone().map(Block::pristine).collect();
        let mut all: Vec<_> = blocks.clone().collect();
        for twin in blocks.filter_map(|block| self.twin(block, build)) {
            if !seen.contains(&twin.pristine()) {
                all.extend(piece(build, twin).into_iter().filter(|block| seen.insert(block.pristine())));
            }
        }
        Group::new(all, build.catalog())
    }

    /// New blocks, with those of their images that there is room for.
    fn with_images(self, blocks: impl Iterator<Item = Block>, mut build: Build) -> Option<Group> {
        let mut all = Vec::new();
        for block in blocks {
            all.extend(build.parts_of(block).ok()?);
        }
        let add = |build: &mut Build, block: Block| {
            build.displaced_by(block).into_iter().for_each(|old| build.replay(Op::Remove(old)));
            build.add_run(block, IVec3::ONE)
        };
        all.iter().try_for_each(|&block| add(&mut build, block)).ok()?;
        for place in 0..all.len() {
            let mut image = self.image(all[place], &build);
            // The land on the other side may have another height.
            if land::is_followed_by(&build, all[place]) && !build.catalog()[image.kind].is_figure() {
                image = land::set_down(&build, image);
            }
            if build.can_make_room_for(image) && add(&mut build, image).is_ok() {
                all.push(image);
            }
        }
        Group::new(all, build.catalog())
    }

    /// The edit done on both sides of the plane, as far as the other side allows. Edits other than
    /// placing, laying, moving, exchanging, removing, painting, replacing and sculpting stay as they are.
    pub fn doubled(self, edit: Edit, build: &Build) -> Edit {
        let doubled = || match &edit {
            Edit::Place(block) => self.with_images([*block].into_iter(), build.clone()).map(Edit::PlaceGroup),
            Edit::PlaceGroup(group) => self.with_images(group.blocks(), build.clone()).map(Edit::PlaceGroup),
            Edit::Lay(layout) => {
                self.with_images(layout.blocks(build).ok()?.into_iter(), build.clone()).map(Edit::PlaceGroup)
            }
            Edit::Remove(block) => {
                self.with_twins(piece(build, build.find(*block)?).into_iter(), build).map(Edit::RemoveGroup)
            }
            Edit::RemoveGroup(group) => self.with_twins(group.blocks(), build).map(Edit::RemoveGroup),
            Edit::Paint(group, colour) => Some(Edit::Paint(self.with_twins(group.blocks(), build)?, *colour)),
            Edit::Replace(group, block) => Some(Edit::Replace(self.with_twins(group.blocks(), build)?, *block)),
            Edit::MoveGroup(from, to) if from != to => {
                let is_paired = |both: &Group| both.blocks().len() == 2 * from.blocks().len();
                let both = self.with_twins(from.blocks(), build).filter(is_paired)?;
                let moved = self.with_images(to.blocks(), build.without(both.blocks())).filter(is_paired)?;
                Some(Edit::MoveGroup(both, moved))
            }
            Edit::Exchange(old, new) => {
                let with_images =
                    |old: Group| self.with_images(new.blocks(), build.without(old.blocks())).map(|both| (old, both));
                // The twins go only if all that takes their place can come, or a wall would be left with a hole.
                let is_whole = |(_, both): &(Group, Group)| both.blocks().len() == 2 * new.blocks().len();
                let whole = with_images(self.with_twins(old.blocks(), build)?).filter(is_whole);
                whole.or_else(|| with_images(old.clone())).map(|(old, new)| Edit::Exchange(old, new))
            }
            Edit::Batch(edits) => {
                Some(Edit::Batch(edits.iter().map(|edit| Edit::Mirrored(self, Box::new(edit.clone()))).collect()))
            }
            Edit::Sculpt(works) => {
                Some(Edit::Sculpt(works.with_images(|cell| self.image_of(CellBox::new(cell, IVec3::ONE)).min)))
            }
            Edit::Continued(edit) => Some(Edit::Continued(Box::new(Edit::Mirrored(self, edit.clone())))),
            _ => None,
        };
        doubled().unwrap_or(edit)
    }
}
