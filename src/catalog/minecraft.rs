//! Rules for what Minecraft's blocks become, as a pack writes them. `docs/minecraft.md` describes each field.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Colour;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename = "Minecraft", deny_unknown_fields, default)]
pub(crate) struct MinecraftRules {
    pub shapes: Vec<ShapeRule>,
    pub materials: Vec<MaterialRule>,
}

/// Chooses a kind by a block's whole name.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename = "Shape", deny_unknown_fields)]
pub(crate) struct ShapeRule {
    /// Patterns, in which `*` stands for anything.
    pub names: Vec<String>,
    /// The block must have these properties, with values that match these patterns.
    #[serde(default)]
    pub when: BTreeMap<String, String>,
    #[serde(default)]
    pub place: Placement,
    pub kind: Option<String>,
    /// Other kinds for particular materials.
    #[serde(default)]
    pub by_material: BTreeMap<String, String>,
    /// The kind for half of a door or a bed whose other half is missing.
    pub alone: Option<String>,
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
}

/// Chooses a material, a colour or both by some of the words of a block's name.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Material", deny_unknown_fields)]
pub(crate) struct MaterialRule {
    pub words: Vec<String>,
    pub material: Option<String>,
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
}

/// How a kind is put into the metre of a Minecraft block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum Placement {
    /// As many as fill it.
    #[default]
    Fill,
    /// As many as cover its floor, or its ceiling.
    Layer,
    /// One, with its back to the side that it faces away from.
    Fixture,
    /// One that rises to its north, and has the states "inner" and "outer" for its north-west corner.
    Stairs,
    /// One in the north-west, and one more towards each of the east and the south if the block connects there.
    Post,
    /// One in line with the posts on either side of it.
    Gate,
    /// One whose shut state lies on its floor, and whose open state stands against its north side.
    Trapdoor,
    /// One for two blocks, of which one is above the other.
    Door,
    /// One for two blocks that lie side by side.
    Bed,
    /// Water where it is held, and elsewhere as many as fill it.
    Water,
    /// The block counts as air.
    Empty,
    /// Nothing, though the block is not air. It is counted among what was left out.
    Invisible,
}
