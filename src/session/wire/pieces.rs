//! A snapshot in pieces, so that the part of a build around a guest can be shown while the rest is on its way.
//!
//! The first piece is a snapshot with no blocks. Runs of blocks follow, the nearest first, and the last piece has the ponds.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::records::{CellRecord, KindReader, KindWriter, RunRecord, cell, cell_record};
use super::{decode, decode_snapshot, encode, encode_snapshot_with};
use crate::build::{Block, Build, Transaction};
use crate::catalog::KindKey;
use crate::rules::water;
use crate::session::ReplicaError;
use crate::space::Cell;

const RUNS_IN_A_PIECE: usize = if cfg!(test) { 16 } else { 8192 };

#[derive(Serialize, Deserialize)]
enum PieceRecord {
    Runs(Vec<KindKey>, Vec<RunRecord>),
    Ponds(Vec<CellRecord>),
}

/// The pieces of a build, for somebody who stands at `near`.
pub(crate) fn pieces(build: &Build, near: Cell) -> Vec<Vec<u8>> {
    let mut runs: Vec<_> = build.runs().collect();
    runs.sort_by_cached_key(|&(block, repeat)| {
        let end = block.at.0 + block.room(build.catalog()).size * repeat;
        // Runs are ordered only by the parcel, so that neighbours stay together and compress well.
        Cell(near.0.clamp(block.at.0, end)).parcel().0.as_i64vec3().distance_squared(near.parcel().0.as_i64vec3())
    });
    let of_runs = |runs: &[(Block, IVec3)]| {
        let mut writer = KindWriter::new(build.catalog());
        let runs = runs.iter().map(|&run| writer.run(run)).collect();
        encode(&PieceRecord::Runs(writer.into_keys(), runs))
    };
    let first = encode_snapshot_with(build, std::iter::empty(), Vec::new());
    let last = encode(&PieceRecord::Ponds(water::ponds(build).into_iter().map(cell_record).collect()));
    [first].into_iter().chain(runs.chunks(RUNS_IN_A_PIECE).map(of_runs)).chain([last]).collect()
}

/// Makes a build from its pieces, with all the checks that a snapshot gets.
#[derive(Default)]
pub(crate) struct Assembly(Option<Build>);

impl Assembly {
    /// Adds the next piece, and gives the build if that was the last.
    pub(crate) fn add(&mut self, piece: &[u8]) -> Result<Option<Build>, ReplicaError> {
        let Some(build) = &mut self.0 else {
            self.0.insert(decode_snapshot(piece)?).is_a_guests_copy = true;
            return Ok(None);
        };
        match decode(piece)? {
            PieceRecord::Runs(kinds, runs) => {
                let last_weld = build.last_weld;
                KindReader::new(&kinds, build.catalog())?.add_runs(runs, build)?;
                build.last_weld = last_weld;
                Ok(None)
            }
            PieceRecord::Ponds(ponds) => {
                let mut transaction = Transaction::new(build);
                ponds.into_iter().try_for_each(|pond| water::fill(&mut transaction, cell(pond)))?;
                transaction.commit();
                Ok(self.0.take())
            }
        }
    }

    /// The build as far as it has come, if it has any blocks yet.
    pub(crate) fn so_far(&self) -> Option<&Build> {
        self.0.as_ref().filter(|build| build.count() > 0)
    }
}
