//! Lines around boxes.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::build::{Block, Build};
use crate::edit::Mirror;
use crate::rules::stack::sag;
use crate::rules::{ground, land, water};
use crate::space::{Bounds, CELL, Cell};

/// The colour for what the player has chosen, and for where something will go.
pub(crate) const CHOSEN: Color = Color::srgb(1.0, 0.82, 0.15);
/// The colour for what the player is aiming at, and that of the border that makes it show on anything pale.
pub(crate) const AIMED: Color = Color::srgb(1.0, 0.98, 0.92);
const BORDER: Color = Color::srgb(0.16, 0.12, 0.1);
/// The colour of the mirror.
pub(crate) const GLASS: Color = Color::srgb(0.95, 0.35, 0.85);
pub(crate) const REFUSED: Color = Color::srgb(0.9, 0.15, 0.1);

pub(super) fn plugin(app: &mut App) {
    let line = GizmoLineConfig { width: 2.0, ..default() };
    app.insert_gizmo_config(Seen, GizmoConfig { line: line.clone(), depth_bias: -0.002, ..default() });
    let wide = GizmoLineConfig { width: 4.5, ..default() };
    app.insert_gizmo_config(Border, GizmoConfig { line: wide, depth_bias: -0.001, ..default() });
    app.insert_gizmo_config(SeenThrough, GizmoConfig { line, depth_bias: -1.0, ..default() });
}

/// The lines that blocks in front of them can hide.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub(crate) struct Seen;

/// Wider lines that lie just behind those of [`Seen`].
#[derive(Default, Reflect, GizmoConfigGroup)]
pub(crate) struct Border;

/// The lines that are drawn in front of everything.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub(crate) struct SeenThrough;

#[derive(SystemParam)]
pub(crate) struct Outlines<'w, 's> {
    seen: Gizmos<'w, 's, Seen>,
    border: Gizmos<'w, 's, Border>,
    seen_through: Gizmos<'w, 's, SeenThrough>,
}

fn cube(bounds: Bounds) -> Transform {
    Transform::from_translation(bounds.centre()).with_scale(bounds.grown(0.005).size())
}

impl Outlines<'_, '_> {
    pub(crate) fn around(&mut self, bounds: Bounds, colour: Color) {
        self.seen.cube(cube(bounds), colour);
    }

    pub(crate) fn through_walls(&mut self, bounds: Bounds, colour: Color) {
        self.seen_through.cube(cube(bounds), colour);
    }

    /// The box that a block is drawn in.
    pub(crate) fn bounds_of(build: &Build, block: Block) -> Bounds {
        let mut bounds = block.cells(build.catalog()).bounds().shifted(Vec3::NEG_Y * sag(build, block));
        bounds.max.y = bounds.max.y.max(bounds.min.y + 0.06);
        bounds
    }

    pub(crate) fn blocks(&mut self, build: &Build, blocks: impl IntoIterator<Item = Block>, colour: Color) {
        blocks.into_iter().for_each(|block| self.around(Self::bounds_of(build, block), colour));
    }

    /// Draws pale lines with a dark border around blocks, which show on any colour by day and by night.
    pub(crate) fn aimed(&mut self, build: &Build, blocks: impl IntoIterator<Item = Block>, opacity: f32) {
        for bounds in blocks.into_iter().map(|block| Self::bounds_of(build, block)) {
            self.border.cube(cube(bounds), BORDER.with_alpha(0.7 * opacity));
            self.around(bounds, AIMED.with_alpha(opacity));
        }
    }

    /// Draws a mirror as a line across the ground with a low fence of lines above it.
    pub(crate) fn mirror(&mut self, mirror: Mirror, build: &Build, colour: Color) {
        let ((axis, place), size) = (mirror.place(), build.cells().bounds().size());
        let (along, length) = (Vec3::AXES[2 - axis], size[2 - axis]);
        let start = Vec3::AXES[axis] * place * CELL + Vec3::Y * (f32::from(build.sea()) * CELL + 0.01);
        self.seen_through.line(start, start + along * length, colour);
        self.seen.line(start + Vec3::Y * 3.0, start + Vec3::Y * 3.0 + along * length, colour.with_alpha(0.5));
        for foot in (0..=length as u32).step_by(2).map(|metres| start + along * metres as f32) {
            self.seen.line(foot, foot + Vec3::Y * 3.0, colour.with_alpha(0.5));
        }
    }

    /// Draws a rectangle with its diagonals.
    pub(crate) fn brace(&mut self, [a, b, c, d]: [Vec3; 4], colour: Color) {
        self.seen_through.linestrip([a, b, c, d, a, c, b, d], colour);
    }

    /// Draws a horizontal cross.
    pub(crate) fn cross(&mut self, centre: Vec3, colour: Color) {
        for arm in [Vec3::new(0.25, 0.0, 0.25), Vec3::new(0.25, 0.0, -0.25)] {
            self.seen_through.line(centre - arm, centre + arm, colour);
        }
    }

    pub(crate) fn trail(&mut self, points: impl Iterator<Item = Vec3>, colour: Color) {
        self.seen_through.linestrip(points, colour);
    }

    /// Draws the edge of the build on its sea, which hides the white line on the ground.
    pub(crate) fn edge_on_the_sea(&mut self, build: &Build) {
        let (bounds, height) = (build.cells().bounds(), water::surface_height(build.sea().into()) + 0.05);
        let place = Isometry3d::new(bounds.centre().with_y(height), Quat::from_rotation_x(FRAC_PI_2));
        self.seen.rect(place, bounds.size().xz(), Color::WHITE);
    }

    /// Draws a circle that lies on the land, or on the water over it.
    pub(crate) fn ring(&mut self, build: &Build, centre: Vec3, radius: f32, colour: Color) {
        const POINTS: u8 = 48;
        let point = |step: u8| {
            let level = centre + Quat::from_rotation_y(TAU * f32::from(step) / f32::from(POINTS)) * Vec3::X * radius;
            let cell = ground::surface(build, Cell::containing(level));
            let on_land = || cell.corner().y + land::height_in(build, cell);
            level.with_y(water::surface_over(build, cell).unwrap_or_else(on_land))
        };
        self.trail((0..=POINTS).map(point), colour);
    }

    pub(crate) fn arrow(&mut self, from: Vec3, to: Vec3, colour: Color) {
        self.seen.arrow(from, to, colour).with_tip_length(0.18);
    }

    /// Draws a pin with rings around its foot, in front of everything. The rings spread as `pulse` goes from 0 to 1.
    pub(crate) fn beacon(&mut self, foot: Vec3, size: f32, pulse: f32, colour: Color) {
        self.seen_through.arrow(foot + Vec3::Y * 2.0 * size, foot, colour).with_tip_length(0.6 * size);
        for radius in [0.5 * pulse, 0.5 + 0.5 * pulse] {
            self.seen_through.circle(Isometry3d::new(foot, Quat::from_rotation_x(FRAC_PI_2)), radius * size, colour);
        }
    }

    /// Draws a line down from a point, and a rectangle where the line ends.
    pub(crate) fn plumb(&mut self, from: Vec3, drop: f32, size: Vec2, colour: Color) {
        let foot = from - Vec3::Y * (drop - 0.01);
        self.seen.line(from, foot, colour);
        self.seen.rect(Isometry3d::new(foot, Quat::from_rotation_x(FRAC_PI_2)), size, colour);
    }
}
