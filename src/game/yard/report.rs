//! What the player is told of an edit whose outcome may not all be in view.

use bevy::platform::collections::HashSet;

use crate::build::Effects;
use crate::edit::{Change, Edit};
use crate::text::counted;

/// How many blocks an edit has changed, not counting those that merely fell for it.
pub(in crate::game) fn count(edit: &Edit, change: &Change) -> usize {
    let (added, removed) = (change.added().count(), change.removed().count());
    match edit {
        Edit::Lay(_) | Edit::PlaceGroup(_) => added.saturating_sub(removed),
        Edit::RemoveGroup(_) => removed.saturating_sub(added),
        Edit::MoveGroup(from, _) => from.blocks().len().min(removed),
        Edit::Replace(..) => {
            let fallen: HashSet<_> =
                change.effects().motions.iter().map(|motion| (motion.from, motion.block.kind)).collect();
            change.removed().filter(|block| !fallen.contains(&(block.at, block.kind))).count()
        }
        _ => added,
    }
}

pub(super) fn report(edit: &Edit, change: &Change) -> Option<String> {
    let Effects { motions, broken, blasts, .. } = change.effects();
    let did = |verb: &str| format!("{verb} {}", counted(count(edit, change), "block"));
    Some(match edit {
        Edit::Gravity(false) => "Gravity is off: blocks stay where they are put".to_owned(),
        Edit::Gravity(true) if motions.is_empty() => {
            "Gravity is on: blocks fall unless something holds them".to_owned()
        }
        Edit::Gravity(true) => format!("Gravity is on, and {} came down", counted(motions.len(), "block")),
        _ if !blasts.is_empty() => format!("The blast broke {}", counted(broken.len() - blasts.len(), "block")),
        Edit::Lay(_) => did("Laid"),
        Edit::Paint(..) => did("Painted"),
        Edit::Replace(..) => did("Replaced"),
        Edit::RemoveGroup(_) => did("Removed"),
        Edit::PlaceGroup(group) if group.single().is_none() => did("Put down"),
        Edit::MoveGroup(group, _) if group.single().is_none() && !change.is_empty() => did("Moved"),
        _ => return None,
    })
}
