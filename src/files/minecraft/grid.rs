//! A schematic's blocks, whatever format they came in.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::mapping::Mapping;
use super::state::BlockState;
use super::{MAX_STATES, SchematicError};
use crate::build::{MAX_BLOCKS, MAX_PARCELS_IN_USE, Refusal};
use crate::catalog::Placement;
use crate::space::{Cell, CellBox};

/// The edge of a chunk, which is as large as a parcel.
const CHUNK: i32 = 16;
/// Chunks need not line up with the parcels, so a build that is within its limit may have more of them.
const MAX_CHUNKS: usize = 2 * MAX_PARCELS_IN_USE;
/// No position is further than this from the origin, which is far beyond a Minecraft world's border.
const FURTHEST: i32 = 1 << 28;

/// An index into a grid's [`states`](Grid::states).
pub(super) type StateId = u16;
pub(super) const AIR: StateId = 0;
/// Stands for barriers and the like, which are counted but not kept.
const INVISIBLE: StateId = StateId::MAX;

/// The state at each position, ordered by Y, then Z, then X.
type Chunk = [StateId; CHUNK.pow(3) as usize];

pub(super) struct Grid<'a> {
    mapping: &'a Mapping<'a>,
    pub states: Vec<BlockState>,
    ids: FxHashMap<BlockState, StateId>,
    /// Only the chunks that have more than air.
    chunks: FxHashMap<IVec3, Box<Chunk>>,
    /// How many positions have a block that can be seen.
    pub count: u64,
    /// The least and the greatest of those.
    pub corners: [IVec3; 2],
    pub invisible: usize,
    pub entities: usize,
    /// The blocks that have more than a state, such as a chest's contents or a sign's text.
    pub block_entities: usize,
}

fn index_in_chunk(position: IVec3) -> usize {
    let IVec3 { x, y, z } = position & (CHUNK - 1);
    ((y * CHUNK + z) * CHUNK + x) as usize
}

fn chunk_of(position: IVec3) -> IVec3 {
    position >> CHUNK.ilog2()
}

/// The positions in a box, ordered by Y, then Z, then X, as every format has them.
pub(super) fn positions(min: IVec3, size: IVec3) -> impl Iterator<Item = IVec3> {
    CellBox::new(Cell(min), size).cells().map(|Cell(position)| position)
}

/// Checks a position or a size from a file, so that sums of them cannot overflow.
pub(super) fn within_the_world(vector: IVec3) -> Result<IVec3, SchematicError> {
    let is_near = vector.clamp(IVec3::splat(-FURTHEST), IVec3::splat(FURTHEST)) == vector;
    is_near.then_some(vector).ok_or_else(|| SchematicError::damaged("a position is outside any world"))
}

impl<'a> Grid<'a> {
    pub(super) fn new(mapping: &'a Mapping<'a>) -> Self {
        let (ids, chunks, count, invisible, entities, block_entities) = Default::default();
        let (states, corners) = (vec![BlockState::parse("air")], [IVec3::MAX, IVec3::MIN]);
        Self { mapping, states, ids, chunks, count, corners, invisible, entities, block_entities }
    }

    /// The id of a state. All that count as air have [`AIR`].
    pub(super) fn id_of(&mut self, state: BlockState) -> Result<StateId, SchematicError> {
        if let Some(&id) = self.ids.get(&state) {
            return Ok(id);
        }
        if self.ids.len() >= MAX_STATES {
            return Err(SchematicError::TooManyStates);
        }
        let id = match self.mapping.placement_of(&state) {
            Placement::Empty => AIR,
            Placement::Invisible => INVISIBLE,
            _ => {
                self.states.push(state.clone());
                (self.states.len() - 1) as StateId
            }
        };
        self.ids.insert(state, id);
        Ok(id)
    }

    /// Puts a block at a position. Air leaves what is there.
    #[inline]
    pub(super) fn put(&mut self, position: IVec3, id: StateId) -> Result<(), SchematicError> {
        if id == AIR || id == INVISIBLE {
            self.invisible += usize::from(id == INVISIBLE);
            return Ok(());
        }
        let chunk = self.chunks.entry(chunk_of(position)).or_insert_with(|| Box::new([AIR; _]));
        self.count += u64::from(std::mem::replace(&mut chunk[index_in_chunk(position)], id) == AIR);
        self.corners = [self.corners[0].min(position), self.corners[1].max(position)];
        match self.count {
            count if count > MAX_BLOCKS => Err(Refusal::TooManyBlocks.into()),
            _ if self.chunks.len() > MAX_CHUNKS => Err(Refusal::TooSpreadOut.into()),
            _ => Ok(()),
        }
    }

    pub(super) fn at(&self, position: IVec3) -> StateId {
        self.chunks.get(&chunk_of(position)).map_or(AIR, |chunk| chunk[index_in_chunk(position)])
    }

    /// The size of the box around all that is not air.
    pub(super) fn size(&self) -> IVec3 {
        if self.count == 0 { IVec3::ZERO } else { self.corners[1] - self.corners[0] + 1 }
    }

    /// Runs of equal blocks along X, without air: the first position of each, its state and its length.
    pub(super) fn runs(&self) -> impl Iterator<Item = (IVec3, StateId, i32)> {
        let mut chunks: Vec<_> = self.chunks.iter().collect();
        chunks.sort_unstable_by_key(|(chunk, _)| [chunk.y, chunk.z, chunk.x]);
        let rows = chunks.into_iter().flat_map(|(&chunk, ids)| {
            positions(chunk * CHUNK, IVec3::new(1, CHUNK, CHUNK)).zip(ids.chunks(CHUNK as usize))
        });
        let runs = rows.flat_map(|(mut next, row)| {
            row.chunk_by(|a, b| a == b).map(move |run| {
                let first = next;
                next.x += run.len() as i32;
                (first, run[0], run.len() as i32)
            })
        });
        runs.filter(|&(_, id, _)| id != AIR)
    }
}
