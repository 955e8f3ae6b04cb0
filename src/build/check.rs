//! What must hold before a block is added, a build is resized or an operation from elsewhere is replayed.

use glam::IVec3;

use super::{Block, Build, LayerName, MAX_BLOCKS, MAX_PARCELS, NamedBlock, Objection, Op, Pattern, Refusal};
use crate::catalog::Kind;
use crate::space::{Cell, CellBox, PARCEL, Side};

impl Build {
    /// Checks that `repeat` equal blocks may be added side by side.
    pub(crate) fn check(&self, block: Block, repeat: IVec3) -> Result<(), Refusal> {
        if !self.catalog.is_current(block.kind) {
            return Err(Refusal::NoSuchKind);
        }
        self.check_fit(block, repeat)
    }

    /// The block's kind, if the catalog has it and it has the block's state, height and details.
    ///
    /// A program can set a block's kind to any other, so this comes before anything is looked up by those.
    pub(crate) fn kind_of(&self, block: Block) -> Result<&Kind, Refusal> {
        let can_have_block = |kind: &&Kind| {
            kind.has_state(block.state)
                && kind.parts().is_empty()
                && block.squashed <= kind.elasticity()
                && kind.house().is_none_or(|style| style.has(block.details))
        };
        self.catalog.get(block.kind).filter(can_have_block).ok_or(Refusal::NoSuchKind)
    }

    /// Checks all but whether the kind is the version that has the name.
    fn check_fit(&self, block: Block, repeat: IVec3) -> Result<(), Refusal> {
        let (kind, catalog) = (self.kind_of(block)?, self.catalog());
        if kind.is_upright() && block.orientation.up() != Side::Up {
            return Err(Objection::NotUpright.to(block, catalog));
        }
        if block.weld.is_some() && !kind.is_weldable() {
            return Err(Objection::NotWeldable.to(block, catalog));
        }
        if block.at.0.y < 0 {
            return Err(Objection::Underground.to(block, catalog));
        }
        let size = block.room(catalog).size;
        let region = CellBox::new(block.at, size.saturating_mul(repeat));
        if !self.cells().encloses(region) {
            return Err(Objection::Outside.to(block, catalog));
        }
        if self.count() + repeat.as_u64vec3().element_product() > MAX_BLOCKS {
            return Err(Refusal::TooManyBlocks);
        }
        if !self.layer(LayerName::of(kind)).can_spread_into(region) {
            return Err(Refusal::TooSpreadOut);
        }
        if let Some(old) = self.first_clash(kind, region) {
            let new = Pattern::of(block, size).block_over(Cell(old.at.0.max(block.at.0)));
            return Err(Objection::Overlaps(NamedBlock::new(old, catalog)).to(new, catalog));
        }
        Ok(())
    }

    /// A block in a region with which a block of this kind may not share a cell. Nearly always there is none.
    #[inline]
    fn first_clash(&self, kind: &Kind, region: CellBox) -> Option<Block> {
        let is_vacant = if kind.is_flat() { self.flats.is_vacant(region) } else { self.is_vacant(region) };
        if is_vacant { None } else { self.clashes(kind, region).next() }
    }

    /// Checks that the new size is allowed, and that any layers to be removed are empty.
    pub(super) fn check_resize(&self, side: Side, layers: i32) -> Result<(), Refusal> {
        let axis = side.axis();
        if side == Side::Down || !(1..=MAX_PARCELS[axis]).contains(&self.size()[axis].saturating_add(layers)) {
            return Err(Refusal::Size);
        }
        if layers < 0 {
            let mut lost = self.cells();
            lost.size[axis] = -layers * PARCEL;
            if side.is_positive() {
                lost.min.0[axis] = self.cells().size[axis] - lost.size[axis];
            }
            if self.pond_cells_in(lost).next().is_some() || (side == Side::Up && i32::from(self.sea) > lost.min.0.y) {
                return Err(Refusal::Size);
            }
            if let Some(block) = self.blocks_in(lost).chain(self.flats_in(lost)).next() {
                return Err(Objection::Outside.to(block, self.catalog()));
            }
        }
        Ok(())
    }

    /// Checks that the build is as an operation expects to find it.
    pub(super) fn check_op(&self, op: Op) -> Result<(), Refusal> {
        let is_there = |block| if self.holds(block) { Ok(()) } else { Err(Refusal::NoSuchBlock) };
        match op {
            // An undo restores the blocks of a kind's older version before it gives that version its name back.
            Op::Add(block) => self.check_fit(block, IVec3::ONE),
            Op::Remove(block) => is_there(block),
            Op::Detail(house, details, _) => is_there(house).and(self.kind_of(Block { details, ..house }).map(drop)),
            Op::Rename { from, to } => {
                let owner = self.catalog.get(to).and_then(|kind| self.catalog.find(kind.name()));
                if owner == Some(from) { Ok(()) } else { Err(Refusal::NoSuchKind) }
            }
            Op::Gravity(on) if on == self.gravity => Err(Refusal::AlreadyAnswered),
            Op::Hour { from, .. } if from != self.hour => Err(Refusal::AlreadyAnswered),
            Op::Gravity(_) | Op::Hour { .. } => Ok(()),
            Op::Resize(side, layers) => self.check_resize(side, layers),
            Op::Sea { from, .. } if from != self.sea => Err(Refusal::AlreadyAnswered),
            Op::Sea { to, .. } if i32::from(to) > self.cells().size.y => Err(Refusal::SeaTooHigh(self.cells().size.y)),
            Op::Pond { cell, .. } if !self.cells().contains(cell) => Err(Refusal::NoHollow(cell)),
            Op::Pond { cell, is_full } if is_full == self.is_pond(cell) => Err(Refusal::AlreadyAnswered),
            Op::Sea { .. } | Op::Pond { .. } => Ok(()),
        }
    }
}
