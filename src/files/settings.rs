//! The player's choices that hold for every build.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FileError, Home, disk};
use crate::text;

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Graphics {
    Low,
    High,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    version: u32,
    /// With none, the game chooses by the graphics adapter.
    #[serde(default)]
    pub graphics: Option<Graphics>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { version: VERSION, graphics: None }
    }
}

impl Settings {
    pub(crate) fn with(graphics: Graphics) -> Self {
        Self { graphics: Some(graphics), ..Self::default() }
    }

    /// The saved settings. A file that cannot be used is set aside, and the error says so.
    pub(crate) fn load(home: &Home) -> Result<Self, String> {
        load_small(&home.settings_file(), VERSION, |settings: &Self| settings.version)
    }

    pub(crate) fn save(&self, home: &Home) -> Result<(), FileError> {
        save_small(&home.settings_file(), self)
    }
}

/// Reads one of the game's own small files, which need not exist yet.
pub(super) fn load_small<T: Default + DeserializeOwned>(
    path: &Path,
    newest: u32,
    version_of: fn(&T) -> u32,
) -> Result<T, String> {
    if !path.exists() {
        return Ok(T::default());
    }
    let parse = |bytes: Vec<u8>| text::decode(&bytes).and_then(|text| text::parse_versioned(&text, newest, version_of));
    let loaded = disk::read(path, 1 << 20).and_then(|bytes| parse(bytes).map_err(|fault| FileError::at(path, fault)));
    loaded.map_err(|error| disk::set_aside(path, &error))
}

pub(super) fn save_small(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    let text = text::write(value, 2).map_err(|error| FileError::because(path, error))?;
    disk::write_whole(path, (text + "\n").as_bytes())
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
