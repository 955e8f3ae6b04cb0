//! The geometry of a house's shell and trim.
//!
//! Seen from above, a house is cut along its middles and its diagonals into eight triangular *wings*, each with half of
//! a wall. The two wings that meet at a corner mirror each other. Every piece is written once, for a wing whose wall is
//! at X = 1 and runs from Z = 0 at the wall's middle to Z = 1 at the corner. The piece is then turned and mirrored into
//! place.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use smallvec::SmallVec;

use super::pen::{LIT, Layer, Pen, Sink};
use super::{Eaves, Style, WALLS};
use crate::catalog::{Paint, Solid};
use crate::space::{Bounds, CELL, Side};

/// The height of a point of a roof, in centimetres above the walls. It is 0 at an eave.
pub(crate) type RoofHeight = u8;

/// The height of a terrace's railing, in metres.
const RAILING_HEIGHT: f32 = 0.5;
/// How far trim stands out from a wall that has a block against it, in metres. This is just enough to be seen.
const FLUSH: f32 = 0.006;

/// How a wall continues at its corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// The wall turns round an outside corner of its own house.
    Outer,
    /// The wall continues in line on the next house.
    Straight,
    /// The wall meets another house's wall at an inside corner.
    Inner,
}

/// What is on top of a wing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Top {
    /// Another house stands on top, so nothing is drawn.
    House,
    /// A sloping roof. The heights are those over the house's centre, the wall's middle and the corner.
    Roof([RoofHeight; 3]),
    /// A flat top, with or without a railing.
    Terrace { railed: bool },
}

/// What is under a wing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Foot {
    /// The house stands on another house.
    House,
    /// The house stands on the ground or on solid blocks.
    Ground,
    /// The underside is bare, with no support drawn.
    Air,
    /// A strut holds the wing up. It rests against the wall of the house that is diagonally below, on this wing's side.
    Bracket,
    /// An arch holds the wing up. It spans between the walls of two houses that are diagonally below, on opposite
    /// sides.
    Arch {
        /// Whether the arch continues under the next house, and so needs no end face.
        runs_on: bool,
    },
    /// A post that is this many cells tall holds the corner up.
    Post(i32),
}

/// An eighth of a house, with all that its pieces depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wing {
    /// The direction in which the wing's wall faces.
    pub out: Side,
    /// The direction from the middle of the wall to the wing's corner.
    pub along: Side,
    /// How the wall continues at its corner, or `None` if a house or solid blocks hide the wall.
    pub wall: Option<Turn>,
    /// How far up the wall a lower neighbour's roof reaches, at the wall's middle and at its corner.
    pub buried: [RoofHeight; 2],
    /// How many metres a jetty brings the wall forward, and whether it does the same to the next wall.
    pub jetty: f32,
    pub is_jetty_continued: bool,
    /// Whether the cells in front of the wall's foot, and in front of its top, are empty so that trim can reach into
    /// them.
    pub clear: [bool; 2],
    /// Whether the trim at the foot and at the top carries on past the corner.
    pub continued: [bool; 2],
    /// Whether each edge of the roof's triangle is a hip or a ridge, and so gets a capping. The edges are those
    /// opposite the house's centre, the wall's middle and the corner, in that order.
    pub crests: [bool; 3],
    pub top: Top,
    pub foot: Foot,
}

impl Wing {
    /// A wing of a house that stands on the ground with nothing around it.
    pub(super) fn alone(out: Side, along: Side, style: &Style) -> Self {
        let (clear, continued) = ([true; 2], [true; 2]);
        Self {
            out,
            along,
            wall: Some(Turn::Outer),
            buried: [0; 2],
            jetty: 0.0,
            is_jetty_continued: false,
            clear,
            continued,
            crests: [false, true, false],
            top: style.ridge.map_or(Top::Terrace { railed: true }, |ridge| Top::Roof([ridge, 0, 0])),
            foot: Foot::Ground,
        }
    }

    /// Sends all of the wing's polygons to `sink`, in metres from the house's centre.
    pub(crate) fn draw(&self, style: &Style, sink: &mut Sink) {
        let mut pen = Pen::new(axes(self.out, self.along), Layer::Trim, sink);
        if let Some(turn) = self.wall {
            self.draw_wall(turn, style, &mut pen);
        }
        match self.top {
            Top::House => {}
            Top::Roof(levels) => pen.roof(levels, self.crests, style),
            Top::Terrace { railed } => pen.terrace(railed, style),
        }
        if !matches!(self.foot, Foot::House | Foot::Ground) {
            pen.shaded(
                Layer::Shell,
                &[(vec3(0.0, -1.0, 0.0), 170), (vec3(1.0, -1.0, 0.0), 200), (vec3(1.0, -1.0, 1.0), 200)],
                style.trim,
            );
        }
        match self.foot {
            Foot::Bracket => pen.bracket(style),
            Foot::Arch { runs_on } => pen.arch(runs_on, style),
            Foot::Post(cells) => pen.post(cells, style),
            Foot::House | Foot::Ground | Foot::Air => {}
        }
    }

    /// Draws the wing's half of a wall, the bands of trim at its foot and its top, and the trim at an outside corner.
    fn draw_wall(&self, turn: Turn, style: &Style, pen: &mut Pen) {
        let [middle, corner] = self.buried.map(|height| metres(height) - 1.0);
        let has_eave = matches!(self.top, Top::Roof(_)) && self.clear[1];
        let (low, high) =
            (if self.foot == Foot::Ground || self.buried[0] > 0 { 205 } else { LIT }, if has_eave { 190 } else { LIT });
        let corner_shade = if turn == Turn::Inner { 95 } else { 0 };
        let wall = [
            (vec3(1.0, middle, 0.0), low),
            (vec3(1.0, 1.0, 0.0), high),
            (vec3(1.0, 1.0, 1.0), high - corner_shade),
            (vec3(1.0, corner, 1.0), low - corner_shade),
        ];
        pen.shaded(Layer::Shell, &wall, style.wall);

        // `end` is 0 for the wall's foot and 1 for its top.
        let out = |depth: f32, end: usize| 1.0 + if self.clear[end] { depth } else { FLUSH };
        let mut band = |profile: &[Vec2], end: usize, paint| pen.sweep(profile, turn, !self.continued[end], paint);
        match self.foot {
            Foot::Ground => {
                band(&[vec2(out(0.025, 0), -1.0), vec2(out(0.025, 0), -0.68), vec2(1.0, -0.63)], 0, style.stone)
            }
            Foot::House => {}
            _ => band(
                &[vec2(1.0, -1.0), vec2(out(0.04, 0), -1.0), vec2(out(0.04, 0), -0.9), vec2(1.0, -0.88)],
                0,
                style.trim,
            ),
        }
        match self.top {
            Top::House => band(
                &[vec2(1.0, 0.9), vec2(out(0.035, 1), 0.93), vec2(out(0.035, 1), 1.0), vec2(1.0, 1.0)],
                1,
                style.trim,
            ),
            Top::Roof(_) if has_eave && style.eaves == Eaves::Thick => {
                let profile = [(1.0, 0.84), (1.26, 0.76), (1.33, 0.8), (1.33, 0.87), (1.25, 0.94), (1.0, 1.0)];
                band(&profile.map(Vec2::from), 1, style.roof)
            }
            Top::Roof(_) if has_eave => {
                band(&[vec2(1.0, 0.8), vec2(1.2, 0.83), vec2(1.2, 0.89)], 1, style.trim);
                pen.eave(turn, !self.continued[1], style);
            }
            _ => {
                band(&[vec2(1.0, 0.8), vec2(out(0.08, 1), 0.9), vec2(out(0.08, 1), 1.0), vec2(1.0, 1.0)], 1, style.trim)
            }
        }
        let (face, top) = (1.0 + self.jetty, if has_eave && self.jetty > 0.0 { 0.84 } else { 1.0 });
        if self.jetty > 0.0 {
            pen.jetty(face, top, turn, !self.is_jetty_continued, style);
        }
        if turn == Turn::Outer {
            let (edge, top) = (face + FLUSH / 2.0, top.min(0.9));
            let end = if self.is_jetty_continued { edge } else { edge - self.jetty };
            pen.unshaded(
                &[vec3(edge, -1.0, 0.87), vec3(edge, top, 0.87), vec3(edge, top, end), vec3(edge, -1.0, end)],
                style.trim,
            );
        }
        for part in &style.frame {
            // The frame lies just behind the paint of doors and windows, and its thicker parts need room to stand out.
            let Bounds { min, max } = part.bounds.shifted(Vec3::X * (self.jetty - 0.012));
            if max.x < face + 0.04 {
                pen.beam(min, max.with_y(max.y.min(top)), &[Side::East], part.paint);
            } else if self.clear[usize::from(min.y > 0.0)] {
                pen.beam(min, max, &[Side::East, Side::North, Side::South, Side::Up, Side::Down], part.paint);
            }
        }
    }

    /// The boxes of the arch, bracket or post under the wing that a player bumps into, in metres from the house's
    /// centre.
    pub(crate) fn supports(out: Side, along: Side, foot: Foot) -> impl Iterator<Item = Bounds> {
        let under = |x: f32, y: f32, [near, far]: [f32; 2]| (vec3(x, y, near), vec3(1.0, -1.0, far));
        let (whole, strut) = ([0.0, 1.0], [0.74, 0.88]);
        let boxes = match foot {
            Foot::Arch { .. } => vec![under(0.88, -1.98, whole), under(0.68, -1.45, whole), under(0.35, -1.18, whole)],
            Foot::Bracket => vec![under(0.7, -1.75, strut), under(0.3, -1.35, strut)],
            Foot::Post(cells) => vec![under(0.8, -1.0 - cells as f32 * CELL, [0.8, 0.97])],
            Foot::House | Foot::Ground | Foot::Air => Vec::new(),
        };
        boxes.into_iter().map(move |(from, to)| Bounds::new(axes(out, along) * from, axes(out, along) * to))
    }
}

pub(super) fn metres(height: RoofHeight) -> f32 {
    f32::from(height) / 100.0
}

/// The rotation, which may include a mirror, from a wing's own frame to the house's frame.
pub(super) fn axes(out: Side, along: Side) -> Mat3 {
    Mat3::from_cols(out.normal(), Vec3::Y, along.normal())
}

impl Top {
    /// The collision solid of the roof or railing on the wing given by `out` and `along`, for a house whose centre is
    /// at `centre`.
    pub(crate) fn solid(self, out: Side, along: Side, centre: Vec3) -> Option<Solid> {
        let place = |own: Vec3| axes(out, along) * own + centre;
        match self {
            Self::Roof(levels) => {
                // The prism's floor is a little below the top of the house, so that the hull has some thickness even at
                // an eave.
                let top = roof_points(levels).map(place);
                Some(Solid::prism(top, centre.y + 0.99))
            }
            Self::Terrace { railed: true } => Some(Solid::Box(Bounds::new(
                place(vec3(0.92, 1.0, 0.0)),
                place(vec3(1.0, 1.0 + RAILING_HEIGHT + 0.08, 1.0)),
            ))),
            _ => None,
        }
    }
}

/// The points of a wing's roof over the house's centre, the wall's middle and the corner.
pub(super) fn roof_points(levels: [RoofHeight; 3]) -> [Vec3; 3] {
    let [centre, middle, corner] = levels.map(|level| 1.0 + metres(level));
    [vec3(0.0, centre, 0.0), vec3(1.0, middle, 0.0), vec3(1.0, corner, 1.0)]
}

/// The pieces of a wing, in the wing's own frame.
impl Pen<'_, '_> {
    /// Extrudes a convex profile, given from the bottom up, along the wall. At the corner the extrusion is mitred to
    /// meet the next wall's, or is cut square and closed if `capped` is set.
    fn sweep(&mut self, profile: &[Vec2], turn: Turn, capped: bool, paint: Paint) {
        let mitre = match turn {
            Turn::Outer if !capped => 1.0,
            Turn::Inner if !capped => -1.0,
            _ => 0.0,
        };
        let end = |point: Vec2| point.extend(1.0 + mitre * (point.x - 1.0));
        for pair in profile.windows(2) {
            self.unshaded(&[pair[0].extend(0.0), pair[1].extend(0.0), end(pair[1]), end(pair[0])], paint);
        }
        if capped {
            let back = [profile[profile.len() - 1], profile[0]]
                .into_iter()
                .filter(|point| point.x > 1.0)
                .map(|point| point.with_x(1.0));
            self.unshaded(&profile.iter().copied().chain(back).map(end).collect::<SmallVec<[_; 8]>>(), paint);
        }
    }

    /// Draws a wall that stands forward of the one below it, up to the height `top`, on the ends of its floor's joists.
    fn jetty(&mut self, face: f32, top: f32, turn: Turn, capped: bool, style: &Style) {
        self.sweep(&[vec2(1.0, -1.0), vec2(face, -1.0), vec2(face, top), vec2(1.0, top)], turn, capped, style.wall);
        for z in [0.2, 0.7] {
            let sides = [Side::East, Side::North, Side::South, Side::Down];
            self.beam(vec3(1.0, -1.12, z), vec3(face, -1.0, z + 0.1), &sides, style.trim);
        }
    }

    /// Draws the lowest row of tiles, which flares out over the wall.
    fn eave(&mut self, turn: Turn, capped: bool, style: &Style) {
        self.sweep(&[vec2(1.2, 0.89), vec2(1.0, 1.0)], turn, capped, style.roof);
    }

    /// Draws the wing's triangle of roof. The levels of its points make it part of a slope, a hip or a valley.
    fn roof(&mut self, levels: [RoofHeight; 3], crests: [bool; 3], style: &Style) {
        let [centre, middle, corner] = roof_points(levels);
        self.shaded(Layer::Shell, &[(centre, LIT), (corner, LIT), (middle, LIT)], style.roof);

        // Each hip or ridge gets half of its capping here. The wing on the other side of the edge draws the other half.
        let (lift, capping) = (Vec3::Y * 0.05, Paint { texture: None, ..style.roof });
        let edges = [(corner, middle, centre), (centre, corner, middle), (middle, centre, corner)];
        for ((from, to, lower), _) in edges.into_iter().zip(crests).filter(|(_, is_crest)| *is_crest) {
            self.unshaded(&[from + lift, to + lift, to.lerp(lower, 0.09), from.lerp(lower, 0.09)], capping);
        }
    }

    fn terrace(&mut self, railed: bool, style: &Style) {
        self.shaded(
            Layer::Shell,
            &[(vec3(0.0, 1.0, 0.0), LIT), (vec3(1.0, 1.0, 1.0), 225), (vec3(1.0, 1.0, 0.0), 225)],
            style.stone,
        );
        if railed && !style.parapet.is_empty() {
            for part in &style.parapet {
                self.beam(part.bounds.min, part.bounds.max, &Side::ALL[..Side::Down as usize], part.paint);
            }
        } else if railed {
            let top = 1.0 + RAILING_HEIGHT;
            self.beam(
                vec3(0.92, top - 0.06, 0.0),
                vec3(1.0, top, 0.9),
                &[Side::East, Side::West, Side::Up, Side::Down],
                style.trim,
            );
            self.beam(
                vec3(0.9, 1.0, 0.9),
                vec3(1.0, top + 0.08, 1.0),
                &[Side::East, Side::West, Side::North, Side::South, Side::Up],
                style.trim,
            );
            for z in [0.11, 0.38, 0.65] {
                self.beam(vec3(0.94, 1.0, z), vec3(0.98, top - 0.06, z + 0.05), &WALLS, style.trim);
            }
        }
    }

    /// Draws a quarter of a barrel vault, which springs from the wall below.
    fn arch(&mut self, runs_on: bool, style: &Style) {
        const STEPS: u8 = 5;
        let curve = |step: u8, radius: f32| {
            vec2(0.0, -1.98) + Vec2::from_angle(FRAC_PI_2 * f32::from(step) / f32::from(STEPS)) * radius
        };
        // `beyond` is the point on the wall or the underside that lies outwards from a step of the curve.
        let beyond = |step: u8| curve(step, 1.2).min(vec2(1.0, -1.0));
        for step in 0..STEPS {
            let (from, to) = (curve(step, 0.9), curve(step + 1, 0.9));
            self.shaded(
                Layer::Trim,
                &[(from.extend(0.0), 150), (from.extend(1.0), 220), (to.extend(1.0), 220), (to.extend(0.0), 150)],
                style.trim,
            );
            if !runs_on {
                self.unshaded(&[from, beyond(step), beyond(step + 1), to].map(|point| point.extend(1.0)), style.trim);
            }
        }
        self.unshaded(
            &[vec3(0.9, -1.98, 0.0), vec3(1.0, -1.98, 0.0), vec3(1.0, -1.98, 1.0), vec3(0.9, -1.98, 1.0)],
            style.trim,
        );
        if !runs_on {
            self.unshaded(&[vec2(1.0, -1.0), beyond(3), beyond(2)].map(|point| point.extend(1.0)), style.wall);
        }
    }

    /// Draws a diagonal strut from the wall below to the underside.
    fn bracket(&mut self, style: &Style) {
        let outline = [vec2(1.0, -1.9), vec2(1.0, -1.72), vec2(0.1, -1.0), vec2(-0.12, -1.0)];
        let (near, far) = (outline.map(|point| point.extend(0.74)), outline.map(|point| point.extend(0.88)));
        self.unshaded(&far, style.trim);
        self.unshaded(&[near[3], near[2], near[1], near[0]], style.trim);
        for (from, to) in [(3, 0), (1, 2)] {
            self.unshaded(&[near[from], near[to], far[to], far[from]], style.trim);
        }
    }

    /// Draws half of a post that is `cells` tall. The mirrored wing draws the other half.
    fn post(&mut self, cells: i32, style: &Style) {
        self.beam(
            vec3(0.8, -1.0 - cells as f32 * CELL, 0.8),
            vec3(0.97, -1.0, 0.97),
            &[Side::East, Side::West],
            style.trim,
        );
    }
}
