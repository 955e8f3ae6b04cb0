//! Checks a house's style as it was written, and makes its details ready for use.

use glam::{IVec3, Vec3, Vec4};

use super::KindError;
use super::compile::{Compiler, all_folded};
use crate::catalog::boxes::{ModelBox, SIXTEENTHS, metres};
use crate::catalog::built_in::default_house;
use crate::catalog::house::{Detail, ROOF_CELLS, SIZE, Spot, Style};
use crate::catalog::round::without_duplicate_corners;
use crate::catalog::schema::{BoxSpec, DetailSpec, HouseSpec, PaintSpec};
use crate::catalog::{Face, Paint, cuboid};
use crate::solver::Relation;
use crate::space::{Bounds, Cell, CellBox, Side};
use crate::text::folded;

/// The solver's sets hold 64 variants, and one of those is the plain detail that every style has.
const MAX_DETAILS: usize = 63;
/// How many cells a detail may stand out from a wall.
const DEPTH: i32 = 2;

/// How the top of a detail's box is shaped.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    /// The top stays flat.
    None,
    /// The top slopes down towards the front.
    Slope,
    /// The top rises to a ridge that runs from front to back.
    Gable,
}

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
        let mut details = vec![Detail::plain()];
        for detail in usual.details.iter().filter(is_kept).chain(&spec.details) {
            let compiled = self
                .detail(detail, &details, &roof_spec)
                .map_err(|cause| KindError::Detail(detail.name.clone(), cause))?;
            details.push(compiled);
            if details.len() > MAX_DETAILS + 1 {
                return Err(KindError::TooMany("details", MAX_DETAILS));
            }
        }
        let mut paint = |own: &Option<PaintSpec>, usual: &Option<PaintSpec>| {
            let PaintSpec { texture, colour } = own.as_ref().or(usual.as_ref()).cloned().unwrap_or_default();
            Ok::<_, KindError>(Paint { texture: self.texture(texture.as_ref())?, colour, lamp: false })
        };
        let (roof, trim, stone) =
            (paint(&spec.roof, &usual.roof)?, paint(&spec.trim, &usual.trim)?, paint(&spec.stone, &usual.stone)?);
        let relation =
            |holds: fn(&Detail, &Detail) -> bool| Relation::new(details.len(), |a, b| holds(&details[a], &details[b]));
        Ok(Style {
            wall,
            roof,
            trim,
            stone,
            in_line: relation(Detail::leads_to),
            near: relation(Detail::tolerates),
            details,
        })
    }

    /// Compiles one detail. `others` are the details compiled so far, and `roof` is the paint for boxes whose texture
    /// is "roof".
    fn detail(&mut self, spec: &DetailSpec, others: &[Detail], roof: &PaintSpec) -> Result<Detail, String> {
        let (name, weight) = (folded(&spec.name), spec.weight.unwrap_or(1.0));
        let on_wall = matches!(spec.on, Spot::Wall | Spot::Doorstep | Spot::Upstairs | Spot::OverRoof);
        if others.iter().any(|other| other.name == name) {
            return Err("a detail needs a name of its own".to_owned());
        }
        if !(0.001..=1000.0).contains(&weight) {
            return Err("`weight` must be between 0.001 and 1000".to_owned());
        }
        if !on_wall && spec.left.len() + spec.right.len() > 0 {
            return Err("only details on walls can run on to `left` and `right`".to_owned());
        }

        // A detail on a wall is measured from the south wall. Any other detail is measured from the top of the house.
        let (origin, room) = if on_wall {
            (IVec3::Z, IVec3::new(SIZE, SIZE, DEPTH))
        } else {
            (IVec3::Y, IVec3::new(SIZE, ROOF_CELLS, SIZE))
        };
        let groups = [all_folded(&spec.groups), vec![name.clone()]].concat();
        let (left, right) = (spec.left.clone(), spec.right.clone());
        let mut detail = Detail {
            name,
            on: Some(spec.on),
            weight,
            left,
            right,
            groups,
            apart: all_folded(&spec.apart),
            ..Detail::plain()
        };
        for (cut, specs) in [(Cut::None, &spec.boxes), (Cut::Slope, &spec.slopes), (Cut::Gable, &spec.gables)] {
            let painted = |part: &BoxSpec| {
                let is_roof = part.texture.as_deref() == Some("roof");
                let (texture, colour) =
                    if is_roof { (&roof.texture, roof.colour) } else { (&part.texture, part.colour) };
                BoxSpec { texture: texture.clone().or(Some("plain".to_owned())), colour, ..part.clone() }
            };
            let specs: Vec<_> = specs.iter().map(painted).collect();
            for part in self.boxes_within(&specs, room).map_err(|error| error.to_string())? {
                let first = part.min / SIXTEENTHS;
                let cells = CellBox::new(Cell(first + origin * SIZE), (part.max + SIXTEENTHS - 1) / SIXTEENTHS - first);
                let grow =
                    |so_far: &mut Option<CellBox>| *so_far = Some(so_far.map_or(cells, |so_far| so_far.union(cells)));
                grow(&mut detail.shows_in);
                if !on_wall || part.max.z > 1 {
                    grow(&mut detail.takes);
                }
                detail.faces.extend(faces(part, cut, origin, on_wall));
            }
        }
        Ok(detail)
    }
}

/// The faces of one box of a detail. Faces that lie against the house are left out, and a box that is only a thin layer
/// on a wall gets only its front face.
fn faces(part: ModelBox, cut: Cut, origin: IVec3, on_wall: bool) -> impl Iterator<Item = Face> {
    let place = |corner: IVec3| metres(corner + origin * SIZE * SIXTEENTHS, IVec3::splat(SIZE));
    let bounds = Bounds::new(place(part.min), place(part.max));
    let is_thin_layer = part.max.z - part.min.z == 1 && part.min.z < 4 && on_wall;
    let is_shown = move |side: &Side| match side {
        Side::South => true,
        Side::North if on_wall && part.min.z < 4 => false,
        Side::Down if part.min.y == 0 && !on_wall => false,
        _ => !is_thin_layer,
    };
    Side::ALL.into_iter().filter(is_shown).filter_map(move |side| {
        let mut face = cuboid(bounds, side, Bounds::around(Vec3::ZERO, Vec3::splat(2.0)), part.paints[side as usize]?);
        for corner in &mut face.corners {
            corner.seam = Vec4::ZERO;
            match cut {
                Cut::Slope if corner.position.z == bounds.max.z => corner.position.y = bounds.min.y,
                Cut::Gable if corner.position.y == bounds.max.y => corner.position.x = bounds.centre().x,
                _ => {}
            }
        }
        let mut face = without_duplicate_corners(Face { flush: None, ..face });
        let [a, b, c] = face.corners.first_chunk()?.map(|corner| corner.position);
        face.corners.iter_mut().for_each(|corner| corner.normal = (b - a).cross(c - a).normalize());
        Some(face)
    })
}
