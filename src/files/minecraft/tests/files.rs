//! Writes blocks in each of the formats, as their descriptions say and without the code that reads them.

use std::collections::{BTreeMap, HashMap};

use fastnbt::{ByteArray, LongArray, Value, nbt};
use glam::IVec3;

use super::super::state::BlockState;

/// States, each with its position. No position is negative.
pub(super) type Blocks<'a> = &'a [([i32; 3], &'a str)];

/// Some blocks as a box of indices into a palette, whose first entry is air.
struct Dense {
    size: IVec3,
    palette: Vec<String>,
    indices: Vec<usize>,
}

impl Dense {
    fn of(blocks: Blocks) -> Self {
        let size = blocks.iter().fold(IVec3::ONE, |size, &(at, _)| size.max(IVec3::from(at) + 1));
        let (mut palette, mut indices) = (vec!["minecraft:air".to_owned()], vec![0; size.element_product() as usize]);
        for &([x, y, z], state) in blocks {
            let state = if state.contains(':') { state.to_owned() } else { format!("minecraft:{state}") };
            palette.extend((!palette.contains(&state)).then(|| state.clone()));
            indices[(x + z * size.x + y * size.x * size.z) as usize] =
                palette.iter().position(|own| *own == state).unwrap();
        }
        Self { size, palette, indices }
    }

    fn compounds(&self) -> Vec<Value> {
        let states = self.palette.iter().map(|state| BlockState::parse(state));
        states.map(|state| nbt!({"Name": state.name, "Properties": state.properties})).collect()
    }
}

pub(super) fn bytes(root: &Value) -> Vec<u8> {
    // A `Value` keeps a compound's tags in no order, which would make the fuzzer's runs differ.
    struct Sorted<'a>(&'a Value);

    impl serde::Serialize for Sorted<'_> {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match self.0 {
                Value::Compound(tags) => {
                    BTreeMap::from_iter(tags.iter().map(|(name, tag)| (name, Sorted(tag)))).serialize(serializer)
                }
                Value::List(items) => Vec::from_iter(items.iter().map(Sorted)).serialize(serializer),
                other => other.serialize(serializer),
            }
        }
    }

    fastnbt::to_bytes(&Sorted(root)).unwrap()
}

pub(super) fn sponge(blocks: Blocks, version: i32) -> Vec<u8> {
    let Dense { size, palette, indices } = Dense::of(blocks);
    let palette: HashMap<_, _> = palette.into_iter().zip(0_i32..).collect();
    let varint =
        |index: usize| if index < 128 { vec![index as i8] } else { vec![(index | 128) as i8, (index >> 7) as i8] };
    let data = ByteArray::new(indices.into_iter().flat_map(varint).collect());
    let [width, height, length] = size.to_array().map(|length| length as i16);
    bytes(&match version {
        1 | 2 => {
            nbt!({"Version": version, "Width": width, "Height": height, "Length": length, "Palette": palette, "BlockData": data})
        }
        _ => nbt!({"Schematic": {
            "Version": version, "Width": width, "Height": height, "Length": length,
            "Blocks": {"Palette": palette, "Data": data},
        }}),
    })
}

/// Each layer is a region of its own, whose size is negative along X and Z.
pub(super) fn litematic(blocks: Blocks) -> Vec<u8> {
    let dense = Dense::of(blocks);
    let (IVec3 { x, z, .. }, width) = (dense.size, (2..).find(|bits| dense.palette.len() <= 1 << bits).unwrap());
    let region = |(layer, y): (&[usize], i32)| {
        let bits: Vec<_> =
            layer.iter().flat_map(|index| (0..width).map(move |bit| (index >> bit & 1) as i64)).collect();
        let words = bits.chunks(64).map(|word| word.iter().rev().fold(0, |so_far, bit| so_far << 1 | bit));
        let (last_x, last_z, level, back_x, back_z) = (x - 51, z + 6, y - 64, -x, -z);
        let region = nbt!({
            "Position": {"x": last_x, "y": level, "z": last_z}, "Size": {"x": back_x, "y": 1, "z": back_z},
            "BlockStatePalette": dense.compounds(), "BlockStates": LongArray::new(words.collect()),
        });
        (format!("layer {y}"), region)
    };
    let regions: HashMap<_, _> = dense.indices.chunks((x * z) as usize).zip(0..).map(region).collect();
    bytes(&nbt!({"MinecraftDataVersion": 3465, "Regions": regions}))
}

/// An old one has `palettes`, and no data version.
pub(super) fn structure(blocks: Blocks, is_old: bool) -> Vec<u8> {
    let dense = Dense::of(blocks);
    let index = |[x, y, z]: [i32; 3]| dense.indices[(x + (z + y * dense.size.z) * dense.size.x) as usize] as i32;
    let list: Vec<_> = blocks.iter().rev().map(|&(at, _)| nbt!({"pos": at.to_vec(), "state": index(at)})).collect();
    let size = dense.size.to_array().to_vec();
    bytes(&match is_old {
        true => nbt!({"size": size, "palettes": vec![dense.compounds(); 2], "blocks": list}),
        false => nbt!({"DataVersion": 3465, "size": size, "palette": dense.compounds(), "blocks": list}),
    })
}

/// Each block is its position, its number and its data.
pub(super) fn mcedit(blocks: &[([i32; 3], u16, i8)]) -> Vec<u8> {
    let size = blocks.iter().fold(IVec3::ONE, |size, &(at, ..)| size.max(IVec3::from(at) + 1));
    let [mut low, mut data, mut high] = std::array::repeat(vec![0; size.element_product() as usize]);
    for &([x, y, z], number, own) in blocks {
        let index = ((y * size.z + z) * size.x + x) as usize;
        (low[index], data[index]) = (number as i8, own);
        high[index / 2] |= (number >> 8 << (4 * (index % 2))) as i8;
    }
    let ([width, height, length], [low, data, high]) =
        (size.to_array().map(|own| own as i16), [low, data, high].map(ByteArray::new));
    bytes(&nbt!({"Width": width, "Height": height, "Length": length, "Blocks": low, "Data": data, "AddBlocks": high}))
}
