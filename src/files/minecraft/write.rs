//! Writes a build as version 3 of Sponge's schematic.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use fastnbt::{ByteArray, IntArray, Value, nbt};
use flate2::Compression;
use flate2::write::GzEncoder;
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::counterpart::{Counterparts, Fit, WATER};
use super::grid::positions;
use super::{MAX_BYTES, METRE};
use crate::build::Build;
use crate::rules::water;
use crate::space::{Cell, CellBox};
use crate::text::counted;

/// Minecraft 1.20.1. Later versions bring its blocks up to date as they read them.
const DATA_VERSION: i32 = 3465;
/// A position takes up to two bytes, so the game can read back a file with this many.
const MAX_POSITIONS: u64 = MAX_BYTES / 2 - (1 << 20);

/// Returns the file's bytes, and remarks for the player about what the format could not keep.
pub(in crate::files) fn write(build: &Build, name: &str) -> io::Result<(Vec<u8>, Vec<String>)> {
    let metres = metres_of(build);
    let size = metres.size / METRE;
    if CellBox::new(metres.min, size).volume() > MAX_POSITIONS {
        let limit = MAX_POSITIONS / 1_000_000;
        return Err(io::Error::other(format!(
            "the box around it is more than the limit of {limit} million cubic metres"
        )));
    }
    let (mut counterparts, mut data) = (Counterparts::new(), Vec::new());
    let mut palette = FxHashMap::from_iter([("minecraft:air".to_owned(), 0)]);
    let (mut reshaped, mut recoloured, mut plain_kinds) = (0, 0, BTreeSet::new());
    for position in positions(IVec3::ZERO, size) {
        let metre = CellBox::new(metres.min + position * METRE, IVec3::splat(METRE));
        let state = match counterparts.of(build, metre) {
            Some(Fit { state, has_its_shape, has_its_colour, lost_kind }) => {
                reshaped += usize::from(!has_its_shape);
                recoloured += usize::from(!has_its_colour);
                plain_kinds.extend(lost_kind.map(|kind| build.catalog()[kind].name()));
                state
            }
            None if water::is_wet(build, metre.min) => WATER,
            None => {
                data.push(0);
                continue;
            }
        };
        let count = palette.len() as i32;
        let index = palette.get(state).copied().unwrap_or_else(|| *palette.entry(state.to_owned()).or_insert(count));
        push_varint(&mut data, index);
    }

    let palette: BTreeMap<_, _> = palette.into_iter().collect();
    let schematic = Schematic {
        version: 3,
        data_version: DATA_VERSION,
        metadata: nbt!({"Name": name.chars().take(1000).collect::<String>()}),
        width: size.x as i16,
        height: size.y as i16,
        length: size.z as i16,
        offset: IntArray::new(vec![0; 3]),
        blocks: Blocks { palette, data: ByteArray::new(data) },
    };
    let mut file = GzEncoder::new(Vec::new(), Compression::default());
    fastnbt::to_writer(&mut file, &BTreeMap::from([("Schematic", schematic)])).map_err(io::Error::other)?;
    let remarks = [
        (reshaped > 0).then(|| {
            format!("a Minecraft block is two cells each way, so {} changed shape", counted(reshaped, "block"))
        }),
        (recoloured > 0).then(|| format!("{} got the nearest of Minecraft's colours", counted(recoloured, "block"))),
        (!plain_kinds.is_empty()).then(|| {
            format!("Minecraft has no {}, so they became plain blocks", Vec::from_iter(plain_kinds).join(", "))
        }),
    ];
    Ok((file.finish()?, remarks.into_iter().flatten().collect()))
}

#[derive(serde::Serialize)]
#[serde(rename_all = "PascalCase")]
struct Schematic {
    version: i32,
    data_version: i32,
    metadata: Value,
    width: i16,
    height: i16,
    length: i16,
    offset: IntArray,
    blocks: Blocks,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "PascalCase")]
struct Blocks {
    palette: BTreeMap<String, i32>,
    data: ByteArray,
}

fn push_varint(bytes: &mut Vec<i8>, mut number: i32) {
    while number >= 0x80 {
        bytes.push((number | 0x80) as i8);
        number >>= 7;
    }
    bytes.push(number as i8);
}

/// The whole metres around a build's blocks and ponds. Their grid is the one that most of the blocks line up with.
fn metres_of(build: &Build) -> CellBox {
    let flats = build.flats_in(build.cells()).map(|flat| flat.at);
    let single_cells = flats.chain(build.pond_cells_in(build.cells())).map(|cell| CellBox::new(cell, IVec3::ONE));
    let extent =
        single_cells.chain(build.extent()).reduce(CellBox::union).unwrap_or(CellBox::new(Cell::default(), IVec3::ONE));
    let vote = |cells: CellBox| (1 - cells.size % METRE) * (2 * ((cells.min.0 - extent.min.0) % METRE) - 1);
    let votes_to_shift: IVec3 = build.blocks_in(build.cells()).map(|block| vote(block.cells(build.catalog()))).sum();
    let shift = votes_to_shift.clamp(IVec3::ZERO, IVec3::ONE);
    CellBox::new(extent.min - shift, (extent.size + shift + METRE - 1) / METRE * METRE)
}
