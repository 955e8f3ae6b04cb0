//! Blocks, operations and effects as they are sent, with each kind as an index into a list of keys.

use glam::IVec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::damaged;
use crate::build::{Block, Build, DetailCause, Effects, Hour, Leftover, Motion, Op, Weld};
use crate::catalog::house::{Details, WALLS};
use crate::catalog::{Catalog, Colour, KindId, KindKey, State};
use crate::edit::Mirror;
use crate::session::ReplicaError;
use crate::space::{Cell, Orientation, Side, Sides};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct KindIndex(u16);

/// A cell. Sixteen bits are enough for any build, and no sum of such numbers can overflow.
pub(super) type CellRecord = [i16; 3];

/// An index into [`Side::ALL`].
pub(super) type SideRecord = u8;

/// A box of equal blocks, as its first block and its count on each axis.
pub(super) type RunRecord = (BlockRecord, [u16; 3]);

/// The hours since midnight.
pub(super) type HourRecord = f32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MirrorRecord {
    is_east_west: bool,
    /// How many half cells the plane is from the origin.
    halves: i16,
}

impl From<Mirror> for MirrorRecord {
    fn from(mirror: Mirror) -> Self {
        let (axis, cells) = mirror.place();
        Self { is_east_west: axis == 0, halves: (2.0 * cells) as i16 }
    }
}

impl From<MirrorRecord> for Mirror {
    fn from(MirrorRecord { is_east_west, halves }: MirrorRecord) -> Self {
        if is_east_west { Self::east_west(halves.into()) } else { Self::north_south(halves.into()) }
    }
}

const PINNED: u8 = 64;
const PARTITION: u8 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BlockRecord {
    kind: KindIndex,
    at: CellRecord,
    up: SideRecord,
    turns: u8,
    is_mirrored: bool,
    colour: [u8; 3],
    state: State,
    fixed: bool,
    /// For each site, its detail in the low six bits, then whether it is [`PINNED`] and whether it has a [`PARTITION`].
    details: Option<[u8; 5]>,
    weld: Option<Weld>,
    cracks: u8,
    squashed: u8,
}

#[derive(Serialize, Deserialize)]
pub(super) enum OpRecord {
    Add(BlockRecord),
    Remove(BlockRecord),
    Detail(BlockRecord, [u8; 5], DetailCause),
    Rename { from: KindIndex, to: KindIndex },
    Gravity(bool),
    Resize(SideRecord, i32),
    Hour { from: HourRecord, to: HourRecord },
    Sea { from: u16, to: u16 },
    Pond { cell: CellRecord, is_full: bool },
}

#[derive(Serialize, Deserialize)]
enum LeftoverRecord {
    Block(BlockRecord),
    Size(SideRecord),
    Gravity,
    Kind(KindIndex),
    Hour,
    Sea,
}

#[derive(Serialize, Deserialize)]
pub(super) struct EffectsRecord {
    motions: Vec<(BlockRecord, CellRecord)>,
    broken: Vec<BlockRecord>,
    blasts: Vec<BlockRecord>,
    messages: Vec<String>,
    hook_failure: Option<String>,
    leftovers: Vec<LeftoverRecord>,
}

/// Makes records, and gathers the keys of the kinds that they mention.
pub(super) struct KindWriter<'a> {
    catalog: &'a Catalog,
    keys: Vec<KindKey>,
    indices: FxHashMap<KindId, KindIndex>,
}

impl<'a> KindWriter<'a> {
    pub(super) fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, keys: Vec::new(), indices: FxHashMap::default() }
    }

    pub(super) fn into_keys(self) -> Vec<KindKey> {
        self.keys
    }

    pub(super) fn kind(&mut self, id: KindId) -> KindIndex {
        *self.indices.entry(id).or_insert_with(|| {
            self.keys.push(self.catalog.key(id));
            KindIndex((self.keys.len() - 1) as u16)
        })
    }

    pub(super) fn block(&mut self, block: Block) -> BlockRecord {
        // Every field is named, so that a new one cannot be left out.
        let Block { kind, at, orientation, colour, state, fixed, details, pinned, partitions, weld, cracks, squashed } =
            block;
        let sites: [u8; 5] = std::array::from_fn(|site| {
            let flag = |sides: Sides, bit: u8| if sides.has(Side::ALL[site]) { bit } else { 0 };
            details.0[site] | flag(pinned, PINNED) | flag(partitions, PARTITION)
        });
        BlockRecord {
            kind: self.kind(kind),
            at: cell_record(at),
            up: orientation.up() as u8,
            turns: orientation.turns(),
            is_mirrored: orientation.is_mirrored(),
            colour: colour.0,
            state,
            fixed,
            details: (sites != [0; 5]).then_some(sites),
            weld,
            cracks,
            squashed,
        }
    }

    pub(super) fn run(&mut self, (block, repeat): (Block, IVec3)) -> RunRecord {
        (self.block(block), repeat.as_u16vec3().into())
    }

    pub(super) fn op(&mut self, op: Op) -> OpRecord {
        match op {
            Op::Add(block) => OpRecord::Add(self.block(block)),
            Op::Remove(block) => OpRecord::Remove(self.block(block)),
            Op::Detail(house, details, cause) => OpRecord::Detail(self.block(house), details.0, cause),
            Op::Rename { from, to } => OpRecord::Rename { from: self.kind(from), to: self.kind(to) },
            Op::Gravity(on) => OpRecord::Gravity(on),
            Op::Hour { from, to } => OpRecord::Hour { from: from.hours(), to: to.hours() },
            Op::Resize(side, layers) => OpRecord::Resize(side as u8, layers),
            Op::Sea { from, to } => OpRecord::Sea { from, to },
            Op::Pond { cell, is_full } => OpRecord::Pond { cell: cell_record(cell), is_full },
        }
    }

    pub(super) fn effects(&mut self, effects: &Effects) -> EffectsRecord {
        let Effects { motions, broken, blasts, messages, hook_failure, leftovers } = effects;
        EffectsRecord {
            motions: motions.iter().map(|m| (self.block(m.block), cell_record(m.from))).collect(),
            broken: broken.iter().map(|&block| self.block(block)).collect(),
            blasts: blasts.iter().map(|&block| self.block(block)).collect(),
            messages: messages.clone(),
            hook_failure: hook_failure.clone(),
            leftovers: leftovers.iter().map(|&leftover| self.leftover(leftover)).collect(),
        }
    }

    fn leftover(&mut self, leftover: Leftover) -> LeftoverRecord {
        match leftover {
            Leftover::Block(block) => LeftoverRecord::Block(self.block(block)),
            Leftover::Size(side) => LeftoverRecord::Size(side as u8),
            Leftover::Gravity => LeftoverRecord::Gravity,
            Leftover::Hour => LeftoverRecord::Hour,
            Leftover::Sea => LeftoverRecord::Sea,
            Leftover::Kind(id) => LeftoverRecord::Kind(self.kind(id)),
        }
    }
}

/// Reads records, given the catalog's own id for each key. What it gives is safe to look up and to draw, but may
/// still not fit the build.
pub(super) struct KindReader(Vec<KindId>);

/// A cell that is too far away for a record becomes one that is still outside any build.
pub(super) fn cell_record(cell: Cell) -> CellRecord {
    cell.0.clamp(IVec3::splat(i16::MIN.into()), IVec3::splat(i16::MAX.into())).as_i16vec3().into()
}

pub(super) fn cell(record: CellRecord) -> Cell {
    Cell(IVec3::from(record.map(i32::from)))
}

pub(super) fn side(record: SideRecord) -> Result<Side, ReplicaError> {
    Side::ALL.get(usize::from(record)).copied().ok_or_else(|| damaged("there is no such side"))
}

pub(super) fn hour(record: HourRecord) -> Result<Hour, ReplicaError> {
    Hour::new(record).ok_or_else(|| damaged("there is no such time of day"))
}

impl KindReader {
    pub(super) fn new(keys: &[KindKey], catalog: &Catalog) -> Result<Self, ReplicaError> {
        keys.iter()
            .map(|key| catalog.find_by_key(key))
            .collect::<Option<_>>()
            .map(Self)
            .ok_or(ReplicaError::UnknownKind)
    }

    pub(super) fn kind(&self, index: KindIndex) -> Result<KindId, ReplicaError> {
        self.0.get(usize::from(index.0)).copied().ok_or(ReplicaError::UnknownKind)
    }

    /// A block that could be in the build.
    pub(super) fn block(&self, record: BlockRecord, build: &Build) -> Result<Block, ReplicaError> {
        let block = self.unchecked_block(record)?;
        build.kind_of(block)?;
        Ok(block)
    }

    /// A block that could be in a hand. Unlike one in the build, it may be of a kind that is put down as several parts.
    pub(super) fn held_block(&self, record: BlockRecord, build: &Build) -> Result<Block, ReplicaError> {
        let block = self.unchecked_block(record)?;
        if build.catalog()[block.kind].parts().is_empty() {
            return self.block(record, build);
        }
        Ok(Block {
            orientation: block.orientation,
            fixed: block.fixed,
            ..Block::new(block.kind, block.at, block.colour)
        })
    }

    pub(super) fn add_runs(&self, runs: Vec<RunRecord>, build: &mut Build) -> Result<(), ReplicaError> {
        for (block, repeat) in runs {
            let repeat = IVec3::from(repeat.map(i32::from));
            if repeat.min_element() < 1 {
                return Err(damaged("a run of blocks is empty"));
            }
            build.add_run(self.block(block, build)?, repeat)?;
        }
        Ok(())
    }

    fn unchecked_block(&self, record: BlockRecord) -> Result<Block, ReplicaError> {
        let orientation = Orientation::new(side(record.up)?, record.turns);
        let sites = record.details.unwrap_or_default();
        let flagged = |bit: u8| WALLS.into_iter().filter(|&side| sites[side as usize] & bit != 0).collect();
        Ok(Block {
            kind: self.kind(record.kind)?,
            at: cell(record.at),
            orientation: if record.is_mirrored { orientation.mirrored() } else { orientation },
            colour: Colour(record.colour),
            state: record.state,
            fixed: record.fixed,
            details: Details(sites.map(|site| site & !(PINNED | PARTITION))),
            pinned: flagged(PINNED),
            partitions: flagged(PARTITION),
            weld: record.weld,
            cracks: record.cracks,
            squashed: record.squashed,
        })
    }

    pub(super) fn op(&self, record: OpRecord, build: &Build) -> Result<Op, ReplicaError> {
        Ok(match record {
            OpRecord::Add(block) => Op::Add(self.block(block, build)?),
            OpRecord::Remove(block) => Op::Remove(self.block(block, build)?),
            OpRecord::Detail(house, details, cause) => Op::Detail(self.block(house, build)?, Details(details), cause),
            OpRecord::Rename { from, to } => Op::Rename { from: self.kind(from)?, to: self.kind(to)? },
            OpRecord::Gravity(on) => Op::Gravity(on),
            OpRecord::Hour { from, to } => Op::Hour { from: hour(from)?, to: hour(to)? },
            OpRecord::Resize(record, layers) => Op::Resize(side(record)?, layers),
            OpRecord::Sea { from, to } => Op::Sea { from, to },
            OpRecord::Pond { cell: record, is_full } => Op::Pond { cell: cell(record), is_full },
        })
    }

    pub(super) fn effects(&self, record: EffectsRecord, build: &Build) -> Result<Effects, ReplicaError> {
        let motion = |(block, from)| self.block(block, build).map(|block| Motion { block, from: cell(from) });
        let leftover = |record| match record {
            LeftoverRecord::Block(block) => self.block(block, build).map(Leftover::Block),
            LeftoverRecord::Size(record) => side(record).map(Leftover::Size),
            LeftoverRecord::Gravity => Ok(Leftover::Gravity),
            LeftoverRecord::Hour => Ok(Leftover::Hour),
            LeftoverRecord::Sea => Ok(Leftover::Sea),
            LeftoverRecord::Kind(index) => self.kind(index).map(Leftover::Kind),
        };
        Ok(Effects {
            motions: record.motions.into_iter().map(motion).collect::<Result<_, _>>()?,
            broken: record.broken.into_iter().map(|block| self.block(block, build)).collect::<Result<_, _>>()?,
            blasts: record.blasts.into_iter().map(|block| self.block(block, build)).collect::<Result<_, _>>()?,
            messages: record.messages,
            hook_failure: record.hook_failure,
            leftovers: record.leftovers.into_iter().map(leftover).collect::<Result<_, _>>()?,
        })
    }
}
