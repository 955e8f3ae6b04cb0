//! The player's settings, which apply to every build.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FileError, Home, disk};
use crate::text::{self, Fault};

const VERSION: u32 = 1;

/// A preset for the quality of graphics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum Graphics {
    Low,
    High,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    version: u32,
    /// The chosen preset. If there is none, the game chooses a preset to suit the graphics adapter.
    pub graphics: Option<Graphics>,
    pub vsync: bool,
    pub full_screen: bool,
    /// The vertical field of view, in degrees.
    pub field_of_view: u16,
    /// The size of the UI, as a percentage.
    pub ui_scale: u16,
    /// The volume of sound, as a percentage.
    pub volume: u16,
    /// How fast the view turns, as a percentage.
    pub sensitivity: u16,
    /// Whether looking up and down is inverted.
    pub invert: bool,
    pub reduced_motion: bool,
    /// Whether townsfolk, boats, birds and smoke are shown. It is written only if they are not, so that the first
    /// release can still read the file.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub townsfolk: bool,
    /// Whether the guide has yet to be finished or dismissed.
    pub guide: bool,
    /// The names of the guide's lessons that have been done, while it has not been finished.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub lessons: BTreeSet<String>,
    /// Whether the gamepad's left stick does what the right one usually does, and the other way round.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub swap_sticks: bool,
    /// The inputs of each action that the player has rebound. The names of actions and inputs are plain text here, and
    /// the `game` module interprets them.
    pub bindings: BTreeMap<String, Vec<String>>,
}

/// Describes a setting that is a number within a range.
#[derive(Clone, Debug)]
pub(crate) struct NumericSetting {
    /// The setting's name in the file.
    pub field: &'static str,
    pub range: RangeInclusive<u16>,
    /// Gives access to the setting's field.
    pub value: fn(&mut Settings) -> &mut u16,
}

impl NumericSetting {
    pub(crate) const FIELD_OF_VIEW: Self =
        Self { field: "field_of_view", range: 40..=100, value: |all| &mut all.field_of_view };
    pub(crate) const UI_SCALE: Self = Self { field: "ui_scale", range: 70..=150, value: |all| &mut all.ui_scale };
    pub(crate) const VOLUME: Self = Self { field: "volume", range: 0..=100, value: |all| &mut all.volume };
    pub(crate) const SENSITIVITY: Self =
        Self { field: "sensitivity", range: 10..=400, value: |all| &mut all.sensitivity };
    const ALL: [Self; 4] = [Self::FIELD_OF_VIEW, Self::UI_SCALE, Self::VOLUME, Self::SENSITIVITY];
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            graphics: None,
            vsync: true,
            full_screen: false,
            field_of_view: 62,
            ui_scale: 100,
            volume: 70,
            sensitivity: 100,
            invert: false,
            reduced_motion: false,
            townsfolk: true,
            guide: true,
            lessons: BTreeSet::new(),
            swap_sticks: false,
            bindings: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The default settings with a chosen graphics preset.
    pub(crate) fn with(graphics: Graphics) -> Self {
        Self { graphics: Some(graphics), ..Self::default() }
    }

    /// Loads the saved settings, or the defaults if none are saved. A file that cannot be used is renamed out of the
    /// way, and the error says so.
    pub(crate) fn load(home: &Home) -> Result<Self, String> {
        load_small(&home.settings_file(), Self::parse)
    }

    fn parse(text: &str) -> Result<Self, Fault> {
        let mut settings = text::parse_versioned(text, VERSION, |settings: &Self| settings.version)?;
        match NumericSetting::ALL.into_iter().find(|dial| !dial.range.contains((dial.value)(&mut settings))) {
            Some(NumericSetting { field, range, .. }) => {
                let cause = format!("`{field}` must be from {} to {}", range.start(), range.end());
                Err(Fault::new(text::line_with(text, 1, &format!("{field}:")), cause))
            }
            None => Ok(settings),
        }
    }

    pub(crate) fn save(&self, home: &Home) -> Result<(), FileError> {
        save_small(&home.settings_file(), self)
    }
}

/// Reads one of the game's own small files, or returns the default value if the file does not exist yet. A file that
/// cannot be used is renamed out of the way, and the error says so.
pub(crate) fn load_small<T: Default>(path: &Path, parse: fn(&str) -> Result<T, Fault>) -> Result<T, String> {
    if !path.exists() {
        return Ok(T::default());
    }
    let parse = |bytes: Vec<u8>| text::decode(&bytes).and_then(|text| parse(&text));
    let loaded = disk::read(path, 1 << 20).and_then(|bytes| parse(bytes).map_err(|fault| FileError::at(path, fault)));
    loaded.map_err(|error| disk::set_aside(path, &error))
}

/// Writes one of the game's own small files as RON.
pub(super) fn save_small(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    let text = text::write(value, 2).map_err(|error| FileError::because(path, error))?;
    disk::write_atomically(path, (text + "\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn version_1_settings_still_load() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        fs::write(home.settings_file(), include_str!("../../tests/frozen/v1/settings.ron")).unwrap();
        assert_eq!(Settings::load(&home).unwrap().graphics, Some(Graphics::High));
    }

    #[test]
    fn version_1_settings_with_every_field_load_whole() {
        let text = include_str!("../../tests/frozen/v1/settings-full.ron");
        assert_eq!(text::write(&Settings::parse(text).unwrap(), 2).unwrap() + "\n", text);
    }

    #[test]
    fn a_number_out_of_range_is_named_with_its_line() {
        let fault = Settings::parse("(version: 1,\nui_scale: 0)").unwrap_err();
        assert_eq!(fault.to_string(), "line 2: `ui_scale` must be from 70 to 150");
    }

    #[test]
    fn settings_that_cannot_be_read_are_set_aside_and_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        fs::write(home.settings_file(), "(version: 7, volume: 3)").unwrap();
        assert!(Settings::load(&home).unwrap_err().contains("newer Blockyard"));
        Settings::default().save(&home).unwrap();
        assert_eq!(Settings::load(&home), Ok(Settings::default()));
        assert_eq!(fs::read_to_string(folder.path().join("settings.ron.damaged")).unwrap(), "(version: 7, volume: 3)");
    }
}
