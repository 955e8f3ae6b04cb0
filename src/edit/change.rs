//! What an edit did, and which sections look different for it.

use std::sync::{Arc, OnceLock};

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::difference::Difference;
use crate::build::{Block, Build, Committed, Effects, Leftover, NewKinds, Op, Transaction};
use crate::catalog::house::SIZE;
use crate::catalog::{Kind, KindId};
use crate::rules::stack::TALLEST_FIGURE;
use crate::rules::{house, land, water};
use crate::space::{Cell, CellBox, LotPos, Section, Side, covering_boxes};

/// What an edit, an undo or a redo did, with all its consequences. A clone shares the contents.
///
/// It holds all that a reader needs to follow the build: the blocks, the [kinds](Self::added_kinds), the
/// [shift](Self::shift) and the [sections to draw again](Self::dirty_sections).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change(Arc<Contents>);

#[derive(Debug, Default)]
struct Contents {
    ops: Vec<Op>,
    effects: Effects,
    new_kinds: NewKinds,
    /// This is worked out when it is first wanted, which a session's thread sees to for a large change.
    footprint: OnceLock<Box<Footprint>>,
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        (&self.ops, &self.effects, &self.new_kinds) == (&other.ops, &other.effects, &other.new_kinds)
    }
}

impl Eq for Contents {}

/// Where a change is, in few enough parts that the game can go through them in a frame.
#[derive(Debug)]
pub(crate) struct Footprint {
    pub sections: Vec<Section>,
    /// Boxes that cover every block that was added or removed or got other details, and all water that came or went.
    pub boxes: Vec<CellBox>,
}

impl Change {
    pub(super) fn new(ops: Vec<Op>, effects: Effects) -> Self {
        Self::committed(Committed { ops, effects, new_kinds: NewKinds::default() })
    }

    /// Commits a transaction.
    pub(crate) fn of(transaction: Transaction) -> Self {
        Self::committed(transaction.commit())
    }

    fn committed(Committed { mut ops, effects, new_kinds }: Committed) -> Self {
        ops.shrink_to_fit();
        Self(Arc::new(Contents { ops, effects, new_kinds, footprint: OnceLock::new() }))
    }

    /// One change with the outcome of several that were made in turn. `build` is as the last of them left it.
    pub(super) fn merged(parts: &[Self], build: &Build) -> Self {
        let ops = Difference::of(parts.iter().flat_map(Self::ops).copied(), build.catalog()).into_ops();
        let (mut effects, mut new_kinds) = (Effects::default(), NewKinds::default());
        let mut later_shift: IVec3 = parts.iter().filter_map(Self::shift).sum();
        for part in parts {
            later_shift -= part.shift().unwrap_or_default();
            effects.extend(part.effects(), later_shift);
            new_kinds.added.extend(part.0.new_kinds.added.iter().cloned());
            new_kinds.named.extend(&part.0.new_kinds.named);
        }
        effects.motions.retain(|motion| build.holds(motion.block));
        Self::committed(Committed { ops, effects, new_kinds })
    }

    pub(crate) fn ops(&self) -> &[Op] {
        &self.0.ops
    }

    pub(crate) fn effects(&self) -> &Effects {
        &self.0.effects
    }

    pub(crate) fn new_kinds(&self) -> &NewKinds {
        &self.0.new_kinds
    }

    /// The change that takes this one back. The kinds that this one added stay.
    pub(super) fn inverse(&self) -> Self {
        Self::new(self.ops().iter().rev().map(|op| op.inverse()).collect(), Effects::default())
    }

    /// The change as a redo makes it: the same, except that its new kinds are in the catalog already.
    pub(super) fn without_new_kinds(&self) -> Self {
        if self.0.new_kinds.is_empty() { self.clone() } else { Self::new(self.ops().to_vec(), self.effects().clone()) }
    }

    /// Whether the blocks, the water, the size and the settings are all as they were. Such a change takes no undo step,
    /// though it may have [added kinds](Self::added_kinds).
    pub fn is_empty(&self) -> bool {
        self.ops().is_empty()
    }

    /// Whether a copy of the build can do without this change: it is empty, and the catalog is as it was too.
    pub(crate) fn is_nothing(&self) -> bool {
        self.is_empty() && self.new_kinds().is_empty()
    }

    /// The blocks that were added.
    pub fn added(&self) -> impl Iterator<Item = Block> {
        self.ops().iter().filter_map(|op| if let Op::Add(block) = op { Some(*block) } else { None })
    }

    /// The blocks that were removed, at the places that they had before any [shift](Self::shift).
    pub fn removed(&self) -> impl Iterator<Item = Block> {
        self.ops().iter().filter_map(|op| if let Op::Remove(block) = op { Some(*block) } else { None })
    }

    /// The kinds that the catalog gained. A viewer may need to load their textures.
    pub fn added_kinds(&self) -> impl Iterator<Item = (KindId, &Kind)> {
        self.0.new_kinds.added.iter().map(|(id, kind)| (*id, &**kind))
    }

    /// If the build's size changed, how many cells every block moved. That is zero unless the build grew or
    /// shrank in the west or the north.
    pub fn shift(&self) -> Option<IVec3> {
        self.ops().iter().filter_map(|op| op.shift()).reduce(|sum, shift| sum + shift)
    }

    /// What the edit's hooks had to tell the player.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.effects().messages.iter().map(String::as_str)
    }

    /// What an undo or a redo had to leave, because of what other authors have done since.
    pub fn leftovers(&self) -> &[Leftover] {
        &self.effects().leftovers
    }

    /// The sections whose meshes may have changed, given the build as the change left it.
    ///
    /// After a change of size or of the sea these are all that had anything to draw before or have now. Some may lie
    /// outside the build, and their meshes are empty.
    pub fn dirty_sections(&self, build: &Build) -> impl Iterator<Item = Section> + use<> {
        self.footprint(build).sections.clone().into_iter()
    }

    pub(crate) fn footprint(&self, build: &Build) -> &Footprint {
        self.0.footprint.get_or_init(|| {
            let mut boxes = covering_boxes(self.ops().iter().filter_map(|op| op.cells(build)));
            let has_moved_the_sea = self.ops().iter().any(|op| matches!(op, Op::Sea { .. }));
            let mut sections = FxHashSet::default();
            if self.shift().is_some() || has_moved_the_sea {
                let mut before = build.clone();
                self.ops().iter().rev().for_each(|op| before.replay(op.inverse()));
                sections.extend(sections_of(&before).into_iter().chain(sections_of(build)));
            } else {
                sections.extend(lots_of(build, self.ops().iter().filter_map(|op| op.block())));
                sections.extend(sections_detailed_by(build, self.ops()));
                sections.extend(boxes.iter().flat_map(|&cells| sections_around(build, cells)));
            }
            boxes.extend(covering_boxes(detailed_by(self.ops())));
            Box::new(Footprint { sections: sections.into_iter().collect(), boxes })
        })
    }
}

/// Every section of a build that has anything to draw, and perhaps a few that have not.
pub(crate) fn sections_of(build: &Build) -> Vec<Section> {
    // Blocks also shade the ground of an empty parcel beside theirs.
    let around =
        build.parcels().filter_map(|pos| pos.cells().grown(1).intersection(build.cells())).flat_map(CellBox::parcels);
    let parcels = around.filter(|pos| pos.0.y == 0).chain(build.parcels()).map(Section::Blocks);
    let lots = lots_of(build, build.parcels().flat_map(|pos| house::starting_in(build, pos.cells())));
    let mut seen = FxHashSet::default();
    parcels.chain(lots).chain(land_sections_of(build)).filter(|&section| seen.insert(section)).collect()
}

/// The sections that may have land or water, some more than once.
fn land_sections_of(build: &Build) -> Vec<Section> {
    if !build.has_landscape() {
        return Vec::new();
    }
    // The foot of a hill, and the foam around a wall, may be outside the build.
    let occupied = build.parcels().chain(build.pond_parcels());
    let around = occupied.flat_map(|pos| pos.cells().grown(1).parcels());
    let sea = water::top_of_the_sea(build).into_iter().flat_map(CellBox::parcels);
    around.chain(sea).filter(|pos| (0..build.size().y).contains(&pos.0.y)).map(Section::Land).collect()
}

/// The sections whose look depends on whether these blocks are there.
pub(crate) fn sections_showing(build: &Build, blocks: &[Block]) -> FxHashSet<Section> {
    let boxes = covering_boxes(blocks.iter().map(|block| block.room(build.catalog())));
    let around = boxes.into_iter().flat_map(|cells| sections_around(build, cells));
    lots_of(build, blocks.iter().copied()).chain(around).collect()
}

/// The cells of each house that some operations give other details.
fn detailed_by(ops: &[Op]) -> impl Iterator<Item = CellBox> {
    ops.iter().filter_map(|op| {
        if let Op::Detail(house, ..) = op { Some(CellBox::new(house.at, IVec3::splat(SIZE))) } else { None }
    })
}

/// The sections whose look depends on the details that some operations change. Stairs and hatches keep clear of
/// details, so these include the sections of the houses around.
pub(crate) fn sections_detailed_by(build: &Build, ops: &[Op]) -> impl Iterator<Item = Section> {
    lots_of(build, detailed_by(ops).flat_map(|cells| house::within(build, cells.grown(1))))
}

/// The section of each of these blocks that is a house.
fn lots_of(build: &Build, blocks: impl Iterator<Item = Block>) -> impl Iterator<Item = Section> {
    let houses = blocks.filter(|block| build.catalog()[block.kind].house().is_some());
    houses.map(|house| Section::Houses(LotPos::of(house.at)))
}

/// The sections whose look depends on what is in a region.
fn sections_around(build: &Build, region: CellBox) -> impl Iterator<Item = Section> {
    let parcels = touched(build, region).flat_map(CellBox::parcels).map(Section::Blocks);
    // Grass needs the sky, so all the land below may change. Water has the colour of its depth.
    let near = region.grown(land::INFLUENCE);
    let column = CellBox::new(Cell(near.min.0.with_y(0)), near.size.with_y(near.end().y.min(build.cells().size.y)));
    let land = build.has_landscape().then(|| column.parcels().map(Section::Land)).into_iter().flatten();
    parcels.chain(land).chain(lots_of(build, house::shaped_by(build, region)))
}

/// The cells whose look or collision depends on what is in a region.
pub(crate) fn regions_showing(build: &Build, region: CellBox) -> impl Iterator<Item = CellBox> {
    // The region may have held a house that has gone.
    let own = house::reach(region.min).union(house::reach(Cell(region.end() - SIZE)));
    let roofs = house::shaped_by(build, region)
        .map(|house| house::reach(house.at))
        .chain((region.size.min_element() >= SIZE).then_some(own));
    let foundations =
        house::shaped_by(build, region).filter(|_| build.has_landscape()).map(|house| house::below(house.at));
    let own_foundation = build.has_landscape().then(|| region.union(house::below(region.min)));
    touched(build, region).chain(roofs).chain(foundations).chain(own_foundation)
}

/// The cells of the blocks that a change in a region can affect. Its neighbours may lose faces, gain shade or
/// join differently. A neighbouring model changes as a whole, and so may a figure that has sunk into it. Land
/// changes its slope some cells away, and with it whatever lies there.
fn touched(build: &Build, region: CellBox) -> impl Iterator<Item = CellBox> {
    let (catalog, around) = (build.catalog(), region.grown(if build.has_landscape() { land::INFLUENCE } else { 1 }));
    let models = build.models_in(around).map(move |block| {
        let cells = block.cells(catalog);
        let standing = std::iter::successors(Some(cells), |under| {
            let above = build.beside(*under, Side::Up).filter(|above| catalog[above.kind].is_figure());
            above.map(|above| above.cells(catalog)).reduce(CellBox::union)
        });
        let whole = standing.take(TALLEST_FIGURE as usize + 1).fold(cells, CellBox::union);
        whole.union(whole.beside(Side::Up))
    });
    models.chain([around]).filter_map(|cells| cells.intersection(build.cells()))
}
