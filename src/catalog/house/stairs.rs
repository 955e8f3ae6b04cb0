//! The flights of stairs and the ladders between a house's storeys.
//!
//! Each is written as if it were against the south wall. It keeps to a strip along that wall, which leaves a way
//! through the middle of the room, and a second strip along the opposite wall for the next storey's.

use glam::{Vec2, Vec3, vec2, vec3};

use super::pen::{Layer, Pen, Sink};
use super::room::{CEILING, FLOOR, WALL};
use super::{Opening, Style, facing_axes};
use crate::space::{Bounds, Side};

/// Where the strip begins and ends, in metres from the middle of the room.
const STRIP: [f32; 2] = [0.3, 0.97];
const STEPS: u8 = 8;
/// Where the first step begins. Before it there is room to stand.
const FIRST_STEP: f32 = -0.38;
/// Where the rail around a stairwell ends, to let the player off the top steps.
const END_OF_THE_RAIL: f32 = 0.28;
const RAIL_HEIGHT: f32 = 0.6;

/// A way from a room to the storey or the terrace above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stairway {
    /// A flight along the whole of one wall.
    Flight(Side),
    /// A ladder that leans on one side of the room, in the corner that is towards another.
    Ladder { side: Side, towards: Side },
}

impl Stairway {
    pub(crate) fn side(self) -> Side {
        let (Self::Flight(side) | Self::Ladder { side, .. }) = self;
        side
    }

    /// The directions of the plane in which [`Self::well`] is measured.
    pub(crate) fn directions(self) -> [Vec3; 2] {
        let axes = facing_axes(self.side());
        [axes.x_axis, axes.z_axis]
    }

    /// The hole in the floor above.
    pub(crate) fn well(self) -> Opening {
        let [from, to] = match self {
            Self::Flight(_) => [-STRIP[1], STRIP[1]],
            Self::Ladder { towards, .. } if towards.normal() == self.directions()[0] => STRIP,
            Self::Ladder { .. } => [-STRIP[1], -STRIP[0]],
        };
        Opening::new([from, STRIP[0]], [to, STRIP[1]])
    }

    /// The space under the well, from the floor to the floor above, in metres from the lower house's centre.
    pub(crate) fn shaft(self) -> Bounds {
        let Opening { min, max } = self.well();
        self.placed(vec3(min.x, -1.0, min.y), vec3(max.x, 1.0, max.y))
    }

    /// Where somebody stands to start up, and where they step off at the top, in metres from the lower house's centre.
    pub(crate) fn ends(self) -> [Vec3; 2] {
        let [foot, top] = if let Self::Flight(_) = self { [-0.7, 0.7] } else { [self.well().centre().x; 2] };
        [vec3(foot, -1.0, 0.1), vec3(top, 1.0, 0.1)].map(|point| facing_axes(self.side()) * point)
    }

    fn placed(self, from: Vec3, to: Vec3) -> Bounds {
        Bounds::new(facing_axes(self.side()) * from, facing_axes(self.side()) * to)
    }

    /// The front edge of each step's tread, as its X and its height.
    fn nosings() -> impl Iterator<Item = (f32, f32)> {
        let run = (STRIP[1] - FIRST_STEP) / f32::from(STEPS);
        (0..STEPS)
            .map(f32::from)
            .map(move |step| (FIRST_STEP + step * run, 2.0 * (step + 1.0) / f32::from(STEPS) - 1.0))
    }

    /// What a player bumps into and stands on in the lower room.
    pub(super) fn solids(self) -> Vec<Bounds> {
        let Opening { min, max } = self.well();
        match self {
            Self::Flight(_) => {
                Self::nosings().map(|(x, y)| self.placed(vec3(x, -1.0, min.y), vec3(max.x, y, max.y))).collect()
            }
            Self::Ladder { .. } => vec![self.placed(vec3(min.x + 0.1, -1.0, 0.91), vec3(max.x - 0.1, 1.0, max.y))],
        }
    }

    /// The rails around the well, in the upper room's own frame. A ladder's has none.
    fn rails(self) -> impl Iterator<Item = [Vec3; 2]> {
        let (corner, top) = (vec3(-STRIP[1], FLOOR, STRIP[0]), FLOOR + RAIL_HEIGHT);
        let ends = [vec3(END_OF_THE_RAIL, top, STRIP[0] + 0.03), vec3(0.03 - STRIP[1], top, STRIP[1])];
        ends.into_iter().map(move |end| [corner, end]).filter(move |_| matches!(self, Self::Flight(_)))
    }

    /// What a player bumps into in the upper room.
    pub(super) fn solids_above(self) -> impl Iterator<Item = Bounds> {
        self.rails().map(move |[from, to]| self.placed(from, to))
    }

    pub(super) fn draw(self, style: &Style, sink: &mut Sink) {
        let (mut pen, Opening { min, max }) = (Pen::new(facing_axes(self.side()), Layer::Room, sink), self.well());
        let (beams, floor) = (style.rooms.beams, style.rooms.floor);
        // The well's four edges face into it. They stand clear of the walls, so that the two do not flicker.
        let [near, far] = [min, max].map(|corner| corner.clamp(Vec2::splat(0.03 - WALL), Vec2::splat(WALL - 0.03)));
        let rim = Bounds::new(vec3(near.x, CEILING, near.y), vec3(far.x, 2.0 + FLOOR, far.y));
        for side in super::WALLS {
            let [a, b, c, d] = rim.face(side);
            pen.unshaded(&[d, c, b, a], beams);
        }
        if let Self::Flight(_) = self {
            for (x, y) in Self::nosings() {
                let (from, to) = (vec3(x - 0.02, y - 0.03, min.y), vec3((x + 0.2).min(max.x), y + 0.015, max.y));
                pen.beam(from, to, &[Side::Up, Side::Down, Side::West, Side::East], floor);
            }
            let outline = [
                vec2(FIRST_STEP - 0.12, FLOOR),
                vec2(FIRST_STEP + 0.14, FLOOR),
                vec2(max.x, 0.8),
                vec2(max.x, 1.0),
                vec2(0.76, 1.0),
            ];
            for z in [min.y, max.y - 0.04] {
                pen.board(&outline, [z - 0.005, z + 0.035], beams);
            }
        } else {
            for x in [min.x + 0.1, max.x - 0.15] {
                pen.beam(vec3(x, FLOOR, 0.91), vec3(x + 0.05, 1.0, 0.96), &Side::ALL[..Side::Down as usize], beams);
            }
            for y in (0..STEPS).map(|rung| f32::from(rung) / 4.0 - 0.82) {
                let sides = [Side::North, Side::South, Side::Up, Side::Down];
                pen.beam(vec3(min.x + 0.15, y, 0.92), vec3(max.x - 0.15, y + 0.035, 0.95), &sides, floor);
            }
        }
    }

    /// Draws what stands around the well in the upper room.
    pub(super) fn draw_above(self, style: &Style, sink: &mut Sink) {
        let (mut pen, paint) = (Pen::new(facing_axes(self.side()), Layer::Room, sink), style.rooms.beams);
        for [from, to] in self.rails() {
            pen.beam(from.with_y(to.y - 0.04), to, &Side::ALL, paint);
            let (last, count) = (to - vec3(0.03, 0.0, 0.03), (from.distance(to.with_y(from.y)) / 0.24).round());
            for foot in (1..=count as u8).map(|baluster| from.lerp(last, f32::from(baluster) / count).with_y(FLOOR)) {
                pen.beam(foot, (foot + 0.03).with_y(to.y - 0.04), &super::WALLS, paint);
            }
        }
    }
}
