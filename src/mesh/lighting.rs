//! Gives vertices their light.
//!
//! Light is stored in the vertices, so that it costs nothing for each pixel. A large quad is therefore split wherever
//! the light on it is not a straight blend of the light at its corners.

use std::ops::Range;
use std::rc::Rc;

use glam::{IVec2, IVec3, Vec3, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::Build;
use crate::light::{Brightness, Evenness, LightGrid, ROOM_REACH, RoomLight};
use crate::rules::house;
use crate::space::{CELL, Cell, CellBox, LotPos, ParcelPos, Section, Side};

/// The red, green and blue of lamps and then the sky, each in linear steps from 0 to 255.
pub(crate) type VertexLight = [u8; 4];

pub(crate) const OPEN_SKY: VertexLight = [0, 0, 0, u8::MAX];

/// How far a blend may be from the true light: this much in any case, and this share of the light besides.
const TOLERANCE: f32 = 0.006;
const RELATIVE_TOLERANCE: f32 = 0.04;

pub(crate) fn vertex_light(brightness: Brightness) -> VertexLight {
    (brightness.channels() * 255.0 + 0.5).as_u8vec4().into()
}

pub(super) fn has_sky([.., sky]: VertexLight) -> bool {
    sky > 0
}

/// The light at a point of a surface. There is only the open sky until the build's light is known.
pub(super) fn light_on(light: Option<&LightGrid>, point: Vec3, normal: Vec3) -> VertexLight {
    light.map_or(OPEN_SKY, |light| {
        let in_front = |cells: f32| light.sample(point + normal * CELL * cells);
        // A face may lie deep in its own model's opaque cells, as a stair's lowest tread does.
        vertex_light(in_front(0.5).or_else(|| in_front(1.25)).unwrap_or_default())
    })
}

/// The light of the rooms that one section's blocks are in. Each room's is worked out when it is first needed.
pub(super) struct RoomLights<'a> {
    build: &'a Build,
    outdoors: Option<&'a LightGrid>,
    known: FxHashMap<Cell, Rc<RoomLight>>,
}

impl<'a> RoomLights<'a> {
    pub(super) fn new(build: &'a Build, outdoors: Option<&'a LightGrid>) -> Self {
        Self { build, outdoors, known: FxHashMap::default() }
    }

    /// The light of the room that a cell is in, if it is in a house.
    #[inline]
    pub(super) fn at(&mut self, cell: Cell) -> Option<Rc<RoomLight>> {
        let house = self.build.house_at(cell)?;
        Some(
            self.known
                .entry(house.at)
                .or_insert_with(|| Rc::new(RoomLight::of(self.build, self.outdoors, house)))
                .clone(),
        )
    }
}

/// The light at a quad's corners. The index is 1 for the far end of the first axis of the quad's plane, plus 2 for the
/// far end of the second.
pub(super) type CornerLights = [VertexLight; 4];

/// Splits quads until the light on each is a blend of the light at its corners.
pub(super) struct QuadSplitter<'a> {
    light: Option<&'a LightGrid>,
    /// Where the quads' cells are counted from.
    origin: Cell,
    /// The light in the layer of cells in front of the quad, with a border of one cell.
    cells: Plane,
    /// The light at each corner of the quad's cells. A corner has none if only opaque cells meet there.
    corners: Plane,
}

#[derive(Default)]
struct Plane {
    width: i32,
    channels: Vec<Option<Vec4>>,
}

impl Plane {
    fn fill(&mut self, size: IVec2, at: impl Fn(i32, i32) -> Option<Vec4>) {
        self.width = size.x;
        self.channels.clear();
        self.channels.extend((0..size.y).flat_map(|v| (0..size.x).map(move |u| (u, v))).map(|(u, v)| at(u, v)));
    }

    fn at(&self, u: i32, v: i32) -> Option<Vec4> {
        self.channels[(v * self.width + u) as usize]
    }
}

/// A part of a quad, in cells along the two axes of its plane.
#[derive(Clone)]
struct Part {
    u: Range<i32>,
    v: Range<i32>,
}

impl<'a> QuadSplitter<'a> {
    pub(super) fn new(light: Option<&'a LightGrid>, origin: Cell) -> Self {
        Self { light, origin, cells: Plane::default(), corners: Plane::default() }
    }

    /// Visits the parts of the quad on one side of `cells`. A part that no open cell touches has no light.
    pub(super) fn split(&mut self, cells: CellBox, side: Side, mut visit: impl FnMut(CellBox, Option<CornerLights>)) {
        let Some(light) = self.light else { return visit(cells, Some([OPEN_SKY; 4])) };
        let [along, across] = side.plane().map(|axis| IVec3::AXES[axis]);
        let size = IVec2::new(cells.size.dot(along), cells.size.dot(across));
        let first = self.origin + cells.min.0 + side.step() - along - across;
        match light.evenness(CellBox::new(first, cells.size + 2 * (along + across))) {
            Evenness::Opaque => return visit(cells, None),
            Evenness::Even(brightness) => return visit(cells, Some([vertex_light(brightness); 4])),
            Evenness::Uneven => {}
        }
        self.cells.fill(size + 2, |u, v| light.at(first + along * u + across * v).map(Brightness::channels));
        self.corners.fill(size + 1, |u, v| corner_light(&self.cells, size, IVec2::new(u, v)));
        self.divide(Part { u: 0..size.x, v: 0..size.y }, &mut |Part { u, v }, lights| {
            let size = along * (u.end - u.start) + across * (v.end - v.start) + side.step().abs();
            visit(CellBox::new(cells.min + along * u.start + across * v.start, size), lights);
        });
    }

    fn divide(&self, part: Part, visit: &mut impl FnMut(Part, Option<CornerLights>)) {
        let Part { u, v } = part.clone();
        let at = |u: i32, v: i32| self.corners.at(u, v);
        let Some(any) = (v.start..=v.end).find_map(|v| (u.start..=u.end).find_map(|u| at(u, v))) else {
            return visit(part, None);
        };
        let is_even_along_u = (v.start..=v.end).all(|v| is_a_blend(&u, |u| at(u, v)));
        let is_even_along_v = (u.start..=u.end).all(|u| is_a_blend(&v, |v| at(u, v)));
        let corners = [at(u.start, v.start), at(u.end, v.start), at(u.start, v.end), at(u.end, v.end)];
        let corners @ [a, b, c, d] = corners.map(|corner| corner.unwrap_or(any));
        // A quad is drawn as two triangles, which blend as a rectangle does only if its diagonals agree in the middle.
        let is_flat = is_near(a.midpoint(d), b.midpoint(c)) || (u.len(), v.len()) == (1, 1);
        if is_even_along_u && is_even_along_v && is_flat {
            return visit(part, Some(corners.map(|corner| vertex_light(Brightness::from_channels(corner)))));
        }
        let halves = |range: &Range<i32>| {
            [range.start..range.start.midpoint(range.end), range.start.midpoint(range.end)..range.end]
        };
        let splits_u = if is_even_along_u == is_even_along_v { u.len() >= v.len() } else { is_even_along_v };
        if splits_u {
            halves(&u).into_iter().for_each(|u| self.divide(Part { u, v: v.clone() }, visit));
        } else {
            halves(&v).into_iter().for_each(|v| self.divide(Part { u: u.clone(), v }, visit));
        }
    }
}

/// The mean light of the open cells that meet at one corner of a quad of `size` cells. A cell that the quad's own cell
/// touches only across a closed diagonal has no part in it.
fn corner_light(cells: &Plane, size: IVec2, corner: IVec2) -> Option<Vec4> {
    let own = (corner + 1).min(size);
    let other = 2 * corner + 1 - own;
    let [own, beside, above, diagonal] =
        [own, own.with_x(other.x), own.with_y(other.y), other].map(|cell| cells.at(cell.x, cell.y));
    let diagonal = diagonal.filter(|_| own.is_none() || beside.is_some() || above.is_some());
    let open = [own, beside, above, diagonal].into_iter().flatten();
    let count = open.clone().count();
    (count > 0).then(|| open.sum::<Vec4>() / count as f32)
}

/// Whether the light at each step of a line is near the blend of the light at its ends.
fn is_a_blend(line: &Range<i32>, at: impl Fn(i32) -> Option<Vec4>) -> bool {
    let ends = at(line.start).zip(at(line.end));
    (line.start + 1..line.end).all(|step| {
        let part = (step - line.start) as f32 / line.len() as f32;
        at(step).is_none_or(|light| ends.is_some_and(|(from, to)| is_near(from.lerp(to, part), light)))
    })
}

fn is_near(blend: Vec4, light: Vec4) -> bool {
    (blend - light).abs().cmple(TOLERANCE + RELATIVE_TOLERANCE * light).all()
}

/// The sections that must be meshed again because the light has changed from `old` to `new` in some regions. Sections
/// that were meshed with no light had the open sky.
pub(crate) fn sections_lit_by(
    build: &Build,
    regions: &[CellBox],
    old: Option<&LightGrid>,
    new: &LightGrid,
) -> FxHashSet<Section> {
    let has_other_ground = |pos: ParcelPos| {
        let mut ground = CellBox::new(pos.origin() - IVec3::new(1, 0, 1), (pos.cells().size + 2).with_y(1)).cells();
        pos.0.y == 0 && ground.any(|cell| old.map_or(Some(Brightness::OPEN_SKY), |old| old.at(cell)) != new.at(cell))
    };
    let has_blocks = |pos: ParcelPos| build.parcel(pos).is_some() || build.flats_in(pos.cells()).next().is_some();
    let (mut parcels, mut sections) = (FxHashSet::default(), FxHashSet::default());
    for &region in regions {
        // A vertex takes its light from cells that are up to two away.
        let near = region.grown(2);
        // A model belongs to the parcel of its minimum corner, which may be outside the region.
        let reaching_in =
            [Side::West, Side::North, Side::Down].into_iter().flat_map(|side| build.models_in(near.beside(side)));
        parcels.extend(near.parcels().chain(reaching_in.map(|model| model.at.parcel())));
        let beside = IVec3::new(1, 0, 1) * (ROOM_REACH - 1);
        let rooms = build.houses_in(CellBox::new(near.min - beside, near.size + 2 * beside));
        for house in house::shaped_by(build, near).chain(rooms) {
            let own = house.cells(build.catalog());
            sections.insert(Section::Houses(LotPos::of(house.at)));
            parcels.extend(build.objects_in(own).chain(build.flats_in(own)).map(|block| block.at.parcel()));
        }
    }
    let with_land = parcels.iter().filter(|pos| build.has_landscape() && (0..build.size().y).contains(&pos.0.y));
    sections.extend(with_land.copied().map(Section::Land));
    sections.extend(parcels.into_iter().filter(|&pos| has_blocks(pos) || has_other_ground(pos)).map(Section::Blocks));
    sections
}
