//! Snapshots and changes as bytes: a version number, and then a record in the `postcard` format.
//!
//! The records' types stand apart from the runtime's, so that either can change alone. Journals hold these bytes, so
//! every released version of them must stay readable.

mod commands;
mod orders;
mod pieces;
mod records;
mod refusals;

pub(crate) use commands::{BadCommand, BlocksRecord, CommandRecord, KindLimits};
use glam::IVec3;
pub(crate) use orders::OrdersRecord;
pub(crate) use pieces::{Assembly, pieces};
pub(crate) use records::MirrorRecord;
use records::{
    CellRecord, EffectsRecord, HourRecord, KindIndex, KindReader, KindWriter, OpRecord, RunRecord, cell_record,
};
pub(crate) use refusals::RefusalRecord;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::ReplicaError;
use crate::build::{Block, Build, Effects, Hour, Op, Refusal, Transaction};
use crate::catalog::{Catalog, KindKey, PackedKinds};
use crate::edit::Change;
use crate::rules::water;
use crate::space::Cell;

/// Version 2 has the time of day: in operations, and after a snapshot's record. Version 3 has water, likewise.
/// Version 4 has pins and partitions, and blocks inside houses.
pub(super) const VERSION: u8 = 4;

#[derive(Serialize, Deserialize)]
struct SnapshotRecord {
    parcels: [u8; 3],
    gravity: bool,
    seed: u64,
    last_weld: u32,
    /// Every kind that is not built in, in the catalog's order, older versions included.
    definitions: PackedKinds,
    /// The kinds that the rest of the record mentions by their index here.
    kinds: Vec<KindKey>,
    named: Vec<KindIndex>,
    runs: Vec<RunRecord>,
}

#[derive(Default, Serialize, Deserialize)]
struct WaterRecord {
    sea: u16,
    /// A cell in the top layer of each pond.
    ponds: Vec<CellRecord>,
}

#[derive(Serialize, Deserialize)]
struct ChangeRecord {
    last_weld: u32,
    definitions: PackedKinds,
    kinds: Vec<KindKey>,
    named: Vec<KindIndex>,
    ops: Vec<OpRecord>,
    effects: EffectsRecord,
}

fn encode(record: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(record, vec![VERSION]).expect("a record is plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ReplicaError> {
    match bytes {
        [1..=VERSION, record @ ..] => postcard::from_bytes(record).map_err(|error| damaged(&error.to_string())),
        [other, ..] => Err(ReplicaError::Version(*other)),
        [] => Err(damaged("it is empty")),
    }
}

fn damaged(cause: &str) -> ReplicaError {
    ReplicaError::Damaged(cause.to_owned())
}

pub(super) fn encode_snapshot(build: &Build) -> Vec<u8> {
    encode_snapshot_with(build, build.runs(), water::ponds(build))
}

/// A snapshot of a build's kinds and settings, with only these runs of blocks and these ponds.
fn encode_snapshot_with(build: &Build, runs: impl Iterator<Item = (Block, IVec3)>, ponds: Vec<Cell>) -> Vec<u8> {
    let catalog = build.catalog();
    let mut writer = KindWriter::new(catalog);
    let named = catalog.kinds().filter(|(_, kind)| !kind.is_built_in()).map(|(id, _)| writer.kind(id)).collect();
    let runs = runs.map(|run| writer.run(run)).collect();
    let record = SnapshotRecord {
        parcels: build.size().as_u8vec3().into(),
        gravity: build.gravity(),
        seed: build.seed,
        last_weld: build.last_weld,
        definitions: PackedKinds::pack(catalog.entries_from(0).iter().map(|(_, kind)| &**kind)),
        kinds: writer.into_keys(),
        named,
        runs,
    };
    let ponds = ponds.into_iter().map(cell_record).collect();
    encode(&(record, build.hour.hours(), WaterRecord { sea: build.sea(), ponds }))
}

pub(super) fn decode_snapshot(bytes: &[u8]) -> Result<Build, ReplicaError> {
    let (record, hour, water): (SnapshotRecord, HourRecord, WaterRecord) = match bytes.first() {
        Some(1) => (decode(bytes)?, Hour::default().hours(), WaterRecord::default()),
        Some(2) => decode(bytes).map(|(record, hour)| (record, hour, WaterRecord::default()))?,
        _ => decode(bytes)?,
    };
    let mut catalog = Catalog::built_in();
    for kind in record.definitions.unpack().map_err(ReplicaError::Damaged)? {
        catalog.add(kind).map_err(Refusal::from)?;
    }
    let reader = KindReader::new(&record.kinds, &catalog)?;
    for index in record.named {
        catalog.name(reader.kind(index)?);
    }
    let mut build = Build::new(record.parcels.map(i32::from).into(), catalog)?;
    reader.add_runs(record.runs, &mut build)?;
    (build.gravity, build.seed, build.last_weld) = (record.gravity, record.seed, record.last_weld);
    build.hour = records::hour(hour)?;
    let mut transaction = Transaction::new(&mut build);
    transaction.set_sea(water.sea)?;
    water.ponds.into_iter().try_for_each(|cell| water::fill(&mut transaction, records::cell(cell)))?;
    transaction.commit();
    Ok(build)
}

pub(super) fn encode_change(change: &Change, effects: &Effects, build: &Build) -> Vec<u8> {
    let mut writer = KindWriter::new(build.catalog());
    let named = change.new_kinds().named.iter().map(|&id| writer.kind(id)).collect();
    let ops = change.ops().iter().map(|&op| writer.op(op)).collect();
    let effects = writer.effects(effects);
    let definitions = PackedKinds::pack(change.added_kinds().map(|(_, kind)| kind));
    encode(&ChangeRecord { last_weld: build.last_weld, definitions, kinds: writer.into_keys(), named, ops, effects })
}

/// Applies a change whole, or leaves the build as it was.
pub(super) fn apply_change(build: &mut Build, bytes: &[u8]) -> Result<Change, ReplicaError> {
    let record: ChangeRecord = decode(bytes)?;
    let mut transaction = Transaction::new(build);
    for kind in record.definitions.unpack().map_err(ReplicaError::Damaged)? {
        transaction.add_kind(kind)?;
    }
    let reader = KindReader::new(&record.kinds, transaction.build().catalog())?;
    for &index in &record.named {
        transaction.name(reader.kind(index)?);
    }
    for op in record.ops {
        transaction.replay_checked(reader.op(op, transaction.build())?)?;
    }
    check_versions(&transaction, !record.named.is_empty())?;
    transaction.effects = reader.effects(record.effects, transaction.build())?;
    let change = Change::of(transaction);
    build.last_weld = record.last_weld;
    Ok(change)
}

/// Checks that a change leaves no block whose kind has lost its name to another version. Such a block is allowed
/// part of the way through an undo, but a build that had one could not be saved.
fn check_versions(transaction: &Transaction, has_named_kinds: bool) -> Result<(), Refusal> {
    let (build, ops) = (transaction.build(), transaction.ops());
    let is_current = |kind| build.catalog().is_current(kind);
    let is_sound = if has_named_kinds || ops.iter().any(|op| matches!(op, Op::Rename { .. })) {
        build.kinds_in_use().into_iter().all(is_current)
    } else {
        ops.iter().filter_map(|op| op.block()).all(|block| is_current(block.kind))
    };
    if is_sound { Ok(()) } else { Err(Refusal::NoSuchKind) }
}
