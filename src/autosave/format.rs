//! A journal's file: a line that names the format, and then records that are only ever appended.
//!
//! A record is its length as eight bytes, the CRC-32 of those, its contents in the `postcard` format, and the CRC-32
//! of those. Numbers are little-endian. Contents that have a label may end with [`Arrangements`]. A change to any type
//! here needs a new version, and a frozen sample of it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SavedFile;
use crate::build::Build;
use crate::edit::{Mirror, Past};
use crate::files::{Document, FileError, KnownVersions, Pose, ViewEntry, disk};
use crate::session::wire::{MirrorRecord, OrdersRecord};
use crate::session::{LogEntry, Replay};

pub(super) const HEADER: &[u8] = b"Blockyard journal, version 1\n";
/// A journal is rewritten long before it is this large.
const MAX_BYTES: u64 = 8 << 30;

/// What one request or tick did. A record that is torn is dropped whole.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The first record has a label, and a later one only if it has changed.
    pub label: Option<Label>,
    pub entries: Vec<LogEntry>,
}

/// All that recovery must know besides the build itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Label {
    /// The path of the build's file, which need not be Unicode.
    path: OsString,
    pub name: String,
    view: Option<ViewEntry>,
    hotbar: Vec<String>,
    pub has_unsaved_work: bool,
    pub versions: KnownVersions,
    /// These are written after the record's entries, because not every journal of this version has them.
    #[serde(skip)]
    arrangements: Arrangements,
}

/// What the player has set up in a build that is no part of its history.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Arrangements {
    mirror: Option<MirrorRecord>,
    orders: OrdersRecord,
}

impl Label {
    pub(super) fn new(
        file: &SavedFile,
        pose: Pose,
        orders: OrdersRecord,
        has_unsaved_work: bool,
        versions: KnownVersions,
    ) -> Self {
        Self {
            path: file.path.clone().into(),
            name: file.name.clone(),
            view: pose.view.map(ViewEntry::from),
            hotbar: pose.hotbar,
            has_unsaved_work,
            versions,
            arrangements: Arrangements { mirror: pose.mirror.map(MirrorRecord::from), orders },
        }
    }

    pub(super) fn path(&self) -> PathBuf {
        self.path.clone().into()
    }

    pub(super) fn document(&self, build: Build) -> Document {
        let orders = self.arrangements.orders.read(&build);
        Document { name: self.name.clone(), pose: self.pose(), orders, ..Document::new(build) }
    }

    pub(super) fn pose(&self) -> Pose {
        let mirror = self.arrangements.mirror.map(Mirror::from);
        Pose { view: self.view.and_then(ViewEntry::checked), hotbar: self.hotbar.clone(), mirror }
    }
}

impl Record {
    pub(super) fn append_to(&self, bytes: &mut Vec<u8>) {
        let contents = match &self.label {
            Some(label) => postcard::to_stdvec(&(self, &label.arrangements)),
            None => postcard::to_stdvec(self),
        };
        let contents = contents.expect("a record is plain data");
        for part in [&(contents.len() as u64).to_le_bytes()[..], &contents] {
            bytes.extend_from_slice(part);
            bytes.extend_from_slice(&crc32fast::hash(part).to_le_bytes());
        }
    }

    fn from_contents(contents: &[u8]) -> postcard::Result<Self> {
        let (mut record, rest) = postcard::take_from_bytes::<Self>(contents)?;
        if let Some(label) = record.label.as_mut().filter(|_| !rest.is_empty()) {
            label.arrangements = postcard::from_bytes(rest)?;
        }
        Ok(record)
    }
}

/// Why a record could not be read.
enum Unreadable {
    /// A crash came while it was being written, so its change was never answered.
    Torn,
    Damaged(String),
}

/// Takes `length` bytes and their checksum from the front of `rest`.
fn take_checked<'a>(rest: &mut &'a [u8], length: u64) -> Result<&'a [u8], Unreadable> {
    let part = usize::try_from(length).ok().and_then(|length| rest.split_off(..length)).ok_or(Unreadable::Torn)?;
    let checksum = rest.split_off(..4).ok_or(Unreadable::Torn)?;
    if checksum == crc32fast::hash(part).to_le_bytes() {
        return Ok(part);
    }
    // After a power cut, a file can have its new length but zeros in place of the last bytes that were written.
    let is_last = rest.iter().all(|&byte| byte == 0);
    Err(if is_last { Unreadable::Torn } else { Unreadable::Damaged("a checksum is wrong".to_owned()) })
}

fn take_record(rest: &mut &[u8]) -> Result<Record, Unreadable> {
    let length = take_checked(rest, 8)?.try_into().map(u64::from_le_bytes).expect("eight bytes were taken");
    Record::from_contents(take_checked(rest, length)?).map_err(|error| Unreadable::Damaged(error.to_string()))
}

/// What a journal comes to.
pub(super) struct Contents {
    pub label: Label,
    pub build: Build,
    pub past: Past,
    /// Why the journal could be read only in part. A torn last record does not count.
    pub damage: Option<FileError>,
}

/// Replays as much of a journal as can be read. It fails if that is not even the snapshot.
pub(super) fn read(path: &Path) -> Result<Contents, FileError> {
    let bytes = disk::read(path, MAX_BYTES)?;
    let unknown = || FileError::because(path, "it is not a journal, or it is from a newer Blockyard");
    let mut rest = bytes.strip_prefix(HEADER).ok_or_else(unknown)?;
    let (mut replay, mut label) = (Replay::default(), None);
    let mut read_records = || {
        while !rest.is_empty() {
            let record = take_record(&mut rest)?;
            let applied = record.entries.iter().try_for_each(|entry| replay.apply(entry));
            applied.map_err(|error| Unreadable::Damaged(error.to_string()))?;
            label = record.label.or(label.take());
        }
        Ok(())
    };
    let damage = match read_records() {
        Ok(()) | Err(Unreadable::Torn) => None,
        Err(Unreadable::Damaged(cause)) => Some(FileError::because(path, cause)),
    };
    match (label, replay.finish()) {
        (Some(label), Some((build, past))) => Ok(Contents { label, build, past, damage }),
        _ => Err(damage.unwrap_or_else(|| FileError::because(path, "it is cut short"))),
    }
}
