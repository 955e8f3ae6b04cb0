//! Decides what to leave undrawn when a build has more detail than memory should hold.

use bevy::math::FloatOrd;
use bevy::prelude::*;

use crate::space::Section;

/// A section gives way only to one that is at least this many metres nearer, so that two never keep swapping.
pub(super) const SWAP_MARGIN: f32 = 4.0;

/// An amount of detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Detail {
    pub triangles: usize,
    pub sprites: usize,
}

impl std::ops::AddAssign for Detail {
    fn add_assign(&mut self, other: Self) {
        self.triangles += other.triangles;
        self.sprites += other.sprites;
    }
}

impl std::ops::SubAssign for Detail {
    fn sub_assign(&mut self, other: Self) {
        self.triangles -= other.triangles;
        self.sprites -= other.sprites;
    }
}

/// Once more than this is drawn, no further section is added unless another makes room for it.
#[derive(Resource, Clone, Copy)]
pub(crate) struct DrawingBudget(pub Detail);

impl Default for DrawingBudget {
    fn default() -> Self {
        Self(Detail { triangles: 12_000_000, sprites: 30_000 })
    }
}

impl DrawingBudget {
    pub(super) fn is_spent_by(self, drawn: Detail) -> bool {
        drawn.triangles > self.0.triangles || drawn.sprites > self.0.sprites
    }
}

pub(super) fn distance(section: Section, eye: Vec3) -> f32 {
    let cells = match section {
        Section::Blocks(parcel) => parcel.cells(),
        Section::Houses(lot) => lot.cells(),
    };
    cells.bounds().centre().distance(eye)
}

pub(super) fn nearest_first(sections: impl Iterator<Item = Section>, eye: Vec3) -> Vec<Section> {
    let mut sections: Vec<_> = sections.collect();
    sections.sort_by_cached_key(|&section| FloatOrd(distance(section, eye)));
    sections
}
