//! A Minecraft block's name and properties.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use crate::space::Side;

/// What Minecraft calls each side, in the order of [`Side::ALL`].
const SIDE_NAMES: [&str; 6] = ["east", "west", "north", "south", "up", "down"];

pub(super) fn side_name(side: Side) -> &'static str {
    SIDE_NAMES[side as usize]
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct BlockState {
    /// With or without its namespace.
    pub name: String,
    #[serde(default)]
    pub properties: BTreeMap<String, String>,
}

impl BlockState {
    /// Reads a text such as `minecraft:oak_stairs[facing=east,half=top]`.
    pub(super) fn parse(text: &str) -> Self {
        let (name, properties) = text.split_once('[').unwrap_or((text, ""));
        let pairs = properties.trim_end_matches(']').split(',').filter_map(|pair| pair.split_once('='));
        let properties = pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect();
        Self { name: name.trim().to_owned(), properties }
    }

    pub(super) fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.properties.insert(key.to_owned(), value.to_string());
        self
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.properties.get(key).map(String::as_str)
    }

    pub(super) fn has(&self, key: &str, value: &str) -> bool {
        self.get(key) == Some(value)
    }

    /// The side that a property names.
    pub(super) fn side(&self, key: &str) -> Option<Side> {
        Side::ALL.into_iter().find(|&side| self.has(key, side_name(side)))
    }

    /// The name without its namespace. Before Minecraft 1.13 the wood or the dye was a property, which is put in front,
    /// so that `log[variant=oak]` gives `oak_log`.
    pub(super) fn short_name(&self) -> String {
        let name = self.name.rsplit(':').next().unwrap_or_default();
        let words: Vec<_> = ["variant", "color"].into_iter().filter_map(|key| self.get(key)).chain([name]).collect();
        words.join("_").to_lowercase()
    }

    /// Drops what follows from a block's neighbours. Before Minecraft 1.13 those properties were saved with their
    /// defaults, whatever the neighbours were.
    pub(super) fn forget_default_connections(&mut self) {
        self.properties.retain(|key, value| match &**key {
            "shape" => value != "straight",
            key => !(SIDE_NAMES.contains(&key) && value == "false"),
        });
    }
}

impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self.properties.iter().map(|(key, value)| format!("{key}={value}")).collect();
        if pairs.is_empty() { f.write_str(&self.name) } else { write!(f, "{}[{}]", self.name, pairs.join(",")) }
    }
}
