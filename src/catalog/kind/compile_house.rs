//! Checks a house's style as it was written, and makes it ready for use.

use glam::{IVec3, Vec3Swizzles};

use super::KindError;
use super::compile::Compiler;
use crate::catalog::Paint;
use crate::catalog::boxes::{SIXTEENTHS, metres};
use crate::catalog::built_in::default_house;
use crate::catalog::house::{Decor, Detail, PaintedBox, RoofHeight, SIZE, Style};
use crate::catalog::schema::{BoxSpec, DetailSpec, HouseSpec, PaintSpec, RoomsSpec};
use crate::solver::Relation;
use crate::space::Bounds;
use crate::text::folded;

/// The solver's sets hold 64 variants, and one of those is the plain detail that every style has.
const MAX_DETAILS: usize = 63;
/// The ridge of a style that names none.
const USUAL_RIDGE: RoofHeight = 96;
/// The highest ridge that fits in the cells over a house, in sixteenths.
const MAX_RIDGE: u8 = 47;
/// The most boxes in a frame, a parapet or a lining. Every house draws each of them eight times.
const MAX_TRIM: usize = 16;

impl Compiler<'_> {
    /// Compiles a house style. Whatever `spec` leaves out comes from the built-in style.
    ///
    /// `solid` is the paint of the kind's sides if the kind is a plain box, as a house must be.
    pub(super) fn house(&mut self, spec: &HouseSpec, solid: Option<[Paint; 6]>) -> Result<Style, KindError> {
        let is_plain = self.size == IVec3::splat(SIZE) && self.spec.states.is_empty() && self.spec.sprites.is_empty();
        let [wall, ..] = solid.filter(|_| is_plain).ok_or(KindError::NotAHouse)?;
        let usual = default_house();
        let is_kept = |old: &&DetailSpec| !spec.bare && spec.details.iter().all(|new| folded(&new.name) != old.name);

        let roof_spec = spec.roof.as_ref().or(usual.roof.as_ref()).cloned().unwrap_or_default();
        let (roof, mut details) = (self.paint([&spec.roof, &usual.roof])?, vec![Detail::plain()]);
        for detail in usual.details.iter().filter(is_kept).chain(&spec.details) {
            let compiled = self
                .detail(detail, &details, &roof_spec)
                .map_err(|cause| KindError::Detail(detail.name.clone(), cause))?;
            details
                .push(Detail { is_inherited: !spec.details.iter().any(|own| std::ptr::eq(own, detail)), ..compiled });
            if details.len() > MAX_DETAILS + 1 {
                return Err(KindError::TooMany("details", MAX_DETAILS));
            }
        }
        let ridge = match spec.ridge {
            None => Some(USUAL_RIDGE),
            Some(0) => None,
            Some(sixteenths @ 8..=MAX_RIDGE) => Some((u32::from(sixteenths) * 100 / 32) as RoofHeight),
            Some(_) => return Err(KindError::Attribute("ridge", "must be 0 for flat roofs, or from 8 to 47")),
        };
        let relation =
            |holds: fn(&Detail, &Detail) -> bool| Relation::new(details.len(), |a, b| holds(&details[a], &details[b]));
        Ok(Style {
            wall,
            roof,
            trim: self.paint([&spec.trim, &usual.trim])?,
            stone: self.paint([&spec.stone, &usual.stone])?,
            ridge,
            eaves: spec.eaves,
            has_spires: spec.spire,
            has_jetties: spec.jetty,
            frame: self.half_a_wall("frame", &spec.frame, IVec3::new(SIZE, SIZE, 1), IVec3::Z * SIZE)?,
            parapet: self.half_a_wall(
                "parapet",
                &spec.parapet,
                IVec3::new(SIZE, 2, 1),
                IVec3::new(0, SIZE, SIZE - 1),
            )?,
            rooms: self.decor(spec.rooms.as_ref(), usual.rooms.clone().unwrap_or_default())?,
            in_line: relation(Detail::leads_to),
            near: relation(Detail::tolerates),
            details,
        })
    }

    /// The first of two paints that is given.
    fn paint(&mut self, choices: [&Option<PaintSpec>; 2]) -> Result<Paint, KindError> {
        let PaintSpec { texture, colour } = choices.into_iter().flatten().next().cloned().unwrap_or_default();
        Ok(Paint { texture: self.texture(texture.as_ref())?, colour, lamp: false })
    }

    fn decor(&mut self, spec: Option<&RoomsSpec>, usual: RoomsSpec) -> Result<Decor, KindError> {
        let spec = spec.unwrap_or(&usual);
        Ok(Decor {
            walls: self.paint([&spec.walls, &usual.walls])?,
            floor: self.paint([&spec.floor, &usual.floor])?,
            ceiling: self.paint([&spec.ceiling, &usual.ceiling])?,
            beams: self.paint([&spec.beams, &usual.beams])?,
            curtains: spec.curtains.is_some().then(|| self.paint([&spec.curtains, &None])).transpose()?,
            lining: self.half_a_wall("lining", &spec.lining, IVec3::new(SIZE, SIZE, 1), IVec3::Z * SIZE)?,
        })
    }

    /// Compiles boxes that are written for the right half of the south wall, and gives them in a wing's frame. They are
    /// measured within `room` cells, from the cell `origin` of the house.
    fn half_a_wall(
        &mut self,
        field: &'static str,
        specs: &[BoxSpec],
        room: IVec3,
        origin: IVec3,
    ) -> Result<Vec<PaintedBox>, KindError> {
        if specs.len() > MAX_TRIM {
            return Err(KindError::TooMany("boxes in a `frame`, `parapet` or `lining`", MAX_TRIM));
        }
        if specs.iter().any(|part| part.from.0 < SIZE * SIXTEENTHS / 2) {
            return Err(KindError::Attribute(field, "is the right half of a wall, so its X must be from 32 to 64"));
        }
        let plain =
            |part: &BoxSpec| BoxSpec { texture: part.texture.clone().or(Some("plain".to_owned())), ..part.clone() };
        let parts = self.boxes_within(&specs.iter().map(plain).collect::<Vec<_>>(), room)?;
        let place = |corner: IVec3| metres(corner + origin * SIXTEENTHS, IVec3::splat(SIZE)).zyx();
        let painted = parts.into_iter().filter_map(|part| {
            Some(PaintedBox {
                bounds: Bounds::new(place(part.min), place(part.max)),
                paint: part.paints.into_iter().flatten().next()?,
            })
        });
        Ok(painted.collect())
    }
}
