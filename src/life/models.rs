//! The models of townsfolk, boats, birds and smoke. Each faces south, and has its origin where it stands or sits.

use glam::{Quat, Vec3, vec3};

use crate::catalog::{Colour, Corner};
use crate::mesh::Buffers;
use crate::space::{Bounds, Side};

pub(crate) const OUTFITS: u8 = 8;

const COATS: [u32; OUTFITS as usize] = [0xd9604c, 0x4f8fb8, 0xf0c75e, 0x6fa877, 0xb08ac4, 0xee9a4d, 0x58aaa0, 0xe98fa0];
const SKINS: [u32; 4] = [0xf5cfa8, 0xd9a273, 0x9c6b48, 0xedbd94];
const HAIR: [u32; 5] = [0x5a3d2b, 0xd9b262, 0x33302f, 0xa8562f, 0xd8d4cc];
const DARK: u32 = 0x4a4048;
const CREAM: u32 = 0xf8f1e2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pose {
    Standing,
    LeftFootForward,
    RightFootForward,
    Sitting,
}

/// Which model to draw. The numbers are outfits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Look {
    Person(u8, Pose),
    Boat { outfit: u8, is_sailing: bool },
    PerchedBird,
    FlyingBird { wings_are_up: bool },
    Smoke,
}

#[derive(Default)]
struct Model(Buffers);

impl Model {
    fn polygon(&mut self, points: &[Vec3], colour: u32) {
        let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize();
        self.0.polygon(points.iter().map(|&point| (Corner::plain(point, normal), u8::MAX)), Colour::hex(colour));
    }

    /// Adds a triangle that is seen from both sides.
    fn sheet(&mut self, [a, b, c]: [Vec3; 3], colour: u32) {
        self.polygon(&[a, b, c], colour);
        self.polygon(&[c, b, a], colour);
    }

    /// Adds a box of some size that hangs from `top`, is turned about that point, and is `taper` times as wide there.
    fn limb(&mut self, top: Vec3, size: Vec3, taper: f32, turn: Quat, colour: u32) {
        let shaped = |point: Vec3| top + turn * if point.y > -1e-3 { point * taper } else { point };
        for side in Side::ALL {
            self.polygon(&Bounds::around(Vec3::NEG_Y * size.y / 2.0, size).face(side).map(shaped), colour);
        }
    }

    fn block(&mut self, top: Vec3, size: Vec3, taper: f32, colour: u32) {
        self.limb(top, size, taper, Quat::IDENTITY, colour);
    }

    fn person(&mut self, outfit: usize, pose: Pose) {
        let (coat, skin, hair) = (COATS[outfit], SKINS[outfit % SKINS.len()], HAIR[outfit % HAIR.len()]);
        let (hips, swing) = match pose {
            Pose::Standing => (Vec3::Y * 0.36, 0.0),
            Pose::LeftFootForward => (Vec3::Y * 0.34, 0.5),
            Pose::RightFootForward => (Vec3::Y * 0.34, -0.5),
            Pose::Sitting => (Vec3::Y * 0.06, 0.0),
        };
        for side in [-1.0, 1.0] {
            let (leg, arm) = if pose == Pose::Sitting { (-1.15, -0.6) } else { (-side * swing, side * swing) };
            self.limb(
                hips + vec3(0.075 * side, 0.02, 0.0),
                vec3(0.11, 0.38, 0.12),
                1.0,
                Quat::from_rotation_x(leg),
                DARK,
            );
            let turn = Quat::from_rotation_z(0.2 * side) * Quat::from_rotation_x(arm);
            self.limb(hips + vec3(0.15 * side, 0.39, 0.0), vec3(0.08, 0.34, 0.09), 1.0, turn, coat);
            let eye = Bounds::around(hips + vec3(0.06 * side, 0.58, 0.141), vec3(0.035, 0.045, 0.0));
            self.polygon(&eye.face(Side::South), DARK);
        }
        // Every other one has a long skirt and long hair, and every third a hat.
        let has_a_skirt = outfit.is_multiple_of(2);
        let skirt = if has_a_skirt && pose != Pose::Sitting { vec3(0.4, 0.62, 0.34) } else { vec3(0.32, 0.47, 0.24) };
        self.block(hips + Vec3::Y * 0.42, skirt, if has_a_skirt { 0.6 } else { 0.8 }, coat);
        self.block(hips + Vec3::Y * 0.72, vec3(0.29, 0.29, 0.28), 1.0, skin);
        self.block(hips + vec3(0.0, 0.74, -0.06), vec3(0.32, if has_a_skirt { 0.34 } else { 0.2 }, 0.2), 1.0, hair);
        if outfit.is_multiple_of(3) {
            self.block(hips + Vec3::Y * 0.86, vec3(0.46, 0.17, 0.46), 0.35, 0xe0c184);
        } else {
            self.block(hips + Vec3::Y * 0.77, vec3(0.325, 0.1, 0.31), 0.9, hair);
        }
    }

    fn boat(&mut self, outfit: usize, is_sailing: bool) {
        let gunwale =
            [(0.0, 0.95), (0.3, 0.45), (0.38, -0.1), (0.28, -0.75), (-0.28, -0.75), (-0.38, -0.1), (-0.3, 0.45)];
        let rim = gunwale.map(|(x, z)| vec3(x, 0.24 + 0.1 * z * z, z));
        for (&from, &to) in rim.iter().zip(rim.iter().cycle().skip(1)) {
            let [keel, stripe, inner] = [(0.62, -0.12), (0.95, 0.17), (0.8, 0.1)]
                .map(|(width, y)| [from, to].map(|point| (point * width).with_y(y)));
            self.polygon(&[keel[0], keel[1], stripe[1], stripe[0]], COATS[outfit]);
            self.polygon(&[stripe[0], stripe[1], to, from], CREAM);
            self.polygon(&[from, to, inner[1], inner[0]], 0xb98a5c);
        }
        self.polygon(&rim.map(|point| (point * 0.8).with_y(0.1)), 0xd9ab76);
        self.block(vec3(0.0, 1.95, 0.3), vec3(0.05, 1.85, 0.05), 0.7, 0x8a6648);
        if is_sailing {
            self.sheet([vec3(0.0, 1.85, 0.28), vec3(0.0, 0.55, 0.28), vec3(0.3, 0.6, -0.65)], CREAM);
            self.sheet(
                [vec3(0.0, 1.65, 0.32), vec3(0.0, 0.38, 0.93), vec3(0.16, 0.5, 0.35)],
                COATS[(outfit + 2) % COATS.len()],
            );
        } else {
            self.limb(vec3(0.0, 0.58, 0.28), vec3(0.09, 0.95, 0.09), 1.0, Quat::from_rotation_x(1.55), CREAM);
        }
    }

    /// `wing_tip` is the height of the tips of its wings, if they are spread.
    fn bird(&mut self, wing_tip: Option<f32>) {
        let lean = Quat::from_rotation_x(if wing_tip.is_some() { 1.5 } else { 1.0 });
        self.limb(vec3(0.0, 0.15, 0.08), vec3(0.06, 0.24, 0.05), 2.0, lean, CREAM);
        self.block(vec3(0.0, 0.25, 0.1), Vec3::splat(0.08), 0.9, CREAM);
        self.limb(vec3(0.0, 0.21, 0.19), vec3(0.03, 0.06, 0.03), 0.2, Quat::from_rotation_x(1.57), 0xee9a4d);
        for side in [-1.0, 1.0] {
            let tip = wing_tip.map_or(vec3(0.04 * side, 0.02, -0.16), |height| vec3(0.34 * side, height, -0.04));
            let back = if wing_tip.is_some() { vec3(0.05 * side, 0.15, -0.06) } else { vec3(0.06 * side, 0.07, 0.05) };
            self.sheet([vec3(0.064 * side, 0.17, 0.07), back, tip], 0xb9c2cc);
        }
    }

    fn smoke(&mut self) {
        let ring = |step: u8, y: f32| {
            Quat::from_rotation_y(f32::from(step) * std::f32::consts::TAU / 10.0) * vec3(0.13, y, 0.0)
        };
        for step in (0..10).step_by(2) {
            let [a, b, c, d] =
                [ring(step, 0.065), ring(step + 1, -0.065), ring(step + 2, 0.065), ring(step + 3, -0.065)];
            for triangle in [[Vec3::Y * 0.145, a, c], [a, b, c], [b, d, c], [Vec3::NEG_Y * 0.145, d, b]] {
                self.polygon(&triangle, CREAM);
            }
        }
    }
}

/// The colour of an outfit's coat.
pub(crate) fn coat_of(outfit: u8) -> Colour {
    Colour::hex(COATS[usize::from(outfit)])
}

impl Look {
    pub(crate) fn model(self) -> Buffers {
        let mut model = Model::default();
        match self {
            Self::Person(outfit, pose) => model.person(outfit.into(), pose),
            Self::Boat { outfit, is_sailing } => model.boat(outfit.into(), is_sailing),
            Self::PerchedBird => model.bird(None),
            Self::FlyingBird { wings_are_up } => model.bird(Some(if wings_are_up { 0.34 } else { 0.03 })),
            Self::Smoke => model.smoke(),
        }
        model.0
    }
}
