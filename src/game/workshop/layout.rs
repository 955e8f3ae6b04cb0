//! Where everything in the workshop is, in metres. It all faces south, towards the build.

use bevy::prelude::*;

use super::lettering::{stroke, write};
use super::{Appearance, Control};
use crate::catalog::{Colour, Corner, Paint, cuboid};
use crate::game::colours::PALETTE;
use crate::game::player::JETTY;
use crate::rules::carry::Mode;

use crate::mesh::Buffers;
use crate::space::{Bounds, Side};

const TIMBER: Colour = Colour::hex(0xb98a5c);
const DARK: Colour = Colour::hex(0x5d4838);
const CREAM: Colour = Colour::hex(0xf6edda);
const RED: Colour = Colour::hex(0xd0604a);
const GOLD: Colour = Colour::hex(0xf5c94f);

/// How many metres of the jetty are in front of the workshop.
const JETTY_FRONT: f32 = 3.0;
const COLUMNS: usize = 9;
/// Kinds that do not fit in this many rows of shelves are offered only in the block browser.
const MAX_ROWS: usize = 4;
/// The space for one block on the shelves.
const SLOT: Vec3 = Vec3::new(1.05, 1.0, 1.0);

#[derive(Default)]
pub(super) struct Layout {
    pub buffers: Buffers,
    /// The shapes in `frame` alone, which cast the workshop's shadow.
    pub silhouette: Buffers,
    /// The boxes of the workshop's structure, without its decorations.
    pub frame: Vec<Bounds>,
    pub controls: Vec<(Bounds, Control)>,
}

fn between(from: [f32; 3], to: [f32; 3]) -> Bounds {
    Bounds::new(from.into(), to.into())
}

impl Layout {
    pub(super) fn of(appearance: &Appearance) -> Self {
        let mut layout = Self::default();
        layout.stall(appearance);
        layout.board(appearance);
        layout.bin();
        if let Some(height) = appearance.jetty_height {
            layout.jetty(height);
            layout.shift(Vec3::new(0.0, height, -JETTY_FRONT));
        }
        layout
    }

    fn shift(&mut self, by: Vec3) {
        for position in self.buffers.positions.iter_mut().chain(&mut self.silhouette.positions) {
            *position = (Vec3::from(*position) + by).into();
        }
        let boxes = self.frame.iter_mut().chain(self.controls.iter_mut().map(|(bounds, _)| bounds));
        boxes.for_each(|bounds| *bounds = bounds.shifted(by));
    }

    /// Adds a deck of planks under everything, on piles that go down `height` metres to the bed.
    fn jetty(&mut self, height: f32) {
        let (west, east, back) = (JETTY.min.x, JETTY.max.x, JETTY.min.y + JETTY_FRONT);
        self.frame.push(between([west, -0.2, back], [east, 0.0, JETTY_FRONT]));
        for plank in 0..(east - west) as u8 {
            let x = west + f32::from(plank);
            let colour = [TIMBER, Colour::hex(0xc79560)][usize::from(plank % 2)];
            self.draw(between([x, -0.2, back], [x + 1.0, 0.0, JETTY_FRONT]), colour);
        }
        for (x, z) in [west, 5.0, 11.0, east].into_iter().flat_map(|x| [(x, back), (x, JETTY_FRONT)]) {
            self.draw(between([x - 0.11, -height, z - 0.11], [x + 0.11, 0.45, z + 0.11]), DARK);
        }
    }

    /// Draws a box that is only decoration.
    fn draw(&mut self, bounds: Bounds, colour: Colour) {
        for side in Side::ALL {
            // Corners on the ground are darker, to imitate ambient occlusion.
            let lit = cuboid(bounds, side, bounds, Paint::default())
                .corners
                .into_iter()
                .map(|corner| (corner, if corner.position.y <= 0.0 && bounds.size().y > 0.2 { 120 } else { u8::MAX }));
            self.buffers.polygon(lit, colour);
        }
    }

    /// Draws a box and makes it part of the frame, so that it also casts a shadow.
    fn build(&mut self, bounds: Bounds, colour: Colour) {
        self.draw(bounds, colour);
        self.frame.push(bounds);
        for side in Side::ALL {
            let corners = bounds.face(side).map(|position| (Corner::plain(position, side.normal()), u8::MAX));
            self.silhouette.polygon(corners.into_iter(), colour);
        }
    }

    /// Writes on the south side of a box.
    fn label(&mut self, on: Bounds, text: &str, colour: Colour) {
        let place =
            Transform::from_translation(on.centre().with_z(on.max.z + 0.01)).with_scale(Vec3::splat(on.size().y * 0.5));
        write(&mut self.buffers, text, place, colour);
    }

    /// Adds the stall: stepped shelves of blocks under a striped awning.
    fn stall(&mut self, appearance: &Appearance) {
        let (west, front) = (0.2, -1.0);
        let east = west + SLOT.x * COLUMNS as f32;
        let rows: Vec<_> = appearance.shelved_kinds.chunks(COLUMNS).take(MAX_ROWS).collect();
        let shelf = |row: usize| Vec3::new(west, 0.45 + row as f32 * SLOT.y, front - row as f32 * SLOT.z * 0.9);
        for (row, kinds) in rows.iter().enumerate() {
            let Vec3 { y, z, .. } = shelf(row);
            self.build(between([west, 0.0, z - 0.05], [east, y - 0.08, z - SLOT.z]), Colour::hex(0x5f7f86));
            self.build(between([west - 0.05, y - 0.08, z], [east + 0.05, y, z - SLOT.z]), TIMBER);
            for (column, &kind) in kinds.iter().enumerate() {
                let corner = shelf(row) + Vec3::X * SLOT.x * column as f32;
                let bounds = Bounds::new(corner, corner + SLOT * Vec3::new(1.0, 0.92, -0.9));
                self.controls.push((bounds, Control::Shelf(kind)));
            }
        }

        let (top, back) = (shelf(rows.len()).y + 0.35, shelf(rows.len()).z - 0.1);
        self.build(between([west, 0.0, back], [east, top, back - 0.1]), Colour::hex(0x5f7f86));
        for x in [west - 0.25, east + 0.05] {
            self.build(between([x, 0.0, back + 1.3], [x + 0.2, top, back + 1.1]), TIMBER);
        }
        let (stripes, eave) = (13, back + 1.4);
        let width = (east - west + 0.8) / stripes as f32;
        for stripe in 0..stripes {
            let (x, colour) = (west - 0.4 + width * stripe as f32, [RED, CREAM][stripe % 2]);
            self.build(between([x, top, eave], [x + width, top + 0.25, back - 0.3]), colour);
            self.draw(between([x + 0.04, top - 0.16, eave], [x + width - 0.04, top, eave - 0.04]), colour);
        }
        let sign = Bounds::around(Vec3::new(west.midpoint(east), top + 0.65, eave - 0.2), Vec3::new(3.4, 0.8, 0.12));
        self.build(sign, CREAM);
        self.label(sign, "BLOCKS", DARK);
    }

    /// Adds the board of colours, with the two mode buttons and the gravity switch under them.
    fn board(&mut self, appearance: &Appearance) {
        let (west, east, face) = (10.5, 13.7, -1.6);
        self.build(between([west, 0.3, face], [east, 4.6, face - 0.12]), DARK);
        for x in [west - 0.15, east] {
            self.build(between([x, 0.0, face + 0.04], [x + 0.15, 5.25, face - 0.16]), TIMBER);
        }
        let sign = between([west, 4.6, face + 0.02], [east, 5.2, face - 0.12]);
        self.build(sign, CREAM);
        self.label(sign, "COLOURS", DARK);

        let paints = PALETTE.iter().map(|(_, colour)| Some(*colour)).chain([None]);
        for (index, paint) in paints.enumerate() {
            let centre = Vec3::new(west + 0.46 + 0.76 * (index % 4) as f32, 4.2 - 0.66 * (index / 4) as f32, face);
            let bounds = Bounds::around(centre, Vec3::new(0.76, 0.66, 0.24));
            self.controls.push((bounds, Control::Paint(paint)));
            if paint == appearance.paint {
                self.draw(Bounds::around(centre, bounds.size().with_z(0.1)), Colour::WHITE);
            }
            let swatch = bounds.grown(-0.06);
            let colours =
                paint.map_or_else(|| [0, 2, 5, 8].map(|index| PALETTE[index].1).to_vec(), |colour| vec![colour]);
            let band = swatch.size().x / colours.len() as f32;
            for (index, colour) in colours.into_iter().enumerate() {
                let x = swatch.min.x + band * index as f32;
                self.draw(
                    Bounds::new(swatch.min.with_x(x), swatch.max.with_x(x + band)).shifted(Vec3::Z * 0.04),
                    colour,
                );
            }
        }

        for (x, mode, text) in [(west + 0.14, Mode::Ray, "RAY"), (west + 1.66, Mode::Carry, "CARRY")] {
            self.switch(
                between([x, 1.2, face], [x + 1.4, 1.75, face + 0.16]),
                Control::Mode(mode),
                text,
                mode == appearance.mode,
            );
        }
        let text = if appearance.gravity { "GRAVITY ON" } else { "GRAVITY OFF" };
        self.switch(
            between([west + 0.14, 0.5, face], [east - 0.14, 1.02, face + 0.16]),
            Control::Gravity,
            text,
            appearance.gravity,
        );
    }

    fn switch(&mut self, bounds: Bounds, control: Control, text: &str, is_on: bool) {
        self.controls.push((bounds, control));
        self.draw(bounds, if is_on { GOLD } else { Colour::hex(0x94826f) });
        self.label(bounds, text, if is_on { DARK } else { CREAM });
        if is_on {
            // A switch that is on also gets a frame, so that colour is not the only sign.
            self.draw(
                Bounds::around(bounds.centre().with_z(bounds.min.z), (bounds.size() + 0.14).with_z(0.1)),
                Colour::WHITE,
            );
        }
    }

    /// Adds the bin: a crossed mat on the floor, with a sign behind it.
    fn bin(&mut self) {
        let mat = between([14.3, 0.0, -2.5], [16.5, 0.06, -0.3]);
        // Seen from the yard the mat is only a sliver, so the space above it can be clicked too.
        self.controls.push((Bounds::new(mat.min, mat.max.with_y(0.9)), Control::Bin));
        self.draw(mat, RED);
        let flat = Transform::from_translation(mat.centre().with_y(0.07)).looking_to(Vec3::NEG_Y, Vec3::NEG_Z);
        let ring: Vec<_> =
            (0..=20).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::TAU / 20.0) * 0.88).collect();
        for line in [&ring[..], &[Vec2::splat(-0.4), Vec2::splat(0.4)], &[Vec2::new(-0.4, 0.4), Vec2::new(0.4, -0.4)]] {
            stroke(&mut self.buffers, line, 0.15, flat, CREAM);
        }
        let sign = between([14.75, 0.9, -2.6], [16.05, 1.55, -2.7]);
        self.build(between([15.33, 0.0, -2.7], [15.47, 1.4, -2.82]), TIMBER);
        self.draw(sign, RED);
        self.label(sign, "BIN", CREAM);
        self.controls.push((sign, Control::Bin));
    }
}
