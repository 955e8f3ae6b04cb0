//! A pack's file as it is written. `docs/packs.md` describes each field.

mod house;

use std::collections::BTreeMap;

pub(super) use house::{DetailSpec, DoorSpec, HouseSpec, PaintSpec, RoomsSpec};
pub(crate) use house::{Eaves, Spot};
use serde::{Deserialize, Serialize};

use super::{Colour, MinecraftRules};

/// The newest version of the pack format.
pub(super) const VERSION: u32 = 1;

pub(super) type Triple = (i32, i32, i32);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Deserialize)]
#[serde(rename = "Pack", deny_unknown_fields)]
pub(super) struct PackFile {
    pub version: u32,
    #[serde(default)]
    pub kinds: Vec<KindSpec>,
    pub script: Option<String>,
    #[serde(default)]
    pub minecraft: MinecraftRules,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Kind", deny_unknown_fields)]
pub(super) struct KindSpec {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<Triple>,
    #[serde(default, alias = "color", skip_serializing_if = "is_default")]
    pub colour: Option<Colour>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub texture: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Option<Shape>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub filter: Option<Filter>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub upright: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub climbable: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub passable: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pile: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub boxes: Vec<BoxSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub joins: Option<JoinsSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub states: Vec<StateSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sprites: Vec<SpriteSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub house: Option<HouseSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub toughness: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sound: Material,
    #[serde(default, skip_serializing_if = "is_default")]
    pub elasticity: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub firmness: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blast: Option<Blast>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub figure: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub climbs: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub land: Option<Soil>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub nature: Option<Nature>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seats: Vec<Triple>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stall: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub door: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unlisted: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub verb: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_place: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_remove: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_use: Option<String>,
    #[serde(default, alias = "on_neighbor", skip_serializing_if = "is_default")]
    pub on_neighbour: Option<String>,
}

/// The moments at which a kind's script may be called, in the order in which one edit calls them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hook {
    Remove,
    Place,
    Use,
    Neighbour,
}

impl KindSpec {
    /// Whether it has a field or a value that the first release did not know.
    pub(super) fn needs_version_2(&self) -> bool {
        let has_a_newer_style = self.house.as_ref().is_some_and(|house| {
            let HouseSpec { roof, trim, stone, bare, details, .. } = house.clone();
            details.iter().any(|detail| detail.door.is_some() || !detail.domes.is_empty())
                || *house != HouseSpec { roof, trim, stone, bare, details, ..HouseSpec::default() }
        });
        let is_outdoors = self.land.is_some() || self.nature.is_some() || self.path;
        let is_used_by_townsfolk = self.stall || self.door || !self.seats.is_empty();
        let is_cut_anew = |sprite: &SpriteSpec| {
            sprite.margin > 0 || sprite.spacing > 0 || sprite.frames.is_some() || !sprite.cuts.is_empty()
        };
        has_a_newer_style
            || self.size.is_some_and(|(x, y, z)| y == 0 && (x, z) != (1, 1))
            || self.filter.is_some()
            || self.sprites.iter().any(is_cut_anew)
            || is_outdoors
            || is_used_by_townsfolk
            || matches!(self.shape, Some(Shape::Roof | Shape::Spiral))
    }

    /// How many different [`Joins`](super::Joins) a block of this kind can have.
    pub(super) fn ways_to_join(&self) -> usize {
        match self.shape {
            Some(Shape::Roof) => 256,
            _ if self.joins.is_some() => 64,
            _ => 1,
        }
    }

    /// The names of its functions, in the order of [`Hook`].
    pub(super) fn hooks(&self) -> [Option<&str>; 4] {
        [&self.on_remove, &self.on_place, &self.on_use, &self.on_neighbour].map(Option::as_deref)
    }
}

/// How a picture is enlarged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Filter {
    /// Each pixel blends into the next.
    #[default]
    Smooth,
    /// Each pixel stays a square.
    Sharp,
}

/// What a kind sounds like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Material {
    #[default]
    Wood,
    Stone,
    Metal,
    Glass,
    Soft,
}

/// What a kind of land is made of, which decides how it answers slopes, the sky and water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Soil {
    Earth,
    Sand,
    Rock,
}

/// The sorts of thing that grow or lie about on land. Each has a model that is made to suit its kind's height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Nature {
    Tree,
    Conifer,
    Bush,
    Reeds,
    Boulder,
    Flowers,
}

/// What a kind does when it is set off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Blast {
    /// The greatest toughness that it breaks.
    pub power: u8,
    /// In cells, from the block's centre.
    pub radius: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Shape {
    Cylinder,
    Cone,
    Sphere,
    Wedge,
    Roof,
    Spiral,
}

/// The sides, in the order of [`crate::space::Side::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum SideName {
    East,
    West,
    North,
    South,
    Up,
    Down,
}

impl From<SideName> for crate::space::Side {
    fn from(name: SideName) -> Self {
        Self::ALL[name as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Box", deny_unknown_fields)]
pub(super) struct BoxSpec {
    pub from: Triple,
    pub to: Triple,
    #[serde(default, skip_serializing_if = "is_default")]
    pub texture: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub faces: BTreeMap<SideName, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hide: Vec<SideName>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lamp: bool,
    #[serde(default, alias = "color", skip_serializing_if = "is_default")]
    pub colour: Option<Colour>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Joins", deny_unknown_fields)]
pub(super) struct JoinsSpec {
    pub to: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arm: Option<Vec<BoxSpec>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sides: BTreeMap<SideName, Vec<BoxSpec>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cases: Vec<CaseSpec>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Case", deny_unknown_fields)]
pub(super) struct CaseSpec {
    pub when: Vec<Vec<SideName>>,
    pub boxes: Vec<BoxSpec>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "State", deny_unknown_fields)]
pub(super) struct StateSpec {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub verb: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub boxes: Vec<BoxSpec>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clip: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Sprite", deny_unknown_fields)]
pub(super) struct SpriteSpec {
    pub sheet: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub columns: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rows: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub margin: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spacing: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub frames: Option<u32>,
    /// The frames, in place of a grid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cuts: Vec<CutSpec>,
    pub at: Triple,
    pub size: (i32, i32),
    #[serde(default, skip_serializing_if = "is_default")]
    pub billboard: (bool, bool, bool),
    #[serde(default, skip_serializing_if = "is_default")]
    pub tint: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clips: Vec<ClipSpec>,
}

/// One frame of a sheet, in pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Cut", deny_unknown_fields)]
pub(super) struct CutSpec {
    pub at: (u32, u32),
    pub size: (u32, u32),
    /// If it was cut from a larger frame, its place in that frame and that frame's size.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trimmed: Option<((u32, u32), (u32, u32))>,
    pub seconds: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Clip", deny_unknown_fields)]
pub(super) struct ClipSpec {
    pub name: String,
    #[serde(default)]
    pub first: u32,
    #[serde(default)]
    pub count: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub glow: Option<Colour>,
}
