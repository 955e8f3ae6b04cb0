//! Checks a house's detail as it was written, and finds its door, its windows and what the player bumps into.

use glam::{IVec2, IVec3, Vec3, Vec4, vec3};

use super::compile::{Compiler, all_folded};
use crate::catalog::boxes::{ModelBox, SIXTEENTHS, metres};
use crate::catalog::house::{Detail, LEAST_DOORWAY, Opening, Polygon, ROOF_CELLS, SIZE, Spot, pierced};
use crate::catalog::round::{self, without_duplicate_corners};
use crate::catalog::schema::{BoxSpec, DetailSpec, DoorSpec, PaintSpec};
use crate::catalog::{Corner, Face, Paint, cuboid};
use crate::space::{Bounds, Cell, CellBox, Side};
use crate::text::folded;

/// How many cells a detail may stand out from a wall.
const DEPTH: i32 = 2;
/// A box that ends within this many sixteenths of the wall lies against it. Doors and windows go through such boxes,
/// and the player does not bump into them.
const SHALLOW: i32 = 4;
/// The door of a detail that is in the group "entrance" and names none.
const USUAL_DOOR: DoorSpec = DoorSpec { from: (22, 0), to: (42, 46) };
/// The most panes that are made real in one detail. Each is cut out of every polygon of its wall.
const MAX_PANES: usize = 24;
/// Panes that are less than this many metres apart are one window.
const GLAZING_BAR: f32 = 0.07;
const ON_THE_WALL: [Vec3; 2] = [Vec3::X, Vec3::Y];

/// How the top of a detail's box is shaped.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    /// The top stays flat.
    None,
    /// The top slopes down towards the front.
    Slope,
    /// The top rises to a ridge that runs from front to back.
    Gable,
    /// The box is the upper half of an ellipsoid.
    Dome,
}

impl Compiler<'_> {
    /// Compiles one detail. `others` are the details compiled so far, and `roof` is the paint for boxes whose texture
    /// is "roof".
    pub(super) fn detail(&mut self, spec: &DetailSpec, others: &[Detail], roof: &PaintSpec) -> Result<Detail, String> {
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
        detail.door = door(spec, &detail)?;
        let mut shallow = Vec::new();
        let lists = [&spec.boxes, &spec.slopes, &spec.gables, &spec.domes];
        for (cut, specs) in [Cut::None, Cut::Slope, Cut::Gable, Cut::Dome].into_iter().zip(lists) {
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
                let place = |corner: IVec3| metres(corner + origin * SIZE * SIXTEENTHS, IVec3::splat(SIZE));
                let bounds = Bounds::new(place(part.min), place(part.max));
                let faces = faces(part, bounds, cut, on_wall);
                detail.faces.extend(faces.iter().cloned());
                let outline = Opening { min: bounds.min.truncate(), max: bounds.max.truncate() };
                if !on_wall || part.max.z > SHALLOW {
                    let is_in_the_doorway = detail.door.is_some() && outline.overlaps(LEAST_DOORWAY);
                    detail.solids.extend((!is_in_the_doorway).then_some(bounds));
                    detail.surround.extend(faces);
                } else if let [face @ Face { paint: Paint { lamp: true, .. }, .. }] = &faces[..]
                    && cut == Cut::None
                    && detail.door.is_none_or(|door| !door.overlaps(outline))
                    && detail.panes.len() < MAX_PANES
                {
                    let texture = self.texture(Some(&"glazing".to_owned())).map_err(|error| error.to_string())?;
                    detail.glass.push(Face { paint: Paint { texture, ..face.paint }, ..face.clone() });
                    detail.panes.push(outline);
                } else {
                    shallow.extend(faces);
                }
            }
        }
        open_up(&mut detail, shallow);
        Ok(detail)
    }
}

fn door(spec: &DetailSpec, detail: &Detail) -> Result<Option<Opening>, String> {
    let is_entrance = spec.on == Spot::Doorstep && detail.groups.iter().any(|group| group == "entrance");
    let Some(DoorSpec { from, to }) = spec.door.or(is_entrance.then_some(USUAL_DOOR)) else { return Ok(None) };
    if !matches!(spec.on, Spot::Doorstep | Spot::Upstairs) {
        return Err("only details on `Doorstep` or `Upstairs` can have a `door`".to_owned());
    }
    let fits = (2..=24).contains(&from.0)
        && (40..=62).contains(&to.0)
        && (0..=8).contains(&from.1)
        && (42..=60).contains(&to.1);
    if !fits {
        return Err(
            "a `door` must hold the rectangle from (24, 8) to (40, 42), and lie within that from (2, 0) to (62, 60)"
                .to_owned(),
        );
    }
    let [min, max] = [from, to].map(|corner| metres(IVec2::from(corner).extend(0), IVec3::splat(SIZE)).truncate());
    Ok(Some(Opening { min, max }))
}

/// Gathers a detail's panes into windows, and cuts them and its door out of the `shallow` faces.
fn open_up(detail: &mut Detail, shallow: Vec<Face>) {
    for &pane in &detail.panes {
        let mut window = pane;
        while let Some(near) = detail.windows.iter().position(|other| other.overlaps(window.grown(GLAZING_BAR))) {
            window = window.union(detail.windows.remove(near));
        }
        detail.windows.push(window);
    }
    for face in shallow {
        let part_of =
            |part: Polygon| Face { corners: part.into_iter().map(|(corner, _)| corner).collect(), ..face.clone() };
        let whole: Polygon = face.corners.iter().map(|&corner| (corner, 0)).collect();
        detail
            .leaf
            .extend(detail.door.and_then(|door| door.divide(whole.clone(), ON_THE_WALL, &mut Vec::new())).map(part_of));
        let openings = detail.panes.iter().copied().chain(detail.door);
        detail.surround.extend(pierced(&whole, openings, ON_THE_WALL).into_iter().map(part_of));
    }
    let Some(door) = detail.door else { return };
    // A leaf's back is the mirror image of its front.
    let mirrored = |corner: &Corner| Corner {
        position: corner.position.with_z(2.0 - corner.position.z),
        normal: corner.normal * vec3(1.0, 1.0, -1.0),
        ..*corner
    };
    let backs: Vec<_> = detail
        .leaf
        .iter()
        .map(|face| Face { corners: face.corners.iter().rev().map(mirrored).collect(), ..face.clone() })
        .collect();
    let paint = detail.leaf.first().map_or_else(Paint::default, |face| Paint { lamp: false, ..face.paint });
    let core = Bounds::new(door.min.extend(0.972), door.max.extend(1.028));
    let plain = |mut face: Face| {
        face.corners.iter_mut().for_each(|corner| corner.seam = Vec4::ZERO);
        face
    };
    detail.leaf.extend(backs.into_iter().chain(Side::ALL.map(|side| plain(cuboid(core, side, core, paint)))));
    if detail.on == Some(Spot::Upstairs) {
        detail.solids = balcony(detail, door);
    }
}

/// The deck and the railings outside an upstairs door. They are a little roomier and higher than a model's are likely
/// to be, so that the player can walk along a balcony and cannot step off it.
fn balcony(detail: &Detail, door: Opening) -> Vec<Bounds> {
    let across = detail.faces.iter().flat_map(|face| &face.corners).map(|corner| corner.position.x);
    let (left, right) = across.fold((-0.4_f32, 0.4_f32), |(left, right), x| (left.min(x), right.max(x)));
    let (deck, rail, front) = (door.min.y.max(-0.98), door.min.y + 0.9, 1.62);
    let mut solids = vec![
        Bounds::new(vec3(left, -1.0, 0.97), vec3(right, deck, front)),
        Bounds::new(vec3(left, deck, front), vec3(right, rail, front + 0.04)),
    ];
    let ends =
        [(left, &detail.left), (right - 0.04, &detail.right)].into_iter().filter(|(_, socket)| socket.is_empty());
    solids.extend(ends.map(|(x, _)| Bounds::new(vec3(x, deck, 1.0), vec3(x + 0.04, rail, front))));
    solids
}

/// The faces of one box of a detail. Faces that lie against the house are left out, and a box that is only a thin layer
/// on a wall gets only its front face.
fn faces(part: ModelBox, bounds: Bounds, cut: Cut, on_wall: bool) -> Vec<Face> {
    if cut == Cut::Dome {
        return part.paints[Side::Up as usize].map_or_else(Vec::new, |paint| round::dome(bounds, paint));
    }
    let is_thin_layer = part.max.z - part.min.z == 1 && part.min.z < SHALLOW && on_wall;
    let is_shown = move |side: &Side| match side {
        Side::South => true,
        Side::North if on_wall && part.min.z < SHALLOW => false,
        Side::Down if part.min.y == 0 && !on_wall => false,
        _ => !is_thin_layer,
    };
    let shown = Side::ALL.into_iter().filter(is_shown).filter_map(move |side| {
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
    });
    shown.collect()
}
