//! What the player is told of an answer: every refusal, and any outcome that may not all be in view.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::Answered;
use crate::build::{Effects, Op, Refusal};
use crate::edit::{Change, Edit};
use crate::game::notice::Notice;
use crate::session::Command;
use crate::text::counted;

/// An exchange that adds no more blocks than this, as that of a door and its wall does, is all in view.
const FEW_BLOCKS: usize = 32;

pub(super) fn tell_the_player(mut answers: MessageReader<Answered>, mut notices: MessageWriter<Notice>) {
    for Answered { command, outcome, .. } in answers.read() {
        match outcome {
            // The player did not ask for this, and a host lets go of a guest's blocks by itself when they are parted.
            Err(_) if *command == Command::Lift(None) => {}
            Ok(change) => {
                notices.write_batch(notices_of_success(command, change));
            }
            Err(refusal) => {
                notices.write(notice_of_refusal(command, refusal));
            }
        }
    }
}

fn notice_of_refusal(command: &Command, refusal: &Refusal) -> Notice {
    match (command, refusal) {
        (_, Refusal::Cancelled) => Notice::news("Cancelled: nothing was changed"),
        (Command::Edit(Edit::UpdateKinds(_)), _) => Notice::problem(format!("Your blocks were not updated: {refusal}")),
        (_, Refusal::Hook(_) | Refusal::TooManyHooks(_)) => Notice::problem(format!("Nothing was changed: {refusal}")),
        _ => Notice::refusal(refusal),
    }
}

fn notices_of_success(command: &Command, change: &Change) -> Vec<Notice> {
    match command {
        // The feature `undo` tells of an undo or a redo, because it also shows where that was.
        Command::Undo | Command::Redo | Command::Order(..) | Command::Lift(_) => Vec::new(),
        Command::Edit(edit) => {
            let messages = change.messages().map(str::to_owned).reduce(|all, next| format!("{all}  ·  {next}"));
            let failure = change.effects().hook_failure.as_ref();
            let failure = failure.map(|failure| Notice::problem(format!("Removed, though a hook failed: {failure}")));
            let drained = has_spilt(edit, change).then(|| "The pond has run out. Undo brings it back".to_owned());
            summary(edit, change).into_iter().chain(drained).chain(messages).map(Notice::news).chain(failure).collect()
        }
    }
}

/// How many blocks an edit has changed, not counting those that only fell because of it.
pub(super) fn changed_blocks(edit: &Edit, change: &Change) -> usize {
    let (added, removed) = (change.added().count(), change.removed().count());
    match edit {
        Edit::Mirrored(_, edit) => changed_blocks(edit, change),
        Edit::Lay(_) | Edit::PlaceGroup(_) => {
            // Land that gave way was only removed. A block that fell or was anchored was removed and added again.
            let kinds: HashSet<_> = change.added().map(|block| block.kind).collect();
            added.saturating_sub(change.removed().filter(|block| kinds.contains(&block.kind)).count())
        }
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

/// Whether an edit has opened a pond's wall. One that adds blocks may only have displaced some water.
fn has_spilt(edit: &Edit, change: &Change) -> bool {
    let has_drained = change.ops().iter().any(|op| matches!(op, Op::Pond { is_full: false, .. }));
    has_drained && change.added().next().is_none() && !matches!(edit, Edit::DrainPond(_) | Edit::Sea(_))
}

fn summary(edit: &Edit, change: &Change) -> Option<String> {
    let Effects { motions, broken, blasts, .. } = change.effects();
    let did = |verb: &str| format!("{verb} {}", counted(changed_blocks(edit, change), "block"));
    Some(match edit {
        Edit::Gravity(false) => "Gravity is off: blocks stay where they are put".to_owned(),
        Edit::Gravity(true) if motions.is_empty() => {
            "Gravity is on: blocks fall unless something holds them".to_owned()
        }
        Edit::Gravity(true) => format!("Gravity is on, and {} came down", counted(motions.len(), "block")),
        _ if !blasts.is_empty() => format!("The blast broke {}", counted(broken.len() - blasts.len(), "block")),
        Edit::Lay(_) => did("Laid"),
        Edit::Exchange(_, new) if new.blocks().len() > FEW_BLOCKS => did("Put down"),
        Edit::Batch(edits) if matches!(edits[..], [Edit::PlaceGroup(_), Edit::PlaceGroup(_), ..]) => did("Put down"),
        Edit::Paint(..) => did("Painted"),
        Edit::Replace(..) => did("Replaced"),
        Edit::RemoveGroup(_) => did("Removed"),
        Edit::PlaceGroup(group) if group.single().is_none() => did("Put down"),
        Edit::MoveGroup(group, _) if group.single().is_none() && !change.is_empty() => did("Moved"),
        _ => return None,
    })
}
