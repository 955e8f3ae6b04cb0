//! A style of house as a pack writes it. `docs/styles.md` describes the fields.

use serde::{Deserialize, Serialize};

use super::{BoxSpec, is_default};
use crate::catalog::Colour;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "House", deny_unknown_fields)]
pub(in crate::catalog) struct HouseSpec {
    #[serde(default, skip_serializing_if = "is_default")]
    pub roof: Option<PaintSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trim: Option<PaintSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stone: Option<PaintSpec>,
    /// Leaves out the details of the game's own house.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bare: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub details: Vec<DetailSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ridge: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub eaves: Eaves,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spire: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub jetty: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Vec<BoxSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parapet: Vec<BoxSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rooms: Option<RoomsSpec>,
}

/// How a pitched roof ends over a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Eaves {
    #[default]
    Thin,
    /// Deep and rounded, as thatch is.
    Thick,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Rooms", deny_unknown_fields)]
pub(in crate::catalog) struct RoomsSpec {
    #[serde(default, skip_serializing_if = "is_default")]
    pub walls: Option<PaintSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: Option<PaintSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ceiling: Option<PaintSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub beams: Option<PaintSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub curtains: Option<PaintSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lining: Vec<BoxSpec>,
}

/// A rectangle on a wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Door", deny_unknown_fields)]
pub(in crate::catalog) struct DoorSpec {
    pub from: (i32, i32),
    pub to: (i32, i32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Paint", deny_unknown_fields)]
pub(in crate::catalog) struct PaintSpec {
    #[serde(default, skip_serializing_if = "is_default")]
    pub texture: Option<String>,
    #[serde(default, alias = "color", skip_serializing_if = "is_default")]
    pub colour: Option<Colour>,
}

/// The kinds of place on a house at which a detail may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Spot {
    /// Any wall.
    Wall,
    /// A wall with something to step onto.
    Doorstep,
    /// A wall with nothing to step onto.
    Upstairs,
    /// A wall whose lower half a roof may rise against. No other detail goes there.
    OverRoof,
    /// Any pitched roof.
    Roof,
    /// A pitched roof that has an eave, which the detail faces.
    Eave,
    Terrace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Detail", deny_unknown_fields)]
pub(in crate::catalog) struct DetailSpec {
    pub name: String,
    pub on: Spot,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub left: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub right: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub apart: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub boxes: Vec<BoxSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slopes: Vec<BoxSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gables: Vec<BoxSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub domes: Vec<BoxSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub door: Option<DoorSpec>,
}
