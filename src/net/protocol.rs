//! The messages, each of which is one record in the `postcard` format. Any change to them needs a new [`VERSION`].

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use glam::{IVec3, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::invite::Token;
use super::limits::MAX_SHOWN_BLOCKS;
use super::{PlayerId, Presence, Role};
use crate::build::{Block, Build};
use crate::catalog::Catalog;
use crate::files::{Pose, ViewEntry};
use crate::session::wire::{self, BlocksRecord, CommandRecord, OrdersRecord, RefusalRecord};
use crate::space::{Cell, CellBox};

pub(super) const VERSION: u32 = 1;
/// A build is sent in messages of this many bytes, so that its progress can be shown.
const PART_BYTES: usize = 64 << 10;
/// No player or marker is further from the build's corner than this many metres.
const FURTHEST: f32 = 4096.0;

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("a message is plain data")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// Host and guest must agree in both of these. Every version's greeting begins with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Release {
    pub protocol: u32,
    /// Built-in kinds go by their names, and a release can add some without changing the protocol.
    built_in_kinds: u32,
}

impl Release {
    pub(super) fn this() -> Self {
        Self { protocol: VERSION, built_in_kinds: Catalog::built_in().kinds().count() as u32 }
    }
}

/// A guest's first message on each connection.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Hello {
    pub release: Release,
    pub token: Token,
    pub identity: [u8; 32],
    /// This is the same on each connection of one guest, whose requests are numbered from 0.
    pub visit: u64,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToHost {
    /// `origin` is how far the guest has seen the blocks shift.
    Request {
        id: u64,
        origin: [i32; 3],
        command: CommandRecord,
    },
    Show(PresenceRecord),
    Say(String),
    Point([f32; 3]),
    Rename(String),
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToGuest {
    /// The whole build follows, as parts. Nothing else comes until the last of them.
    Welcome(Welcome),
    /// Some bytes of one [piece](wire::pieces) of the build, which is compressed with Deflate.
    Part {
        bytes: Vec<u8>,
        ends_its_piece: bool,
        bytes_to_come: u64,
    },
    Changed {
        by: PlayerId,
        change: Vec<u8>,
    },
    /// There is no change if nothing changed, or if the guest has been sent a build that has it already.
    Answered {
        id: u64,
        outcome: Result<Option<Vec<u8>>, RefusalRecord>,
    },
    /// All who are here.
    Players(Vec<(PlayerId, String, Role)>),
    /// Those who have moved.
    Presences(Vec<(PlayerId, PresenceRecord)>),
    Said {
        by: PlayerId,
        text: String,
    },
    Pointed {
        by: PlayerId,
        at: [f32; 3],
    },
    Orders(OrdersRecord),
    KnightGaveUp,
    TakenBack,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Welcome {
    /// This stays the same for as long as the host remembers which of the guest's requests it has carried out.
    pub stay: u64,
    pub you: PlayerId,
    pub origin: [i32; 3],
    pub name: String,
    pub view: Option<ViewEntry>,
    pub hotbar: Vec<String>,
    pub orders: OrdersRecord,
}

impl Welcome {
    pub(super) fn pose(&self) -> Pose {
        let view = self.view.and_then(ViewEntry::checked).filter(|view| point(view.feet.into()).is_some());
        Pose { view, hotbar: self.hotbar.iter().take(64).cloned().collect(), mirror: None }
    }
}

/// The messages in which a build follows its [`Welcome`].
pub(super) fn parts(build: &Build, near: Cell) -> Vec<Vec<u8>> {
    let compressed = |piece: Vec<u8>| {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(&piece).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
    };
    let pieces: Vec<_> = wire::pieces(build, near).into_iter().map(compressed).collect();
    let (mut messages, mut bytes_to_come) = (Vec::new(), pieces.iter().map(|piece| piece.len() as u64).sum::<u64>());
    for piece in &pieces {
        let mut parts = piece.chunks(PART_BYTES);
        while let Some(bytes) = parts.next() {
            bytes_to_come -= bytes.len() as u64;
            messages.push(encode(&ToGuest::Part {
                bytes: bytes.to_vec(),
                ends_its_piece: parts.len() == 0,
                bytes_to_come,
            }));
        }
    }
    messages
}

/// A piece of a build, unless it is damaged or has more bytes than `limit`.
pub(super) fn unpacked(piece: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(piece).take(limit as u64 + 1).read_to_end(&mut bytes).ok().filter(|&count| count <= limit)?;
    Some(bytes)
}

/// A place from a message, unless it is no number or is far beyond any build.
pub(super) fn point(record: [f32; 3]) -> Option<Vec3> {
    Some(Vec3::from(record)).filter(|point| point.abs().cmple(Vec3::splat(FURTHEST)).all())
}

/// The nearest place that a message can hold.
pub(super) fn point_record(point: Vec3) -> [f32; 3] {
    point.to_array().map(|metres| if metres.is_nan() { 0.0 } else { metres.clamp(-FURTHEST, FURTHEST) })
}

type BoxRecord = [[i16; 3]; 2];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PresenceRecord {
    feet: [f32; 3],
    yaw: f32,
    is_sitting: bool,
    cursor: Option<[f32; 3]>,
    carried: BlocksRecord,
    preview: BlocksRecord,
    outline: Option<BoxRecord>,
    lifted: Option<BoxRecord>,
}

impl PresenceRecord {
    pub(super) fn of(presence: &Presence, build: &Build) -> Self {
        // Blocks of a kind that the build lacks are simply not shown.
        let blocks =
            |all: &[Block]| BlocksRecord::of(all.iter().copied().take(MAX_SHOWN_BLOCKS), build).unwrap_or_default();
        let corners = |cells: CellBox| [cells.min.0, cells.size].map(|vector| vector.as_i16vec3().into());
        Self {
            feet: point_record(presence.feet),
            yaw: if presence.yaw.is_finite() { presence.yaw } else { 0.0 },
            is_sitting: presence.is_sitting,
            cursor: presence.cursor.map(point_record),
            carried: blocks(presence.carried.as_slice()),
            preview: blocks(&presence.preview),
            outline: presence.outline.map(corners),
            lifted: presence.lifted.map(corners),
        }
    }

    /// The presence, unless the record breaks a limit. What the build could not hold is left out.
    pub(super) fn read(&self, build: &Build) -> Option<Presence> {
        if !self.yaw.is_finite() || self.carried.count() > 1 || self.preview.count() > MAX_SHOWN_BLOCKS {
            return None;
        }
        let cells = |record: BoxRecord| {
            let [min, size] = record.map(|vector| IVec3::from(vector.map(i32::from)));
            CellBox::new(Cell(min), size.max(IVec3::ONE)).intersection(build.cells())
        };
        let mut preview = self.preview.read(build).unwrap_or_default();
        preview.retain(|block| build.cells().encloses(block.room(build.catalog())));
        Some(Presence {
            feet: point(self.feet)?,
            yaw: self.yaw % std::f32::consts::TAU,
            is_sitting: self.is_sitting,
            cursor: self.cursor.and_then(point),
            carried: self.carried.read(build).unwrap_or_default().pop(),
            preview,
            outline: self.outline.and_then(cells),
            lifted: self.lifted.and_then(cells),
        })
    }
}
