//! Brings back what the journals of a crashed game hold.

use std::fs;
use std::path::{Path, PathBuf};

use super::format::{self, Contents};
use super::journal::EXTENSION;
use super::lock::JournalLock;
use crate::edit::Past;
use crate::files::{FileError, Home, Opened, disk, shown};

/// Folds each journal that no running game is writing into its build's autosave, and gives any warnings for the
/// player. After this, the rest of the game need know only of files and autosaves.
pub(crate) fn recover_journals(home: &Home) -> Vec<String> {
    recover_all_but(home, None)
}

pub(super) fn recover_all_but(home: &Home, own: Option<&Path>) -> Vec<String> {
    // A folder that cannot be listed holds no journal that could be read.
    let listed = fs::read_dir(home.journals()).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut journals: Vec<PathBuf> =
        listed.filter(|path| disk::has_extension(path, EXTENSION) && Some(&**path) != own).collect();
    journals.sort();
    let mut warnings = Vec::new();
    for journal in journals {
        // Another game that has started at the same moment may have recovered the journal since it was listed.
        if let Ok(_lock) = JournalLock::take(&journal)
            && journal.exists()
            && let Err(error) = recover(home, &journal, &mut warnings)
        {
            warnings.push(format!("Some unsaved work could not be recovered yet, and is kept for next time. {error}"));
        }
    }
    warnings
}

fn recover(home: &Home, journal: &Path, warnings: &mut Vec<String>) -> Result<(), FileError> {
    let damage_warning =
        |error| format!("A journal is damaged, so some edits may be missing. {}", disk::set_aside(journal, error));
    let Contents { label, build, damage, .. } = match format::read(journal) {
        Ok(contents) => contents,
        Err(error) => {
            warnings.push(damage_warning(&error));
            return Ok(());
        }
    };
    let path = label.path();
    // The autosave may be newer than what is left of a damaged journal, so it is then kept as another version.
    let home = home.knowing(&path, if damage.is_some() { label.versions.without_autosave() } else { label.versions });
    if label.has_unsaved_work {
        let document = label.document(build);
        warnings.extend(home.autosave(&document, &path)?);
        // A build that was never saved is listed only if it is among the recent builds.
        warnings.extend(home.remember(&path, &document.pose).err().map(|error| error.to_string()));
    } else if damage.is_none() {
        // Everything since the autosave may have been undone.
        home.discard_autosave(&path);
    }
    let put_away = match &damage {
        Some(error) => {
            warnings.push(damage_warning(error));
            return Ok(());
        }
        None if label.has_unsaved_work => fs::rename(journal, home.history_of(&path)),
        None => fs::remove_file(journal),
    };
    put_away.map_err(|error| FileError::because(journal, format!("cannot move it: {error}")))
}

/// The history of a damaged autosave holds the same work, so this saves that work as a build of its own.
pub(super) fn rescue_from_history(home: &Home, opened: &mut Opened) {
    let history = home.history_of(&opened.path);
    let Ok(Contents { label, build, .. }) = format::read(&history) else { return };
    opened.warnings.push(match home.save_recovered_copy(label.document(build), &opened.path) {
        Ok(copy) => format!("Your unsaved work was rebuilt from its history, and is now in {}", shown(&copy)),
        Err(error) => disk::set_aside(&history, &error),
    });
}

/// The undo history of work that has come back from its autosave. The build gains the kinds that the history needs.
///
/// The history is empty if it cannot be read, or if it does not lead to this very build, as when the autosave has been
/// edited by hand. The work itself is whole in either case, so the player is not told.
pub(super) fn history_for(home: &Home, opened: &mut Opened) -> Past {
    let kept = opened.recovered.then(|| format::read(&home.history_of(&opened.path)).ok()).flatten();
    kept.and_then(|kept| kept.past.transferred(&kept.build, &mut opened.document.build)).unwrap_or_default()
}
