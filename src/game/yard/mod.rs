//! The open build, and the one system that changes it.

pub(super) mod report;
mod symmetry;

use std::path::PathBuf;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
pub(super) use symmetry::Symmetry;

use super::input::Action;

use super::{Notice, Step};
use crate::build::{Build, Effects, Group, Refusal};
use crate::edit::{Change, Edit, Editor, Revision, lifted};
use crate::files::{Opened, Pose};
use crate::text::counted;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Request>().add_message::<Changed>().add_message::<Happened>().add_message::<Entered>();
    app.init_resource::<Symmetry>()
        .add_systems(Update, (apply.in_set(Step::Edit), symmetry::follow.in_set(Step::Settle)));
}

#[derive(Resource)]
pub(super) struct Yard {
    editor: Editor,
    lifted: Option<Lifted>,
    pub name: String,
    pub path: PathBuf,
    /// The point in history that the file holds, if it holds any.
    pub saved: Option<Revision>,
}

/// Blocks that are being moved. They stay in the build until they are put down.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lift {
    pub blocks: Group,
    /// Whether they have left their place, so that what they held has come down.
    pub left: bool,
}

struct Lifted {
    lift: Lift,
    /// The build without them, and how it differs from the real one.
    build: Build,
    change: Change,
}

#[derive(Message, Clone, Debug)]
pub(super) struct Request(pub Edit);

#[derive(Message, Clone, Debug)]
pub(super) enum Changed {
    Blocks(Change),
    /// Blocks were lifted or let go, so this much looks different though the build is the same.
    Lifted(Change),
    /// An edit that has not been made has come into view, or gone out of it.
    Foreseen(Change),
}

impl Changed {
    pub(super) fn change(&self) -> &Change {
        let (Self::Blocks(change) | Self::Lifted(change) | Self::Foreseen(change)) = self;
        change
    }
}

/// Something for the scene to act out.
#[derive(Message, Clone, Debug)]
pub(super) struct Happened(pub Effects);

/// Whatever was made from the build is out of date.
#[derive(Message, Clone, Debug)]
pub(super) enum Entered {
    /// Another is open.
    Build(Pose),
    /// It has another size, and every block has moved by this many cells.
    Resized(IVec3),
}

impl Entered {
    pub(super) fn shift(&self) -> Option<IVec3> {
        if let Self::Resized(shift) = self { Some(*shift) } else { None }
    }
}

impl Yard {
    /// The build as it would be saved.
    pub(super) fn build(&self) -> &Build {
        self.editor.build()
    }

    /// The build as it is drawn and aimed at: without the blocks that are being moved.
    pub(super) fn standing(&self) -> &Build {
        self.lifted.as_ref().map_or(self.editor.build(), |lifted| &lifted.build)
    }

    pub(super) fn lifted(&self) -> Option<&Lift> {
        self.lifted.as_ref().map(|lifted| &lifted.lift)
    }

    /// Sets which blocks are being moved, and gives what looks different for that.
    pub(super) fn lift(&mut self, lift: Option<Lift>) -> impl Iterator<Item = Changed> + use<> {
        let before = self.lifted.take();
        self.lifted = lift.map(|lift| {
            let (build, change) = lifted(self.build(), &lift.blocks, lift.left);
            Lifted { lift, build, change }
        });
        let changes = [before.map(|before| before.change), self.lifted.as_ref().map(|now| now.change.clone())];
        changes.into_iter().flatten().map(Changed::Lifted)
    }

    /// What came down when the blocks that are being moved left their place.
    pub(super) fn fallen(&self) -> Option<&Effects> {
        self.lifted.as_ref().map(|lifted| lifted.change.effects())
    }

    /// Another build's blocks as a group for this one.
    pub(super) fn adopt(&mut self, other: &Build) -> Result<Option<Group>, Refusal> {
        // A snapshot from before would lack any new kinds.
        let adopted = self.editor.adopt(other);
        self.lifted
            .iter_mut()
            .for_each(|old| old.build = lifted(self.editor.build(), &old.lift.blocks, old.lift.left).0);
        adopted
    }

    pub(super) fn holds(&self, blocks: &Group) -> bool {
        blocks.blocks().all(|block| self.build().holds(block))
    }

    pub(super) fn revision(&self) -> Revision {
        self.editor.revision()
    }

    pub(super) fn has_unsaved_work(&self) -> bool {
        self.saved != Some(self.revision())
    }
}

/// Makes `opened` the open build.
pub(super) fn enter(world: &mut World, Opened { document, path, recovered, warnings }: Opened) {
    let editor = Editor::new(document.build);
    let saved = (!recovered).then(|| editor.revision());
    world.insert_resource(Yard { editor, lifted: None, name: document.name, path, saved });
    world.write_message(Entered::Build(document.pose));
    world.write_message_batch(warnings.into_iter().map(Notice::problem));
    if document.fallen > 0 {
        world.write_message(Notice::news(format!(
            "Gravity is on in this build, and {} came to rest",
            counted(document.fallen, "block")
        )));
    }
    if recovered {
        world.write_message(Notice::news("Your unsaved work is back"));
    }
}

fn apply(
    (mut yard, symmetry): (ResMut<Yard>, Res<Symmetry>),
    (mut requests, mut actions): (MessageReader<Request>, MessageReader<Action>),
    (mut changes, mut happenings): (MessageWriter<Changed>, MessageWriter<Happened>),
    (mut entered, mut notices): (MessageWriter<Entered>, MessageWriter<Notice>),
) {
    let mut outcomes = Vec::new();
    for Request(edit) in requests.read() {
        let doubled = symmetry.doubled(edit.clone(), yard.build());
        match (yard.editor.apply(doubled), edit) {
            (Ok(change), _) => {
                notices.write_batch(report::report(edit, &change).map(Notice::news));
                let messages: Vec<_> = change.messages().collect();
                notices.write_batch((!messages.is_empty()).then(|| Notice::news(messages.join("  ·  "))));
                notices.write_batch(
                    change
                        .effects()
                        .fault
                        .as_ref()
                        .map(|fault| Notice::problem(format!("Removed, though a hook failed: {fault}"))),
                );
                outcomes.push(Ok(change));
            }
            // Another knight got there first. This one will think again.
            (Err(_), Edit::Step(..)) => {}
            (Err(refusal), Edit::UpdateKinds(_)) => {
                outcomes.push(Err(Notice::problem(format!("Your blocks were not updated: {refusal}"))))
            }
            (Err(Refusal::Script(fault)), _) => {
                outcomes.push(Err(Notice::problem(format!("Nothing was changed: {fault}"))))
            }
            (Err(refusal), _) => outcomes.push(Err(Notice::refusal(refusal))),
        }
    }
    // While a block is being moved, the hand takes an undo to mean "put it back".
    for action in actions.read() {
        let (change, verb, news) = match action {
            Action::Undo if yard.lifted.is_none() => (yard.editor.undo(), "undo", "Undone"),
            Action::Redo => (yard.editor.redo(), "redo", "Redone"),
            _ => continue,
        };
        notices.write_batch(change.as_ref().map(|_| Notice::news(news)));
        outcomes.push(change.ok_or(Notice::refusal(format!("nothing to {verb}"))));
    }
    for outcome in outcomes {
        match outcome {
            Ok(change) => {
                // What fell as a block was carried off does not fall again as it is put down.
                let seen: HashSet<_> =
                    yard.fallen().iter().flat_map(|fallen| &fallen.motions).map(|motion| motion.block).collect();
                let mut effects = change.effects().clone();
                effects.motions.retain(|motion| !seen.contains(&motion.block));
                happenings.write(Happened(effects));
                entered.write_batch(change.ops().iter().filter_map(|op| op.shift()).map(Entered::Resized));

                let still_there = yard.lifted().filter(|lift| yard.holds(&lift.blocks)).cloned();
                changes.write_batch(yard.lift(still_there).chain([Changed::Blocks(change)]));
            }
            Err(notice) => _ = notices.write(notice),
        }
    }
}
