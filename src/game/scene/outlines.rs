//! Lines around boxes.

use std::f32::consts::FRAC_PI_2;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::space::Bounds;

pub(super) fn plugin(app: &mut App) {
    let line = GizmoLineConfig { width: 2.0, ..default() };
    app.insert_gizmo_config(Seen, GizmoConfig { line: line.clone(), depth_bias: -0.002, ..default() });
    app.insert_gizmo_config(SeenThrough, GizmoConfig { line, depth_bias: -1.0, ..default() });
}

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(in crate::game) struct Seen;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(in crate::game) struct SeenThrough;

#[derive(SystemParam)]
pub(in crate::game) struct Outlines<'w, 's> {
    seen: Gizmos<'w, 's, Seen>,
    seen_through: Gizmos<'w, 's, SeenThrough>,
}

fn cube(bounds: Bounds) -> Transform {
    Transform::from_translation(bounds.centre()).with_scale(bounds.grown(0.005).size())
}

impl Outlines<'_, '_> {
    pub(in crate::game) fn around(&mut self, bounds: Bounds, colour: Color) {
        self.seen.cube(cube(bounds), colour);
    }

    pub(in crate::game) fn through_walls(&mut self, bounds: Bounds, colour: Color) {
        self.seen_through.cube(cube(bounds), colour);
    }

    /// A line down from a point, and a rectangle where it ends.
    pub(in crate::game) fn plumb(&mut self, from: Vec3, drop: f32, size: Vec2, colour: Color) {
        let foot = from - Vec3::Y * (drop - 0.01);
        self.seen.line(from, foot, colour);
        self.seen.rect(Isometry3d::new(foot, Quat::from_rotation_x(FRAC_PI_2)), size, colour);
    }
}
