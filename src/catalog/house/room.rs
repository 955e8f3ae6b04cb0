//! The inside of one house: what is drawn there, and what the player bumps into.
//!
//! Walls are written as if they were on the south side, and are only a few centimetres thick, so that a block can
//! stand in any cell of the room.

use glam::{Mat3, Vec2, Vec3, vec3};

use super::pen::{LIT, Layer, PaintedBox, Pen, Sink};
use super::{Ceiling, Detail, Opening, Stairway, Style, WALLS, facing_axes};
use crate::catalog::Paint;
use crate::space::{Bounds, Side, Sides};

/// Where a room's surfaces are, in metres from its centre.
pub(super) const FLOOR: f32 = -0.985;
pub(super) const CEILING: f32 = 0.96;
pub(super) const WALL: f32 = 0.97;
/// The doorway in a partition.
const ARCHWAY: Opening = Opening::new([-0.4, -1.0], [0.4, 0.56]);
/// The gap that any door leaves for the player, who would otherwise catch on the frame of a narrow one.
pub(in crate::catalog) const LEAST_DOORWAY: Opening = Opening::new([-0.36, -1.0], [0.36, 0.56]);

/// How a style's rooms look.
#[derive(Clone, Debug)]
pub(crate) struct Decor {
    pub walls: Paint,
    pub floor: Paint,
    pub ceiling: Paint,
    pub beams: Paint,
    pub curtains: Option<Paint>,
    /// The panels and studs on one half of a wall, in a wing's frame.
    pub lining: Vec<PaintedBox>,
}

/// What is on one side of a room.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Boundary<'a> {
    /// The room goes on into the next house.
    Open,
    /// A wall with a doorway, which leads into the next house.
    Partition,
    /// An outside wall, with its detail and the metres by which a jetty brings it forward.
    Wall(&'a Detail, f32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Room<'a> {
    pub style: &'a Style,
    /// In the order of [`WALLS`].
    pub sides: [Boundary<'a>; 4],
    /// The sides at whose right end a post covers the ends of other houses' walls.
    pub posts: Sides,
    pub ceiling: Ceiling,
    pub way_up: Option<Stairway>,
    pub way_down: Option<Stairway>,
}

impl Boundary<'_> {
    pub(crate) fn is_open(self) -> bool {
        matches!(self, Self::Open)
    }

    /// The doorway as it is drawn.
    pub(crate) fn doorway(self) -> Option<Opening> {
        match self {
            Self::Open => None,
            Self::Partition => Some(ARCHWAY),
            Self::Wall(detail, _) => detail.door,
        }
    }

    fn openings(self) -> impl Iterator<Item = Opening> + Clone {
        let windows = if let Self::Wall(detail, _) = self { &detail.windows[..] } else { &[] };
        windows.iter().copied().chain(self.doorway())
    }
}

/// The box behind a part of the south wall.
fn wall_box(side: Side, part: Opening) -> Bounds {
    Bounds::new(facing_axes(side) * part.min.extend(WALL), facing_axes(side) * part.max.extend(1.0))
}

/// The boxes of a floor between two heights, around the well of a stairway.
pub(super) fn slab(heights: [f32; 2], parts: &[Opening], stairway: Option<Stairway>) -> impl Iterator<Item = Bounds> {
    let [across, along] = stairway.map_or([Vec3::X, Vec3::Z], Stairway::directions);
    let place = move |point: Vec2, y: f32| (across * point.x + along * point.y).with_y(y);
    let parts = parts.iter().flat_map(move |part| part.without(stairway.map(Stairway::well)));
    parts.map(move |part| Bounds::new(place(part.min, heights[0]), place(part.max, heights[1])))
}

/// The light on a polygon is a blend of its corners', so floors and walls are drawn in these four parts.
pub(super) const QUARTERS: [Opening; 4] = [
    Opening::new([-1.0, -1.0], [0.0, 0.0]),
    Opening::new([0.0, -1.0], [1.0, 0.0]),
    Opening::new([-1.0, 0.0], [0.0, 1.0]),
    Opening::new([0.0, 0.0], [1.0, 1.0]),
];

impl Room<'_> {
    pub(crate) fn boundaries(&self) -> impl Iterator<Item = (Side, Boundary<'_>)> {
        WALLS.into_iter().zip(self.sides)
    }

    fn floor(&self) -> impl Iterator<Item = Bounds> {
        slab([-1.0, FLOOR], &[Opening::WHOLE], self.way_down)
    }

    /// The ceiling's boxes. Under rafters it cannot be seen, but it keeps the player and the aim out of the roof.
    fn lid(&self) -> impl Iterator<Item = Bounds> {
        slab([CEILING, 1.0], &[Opening::WHOLE], self.way_up).filter(|_| self.ceiling != Ceiling::Removed)
    }

    /// The boxes of the floor, the ceiling and the stairs.
    pub(crate) fn level_solids(&self) -> impl Iterator<Item = Bounds> {
        let stairs = self.way_up.into_iter().flat_map(Stairway::solids);
        self.floor().chain(self.lid()).chain(stairs).chain(self.way_down.into_iter().flat_map(Stairway::solids_above))
    }

    /// The boxes of one side's wall, with a gap for its doorway unless the door `is_shut`.
    pub(crate) fn wall_solids(&self, side: Side, is_shut: bool) -> impl Iterator<Item = Bounds> {
        let boundary = self.sides[side as usize];
        let gap = boundary.doorway().filter(|_| !is_shut).map(|doorway| doorway.union(LEAST_DOORWAY));
        let parts = if boundary.is_open() { Vec::new() } else { Opening::WHOLE.without(gap) };
        parts.into_iter().map(move |part| wall_box(side, part))
    }

    /// Boxes that nothing can be seen through, from inside or out.
    pub(crate) fn occluders(&self) -> impl Iterator<Item = Bounds> {
        let walls = self.boundaries().filter(|(_, boundary)| !boundary.is_open()).flat_map(|(side, boundary)| {
            let parts = Opening::WHOLE.without(boundary.openings().reduce(Opening::union));
            parts.into_iter().map(move |part| wall_box(side, part))
        });
        walls
            .chain(self.floor())
            .chain(self.lid().filter(|_| self.ceiling == Ceiling::Flat))
            .filter(|_| self.ceiling != Ceiling::Removed)
    }

    /// Sends the polygons that are seen from inside to `sink`, in metres from the house's centre.
    pub(crate) fn draw(&self, sink: &mut Sink) {
        let sink: &mut Sink = &mut |layer, corners, paint| {
            let shaded = corners.iter().map(|&(corner, _)| (corner, self.ambient_at(corner.position)));
            sink(layer, &shaded.collect::<super::Polygon>(), paint);
        };
        let decor = &self.style.rooms;
        for part in slab([-1.0, FLOOR], &QUARTERS, self.way_down) {
            Pen::new(Mat3::IDENTITY, Layer::Room, sink).beam(part.min, part.max, &[Side::Up], decor.floor);
        }
        for (side, boundary) in self.boundaries() {
            if !boundary.is_open() {
                self.draw_wall(side, boundary, sink);
            } else if self.posts.has(side) {
                let mut pen = Pen::new(facing_axes(side), Layer::Room, sink);
                pen.beam(vec3(0.93, FLOOR, 0.93), vec3(1.0, CEILING, 1.0), &WALLS, decor.beams);
            }
        }
        self.draw_overhead(sink);
        self.way_up.inspect(|stairway| stairway.draw(self.style, sink));
        self.way_down.inspect(|stairway| stairway.draw_above(self.style, sink));
    }

    /// A point is darker the more of the room's surfaces meet there.
    fn ambient_at(&self, point: Vec3) -> u8 {
        let walls = self.boundaries().filter(|(side, boundary)| !boundary.is_open() && point.dot(side.normal()) > 0.9);
        [LIT, LIT, 195, 150][walls.count() + usize::from(point.y.abs() > 0.9)]
    }

    fn draw_wall(&self, side: Side, boundary: Boundary, sink: &mut Sink) {
        let (decor, mut pen) = (&self.style.rooms, Pen::new(facing_axes(side), Layer::Room, sink));
        let mut panel = |part: Opening, depth: f32, paint: Paint| {
            pen.beam(part.min.extend(depth), part.max.extend(depth), &[Side::North], paint);
        };
        QUARTERS
            .iter()
            .flat_map(|part| part.without(boundary.openings()))
            .for_each(|part| panel(part, WALL, decor.walls));
        for (PaintedBox { bounds, paint }, sign) in decor.lining.iter().flat_map(|part| [(part, 1.0), (part, -1.0)]) {
            let (a, b) = (sign * bounds.min.z, sign * bounds.max.z);
            let whole = Opening::new([a.min(b), bounds.min.y], [a.max(b), bounds.max.y]);
            // The lining is as thin as paint. Its own thickness only decides which of its boxes is in front.
            let depth = WALL - (bounds.max.x - 1.0) / 8.0;
            whole.without(boundary.openings()).into_iter().for_each(|part| panel(part, depth, *paint));
        }
        let casings = boundary.openings().flat_map(|opening| opening.grown(0.06).without([opening]));
        for casing in casings.filter(|casing| casing.max.y > FLOOR) {
            panel(Opening { min: casing.min.max(Vec2::NEG_ONE), ..casing }, WALL - 0.02, decor.beams);
        }
        let mut outer = 1.0;
        if let Boundary::Wall(detail, jetty) = boundary {
            outer += jetty + 0.03;
            let bars = detail.windows.iter().flat_map(|window| window.without(detail.panes.iter().copied()));
            bars.for_each(|bar| panel(bar, outer, self.style.trim));
            for window in detail.windows.iter().filter(|window| window.max.x - window.min.x > 0.3) {
                self.dress(*window, detail, &mut pen);
            }
        }
        for opening in boundary.openings().filter(|_| self.ceiling != Ceiling::Removed) {
            let reveal =
                Bounds::new(opening.min.max(Vec2::splat(FLOOR)).extend(WALL - 0.02), opening.max.extend(outer));
            for face in [Side::East, Side::West, Side::Up, Side::Down] {
                let [a, b, c, d] = reveal.face(face);
                pen.unshaded(&[d, c, b, a], decor.beams);
            }
        }
    }

    /// Gives a window its sill, and a curtain on each side that has no other window near.
    fn dress(&self, Opening { min, max }: Opening, detail: &Detail, pen: &mut Pen) {
        // In a cutaway a wall is not seen from behind, and then neither may what hangs on it be.
        let sides = [Side::North, Side::East, Side::West, Side::Up, Side::Down];
        let sides = &sides[..if self.ceiling == Ceiling::Removed { 1 } else { sides.len() }];
        pen.beam(
            vec3(min.x - 0.08, min.y - 0.04, 0.89),
            vec3(max.x + 0.08, min.y, WALL),
            sides,
            self.style.rooms.beams,
        );
        let Some(cloth) = self.style.rooms.curtains else { return };
        for (edge, outwards) in [(min.x, -1.0), (max.x, 1.0)] {
            let [inner, outer] = [edge - 0.04 * outwards, (edge + 0.14 * outwards).clamp(-0.95, 0.95)];
            let middle = edge + 0.25 * outwards;
            let next = Opening::new([middle - 0.17, min.y], [middle + 0.17, max.y]);
            if !detail.windows.iter().chain(&detail.door).any(|other| other.overlaps(next)) {
                pen.beam(vec3(inner, min.y + 0.03, 0.92), vec3(outer, max.y + 0.09, WALL), sides, cloth);
            }
        }
    }
}
