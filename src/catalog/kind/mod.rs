//! A kind of block: its size, its forms and what it can do.

mod attributes;
mod compile;
mod compile_detail;
mod compile_house;
mod compile_sprite;
mod error;
mod role;
mod structure;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub(super) use attributes::with_parts;
pub(super) use compile::{Pictures, compile};
pub(super) use error::KindError;
use glam::{IVec3, Mat3, Vec3};
pub(crate) use role::Role;
use serde::{Deserialize, Serialize};
use structure::Structure;

use super::boxes::{self, ModelBox};
use super::schema::{Hook, KindSpec, Nature, Shape};
use super::{Colour, Face, Filter, Form, Joins, Opacity, Paint, Picture, Sprite, State, nature, round};
use crate::script::Script;
use crate::space::{CELL, Sides};
use crate::text::folded;

/// The group of the kinds that are one opaque box filling their cells.
const SOLID: &str = "solid";
/// The greatest length of a kind along any axis, in cells.
const MAX_CELLS: i32 = 32;
/// The size of a flat thing of one cell.
const FLAT: IVec3 = IVec3::new(1, 0, 1);

/// A block definition.
#[derive(Clone, Debug)]
pub struct Kind {
    name: String,
    size: IVec3,
    pub(super) spec: KindSpec,
    /// The pack's own pictures that the kind uses, by file name.
    pub(super) pictures: BTreeMap<String, Arc<Picture>>,
    pub(super) textures: Vec<(Arc<Picture>, Filter)>,
    model: Model,
    structure: Structure,
    groups: Vec<String>,
    joins_to: Vec<String>,
    pub(crate) sprites: Vec<Sprite>,
    may_give_light: bool,
    /// Whether a build that has blocks of this kind cannot be written as version 1.
    pub(super) needs_version_2: bool,
    holds_water: bool,
    /// Every form that a block can have, ordered by the height lost, then by state, then by joined sides.
    /// Each is built when it is first needed.
    forms: Vec<OnceLock<Box<Form>>>,
    pub(crate) origin: Origin,
    /// The script of the kind's pack. A kind has it even if it has no hooks of its own.
    pub(crate) script: Option<Arc<Script>>,
}

#[derive(Clone, Debug)]
enum Model {
    Round(Shape, Paint),
    Nature(Nature),
    Boxes {
        fixed: Vec<ModelBox>,
        /// The boxes that a join adds on each side, or `None` for a side that does not join.
        arms: Box<[Option<Vec<ModelBox>>; 6]>,
        /// Whole models, each used in place of `fixed` and `arms` when exactly those sides are joined.
        cases: Vec<(Sides, Vec<ModelBox>)>,
        states: Vec<Vec<ModelBox>>,
    },
}

impl Model {
    /// Whether any face is a lamp, in any state and with any joins.
    fn has_lamps(&self) -> bool {
        match self {
            Self::Round(_, paint) => paint.lamp,
            Self::Nature(_) => false,
            Self::Boxes { fixed, arms, cases, states } => {
                let lists = arms.iter().flatten().chain(cases.iter().map(|(_, whole)| whole)).chain(states);
                lists.flatten().chain(fixed).flat_map(|part| part.paints).flatten().any(|paint| paint.lamp)
            }
        }
    }
}

/// Where a kind comes from, which decides how a build saves it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn,
    Pack,
    Unknown(Foreign),
}

/// The parts of a file's entry that its placeholder cannot hold as a block. They are kept so that the entry is
/// saved as it was read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Foreign {
    pub name: String,
    pub repeat: [i32; 3],
    pub has_colour: bool,
    pub state: Option<String>,
    pub squashed: u8,
    pub details: Option<Box<[String]>>,
}

impl Kind {
    /// Turns this kind into the placeholder for the unknown kind that `foreign` describes.
    pub(super) fn standing_for(self, foreign: Foreign) -> Self {
        Self { name: foreign.name.clone(), origin: Origin::Unknown(foreign), ..self }
    }

    /// The name that files use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as a player reads it in the game, such as "timber house" for `timber-house`.
    pub(crate) fn name_in_words(&self) -> String {
        self.name.replace('-', " ")
    }

    /// The size in cells, before any turning. A flat thing's height is 0.
    pub fn size(&self) -> IVec3 {
        self.size
    }

    /// The size in cells of the space that the model is drawn in. A flat thing is drawn in one cell.
    pub(crate) fn room(&self) -> IVec3 {
        self.size.max(IVec3::ONE)
    }

    /// The colour of a block for which none was chosen.
    pub fn colour(&self) -> Colour {
        self.spec.colour.unwrap_or(Colour::WHITE)
    }

    /// Whether the kind only turns, and never tips over.
    pub fn is_upright(&self) -> bool {
        self.spec.upright || !matches!(self.structure, Structure::Solid(_) | Structure::Model)
    }

    /// The state with this name, in any letter case.
    pub fn state(&self, name: &str) -> Option<State> {
        self.states().find(|(_, known)| known.to_lowercase() == folded(name)).map(|(state, _)| state)
    }

    /// The kind's states and their names. Most kinds have none.
    pub fn states(&self) -> impl Iterator<Item = (State, &str)> {
        (0..=u8::MAX).zip(&self.spec.states).map(|(index, state)| (State(index), &*state.name))
    }

    pub(crate) fn state_name(&self, state: State) -> Option<&str> {
        self.spec.states.get(state.index()).map(|state| &*state.name)
    }

    /// Whether a block of this kind can be in `state`.
    pub(crate) fn has_state(&self, state: State) -> bool {
        state.index() < self.spec.states.len().max(1)
    }

    /// The state that using the block leads to, and the verb for that, if it can be used.
    pub(crate) fn used(&self, state: State) -> Option<(State, &str)> {
        let states = &self.spec.states;
        (states.len() > 1).then(|| {
            let next = (state.index() + 1) % states.len();
            (State(next as u8), states[next].verb.as_deref().unwrap_or("use"))
        })
    }

    /// Whether a block in this state has a flame, which is a sprite that glows.
    fn burns(&self, state: State) -> bool {
        self.sprites.iter().any(|sprite| sprite.clip(state).glow.is_some())
    }

    /// The state that water puts a block in, if the block has a flame and its kind has a state without one.
    pub(crate) fn doused(&self, state: State) -> Option<State> {
        self.burns(state).then(|| self.states().map(|(state, _)| state).find(|&state| !self.burns(state))).flatten()
    }

    /// The verb for what using a block of this kind would do, if it can be used.
    pub(crate) fn verb(&self, state: State) -> Option<&str> {
        if self.house().is_some() {
            Some("other details")
        } else if self.blast().is_some() {
            Some("set off")
        } else {
            let scripted = self.hook(Hook::Use).map(|_| self.spec.verb.as_deref().unwrap_or("use"));
            self.used(state).map(|(_, verb)| verb).or(scripted)
        }
    }

    /// Whether using a block of this kind sits the player down on it, which changes nothing in the build.
    pub(crate) fn is_for_sitting(&self) -> bool {
        self.seats().next().is_some() && self.verb(State::default()).is_none()
    }

    /// The name of the script function that handles `hook`, if the kind has such a function.
    pub(crate) fn hook(&self, hook: Hook) -> Option<&str> {
        self.script.as_ref().and_then(|_| self.spec.hooks()[hook as usize])
    }

    /// The same kind with no script, and so with no hooks.
    pub(crate) fn without_its_script(&self) -> Self {
        let spec = KindSpec { on_remove: None, on_place: None, on_use: None, on_neighbour: None, ..self.spec.clone() };
        Self { spec, script: None, ..self.clone() }
    }

    /// How many pixels the kind's own pictures have.
    pub(crate) fn pixel_count(&self) -> u64 {
        self.pictures.values().map(|picture| picture.pixel_count()).sum()
    }

    pub(crate) fn has_hooks(&self) -> bool {
        self.script.is_some() && self.spec.hooks() != [None; 4]
    }

    /// Whether some blocks of this kind have a lamp, a window or a sprite that glows.
    pub(crate) fn may_give_light(&self) -> bool {
        self.may_give_light
    }

    /// Whether the block browser lists this kind.
    pub(crate) fn is_listed(&self) -> bool {
        !self.spec.unlisted
    }

    /// The spacing, in cells, of the grid that a block of this kind snaps to when the player puts it down.
    pub fn lattice(&self) -> i32 {
        if self.house().is_some() { super::house::SIZE } else { 1 }
    }

    pub(crate) fn category(&self) -> &str {
        self.spec.category.as_deref().unwrap_or("Custom")
    }

    pub(crate) fn is_climbable(&self) -> bool {
        self.spec.climbable
    }

    /// Whether the player can walk through blocks of this kind.
    pub(crate) fn is_passable(&self) -> bool {
        self.spec.passable || self.is_flat()
    }

    /// Whether the workshop's shelves offer this kind.
    pub(crate) fn is_on_shelves(&self) -> bool {
        self.spec.pile
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.origin == Origin::BuiltIn
    }

    /// Whether builds must embed this kind.
    pub(crate) fn is_custom(&self) -> bool {
        self.origin == Origin::Pack
    }

    /// If this kind is a placeholder, the entry that it stands for.
    pub(crate) fn foreign(&self) -> Option<&Foreign> {
        match &self.origin {
            Origin::Unknown(foreign) => Some(foreign),
            _ => None,
        }
    }

    pub(crate) fn picture(&self, paint: Paint) -> Option<&Picture> {
        paint.texture.map(|own| &*self.textures[usize::from(own)].0)
    }

    pub(crate) fn opacity(&self, paint: Paint) -> Opacity {
        self.picture(paint).map_or(Opacity::Opaque, |picture| picture.opacity)
    }

    /// Whether any of the kind's faces may be translucent.
    pub(crate) fn has_glass(&self) -> bool {
        self.textures.iter().any(|(picture, _)| picture.opacity == Opacity::Translucent)
    }

    /// The kind's own sides that can join.
    #[inline]
    pub(crate) fn joining_sides(&self) -> Sides {
        match &self.model {
            Model::Round(Shape::Roof, _) => Sides::all() - Sides::UP - Sides::DOWN,
            Model::Round(..) | Model::Nature(_) => Sides::empty(),
            Model::Boxes { arms, .. } => {
                Sides::from_bits_retain(arms.iter().rev().fold(0, |bits, arm| bits << 1 | u8::from(arm.is_some())))
            }
        }
    }

    /// Whether `other` is in a group that this kind joins.
    pub(crate) fn reaches_for(&self, other: &Self) -> bool {
        self.joins_to.iter().any(|group| other.groups.contains(group))
    }

    /// Whether the kind joins the ground, as it does if it joins solid blocks.
    pub(crate) fn reaches_for_ground(&self) -> bool {
        self.joins_to.iter().any(|group| group == SOLID)
    }

    /// The form in a state, joined on some of its own sides, and `squashed` cells lower than its full height.
    pub(crate) fn form(&self, state: State, joins: impl Into<Joins>, squashed: u8) -> &Form {
        let Joins { sides, corners } = joins.into();
        let (joined, states) = (sides & self.joining_sides(), self.spec.states.len().max(1));
        let joins = Joins { sides: joined, corners };
        self.forms[(usize::from(squashed) * states + state.index()) * self.spec.ways_to_join() + joins.index()]
            .get_or_init(|| {
                Box::new(match &self.model {
                    Model::Round(shape, paint) => round::form(
                        *shape,
                        (self.room() - IVec3::Y * i32::from(squashed)).as_vec3() * CELL,
                        *paint,
                        joins,
                    ),
                    Model::Nature(nature) => nature::form(*nature, self.size.y as f32 * CELL),
                    Model::Boxes { fixed, arms, cases, states } => {
                        let mut parts = match cases.iter().find(|(mask, _)| *mask == joined) {
                            Some((_, whole)) => whole.clone(),
                            None => {
                                let arms = joined.each().flat_map(|side| arms[side as usize].iter().flatten());
                                fixed.iter().chain(arms).copied().collect()
                            }
                        };
                        parts.extend(states.get(state.index()).into_iter().flatten());
                        let size = self.room() - IVec3::Y * i32::from(squashed);
                        parts.iter_mut().for_each(|part| part.rescale_height(self.room().y, size.y));
                        boxes::form(&parts, size)
                    }
                })
            })
    }

    /// The faces of a model that displays the kind by itself, and that model's size in metres. A narrow joining kind is
    /// shown as a row of three, and a flat thing is enlarged and propped up.
    pub(crate) fn showcase(&self) -> (Vec<Face>, Vec3) {
        let (size, across) = (self.room().as_vec3() * CELL, Sides::EAST | Sides::WEST);
        if let Some(style) = self.house() {
            return style.showcase();
        }
        if self.nature().is_some() {
            let faces = self.form(State::default(), Sides::empty(), 0).faces.clone();
            let corners = faces.iter().flat_map(|face| &face.corners);
            let half = corners.fold(Vec3::ZERO, |half, corner| half.max(corner.position.abs()));
            return (faces, 2.0 * half);
        }
        if self.is_flat() {
            let (mut faces, propped) =
                (self.form(State::default(), Sides::empty(), 0).faces.clone(), Mat3::from_rotation_x(0.9));
            let scale = 2.5 / self.size.max_element() as f32;
            for corner in faces.iter_mut().flat_map(|face| &mut face.corners) {
                (corner.position, corner.normal) =
                    (propped * (corner.position + Vec3::Y * CELL / 2.0) * scale, propped * corner.normal);
            }
            return (faces, Vec3::new(1.1, 0.9, 0.7));
        }
        if self.is_roof() {
            return (self.form(State::default(), Sides::empty(), 0).faces.clone(), size);
        }
        if self.size.x > 1 || !self.joining_sides().contains(across) {
            return (self.form(State::default(), across, 0).faces.clone(), size);
        }
        let mut faces = Vec::new();
        for (step, joined) in [(-CELL, Sides::EAST), (0.0, across | Sides::UP), (CELL, Sides::WEST)] {
            for mut face in self.form(State::default(), joined, 0).faces.iter().cloned() {
                face.corners.iter_mut().for_each(|corner| corner.position.x += step);
                faces.push(face);
            }
        }
        (faces, size.with_x(3.0 * CELL))
    }
}

/// Kinds are equal when they are defined alike, pictures and script included.
impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        (&self.spec, &self.pictures, &self.origin, &self.script)
            == (&other.spec, &other.pictures, &other.origin, &other.script)
    }
}
