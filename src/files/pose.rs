//! What is kept with a build so that the player finds it as they left it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::edit::Mirror;

/// How the player left a build, beyond its blocks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub view: Option<SavedView>,
    /// The names of kinds. Empty for the usual hotbar.
    pub hotbar: Vec<String>,
    pub mirror: Option<Mirror>,
}

/// Where the player stands and looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SavedView {
    pub feet: Vec3,
    /// Degrees to the left of north.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
    pub flying: bool,
}

impl SavedView {
    pub(super) fn is_finite(&self) -> bool {
        self.feet.is_finite() && self.yaw.is_finite() && self.pitch.is_finite()
    }
}

/// A [`SavedView`] as journals and network messages hold it. The order of its fields is part of both formats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ViewRecord {
    feet: [f32; 3],
    yaw: f32,
    pitch: f32,
    flying: bool,
}

impl ViewRecord {
    /// Converts the record to a view, or returns `None` if any of its numbers is not finite.
    pub(crate) fn checked(self) -> Option<SavedView> {
        let Self { feet, yaw, pitch, flying } = self;
        Some(SavedView { feet: feet.into(), yaw, pitch, flying }).filter(SavedView::is_finite)
    }
}

impl From<SavedView> for ViewRecord {
    fn from(SavedView { feet, yaw, pitch, flying }: SavedView) -> Self {
        Self { feet: feet.into(), yaw, pitch, flying }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEW: SavedView = SavedView { feet: Vec3::new(1.0, 2.0, 3.0), yaw: 40.0, pitch: -5.0, flying: true };

    #[test]
    fn a_record_is_five_numbers_and_a_flag_in_their_released_order() {
        let mut bytes = [1.0_f32, 2.0, 3.0, 40.0, -5.0].map(f32::to_le_bytes).concat();
        bytes.push(1);
        assert_eq!(postcard::to_stdvec(&ViewRecord::from(VIEW)).unwrap(), bytes);
        assert_eq!(postcard::from_bytes::<ViewRecord>(&bytes).unwrap().checked(), Some(VIEW));
    }

    #[test]
    fn a_record_with_a_number_that_is_not_finite_gives_no_view() {
        let nowhere = SavedView { feet: Vec3::NAN, ..VIEW };
        for view in [nowhere, SavedView { yaw: f32::INFINITY, ..VIEW }, SavedView { pitch: f32::NAN, ..VIEW }] {
            assert_eq!(ViewRecord::from(view).checked(), None);
        }
    }
}
