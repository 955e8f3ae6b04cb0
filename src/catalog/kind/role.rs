//! The groups that tell the hand and the tools what a kind is for.

use super::Kind;

/// A use that a kind offers itself for, by being in the group of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It cuts itself into a wall, as a door or a window does.
    Opening,
    /// It is drawn against the wall behind it.
    Hanging,
    /// The Room tool makes floors of it.
    Flooring,
    /// It rises to the north, and the Roof tool makes slopes of it.
    Roofing,
}

impl Kind {
    pub(crate) fn has_role(&self, role: Role) -> bool {
        let is_one_cell = self.size == glam::IVec3::ONE;
        let (group, is_fit) = match role {
            Role::Opening => ("opening", self.spec.upright && self.size.z == 1 && !self.is_flat()),
            Role::Hanging => ("hanging", self.spec.upright && !self.is_flat()),
            Role::Flooring => ("flooring", is_one_cell),
            Role::Roofing => ("roofing", is_one_cell && !self.is_upright()),
        };
        is_fit && self.parts().is_empty() && self.groups.iter().any(|own| own == group)
    }

    /// Whether a block of it faces some way that matters, so that turning it is worth the player's while.
    pub(crate) fn has_a_front(&self) -> bool {
        use crate::catalog::schema::Shape;
        let is_round = matches!(self.spec.shape, Some(Shape::Cylinder | Shape::Cone | Shape::Sphere | Shape::Roof));
        let joins_all_round = self.joining_sides().each().count() >= 4;
        !(is_round || joins_all_round || self.solid().is_some() || self.is_landscape() || self.is_flat())
    }

    /// Whether two kinds are covered with the same built-in picture, or both with none.
    pub(crate) fn has_the_texture_of(&self, other: &Self) -> bool {
        self.spec.texture == other.spec.texture && self.pictures == other.pictures
    }
}
