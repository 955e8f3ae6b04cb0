//! A guest's commands as they are sent to a host.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::damaged;
use super::orders::OrderRecord;
use super::records::{
    BlockRecord, CellRecord, HourRecord, KindReader, KindWriter, MirrorRecord, SideRecord, cell, cell_record, hour,
    side,
};
use crate::build::{Block, Build, Group, Refusal};
use crate::catalog::{Colour, Kind, KindKey, PackedKinds};
use crate::edit::{Edit, Layout, Pin, Shape};
use crate::rules::land::Earthworks;
use crate::session::{Command, ReplicaError};

/// How deeply edits may be put inside each other.
const MAX_DEPTH: usize = 8;

const SHAPES: [Shape; 3] = [Shape::Line, Shape::Wall, Shape::Box];
const PINS: [Option<Pin>; 4] = [None, Some(Pin::Door), Some(Pin::Window), Some(Pin::Blank)];

/// Some blocks, with the keys of their kinds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BlocksRecord(Vec<KindKey>, Vec<BlockRecord>);

impl BlocksRecord {
    pub(crate) fn of(blocks: impl Iterator<Item = Block>, build: &Build) -> Result<Self, Refusal> {
        let mut writer = Writer::new(build);
        let records = writer.blocks(blocks)?;
        Ok(Self(writer.kinds.into_keys(), records))
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len().max(self.1.len())
    }

    pub(crate) fn read(&self, build: &Build) -> Result<Vec<Block>, ReplicaError> {
        let reader = KindReader::new(&self.0, build.catalog())?;
        self.1.iter().map(|&record| reader.held_block(record, build)).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CommandRecord {
    kinds: Vec<KindKey>,
    action: Action,
}

#[derive(Serialize, Deserialize)]
enum Action {
    /// An edit, followed by each edit that is inside it. A record that held its inner edits itself could be nested deeply
    /// enough to overflow the stack as it is read.
    Edit(Vec<EditRecord>),
    Undo,
    Redo,
    Order(BlockRecord, OrderRecord),
    Lift(Option<GroupRecord>),
}

type GroupRecord = Vec<BlockRecord>;

#[derive(Serialize, Deserialize)]
enum EditRecord {
    Place(BlockRecord),
    Remove(BlockRecord),
    Move(BlockRecord, BlockRecord),
    Use(BlockRecord),
    PlaceGroup(GroupRecord),
    RemoveGroup(GroupRecord),
    MoveGroup(GroupRecord, GroupRecord),
    /// The number is an index into [`SHAPES`].
    Lay(usize, BlockRecord, CellRecord),
    Paint(GroupRecord, Option<[u8; 3]>),
    Replace(GroupRecord, BlockRecord),
    Grow(SideRecord),
    Gravity(bool),
    Weld(BlockRecord, BlockRecord),
    Unweld(BlockRecord),
    Strike(BlockRecord),
    Step(BlockRecord, CellRecord),
    AddKinds(Box<PackedKinds>),
    Mirrored(MirrorRecord),
    Batch {
        count: usize,
    },
    Hour(HourRecord),
    Sculpt(Vec<CellRecord>, Vec<BlockRecord>),
    Sea(u16),
    FillPond(CellRecord),
    DrainPond(CellRecord),
    Continued,
    /// The number is an index into [`PINS`].
    Pin(BlockRecord, SideRecord, usize),
    Partition(BlockRecord, SideRecord, bool),
    Exchange(GroupRecord, GroupRecord),
}

/// How many more kinds a command may bring, and how many pixels their pictures may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KindLimits {
    pub kinds: usize,
    pub pixels: u64,
}

/// Why a record is not carried out.
#[derive(Debug)]
pub(crate) enum BadCommand {
    /// An honest guest could have sent it.
    Refused(Refusal),
    /// No Blockyard would send it.
    Nonsense,
}

impl From<ReplicaError> for BadCommand {
    fn from(error: ReplicaError) -> Self {
        match error {
            ReplicaError::DoesNotFit(refusal) => Self::Refused(refusal),
            ReplicaError::UnknownKind => Self::Refused(Refusal::NoSuchKind),
            ReplicaError::Version(_) | ReplicaError::Damaged(_) => Self::Nonsense,
        }
    }
}

impl CommandRecord {
    /// The record of a command for this build. Kinds go without their scripts, and only if the build lacks them.
    pub(crate) fn of(command: &Command, build: &Build) -> Result<Self, Refusal> {
        let mut writer = Writer::new(build);
        let action = match command {
            Command::Edit(edit) => {
                writer.edit(edit, 0)?;
                Action::Edit(std::mem::take(&mut writer.edits))
            }
            Command::Undo => Action::Undo,
            Command::Redo => Action::Redo,
            &Command::Order(legs, order) => Action::Order(writer.block(legs)?, order.into()),
            Command::Lift(group) => {
                Action::Lift(group.as_ref().map(|group| writer.blocks(group.blocks())).transpose()?)
            }
        };
        Ok(Self { kinds: writer.kinds.into_keys(), action })
    }

    /// Whether the command only lets go of lifted blocks, which any guest may do.
    pub(crate) fn is_letting_go(&self) -> bool {
        matches!(self.action, Action::Lift(None))
    }

    pub(crate) fn read(self, build: &Build, limits: KindLimits) -> Result<Command, BadCommand> {
        let mut reader = Reader { kinds: KindReader::new(&self.kinds, build.catalog())?, build, limits };
        Ok(match self.action {
            Action::Edit(records) => Command::Edit(reader.edit(&mut records.into_iter(), 0)?),
            Action::Undo => Command::Undo,
            Action::Redo => Command::Redo,
            Action::Order(legs, order) => Command::Order(reader.block(legs)?, order.into()),
            Action::Lift(group) => Command::Lift(group.map(|group| reader.group(group)).transpose()?),
        })
    }
}

struct Writer<'a> {
    kinds: KindWriter<'a>,
    build: &'a Build,
    edits: Vec<EditRecord>,
}

fn index_in<T: PartialEq>(list: &[T], item: T) -> usize {
    list.iter().position(|own| *own == item).expect("the list has every value")
}

impl<'a> Writer<'a> {
    fn new(build: &'a Build) -> Self {
        Self { kinds: KindWriter::new(build.catalog()), build, edits: Vec::new() }
    }

    fn block(&mut self, block: Block) -> Result<BlockRecord, Refusal> {
        self.build.catalog().get(block.kind).ok_or(Refusal::NoSuchKind)?;
        Ok(self.kinds.block(block))
    }

    fn blocks(&mut self, blocks: impl Iterator<Item = Block>) -> Result<GroupRecord, Refusal> {
        blocks.map(|block| self.block(block)).collect()
    }

    fn edit(&mut self, edit: &Edit, depth: usize) -> Result<(), Refusal> {
        if depth > MAX_DEPTH {
            return Err(Refusal::TooMuchForAGuest);
        }
        let record = self.outermost(edit)?;
        self.edits.push(record);
        match edit {
            Edit::Mirrored(_, inner) | Edit::Continued(inner) => self.edit(inner, depth + 1),
            Edit::Batch(edits) => edits.iter().try_for_each(|inner| self.edit(inner, depth + 1)),
            _ => Ok(()),
        }
    }

    fn outermost(&mut self, edit: &Edit) -> Result<EditRecord, Refusal> {
        Ok(match *edit {
            Edit::Place(block) => EditRecord::Place(self.block(block)?),
            Edit::Remove(block) => EditRecord::Remove(self.block(block)?),
            Edit::Move(from, to) => EditRecord::Move(self.block(from)?, self.block(to)?),
            Edit::Use(block) => EditRecord::Use(self.block(block)?),
            Edit::PlaceGroup(ref group) => EditRecord::PlaceGroup(self.blocks(group.blocks())?),
            Edit::RemoveGroup(ref group) => EditRecord::RemoveGroup(self.blocks(group.blocks())?),
            Edit::MoveGroup(ref from, ref to) => {
                EditRecord::MoveGroup(self.blocks(from.blocks())?, self.blocks(to.blocks())?)
            }
            Edit::Exchange(ref old, ref new) => {
                EditRecord::Exchange(self.blocks(old.blocks())?, self.blocks(new.blocks())?)
            }
            Edit::Lay(layout) => {
                let (shape, first, last) = layout.parts();
                EditRecord::Lay(index_in(&SHAPES, shape), self.block(first)?, cell_record(last))
            }
            Edit::Paint(ref group, colour) => {
                EditRecord::Paint(self.blocks(group.blocks())?, colour.map(|colour| colour.0))
            }
            Edit::Replace(ref group, block) => EditRecord::Replace(self.blocks(group.blocks())?, self.block(block)?),
            Edit::Grow(side) => EditRecord::Grow(side as u8),
            Edit::Gravity(is_on) => EditRecord::Gravity(is_on),
            Edit::Weld(first, second) => EditRecord::Weld(self.block(first)?, self.block(second)?),
            Edit::Unweld(block) => EditRecord::Unweld(self.block(block)?),
            Edit::Strike(block) => EditRecord::Strike(self.block(block)?),
            Edit::Step(legs, to) => EditRecord::Step(self.block(legs)?, cell_record(to)),
            Edit::UpdateKinds(_) => return Err(Refusal::OnlyTheHost),
            Edit::AddKinds(ref kinds) => EditRecord::AddKinds(Box::new(self.lacking(kinds))),
            Edit::Mirrored(mirror, _) => EditRecord::Mirrored(mirror.into()),
            Edit::Batch(ref edits) => EditRecord::Batch { count: edits.len() },
            Edit::Hour(hour) => EditRecord::Hour(hour.hours()),
            Edit::Sculpt(ref works) => {
                let (dug, filled) = works.parts();
                EditRecord::Sculpt(dug.iter().copied().map(cell_record).collect(), self.blocks(filled.iter().copied())?)
            }
            Edit::Sea(level) => EditRecord::Sea(level),
            Edit::FillPond(cell) => EditRecord::FillPond(cell_record(cell)),
            Edit::DrainPond(cell) => EditRecord::DrainPond(cell_record(cell)),
            Edit::Continued(_) => EditRecord::Continued,
            Edit::Pin(house, side, pin) => EditRecord::Pin(self.block(house)?, side as u8, index_in(&PINS, pin)),
            Edit::Partition(house, side, is_up) => EditRecord::Partition(self.block(house)?, side as u8, is_up),
        })
    }

    /// Those of some kinds that the build has nothing in place of, without their scripts.
    fn lacking(&self, kinds: &[Arc<Kind>]) -> PackedKinds {
        let catalog = self.build.catalog();
        let is_there = |kind: &Kind| {
            catalog
                .find(kind.name())
                .is_some_and(|own| catalog[own].size() == kind.size() && !catalog[own].is_a_newcomer())
        };
        let lacking: Vec<_> = kinds
            .iter()
            .filter(|kind| kind.is_custom() && !is_there(kind))
            .map(|kind| kind.without_its_script())
            .collect();
        PackedKinds::pack(lacking.iter())
    }
}

struct Reader<'a> {
    kinds: KindReader,
    build: &'a Build,
    limits: KindLimits,
}

impl Reader<'_> {
    fn block(&self, record: BlockRecord) -> Result<Block, ReplicaError> {
        self.kinds.held_block(record, self.build)
    }

    fn blocks(&self, records: Vec<BlockRecord>) -> Result<Vec<Block>, ReplicaError> {
        records.into_iter().map(|record| self.block(record)).collect()
    }

    fn group(&self, records: GroupRecord) -> Result<Group, ReplicaError> {
        Group::new(self.blocks(records)?, self.build.catalog()).ok_or_else(|| damaged("a group is empty"))
    }

    fn new_kinds(&mut self, packed: PackedKinds) -> Result<Vec<Arc<Kind>>, Refusal> {
        self.limits.kinds = self.limits.kinds.checked_sub(packed.count()).ok_or(Refusal::TooMuchForAGuest)?;
        let cannot_be_taken = |cause| Refusal::ByTheHost(format!("the host cannot take those kinds: {cause}"));
        let kinds = packed.unpack_within(self.limits.pixels).map_err(cannot_be_taken)?;
        self.limits.pixels = self.limits.pixels.saturating_sub(kinds.iter().map(|kind| kind.pixel_count()).sum());
        let is_plain = |kind: &Arc<Kind>| kind.is_custom() && **kind == kind.without_its_script();
        if kinds.iter().all(is_plain) { Ok(kinds) } else { Err(Refusal::OnlyTheHost) }
    }

    /// Takes an edit and all that is inside it from the front of some records.
    fn edit(&mut self, rest: &mut impl Iterator<Item = EditRecord>, depth: usize) -> Result<Edit, BadCommand> {
        Ok(match rest.next().filter(|_| depth <= MAX_DEPTH).ok_or(BadCommand::Nonsense)? {
            EditRecord::Place(block) => Edit::Place(self.block(block)?),
            EditRecord::Remove(block) => Edit::Remove(self.block(block)?),
            EditRecord::Move(from, to) => Edit::Move(self.block(from)?, self.block(to)?),
            EditRecord::Use(block) => Edit::Use(self.block(block)?),
            EditRecord::PlaceGroup(group) => Edit::PlaceGroup(self.group(group)?),
            EditRecord::RemoveGroup(group) => Edit::RemoveGroup(self.group(group)?),
            EditRecord::MoveGroup(from, to) => Edit::MoveGroup(self.group(from)?, self.group(to)?),
            EditRecord::Exchange(old, new) => Edit::Exchange(self.group(old)?, self.group(new)?),
            EditRecord::Lay(shape, first, last) => {
                Edit::Lay(Layout::new(*SHAPES.get(shape).ok_or(BadCommand::Nonsense)?, self.block(first)?, cell(last)))
            }
            EditRecord::Paint(group, colour) => Edit::Paint(self.group(group)?, colour.map(Colour)),
            EditRecord::Replace(group, block) => Edit::Replace(self.group(group)?, self.block(block)?),
            EditRecord::Grow(record) => Edit::Grow(side(record)?),
            EditRecord::Gravity(is_on) => Edit::Gravity(is_on),
            EditRecord::Weld(first, second) => Edit::Weld(self.block(first)?, self.block(second)?),
            EditRecord::Unweld(block) => Edit::Unweld(self.block(block)?),
            EditRecord::Strike(block) => Edit::Strike(self.block(block)?),
            EditRecord::Step(legs, to) => Edit::Step(self.block(legs)?, cell(to)),
            EditRecord::AddKinds(packed) => Edit::AddKinds(self.new_kinds(*packed).map_err(BadCommand::Refused)?),
            EditRecord::Mirrored(mirror) => Edit::Mirrored(mirror.into(), Box::new(self.edit(rest, depth + 1)?)),
            EditRecord::Batch { count } => {
                Edit::Batch((0..count).map(|_| self.edit(rest, depth + 1)).collect::<Result<_, _>>()?)
            }
            EditRecord::Hour(record) => Edit::Hour(hour(record)?),
            EditRecord::Sculpt(dug, filled) => {
                Edit::Sculpt(Earthworks::new(dug.into_iter().map(cell).collect(), self.blocks(filled)?))
            }
            EditRecord::Sea(level) => Edit::Sea(level),
            EditRecord::FillPond(record) => Edit::FillPond(cell(record)),
            EditRecord::DrainPond(record) => Edit::DrainPond(cell(record)),
            EditRecord::Continued => Edit::Continued(Box::new(self.edit(rest, depth + 1)?)),
            EditRecord::Pin(house, wall, pin) => {
                Edit::Pin(self.block(house)?, side(wall)?, *PINS.get(pin).ok_or(BadCommand::Nonsense)?)
            }
            EditRecord::Partition(house, wall, is_up) => Edit::Partition(self.block(house)?, side(wall)?, is_up),
        })
    }
}
