//! Checks a kind's specification and compiles it into a [`Kind`].

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{IVec3, UVec2};

use super::{FLAT, Kind, KindError, MAX_CELLS, Model, Origin, SOLID, Structure, attributes};
use crate::catalog::boxes::{ModelBox, SIXTEENTHS};
use crate::catalog::schema::{BoxSpec, JoinsSpec, KindSpec, Shape};
use crate::catalog::{Filter, Opacity, Paint, Picture, house};
use crate::space::{Orientation, Side, Sides};
use crate::text::folded;

/// The group of the kinds that have the shape of a roof, which all join each other.
const ROOF: &str = "joining-roof";
const MAX_BOXES: usize = 1024;
const MAX_STATES: usize = 16;
const MAX_SPRITES: usize = 8;
/// A pack's own picture is drawn sharp if it has at most this many pixels a side.
const LARGEST_PIXEL_ART: u32 = 64;

/// Where a kind's pictures come from.
pub(in crate::catalog) trait Pictures {
    /// The picture with this name, and whether it is the pack's own rather than built in.
    fn get(&mut self, name: &str) -> Result<(Arc<Picture>, bool), String>;
}

pub(in crate::catalog) fn compile(
    spec: &KindSpec,
    origin: Origin,
    source: &mut dyn Pictures,
) -> Result<Kind, KindError> {
    let name = folded(&spec.name);
    if !(1..=64).contains(&name.chars().count()) {
        return Err(KindError::Name);
    }
    let size = spec.size.map_or(IVec3::splat(if spec.house.is_some() { house::SIZE } else { 1 }), IVec3::from);
    if size.cmplt(FLAT).any() || size.max_element() > MAX_CELLS {
        return Err(KindError::Size);
    }
    check_states(spec)?;

    attributes::check(spec, size)?;
    let room = size.max(IVec3::ONE);
    let mut compiler = Compiler { spec, size: room, source, pictures: BTreeMap::new(), textures: Vec::new(), boxes: 0 };
    let model = compiler.model()?;
    let sprites: Vec<_> = spec.sprites.iter().map(|sprite| compiler.sprite(sprite)).collect::<Result<_, _>>()?;
    let solid = match &model {
        Model::Boxes { fixed, states, .. }
            if spec.joins.is_none()
                && !spec.passable
                && spec.land.is_none()
                && attributes::is_rigid(spec)
                && states.iter().all(Vec::is_empty) =>
        {
            solid_paints(fixed, size)
        }
        _ => None,
    };

    let house = spec.house.as_ref().map(|house| compiler.house(house, solid)).transpose()?.map(Box::new);

    let mut groups = all_folded(&spec.groups);
    groups.push(name.clone());
    groups.extend(solid.map(|_| SOLID.to_owned()));
    let is_roof = spec.shape == Some(Shape::Roof);
    groups.extend(is_roof.then(|| ROOF.to_owned()));
    let mut joins_to = spec.joins.as_ref().map_or_else(Vec::new, |joins| all_folded(&joins.to));
    joins_to.extend(is_roof.then(|| ROOF.to_owned()));
    let has_glow = sprites.iter().flat_map(|sprite| &sprite.clips).any(|clip| clip.glow.is_some());
    Ok(Kind {
        may_give_light: has_glow || model.has_lamps() || house.is_some(),
        needs_version_2: spec.needs_version_2(),
        holds_water: attributes::holds_water(spec, &model, size),
        name,
        size,
        spec: spec.clone(),
        pictures: compiler.pictures,
        textures: compiler.textures,
        model,
        structure: Structure::of(spec, size, solid, house),
        groups,
        joins_to,
        sprites,
        forms: vec![
            OnceLock::new();
            spec.ways_to_join() * spec.states.len().max(1) * (1 + usize::from(spec.elasticity))
        ],
        origin,
        script: None,
    })
}

pub(super) fn all_folded(names: &[String]) -> Vec<String> {
    names.iter().map(|name| folded(name)).collect()
}

fn check_states(spec: &KindSpec) -> Result<(), KindError> {
    if spec.states.len() > MAX_STATES {
        return Err(KindError::TooMany("states", MAX_STATES));
    }
    if spec.sprites.len() > MAX_SPRITES {
        return Err(KindError::TooMany("sprites", MAX_SPRITES));
    }
    for (index, state) in spec.states.iter().enumerate() {
        if spec.states[..index].iter().any(|other| other.name.to_lowercase() == state.name.to_lowercase()) {
            return Err(KindError::StateTwice(state.name.clone()));
        }
        if let Some(wanted) = &state.clip
            && !spec.sprites.iter().flat_map(|sprite| &sprite.clips).any(|clip| clip.name == *wanted)
        {
            return Err(KindError::NoSuchClip(wanted.clone()));
        }
    }
    Ok(())
}

/// The paint on each side, if the model is one opaque box that fills its cells and hides no side.
fn solid_paints(boxes: &[ModelBox], size: IVec3) -> Option<[Paint; 6]> {
    let [only] = boxes else { return None };
    let fills = only.min == IVec3::ZERO && only.max == size * SIXTEENTHS;
    (fills && only.opaque && !only.paints.contains(&None)).then(|| only.paints.map(Option::unwrap_or_default))
}

/// Compiles the boxes and sprites of one kind, and collects the pictures that they use.
pub(super) struct Compiler<'a> {
    pub spec: &'a KindSpec,
    pub size: IVec3,
    source: &'a mut dyn Pictures,
    pictures: BTreeMap<String, Arc<Picture>>,
    textures: Vec<(Arc<Picture>, Filter)>,
    /// How many boxes have been compiled so far, which must not exceed `MAX_BOXES`.
    boxes: usize,
}

impl Compiler<'_> {
    fn model(&mut self) -> Result<Model, KindError> {
        let spec = self.spec;
        let state_boxes = spec.states.iter().any(|state| !state.boxes.is_empty());
        let has_boxes = !spec.boxes.is_empty() || spec.joins.is_some() || state_boxes;
        if let Some(nature) = spec.nature {
            return Ok(Model::Nature(nature));
        }
        if let Some(shape) = spec.shape {
            if has_boxes {
                return Err(KindError::ShapeAndBoxes);
            }
            return Ok(Model::Round(
                shape,
                Paint { texture: self.texture(spec.texture.as_ref())?, ..Paint::default() },
            ));
        }

        let fixed = if has_boxes || !spec.sprites.is_empty() {
            self.boxes(&spec.boxes)?
        } else {
            let height = if matches!(spec.size, Some((_, 0, _))) { 1 } else { self.size.y * SIXTEENTHS };
            self.boxes(&[BoxSpec { to: (self.size * SIXTEENTHS).with_y(height).into(), ..BoxSpec::default() }])?
        };
        let states = spec.states.iter().map(|state| self.boxes(&state.boxes)).collect::<Result<Vec<_>, _>>()?;
        let (mut arms, mut cases) = (Box::default(), Vec::new());
        if let Some(joins) = &spec.joins {
            arms = self.arms(joins)?;
            cases = self.cases(joins, &arms)?;
        }

        // A block that shows nothing could never be aimed at and removed.
        let alone = cases.iter().find(|(mask, _)| mask.is_empty()).map_or(&fixed, |(_, boxes)| boxes);
        let bare_state = states.is_empty() || states.iter().any(Vec::is_empty);
        if alone.is_empty() && bare_state && spec.sprites.is_empty() {
            return Err(KindError::Invisible);
        }
        Ok(Model::Boxes { fixed, arms, cases, states })
    }

    /// The boxes that a join adds on each side, indexed by [`Side`].
    fn arms(&mut self, joins: &JoinsSpec) -> Result<Box<[Option<Vec<ModelBox>>; 6]>, KindError> {
        let mut arms: [Option<Vec<ModelBox>>; 6] = Default::default();
        if let Some(arm) = &joins.arm {
            for (turn, boxes) in self.every_turn(arm)? {
                arms[turn.side(Side::East) as usize] = Some(boxes);
            }
        }
        for (&side, boxes) in &joins.sides {
            arms[Side::from(side) as usize] = Some(self.boxes(boxes)?);
        }
        if arms.iter().all(Option::is_none) {
            return Err(KindError::NoArms);
        }
        Ok(Box::new(arms))
    }

    fn cases(
        &mut self,
        joins: &JoinsSpec,
        arms: &[Option<Vec<ModelBox>>; 6],
    ) -> Result<Vec<(Sides, Vec<ModelBox>)>, KindError> {
        let mut cases: Vec<(Sides, _)> = Vec::new();
        for case in &joins.cases {
            for (turn, boxes) in self.every_turn(&case.boxes)? {
                for sides in &case.when {
                    let written: Sides = sides.iter().map(|&side| Side::from(side)).collect();
                    if written.each().any(|side| arms[side as usize].is_none()) {
                        return Err(KindError::CaseSide);
                    }
                    let mask = turn.sides(written);
                    if cases.iter().all(|(known, _)| *known != mask) {
                        cases.push((mask, boxes.clone()));
                    }
                }
            }
        }
        Ok(cases)
    }

    /// The boxes in each of the four turns about Y.
    fn every_turn(&mut self, specs: &[BoxSpec]) -> Result<[(Orientation, Vec<ModelBox>); 4], KindError> {
        if self.size.x != self.size.z {
            return Err(KindError::NotSquare);
        }
        let boxes = self.boxes(specs)?;
        Ok([0, 1, 2, 3].map(|turns| {
            let turn = Orientation::new(Side::Up, turns);
            (turn, boxes.iter().map(|part| part.turned(turn, self.size)).collect())
        }))
    }

    fn boxes(&mut self, specs: &[BoxSpec]) -> Result<Vec<ModelBox>, KindError> {
        self.boxes_within(specs, self.size)
    }

    pub(super) fn boxes_within(&mut self, specs: &[BoxSpec], cells: IVec3) -> Result<Vec<ModelBox>, KindError> {
        self.boxes += specs.len();
        if self.boxes > MAX_BOXES {
            return Err(KindError::TooMany("boxes", MAX_BOXES));
        }
        specs.iter().map(|spec| self.one_box(spec, cells)).collect()
    }

    fn one_box(&mut self, spec: &BoxSpec, cells: IVec3) -> Result<ModelBox, KindError> {
        let (min, max, limit) = (IVec3::from(spec.from), IVec3::from(spec.to), cells * SIXTEENTHS);
        if min.min_element() < 0 || min.cmpge(max).any() || max.cmpgt(limit).any() {
            return Err(KindError::Box { from: spec.from, to: spec.to, limit: limit.into() });
        }
        let paint = |texture| Some(Paint { texture, colour: spec.colour, lamp: spec.lamp });
        let mut paints = [paint(self.texture(spec.texture.as_ref().or(self.spec.texture.as_ref()))?); 6];
        for (&side, name) in &spec.faces {
            paints[Side::from(side) as usize] = paint(self.texture(Some(name))?);
        }
        for &side in &spec.hide {
            paints[Side::from(side) as usize] = None;
        }
        let mut textures = paints.iter().flatten().filter_map(|paint| paint.texture);
        let opaque = textures.all(|own| self.textures[usize::from(own)].0.opacity == Opacity::Opaque);
        Ok(ModelBox { min, max, paints, opaque })
    }

    pub(super) fn picture(&mut self, name: &str) -> Result<Arc<Picture>, KindError> {
        let (picture, own) = self.source.get(name).map_err(|cause| KindError::Picture(name.to_owned(), cause))?;
        if own {
            self.pictures.insert(name.to_owned(), picture.clone());
        }
        Ok(picture)
    }

    /// The index of a named texture among the kind's textures. A new texture is added, and "plain" has no index.
    pub(super) fn texture(&mut self, name: Option<&String>) -> Result<Option<u16>, KindError> {
        let Some(name) = name.filter(|name| *name != "plain") else { return Ok(None) };
        let picture = self.picture(name)?;
        let index = self.textures.iter().position(|(known, _)| Arc::ptr_eq(known, &picture)).unwrap_or_else(|| {
            let filter = self.filter_for(name, picture.size());
            self.textures.push((picture, filter));
            self.textures.len() - 1
        });
        Ok(Some(index as u16))
    }

    /// How the picture with a name is enlarged, if `size` pixels of it are shown at a time.
    pub(super) fn filter_for(&self, name: &str, size: UVec2) -> Filter {
        let is_pixel_art = self.pictures.contains_key(name) && size.max_element() <= LARGEST_PIXEL_ART;
        self.spec.filter.unwrap_or(if is_pixel_art { Filter::Sharp } else { Filter::Smooth })
    }
}
