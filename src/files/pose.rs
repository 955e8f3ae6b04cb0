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

/// The player's position and direction of view, as files, journals and network messages store them.
///
/// Journals and messages hold the fields by their order and not by name, so a new field changes both of those formats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "View", deny_unknown_fields)]
pub(crate) struct ViewEntry {
    at: (f32, f32, f32),
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    pitch: f32,
    #[serde(default)]
    flying: bool,
}

impl ViewEntry {
    /// Converts the entry to a view, or returns `None` if any of its numbers is not finite.
    pub(crate) fn checked(self) -> Option<SavedView> {
        let view = SavedView { feet: self.at.into(), yaw: self.yaw, pitch: self.pitch, flying: self.flying };
        (view.feet.is_finite() && view.yaw.is_finite() && view.pitch.is_finite()).then_some(view)
    }
}

impl From<SavedView> for ViewEntry {
    fn from(view: SavedView) -> Self {
        Self { at: view.feet.into(), yaw: view.yaw, pitch: view.pitch, flying: view.flying }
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
        assert_eq!(postcard::to_stdvec(&ViewEntry::from(VIEW)).unwrap(), bytes);
        assert_eq!(postcard::from_bytes::<ViewEntry>(&bytes).unwrap().checked(), Some(VIEW));
    }

    #[test]
    fn a_record_with_a_number_that_is_not_finite_gives_no_view() {
        let nowhere = SavedView { feet: Vec3::NAN, ..VIEW };
        for view in [nowhere, SavedView { yaw: f32::INFINITY, ..VIEW }, SavedView { pitch: f32::NAN, ..VIEW }] {
            assert_eq!(ViewEntry::from(view).checked(), None);
        }
    }
}
