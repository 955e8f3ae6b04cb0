//! What a kind weighs, withstands and can do, and kinds that are a stack of others.

use std::borrow::Cow;

use glam::{IVec3, Vec3};

use super::{FLAT, Kind, KindError, Model};
use crate::catalog::boxes::{SIXTEENTHS, metres};
use crate::catalog::schema::{Blast, BoxSpec, KindSpec, Material, Shape, Triple};
use crate::catalog::{Paint, State, nature};
use crate::text::folded;

/// The toughness of wood, which is what the plain shapes are made of.
const USUAL_TOUGHNESS: u8 = 3;
const MAX_RADIUS: u8 = 16;
const MAX_SEATS: usize = 16;
const MAX_CLIMB: u8 = 16;

impl Kind {
    /// The force that it takes to harm a block, and the number of blows that break it.
    pub fn toughness(&self) -> u8 {
        self.spec.toughness.unwrap_or(USUAL_TOUGHNESS)
    }

    /// What a block weighs, where a cell of wood weighs 1.
    pub fn weight(&self) -> u32 {
        self.spec.weight.unwrap_or(self.size.element_product() as u32)
    }

    /// The weight that presses an elastic block down by one cell.
    pub(crate) fn firmness(&self) -> u32 {
        self.spec.firmness.unwrap_or(self.size.element_product() as u32)
    }

    /// Whether a knight will stand on it. It will not on a fence or a fire.
    pub(crate) fn is_footing(&self) -> bool {
        !self.spec.upright && !self.spec.passable && !self.is_figure() && self.nature().is_none()
    }

    /// Whether it can be welded. The blocks of a piece must keep touching, which flat and elastic ones do not, and
    /// must be able to fall, which land cannot.
    pub(crate) fn is_weldable(&self) -> bool {
        !self.is_flat() && self.elasticity() == 0 && !self.is_land()
    }

    /// Whether it is a flat thing that grows steps on steep land, and a bridge over water.
    pub(crate) fn is_path(&self) -> bool {
        self.spec.path
    }

    /// Whether it is land or nature, which give up their cells to whatever else is put down there.
    pub(crate) fn is_landscape(&self) -> bool {
        self.is_land() || self.nature().is_some()
    }

    /// Whether it is narrow enough to follow the shape of the land under it, as a coin, a knight or a fence does.
    pub(crate) fn can_follow_land(&self) -> bool {
        self.is_upright() && !self.is_land() && self.size.x == 1 && self.size.z == 1
    }

    /// Whether it keeps water out of its cells, and so can be the wall of a pond.
    pub(crate) fn holds_water(&self) -> bool {
        self.holds_water
    }

    /// Whether the first release could not read it: it has a newer field, or is a built-in kind that came later.
    pub(crate) fn needs_version_2(&self) -> bool {
        self.needs_version_2
    }

    /// Whether it is a built-in kind whose name was free for players to use in the first release.
    pub(crate) fn is_a_newcomer(&self) -> bool {
        self.is_built_in() && self.needs_version_2
    }

    /// Whether its name always means the built-in kind in a file of version 2, as those of the landscape do.
    pub(crate) fn is_implied_by_version_2(&self) -> bool {
        self.is_landscape() || self.is_path()
    }

    /// Whether it is a piece of roof, whose corners join as well as its sides.
    pub(crate) fn is_roof(&self) -> bool {
        self.spec.shape == Some(Shape::Roof)
    }

    /// The middle of the top of each of its seats, in metres from a block's centre. A sitter faces the block's south.
    pub(crate) fn seats(&self) -> impl Iterator<Item = Vec3> {
        self.spec.seats.iter().map(|&seat| metres(seat.into(), self.room()))
    }

    /// Whether townsfolk stop at its south side to look at what it sells.
    pub(crate) fn is_stall(&self) -> bool {
        self.spec.stall
    }

    /// If it is a door, the state in which somebody can go through it between its north and its south.
    pub(crate) fn open_state(&self) -> Option<State> {
        self.states().nth(1).map(|(state, _)| state).filter(|_| self.spec.door)
    }

    /// What its author should know, though it is valid.
    pub(in crate::catalog) fn warnings(&self) -> impl Iterator<Item = String> {
        self.house()
            .into_iter()
            .flat_map(|style| style.warnings())
            .map(|warning| format!("kind {:?}: {warning}", self.name))
    }

    pub(crate) fn material(&self) -> Material {
        self.spec.sound
    }

    pub(crate) fn blast(&self) -> Option<Blast> {
        self.spec.blast
    }

    /// The names of the kinds that are put down in its place, from the bottom up. Most kinds have none. A kind
    /// that has parts is never in a build itself.
    pub(crate) fn parts(&self) -> &[String] {
        &self.spec.parts
    }

    /// Whether it looks the same however it is turned.
    pub(crate) fn is_featureless(&self) -> bool {
        self.is_land() || (self.size == IVec3::splat(self.size.x) && self.is_plain_box())
    }

    /// Whether it is an untextured box of one colour that fills its cells.
    pub(crate) fn is_plain_box(&self) -> bool {
        let is_plain =
            |paints: &[Paint; 6]| paints.iter().all(|paint| *paint == paints[0]) && paints[0].texture.is_none();
        self.solid().is_some_and(is_plain) && self.house().is_none() && self.sprites.is_empty()
    }
}

/// Whether the kind keeps its shape and its place, as one that hides its neighbours' faces must.
pub(super) fn is_rigid(spec: &KindSpec) -> bool {
    spec.elasticity == 0 && !spec.figure && spec.climbs.is_none()
}

/// Whether a kind keeps water out: it cannot be walked through, and its own boxes fill two fifths of its cells. So
/// glass and a garden wall do, and a fence and a table do not.
pub(super) fn holds_water(spec: &KindSpec, model: &Model, size: IVec3) -> bool {
    let volume = |size: IVec3| size.as_i64vec3().element_product();
    let is_bulky = match model {
        Model::Round(shape, _) => *shape != Shape::Spiral,
        Model::Nature(_) => false,
        Model::Boxes { fixed, .. } => {
            5 * fixed.iter().map(|part| volume(part.max - part.min)).sum::<i64>() >= 2 * volume(size * SIXTEENTHS)
        }
    };
    is_bulky && size.y > 0 && !spec.passable && is_rigid(spec)
}

pub(super) fn check(spec: &KindSpec, size: IVec3) -> Result<(), KindError> {
    let is_column = size.x == 1 && size.z == 1 && size.y > 0;
    let has_a_model = spec.shape.is_some()
        || spec.joins.is_some()
        || spec.house.is_some()
        || spec.boxes.len() + spec.states.len() + spec.sprites.len() + spec.parts.len() > 0;
    let is_bare = !has_a_model && is_rigid(spec);
    let can_be_land = is_bare && size == IVec3::ONE && !spec.passable && spec.nature.is_none();
    let can_be_nature = is_bare && is_column && size.y <= nature::TALLEST;
    let is_inside =
        |&point: &Triple| IVec3::from(point).clamp(IVec3::ZERO, size.max(IVec3::ONE) * SIXTEENTHS) == point.into();
    let can_be_a_door = spec.upright && size.z == 1 && size.y > 0 && spec.states.len() > 1;
    let faults = [
        (spec.land.is_some() && !can_be_land, "land", "is for a kind of one cell, with no model of its own"),
        (
            spec.nature.is_some() && !can_be_nature,
            "nature",
            "is for a kind that is one cell wide and deep and at most 10 high, with no model of its own",
        ),
        (
            spec.seats.len() > MAX_SEATS || !spec.seats.iter().all(is_inside),
            "seats",
            "must be at most 16 points within the kind's box",
        ),
        (
            spec.door && !can_be_a_door,
            "door",
            "is for an upright kind that is one cell deep, and whose second state is open",
        ),
        (
            spec.shape == Some(Shape::Roof) && (!spec.upright || size.x != size.z || spec.elasticity > 0),
            "shape",
            "can be `Roof` only in an upright kind that is as deep as it is wide, and is not elastic",
        ),
        (spec.path && size != FLAT, "path", "is for a flat thing of one cell"),
        (spec.toughness == Some(0), "toughness", "must be at least 1"),
        (spec.firmness == Some(0), "firmness", "must be at least 1"),
        (i32::from(spec.elasticity) >= size.y.max(1), "elasticity", "must be less than the kind's height"),
        (spec.elasticity > 0 && spec.joins.is_some(), "elasticity", "is not for a kind that joins"),
        (spec.figure && !is_column, "figure", "is for a kind that is one cell wide and deep"),
        (spec.climbs.is_some() && !is_column, "climbs", "is for a kind that is one cell wide and deep"),
        (spec.climbs > Some(MAX_CLIMB), "climbs", "must be at most 16"),
        (spec.blast.is_some_and(|blast| blast.radius > MAX_RADIUS), "blast", "must have a radius of at most 16"),
        (size.y == 0 && spec.shape.is_some(), "shape", "is not for a flat thing; give it `boxes`"),
    ];
    faults
        .into_iter()
        .find(|(is_wrong, ..)| *is_wrong)
        .map_or(Ok(()), |(_, field, why)| Err(KindError::Attribute(field, why)))
}

/// Gives a kind that has parts, and no model of its own, the size and the model of those parts stacked up.
pub(in crate::catalog) fn with_parts<'a>(
    spec: &'a KindSpec,
    earlier: &[KindSpec],
) -> Result<Cow<'a, KindSpec>, KindError> {
    if spec.parts.is_empty() || !spec.boxes.is_empty() {
        return Ok(Cow::Borrowed(spec));
    }
    let (mut height, mut boxes) = (0, Vec::new());
    for name in &spec.parts {
        let is_fit = |part: &&KindSpec| {
            matches!(part.size, None | Some((1, 1.., 1))) && !part.boxes.is_empty() && part.parts.is_empty()
        };
        let part = earlier.iter().find(|part| folded(&part.name) == folded(name)).filter(is_fit);
        let part = part.ok_or_else(|| KindError::Part(name.clone()))?;
        let raised = |(x, y, z)| (x, y + height * SIXTEENTHS, z);
        boxes.extend(part.boxes.iter().map(|own| BoxSpec {
            from: raised(own.from),
            to: raised(own.to),
            texture: own.texture.clone().or(part.texture.clone()),
            ..own.clone()
        }));
        height += part.size.map_or(1, |(_, y, _)| y);
        if height > crate::space::PARCEL {
            return Err(KindError::Size);
        }
    }
    Ok(Cow::Owned(KindSpec { size: Some((1, height, 1)), upright: true, boxes, ..spec.clone() }))
}
