//! The four formats, each of which is read into a [`Grid`].

use std::collections::BTreeMap;

use fastnbt::Tag;
use fastnbt::borrow::{ByteArray, LongArray};
use glam::IVec3;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::grid::{Grid, StateId, positions, within_the_world};
use super::nbt::Checked;
use super::state::BlockState;
use super::{MAX_BYTES, SchematicError, legacy};

/// The data version of the first Minecraft 1.13, in which blocks got their present names and properties.
const THE_FLATTENING: i32 = 1451;

/// A list of which only the length is wanted.
type Counted = Vec<IgnoredAny>;

/// Reads a file of any of the formats.
pub(super) fn read(root: Checked, grid: &mut Grid) -> Result<(), SchematicError> {
    let root = root.child("Schematic").filter(|inner| inner.is(Tag::Compound)).unwrap_or(root);
    match root.child("Blocks") {
        Some(blocks) if blocks.is(Tag::ByteArray) => root.parse::<McEdit>()?.read(root.parse()?, grid),
        Some(blocks) if blocks.is(Tag::Compound) => blocks.parse::<SpongeBlocks>()?.read(root.parse()?, grid),
        _ if root.child("BlockData").is_some() => root.parse::<SpongeBlocks>()?.read(root.parse()?, grid),
        _ if root.child("Regions").is_some() => root.parse::<Litematic>()?.read(grid),
        _ if root.child("blocks").is_some() => root.parse::<Structure>()?.read(grid),
        // Version 3 of Sponge's format leaves out `Blocks` if it has none.
        _ if root.child("Version").and(root.child("Width")).is_some() => Ok(()),
        _ => Err(SchematicError::OtherData),
    }
}

fn too_few_blocks() -> SchematicError {
    SchematicError::damaged("it has fewer blocks than its size says")
}

fn not_in_the_palette() -> SchematicError {
    SchematicError::damaged("a block is not in the palette")
}

/// The ids of a palette's states, in a file of this data version.
fn ids_of(palette: Vec<BlockState>, version: i32, grid: &mut Grid) -> Result<Vec<StateId>, SchematicError> {
    let id_of = |mut state: BlockState| {
        if version < THE_FLATTENING {
            state.forget_default_connections();
        }
        grid.id_of(state)
    };
    palette.into_iter().map(id_of).collect()
}

/// What Sponge's and MCEdit's formats have in common.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Header {
    #[serde(default)]
    version: i32,
    width: i32,
    height: i32,
    length: i32,
    #[serde(default)]
    entities: Counted,
}

impl Header {
    /// The sizes are unsigned shorts, which NBT can only hold as signed ones.
    fn positions(&self) -> impl Iterator<Item = IVec3> + use<> {
        positions(IVec3::ZERO, IVec3::new(self.width, self.height, self.length) & 0xffff)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SpongeBlocks<'a> {
    palette: BTreeMap<String, u32>,
    /// An index into the palette for each position, as a varint.
    #[serde(borrow, alias = "BlockData")]
    data: ByteArray<'a>,
    #[serde(default)]
    block_entities: Counted,
    /// Version 1 has this name for the block entities.
    #[serde(default)]
    tile_entities: Counted,
}

impl SpongeBlocks<'_> {
    fn read(self, header: Header, grid: &mut Grid) -> Result<(), SchematicError> {
        if header.version > 3 {
            return Err(SchematicError::NewerSponge(header.version));
        }
        (grid.entities, grid.block_entities) =
            (header.entities.len(), self.block_entities.len() + self.tile_entities.len());
        let entry = |(state, &index): (&String, &u32)| Ok((index, grid.id_of(BlockState::parse(state))?));
        let ids = self.palette.iter().map(entry).collect::<Result<FxHashMap<_, _>, SchematicError>>()?;
        let mut bytes = self.data.iter().map(i8::cast_unsigned);
        header.positions().try_for_each(|position| {
            let index = varint(&mut bytes).ok_or_else(too_few_blocks)?;
            grid.put(position, *ids.get(&index).ok_or_else(not_in_the_palette)?)
        })
    }
}

/// Reads seven bits from each byte, the lowest first, for as long as the byte's highest bit is set.
#[inline]
fn varint(bytes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let mut number = 0;
    for shift in (0..u32::BITS).step_by(7) {
        let byte = bytes.next()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct McEdit<'a> {
    /// The low eight bits of each block's number.
    #[serde(borrow)]
    blocks: ByteArray<'a>,
    #[serde(borrow)]
    data: Option<ByteArray<'a>>,
    /// Four more bits for each block, two to a byte.
    add_blocks: Option<fastnbt::ByteArray>,
    /// The names of the numbers, which the Schematica mod writes.
    #[serde(default)]
    schematica_mapping: BTreeMap<String, i32>,
    #[serde(default)]
    tile_entities: Counted,
}

impl McEdit<'_> {
    fn read(self, header: Header, grid: &mut Grid) -> Result<(), SchematicError> {
        (grid.entities, grid.block_entities) = (header.entities.len(), self.tile_entities.len());
        let names: FxHashMap<_, _> = self.schematica_mapping.iter().map(|(name, &number)| (number, &**name)).collect();
        let (mut lows, mut data) = (self.blocks.iter(), self.data.iter().flat_map(ByteArray::iter));
        let (highs, mut ids) = (self.add_blocks.as_deref().unwrap_or_default(), FxHashMap::default());
        header.positions().enumerate().try_for_each(|(index, position)| {
            // WorldEdit, which wrote most of these files, puts the first of two blocks in the low bits.
            let high = highs.get(index / 2).map_or(0, |pair| pair.cast_unsigned() >> (4 * (index % 2)) & 15);
            let number = u16::from_be_bytes([high, lows.next().ok_or_else(too_few_blocks)?.cast_unsigned()]);
            let data = data.next().unwrap_or(0).cast_unsigned() & 15;
            let id = match ids.get(&(number, data)) {
                Some(&id) => id,
                None => {
                    let id = grid.id_of(legacy::state(number, data, names.get(&number.into()).copied()))?;
                    *ids.entry((number, data)).or_insert(id)
                }
            };
            grid.put(position, id)
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Litematic<'a> {
    #[serde(default)]
    minecraft_data_version: i32,
    #[serde(borrow)]
    regions: BTreeMap<String, Region<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region<'a> {
    position: Vector,
    /// Along an axis on which it is negative, the region reaches back from its position.
    size: Vector,
    block_state_palette: Vec<BlockState>,
    /// An index into the palette for each position. They are packed with no gaps, so one may straddle two words.
    #[serde(borrow)]
    block_states: LongArray<'a>,
    #[serde(default)]
    entities: Counted,
    #[serde(default)]
    tile_entities: Counted,
}

#[derive(Deserialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

impl Vector {
    fn checked(&self) -> Result<IVec3, SchematicError> {
        within_the_world(IVec3::new(self.x, self.y, self.z))
    }
}

impl Litematic<'_> {
    fn read(self, grid: &mut Grid) -> Result<(), SchematicError> {
        let mut volume = 0.0;
        for region in self.regions.into_values() {
            grid.entities += region.entities.len();
            grid.block_entities += region.tile_entities.len();
            let (position, size) = (region.position.checked()?, region.size.checked()?);
            volume += size.abs().as_dvec3().element_product();
            if volume > MAX_BYTES as f64 {
                return Err(SchematicError::TooManyPositions);
            }
            let ids = ids_of(region.block_state_palette, self.minecraft_data_version, grid)?;
            let mut indices = unpacked(region.block_states.iter(), ids.len().next_power_of_two().ilog2().max(2));
            for position in positions(position + (size + 1).min(IVec3::ZERO), size.abs()) {
                let index = indices.next().ok_or_else(too_few_blocks)?;
                grid.put(position, *ids.get(index).ok_or_else(not_in_the_palette)?)?;
            }
        }
        Ok(())
    }
}

/// The numbers of `width` bits in some words, from the lowest bits of the first.
fn unpacked(mut words: impl Iterator<Item = i64>, width: u32) -> impl Iterator<Item = usize> {
    let (mut bits, mut count) = (0_u128, 0);
    std::iter::from_fn(move || {
        if count < width {
            bits |= u128::from(words.next()?.cast_unsigned()) << count;
            count += u64::BITS;
        }
        let number = bits as usize & ((1 << width) - 1);
        (bits, count) = (bits >> width, count - width);
        Some(number)
    })
}

/// What Minecraft's structure block saves.
#[derive(Deserialize)]
struct Structure {
    #[serde(default, rename = "DataVersion")]
    data_version: i32,
    palette: Option<Vec<BlockState>>,
    /// Alternatives to choose from, such as the woods of a shipwreck.
    #[serde(default)]
    palettes: Vec<Vec<BlockState>>,
    blocks: Vec<StructureBlock>,
    #[serde(default)]
    entities: Counted,
}

#[derive(Deserialize)]
struct StructureBlock {
    pos: [i32; 3],
    state: u32,
    nbt: Option<IgnoredAny>,
}

impl Structure {
    fn read(self, grid: &mut Grid) -> Result<(), SchematicError> {
        grid.entities = self.entities.len();
        grid.block_entities = self.blocks.iter().filter(|block| block.nbt.is_some()).count();
        let palette = self.palette.or(self.palettes.into_iter().next()).unwrap_or_default();
        let ids = ids_of(palette, self.data_version, grid)?;
        self.blocks.iter().try_for_each(|block| {
            grid.put(
                within_the_world(block.pos.into())?,
                *ids.get(block.state as usize).ok_or_else(not_in_the_palette)?,
            )
        })
    }
}
