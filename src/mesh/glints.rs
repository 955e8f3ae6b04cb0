//! The streaks of light that lamps throw across rippled water.
//!
//! A mirror image of the whole scene is too slow without a GPU, and would show a lamp as a dot. A streak is one quad on
//! the water, where the eye sees the lamp's image.

use glam::{IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Buffers;
use crate::build::Build;
use crate::catalog::{Colour, Corner};
use crate::rules::{ground, water};
use crate::space::{CELL, Cell, Ray};

/// Only this many lamps are reflected, the nearest first.
const MAX_GLINTS: usize = 64;
/// Half the width of a streak where the lamp is, in metres.
const HALF_WIDTH: f32 = 0.4;
/// A streak runs between the images of two points at these multiples of the lamp's height over the water.
const STRETCH: [f32; 2] = [0.35, 2.3];
/// Each half of a streak is checked for dry land at this many points.
const STEPS: u8 = 12;

/// Something that shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lamp {
    position: Vec3,
    /// In linear light.
    colour: Vec3,
}

impl Lamp {
    /// Gathers the cells that give light into lamps. A window or a fire has several such cells.
    pub(crate) fn gather(cells: impl Iterator<Item = (Cell, Vec3)>) -> Vec<Self> {
        let mut groups = FxHashMap::<IVec3, (Vec3, Vec3, f32)>::default();
        for (cell, colour) in cells {
            let (positions, brightest, count) = groups.entry(cell.0 >> 2_i32).or_default();
            (*positions, *brightest, *count) = (*positions + cell.centre(), brightest.max(colour), *count + 1.0);
        }
        groups.into_values().map(|(positions, colour, count)| Self { position: positions / count, colour }).collect()
    }
}

/// The streaks that an eye sees on the water whose surface is at `height` metres. Their texture coordinates run from −1
/// to 1 across and along them.
pub(crate) fn glints(build: &Build, lamps: &[Lamp], eye: Vec3, height: f32) -> Buffers {
    // This is where the eye sees the image of a point that is some multiple of a lamp's height over the water.
    let on_the_water = |lamp: &Lamp, stretch: f32| {
        let image = lamp.position.with_y(height - stretch * (lamp.position.y - height));
        eye.lerp(image, (eye.y - height) / (eye.y - image.y))
    };
    let is_reflected = |lamp: &&Lamp| {
        let point = on_the_water(lamp, 1.0);
        let mut way =
            Ray::new(point + Vec3::Y * CELL / 2.0, lamp.position - point).walk(point.distance(lamp.position) - CELL);
        water::is_wet(build, Cell::containing(point)) && !way.any(|crossing| ground::is_firm(build, crossing.cell))
    };
    // A streak ends at the bank, or it would hang in the air where the ground beyond a pond is lower than its water.
    let end_towards = |lamp: &Lamp, stretch: f32| {
        let (middle, furthest) = (on_the_water(lamp, 1.0), on_the_water(lamp, stretch));
        let points = (1..=STEPS).map(|step| middle.lerp(furthest, f32::from(step) / f32::from(STEPS)));
        points.take_while(|&point| water::is_wet(build, Cell::containing(point))).last().unwrap_or(middle)
    };
    let mut above: Vec<_> = lamps.iter().filter(|lamp| lamp.position.y.min(eye.y) > height).collect();
    above.sort_by(|a, b| a.position.distance_squared(eye).total_cmp(&b.position.distance_squared(eye)));
    let mut buffers = Buffers::default();
    for lamp in above.into_iter().take(4 * MAX_GLINTS).filter(is_reflected).take(MAX_GLINTS) {
        let right = (lamp.position - eye).cross(Vec3::Y).normalize_or_zero() * HALF_WIDTH;
        let ends = STRETCH.map(|stretch| end_towards(lamp, stretch));
        let corner = |uv: Vec2| {
            let middle = ends[usize::from(uv.y < 0.0)];
            let across = right * uv.x * middle.distance(eye) / lamp.position.distance(eye);
            (Corner { uv, ..Corner::plain((middle + across).with_y(height + 0.01), Vec3::Y) }, u8::MAX)
        };
        let colour = lamp.colour / lamp.colour.max_element().max(1e-3);
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from).map(corner);
        buffers.polygon(corners.into_iter(), Colour((colour.map(f32::sqrt) * 255.0).as_u8vec3().into()));
    }
    buffers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::Edit;
    use crate::testing::editor_of;

    #[test]
    fn a_lamp_is_reflected_between_itself_and_the_eye_unless_a_wall_hides_it() {
        let lamps = Lamp::gather([(Cell::new(8, 6, 8), Vec3::ONE), (Cell::new(9, 6, 8), Vec3::ONE)].into_iter());
        let glints_with = |entries: &str| {
            let mut editor = editor_of(false, entries);
            editor.apply(Edit::Sea(2)).unwrap();
            glints(editor.build(), &lamps, Vec3::new(4.5, 3.0, 14.0), water::surface_height(2)).positions
        };
        let corners = glints_with("");
        assert_eq!(corners.len(), 4);
        assert!(corners.iter().all(|&[x, y, z]| (x - 4.5).abs() < 0.5 && y < 0.9 && (4.3..14.0).contains(&z)));
        assert_eq!(glints_with(r#"(kind: "voxel", at: (4, 0, 11), repeat: (9, 9, 1))"#).len(), 0);
    }

    #[test]
    fn a_streak_ends_at_the_bank_of_its_pond() {
        let basin = r#"(kind: "voxel", at: (4, 0, 12), repeat: (9, 1, 1)), (kind: "voxel", at: (4, 0, 20), repeat: (9, 1, 1)),
            (kind: "voxel", at: (4, 0, 13), repeat: (1, 1, 7)), (kind: "voxel", at: (12, 0, 13), repeat: (1, 1, 7))"#;
        let mut editor = editor_of(false, basin);
        editor.apply(Edit::FillPond(Cell::new(8, 0, 16))).unwrap();
        let lamps = Lamp::gather([(Cell::new(8, 6, 4), Vec3::ONE)].into_iter());
        let corners = glints(editor.build(), &lamps, Vec3::new(4.25, 3.2, 14.25), water::surface_height(1)).positions;
        assert_eq!(corners.len(), 4);
        assert!(corners.iter().all(|[_, _, z]| (6.5..10.0).contains(z)), "{corners:?}");
    }
}
