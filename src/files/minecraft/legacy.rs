//! The numbered blocks of Minecraft before 1.13. Each has four bits of data, for its variety and how it is turned.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::state::BlockState;
use crate::text;

/// For each number, the names of its varieties in the order of their data.
static NAMES: LazyLock<BTreeMap<u16, String>> = LazyLock::new(|| {
    text::parse(include_str!("../../../assets/minecraft/numbers.ron")).expect("the built-in table is valid")
});

/// The dyes, in the order of their data.
const DYES: [&str; 16] = [
    "white",
    "orange",
    "magenta",
    "light_blue",
    "yellow",
    "lime",
    "pink",
    "gray",
    "light_gray",
    "cyan",
    "purple",
    "blue",
    "brown",
    "green",
    "red",
    "black",
];

/// The state that a number and its data stand for. `own_name` is what the file calls the number, if it says.
pub(super) fn state(number: u16, data: u8, own_name: Option<&str>) -> BlockState {
    let index = usize::from(data);
    let name = match NAMES.get(&number).filter(|_| own_name.is_none_or(|name| name.starts_with("minecraft:"))) {
        Some(names) => {
            // The variety takes as many of the low bits as it needs.
            let names: Vec<_> = names.split_whitespace().collect();
            names.get(index % names.len().next_power_of_two()).unwrap_or(&names[0]).replace("{dye}", DYES[index])
        }
        None => own_name.map_or_else(|| format!("number_{number}"), str::to_owned),
    };
    let (state, bit) = (BlockState::parse(&name), |bit: u8| data & bit != 0);
    let (two_bits, half) = (index % 4, |is_top: bool| if is_top { "top" } else { "bottom" });
    let facing = |state: BlockState, sides: &str, index: usize| match sides.split(' ').nth(index) {
        Some(side) => state.with("facing", side),
        None => state,
    };
    match name.rsplit(['_', ':']).next().unwrap_or_default() {
        "stairs" => facing(state, "east west south north", two_bits).with("half", half(bit(4))),
        "slab" => state.with("type", half(bit(8))),
        "log" => state.with("axis", ["y", "x", "z", "y"][index / 4]),
        "door" if bit(8) => state.with("half", "upper"),
        "door" => facing(state, "east south west north", two_bits).with("half", "lower").with("open", bit(4)),
        "trapdoor" => facing(state, "north south west east", two_bits).with("half", half(bit(8))).with("open", bit(4)),
        "gate" => facing(state, "south west north east", two_bits).with("open", bit(4)),
        "bed" => facing(state, "south west north east", two_bits).with("part", if bit(8) { "head" } else { "foot" }),
        "torch" | "button" | "lever" => facing(state, "down east west south north", index % 8),
        "sign" | "banner" if !name.contains("wall") => state.with("rotation", data),
        "sign" | "banner" | "ladder" | "chest" => facing(state, "down up north south west east", index),
        "hook" => facing(state, "south west north east", two_bits),
        "vine" => facing(state, "north east south west", index.trailing_zeros() as usize),
        _ => state,
    }
}
